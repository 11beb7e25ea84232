"""The order in which proofs are looked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from workbench import theories
from workbench.claims import Apply, Chain, Claim, Link, head
from workbench.prover.kernel.fragment import require_understood, theory_of
from workbench.prover.kernel.obligations import NotImplied
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules.algebra import ALGEBRA
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.kernel.sums import as_sum
from workbench.prover.smt import FULL
from workbench.prover.tactics.analysis import by_tangents, completed
from workbench.prover.tactics.bridges import cauchy_schwarz, comparisons, identities, markov
from workbench.prover.tactics.candidates import (
    CandidateLemma,
    candidate_lemma,
    candidate_lemmas,
    cite,
    is_subgoal,
    subgoal,
    unknown_atoms,
)
from workbench.prover.tactics.chords import chords
from workbench.prover.tactics.deriving import failure, selections, trimmed
from workbench.prover.tactics.effort import ProofEffort
from workbench.prover.tactics.entries import by_entries, has_few_symbols
from workbench.prover.tactics.forms import with_values
from workbench.prover.tactics.generalising import by_generalising, is_generalisable
from workbench.prover.tactics.induction import by_induction, has_rounds
from workbench.prover.tactics.information.moments import about_random_variables
from workbench.prover.tactics.isolating import isolated
from workbench.prover.tactics.logs import bounds_in, log_bounds, needs_logs
from workbench.prover.tactics.matching import instances, rewritings
from workbench.prover.tactics.members import by_members, gathers_members, is_about_members
from workbench.prover.tactics.multipliers import is_straight, step_goal, summations, symbol_goals, tangent
from workbench.prover.tactics.quantities import atoms, is_basic, opened, outer_parts
from workbench.prover.tactics.samples import is_refuted
from workbench.prover.tactics.slopes import subdivided
from workbench.prover.tactics.squares import by_squares
from workbench.prover.tactics.stepwise import by_steps, by_time, runs_along_sequences
from workbench.prover.tactics.tangents import jensen
from workbench.theories import OVER_SYMBOLS

Attempts = Iterator[Inference | None]

_MOST_SYMBOL_GOALS, _MOST_SELECTIONS, _MOST_WITH_LOGS = 3, 24, 4
# What lemmas leave open is seldom true and hard, so it starts with most of its detours spent.
_AFTER_LEMMAS = 6
_MOST_OF_USERS, _MOST_REWRITTEN = 3, 12


class Tactic(NamedTuple):
    applies: Callable[[Claim], bool]
    attempts: Callable[[ProofEffort, Claim], Attempts]
    """Its attempts on a claim with one link, in order. Each is a finished proof, or None."""


def require_a_method(claim: Claim) -> None:
    """Decline, before any search, a claim that no tactic applies to."""
    theory_of(claim)
    if not any(tactic.applies(claim) for tactic in TACTICS):
        require_understood(claim.chain.sides)
        raise Unproved("the prover has no method for a claim of this form")


def solve(effort: ProofEffort, claim: Claim) -> Inference | None:
    """A proof of a claim with one link."""
    return effort.first(claim, lambda: () if is_refuted(claim) else _attempts(effort, claim), apart=True)


def _attempts(effort: ProofEffort, claim: Claim) -> Attempts:
    for tactic in TACTICS:
        if tactic.applies(claim):
            yield from tactic.attempts(effort, claim)


def _with_more_effort(effort: ProofEffort, claim: Claim) -> Attempts:
    """Ask z3 again where it gave up."""
    for step in [step for step in effort.too_hard if effort.thorough and step.claim == claim][:2]:
        yield None if failure(step, FULL) else _granted(effort, trimmed(step))


def _about_reals(effort: ProofEffort, claim: Claim) -> Attempts:
    logs = log_bounds(claim, [])
    yield None if failure(step := Inference(claim, ALGEBRA)) else step
    yield from by_tangents(claim)
    yield from _by_roots(effort, claim)
    yield _by_algebra(effort, claim, [])
    yield from (_by_algebra(effort, claim, each) for each in logs[:1])
    if claim.links[0].rel_op == "==":
        yield _both_ways(effort, claim, [])
    with suppress(Unproved):
        yield from (_by_algebra(effort, claim, uses) for uses in islice(jensen(claim), 2))
    yield completed(effort, Inference(claim, ALGEBRA))
    yield from (_by_algebra(effort, claim, each) for each in logs[1:])
    yield subdivided(effort, claim, smooth=False)


def _by_roots(effort: ProofEffort, claim: Claim) -> Attempts:
    """A high power of a sum has too many terms, so take that root of both sides."""
    goal = claim.links[0]
    for side in goal.args:
        if head(side) == "pow" and (power := side.operands[1].rational) and power > 2:
            rooted = goal.func(
                *(side.operands[0] if each == side else each ** (1 / power) for each in goal.args)
            )
            if not is_refuted(simpler := replace(claim, chain=Chain(rooted))):
                for proof in filter(None, by_tangents(simpler)):
                    yield _by_algebra(effort, claim, [cite(proof)])


def _about_sums(effort: ProofEffort, claim: Claim) -> Attempts:
    every = candidate_lemmas(claim)
    has_logs = bool(log_bounds(claim, [])) or not claim.written.isdisjoint(bounds_in(claim, claim.sides))
    found = [each for each in every if has_logs or not needs_logs(each.use.claim)]
    choices = list(islice(selections(claim, found), _MOST_SELECTIONS))
    own, equation = choices[0], claim.links[0].rel_op == "=="
    yield _by_algebra(effort, claim, own)
    if claim.distributions:
        yield from _by_multipliers(effort, claim, own, curved=False)
    if claim.distributions and not equation and (claim.hypotheses or unknown_atoms(claim, every)):
        yield from _by_convexity(effort, claim)
    yield from (_by_algebra(effort, claim, uses) for uses in choices[1:])
    with_logs = choices[:_MOST_WITH_LOGS] if has_logs else _bringing_logs(claim, every)
    yield from _with_logs(effort, claim, with_logs)
    if equation:
        yield _both_ways(effort, claim, own)
        return
    yield from _by_branches(effort, claim, own)
    yield from _by_multipliers(effort, claim, own, curved=False)
    # The library holds the curved bounds between its own totals, so only others are worth looking for.
    novel = bool(claim.distributions or claim.pointwise or unknown_atoms(claim, every))
    yield from _by_bridges(effort, claim, found, [*markov(claim, every), *identities(claim, every)])
    if novel and not is_straight(claim):
        yield from _by_bridges(effort, claim, found, cauchy_schwarz(claim))
        yield from _by_multipliers(effort, claim, own, curved=True)
    weaker = with_values(claim.links[0], dict(theories.hints(claim.setting).replacements))
    if weaker != claim.links[0] and (novel or claim.hypotheses):
        yield _by_algebra(effort, claim, [*own, _subgoal_for(claim, weaker)])
    yield from _by_bridges(effort, claim, found, comparisons(claim, every))
    for uses in [*(_one_at_a_time(own) if has_logs and claim.distributions else ()), *with_logs]:
        proof = completed(effort, Inference(claim, ALGEBRA, uses=tuple(uses)), _AFTER_LEMMAS)
        yield proof and trimmed(proof)


def _one_at_a_time(uses: list[Use]) -> list[list[Use]]:
    """Each lemma that relates two quantities, with the ranges: it leaves a claim about one real."""
    ranges = [use for use in uses if len(candidate_lemma(use).atoms) == 1]
    return [[*ranges, use] for use in uses if use not in ranges and needs_logs(use.claim)]


def _bringing_logs(claim: Claim, found: list[CandidateLemma]) -> list[list[Use]]:
    """For a claim without logs: the first choice of lemmas in which one with logs is likely to matter."""
    likely = {each.use for each in found if needs_logs(each.use.claim)}
    if claim.distributions:
        return [uses for uses in islice(selections(claim, found), 1) if likely & set(uses)]
    under_logs = not claim.nodes.isdisjoint(theories.hints(claim.setting).under_logs)
    likely = {use for use in likely if use.claim.hypotheses or under_logs}
    return (
        sorted((uses for uses in selections(claim, found) if likely & set(uses)), key=len)[:1]
        if likely
        else []
    )


def _by_algebra(effort: ProofEffort, claim: Claim, uses: Sequence[Use]) -> Inference | None:
    if any(is_subgoal(use) and effort.has_failed(use.claim) for use in uses):
        return None
    unproved = tuple(use for use in uses if is_subgoal(use))
    if 0 < len(unproved) < len(uses) and not failure(
        step := Inference(claim, ALGEBRA, uses=unproved, solver=True)
    ):
        return _granted(effort, trimmed(step))
    step = Inference(claim, ALGEBRA, uses=tuple(dict.fromkeys(uses)), solver=True)
    error = failure(step)
    if error is None:
        return _granted(effort, trimmed(step))
    effort.obstacle = effort.obstacle or error
    if isinstance(error, NotImplied) and error.gave_up:
        if effort.may_try_squares() and (proof := by_squares(step)):
            return _granted(effort, proof)
        effort.too_hard.append(step)
        if len(plainer := [use for use in uses if use in unproved or _is_plain(use.claim)]) < len(uses):
            return _by_algebra(effort, claim, plainer)
    return None


def _is_plain(lemma: Claim) -> bool:
    """Whether it has no root and no power above the square, which are what z3 finds hard."""
    parts = [part for part in outer_parts(map(opened, lemma.chain.sides)) if isinstance(part, Apply)]
    return not any(p.head == "sqrt" or (p.head == "pow" and p.operands[1].rational != 2) for p in parts)


def _granted(effort: ProofEffort, step: Inference) -> Inference | None:
    """The step with a proof for each claim that it left as a subgoal. So no effort goes into a useless one."""
    uses = []
    for use in step.uses:
        source = solve(effort, use.claim) if is_subgoal(use) else use.source
        if source is None:
            return None
        uses.append(replace(use, source=source))
    return replace(step, uses=tuple(uses))


def _subgoal_for(claim: Claim, goal: Link) -> Use:
    return cite(subgoal(replace(claim, chain=Chain(goal))))


def _with_logs(effort: ProofEffort, claim: Claim, choices: Iterable[list[Use]]) -> Attempts:
    for uses in choices:
        yield from (_by_algebra(effort, claim, [*uses, *logs]) for logs in log_bounds(claim, uses)[:1])


def _both_ways(effort: ProofEffort, claim: Claim, lemmas: list[Use]) -> Inference | None:
    left, right = claim.links[0].args
    return _by_algebra(
        effort, claim, [*lemmas, _subgoal_for(claim, left <= right), _subgoal_for(claim, right <= left)]
    )


def _by_branches(effort: ProofEffort, claim: Claim, lemmas: list[Use]) -> Attempts:
    """abs, min and max of sums: prove the claim with either value in their place."""
    goal = claim.links[0].func(*map(opened, claim.links[0].args))
    for node in outer_parts(goal.args):
        if head(node) in ("abs", "min", "max") and atoms([node]):
            values = (*node.operands, -node.operands[0])[:2]
            subgoals = [_subgoal_for(claim, with_values(goal, {node: value})) for value in values]
            yield _by_algebra(
                effort, claim, [*lemmas, *(use for use in subgoals if not is_refuted(use.claim))]
            )
            return


def _by_bridges(
    effort: ProofEffort, claim: Claim, found: list[CandidateLemma], bridges: Iterable[list[Use]]
) -> Attempts:
    """Each bridge alone, then all together."""
    each = list(bridges)
    for uses in [*each, *([[use for bridge in each for use in bridge]] if len(each) > 1 else [])]:
        wider = frozenset().union(*(candidate_lemma(use).atoms for use in uses))
        choices = [[*lemmas, *uses] for lemmas in islice(selections(claim, found, wider), 4)]
        yield from (_by_algebra(effort, claim, choice) for choice in choices)
        if log_bounds(claim, []):
            yield from _with_logs(effort, claim, choices[:1])


def _by_convexity(effort: ProofEffort, claim: Claim) -> Attempts:
    """A tangent at the sums' own values; the same once the claim is solved for one sum; or a chord for each term."""
    yield from _by_tangent_plane(effort, claim)
    sums = [atom for atom in atoms(claim.chain.sides).values() if as_sum(atom)]
    for found in filter(None, (isolated(claim, claim.links[0], atom) for atom in sums)):
        for proof in filter(None, _by_tangent_plane(effort, replace(claim, chain=Chain(found.link)))):
            yield _by_algebra(effort, claim, [cite(proof), *found.uses])
    for uses in chords(claim):
        if step := completed(effort, Inference(claim, ALGEBRA, uses=tuple(uses))):
            yield _granted(effort, trimmed(step))


def _by_tangent_plane(effort: ProofEffort, claim: Claim) -> Attempts:
    with suppress(Unproved):
        if (plane := tangent(claim, OVER_SYMBOLS)) and not plane.is_straight:
            for use in islice(symbol_goals(claim, plane, fitting=False), 1):
                yield _by_algebra(effort, claim, [use])


def _by_multipliers(effort: ProofEffort, claim: Claim, lemmas: list[Use], *, curved: bool) -> Attempts:
    """`lemmas` settle what the multipliers leave: their ranges, and the points at which they are infinite."""
    for summation in summations(claim):
        with suppress(Unproved):
            if (plane := tangent(claim, summation)) and curved != plane.is_straight:
                uses = (
                    symbol_goals(claim, plane)
                    if summation is OVER_SYMBOLS
                    else step_goal(claim, plane, summation)
                )
                yield from (
                    _by_algebra(effort, claim, [*lemmas, use]) for use in islice(uses, _MOST_SYMBOL_GOALS)
                )


def _with_users_lemmas(effort: ProofEffort, claim: Claim) -> Attempts:
    """With the library's lemmas beside them, or leaving a goal in which one side of a lemma replaces the other."""
    if not (own := instances(effort.lemmas, claim)):
        return
    library = (
        islice(selections(claim, candidate_lemmas(claim)), 1)
        if claim.has_alphabet
        else log_bounds(claim, own[:1])
    )
    yield from (
        _by_algebra(effort, claim, [*uses, *own[:_MOST_OF_USERS]]) for uses in islice(library, 1) if uses
    )
    for use in own[:_MOST_OF_USERS]:
        for goal in rewritings(claim.links[0], use):
            rest = _subgoal_for(claim, goal)
            if effort.rewritten < _MOST_REWRITTEN and not is_refuted(rest.claim):
                effort.rewritten += 1
                yield _by_algebra(effort, claim, [use, rest])


TACTICS = (
    Tactic(is_basic, _with_users_lemmas),
    Tactic(
        lambda claim: bool(claim.random_variables),
        lambda effort, claim: about_random_variables(effort, claim, lambda goal: solve(effort, goal)),
    ),
    Tactic(lambda claim: is_basic(claim) and not claim.has_alphabet, _about_reals),
    Tactic(has_few_symbols, lambda effort, claim: by_entries(claim, partial(solve, effort))),
    Tactic(runs_along_sequences, lambda effort, claim: by_time(claim, partial(solve, effort))),
    Tactic(is_about_members, lambda effort, claim: by_members(claim, partial(solve, effort))),
    Tactic(lambda claim: is_basic(claim) and claim.has_alphabet and not gathers_members(claim), _about_sums),
    Tactic(runs_along_sequences, lambda effort, claim: by_steps(claim, partial(solve, effort))),
    Tactic(is_basic, _with_more_effort),
    Tactic(
        has_rounds, lambda effort, claim: by_induction(claim, lambda goal: solve(effort, goal), effort.lemmas)
    ),
    Tactic(is_generalisable, lambda effort, claim: by_generalising(claim, lambda goal: solve(effort, goal))),
)
"""In the order in which they are tried. To add one, write it in a file of its own, and list it here."""
