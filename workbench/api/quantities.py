"""The `eval` command: an instance's quantities, each inside rigorous bounds."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from rich.console import RenderableType

from workbench.check import enclosures
from workbench.claims import Distribution, Node, as_node
from workbench.claims.grammar import split_commas
from workbench.errors import InputError, located
from workbench.files import Table
from workbench.language import parse_expression, variables, vectors
from workbench.output.notebook import array, words
from workbench.output.records import enclosure_record
from workbench.reals import Enclosure, standard_environment
from workbench.screen import grid, rendered_text
from workbench.settings import Instance

_WIDEST_EXACT = 48
_MOST_COMPARED = 4


@dataclass(frozen=True, repr=False)
class Quantities(Mapping[str, Enclosure]):
    """Enclosures by name."""

    nodes: Mapping[str, Node]
    enclosures: Mapping[str, Enclosure]
    digits: int
    exact: bool

    def __getitem__(self, name: str) -> Enclosure:
        return self.enclosures[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.enclosures)

    def __len__(self) -> int:
        return len(self.enclosures)

    def json(self) -> dict[str, Any]:
        digits = max(17, self.digits + 3)
        return {"quantities": {name: enclosure_record(value, digits) for name, value in self.items()}}

    def _decimal(self, value: Enclosure) -> str:
        return value.decimal(self.digits if value.has_digits(self.digits + 1) else self.digits + 2)

    def __rich__(self) -> RenderableType:
        rows = []
        for name, value in self.items():
            last = (
                _abridged(value.exact or "") if self.exact else getattr(self.nodes[name], "description", "")
            )
            rows.append([name, self._decimal(value), last if self.exact or name.isidentifier() else ""])
        return grid(["quantity", "value", "exact" if self.exact else "meaning"], rows)

    def __repr__(self) -> str:
        return rendered_text(self.__rich__())

    def _repr_latex_(self) -> str:
        rows = [[self.nodes[name].latex(), words(self._decimal(value))] for name, value in self.items()]
        return f"$\\displaystyle {array(rows)}$"


@standard_environment()
def evaluate(
    instance: Instance | Table | str | os.PathLike[str],
    only: str | Sequence[object] = (),
    *,
    digits: int = 9,
    exact: bool = False,
) -> Quantities:
    """The quantities of an instance, or `only` some names and expressions, as a list or as "S, D/b"."""
    read = Instance.read(instance)
    nodes: dict[str, Node] = {}
    asked = [each for each in split_commas(only) if each] if isinstance(only, str) else only
    for wanted in asked or _default_quantities(read):
        with located(wanted):
            is_text = isinstance(wanted, str)
            node = (
                parse_expression(str(wanted), read.world.setting, read.variables)
                if is_text
                else as_node(wanted)
            )
        nodes[str(wanted)] = node
    with located(instance) if isinstance(instance, str | os.PathLike) else nullcontext():
        if not nodes:
            raise InputError("it has no quantities of its own; name expressions with --only")
        values = enclosures(read, list(nodes.values()), digits + 1, exact=exact)
    return Quantities(nodes, dict(zip(nodes, values, strict=True)), digits, exact)


def _default_quantities(instance: Instance) -> Sequence[Node]:
    rows = [each for each in instance.variables if isinstance(each, Distribution)][:_MOST_COMPARED]
    divergences = (vectors.KL, vectors.TV, vectors.hellinger2, vectors.chi2, vectors.sqdist, vectors.JS)
    random = [each for each in instance.variables if each.random]
    return instance.world.quantities() or [
        *map(variables.H, random),
        *([variables.H(*random)] if len(random) > 1 else []),
        *(variables.I(*pair) for pair in combinations(random[:_MOST_COMPARED], 2)),
        *(moment(each) for each in random[:_MOST_COMPARED] for moment in (variables.E, variables.Var)),
        *map(vectors.entropy, rows),
        *(divergence(*pair) for pair in combinations(rows, 2) for divergence in divergences),
    ]


def _abridged(text: str) -> str:
    if len(text) <= _WIDEST_EXACT:
        return text
    return f"{text[:16]}...{text[-8:]} ({len(text):,} characters; whole in --json)"
