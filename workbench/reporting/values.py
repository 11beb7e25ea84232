"""Numbers for a reader: exact where that is short, as powers where that helps, else rounded and marked so."""

import re
from decimal import ROUND_HALF_EVEN, Decimal
from fractions import Fraction

from workbench.claims import INFINITY, VECTORS, Apply, Node, Number
from workbench.errors import InputError
from workbench.language import parse_expression
from workbench.reals.enclosure import Enclosure, decimal_context, decimal_text
from workbench.reporting.document import Inline, Math, Numeral, Sign, Term, math

DIGITS = 6
_SHORT = 10**7
_LONGEST_CLOSED_FORM = 26


def rational(value: Fraction | int, name: Node | None = None) -> Math:
    exact = _exact(Fraction(value))
    terms = exact or [Sign("approx"), *_rounded(Fraction(value))]
    return math(*terms) if name is None else math(name, *["=="] * bool(exact), *terms)


def _exact(value: Fraction) -> list[Term] | None:
    if value < 0:
        positive = _exact(-value)
        return positive and (
            [Sign("-"), *positive] if len(positive) != 3 or positive[1] != Sign("-") else None
        )
    top, bottom = value.numerator, value.denominator
    if max(top, bottom) < _SHORT or (bottom == 1 and top < _SHORT**2):
        return [Number(str(top)), Sign("/"), Number(str(bottom))] if bottom > 1 else [Number(str(top))]
    if power := _as_power(value):
        return [power]
    if value < 1 and (power := _as_power(1 - value)):
        return [Number("1"), Sign("-"), power]
    return None


def _as_power(value: Fraction) -> Node | None:
    """A small factor times a power of 10 or 2."""
    top, bottom = value.numerator, value.denominator
    twos = (top & -top).bit_length() - (bottom & -bottom).bit_length()
    for base, exponents in ((2, [twos]), (10, sorted(range(twos - 10, twos + 11), reverse=True))):
        for exponent in exponents:
            factor = value / Fraction(base) ** exponent
            if factor.denominator == 1 and factor < 1000 and abs(twos) < 13_000:
                power = Apply("pow", base, exponent)
                return power if factor == 1 else Apply("mul", factor.numerator, power)
    return None


def _rounded(value: Fraction) -> list[Term]:
    """A number that would round to 1 is shown by its distance from 1."""
    context = decimal_context(DIGITS, ROUND_HALF_EVEN)
    rounded = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    if abs(rounded) == 1:
        rest = value - int(rounded)
        return [*_decimal(rounded), Sign("+" if rest > 0 else "-"), *_rounded(abs(rest))]
    return _decimal(rounded)


def _decimal(value: Decimal, digits: int = DIGITS) -> list[Term]:
    sign: list[Term] = [Sign("-")] if value < 0 else []
    if value.is_infinite():
        return [*sign, INFINITY]
    return [*sign, Numeral(decimal_text(value.copy_abs(), digits, ROUND_HALF_EVEN))]


def equation(name: Node | None = None, *, value: Enclosure, digits: int = DIGITS) -> list[Inline]:
    """`name = value`, or the value alone. An exact value that is no whole number also gets its decimals."""
    terms: list[Term] = [] if name is None else [name]
    if value.lower.is_nan():
        word = "undefined" if value.exact == "undefined" else "possibly undefined"
        return [math(*terms), f" is {word}"] if terms else [word]
    exact = _closed_form(value)
    if exact:
        terms += [Sign("=="), *exact]
    digits = next((fewer for fewer in range(digits, 2, -1) if value.has_digits(fewer + 1)), 0)
    if not (digits or exact):
        low, high = (_decimal(Decimal(end)) for end in value.decimals(DIGITS))
        return [*([] if terms else ["a number "]), math(*terms, "in", "[", *low, ",", *high, "]")]
    plain = exact and all(isinstance(term, Number) or term in (Sign("-"), INFINITY) for term in exact)
    if digits and not plain:
        whole = value.lower == value.upper == decimal_context(digits, ROUND_HALF_EVEN).plus(value.lower)
        terms += [Sign("==" if whole else "approx"), *_decimal(value.lower, digits)]
    return [math(*terms[terms[0] == Sign("==") :])]


def magnitude(negative: Enclosure) -> Enclosure:
    simple = re.fullmatch(r"-([\d/]+|inf)", negative.exact or "")
    return Enclosure(
        negative.upper.copy_negate(), negative.lower.copy_negate(), simple[1] if simple else None
    )


def _closed_form(value: Enclosure) -> list[Term] | None:
    if value.exact is None or len(value.exact) > _LONGEST_CLOSED_FORM:
        return None
    if value.lower.is_infinite():
        return _decimal(value.lower)
    try:
        node = parse_expression(value.exact, VECTORS)
    except InputError:
        return None
    return [node] if node.rational is None else _exact(node.rational)
