"""The derivative rule: a function that does not fall as it leaves a point stays above its value there."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.claims import (
    INFINITY,
    Apply,
    Node,
    RealVariable,
    Variable,
    expanded,
    head,
    link,
    substitute,
    walk,
)
from workbench.prover.kernel.cases import Case
from workbench.prover.kernel.citations import premises
from workbench.prover.kernel.differentiation import depends, derivative, derivatives, margin, moving_parts
from workbench.prover.kernel.fragment import conditions, require_understood
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import ZERO, Quotient, Unproved
from workbench.prover.kernel.scope import Fact
from workbench.prover.kernel.steps import Inference, Rule


@dataclass(frozen=True)
class Derivative(Rule):
    name = "derivative"

    variable: RealVariable
    start: Node

    def check(self, step: Inference, obligations: Obligations) -> None:
        x, start, facts = self.variable, self.start, premises(step, obligations)
        function, walls = smooth_margin(step, x, facts, obligations)
        show_reachable(x, start, [function], walls, facts, obligations)
        base, rise = substitute(function, {x: start}), (x - start) * derivative(function, x)
        show_growth(step, base, rise, facts, obligations)


def show_reachable(
    x: RealVariable,
    start: Node,
    functions: list[Node],
    walls: list[Node],
    facts: list[Fact],
    obligations: Obligations,
) -> None:
    """Show that the segment from the start to x stays in range, and that the functions are continuous at the start."""
    names = {node.name for node in walk([start]) if isinstance(node, Variable)}
    if start.vector or start.settings or x.name in names:
        raise Unproved(f"the derivative rule needs a start that is a number, and free of {x}")
    for bound in (-INFINITY < start, start < INFINITY, *(substitute(w, {x: start}) >= 0 for w in walls)):
        obligations.show(bound, facts)
    obligations.require(
        lambda case: all(_is_continuous(case, function, x, start) for function in functions),
        facts,
        f"the margin may not be continuous at {start}",
    )


def _is_continuous(case: Case, node: Node, x: RealVariable, start: Node, *, with_logs: bool = True) -> bool:
    """Whether it tends to its value at the start."""
    node, origin = expanded(node), {x: start}
    if not is_finite(case, substitute(node, origin)):
        return False
    if not depends(node, x):
        return True
    if head(node) == "pow" and node.operands[1].rational is None:
        parts = Apply("ln", node.operands[0]), node.operands[1]
        return all(_is_continuous(case, part, x, start, with_logs=False) for part in parts)
    if all(_is_continuous(case, part, x, start, with_logs=with_logs) for part in node.operands):
        return True
    # A factor that vanishes like a power outweighs any power of a log.
    return (
        with_logs
        and head(node) == "mul"
        and case.value(substitute(node.operands[0], origin)) == ZERO
        and _is_continuous(case, node.operands[0], x, start)
        and (argument := _logged(node.operands[1])) is not None
        and _is_continuous(case, argument, x, start, with_logs=False)
    )


def smooth_margin(
    step: Inference, x: RealVariable, facts: list[Fact], obligations: Obligations, order: int = 1
) -> tuple[Node, list[Node]]:
    """The margin of the goal, shown `order` times differentiable in x, and those of the conditions, linear in x."""
    if step.claim.has_alphabet or x not in step.claim.reals:
        raise Unproved(f"this rule needs a claim about reals, of which {x} is one")
    require_understood(step.goal.args)
    function = margin(step.goal)
    walls = [margin(each) for each in conditions(step.claim) if depends(each.lhs, x) or depends(each.rhs, x)]
    if any(depends(derivative(wall, x), x) for wall in walls):
        raise Unproved(f"this rule needs conditions that are linear in {x}")
    parts = [part for node in (*derivatives(function, x, order), *walls) for part in moving_parts(node, x)]
    obligations.require(
        lambda case: all(is_finite(case, part) for part in parts),
        facts,
        f"the margin may not be differentiable in {x}",
    )
    return function, walls


def show_growth(step: Inference, base: Node, rise: Node, facts: list[Fact], obligations: Obligations) -> None:
    """Show that neither is negative. For a strict goal, one of them must be positive."""
    strict = step.goal.is_strict
    try:
        obligations.show(link(base, ">" if strict else ">=", 0), facts)
    except Unproved:
        if not strict:
            raise
        obligations.show(base >= 0, facts)
        obligations.show(rise > 0, facts)
    else:
        obligations.show(rise >= 0, facts)


def is_finite(case: Case, node: Node) -> bool:
    return isinstance(case.value(node), Quotient)


def _logged(node: Node) -> Node | None:
    """g, where the node is ln(g) or a whole power of it."""
    node = expanded(node)
    if head(node) == "pow" and (power := node.operands[1].rational) and power > 0 and power.denominator == 1:
        node = expanded(node.operands[0])
    return node.operands[0] if head(node) == "ln" else None
