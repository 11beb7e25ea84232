"""Expectations, probabilities and indicators in a formula."""

from __future__ import annotations

import re
from dataclasses import replace

from workbench.claims import PREDICTION
from workbench.language.latex import spellings
from workbench.language.latex.clauses import shares_bounds
from workbench.language.latex.context import names_in
from workbench.language.latex.elementary import ElementaryFunctions
from workbench.language.latex.expressions import multiplied
from workbench.language.latex.symbols import Symbol, Symbols, outline, signs_in, split, with_bars_paired
from workbench.precedence import Infix


def conditioned(symbols: Symbols) -> list[Symbols]:
    """Split at the bar that means `given`, if there is one."""
    lone = sum(each.is_sign("|") for each in symbols) == 1
    parts = split(symbols, ("mid", "|") if lone else ("mid",))
    if len(parts) > 2:
        raise symbols[0].error("there are two bars for `given`; separate the conditions by commas")
    return parts


class Averages(ElementaryFunctions):
    def atom(self) -> Infix:
        symbol = self.ahead
        if (
            symbol
            and (symbol.font in ("bold", "blackboard") or symbol.kind == "number")
            and symbol.text in ("1", "I")
            and not symbol.above
        ):
            self.advance()
            if symbol.below or self.sees_bracket():
                bracket = None if symbol.below else self.advance()
                held = (bracket,) if bracket else symbol.below
                inside = held[0].inside if len(held) == 1 and held[0].kind == "bracket" else held
                if signs_in(inside, *spellings.RELATIONS):
                    return self.applied(
                        "indicator", symbol, [self.event(inside, symbol)], bracket or symbol.bare
                    )
            self.position = self.symbols.index(symbol)
        return super().atom()

    def event(self, symbols: Symbols, place: Symbol) -> Infix:
        commas = tuple(
            replace(each, kind="sign", text=",") if (each.kind, each.text) == ("keyword", "and") else each
            for each in symbols
        )
        parts = split(commas, (",",))
        if signs_in(symbols, ",") and any(map(shares_bounds, parts, parts[1:])):
            raise place.error("both bounds may hold for both names; write each name's bounds in full")
        return Infix(" and ".join(self.chain(part, place) for part in parts))

    def sees_event(self) -> bool:
        return self.sees_bracket() and self.is_event(self.symbols[self.position :][:1])

    def group(self, symbols: Symbols) -> str:
        """Random variables taken together. Those with no values cannot be multiplied, so XY is the pair."""
        members = []
        for part in split(symbols, (",",)):
            names = [self.scope.lone_name((each,)) for each in part]
            if len(part) == 1 and part[0].is_bracket("()") and not (part[0].above or part[0].below):
                members.append(self.group(part[0].inside))
            elif len(part) > 1 and all(map(self.scope.is_random, names)):
                valueless = all(self.scope.declared[name].range == "variables" for name in names)
                if not (valueless or part[1].spaced):
                    raise part[0].error("this may be a pair or a product; put a comma or \\cdot between them")
                members.append((", " if valueless else "*").join(names))
            else:
                members.append(self.read(part, self.place).text)
        return ", ".join(members)

    def given(self, bracket: Symbol) -> Infix:
        """The inside of an expectation, a variance or a probability."""
        before = set(self.scope.missing)
        texts = [
            self.event(side, bracket).text
            if signs_in(side, *spellings.RELATIONS)
            else self.group(side)
            if at
            else ", ".join(self.read(part, bracket).text for part in split(side, (",",)))
            for at, side in enumerate(conditioned(bracket.inside))
        ]
        self.note_random(before, texts[0])
        return Infix(" | ".join(texts))

    def note_random(self, before: set[str], averaged: str) -> None:
        """`before` are the names that lacked a range before this average."""
        capitals = set(re.findall(r"\b[A-Z](?:_\w+)?\b(?!\()", averaged))
        if len(capitals) == 1 and not any(map(self.scope.is_random, names_in(averaged))):
            self.scope.averaged |= capitals
        for name in set(self.scope.missing) - before:
            if re.fullmatch(r"[A-Z](_\w+)?", name):
                self.suggest(name, "variables(reals)")

    def averaging(self, symbol: Symbol, general: str, in_prediction: str) -> str:
        predicts = self.scope.setting == PREDICTION
        if symbol.below and not (predicts and outline(symbol.below) in ("mu", "1 : n", "< t", "1 : t")):
            raise symbol.below[0].error(
                "an average is over the joint law of all the variables; drop the subscript, or condition with \\mid"
            )
        return in_prediction if predicts else general

    def probability(self, symbol: Symbol) -> Infix:
        if not self.sees_event() or symbol.above:
            raise symbol.error("a probability is of an inequality, as in \\Pr(X \\ge t)")
        bracket = self.advance()
        return self.applied(self.averaging(symbol, "Pr", "prob"), symbol, [self.given(bracket)], bracket)

    def expectation(self, symbol: Symbol) -> Infix:
        name = self.averaging(symbol, "E", "expect")
        if self.sees_bracket():
            bracket = self.advance()
            summed = any(
                each.is_sign("+", "-") for each in with_bars_paired(conditioned(bracket.inside)[0])[1:]
            )
            averaged = with_bars_paired(conditioned(bracket.inside)[0])
            single = len(averaged) == 1 and averaged[0].kind == "letter" and not averaged[0].above
            moment = outline(bracket.above).startswith(("1 /", "frac")) and averaged and averaged[-1].above
            if bracket.above and (summed or not (single or moment or bracket.text == "[]")):
                raise bracket.error(
                    "the power may be inside the expectation or outside; write \\mathbb{E}[(X)^2] or (\\mathbb{E}[X])^2"
                )
            if bracket.text == "()" and self.sees_bracket("()") and not self.symbols[self.position].spaced:
                raise bracket.error("it is unclear how far the expectation reaches; use square brackets")
            return self.raised(self.applied(name, symbol, [self.given(bracket)], bracket), symbol.above)
        before = set(self.scope.missing)
        factors = [self.factor()]
        while self.starts_factor() and self.symbols[self.position].text not in ("E", "P", "Pr", "Var"):
            factors.append(self.factor())
        rest = self.symbols[self.position + 1 : self.position + 2]
        conditional = self.starts_factor() and any(
            each.kind == "bracket" and len(conditioned(each.inside)) > 1 for each in rest
        )
        if conditional or (self.sees("*", "/") and any(map(self.scope.is_random, names_in(outline(rest))))):
            raise symbol.error("it is unclear how far the expectation reaches; use square brackets")
        self.note_random(before, multiplied(factors).text)
        return self.raised(self.call(name, symbol, multiplied(factors)), symbol.above)
