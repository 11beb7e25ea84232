"""When two expressions or claims mean the same on their face, whatever names and order of operands they use."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from workbench.claims import Aggregate, Apply, Claim, Indicator, Named, Node, Variable, expanded, substitute
from workbench.prover.kernel.fragment import listed_values, require_understood
from workbench.prover.kernel.polynomials import Unproved

_COMMUTATIVE = ("add", "min", "max")


@lru_cache(maxsize=65536)
def spelling(node: Node) -> str:
    """Nodes with one spelling have one value, or are undefined together."""
    require_understood([node])
    node = expanded(node)
    if node.rational is not None:
        return f"{node.rational.numerator:x}/{node.rational.denominator:x}"
    if isinstance(node, Indicator):
        return _call("indicator", [f"{spelling(e.lhs)}{e.rel_op}{spelling(e.rhs)}" for e in node.links])
    if isinstance(node, Aggregate):
        return _call(node.operator.name, [spelling(node.operands[0])])
    if isinstance(node, Variable) and (values := listed_values(node)):
        return _call(f"Listed:{node.name}", list(map(spelling, values)))
    if not isinstance(node, Apply):
        return f"{type(node).__name__}:{node.name}"
    if node.head == "mul":
        return _call("mul", sorted(map(spelling, _multiplicands(node))))
    parts = [spelling(operand) for operand in node.operands]
    first, last = expanded(node.operands[0]), node.operands[-1].rational
    even = node.head == "abs" or (node.head == "pow" and last is not None and last % 2 == 0)
    if even and isinstance(first, Apply) and first.head == "sub" and first.rational is None:
        parts[0] = _call("sub", sorted(map(spelling, first.operands)))
    return _call(node.head, sorted(parts) if node.head in _COMMUTATIVE else parts)


def _call(head: str, parts: list[str]) -> str:
    return f"{head}({','.join(parts)})"


def _multiplicands(node: Node) -> Iterator[Node]:
    inner = expanded(node)
    if isinstance(inner, Apply) and inner.head == "mul":
        for operand in inner.operands:
            yield from _multiplicands(operand)
    else:
        yield node


def restated(claim: Claim, names: Sequence[str]) -> Claim:
    """The same claim with its lets written out, and with these names for its variables, in order."""
    return renamed(_rewritten(claim, partial(_written_out, done={})) if claim.definitions else claim, names)


def renamed(claim: Claim, names: Sequence[str]) -> Claim:
    if len(names) != len(claim.variables):
        raise Unproved("the claims have different variables")
    for position, name in enumerate(names):
        if (old := claim.variables[position]).name != name:
            if any(each.name == name for each in claim.variables):
                raise Unproved(f"two variables would be named {name}")
            claim = _rewritten(claim, partial(substitute, values={old: old.func(name, *old.args[1:])}))
    return claim


def _rewritten(claim: Claim, rewrite: partial[Any]) -> Claim:
    return replace(
        claim,
        chain=rewrite(claim.chain),
        hypotheses=tuple(map(rewrite, claim.hypotheses)),
        variables=tuple(map(rewrite, claim.variables)),
    )


def _written_out(part: Any, done: dict[Any, Any]) -> Any:
    if part not in done:
        done[part] = opening_lets(part, partial(_written_out, done=done))
    return done[part]


def opening_lets(part: Any, change: Callable[[Any], Any]) -> Any:
    """The part rebuilt from its changed parts. A `let` gives way to its meaning, and a built-in name stays."""
    if isinstance(part, Named):
        built_in = part.definition.built_in
        return part.definition(*map(change, part.arguments)) if built_in else change(part.meaning)
    return part.func(*map(change, part.args)) if part.args else part
