"""Closing a step's open cases by sums of squares, so that its proof need not trust z3."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from flint import fmpq, fmpq_mpoly_ctx

from workbench.claims import Node, substitute
from workbench.errors import OutOfTime
from workbench.limits import seconds_left, time_limit
from workbench.prover.kernel.cases import Case
from workbench.prover.kernel.field import ROOT, number
from workbench.prover.kernel.identities import sharpened
from workbench.prover.kernel.obligations import Constraint, NotImplied, connected, is_bound
from workbench.prover.kernel.polynomials import RING, UNKNOWNS, Polynomial, Quotient, unknowns
from workbench.prover.kernel.rules import Entries, Induction, Stepwise
from workbench.prover.kernel.signs import ANY, NONZERO, sign
from workbench.prover.kernel.steps import Inference
from workbench.prover.kernel.terms import summed
from workbench.prover.tactics.deriving import failure
from workbench.prover.tactics.forms import product
from workbench.prover.tactics.positivstellensatz import MOST_VARIABLES, Product, System, identity
from workbench.reals import EQUAL, GREATER, LESS

_MOST_IDENTITIES = 16
_GRAIN = 10**4


def without_solver(proof: Inference) -> Inference:
    """The same proof, with sums of squares in each step where they can stand in for z3."""
    done: dict[int, Inference] = {}

    def rebuilt(step: Inference) -> Inference:
        if id(step) not in done:
            # The cases of these rules have unknowns that a certificate cannot name.
            nameable = not isinstance(step.rule, Induction | Stepwise | Entries)
            own = (step.solver and nameable and _in_time(step)) or step
            done[id(step)] = replace(own, uses=tuple(replace(u, source=rebuilt(u.source)) for u in step.uses))
        return done[id(step)]

    return rebuilt(proof)


def _in_time(step: Inference) -> Inference | None:
    """A proof that trusts z3 is better than none, so half the time is kept for checking it."""
    try:
        with time_limit(seconds_left() / 2):
            return by_squares(step)
    except OutOfTime:
        return None


def by_squares(step: Inference) -> Inference | None:
    """The step with an identity for each case that the kernel leaves open."""
    step = replace(step, solver=False)
    for _ in range(_MOST_IDENTITIES):
        error = failure(step)
        if error is None:
            return step
        if not isinstance(error, NotImplied) or not (found := _closing(error)):
            return None
        cuts = [substitute(each, error.meanings) for each in found[0]]
        squares = substitute(found[1], error.meanings)
        if cuts:
            if cuts[0] in step.cuts:
                return None
            step = replace(step, cuts=(*step.cuts, cuts[0]))
        elif squares in step.squares:
            return None
        else:
            step = replace(step, squares=(*step.squares, squares))
    return None


def _closing(error: NotImplied) -> tuple[list[Node], Node] | None:
    """An identity, and the cuts that it needs first if it only shows that a weak inequality is an equation."""
    case = error.case
    given = [each for each in case.constraints if each[1] == EQUAL or not is_bound(each[0])]
    failed, *strict = sharpened(case, *error.failure)
    others = connected([*given, *strict, *_upper_bounds(case)], failed)[:-1]
    indices = sorted({index for polynomial, _ in (*others, failed) for index in unknowns(polynomial)})
    if not 0 < len(indices) <= MOST_VARIABLES:
        return None
    chart = _Chart(case, indices, failed, others)
    terms = identity(chart.system)
    return (chart.cuts(terms), chart.written(terms)) if terms else None


def _upper_bounds(case: Case) -> Iterator[Constraint]:
    """Those of the unknowns that have a lower bound too. One bound of each goes into its coordinate."""
    for index, end in case.region.high.items():
        if index in case.region.low and not _is_constant_root(case, index):
            yield _rounded(end.value, -1) - RING.gen(index), GREATER | (0 if end.strict else EQUAL)


def _is_constant_root(case: Case, index: int) -> bool:
    return index in case.balls and case.unknowns[index].kind == ROOT


def _rounded(end: fmpq, direction: int) -> fmpq:
    """A short number that is no further in."""
    return end if end.height_bits() < 24 else fmpq(direction * (direction * end * _GRAIN).floor(), _GRAIN)


class _Chart:
    """A case in coordinates that measure each unknown from an end of its range, and the way back."""

    def __init__(self, case: Case, indices: list[int], failed: Constraint, others: list[Constraint]) -> None:
        self._case, ring = case, fmpq_mpoly_ctx.get(("v", len(indices)), "lex")
        forward, self._back, signs = [ring.constant(0)] * UNKNOWNS, [], []
        for index, coordinate in zip(indices, ring.gens(), strict=True):
            low, high = case.region.low.get(index), case.region.high.get(index)
            end, direction = (low, 1) if low or not high else (high, -1)
            origin = _rounded(end.value, direction) if end and not _is_constant_root(case, index) else 0
            forward[index] = origin + direction * coordinate
            self._back.append(direction * (RING.gen(index) - origin))
            own = case.signs(Quotient.of(self._back[-1])) | GREATER if end else ANY
            if end and (strict := (direction * self._back[-1], sign(direction))) in others:
                own, others = GREATER, [each for each in others if each != strict]
            signs.append(own)
        self._facts: list[Constraint] = []
        for polynomial, own in (failed, *others):
            polynomial = -polynomial if own & NONZERO == LESS else polynomial
            own = own & EQUAL | GREATER if own & NONZERO == LESS else own
            if polynomial and own != ANY and (polynomial, own) not in self._facts:
                self._facts.append((polynomial, own))
        self._failed = 0 if failed[0] else None
        """The position of the fact that the goal fails. A case that must be empty has none."""
        facts = ((polynomial.compose(*forward, ctx=ring), own) for polynomial, own in self._facts)
        self.system = System(ring, signs, [(p * p, GREATER) if s == NONZERO else (p, s) for p, s in facts])

    def cuts(self, terms: list[Product]) -> list[Node]:
        """Where no term is surely positive, the factors of one that may be 0."""
        weak = [
            [
                *(self._facts[i][0] for i in term.facts if self._facts[i][1] & EQUAL),
                *(self._back[i] for i, e in enumerate(term.powers) if e and self.system.signs[i] & EQUAL),
            ]
            for term in terms
            if self.system.may_be_positive(term)
        ]
        return [self._case.formula(-each) for each in min(weak, key=len)]

    def written(self, terms: list[Product]) -> Node:
        """The terms that are non-negative whether or not the goal fails, less the multiples of its gap."""
        sides: tuple[list[Node], list[Node]] = [], []
        for facts, group in groupby(sorted(terms, key=lambda term: term.facts), lambda term: term.facts):
            if any(not self._case.reduced(Quotient.of(self._facts[i][0])).top for i in facts):
                continue
            multiplier = summed(self._multiplier(term) for term in group)
            factors = [self._factor(i, facts.count(i)) for i in dict.fromkeys(facts)]
            has_gap = self._failed == 0 and facts.count(0) % 2 == 1 and self._facts[0][1] != NONZERO
            sides[has_gap].append(product([multiplier, *factors]))
        right, left = (summed(side) for side in sides)
        return right - left if sides[1] else right

    def _factor(self, position: int, exponent: int) -> Node:
        polynomial, signs = self._facts[position]
        node = self._case.formula(-polynomial if position == self._failed else polynomial)
        exponent *= 2 if signs == NONZERO else 1
        return node if exponent == 1 else node**exponent

    def _multiplier(self, term: Product) -> Node:
        formula = self._case.formula
        powers = [
            formula(base**e) if len(base) == 1 or e == 1 else formula(base) ** e
            for base, e in zip(self._back, term.powers, strict=True)
            if e
        ]
        square = [] if term.root is None else [formula(self._unshifted(term.root)) ** 2]
        return product([number(term.weight), *powers[::-1], *square])

    def _unshifted(self, polynomial: Polynomial) -> Polynomial:
        return polynomial.compose(*self._back, ctx=RING)
