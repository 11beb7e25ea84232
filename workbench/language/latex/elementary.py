"""Logarithms, and the other functions whose argument needs no brackets, and how far each reaches."""

from __future__ import annotations

import re

from workbench.language.latex import spellings
from workbench.language.latex.expressions import multiplied
from workbench.language.latex.letters import Letters
from workbench.language.latex.symbols import Symbol, outline, refuse_scripts, split
from workbench.precedence import Infix

_LOGARITHMS = ("ln", "log", "lg")


class ElementaryFunctions(Letters):
    def sees_bracket(self, *kinds: str) -> bool:
        return self.ahead is not None and self.ahead.is_bracket(*(kinds or ("()", "[]", "{}")))

    def applied(self, name: str, symbol: Symbol, arguments: list[Infix], bracket: Symbol) -> Infix:
        refuse_scripts(bracket.unraised)
        return self.raised(self.call(name, symbol, *arguments), bracket.above)

    def prefixed(self, symbol: Symbol) -> Infix:
        name = spellings.PREFIX_FUNCTIONS[symbol.text]
        if symbol.above and (symbol.above[0].kind in ("sign", "bracket") or name == "exp"):
            raise symbol.above[0].error(
                f"this may be a power of \\{symbol.text}, an inverse or an iterate; write (\\{symbol.text} x)^k"
            )
        if symbol.below and name != "log":
            refuse_scripts(symbol.unraised)
        following = self.symbols[self.position : self.position + 2]
        if (
            name == "ln"
            and re.fullmatch(r"Gamma \(\)<.*>", outline(following))
            and not self.scope.is_own("Gamma")
        ):
            self.position += 2
            self.refuse_reach(symbol, following[0])
            self.scope.units.natural = self.scope.units.shows_nats = True
            return self.raised(
                self.call("lgamma", symbol, self.read(following[1].inside, symbol)), symbol.above
            )
        argument = self.argument(symbol)
        if name in _LOGARITHMS:
            piece = self.logarithm(symbol, argument)
        elif name in spellings.COMPOSED:
            piece = Infix(spellings.COMPOSED[name].format(argument.text))
        else:
            self.scope.units.exponential |= name == "exp"
            piece = self.call(name, symbol, argument)
        return self.raised(piece, symbol.above)

    def logarithm(self, symbol: Symbol, argument: Infix) -> Infix:
        units, base = self.scope.units, self.read(symbol.below, symbol) if symbol.below else None
        if symbol.text == "lg":
            raise symbol.error("\\lg may be to base 2 or to base 10; write \\log_2 or \\log_{10}")
        if symbol.text == "log" and base is None:
            units.logs.append(symbol)
            if argument.text == "e":
                units.doubt = "the formula has \\log e"
            return self.call("log2" if units.stated == "bits" else "ln", symbol, argument)
        if base is None or base.text == "e":
            units.natural = True
            units.shows_nats |= argument.text != "2"
            return self.call("ln", symbol, argument)
        units.doubt = f"the formula also has a logarithm to base {base.text}"
        if base.text == "2":
            return self.call("log2", symbol, argument)
        return Infix(f"({self.call('ln', symbol, argument).text}/ln({base.text}))")

    def argument(self, function: Symbol) -> Infix:
        """Of a function such as \\ln: a bracket, or else one factor, where nothing after it could belong to it too."""
        command = f"\\{function.text}"
        if self.sees_bracket():
            bracket = self.advance()
            if bracket.above or bracket.below or self.sees("!"):
                raise bracket.error(
                    f"what follows the bracket may apply before {command} or after; write ({command} x)^2 or "
                    f"{command}(x^2)"
                )
            if (
                function.text in _LOGARITHMS
                and bracket.text == "()"
                and len(split(bracket.inside, ("+", "-"))) > 1
                and self.sees_bracket("()")
                and not self.symbols[self.position].spaced
                and not any(map(_is_operator, self.symbols[self.position].inside))
            ):
                raise function.error(
                    f"{command} may reach over both brackets; add brackets round them, or \\cdot between them"
                )
            return self.read(bracket.inside, bracket)
        first, piece = self.ahead, self.signed()
        assert first
        following = self.ahead
        periodic = function.text not in (*_LOGARITHMS, "exp")
        if (
            first.kind == "number"
            and following
            and following.kind == "letter"
            and not following.spaced
            and (periodic or following.text == "pi")
        ):
            piece = multiplied([piece, self.factor()])
        elif piece.text == "1" and self.sees("/") and not periodic:
            self.operator()
            piece = self.quotient(piece, self.factor())
        self.refuse_reach(function, first)
        return piece

    def refuse_reach(self, function: Symbol, argument: Symbol) -> None:
        """Only another function such as \\ln ends any argument; a sum or an average ends a plain one."""
        if not (self.sees("/") or self.starts_factor()):
            return
        for each in self.symbols[self.position + self.sees("/") :][:1]:
            if each.kind == "word" and each.text in spellings.PREFIX_FUNCTIONS:
                return
            if _is_operator(each) and not self.sees("/") and not _is_operator(argument):
                return
        raise function.error(f"it is unclear how far \\{function.text} reaches; put its argument in brackets")


def _is_operator(symbol: Symbol) -> bool:
    return symbol.kind == "word" or (symbol.text in ("E", "P") and bool(symbol.font))
