"""Conditions beside a formula, as declarations, hypotheses and definitions."""

from __future__ import annotations

import re

from workbench.language.latex.clauses import is_dashed_chain
from workbench.language.latex.context import Declared, names_in
from workbench.language.latex.spellings import RELATIONS
from workbench.language.latex.sums import Formulas
from workbench.language.latex.symbols import Symbol, Symbols, outline, refuse_scripts, signs_in, split
from workbench.precedence import ATOM

ORDERS = ("<", "<=", ">", ">=")
NATURALS = "naturals"
_COUNTING_LETTERS = ("n", "m", "k", "N")
_OFTEN_COUNTING = ("T", "K", "M", "t", "d", "i", "j")
"""These may count where they start from 1 or 2."""
_REALS = {"": "reals", ">= 0": "[0, inf)", "> 0": "(0, inf)", "+ +": "(0, inf)"}
_WHOLES = {"": "integers", ">= 0": "0..inf", "> 0": "1..inf", ">= 1": "1..inf", ">= 2": "2..inf"}


class Conditions(Formulas):
    def listed_array(self, symbols: Symbols) -> tuple[str, str] | None:
        """The name and size of `a_1, \\dots, a_n`."""
        parts = split(symbols, (",",))
        entries = [part[0] for part in parts if outline(part) != "..." and len(part) == 1]
        if (
            len(entries) != len(parts) - 1
            or len({each.text for each in entries}) != 1
            or any(each.above or not each.below for each in entries)
        ):
            return None
        ends = self.counted([part[0].below or part for part in parts], symbols[0])
        return (
            (self.scope.stem(entries[0]), ends[1]) if ends and ends[0] == "1" and ends[1] != "inf" else None
        )

    def values(self, symbols: Symbols, place: Symbol) -> str:
        """A set, as a range of the claim language."""
        if not symbols:
            raise place.error("a set should follow")
        if ends := self.whole_range(symbols):
            return "..".join(ends)
        first, last = symbols[0], symbols[-1]
        sign = outline(first.below)
        if first.font in ("blackboard", "bold") and outline(first.above) == "+":
            sign, last = "+", last.unraised
        if first.kind == "word" and len(symbols) == 2 and last.is_bracket("()"):
            inner = (
                self.values(last.inside, last)
                if first.text == "variables"
                else self.read(last.inside, last).text
            )
            element = f"{first.text}({inner})"
        elif len(symbols) > 1:
            raise symbols[1].error("this set is not known; use an interval, and hypotheses such as x \\ne 0")
        elif first.kind == "word" and not first.below:
            element = first.text
        elif first.font in ("blackboard", "bold") and first.text in ("R", "Z", "N"):
            element = self.number_set(first, sign)
        elif first.text == "Delta" and first.kind == "letter" and first.below:
            if signs_in(first.below, "-"):
                raise first.error(
                    "this may count the entries or the dimensions; write \\Delta_n for n entries"
                )
            element = f"distributions({self.limit(first.below, first)})"
        elif first.kind == "bracket" and not first.below and first.text in ("()", "[]", "(]", "[)", "{}"):
            counted = self.whole_range((first.bare,))
            inner = "..".join(counted) if counted else ", ".join(each.text for each in self.arguments(first))
            element = f"({inner})" if counted else f"{first.text[0]}{inner}{first.text[1]}"
        else:
            raise first.error(
                "this set is not known; use an interval, \\mathbb{R}, \\{1, \\dots, n\\} or \\Delta_n"
            )
        if not last.above:
            return element
        sizes = [self.read(part, last) for part in split(last.above, ("*",))]
        for each in sizes:
            self.needs_whole(each)
        element = f"({element})" if re.fullmatch(r"\d\.\.inf", element) else element
        return (
            f"{element}^{sizes[0].at(ATOM)}"
            if len(sizes) == 1
            else f"{element}^({', '.join(each.text for each in sizes)})"
        )

    def number_set(self, symbol: Symbol, sign: str) -> str:
        if symbol.text == "N":
            known = {"": NATURALS, "0": "0..inf", "+": "1..inf"} | {
                key: value for key, value in _WHOLES.items() if key
            }
        else:
            known = _REALS if symbol.text == "R" else _WHOLES
        if sign not in known:
            raise symbol.error(
                f"it is unclear whether this set holds 0; write \\mathbb{{{symbol.text}}}_{{\\ge 0}} or "
                f"\\mathbb{{{symbol.text}}}_{{>0}}"
            )
        return known[sign]

    def bounded_names(self, symbols: Symbols) -> dict[int, list[str]]:
        """In a chain such as `0 < x \\le y`, the sides that are names with no range yet, if each link has one."""
        signs = [each.text for each in signs_in(symbols, *RELATIONS)]
        if not signs or {sign[0] for sign in signs} not in ({"<"}, {">"}):
            return {}
        scope = self.scope

        def is_new(name: str, side: Symbols) -> bool:
            built_in = (
                name in ("e", "pi")
                or (name == "N" and self.is_built_in(name))
                or (scope.setting and (self.is_built_in(name) or scope.quantity(side)))
            )
            return not (scope.is_own(name) or built_in or scope.is_indexed(name.partition("_")[0]))

        sides = split(symbols, ORDERS)
        new = {
            at: names
            for at, side in enumerate(sides)
            if (names := self.scope.listed_names(side)) and all(is_new(each, side) for each in names)
        }
        if len(sides) == 2 and len(new) == 2:
            del new[1]
        if len(sides) == 3 and len(new) == 3:
            new = {1: new[1]}
        return new if all(at in new or at + 1 in new for at in range(len(signs))) else {}

    def bounds(
        self, symbols: Symbols, new: dict[int, list[str]], kind: str
    ) -> tuple[list[Declared], list[str]]:
        """The declarations that such a chain makes, and what they leave to be said as hypotheses."""
        signs = [each.text for each in signs_in(symbols, *ORDERS)]
        parts = split(symbols, ORDERS)
        sides = [new.get(at) or [self.read(part, symbols[0]).text] for at, part in enumerate(parts)]
        fresh = [at in new for at in range(len(sides))]
        if signs[0][0] == ">":
            sides, signs, fresh = sides[::-1], signs[::-1], fresh[::-1]
        declared, given = [], []
        # Going down from the top, `1 <= k <= n` gives n in 1..inf and k in 1..n.
        for at in (at for at in reversed(range(len(sides))) if fresh[at]):
            below = next((other for other in reversed(range(at)) if not fresh[other]), None)
            low = (
                ("-inf", False)
                if below is None
                else (sides[below][0], all("=" in each for each in signs[below:at]))
            )
            high = ("inf", False) if at == len(signs) else (sides[at + 1][0], "=" in signs[at])
            for name in sides[at]:
                given += (
                    [f"{name} {signs[at].replace('>', '<')} {other}" for other in sides[at + 1][1:]]
                    if at < len(signs)
                    else []
                )
                values, unsaid = self.between(name, low, high, kind, symbols[0])
                declared.append(Declared(name, values))
                given += unsaid
        return declared, given

    def between(
        self, name: str, low: tuple[str, bool], high: tuple[str, bool], kind: str, place: Symbol
    ) -> tuple[str, list[str]]:
        scope = self.scope
        if not (kind == "integers" or name in scope.whole):
            counts = name in _COUNTING_LETTERS or (
                name in _OFTEN_COUNTING and low in (("1", True), ("2", True))
            )
            if counts and kind != "reals":
                raise place.error(
                    f"is {name} a whole number or a real? Declare it, as `{name} in integers` or `{name} in reals`"
                )
            return f"{'(['[low[1]]}{low[0]}, {high[0]}{')]'[high[1]]}", []
        ends, unsaid = [], []
        for (end, closed), step in ((low, 1), (high, -1)):
            if re.fullmatch(r"-?\d+", end):
                ends.append(str(int(end) + step * (not closed)))
            elif end.endswith("inf"):
                ends.append(end)
            elif re.fullmatch(r"[\w +-]+", end) and all(map(scope.is_whole, names_in(end))):
                ends.append(end if closed else f"{end} {'+' if step > 0 else '-'} 1")
            else:
                ends.append("-inf" if step > 0 else "inf")
                unsaid.append(f"{name} {'>' if step > 0 else '<'}{'=' * closed} {end}")
        return "..".join(ends), unsaid

    def membership_as_hypotheses(self, subject: str, values: str, place: Symbol) -> list[str]:
        """For what has its range already, or is no name."""
        if values == "reals" or (values in ("integers", NATURALS) and self.scope.is_whole(subject)):
            return (
                [f"{subject} >= 0"]
                if values == NATURALS and self.scope.declared[subject].range[0] not in "012"
                else []
            )
        if subject in self.scope.declared and self.scope.declared[subject].range == values:
            return []
        ends = values.split("..") if self.scope.is_whole(subject) and ".." in values else []
        if len(ends) == 2:
            values = f"[{ends[0]}, {ends[1]}]"
        if not (interval := re.fullmatch(r"([(\[])([^,]*), ([^,]*)([)\]])", values)):
            raise place.error(f"{subject} has another range already; give it only one")
        opening, low, high, closing = interval.groups()
        return [
            f"{low} {'<=' if opening == '[' else '<'} " * (low != "-inf")
            + subject
            + f" {'<=' if closing == ']' else '<'} {high}" * (high != "inf")
        ] * ((low, high) != ("-inf", "inf"))

    def statement(self, symbols: Symbols) -> str:
        """An inequality, or a statement of independence."""
        first, last = symbols[0], symbols[-1]
        if first.kind == "word" and len(symbols) == 2 and last.is_bracket("()"):
            refuse_scripts(first)
            refuse_scripts(last)
            if first.text == "always":
                return f"always({self.chain(last.inside, last)})"
            if first.text in ("markov", "independent", "iid"):
                return self.dependence(first.text, split(last.inside, (",",)))
        if last.kind == "keyword" and last.text in ("independent", "iid"):
            return self.dependence(last.text, split(symbols[:-1], (",",)))
        if last.kind == "keyword" and last.text == "markov":
            symbols = symbols[:-1]
        related = signs_in(symbols, *RELATIONS)
        if not related and (len(links := split(symbols, ("->",))) > 2 or is_dashed_chain(symbols)):
            return self.dependence("markov", links if len(links) > 2 else split(symbols, ("-",)))
        if not related and len(pair := split(symbols, ("perp",))) == 2:
            second, *given = split(pair[1], ("mid", "|"))
            if len(given) < 2:
                return self.dependence("markov" if given else "independent", [pair[0], *given, second])
        return self.chain(symbols, first)

    def dependence(self, kind: str, groups: list[Symbols]) -> str:
        texts = []
        for group in groups:
            inside = group[0].inside if len(group) == 1 and group[0].is_bracket("()") else group
            for each in inside:
                if each.kind == "letter" and each.text[0].isupper() and not signs_in(inside, "+", "-", "*"):
                    self.scope.settle(self.scope.name(each), "variables")
            text = self.group(group)
            texts.append(f"({text})" if ", " in text else text)
        return f"{kind}({', '.join(texts)})"

    def defined_head(self, symbols: Symbols, others: Symbols) -> tuple[str, str] | None:
        """The name that `symbols` define, and "(", "[" or "" for its kind. `others` is the whole formula."""
        scope, sides = self.scope, split(symbols, ("==", ":="))
        if len(sides) != 2 or signs_in(symbols, *ORDERS) or not 0 < len(sides[0]) < 3:
            return None
        first = sides[0][0]
        if (
            first.kind not in ("letter", "word")
            or first.above
            or scope.name(first) in (*scope.declared, *scope.quantified)
        ):
            return None
        if len(sides[0]) == 2:
            parameters = (
                sides[0][1].is_bracket("()")
                and not sides[0][1].above
                and self.scope.listed_names(sides[0][1].inside)
            )
            return (scope.name(first), "(") if parameters else None
        stem, index = scope.stem(first), first.below[0].text if first.below else ""
        subscripts = set(re.findall(rf"(?<![\w]){re.escape(first.text)}_\{{([^}}]*)", outline(others)))
        counts = len(index) == 1 and index.isalpha() and not scope.is_own(index)
        runs = counts and (index in names_in(outline(sides[1])) or len(subscripts) > 1)
        if first.below and (runs or not scope.name(first) or scope.defined.get(stem) == "["):
            return stem, "["
        return scope.name(first), ""

    def definition(self, symbols: Symbols) -> str:
        scope, (left, right) = self.scope, split(symbols, ("==", ":="))
        stem = scope.stem(left[0])
        scope.ended.clear()
        if len(left) == 2:
            parameters = self.scope.listed_names(left[1].inside)
        else:
            parameters = (
                [each.text for each in left[0].below if each.kind == "letter"]
                if scope.defined.get(stem) == "["
                else []
            )
        hidden = {name: scope.declared.pop(name) for name in parameters if name in scope.declared}
        added = set(parameters) - scope.quantified
        scope.quantified |= added
        scope.parameters = set(parameters) if len(left) == 2 else set()
        head = (
            f"{scope.name(left[0])}({', '.join(parameters)})"
            if len(left) == 2
            else self.read(left, left[0]).text
        )
        body = self.read(right, left[0]).text
        scope.quantified -= added
        scope.declared |= hidden
        scope.parameters = set()
        return f"{head} = {body}"
