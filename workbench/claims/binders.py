"""Nodes that bind an index: sums and their kin, and the entries that `all(...)` speaks of."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

import sympy

from workbench.claims.nodes import INFINITY, Constant, Index, Node, as_node, common_shape, link, whole_number
from workbench.claims.relations import Chain, as_chain
from workbench.errors import InputError

Bound = tuple[Index, Node, Node]
"""An index, with its first and last value."""

_LISTED = (Constant("entries"),)
"""The shape of a Listing, whose length no formula need give."""


def _limit(value: object) -> Node:
    if value in (INFINITY, -INFINITY):
        raise InputError("the limits of an index must be finite; declare `n in 1..inf`, and go up to n")
    return whole_number(value, "a limit")


class Binder(Node):
    """The sum, product, least or greatest of `body` for `index` from `low` to `high`. `head` is in REDUCTIONS."""

    head: str
    index: Index
    low: Node
    high: Node
    body: Node
    from_sympy = False
    """Whether it was made of a sympy Sum or Product, which is not empty where its limits are reversed."""

    def __new__(cls, head: str, index: Index, low: object, high: object, body: object) -> Self:
        head, low, high, body = str(head), _limit(low), _limit(high), as_node(body)
        return cls._make(
            [head, index, low, high, body],
            (low, high, body),
            head=head,
            index=index,
            low=low,
            high=high,
            body=body,
            shape=body.shape,
            whole=body.whole,
            indices=(body.indices - {index}) | low.indices | high.indices,
            has_arrays=True,
        )


class Listing(Node):
    """A side of `all(... for k in A..B)`: one vector of the values of `body`, for every value of the indices.

    Later indices run faster. Each value is first broadcast to `entry_shape`, so that the sides of one inequality
    line up.
    """

    body: Node
    bounds: tuple[Bound, ...]
    entry_shape: tuple[Node, ...]

    def __new__(cls, body: object, bounds: Iterable[Iterable[object]], entry_shape: Iterable[Node]) -> Self:
        body, entry_shape = as_node(body), tuple(entry_shape)
        checked = tuple((index, _limit(low), _limit(high)) for index, low, high in map(tuple, bounds))
        limits = [limit for _, *ends in checked for limit in ends]
        if any(limit.levels or limit.random for limit in limits):
            raise InputError("the limits of all(...) cannot change from step to step, or be random")
        return cls._make(
            [body, sympy.Tuple(*(sympy.Tuple(*bound) for bound in checked)), sympy.Tuple(*entry_shape)],
            (*limits, body),
            body=body,
            bounds=checked,
            entry_shape=entry_shape,
            shape=_LISTED,
            indices=frozenset(),
            has_arrays=True,
        )


def unlisted(side: Node) -> Node:
    """A side of a chain as it was written: for one inside `all(...)`, without the Listing around it."""
    return side.body if isinstance(side, Listing) else side


def for_all(condition: object, bounds: Iterable[Bound] = ()) -> Chain:
    """The chain that says `condition` of every value of the indices, and of every entry."""
    inner, bounds = as_chain(condition), tuple(bounds)
    sides, shape = inner.sides, common_shape(inner.sides) or ()
    if isinstance(first := sides[0], Listing):
        bounds, shape = bounds + first.bounds, first.entry_shape
        sides = tuple(side.body for side in sides)
    listed = [Listing(side, bounds, shape) for side in sides]
    return Chain(*(link(listed[k], each.rel_op, listed[k + 1]) for k, each in enumerate(inner.links)))
