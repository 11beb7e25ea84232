"""Algebra on an alphabet of a known, small size, with every vector written out entry by entry."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce

from workbench.claims import (
    ALPHABET_SIZE,
    INFIMUM,
    Aggregate,
    Apply,
    Claim,
    Link,
    Listed,
    Node,
    RealVariable,
    Variable,
    as_node,
    head,
    link,
    on_sides,
    walk,
)
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.citations import premises
from workbench.prover.kernel.fragment import is_measure, is_proper, require_understood, theory_of
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.scope import Fact
from workbench.prover.kernel.steps import Inference, Rule
from workbench.prover.kernel.sums import with_operands
from workbench.reals.arithmetic import REDUCTIONS as PAIRWISE
from workbench.theories import Theory
from workbench.theories.theory import UNIT_RANGE

MOST_SYMBOLS = 4


@dataclass(frozen=True)
class Entries(Rule):
    name = "entries"

    symbols: int
    """The size of the alphabet, which the hypotheses must settle."""

    def check(self, step: Inference, obligations: Obligations) -> None:
        if not 2 <= self.symbols <= MOST_SYMBOLS:
            raise Unproved(f"vectors are written out for 2 to {MOST_SYMBOLS} symbols")
        given = premises(step, obligations)
        size = link(ALPHABET_SIZE, "==", self.symbols)
        obligations.show(size, [fact for fact in given if ALPHABET_SIZE in walk(fact.link.args)])
        goals, facts = written_out(step.claim, self.symbols, given)
        for goal in goals:
            obligations.show(goal, facts)


def written_out(claim: Claim, symbols: int, given: Iterable[Fact]) -> tuple[list[Link], list[Fact]]:
    """The claim's links, and the facts with the ranges of the entries. Facts about one symbol are left out."""
    table = _EntryTable(theory_of(claim), symbols)
    goals = list(map(table.link, claim.links))
    facts = [
        Fact(table.link(fact.link), tuple(map(table.link, fact.conditions)), fact.weak)
        for fact in given
        if not any(
            side.vector or _is_infimum(side) for each in (fact.link, *fact.conditions) for side in each.args
        )
    ]
    # With the variables first, an equation is solved for an entry, and not for a variable.
    own = [Fact(each) for variable in claim.reals for each in variable.range.conditions(variable)]
    return goals, [*(fact for fact in facts if fact in own), *map(Fact, table.ranges()), *facts]


def _is_infimum(node: Node) -> bool:
    """It stands for an always(...), whose chain is among the facts already."""
    return isinstance(node, Aggregate) and node.operator == INFIMUM


class _EntryTable:
    """An unknown for each entry of each vector. What is summed over points or members stays as it is."""

    def __init__(self, theory: Theory, symbols: int) -> None:
        self._theory, self._symbols = theory, range(symbols)
        self._entries: dict[Node, list[Node]] = {}

    def link(self, each: Link) -> Link:
        require_understood(each.args)
        return on_sides(each, partial(self._at, 0))

    def _at(self, symbol: int, node: Node) -> Node:
        if isinstance(node, Aggregate) or node.rational is not None:
            return node
        if head(node) in PAIRWISE:
            entries = (self._at(each, node.operands[0]) for each in self._symbols)
            return reduce(partial(Apply, PAIRWISE[node.head]), entries)
        if node.vector and not node.operands:
            return self._entries.setdefault(node, self._unknowns(node))[symbol]
        return with_operands(node, partial(self._at, symbol))

    def _unknowns(self, vector: Node) -> list[Node]:
        if vector.shape != (ALPHABET_SIZE,) or not (is_measure(vector) or vector in self._theory.ranges):
            raise Unproved(f"{vector} is not a vector on the alphabet")
        # No claim can declare a name with brackets in it.
        names = [f"{spelling(vector)}[{symbol + 1}]" for symbol in self._symbols]
        one_hot = vector in self._theory.one_hot
        entries = [Variable(x, Listed(0, 1)) if one_hot else RealVariable(x, 0, 1, "[]") for x in names]
        if is_proper(vector, self._theory):
            return [*entries[:-1], reduce(partial(Apply, "sub"), entries[:-1], as_node(1))]
        return list(entries)

    def ranges(self) -> Iterator[Link]:
        """What the theory says about the entries that have been met."""
        for vector, entries in list(self._entries.items()):
            for relation, end in self._theory.ranges.get(vector, UNIT_RANGE):
                yield from (link(entry, relation, end) for entry in entries)
            if is_measure(vector):
                yield reduce(partial(Apply, "add"), entries) <= 1
