"""All the models of a walk as one automaton, with the counts that decide their likelihoods.

A model's likelihood is a product of powers of its entries. Two histories of one length merge when they reach
the same joint state with the same exponents, so merging is exact and needs only integers.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import cast as assume

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from workbench.errors import LimitError
from workbench.limits import checkpoint
from workbench.reals.conversions import rational
from workbench.settings.prediction import limits
from workbench.settings.prediction.model_table import ONE, ZERO, Indices, ModelTable
from workbench.settings.prediction.models import Finite, Graph
from workbench.settings.prediction.ratios import ratios

# With more rows than this, it pays to ask whether a model's state alone gives its likelihood.
_MANY_ROWS = 16
_NO_COUNT = -1


@dataclass
class _Group:
    """Models with the same graph and the same zero entries. A zero entry leads to the extra state `dead`."""

    rows: Sequence[int]
    moves: Sequence[Sequence[int]]
    dead: int
    tracked_models: list[int] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    """Which count each entry of the rows adds to. Empty where none is kept."""


class JointAutomaton:
    """The product of the tracked models' automata, with counters for the entries that a history has used.

    A history is summed up by its key, a column of 64-bit words: the joint state, then the counters, packed.
    """

    def __init__(self, model_table: ModelTable, steps: int | None = None) -> None:
        self.model_table, self.symbols = model_table, model_table.problem.symbols
        self.by_state: dict[int, list[fmpq]] = {}
        """The likelihood in each of its own states, for tracked models whose state decides it."""
        self._groups = self._grouped()
        self.group_of: Indices = np.empty(len(model_table.tracked_models), np.intp)
        for number, group in enumerate(self._groups):
            self.group_of[group.tracked_models] = number
        self.factors: Indices = self._assign_counts()
        """[model, counter]: the index of the number that multiplies the likelihood as the counter goes up."""
        self.counts: int = self.factors.shape[1] + self.symbols * bool(model_table.dirichlets)
        """The number of counters. With Dirichlet models, the last ones count the symbols."""
        self.ratios = ratios(model_table, self.factors, self.counts)
        self.one_group = len(set(self.group_of[: model_table.weighed].tolist())) == 1
        self._field = np.min_scalar_type(model_table.problem.horizon)
        self._fields = -(-self.counts * self._field.itemsize // 8) * 8 // self._field.itemsize

        start, start_counts = self._after_prefix()
        states, moves = self._explored(start, steps or model_table.problem.steps)
        self.size = len(states)
        self.own_state: Indices = np.array(states).T
        """[group, joint state]"""
        pairs = list(zip(self._groups, self.own_state.tolist(), strict=True))
        self.own_row: Indices = np.array([[group.rows[state] for state in own] for group, own in pairs])
        self.alive: NDArray[np.bool] = self.own_state != np.array([[group.dead] for group in self._groups])
        self.true_row: Indices = (
            model_table.first_row[model_table.truth] + self.own_row[self.group_of[model_table.truth]]
        )
        self.possible: NDArray[np.bool] = model_table.rows[:, self.true_row] != ZERO
        """[symbol, joint state]: whether the truth can give this symbol."""
        self.all_possible = bool(self.possible.all())
        self.start: NDArray[np.int64] = np.concatenate([[0], start_counts.view(np.int64)])[:, None]
        self.increments = self._increments(np.array(moves))
        """[word, symbol, joint state]: what a step adds to a key."""
        self.masks = None if self.alive.all() else self._masks()
        """[word, joint state]: clears the counts of dead models, so that they keep no histories apart."""

    def unpacked(self, keys: NDArray[np.int64]) -> NDArray[np.unsignedinteger]:
        """[point, count]"""
        words = np.empty(keys[1:].shape[::-1], np.int64)
        words[:] = keys[1:].T
        return words.view(self._field)[:, : self.counts]

    def signatures(self, keys: NDArray[np.int64]) -> NDArray[np.int64]:
        """Histories of one length merge where these columns are equal."""
        if self.ratios is not None:
            # einsum widens the counts piece by piece, which is three times as fast as a widened copy.
            exponents = np.einsum("wc,pc->wp", self.ratios, self.unpacked(keys), dtype=np.int64)
            keys = np.concatenate([keys[:1], exponents])
        return keys[1:] if self.size == 1 and len(keys) > 1 else keys

    def stops(self) -> NDArray[np.bool]:
        """For each joint state, whether the truth's row may sum to less than 1."""
        model_table, model = self.model_table, self.model_table.tracked_models[self.model_table.truth].model
        if not model_table.problem.semimeasure or not isinstance(model, Finite):
            return np.zeros(self.size, bool)
        short = np.array([sum(row) < 1 for row in model.all_rows])
        short |= model_table.symbolic and bool(short.any())
        return np.asarray(short[self.own_row[self.group_of[model_table.truth]]])

    def _grouped(self) -> list[_Group]:
        model_table, symbols = self.model_table, self.symbols
        lone_state = Graph((0,), ((0,) * symbols,))
        groups: dict[object, _Group] = {}
        for number, (tracked, entries) in enumerate(
            zip(model_table.tracked_models, model_table.entries, strict=True)
        ):
            graph = tracked.model.layout if isinstance(tracked.model, Finite) else lone_state
            weighed = number < model_table.weighed
            zeros = frozenset(at for at, entry in enumerate(entries) if weighed and entry == ZERO)
            key: object = (graph, zeros, weighed, graph is lone_state)
            large = (
                weighed
                and model_table.counted
                and not model_table.symbolic
                and len(entries) > _MANY_ROWS * symbols
            )
            if large and (table := self._likelihoods(graph, entries)):
                key, self.by_state[number] = number, table
            if key not in groups:
                groups[key] = _with_dead_state(graph, zeros)
            groups[key].tracked_models.append(number)
        return list(groups.values())

    def _likelihoods(self, graph: Graph, entries: Sequence[int]) -> list[fmpq] | None:
        """The likelihood in each state and then 0, unless two histories reach one state with different ones."""
        numbers = {
            entry: rational(assume(Fraction, self.model_table.numbers[entry])) for entry in set(entries)
        }
        found, layer = {0: fmpq(1)}, [0]
        for _ in range(self.model_table.problem.horizon - 1):
            following = []
            for state in layer:
                for at, after in enumerate(graph.moves[state], graph.rows[state] * self.symbols):
                    if entries[at] != ZERO:
                        likelihood = found[state] * numbers[entries[at]]
                        if after not in found:
                            found[after] = likelihood
                            following.append(after)
                        elif found[after] != likelihood:
                            return None
            layer = following
        return [found.get(state, fmpq(0)) for state in range(len(graph.rows) + 1)]

    def _assign_counts(self) -> Indices:
        """Entries that are equal in each model of a group share a count; entries of 0 or 1 need none."""
        model_table = self.model_table
        columns: list[tuple[list[int], tuple[int, ...]]] = []
        for group in self._groups:
            if (
                model_table.counted
                and group.tracked_models[0] < model_table.weighed
                and group.tracked_models[0] not in self.by_state
            ):
                known = {(entry,) * len(group.tracked_models): _NO_COUNT for entry in (ZERO, ONE)}
                for column in zip(
                    *(model_table.entries[tracked] for tracked in group.tracked_models), strict=True
                ):
                    if column not in known:
                        known[column] = len(columns)
                        columns.append((group.tracked_models, column))
                    group.counts.append(known[column])
        _require_table(model_table.weighed * len(columns))
        factors = np.full((model_table.weighed, len(columns)), ONE)
        for number, (tracked_models, column) in enumerate(columns):
            factors[tracked_models, number] = column
        return factors

    def _after_prefix(self) -> tuple[tuple[int, ...], NDArray[np.unsignedinteger]]:
        observed, counts, states = self.model_table.problem.observed, np.zeros(self._fields, self._field), []
        for group in self._groups:
            state, used = 0, Counter[int]()
            for symbol in observed:
                used[group.rows[state] * self.symbols + symbol] += 1
                state = group.moves[state][symbol]
            states.append(state)
            for entry, times in used.items() if group.counts and state != group.dead else ():
                if group.counts[entry] != _NO_COUNT:
                    counts[group.counts[entry]] += times
        for symbol, times in Counter(observed).items() if self.model_table.dirichlets else ():
            counts[self.counts - self.symbols + symbol] = times
        return tuple(states), counts

    def _explored(self, start: tuple[int, ...], steps: int) -> tuple[list[tuple[int, ...]], list[list[int]]]:
        """The joint states that the truth can reach before the last step, and the moves between them."""
        model_table, symbols, groups = self.model_table, self.symbols, self._groups
        truth, true_entries = int(self.group_of[model_table.truth]), model_table.entries[model_table.truth]
        most = limits.JOINT_MOVES // (symbols * (1 + len(groups) // 8))
        states, depths, numbers, moves = [start], [1], {start: 0}, []
        for state, depth in zip(states, depths, strict=True):
            after = [0] * symbols
            if depth < steps:
                checkpoint()
                row = groups[truth].rows[state[truth]] * symbols
                options = (group.moves[own] for group, own in zip(groups, state, strict=True))
                for symbol, following in enumerate(zip(*options, strict=True)):
                    if true_entries[row + symbol] != ZERO:
                        after[symbol] = numbers.setdefault(following, len(states))
                        if after[symbol] == len(states):
                            states.append(following)
                            depths.append(depth + 1)
                if len(states) > most:
                    raise limits.HorizonError.of(
                        f"the models' joint states pass the limit of {most:,} for this class",
                        len(model_table.problem.observed) + depth,
                    )
            moves.append(after)
        return states, moves

    def _increments(self, moves: Indices) -> NDArray[np.int64]:
        _require_table(self.size * self.symbols * self._fields)
        states, symbols = np.arange(self.size)[:, None], np.arange(self.symbols)
        # The spare last field takes the steps that add to no count.
        fields = np.zeros((self.size, self.symbols, self._fields + 1), self._field)
        for group, rows in zip(self._groups, self.own_row, strict=True):
            if group.counts:
                fields[states, symbols, np.reshape(group.counts, (-1, self.symbols))[rows]] = 1
        if self.model_table.dirichlets:
            fields[:, symbols, self.counts - self.symbols + symbols] = 1
        words = fields[..., :-1].copy().view(np.int64)
        return np.concatenate([(moves - states)[..., None], words], axis=2).T.copy()

    def _masks(self) -> NDArray[np.int64]:
        fields = np.full((self.size, self._fields), np.iinfo(self._field).max, self._field)
        for group, alive in zip(self._groups, self.alive, strict=True):
            if (counts := set(group.counts) - {_NO_COUNT}) and not alive.all():
                fields[np.ix_(~alive, list(counts))] = 0
        return np.concatenate([np.full((self.size, 1), -1), fields.view(np.int64)], axis=1).T.copy()


def _with_dead_state(graph: Graph, zeros: frozenset[int]) -> _Group:
    dead, symbols = len(graph.rows), len(graph.moves[0])
    if not zeros:
        return _Group(graph.rows, graph.moves, dead)
    moves = [
        [dead if at in zeros else after for at, after in enumerate(options, row * symbols)]
        for row, options in zip(graph.rows, graph.moves, strict=True)
    ]
    return _Group((*graph.rows, 0), [*moves, [dead] * symbols], dead)


def _require_table(cells: int) -> None:
    if cells > limits.TABLE_CELLS:
        raise LimitError(
            f"telling this class's likelihoods apart takes a table of {cells:,} cells, past the limit of "
            f"{limits.TABLE_CELLS:,}; use fewer models or distinct rows, or a shorter horizon"
        )
