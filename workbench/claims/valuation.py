"""The one evaluator: any expression, in any number type.

A value is an array [entry, point, candidate], and a table's has one more axis in front. Points are the places
within one instance at which a claim is read; candidates are the instances of a search's batch. Inside a sum,
each bound index has a further axis (see `axes`), so a sum's terms are computed together, a piece at a time.

Each value is computed once, in the scope of the innermost index that it uses. A sum with one fixed end keeps its
running totals, and a sequence its terms (see `recurrences`), so both cost time linear in their length.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial, reduce

import numpy as np

from workbench.claims.axes import FIXED_AXES, GrowingTable, Positions, along, looked_up, padded, require_room
from workbench.claims.binders import Binder, Listing
from workbench.claims.definitions import Named
from workbench.claims.nodes import REDUCTIONS, Apply, ArrayEntry, Constant, Index, Node, walk
from workbench.claims.outcomes import PROBABILITIES, Outcomes, needs_outcomes
from workbench.claims.quantities import ALPHABET_SIZE, Aggregate
from workbench.claims.ranges import Variable
from workbench.claims.recurrences import SequenceTables
from workbench.claims.relations import INFIMUM, Indicator
from workbench.claims.scopes import IndexScope
from workbench.claims.sequences import RECURRENCE, EarlierTerm, Recurrence, SequenceTerm
from workbench.claims.stabilising import stabilised
from workbench.errors import InputError, LimitError, Undecided
from workbench.limits import LARGEST_INDEX, checkpoint, most_terms
from workbench.reals import EQUAL, FUNCTIONS, Arithmetic, Array, Balls, Exact, Intervals, Rigorous
from workbench.reals.arithmetic import REDUCTIONS as PAIRWISE
from workbench.reals.arithmetic import WITH_METHODS

Supply = Callable[[Node], Array]

_PIECE_CELLS = 2**16
"""About how many numbers a piece of a sum holds: few enough for the processor's cache."""
_MOST_TERMS = {Exact: 100_000, Balls: 3_000_000, Arithmetic: 200_000_000}
_MOST_SPECIAL_TERMS = 10_000_000
"""Float intervals get a special function from Arb, one value at a time."""
_ON_POSITIONS: dict[str, np.ufunc] = {
    "add": np.add,
    "sub": np.subtract,
    "neg": np.negative,
    "min": np.minimum,
    "max": np.maximum,
}


def _no_setting(node: Node) -> Array:
    raise InputError(f"this instance has no quantity {node}")


class Valuation:
    """Evaluates expressions in one number type, at given values of the variables: call it on a node.

    `symbols` is the size of the alphabet. `supply` gives the values of a setting's quantities and aggregates.
    """

    def __init__(
        self,
        arithmetic: Arithmetic,
        variables: Mapping[str, Array],
        symbols: int,
        supply: Supply = _no_setting,
    ) -> None:
        self.arithmetic = arithmetic
        self.variables = variables
        self.symbols = symbols
        self._supply = supply
        self._outcomes = (
            Outcomes(arithmetic, variables[PROBABILITIES]) if PROBABILITIES in variables else None
        )
        self._root = IndexScope(None, {}, 0, 1)
        self._recurrences: dict[Recurrence, SequenceTables] = {}

    def within(self, supply: Supply) -> Valuation:
        """A valuation with the same variables, which takes the setting's quantities from this function."""
        return Valuation(self.arithmetic, self.variables, self.symbols, supply)

    def know(self, values: Mapping[Node, Array]) -> None:
        """Use these values for these nodes. That is for a node such as an infimum over more points than this sees."""
        self._root.values.update(values)

    def number(self, rational: object) -> Array:
        return self.arithmetic.array([[[rational]]])

    def __call__(self, node: Node) -> Array:
        return self.value_in(node, self._root)

    def whole(self, node: Node) -> Positions:
        """The value of a whole number, as integers."""
        return self.whole_in(node, self._root)

    def value_in(self, node: Node, scope: IndexScope) -> Array:
        scope = scope.owner_of(node.indices) if node.indices else self._root
        value = scope.values.get(node)
        if value is None:
            if scope.ahead and RECURRENCE not in node.indices:
                many, place = scope.ahead
                value = padded(self.value_in(node, many), FIXED_AXES + 1)
                value = value[place if len(value) > 1 else 0]
            else:
                value = self._in_scope(node, scope) if node.indices else self._computed(node)
            if node.has_arrays and not node.indices:
                value = value.reshape(padded(value, 3).shape[-2 - max(len(node.shape or ()), 1) :])
            scope.values[node] = value
        return value

    def _computed(self, node: Node) -> Array:
        """The value of a node that uses no bound index. A setting may override this to share its work."""
        return self._in_scope(node, self._root)

    def _in_scope(self, node: Node, scope: IndexScope) -> Array:
        arithmetic = self.arithmetic
        if node.rational is not None:
            return self.number(node.rational)
        if self._outcomes and needs_outcomes(node):
            return self._outcomes.value(node, partial(self.value_in, scope=scope), self.operation)
        if isinstance(node, Apply):
            if not isinstance(arithmetic, Exact) and (stable := stabilised(node)) != node:
                return self.value_in(stable, scope)
            return self.operation(node)(*[self.value_in(each, scope) for each in node.operands])
        if isinstance(node, Named):
            return self.value_in(node.meaning, scope)
        if isinstance(node, Variable):
            return self.variables[node.name]
        if isinstance(node, Constant):
            return arithmetic.constant(node.name).reshape(1, 1, 1)
        if isinstance(node, Indicator):
            return node.truth_from(arithmetic, partial(self.value_in, scope=scope))
        if isinstance(node, Index):
            return arithmetic.array(scope.bound[node])
        if isinstance(node, ArrayEntry):
            array = self.filled(self.value_in(node.array, scope), node.array.shape or ())
            rows = array[np.newaxis].swapaxes(0, -2 - len(node.array.shape or ()))
            return looked_up(rows, self.whole_in(node.position, scope) - 1, self.undefined)
        if isinstance(node, Binder):
            return self._reduced(node, scope)
        if isinstance(node, SequenceTerm | EarlierTerm):
            return self._term(node, scope)
        if isinstance(node, Listing):
            inner, count = self._listing_scope(node)
            values = padded(self.filled(self.value_in(node.body, inner), node.entry_shape), FIXED_AXES + 1)
            spread = np.broadcast_to(values, (count, *values.shape[1:]))
            return spread.reshape(math.prod(spread.shape[:-2]), *spread.shape[-2:])
        if node == ALPHABET_SIZE:
            return self.number(self.symbols)
        if isinstance(node, Aggregate) and node.operator == INFIMUM and not node.operands[0].levels:
            return self(node.operands[0])
        return self._supply(node)

    def operation(self, node: Apply) -> Callable[..., Array]:
        """What gives the node's value from those of its operands."""
        arithmetic, exponent = self.arithmetic, node.operands[-1].rational
        if node.head in REDUCTIONS:
            axes = range(3, 3 + len(node.operands[0].shape or (0,)))
            return partial(reduce, lambda x, axis: arithmetic.reduce(node.head, x, x.ndim - axis), axes)
        if node.head == "pow" and exponent is not None:
            return lambda base, _: arithmetic.rational_power(base, exponent)
        return partial(arithmetic.apply, node.head)

    @property
    def undefined(self) -> Array:
        return self(_UNDEFINED)

    def whole_in(self, node: Node, scope: IndexScope) -> Positions:
        if isinstance(node, Index):
            return scope.owner_of(node.indices).bound[node]
        if node.rational is not None and abs(node.rational) <= LARGEST_INDEX:
            return np.array([[[int(node.rational)]]])
        if (
            isinstance(node, Apply)
            and node.head in _ON_POSITIONS
            and all(each.whole for each in node.operands)
        ):
            return np.asarray(
                _ON_POSITIONS[node.head](*(self.whole_in(each, scope) for each in node.operands))
            )
        known = scope.owner_of(node.indices).wholes
        if node not in known:
            known[node] = self._rounded(node, self.value_in(node, scope))
        return known[node]

    def _rounded(self, node: Node, value: Array) -> Positions:
        arithmetic = self.arithmetic
        near = np.nan_to_num(np.rint(arithmetic.approximate(value)))
        if np.abs(near).max(initial=0) > LARGEST_INDEX:
            raise LimitError(f"{node} passes the limit of {LARGEST_INDEX:,} for an index")
        positions = near.astype(np.int64)
        if isinstance(arithmetic, Rigorous) and np.any(
            arithmetic.compare(value, arithmetic.array(positions)) != EQUAL
        ):
            raise Undecided(f"{node} is an index, and could not be shown to be one whole number")
        return positions

    def _sizes(self, shape: tuple[Node, ...]) -> tuple[int, ...]:
        return tuple(max(int(self.whole(size).max()), 0) for size in shape)

    def filled(self, value: Array, shape: tuple[Node, ...]) -> Array:
        """The value, broadcast to the full length on each axis of this shape."""
        value = padded(value, 2 + len(shape))
        if 1 not in value.shape[-2 - len(shape) : -2]:
            return value
        return np.broadcast_to(
            value, (*value.shape[: -2 - len(shape)], *self._sizes(shape), *value.shape[-2:])
        )

    def _require_time(self, terms: int, body: Node) -> None:
        most = next(most for kind, most in _MOST_TERMS.items() if isinstance(self.arithmetic, kind))
        if terms > _MOST_SPECIAL_TERMS and isinstance(self.arithmetic, Intervals) and _has_special(body):
            most = _MOST_SPECIAL_TERMS
        if terms > min(most, most_terms.get()):
            raise LimitError(f"a sum needs {terms:,} terms, past the limit of {most:,} in this arithmetic")

    def _width(self, body: Node) -> int:
        """The most numbers that the body, or a part of it, has for one value of its indices."""
        return max((math.prod(self._sizes(shape)) for shape in _indexed_shapes(body)), default=1)

    def piece_length(self, body: Node, scope: IndexScope, terms: int) -> int:
        """How many of its terms to compute at once. LimitError: so many in all would take too long."""
        self._require_time(terms * self._width(body), body)
        candidates = max((math.prod(value.shape[-2:]) for value in self.variables.values()), default=1)
        places = max([candidates, *(math.prod(self(part).shape[-2:]) for part in _varying_parts(body))])
        return max(1, _PIECE_CELLS // max(self._width(body) * places * scope.cells, 1))

    def _pieces(
        self, node: Binder, scope: IndexScope, offsets: range, index_at: Callable[[Positions], Positions]
    ) -> Iterator[tuple[Positions, Array]]:
        """The body at some offsets from an end of its range, a piece at a time, on an axis in front."""
        terms = scope.terms * offsets.stop
        length = self.piece_length(node.body, scope, terms)
        for start in offsets[::length]:
            checkpoint()
            piece = along(np.arange(start, min(start + length, offsets.stop)), scope.depth + 1)
            inner = IndexScope(scope, {node.index: index_at(piece)}, scope.depth + 1, terms)
            values = padded(self.value_in(node.body, inner), piece.ndim)
            yield piece, np.broadcast_to(values, (len(piece), *values.shape[1:]))

    def _identity(self, node: Binder, scope: IndexScope) -> Array:
        """The value of an empty range."""
        nothing = self.arithmetic.array(np.zeros(0, np.int64))
        empty = self.arithmetic.reduce(node.head, nothing, 0).reshape(1, 1, 1)
        return padded(self.filled(empty, node.shape or ()), FIXED_AXES + scope.depth)

    def _reduced(self, node: Binder, scope: IndexScope) -> Array:
        low, high = self.whole_in(node.low, scope), self.whole_in(node.high, scope)
        counts = np.maximum(high - low + 1, 0)
        for end, fixed, step in ((node.low, low, 1), (node.high, high, -1)):
            owner = scope.owner_of((node.body.indices - {node.index}) | end.indices)
            if fixed.size == 1 and (owner is not scope or (counts.size > 1 and scope is self._root)):
                return self._running(node, owner, fixed.item(), step, counts)
        total, longest = self._identity(node, scope), int(counts.max(initial=0))
        identity, last = total, np.maximum(low, high)
        for piece, terms in self._pieces(node, scope, range(longest), lambda at: np.minimum(low + at, last)):
            if counts.size > 1:
                terms = np.where(piece < counts, terms, identity)
            part = self.arithmetic.reduce(node.head, terms, 0)[0]
            total = part if total is identity else self.arithmetic.apply(PAIRWISE[node.head], total, part)
        return total

    def _running(self, node: Binder, owner: IndexScope, end: int, step: int, counts: Positions) -> Array:
        """From the totals of the first 0, 1, 2, ... terms, counted from one end, which `owner` keeps."""
        key = node.head, node.index, node.body, end, step
        if key not in owner.running:
            owner.running[key] = GrowingTable(self._identity(node, owner)[np.newaxis])
        table, longest = owner.running[key], int(counts.max(initial=0))
        if longest >= len(table):
            for piece, terms in self._pieces(
                node, owner, range(len(table) - 1, longest), lambda at: end + step * at
            ):
                # A term that looks back may itself have extended this table.
                terms = terms[len(table) - 1 - piece.flat[0] :]
                totals = self.arithmetic.accumulate(node.head, terms, 0) if len(terms) > 1 else terms
                if len(table) > 1:
                    totals = self.arithmetic.apply(PAIRWISE[node.head], table.rows[-1], totals)
                table.extend(totals, longest + 1)
        return looked_up(table.rows, counts, self.undefined)

    def _listing_scope(self, listing: Listing) -> tuple[IndexScope, int]:
        """All combinations of its indices, on one axis."""
        scope, count = IndexScope(self._root, {}, 1, 1), 1
        for index, *limits in listing.bounds:
            low, high = (np.broadcast_to(self.whole_in(each, scope).ravel(), count) for each in limits)
            lengths = np.maximum(high - low + 1, 0)
            count = int(lengths.sum())
            self._require_time(count, listing.body)
            require_room(count * self._width(listing.body))
            bound = {outer: along(values.ravel().repeat(lengths), 1) for outer, values in scope.bound.items()}
            own = np.arange(count) + (low + lengths - lengths.cumsum()).repeat(lengths)
            scope = IndexScope(self._root, bound | {index: along(own, 1)}, 1, count)
        return scope, count

    def _term(self, node: SequenceTerm | EarlierTerm, scope: IndexScope) -> Array:
        positions = self.whole_in(node.position, scope)
        if isinstance(node, EarlierTerm):
            assert scope.earlier is not None
            return scope.earlier(node.name, positions)
        if node.recurrence not in self._recurrences:
            self._recurrences[node.recurrence] = SequenceTables(node.recurrence, self, self._root)
        return self._recurrences[node.recurrence].wanted(node.name, positions)


_UNDEFINED = Constant("undefined")


def _has_special(body: Node) -> bool:
    """Whether a special function is applied to something that uses an index."""
    heads = {node.head for node in walk([body]) if isinstance(node, Apply) and node.indices}
    return bool(heads & (FUNCTIONS.keys() - WITH_METHODS))


@lru_cache(maxsize=4096)
def _indexed_shapes(body: Node) -> frozenset[tuple[Node, ...]]:
    """The shapes of its parts that use an index."""
    parts = walk([body], lambda node: node.operands if node.indices else ())
    return frozenset(node.shape for node in parts if node.indices and node.shape)


@lru_cache(maxsize=4096)
def _varying_parts(body: Node) -> tuple[Node, ...]:
    """Its largest parts that use no index and vary between a setting's points."""
    parts = walk([body], lambda node: node.operands if node.indices else ())
    return tuple(node for node in parts if node.levels and not node.indices)
