"""Reading declarations: the names after `for`, and their ranges."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple
from unicodedata import normalize

from lark import Token

from workbench.claims.grammar import bare, kind, plain_name
from workbench.claims.nodes import INFINITY, Node, Number
from workbench.claims.randomness import RandomRange
from workbench.claims.ranges import REALS, ArrayOf, Interval, Listed, Range, SimplexRange, WholeRange
from workbench.claims.reader import RELATIONS, Reader

_NAMED = {
    **dict.fromkeys(("reals", "R", "ℝ"), REALS),
    **dict.fromkeys(("integers", "Z", "ℤ"), WholeRange(-INFINITY, INFINITY)),
    **dict.fromkeys(("distributions", "distribution"), SimplexRange()),
    **dict.fromkeys(("variables", "variable"), RandomRange()),
}
_NATURALS = ("naturals", "N", "ℕ")


class InequalityRange(NamedTuple):
    """A range given by inequalities, as in `for 0 < x <= 1:`. An end is None where there is none."""

    low: Any
    high: Any
    brackets: str


class Declaration(NamedTuple):
    name: Token
    range: Any
    """A parse tree, or `InequalityRange`."""

    @property
    def trees(self) -> list[Any]:
        """The expressions in its range."""
        return [self.range.low, self.range.high] if isinstance(self.range, InequalityRange) else [self.range]


def listed_declarations(reader: Reader, items: Sequence[Any], taken: Collection[str]) -> list[Declaration]:
    """A declaration for each name in the list after `for`.

    `taken` are names that already have a meaning. In an inequality they are bounds, and are not declared.
    """
    found: list[Declaration] = []
    waiting: list[Token] = []
    for item in items:
        if kind(item) == "chain":
            known = {*taken, *(plain_name(each.name) for each in found)}
            own = list(_by_inequalities(reader, item, known))
            if waiting and (
                len(item.children) > 3 or len(own) > 1 or bare(item.children[0]) is not own[0].name
            ):
                raise reader.error(
                    "to give several names one range, write `x, y in (0, 1)` or `x, y > 0`", item
                )
        elif kind(name := bare(item.children[0] if kind(item) == "declaration" else item)) != "NAME":
            raise reader.error("a declaration is like `x in [0, 1]`, `n in 1..inf` or `x >= 0`", item)
        elif kind(item) == "declaration":
            own = [Declaration(name, item.children[1])]
        else:
            waiting.append(name)
            continue
        found += [*(Declaration(name, own[0].range) for name in waiting), *own]
        waiting = []
    if waiting:
        raise reader.error(f"{waiting[-1]} needs a range, as in `{waiting[-1]} in reals`", waiting[-1])
    _refuse_shared_bounds(reader, items, found)
    return found


def _refuse_shared_bounds(reader: Reader, items: Sequence[Any], found: Sequence[Declaration]) -> None:
    """`0 < x, y, z < 1` may bound each name on one side, or all on both."""
    names = [each.name for each in found]
    for first, second in pairwise(item for item in items if kind(bare(item)) != "NAME"):
        if kind(first) == kind(second) == "chain":
            inner = bare(first.children[-1]), bare(second.children[0])
            if all(any(side is name for name in names) for side in inner):
                raise reader.error(
                    "it is unclear which names these bounds cover; write `x, y in (0, 1)`", second
                )


def refuse_shared_hypotheses(reader: Reader, hypotheses: Sequence[Any]) -> None:
    """Refuse `given 0 <= x, y <= 1`, which may give each name one bound or both. `and` is unambiguous."""
    for first, second in pairwise(hypotheses):
        if kind(first) == kind(second) == "chain" and len(first.children) == 3:
            (bound, sign, name), (other, next_sign, *_) = first.children, second.children
            directions = {RELATIONS.get(each, each)[0] for each in (sign, next_sign)}
            lone = [kind(bare(side)) == "NAME" for side in (bound, name, other)]
            if lone == [False, True, True] and directions in ({"<"}, {">"}):
                between = reader.source.text[reader.source.span(first)[1] : reader.source.span(second)[0]]
                if between.strip() != ",":
                    continue
                advice = "join them with `and`, and give each name all its bounds"
                raise reader.error(f"it is unclear which names these bounds cover; {advice}", second)


def _by_inequalities(reader: Reader, chain: Any, known: Collection[str]) -> Iterator[Declaration]:
    """Each new name lies above the side before it, and below the next side that is not new."""
    sides, signs = chain.children[::2], [RELATIONS.get(sign, str(sign)) for sign in chain.children[1::2]]
    names = {at: bare(side) for at, side in enumerate(sides) if kind(bare(side)) == "NAME"}
    names = {at: name for at, name in names.items() if plain_name(name) not in known}
    new = {at: name for at, name in names.items() if plain_name(name) not in reader.names} or names
    ordered = {sign[0] for sign in signs} in ({"<"}, {">"})
    if not ordered or any(at not in new and at + 1 not in new for at in range(len(signs))):
        raise reader.error(
            "each inequality here must bound a new name; put other conditions after `given`", chain
        )
    for at, name in new.items():
        after = next((other for other in range(at + 1, len(sides)) if other not in new), None)
        before = (sides[at - 1], "=" in signs[at - 1]) if at else (None, False)
        beyond = (
            (None, False) if after is None else (sides[after], all("=" in sign for sign in signs[at:after]))
        )
        (low, low_closed), (high, high_closed) = (before, beyond) if signs[0][0] == "<" else (beyond, before)
        yield Declaration(name, InequalityRange(low, high, "(["[low_closed] + ")]"[high_closed]))


def names_random_range(tree: Any) -> bool:
    if isinstance(tree, InequalityRange):
        return False
    return kind(tree) == "random_range" or (
        kind(bare(tree)) == "NAME" and _NAMED.get(bare(tree)) == RandomRange()
    )


def read_range(reader: Reader, tree: Any, others: str = "") -> Range:
    """The range that a parse tree stands for. `others` names the setting's further ranges, for the error message."""
    if isinstance(tree, InequalityRange):
        low, high = (
            default if end is None else reader.sum(end)
            for end, default in zip(tree[:2], REALS.nodes, strict=True)
        )
        return Interval(low, high, tree.brackets)
    tree = bare(tree)
    form, parts = kind(tree), getattr(tree, "children", [])
    if form == "NAME" and tree in _NAMED:
        return _NAMED[tree]
    if form == "NAME" and tree in _NATURALS:
        raise reader.error("the naturals may start at 0 or at 1: write 0..inf or 1..inf", tree)
    if form in ("power", "bracketed_range"):
        base = parts[0]
        if kind(base) == "group" and kind(base.children[0]) == "whole_range" and base.children[1] == ")":
            base = base.children[0]
        element = read_range(reader, base, others)
        return (
            element if parts[1] is None else _built(reader, tree, ArrayOf, element, *_sizes(reader, parts[1]))
        )
    if form == "listed" and kind(parts[0]) == "whole_range":
        return read_range(reader, parts[0])
    if form == "whole_range" or (form == "group" and kind(parts[0]) == "whole_range"):
        if form == "group" or any(kind(end) == "NUMBER" and "." in end for end in map(bare, parts)):
            raise reader.error(
                "write whole numbers as 0..5, with both ends included, and reals as (0, 5]", tree
            )
        return _built(reader, tree, WholeRange, *map(reader.sum, parts))
    if form == "listed":
        return _built(reader, tree, Listed, *map(reader.sum, parts))
    if form in ("group", "interval") and len(parts) == 3:
        brackets = ("(" if form == "group" else "[") + parts[2]
        return _built(reader, tree, Interval, reader.sum(parts[0]), reader.sum(parts[1]), brackets)
    if form == "group" and len(parts) == 2:
        return read_range(reader, parts[0], others)
    if (
        form == "call"
        and _NAMED.get(parts[0]) == SimplexRange()
        and [kind(part) for part in parts[1:]] == ["sum"]
    ):
        return _built(reader, tree, SimplexRange, reader.sum(parts[1]))
    if form == "random_range":
        if len(parts) > 1:
            raise reader.error(
                "give the values brackets of their own: variables([0, 1]) or variables({0, 1})", tree
            )
        return _built(reader, tree, RandomRange, read_range(reader, parts[-1]))
    raise reader.error(
        f"unknown range {reader.source.excerpt(tree)}; use reals, distributions, an interval such as [0, 1), "
        f"whole numbers such as 1..n, values such as {{0, 1}}, an array such as [0, 1]^n, or variables{others}",
        tree,
    )


def _built(reader: Reader, tree: Any, make: type[Range], *arguments: object) -> Range:
    with reader.at(tree):
        return make(*arguments)


def _sizes(reader: Reader, exponent: Any) -> list[Node]:
    if kind(exponent) == "SUPERSCRIPT" and "⁻" not in exponent:
        return [Number(normalize("NFKC", exponent))]
    inner = bare(exponent)
    if kind(inner) in ("exponent", "SUPERSCRIPT"):
        raise reader.error("a size cannot have a sign", exponent)
    if kind(inner) == "power":
        raise reader.error("put a size that is a power in brackets; a table is like [0, 1]^(T, K)", exponent)
    if kind(inner) == "group" and len(inner.children) > 2:
        return list(map(reader.sum, inner.children[:-1]))
    if reader.source.has("×", inner):
        raise reader.error("write a table's sizes as (T, K), and a product as (T*K)", exponent)
    return [reader.sum(inner)]
