"""Bounds on the state. The tightest that hold at the base are assumed, and loosened until each step keeps them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from workbench.claims import (
    INFINITY,
    Binder,
    Chain,
    Interval,
    Link,
    Listed,
    Node,
    as_node,
    expanded,
    head,
    substitute,
    walk,
)
from workbench.claims.ranges import entry_range
from workbench.prover.counts import with_plain_counts
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules import Induction
from workbench.prover.kernel.rules.induction import BASE, STEP, InductionGoal
from workbench.prover.kernel.states import bounded_term
from workbench.prover.kernel.steps import Inference
from workbench.prover.tactics.deriving import failure
from workbench.prover.tactics.induction.expressions import without_zeros
from workbench.prover.tactics.induction.goals import Solve, citations_for, follows, seems_false
from workbench.prover.tactics.induction.increments import running_totals
from workbench.prover.tactics.induction.rounds import Rounds


def last_goal(rule: Induction, rounds: Rounds, stage: str) -> InductionGoal:
    """The base or the step of the rule's last invariant."""
    return [goal for goal in rule.goals(rounds.claim) if goal.stage == stage][-1]


def bounded_state(rounds: Rounds, solve: Solve) -> Induction:
    """The induction with its state, and no invariant yet."""
    loosest = tuple(Chain(-INFINITY < term, term < INFINITY) for term in rounds.state)
    rule = Induction(rounds.k, loosest, alphabet=rounds.alphabet)
    probe = replace(rule, invariants=(Chain(rounds.statement),))
    base, step = (last_goal(probe, rounds, stage) for stage in (BASE, STEP))
    totals = running_totals(step, [*step.free_links[0].args, *map(step.free, rounds.updates)])
    choices = []
    for term in rounds.state:
        unbounded = step.free(rounds.shifted(term, -1)) in totals
        lows, highs = ([], []) if unbounded else _guesses(rounds, term)
        choices += [
            [*(each for each in lows if follows(replace(base, links=(each,)))), -INFINITY < term],
            [
                *(each for each in highs if follows(replace(base, links=(each,)))),
                term < INFINITY,
                term <= INFINITY,
            ],
        ]
    while choices:
        rule = replace(
            rule, state=tuple(Chain(a[0], b[0]) for a, b in zip(choices[::2], choices[1::2], strict=True))
        )
        step, before = last_goal(rule, rounds, STEP), sum(map(len, choices))
        for links in choices:
            while not _is_kept(replace(step, links=(links[0],), is_about_state=True), solve):
                del links[0]
                if not links:
                    raise Unproved("a term may be undefined")
        if sum(map(len, choices)) == before:
            break
    return rule


def _is_kept(goal: InductionGoal, solve: Solve) -> bool:
    return follows(goal) or (not seems_false(goal) and citations_for(goal, solve) is not None)


def _guesses(rounds: Rounds, term: Node) -> tuple[list[Link], list[Link]]:
    """Lower and upper bounds, the likeliest to be tight first."""
    ends = list(dict.fromkeys(_ends(rounds)))
    numbers = sorted({each.rational for each in ends if each.rational is not None} | {0, 1})
    others = [each for each in ends if each.rational is None]
    lows = [*others, *map(as_node, reversed(numbers))]
    highs = [*others, *map(as_node, numbers)]
    if isinstance(inner := expanded(term), Binder) and inner.head == "sum":
        lows += [without_zeros(end * rounds.k) for end in lows if end.rational is None or end.rational < 0]
        highs += [without_zeros(end * rounds.k) for end in highs if end.rational is None or end.rational > 0]
    strict = (each for low in lows for each in ([low < term] if low.rational == 0 else []) + [low <= term])
    return list(strict), [term <= high for high in highs]


def _ends(rounds: Rounds) -> Iterator[Node]:
    """The constants that the state is clipped to, and the ends of the arrays' ranges."""
    found = [
        operand for part in walk(rounds.updates) if head(part) in ("min", "max") for operand in part.operands
    ]
    for each in rounds.claim.variables:
        if each.vector and isinstance(values := entry_range(each), Interval | Listed):
            found += values.nodes
    for end in found:
        if not (
            end.has_arrays or end.vector or end.indices or rounds.changes(end) or INFINITY in walk([end])
        ):
            yield end


def loosened(step: Inference) -> Inference:
    """The step without the bounds that it can spare. Those of a term that a citation speaks of stay."""
    assert isinstance(step.rule, Induction)
    rule, cited = step.rule, set(walk(value for use in step.uses for value in use.values))
    k = rule.rounds
    for place in range(len(rule.state)):
        term = bounded_term(rule.state[place])
        if k is not None and with_plain_counts(substitute(term, {k: k - 1})) in cited:
            continue
        for side, loosest in enumerate((-INFINITY < term, term < INFINITY)):
            links = list(rule.state[place].links)
            if INFINITY not in walk(links[side].args):
                links[side] = loosest
                looser = replace(rule, state=(*rule.state[:place], Chain(*links), *rule.state[place + 1 :]))
                rule = rule if failure(replace(step, rule=looser), 0) else looser
    return replace(step, rule=rule)
