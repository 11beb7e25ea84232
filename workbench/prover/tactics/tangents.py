"""Inequalities between reals that come from tangents: to ln, for weighted AM-GM, and for Jensen's inequality."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from operator import add

from workbench.claims import INFINITY, Apply, Claim, Node, RealVariable, as_node, substitute, walk
from workbench.prover.kernel.cases import Case
from workbench.prover.kernel.differentiation import depends, derivative, margin
from workbench.prover.kernel.field import ATOM, EXP, LN, number
from workbench.prover.kernel.polynomials import (
    ONE,
    RING,
    ZERO,
    Polynomial,
    Quotient,
    Unproved,
    coefficients,
    unknowns,
)
from workbench.prover.kernel.rules.algebra import ALGEBRA
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.kernel.terms import summed
from workbench.prover.naming import fresh
from workbench.prover.tactics.candidates import cite, subgoal
from workbench.prover.tactics.forms import (
    finite,
    in_general,
    is_algebraic,
    monomials,
    product,
    real_claim,
    simplified,
    written,
)
from workbench.prover.tactics.quantities import opened
from workbench.prover.tactics.samples import is_refuted, samples
from workbench.reals import GREATER, LESS

LOG_TANGENT = "log below its tangent"
_MOST_TERMS, _MOST_GROUPS = 12, 6

Tangents = list[tuple[Quotient, Quotient]]
"""Multipliers m, each with a point t, for the terms m*(t - 1 - ln(t))."""


def tangent_bounds(claim: Claim) -> list[list[Use]]:
    """Sets of citations that may leave nothing but algebra to do."""
    if claim.links[0].rel_op in ("==", "!="):
        return []

    def read(case: Case) -> list[list[Use]]:
        # The cases that come first have no term that is 0 without need.
        for real in (real for real in claim.reals if real.low.rational == 0):
            case.direction(case.value(real))
        gap = finite(case, margin(claim.links[0]))
        top = -gap.top if case.signs(Quotient.of(gap.bottom)) == LESS else gap.top
        return [*_of_logs(claim, case, top), *_of_means(case, top)]

    try:
        return in_general(claim, read)
    except Unproved:
        return []


def _parameters(case: Case, polynomial: Polynomial) -> set[int]:
    """The atoms in its exponents."""
    arguments = (case.unknowns[i].argument for i in unknowns(polynomial) if case.unknowns[i].kind == EXP)
    inside = {i for each in arguments if each for i in (*unknowns(each.top), *unknowns(each.bottom))}
    return {index for index in inside if case.unknowns[index].kind == ATOM}


def _of_logs(claim: Claim, case: Case, top: Polynomial) -> Iterator[list[Use]]:
    """Tangents to ln that take all logs out of the margin, where the samples allow what they leave."""
    logs = [i for i in unknowns(top) if case.unknowns[i].kind == LN]
    if set(logs) <= case.balls.keys() or any(sum(p[i] for i in logs) > 1 for p in top.monoms()):
        return
    slopes = {index: coefficients(top, index)[1] for index in logs}
    seen = []
    for tangents in (*_at_a_term(case, top, slopes), *_at_gathered_logs(case, slopes)):
        with suppress(Unproved):
            points = [t for _, t in tangents]
            if points in seen or any(case.signs(m) & LESS for m, _ in tangents):
                continue
            seen.append(points)
            gaps = (m * (t - ONE - _log(case, t)) for m, t in tangents)
            rest = case.reduced(Quotient.of(top) - reduce(add, gaps))
            if is_algebraic(case, rest.top) and not samples(claim).refute(case.expression(rest) >= 0):
                yield [cite(LOG_TANGENT, "", {"t": written(case, t)}) for t in points]


def _log(case: Case, value: Quotient) -> Quotient:
    if case.signs(value) != GREATER or not isinstance(found := case.ln(value), Quotient):
        raise Unproved("a log is not finite")
    return found


def _at_a_term(case: Case, top: Polynomial, slopes: dict[int, Polynomial]) -> Iterator[Tangents]:
    """A positive term is at least m*(1 + ln(term/m)), where m is such that a log cancels."""
    rest = top - sum(slope * RING.gen(index) for index, slope in slopes.items())
    for monomial, coefficient in monomials(rest, _parameters(case, rest))[:_MOST_TERMS]:
        term = Quotient.of(monomial * coefficient)
        if case.signs(term) == GREATER:
            log = _log(case, term)
            for index in (index for index in slopes if index in unknowns(log.top)):
                multiplier = Quotient.of(-slopes[index] * log.bottom, coefficients(log.top, index)[1])
                yield [(multiplier, term / multiplier)]


def _at_gathered_logs(case: Case, slopes: dict[int, Polynomial]) -> Iterator[Tangents]:
    """Logs with the same multiplier are the log of one product. Multipliers are taken whole, then term by term."""
    whole = list(slopes.items())
    apart = [(index, RING.term(c, powers)) for index, slope in slopes.items() for powers, c in slope.terms()]
    for parts in (whole, apart):
        groups: dict[str, list[tuple[int, Polynomial]]] = {}
        for index, part in parts:
            groups.setdefault(str(part / part.leading_coefficient()), []).append((index, part))
        for pick in (min, max) if len(groups) <= _MOST_GROUPS else ():
            with suppress(Unproved):
                yield [
                    _gathered(case, group, pick([g for _, g in group], key=_size))
                    for group in groups.values()
                ]


def _size(polynomial: Polynomial) -> float:
    return abs(float(polynomial.leading_coefficient()))


def _gathered(case: Case, group: list[tuple[int, Polynomial]], unit: Polynomial) -> tuple[Quotient, Quotient]:
    unit = unit if case.signs(Quotient.of(unit)) & GREATER else -unit
    powers = [(index, -(part / unit).leading_coefficient()) for index, part in group]
    if any(power.height_bits() > 3 for _, power in powers):
        raise Unproved("the product would have a high degree")
    factors = [case.unknowns[index].node.operands[0] ** number(power) for index, power in powers]
    return Quotient.of(unit), finite(case, product(factors))


def _of_means(case: Case, top: Polynomial) -> Iterator[list[Use]]:
    """Weighted AM-GM, where one monomial stands against several whose coefficients are the weights."""
    terms = monomials(top, _parameters(case, top))
    signs = [case.signs(Quotient.of(monomial * coefficient)) for monomial, coefficient in terms]
    small = [term for term, own in zip(terms, signs, strict=True) if own & LESS]
    large = [term for term, own in zip(terms, signs, strict=True) if not own & LESS]
    if len(small) != 1 or not 2 <= len(large) <= _MOST_TERMS:
        return
    total = sum(coefficient for _, coefficient in large)
    if case.signs(Quotient.of(total)) != GREATER:
        return
    weights = [Quotient.of(coefficient, total) for _, coefficient in large]
    with suppress(Unproved):
        ratios = [Quotient.of(monomial, small[0][0]) for monomial, _ in large]
        if sum((w * _log(case, x) for w, x in zip(weights, ratios, strict=True)), ZERO) == ZERO:
            yield [_means([written(case, w) for w in weights], [written(case, x) for x in ratios])]


def _means(weights: list[Node], values: list[Node]) -> Use:
    """The weighted mean of positive numbers is at least 1 if that of their logs is at least 0."""
    if len(values) == 2:
        return cite(
            "weighted AM-GM inequality",
            "",
            dict(zip(("w_1", "w_2", "x_1", "x_2"), weights + values, strict=True)),
        )
    numbers = [RealVariable(f"x_{i}", 0, INFINITY, "()") for i in range(1, len(values) + 1)]
    shares = [
        each if each.rational else RealVariable(f"w_{i}", 0, INFINITY, "[)")
        for i, each in enumerate(weights, 1)
    ]

    def mean(parts: list[Node]) -> Node:
        return summed(product(pair) for pair in zip(shares, parts, strict=True))

    total = summed(shares)
    claim = real_claim(
        mean([*numbers]) >= (total if total.rational is None else as_node(total.rational)),
        [mean([Apply("ln", x) for x in numbers]) >= 0],
        [*numbers, *(each for each in shares if isinstance(each, RealVariable))],
    )
    step = Inference(claim, ALGEBRA, tuple(cite(LOG_TANGENT, "", {"t": x}) for x in numbers))
    named = zip([*numbers, *shares], [*values, *weights], strict=True)
    return cite(step, "", {each.name: value for each, value in named if isinstance(each, RealVariable)})


def jensen(claim: Claim) -> Iterator[list[Use]]:
    """Where the margin is a sum of functions of one variable each, and of their mean: a tangent at the mean for each.

    The tangents are left as subgoals.
    """
    if claim.links[0].rel_op in ("==", "!="):
        return
    gap = opened(margin(claim.links[0]))
    for mean, members in _mean_values(claim, gap):
        first = members[0]
        if any(depends(each.range.nodes[i], other) for each in members for other in members for i in (0, 1)):
            continue
        x = RealVariable(fresh("u", claim), first.low, first.high, first.brackets)
        k = mean if mean.rational else RealVariable(fresh("k", claim), first.low, first.high, first.brackets)
        frozen = gap if mean.rational else substitute(gap, {mean: k})
        uses = []
        for member in members:
            own = substitute(frozen, {each: x if each == member else k for each in members})
            frame = real_claim(
                own >= 0, [], [each for each in (*claim.reals, x, k) if isinstance(each, RealVariable)]
            )
            line = substitute(own, {x: k}) + substitute(derivative(own, x), {x: k}) * (x - k)
            goal = real_claim(simplified(own - line, frame) >= 0, [], frame.reals)
            if is_refuted(goal):
                break
            uses.append(
                cite(subgoal(goal), "", {x.name: member, **({} if mean.rational else {k.name: mean})})
            )
        else:
            yield uses


def _mean_values(claim: Claim, gap: Node) -> Iterator[tuple[Node, list[RealVariable]]]:
    """Weighted means of variables that occur in the margin, and plain means that a hypothesis fixes."""
    for node in walk([gap]):
        members = _members(claim, node)
        slopes = [derivative(node, each) for each in members]
        affine = len(members) > 1 and not any(depends(slope, each) for slope in slopes for each in members)
        if affine and simplified(substitute(node, dict.fromkeys(members, members[0])), claim) == members[0]:
            yield node, members
    for given in (each for hypothesis in claim.hypotheses for each in hypothesis.links):
        members, excess = _members(claim, given.lhs - given.rhs), given.lhs - given.rhs
        slopes = [simplified(derivative(excess, each), claim) for each in members]
        if len(members) > 1 and all(each.rational for each in slopes):
            level = simplified(-substitute(excess, dict.fromkeys(members, as_node(0))) / sum(slopes), claim)
            if level.rational:
                yield level, members


def _members(claim: Claim, node: Node) -> list[RealVariable]:
    """The largest group of its variables that have one range. There are none unless it is built by arithmetic."""
    if any(
        isinstance(part, Apply) and part.head not in ("add", "sub", "mul", "div") for part in walk([node])
    ):
        return []
    own = [real for real in claim.reals if depends(node, real)]
    return max(([x for x in own if x.range == y.range] for y in own), key=len, default=[])
