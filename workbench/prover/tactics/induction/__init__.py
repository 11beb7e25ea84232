"""Proofs by induction over the rounds of sums, products and sequences.

rounds       which variable counts the rounds, the claim at round k, and the state that it needs
ranges       bounds on the state, as invariants of their own
potentials   invariants that are stronger than the claim
goals        one goal of an induction, from claims about reals and vectors
increments   a step as "the margin never falls"
weights      steps about normalised weights, and about logs of sums
lemmas       steps that are a projection, or the log-sum inequality
citing       the user's lemmas about arrays, at the values that the claim needs
expressions  tidying, and claims over free variables
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from workbench.claims import VECTORS, Apply, Chain, Claim, Node, expanded, head, walk
from workbench.errors import InputError
from workbench.prover.kernel.fragment import EXTREMES
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.recurrences import is_on
from workbench.prover.kernel.rules import Induction
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.tactics.deriving import failure
from workbench.prover.tactics.induction.citing import array_lemmas
from workbench.prover.tactics.induction.goals import Solve, citations_for, seems_false
from workbench.prover.tactics.induction.potentials import chosen_from, invariants
from workbench.prover.tactics.induction.ranges import bounded_state, loosened
from workbench.prover.tactics.induction.rounds import alphabets, every_rounds, horizons, outer_parts


def has_rounds(claim: Claim) -> bool:
    if claim.setting != VECTORS:
        return False
    return any(side.has_arrays for side in claim.chain.sides) or bool(horizons(claim, None))


def by_induction(claim: Claim, solve: Solve, lemmas: Sequence[Inference]) -> Iterator[Inference | None]:
    for alphabet in alphabets(claim):
        if any(node.has_arrays or head(node) == "binomial" for node in walk(claim.chain.sides)):
            yield _completed(claim, Induction(alphabet=alphabet), solve)
        for rounds in every_rounds(claim, alphabet):
            with suppress(Unproved, InputError):
                rule = bounded_state(rounds, solve)
                for use in array_lemmas(claim, alphabet, lemmas):
                    yield _completed(claim, rule, solve, [use])
                for links in invariants(rounds, rule, [each.claim for each in lemmas]):
                    yield _completed(claim, replace(rule, invariants=tuple(map(Chain, links))), solve)


def _completed(claim: Claim, rule: Induction, solve: Solve, given: Sequence[Use] = ()) -> Inference | None:
    """The step with citations for each of its goals. The last goal also cites the `given` claims about arrays."""
    try:
        goals = list(enumerate(rule.goals(claim), 1))
        if not given and any(seems_false(goal) for _, goal in goals if not goal.is_about_state):
            return None
        found, (last, end) = [], goals.pop()
        for number, goal in goals:
            if (uses := citations_for(goal, solve)) is None:
                return None
            found += [(number, use) for use in uses]
        for symbol in (*_extremes(claim, rule), None):
            if (uses := citations_for(replace(end, symbol=symbol), solve, given)) is not None:
                break
        else:
            return None
        found += [(last, use) for use in uses]
        rule = replace(rule, symbol=symbol)
    except (Unproved, InputError):
        return None
    step = Inference(claim, replace(rule, serves=tuple(n for n, _ in found)), tuple(use for _, use in found))
    checked = next((each for each in (step, replace(step, solver=True)) if not failure(each)), None)
    return checked and loosened(checked)


def _extremes(claim: Claim, rule: Induction) -> Iterator[Node]:
    """Where to draw the conclusion: at the best entry of a vector from which the claim takes one."""
    for part in map(expanded, outer_parts(claim.chain.sides, rule.alphabet)):
        if (vector := chosen_from(part)) is not None and is_on(rule.alphabet, vector) and not part.indices:
            yield from [part] if isinstance(part, Apply) else (Apply(end, vector) for end in EXTREMES)
