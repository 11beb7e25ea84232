"""Results as LaTeX for Jupyter."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from workbench.check.brackets import Tightening
from workbench.check.proofs import Proof
from workbench.check.readings import Reading
from workbench.check.results import Result
from workbench.check.rounds import round_sheets
from workbench.check.scope import scope
from workbench.check.sentences import Prose, Sentence, Shown, lines, part_text, plain
from workbench.claims import Node
from workbench.claims.latex import Latex
from workbench.output.cells import bracket_text, cell_text, place_text, value_text
from workbench.wording import printable

Line = tuple[str, str]

_WIDTH = 90
_SPECIAL = {"\\": r"\backslash", "^": r"\hat{\ }", "~": r"\sim", "<": "<", ">": ">"}


def display_math(item: object) -> str:
    return math_lines(_lines(item))


def math_lines(lines: Iterable[Line]) -> str:
    return "$\\displaystyle " + array([[words(label), value] for label, value in lines]) + "$"


def array(rows: Sequence[Sequence[str]]) -> str:
    body = r" \\ ".join(" & ".join(f"{{{cell}}}" for cell in row) for row in rows)
    return rf"\begin{{array}}{{{'l' * max(map(len, rows), default=1)}}} {body} \end{{array}}"


def words(text: object) -> str:
    """Literal text. MathJax and KaTeX disagree on escapes inside \\text, so special characters stay outside."""
    lines = textwrap.wrap(printable(text), _WIDTH)
    if len(lines) > 1:
        return array([[words(line)] for line in lines])
    return _literal("".join(lines))


def _literal(text: str) -> str:
    pieces = re.split(r"([\\^~<>{}$&#%_])", text)
    return "".join(
        "{" + _SPECIAL.get(piece, "\\" + piece) + "}" if index % 2 else rf"\text{{{piece}}}"
        for index, piece in enumerate(pieces)
        if piece
    )


def _lines(item: object) -> Iterator[Line]:
    if isinstance(item, Reading):
        yield from _reading("instance", item)
    elif isinstance(item, Proof):
        for each in item.passages():
            rows = [row for line in lines(each.text) for row in _wrapped(line)]
            yield from zip([each.label, *[""] * len(rows)], rows, strict=False)
    else:
        assert isinstance(item, Result | Tightening)
        yield "claim", item.stated.latex()
        yield "over", words(scope(item.stated))
        if isinstance(item, Tightening) and item.constant:
            yield "constant", words(bracket_text(item) + (f"; perhaps {item.guess}" if item.guess else ""))
        yield "verdict", rf"\textbf{{{item.verdict}}}"
        yield "", words(item.reason)
        links = item.links if isinstance(item, Result) else ()
        yield from (("stopped at", each.stopped_at.latex()) for each in links if each.stopped_at)
        if item.witness:
            yield from _reading("witness", item.witness)


def _wrapped(line: Sentence) -> Iterator[str]:
    """Mathematics does not wrap in a notebook, so a long line is cut between its words and formulas."""
    row, length = r"\qquad " * isinstance(line[0], Shown), 0
    for part in line:
        is_text = isinstance(part, str | Prose)
        for piece in re.findall(r" ?\S+| ", plain((part,))) if is_text else [plain((part,))]:
            if length and length + len(piece) > _WIDTH and piece[0] not in ".,;:":
                yield row
                row, length = "", 0
            row, length = (
                row + (_literal(piece) if is_text else part_text(part, Latex())),
                length + len(piece),
            )
    yield row


def _reading(label: str, reading: Reading) -> Iterator[Line]:
    yield label, words(place_text(reading))
    for sheet in (*reading.instance.worksheets(reading.claim, reading.place), *round_sheets(reading)):
        yield "", words(sheet.title)
        yield "", array([[_cell(cell) for cell in row] for row in (sheet.header, *sheet.rows)])
    yield "left", f"{reading.link.lhs.latex()} = {words(value_text(reading.left, reading.digits))}"
    yield "right", f"{reading.link.rhs.latex()} = {words(value_text(reading.right, reading.digits))}"


def _cell(cell: object) -> str:
    if isinstance(cell, Node):
        return cell.latex()
    text = cell_text(cell)
    return text if isinstance(cell, Fraction) and " " not in text else words(text)
