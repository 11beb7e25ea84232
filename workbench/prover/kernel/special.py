"""The special functions, on the values of one case. All that is known of each comes from the function table."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod

from workbench.claims import Apply, Node, as_node, head
from workbench.prover.kernel.field import SPECIAL, Unknown, number
from workbench.prover.kernel.fragment import ARITHMETIC
from workbench.prover.kernel.functions import Functions, Value, undefined
from workbench.prover.kernel.polynomials import ONE, Quotient, Unproved
from workbench.prover.kernel.signs import AT_LEAST, AT_MOST
from workbench.reals import FUNCTIONS, GREATER, Ball
from workbench.reals.functions import Function
from workbench.theories import formula

# These have algebraic laws, which `Functions` applies.
_ELEMENTARY = (*ARITHMETIC, "sqrt", "ln", "exp", "abs", "floor", "ceil")
_MOST_STEPS = 6


class SpecialFunctions(Functions, ABC):
    @abstractmethod
    def value(self, node: Node) -> Value: ...

    def apply(self, name: str, *operands: Value) -> Value:
        if name in _ELEMENTARY:
            result: Value = getattr(self, name)(*operands)
            return result
        (x,), function = operands, FUNCTIONS[name]
        if isinstance(x, float):
            return x if undefined(x) else self._constant(function.limits[x > 0])
        # Only the open half-line is allowed, so a function that has a derivative is smooth wherever it is finite.
        edge = function.defined_above
        if edge is not None and not self.compare(x, self.value(as_node(edge)), GREATER):
            raise Unproved(f"the prover has no method for {name}(x) unless x > {edge}")
        return self._inside_domain(function, x)

    def _constant(self, text: str) -> Value:
        return math.nan if text == "undefined" else self.value(formula(text, as_node(0)))

    def _inside_domain(self, function: Function, x: Quotient) -> Value:
        argument = self.expression(x)
        if x.rational is not None and (ball := function.ball(Ball.of(x.rational))).is_exact():
            return self.value(number(ball.fmpq()))
        if function.formula:
            return self.value(formula(function.formula, argument))
        for condition, text in function.identities.items() if self.is_constant(x) else ():
            if self.value(formula(f"indicator({condition})", argument)) == ONE:
                return self.value(formula(text, argument))
        if function.from_neighbours and (steps := self._steps_from_known(function, x)):
            return self.value(formula(function.from_neighbours[steps < 0], argument))
        node = Apply(function.name, argument)
        value, new = self.unknown(Unknown(SPECIAL, node, node, argument=x))
        if new:
            self.enclose(value, x, function.ball)
            for text, side in zip(
                (function.least_above, *function.bounds), (AT_LEAST, AT_LEAST, AT_MOST), strict=True
            ):
                if isinstance(bound := self._constant(text), Quotient):
                    self.assume(value - bound, side)
        return value

    def _steps_from_known(self, function: Function, x: Quotient) -> int:
        """x less the nearest argument, a few whole steps away, at which the function is an unknown already; else 0."""
        own = (
            each
            for each in self.unknowns.values()
            if each.kind == SPECIAL and head(each.node) == function.name
        )
        gaps = ((x - each.argument).rational for each in own if each.argument)
        whole = (int(gap.p) for gap in gaps if gap is not None and gap.q == 1 and abs(gap) <= _MOST_STEPS)
        return min(whole, key=abs, default=0)
