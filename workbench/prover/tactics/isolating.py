"""Solving an inequality for a quantity that occurs once in it."""

from __future__ import annotations

from typing import NamedTuple

from workbench.claims import Apply, Claim, Link, Node, expanded, head, link
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.steps import Use
from workbench.prover.tactics.candidates import cite
from workbench.prover.tactics.quantities import atoms, is_atom, opened, reciprocal
from workbench.prover.tactics.samples import samples
from workbench.prover.tactics.tangents import LOG_TANGENT


class Isolated(NamedTuple):
    link: Link
    """The quantity on the left, and an expression without it on the right."""
    points: tuple[Node, ...]
    """Where tangents to ln join it to the inequality that it came from."""

    @property
    def uses(self) -> list[Use]:
        return [cite(LOG_TANGENT, "", {"t": t}) for t in self.points]


def isolated(claim: Claim, given: Link, atom: Node) -> Isolated | None:
    """A guess, where that means undoing a log, an exponential or a power. The claim's samples give its direction."""
    key, points, curved = spelling(atom), list[Node](), False
    sides = sorted(map(opened, given.args), key=lambda side: key not in atoms([side]))
    inner, level = sides
    if given.rel_op in ("==", "!=") or key in atoms([level]) or key not in atoms([inner]):
        return None
    while not is_atom(expanded(inner)):
        holders = [position for position, each in enumerate(inner.operands) if key in atoms([each])]
        if len(holders) != 1 or (undone := _undone(inner, holders[0], level)) is None:
            return None
        if head(inner) in ("ln", "exp"):
            ratio = inner / level if head(inner) == "exp" else inner.operands[0] / undone
            points += [ratio, reciprocal(ratio)]
        curved |= head(inner) in ("ln", "exp", "sqrt", "pow")
        inner, level = inner.operands[holders[0]], undone
    relations = ("<", ">") if given.is_strict else ("<=", ">=")
    guesses = [link(inner, relation, level) for relation in relations]
    kept = [each for each in guesses if curved and not samples(claim).refute(each)]
    return Isolated(kept[0], tuple(points)) if kept else None


def _undone(node: Node, position: int, level: Node) -> Node | None:
    """The value of one operand at which the node has this level."""
    other = node.operands[-1 - position]
    result: Node
    match head(node), position:
        case "neg", _:
            result = -level
        case "add", _:
            result = level - other
        case "sub", _:
            result = other - level if position else level + other
        case "mul", _:
            result = level / other
        case "div", _:
            result = other / level if position else level * other
        case "ln", _:
            result = Apply("exp", level)
        case "exp", _:
            result = Apply("ln", level)
        case "sqrt", _:
            result = level**2
        case "pow", 0 if other.rational:
            result = level ** (1 / other.rational)
        case _:
            return None
    return result
