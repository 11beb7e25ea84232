"""Settings that are only definitions: `in NAME:` then abbreviates some declarations and `let`s."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.claims.definitions import Definition, unused_name
from workbench.claims.nodes import Node
from workbench.claims.quantities import ALPHABET_SIZE
from workbench.claims.ranges import Variable


@dataclass(frozen=True)
class Preamble:
    """A claim with a preamble is an ordinary one about arrays, whose first variables are these."""

    name: str
    variables: tuple[Variable, ...]
    definitions: tuple[Definition, ...]
    alphabet: Variable
    """It takes the place of N, also as the size of `distributions`."""
    renaming: dict[Node, Node] = field(default_factory=dict, compare=False)

    def renamed_to_avoid(self, taken: Collection[str]) -> Preamble:
        """With another name for each variable whose own the author has taken."""
        renaming: dict[Node, Node] = {}
        for each in self.variables:
            renaming[each] = Variable(unused_name(each.name, taken), each.range.xreplace(renaming))
        return replace(
            self,
            variables=tuple(renaming.values()),
            definitions=tuple(each.xreplace(renaming) for each in self.definitions),
            alphabet=renaming[self.alphabet],
            renaming=renaming,
        )

    def translated(self, part: Any) -> Any:
        """A node, range or definition in terms of these variables."""
        return part.xreplace({**self.renaming, ALPHABET_SIZE: self.alphabet})
