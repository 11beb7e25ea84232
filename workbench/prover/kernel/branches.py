"""Splitting into cases: where evaluation meets a choice, it starts again once for each way to make it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import Any, TypeVar

from workbench.claims import (
    Node,
    link,
)
from workbench.prover.kernel.field import Choice, OpenSign, Split
from workbench.prover.kernel.polynomials import Quotient, Unproved
from workbench.prover.kernel.scope import Fact, Scope
from workbench.prover.kernel.signs import (
    RELATIONS,
    Impossible,
)
from workbench.prover.kernel.special import SpecialFunctions
from workbench.reals import EQUAL
from workbench.work import remembered_at_full_cost, spend

Outcome = TypeVar("Outcome")
Choices = tuple[Choice, ...]

_MOST_CASES = 800


@dataclass(frozen=True)
class Branch:
    """What marks a case out: its facts, and the values and degrees that splits have given to some unknowns."""

    facts: tuple[Fact, ...]
    values: Mapping[object, Node | float] = field(default_factory=dict)
    degrees: Mapping[object, int] = field(default_factory=dict)

    def narrowed(self, choice: Choice, position: int) -> Branch:
        added = () if choice.assumption is None else (Fact(choice.assumption),)
        facts = (*self.facts[:position], *added, *self.facts[position:])
        return Branch(facts, {**self.values, **choice.values}, {**self.degrees, **choice.degrees})


class BranchField(SpecialFunctions, ABC):
    """The field of one branch. A subclass says how a fact narrows it."""

    def __init__(self, scope: Scope, branch: Branch) -> None:
        super().__init__(branch.degrees)
        self.scope, self.branch = scope, branch

    @abstractmethod
    def take(self, fact: Fact) -> None: ...


Kind = TypeVar("Kind", bound=BranchField)


def branches(
    kind: type[Kind], scope: Scope, facts: tuple[Fact, ...], read: Callable[[Kind], Outcome]
) -> Iterator[Outcome]:
    """What `read` finds in the field of each branch. Every point at which the facts are true lies in some branch."""
    pending = [Branch(facts)]
    for _ in range(_MOST_CASES):
        if not pending:
            return
        spend(2)
        branch = pending.pop()
        found: BranchField | Choices = _untouched(
            kind, scope, *(frozenset(m.items()) for m in (branch.values, branch.degrees))
        )
        position = 0
        while position < len(branch.facts) and isinstance(
            found := _taken(found, branch.facts[position]), kind
        ):
            position += 1
        if isinstance(found, kind):
            case = found.copy()
            case.branch = branch
            try:
                outcome = read(case)
            except (Impossible, Split, OpenSign) as stop:
                found = _choices(case, stop)
            else:
                yield outcome
                continue
        assert isinstance(found, tuple)
        pending += [branch.narrowed(choice, position) for choice in reversed(found)]
    raise Unproved(f"a step needs more than {_MOST_CASES} cases")


@lru_cache(maxsize=1024)
def _untouched(
    kind: type[BranchField], scope: Scope, values: frozenset[Any], degrees: frozenset[Any]
) -> BranchField:
    return kind(scope, Branch((), dict(values), dict(degrees)))


@remembered_at_full_cost
def _taken(before: BranchField, fact: Fact) -> BranchField | Choices:
    """The case with one more fact, or what to try in its place. Branches and steps share most of their first facts.

    So the cases that are remembered here must never change: everything else works on a copy.
    """
    case = before.copy()
    try:
        case.take(fact)
    except (Impossible, Split, OpenSign) as stop:
        return _choices(case, stop)
    return case


def _choices(case: BranchField, stop: Impossible | Split | OpenSign) -> Choices:
    if isinstance(stop, Impossible):
        return ()
    return stop.choices if isinstance(stop, Split) else _by_sign(case, stop)


def _by_sign(case: BranchField, question: OpenSign) -> Choices:
    """The cases that the guide proposes, and one more for any sign that they miss."""
    polynomial, groups = case.scope.guide.split(case, question.value, question.signs)
    missed = case.signs(Quotient.of(polynomial)) & ~reduce(int.__or__, groups, 0)
    if polynomial and not question.value.bottom % polynomial:
        missed &= ~EQUAL
    node = case.formula(polynomial)
    return tuple(Choice(link(node, RELATIONS[signs], 0)) for signs in (*groups, missed) if signs)
