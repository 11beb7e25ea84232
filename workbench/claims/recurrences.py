"""Evaluating recursively defined sequences. Terms are computed in order, once each, and kept."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numpy as np

from workbench.claims.axes import FIXED_AXES, GrowingTable, Positions, along, looked_up, padded
from workbench.claims.definitions import expanded
from workbench.claims.nodes import Apply, Node
from workbench.claims.scopes import IndexScope
from workbench.claims.sequences import RECURRENCE, EarlierTerm, Recurrence, SequenceRule
from workbench.claims.stabilising import stabilised
from workbench.errors import LimitError, Undecided
from workbench.limits import checkpoint
from workbench.reals import Arithmetic, Array, Balls, Exact, Intervals
from workbench.reals.outcomes import ANY_OUTCOME

_MOST_ROUNDS, _ROUNDS_BETWEEN_LOOKS = 1_000_000, 128


class Evaluator(Protocol):
    """What the rules' expressions need of a `Valuation`."""

    arithmetic: Arithmetic

    @property
    def undefined(self) -> Array: ...

    def value_in(self, node: Node, scope: IndexScope) -> Array: ...

    def whole_in(self, node: Node, scope: IndexScope) -> Positions: ...

    def operation(self, node: Apply) -> Callable[..., Array]: ...

    def filled(self, value: Array, shape: tuple[Node, ...]) -> Array: ...

    def piece_length(self, body: Node, scope: IndexScope, terms: int) -> int: ...


class SequenceTables:
    """The terms so far of one recurrence."""

    def __init__(self, recurrence: Recurrence, evaluator: Evaluator, root: IndexScope) -> None:
        self._rules, self._evaluator, self._root = recurrence.rules, evaluator, root
        self._scope = IndexScope(root, {RECURRENCE: np.zeros(1, np.int64)}, 0, 1)
        self._scope.earlier = self._looked_up
        self._tables: dict[str, GrowingTable] = {}
        self._pieces: dict[str, tuple[range, Callable[[int], Array]]] = {}
        """For each rule, some rounds, and what gives its term in each of them."""
        self._horizon = 0
        """The last position that has been asked for."""
        self._under_way: set[str] = set()

    def wanted(self, name: str, positions: Positions) -> Array:
        """The terms of a sequence at these positions, for an expression outside the recurrence."""
        self._horizon = max(self._horizon, _last(positions))
        return self._looked_up(name, positions)

    def _looked_up(self, name: str, positions: Positions) -> Array:
        rule = self._rules[name]
        rows = self._terms(rule, _last(positions)).rows
        return looked_up(rows, positions - rule.start, self._evaluator.undefined)

    def _terms(self, rule: SequenceRule, last: int) -> GrowingTable:
        """The sequence's terms, up to this position at least."""
        evaluator, planned = self._evaluator, self._horizon - rule.start + 1
        table = self._tables.get(rule.name)
        if table is None:
            table = self._tables[rule.name] = GrowingTable(self._row(rule, evaluator.undefined)[:0])
            for first in rule.firsts:
                table.extend(self._row(rule, evaluator.value_in(first, self._root)), 0)
        if planned > _MOST_ROUNDS:
            raise LimitError(f"{rule.name} needs {planned:,} terms, past the limit of {_MOST_ROUNDS:,}")
        if rule.name in self._under_way:
            return table
        self._under_way.add(rule.name)
        while (position := rule.start + len(table)) <= last:
            checkpoint()
            if rule.name not in self._pieces or position not in self._pieces[rule.name][0]:
                length = evaluator.piece_length(rule.body, self._root, planned)
                rounds = range(position, min(position + length, max(self._horizon, last) + 1))
                many = IndexScope(self._root, {rule.index: along(np.array(rounds), 1)}, 1, planned)
                if RECURRENCE not in rule.body.indices:
                    values = self._row(rule, evaluator.value_in(rule.body, many))
                    table.extend(np.broadcast_to(values, (len(rounds), *values.shape[1:])), planned)
                    continue
                self._pieces[rule.name] = rounds, self._round_program(rule, many)
            rounds, term_at = self._pieces[rule.name]
            table.extend(self._row(rule, term_at(position - rounds.start)), planned)
            if not position % _ROUNDS_BETWEEN_LOOKS:
                self._require_known(rule, table.rows[-1])
        self._under_way.remove(rule.name)
        return table

    def _require_known(self, rule: SequenceRule, term: Array) -> None:
        """Give up once a term's enclosure says nothing. Widths can double in every round, so later ones will not."""
        arithmetic = self._evaluator.arithmetic
        if isinstance(arithmetic, Intervals | Balls) and np.any(
            arithmetic.compare(term, term) == ANY_OUTCOME
        ):
            raise Undecided(f"the enclosures of {rule.name} grew too wide from round to round")

    def _row(self, rule: SequenceRule, value: Array) -> Array:
        return padded(self._evaluator.filled(value, rule.shape) if rule.shape else value, FIXED_AXES + 1)

    def _round_program(self, rule: SequenceRule, many: IndexScope) -> Callable[[int], Array]:
        """The rule's body as a function of a round's place in `many`.

        Rounds must be taken one by one, so all that can be is settled here: whatever does not look back is
        computed for all of them at once, and the rest becomes a list of calls.
        """
        evaluator = self._evaluator
        positions = many.bound[rule.index].reshape(-1, 1, 1, 1)
        places: dict[Node, int] = {}
        calls: list[tuple[Callable[..., Array], list[int]]] = []

        def in_own_scope(node: Node, place: int) -> Array:
            one = IndexScope(self._scope, {rule.index: positions[place]}, 0, many.terms)
            one.ahead = many, place
            return evaluator.value_in(node, one)

        def earlier(other: SequenceRule, wanted: list[int], place: int) -> Array:
            table, row = self._tables.get(other.name), wanted[place] - other.start
            if table is None or row >= len(table):
                table = self._terms(other, wanted[place])
            return (
                table.rows[row]
                if 0 <= row < len(table)
                else evaluator.filled(evaluator.undefined, other.shape)
            )

        def call_for(node: Node) -> tuple[Callable[..., Array], list[int]]:
            if RECURRENCE not in node.indices:
                values = padded(evaluator.value_in(node, many), FIXED_AXES + 1)
                return np.broadcast_to(values, (len(positions), *values.shape[1:])).__getitem__, [0]
            if isinstance(node, Apply):
                return evaluator.operation(node), [place_of(each) for each in node.operands]
            if isinstance(node, EarlierTerm) and RECURRENCE not in node.position.indices:
                wanted = padded(evaluator.whole_in(node.position, many), FIXED_AXES + 1)
                if wanted.size == len(wanted):
                    listed = np.broadcast_to(wanted.ravel(), len(positions)).tolist()
                    return partial(earlier, self._rules[node.name], listed), [0]
            return partial(in_own_scope, node), [0]

        def place_of(node: Node) -> int:
            node = expanded(node)
            if (node := node if isinstance(evaluator.arithmetic, Exact) else stabilised(node)) not in places:
                calls.append(call_for(node))
                places[node] = len(calls)
            return places[node]

        def run(place: int) -> Array:
            results: list[Any] = [place]
            result_at = results.__getitem__
            for call, arguments in calls:
                results.append(call(*map(result_at, arguments)))
            return results[-1]  # type: ignore[no-any-return]

        place_of(rule.body)
        return run


def _last(positions: Positions) -> int:
    return int(positions.max()) if positions.size else 0
