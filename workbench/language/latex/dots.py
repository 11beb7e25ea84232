"""`a_1 + \\dots + a_n` and `a_1 \\cdots a_n`, as a sum or a product with limits."""

import re
from dataclasses import replace
from itertools import pairwise

from workbench.language.latex.symbols import Symbol, Symbols, outline, signs_in

_LAST_VALUE = re.compile(r"[A-Za-z]( [-+] \d)?")


class _Pattern:
    """What the terms on either side of the dots share, with the index where they differ."""

    def __init__(self, index: Symbol, before: Symbols, after: Symbols) -> None:
        self.index = index
        self.ends: list[tuple[Symbols, Symbols]] = []
        self.term = self._shared(before, after)

    def _shared(self, first: Symbols, last: Symbols) -> Symbols:
        if len(first) != len(last):
            self.ends.append((first, last))
            return (self.index,)
        found = []
        for one, other in zip(first, last, strict=True):
            if (one.kind, one.text, one.font) != (other.kind, other.text, other.font):
                self.ends.append(((one.bare,), (other.bare,)))
                one, other = (
                    replace(self.index, below=each.below, above=each.above) for each in (one, other)
                )
            parts = tuple(self._shared(*pair) for pair in zip(one.parts, other.parts, strict=True))
            below, above = self._shared(one.below, other.below), self._shared(one.above, other.above)
            found.append(replace(one, parts=parts, below=below, above=above))
        return tuple(found)

    @property
    def first(self) -> int | None:
        """The index before the dots, if the terms differ only in a number that becomes a letter."""
        spelt = {(outline(first), outline(last)) for first, last in self.ends}
        if len(spelt) != 1:
            return None
        first, last = spelt.pop()
        return int(first) if re.fullmatch(r"\d{1,6}", first) and _LAST_VALUE.fullmatch(last) else None


def without_dots(symbols: Symbols, index: str) -> Symbols:
    """`index` is a letter that the formula does not use. Dots that show no plain pattern are left."""
    at = next((at for at, each in enumerate(symbols) if each.is_sign("...")), 0)
    if not 0 < at < len(symbols) - 1:
        return symbols
    summed = symbols[at - 1].is_sign("+") and symbols[at + 1].is_sign("+")
    if summed:
        cuts = [-1, *(place for place, each in enumerate(symbols) if each.is_sign("+", "-")), len(symbols)]
        spans = [(start + 1, end) for start, end in pairwise(cuts)]
    else:
        spans = [(place, place + 1) for place, each in enumerate(symbols) if not each.is_sign("*")]
    dots = spans.index((at, at + 1))
    terms = [symbols[start:end] for start, end in spans]
    if dots in (0, len(terms) - 1):
        return symbols
    place, last = symbols[at].token, terms[dots + 1]
    letter = Symbol("letter", index, place)
    pattern = _Pattern(letter, terms[dots - 1], last)
    if (low := pattern.first) is None:
        return symbols
    first = dots - 1
    while first and (earlier := _Pattern(letter, terms[first - 1], last)).first is not None:
        if outline(earlier.term) != outline(pattern.term):
            break
        if earlier.first != low - 1:
            return symbols
        first, low = first - 1, low - 1
    start = spans[first][0]
    negated = summed and signs_in(symbols[max(start - 1, 0) : at], "-")
    governed = not summed and start and (symbols[start - 1].kind == "word" or symbols[start - 1].is_sign("/"))
    if negated or governed or (first == dots - 1 and low > 2):
        return symbols
    limit = (letter, Symbol("sign", "==", place), Symbol("number", str(low), place))
    sign = Symbol("word", "sum" if summed else "prod", place, below=limit, above=pattern.ends[0][1])
    whole = Symbol(
        "bracket", "()", place, ((sign, Symbol("bracket", "()", place, (pattern.term,))),), spaced=True
    )
    return without_dots((*symbols[:start], whole, *symbols[spans[dots + 1][1] :]), index)
