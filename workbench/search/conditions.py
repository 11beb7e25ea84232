"""A claim's hypotheses in forms that show floats how nearly they are met."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from workbench.claims import Always, Apply, Link, Node, link
from workbench.claims.relations import least_anywhere
from workbench.domains.networks import built_in, vanishing_terms
from workbench.domains.numbers import moves
from workbench.reals import Array
from workbench.search.goals import Goal, changes_sign
from workbench.search.space import Space

_EQUAL = 1e-10
_NO_INFORMATION = Fraction(1, 10**14)
"""In floats, an entropy or an information that is exactly 0 may come to this."""


def near(left: Array, right: Array, tolerance: float = 1e-13) -> Array:
    return np.asarray((left == right) | (np.abs(left - right) < tolerance * (np.abs(left) + np.abs(right))))


def shortfall(sign: str, left: Array, right: Array, lenient: bool) -> Array:
    """0 where the condition is met, else up to 3."""
    if sign in (">", ">="):
        left, right = right, left
    if sign == "==":
        met = near(left, right, _EQUAL)
    elif sign == "!=":
        met = ~near(left, right) & ~np.isnan(left - right)
    elif sign in ("<", ">"):
        met = (left < right) & ~near(left, right)
    else:
        met = (left <= right) | (
            lenient & (near(left, right) | ((left * right == 0) & (left - right < 1e-15)))
        )
    gap = np.abs(left - right)
    miss = np.fmin(gap / (np.abs(left) + np.abs(right)), 1) + np.fmin(gap / (1 + gap), 1)
    return np.where(met, 0.0, miss + 1e-11)


def conditions(goal: Goal, space: Space, absorbed: Link | None) -> list[Link]:
    """What a candidate must meet. A number that moves is within its range already, unless that is empty."""
    moving = (slot.element.moving_ends for slot in space.slots)
    conditions = [link(ends[0], "<=", ends[1]) for ends in moving if ends]
    for variable in goal.claim.variables:
        held = variable not in space.free or variable.random
        if held and variable.name != goal.pinned and moves(*variable.range.nodes):
            ranged = variable.range.conditions(variable)
            conditions += [each for each in ranged if moves(*(set(each.args) - {variable}))]
    network = space.template.joint and space.template.joint.network
    for hypothesis in goal.claim.hypotheses:
        for each in _graded(hypothesis) if isinstance(hypothesis, Always) else hypothesis.links:
            if not vanishing_terms(each):
                conditions.append(each)
            elif not (network and built_in(goal.claim, each)):
                conditions.append(link(abs(each.lhs - each.rhs), "<=", _NO_INFORMATION))
    if goal.link.rel_op == "!=":
        conditions.append(link(goal.link.lhs, "==", goal.link.rhs))
    return [_balanced(each) for each in conditions if each != absorbed]


def _graded(hypothesis: Always) -> Iterator[Link]:
    """A relation at every point, as one about its least margin: that shows how nearly it is met."""
    for each in hypothesis.chain.links:
        small, large = each.ascending
        if each.rel_op == "==":
            yield link(_least(large - small), "==", 0)
            yield link(_least(small - large), ">=", -Fraction(1, 10**10))
        elif each.rel_op == "!=":
            yield link(_least(abs(large - small)), ">", 0)
        else:
            yield link(_least(large - small), ">" if each.is_strict else ">=", 0)


def _least(margin: Node) -> Node:
    return least_anywhere(Apply("least", margin) if margin.vector else margin)


def _balanced(condition: Link) -> Link:
    """f == 0 as f + 1 == 1 where f is a difference, so that what is zero but for rounding counts as near it."""
    left, right = condition.lhs, condition.rhs
    other = right if left.rational == 0 else left if right.rational == 0 else None
    if condition.rel_op == "==" and other is not None and changes_sign(other):
        return link(left + 1, "==", right + 1)
    return condition


def is_equation(condition: Link) -> bool:
    sides = condition.lhs, condition.rhs
    return condition.rel_op == "==" and not any(
        side.levels or side.vector or side.rational == 0 for side in sides
    )
