"""A link read on an instance, worked through so that a reader can check it by hand."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from workbench.check import Reading
from workbench.check.rounds import round_sheets
from workbench.check.terms import terms_of
from workbench.claims import (
    Aggregate,
    Apply,
    Binder,
    Indicator,
    Named,
    Node,
    Parameter,
    Quantity,
    SequenceTerm,
    sides_of,
)
from workbench.errors import LimitError, Undecided
from workbench.files import Table
from workbench.reals import Enclosure, Exact, Intervals
from workbench.reporting.document import Block, Paragraph, Text, abridged, bold, joined
from workbench.reporting.inline_instances import point_spelling, short_spelling
from workbench.reporting.tables import Words, literally, tables
from workbench.reporting.values import equation, magnitude, rational
from workbench.settings import Instance
from workbench.settings.instance import INDICES_KEY

_EXACT_STATES = 200
_MOST_POINTS = 20_000


def counterexample(reading: Reading, words: Words = literally, *, numbered: bool = True) -> Iterator[Block]:
    """`words` sets the names in the instance, and `numbered` says which link of a chain it is to."""
    opening = _opening("Counterexample", "to" * numbered, reading, words)
    yield from _worked(opening, reading, _failure(reading), words)


def tightest(reading: Reading, words: Words, *, worked: bool) -> Iterator[Block]:
    where = "" if worked else short_spelling(_without_numbers(reading))
    opening = _opening("Tightest instance", "for", reading, words, where)
    if worked:
        yield from _worked(opening, reading, _room(reading), words)
        return
    yield Paragraph([*opening, *_here(_numbers(reading)), *_sides(reading), *_room(reading)], "ragged")


def _opening(noun: str, preposition: str, reading: Reading, words: Words, where: str = "") -> Text:
    which = f" {preposition} link {reading.index + 1}" if preposition and len(reading.claim.links) > 1 else ""
    parts = [where or reading.instance.world.summary(), abridged(point_spelling(reading.place))]
    where = "; ".join(filter(None, parts))
    return [bold(f"{noun}{which}."), *words(f" With {where}. " if where else " ")]


def _worked(opening: Text, reading: Reading, ending: Text, words: Words) -> Iterator[Block]:
    sheets = [*_without_numbers(reading).worksheets(reading.claim, reading.place), *round_sheets(reading)]
    values = [*_here([*_numbers(reading), *_quantities(reading)]), *_sides(reading), *ending]
    if sheets:
        yield Paragraph(opening, "lead")
        yield from tables(sheets, words)
    yield Paragraph(values if sheets else [*opening, *values], "ragged")


def _here(equations: Sequence[Text]) -> Text:
    return ["Here ", *joined(equations, last=" and "), ". "] if equations else []


def _point(place: Table) -> Table:
    return {key: value for key, value in place.items() if key != INDICES_KEY}


def _without_numbers(reading: Reading) -> Instance:
    """Single numbers are given in the text."""
    return replace(reading.instance, reals={}, integers={})


def _numbers(reading: Reading) -> list[Text]:
    values = reading.instance.values
    numbers = [
        (values[each.name], each) for each in reading.claim.variables if not (each.shape or each.random)
    ]
    indices = [(value, Parameter(name)) for name, value in reading.place.get(INDICES_KEY, {}).items()]
    return [[rational(value, name)] for value, name in (*numbers, *indices)]


def _sides(reading: Reading) -> Text:
    left, right = (equation(value=each, digits=reading.digits) for each in (reading.left, reading.right))
    if _is_equality(reading):
        return ["Both sides are ", *left]
    return ["The left side is ", *left, " and the right side is ", *right]


def _is_equality(reading: Reading) -> bool:
    return reading.margin.lower == reading.margin.upper == 0


def _failure(reading: Reading) -> Text:
    if _is_equality(reading):
        return [", which the claim forbids."]
    if reading.margin.lower.is_nan():
        return [", so the claim fails."]
    return [", so the claim fails by ", *equation(value=magnitude(reading.margin)), "."]


def _room(reading: Reading) -> Text:
    if _is_equality(reading) or reading.margin.lower.is_nan():
        return ["."]
    return [", a margin of ", *equation(value=reading.margin), "."]


def named_parts(nodes: Iterable[Node]) -> Iterator[Node]:
    """The named numbers, terms and sums that these expressions are put together from."""
    for node in nodes:
        if isinstance(node, Named) and not node.definition.built_in:
            yield from named_parts([node.meaning])
        if isinstance(node, Apply | Indicator):
            yield from named_parts(node.operands)
        elif isinstance(node, Named | Quantity | Aggregate | Binder | SequenceTerm) and not node.vector:
            yield node


def _quantities(reading: Reading) -> list[Text]:
    sides = sides_of([reading.link, *reading.claim.given_links])
    parts = dict.fromkeys([*terms_of(reading), *named_parts(sides)])
    nodes = [node for node in parts if node not in reading.link.args and not node.random]
    values = _values(reading, nodes) if nodes else []
    return [equation(node, value=value) for node, value in zip(nodes, values, strict=False)]


def _values(reading: Reading, nodes: Sequence[Node]) -> list[Enclosure]:
    """At the reading's own point. Empty where that would cost too much."""
    instance, claim = reading.instance, reading.claim
    arithmetic = Exact() if instance.cost() <= _EXACT_STATES else Intervals()
    # With all the sides, the points are those that the checker saw.
    every = sides_of((*claim.links, *claim.conditions))
    try:
        for sheet in instance.sheets([*nodes, *every], arithmetic):
            for point in range(min(max(value.shape[1] for value in sheet.values), _MOST_POINTS)):
                if _point(sheet.place(point)) == _point(reading.place):
                    return [
                        arithmetic.enclose(value[0, point if value.shape[1] > 1 else 0])
                        for value in sheet.values[: len(nodes)]
                    ]
    except (LimitError, Undecided):
        pass
    return []
