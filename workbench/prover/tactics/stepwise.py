"""Claims about running sums and maxima, by induction along the sequence, and Ville's inequality."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from workbench.claims import (
    STEP,
    Aggregate,
    Apply,
    Claim,
    Indicator,
    Link,
    Node,
    Quantity,
    as_node,
    expanded,
    head,
    link,
    substitute,
    walk,
)
from workbench.prover.elaboration import scope_of
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.differentiation import margin
from workbench.prover.kernel.fragment import at_every_step, theory_of
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules.algebra import ALGEBRA
from workbench.prover.kernel.rules.stepwise import Stage, Stages, Stepwise, running_values
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.kernel.sums import as_sum, with_operands
from workbench.prover.naming import fresh
from workbench.prover.tactics.candidates import cite, subgoal
from workbench.prover.tactics.deriving import failure
from workbench.prover.tactics.forms import simplified
from workbench.prover.tactics.quantities import atoms, is_basic, replaced
from workbench.prover.tactics.samples import is_refuted
from workbench.prover.tactics.subgoals import Solve, at_each_symbol, concluded, stating, wanted
from workbench.theories.theory import Dynamics

Attempts = Iterator[Inference | None]


def runs_along_sequences(claim: Claim) -> bool:
    theory = theory_of(claim)
    return theory.dynamics is not None and not theory.stops and is_basic(claim)


def by_time(claim: Claim, solve: Solve) -> Attempts:
    """For a total whose terms count the steps, and for the chance that a value ever reaches a level."""
    dynamics, (goal,) = _dynamics(claim), claim.links
    sums = {key: parts for key, atom in atoms(goal.args).items() if (parts := as_sum(atom))}
    terms = {key: term for key, (summation, term) in sums.items() if summation.draw}
    if dynamics.step in walk(terms.values()) and not claim.pointwise:
        yield _on_each_sequence(
            claim, {key: dynamics.running_sum(term) for key, term in terms.items()}, solve
        )
    if found := _bounded_mean(claim):
        for value, level in _crossings(found[1], dynamics):
            with suppress(Unproved):
                yield _turned(claim, _ville(*found, value, level, solve), solve)


def by_steps(claim: Claim, solve: Solve) -> Attempts:
    """For running values at every point, and for the expectation of a supermartingale."""
    if running_values(claim.chain.sides):
        if (whole := at_every_step(claim)) == claim:
            yield from _by_induction(claim, solve)
        else:
            yield concluded(claim, [cite(subgoal(whole))], solve)
    elif (found := _bounded_mean(claim)) and not _passing(found[1]):
        with suppress(Unproved):
            yield _turned(claim, _supermartingale(*found, solve), solve)


def _dynamics(claim: Claim) -> Dynamics:
    dynamics = theory_of(claim).dynamics
    assert dynamics is not None
    return dynamics


class _Induction:
    """The stages of an induction, as claims of their own."""

    def __init__(self, claim: Claim, potential: Node | None = None) -> None:
        self.rule = Stepwise(potential)
        self.stages = stages = Stages(claim, potential, scope_of(claim), lambda i: fresh(f"p_{i + 1}", claim))
        self._claim = replace(claim, variables=(*claim.variables, *stages.earlier.values()))
        self._running = {real: stages.running[key] for key, real in stages.earlier.items()}

    def claim(self, stage: Stage, goal: Link) -> Claim:
        """With the hypotheses that bear on the goal, and the reals that it then needs."""
        own = {*walk(goal.args), *(node for node in self._claim.nodes if not node.levels)}
        ranges = [each for real in self._running for each in real.range.conditions(real)]
        given = (
            each
            for each in stage.given
            if each not in ranges and not own.isdisjoint(atoms(each.args).values())
        )
        found = stating(self._claim, goal, given)
        unused = self._running.keys() - set(walk(found.sides))
        return replace(found, variables=tuple(each for each in found.variables if each not in unused))

    def cited(self, use: Use) -> Use:
        return replace(use, values=tuple(substitute(value, self._running) for value in use.values))

    def open_goals(self, stage: Stage) -> list[Claim]:
        """Those that algebra alone does not settle."""
        claims = (self.claim(stage, goal) for goal in stage.goals)
        return [each for each in claims if is_refuted(each) or failure(Inference(each, ALGEBRA))]


def _by_induction(claim: Claim, solve: Solve) -> Attempts:
    """The margin never falls; or else the claim at the step before is a hypothesis."""
    with suppress(Unproved):
        induction = _Induction(claim)
        stages = induction.stages
        first, later = induction.open_goals(stages.first), induction.open_goals(stages.later)
        if any(map(is_refuted, (*first, *later))):
            return
        choices = [later]
        if stages.hypothesis and len(later) == len(stages.later.goals) == 1:
            *given, before = stages.later.given
            now, then = (
                each.lhs <= each.rhs if each.rel_op == "==" else each
                for each in (*stages.later.goals, before)
            )
            rise = simplified(margin(now) - margin(then), later[0])
            never_falls = link(rise, "==" if before.rel_op == "==" else ">=", 0)
            choices.insert(0, [induction.claim(Stage(tuple(given), ()), never_falls)])
        for choice in choices:
            uses = [induction.cited(wanted(each)) for each in (*first, *choice)]
            yield concluded(claim, uses, solve, induction.rule)


def _on_each_sequence(claim: Claim, totals: dict[str, Node], solve: Solve) -> Inference | None:
    """A claim about totals, from the same one about the sums up to each step of each sequence."""
    dynamics, (goal,) = _dynamics(claim), claim.links

    def along(values: dict[str, Node]) -> Link:
        return link(replaced(goal.lhs, values), goal.rel_op, replaced(goal.rhs, values))

    so_far = stating(claim, along({**totals, spelling(dynamics.horizon): dynamics.step}))
    in_full = stating(claim, along(totals), [link(dynamics.step, "==", dynamics.horizon)])
    (ends,) = (each for each in theory_of(claim).sums if each.whole_sequences)
    if any(STEP in side.levels for side in in_full.chain.sides):
        return None
    proof = next(filter(None, _by_induction(so_far, solve)), None)
    at_end = proof and concluded(in_full, [cite(proof)], solve)
    return at_end and concluded(claim, [cite(at_end, ends.over)], solve)


def _bounded_mean(claim: Claim) -> tuple[Claim, Node] | None:
    """The claim in the form expect(f) <= c, and f, if it bounds an expectation that is no total."""
    (goal,) = claim.links
    low, high = reversed(goal.args) if goal.rel_op == ">=" else goal.args
    parts = as_sum(low)
    if claim.pointwise or parts is None or not parts[0].whole_sequences or goal.rel_op not in ("<=", ">="):
        return None
    return stating(claim, low <= high), parts[1]


def _turned(claim: Claim, proof: Inference | None, solve: Solve) -> Inference | None:
    return proof if proof is None or proof.claim == claim else concluded(claim, [cite(proof)], solve)


def _supermartingale(claim: Claim, potential: Node, solve: Solve) -> Inference | None:
    induction = _Induction(claim, potential)
    goals = [*induction.open_goals(induction.stages.first), *induction.open_goals(induction.stages.later)]
    return concluded(claim, [induction.cited(wanted(each)) for each in goals], solve, induction.rule)


def _crossings(final: Node, dynamics: Dynamics) -> Iterator[tuple[Node, Node]]:
    """For the event that a value ever reaches a level: that value once the symbol is seen, and the level.

    A value in logs comes with them undone.
    """
    if (test := _passing(final)) and isinstance(running := expanded(test[0]), Aggregate):
        ever = test[1] if running.operator == dynamics.running_maximum else None
        found = _passing(running.operands[0]) if ever is None else (running.operands[0], ever)
        if found:
            updates = {then: now for now, then in dynamics.earlier.items() if isinstance(then, Quantity)}
            value, level = _updated(found[0], updates), found[1]
            if not any(head(part) == "ln" for part in _outside_exp(value)):
                yield value, level
            elif Apply("ln", 2) in walk([value]):
                yield Apply("pow", 2, value), Apply("pow", 2, level)
            else:
                yield Apply("exp", value), Apply("exp", level)


def _outside_exp(node: Node) -> Iterator[Node]:
    return walk([node], lambda part: () if head(part) == "exp" else part.operands)


def _passing(event: Node) -> tuple[Node, Node] | None:
    """The value and the level of an indicator such as that of value >= level."""
    inner = expanded(event)
    if not isinstance(inner, Indicator) or len(inner.operands) != 2:
        return None
    (test,) = inner.chains[0].links
    level, value = test.args if test.rel_op in ("<", "<=") else reversed(test.args)
    return None if level.levels else (value, level)


def _updated(node: Node, updates: dict[Node, Node]) -> Node:
    if node in updates.values() or not node.levels:
        return node
    return updates.get(node, with_operands(node, lambda part: _updated(part, updates)))


def _ville(claim: Claim, reached: Node, value: Node, level: Node, solve: Solve) -> Inference | None:
    """The potential is 1 once the level has been reached, and until then the value as a share of the level."""
    induction = _Induction(claim, reached + (1 - reached) * (value / level))
    stages, dynamics = induction.stages, _dynamics(claim)
    uses = []
    for stage, first in ((stages.first, True), (stages.later, False)):
        mean, now = stages.mean(stages.now(value, first=first)), stages.now(reached, first=first)
        before = claim.links[0].rhs * level if first else stages.previous(value)
        falls = induction.claim(stage, mean <= before)
        if is_refuted(falls) or not (parts := as_sum(mean)):
            return None
        # Where the level is reached before the symbol is seen, that is settled for each symbol alike.
        settled = as_node(0) if first else stages.previous(reached)
        settled = settled if dynamics.draw.outcome in walk([now]) else now
        whole, law = as_sum(stage.goals[0].lhs), dynamics.draw.law
        if whole is None:
            return None
        each = whole[1] <= settled * law + (1 - settled) / level * parts[1]
        frame = induction.claim(stage, stage.goals[0])
        # The kernel needs a tangent to see that a log which has passed its level has an argument that has too.
        undone = head(value) in ("exp", "pow")
        tangent = [cite("log below its tangent", "", {"t": before / level})] if undone else []
        step = concluded(frame, [cite(subgoal(falls)), at_each_symbol(frame, each), *tangent], solve)
        if step is None:
            return None
        uses.append(induction.cited(cite(step)))
    return concluded(claim, uses, solve, induction.rule)
