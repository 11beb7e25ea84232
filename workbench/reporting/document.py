"""The one document model that both templates print. A str is always literal text, never markup."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.check import Verdict
from workbench.check.sentences import Ranging
from workbench.claims import Always, Chain, Definition, Link, Node, SequenceRule
from workbench.claims.binders import Bound

_LONGEST_CELL = 300


@dataclass(frozen=True)
class Sign:
    """A relation, bracket or other sign, by its key in a notation's `forms`."""

    key: str


@dataclass(frozen=True)
class FunctionName:
    """Such as "ln" or "log2", before a bracket."""

    spelling: str


@dataclass(frozen=True)
class Quantifier:
    """The "for all" after a chain that is claimed at every index: each index with its first and last value."""

    bounds: tuple[Bound, ...]


@dataclass(frozen=True)
class Numeral:
    """A decimal such as "1.5e-9000", which may pass the limit on the numbers in a claim."""

    spelling: str


@dataclass(frozen=True)
class Form:
    """A script, root or pair of bars around runs of terms, by its key in a notation's `forms` or `calls`."""

    key: str
    parts: tuple[tuple[Term, ...], ...]


Term = (
    Form
    | Node
    | Link
    | Chain
    | Always
    | Definition
    | SequenceRule
    | Ranging
    | Quantifier
    | Sign
    | Numeral
    | FunctionName
)


@dataclass(frozen=True)
class Math:
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Styled:
    style: Literal["bold", "italic"]
    text: Text


@dataclass(frozen=True)
class Code:
    characters: str


@dataclass(frozen=True)
class Badge:
    verdict: Verdict


@dataclass(frozen=True)
class Reference:
    label: str
    words: str


Inline = str | Math | Styled | Code | Badge | Reference
Text = Sequence[Inline]


@dataclass(frozen=True)
class Heading:
    level: Literal[1, 2]
    number: str
    text: Text
    label: str
    outline: str
    """Its plain words, for the PDF's bookmarks."""
    tag: Text = ()
    """Set against the right margin."""
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: Text
    style: Literal["body", "ragged", "lead", "aside", "quote", "command"] = "body"
    """A lead stays on the page of what follows it; an aside is small and ragged."""


@dataclass(frozen=True)
class Item:
    """A paragraph with its number in the margin."""

    number: str
    text: Text
    label: str = ""


@dataclass(frozen=True)
class Line:
    formula: Math
    tag: Text = ()


@dataclass(frozen=True)
class Display:
    lines: Sequence[Line]
    lead: Math | None = None
    """What opens the first line. The later lines start where it ends."""


@dataclass(frozen=True)
class Grid:
    """A table at its natural width, short enough for a page."""

    title: Text
    header: Sequence[Text]
    rows: Sequence[Sequence[Text]]
    alignment: str
    """An "l" or "r" for each column."""


@dataclass(frozen=True)
class Grids:
    """Set side by side, as many to a line as fit."""

    grids: Sequence[Grid]


@dataclass(frozen=True)
class LongTable:
    """A table as wide as the text, whose cells wrap and whose rows run over pages."""

    shares: Sequence[float]
    header: Sequence[Text]
    """A cell for each column, or one for them all."""
    rows: Sequence[Sequence[Text]]

    @property
    def has_formulas(self) -> bool:
        """Whether a column is made of them, which makes the rows taller than their text."""
        columns = zip(*self.rows, strict=True)
        return any(all(cell and isinstance(cell[0], Math) for cell in column) for column in columns)


@dataclass(frozen=True)
class Picture:
    number: int
    caption: Text
    pdf: bytes

    @property
    def file(self) -> str:
        return f"figure-{self.number}.pdf"


Block = Heading | Paragraph | Item | Display | Grids | LongTable | Picture


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    blocks: Sequence[Block]
    running_heads: bool = False

    @property
    def pictures(self) -> list[Picture]:
        return [block for block in self.blocks if isinstance(block, Picture)]


def math(*terms: Term | str) -> Math:
    """A formula. A str is the key of a sign."""
    return Math(tuple(Sign(term) if isinstance(term, str) else term for term in terms))


def abridged(text: str) -> str:
    """For a heading or a cell, which cannot run over pages."""
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}... ({len(text):,} characters)"


def bold(*text: Inline) -> Styled:
    return Styled("bold", text)


def italic(*text: Inline) -> Styled:
    return Styled("italic", text)


def joined(parts: Iterable[Text], separator: str = ", ", last: str | None = None) -> list[Inline]:
    text: list[Inline] = []
    listed = list(parts)
    for index, part in enumerate(listed):
        if index:
            text.append(last if last and index == len(listed) - 1 else separator)
        text.extend(part)
    return text
