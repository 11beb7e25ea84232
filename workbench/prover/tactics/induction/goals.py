"""One goal of an induction, from claims about reals and vectors that the other tactics prove."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from workbench.claims import REALS, Claim, Link, sides_of
from workbench.errors import InputError
from workbench.prover.elaboration import scope_of
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules.induction import STEP, InductionGoal
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.smt import QUICK
from workbench.prover.tactics.candidates import is_subgoal, subgoal
from workbench.prover.tactics.induction.expressions import FreeClaim, variables_in
from workbench.prover.tactics.induction.increments import (
    at_its_bound,
    hypothesis,
    increment,
    increment_claim,
    other_facts,
    running_totals,
)
from workbench.prover.tactics.induction.lemmas import by_log_sum, by_projection
from workbench.prover.tactics.induction.weights import (
    by_entries,
    by_weights,
    entries_below_sums,
    equal_shares,
    terms_below_sums,
)
from workbench.prover.tactics.samples import is_refuted

Solve = Callable[[Claim], Inference | None]


def follows(goal: InductionGoal, uses: Sequence[Use] = (), effort: int = 0) -> bool:
    try:
        goal.show(uses, Obligations(scope_of(goal.free.frame([])), effort))
    except (Unproved, InputError):
        return False
    return True


def seems_false(goal: InductionGoal) -> bool:
    if _is_increment(goal):
        return is_refuted(increment_claim(goal).claim)
    return any(is_refuted(_whole(goal, each).claim) for each in goal.free_links if not _is_entrywise(each))


def _is_increment(goal: InductionGoal) -> bool:
    """Whether it is a step with an unbounded running total. Then it holds just if the margin never falls."""
    if goal.stage != STEP or goal.is_about_state or _is_entrywise(goal.free_links[0]):
        return False
    sides = goal.free_links[0].args
    totals = running_totals(goal, [*sides, *hypothesis(goal).args])
    elsewhere = variables_in(sides_of(each for each in goal.free.facts if each != hypothesis(goal)))
    return any(
        each.range == REALS and each in variables_in(sides) and each not in elsewhere for each in totals
    )


def _is_entrywise(each: Link) -> bool:
    return any(side.vector for side in each.args)


def _whole(goal: InductionGoal, each: Link) -> FreeClaim:
    return FreeClaim(goal, each, goal.free.facts)


def citations_for(goal: InductionGoal, solve: Solve, given: Sequence[Use] = ()) -> list[Use] | None:
    """What the goal has to cite, each with its proof. `given` are claims about arrays that it is to use."""
    # The reader is shown the step of an invariant as a claim of its own, even where the kernel could do without.
    stated = goal.stage == STEP and not goal.is_about_state
    if (not stated or any(each.vector for each in goal.free.terms)) and follows(goal):
        return []
    with suppress(Unproved, InputError):
        for uses in _choices_with(goal, given) if given else _choices(goal):
            likely = not any(is_refuted(use.claim) for use in uses if is_subgoal(use))
            if likely and follows(goal, uses, QUICK) and (proved := _proved(uses, solve)) is not None:
                return proved
    return [] if stated and follows(goal) else None


def _proved(uses: Sequence[Use], solve: Solve) -> list[Use] | None:
    found = []
    for use in uses:
        if (source := solve(use.claim) if is_subgoal(use) else use.source) is None:
            return None
        found.append(replace(use, source=source))
    return found


def _choices_with(goal: InductionGoal, given: Sequence[Use]) -> Iterator[list[Use]]:
    """The cited claims alone, or with a claim about free variables that says that they give the goal."""
    yield list(given)
    if goal.symbol is None:
        known = [*goal.free.facts, *(fact.link for use in given for fact in goal.cited_facts(use))]
        wanted = (FreeClaim(goal, each, known) for each in goal.free_links)
        yield [*given, *(each.use(subgoal(each.claim)) for each in wanted)]


def _choices(goal: InductionGoal) -> Iterator[list[Use]]:
    def needing(*claims: FreeClaim) -> list[Use]:
        return [each.use(subgoal(each.claim)) for each in claims]

    entrywise = any(map(_is_entrywise, goal.free_links))
    if goal.stage == STEP and not goal.is_about_state:
        statement = increment(goal)
        for method in (by_entries,) if entrywise else (by_weights, by_log_sum, by_projection):
            yield from method(goal, statement)
        if _is_increment(goal):
            yield needing(increment_claim(goal))
            return
        for each in () if entrywise else (statement, at_its_bound(goal)):
            if each is not None:
                yield needing(FreeClaim(goal, each, other_facts(goal, each)))
    if entrywise or goal.symbol is not None:
        yield terms_below_sums(goal)
        yield from filter(None, [equal_shares(goal)])
        return
    yield from filter(None, [entries_below_sums(goal)])
    open_links = [
        each
        for each, own in zip(goal.free_links, goal.links, strict=True)
        if not follows(replace(goal, links=(own,)))
    ]
    yield needing(*(_whole(goal, each) for each in open_links))
