"""The arithmetic of a formula, as text of the claim language. Notation with two common readings is refused."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from workbench.errors import InputError
from workbench.language.latex.context import names_in
from workbench.language.latex.dots import without_dots
from workbench.language.latex.names import LetterScope
from workbench.language.latex.spellings import RELATIONS
from workbench.language.latex.symbols import (
    Symbol,
    Symbols,
    outline,
    refuse_scripts,
    signs_in,
    split,
    with_bars_paired,
)
from workbench.language.latex.units import IN_NATS
from workbench.precedence import ATOM, POWER, PRODUCT, SIGNED, SUM, Infix
from workbench.reals import FUNCTIONS

_ENTRYWISE = {*FUNCTIONS, "log2", "hb", "kl", "indicator"}
_UNEXPECTED = {
    ",": "a comma cannot stand here; a decimal takes a point",
    "...": "these dots show no plain pattern; write a sum or product with its limits",
    "->": "a limit cannot be stated; a Markov chain is like X \\to Y \\to Z",
    "wedge": "this may be `and` or a minimum; write \\text{and} or \\min(a, b)",
    "vee": "this may be `or` or a maximum; write \\max(a, b)",
    "row": "this line seems to go on, but begins with no operator",
    "gap": "this wide space may part two formulas; join them, or put `for` or `and` between them",
}


def multiplied(factors: Sequence[Infix]) -> Infix:
    first, *rest = factors
    return (
        Infix("*".join([first.at(PRODUCT), *(each.at(POWER) for each in rest)]), PRODUCT) if rest else first
    )


class ArithmeticReader:
    """Reads a run of symbols from left to right. Subclasses add letters, functions and sums."""

    def __init__(self, scope: LetterScope, symbols: Symbols, place: Symbol) -> None:
        self.scope, self.place, self.position = scope, place, 0
        self.symbols = without_dots(with_bars_paired(symbols), scope.spare_letter)
        self.terms: list[str] = []

    def within(self, symbols: Symbols, place: Symbol) -> Self:
        return type(self)(self.scope, symbols, place)

    def read(self, symbols: Symbols, place: Symbol) -> Infix:
        return self.within(symbols, place).whole()

    @property
    def ahead(self) -> Symbol | None:
        return self.symbols[self.position] if self.position < len(self.symbols) else None

    def sees(self, *signs: str) -> bool:
        return self.ahead is not None and self.ahead.is_sign(*signs)

    def advance(self) -> Symbol:
        if (symbol := self.ahead) is None:
            raise (self.symbols[-1] if self.symbols else self.place).error("something should follow here")
        self.position += 1
        return symbol

    def operator(self) -> Symbol:
        refuse_scripts(symbol := self.advance())
        return symbol

    def unexpected(self, symbol: Symbol) -> InputError:
        return symbol.error(_UNEXPECTED.get(symbol.text, f"{symbol.token.text} cannot stand here"))

    def whole(self) -> Infix:
        for sign, name in (("wedge", "min"), ("vee", "max")):
            parts = split(self.symbols, (sign,))
            if len(parts) > 1 and all(len(part) == 1 for part in parts):
                return self.call(name, self.place, *(self.read(part, self.place) for part in parts))
        total = self.sum()
        if self.ahead:
            raise self.unexpected(self.ahead)
        return total

    def chain(self, symbols: Symbols, place: Symbol) -> str:
        signs = signs_in(symbols, *RELATIONS)
        if not signs:
            raise (symbols[0] if symbols else place).error("a relation such as \\le is missing")
        text, terms = "", []
        for side, sign in zip(split(symbols, RELATIONS), [*signs, None], strict=True):
            for each in side if text and sign else ():
                if each.is_sign("wedge", "vee"):
                    raise self.unexpected(each)
            reader = self.within(side, sign or signs[-1])
            self.scope.ended.clear()
            text += reader.whole().text + (f" {sign.text.replace(':=', '==')} " if sign else "")
            terms += reader.terms
        self.scope.units.note_terms(terms)
        return text

    def sum(self) -> Infix:
        total = self.term()
        self.terms.append(total.text)
        while self.sees("+", "-"):
            sign, term = self.operator().text, self.term()
            self.terms.append(term.text)
            total = Infix(f"{total.text} {sign} {term.at(PRODUCT)}", SUM)
        return total

    def term(self) -> Infix:
        total = self.signed()
        while (self.sees("*", "/") and not self.ends_term(self.position + 1)) or self.starts_factor():
            sign = self.operator() if self.sees("*", "/") else None
            if sign is None:
                self.refuse_beside(self.symbols[self.position - 1])
            start, factor = self.position, self.signed()
            self.note_factor(self.symbols[start : self.position])
            if sign is None or sign.text == "*":
                total = multiplied([total, factor])
            elif self.starts_factor():
                raise sign.error("a/bc may be (a/b)c or a/(bc); use \\frac or brackets")
            else:
                total = self.quotient(total, factor)
        return total

    def quotient(self, top: Infix, bottom: Infix) -> Infix:
        self.scope.units.note_divisor(bottom.text)
        return Infix(f"{top.at(PRODUCT)}/{bottom.at(POWER)}", PRODUCT)

    def note_factor(self, factor: Symbols) -> None:
        """A factor, other than the first, of the term being read."""

    def ends_term(self, position: int) -> bool:
        return False

    def starts_factor(self) -> bool:
        symbol = self.ahead
        return (
            symbol is not None
            and symbol.kind not in ("sign", "keyword")
            and not self.ends_term(self.position)
        )

    def is_event(self, symbols: Symbols) -> bool:
        """Whether the symbols are one bracket with a relation in it."""
        return any(
            one.is_sign(*RELATIONS) for each in symbols if each.kind == "bracket" for one in each.inside
        )

    def refuse_beside(self, before: Symbol) -> None:
        symbol = self.symbols[self.position]
        if (
            symbol.kind == "number"
            and not symbol.font
            and not (symbol.text == "1" and self.is_event(self.symbols[self.position + 1 :][:1]))
            and (before.kind == "number" or not (symbol.above or before.kind in ("frac", "bracket")))
        ):
            raise symbol.error(
                "a number cannot follow a factor; put \\cdot before it, or braces round a script"
            )
        if before.kind == "number" and not before.above:
            if symbol.kind == "frac" and all(outline(part).isdigit() for part in symbol.parts):
                raise symbol.error(
                    "this may be a mixed number or a product; put + or \\cdot before the fraction"
                )
            if (before.text, outline([symbol])) == ("1", "e"):
                raise symbol.error("write a power of ten as 10^{-9}")

    def signed(self) -> Infix:
        if not self.sees("+", "-"):
            return self.factor()
        sign, factor = self.operator().text, self.signed()
        if sign == "+":
            return factor
        if self.symbols[self.position - 1].kind == "frac" and factor.binding == PRODUCT:
            return Infix(f"-{factor.text}", PRODUCT)
        return Infix(f"-{factor.at(POWER)}", SIGNED)

    def factor(self) -> Infix:
        piece = self.atom()
        if self.sees("!"):
            mark = self.advance()
            if (
                self.sees("!")
                or mark.below
                or (piece.binding == POWER and not self.symbols[self.position - 2].is_bracket("()"))
            ):
                raise mark.error("it is unclear what this factorial is of; use brackets")
            self.needs_whole(piece)
            piece = self.raised(self.call("factorial", mark, piece), mark.above)
        return piece

    def needs_whole(self, piece: Infix) -> None:
        """Only sums of names settle their kind: `floor(x)` is whole for any x."""
        if "(" not in piece.text:
            self.scope.whole |= names_in(piece.text)

    def call(self, name: str, symbol: Symbol, *arguments: Infix) -> Infix:
        if self.scope.is_own(name):
            raise symbol.error(f"this needs the function {name}, which your own {name} hides; rename that")
        if name not in _ENTRYWISE and not (name in ("min", "max") and len(arguments) > 1):
            self.scope.require_limits()
        text = f"{name}({', '.join(each.text for each in arguments)})"
        if name in IN_NATS:
            self.scope.units.entropies.append(symbol)
            if self.scope.units.stated == "bits":
                return Infix(f"{text}/ln(2)", PRODUCT)
        return Infix(text)

    def raised(self, base: Infix, above: Symbols) -> Infix:
        if not above:
            return base
        first = above[0]
        if len(above) == 1 and first.is_bracket("()", "[]") and not first.above and len(first.inside) == 1:
            raise first.error(
                "a superscript in brackets may be an index or a power; write an index as a subscript"
            )
        exponent = self.read(above, first)
        self.scope.units.note_power(base.text, exponent.text)
        return Infix(f"{base.at(ATOM)}^{exponent.at(SIGNED)}", POWER)

    def atom(self) -> Infix:
        symbol = self.advance()
        if symbol.is_bracket("()", "[]") and (
            outline(symbol.below) == "+" or (outline(symbol.above) == "+" and not symbol.below)
        ):
            positive = self.call("max", symbol, self.read(symbol.inside, symbol), Infix("0"))
            return self.raised(positive, symbol.above if symbol.below else ())
        if symbol.below:
            raise symbol.below[0].error("a subscript is read only on a letter, a norm, a sum or a logarithm")
        return self.raised(self.unnamed(symbol), symbol.above)

    def unnamed(self, symbol: Symbol) -> Infix:
        if symbol.kind == "number" and symbol.font in ("", "upright"):
            return Infix(symbol.text)
        if symbol.is_sign("inf"):
            return Infix("inf")
        if symbol.kind == "bracket":
            return self.bracket(symbol)
        if symbol.kind not in ("frac", "binom", "root"):
            raise self.unexpected(symbol)
        if (
            symbol.kind == "frac"
            and {outline(part[:1]) for part in symbol.parts} == {"d"}
            and not self.scope.is_own("d")
        ):
            raise symbol.error("a derivative cannot be stated; if d is a variable, declare it")
        first = self.read(symbol.inside, symbol)
        if symbol.kind == "root" and not symbol.parts[1]:
            return self.call("sqrt", symbol, first)
        second = self.read(symbol.parts[1], symbol)
        if symbol.kind == "root":
            return Infix(f"{first.at(ATOM)}^(1/{second.at(POWER)})", POWER)
        if symbol.kind == "frac":
            return self.quotient(first, second)
        self.needs_whole(first)
        self.needs_whole(second)
        return self.call("binomial", symbol, first, second)

    def bracket(self, symbol: Symbol) -> Infix:
        if symbol.text == "angle":
            pair = self.arguments(symbol)
            if len(pair) != 2:
                raise symbol.error("angle brackets are read only as the inner product of two vectors")
            return self.call("dot", symbol, *pair)
        if symbol.text in ("(]", "[)"):
            raise symbol.error("an interval stands only after \\in")
        if symbol.text == "|":
            return self.between_bars(symbol)
        after_extreme = self.position > 1 and self.symbols[self.position - 2].text in ("min", "max")
        if symbol.text == "{}" and len(symbol.inside) == 1 and not after_extreme:
            raise symbol.error(
                "braces round one symbol may be a set or a fractional part; use round brackets"
            )
        if symbol.text == "[]" and len(symbol.inside) == 1 and not after_extreme:
            raise symbol.error(
                "[x] may be the integer part; write \\lfloor x \\rfloor, or use round brackets"
            )
        inner = self.read(symbol.inside, symbol)
        return self.call(symbol.text, symbol, inner) if symbol.text in ("floor", "ceil") else inner

    def between_bars(self, symbol: Symbol) -> Infix:
        scope, name = self.scope, self.scope.lone_name(symbol.inside)
        if name.endswith("_cal") and not scope.is_own(name):
            values = scope.declared[name[:-4]].range if scope.is_random(name[:-4]) else ""
            if not values.startswith("variables(1.."):
                letter = name[:-4]
                raise symbol.error(
                    f"the size of this set is unknown; declare `K in 1..inf, {letter} in variables(1..K)`, or `let "
                    f"{name} = ...`"
                )
            return Infix(values.removeprefix("variables(1..")[:-1], SUM)
        if name.endswith("_cal"):
            return Infix(name)
        if scope.is_random(name) and scope.letters & {"H", "I"}:
            raise symbol.error(
                f"|{name}| may be an absolute value or the size of an alphabet; write |\\mathcal{{{name}}}| for "
                "the size"
            )
        return self.call("abs", symbol, self.read(symbol.inside, symbol))

    def arguments(self, bracket: Symbol, signs: Sequence[str] = (",",)) -> list[Infix]:
        return [self.read(part, bracket) for part in split(bracket.inside, signs)]
