"""Chains of inequalities, and their truth as a number."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from typing import Self

import sympy
from sympy.logic.boolalg import Boolean

from workbench.claims.nodes import Apply, Link, Node, Printed, link
from workbench.claims.quantities import Aggregate, Operator
from workbench.claims.randomness import Extreme
from workbench.errors import InputError
from workbench.reals import Arithmetic, Array


class Chain(Printed, Boolean):
    """Links that share their inner sides, as in a <= b < c."""

    links: tuple[Link, ...]

    def __new__(cls, *links: Link) -> Self:
        if not links or any(first.rhs != second.lhs for first, second in pairwise(links)):
            raise InputError("a chain needs two or more sides, each link starting where the last one ended")
        self: Self = sympy.Basic.__new__(cls, *links)
        self.links = links
        return self

    @property
    def sides(self) -> tuple[Node, ...]:
        return (self.links[0].lhs, *(each.rhs for each in self.links))


def chain(*parts: object) -> Chain:
    """`chain(a, b, "<", c)` is a <= b < c: sides are joined by <= unless a sign stands between them."""
    links, sign = [], "<="
    left = parts[0]
    for part in parts[1:]:
        if isinstance(part, str):
            sign = part
        else:
            links.append(link(left, sign, part))
            left, sign = part, "<="
    return Chain(*links)


def as_chain(value: object) -> Chain:
    if isinstance(value, Chain):
        return value
    if isinstance(value, sympy.Rel):
        return Chain(link(value.lhs, value.rel_op, value.rhs))
    if isinstance(value, bool | sympy.logic.boolalg.BooleanAtom):
        raise InputError(
            f"Python or sympy turned the relation into {value} before the workbench saw it; "
            "write it as text, or use equal(a, b) and chain(a, b)"
        )
    raise InputError(f"{value!r} is not an inequality")


class Indicator(Node):
    """1 where every chain holds and 0 elsewhere; undefined where a side is."""

    takes_valueless = True

    chains: tuple[Chain, ...]

    def __new__(cls, *conditions: object) -> Self:
        chains = tuple(map(as_chain, conditions))
        for each in chains:
            require_comparable(each)
        return cls._make(
            chains, tuple(side for each in chains for side in each.sides), chains=chains, whole=True
        )

    @property
    def links(self) -> list[Link]:
        return [each for chain in self.chains for each in chain.links]

    def truth_from(self, arithmetic: Arithmetic, value: Callable[[Node], Array]) -> Array:
        """Its value, from those of its sides."""
        return reduce(
            arithmetic.min,
            [arithmetic.indicator(value(each.lhs), value(each.rhs), each.accepted) for each in self.links],
        )


def require_comparable(condition: Chain) -> None:
    """Labels have no order, and can be equal only to other labels."""
    for each in condition.links:
        if not (each.lhs.valueless and each.rhs.valueless and each.rel_op in ("==", "!=")):
            each.lhs.require_values()
            each.rhs.require_values()


def truth(condition: object) -> Node:
    """One number, which is at least 1 just where the condition holds at every entry."""
    holds = Indicator(condition)
    return Apply("least", holds) if holds.vector else holds


INFIMUM = Operator("infimum", "")
"""The least value over the points of an instance."""


def least_anywhere(node: Node) -> Node:
    """Its minimum over the points of an instance or, if it is random, over the outcomes of positive probability."""
    return Extreme("least", node) if node.random else Aggregate(INFIMUM, node)


class Always(Printed, Boolean):
    """The hypothesis that a chain holds at every point of the instance, or every outcome of positive probability."""

    chain: Chain
    links: tuple[Link, ...]

    def __new__(cls, condition: object) -> Self:
        inner = as_chain(condition)
        self: Self = sympy.Basic.__new__(cls, inner)
        self.chain = inner
        self.links = (link(least_anywhere(truth(inner)), ">=" if Indicator(inner).vector else "==", 1),)
        return self

    @property
    def sides(self) -> tuple[Node, ...]:
        return self.chain.sides
