"""Between logarithms in floats and plain fractions."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from workbench.reals import Array

PLAIN_DENOMINATOR = 10**6
"""Past this, a short decimal is easier to read than the fraction with the least denominator."""

_LN2 = math.log(2)


def logarithm(value: Fraction) -> float:
    """Also outside the range of floats."""
    if value <= 0:
        return -math.inf
    if Fraction(1, 2) < value < 2:
        return math.log1p(value - 1)
    shift = value.numerator.bit_length() - value.denominator.bit_length()
    return math.log(value) if abs(shift) < 1000 else math.log(value.numerator) - math.log(value.denominator)


def exponential(logit: float) -> Fraction:
    if logit == -math.inf:
        return Fraction(0)
    if abs(logit) < 2**-20:
        return 1 + Fraction(math.expm1(logit))
    twos = 0 if abs(logit) < 700 else round(logit / _LN2)
    return Fraction(math.exp(logit - twos * _LN2)) * Fraction(2) ** twos


def plainest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction in [low, high] with the least denominator, or else the shortest decimal."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -plainest(-high, -low)
    return low if low == high else _least_denominator(low, high) or _shortest_decimal(low, high)


def _least_denominator(low: Fraction, high: Fraction) -> Fraction | None:
    """Follows the continued fractions of both ends until they part."""
    a, b, c, d = low.numerator, low.denominator, high.numerator, high.denominator
    top, bottom, last_top, last_bottom = 1, 0, 0, 1
    while True:
        whole = -(-a // b)
        found = whole * d <= c
        whole -= not found
        top, bottom, last_top, last_bottom = whole * top + last_top, whole * bottom + last_bottom, top, bottom
        if max(top, bottom) > PLAIN_DENOMINATOR:
            return None
        if found:
            return Fraction(top, bottom)
        a, b, c, d = d, c - whole * d, b, a - whole * b


def _shortest_decimal(low: Fraction, high: Fraction) -> Fraction:
    unit = Fraction(10) ** math.ceil(logarithm(high) / math.log(10))
    while (multiple := high // unit * unit) < low:
        unit /= 10
    return multiple


def rounded_row(logits: Sequence[float], tolerance: float) -> list[Fraction]:
    """Probabilities within a relative tolerance of these. The largest takes what the others leave."""
    # A long row mostly repeats a few numbers, so the arithmetic is done once for each.
    counts = Counter(logits)
    shares = {logit: exponential(logit) for logit in counts}
    total = sum(share * counts[logit] for logit, share in shares.items())
    exact = {logit: share / total for logit, share in shares.items()}
    if tolerance:
        slack, top = Fraction(tolerance), max(counts)
        plain = {logit: plainest(entry * (1 - slack), entry * (1 + slack)) for logit, entry in exact.items()}
        largest = plain[top] + 1 - sum(entry * counts[logit] for logit, entry in plain.items())
        if largest > 0 and all((plain[logit] > 0) == (entry > 0) for logit, entry in exact.items()):
            row = [plain[logit] for logit in logits]
            row[logits.index(top)] = largest
            return row
    return [exact[logit] for logit in logits]


def denominators(values: Array) -> Array:
    """About the denominator of the plainest fraction that each float stands for."""
    size = np.abs(values)
    rest, bottom, last_bottom = size - np.floor(size), np.ones_like(size), np.zeros_like(size)
    for _ in range(24):
        scaled = size * bottom
        going = (np.abs(scaled - np.rint(scaled)) > 1e-12 * scaled) & (bottom <= PLAIN_DENOMINATOR)
        if not going.any():
            break
        inverse = 1 / rest
        whole = np.floor(inverse * (1 + 1e-11))
        rest = np.abs(inverse - whole)
        bottom, last_bottom = np.where(going, whole * bottom + last_bottom, bottom), bottom
    return np.where(np.isfinite(bottom), bottom, 1e300)
