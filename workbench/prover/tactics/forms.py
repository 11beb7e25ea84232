"""The kernel's normal forms, written back as expressions and claims for the search to work on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import mul
from typing import TypeVar

from workbench.claims import (
    INFINITY,
    Chain,
    Claim,
    Interval,
    Link,
    Listed,
    Node,
    RealVariable,
    WholeRange,
    as_node,
    link,
    sides_of,
    substitute,
    walk,
)
from workbench.prover.elaboration import scope_of
from workbench.prover.kernel.cases import Case, cases
from workbench.prover.kernel.citations import assumptions
from workbench.prover.kernel.field import ATOM, EXP, FLOOR, LN, SPECIAL, number
from workbench.prover.kernel.polynomials import (
    RING,
    UNIT,
    Polynomial,
    Quotient,
    Unproved,
    coefficients,
    unknowns,
)
from workbench.prover.kernel.terms import signed_sum

Outcome = TypeVar("Outcome")

TRANSCENDENTAL = LN, EXP, SPECIAL


def in_general(claim: Claim, read: Callable[[Case], Outcome]) -> Outcome:
    """What `read` finds in the first of a claim's cases, in which nothing is zero or infinite without need."""
    for outcome in cases(scope_of(claim), tuple(assumptions(claim)), read):
        return outcome
    raise Unproved("nothing meets the hypotheses")


def finite(case: Case, node: Node) -> Quotient:
    value = case.value(node)
    if isinstance(value, float):
        raise Unproved(f"{node} is not finite")
    return value


def simplified(node: Node, claim: Claim) -> Node:
    return in_general(claim, lambda case: written(case, finite(case, node)))


def moving(case: Case, polynomial: Polynomial, *kinds: str) -> list[int]:
    """Its unknowns of these kinds, and those inside its roots, that are not constants."""
    found = []
    for index in unknowns(polynomial):
        unknown = case.unknowns[index]
        if index not in case.balls and unknown.kind in kinds:
            found.append(index)
        elif unknown.argument:
            found += moving(case, unknown.argument.top * unknown.argument.bottom, *kinds)
    return list(dict.fromkeys(found))


def is_algebraic(case: Case, polynomial: Polynomial) -> bool:
    return not moving(case, polynomial, *TRANSCENDENTAL, FLOOR)


def by_monomial(case: Case, polynomial: Polynomial) -> list[tuple[Polynomial, Polynomial]]:
    """Pairs of a product of logs, exponentials and special functions, and its coefficient."""
    return by_powers(polynomial, moving(case, polynomial, *TRANSCENDENTAL))


def by_powers(polynomial: Polynomial, indices: Iterable[int]) -> list[tuple[Polynomial, Polynomial]]:
    """Pairs of a monomial in these unknowns, and its coefficient."""
    parts = [(UNIT, polynomial)]
    for index in indices:
        parts = [
            (monomial * RING.gen(index) ** power, part)
            for monomial, whole in parts
            for power, part in enumerate(coefficients(whole, index))
            if part
        ]
    return parts


def monomials(polynomial: Polynomial, kept: set[int]) -> list[tuple[Polynomial, Polynomial]]:
    """Pairs of a monomial and its coefficient, which holds the unknowns that are `kept`."""
    found: dict[tuple[int, ...], Polynomial] = {}
    for powers, coefficient in polynomial.terms():
        outer = tuple(0 if index in kept else int(e) for index, e in enumerate(powers))
        found[outer] = found.get(outer, 0) + RING.term(coefficient, powers) / RING.term(1, outer)
    return [(RING.term(1, outer), coefficient) for outer, coefficient in found.items()]


def written(case: Case, value: Quotient) -> Node:
    return collected(case, value.top, value.bottom)


def factorised(case: Case, value: Quotient) -> tuple[int, Node]:
    """Its sign as written, and the rest as a product of factors over another."""
    constant, factors = case.factors(value)
    above, below = ([_power(case, f, abs(e)) for f, e in factors if e * side > 0] for side in (1, -1))
    top = product([number(abs(constant)), *above])
    return -1 if constant < 0 else 1, top / product(below) if below else top


def collected(case: Case, top: Polynomial, bottom: Polynomial = UNIT) -> Node:
    """top/bottom as a sum of terms with their logs last, the form in which the kernel takes limits."""
    terms = []
    for monomial, part in by_monomial(case, top):
        logs = [(i, int(monomial.degrees()[i])) for i in moving(case, monomial, LN) if monomial.degrees()[i]]
        rest = monomial / reduce(mul, (RING.gen(i) ** e for i, e in logs), UNIT)
        constant, factors = case.factors(Quotient.of(part * rest, bottom))
        if constant < 0 and not logs and factors and factors[0][1] == 1 and _has_both_signs(factors[0][0]):
            constant, factors = -constant, [(-factors[0][0], 1), *factors[1:]]
        above, below = (
            [_power(case, factor, abs(e)) for factor, e in factors if e * side > 0] for side in (1, -1)
        )
        size = [] if abs(constant) == 1 and (above or (logs and not below)) else [number(abs(constant))]
        front = [product([*size, *above]) / product(below)] if below else [*size, *above]
        terms.append((int(constant.p), product([*front, *(case.raised(*each) for each in logs)])))
    return signed_sum(terms)


def _has_both_signs(polynomial: Polynomial) -> bool:
    return bool(min(polynomial.coeffs()) < 0 < max(polynomial.coeffs()))


def _power(case: Case, factor: Polynomial, exponent: int) -> Node:
    if len(factor) == 1:
        return case.formula(factor**exponent)
    return case.formula(factor) if exponent == 1 else case.formula(factor) ** exponent


def product(factors: Sequence[Node]) -> Node:
    kept = [factor for factor in factors if factor.rational != 1]
    return reduce(mul, kept) if kept else as_node(1)


def between(name: str, low: Link | None, high: Link | None) -> RealVariable:
    """A real with the range that two links give: `low < x` and `x < high`, or with <=."""
    brackets = "[" if low is not None and low.rel_op == "<=" else "("
    brackets += "]" if high is not None and high.rel_op == "<=" else ")"
    return RealVariable(
        name, -INFINITY if low is None else low.lhs, INFINITY if high is None else high.rhs, brackets
    )


def enclosing_interval(
    values: Interval | WholeRange | Listed, end: Callable[[Node], Node | None]
) -> Interval:
    """`end` restates an end of the range, or gives None for one that has to be dropped."""
    if isinstance(values, Listed):
        return Interval(values.values[0], values.values[-1], "[]")
    low, high = end(values.low), end(values.high)
    low, high = -INFINITY if low is None else low, INFINITY if high is None else high
    opening, closing = values.brackets[0], values.brackets[1]
    return Interval(
        low, high, ("(" if low == -INFINITY else opening) + (")" if high == INFINITY else closing)
    )


def real_claim(goal: Link, hypotheses: Iterable[Link], variables: Sequence[RealVariable]) -> Claim:
    """The claim over those of the variables that it mentions."""
    given = list(dict.fromkeys(hypotheses))
    used = set(walk(sides_of((goal, *given))))
    return Claim(Chain(goal), tuple(map(Chain, given)), tuple(v for v in variables if v in used))


def with_values(each: Link, values: dict[Node, Node]) -> Link:
    return link(substitute(each.lhs, values), each.rel_op, substitute(each.rhs, values))


def atom_indices(case: Case, polynomial: Polynomial) -> list[int]:
    return sorted(moving(case, polynomial, ATOM), reverse=True)
