"""The limit rule: a function that does not rise on its way to infinity stays above its limit there."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.claims import INFINITY, Node, RealVariable, head, substitute
from workbench.prover.kernel.cases import Case
from workbench.prover.kernel.citations import premises
from workbench.prover.kernel.differentiation import depends, derivative, moving_parts
from workbench.prover.kernel.functions import undefined
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules.derivative import is_finite, show_growth, smooth_margin
from workbench.prover.kernel.steps import Inference, Rule


@dataclass(frozen=True)
class Limit(Rule):
    name = "limit"

    variable: RealVariable
    end: Node
    """inf or -inf."""

    def check(self, step: Inference, obligations: Obligations) -> None:
        if self.end not in (INFINITY, -INFINITY):
            raise Unproved("the limit rule needs an end that is inf or -inf")
        x, facts, outwards = self.variable, premises(step, obligations), 1 if self.end == INFINITY else -1
        function, walls = smooth_margin(step, x, facts, obligations)
        for wall in walls:
            obligations.show(derivative(wall, x) * outwards >= 0, facts)
        parts = [part for part in moving_parts(function, x) if depends(part, x)]
        obligations.require(
            lambda case: all(self._is_determinate(case, part) for part in parts),
            facts,
            f"the margin may be an indeterminate form at {self.end}",
        )
        base, rise = substitute(function, {x: self.end}), derivative(function, x) * -outwards
        show_growth(step, base, rise, facts, obligations)

    def _is_determinate(self, case: Case, node: Node) -> bool:
        """Whether its value at the end is its limit, given the same of its operands.

        The language gives 0*inf, x/0 and 1^inf values by convention, and those are no limits.
        """
        whole, *operands = (substitute(each, {self.variable: self.end}) for each in (node, *node.operands))
        if undefined(case.value(whole)):
            return False
        match head(node):
            case "mul" if not all(is_finite(case, each) for each in operands):
                return not is_finite(case, whole)
            case "div":
                return case.direction(case.value(operands[1])) != 0
            case "pow" if (exponent := node.operands[1].rational) is not None:
                return exponent >= 0 or case.direction(case.value(operands[0])) != 0
            case "pow":
                return (
                    not depends(node.operands[0], self.variable)
                    and case.direction(case.value(operands[0])) > 0
                )
        return True
