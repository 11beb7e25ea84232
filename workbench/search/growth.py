"""Evidence that no constant exists: witnesses against ever easier values, which only get larger."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import numpy as np

from workbench.check import Reading
from workbench.check.brackets import decimal
from workbench.domains.rounding import logarithm
from workbench.search import tuning
from workbench.search.reach import Reach
from workbench.search.thresholds import Axis
from workbench.settings.vectors import Alphabet


def has_run_away(axis: Axis, witness: Reading) -> bool:
    """Whether extreme numbers have taken the bound so far that searching on would add nothing."""
    return (
        axis.sign * axis.value(witness) > tuning.VAST_CONSTANT**2
        and _digits(witness, axis) > 2 * tuning.MANY_DIGITS
    )


def evidence(
    axis: Axis,
    witnesses: Sequence[Reading],
    reach: Reach,
    simplified: Callable[[Reading, Fraction], Reading | None],
) -> tuple[tuple[Decimal, Reading], ...]:
    """Ever easier values, each with a witness.

    There are none unless the last witness is as large as the search could make it, and needed to be.
    A constant that is approached in a limit fails this: half of it is ruled out by a small instance.
    """
    last = witnesses[-1]
    ease = _ease(axis, axis.value(last))
    boundless = axis.after(axis.value(last)) == axis.value(last) and axis.easy_end is None
    if ease > tuning.VAST_CONSTANT and (boundless or _digits(last, axis) > tuning.MANY_DIGITS):
        decades = logarithm(ease) / math.log(10)
        eases = [Fraction(10 ** int(decades / part)) for part in (12, 6, 3, 1.5)]
    elif (
        _bulk(last, axis) >= tuning.LONG_WITNESS if last.instance.integers else ease > 1
    ) and _is_among_largest(last, axis, reach):
        eases = [ease / 8, ease / 4, ease / 2, ease * 9 / 10]
    else:
        return ()
    steps = []
    for each in eases:
        to_zero = axis.sign * axis.value(last) < 0
        value = decimal(-axis.sign / each if to_zero else axis.sign * each, -axis.sign, 2)
        start = next(found for found in witnesses if not axis.easier(Fraction(value), axis.value(found)))
        if witness := simplified(start, Fraction(value)):
            steps.append((value, witness))
    bulks = [_bulk(witness, axis) for _, witness in steps[-3:]]
    growing = len(bulks) == 3 and all(before < after for before, after in pairwise(bulks))
    if growing and ease <= tuning.VAST_CONSTANT:
        reached = [_ease(axis, Fraction(value)) for value, _ in steps[-2:]]
        growing = _is_steady([*reached, ease], [*bulks[1:], _bulk(last, axis)])
    return tuple(steps) if growing or boundless else ()


def _is_steady(eases: Sequence[Fraction], bulks: Sequence[int]) -> bool:
    """Whether the last of three bounds gained nearly as much for each doubling of the size as the one before.

    A gain with almost no growth only shows that the witness before it could not be shrunk.
    """
    (early, late), (first, second) = np.diff(np.array(eases, float)), np.diff(np.log(bulks))
    least, most = tuning.STEADY_GROWTH
    return bool(least * early * second <= late * first <= most * early * second)


def size_is_irrelevant(
    axis: Axis, witness: Reading, simplified: Callable[[Reading, Fraction], Reading | None]
) -> bool:
    """Whether the least structure that rules out half of the bound also gave all of it."""
    value = axis.value(witness)
    half = value / 2 if axis.sign * value > 0 else value * 2
    if (end := axis.allowed.end(-axis.sign)) and not axis.easier(half, end.inner):
        half = (value + end.inner) / 2
    modest = simplified(witness, half)
    return modest is not None and _structure(modest) >= _structure(witness)


def was_searched_past(witness: Reading, reach: Reach) -> bool:
    """Whether the search, which covers whole numbers well, went far past each of the witness's and gained nothing."""
    return witness.instance.world == Alphabet() and all(
        measure in reach.extremes
        and reach.extremes[measure].size()[measure] >= tuning.FAR_PAST * max(size, 1)
        for measure, size in enumerate(_structure(witness))
    )


def _structure(reading: Reading) -> tuple[int, ...]:
    return reading.instance.size()[: tuning.LEADING_MEASURES]


def _ease(axis: Axis, value: Fraction) -> Fraction:
    """Grows without end as a least constant goes to infinity, or a greatest positive one to zero."""
    return abs(value) if axis.sign * value >= 0 else 1 / abs(value)


def _digits(reading: Reading, axis: Axis) -> int:
    instance = axis.at(reading.instance, Fraction(0))
    return math.ceil(logarithm(Fraction(max(instance.simplicity()[-1], 1))) / math.log(10))


def _bulk(reading: Reading, axis: Axis) -> int:
    return sum(reading.instance.size()) + _digits(reading, axis) // 3


def _is_among_largest(reading: Reading, axis: Axis, reach: Reach) -> bool:
    size = reading.instance.size()
    widest = any(
        size[measure] >= max(tuning.LARGE_SIZE, largest.size()[measure] / tuning.REACH_PART)
        for measure, largest in reach.extremes.items()
    )
    return widest or _digits(reading, axis) > tuning.EXTREME_DIGITS
