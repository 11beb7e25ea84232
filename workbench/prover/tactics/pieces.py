"""A case that the kernel could not settle, restated as a claim about reals on an open region."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from workbench.claims import (
    Claim,
    Link,
    Named,
    Node,
    Quantity,
    RealVariable,
    Valuation,
    link,
    sides_of,
    written,
)
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.cases import Case
from workbench.prover.kernel.differentiation import depends
from workbench.prover.kernel.field import ATOM, EXP, FLOOR, ROOT, number
from workbench.prover.kernel.polynomials import Polynomial, Quotient, coefficients, unknowns
from workbench.prover.kernel.signs import ANY, NONZERO, RELATIONS, Bound, SignRegion, product
from workbench.prover.tactics.forms import (
    TRANSCENDENTAL,
    atom_indices,
    between,
    collected,
    finite,
    is_algebraic,
    moving,
    real_claim,
)
from workbench.prover.tactics.quantities import replaced
from workbench.reals import EQUAL, GREATER, LESS, Floats

Condition = tuple[Polynomial, int]


class Piece(NamedTuple):
    claim: Claim
    values: Mapping[str, Node]
    """What its variables stand for."""


def conditions_of(case: Case, given: Sequence[Link] = ()) -> list[Condition]:
    """What marks the case out, factor by factor where that is known. It leaves out what earlier pieces gave."""
    found: list[Condition] = []
    for fact in case.branch.facts:
        if not fact.conditions or (fact.link in given and all(map(case.holds, fact.conditions))):
            left, right = map(case.value, fact.link.args)
            if isinstance(left, Quotient) and isinstance(right, Quotient):
                found += _factor_signs(case, case.reduced(left - right), fact.link.accepted)
    return list({str(polynomial): (polynomial, signs) for polynomial, signs in found}.values())


def _factor_signs(case: Case, value: Quotient, signs: int) -> Iterator[Condition]:
    if case.signs(value) & ~signs:
        yield case.constraint(value, signs)
    for factor, _ in case.factors(value)[1]:
        own = case.signs(Quotient.of(factor))
        if mirror := case.mirror(factor):
            yield from _factor_signs(case, mirror, own)
        elif own != ANY and moving(case, factor, ATOM):
            yield factor, own


def solved(case: Case, polynomial: Polynomial, index: int) -> tuple[Node, int] | None:
    """The value of an atom at which the polynomial is 0, and the signs of its slope, if it is linear in it."""
    if index not in unknowns(polynomial):
        return None
    rest, *middle, slope = coefficients(polynomial, index)
    unknown = case.unknowns[index]
    power = Fraction(unknown.degree, len(middle) + 1)
    inner = (case.unknowns[i].node for i in unknowns(rest * slope + slope) if case.unknowns[i].kind != ATOM)
    if any(middle) or power.denominator != 1 or any(depends(node, unknown.node) for node in inner):
        return None
    level = Quotient.of(-rest, slope)
    if power > 1 and case.signs(level) & LESS:
        return None
    level = level ** int(power)
    return collected(case, level.top, level.bottom), case.signs(Quotient.of(slope))


def piece_of(case: Case, polynomial: Polynomial, relation: str, given: Sequence[Link]) -> Piece:
    """The claim that the polynomial has this relation to 0, inside the case."""
    conditions, indices = conditions_of(case, given), atom_indices(case, polynomial)
    for _ in conditions:
        linked = (atom_indices(case, each) for each, _ in conditions)
        indices = sorted(
            {*indices, *(i for each in linked if {*each} & {*indices} for i in each)}, reverse=True
        )
    # Each boundary that is left out becomes a case of its own. That is cheap in one variable, and needed at sqrt(0).
    radicands = (case.unknowns[index].argument for index in moving(case, polynomial, ROOT))
    has_roots = any(each and case.signs(each) & EQUAL for each in radicands)
    algebraic = is_algebraic(case, polynomial)
    with_ends = len(indices) > 1 and not has_roots and not algebraic
    closed = with_ends or (algebraic and not moving(case, polynomial, ROOT))
    conditions = [
        (p, signs if closed else _interior(signs))
        for p, signs in conditions
        if {*atom_indices(case, p)} & {*indices}
    ]
    named = {spelling(node): node for node in written(sides_of(given))}
    atoms = [named.get(spelling(case.unknowns[index].node), case.unknowns[index].node) for index in indices]
    names = [_name(atom, position) for position, atom in enumerate(atoms, 1)]
    if len(set(names)) < len(names):
        names = [f"x_{i}" for i in range(1, len(atoms) + 1)]
    reals = [
        _ranged(case, *pair, conditions, with_ends=with_ends) for pair in zip(indices, names, strict=True)
    ]
    values = {spelling(atom): real for atom, real in zip(atoms, reals, strict=True)}
    box = SignRegion()
    box.low, box.high = (
        {i: end._replace(strict=i not in case.balls) for i, end in ends.items() if _is_plain(case, i)}
        for ends in (case.region.low, case.region.high)
    )
    for index, real in zip(indices, reals, strict=True):
        for ends, bracket in zip((box.low, box.high), real.brackets, strict=True):
            if index in ends and bracket in "[]":
                ends[index] = ends[index]._replace(strict=False)
    box.low |= {
        i: Bound(fmpq(0), True) for i, u in case.unknowns.items() if u.kind == EXP and i not in case.balls
    }
    hypotheses = [
        link(replaced(collected(case, each), values), RELATIONS[signs], 0)
        for each, signs in conditions
        if box.signs(each) & ~signs and not _bound_in(case, each)
    ]
    goal = link(replaced(collected(case, polynomial), values), relation, 0)
    return Piece(real_claim(goal, hypotheses, reals), dict(zip(names, atoms, strict=True)))


def _name(atom: Node, position: int) -> str:
    own = isinstance(atom, RealVariable | Quantity) or (isinstance(atom, Named) and not atom.arguments)
    return str(atom.name) if own else f"x_{position}"


def _is_plain(case: Case, index: int) -> bool:
    return case.unknowns[index].kind == ATOM or index in case.balls


def _interior(signs: int) -> int:
    return signs & NONZERO or EQUAL


def _bound_in(case: Case, polynomial: Polynomial) -> tuple[int, Node, int] | None:
    """An atom, a constant and the sign of the slope, where the polynomial's sign compares the two."""
    indices = atom_indices(case, polynomial)
    if len(indices) != 1 or moving(case, polynomial, ROOT, FLOOR, *TRANSCENDENTAL):
        return None
    found = solved(case, polynomial, indices[0])
    return (indices[0], *found) if found and found[1] in (LESS, GREATER) else None


def _ranged(
    case: Case, index: int, name: str, conditions: list[Condition], *, with_ends: bool
) -> RealVariable:
    ends: dict[int, list[Node]] = {GREATER: [], LESS: []}
    for polynomial, signs in conditions:
        if (bound := _bound_in(case, polynomial)) and bound[0] == index and signs & NONZERO in ends:
            ends[product(signs & NONZERO, bound[2])].append(bound[1])
    degree = case.unknowns[index].degree
    for side, table in ((GREATER, case.region.low), (LESS, case.region.high)):
        if index in table and table[index].value.height_bits() < 24:
            ends[side].append(number(table[index].value ** degree))
    low, high = max(ends[GREATER], key=roughly, default=None), min(ends[LESS], key=roughly, default=None)

    def relation(end: Node) -> str:
        """An end at 0 stays open, so that the variable can be divided by."""
        reached = (
            with_ends
            and end.rational != 0
            and case.signs(finite(case, case.unknowns[index].node - end)) & EQUAL
        )
        return "<=" if reached else "<"

    return between(
        name,
        None if low is None else link(low, relation(low), 0),
        None if high is None else link(0, relation(high), high),
    )


def roughly(constant: Node) -> float:
    return float(Valuation(Floats(), {}, 0)(constant).item())
