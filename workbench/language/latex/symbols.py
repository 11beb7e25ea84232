"""The symbols of a formula, and how its brackets and bars pair."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from workbench.errors import InputError
from workbench.language.latex import spellings
from workbench.language.latex.tokens import TexToken


@dataclass(frozen=True)
class Symbol:
    kind: str
    """letter, word, number, sign, keyword, bracket, group, frac, binom or root; `open` and `close` on the way."""
    text: str
    token: TexToken
    parts: tuple[Symbols, ...] = ()
    font: str = ""
    below: Symbols = ()
    above: Symbols = ()
    spaced: bool = False
    """Whether the author put a visible space before it."""

    def error(self, message: str, cause: type[InputError] = InputError) -> InputError:
        return self.token.error(message, cause)

    def is_sign(self, *texts: str) -> bool:
        return self.kind == "sign" and self.text in texts

    def is_bracket(self, *texts: str) -> bool:
        return self.kind == "bracket" and self.text in texts

    @property
    def inside(self) -> Symbols:
        return self.parts[0]

    @property
    def unraised(self) -> Symbol:
        """Without its superscript."""
        return replace(self, above=())

    @property
    def bare(self) -> Symbol:
        return replace(self, below=(), above=())


Symbols = tuple[Symbol, ...]


def outline(symbols: Sequence[Symbol]) -> str:
    """A spelling that is the same however the symbols were typed, such as `L_{n}^{Lambda_{xi}}`."""
    return " ".join(
        "cal " * (each.font == "cal")
        + each.text
        + "".join(f"<{outline(part)}>" for part in each.parts)
        + "".join(
            f"{mark}{{{outline(script)}}}"
            for mark, script in (("_", each.below), ("^", each.above))
            if script
        )
        for each in symbols
    )


def every_symbol(symbols: Sequence[Symbol]) -> Iterator[Symbol]:
    for each in symbols:
        yield each
        for part in (*each.parts, each.below, each.above):
            yield from every_symbol(part)


def signs_in(symbols: Iterable[Symbol], *texts: str) -> list[Symbol]:
    """Those of the symbols that are one of these signs. Brackets and scripts are not searched."""
    return [each for each in symbols if each.is_sign(*texts)]


def split(symbols: Sequence[Symbol], signs: Collection[str]) -> list[Symbols]:
    parts: list[list[Symbol]] = [[]]
    for each in symbols:
        if each.is_sign(*signs):
            refuse_scripts(each)
            parts.append([])
        else:
            parts[-1].append(each)
    return list(map(tuple, parts))


def refuse_scripts(symbol: Symbol) -> None:
    for script in (*symbol.below, *symbol.above):
        raise script.error("a subscript or superscript has no known meaning here")


def nested(flat: Sequence[Symbol]) -> Symbols:
    levels: list[list[Symbol]] = [[]]
    for each in flat:
        if each.kind == "open":
            levels.append([each])
        elif each.kind != "close":
            levels[-1].append(each)
        elif len(levels) == 1:
            raise each.error("this bracket was never opened")
        else:
            opening, *inside = levels.pop()
            text = opening.text if opening.text == each.text else opening.text + each.text
            if text not in ("()", "[]", "{}", "(]", "[)", *spellings.OPENING.values()):
                raise each.error("this bracket does not match the one that is open")
            levels[-1].append(
                replace(
                    opening,
                    kind="bracket",
                    text=text,
                    parts=(_unbroken(inside),),
                    below=each.below,
                    above=each.above,
                )
            )
    if len(levels) > 1:
        raise levels[-1][0].error("this bracket is never closed")
    return tuple(levels[0])


def _unbroken(inside: Sequence[Symbol]) -> Symbols:
    """The inside of a bracket, less the line breaks that stand at an operator."""
    kept: list[Symbol] = []
    layout: list[Symbol] = []
    for each in inside:
        if each.is_sign("row", "&", "gap") and not (each.below or each.above):
            layout.append(each)
            continue
        if kept and any(one.is_sign("row") for one in layout):
            if each.is_sign("+", "*") and kept[-1].is_sign(each.text):
                kept.pop()
            if each.is_sign("+", "-", "*") != kept[-1].is_sign("+", "-", "*"):
                layout = []
        kept += [*layout, each]
        layout = []
    return (*kept, *layout)


def with_bars_paired(symbols: Symbols) -> Symbols:
    """Bars that do not say which side they are. Unnested pairs win; nested ones must pair in only one way."""
    symbols = _with_double_bars(symbols)
    bars = [at for at, each in enumerate(symbols) if each.is_sign("|", "||")]
    if not bars:
        return symbols
    sides = next(_pairings(symbols, bars, (), (), 1), None)
    if sides is None:
        ways = list(_pairings(symbols, bars, (), (), 3)) if len(bars) <= 16 else []
        if len(ways) != 1:
            raise symbols[bars[0]].error(
                "it is unclear how these bars pair; write \\lvert x \\rvert, or \\mid for `given`"
            )
        sides = ways[0]
    kinds = dict(zip(bars, sides, strict=True))
    return nested([replace(each, kind=kinds[at]) if at in kinds else each for at, each in enumerate(symbols)])


def _with_double_bars(symbols: Symbols) -> Symbols:
    """`||x||_1` is a norm."""
    bars = [at for at, each in enumerate(symbols) if each.is_sign("|")]
    for first, second, third, last in zip(bars, bars[1:], bars[2:], bars[3:], strict=False):
        if (second, last) == (first + 1, third + 1):
            norm = replace(symbols[last], kind="bracket", text="||", parts=(symbols[second + 1 : third],))
            return (*symbols[:first], norm, *_with_double_bars(symbols[last + 1 :]))
    return symbols


def _pairings(
    symbols: Symbols, bars: list[int], sides: tuple[str, ...], opened: tuple[str, ...], deepest: int
) -> Iterator[tuple[str, ...]]:
    if len(sides) == len(bars):
        yield from [sides] * (not opened)
        return
    at = bars[len(sides)]
    bar, before = symbols[at], symbols[at - 1] if at else None
    after_operand = before is not None and (
        sides[-1] == "close"
        if before.is_sign("|", "||")
        else before.kind != "sign" or before.is_sign("!", "inf")
    )
    if opened[-1:] == (bar.text,) and after_operand:
        yield from _pairings(symbols, bars, (*sides, "close"), opened[:-1], deepest)
    if len(opened) < deepest and not (bar.below or bar.above):
        yield from _pairings(symbols, bars, (*sides, "open"), (*opened, bar.text), deepest)
