"""Showing an inequality from facts: in every case they force it, by a sign certificate or else by z3."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

from flint import fmpq

from workbench.claims import Link, Node
from workbench.prover.kernel.cases import Case, cases
from workbench.prover.kernel.field import ROOT, Field
from workbench.prover.kernel.functions import undefined
from workbench.prover.kernel.identities import is_absurd
from workbench.prover.kernel.polynomials import RING, Polynomial, Quotient, Unproved, coefficients, unknowns
from workbench.prover.kernel.scope import Fact, LowerBound, Scope
from workbench.prover.kernel.signs import ANY, RELATIONS, product, sign
from workbench.prover.smt import satisfiable
from workbench.reals import EQUAL, GREATER, LESS
from workbench.reals.infinity import order

Constraint = tuple[Polynomial, int]
_GRAIN = 2**44
_ALWAYS = RING.constant(0), EQUAL

DOES_NOT_FOLLOW = "it does not follow from what it cites"
MAYBE_UNDEFINED = "a side may be undefined somewhere"


class NotImplied(Unproved):
    """The facts may leave room, in this case, for the failure."""

    meanings: Mapping[Node, Node] = MappingProxyType({})
    """What any unknowns that the rule brought in stand for, in the step's own terms."""

    def __init__(self, message: str, case: Case, failure: Constraint, *, gave_up: bool = False) -> None:
        super().__init__(message)
        self.case, self.failure, self.gave_up = case, failure, gave_up


@dataclass
class Obligations:
    """Shows what a rule asks for in one step, and notes what that trusts."""

    scope: Scope
    effort: int
    """How hard z3 may try. At 0 it is not asked."""
    squares: tuple[Node, ...] = ()
    """Identities that may close a case."""
    scripts: list[str] = field(default_factory=list)
    """What z3 found to have no solution."""
    trusts: set[str] = field(default_factory=set)

    def show(self, goal: Link, facts: Iterable[Fact]) -> None:
        """Show that the goal is defined and true wherever the facts are."""
        for case, failure in cases(self.scope, tuple(facts), lambda case: (case, failure_of(goal, case))):
            if failure and not _excluded(case, *failure):
                defined = not undefined(*map(case.value, goal.args))
                self._refute(case, failure, DOES_NOT_FOLLOW if defined else MAYBE_UNDEFINED)

    def require(self, test: Callable[[Case], bool], facts: Iterable[Fact], complaint: str) -> None:
        """Show that no point lies in a case that fails the test."""
        for case, passed in cases(self.scope, tuple(facts), lambda case: (case, test(case))):
            if not passed:
                self._refute(case, _ALWAYS, complaint)

    def _refute(self, case: Case, failure: Constraint, complaint: str) -> None:
        if any(is_absurd(each, case, [*case.constraints, failure]) for each in self.squares):
            return
        if not self.effort:
            raise NotImplied(complaint, case, failure)
        text = _script(connected([*_bounds(case), *case.constraints], failure))
        found = satisfiable(text, self.effort)
        if found is None:
            raise NotImplied("z3 gave no answer within its limit", case, failure, gave_up=True)
        if found:
            raise NotImplied(complaint, case, failure)
        self.scripts.append(text)
        self.trusts.add("z3")


def failure_of(goal: Link, case: Case) -> Constraint | None:
    """Where in this case the goal fails or is undefined. None: nowhere, on the face of it."""
    left, right = case.value(goal.lhs), case.value(goal.rhs)
    if isinstance(left, Quotient) and isinstance(right, Quotient):
        margin = case.reduced(left - right)
        return case.constraint(margin, ANY & ~goal.accepted) if case.signs(margin) & ~goal.accepted else None
    return None if not undefined(left, right) and order(left, right) & goal.accepted else _ALWAYS


def is_bound(polynomial: Polynomial) -> bool:
    return len(unknowns(polynomial)) <= 1 and polynomial.total_degree() <= 1


def _bounds(case: Case) -> Iterator[Constraint]:
    """Long bounds on constants slow z3 down: it gets none for a root, and shorter ones for the others."""
    for ends, side, direction in ((case.region.low, GREATER, 1), (case.region.high, LESS, -1)):
        for index, end in ends.items():
            if index not in case.balls:
                yield RING.gen(index) - end.value, side | (0 if end.strict else EQUAL)
            elif case.unknowns[index].kind != ROOT:
                yield (
                    RING.gen(index) * _GRAIN - direction * (direction * end.value * _GRAIN).floor(),
                    side | EQUAL,
                )


def connected(constraints: list[Constraint], failure: Constraint) -> list[Constraint]:
    """Bounds on an unknown that occurs nowhere else only slow z3 down."""
    shared = {i for p, _ in constraints if not is_bound(p) for i in unknowns(p)}
    shared.update(unknowns(failure[0]))
    return [*(each for each in constraints if shared.issuperset(unknowns(each[0]))), failure]


def _excluded(case: Case, polynomial: Polynomial, signs: int) -> bool:
    """Whether the guide's certificates show that the polynomial has none of these signs."""
    for bound in case.scope.guide.exclude(case, polynomial, signs):
        signs &= _signs_shown(case, polynomial, bound)
    return not signs


def _signs_shown(case: Case, polynomial: Polynomial, bound: LowerBound) -> int:
    lower = polynomial * bound.direction
    for side in bound.squarings:
        if (lower := squared(case, lower, side)) is None:
            return ANY
    for constraint, unknown in bound.eliminations:
        if (lower := eliminated(case, lower, case.constraints[constraint], unknown)) is None:
            return ANY
    found = case.signs(Quotient.of(lower), bound.moves)
    return ANY if found & LESS or not bound.direction else product(found | GREATER, sign(bound.direction))


def squared(case: Field, goal: Polynomial, side: Polynomial) -> Polynomial | None:
    """A^2 - B^2, for the goal A - B with `side` as A. As A >= 0, the goal is non-negative or positive where this is."""
    if case.signs(Quotient.of(side)) & LESS:
        return None
    return case.reduced(Quotient.of(goal) * Quotient.of(2 * side - goal)).top


def eliminated(case: Field, goal: Polynomial, fact: Constraint, unknown: int) -> Polynomial | None:
    """A lower bound on a positive multiple of the goal, without an unknown of which it and the fact have one power."""
    own, other = coefficients(goal, unknown), coefficients(fact[0], unknown)
    if len(own) == len(other) > 1 and not any([*own[1:-1], *other[1:-1]]):
        slope, weight = (case.signs(Quotient.of(part[-1])) for part in (other, own))
        if slope in (LESS, GREATER) and not product(product(slope, weight), fact[1]) & LESS:
            lower = case.reduced(Quotient.of(own[0] * other[-1] - own[-1] * other[0])).top
            return lower if slope == GREATER else -lower
    return None


def _script(constraints: Iterable[Constraint]) -> str:
    """The constraints in SMT-LIB."""
    kept = [(polynomial, signs) for polynomial, signs in constraints if signs != ANY]
    indices = sorted({index for polynomial, _ in kept for index in unknowns(polynomial)}, reverse=True)
    names = {index: f"x{position}" for position, index in enumerate(indices)}
    lines = [f"(declare-const {name} Real)" for name in names.values()]
    for polynomial, signs in kept:
        relation = {"==": "=", "!=": "distinct"}.get(RELATIONS[signs], RELATIONS[signs])
        terms = [
            _apply("*", [_number(c), *(names[i] for i, e in enumerate(powers) for _ in range(e))])
            for powers, c in polynomial.terms()
        ]
        lines.append(f"(assert ({relation} {_apply('+', terms or ['0'])} 0))")
    return "\n".join(dict.fromkeys(lines))


def _apply(operator: str, parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({operator} {' '.join(parts)})"


def _number(value: fmpq) -> str:
    size = str(abs(value.p)) if value.q == 1 else f"(/ {abs(value.p)} {value.q})"
    return f"(- {size})" if value < 0 else size
