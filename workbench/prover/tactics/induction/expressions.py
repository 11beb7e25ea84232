"""Tidying the expressions that an induction builds, and stating claims over its free variables."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from workbench.claims import (
    ALPHABET_SIZE,
    INFINITY,
    Apply,
    ArrayOf,
    Chain,
    Claim,
    Indicator,
    Interval,
    Link,
    Listed,
    Named,
    Node,
    Variable,
    WholeRange,
    as_node,
    on_sides,
    substitute,
    variable,
    walk,
)
from workbench.claims.ranges import entry_range
from workbench.prover.counts import with_plain_counts
from workbench.prover.kernel.fragment import objection
from workbench.prover.kernel.recurrences import mapped
from workbench.prover.kernel.rules.induction import InductionGoal
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.tactics.forms import enclosing_interval


def variables_in(nodes: Iterable[Node]) -> list[Variable]:
    return [node for node in walk(nodes) if isinstance(node, Variable)]


def without_zeros(node: Node) -> Node:
    """With no added 0, and no factor of 0 or 1."""
    if not node.vector and any(each.vector for each in getattr(node, "arguments", node.operands)):
        # The kernel knows a sum over symbols by its spelling.
        return node
    if isinstance(node, Named) and node.definition.built_in:
        return node.definition(*map(without_zeros, node.arguments))
    if node.rational is not None:
        return node if node.operations == 1 else as_node(node.rational)
    if not isinstance(node, Apply | Indicator):
        return node
    node = mapped(node, without_zeros)
    head, first, last = getattr(node, "head", ""), node.operands[0], node.operands[-1]
    if (head in ("add", "sub") and last.rational == 0) or (head in ("mul", "div") and last.rational == 1):
        return first
    if (head == "add" and first.rational == 0) or (head == "mul" and first.rational == 1):
        return last
    if head in ("mul", "div") and (first.rational == 0 or (head == "mul" and last.rational == 0)):
        return as_node(0)
    if (head == "exp" and first.rational == 0) or (head == "ln" and first.rational == 1):
        return as_node(int(head == "exp"))
    return -last if head == "sub" and first.rational == 0 else node


class FreeClaim:
    """A link over a goal's free variables, as a claim of its own. Whole numbers become reals, and the size N.

    `standing_for` gives the values of any further variables in the link.
    """

    def __init__(
        self,
        goal: InductionGoal,
        statement: Link,
        given: Iterable[Link] = (),
        standing_for: Mapping[Variable, Node] = {},
        also: Iterable[Node] = (),
    ) -> None:
        self._goal, size = goal, goal.free.alphabet
        self._new: dict[Node, Node] = {size: ALPHABET_SIZE} if isinstance(size, Variable) else {}
        wanted = {*variables_in([*statement.args, *also])}
        known = [each for each in given if ALPHABET_SIZE != each.rhs]
        for each in known * 2:
            if not wanted.isdisjoint(found := variables_in(each.args)):
                wanted.update(found)
        known = [each for each in known if not wanted.isdisjoint(variables_in(each.args))]
        # The ends of a count only say how many rounds there are.
        ends = (end for each in wanted if not each.whole for end in entry_range(each).nodes)
        wanted.update(variables_in(ends))
        self._values: dict[Variable, Node] = {}
        for each in (*goal.free.frame(wanted).variables, *standing_for):
            if each in wanted and each not in self._new:
                self._new[each] = new = self._relaxed(each)
                self._values[new] = standing_for.get(each, each)
        chain = Chain(on_sides(statement, self))
        self.claim = Claim(chain, tuple(Chain(on_sides(each, self)) for each in known), tuple(self._values))

    def __call__(self, node: Node) -> Node:
        """An expression in the free variables, in those of this claim."""
        return without_zeros(substitute(with_plain_counts(node), self._new))

    def use(self, proof: Inference, over: str = "") -> Use:
        """A citation of its proof, at the terms that its variables stand for."""
        return cited(self._goal, Use(self.claim, proof, tuple(self._values.values()), over))

    def _relaxed(self, old: Variable) -> Variable:
        values = entry_range(old)
        if isinstance(values, Interval | WholeRange) or (isinstance(values, Listed) and old.vector):
            values = enclosing_interval(values, self._end)
        return variable(
            old.name, ArrayOf(values, ALPHABET_SIZE) if isinstance(old.range, ArrayOf) else values
        )

    def _end(self, end: Node) -> Node | None:
        if objection(end) or not self._new.keys() >= {*variables_in([end])}:
            return None
        return end if end in (INFINITY, -INFINITY) else self(end)


def as_terms(goal: InductionGoal, node: Node) -> Node:
    """An expression in the free variables, with the terms that they stand for put back."""
    terms: dict[Node, Node] = {each: goal.free.terms.get(each, each) for each in variables_in([node])}
    if goal.free.alphabet is not None:
        terms[ALPHABET_SIZE] = goal.free.alphabet
    own = {new: old for old, new in goal.at.items() if isinstance(new, Variable) and new.name == old.name}
    return with_plain_counts(substitute(substitute(node, terms), own))


def cited(goal: InductionGoal, use: Use) -> Use:
    return replace(use, values=tuple(as_terms(goal, value) for value in use.values))


def simplest_between(low: float, high: float) -> Fraction | None:
    """A positive fraction with a small denominator, if there is one."""
    for denominator in range(1, 17) if low <= high and low < 1000 else ():
        if (found := Fraction(max(-int(-max(low, 0) * denominator // 1), 1), denominator)) <= high:
            return found
    return None
