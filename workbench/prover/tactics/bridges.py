"""Facts that tie a user's own sums to each other and to those that the library knows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np

from workbench import theories
from workbench.claims import (
    INFINITY,
    VECTORS,
    Chain,
    Claim,
    Indicator,
    Link,
    Node,
    RealVariable,
    as_node,
    expanded,
    link,
)
from workbench.prover.kernel.fragment import at_every_step
from workbench.prover.kernel.steps import Use
from workbench.prover.kernel.sums import as_sum
from workbench.prover.kernel.terms import signed_sum
from workbench.prover.naming import fresh
from workbench.prover.tactics.abstraction import Abstraction
from workbench.prover.tactics.candidates import CandidateLemma, base_vectors, cite, subgoal, unknown_atoms
from workbench.prover.tactics.forms import product
from workbench.prover.tactics.quantities import claim_atoms, is_mass
from workbench.prover.tactics.samples import samples
from workbench.theories import OVER_SYMBOLS, Summation
from workbench.theories.hints import Numbers

_MOST_TRIPLES, _MOST_SUMMANDS = 4, 7


def _unknown_sums(claim: Claim, found: list[CandidateLemma]) -> Iterator[tuple[Summation, Node]]:
    return filter(None, map(as_sum, unknown_atoms(claim, found)))


def markov(claim: Claim, found: list[CandidateLemma]) -> Iterator[list[Use]]:
    """Markov's inequality, for the chance or the number of times that a quantity passes a level."""
    for summation, summand in _unknown_sums(claim, found):
        event = expanded(summand)
        if isinstance(event, Indicator) and len(event.operands) == 2 and summation is not OVER_SYMBOLS:
            (test,) = event.chains[0].links
            level, size = test.args if test.rel_op in ("<", "<=") else reversed(test.args)
            if not level.levels and test.rel_op not in ("==", "!="):
                name = "Markov's inequality" + (", strict" if test.is_strict else "")
                yield [cite(name, summation.over, {"x": size, "c": level})]
                if summation.whole_sequences:
                    yield [cite(f"{name}, exponential", summation.over, {"x": size, "c": level})]


def identities(claim: Claim, found: list[CandidateLemma]) -> Iterator[list[Use]]:
    """An unknown sum that is, on the samples, a combination of one or two known quantities."""
    general, own = theories.hints(VECTORS), theories.hints(claim.setting)
    for summation, summand in _unknown_sums(claim, found):
        if summation is OVER_SYMBOLS:
            frame, target, over = claim, OVER_SYMBOLS.of(summand), ""
            pairs = list(permutations(base_vectors(claim), 2))
            known = [f(*pair) for f in general.divergences for pair in pairs]
            known += [f(p) for p in base_vectors(claim) for f in general.statistics]
        else:
            frame, target, over = at_every_step(claim), summand, summation.over
            known = [*own.distances, *own.step_quantities]
        if (combination := _combination(frame, target, known)) is not None:
            yield [cite(subgoal(replace(frame, chain=Chain(link(target, "==", combination)))), over)]


def _values(frame: Claim, node: Node) -> Numbers:
    """Hypotheses about sums only thin the samples out, and have no bearing on a relation between terms."""
    return samples(replace(frame, chain=Chain(as_node(0) <= 0), hypotheses=())).values(node)


def _combination(frame: Claim, target: Node, known: list[Node]) -> Node | None:
    wanted, columns = _values(frame, target), {node: _values(frame, node) for node in known}
    for chosen in (each for size in (1, 2) for each in combinations(known, size)):
        table = np.column_stack([*(columns[node] for node in chosen), np.ones(len(wanted)), wanted])
        table = table[(np.abs(table) < 100).all(1)]
        if len(table) > 50:
            fitted = np.linalg.lstsq(table[:, :-1], table[:, -1])[0]
            weights = [Fraction(weight).limit_denominator(100) for weight in fitted]
            if np.allclose(table[:, :-1] @ np.array(weights, float), table[:, -1], rtol=0, atol=1e-9):
                pairs = zip(weights, (*chosen, as_node(1)), strict=True)
                return signed_sum((c.numerator, product([as_node(abs(c)), node])) for c, node in pairs if c)
    return None


def comparisons(claim: Claim, found: list[CandidateLemma]) -> Iterator[list[Use]]:
    """An unknown total whose terms are, on the samples, at most a multiple of a known distance."""
    frame = at_every_step(claim)
    for summation, summand in _unknown_sums(claim, found):
        over_steps = summation is not OVER_SYMBOLS and not summation.whole_sequences
        for distance in theories.hints(claim.setting).distances if over_steps else ():
            with np.errstate(all="ignore"):
                ratios = (_values(frame, summand) / _values(frame, distance))[
                    _values(frame, distance) > 1e-10
                ]
            if len(ratios) and 0 < (largest := ratios.max() * (1 - 1e-5)) < 100:
                above = (Fraction(int(np.ceil(largest * q)), q) for q in range(1, 5000))
                scale = next((c for c in above if c <= largest * 1.02), Fraction(1))
                goal = summand <= product([as_node(scale), distance])
                yield [cite(subgoal(replace(frame, chain=Chain(goal))), summation.over)]


def cauchy_schwarz(claim: Claim) -> Iterator[list[Use]]:
    """Triples of summands to which the inequalities of Cauchy-Schwarz and of Minkowski apply."""
    sums = [parts for atom in claim_atoms(claim).values() if (parts := as_sum(atom)) and not is_mass(atom)]
    for summation in dict.fromkeys(summation for summation, _ in sums):
        own = [summand for each, summand in sums if each == summation][:_MOST_SUMMANDS]
        known = base_vectors(claim) if summation is OVER_SYMBOLS else theories.hints(claim.setting).distances
        summands = [*own, as_node(1), *known]
        if summation is OVER_SYMBOLS:
            names = Abstraction(claim, summands)
            values = {node: _values(names.frame, names(node)) for node in summands}
        else:
            values = {node: _values(at_every_step(claim), node) for node in summands}
        triples = [
            (h, f, g)
            for h in own
            for f, g in combinations(summands, 2)
            if (f in own or summation is not OVER_SYMBOLS) and h not in (f, g)
        ]
        found = (uses for triple in triples for uses in _quadratics(claim, summation, triple, values))
        yield from (uses for uses, _ in zip(found, range(_MOST_TRIPLES), strict=False))


def _is_tight(small: Numbers, large: Numbers) -> bool:
    ratios = (small / large)[(large > 1e-9) & np.isfinite(large)]
    return bool(len(ratios)) and bool(ratios.max() < 1 + 1e-5 and np.mean(np.abs(ratios - 1) < 1e-6) > 0.25)


def _quadratics(
    claim: Claim, summation: Summation, triple: tuple[Node, Node, Node], values: dict[Node, Numbers]
) -> list[list[Use]]:
    """2kx <= k^2 f + g for every k says that x^2 <= fg, and it survives any sum."""
    (h, f, g), (hs, fs, gs) = triple, (values[node] for node in triple)
    whole_h, whole_f, whole_g = (_sum_of(summation, node) for node in triple)
    with np.errstate(all="ignore"):
        if np.minimum(fs, gs).min(initial=0) < -1e-9:
            return []
        if _is_tight(hs**2, fs * gs):
            k, middle = RealVariable(fresh("k", claim), -INFINITY, INFINITY, "()"), whole_h
            goal = link(2 * k * h, "<=", k**2 * f + g)
        elif _is_tight(np.sqrt(hs), np.sqrt(fs) + np.sqrt(gs)):
            k, middle = RealVariable(fresh("k", claim), 0, INFINITY, "[)"), (whole_h - whole_f - whole_g) / 2
            goal = link(k * h, "<=", k * (1 + k) * f + (1 + k) * g)
        else:
            return []
    return [
        [_for_each(claim, summation, goal, k, value) for value in (middle / whole_f, (whole_g + 1) / middle)]
    ]


def _sum_of(summation: Summation, node: Node) -> Node:
    return OVER_SYMBOLS.count * node if summation is OVER_SYMBOLS and not node.vector else summation.of(node)


def _for_each(claim: Claim, summation: Summation, goal: Link, k: RealVariable, value: Node) -> Use:
    if summation is OVER_SYMBOLS:
        names = Abstraction(claim, goal.args)
        values = {name: value if atom == k else atom for name, atom in names.values.items()}
        return cite(subgoal(names.claim(names.link(goal))), OVER_SYMBOLS.over, values)
    frame = at_every_step(claim)
    step = replace(frame, chain=Chain(goal), variables=(*frame.variables, k))
    return cite(subgoal(step), summation.over, {k.name: value})
