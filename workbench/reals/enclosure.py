"""A value as results carry it: plain data that contains the true number."""

import math
from dataclasses import dataclass
from decimal import (
    MAX_EMAX,
    MIN_EMIN,
    ROUND_CEILING,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    Context,
    Decimal,
    DivisionByZero,
    InvalidOperation,
    Overflow,
)
from fractions import Fraction


@dataclass(frozen=True)
class Enclosure:
    """Decimal bounds on an extended real. Both are NaN where the value is undefined or may be."""

    lower: Decimal
    upper: Decimal
    exact: str | None = None
    """A fraction "p/q", a closed form in the claim language, "inf", "-inf" or "undefined", where that is known."""

    def decimals(self, digits: int = 12) -> tuple[str, str]:
        """The bounds, rounded outwards to this many significant digits."""
        return decimal_text(self.lower, digits, ROUND_FLOOR), decimal_text(self.upper, digits, ROUND_CEILING)

    def has_digits(self, digits: int) -> bool:
        """Whether the bounds pin the value to this many significant digits."""
        if self.exact == "undefined" or self.lower == self.upper:
            return True
        if not (self.lower.is_finite() and self.upper.is_finite()):
            return False
        wide = decimal_context(digits + 5, ROUND_CEILING)
        width = wide.subtract(self.upper, self.lower)
        return wide.scaleb(width, digits) <= min(self.lower.copy_abs(), self.upper.copy_abs())

    def short(self, digits: int = 6) -> str:
        """For people: a short exact form, else a rounded decimal, else the bounds."""
        if self.exact is not None and len(self.exact) <= 2 * digits + 4:
            return self.exact
        if self.lower.is_nan():
            return "unknown"
        if self.has_digits(digits + 1):
            return decimal_text(self.lower, digits, ROUND_HALF_EVEN)
        return "[{}, {}]".format(*self.decimals(digits))

    def decimal(self, digits: int = 6) -> str:
        """Like `short`, but never a fraction or a closed form."""
        return "undefined" if self.exact == "undefined" else Enclosure(self.lower, self.upper).short(digits)

    @property
    def fraction(self) -> Fraction | None:
        """The value, if it is known to be this rational."""
        is_rational = self.exact and self.exact.lstrip("-").replace("/", "", 1).isdigit()
        return Fraction(str(self.exact)) if is_rational else None

    @property
    def middle(self) -> Decimal:
        """A representative value, NaN where there is none."""
        context = decimal_context(30, ROUND_HALF_EVEN)
        context.clear_traps()
        return context.divide(context.add(self.lower, self.upper), 2)

    def __float__(self) -> float:
        return math.nan if self.lower.is_nan() else float(self.lower) / 2 + float(self.upper) / 2

    def __contains__(self, value: Fraction | Decimal | int) -> bool:
        return not self.lower.is_nan() and self.lower <= value <= self.upper

    def __str__(self) -> str:
        return self.short()


def decimal_context(digits: int, rounding: str) -> Context:
    """Every setting is given, since one that is left out comes from `decimal.DefaultContext`."""
    traps = [DivisionByZero, InvalidOperation, Overflow]
    return Context(
        prec=digits,
        rounding=rounding,
        Emin=MIN_EMIN,
        Emax=MAX_EMAX,
        capitals=1,
        clamp=0,
        flags=[],
        traps=traps,
    )


def decimal_text(value: Decimal, digits: int, rounding: str) -> str:
    """With at most this many significant digits, and an exponent only where it is very large or small."""
    if not value.is_finite():
        return str(float(value))
    if not value:
        return "0"
    value = decimal_context(digits, rounding).normalize(value)
    return format(value, "f" if -5 < value.adjusted() < digits else "e")
