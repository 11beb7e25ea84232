"""Two rules from higher derivatives: Taylor's theorem, and that a concave function is least at an end."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.claims import Node, RealVariable, link, substitute
from workbench.prover.kernel.citations import premises
from workbench.prover.kernel.differentiation import derivatives
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules.derivative import show_growth, show_reachable, smooth_margin
from workbench.prover.kernel.steps import Inference, Rule

MOST_ORDER = 6


@dataclass(frozen=True)
class Taylor(Rule):
    """No term of the margin's expansion about `start` is negative, nor is Lagrange's remainder of this order."""

    name = "Taylor"

    variable: RealVariable
    start: Node
    order: int

    def check(self, step: Inference, obligations: Obligations) -> None:
        if not 2 <= self.order <= MOST_ORDER:
            raise Unproved(f"Taylor's rule needs an order from 2 to {MOST_ORDER}")
        x, start, facts = self.variable, self.start, premises(step, obligations)
        function, walls = smooth_margin(step, x, facts, obligations, self.order)
        *lower, last = derivatives(function, x, self.order)
        show_reachable(x, start, lower, walls, facts, obligations)
        base, *slopes = (substitute(each, {x: start}) for each in lower)
        for power, slope in enumerate(slopes, 1):
            obligations.show((x - start) ** power * slope >= 0, facts)
        show_growth(step, base, (x - start) ** self.order * last, facts, obligations)


@dataclass(frozen=True)
class Concavity(Rule):
    """The margin is concave from `low` to `high`, and the claim holds at both."""

    name = "concavity"

    variable: RealVariable
    low: Node
    high: Node

    def check(self, step: Inference, obligations: Obligations) -> None:
        x, facts = self.variable, premises(step, obligations)
        function, walls = smooth_margin(step, x, facts, obligations, 2)
        for end in (self.low, self.high):
            show_reachable(x, end, [function], walls, facts, obligations)
        relation = ">" if step.goal.is_strict else ">="
        at_ends = [link(substitute(function, {x: end}), relation, 0) for end in (self.low, self.high)]
        for goal in (self.low <= x, x <= self.high, derivatives(function, x, 2)[2] <= 0, *at_ends):
            obligations.show(goal, facts)
