"""Induction along a sequence of the setting: for a claim about every point, and for a supermartingale."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from workbench.claims import (
    INFINITY,
    PATH,
    Aggregate,
    Apply,
    Claim,
    Link,
    Node,
    Quantity,
    RealVariable,
    expanded,
    link,
    on_sides,
    walk,
)
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.cases import kinds
from workbench.prover.kernel.citations import premises
from workbench.prover.kernel.fragment import at_every_step, require_understood, theory_of
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.scope import Fact, Scope
from workbench.prover.kernel.signs import ANY
from workbench.prover.kernel.steps import Inference, Rule
from workbench.prover.kernel.sums import over_outcomes, with_operands
from workbench.reals import GREATER, LESS


class Stage(NamedTuple):
    """What is to be shown at some points, and what is known there."""

    given: tuple[Link, ...]
    goals: tuple[Link, ...]


@dataclass(frozen=True)
class Stepwise(Rule):
    """The claim holds at the first step, and at each later one if it held at the step before.

    In a citation's values, a running sum or maximum stands for its value at the step before.
    """

    name = "stepwise"

    potential: Node | None = None
    """For a claim `expect(f) <= c`: a value that starts below c and never rises in the mean, and ends above f."""

    def check(self, step: Inference, obligations: Obligations) -> None:
        if at_every_step(step.claim) != step.claim:
            raise Unproved("induction along a sequence takes no hypothesis about one point")
        stages = Stages(step.claim, self.potential, obligations.scope, lambda number: f"#{number}")
        uses = (replace(use, values=tuple(map(stages.with_earlier, use.values))) for use in step.uses)
        cited = premises(replace(step, uses=tuple(uses)), obligations)
        for stage in (stages.first, stages.later):
            for goal in stage.goals:
                obligations.show(goal, [*map(Fact, stage.given), *cited])
        for goal in stages.last.goals:
            obligations.show(goal, [*map(Fact, stages.last.given), *premises(step, obligations)])


class Stages:
    """The first step, a later step and the end of an induction, with a real for each earlier running value."""

    def __init__(
        self, claim: Claim, potential: Node | None, scope: Scope, name: Callable[[int], str]
    ) -> None:
        theory = theory_of(claim)
        if theory.dynamics is None or theory.stops:
            raise Unproved("induction along a sequence needs sequences that run to the horizon")
        self._dynamics = dynamics = theory.dynamics
        self._scope = scope
        followed = claim.chain.sides if potential is None else (potential,)
        require_understood(followed)
        self.running = {spelling(node): node for node in running_values(followed)}
        self.earlier = {
            key: self._real(name(number), node) for number, (key, node) in enumerate(self.running.items())
        }
        bounds = [each for real in self.earlier.values() for each in real.range.conditions(real)]
        later = (dynamics.step >= 2, dynamics.step <= dynamics.horizon, *bounds)
        self.hypothesis: tuple[Link, ...] = ()
        start, advance = partial(self.now, first=True), partial(self.now, first=False)
        if potential is None:
            at_first, at_later = _changed(claim.links, start), _changed(claim.links, advance)
            # A claim that has no meaning at the step before must do without that hypothesis.
            with suppress(Unproved):
                self.hypothesis = _changed(claim.links, self.previous)
            later += self.hypothesis
            self.last = Stage((), ())
        else:
            final, bound = self._bounded_mean(claim)
            at_first = self.mean(start(potential)) <= bound, *self._finite([bound])
            at_later = (self.mean(advance(potential)) <= self.previous(potential),)
            self.last = Stage((link(dynamics.step, "==", dynamics.horizon),), (final <= potential,))
        # The reals in `earlier` are finite, so each term must be.
        terms = [node.operands[0] for node in self.running.values()]
        spoken = {*claim.nodes, *walk([*followed, *dynamics.earlier.values()])}
        first = (
            each
            for each in dynamics.first
            if all(q in spoken for q in walk(each.args) if isinstance(q, Quantity))
        )
        self.first = Stage(tuple(first), (*at_first, *self._finite(map(start, terms))))
        self.later = Stage(later, (*at_later, *self._finite(map(advance, terms))))

    def _real(self, name: str, running: Node) -> RealVariable:
        """A running sum or maximum has any weak sign that all its terms have."""
        signs = kinds(self._scope, running.operands[0])
        if signs & ~ANY or (signs & LESS and signs & GREATER):
            return RealVariable(name, -INFINITY, INFINITY, "()")
        return RealVariable(name, *((-INFINITY, 0, "(]") if signs & LESS else (0, INFINITY, "[)")))

    def _finite(self, nodes: Iterable[Node]) -> list[Link]:
        return [abs(node) < INFINITY for node in nodes if kinds(self._scope, node) & ~ANY]

    def _bounded_mean(self, claim: Claim) -> tuple[Node, Node]:
        (goal, *others), expectation = claim.links, self._dynamics.expectation
        mean = expanded(goal.lhs)
        is_mean = isinstance(mean, Aggregate) and mean.operator == expectation
        if others or goal.rel_op != "<=" or not is_mean or goal.rhs.levels:
            raise Unproved(f"a potential proves a claim of the form {expectation.name}(f) <= c")
        return mean.operands[0], goal.rhs

    def mean(self, node: Node) -> Node:
        """Its expectation, given the symbols before this step's."""
        draw = self._dynamics.draw
        if node.vector:
            raise Unproved("a potential is a single number")
        mean = over_outcomes(draw, node) if draw.outcome in walk([node]) else node
        if mean is None:
            raise Unproved(f"a potential can read the next symbol only through {draw.entry.name}(...)")
        return mean

    def now(self, node: Node, *, first: bool) -> Node:
        """Its value, with this step's term taken out of each running value."""
        change = partial(self.now, first=first)
        if PATH not in node.levels:
            return node
        if not isinstance(node, Aggregate):
            return with_operands(node, change)
        term, before = change(node.operands[0]), self.earlier[spelling(node)]
        if first:
            return term
        return before + term if node.operator == self._dynamics.running_sum else Apply("max", before, term)

    def previous(self, node: Node) -> Node:
        """The value that it had at the step before."""
        if not node.levels:
            return node
        known = {**self.earlier, **{spelling(now): then for now, then in self._dynamics.earlier.items()}}
        if spelling(node) in known:
            return known[spelling(node)]
        if not node.operands or isinstance(node, Aggregate):
            raise Unproved(f"nothing says what {node} was at the step before")
        return with_operands(node, self.previous)

    def with_earlier(self, node: Node) -> Node:
        if PATH not in node.levels:
            return node
        return self.earlier.get(spelling(node), with_operands(node, self.with_earlier))


def running_values(nodes: Iterable[Node]) -> list[Node]:
    """The running sums and maxima that the expressions vary with."""
    parts = walk(nodes, lambda node: node.operands if PATH in node.levels else ())
    return [node for node in parts if isinstance(node, Aggregate) and PATH in node.levels]


def _changed(links: Iterable[Link], change: Callable[[Node], Node]) -> tuple[Link, ...]:
    return tuple(on_sides(each, change) for each in links)
