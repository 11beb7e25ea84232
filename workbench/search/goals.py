"""What a search maximises: by how much a link fails, as a share of some scale.

No one scale suits every claim. Measured against its sides, a + b >= c looks nearly false wherever b vanishes
and a = c, and a search is drawn there. Measured against b it does not. So a goal has several objectives: the
sides, the smallest term, each term, what each constant contributes, and 1. A last kind comes from the other
side: it keeps the link false, and tries to meet a hypothesis.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, reduce

from workbench.claims import (
    Aggregate,
    Apply,
    Claim,
    Expectation,
    Indicator,
    Link,
    Listing,
    Node,
    RealVariable,
    as_node,
    expanded,
    head,
    substitute,
    unlisted,
    walk,
    written,
)
from workbench.errors import InputError
from workbench.search import tuning
from workbench.search.space import Patterns, Space
from workbench.settings import Instance

_EXTREMES = ("lowest", "highest", "infimum")


@dataclass(frozen=True)
class Goal:
    """To make one link of a claim fail. `pinned` names the constant of `tighten`, which a climb does not move.

    `given` is a partial instance, and every candidate keeps what it has.
    """

    claim: Claim
    index: int
    pinned: str | None = None
    given: Instance = field(default_factory=Instance, hash=False)

    @cached_property
    def held(self) -> frozenset[str]:
        """The names of the variables that the search may not move."""
        return frozenset([*self.given.values, *filter(None, [self.pinned])])

    def space(self, template: Instance, held: Iterable[str] = (), patterns: Patterns | None = None) -> Space:
        world_held = self.given.has_world_for(self.claim)
        return Space(self.claim, template, {*self.held, *held}, world_held=world_held, patterns=patterns)

    def pinned_at(self, instance: Instance, value: Fraction | None) -> Instance:
        """The instance with this value for the pinned real, if there are both."""
        if self.pinned is None or value is None:
            return instance
        return replace(instance, reals={**instance.reals, self.pinned: value})

    def keeps_given(self, instance: Instance) -> bool:
        if self.given.has_world_for(self.claim) and instance.world != self.given.world:
            return False
        return all(instance.values.get(name) == value for name, value in self.given.values.items())

    @property
    def link(self) -> Link:
        return self.claim.links[self.index]

    @property
    def strict(self) -> bool:
        """Whether it fails where the sides are equal."""
        return self.link.rel_op in ("<", ">", "!=")

    @cached_property
    def sides(self) -> tuple[Node, Node]:
        """The side that should be smaller, then the other."""
        return self.link.ascending

    @cached_property
    def objectives(self) -> tuple[Node, ...]:
        """Expressions that are positive just where the link fails. The first is the most natural."""
        listing = self.link.lhs
        if not isinstance(listing, Listing):
            return self._objectives
        return tuple(Listing(each, listing.bounds, listing.entry_shape) for each in self._objectives)

    @cached_property
    def _bodies(self) -> tuple[Node, ...]:
        """The sides; of a claim all(...), those of the inequality inside."""
        return tuple(map(unlisted, self.sides))

    @property
    def _objectives(self) -> tuple[Node, ...]:
        small, large = self._bodies
        excess = small - large
        if self.link.rel_op == "==":
            return abs(excess) / (abs(small) + abs(large)), abs(excess)
        relative = _relative(small, large) - _relative(large, small)
        inner = (
            scale
            for term in list(_terms(excess))[: tuning.MOST_TERMS]
            for scale in _inner_scales(expanded(term))
        )
        direct = dict.fromkeys(excess / scale for scale in self._scales(excess))
        direct = dict.fromkeys([*direct, *(relative / scale for scale in inner)])
        if (limit := self._pinned_condition) is not None:
            inner_end, outer_end = limit.ascending
            direct = dict.fromkeys([Apply("min", outer_end - inner_end, excess * 10**9), *direct])
        return (*direct, *(_contrapositive(each, excess) for each in self._absorbable))

    @cached_property
    def _absorbable(self) -> list[Link]:
        """The hypotheses that each get an objective which keeps the link false and tries to meet them."""
        inequalities = (each for each in self.claim.given_links if each.rel_op not in ("==", "!="))
        inequalities = (each for each in inequalities if not (each.lhs.vector or each.rhs.vector))
        return [] if self.link.rel_op in ("==", "!=") else list(inequalities)[: tuning.MOST_HYPOTHESES]

    @cached_property
    def _pinned_condition(self) -> Link | None:
        """Where the pinned real stands only in a condition, the room in that condition is what counts."""

        def pins(each: Link) -> bool:
            return any(
                isinstance(node, RealVariable) and node.name == self.pinned for node in walk(each.args)
            )

        limits = (each for each in self.claim.conditions if pins(each) and each.rel_op not in ("==", "!="))
        varying = (each for each in limits if all(side.rational is None for side in each.args))
        return None if pins(self.link) else next(varying, None)

    @property
    def plain_excess(self) -> int:
        """The objective that is not scaled."""
        return len(self.objectives) - len(self._absorbable) - 1

    def absorbed(self, objective: int) -> Link | None:
        """The hypothesis that an objective takes into its own score."""
        place = objective - len(self.objectives) + len(self._absorbable)
        return self._absorbable[place] if place >= 0 else None if objective else self._pinned_condition

    def _scales(self, excess: Node) -> Iterator[Node]:
        small, large = self._bodies
        for real in self.claim.reals:
            if real.name == self.pinned and real in written([excess]):
                step = abs(real) / 16 + Fraction(1, 2**20)
                yield abs(substitute(excess, {real: real + step}) - excess) / step
        if small.rational != 0 and large.rational != 0:
            yield Apply("max", small, 0) + Apply("max", -large, 0)
        terms = [abs(term) for term in dict.fromkeys(_terms(excess)) if term.rational is None][
            : tuning.MOST_TERMS
        ]
        if len(terms) > 1:
            yield reduce(lambda first, second: Apply("min", first, second), terms)
        if len(terms) > 2:
            yield from terms
        for constant in _inner_constants(excess)[: tuning.MOST_CONSTANTS]:
            # A number that is also part of an index cannot be moved.
            with suppress(InputError):
                yield abs(substitute(excess, {constant: constant * Fraction(63, 64)}) - excess) * 64
        yield as_node(1)

    def __reduce__(self) -> tuple[object, ...]:
        return Goal, (self.claim, self.index, self.pinned, self.given)


def _relative(side: Node, other: Node) -> Node:
    """The extreme of a difference, compared with 0, has the sign of the extreme of the relative difference.

    That is not small just because both terms are, so a search is not drawn to where they vanish.
    """
    inner = expanded(side)
    if other.rational == 0 and isinstance(inner, Aggregate) and inner.operator.name in _EXTREMES:
        difference = expanded(inner.operands[0])
        if head(difference) == "sub":
            first, second = difference.operands
            return inner.operator(difference * (1 / Apply("min", abs(first), abs(second))))
    return side


def _contrapositive(hypothesis: Link, excess: Node) -> Node:
    """Among candidates at which the link fails, how nearly a hypothesis is met, as a share of that failure."""
    small, large = hypothesis.ascending
    room = _relative(large, small) - _relative(small, large)
    if hypothesis.rel_op in ("<=", ">="):
        room += excess * Fraction(1, 10**10)
    return Apply("min", room, excess) / Apply("max", excess, 0)


def _terms(node: Node) -> Iterator[Node]:
    """The summands, less their constant factors."""
    inner = expanded(node)
    if isinstance(inner, Apply) and inner.rational is None:
        varying = [operand for operand in inner.operands if operand.rational is None]
        scaled = inner.head == "mul" or (inner.head == "div" and varying == [inner.operands[0]])
        if inner.head in ("add", "sub", "neg") or (scaled and len(varying) == 1):
            for operand in varying:
                yield from _terms(operand)
            return
    yield node


def _inner_scales(term: Node) -> Iterator[Node]:
    """Where a difference is gathered, as in lowest(f - g) or total(f - g): how large it gets."""
    if isinstance(term, Aggregate) and changes_sign(inner := term.operands[0]):
        yield Apply("max", term.operator(abs(inner)), -term.operator(-abs(inner)))
        if term.operator.name not in _EXTREMES:
            yield term.operator(abs(next(_terms(inner))))


def _inner_constants(excess: Node) -> list[Node]:
    """The numbers inside terms that look chosen, unlike the 1 and 2 that any formula has."""
    found = (
        operand
        for node in written(_terms(excess))
        if isinstance(node, Apply) and node.rational is None
        for operand in node.operands
        if operand.rational is not None
        and operand.rational not in (0, 1, -1, 2, Fraction(1, 2))
        and not (node.head == "pow" and operand.rational.denominator == 1)
    )
    return list(dict.fromkeys(found))


def changes_sign(node: Node) -> bool:
    """Whether it is written as a sum or a difference, and so may cross zero and not just reach it."""
    inner = expanded(node)
    if isinstance(inner, Aggregate):
        return changes_sign(inner.operands[0])
    if isinstance(inner, Expectation):
        return not isinstance(inner.body, Indicator)
    return len(list(_terms(node))) > 1 or getattr(inner, "head", "") in ("sub", "add", "ln")
