"""The values of expectations, entropies and laws, in any number type.

The outcomes of the joint law lie along the point axis of a `Valuation`'s arrays. Outcomes are put in classes by the
values that a group takes there. A rigorous arithmetic decides each such comparison, or raises Undecided.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import reduce

import numpy as np

from workbench.claims.axes import Positions, padded, require_room
from workbench.claims.definitions import expanded
from workbench.claims.nodes import REDUCTIONS, Apply, Node, walk
from workbench.claims.random_checks import check_laws, unordered
from workbench.claims.randomness import (
    Dependence,
    Entropy,
    Expectation,
    Extreme,
    Group,
    Information,
    Law,
    OverOutcomes,
    ValueCount,
    has_law_shape,
)
from workbench.claims.relations import Indicator
from workbench.errors import Undecided
from workbench.reals import EQUAL, GREATER, LESS, UNDEFINED, Arithmetic, Array, Rigorous

PROBABILITIES = "(probabilities)"
"""The key, among a valuation's variables, of the outcomes' probabilities."""

_ROUNDING = 1e-13
"""Floats that differ by less than this share may be equal but for rounding, and so are proposed as one value."""

_FEW_OUTCOMES = 64

Evaluate = Callable[[Node], Array]


def needs_outcomes(node: Node) -> bool:
    if isinstance(node, Apply):
        return node.head in REDUCTIONS and has_law_shape(node.operands[0])
    return isinstance(node, OverOutcomes | Dependence | ValueCount)


class Outcomes:
    """Evaluates expectations, entropies and laws under one joint law, or under a batch of them.

    Each method's `value` argument evaluates a subexpression in the evaluator's current scope.
    """

    def __init__(self, arithmetic: Arithmetic, probabilities: Array) -> None:
        self.arithmetic, self.probabilities = arithmetic, probabilities
        self.count = probabilities.shape[-2]
        self._zero, self._undefined = arithmetic.array(0), arithmetic.constant("undefined")
        self.possible = arithmetic.compare(probabilities, self._zero) != EQUAL
        self._classes: dict[frozenset[Node], Positions] = {}
        self._masses: dict[Hashable, Array] = {}

    def value(self, node: Node, value: Evaluate, operation: Callable[[Apply], Callable[..., Array]]) -> Array:
        arithmetic = self.arithmetic
        if isinstance(node, Dependence):
            return value(node.meaning)
        if isinstance(node, ValueCount):
            return arithmetic.array([[[self.count]]])
        if isinstance(node, Apply):
            return self._over_values(node.head, node.operands[0], value, operation)
        if isinstance(node, Extreme):
            return self._reduced(node.head, value(node.body), self.possible, -2)
        if isinstance(node, Law):
            return self._listed_law(node, value)
        if isinstance(node, Expectation):
            if not node.given:
                return self._mean(value(node.body))
            weighted = arithmetic.mul(self.probabilities, value(node.body))
            totals = self._class_totals(weighted, self._classes_of(node.given, value))
            return arithmetic.div(totals, self._mass(node.given, value))
        if isinstance(node, Entropy):
            above, below = [node.given], [node.group + node.given]
        else:
            assert isinstance(node, Information)
            above = [node.first + node.second + node.given, node.given]
            below = [node.first + node.given, node.second + node.given]
        ratios = (
            arithmetic.div(self._mass(top, value), self._mass(bottom, value))
            for top, bottom in zip(above, below, strict=True)
        )
        return self._mean(arithmetic.ln(reduce(arithmetic.mul, ratios)))

    def _mean(self, values: Array) -> Array:
        terms = self.arithmetic.mul(self.probabilities, values)
        return self.arithmetic.reduce("sum", terms, terms.ndim - 2)

    def _reduced(self, head: str, values: Array, counted: Array, axis: int) -> Array:
        neutral = self.arithmetic.reduce(head, self.arithmetic.array(np.zeros(0, np.int64)), 0)
        kept = np.where(counted, values, neutral)
        return self.arithmetic.reduce(head, kept, kept.ndim + axis)

    def _mass(self, group: Group, value: Evaluate) -> Array:
        """At each outcome, the probability that the group takes the value that it has there."""
        if not group:
            return self.arithmetic.array([[[1]]])
        if (key := frozenset(group)) in self._masses:
            return self._masses[key]
        classes = self._classes_of(group, value)
        if any(member.indices for member in group):
            return self._class_totals(self.probabilities, classes)
        # In one small law, many groups part the outcomes alike.
        alike = (classes.shape, classes.tobytes()) if classes.size == self.count else key
        if alike not in self._masses:
            self._masses[alike] = self._class_totals(self.probabilities, classes)
        return self._masses.setdefault(key, self._masses[alike])

    def _classes_of(self, group: Group, value: Evaluate) -> Positions:
        if (key := frozenset(group)) in self._classes:
            return self._classes[key]
        if len(group) == 1:
            classes = self._ranks(self._spread(value(group[0])))
        else:
            classes = _combined(self._classes_of(group[:-1], value), self._classes_of(group[-1:], value))
        if not any(member.indices for member in group):
            self._classes[key] = classes
        return classes

    def _spread(self, values: Array) -> Array:
        values = padded(values, 3)
        return np.broadcast_to(values, (*values.shape[:-2], self.count, values.shape[-1]))

    def _ranks(self, values: Array) -> Positions:
        """Along the outcome axis, equal values get equal numbers from 0 up. An undefined value gets -1."""
        arithmetic = self.arithmetic
        near = arithmetic.approximate(values)
        if not isinstance(arithmetic, Rigorous):
            return np.where(np.isnan(near), -1, _float_ranks(near))
        against_zero = arithmetic.compare(values, self._zero)
        undefined = against_zero == UNDEFINED
        if np.any((against_zero & UNDEFINED != 0) & ~undefined):
            raise Undecided("a random variable's value could not be shown to be defined")
        values = np.where(undefined, self._zero, values)
        order = np.argsort(np.where(undefined, 0, near), axis=-2)
        # Floats order the values nearly. Neighbours that turn out to be the wrong way round change places.
        for sweep in range(values.shape[-2] + 1):
            ordered = np.take_along_axis(values, order, -2)
            steps = arithmetic.compare(ordered[..., :-1, :], ordered[..., 1:, :])
            if not ((steps == LESS) | (steps == EQUAL) | (steps == GREATER)).all():
                break
            if not (wrong := steps == GREATER).any():
                return np.where(undefined, -1, _numbered(order, steps == LESS))
            wrong[..., sweep % 2 :: 2, :] = False
            lower, upper = order[..., :-1, :], order[..., 1:, :]
            lower[wrong], upper[wrong] = upper[wrong], lower[wrong]
        raise Undecided("two values of a random variable could be shown neither equal nor unequal")

    def _totals(self, terms: Array, classes: Positions) -> Array:
        """Along the outcome axis, entry k is the sum of the terms in class k."""
        count, classes = classes.shape[-2], np.maximum(classes, 0)
        if classes.size == count:
            return self.arithmetic.sum_groups(terms, classes.ravel(), count, terms.ndim - 2)
        terms, classes = (np.swapaxes(each, -1, -2) for each in np.broadcast_arrays(terms, classes))
        starts = np.arange(0, classes.size, count).reshape(*classes.shape[:-1], 1)
        totals = self.arithmetic.sum_groups(terms.ravel(), (starts + classes).ravel(), classes.size)
        return np.swapaxes(totals.reshape(classes.shape), -1, -2)

    def _class_totals(self, terms: Array, classes: Positions) -> Array:
        """At each outcome, the sum of the terms in its class."""
        totals = self._totals(terms, classes)
        if classes.size == self.count:
            found = padded(totals.take(classes.ravel(), axis=-2), classes.ndim)
        else:
            found = np.take_along_axis(totals, np.broadcast_to(classes, totals.shape), -2)
        return self._unless_undefined(found, classes, self.possible)

    def _unless_undefined(self, values: Array, classes: Positions, possible: Array) -> Array:
        if classes.min(initial=0) >= 0:
            return values
        return np.where(((classes < 0) & possible).any(axis=-2, keepdims=True), self._undefined, values)

    def _listed_law(self, law: Law, value: Evaluate) -> Array:
        if has_law_shape(law):
            raise unordered(law)
        size = int(self.arithmetic.approximate(value((law.shape or ())[0])).max())
        require_room(size * self.probabilities.size)
        symbols = self.arithmetic.array(np.arange(1, size + 1)).reshape(-1, 1, 1)
        return self._mean(self.arithmetic.indicator(value(law.group[0]), symbols, EQUAL))

    def _over_values(
        self, head: str, body: Node, value: Evaluate, operation: Callable[[Apply], Callable[..., Array]]
    ) -> Array:
        """A reduction of a formula in some laws, over the values to which one of them gives positive probability."""
        check_laws([body])
        parts = walk([body], lambda node: node.operands if has_law_shape(node) else ())
        laws = [node for node in parts if isinstance(node, Law) and has_law_shape(node)]
        columns = zip(*([self._spread(value(member)) for member in law.group] for law in laws), strict=True)
        classes = reduce(_combined, (self._ranks(_stacked(column)) for column in columns))
        entries: dict[Node, Array] = {}
        taken = np.zeros((), bool)
        for law in laws:
            weights = _stacked([self.probabilities if each is law else self._zero for each in laws])
            totals = self._totals(weights, classes)
            totals = self._unless_undefined(totals, classes, _stacked([self.possible] * len(laws)))
            entries[law] = np.swapaxes(totals, -2, -3)
            taken = taken | (self.arithmetic.compare(entries[law], self._zero) != EQUAL)

        def entrywise(node: Node) -> Array:
            if not has_law_shape(node := expanded(node)):
                return value(node)
            if isinstance(node, Apply):
                return operation(node)(*map(entrywise, node.operands))
            if isinstance(node, Indicator):
                return node.truth_from(self.arithmetic, entrywise)
            return entries[node]

        return self._reduced(head, entrywise(body), taken, -3)


def _stacked(parts: Sequence[Array]) -> Array:
    return np.concatenate(np.broadcast_arrays(*parts), axis=-2)


def _numbered(order: Positions, rises: Array) -> Positions:
    """From the order that sorts some values, and where the sorted ones rise: each value's rank."""
    ranks = np.zeros(order.shape, np.int64)
    np.put_along_axis(ranks, order[..., 1:, :], np.cumsum(rises, axis=-2), -2)
    return ranks


def _float_ranks(values: Array) -> Positions:
    order = np.argsort(values, axis=-2)
    ordered = np.take_along_axis(values, order, -2)
    lower, upper = ordered[..., :-1, :], ordered[..., 1:, :]
    with np.errstate(all="ignore"):
        return _numbered(order, upper > lower + _ROUNDING * np.minimum(np.abs(lower), np.abs(upper)))


def _combined(first: Positions, second: Positions) -> Positions:
    """The classes of a pair."""
    keys = first * first.shape[-2] + second
    if keys.size == keys.shape[-2] <= _FEW_OUTCOMES and first.min() >= 0 and second.min() >= 0:
        numbers: dict[int, int] = {}
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys.ravel().tolist()]).reshape(
            keys.shape
        )
    order = np.argsort(keys, axis=-2)
    ranks = _numbered(order, np.diff(np.take_along_axis(keys, order, -2), axis=-2) > 0)
    return np.where((first < 0) | (second < 0), -1, ranks)
