"""The state of a claim's sequences, round by round, for a reader who wants to follow an algorithm on a witness."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from workbench.check.evaluation import enclosures
from workbench.check.readings import Reading
from workbench.claims import Binder, Claim, Listing, Named, Node, Parameter, as_node, walk
from workbench.claims.definitions import IndexedDefinition
from workbench.claims.nodes import ArrayEntry
from workbench.claims.sequences import RECURRENCE, SequenceTerm
from workbench.errors import InputError, OutOfTime, Undecided
from workbench.limits import term_limit
from workbench.reals import standard_environment
from workbench.settings import Instance, Worksheet

_FIRST_ROUNDS, _LAST_ROUNDS, _MOST_ENTRIES, _DIGITS = 8, 4, 4, 4
_MOST_NUMBERS = 100_000
"""A larger instance is too dear to evaluate again just for a table."""

Term = Callable[[Node], Node]


@standard_environment()
def round_sheets(reading: Reading) -> list[Worksheet]:
    """A table of the claim's sequences, a row for each round, if it defines any. Long runs keep only both ends."""
    claim, instance = reading.claim, reading.instance.at(reading.place)
    if instance.entries() > _MOST_NUMBERS or not (sequences := _sequences(claim)):
        return []
    try:
        with term_limit(10 * _MOST_NUMBERS):
            last = max(_wholes(instance, list(_last_rounds(claim))), default=0)
            return [_sheet(instance, _inputs(claim, instance, last) | sequences, last)] if last > 0 else []
    except (InputError, OutOfTime, Undecided):
        return []


def _sequences(claim: Claim) -> dict[str, Term]:
    found: dict[str, Term] = {}
    for node in claim.written_with_ranges:
        if isinstance(node, SequenceTerm):
            found |= {name: partial(SequenceTerm, node.recurrence, name) for name in node.recurrence.rules}
        elif _is_term(node) and isinstance(node, Named) and RECURRENCE not in node.indices:
            found[node.name] = node.definition
    firsts = {name: term(as_node(1)) for name, term in found.items()}
    return {
        name: found[name] for name, first in firsts.items() if not first.levels and len(first.shape or ()) < 2
    }


def _is_term(node: Node) -> bool:
    return isinstance(node, SequenceTerm) or (
        isinstance(node, Named) and isinstance(node.definition, IndexedDefinition)
    )


def _last_rounds(claim: Claim) -> Iterator[Node]:
    """The upper limits of the ranges over which sequences are read; with none, the single places."""
    fixed = [node for node in claim.written_with_ranges if not (node.indices or node.levels)]
    ranges = (
        node for node in fixed if isinstance(node, Binder | Listing) and any(map(_is_term, walk([node])))
    )
    limits = [node.high if isinstance(node, Binder) else node.bounds[0][2] for node in ranges]
    terms = filter(_is_term, fixed)
    yield from limits or (each.arguments[0] if isinstance(each, Named) else each.position for each in terms)


def _wholes(instance: Instance, nodes: Sequence[Node]) -> list[int]:
    return [round(float(each)) for each in enclosures(instance, nodes)] if nodes else []


def _inputs(claim: Claim, instance: Instance, last: int) -> dict[str, Term]:
    """The arrays with an entry, or a row, for each round."""
    arrays = (each for each in claim.variables if 0 < len(each.shape or ()) <= 2)
    return {
        each.name: partial(ArrayEntry, each) for each in arrays if len(instance.values[each.name]) == last
    }


def _sheet(instance: Instance, terms: dict[str, Term], last: int) -> Worksheet:
    folded = last > _FIRST_ROUNDS + _LAST_ROUNDS + 1
    rounds = [t for t in range(1, last + 1) if not (folded and _FIRST_ROUNDS < t <= last - _LAST_ROUNDS)]
    columns = [_column(instance, [term(as_node(t)) for t in rounds]) for term in terms.values()]
    rows: list[tuple[str | int, ...]] = list(zip(rounds, *columns, strict=True))
    rows[_FIRST_ROUNDS:_FIRST_ROUNDS] = [("...",) * (1 + len(terms))] * folded
    return Worksheet(f"Round by round, to {_DIGITS} digits", ("round", *map(Parameter, terms)), tuple(rows))


def _column(instance: Instance, terms: Sequence[Node]) -> list[str]:
    if not terms[0].shape:
        return _decimals(instance, terms)
    (width,) = _wholes(instance, terms[0].shape)
    shown = min(width, _MOST_ENTRIES)
    entries = [ArrayEntry(term, as_node(place + 1)) for term in terms for place in range(shown)]
    texts = iter(_decimals(instance, entries))
    return [f"({', '.join([*islice(texts, shown), *['...'] * (width > shown)])})" for _ in terms]


def _decimals(instance: Instance, nodes: Sequence[Node]) -> list[str]:
    return [each.decimal(_DIGITS) for each in enclosures(instance, nodes, _DIGITS + 1)] if nodes else []
