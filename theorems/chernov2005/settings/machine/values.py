"""The machine's quantities, at a string, at a condition, or at every output of a condition."""

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from theorems.chernov2005.settings.machine.enumeration import (
    halting_counts,
    monotone_table,
    shortest_lengths,
)
from theorems.chernov2005.settings.machine.instructions import cut_code, well_formed

Value = Fraction | int | float
"""The only float is infinity."""


@lru_cache(maxsize=2**12)
def _share(weight: int, bits: int) -> Fraction:
    """Most strings have one of a few weights."""
    return Fraction(weight, 1 << bits)


def _kraft(lengths: Mapping[str, int], bits: int) -> Fraction:
    return Fraction(sum(1 << (bits - length) for length in lengths.values()), 1 << bits)


@lru_cache(maxsize=2**16)
def _monotone_length(string: str, bits: int) -> Value:
    return monotone_table(bits).shortest_length(string)


def _prior(string: str, bits: int) -> Fraction:
    return _share(monotone_table(bits).weight(string), bits)


@lru_cache(maxsize=2**16)
def _errors(string: str, bits: int) -> Fraction:
    if not string:
        return Fraction()
    before, after = map(monotone_table(bits).weight, (string[:-1], string))
    errors = _errors(string[:-1], bits)
    return (
        errors if after and after == before else errors + (Fraction(before - after, before) if after else 1)
    )


@lru_cache(maxsize=1024)
def _after_cutting(condition: str, bits: int) -> dict[str, int]:
    """K_cut of each output that has one."""
    best = dict(_after_cutting(condition[:-1], bits)) if condition else {}
    cost = len(cut_code(len(condition)))
    for output, length in shortest_lengths(condition, True, bits).items():
        if best.get(output, math.inf) > cost + length:
            best[output] = cost + length
    return best


def outputs(condition: str, bits: int) -> Iterable[str]:
    """What a halting program can print, given this condition or a prefix of it."""
    return _after_cutting(condition, bits).keys()


OF_MACHINE: Mapping[str, Callable[[int], Value]] = {
    "L": lambda bits: bits,
    "halting": lambda bits: sum(halting_counts(bits).values()),
    "omega": lambda bits: sum(Fraction(count, 2**length) for length, count in halting_counts(bits).items()),
    "outputs": lambda bits: len(shortest_lengths("", True, bits)),
    # In dictionary order, a prefix of any string is a prefix of the next one.
    "overlaps": lambda bits: sum(
        late.startswith(early) for early, late in pairwise(sorted(well_formed(bits)))
    ),
}

OF_STRING: Mapping[str, Callable[[str, int], Value]] = {
    "len_y": lambda y, bits: len(y),
    "Km": _monotone_length,
    "Km_0": lambda y, bits: _monotone_length(y + "0", bits),
    "Km_1": lambda y, bits: _monotone_length(y + "1", bits),
    "M": _prior,
    "M_0": lambda y, bits: _prior(y + "0", bits),
    "M_1": lambda y, bits: _prior(y + "1", bits),
    "errors": _errors,
}

OF_CONDITION: Mapping[str, Callable[[str, int], Value]] = {
    "len_x": lambda x, bits: len(x),
    "kraft": lambda x, bits: _kraft(shortest_lengths(x, True, bits), bits),
    "kraft_star": lambda x, bits: _kraft(shortest_lengths(x, False, bits), bits),
}

LENGTHS: Mapping[str, Callable[[str, int], Mapping[str, int]]] = {
    "K": lambda x, bits: shortest_lengths("", True, bits),
    "K_x": lambda x, bits: shortest_lengths(x, True, bits),
    "K_star": lambda x, bits: shortest_lengths(x, False, bits),
    "K_before": lambda x, bits: shortest_lengths(x[:-1], True, bits),
    "K_star_before": lambda x, bits: shortest_lengths(x[:-1], False, bits),
    "K_cut": _after_cutting,
}


def column(name: str, condition: str, strings: list[str], bits: int) -> list[Value]:
    """A quantity at each of the strings, under one condition."""
    if name in LENGTHS:
        lengths = LENGTHS[name](condition, bits)
        return [lengths.get(string, math.inf) for string in strings]
    if name in OF_STRING:
        return [OF_STRING[name](string, bits) for string in strings]
    value = OF_CONDITION[name](condition, bits) if name in OF_CONDITION else OF_MACHINE[name](bits)
    return [value] * len(strings)
