"""Results as labelled lines and small tables. Everything passes through `literal`, so text stays text."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from workbench.check.brackets import Tightening
from workbench.check.proofs import Proof
from workbench.check.readings import Reading
from workbench.check.results import LinkResult, Result
from workbench.check.rounds import round_sheets
from workbench.check.scope import scope
from workbench.check.sentences import Shown, lines, plain
from workbench.check.terms import term_values
from workbench.check.verdict import Verdict
from workbench.claims import unlisted
from workbench.output.cells import bracket_text, cell_text, place_text, value_text
from workbench.screen import grid, labelled, literal, rendered_text
from workbench.settings import Worksheet
from workbench.wording import plural

_STYLES = {Verdict.REFUTED: "bold red", Verdict.UNDECIDED: "bold yellow", Verdict.PROVED: "bold green"}
_GOING_ON = "The prover could not settle this step. Hunt it, or prove it and pass it back with --using."


def plain_text(item: object) -> str:
    return rendered_text(rendered(item))


def rendered(item: object, *, steps: bool = False) -> RenderableType:
    """`steps` spells out a result's proof."""
    if isinstance(item, Reading):
        return labelled([("claim", item.claim), *_reading("instance", item)])
    if isinstance(item, Proof):
        return _proof(item)
    assert isinstance(item, Result | Tightening)
    rows: list[tuple[str, object]] = [("claim", item.stated), ("over", scope(item.stated))]
    rows += _result(item) if isinstance(item, Result) else _tightening(item)
    if item.searched:
        rows.append(("searched", item.searched))
    if steps and isinstance(item, Result):
        rows += [("proof", _proof(proof)) for proof in item.proofs]
    if item.interrupted:
        rows.append(("note", "interrupted: this is the best so far"))
    return labelled(rows)


def verdict_text(verdict: Verdict, reason: str = "") -> Text:
    return Text.assemble(
        (str(verdict), _STYLES.get(verdict, "bold")), literal(f": {reason}" if reason else "")
    )


def margin_text(result: LinkResult) -> str:
    reading = result.witness or result.tightest
    return reading.margin.short() if reading else ""


def worksheet_table(sheet: Worksheet) -> RenderableType:
    rows = [[cell_text(cell) for cell in row] for row in sheet.rows]
    return Group(literal(sheet.title, "italic"), grid(list(map(str, sheet.header)), rows))


def _result(result: Result) -> Iterator[tuple[str, object]]:
    yield "verdict", verdict_text(result.verdict, result.reason)
    if twin := result.unrefuted_twin:
        yield "twin", literal(f"not refuted, so these instances do not test the theorem: {twin}", "bold red")
    if len(result.links) > 1:
        rows = [[each.link, verdict_text(each.verdict), margin_text(each)] for each in result.links]
        yield "links", grid(["link", "verdict", "margin"], rows)
    for left in dict.fromkeys(each.stopped_at for each in result.links if each.stopped_at):
        yield "stopped at", Group(literal(left), literal(_GOING_ON, "dim"))
    deciding = result.deciding
    if deciding.verdict is Verdict.PROVED and not result.claim.closed:
        coverage = deciding.coverage
        yield (
            "checked",
            f"{plural(coverage.instances, 'instance')}, of which {coverage.met:,} met the hypotheses",
        )
    if deciding.witness:
        yield from _reading("witness", deciding.witness)
        if (gross := deciding.grossest) and gross.instance != deciding.witness.instance:
            yield "grossest", f"{gross.left} against {gross.right}, on {place_text(gross)}"
    elif deciding.tightest and result.claim.closed:
        yield "margin", value_text(deciding.tightest.margin)
    elif deciding.tightest and len(result.links) == 1:
        yield "tightest", f"margin {value_text(deciding.tightest.margin)}, on {place_text(deciding.tightest)}"


def _reading(label: str, reading: Reading) -> Iterator[tuple[str, object]]:
    yield label, place_text(reading)
    for sheet in (*reading.instance.worksheets(reading.claim, reading.place), *round_sheets(reading)):
        yield "", worksheet_table(sheet)
    terms = {term: value for term, value in term_values(reading).items() if term not in reading.link.args}
    if terms:
        yield (
            "terms",
            grid(["term", "value"], [[str(term), value_text(value)] for term, value in terms.items()]),
        )
    for side, node, value in (
        ("left", reading.link.lhs, reading.left),
        ("right", reading.link.rhs, reading.right),
    ):
        number = unlisted(node).rational is not None
        yield side, ("" if number else f"{node} = ") + value_text(value, reading.digits)
    yield "margin", value_text(reading.margin)


def _tightening(result: Tightening) -> Iterator[tuple[str, object]]:
    if result.constant:
        yield "constant", literal(bracket_text(result), "bold")
    yield "verdict", verdict_text(result.verdict, result.reason)
    if result.guess:
        yield "guess", f"{result.constant} = {result.guess} (a guess from the digits)"
    if result.growth:
        rows = [[value, place_text(found)] for value, found in result.growth]
        yield "growth", grid([f"fails at {result.constant} =", "on"], rows)
    if result.witness:
        yield from _reading("witness" if result.constant else "tightest", result.witness)


def _proof(proof: Proof) -> RenderableType:
    paragraphs: list[RenderableType] = []
    for each in proof.passages():
        text = Group(
            *(
                literal("    " * isinstance(line[0], Shown) + plain(line).rstrip())
                for line in lines(each.text)
            )
        )
        paragraphs.append(labelled([(each.label, text)]) if each.label else text)
    return Group(*paragraphs)
