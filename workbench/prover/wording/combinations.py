"""Within one case: a margin as multiples of cited margins, plus a rest whose sign a reader can see.

The kernel has already accepted the step. This finds the short way to see it, in the same exact arithmetic.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from math import comb
from typing import NamedTuple

from workbench.claims import Link, Node
from workbench.prover.elaboration import ELABORATOR
from workbench.prover.kernel.cases import Case
from workbench.prover.kernel.polynomials import (
    ONE,
    RING,
    ZERO,
    Polynomial,
    Quotient,
    coefficients,
    shifted,
    unknowns,
)
from workbench.prover.kernel.signs import NONZERO
from workbench.prover.kernel.steps import Use
from workbench.prover.kernel.terms import added
from workbench.prover.wording.formulas import factored, fraction, size, tidy
from workbench.reals import GREATER, LESS
from workbench.work import spend

_UNITS = 5
_MOST_COMBINATIONS, _MOST_HARD_RESTS, _MOST_REWRITES, _LONGEST_REWRITING = 300, 6, 60, 110

Source = Use | Link
"""A citation, or a hypothesis or other fact that the rule knows."""


class CitedMargin(NamedTuple):
    use: Source
    value: Quotient
    """It is not negative, and for an equation it is 0."""
    equation: bool


class Combination(NamedTuple):
    multiples: tuple[tuple[Source, Quotient], ...]
    rest: Quotient


class Signs:
    """What a reader can see of the signs in a case, who knows these factors from the hypotheses."""

    def __init__(self, case: Case, given: Sequence[Quotient]) -> None:
        self.case = case
        self._given = {str(factor) for value in given for factor, _ in case.factors(value)[1]}
        self._margins = given
        self._rewrites = 0

    def hard_factors(self, value: Quotient) -> list[Polynomial]:
        return [f for f, exponent in self.case.factors(value)[1] if exponent % 2 and not self._is_plain(f)]

    def is_evident(self, value: Quotient) -> bool:
        return not self.case.signs(value) & LESS and not self.hard_factors(value)

    def _is_plain(self, factor: Polynomial) -> bool:
        case = self.case
        if case.signs(Quotient.of(factor)) & NONZERO == NONZERO:
            return False
        if len(factor) <= 2 + (factor.total_degree() == 1) or str(factor) in self._given:
            return True
        signs = {case.signs(Quotient.of(RING.from_dict(dict([term])))) & NONZERO for term in factor.terms()}
        return signs in ({GREATER}, {LESS})

    def is_certain(self, value: Quotient) -> bool:
        """Whether the kernel's sign moves show that it is not negative."""
        polynomial, signs = self.case.constraint(value, LESS)
        return bool(ELABORATOR.exclude(self.case, polynomial, signs))

    def rewritten(self, value: Quotient) -> Node | None:
        """The same value in a form that is plainly not negative: a sum of squares and of signed products."""
        self._rewrites = 0
        found = self._rewritten(value, 3)
        return found if found is not None and size(found) <= _LONGEST_REWRITING else None

    def _rewritten(self, value: Quotient, depth: int) -> Node | None:
        if self.is_evident(value):
            return factored(self.case, value)
        hard = self.hard_factors(value)
        self._rewrites += 1
        if len(hard) != 1 or not depth or self._rewrites > _MOST_REWRITES:
            return None
        factor = hard[0] if self.is_evident(value / Quotient.of(hard[0])) else -hard[0]
        if not self.is_evident(outside := value / Quotient.of(factor)):
            return None
        for parts in self._splittings(factor):
            terms = []
            for part in (each for each in parts if each.top):
                if (term := self._rewritten(part, depth - 1)) is None:
                    break
                terms.append((1, term))
            else:
                above, below = (
                    factored(self.case, Quotient.of(each)) for each in (outside.top, outside.bottom)
                )
                return tidy(fraction([above, added(terms)], [below]))
        return None

    def _splittings(self, factor: Polynomial) -> Iterator[list[Quotient]]:
        """Ways to write it as a sum: complete a square, or expand about the ends of one unknown's range."""
        for index in sorted(unknowns(factor), key=lambda index: factor.degrees()[index]):
            x, parts = RING.gen(index), coefficients(factor, index)
            degree = len(parts) - 1
            if degree == 2:
                for square, middle, other in ((parts[2], 2 * parts[2] * x, 1), (parts[0], parts[1] * x, 0)):
                    if parts[1] and square and self.is_evident(Quotient.of(square)):
                        inside = middle + (parts[1] if other else 2 * parts[0])
                        first = Quotient.of(inside**2, 4 * square)
                        yield [first, Quotient.of(factor) - first]
            low, high = self.case.region.low.get(index), self.case.region.high.get(index)
            if index in self.case.balls:
                continue
            if low and high and high.value > low.value:
                width = high.value - low.value
                up, down, moved = (
                    (x - low.value) / width,
                    (high.value - x) / width,
                    shifted(parts, low.value, width),
                )
                weights = (
                    sum(comb(degree - j, k - j) * moved[j] for j in range(k + 1)) for k in range(degree + 1)
                )
                yield [Quotient.of(c * up**k * down ** (degree - k)) for k, c in enumerate(weights)]
            elif end := low or high:
                moved = shifted(parts, end.value, end.value * 0 + 1)
                yield [Quotient.of(c * (x - end.value) ** k) for k, c in enumerate(moved)]
        yield from self._with_a_hypothesis(factor)

    def _with_a_hypothesis(self, factor: Polynomial) -> Iterator[list[Quotient]]:
        """A linear factor as a multiple of a hypothesis's margin, and a rest with one unknown less."""
        whole = Quotient.of(factor)
        for margin in self._margins if factor.total_degree() == 1 else ():
            for index in unknowns(margin.top) if margin.bottom.is_constant() else ():
                own, given = coefficients(factor, index), coefficients(margin.top, index)
                if len(own) == len(given) == 2 and given[1].is_constant():
                    part = Quotient.of(own[1] * margin.top, given[1])
                    yield [part, whole - part]


def combinations(signs: Signs, margin: Quotient, cited: Sequence[CitedMargin]) -> list[Combination]:
    """Those with the shortest rest first."""

    def extended(found: Combination, left: Sequence[CitedMargin]) -> Iterator[Combination]:
        if not left or not found.rest.top:
            yield found
            return
        spend(_UNITS)
        *others, fact = left
        for multiplier in _multipliers(signs, found.rest, fact):
            rest = signs.case.reduced(found.rest - multiplier * fact.value)
            yield from extended(Combination(((fact.use, multiplier), *found.multiples), rest), others)
        yield from extended(found, others)

    orders = [cited, cited[::-1]][: 1 + (len(cited) > 1)]
    every = (
        each
        for order in orders
        for each in islice(extended(Combination((), margin), order), _MOST_COMBINATIONS)
    )
    return sorted(every, key=_length)


def _length(found: Combination) -> int:
    values = [found.rest, *(multiplier for _, multiplier in found.multiples)]
    return sum(len(each.top) + len(each.bottom) - 1 - (each == ONE) for each in values) + 2 * len(
        found.rest.top
    )


def _multipliers(signs: Signs, margin: Quotient, fact: CitedMargin) -> list[Quotient]:
    """Those that take an unknown, or a power of one, out of the margin, and have the sign that they need."""
    divides = not margin.top % fact.value.top
    if len(fact.value.top) == 1:
        # It only gives a sign, unless it is the margin itself.
        return [ratio] if divides and ((ratio := margin / fact.value).rational or 0) > 0 else []
    found = [margin / fact.value, ONE] if divides else [ONE]
    for index in unknowns(fact.value.top):
        own, other = coefficients(margin.top, index), coefficients(fact.value.top, index)
        if len(own) == len(other) and index not in unknowns(margin.bottom * fact.value.bottom):
            found.append(Quotient.of(own[-1], margin.bottom) / Quotient.of(other[-1], fact.value.bottom))
    small = {str(each): each for each in found if len(each.top) <= len(margin.top) and each != ZERO}
    return [each for each in small.values() if fact.equation or signs.is_evident(each)]


def evident_combination(signs: Signs, found: Sequence[Combination]) -> Combination | None:
    return next((each for each in found if signs.is_evident(each.rest)), None)


def harder_combination(signs: Signs, found: Sequence[Combination]) -> tuple[Combination, Node | None] | None:
    """One whose rest has to be rewritten, with the rewriting; failing that, one whose sign the kernel can check."""
    shortest = list({str(each.rest): each for each in reversed(found)}.values())
    shortest = sorted(shortest, key=_length)[:_MOST_HARD_RESTS]
    for each in shortest:
        if (form := signs.rewritten(each.rest)) is not None:
            return each, form
    return next(((each, None) for each in shortest if signs.is_certain(each.rest)), None)
