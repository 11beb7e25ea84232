"""The details that a certificate leaves out: where to split each case, and a sign certificate to close it.

They are worked out again at each replay, in a counted number of moves. The kernel checks all of them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from workbench.claims import Claim
from workbench.prover.kernel.cases import Case
from workbench.prover.kernel.field import ATOM
from workbench.prover.kernel.obligations import eliminated, is_bound
from workbench.prover.kernel.polynomials import RING, Polynomial, Quotient, factored, unknowns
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


class Elaborator:
    """The kernel's guide."""

    def split(self, case: Case, value: Quotient, signs: int) -> tuple[Polynomial, Sequence[int]]:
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

    def exclude(self, case: Case, polynomial: Polynomial, signs: int) -> Sequence[LowerBound]:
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


def _ends(case: Case, factor: Polynomial) -> Iterator[tuple[Polynomial, Sequence[int]]]:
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


def _lower_bound(case: Case, polynomial: Polynomial, signs: int) -> list[LowerBound]:
    """Each fact in turn, the newest first, may take one unknown out, until the sign of what is left shows."""
    direction = -1 if signs & GREATER else 1
    lower, unwanted = direction * polynomial, product(signs, sign(direction))
    eliminations: list[tuple[int, int]] = []
    for position, fact in reversed(list(enumerate(case.constraints))):
        for unknown in () if is_bound(fact[0]) else unknowns(fact[0]):
            if (simpler := eliminated(case, lower, fact, unknown)) is not None:
                if not case.signs(Quotient.of(lower)) & unwanted:
                    return [LowerBound(direction, eliminations, {})]
                lower, eliminations = simpler, [*eliminations, (position, unknown)]
                break
    moves = _moves_for(case, Quotient.of(lower))
    return (
        []
        if case.signs(Quotient.of(lower), moves) & unwanted
        else [LowerBound(direction, eliminations, moves)]
    )


def _moves_for(case: Case, value: Quotient) -> SignCertificate:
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
