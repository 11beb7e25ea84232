"""The finite reals of one case: quotients of polynomials in unknowns, and what is known of their signs.

An unknown stands for a variable, a sum, a root, a log or another function's value. The invariant: at each point
of the case every unknown has a real value, and those values meet every constraint.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from operator import add, mul

from flint import fmpq

from workbench.claims import Apply, Link, Node, as_node
from workbench.prover.kernel.polynomials import (
    ONE,
    RING,
    UNKNOWNS,
    Polynomial,
    Quotient,
    Unproved,
    coefficients,
    factored,
    unknowns,
)
from workbench.prover.kernel.signs import (
    ANY,
    NONZERO,
    Copyable,
    Impossible,
    SignCertificate,
    SignRegion,
    each_sign,
    power,
    product,
    sign,
)
from workbench.prover.kernel.terms import signed_sum
from workbench.prover.kernel.wholeness import is_whole, rounded
from workbench.reals import EQUAL, GREATER, LESS
from workbench.work import spend

ATOM, CONSTANT, ROOT, LN, EXP, FLOOR, SPECIAL = "atom", "constant", "root", "ln", "exp", "floor", "special"
Factors = list[tuple[Polynomial, int]]


@dataclass(frozen=True)
class Unknown:
    """The non-negative `degree`-th root of `node`, or the node itself where the degree is 1."""

    kind: str
    key: object
    node: Node
    degree: int = 1
    argument: Quotient | None = None
    """What it is the root, log, exponential, floor or other function of."""


@dataclass(frozen=True)
class Choice:
    """One way to narrow a case: an assumption, or values or degrees for some unknowns."""

    assumption: Link | None = None
    values: Mapping[object, Node | float] = field(default_factory=dict)
    degrees: Mapping[object, int] = field(default_factory=dict)


class Split(Unproved):
    """Evaluation must start again, once for each choice. Together the choices cover the case."""

    def __init__(self, *choices: Choice) -> None:
        self.choices = choices


class OpenSign(Unproved):
    """Evaluation cannot go on until the case is split, so as to settle whether a value has one of these signs."""

    def __init__(self, value: Quotient, signs: int) -> None:
        super().__init__("it depends on a sign that is not known")
        self.value, self.signs = value, signs


def number(value: fmpq | int) -> Node:
    return as_node(Fraction(int(value.numerator), int(value.denominator)))


class Field(Copyable):
    """The unknowns of one case, and the constraints that they meet."""

    def __init__(self) -> None:
        self.region = SignRegion()
        self.unknowns: dict[int, Unknown] = {}
        self.constraints: list[tuple[Polynomial, int]] = []
        self.relations: list[Polynomial] = []
        """root^degree - radicand, for each root."""
        self._indices: dict[object, int] = {}
        self._kinds: set[str] = set()

    def unknown(self, unknown: Unknown) -> tuple[Quotient, bool]:
        """Its value, and whether it is new. Newer unknowns are the greater in the ring's order."""
        new = unknown.key not in self._indices
        if new:
            if len(self.unknowns) == UNKNOWNS:
                raise Unproved(f"one step may speak of at most {UNKNOWNS} quantities")
            self._indices[unknown.key] = index = UNKNOWNS - 1 - len(self.unknowns)
            self.unknowns[index] = unknown
            self._kinds.add(unknown.kind)
        return Quotient.of(RING.gen(self._indices[unknown.key])), new

    def reduced(self, value: Quotient) -> Quotient:
        top, bottom = value.top, value.bottom
        for relation in reversed(self.relations):
            top, bottom = top % relation, bottom % relation
        if not bottom:
            raise Impossible
        return value if top == value.top and bottom == value.bottom else Quotient.of(top, bottom)

    def factors(self, value: Quotient) -> tuple[fmpq, Factors]:
        """A constant and irreducible factors; those under the bar have negative powers."""
        if value.bottom.is_one():
            return factored(value.top)
        (top, above), (bottom, below) = factored(value.top), factored(value.bottom)
        return top / bottom, [*above, *((factor, -exponent) for factor, exponent in below)]

    def signs(self, value: Quotient, certificate: SignCertificate | None = None) -> int:
        constant, factors = self.factors(value)
        found = sign(constant)
        for factor, exponent in factors:
            found = product(found, power(self.factor_signs(factor, exponent, certificate), exponent))
        return found

    def factor_signs(
        self, factor: Polynomial, exponent: int, certificate: SignCertificate | None = None
    ) -> int:
        """Those of a factor of a value, itself and not raised to the exponent. A divisor is not zero."""
        found = self.region.signs(factor, certificate)
        if found.bit_count() > 1 and (mirror := self.mirror(factor)):
            found &= self.signs(mirror, certificate)
        return found & (NONZERO if exponent < 0 else ANY)

    def mirror(self, factor: Polynomial) -> Quotient | None:
        """A simpler value with the same sign, because ln and exp increase."""
        if self._kinds.isdisjoint((LN, EXP)):
            return None
        kinds = {self.unknowns[index].kind for index in unknowns(factor)}
        if kinds not in ({LN}, {EXP}):
            return None
        terms = [({i: int(e) for i, e in enumerate(powers) if e}, c) for powers, c in factor.terms()]
        if kinds == {LN} and all(sum(powers.values()) == 1 and abs(c) <= 8 for powers, c in terms):
            return self.reduced(reduce(mul, (self._argument(*p) ** int(c.p) for p, c in terms)) - ONE)
        if kinds == {EXP} and [c for _, c in terms] == [1, -1]:
            parts = [
                self._argument(i) * Quotient.constant(c * e / self.unknowns[i].degree)
                for powers, c in terms
                for i, e in powers.items()
            ]
            return reduce(add, parts)
        return None

    def _argument(self, index: int) -> Quotient:
        argument = self.unknowns[index].argument
        assert argument is not None
        return argument

    def outcomes(self, constant: fmpq, factors: Factors, position: int) -> dict[int, int]:
        """For each sign that one factor can have, the signs that the whole product then can have."""
        own = self.factor_signs(*factors[position])
        others = [power(self.factor_signs(*f), f[1]) for i, f in enumerate(factors) if i != position]
        rest = reduce(product, others, sign(constant))
        return {one: product(rest, power(one, factors[position][1])) for one in each_sign(own)}

    def constraint(self, value: Quotient, signs: int) -> tuple[Polynomial, int]:
        """The same condition on a polynomial, without the factors that have one strict sign."""
        constant, factors = self.factors(value)
        polynomial, direction = RING.constant(1), sign(constant)
        for factor, exponent in factors:
            own = power(self.factor_signs(factor, exponent), exponent)
            if own in (LESS, GREATER):
                direction = product(direction, own)
            else:
                polynomial *= factor ** (2 - exponent % 2)
        if not constant:
            return value.top, signs
        signs = product(signs, direction)
        return rounded(polynomial, signs) if self._is_whole(polynomial) else (polynomial, signs)

    def _is_whole(self, polynomial: Polynomial) -> bool:
        """Whether each of its unknowns is a whole number."""
        own = (self.unknowns[index] for index in unknowns(polynomial))
        return all(each.degree == 1 and is_whole(each.node) for each in own)

    def assume(self, value: Quotient, signs: int) -> None:
        """Narrow the case to the points at which the value has one of these signs."""
        spend(1 + len(value.top) // 8)
        possible = self.signs(value)
        if not possible & signs:
            raise Impossible
        if not possible & ~signs:
            return
        constant, factors = self.factors(value)
        if signs == EQUAL and sum(self.factor_signs(*factor) & EQUAL > 0 for factor in factors) > 1:
            self.decide(value, EQUAL)
        self.constraints.append(self.constraint(value, signs))
        for position, (factor, _) in enumerate(factors):
            outcomes = self.outcomes(constant, factors, position)
            if (own := sum(one for one, whole in outcomes.items() if whole & signs)) != sum(outcomes):
                self._record(factor, own)

    def _record(self, factor: Polynomial, signs: int) -> None:
        if not signs:
            raise Impossible
        if signs == EQUAL:
            self._solve(factor)
        if mirror := self.mirror(factor):
            self.assume(mirror, signs)
        self.constraints.append((factor, signs))
        self.region.record(factor, signs)
        if self._is_whole(factor) and (sharper := rounded(factor, signs))[0] != factor:
            self.assume(Quotient.of(sharper[0]), sharper[1])

    def _solve(self, factor: Polynomial) -> None:
        """Where an equation gives one atom as a polynomial in others, start again with that value."""
        indices = unknowns(factor)
        if any(self.unknowns[index].kind != ATOM for index in indices):
            return
        for index in indices:
            rest, *middle, slope = coefficients(factor, index)
            unknown = self.unknowns[index]
            if slope.is_constant() and not any(middle) and unknown.degree % (len(middle) + 1) == 0:
                solution = (Quotient.of(-rest / slope) ** (unknown.degree // (len(middle) + 1))).top
                if not any(p[i] % self.unknowns[i].degree for p in solution.monoms() for i in indices):
                    raise Split(Choice(values={unknown.key: self.formula(solution)}))

    def decide(self, value: Quotient, signs: int) -> bool:
        """Whether the value has one of these signs."""
        possible = self.signs(value)
        if not possible:
            raise Impossible
        if possible & signs and possible & ~signs:
            raise OpenSign(value, signs)
        return bool(possible & signs)

    def formula(self, polynomial: Polynomial) -> Node:
        """The polynomial as an expression, multiplied out."""
        terms = []
        for powers, coefficient in polynomial.terms():
            parts = [self.raised(index, int(e)) for index, e in enumerate(powers) if e][::-1]
            size = [] if parts and abs(coefficient) == 1 else [number(abs(coefficient))]
            terms.append((int(coefficient.p), reduce(mul, [*size, *parts])))
        return signed_sum(terms)

    def raised(self, index: int, exponent: int) -> Node:
        unknown = self.unknowns[index]
        share = Fraction(exponent, unknown.degree)
        if share == 1:
            return unknown.node
        if unknown.kind == EXP:
            return Apply("exp", share * unknown.node.operands[0])
        return Apply("sqrt", unknown.node) if share == Fraction(1, 2) else unknown.node**share

    def expression(self, value: Quotient) -> Node:
        top = self.formula(value.top)
        return top if value.bottom.is_one() else top / self.formula(value.bottom)
