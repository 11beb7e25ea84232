"""What is said beside a formula, by `--for` or a `% workbench` comment, in the claim language."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from workbench.claims import VECTORS
from workbench.claims.declarations import InequalityRange, listed_declarations
from workbench.claims.grammar import NAME, ClaimText, claim_text, plain_name, split_commas
from workbench.claims.reader import Reader
from workbench.errors import InputError, located
from workbench.language.registry import vocabulary

_OPENING = re.compile(r"\s*(?:in\s+(\w+)|(separately)\b|let\s+([^;]*?)(?=;|\s+given\b|$))\s*[:;,]?")
_BRACKETED = r"\((?:[^()]|\([^()]*\))*\)"


def names_in(*texts: str) -> set[str]:
    return {plain_name(name) for text in texts for name in re.findall(NAME, text)}


class Declared(NamedTuple):
    name: str
    range: str

    def __str__(self) -> str:
        return f"{self.name} in {self.range}"

    @property
    def random(self) -> bool:
        return self.range.startswith("variable")

    @property
    def sizes(self) -> list[str]:
        """Along each axis; none for a number."""
        power = re.search(rf"(?<=[\])}}a-z])\^\s*({_BRACKETED}|\w+)$", self.range)
        element = self.range[: power.start()] if power else self.range
        if (
            self.random
            or (".." in element and element[-1] not in ")}")
            or element.count("(") > element.count(")") + element.count("]")
        ):
            return []
        sizes = split_commas(power[1][1:-1] if power[1][0] == "(" else power[1]) if power else []
        simplex = re.fullmatch(r"distributions?(?:\((.*)\))?", element.strip())
        return [*sizes, simplex[1] or "N"] if simplex else sizes

    @property
    def whole(self) -> bool:
        return (
            not self.random
            and not self.sizes
            and (
                ".." in self.range
                or self.range in ("integers", "Z")
                or bool(re.fullmatch(r"\{[-\d, ]*\}", self.range))
            )
        )


@dataclass(frozen=True)
class Context:
    setting: str = ""
    unit: str = ""
    """"bits" or "nats", where it is stated."""
    separately: bool = False
    """Whether inequalities with only a comma between them are each claimed."""
    lets: tuple[str, ...] = ()
    declared: tuple[Declared, ...] = ()
    given: tuple[str, ...] = ()

    @classmethod
    def read(cls, text: str) -> Context:
        context, rest = cls(), text.strip()
        while opening := _OPENING.match(rest):
            word, separately, let = opening.groups()
            unit, setting = (word, "") if word in ("bits", "nats") else ("", word or "")
            context += cls(setting, unit, bool(separately), (let,) if let else ())
            rest = rest[opening.end() :]
        declarations, *given = re.split(r"\bgiven\b", rest, maxsplit=1)
        declarations, *later = re.split(r"[:;]", declarations, maxsplit=1)
        context += cls(given=tuple(each.strip() for each in given))
        if declarations := re.sub(r"^\s*for\b", "", declarations).strip(" ,"):
            with located(f"in `{text.strip()}`"):
                context += cls(declared=tuple(_declared(declarations, context.defined)))
        return context + cls.read(later[0]) if later and later[0].strip() else context

    def __add__(self, other: Context) -> Context:
        """Where both speak of a name, the second holds."""
        renamed = other.names
        return Context(
            other.setting or self.setting,
            other.unit or self.unit,
            self.separately or other.separately,
            (*self.lets, *other.lets),
            (*(each for each in self.declared if each.name not in renamed), *other.declared),
            (*self.given, *other.given),
        )

    def overridden_by(self, other: Context) -> Context:
        renamed = other.names
        kept = tuple(each for each in self.lets if _defined(each)[0] not in renamed)
        return replace(self, lets=kept) + other

    @property
    def names(self) -> set[str]:
        """Those that it declares or defines."""
        return {*self.defined, *(each.name for each in self.declared)}

    @property
    def defined(self) -> dict[str, str]:
        """The names of the lets, each with "(" for a function, "[" for a sequence, or ""."""
        return dict(map(_defined, self.lets))

    def needed_by(self, names: Collection[str]) -> Context:
        """Only what bears on these names."""
        used, own = set(names), self.names
        while True:
            lets = tuple(each for each in self.lets if _defined(each)[0] in used)
            declared = tuple(each for each in self.declared if each.name in used or "measures" in each.range)
            given = tuple(
                each for each in self.given if names_in(each) & own & used or not names_in(each) & own
            )
            more = names_in(*lets, *map(str, declared), *given)
            if more <= used:
                return replace(self, lets=lets, declared=declared, given=given)
            used |= more

    def claim(self, chain: str) -> str:
        """The text of the whole claim."""
        return claim_text(chain, self.setting, self.lets, map(str, _in_order(self.declared)), self.given)

    def around(self, text: str) -> str:
        """A claim in the claim language, with all this added."""
        source = ClaimText(text)
        parts: list[Any] = source.parse("claim").children
        setting, lets, declarations, more_lets, first, _, second, given = parts
        own = Context(
            str(setting.children[0]) if setting else "",
            lets=tuple(
                source.excerpt(let)[3:-1].strip()
                for each in (lets, more_lets)
                if each
                for let in each.children
            ),
            given=(source.excerpt(given).removeprefix("given").strip(),) if given else (),
        )
        if declarations:
            declared = _declared(source.excerpt(declarations)[3:-1], own.names | self.names)
            own += Context(declared=tuple(declared))
        if twice := {each.name for each in own.declared} & {each.name for each in self.declared}:
            raise InputError(f"{min(twice)} is declared both in the claim and by --for")
        if self.unit or self.separately:
            raise InputError("`in bits`, `in nats` and `separately` are for LaTeX")
        return (self + own).claim(text[source.span(first)[0] : source.span(second or first)[1]])


def _defined(let: str) -> tuple[str, str]:
    head = re.match(rf"\s*({NAME})\s*([(\[]?)", let)
    if not head:
        raise InputError(f"`let {let}` defines no name")
    return plain_name(head[1]), head[2]


def _declared(text: str, taken: Collection[str]) -> Iterable[Declared]:
    source = ClaimText(f"for {text}: 0 <= 1")
    tree: Any = source.parse("claim").children[2]
    for name, values in listed_declarations(
        Reader(source, vocabulary(VECTORS)), tree.children, {*taken, "pi", "inf"}
    ):
        if isinstance(values, InequalityRange):
            low, high = (
                default if end is None else source.excerpt(end)
                for end, default in zip(values[:2], ("-inf", "inf"), strict=True)
            )
            yield Declared(plain_name(name), f"{values.brackets[0]}{low}, {high}{values.brackets[1]}")
        else:
            yield Declared(plain_name(name), source.excerpt(values))


def _in_order(declared: Iterable[Declared]) -> list[Declared]:
    """Each after the variables that its range uses, and otherwise as given."""
    waiting, ordered = list(declared), []
    while waiting:
        names = {each.name for each in waiting}
        ordered.append(
            next((each for each in waiting if not names_in(each.range) & (names - {each.name})), waiting[0])
        )
        waiting.remove(ordered[-1])
    return ordered
