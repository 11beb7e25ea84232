"""The domain of vectors and tables whose entries, or rows, all lie in one other domain."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice, product
from typing import TYPE_CHECKING

from workbench.domains.base import Domain, Element, Resizing, Value, flattened, nested, shape_of
from workbench.domains.coded import LARGE, CodedArray
from workbench.domains.numbers import RealDomain
from workbench.errors import InputError, LimitError, located
from workbench.fields import brief, read_number, read_numbers, read_row
from workbench.limits import ARRAY_AXES, ARRAY_ENTRIES, checkpoint
from workbench.reals import Array

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_MOST_DRAWN = 24
"""A larger random array repeats its first entries."""
_CONSTANTS = 4
"""How many of the element's standard values also fill a whole standard array."""


def extended(old: int, new: int) -> list[int]:
    """Cuts the end off, or repeats the last entry."""
    return [min(at, old - 1) for at in range(new)]


def prefixed(old: int, new: int) -> list[int]:
    """Cuts the start off, or repeats the first entry."""
    return [max(at + old - new, 0) for at in range(new)]


def stretched(old: int, new: int) -> list[int]:
    """Keeps the outline, by dropping or repeating entries evenly."""
    return [at * old // new for at in range(new)]


def repeated(old: int, new: int) -> list[int]:
    """Cuts the end off, or starts again from the first entry."""
    return [at % old for at in range(new)]


def alternated(old: int, new: int) -> list[int]:
    """Cuts the middle out, or repeats the two entries there."""
    middle = min(old, new) // 2
    inserted = [max(middle - 1 + at % 2, 0) for at in range(1, new - old + 1)]
    return [*range(middle), *inserted, *range(middle + max(old - new, 0), old)]


RESIZINGS: tuple[Resizing, ...] = (extended, stretched, repeated, prefixed, alternated)


@dataclass(frozen=True)
class ArrayDomain(Domain):
    element: Element

    @property
    def section(self) -> str:
        return "distributions" if self.element.section == "distributions" else "arrays"

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """Its shape, less that of an element."""
        sizes = tuple(map(self._size, self.range.sizes))
        _require_few(math.prod(max(size, 1) for size in (*sizes, *self.element.shape)))
        return sizes

    @property
    def shape(self) -> tuple[int, ...]:
        return (*self.sizes, *self.element.shape)

    def outside(self, value: Value) -> str | None:
        if isinstance(self.element, RealDomain):
            return None
        if isinstance(value, CodedArray):
            doubtful = value.improper_rows if self.element.shape else value.numbers.tolist()
        else:
            doubtful = self.split(value)[0]
        return next(filter(None, map(self.element.outside, doubtful)), None)

    def standard(self) -> list[Value]:
        """Constant arrays, alternating ones, a cycle through all standard entries, and one odd entry at an end."""
        values = self.element.standard()
        if not values:
            return []
        # Few arrays get past the first few values, so a negative one is among those.
        negative = next((value for value in values if not self.element.shape and value < 0), values[0])
        values = list(dict.fromkeys([*values[:2], negative, *values]))
        # Neighbours along any axis get neighbouring values.
        places = [sum(position) for position in product(*map(range, self.sizes))]
        first, second, last = values[0], values[1 % len(values)], max(places, default=0)
        cycles = [*([value] for value in values[:_CONSTANTS]), [first, second], [second, first], values]
        arrays = [[each[place % len(each)] for place in places] for each in cycles]
        arrays += [[second if place == odd else first for place in places] for odd in (0, last)]
        checkpoint()
        distinct = [each for at, each in enumerate(arrays) if each not in arrays[:at]]
        return [nested(entries, self.sizes) for entries in distinct]

    def strategy(self) -> SearchStrategy[Value]:
        from hypothesis.strategies import lists, one_of

        count, entry = math.prod(self.sizes), self.element.strategy()
        periods = dict.fromkeys(min(count, most) for most in (_MOST_DRAWN, 2))
        drawn = one_of([lists(entry, min_size=period, max_size=period) for period in periods])
        return drawn.map(lambda entries: nested(list(islice(cycle(entries), count)), self.sizes))

    def carried(self, value: Value, resizing: Resizing) -> Value:
        def resized(part: Value, sizes: tuple[int, ...]) -> Value:
            if not sizes:
                return self.element.carried(part, resizing)
            parts = [resized(each, sizes[1:]) for each in part]
            kept = range(sizes[0]) if len(parts) == sizes[0] else resizing(len(parts), sizes[0])
            return tuple(parts[at] for at in kept)

        if 0 in shape_of(value) or 0 in self.sizes:
            return next(iter(self.standard()), value)
        return resized(value, self.sizes)

    def elements(self) -> Sequence[tuple[Element, int]]:
        return [(self.element, math.prod(self.sizes))]

    def split(self, value: Value) -> Sequence[Sequence[Value]]:
        return [list(flattened(value, len(self.sizes)))]

    def joined(self, parts: Sequence[Sequence[Value]], tolerance: float) -> Value:
        return nested(parts[0], self.sizes)

    def batch(self, parts: Sequence[Array]) -> Array:
        return parts[0].reshape(*self.shape, parts[0].shape[-1])

    @staticmethod
    def read(written: object, *, distributions: bool = False) -> Value:
        """Nested lists of one shape. With `distributions`, each innermost list must be one."""
        shape = shape_of(written)
        if len(shape) > ARRAY_AXES:
            raise LimitError(f"its lists are nested past the limit of {ARRAY_AXES} deep")
        _require_few(math.prod(shape))
        if math.prod(shape) >= LARGE:
            # A fault is met again below, where its place is named.
            with suppress(InputError):
                if (coded := CodedArray.read(written)) and not (distributions and coded.improper_rows):
                    return coded
        read_element, rank = (read_row, 1) if distributions else (read_number, 0)

        def read(part: object, sizes: tuple[int, ...]) -> Value:
            if not isinstance(part, list | tuple) and (sizes or not shape):
                raise InputError(f"expected a list in square brackets, not {brief(part)}")
            if sizes and (length := len(part)) != sizes[0]:  # type: ignore[arg-type]
                raise InputError(f"its length is {length}, but that of the first is {sizes[0]}")
            if len(sizes) == rank and sizes != (0,):
                return read_element(part)
            if len(sizes) == 1:
                with suppress(InputError):
                    return read_numbers(part)
            entries = []
            for position, entry in enumerate(part, 1):  # type: ignore[arg-type,var-annotated]
                with located(f"{'row' if sizes[1:] else 'entry'} {position}"):
                    entries.append(read(entry, sizes[1:]))
            return tuple(entries)

        return read(written, shape)

    @staticmethod
    def write(value: Value) -> object:
        return [ArrayDomain.write(part) for part in value] if isinstance(value, tuple | list) else str(value)


def _require_few(entries: int) -> None:
    if entries > ARRAY_ENTRIES:
        raise LimitError(f"an array of {entries:,} entries passes the limit of {ARRAY_ENTRIES:,}")
