"""Sums, products, minima and maxima in a formula, and how far each reaches."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from workbench.claims import PREDICTION
from workbench.language.latex.context import names_in
from workbench.language.latex.functions import FunctionReader
from workbench.language.latex.names import BoundIndex, NeedsLimits
from workbench.language.latex.spellings import BINDERS, PREFIX_FUNCTIONS
from workbench.language.latex.symbols import Symbol, Symbols, every_symbol, outline, signs_in, split
from workbench.precedence import Infix

Limits = tuple[str, str, str]
"""An index with its first and last value, which are "" where it runs over whole vectors."""


class Formulas(FunctionReader):
    """Reads all that a side of an inequality may hold."""

    summing: tuple[tuple[Symbol, str], ...] = ()
    """The signs whose terms are being read, each with its index."""

    def named(self, symbol: Symbol) -> Infix:
        if symbol.kind != "word" or symbol.text not in BINDERS:
            return super().named(symbol)
        name = BINDERS[symbol.text]
        if self.scope.setting == PREDICTION and name == "sum" and self.is_over_steps(symbol):
            return self.over_steps(symbol)
        if symbol.below:
            return self.gathered(symbol, list(self.limits(symbol)))
        if symbol.above:
            raise symbol.error("the lower limit is missing")
        if name in ("sum", "prod") and len(free := self.free_indices(self.symbols[self.position :])) == 1:
            return self.gathered(symbol, [(free[0], "", "")])
        if not self.sees_bracket():
            raise symbol.error(
                f"what is \\{symbol.text} over? Give it an index, as in \\{symbol.text}_{{i=1}}^n"
            )
        bracket = self.advance()
        if bracket.above and name in ("sum", "prod"):
            raise bracket.error("the power may be inside the sum or outside; add brackets")
        return self.applied(name, symbol, self.arguments(bracket), bracket)

    def is_over_steps(self, symbol: Symbol) -> bool:
        return (outline(symbol.below), outline(symbol.above)) in (("t", ""), ("t == 1", "n"))

    def over_steps(self, symbol: Symbol) -> Infix:
        following = self.ahead
        if following and following.text == "E" and following.font:
            self.averaging(self.advance(), "", "")
            if following.above:
                raise following.error("write the power on the terms or on the whole sum")
            return self.call("total", symbol, self.term())
        return self.call("path", symbol, self.term())

    def free_indices(self, symbols: Symbols) -> list[str]:
        """Lone subscripts of arrays, or of unknown letters, that nothing declares or binds."""
        scope = self.scope
        bound = {
            each.below[0].text
            for each in every_symbol(symbols)
            if each.kind == "word" and each.text in BINDERS and each.below
        }
        names = (
            scope.lone_name(each.below)
            for each in every_symbol(symbols)
            if each.kind == "letter"
            and each.below
            and each.below[0].kind == "letter"
            and not scope.is_own(scope.name(each))
            and not scope.quantity((each,))
        )
        return [
            name
            for name in dict.fromkeys(names)
            if len(name) == 1 and not scope.is_own(name) and name not in bound
        ]

    def limits(self, symbol: Symbol) -> Iterator[Limits]:
        below = symbol.below
        if signs_in(below, "==") and len(parts := split(below, ("==",))) == 2 and symbol.above:
            low, high = self.limit(parts[1], symbol), self.limit(symbol.above, symbol)
            yield from ((name, low, high) for name in self.index_names(parts[0], symbol))
        elif symbol.above:
            raise symbol.error("write the limits as _{i=1}^{n}")
        elif len(parts := split(below, ("in",))) == 2:
            over_alphabet = len(parts[1]) == 1 and parts[1][0].font == "cal" and outline(parts[1]) == "cal X"
            ends = ("", "") if over_alphabet else self.whole_range(parts[1])
            if ends is None:
                raise symbol.error(
                    "an index runs over whole numbers, as in i \\in \\{1, \\dots, n\\}; for any other set, declare "
                    "a variable"
                )
            yield from ((name, *ends) for name in self.index_names(parts[0], symbol))
        elif signs := [each.text for each in signs_in(below, "<", "<=")]:
            first, *middle, last = split(below, ("<", "<="))
            if not middle:
                yield from self.limits_below(symbol, first, last, strict=signs[0] == "<")
                return
            low, high = self.limit(first, symbol), self.limit(last, symbol) + " - 1" * (signs[-1] == "<")
            for part, sign in zip(middle, signs, strict=False):
                names = self.index_names(part, symbol)
                if len(names) > 1 and len(middle) > 1:
                    raise symbol.error("it is unclear which indices these limits cover")
                yield from ((name, low + " + 1" * (sign == "<"), high) for name in names)
                low = names[0]
        else:
            yield from ((name, "", "") for name in self.index_names(below, symbol))

    def limits_below(self, symbol: Symbol, first: Symbols, last: Symbols, *, strict: bool) -> list[Limits]:
        """`s \\le t` for a known t, and `i < j` for two new indices. The arrays that they index give the other ends."""
        scope = self.scope
        name, other = scope.lone_name(first), scope.lone_name(last)
        if not name or scope.is_own(name) or (name in scope.ended and not scope.is_own(other)):
            raise symbol.error("give both limits, as in 1 \\le i \\le n")
        if other in self.free_indices(self.symbols[self.position :]):
            return [(name, "", ""), (other, name + " + 1" * strict, "")]
        return [(name, "", self.limit(last, symbol) + " - 1" * strict)]

    def index_names(self, symbols: Symbols, place: Symbol) -> list[str]:
        if not (names := self.scope.listed_names(symbols)):
            raise place.error("these limits cannot be read; write them as _{i=1}^{n}")
        return names

    def limit(self, symbols: Symbols, place: Symbol) -> str:
        piece = self.read(symbols, place)
        if piece.text in ("inf", "-inf"):
            raise place.error("an infinite sum cannot be stated; claim it for every finite upper limit")
        self.needs_whole(piece)
        return piece.text

    def whole_range(self, symbols: Symbols) -> tuple[str, str] | None:
        """The ends of `[n]` or of `\\{1, \\dots, n\\}`."""
        if len(symbols) != 1 or symbols[0].below or symbols[0].above or not symbols[0].is_bracket("[]", "{}"):
            return None
        bracket = symbols[0]
        parts = split(bracket.inside, (",",))
        if bracket.text == "[]":
            return ("1", self.limit(parts[0], bracket)) if len(parts) == 1 else None
        return self.counted(parts, bracket)

    def counted(self, parts: list[Symbols], place: Symbol) -> tuple[str, str] | None:
        """The ends of a list such as `1, 2, \\dots, n`, which must go up by ones."""
        spelt = list(map(outline, parts))
        if spelt.count("...") != 1 or (dots := spelt.index("...")) < len(parts) - 2:
            return None
        starts = [self.limit(part, place) for part in parts[:dots]]
        high = self.limit(parts[-1], place) if dots < len(parts) - 1 else "inf"
        for step, each in enumerate(starts[1:], 1):
            numeric = starts[0].lstrip("-").isdigit()
            if each != (str(int(starts[0]) + step) if numeric else f"{starts[0]} + {step}"):
                raise place.error("a list with dots must go up by ones")
        return starts[0] if starts else "-inf", high

    def gathered(self, symbol: Symbol, limits: list[Limits]) -> Infix:
        start = self.position

        def terms() -> str:
            self.position, outer = start, self.summing
            self.summing = (*outer, *((symbol, name) for name, _, _ in limits))
            try:
                return self.term().text
            finally:
                self.summing = outer

        text = self.over(symbol, limits, terms)
        self.scope.ended.update(name for name, _, _ in limits)
        return self.call(BINDERS[symbol.text], symbol, Infix(text))

    def over(
        self, symbol: Symbol, limits: list[Limits], body: Callable[[], str], *, vectors: bool = True
    ) -> str:
        """A generator, or where that says the same, the body with whole vectors for their entries."""
        scope = self.scope
        if (
            vectors
            and len(limits) == 1
            and not any(limits[0][1:])
            and not any(each.entrywise for each in scope.indices)
        ):
            with suppress(NeedsLimits), scope.binding(index := BoundIndex(limits[0][0], entrywise=True)):
                text = body()
                if index.uses:
                    return text
        scope.require_limits()
        indices = [BoundIndex(name) for name, _, _ in limits]
        with scope.binding(*indices):
            text = body()
        for index, (name, low, high) in zip(indices, limits, strict=True):
            if not (low and high) and len(set(index.sizes)) != 1 and not scope.missing:
                raise symbol.error(f"what does {name} run over? Give its limits, as in _{{{name}=1}}^n")
            text += f" for {name} in {low or 1}..{high or next(iter(index.sizes), 'n')}"
            for array, (place, suggested) in scope.missing.items():
                if suggested == "reals^n" and high.isalnum() and f"{array}[{name}]" in text:
                    scope.missing[array] = place, f"reals^{high}"
        return text

    def ends_term(self, position: int) -> bool:
        """A second sum over the same index is a factor of its own."""
        symbol = self.symbols[position] if position < len(self.symbols) else None
        if not (symbol and self.summing and symbol.kind == "word" and symbol.text in BINDERS):
            return False
        letters = [
            each.text for each in split(symbol.below, ("==", "in"))[0] if each.kind == "letter"
        ] or self.free_indices(self.symbols[position:])
        own = {name for _, name in self.summing}
        if signs_in(symbol.below, "<", "<="):
            one_sided = len(split(symbol.below, ("<", "<="))) == 2
            letters = letters[:1] if symbol.below[0].kind != "letter" or one_sided else letters[1:2]
        return bool(own & set(letters)) or not (letters or self.sees_whole_vectors(position))

    def sees_whole_vectors(self, position: int) -> bool:
        following = self.symbols[position + 1 : position + 2]
        return any(
            (each.kind == "bracket" and not names_in(outline([each])) & {name for _, name in self.summing})
            or self.symbols[position].text in ("min", "max")
            for each in following
        )

    def note_factor(self, factor: Symbols) -> None:
        if not self.summing:
            return
        symbol = self.summing[-1][0]
        before = self.symbols[: self.symbols.index(symbol)][-1:]
        # A constant factor may stand inside a sum or outside, unless the sum is a divisor or an argument.
        if symbol.text == "sum" and not any(
            each.is_sign("/") or each.text in PREFIX_FUNCTIONS for each in before
        ):
            return
        names = {name for each, name in self.summing if each is symbol}
        if not self.starts_factor() and not self.sees("*", "/") and not names & names_in(outline(factor)):
            raise symbol.error(
                f"it is unclear whether \\{symbol.text} reaches over the last factor; add brackets"
            )
