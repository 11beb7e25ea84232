"""What a walk must compute in order to evaluate some expressions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeGuard

from workbench.claims import (
    INFIMUM,
    PATH,
    Aggregate,
    Apply,
    Binder,
    Named,
    Node,
    Quantity,
    SequenceTerm,
    Valuation,
    head,
    walk,
)
from workbench.language import mixing, prediction

OVER_MEMBERS = (prediction.average, prediction.lowest, prediction.highest)

_remembered = lru_cache(maxsize=4096)


@dataclass(frozen=True)
class WalkPlan:
    quantities: frozenset[Node]
    operations: int
    """How many values are computed at each state, counting a sum or a sequence as one term."""
    loops: tuple[Binder | SequenceTerm, ...]
    """The outermost sums and sequences whose terms are computed anew at each state."""
    summands: tuple[Node, ...]
    """The step expressions whose totals are needed."""
    over_members: tuple[Node, ...]
    """The expressions that are needed with each member as the truth."""
    at_points: tuple[tuple[Node, ...], ...]
    """The groups of expressions that are needed at every point, not only in total."""
    at_ends: tuple[Node, ...]
    """The expressions whose means are not linear in their paths, and so are needed on every whole sequence."""
    mixed_terms: int
    """How many values are computed for each member at each state, for mix(...)."""


@_remembered
def plan_of(expressions: tuple[Node, ...]) -> WalkPlan:
    nodes = list(walk(expressions, lambda node: () if _gathers(node, *OVER_MEMBERS) else node.operands))
    means = [node.operands[0] for node in nodes if _gathers(node, prediction.expect)]
    linear = [mean for mean in means if coefficients(mean) is not None]
    mixes = [node for node in nodes if _gathers(node, prediction.mix)]
    return WalkPlan(
        frozenset(
            [*(node for node in nodes if isinstance(node, Quantity)), *(prediction.posterior for _ in mixes)]
        ),
        sum(1 for node in nodes if node.levels and not isinstance(node, Named | Aggregate)),
        tuple(node for node in nodes if _repeats_at_states(node) and not node.indices),
        tuple(each.operands[0] for each in paths_in(linear)),
        tuple(node.operands[0] for node in nodes if _gathers(node, *OVER_MEMBERS)),
        (
            *([expressions] if any(each.levels for each in expressions) else []),
            *(tuple(node.operands) for node in nodes if _gathers(node, INFIMUM) and node.operands[0].levels),
        ),
        tuple(mean for mean in means if mean not in linear),
        sum(1 + sum(map(mixing.reads_member, walk(node.operands))) for node in mixes),
    )


def _repeats_at_states(node: Node) -> TypeGuard[Binder | SequenceTerm]:
    if isinstance(node, SequenceTerm):
        return any(each.levels for each in node.recurrence.nodes)
    return isinstance(node, Binder) and bool(node.body.levels)


def loop_terms(loop: Binder | SequenceTerm, constants: Valuation, steps: int) -> int:
    """About how many terms it computes at one state. A limit that is not known before the walk counts as `steps`."""
    count = loop.high - loop.low + 1 if isinstance(loop, Binder) else loop.position
    known = not (count.levels or count.indices or nesting(count))
    terms = max(int(constants.whole(count).max()), 1) if known else steps
    inside = walk(
        loop.operands, lambda node: node.operands if node.indices and not _repeats_at_states(node) else ()
    )
    inner = (
        loop_terms(node, constants, steps) for node in inside if node.indices and _repeats_at_states(node)
    )
    return terms * max(inner, default=1)


def _gathers(node: Node, *operators: object) -> TypeGuard[Aggregate]:
    return isinstance(node, Aggregate) and node.operator in operators


def paths_in(expressions: Iterable[Node]) -> list[Aggregate]:
    """The `path(...)` and `peak(...)` nodes that the expressions vary with, each after those inside it."""
    nodes = walk(expressions, lambda node: node.operands if _above_paths(node) else ())
    return [node for node in nodes if _gathers(node, prediction.path, prediction.peak)]


def _above_paths(node: Node) -> bool:
    return PATH in node.levels and not _gathers(node, prediction.path)


@_remembered
def nesting(node: Node) -> int:
    """How deeply aggregates are nested in it. Totals of equal nesting cannot depend on each other."""
    return isinstance(node, Aggregate) + max(map(nesting, node.operands), default=0)


@_remembered
def reads_outcome(node: Node) -> bool:
    """Whether it depends on the symbol that comes next, other than through a path."""
    at_one_step = not isinstance(node, Aggregate) or node.operator == prediction.mix
    return node == prediction.outcome or (at_one_step and any(map(reads_outcome, node.operands)))


@_remembered
def coefficients(node: Node) -> Sequence[Node] | None:
    """If the node is linear in its paths, the factors that multiply them; otherwise None.

    The mean of such a node follows from the paths' totals, provided that the factors are finite.
    """
    if not _above_paths(node):
        return ()
    parts = [coefficients(operand) for operand in node.operands]
    inner = [factor for part in parts for factor in part or ()]
    if any(part is None for part in parts):
        return None
    if isinstance(node, Named) or head(node) in ("add", "sub", "neg"):
        return inner
    if head(node) in ("mul", "div"):
        left, right = node.operands
        if not right.levels and not right.vector:
            return [*inner, right if node.head == "mul" else Apply("div", 1, right)]
        if not left.levels and not left.vector and node.head == "mul":
            return [*inner, left]
    return None
