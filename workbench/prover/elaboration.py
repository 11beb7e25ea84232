"""The details that a certificate leaves out: where to split each case, and a sign certificate to close it.

They are worked out again at each replay, in a counted number of moves. The kernel checks all of them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from workbench.claims import Claim
from workbench.prover.kernel.field import ATOM, ROOT, Field
from workbench.prover.kernel.obligations import eliminated, is_bound, squared
from workbench.prover.kernel.polynomials import RING, Polynomial, Quotient, Unproved, factored, unknowns
from workbench.prover.kernel.scope import LowerBound, Scope
from workbench.prover.kernel.signs import (
    ANY,
    DISCRIMINANT,
    EXPAND,
    FACTOR,
    NONZERO,
    STURM,
    SignCertificate,
    SignMove,
    SignRegion,
    power,
    product,
    sign,
)
from workbench.prover.kernel.wholeness import is_whole
from workbench.reals import EQUAL, GREATER, LESS

# In expansions, what it costs to try the moves for an irreducible polynomial.
_IRREDUCIBLE_COST = 10
MOST_SQUARINGS, _MOST_SQUARED_TERMS = 3, 12


class Elaborator:
    """The kernel's guide."""

    def split(self, case: Field, value: Quotient, signs: int) -> tuple[Polynomial, Sequence[int]]:
        """Split on the first factor whose sign matters, and keep together its signs that give one answer."""
        constant, factors = case.factors(value)
        tables = [case.outcomes(constant, factors, position) for position in range(len(factors))]
        factor, table = next(
            (factor, table)
            for (factor, exponent), table in zip(factors, tables, strict=True)
            if len({power(one, exponent) for one in table}) > 1
        )
        if sum(table) & NONZERO != NONZERO and (at_an_end := next(_ends(case, factor), None)):
            return at_an_end
        groups: dict[object, int] = {}
        for one, whole in table.items():
            answer = (one,) if whole & signs and whole & ~signs else bool(whole & signs)
            groups[answer] = groups.get(answer, 0) | one
        return factor, list(groups.values())

    def exclude(self, case: Field, polynomial: Polynomial, signs: int) -> Sequence[LowerBound]:
        if signs == NONZERO:
            above = self.exclude(case, polynomial, LESS)
            return above and [*above, *self.exclude(case, polynomial, GREATER)]
        if signs == EQUAL:
            positive = self.exclude(case, polynomial, EQUAL | LESS)
            return positive or self.exclude(case, polynomial, EQUAL | GREATER)
        return _lower_bound(case, polynomial, signs)


ELABORATOR = Elaborator()


def scope_of(claim: Claim) -> Scope:
    return Scope.of(claim, ELABORATOR)


def _ends(case: Field, factor: Polynomial) -> Iterator[tuple[Polynomial, Sequence[int]]]:
    """A polynomial of one weak sign tends to vanish where an atom is at an end of its range."""
    for index in unknowns(factor):
        # Past an end of a whole number's range lies another end, so those splits would never stop.
        if is_whole(case.unknowns[index].node):
            continue
        for end, inside in ((case.region.low.get(index), GREATER), (case.region.high.get(index), LESS)):
            if end and not end.strict and case.unknowns[index].kind == ATOM:
                # A whole number that has left one end stands at the next, and could leave ends for ever.
                passed = end.value + (-1 if inside == GREATER else 1)
                if (RING.gen(index) - passed, inside) not in case.constraints:
                    yield RING.gen(index) - end.value, (inside, EQUAL)


def _lower_bound(case: Field, polynomial: Polynomial, signs: int) -> list[LowerBound]:
    """By elimination, as it stands or after squaring takes some roots out."""
    direction = -1 if signs & GREATER else 1
    lower, unwanted, sides = direction * polynomial, product(signs, sign(direction)), list[Polynomial]()
    while not (found := _by_elimination(case, lower, unwanted, degree=2 if sides else 1)):
        if len(sides) == MOST_SQUARINGS or not (
            best := min(_squarings(case, lower), key=_cost, default=None)
        ):
            return []
        lower, sides = best.result, [*sides, best.side]
    return [LowerBound(direction, *found, sides)]


class _Squaring(NamedTuple):
    side: Polynomial
    result: Polynomial
    is_lossy: bool
    """Whether the other side may be negative, so that the result may ask for more than the goal does."""


def _cost(squaring: _Squaring) -> tuple[bool, int]:
    return squaring.is_lossy, len(squaring.result)


def _squarings(case: Field, goal: Polynomial) -> Iterator[_Squaring]:
    """Each has the terms with an odd power of one square root on one side, and the other terms on the other."""
    for index in unknowns(goal) if len(goal) <= _MOST_SQUARED_TERMS else ():
        if case.unknowns[index].degree == 2 and case.unknowns[index].kind in (ATOM, ROOT):
            odd = RING.from_dict({powers: c for powers, c in goal.terms() if powers[index] % 2})
            for side in (odd, goal - odd) if odd and odd != goal else ():
                with suppress(Unproved):
                    if (result := squared(case, goal, side)) is not None:
                        yield _Squaring(side, result, bool(case.signs(Quotient.of(side - goal)) & LESS))


def _by_elimination(
    case: Field, lower: Polynomial, unwanted: int, degree: int
) -> tuple[list[tuple[int, int]], SignCertificate] | None:
    """Each fact in turn, the newest first, may take out one unknown of at most this degree, until a sign shows."""
    eliminations: list[tuple[int, int]] = []
    for position, fact in reversed(list(enumerate(case.constraints))):
        degrees = fact[0].degrees()
        for unknown in () if is_bound(fact[0]) else unknowns(fact[0]):
            if degrees[unknown] <= degree and (simpler := eliminated(case, lower, fact, unknown)) is not None:
                if not case.signs(Quotient.of(lower)) & unwanted:
                    return eliminations, {}
                lower, eliminations = simpler, [*eliminations, (position, unknown)]
                break
    moves = _moves_for(case, Quotient.of(lower))
    return None if case.signs(Quotient.of(lower), moves) & unwanted else (eliminations, moves)


def _moves_for(case: Field, value: Quotient) -> SignCertificate:
    moves: dict[str, SignMove] = {}
    for factor, exponent in case.factors(value)[1]:
        if exponent % 2:
            moves |= sign_certificate(case.region, factor)
            if mirror := case.mirror(factor):
                moves |= _moves_for(case, mirror)
    return moves


def sign_certificate(region: SignRegion, polynomial: Polynomial) -> SignCertificate:
    """Moves that narrow the polynomial's signs, as far as the region's effort for one question goes."""
    moves: dict[str, SignMove] = {}

    def search(part: Polynomial) -> int:
        found = region.by_terms(part)
        if found != ANY or region.effort < 0:
            return found
        for move in _candidate_moves(region, part):
            if (found := region.by_move(part, move, search)) != ANY:
                moves[str(part)] = move
                break
        return found

    if region.signs(polynomial) == ANY:
        search(polynomial)
    return moves


def _candidate_moves(region: SignRegion, polynomial: Polynomial) -> list[SignMove]:
    if factored(polynomial)[1] != [(polynomial, 1)]:
        return [SignMove(FACTOR)]
    region.effort -= _IRREDUCIBLE_COST
    degrees = polynomial.degrees()
    lowest, *others = sorted(unknowns(polynomial), key=lambda index: degrees[index])
    if not others and degrees[lowest] > 1:
        return [SignMove(STURM, lowest)]
    return [SignMove(EXPAND, lowest), SignMove(DISCRIMINANT, lowest)]
