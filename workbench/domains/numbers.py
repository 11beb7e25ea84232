"""Domains of single numbers: reals, whole numbers and listed values.

Each takes a row of two logits. Their difference is the log-odds of the number's place within its range.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.claims import Node, Variable, walk
from workbench.claims.ranges import REALS
from workbench.domains.base import Element, Ends, Resizing, Value
from workbench.domains.rounding import exponential, plainest
from workbench.errors import InputError, LimitError
from workbench.fields import brief, read_number
from workbench.reals import Array

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

LARGEST_WHOLE = 10**15
"""Floats hold every whole number up to this one exactly."""

_VAST = Fraction(10**300)
_SHARES = [Fraction(share) for share in ("1/2", "1/3", "2/3", "1/10", "9/10", "1/1000000", "999/1000")]
"""The standard values of a bounded real, as shares of the way along its range."""
_OFFSETS = [Fraction(offset) for offset in ("1", "2", "1/2", "1/10", "10", "1/1000000", "1000")]
_WHOLE_OFFSETS = (0, 1, 2, 3, 4, 7, 10, 20)
"""Those of other reals and of whole numbers, as distances from an end or from 0."""
_DRAWN_OFFSETS = (3, 10)
"""A random whole number is within one of these distances of the simplest."""


class NumberDomain(Element):
    """Numbers between two ends. An end is None where it is infinite."""

    @property
    def brackets(self) -> str:
        return "[]"

    @cached_property
    def limits(self) -> tuple[Any, Any]:
        """Each end where it is rational, else a rational just inside it."""
        return self.resolve(self.range.low, "upper"), self.resolve(self.range.high, "lower")

    @cached_property
    def ends(self) -> Ends:
        return tuple(map(as_float, self.limits))  # type: ignore[return-value]

    @cached_property
    def moving_ends(self) -> tuple[Node, Node] | None:
        ends = self.range.low, self.range.high
        return ends if moves(*ends) else None

    @property
    def positive(self) -> Sequence[bool]:
        low, high = (
            end is None or sign in "()" for end, sign in zip(self.limits, self.brackets, strict=True)
        )
        return [high, True] if self.limits[0] is None else [low, high]

    def weights(self, value: Value) -> Sequence[Fraction]:
        one, (low, high) = Fraction(1), self.limits
        if low is None and high is None:
            return exponential(math.asinh(as_float(Fraction(value, 2)) or 0)), one
        above = one if low is None else Fraction(max(value - low, 0))
        below = one if high is None else Fraction(max(high - value, 0))
        if low is None:
            return below, one
        return (above, below) if above or below else (one, one)

    def floats(self, logits: Array, ends: Ends | None = None) -> Array:
        return self.placed(logits[:, 0] - logits[:, 1], ends)

    def placed(self, odds: Array, ends: Ends | None = None) -> Array:
        """The numbers that these log-odds stand for."""
        low, high = ends or self.ends
        if low is None and high is None:
            return np.asarray(2 * np.sinh(odds))
        if low is None or high is None:
            return np.asarray(high - np.exp(odds) if low is None else low + np.exp(odds))
        return np.asarray(low / (1 + np.exp(odds)) + high / (1 + np.exp(-odds)))

    def log_odds(self, values: Array) -> Array:
        """The inverse of `placed`. A value outside the range goes to the nearer end."""
        low, high = self.ends
        if low is None and high is None:
            return np.asarray(np.arcsinh(values / 2))
        above = 1.0 if low is None else np.maximum(values - low, 0)
        below = 1.0 if high is None else np.maximum(high - values, 0)
        return np.asarray(np.log(below if low is None else above / below))

    def clipped(self, values: Array) -> Array:
        """The nearest numbers of the domain."""
        low, high = self.ends
        values = np.clip(values, -np.inf if low is None else low, np.inf if high is None else high)
        return values if self.continuous else self.placed(self.log_odds(values))

    @staticmethod
    def read(written: object) -> Value:
        return read_number(written)

    @staticmethod
    def write(value: Value) -> object:
        return str(value)


class RealDomain(NumberDomain):
    section = "reals"

    @property
    def brackets(self) -> str:
        return str(self.range.brackets)

    def phrase(self, name: str) -> str:
        return f"every real {name}" + ("" if self.range == REALS else f" in {self.range}")

    def outside(self, value: Value) -> str | None:
        return None

    def standard(self) -> list[Value]:
        low, high = self.limits
        if low is not None and high is not None:
            values = [low + share * (high - low) for share in _SHARES]
        elif low is not None:
            values = [low + offset for offset in _OFFSETS]
        elif high is not None:
            values = [high - offset for offset in _OFFSETS]
        else:
            values = [*_OFFSETS, *(-offset for offset in _OFFSETS)]
        ends = [end for end, sign in zip((low, high), self.brackets, strict=True) if sign in "[]"]
        inside = [Fraction(k) for k in (0, 1) if (low is None or low < k) and (high is None or k < high)]
        return [value for value in dict.fromkeys([*ends, *inside, *values]) if value is not None]

    def strategy(self) -> SearchStrategy[Value]:
        from hypothesis.strategies import nothing

        from workbench.domains.sampling import reals

        low, high = self.limits
        return nothing() if is_empty(low, high, self.brackets) else reals(low, high, self.brackets)

    def exact(self, logits: Sequence[float], tolerance: float) -> Value:
        logit, (low, high) = logits[0] - logits[1], self.limits
        if logit == math.inf:
            return high if high is not None else (low or Fraction()) + 1
        odds = exponential(logit)
        if low is not None and high is not None:
            value = (low + high * odds) / (1 + odds)
        elif low is not None or high is not None:
            value = low + odds if low is not None else high - odds
        else:
            value = odds - 1 / odds if odds else Fraction(-1)
        gaps = [abs(value - end) for end in (low, high) if end is not None]
        room = Fraction(tolerance) * min(gaps, default=abs(value))
        return plainest(value - room, value + room)


@dataclass(frozen=True)
class WholeDomain(NumberDomain):
    section = "integers"
    continuous = False

    largest: int = LARGEST_WHOLE
    """A batch holds no value of a greater magnitude, unless the range has no other."""

    @cached_property
    def limits(self) -> tuple[Any, Any]:
        low, high = self.resolve(self.range.low, "upper"), self.resolve(self.range.high, "lower")
        return None if low is None else math.ceil(low), None if high is None else math.floor(high)

    def phrase(self, name: str) -> str:
        return f"every whole number {name} in {self.range}"

    def outside(self, value: Value) -> str | None:
        if value.denominator != 1:
            return f"{brief(value)} is not a whole number"
        return None if self.within(value) == value and not self._empty else f"it is {value}"

    @property
    def _empty(self) -> bool:
        low, high = self.limits
        return is_empty(low, high, "[]")

    def within(self, value: int) -> int:
        """The nearest whole number of the range."""
        low, high = self.limits
        return int(max(min(value, value if high is None else high), -math.inf if low is None else low))

    @property
    def simplest(self) -> int:
        return self.within(0)

    def _near_simplest(self, offsets: Sequence[int]) -> list[int]:
        values = (self.within(self.simplest + sign * offset) for offset in offsets for sign in (1, -1))
        return [] if self._empty else list(dict.fromkeys(values))

    def standard(self) -> list[Value]:
        return self._near_simplest(_WHOLE_OFFSETS)

    def strategy(self) -> SearchStrategy[Value]:
        from hypothesis.strategies import one_of, sampled_from

        choices = (self._near_simplest(range(most + 1)) for most in _DRAWN_OFFSETS)
        return one_of([sampled_from(values) for values in choices if values])

    def carried(self, value: Value, resizing: Resizing) -> Value:
        return self.within(value)

    def placed(self, odds: Array, ends: Ends | None = None) -> Array:
        low, high = ends or self.ends
        values = np.clip(np.rint(super().placed(odds, ends)), -self.largest, self.largest)
        values = values if high is None else np.minimum(values, np.floor(high))
        return np.asarray(values if low is None else np.maximum(values, np.ceil(low)))

    def exact(self, logits: Sequence[float], tolerance: float) -> Value:
        return int(np.nan_to_num(self.placed(np.array(logits[0] - logits[1]))))

    @staticmethod
    def read(written: object) -> Value:
        number = read_number(written)
        if number.denominator != 1:
            raise InputError(f"expected a whole number, not {brief(written)}")
        if abs(number) > LARGEST_WHOLE:
            raise LimitError(f"it passes the limit of {LARGEST_WHOLE:,} on whole numbers")
        return int(number)

    @staticmethod
    def write(value: Value) -> object:
        return int(value)


class ListedDomain(NumberDomain):
    """The search treats it as the interval from the least value to the greatest, rounded to the nearest value."""

    section = "reals"
    continuous = False
    moving_ends = None

    @cached_property
    def limits(self) -> tuple[Any, Any]:
        return self.range.values[0], self.range.values[-1]

    @cached_property
    def _floats(self) -> Array:
        return np.array([as_float(value) for value in self.range.values])

    def outside(self, value: Value) -> str | None:
        return None if value in self.range.values else f"{brief(value)} is not one of the listed values"

    def standard(self) -> list[Value]:
        return list(self.range.values)

    def strategy(self) -> SearchStrategy[Value]:
        from hypothesis.strategies import sampled_from

        return sampled_from(self.range.values)

    def _positions(self, odds: Array) -> Array:
        return np.searchsorted((self._floats[1:] + self._floats[:-1]) / 2, super().placed(odds))

    def placed(self, odds: Array, ends: Ends | None = None) -> Array:
        return np.asarray(self._floats[self._positions(odds)])

    def exact(self, logits: Sequence[float], tolerance: float) -> Value:
        return self.range.values[self._positions(np.array(logits[0] - logits[1]))]


def moves(*ends: Node) -> bool:
    """Whether these ends of a range depend on other variables or on the setting."""
    return any(node.settings or isinstance(node, Variable) for node in walk(ends))


def is_empty(low: Fraction | int | None, high: Fraction | int | None, brackets: str) -> bool:
    return low is not None and high is not None and (low > high or (low == high and brackets != "[]"))


def as_float(number: Fraction | None) -> float | None:
    return None if number is None else float(min(max(number, -_VAST), _VAST))
