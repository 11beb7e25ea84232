"""What the two typesetters share: the walk over inline text, and the template engine."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping
from itertools import groupby
from typing import ClassVar

from jinja2 import Environment, PackageLoader, StrictUndefined

from workbench.check import Verdict
from workbench.reporting.document import Badge, Code, Document, Inline, Math, Reference, Styled, Text
from workbench.reporting.formulas import TexFormulas
from workbench.reporting.widths import LINE, text_width, width, word_width

COLOURS = {
    Verdict.REFUTED: "A51C1C",
    Verdict.UNDECIDED: "9A6400",
    Verdict.UNREFUTED: "4D4D4D",
    Verdict.HOLDS: "1F4E8C",
    Verdict.PROVED: "1E6B34",
}
_WIDEST_WORD = 40
_SURELY_FITS = 20


def typesettable(text: str) -> str:
    """White space becomes single spaces, and other characters that have no shape become their codes."""
    text = re.sub(r"\s+", " ", unicodedata.normalize("NFC", text))
    return "".join(each if each.isprintable() else code_point(each) for each in text)


def code_point(character: str) -> str:
    return f"[U+{ord(character):04X}]"


class Markup(ABC):
    template: ClassVar[str]
    formulas: ClassVar[TexFormulas]
    forms: ClassVar[Mapping[str, str]]

    @abstractmethod
    def escaped(self, text: str, code: bool) -> str:
        """Markup that prints exactly these printable characters."""

    def literal(self, text: str, room: float = _WIDEST_WORD, code: bool = False) -> str:
        """A word that may be wider than the room may break anywhere."""
        runs = groupby(re.split("( )", typesettable(text)), lambda word: word_width(word, code) > room)
        return "".join(
            self.forms["break"].join(self.escaped(each, code) for each in (run if wide else [run]))
            for wide, words in runs
            if (run := "".join(words))
        )

    def text(self, text: Text, room: float = _WIDEST_WORD) -> str:
        return "".join(self.inline(each, room) for each in text)

    def cell(self, text: Text, share: float) -> str:
        return self.text(text, min(_WIDEST_WORD, share * LINE))

    def inline(self, inline: Inline, room: float) -> str:
        match inline:
            case Math():
                widest = max(map(width, inline.terms))
                if widest >= min(_SURELY_FITS, room / 2):
                    return self.math(inline, "piece")
                return self.math(inline, "short" if text_width([inline]) < room / 2 else "inline")
            case Styled():
                return self.forms[inline.style] % self.text(inline.text, room)
            case Code():
                return self.forms["code"] % self.literal(inline.characters, room, code=True)
            case Badge():
                return self.forms["badge"] % (COLOURS[inline.verdict], inline.verdict)
            case Reference():
                return self.forms["reference"] % (inline.label, self.literal(inline.words))
        return self.literal(inline, room)

    def math(self, formula: Math, form: str = "display") -> str:
        return self.forms["break"].join(self.forms[form] % each for each in self.formulas.pieces(formula))

    def render(self, document: Document, **options: object) -> str:
        environment = Environment(
            block_start_string="<%",
            block_end_string="%>",
            variable_start_string="<<",
            variable_end_string=">>",
            comment_start_string="<#",
            comment_end_string="#>",
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            undefined=StrictUndefined,
            loader=PackageLoader(__package__),
        )
        environment.filters |= {
            "text": self.text,
            "cell": self.cell,
            "literal": self.literal,
            "display": self.math,
            "kind": lambda block: type(block).__name__,
        }
        return environment.get_template(self.template).render(document=document, markup=self, **options)
