"""The document as LaTeX, and pdfLaTeX to set it."""

import os
import re
import subprocess
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from workbench.errors import InputError
from workbench.reporting.document import Document, Heading
from workbench.reporting.formulas import TexFormulas
from workbench.reporting.glyphs import outline
from workbench.reporting.rendering import Markup, code_point, typesettable

ENGINE = "pdflatex"
SECONDS = 120

# Computer Modern's text fonts lack these or hide them behind ligatures; its typewriter font has them all.
_BORROWED = '"#$%&<>\\^_{|}~'
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_NATIVE = dict(
    zip(
        "ßæÆœŒøØłŁ–—‘’“”",
        [
            r"\ss",
            r"\ae",
            r"\AE",
            r"\oe",
            r"\OE",
            r"\o",
            r"\O",
            r"\l",
            r"\L",
            r"--",
            r"---",
            r"`",
            r"'",
            r"``",
            r"''",
        ],
        strict=True,
    )
)


class Tex(Markup):
    template = "report.tex.jinja"
    formulas = TexFormulas()
    forms: ClassVar[Mapping[str, str]] = {
        "break": "\\wbbreak\n",
        "short": "$%s$",
        "inline": "$%s$",
        "piece": r"\wbfit{$%s$}",
        "display": r"\wbfit{$\displaystyle %s$}",
        "character": r"\wbchar{%d}",
        "bold": r"\textbf{%s}",
        "italic": r"\textit{%s}",
        "code": r"\texttt{%s}",
        "badge": r"\wbbadge{%s}{%s}",
        "reference": r"\wblink{%s}{%s}",
    }

    def __init__(self) -> None:
        self._foreign: set[str] = set()

    def escaped(self, text: str, code: bool) -> str:
        self._foreign.update(each for each in text if not each.isascii())
        codes = {each: ord(each) for each in _BORROWED} | {"`": 18} | ({"'": 13} if code else {})
        spelt = {each: self.forms["character"] % number for each, number in codes.items()}
        # Short lines keep any text within TeX's input buffer.
        lines = re.sub(r"(.{70,}?) (?=.)", "\\1\n", text.translate(str.maketrans(spelt)))
        return re.sub(r"([-'])(?=\1)", r"\1\\kern0pt", lines)

    def characters(self) -> list[tuple[str, str, str]]:
        """Each character beyond ASCII that has been printed, with its UTF-16 code and what draws it."""
        return [(each, each.encode("utf-16-be").hex(), _drawing(each)) for each in sorted(self._foreign)]

    def bookmark(self, heading: Heading) -> str:
        words = typesettable(f"{heading.number} {heading.outline}").strip()[:100]
        return re.sub(r"[^A-Za-z0-9 .,:()]", lambda found: rf"\unichar{{{ord(found[0])}}}", words)


def _drawing(character: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        dotless = {"i": r"\i", "j": r"\j"}.get(base, base)
        return f"\\{_ACCENTS[marks[0]]}{{{dotless}}}"
    if character in _NATIVE:
        return _NATIVE[character]
    if drawn := outline(character):
        return rf"\wboutline{{{drawn[0]}}}{{{drawn[1]}}}"
    return rf"\texttt{{\scriptsize {code_point(character)}}}"


def tex_source(document: Document, folder: str) -> str:
    """`folder` holds the figures, beside the source."""
    return Tex().render(document, folder=folder)


def run_tex(source: Path) -> bytes:
    """Set a file in its own folder. It may run no program, and write no file outside that folder.

    Nothing stops TeX from reading: since TeX Live 2026, `openin_any` has no effect. What keeps other files out of a
    report is that `Tex.escaped` lets no user's text become a command.
    """
    settings = {"openout_any": "p", "max_print_line": "1000"}
    command = [ENGINE, "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", source.name]
    try:
        done = subprocess.run(
            command,
            cwd=source.parent,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=SECONDS,
            check=False,
        )
        if not done.returncode:
            return source.with_suffix(".pdf").read_bytes()
    except subprocess.TimeoutExpired:
        raise InputError(f"{ENGINE} passed its limit of {SECONDS} seconds") from None
    except OSError as error:
        raise InputError(f"{ENGINE} gave no PDF: {error.strerror}") from None
    lines = done.stdout.decode(errors="replace").splitlines()
    cause = [line for line in lines if re.match(r"!|l\.\d", line)][:2] or lines[-2:]
    raise InputError(f"{ENGINE} failed: {typesettable(' '.join(cause)) or f'exit status {done.returncode}'}")
