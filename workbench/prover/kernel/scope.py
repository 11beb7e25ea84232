"""What the cases of a step share: its facts, its theory, and the guide that proposes how to split and close them."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol

from workbench.claims import (
    Aggregate,
    Claim,
    Link,
    Node,
    head,
    walk,
)
from workbench.prover.kernel.field import Field
from workbench.prover.kernel.fragment import (
    EXTREMES,
    REDUCTIONS,
    entrywise,
    everywhere,
    is_measure,
    theory_of,
)
from workbench.prover.kernel.polynomials import Polynomial, Quotient
from workbench.prover.kernel.signs import (
    SignCertificate,
)
from workbench.theories import Theory


class Fact(NamedTuple):
    """Where the conditions are true, so is the link. A weak fact says so only where both sides are defined."""

    link: Link
    conditions: tuple[Link, ...] = ()
    weak: bool = False


class LowerBound(NamedTuple):
    """A certificate that `direction` times a polynomial is non-negative, or positive."""

    direction: int
    eliminations: Sequence[tuple[int, int]]
    """Each is the index of one of the case's constraints, and the unknown that it takes out."""
    moves: SignCertificate
    """For the polynomial that is left."""
    squarings: Sequence[Polynomial] = ()
    """These come first. Each is a non-negative A that turns the polynomial A - B into A^2 - B^2."""


class Guide(Hashable, Protocol):
    """Makes the choices that a certificate leaves out. It only reads a case, and its answers are checked."""

    def split(self, case: Field, value: Quotient, signs: int) -> tuple[Polynomial, Sequence[int]]:
        """A polynomial and sets of its signs, as cases that help to settle whether the value has these signs."""

    def exclude(self, case: Field, polynomial: Polynomial, signs: int) -> Sequence[LowerBound]:
        """Certificates that together show the polynomial to have none of these signs, if it finds any."""


class Scope(NamedTuple):
    """What all cases of a step share."""

    theory: Theory
    conditions: tuple[Link, ...]
    """Those of the claim's conditions that hold at every point and need no sum."""
    guide: Guide

    @staticmethod
    def of(claim: Claim, guide: Guide) -> Scope:
        given = (
            part for each in everywhere(claim) for part in ([each] if _is_simple(each) else entrywise(each))
        )
        simple = filter(_is_simple, given)
        return Scope(theory_of(claim), tuple(simple), guide)


def _is_simple(each: Link) -> bool:
    reduced = (node for node in walk(each.args) if head(node) in REDUCTIONS)
    has_total = any(isinstance(node, Aggregate) for node in walk(each.args))
    return not has_total and all(is_measure(node.operands[0]) for node in reduced)


def extreme_facts(nodes: list[Node]) -> list[Fact]:
    """Each entry lies between the least and the greatest."""
    return [
        Fact(node <= node.operands[0] if node.head == "least" else node.operands[0] <= node, weak=True)
        for node in walk(nodes)
        if head(node) in EXTREMES
    ]
