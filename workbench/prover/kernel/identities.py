"""Sums of squares: a case is empty if an expression is 0 when multiplied out, yet has a strict sign by its form."""

from __future__ import annotations

from collections.abc import Iterable

from workbench.claims import Node, head
from workbench.prover.kernel.cases import Case
from workbench.prover.kernel.polynomials import ZERO, Polynomial, Quotient, Unproved, factored
from workbench.prover.kernel.signs import ANY, NONZERO, power, product, sign
from workbench.reals import EQUAL, GREATER, LESS


def is_absurd(identity: Node, case: Case, constraints: Iterable[tuple[Polynomial, int]]) -> bool:
    """Whether it shows that no point of the case meets the constraints."""
    try:
        if case.value(identity) != ZERO:
            return False
        known: dict[str, int] = {}
        for polynomial, signs in (part for each in constraints for part in (each, *sharpened(case, *each))):
            key, direction = _monic(case.reduced(Quotient.of(polynomial)))
            known[key] = known.get(key, ANY) & product(signs, direction)
        return not _signs(identity, case, known) & EQUAL
    except Unproved:
        # It was written for another case.
        return False


def sharpened(case: Case, polynomial: Polynomial, signs: int) -> list[tuple[Polynomial, int]]:
    """The same constraint. Where it is strict, factors of one weak sign are strict too, and come off as their own."""
    found = []
    for factor, exponent in () if signs & EQUAL else factored(polynomial)[1]:
        if (own := case.signs(Quotient.of(factor)) & NONZERO) in (LESS, GREATER):
            found.append((factor, own))
            polynomial, signs = polynomial / factor**exponent, product(signs, power(own, exponent))
    return [(polynomial, signs), *found]


def _monic(value: Quotient) -> tuple[str, int]:
    """A key that is the same for all non-zero multiples of a value, and the sign of this multiple."""
    scale = value.top.leading_coefficient() if value.top else 1
    return f"{value.top / scale}|{value.bottom}", sign(scale)


def _signs(node: Node, case: Case, known: dict[str, int]) -> int:
    value = case.value(node)
    if not isinstance(value, Quotient):
        raise Unproved("a part of the identity is not finite")
    key, direction = _monic(value)
    found = product(known.get(key, ANY), direction) & _by_form(node, case, known)
    return found & case.signs(value) if found & NONZERO == NONZERO else found


def _by_form(node: Node, case: Case, known: dict[str, int]) -> int:
    if head(node) == "pow" and (exponent := node.operands[1].rational) and exponent > 0 and exponent % 1 == 0:
        return power(_signs(node.operands[0], case, known), int(exponent))
    if head(node) not in ("add", "sub", "mul"):
        return ANY
    first, second = (_signs(operand, case, known) for operand in node.operands)
    if head(node) == "mul":
        return product(first, second)
    second = product(second, LESS) if head(node) == "sub" else second
    strict = (first | second) & NONZERO
    return ANY if strict == NONZERO else strict | first & second & EQUAL
