"""Symbolic derivatives. Those of functions come from the function table."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from workbench.claims import Apply, Link, Node, as_node, expanded, head, walk
from workbench.prover.kernel.polynomials import Unproved
from workbench.reals import FUNCTIONS
from workbench.theories import formula


@lru_cache(maxsize=65536)
def depends(node: Node, variable: Node) -> bool:
    return node == variable or any(depends(operand, variable) for operand in node.operands)


def excess(each: Link) -> Node:
    """The larger side less the smaller; for an equation, the right less the left."""
    small, large = each.ascending
    result: Node = large if small.rational == 0 else large - small
    return result


def margin(goal: Link) -> Node:
    """What must be non-negative, or positive, for the goal to hold."""
    if goal.rel_op in ("==", "!="):
        raise Unproved("this rule is for inequalities")
    return excess(goal)


def moving_parts(node: Node, variable: Node) -> Iterator[Node]:
    """The subexpressions that vary with the variable, and their operands."""
    return walk([node], lambda part: part.operands if depends(part, variable) else ())


@lru_cache(maxsize=8192)
def derivative(node: Node, variable: Node) -> Node:
    """It is the derivative wherever all moving parts, of the node and of the result, are finite."""
    if node == variable or not depends(node, variable):
        return as_node(int(node == variable))
    node = expanded(node)
    if node == variable:
        return as_node(1)
    f, g = node.operands[0], node.operands[-1]
    df, dg = derivative(f, variable), derivative(g, variable)
    result: Node
    match head(node):
        case "add":
            result = _plus(df, dg)
        case "sub":
            result = df if dg.rational == 0 else df - dg
        case "neg":
            result = -df
        case "mul":
            result = _plus(_times(df, g), _times(f, dg))
        case "div":
            result = df / g if dg.rational == 0 else (df - _times(node, dg)) / g
        case "pow" if g.rational == 1:
            result = df
        case "pow" if g.rational is not None:
            result = _times(g * f ** (g.rational - 1), df)
        case "pow":
            result = node * _plus(_times(dg, Apply("ln", f)), _times(g, df / f))
        case name if name in FUNCTIONS and FUNCTIONS[name].derivative:
            outer = formula(FUNCTIONS[name].derivative, f)
            # One division rounds less than a reciprocal and a product.
            reciprocal = head(outer) == "div" and outer.operands[0].rational == 1
            result = df / outer.operands[1] if reciprocal else _times(df, outer)
        case _:
            raise Unproved(f"the kernel cannot differentiate {node}")
    return result


def derivatives(node: Node, variable: Node, order: int) -> list[Node]:
    """The expression itself, and its derivatives up to this order."""
    found = [node]
    for _ in range(order):
        found.append(derivative(found[-1], variable))
    return found


def _plus(f: Node, g: Node) -> Node:
    return f if g.rational == 0 else g if f.rational == 0 else f + g


def _times(f: Node, g: Node) -> Node:
    return f if f.rational == 0 or g.rational == 1 else g if g.rational == 0 or f.rational == 1 else f * g
