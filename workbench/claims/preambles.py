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
    """What `in NAME:` abbreviates. A claim with one is an ordinary claim whose first variables are these."""

    name: str
    variables: tuple[Variable, ...]
    definitions: tuple[Definition, ...]
    alphabet: Variable
    """The variable that takes the place of N, also as the size of `distributions`."""
    renaming: dict[Node, Node] = field(default_factory=dict, compare=False)

    def renamed_to_avoid(self, taken: Collection[str]) -> Preamble:
        """The same preamble, with a new name for each variable whose name the claim's author has taken."""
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
        """A node, range or definition with the renamed variables put in, and `alphabet` in place of N."""
        return part.xreplace({**self.renaming, ALPHABET_SIZE: self.alphabet})
