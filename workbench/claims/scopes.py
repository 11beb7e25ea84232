"""The evaluator's caches, one for each nesting of bound indices."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from workbench.claims.axes import GrowingTable, Positions
from workbench.claims.nodes import Index, Node
from workbench.reals import Array


class IndexScope:
    """The values of some bound indices, with a cache of the expressions for which these are the innermost used."""

    def __init__(
        self, outer: IndexScope | None, bound: Mapping[Index, Positions], depth: int, terms: int
    ) -> None:
        self.outer, self.bound = outer, bound
        self.depth = depth
        """How many axes its indices and the outer ones take."""
        self.terms = terms
        """How many times in all an expression in it is evaluated, for the limit on the length of sums."""
        self.cells: int = outer.cells * max(map(len, bound.values()), default=1) if outer else 1
        """How many combinations of the indices it holds at once."""
        self.values: dict[Node, Array] = {}
        self.wholes: dict[Node, Positions] = {}
        self.running: dict[tuple[object, ...], GrowingTable] = {}
        self.earlier: Callable[[str, Positions], Array] | None = outer.earlier if outer else None
        """Inside a rule: the terms of a sequence of the same recurrence, by its name and their positions."""
        self.ahead: tuple[IndexScope, int] | None = None
        """For one round of a rule: a scope of many rounds, and this one's place in it."""

    def owner_of(self, indices: frozenset[Index]) -> IndexScope:
        """The innermost scope that binds one of these indices, which caches what depends on them."""
        scope = self
        while scope.outer and indices.isdisjoint(scope.bound):
            scope = scope.outer
        return scope
