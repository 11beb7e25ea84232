"""Steps that have the form of a lemma of the library."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.claims import Link, Named, Node, head, substitute, walk
from workbench.prover.kernel.rules.induction import InductionGoal
from workbench.prover.kernel.steps import Use
from workbench.prover.tactics.candidates import cite, subgoal
from workbench.prover.tactics.induction.expressions import FreeClaim, cited
from workbench.prover.tactics.induction.increments import other_facts
from workbench.theories import OVER_SYMBOLS


def by_projection(goal: InductionGoal, statement: Link) -> Iterator[list[Use]]:
    """Clipping moves a point no further from any u in the interval, so the step can be shown without it."""
    for square in (
        node for node in walk(statement.args) if head(node) == "pow" and head(node.operands[0]) == "sub"
    ):
        clipped, u = square.operands[0].operands
        if isinstance(clipped, Named) and clipped.name == "clip":
            values = dict(zip(("y", "low", "high"), clipped.arguments, strict=True), u=u)
            lemma = cite("projection onto an interval", OVER_SYMBOLS.over if square.vector else "", values)
            plain = substitute(statement, {square: (values["y"] - u) ** 2})
            own = FreeClaim(goal, plain, other_facts(goal, plain))
            yield [cited(goal, lemma), own.use(subgoal(own.claim))]


def by_log_sum(goal: InductionGoal, statement: Link) -> Iterator[list[Use]]:
    """The log-sum inequality, for a vector ln((a + b*w)/(x + y*w)) in which b and y are single numbers."""
    for node in walk(statement.args):
        if head(node) == "ln" and node.vector and head(quotient := node.operands[0]) == "div":
            top, bottom = map(_weighted, quotient.operands)
            if top and bottom and top[2] == bottom[2]:
                values = dict(zip("abwxy", (*top, *bottom[:2]), strict=True))
                yield [cited(goal, cite("log-sum inequality with a weight", OVER_SYMBOLS.over, values))]


def _weighted(node: Node) -> tuple[Node, ...]:
    """a, b and w, if it is a + b*w."""
    if head(node) != "add" or head(node.operands[1]) != "mul":
        return ()
    return node.operands[0], *sorted(node.operands[1].operands, key=lambda each: bool(each.vector))
