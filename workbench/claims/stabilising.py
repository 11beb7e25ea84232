"""Numerically stable forms of an expression, for rounded arithmetic. A claim itself is never rewritten."""

from functools import lru_cache

from workbench.claims.definitions import expanded
from workbench.claims.nodes import Apply, Node, as_node, head, link, walk
from workbench.claims.ranges import ArrayOf, Interval, Range, Variable
from workbench.claims.relations import Indicator

_LARGEST_SHIFT = as_node(2**50)
"""It also marks weights that have been shifted already."""


@lru_cache(maxsize=4096)
def stabilised(node: Node) -> Node:
    """The log-sum-exp shift: in exp(v)/sum(exp(v)), the largest exponent is subtracted. Other nodes are unchanged.

    The weights then neither underflow after thousands of rounds, nor lose their ties. The shift is finite, so it
    scales them by one positive number, and the quotient is the same also where some are infinite or undefined.
    """
    if not (head(node) == "div" and node.vector):
        return node
    weights, total = map(expanded, node.operands)
    if not (head(total) == "sum" and expanded(total.operands[0]) == weights):
        return node
    shifted = _shifted(weights)
    return node if shifted is None else shifted / Apply("sum", shifted)


def _shifted(weights: Node, factors: tuple[Node, ...] = ()) -> Node | None:
    """The weights with an exponential factor shifted, or None if they have none left to shift.

    `factors` multiply them. Where one has a zero entry the exponent may be undefined, and must not spoil the shift.
    """
    if not (isinstance(weights, Apply) and weights.vector):
        return None
    if weights.head in ("mul", "div"):
        left, right = weights.operands
        is_product = weights.head == "mul"
        if (shifted := _shifted(expanded(left), (*factors, right) if is_product else factors)) is not None:
            return Apply(weights.head, shifted, right)
        shifted = _shifted(expanded(right), (*factors, left)) if is_product else None
        return None if shifted is None else left * shifted
    *base, exponent = weights.operands
    heaviest = {"exp": "greatest", "pow": base and _dominant_exponent(expanded(base[0]))}.get(weights.head)
    if not (heaviest and exponent.vector) or _LARGEST_SHIFT in walk([exponent]):
        return None
    counted = exponent
    for factor in (expanded(each) for each in factors if each.vector):
        if not isinstance(factor, Variable):
            return None
        if not (isinstance(factor.range, ArrayOf) and _is_positive(factor.range.element)):
            counted = Indicator(link(factor, "!=", 0)) * counted
    shift = Apply("max", Apply("min", Apply(heaviest, counted), _LARGEST_SHIFT), -_LARGEST_SHIFT)
    return Apply(weights.head, *base, exponent - shift)


def _dominant_exponent(base: Node) -> str | None:
    """Which exponent gives the largest power, if the base is surely one positive number on one side of 1."""
    ends = base.range if isinstance(base, Variable) else base.rational and Interval(base, base, "[]")
    if not (isinstance(ends, Interval) and _is_positive(ends)):
        return None
    low, high = ends.low.rational or 0, ends.high.rational
    return "greatest" if low >= 1 else "least" if high is not None and high <= 1 else None


def _is_positive(values: Range) -> bool:
    if not isinstance(values, Interval) or (low := values.low.rational) is None:
        return False
    return low >= 0 if values.brackets[0] == "(" else low > 0
