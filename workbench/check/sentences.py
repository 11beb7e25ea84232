"""Sentences that keep their formulas as nodes, so that the terminal, Jupyter and reports can each set them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from workbench.claims import Chain, Definition, Link, Node, SequenceRule, Variable
from workbench.claims.notation import Notation


@dataclass(frozen=True)
class Shown:
    """A formula on a line of its own."""

    formula: Node | Link | Chain


@dataclass(frozen=True)
class Ranging:
    """Variables with their ranges, as in "x in [0, 1]"."""

    variables: tuple[Variable, ...]

    @property
    def groups(self) -> list[tuple[Variable, ...]]:
        """Neighbours that share a range."""
        return [tuple(group) for _, group in groupby(self.variables, Notation().domain)]

    def written(self, notation: Notation) -> str:
        return notation.listed(
            [notation.member([*map(notation.name, each)], notation.domain(each[0])) for each in self.groups]
        )


@dataclass(frozen=True)
class Prose:
    """The workbench's own words, with formulas typed among them, such as a lemma's description."""

    text: str


@dataclass(frozen=True)
class LibraryLemma:
    """A reference to a lemma that is printed elsewhere."""

    name: str


Part = str | Node | Link | Chain | Definition | SequenceRule | Shown | Ranging | Prose | LibraryLemma
Sentence = tuple[Part, ...]
"""One sentence or several. A str is literal text."""


@dataclass(frozen=True)
class Passage:
    """A paragraph of a proof. Later ones cite it by its label, such as "(2)", if it has one."""

    label: str
    text: Sentence


def say(template: str, *values: Part | Sentence | int) -> Sentence:
    """The template with a value for each `{}`, as in `say("Then {}.", x >= 0)`."""
    first, *rest = template.split("{}")
    parts: list[Part] = [first]
    for value, text in zip(values, rest, strict=True):
        parts += value if isinstance(value, tuple) else [str(value) if isinstance(value, int) else value]
        parts.append(text)
    joined: list[Part] = []
    for is_text, group in groupby(parts, lambda part: isinstance(part, str)):
        run = list(group)
        joined += filter(None, ["".join(map(str, run))]) if is_text else run
    return tuple(joined)


def series(items: Iterable[Part | Sentence], last: str = " and ", separator: str = ", ") -> Sentence:
    """A list in words, as in "a, b and c"."""
    listed = list(items)
    template = last.join(filter(None, [separator.join(["{}"] * (len(listed) - 1)), "{}" * bool(listed)]))
    return say(template, *listed)


def passage(*sentences: Sentence) -> Sentence:
    """Sentences one after another. Empty ones are left out."""
    return series(filter(None, sentences), " ", " ")


def as_sentence(clause: Sentence) -> Sentence:
    """With a capital and a full stop."""
    if not clause:
        return ()
    first, *rest = clause
    return say("{}.", (first[0].upper() + first[1:] if isinstance(first, str) else first, *rest))


def with_formulas(sentence: Sentence, change: Callable[[Any], Any]) -> Sentence:
    """The same words, with each node, link and chain changed."""

    def changed(part: Part) -> Part:
        if isinstance(part, Shown):
            return Shown(change(part.formula))
        return change(part) if isinstance(part, Node | Link | Chain) else part

    return tuple(map(changed, sentence))


def lines(sentence: Sentence) -> list[Sentence]:
    """The sentence cut into lines: runs of text, and for each `Shown` a pair of it and the punctuation after it."""
    found: list[list[Part]] = [[]]
    for part in sentence:
        if isinstance(part, Shown):
            found += [[part, ""], []]
        elif isinstance(part, str) and len(found) > 1 and not found[-1]:
            rest = part.lstrip(".,;:")
            found[-2][1] = part.removesuffix(rest)
            found[-1] += filter(None, [rest.lstrip()])
        else:
            found[-1].append(part)
    return [tuple(each) for each in found if each]


class _ProofNotation(Notation):
    def relation(self, sign: str) -> str:
        return "=" if sign == "==" else sign


def plain(sentence: Sentence) -> str:
    """On one line, with the formulas as claims spell them."""
    return "".join(part_text(part, _ProofNotation()) for part in sentence)


def part_text(part: Part, notation: Notation) -> str:
    """One part of a sentence as text, with any formula in this notation."""
    match part:
        case str():
            return part
        case Prose():
            return part.text
        case LibraryLemma():
            return f'the lemma "{part.name}"'
        case Ranging():
            return part.written(notation)
        case Definition() | SequenceRule():
            return notation.definition(part)
    return notation.show(part.formula if isinstance(part, Shown) else part)
