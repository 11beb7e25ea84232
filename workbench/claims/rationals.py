"""Exact rationals from decimals and from plain arithmetic, within the limit on their size."""

import math
import operator
from collections.abc import Callable, Sequence
from decimal import Context, Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

from workbench.errors import LimitError
from workbench.limits import NUMBER_DIGITS

_TOO_LONG = f"a number passes the limit of {NUMBER_DIGITS:,} digits"
_LARGEST = 10**NUMBER_DIGITS
_STRICT = Context(traps=[InvalidOperation])
_LARGEST_POWER_BITS = 10**7

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "neg": operator.neg,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": operator.pow,
    "min": min,
    "max": max,
}


def within_limit(value: Fraction) -> Fraction:
    if max(abs(value.numerator), value.denominator) > _LARGEST:
        raise LimitError(_TOO_LONG)
    return value


def read_decimal(spelling: str | Decimal) -> Fraction:
    try:
        decimal = Decimal(spelling, _STRICT)
    except InvalidOperation:
        raise LimitError(_TOO_LONG) from None
    if len(str(decimal)) + abs(decimal.adjusted()) < NUMBER_DIGITS:
        return Fraction(*decimal.as_integer_ratio())
    _, digits, exponent = decimal.as_tuple()
    if max(len(digits), abs(int(exponent))) > NUMBER_DIGITS + 1:
        raise LimitError(_TOO_LONG)
    return within_limit(Fraction(decimal))


def fold(head: str, operands: Sequence[Fraction | None]) -> Fraction | None:
    """Constant folding: the exact result of an operation on rationals.

    None if an operand is None, or the result may be irrational, undefined or past the limit on digits.
    """
    values = [value for value in operands if value is not None]
    if head not in _OPERATIONS or len(values) < len(operands):
        return None
    if head == "pow":
        base, exponent = values
        if base and abs(exponent) * abs(_rough_log2(abs(base))) > _LARGEST_POWER_BITS:
            raise LimitError(f"a power passes the limit of 2^{_LARGEST_POWER_BITS:,}, or its reciprocal")
        bits = max(abs(base.numerator), base.denominator).bit_length() - 1
        if exponent.denominator != 1 or bits * abs(exponent) > _LARGEST.bit_length():
            return None
    try:
        return within_limit(Fraction(_OPERATIONS[head](*values)))
    except (ZeroDivisionError, LimitError):
        return None


def _rough_log2(value: Fraction) -> Fraction:
    return (
        value - 1
        if 1 / 2 < value < 2
        else Fraction(value.numerator.bit_length() - value.denominator.bit_length())
    )
