"""Exact, validated values from the tables of instance files. Each error says what to write instead."""

import difflib
import re
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from workbench.claims import VECTORS, as_node
from workbench.claims.convert import refuse_float
from workbench.claims.rationals import read_decimal, within_limit
from workbench.errors import InputError, located
from workbench.files import Table
from workbench.language import parse_expression
from workbench.reals import standard_environment

Row = tuple[Fraction, ...]

_PLAIN_FRACTION = re.compile(r"(-?\d{1,99})(?:/([1-9]\d{0,99}))?", re.ASCII)
_PLAIN_DECIMAL = re.compile(r"-?\d{1,99}(\.\d{1,99})?([eE][-+]?\d{1,3})?", re.ASCII)
# After an operator other than + and -, it would be unclear how much the sign covers.
_PERCENTAGE = re.compile(r"(?:^|(?<=[^eE][-+])|(?<=^-))\s*([\d.]{1,99}(?:[eE][-+]?\d+)?)\s*%")


def read_keys(table: object, *, required: Collection[str] = (), optional: Collection[str] = ()) -> Table:
    """The table, once it is seen to have every required key and no key that is not listed."""
    table = read_mapping(table)
    known = [*required, *optional]
    for key in table:
        if key not in known:
            close = difflib.get_close_matches(str(key).lower(), known, n=1)
            advice = f"did you mean {close[0]!r}?" if close else f"the keys here are {', '.join(known)}"
            raise InputError(f"unknown key {key!r}; {advice}")
    for key in required:
        if key not in table:
            raise InputError(f"the key {key!r} is missing")
    return table


def read_mapping(value: object) -> Table:
    if not isinstance(value, Mapping):
        raise InputError(f"expected a table of keys and values, not {brief(value)}")
    return value


def read_list(value: object) -> Sequence[Any]:
    if not isinstance(value, list | tuple) or not value:
        raise InputError(f"expected a list in square brackets, with something in it, not {brief(value)}")
    return value


def read_integer(value: object, least: int = 0) -> int:
    number = read_number(value)
    if number.denominator != 1 or number < least:
        raise InputError(f"expected a whole number of at least {least}, not {brief(value)}")
    return int(number)


def read_number(value: object) -> Fraction:
    """An exact rational from a number, or from text such as "1/3", "2^-40" or "10%". A float is refused."""
    if isinstance(value, str):
        return _from_text(value.strip())
    if isinstance(value, Decimal) and value.is_finite():
        return read_decimal(value)
    refuse_float(value)
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return within_limit(Fraction(value))
    if not isinstance(value, bool | Decimal | list | tuple | Mapping):
        rational = as_node(value).rational
        if rational is not None:
            return rational
    raise InputError(f"expected a rational number, not {brief(value)}")


def _from_text(text: str) -> Fraction:
    # Classes of thousands of models hold little else, and the full grammar is a hundred times slower.
    if plain := _PLAIN_FRACTION.fullmatch(text):
        return Fraction(int(plain[1]), int(plain[2] or 1))
    if _PLAIN_DECIMAL.fullmatch(text):
        return read_decimal(text)
    with located(brief(text)):
        rational = parse_expression(_PERCENTAGE.sub(r"(\1/100)", text), VECTORS).rational
    if rational is None:
        raise InputError(f'{brief(text)} is not a rational number such as 0.25, "1/3", "2^-40" or "10%"')
    return rational


def read_numbers(value: object) -> Row:
    return tuple(map(read_number, read_list(value)))


def read_row(value: object, length: int | None = None, *, proper: bool = True) -> Row:
    """Probabilities that sum to exactly 1, or to at most 1. They are never normalised."""
    row = read_numbers(value)
    if length is not None and len(row) != length:
        raise InputError(f"the row has {len(row)} entries, but the alphabet has {length} symbols")
    if min(row) < 0:
        raise InputError(f"the probability {spelled(min(row))} is negative")
    total = sum(row, Fraction())
    if total > 1 or (proper and total < 1):
        raise InputError(
            f"the sum is {spelled(total)}, not {'' if proper else 'at most '}1{_rounding_advice(row)}"
        )
    return row


def _rounding_advice(row: Row) -> str:
    for denominator in (12, 100):
        meant = [entry.limit_denominator(denominator) for entry in row]
        if sum(meant) == 1:
            return (
                "; decimals are exact here, so did you mean ["
                + ", ".join(f'"{x}"' for x in meant[:12])
                + "]?"
            )
    return ""


@standard_environment()
def spelled(number: Fraction) -> str:
    """For messages: a decimal where that is exact and short, else a fraction or an approximation."""
    decimal = Decimal(number.numerator) / Decimal(number.denominator)
    if decimal == number:
        return format(decimal, "f") if -9 < decimal.adjusted() < 20 else str(decimal)
    if max(abs(number.numerator), number.denominator) < 10**20:
        return str(number)
    if decimal == 1:
        return f"1 {'+' if number > 1 else '-'} {spelled(abs(number - 1))}"
    return f"about {decimal:.12g}"


def brief(value: object) -> str:
    """A value as an error message quotes it, cut to 60 characters."""
    if isinstance(value, int) and value.bit_length() > 200:
        return "a very long number"
    text = str(value) if isinstance(value, Decimal | Fraction) else repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def row_strings(row: Sequence[Fraction]) -> list[str]:
    return [str(entry) for entry in row]
