"""One statement in LaTeX, as claims in the claim language."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from workbench.claims import PREDICTION, VECTORS, Claim
from workbench.errors import InputError, LimitError
from workbench.language.latex.clauses import (
    Clause,
    clauses,
    is_bound,
    is_condition,
    statements,
    with_italic_words,
)
from workbench.language.latex.conditions import ORDERS
from workbench.language.latex.context import Context, Declared, names_in
from workbench.language.latex.functions import settle_kinds
from workbench.language.latex.names import BoundIndex
from workbench.language.latex.quantifiers import Quantifiers, untyped
from workbench.language.latex.scanner import read_symbols
from workbench.language.latex.spellings import RELATIONS
from workbench.language.latex.sums import Limits
from workbench.language.latex.symbols import Symbols, every_symbol, outline, signs_in, split, with_bars_paired
from workbench.language.latex.tokens import TexToken
from workbench.language.latex.units import Units
from workbench.language.parsing import parse_claim
from workbench.limits import CLAIM_CHARACTERS, CLAIM_DEPTH

_NOTHING = Context()
_MOST_HYPOTHESES = 1000


def read_claims(
    tokens: Sequence[TexToken],
    context: Context,
    shared: Context = _NOTHING,
    *,
    constant: str | None = None,
    setting: str | None = None,
    broken_anywhere: bool = False,
) -> list[Claim]:
    """The claims of a formula whose macros are expanded. Of `shared`, each takes only what it uses."""
    if len(tokens) > CLAIM_CHARACTERS:
        raise tokens[0].error(f"the formula passes the limit of {CLAIM_CHARACTERS:,} symbols", LimitError)
    whole = shared.overridden_by(context)
    try:
        symbols = with_italic_words(read_symbols(tokens), {each.name for each in whole.declared})
        rows = statements(symbols, broken_anywhere=broken_anywhere)
        if not rows:
            raise tokens[0].error("there is no formula here")
        _refuse_conditions_of_one_row(rows)
        kept, claims = context if len(rows) == 1 else _NOTHING, []
        for row in rows:
            own, units = _row_claims(row, whole, kept, constant, setting)
            if units.is_open and all(each.setting == VECTORS for each in own):
                in_bits = _row_claims(row, replace(whole, unit="bits"), kept, constant, setting)[0]
                own = list(map(units.with_second_reading, own, in_bits))
            claims += own
    except RecursionError:
        raise tokens[0].error(
            f"the formula is nested past the limit of {CLAIM_DEPTH // 2} deep", LimitError
        ) from None
    return claims


def _row_claims(
    row: Symbols, whole: Context, kept: Context, constant: str | None, setting: str | None
) -> tuple[list[Claim], Units]:
    translation = _Translation(row, whole, constant, setting)
    claims = [_parsed(text, row[0].token, constant, setting) for text in translation.texts(kept)]
    return claims, translation.scope.units


def _parsed(text: str, place: TexToken, constant: str | None, setting: str | None) -> Claim:
    try:
        return parse_claim(text, constant=constant, setting=setting)
    except InputError as error:
        cause = LimitError if isinstance(error, LimitError) else InputError
        where = f"{place.source.file}:{place.source.line(place.offset)}: " if place.source.file else ""
        raise cause(f"{where}read as `{text}`: {error}") from None


def _refuse_conditions_of_one_row(rows: list[Symbols]) -> None:
    for row in rows if len(rows) > 1 else ():
        if all(is_bound(each.symbols) for each in clauses(row)) and not any(each.below for each in row):
            raise row[0].error(
                "this line may be a claim or a condition on the others; put `for` before a condition"
            )
    conditional = [any(each.role != "claim" for each in clauses(row)) for row in rows]
    if any(conditional) and not all(conditional):
        raise rows[conditional.index(True)][0].error(
            "this line's conditions may hold for the other lines too; repeat them on each line"
        )


class _Translation(Quantifiers):
    def texts(self, kept: Context) -> list[str]:
        """`kept` is the part of the context that belongs to each claim, used or not."""
        scope, reader = self.scope, self.reader
        self._choose_setting()
        stated = self._quantified_statements()
        others = [each for each in self.clauses if each.role != "claim" and each not in self.absorbed]
        bounding = self._register(others)
        definitions = self._definitions([each for each in others if each not in bounding])
        self._choose_setting(by_letters=False)
        for each in self.clauses:
            parameters = (
                self.scope.listed_names(each.symbols[1].inside)
                if each in definitions and each.symbols[1].parts
                else []
            )
            with scope.binding(*map(BoundIndex, parameters)):
                settle_kinds(scope, each.symbols)
        rest = [
            each
            for each in others
            if each not in definitions and each not in bounding and not self._declares(each)
        ]
        self._choose_setting()
        conclusions = [
            each for each in self.clauses if each.role == "claim" or (each in rest and self._is_claimed(each))
        ]
        for each in rest:
            if each not in conclusions:
                self.given += self._hypotheses(each, stated.get(each, []))
        scope.free.clear()
        chains = [self._stated(each.symbols, stated.get(each, [])) for each in conclusions]
        lets = tuple(reader.definition(each.symbols) for each in definitions)
        claimed = set(scope.free)
        self._declare_bounded(bounding)
        self._quantify_hypotheses(claimed)
        for name in scope.averaged & scope.quantified & scope.declared.keys():
            if not (scope.sizes(name) or scope.is_random(name)):
                scope.declared[name] = Declared(name, f"variables({scope.declared[name].range})")
        sizes = [size for each in scope.declared.values() for size in each.sizes]
        for size in (each for each in sizes if each.isalpha() and each != "N"):
            scope.settle(size, "1..inf")
        scope.refuse_missing()
        scope.units.refuse_doubt()
        if scope.setting == PREDICTION and scope.units.stated == "bits":
            raise self.symbols[0].error("prediction's quantities are in nats")
        whole = Context(
            scope.setting,
            lets=(*self.context.lets, *lets),
            declared=(*self.widenings, *scope.declared.values()),
            given=(*self.context.given, *self.given),
        )
        own = {each.name for each in self.context.declared} - {each.name for each in kept.declared}
        needed = names_in(*kept.given, *self.given, *lets) | (
            scope.declared.keys() - own if len(chains) == 1 else set()
        )
        return [whole.needed_by(needed | names_in(chain)).claim(chain) for chain in chains]

    def _quantify_hypotheses(self, claimed: set[str]) -> None:
        """An index that only the hypotheses use is theirs: they hold at each of its values, not at just one."""
        scope = self.scope
        for name, declared in reversed(list(scope.declared.items())):
            using = [each for each in self.given if name in names_in(each) and f" for {name} in " not in each]
            indexed = [name in names_in(*re.findall(r"\w\[([^]]*)", each)) for each in using]
            elsewhere = names_in(
                *self.context.given, *self.context.lets, *(each.range for each in scope.declared.values())
            )
            if name in claimed | elsewhere or not (declared.whole and any(indexed)):
                continue
            first = next(
                (
                    each.symbols
                    for each in self.clauses
                    if each.role != "claim" and name in map(scope.stem, every_symbol(each.symbols))
                ),
                (),
            )
            # A range that comes first may be that of the whole claim, so that one value would be enough.
            leads = declared in self.context.declared or name in (scope.name(each) for each in first)
            if leads or not all(indexed) or ".." not in declared.range:
                raise self.symbols[0].error(
                    f"the hypothesis may hold for one {name} or for all; put the range of {name} directly after it"
                )
            self.given = [f"all({each} for {declared})" if each in using else each for each in self.given]
            del scope.declared[name]

    def _is_claimed(self, clause: Clause) -> bool:
        """An inequality that is no plain bound, after a comma or among the ranges, may be a claim or a hypothesis."""
        if (clause.role in ("if", "where") and not self._has_two_cases()) or self._is_plain(clause):
            return False
        if (clause.leads and not self._has_two_cases()) or self.clauses.index(clause) < self._main():
            return False
        if clause.role == "beside" and self.context.separately:
            return True
        fix = "`% workbench: separately`" if clause.place.token.source.file else "`and`"
        raise clause.place.error(
            f"this may be a second claim or a hypothesis; put `if` before a hypothesis, or use {fix} for a claim"
        )

    def _has_two_cases(self) -> bool:
        """As in `A if x > 0, B if x < 0`."""
        leading = [
            each.role for each in self.clauses[self._main() :] if each.leads and each.role in ("if", "for")
        ]
        return len(leading) > len(set(leading))

    def _is_plain(self, clause: Clause) -> bool:
        """A set, a statement of independence, or bounds on variables."""
        if not clause.has(*RELATIONS):
            return True
        scope, symbols = self.scope, untyped(clause.symbols)[0]
        letters = [each for each in symbols if each.kind == "letter"]
        if any(scope.name(each) in scope.defined or scope.quantity((each,)) for each in letters):
            return False
        named = all(
            self.scope.listed_names(side) or outline(side).isdigit() for side in split(symbols, RELATIONS)
        )
        return is_bound(symbols) or (clause.role != "beside" and named)

    def _hypotheses(self, clause: Clause, indices: list[Limits]) -> list[str]:
        scope, reader = self.scope, self.reader
        symbols, kind = untyped(clause.symbols)
        if not is_condition(symbols):
            if not (names := self.scope.listed_names(symbols)) or clause.role not in ("all", "for"):
                raise clause.place.error("this states nothing; a relation such as \\le is missing")
            for name in names:
                rival = scope.setting == PREDICTION and name in ("rho", "Theta_rho", "Lambda_rho")
                if not (scope.is_own(name) or rival):
                    scope.lacks(name, clause.place)
            return []
        names, ends = self._counted(clause)
        if kind == "integers" and not all(
            map(scope.is_whole, self.scope.listed_names(split(symbols, (*ORDERS, "in"))[0]))
        ):
            raise clause.place.error("this is said to be whole, but is declared as a real")
        if (
            not indices
            and not clause.has("in")
            and not ends
            and len(free := reader.free_indices(symbols)) == 1
        ):
            arrays = [
                each
                for each in every_symbol(symbols)
                if outline(each.below) == free[0] and each.kind == "letter"
            ]
            indices = [(free[0], "", "")] if all(scope.sizes(scope.stem(each)) for each in arrays) else []
        if clause.has("in") or ends:
            left, right = split(symbols, ("in", "=="))[:2]
            values = "..".join(ends) if ends else reader.values(right, clause.place)
            subjects = [self._subject(part, indices) for part in self._members(left)]
            return [
                each
                for subject in subjects
                for each in reader.membership_as_hypotheses(subject, values, clause.place)
            ]
        if not clause.has(*RELATIONS):
            return [reader.statement(symbols)]
        self._refuse_lengths(symbols)
        rows: list[Symbols] = [()]
        signs = [(each,) for each in signs_in(symbols, *RELATIONS)]
        for side, sign in zip(split(symbols, RELATIONS), [*signs, ()], strict=True):
            members = self._members(side)
            if len(members) > 1 and not self.scope.listed_names(side):
                raise clause.place.error("a comma cannot stand here; join hypotheses with `and`")
            rows = [(*row, *member, *sign) for row in rows for member in members]
            if len(rows) > _MOST_HYPOTHESES:
                raise clause.place.error(f"this makes more than {_MOST_HYPOTHESES} hypotheses", LimitError)
        return [self._stated(row, indices, hypothesis=True) for row in rows]

    def _refuse_lengths(self, symbols: Symbols) -> None:
        """In a hypothesis, |x| of a vector may be its length, or the size of each entry."""
        for bars in with_bars_paired(symbols) if "entrywise" not in outline(self.symbols) else ():
            if bars.is_bracket("|") and any(
                not each.below and self.scope.sizes(self.scope.name(each)) for each in bars.inside
            ):
                raise bars.error(
                    "this may be a vector's length or the size of each entry; write \\|x\\|_2 or |x_i|"
                )

    def _members(self, symbols: Symbols) -> list[Symbols]:
        if array := self.reader.listed_array(symbols):
            if self.scope.sizes(array[0]) != [array[1]]:
                raise symbols[0].error(f"declare {array[0]} as a vector of {array[1]} entries")
            return [(symbols[0].bare,)]
        return split(symbols, (",",))

    def _subject(self, symbols: Symbols, indices: list[Limits]) -> str:
        """What is said to lie in a set. `a_i` stands for all the entries of a."""
        if (
            len(symbols) == 1
            and not symbols[0].above
            and len(self.reader.free_indices(symbols)) == 1
            and self.scope.sizes(self.scope.stem(symbols[0]))
        ) and all(
            not low or (low, high) == ("1", self.scope.sizes(self.scope.stem(symbols[0]))[0])
            for _, low, high in indices
        ):
            symbols = (symbols[0].bare,)
        return self.reader.read(symbols, self.symbols[0]).text

    def _stated(self, symbols: Symbols, indices: list[Limits], *, hypothesis: bool = False) -> str:
        self.scope.ended.clear()
        if not indices:
            return self.reader.statement(symbols)
        for name in names_in(*(end for _, *ends in indices for end in ends)) - {
            name for name, _, _ in indices
        }:
            if re.fullmatch(r"[A-Za-z]", name):
                self.reader.variable(symbols[0], name)
                self.scope.whole.add(name)
        text = self.reader.over(
            symbols[0], indices, lambda: self.reader.statement(symbols), vectors=hypothesis
        )
        return f"all({text})" if re.search(r" for \w+ in [^()]*(\([^()]*\)[^()]*)*$", text) else text
