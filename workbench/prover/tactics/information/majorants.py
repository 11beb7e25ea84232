"""Inequalities for one outcome whose expectations may give a claim about moments. Samples drop the false ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations

import numpy as np

from workbench.claims import (
    Claim,
    Expectation,
    Indicator,
    Node,
    RandomVariable,
    as_node,
    expanded,
    head,
    link,
    sides_of,
    walk,
)
from workbench.errors import InputError, OutOfTime
from workbench.prover.kernel.differentiation import derivative, margin
from workbench.prover.kernel.entropies import law_hypotheses
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules.algebra import ALGEBRA
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.kernel.terms import summed
from workbench.prover.tactics.candidates import cite, is_subgoal
from workbench.prover.tactics.deriving import failure
from workbench.prover.tactics.forms import product, simplified
from workbench.prover.tactics.information.outcomes import (
    Reals,
    at_each_outcome,
    ends,
    is_bounded,
    leaves,
    model_of,
    tidied,
)
from workbench.prover.tactics.samples import is_refuted, samples

Choices = Iterator[list[Use]]

_MOST_BODIES = 8
_ZERO, _ONE = as_node(0), as_node(1)


def choices(claim: Claim) -> Choices:
    """Sets of citations that belong together, the likeliest first."""
    for family in _FAMILIES:
        try:
            for uses in family(claim):
                if not any(is_subgoal(use) and is_refuted(use.claim) for use in uses):
                    yield uses
        except OutOfTime:
            raise
        except (Unproved, InputError):
            # The family built a formula with no derivative, or with no finite value.
            continue


def _means(claim: Claim) -> list[Expectation]:
    sides = sides_of((claim.links[0], *law_hypotheses(claim)))
    return [each for each in walk(sides) if isinstance(each, Expectation)]


def _bodies(claim: Claim) -> list[Node]:
    return list(dict.fromkeys(expanded(each.body) for each in _means(claim)))[:_MOST_BODIES]


def _has_products(claim: Claim) -> bool:
    """Whether second moments are likely to bear on it."""
    factors = (each.operands for each in walk(_bodies(claim)) if head(each) == "mul")
    powers = (each for each in _bodies(claim) if head(each) == "pow")
    return any(a.random and b.random for a, b in factors) or next(powers, None) is not None


def _random_leaves(*nodes: Node) -> list[Node]:
    return [each for each in leaves(nodes) if each.random]


def _mean(body: Node) -> Node:
    return Expectation(body) if body.random else body


def _tangent_plane(claim: Claim) -> Choices:
    """The claim made linear at the very values of its moments. Markov's, Chebyshev's and Jensen's are of this kind."""
    goal = claim.links[0]
    means = [each for each in leaves(goal.args) if isinstance(each, Expectation)]
    for function in [goal.rhs - goal.lhs, goal.lhs - goal.rhs] if goal.rel_op == "==" else [margin(goal)]:
        wide = Reals(claim, [function, *(each.body for each in means)])
        frame, rest, terms = wide.claim(_ZERO <= 0), wide(function), []
        for mean in means:
            terms.append((simplified(derivative(wide(function), wide(mean)), frame), wide(mean.body)))
            rest = rest - terms[-1][0] * wide(mean)
        sides: dict[bool, list[Node]] = {True: [], False: []}
        for scale, body in (*terms, (simplified(rest, frame), _ONE)):
            negative = bool((samples(frame).values(scale) <= 0).all())
            size = simplified(-scale, frame) if negative else scale
            sides[negative] += [product([size, body])] if scale.rational != 0 else []
        plane = link(summed(sides[True]), "==" if goal.rel_op == "==" else "<=", summed(sides[False]))
        whole = at_each_outcome(claim, wide.back(plane))
        if all(np.isfinite(samples(frame).values(scale)).all() for scale, _ in terms) and not is_refuted(
            whole.claim
        ):
            yield [whole]
        else:
            vanishing = [each for each in means if wide(each).low.rational == 0 and not each.given]
            reals = Reals(claim)
            inside = reals.use(reals.link(wide.back(plane)), *(reals(each) > 0 for each in vanishing))
            yield [inside, *(use for each in vanishing for use in _vanishing_with(claim, each, means))]


def _vanishing_with(claim: Claim, mean: Expectation, means: list[Expectation]) -> Iterator[Use]:
    """The other integrands that are 0 where this mean is, and with it its integrand."""
    for other in means:
        reals = Reals(claim)
        goal, *given = (link(reals(each), "==", 0) for each in (other.body, mean.body, mean))
        use = reals.use(goal, *given)
        if other != mean and not failure(step := Inference(use.claim, ALGEBRA)):
            yield replace(use, source=step)


def _hoeffding(claim: Claim) -> Choices:
    """For each bounded variable whose moment generating function the claim has, once multiplied out."""
    model, uses = model_of(claim), []
    model.link(claim.links[0])
    for body in (each.body for each in model.meanings.values() if isinstance(each, Expectation)):
        power = body.operands[0] if head(body) == "exp" else _ZERO
        rate, x = power.operands if head(power) == "mul" else (_ONE, power)
        if is_bounded(x) and not rate.random:
            (low, _), (_, high) = (each.args for each in ends(x) if each is not None)
            uses.append(
                cite("Hoeffding's lemma for a random variable", "", {"X": x, "s": rate, "a": low, "b": high})
            )
    if uses:
        yield uses


def _curves(claim: Claim) -> Choices:
    """A function of one variable against its tangent, its chord, and the parabola that touches it at 0."""
    for body in _bodies(claim):
        x, *others = _random_leaves(body) or [body]
        if others or body == x or isinstance(body, Indicator):
            continue
        for curve in (_tangent, _chord, _parabola):
            with suppress(Unproved):
                if (pair := curve(claim, body, x)) is not None:
                    yield from ([at_each_outcome(claim, link(pair[0], op, pair[1]))] for op in ("<=", ">="))


def _slope(claim: Claim, body: Node, x: Node, at: Node) -> Node:
    reals = Reals(claim)
    return reals.back(derivative(reals(body), reals(x)), {x: at})


def _at(claim: Claim, body: Node, x: Node, value: Node) -> Node:
    """The moments inside it stay as they are."""
    reals = Reals(claim)
    return reals.back(reals(body), {x: value})


def _tangent(claim: Claim, body: Node, x: Node) -> tuple[Node, Node]:
    """For a function of a conditional mean, the tangent touches there."""
    point, at = (x.body, x) if isinstance(x, Expectation) else (x, _mean(x))
    return _at(claim, body, x, at) + _slope(claim, body, x, at) * (point - at), _at(claim, body, x, point)


def _chord(claim: Claim, body: Node, x: Node) -> tuple[Node, Node] | None:
    if not is_bounded(x):
        return None
    (low, _), (_, high) = (each.args for each in ends(x) if each is not None)
    return (high - low) * body, (high - x) * _at(claim, body, x, low) + (x - low) * _at(claim, body, x, high)


def _parabola(claim: Claim, body: Node, x: Node) -> tuple[Node, Node] | None:
    if not isinstance(x, RandomVariable) or head(body) != "exp" or (end := ends(x)[1]) is None:
        return None
    level, slope = _at(claim, body, x, _ZERO), _slope(claim, body, x, _ZERO)
    bend = (_at(claim, body, x, end.rhs) - level - slope * end.rhs) / end.rhs**2
    return body, level + slope * x + bend * x**2


def _ranges(claim: Claim) -> Choices:
    """The product of two distances from the ends of ranges is not negative."""
    distances = [
        (x, x if each.lhs.rational == 0 else each.rhs - each.lhs)
        for x in claim.random_variables
        for each in ends(x)
        if each is not None
    ]
    for (x, first), (y, second) in combinations(distances[:_MOST_BODIES], 2):
        if x == y or any({x, y} <= set(leaves([body])) for body in _bodies(claim)):
            yield [at_each_outcome(claim, _ZERO <= first * second)]


def _tails(claim: Claim) -> Choices:
    """An event, or its complement, below a line or below the best parabola. The latter is Cantelli's argument."""
    for event in _bodies(claim):
        if not isinstance(event, Indicator) or len(event.operands) != 2:
            continue
        test = event.chains[0].links[0]
        size, level = test.args if test.lhs.random else reversed(test.args)
        size, level = (size - level, _ZERO) if level.random else (size, level)
        centre = tidied(claim, _mean(size) - _mean((size - _mean(size)) ** 2) / (level - _mean(size)))
        for chance in (event, _ONE - event):
            for side in ("<=", ">=") if _has_products(claim) else ():
                reals = Reals(claim, [event])
                c = reals.name(centre, "c")
                bound = reals(chance) * (reals(level) - c) ** 2 <= (reals(size) - c) ** 2
                yield [reals.use(bound, link(c, side, reals(level)))]
            if level.rational != 0:
                yield [at_each_outcome(claim, level * chance <= size)]
                yield [at_each_outcome(claim, level**2 * chance <= size**2)]
            if is_bounded(size) and (end := ends(size)[1]) is not None:
                yield [at_each_outcome(claim, size <= level + (end.rhs - level) * chance)]


def _cauchy_schwarz(claim: Claim) -> Choices:
    bodies = _bodies(claim)
    pool = [*bodies, _ONE]
    reals = Reals(claim, bodies)
    values = {each: samples(reals.claim(_ZERO <= 0)).values(reals(each)) for each in pool}
    signed = [each for each in pool if not (values[each] < 0).any()]
    with np.errstate(all="ignore"):
        triples = [
            (w, u, v)
            for w in pool
            for u, v in combinations(signed, 2)
            if w not in (u, v) and np.isclose(values[w] ** 2, values[u] * values[v], 1e-6, 0).mean() > 0.9
        ]
    variables = [x for x in claim.random_variables if any(x in walk([body]) for body in bodies)][:3]
    for x, y in combinations_with_replacement(variables, 2) if _has_products(claim) else ():
        for u, v in ((x - _mean(x), y - _mean(y)), (x, y)) if x != y else ((x, _ONE),):
            triples.append((product([u, v]), u**2, v if v == _ONE else v**2))
    for w, u, v in triples:
        yield [cite("Cauchy-Schwarz inequality", "", {"W": w, "U": u, "V": v})]


def _power_of(body: Node) -> tuple[Node, Fraction]:
    """Its base, without abs, and its exponent."""
    base, power = (
        (body.operands[0], body.operands[1].rational) if head(body) == "pow" else (body, Fraction(1))
    )
    base = expanded(base)
    return base.operands[0] if head(base) == "abs" else base, power or Fraction(0)


def _powers(claim: Claim) -> Choices:
    """Lyapunov's argument: a higher power is convex in a lower one."""
    for lower, higher in permutations(_bodies(claim), 2):
        (base, p), (other, q) = _power_of(lower), _power_of(higher)
        if base == other and 0 < p < q:
            reals = Reals(claim, [lower, higher])
            k = reals.name(_mean(lower) ** (1 / p), "k", _ZERO <= 0)
            yield [reals.use(k**q + q / p * k ** (q - p) * (reals(lower) - k**p) <= reals(higher))]


def _comparisons(claim: Claim) -> Choices:
    """Between the claim's integrands, between one and its parts, and squares about conditional means."""
    bodies = _bodies(claim)
    for body in bodies:
        parts = (*body.operands, -body.operands[0])[:2] if head(body) in ("abs", "max", "min") else ()
        if parts:
            yield [
                at_each_outcome(claim, link(each, ">=" if head(body) == "min" else "<=", body))
                for each in parts
            ]
    yield from ([at_each_outcome(claim, first <= second)] for first, second in permutations(bodies, 2))
    for first, second in combinations(_random_leaves(*bodies), 2):
        if isinstance(first, Expectation) or isinstance(second, Expectation):
            yield [at_each_outcome(claim, _ZERO <= (first - second) ** 2)]


_FAMILIES: tuple[Callable[[Claim], Choices], ...] = (
    _hoeffding,
    _tangent_plane,
    _cauchy_schwarz,
    _ranges,
    _tails,
    _powers,
    _curves,
    _comparisons,
)
