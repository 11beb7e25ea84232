"""All the numbers of an instance as rows of logits, so that one search moves every kind of them.

A space is the product of a world's blocks and the domains of a claim's variables. A row stands for weights, with
-inf for an exact zero. In a block they are probabilities: a sub-probability has one more entry for its missing
mass, and a number in [0, 1] is a row of two. A domain says for itself what its rows mean.
Populations are arrays [entry, candidate] in which the largest logit of each row is 0.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from workbench.claims import Binder, Claim, Node, Variable, walk
from workbench.claims.sequences import SequenceTerm
from workbench.domains import Domain, Element, NumberDomain, WholeDomain
from workbench.domains.base import flattened
from workbench.domains.factorised import LawRows
from workbench.domains.patterns import Pattern, PatternDomain
from workbench.domains.rounding import logarithm, rounded_row
from workbench.reals import Arithmetic, Array
from workbench.search import tuning
from workbench.search.noise import NoisyFloats
from workbench.settings import Block, Instance

EXACTLY = 1e-12
"""The tolerance at which rounding only recovers the fraction that a float stands for."""

_LARGEST_LOGIT = 1e6

Patterns = Mapping[str, Pattern]
"""For some of a claim's arrays, by name, the pattern that each is to follow."""


@dataclass(frozen=True, eq=False)
class VariableRows:
    """The rows of a population that hold `count` like elements of the variable `name`."""

    name: str
    element: Any
    count: int
    entries: slice
    rows: slice

    def of(self, logits: Array) -> Array:
        """[row, weight, candidate]"""
        return logits[self.entries].reshape(self.count, len(self.element.positive), logits.shape[1])

    def values(self, logits: Array) -> Array:
        return np.asarray(self.element.floats(self.of(logits)))

    def put(self, logits: Array, odds: Array) -> None:
        """Sets single numbers, from their log-odds [row, candidate]."""
        own = logits[self.entries]
        own[::2], own[1::2] = np.minimum(odds, 0), np.minimum(-odds, 0)


class Space:
    """The instances that differ from a template only in their numbers.

    The `held` variables keep their values, and so do those that give an array its size.
    """

    def __init__(
        self,
        claim: Claim,
        template: Instance,
        held: Collection[str] = (),
        *,
        world_held: bool = False,
        patterns: Patterns | None = None,
    ) -> None:
        self.claim, self.template, self.patterns = claim, template, patterns or {}
        self.free = [
            each for each in claim.variables if each.name not in held and each not in claim.size_variables
        ]
        # The joint law stands in for all the random variables, in the place of the last.
        self.free = [each for each in self.free if each not in claim.random_variables[:-1]]
        self.world_held = world_held
        rows: list[Sequence[Fraction]] = []
        positive: list[bool] = []
        self._blocks: list[slice] = []
        for block in () if world_held else template.world.blocks():
            start = len(positive)
            for row, own in _rows_of(block):
                rows.append(row)
                positive += [block.positive] * own + [False] * (len(row) - own)
            stop = len(positive) - (block.kind == "subsimplex")
            self._blocks.append(slice(start, stop, 2 if block.kind == "unit" else 1))
        self._world_bounds = [0, *accumulate(map(len, rows))]
        largest = [max(entry.denominator for entry in row) for row in rows]
        self.domains = {each.name: self._domain(each, template) for each in self.free}
        self._slots: dict[str, list[VariableRows]] = {name: [] for name in self.domains}
        values = template.values
        for name, domain in self.domains.items():
            parts = domain.split() if isinstance(domain, LawRows) else domain.split(values[name])
            for (element, count), part in zip(domain.elements(), parts, strict=True):
                start, first = len(positive), len(rows)
                rows += map(element.weights, part)
                positive += list(element.positive) * count
                largest += [max(number.denominator for number in flattened(value)) for value in part]
                self._slots[name].append(
                    VariableRows(name, element, count, slice(start, len(positive)), slice(first, len(rows)))
                )
        self.slots = [slot for slots in self._slots.values() for slot in slots if slot.count]
        self.numbers = [slot for slot in self.slots if isinstance(slot.element, NumberDomain)]
        self.placed = [slot for slot in self.numbers if not slot.element.moving_ends]
        """The slots of numbers whose values follow from their own rows alone."""
        self.positive = np.array(positive, bool)[:, None]
        self.lengths = np.array([len(row) for row in rows], np.intp)
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.row_of = np.repeat(np.arange(len(rows)), self.lengths)
        self.offsets = np.arange(len(positive)) - self.starts[self.row_of]
        self._all_pairs = bool((self.lengths == 2).all())
        self._zeros = np.where(self.positive, -tuning.ZERO_DEPTH, -np.inf)
        """What a weight of zero becomes: one that must be positive is merely small."""
        self.denominators = np.array([min(each, 10**300) for each in largest], np.float64)[:, None]
        """The largest in each row of the template."""
        logits = [logarithm(entry / top) for row in rows for top in [max(row)] for entry in row]
        self.origin = np.array(logits, np.float64)[:, None]
        """The template itself, as a population of one."""
        self._held: dict[str, Array] = {}

    def _domain(self, variable: Variable, instance: Instance) -> Domain | LawRows:
        if variable.random:
            assert self.template.joint is not None
            domains = {each.name: instance.domain(each) for each in self.claim.random_variables}
            return LawRows(self.template.joint, domains, any(side.random for side in self.claim.chain.sides))
        domain: Domain = instance.domain(variable)
        if variable.name in self.patterns:
            return PatternDomain(domain.range, domain.resolve, domain, self.patterns[variable.name])  # type: ignore[arg-type]
        if isinstance(domain, WholeDomain) and variable in counting(self.claim):
            # The work of a batch grows with its largest value.
            own = abs(self.template.values[variable.name])
            return replace(domain, largest=2 * int(own) + tuning.WHOLE_HEADROOM)
        return domain

    @property
    def entries(self) -> int:
        return len(self.row_of)

    @property
    def rows(self) -> int:
        return len(self.starts)

    def depth(self, logits: Array) -> float:
        """The logarithm of a candidate's least positive weight. A discrete number has no scale, and is left out."""
        logits = logits.copy()
        for slot in self.slots:
            if not slot.element.continuous:
                logits[slot.entries] = 0
        return deepest(logits)

    def per_row(self, operation: np.ufunc, values: Array) -> Array:
        """[row, candidate]: the reduction of each row's entries."""
        # Most rows are pairs, on which numpy's `reduceat` is ten times slower.
        pairs = self._all_pairs
        return np.asarray(
            operation(values[::2], values[1::2]) if pairs else operation.reduceat(values, self.starts)
        )

    def per_entry(self, values: Array) -> Array:
        """[entry, candidate] from [row, candidate]: each entry gets the value of its row."""
        return values.take(self.row_of, axis=0)

    def normalised(self, logits: Array, depth: float) -> Array:
        """Any floats as a valid population, with no finite logit below -`depth`."""
        logits = np.minimum(logits, _LARGEST_LOGIT, order="C")
        logits[np.isnan(logits)] = -np.inf
        logits -= self.per_entry(self.per_row(np.maximum, logits))
        logits[np.isnan(logits)] = 0
        return np.where(logits == -np.inf, self._zeros, np.maximum(logits, -depth))

    def probabilities(self, logits: Array) -> Array:
        shares = np.exp(logits, order="C")
        shares /= self.per_entry(self.per_row(np.add, shares))
        return np.asarray(shares)

    def blocks(self, logits: Array, arithmetic: Arithmetic) -> list[Array]:
        """The world's blocks for a batch, each as [entry, candidate]."""
        if self.world_held:
            values = (arithmetic.array(block.values)[:, None] for block in self.template.world.blocks())
            return [each.repeat(logits.shape[1], axis=1) for each in values]
        if not self._blocks:
            return []
        probabilities = self.probabilities(logits)
        if isinstance(arithmetic, NoisyFloats):
            divided = self.per_row(np.add, (logits > -np.inf) + 0) > 1
            probabilities = arithmetic.perturbed(probabilities, self.per_entry(divided))
        return [probabilities[block] for block in self._blocks]

    def variables(
        self,
        logits: Array,
        arithmetic: Arithmetic,
        evaluate: Callable[[tuple[Node, ...], dict[str, Array]], Iterable[Array]],
    ) -> dict[str, Array]:
        """The variables for a batch, as a `Valuation` takes them. `evaluate` gives the ends of moving ranges."""
        if not self._held:
            replaced = [name for name, domain in self.domains.items() if not isinstance(domain, LawRows)]
            held = self.template.without(replaced).variable_arrays(arithmetic)
            self._held = self.template.shaped(held, self.claim.variables)
        variables = dict(self._held)
        for name, domain in self.domains.items():
            parts = []
            for slot in self._slots[name]:
                element, ends = slot.element, None
                if element.moving_ends:
                    moved = zip(element.ends, evaluate(element.moving_ends, variables), strict=True)
                    ends = tuple(None if end is None else value[0] for end, value in moved)
                values = element.floats(slot.of(logits), ends)
                if isinstance(arithmetic, NoisyFloats) and element.continuous:
                    values = arithmetic.perturbed(values, element.inexact(values))
                parts.append(values)
            if isinstance(domain, LawRows):
                variables |= domain.batch(parts, logits.shape[1])
            else:
                variables[name] = domain.batch(parts).reshape(*(domain.shape or (1,)), 1, logits.shape[1])
        return variables

    def instance(self, logits: Array, tolerance: float = 0.0) -> Instance:
        """One candidate, with each number replaced by the plainest within a relative tolerance."""
        instance = self.template
        if self._blocks:
            listed = logits.tolist()
            rows = (
                rounded_row(listed[start:stop], tolerance) for start, stop in pairwise(self._world_bounds)
            )
            entries = tuple(entry for row in rows for entry in row)
            instance = replace(
                instance, world=instance.world.refilled([entries[each] for each in self._blocks])
            )
        for variable in self.free:
            domain, slots = self.domains[variable.name], self._slots[variable.name]
            if any(slot.element.moving_ends for slot in slots):
                domain = self._domain(variable, instance)
            parts = [
                _exact(element, slot.of(logits[:, None])[:, :, 0], tolerance)
                for (element, _), slot in zip(domain.elements(), slots, strict=True)
            ]
            if isinstance(domain, LawRows):
                instance = replace(instance, joint=domain.joined(parts))
            else:
                instance = instance.with_value(variable, domain.joined(parts, tolerance))
        return instance


def _exact(element: Element, rows: Array, tolerance: float) -> list[object]:
    """Long arrays repeat their entries, and each distinct one is rounded once."""
    keys = list(map(tuple, rows.tolist()))
    values = {key: element.exact(key, tolerance) for key in set(keys)}
    return [values[key] for key in keys]


def deepest(logits: Array) -> float:
    return float(logits[np.isfinite(logits)].min(initial=0))


@lru_cache(maxsize=64)
def counting(claim: Claim) -> tuple[Variable, ...]:
    """The whole numbers that the work of an evaluation grows with: sizes, limits of sums, places in sequences."""
    limits: list[Node] = list(claim.size_variables)
    for node in claim.nodes:
        if isinstance(node, Binder):
            limits += [node.low, node.high]
        elif isinstance(node, SequenceTerm):
            limits.append(node.position)
    found = set(walk(limits))
    for variable in reversed(claim.variables):
        if variable in found:
            found.update(walk(variable.range.nodes))
    return tuple(each for each in whole_numbers(claim) if each in found)


def whole_numbers(claim: Claim) -> list[Variable]:
    return [each for each in claim.variables if isinstance(Instance().domain(each), WholeDomain)]


def _rows_of(block: Block) -> Iterator[tuple[Sequence[Fraction], int]]:
    """Each row, and how many of its entries are the block's own."""
    if block.kind == "unit":
        yield from (((value, 1 - value), 1) for value in block.values)
    elif block.kind == "subsimplex":
        yield (*block.values, 1 - sum(block.values, Fraction())), len(block.values)
    elif block.values:
        yield block.values, len(block.values)
