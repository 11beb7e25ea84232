"""An induction in words: its invariant, then the base, the step and the conclusion."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.check.sentences import Sentence, Shown, passage, say, series
from workbench.claims import ALPHABET_SIZE, Chain, link, on_sides, sides_of, substitute
from workbench.prover.counts import with_plain_counts
from workbench.prover.kernel.array_citations import is_about_arrays
from workbench.prover.kernel.rules import Algebra, Induction
from workbench.prover.kernel.rules.induction import BASE, END, STEP, InductionGoal
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.wording.states import StateTerms
from workbench.prover.wording.telling import Telling


def induction(rule: Induction, step: Inference, telling: Telling) -> Sentence:
    goals = list(rule.goals(step.claim))
    state = StateTerms(rule, step)
    symbol = () if rule.symbol is None else say(", at an entry where {} is attained", rule.symbol)

    def argument(stage: str) -> Sentence:
        """The bounds on the state need no word, unless they cite something."""
        found: list[Sentence] = []
        for number, goal in enumerate(goals, 1):
            uses = [use for use, served in zip(step.uses, rule.serves, strict=True) if served == number]
            if goal.stage == stage and goal.is_about_state:
                cited = series(filter(None, map(telling.citation, uses)))
                found += (
                    [say("the bounds on {} come from {}", state.with_names(goal.links[0].rhs), cited)]
                    if cited
                    else []
                )
            elif goal.stage == stage:
                found += _reasons(rule, goal, uses, telling, state)
        return series(dict.fromkeys(found), "; ", "; ")

    telling.explained = True
    if rule.rounds is None:
        return say("With the terms written out{}, {}.", symbol, argument(END))
    k, first = rule.rounds, with_plain_counts(rule.rounds.range.low - 1)
    bounds = filter(None, map(state.bounds, rule.state))
    claimed = series(
        [*bounds, *(Shown(state.named(each)) for chain in rule.invariants for each in chain.links)]
    )
    base = series(link(state.at(name, first), "==", value) for name, value in state.first_values(first))
    updates = series(state.updates(goals[-2].free.counting))
    last = link(k, "==", k.range.high if rule.at is None else rule.at)
    ending = "Finally" if step.claim.links[0].lhs.vector else say("Finally, take {}", last)
    lets = say("Let {}.", series(state.definitions)) if state.definitions else ()
    if not rule.invariants and set(rule.serves) == {len(goals)}:
        finite = say(
            "By induction on {} these terms are finite{}.", k, say(", and {}", claimed) if claimed else ()
        )
        return passage(lets, finite, say("Take {}{}: {}.", last, symbol, argument(END)))
    return passage(
        lets,
        say("We show by induction on {}, from {} to {}, that {}.", k, first, k.range.high, claimed),
        say(
            "Base: {}{}.", say("{}, and ", base) if base else (), argument(BASE) or "this holds by definition"
        ),
        say("Step: assume it at {}{}.", k - 1, say(", and put in {}", updates) if updates else ()),
        say("Then {}.", argument(STEP) or "the bounds are kept"),
        say("{}{}: {}.", ending, symbol, argument(END)),
    )


def _reasons(
    rule: Induction, goal: InductionGoal, uses: Sequence[Use], telling: Telling, state: StateTerms
) -> list[Sentence]:
    whole = [use for use in uses if is_about_arrays(use.claim)]
    cited = {fact.link: telling.citation(use) for use in whole for fact in goal.cited_facts(use)}
    freed = {replace(use, values=tuple(map(goal.freed, use.values))): use for use in uses if use not in whole}
    sides = sides_of((*goal.free_links, *cited))
    frame = goal.free.frame([*sides, *(value for use in freed for value in use.values)])
    frame = replace(frame, hypotheses=(*frame.hypotheses, *map(Chain, cited)))
    name = say("the induction hypothesis" if goal.stage == STEP else "what was shown")
    at = {rule.rounds: rule.rounds - 1} if goal.stage == STEP and rule.rounds is not None else goal.at
    shown = [each for chain in rule.invariants if goal.stage != BASE for each in substitute(chain, at).links]
    names = dict.fromkeys((on_sides(each, goal.free) for each in shown), name) if len(shown) == 1 else {}
    terms = {
        **{each: state.with_names(term) for each, term in goal.free.terms.items()},
        **({} if rule.alphabet is None else {ALPHABET_SIZE: rule.alphabet}),
    }
    inner = telling.within(frame, freed, terms, names | cited, state.with_names)
    if goal.symbol is not None:
        inner.step = replace(inner.step, rule=Algebra(goal.freed(goal.symbol)))
    reasons = [clause for each in goal.free_links for clause in inner.reasons(each)]
    if cited and not inner.explained:
        reasons.insert(0, say("start from {}", series(dict.fromkeys(cited.values()))))
    spare = series(filter(None, (inner.citation(use) for use in freed if use not in inner.mentioned)))
    return [*reasons, say("the signs use {}", spare)] if spare else reasons
