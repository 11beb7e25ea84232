"""Which function a name in a formula calls; divergences and entropies."""

from __future__ import annotations

import re
from dataclasses import replace

from workbench.claims import Node
from workbench.language.latex import spellings
from workbench.language.latex.averages import Averages, conditioned
from workbench.language.latex.context import names_in
from workbench.language.latex.names import LetterScope
from workbench.language.latex.symbols import Symbol, Symbols, outline, refuse_scripts, signs_in, split
from workbench.precedence import Infix

DIVERGENCES = spellings.by_spelling(
    KL="KL D D_{KL} D_{kl} d_{KL} calD Div",
    TV="TV d_{TV} D_{TV} delta_{TV} d_{tv}",
    JS="JS JSD D_{JS}",
    chi2="chi^{2} D_{chi^{2}}",
    hellinger2="Hel^{2}",
)
_BY_SYMBOL = {
    "Gamma": "gamma",
    "psi": "digamma",
    "Phi": "Phi",
    "W": "lambertw",
    "kl": "kl",
    **dict.fromkeys(("h_{b}", "H_{b}", "h_{2}", "H_{2}"), "hb"),
}
_MOMENTS = {"Var": "Var", "var": "Var", "V": "Var", "Cov": "Cov", "cov": "Cov"}
_BERNOULLI = re.compile("Ber(n(oulli)?)?")


def compact_outline(symbol: Symbol) -> str:
    return outline([symbol]).replace(" ", "")


def divergence_arguments(bracket: Symbol) -> list[Symbols]:
    """Split at ‖, at two bars or at a comma."""
    inside = bracket.inside
    for at in range(len(inside) - 1):
        if inside[at].is_sign("|", "mid") and inside[at + 1].is_sign("|", "mid"):
            return [inside[:at], inside[at + 2 :]]
    parts = split(inside, ("||", ",", ";"))
    return parts if len(parts) > 1 else split(inside, ("mid",))


def settle_kinds(scope: LetterScope, symbols: Symbols) -> None:
    """The arguments of a divergence are distributions, and capitals in H or I are random variables."""
    for symbol, bracket in zip(symbols, (*symbols[1:], None), strict=False):
        for part in (*symbol.parts, symbol.below, symbol.above):
            settle_kinds(scope, part)
        if (
            symbol.is_bracket("||")
            and compact_outline(replace(symbol, parts=(), above=())).upper() == "||_{TV}"
        ):
            for part in split(symbol.inside, ("-",)):
                scope.settle(scope.lone_name(part), "distributions")
        if bracket is None or not bracket.is_bracket("()", "[]") or scope.is_own(scope.name(symbol)):
            continue
        if compact_outline(symbol) in DIVERGENCES or (symbol.text == "D" and symbol.below):
            if len(parts := divergence_arguments(bracket)) == 2:
                for part in parts:
                    scope.settle(scope.lone_name(part), "distributions")
        elif compact_outline(symbol) in ("H", "I"):
            for part in split(bracket.inside, (",", ";", ":", "|", "mid", "wedge")):
                names = [scope.name(each) for each in part]
                if all(re.fullmatch(r"[A-Z](_\w+)?", name) for name in names) and not (
                    re.fullmatch(r"[PQ]( , [PQ])?", outline(bracket.inside))
                ):
                    for name in names:
                        scope.settle(name, "variables")


class FunctionReader(Averages):
    def named(self, symbol: Symbol) -> Infix:
        scope, name = self.scope, self.scope.name(symbol)
        if scope.defined.get(name) == "(" and not scope.index(name):
            if not self.sees_bracket("()", "[]") or outline(symbol.above).startswith("-"):
                raise symbol.error(f"{name} is a function; write {name}(...)")
            scope.require_limits()
            bracket = self.advance()
            refuse_scripts(bracket.unraised)
            text = ", ".join(each.text for each in self.arguments(bracket, (",", "||", ";")))
            return self.raised(self.raised(Infix(f"{name}({text})"), symbol.above), bracket.above)
        if (symbol.text == "P" and self.sees_event()) or symbol.text in ("Pr", "Prob"):
            return self.probability(symbol)
        if symbol.kind == "word" and symbol.text in spellings.PREFIX_FUNCTIONS and not scope.is_own(name):
            return self.prefixed(symbol)
        if symbol.text == "Var" and self.ahead and self.ahead.kind == "letter" and not scope.is_own(name):
            refuse_scripts(symbol)
            argument = self.argument(symbol)
            return self.call("Var", symbol, argument)
        if symbol.text == "E" and (
            symbol.font in ("bold", "blackboard", "upright")
            or (self.sees_bracket() and not symbol.below and not scope.is_own("E"))
        ):
            return self.expectation(symbol)
        if (
            self.sees_bracket()
            and not scope.is_own(name)
            and not scope.is_indexed(scope.stem(symbol))
            and (piece := self.known_call(symbol))
        ):
            return piece
        return super().named(symbol)

    def known_call(self, symbol: Symbol) -> Infix | None:
        bracket, plain = self.symbols[self.position], compact_outline(symbol.unraised)
        powered = compact_outline(symbol) not in DIVERGENCES
        key = plain if powered else compact_outline(symbol)
        key = "D" if key == "d" and signs_in(bracket.inside, "||") else key
        parts = divergence_arguments(bracket)
        if (
            key in ("O", "o", "calO", "Omega", "Theta", "omega", "O_tilde", "calO_tilde")
            and not bracket.spaced
        ):
            raise symbol.error(
                f"{symbol.text}(...) hides a constant; state the constant, or seek it with tighten"
            )
        if key in ("H", "I", "h") and not (key == "h" and bracket.spaced):
            if len(parts) == 2 and symbol.above and len(conditioned(bracket.inside)) == 1:
                raise symbol.error(
                    "Hellinger's distance is halved by some; write \\mathrm{Hel}^2 for the one that is not"
                )
            name, arguments = self.entropy(symbol, bracket)
        elif len(parts) == 2 and (key in DIVERGENCES or (symbol.text == "D" and symbol.below)):
            name = DIVERGENCES.get(key, "renyi")
            if name == "KL" and all(
                _BERNOULLI.fullmatch(outline(part[:1])) and len(part) == 2 for part in parts
            ):
                parts = [part[1:] for part in parts]
            arguments = [self.read(part, bracket) for part in parts]
            if name == "renyi":
                arguments.append(self.order(symbol))
            elif name == "KL" and not self.has_vector(arguments):
                name = "kl"
        elif symbol.text == "H" and symbol.below and self.has_vector(self.arguments(bracket)):
            name, arguments = "renyi_entropy", [*self.arguments(bracket), self.order(symbol)]
        elif key in _MOMENTS and (key != "V" or symbol.font == "blackboard"):
            name, arguments = _MOMENTS[key], [self.given(bracket)]
        elif key in _BY_SYMBOL and (key != "W" or symbol.font == "upright"):
            name, arguments = _BY_SYMBOL[key], [self.read(part, bracket) for part in parts]
            if key.endswith("{2}"):
                self.scope.units.doubt = "the subscript 2 may mean bits"
        elif symbol.kind == "word" and not isinstance(
            self.scope.vocabulary.get(self.scope.name(symbol), Node), Node | type
        ):
            name, arguments = self.scope.name(symbol), self.arguments(bracket)
        elif symbol.kind == "word" and key == "law":
            name, arguments = key, self.arguments(bracket)
        else:
            return None
        if powered and outline(symbol.above).startswith("-"):
            raise symbol.error(
                "this may be the inverse function or a reciprocal; write a reciprocal with \\frac"
            )
        return self.raised(
            self.applied(name, symbol, arguments, self.advance()), symbol.above if powered else ()
        )

    def has_vector(self, pieces: list[Infix]) -> bool:
        scope = self.scope
        scope.require_limits()
        rows = re.findall(r"(\w+)\[[^],]*\]", " ".join(each.text for each in pieces))
        if any(len(scope.sizes(name)) > 1 for name in rows):
            return True
        names = set(re.findall(r"\b[A-Za-z]\w*\b(?![\[(])", " ".join(each.text for each in pieces)))
        return any(
            scope.sizes(name)
            or name in scope.defined
            or name in scope.parameters
            or (not scope.is_own(name) and getattr(scope.vocabulary.get(name), "vector", False))
            for name in names
        ) or any("law(" in each.text for each in pieces)

    def order(self, symbol: Symbol) -> Infix:
        if outline(symbol.below) not in ("alpha", "beta", "lambda") and symbol.below[0].kind not in (
            "number",
            "frac",
        ):
            raise symbol.error("this subscript is not known; Renyi's order is \\alpha or a number")
        return self.read(symbol.below, symbol)

    def entropy(self, symbol: Symbol, bracket: Symbol) -> tuple[str, list[Infix]]:
        scope, sides = self.scope, conditioned(bracket.inside)
        groups = split(sides[0], (";", ":", "wedge") if symbol.text == "I" else (";", ":"))
        for each in bracket.inside:
            blocked = each.above and (each.below or not outline(each.above).isdigit())
            if blocked and scope.is_random(scope.name(each)):
                raise each.error(
                    "this may be a block of variables or a power; list the variables, or put the base in brackets"
                )
        if symbol.text == "I" and len(groups) == 1 and len(split(sides[0], (",",))) == 2:
            groups = split(sides[0], (",",))
        if len(groups) != (2 if symbol.text == "I" else 1):
            raise symbol.error("write entropy as H(X, Y \\mid Z), and mutual information as I(X; Y \\mid Z)")
        before = set(scope.missing)
        text = " | ".join(["; ".join(map(self.group, groups)), *map(self.group, sides[1:])])
        random = any(map(scope.is_random, names_in(text)))
        if random and symbol.text == "h":
            raise symbol.error(
                "h(X) is a differential entropy, and random variables here are finite; write H(X)"
            )
        if (
            random
            or symbol.text == "I"
            or len(sides) > 1
            or (any(each.random for each in scope.declared.values()) and names_in(text) & set(scope.defined))
        ):
            return symbol.text, [Infix(text)]
        if set(scope.missing) - before:
            raise symbol.error(
                f"{symbol.text}({text}) may be of a number, a distribution or a random variable; declare its "
                "letters, as in `p in [0, 1]` or `p in distributions`"
            )
        if len(split(sides[0], (",",))) > 1:
            raise symbol.error("this may be a cross entropy; write it as a sum")
        if symbol.text == "h" and not _is_probability(scope, text):
            raise symbol.error(
                "h(...) is not defined; add `let h(x) = ...`, or write h_b for the binary entropy"
            )
        return "entropy" if self.has_vector([Infix(text)]) else "hb", [Infix(text)]

    def norm(self, symbol: Symbol) -> Infix:
        if (
            outline(symbol.below).replace(" ", "").upper() == "TV"
            and len(pair := split(symbol.inside, ("-",))) == 2
        ):
            return self.call("TV", symbol, *(self.read(each, symbol) for each in pair))
        return super().norm(symbol)


def _is_probability(scope: LetterScope, text: str) -> bool:
    """Whether its letters are declared within [0, 1], as those of a binary entropy are."""
    ranges = [scope.declared[name].range if name in scope.declared else "" for name in names_in(text)]
    return all(re.fullmatch(r"[(\[]0, ?(1|1/2|0\.5)[)\]]", each) for each in ranges)
