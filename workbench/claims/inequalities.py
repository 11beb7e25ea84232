"""Whether one bound on whole numbers follows from others. It may fail to see that it does.

An expression is a polynomial in atoms: variables, indices, and whatever is not a sum or a product.
Each monomial counts as an unknown of its own, and Fourier-Motzkin elimination looks for a contradiction.

It assumes that each atom that is whole by its form has a finite, whole value, which `floor(1/0)` and `2^-1` do not.
The evaluator checks each index again when it uses it, and the kernel passes on only atoms of which that is sure.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations_with_replacement, product
from typing import TypeVar

from workbench.claims.definitions import expanded
from workbench.claims.nodes import Apply, ArrayEntry, Link, Node, head
from workbench.claims.quantities import ALPHABET_SIZE, Quantity
from workbench.claims.randomness import RandomRange
from workbench.claims.ranges import Listed, Variable, entry_range
from workbench.claims.relations import Indicator

Key = TypeVar("Key")
Polynomial = dict[tuple[Node, ...], Fraction]
"""From a sorted tuple of atoms to its coefficient. As a fact or a goal, it is said to be at least 0."""

_MOST_CASES, _MOST_ROWS, _MOST_TERMS, _HIGHEST_POWER = 64, 2000, 200, 4
_ONE: Polynomial = {(): Fraction(1)}


def polynomial(node: Node) -> Polynomial:
    """The node multiplied out, as far as that stays small."""
    node = expanded(node)
    if node.rational is not None:
        return _combined((node.rational, _ONE))
    if head(node) in ("add", "sub", "neg", "mul", "div", "pow"):
        first, last = polynomial(node.operands[0]), node.operands[-1]
        if node.head == "neg":
            return _combined((-1, first))
        if node.head in ("add", "sub"):
            return _combined((1, first), (1 if node.head == "add" else -1, polynomial(last)))
        if node.head == "div" and last.rational:
            return _combined((1 / last.rational, first))
        factors = [first, polynomial(last)] if node.head == "mul" else []
        if node.head == "pow" and last.rational in range(1, _HIGHEST_POWER + 1):
            factors = [first] * int(last.rational or 0)
        if factors and math.prod(map(len, factors)) <= _MOST_TERMS:
            return reduce(_times, factors)
    return {(node,): Fraction(1)}


def linear_combination(
    parts: Iterable[tuple[Fraction | int, Mapping[Key, Fraction | int]]],
) -> dict[Key, Fraction]:
    """The sum of each factor times its sparse vector, without the entries that are zero."""
    total: dict[Key, Fraction] = {}
    for factor, vector in parts:
        for key, coefficient in vector.items():
            term = factor if coefficient == 1 else factor * coefficient
            total[key] = total[key] + term if key in total else Fraction(term)
    return {key: coefficient for key, coefficient in total.items() if coefficient}


def _combined(*parts: tuple[Fraction | int, Polynomial]) -> Polynomial:
    return linear_combination(parts)


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    return _combined(
        *(
            (a * b, {tuple(sorted(x + y, key=hash)): Fraction(1)})
            for x, a in first.items()
            for y, b in second.items()
        )
    )


def _atoms(polynomials: Iterable[Polynomial]) -> list[Node]:
    return list(dict.fromkeys(atom for each in polynomials for monomial in each for atom in monomial))


def _margins(condition: Link) -> list[Polynomial]:
    """Polynomials that are at least 0 just where the link holds. Empty unless it bounds whole numbers."""
    gap = _combined((1, polynomial(condition.rhs)), (-1, polynomial(condition.lhs)))
    if not all(atom.whole and not atom.vector for atom in _atoms([gap])):
        return []
    gap = _combined((math.lcm(*(coefficient.denominator for coefficient in gap.values())), gap))
    signs = {"<=": [1], "<": [1], ">=": [-1], ">": [-1], "==": [1, -1], "!=": []}[condition.rel_op]
    return [_combined((sign, gap), (-(condition.rel_op in "<>"), _ONE)) for sign in signs]


def follows(goal: Link, facts: Sequence[Link], least_alphabet: int = 1, opaque: Iterable[Node] = ()) -> bool:
    """Whether the goal holds wherever the facts do, and each variable lies in its range.

    Nothing is assumed of the `opaque` atoms.
    """
    wanted = _margins(goal)
    if not wanted or all(_contradictory([_below_zero(margin)]) for margin in wanted):
        return bool(wanted)
    choices: list[list[list[Polynomial]]] = [[[row for fact in facts for row in _margins(fact)]]]
    pending, seen = _atoms([*wanted, *choices[0][0]]), set(opaque)
    while pending:
        if (atom := pending.pop()) not in seen:
            seen.add(atom)
            known = partial(follows, facts=facts, least_alphabet=least_alphabet, opaque=(*opaque, atom))
            cases = [
                [row for each in case for row in _margins(each)]
                for case in _cases(atom, known, least_alphabet)
            ]
            if len(cases) * math.prod(map(len, choices)) <= _MOST_CASES:
                choices.append(cases)
                pending += _atoms(row for case in cases for row in case)
    return all(
        _contradictory([_below_zero(margin), *(row for case in chosen for row in case)])
        for margin in wanted
        for chosen in product(*choices)
    )


def _below_zero(margin: Polynomial) -> Polynomial:
    return _combined((-1, margin), (-1, _ONE))


def _cases(atom: Node, known: Callable[[Link], bool], least_alphabet: int) -> list[list[Link]]:
    """What is known of an atom, as alternatives: in at least one of the lists, every link holds."""
    holder = atom
    while isinstance(holder, ArrayEntry):
        holder = expanded(holder.array)
    if isinstance(holder, Variable):
        values = entry_range(holder)
        if isinstance(values, RandomRange) and values.values is not None:
            values = values.values
        if isinstance(values, Listed):
            return [[atom >= values.values[0], atom <= values.values[-1]]]
        return [list(values.conditions(atom))]
    if isinstance(atom, Quantity):
        return [[atom >= (least_alphabet if atom == ALPHABET_SIZE else 0)]]
    if isinstance(atom, Indicator):
        return [[atom >= 0, atom <= 1]]
    if not isinstance(atom, Apply):
        return [[]]
    first, last = atom.operands[0], atom.operands[-1]
    if atom.head in ("min", "max", "abs"):
        pair = (first, -first) if atom.head == "abs" else (first, last)
        if atom.head == "min":
            return [[atom <= first, atom <= last, atom >= chosen] for chosen in pair]
        return [[atom >= pair[0], atom >= pair[1], atom <= chosen] for chosen in pair]
    if atom.head in ("floor", "ceil"):
        top, unit = expanded(first), 1
        if head(top) == "div" and known(top.operands[1] > 0):
            top, unit = top.operands
        if atom.head == "floor":
            return [[atom * unit <= top, top < (atom + 1) * unit]]
        return [[(atom - 1) * unit < top, top <= atom * unit]]
    if atom.head == "pow" and known(first >= 1) and known(last >= 0):
        return [[atom >= 1]]
    return [[]]


def _contradictory(rows: list[Polynomial]) -> bool:
    """Whether the rows cannot all be at least 0. Products of two linear rows reach the monomials that occur."""
    monomials = {monomial for row in rows for monomial in row}
    if any(len(monomial) > 1 for monomial in monomials):
        linear = [row for row in rows if all(len(monomial) <= 1 for monomial in row)]
        products = (_times(*pair) for pair in combinations_with_replacement(linear, 2))
        rows = rows + [row for row in products if all(len(m) <= 1 or m in monomials for m in row)]
    while len(rows) <= _MOST_ROWS:
        rows = list({frozenset(row.items()): row for row in map(_tightened, rows)}.values())
        if any(row.keys() == {()} and row[()] < 0 for row in rows):
            return True
        unknowns = dict.fromkeys(monomial for row in rows for monomial in row if monomial)
        if not unknowns:
            return False
        signs = {
            unknown: [sum(sign * row.get(unknown, 0) > 0 for row in rows) for sign in (1, -1)]
            for unknown in unknowns
        }
        rows = list(_without(min(unknowns, key=lambda unknown: math.prod(signs[unknown])), rows))
    return False


def _tightened(row: Polynomial) -> Polynomial:
    """The unknowns are whole, so a common factor of their coefficients rounds the constant down."""
    factor = math.gcd(*(int(coefficient) for monomial, coefficient in row.items() if monomial)) or 1
    return _combined(
        (1, {monomial: Fraction(coefficient // factor) for monomial, coefficient in row.items()})
    )


def _without(unknown: tuple[Node, ...], rows: list[Polynomial]) -> Iterator[Polynomial]:
    yield from (row for row in rows if unknown not in row)
    for above, below in product(
        *([row for row in rows if sign * row.get(unknown, 0) > 0] for sign in (1, -1))
    ):
        yield _combined((-below[unknown], above), (above[unknown], below))
