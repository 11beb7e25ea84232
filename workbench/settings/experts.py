"""Files with `setting = "experts"`: models as experts, which give a table of losses for every sequence.

A claim `in experts:` ranges over all tables. Such a file is a way to name many of them at once.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Self

import numpy as np

from workbench.claims import INFIMUM, Aggregate, Claim, Node, Valuation, Variable, walk
from workbench.domains import Value
from workbench.errors import InputError
from workbench.files import Table
from workbench.language.experts import PREAMBLE, K, n
from workbench.reals import Array
from workbench.settings.listed import ListedWorld
from workbench.settings.prediction import Model
from workbench.settings.vectors import Alphabet
from workbench.settings.world import Sheet, World

_SHEET_ENTRIES = 2**16


@dataclass(frozen=True)
class Experts(ListedWorld):
    variables: tuple[Variable, ...] = PREAMBLE.variables
    """The claim's n, K, prior and loss, or none."""

    setting = PREAMBLE.name
    place_keys = ("sequence",)
    models_survive = True
    # These worlds come only from files: no claim ranges over them, and no search changes one.
    scope, standard, strategy = Alphabet.scope, Alphabet.standard, Alphabet.strategy  # type: ignore[assignment]
    batch = Alphabet.batch
    smaller, larger = World.smaller, World.larger

    @classmethod
    def read(cls, table: Table) -> Self:
        world = super().read(table)
        if world.symbols < 2:
            raise InputError("model: give at least two experts")
        return world

    def work(self, horizon: int) -> int:
        return int(self.source.symbols**horizon * self.symbols)

    @property
    def symbols(self) -> int:
        return len(self.source.members)

    def quantities(self) -> Sequence[Node]:
        return n, K

    def horizon_series(self) -> Mapping[int, Self]:
        horizons = range(1, self.source.horizon + 1)
        return {each: replace(self, source=replace(self.source, horizon=each)) for each in horizons}

    def for_claim(self, claim: Claim) -> Self:
        return replace(self, variables=claim.preamble.variables if claim.preamble else ())

    def values(self, place: Table) -> Mapping[str, Value]:
        source = self.source
        names = str(place["sequence"]).split() if place else source.names[:1] * source.horizon
        sequence = list(map(source.names.index, names))
        columns = [tuple(_losses(member.model, sequence)) for member in source.members]
        weights = tuple(member.weight for member in source.members)
        values = source.horizon, self.symbols, weights, tuple(zip(*columns, strict=True))
        return {each.name: value for each, value in zip(self.variables, values, strict=False)}

    def sheets(self, expressions: Sequence[Node], valuation: Valuation) -> Iterator[Sheet]:
        """The points are the sequences, in lexicographic order."""
        loss = self.variables[-1].name if self.variables else None
        if not any(isinstance(node, Variable) and node.name == loss for node in walk(expressions)):
            yield Sheet(list(map(valuation, expressions)))
            return
        everywhere = (x for x in walk(expressions) if isinstance(x, Aggregate) and x.operator == INFIMUM)
        infima = {node: self._infimum(node.operands[0], valuation) for node in everywhere}
        symbols, horizon = self.source.symbols, self.source.horizon
        # For each round, [expert, the sequence up to that round].
        rounds = [valuation.arithmetic.array(1 - each.rows.reshape(self.symbols, -1)) for each in self.layers]
        count, most = symbols**horizon, max(_SHEET_ENTRIES // (horizon * self.symbols), symbols)
        for start in range(0, count, most):
            sequences = np.arange(start, min(start + most, count))
            table = np.stack([each[:, sequences * each.shape[1] // count] for each in rounds])
            variables = {**valuation.variables, str(loss): table[..., np.newaxis]}
            value = Valuation(valuation.arithmetic, variables, valuation.symbols)
            value.know(infima)
            yield Sheet(list(map(value, expressions)), partial(self._place, start))

    def _infimum(self, node: Node, valuation: Valuation) -> Array:
        """Over all the sequences, for `always`."""
        least = valuation.arithmetic.least
        by_sheet = [least(sheet.values[0], -2) for sheet in self.sheets([node], valuation)]
        return least(np.concatenate(by_sheet, axis=-2), -2)

    def _place(self, start: int, point: int) -> Table:
        sequence = np.unravel_index(start + point, (self.source.symbols,) * self.source.horizon)
        return {"sequence": self.source.spell(tuple(map(int, sequence)))}


def _losses(model: Model, sequence: Sequence[int]) -> Iterator[Fraction]:
    state = model.start
    for symbol in sequence:
        yield 1 - model.row(state)[symbol]
        state = model.next(state, symbol)


WORLD = Experts
