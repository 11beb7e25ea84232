"""The values that a claim allows its constant: those in its declared range that meet the hypotheses on it alone."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from workbench.check.checker import check
from workbench.check.evaluation import enclosures
from workbench.claims import (
    ALPHABET_SIZE,
    INFINITY,
    Aggregate,
    Chain,
    Claim,
    Link,
    Node,
    Quantity,
    RealVariable,
    Variable,
    substitute,
    walk,
)
from workbench.settings import Instance

_DECADES = 1000
"""An irrational end is rounded to a fraction of no more digits than about this."""


@dataclass(frozen=True)
class End:
    """Rationals on each side of one end of a range. They are equal where the end is rational."""

    inner: Fraction
    outer: Fraction | None
    """None where the end is too large for a rational beyond it to be written out."""
    included: bool


@dataclass(frozen=True)
class ConstantRange:
    claim: Claim
    name: str

    @cached_property
    def declared(self) -> RealVariable:
        return next(real for real in self.claim.reals if real.name == self.name)

    @cached_property
    def free(self) -> RealVariable:
        """The constant, ranging over all reals."""
        return RealVariable(self.name, -INFINITY, INFINITY, "()")

    @cached_property
    def conditions(self) -> tuple[Link, ...]:
        """The conditions that speak of the constant and of nothing else that varies."""
        return tuple(each for each in self.claim.conditions if _varying(*each.args) == {self.declared})

    @cached_property
    def tests(self) -> tuple[Claim, ...]:
        """Those conditions, each as a claim about the free constant."""
        freed = (substitute(each, {self.declared: self.free}) for each in self.conditions)
        return tuple(Claim(Chain(each), variables=(self.free,)) for each in freed)

    def admits(self, value: Fraction) -> bool:
        return all(check(test, Instance(reals={self.name: value}))[0].holds for test in self.tests)

    def end(self, way: int) -> End | None:
        """The upper end if `way` is 1, and the lower if -1, from conditions such as c <= 2. None if it is unbounded."""
        return min(self._ends(way), key=lambda end: (way * end.inner, end.included), default=None)

    def _ends(self, way: int) -> Iterator[End]:
        for each in self.conditions:
            pair = each.ascending[::way]
            for constant, limit in (pair, pair[::-1]) if each.rel_op == "==" else (pair,):
                if constant == self.declared and each.rel_op != "!=" and not _varying(limit):
                    inner, outer = rational_beyond(limit, -way), rational_beyond(limit, way)
                    if inner is not None and limit != (INFINITY if way > 0 else -INFINITY):
                        yield End(inner, outer, not each.is_strict)


def rational_beyond(number: Node, way: int) -> Fraction | None:
    """A rational upper bound on a closed expression if `way` is 1, and a lower bound if -1. None if none is found."""
    if number.rational is not None:
        return number.rational
    (enclosure,) = enclosures(Instance(), [number], 20)
    if (exact := enclosure.fraction) is not None:
        return exact
    return _clamped(enclosure.upper if way > 0 else enclosure.lower, way)


def _clamped(bound: Decimal, way: int) -> Fraction | None:
    if bound.is_nan():
        return None
    sign = -1 if bound.is_signed() else 1
    if bound.is_infinite() or (bound and bound.adjusted() > _DECADES):
        return None if sign == way else Fraction(sign * 10**_DECADES)
    if bound and bound.adjusted() < -_DECADES:
        return Fraction(sign, 10**_DECADES) if sign == way else Fraction(0)
    return Fraction(bound)


def _varying(*nodes: Node) -> set[Node]:
    kinds = Variable | Quantity | Aggregate
    return {node for node in walk(nodes) if isinstance(node, kinds) or node == ALPHABET_SIZE}
