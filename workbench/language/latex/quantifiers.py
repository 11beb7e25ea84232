"""Which names the conditions of a statement declare or define, and with what ranges."""

from __future__ import annotations

import re

from workbench.claims import PREDICTION
from workbench.language.latex.clauses import Clause, clauses, is_condition
from workbench.language.latex.conditions import NATURALS, ORDERS, Conditions
from workbench.language.latex.context import Context, Declared, names_in
from workbench.language.latex.names import LetterScope
from workbench.language.latex.sums import Limits
from workbench.language.latex.symbols import Symbols, every_symbol, outline, split


class Quantifiers:
    """The first half of a translation. It fills the scope, in which the statements are then read."""

    def __init__(self, symbols: Symbols, context: Context, constant: str | None, setting: str | None) -> None:
        for each in symbols:
            if each.kind == "keyword" and each.text.startswith("in "):
                context += Context.read(each.text)
        self.symbols, self.context, self.constant = symbols, context, constant
        self.scope = LetterScope(context, symbols)
        self.scope.quantified.update(filter(None, [constant]))
        self.reader = Conditions(self.scope, (), symbols[0])
        self.clauses = clauses(symbols)
        self.given: list[str] = []
        self.widenings = [each for each in context.declared if "measures" in each.range]
        self.of_instance = setting
        self.registered = False
        self.absorbed: list[Clause] = []
        """The quantifiers that belong to one statement."""
        self.members: dict[Clause, list[str]] = {}
        """The clauses that put new names in a set."""

    def _choose_setting(self, *, by_letters: bool = True) -> None:
        scope = self.scope
        widened = self.widenings or any(each.text in ("semimeasures", "measures") for each in self.symbols)
        spoken = names_in(*self.context.given, *self.context.lets) & {"E_mu", "E_xi", "L_mu", "L_xi"}
        if not scope.setting and (
            widened
            or self.of_instance == PREDICTION
            or (self.registered and (spoken or scope.shows_prediction(self.symbols, by_letters=by_letters)))
        ):
            scope.setting = PREDICTION

    def _quantified_statements(self) -> dict[Clause, list[Limits]]:
        """A statement followed by `for all k in {1, ..., n}`, or by `for all i`, holds at each of those indices."""
        found: dict[Clause, list[Limits]] = {}
        subject = None
        for at, clause in enumerate(self.clauses):
            indices = self._indices(clause) if subject and clause.role in ("all", "for", "beside") else []
            if subject and indices and self._binds(subject, clause, indices):
                found.setdefault(subject, []).extend(indices)
                self.absorbed.append(clause)
                continue
            subject = (
                clause
                if clause.role in ("claim", "if") or any(each.below for each in clause.symbols)
                else None
            )
            if clause.role == "all" and at > self._main() and self.clauses[at - 1].role == "if":
                raise clause.place.error(
                    "`for all` may belong to the hypothesis or to the whole claim; put it first"
                )
        return found

    def _binds(self, subject: Clause, quantifier: Clause, indices: list[Limits]) -> bool:
        """Otherwise the indices are variables of the whole claim."""
        names = {name for name, _, _ in indices}
        if not names <= names_in(outline(subject.symbols)) or any(map(self.scope.is_own, names)):
            return False
        if subject.role != "claim" or not indices[0][1]:
            return True
        roles = [*(each.role for each in self.clauses[1:]), ""]
        others = (
            each
            for each, then in zip(self.clauses, roles, strict=True)
            if "all" not in (each.role, then) and each not in self.absorbed
        )
        return quantifier.role == "all" and not names & names_in(
            *self.context.given, *(outline(each.symbols) for each in others)
        )

    def _main(self) -> int:
        return next(at for at, each in enumerate(self.clauses) if each.role == "claim")

    def _indices(self, clause: Clause) -> list[Limits]:
        if not is_condition(clause.symbols):
            subscripts = names_in(*(outline(each.below) for each in every_symbol(self.symbols)))
            names = self.scope.listed_names(clause.symbols)
            return [(name, "", "") for name in names] if subscripts.issuperset(names) else []
        names, ends = self._counted(clause)
        return [(name, *ends) for name in names] if ends and ends[1] != "inf" else []

    def _counted(self, clause: Clause) -> tuple[list[str], tuple[str, str] | None]:
        """The names and ends of `k \\in [n]` or `k = 1, \\dots, n`."""
        sides = split(clause.symbols, ("in", "=="))
        if len(sides) != 2 or not (names := self.scope.listed_names(sides[0])):
            return [], None
        with self.scope.unchecked():
            if clause.has("in"):
                return names, self.reader.whole_range(sides[1])
            return names, self.reader.counted(split(sides[1], (",",)), clause.place)

    def _register(self, others: list[Clause]) -> dict[Clause, dict[int, list[str]]]:
        """Note which names the conditions declare. Returns the chains that bound new names."""
        scope, reader = self.scope, self.reader
        for clause in others:
            if clause.has("in") or self._counted(clause)[1]:
                names = self.scope.listed_names(untyped(split(clause.symbols, ("in", "=="))[0])[0])
                if names and not any(
                    scope.is_own(each) or scope.is_indexed(each.partition("_")[0]) for each in names
                ):
                    self.members[clause] = names
                    scope.quantified.update(names)
        for clause, names in self.members.items():
            ends = self._counted(clause)[1]
            values = "..".join(ends) if ends else None
            with scope.unchecked():
                values = values or reader.values(split(clause.symbols, ("in",))[1], clause.place)
            if "measures" in values:
                scope.quantified -= set(names)
            else:
                scope.declared.update({name: Declared(name, values) for name in names})
        self.registered = True
        bounding = {}
        for clause in others:
            symbols = untyped(clause.symbols)[0]
            if (
                clause in self.members
                or clause.has("in")
                or (clause.role == "if" and not self.context.setting and scope.shows_prediction(self.symbols))
            ):
                continue
            if scope.setting == "" and clause.role == "beside" and scope.shows_prediction(symbols):
                continue
            if (
                not is_condition(symbols)
                and untyped(clause.symbols)[1]
                and (names := self.scope.listed_names(symbols))
            ):
                self.members[clause] = names
                scope.declared.update({name: Declared(name, untyped(clause.symbols)[1]) for name in names})
            elif array := next(filter(None, map(reader.listed_array, split(symbols, ORDERS))), None):
                self._declare_array(clause, *array)
            elif new := reader.bounded_names(symbols):
                bounding[clause] = new
                scope.quantified.update(name for names in new.values() for name in names)
        return bounding

    def _declare_array(self, clause: Clause, name: str, size: str) -> None:
        """From `a_1, \\dots, a_n > 0`."""
        reader, symbols = self.reader, untyped(clause.symbols)[0]
        if self.scope.is_own(name):
            return
        at = [bool(reader.listed_array(side)) for side in split(symbols, ORDERS)].index(True)
        if not clause.has(*ORDERS):
            return
        (declared,), _ = reader.bounds(symbols, {at: [name]}, "reals")
        self.scope.declared[name] = Declared(
            name, f"{declared.range}^({size})" if " " in size else f"{declared.range}^{size}"
        )
        self.members[clause] = []

    def _definitions(self, others: list[Clause]) -> list[Clause]:
        found = []
        for clause in sorted(
            others, key=lambda each: not (each.place.below and each.place.below[0].kind == "letter")
        ):
            defines = clause.role == "where" or clause.has(":=")
            if (
                defines
                and clause not in self.members
                and (head := self.reader.defined_head(clause.symbols, self.symbols))
            ):
                self.scope.defined[head[0]] = head[1]
                found.append(clause)
        return [each for each in others if each in found]

    def _declares(self, clause: Clause) -> bool:
        """Whether it gives new names a set. Its own names are checked here, now that all are known."""
        scope, reader = self.scope, self.reader
        if (
            clause.has("in")
            and clause not in self.members
            and (array := reader.listed_array(split(clause.symbols, ("in",))[0]))
        ) and not scope.is_own(array[0]):
            values = reader.values(split(clause.symbols, ("in",))[1], clause.place)
            scope.declared[array[0]] = Declared(
                array[0], f"({values})^({array[1]})" if ".." in values else f"{values}^({array[1]})"
            )
            return True
        if clause not in self.members:
            return False
        if clause.has("in"):
            self._choose_setting()
            values = reader.values(split(clause.symbols, ("in",))[1], clause.place)
            conditions = " ; ".join(outline(each.symbols) for each in self.clauses if each.role != "claim")
            if values == NATURALS and all(
                re.search(rf"(^|; ){name} (>= [1-9]|> [0-9])", conditions) for name in self.members[clause]
            ):
                values = "0..inf"
            if values.startswith(NATURALS):
                name = self.members[clause][0]
                raise clause.place.error(
                    f"the naturals may start at 0 or at 1; declare `{name} in 0..inf` or `{name} in 1..inf`"
                )
            for name in self.members[clause]:
                if "measures" in values:
                    self.widenings.append(Declared(name, values))
                else:
                    scope.declared[name] = Declared(name, values)
        return True

    def _declare_bounded(self, bounding: dict[Clause, dict[int, list[str]]]) -> None:
        for clause, new in bounding.items():
            symbols, kind = untyped(clause.symbols)
            if kind == "integers":
                self.scope.whole.update(name for names in new.values() for name in names)
            declared, given = self.reader.bounds(symbols, new, kind)
            self.scope.declared.update({each.name: each for each in declared})
            self.given += given


def untyped(symbols: Symbols) -> tuple[Symbols, str]:
    """Less a word such as `integers` before or after, and that word."""
    kinds = [
        each
        for each in symbols[:1] + symbols[-1:]
        if each.kind == "keyword" and each.text in ("reals", "integers")
    ]
    return tuple(each for each in symbols if each not in kinds), kinds[0].text if kinds else ""
