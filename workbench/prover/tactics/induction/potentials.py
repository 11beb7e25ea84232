"""Invariants: the claim at round k, and stronger ones with a potential, which has a sign at the end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice
from itertools import product as product_of

import numpy as np

from workbench.claims import (
    Apply,
    ArrayEntry,
    Chain,
    Claim,
    IndexedDefinition,
    Link,
    Named,
    Node,
    SequenceTerm,
    as_node,
    head,
    link,
    on_sides,
    substitute,
    walk,
)
from workbench.errors import InputError
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.recurrences import is_on
from workbench.prover.kernel.rules import Induction
from workbench.prover.kernel.rules.induction import BASE, STEP
from workbench.prover.kernel.terms import signed_sum, signed_terms
from workbench.prover.tactics.forms import product
from workbench.prover.tactics.induction.expressions import (
    FreeClaim,
    as_terms,
    simplest_between,
    variables_in,
    without_zeros,
)
from workbench.prover.tactics.induction.increments import increment_claim
from workbench.prover.tactics.induction.ranges import last_goal
from workbench.prover.tactics.induction.rounds import Rounds
from workbench.prover.tactics.induction.weights import normalised
from workbench.prover.tactics.samples import samples

_MOST_POTENTIALS, _ROUNDING = 4, 1e-9

Factor = tuple[Node, Node]
"""A numerator and a denominator."""


def invariants(rounds: Rounds, rule: Induction, lemmas: Sequence[Claim]) -> Iterator[list[Link]]:
    """Lists of invariants to try. The last of each is the one that gives the claim."""
    statement = rounds.statement
    for hint in _from_lemmas(rounds, lemmas):
        yield from ([hint], [hint, statement])
    yield [statement]
    if rounds.looks_two_back:
        yield [on_sides(statement, lambda side: rounds.shifted(side, -1)), statement]
    if statement.rel_op in ("==", "!="):
        return
    # Where the horizon sets a rate, the bound is not one that holds at every k.
    tuned = rounds.horizon in walk(rounds.updates) and rounds.start.rational == 0
    for spread in (True, False) if tuned else (False,):
        own = _spread(rounds) if spread else statement
        for *others, stronger in _stronger(rounds, rule, own, spread=spread):
            yield [*others, _tight_at_base(rounds, rule, stronger) if spread else stronger]


def _stronger(rounds: Rounds, rule: Induction, statement: Link, *, spread: bool) -> Iterator[list[Link]]:
    if spread:
        yield [statement]
    yield from ([each] for each in _with_normaliser(rounds, statement))
    yield from _with_shares(rounds, statement)
    small, large = statement.ascending
    with suppress(Unproved, InputError):
        for potential in islice(_fitted(rounds, rule, statement, spread=spread), _MOST_POTENTIALS):
            yield [small + potential <= large]


def _from_lemmas(rounds: Rounds, lemmas: Sequence[Claim]) -> Iterator[Link]:
    """The user's lemmas about the same variables, at round k."""
    own = {each.name: each for each in rounds.claim.variables}
    for lemma in lemmas:
        if any(side.has_arrays for side in lemma.chain.sides) and all(v.name in own for v in lemma.variables):
            yield rounds.at_round(
                substitute(lemma.links[0], {each: own[each.name] for each in lemma.variables})
            )


def _spread(rounds: Rounds) -> Link:
    """The claim at round k, allowed the share k/T of what the bound is at the horizon T."""
    small, large = rounds.statement.ascending
    terms = [*signed_terms(large), *signed_terms(small, -1)]
    bound = [each for each in terms if not each[1].has_arrays]
    whole = substitute(signed_sum(bound), {rounds.k: rounds.horizon})
    return (
        signed_sum((-sign, term) for sign, term in terms if (sign, term) not in bound)
        <= whole * rounds.k / rounds.horizon
    )


def _tight_at_base(rounds: Rounds, rule: Induction, invariant: Link) -> Link:
    """With what the base needs added to the bound. That, too, is spread so as to vanish at the horizon."""
    base = last_goal(replace(rule, invariants=(Chain(invariant),)), rounds, BASE)
    needed = without_zeros(base.free_links[0].lhs)
    needed = as_terms(base, needed)
    return link(invariant.lhs, "<=", without_zeros(invariant.rhs + needed * (1 - rounds.k / rounds.horizon)))


def _with_normaliser(rounds: Rounds, statement: Link) -> Iterator[Link]:
    """Where the weights are f(v), the best entry of v is bounded by the f-inverse of their sum."""
    for weights in normalised(walk(rounds.updates)):
        if not weights.indices:
            later = rounds.shifted(weights, 1)
            values = {
                part: inverse
                for part in rounds.parts(statement.args)
                if (vector := chosen_from(part)) is not None
                and (inverse := _inverted(rounds, later, vector, Apply("sum", later))) is not None
            }
            if values:
                yield substitute(statement, values)


def _with_shares(rounds: Rounds, statement: Link) -> Iterator[list[Link]]:
    """The claim for every entry, or for one that it names, with the log of that entry's share as a potential."""
    parts, scaled = rounds.parts(rounds.updates), normalised(walk(rounds.updates))
    with_rules = (each for each in rounds.state if isinstance(each, SequenceTerm) and each.vector)
    chosen = [
        (part, vector)
        for part in rounds.parts(statement.args)
        if (vector := chosen_from(part)) is not None and is_on(rounds.alphabet, vector)
    ]
    small, large = statement.ascending
    for weights in dict.fromkeys([*with_rules, *(rounds.shifted(w, 1) for w in scaled if not w.indices)]):
        total = Apply("sum", weights)
        proper = not any(rounds.same(rounds.shifted(weights, -1), each) for each in scaled)
        given = [link(total, "==", 1)] if proper else []
        bases = [each.operands[0] for each in parts if head(each) == "pow" and each.operands[1].vector]
        rates = [
            as_node(1),
            *(Apply("ln", without_zeros(as_node(1) / each)) for each in bases if not each.vector),
        ]
        rates += [rate for p in rounds.claim.reals for rate in (p, Apply("ln", 1 / p))]
        rates += [each for each in parts if head(each) == "sqrt" and not rounds.changes(each)]
        for (part, vector), rate in product_of(chosen, dict.fromkeys(rates)):
            potential = without_zeros(Apply("ln", weights if proper else weights / total) / rate)
            yield [*given, substitute(statement, {part: vector + potential})]
        for index, rate in product_of(() if chosen else _comparators(rounds), dict.fromkeys(rates)):
            potential = without_zeros(
                Apply("ln", weights[index] if proper else weights[index] / total) / rate
            )
            yield [*given, small <= large + potential]


def _comparators(rounds: Rounds) -> list[Node]:
    """The declared whole numbers that pick an entry of a vector on the alphabet."""
    entries = (each for each in walk(rounds.updates) if isinstance(each, ArrayEntry))
    positions = (each.position for each in entries if is_on(rounds.alphabet, each.array))
    return [each for each in dict.fromkeys(positions) if each in rounds.claim.variables]


def chosen_from(part: Node) -> Node | None:
    """The vector of which it is one entry."""
    if head(part) in ("least", "greatest"):
        return part.operands[0]
    return part.array if isinstance(part, ArrayEntry) else None


def _inverted(rounds: Rounds, node: Node, vector: Node, value: Node) -> Node | None:
    """What the vector's entry is, where that of the node has this value."""
    if rounds.same(node, vector):
        return value
    if not isinstance(node, Apply) or sum(bool(each.vector) for each in node.operands) != 1:
        return None
    inner, other = sorted((node.operands[0], node.operands[-1]), key=lambda each: not each.vector)
    first = node.operands[0] == inner
    inverse = {
        "exp": Apply("ln", value),
        "neg": -value,
        "mul": -value / other.operands[0] if head(other) == "neg" else value / other,
        "div": value * other if first else None,
        "pow": None if first else Apply("ln", value) / Apply("ln", other),
    }.get(node.head)
    return None if inverse is None else _inverted(rounds, inner, vector, inverse)


def _fitted(rounds: Rounds, rule: Induction, statement: Link, *, spread: bool) -> Iterator[Node]:
    """Potentials c*rate*shape under which the margin never falls on the samples, with c a simple fraction."""
    probe = replace(rule, invariants=(Chain(statement),))
    base, step = (last_goal(probe, rounds, stage) for stage in (BASE, STEP))
    forms: dict[Node, tuple[Node, Node, Node]] = {}
    shapes, rates = list(_shapes(rounds, rule)), list(_rates(rounds))
    for node in (*shapes, *(each for rate in rates for each in rate)):
        with suppress(Unproved, InputError):
            forms[node] = step.free(node), step.free(rounds.shifted(node, -1)), base.freed(node)
    steps = increment_claim(
        step, [each for form in forms.values() for each in form[: 2 + spread]] + [rounds.horizon] * spread
    )
    bases = FreeClaim(base, base.free_links[0], base.free.facts, also=[form[2] for form in forms.values()])

    def at_steps(node: Node) -> np.ndarray:
        return samples(steps.claim).values(steps(node))

    def at_base(node: Node) -> np.ndarray:
        return samples(bases.claim).values(bases(node))

    step_sides, base_sides = (
        [samples(c).values(s) for s in c.links[0].ascending] for c in (steps.claim, bases.claim)
    )
    if not len(step_sides[0]):
        return
    values = {
        node: (at_steps(now), at_steps(before), at_steps(first) if spread else at_base(first))
        for node, (now, before, first) in forms.items()
    }
    for shape in shapes:
        for top, bottom in rates:
            if values.keys() >= {shape, top, bottom}:
                with np.errstate(all="ignore"):
                    now, before, first = (
                        a * b / c for a, b, c in zip(values[shape], values[top], values[bottom], strict=True)
                    )
                    low, high = _multiples(
                        step_sides, now + first / at_steps(rounds.horizon) if spread else now, before
                    )
                    high = high if spread else min(high, _multiples(base_sides, first, 0 * first)[1])
                if low > 0 and (c := simplest_between(low, high)) is not None:
                    yield without_zeros(
                        product([as_node(c.numerator), top, shape])
                        / product([as_node(c.denominator), bottom])
                    )


def _multiples(sides: Sequence[np.ndarray], now: np.ndarray, before: np.ndarray) -> tuple[float, float]:
    """The ends of the range of c with small + c*now <= large + c*before, up to rounding."""
    small, large = sides
    room = large - small + _ROUNDING * (abs(large) + abs(small) + 1)
    rise = now - before - _ROUNDING * (abs(now) + abs(before))
    if (~np.isfinite(rise) | ((rise == 0) & (room < 0))).any():
        return np.inf, -np.inf
    ratios = room / rise
    return float(ratios[rise < 0].max(initial=0)), float(ratios[rise > 0].min(initial=np.inf))


def _shapes(rounds: Rounds, rule: Induction) -> Iterator[Node]:
    """Squares in the state and the comparators, the terms of the state that are not negative, and 1."""
    played = (
        rounds.shifted(part, by)
        for by in (1, 0)
        for part in rounds.parts(rounds.updates)
        if isinstance(part, SequenceTerm)
        or (isinstance(part, Named) and isinstance(part.definition, IndexedDefinition))
    )
    points = list(dict.fromkeys([*rounds.state, *played]))
    used = variables_in(rounds.updates)
    comparators = [
        v for v in rounds.claim.variables if v in used and not v.whole and v.shape in ((), (rounds.alphabet,))
    ]
    gaps = [
        *(x - u for x in points for u in comparators),
        *points,
        *(x - y for x, y in combinations(points, 2)),
    ]
    yield from (Apply("sum", gap**2) if gap.vector else gap**2 for gap in gaps)
    yield from (
        each.sides[1] for each in rule.state if each.sides[0].rational == 0 and not each.sides[1].vector
    )
    yield as_node(1)


def _rates(rounds: Rounds) -> Iterator[Factor]:
    """Simple functions of the claim's parameters, of k, and of the roots that the updates take."""
    one, k, parts = as_node(1), rounds.k, rounds.parts(rounds.updates)
    parameters = [each for each in parts if each in rounds.claim.reals]
    roots = [each for each in parts if head(each) == "sqrt" and not each.vector]
    own: list[Factor] = [(one, one)]
    for p in parameters:
        own += [(one, p), (p, one), (p, one - p), (one, one - p), (p**2, one - p**2), (one, one - p**2)]
    for growth in dict.fromkeys([one, *roots, k, k + 1, Apply("sqrt", k)]):
        yield from ((product([top, growth]), bottom) for top, bottom in own)
        if growth != one:
            yield from ((top, product([bottom, growth])) for top, bottom in own)
