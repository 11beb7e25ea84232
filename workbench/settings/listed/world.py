"""A base for settings that list every history of a small class, read from a prediction instance's keys."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import takewhile
from typing import Any, ClassVar, Self

import numpy as np

from workbench.claims import Claim
from workbench.errors import InputError, LimitError, located
from workbench.fields import read_keys, read_list, read_mapping
from workbench.files import Table
from workbench.language import parse_claim
from workbench.reals import Array
from workbench.settings.listed.histories import HistoryLayer, exact, layers
from workbench.settings.prediction import Prediction
from workbench.settings.prediction.reading import read_fields
from workbench.settings.world import Block, Worksheet, World

MOST_WORK = 300_000
_LONGEST = MOST_WORK.bit_length()


@dataclass(frozen=True)
class ListedWorld(World):
    source: Prediction

    horizon_measure = 0
    optional_keys: ClassVar[tuple[str, ...]] = ()
    """The keys that its files may have, besides alphabet, horizon and model."""
    models_survive: ClassVar[bool] = False
    """Whether a model goes on predicting after a symbol to which it gave probability 0."""

    @abstractmethod
    def work(self, horizon: int) -> int:
        """About how many numbers an evaluation at this horizon handles. Past MOST_WORK, any larger number will do."""

    @classmethod
    def read(cls, table: Table) -> Self:
        read_keys(table, required=("alphabet", "horizon", "model"), optional=cls.optional_keys)
        if "truth" not in cls.optional_keys:
            # A prediction instance needs a truth; this setting never looks at it.
            with located("model"):
                table = {**table, "truth": read_mapping(read_list(table["model"])[0]).get("name", "model 1")}
        world = cls(Prediction(**read_fields(table, survives=cls.models_survive)))
        horizon = world.source.horizon
        if horizon > _LONGEST or world.work(horizon) > MOST_WORK:
            fitting = list(takewhile(lambda each: world.work(each) <= MOST_WORK, range(1, _LONGEST + 1)))
            advice = f"a horizon of {fitting[-1]} would fit" if fitting else "use fewer models or actions"
            raise LimitError(
                f"the {cls.setting} setting lists every case, and at horizon {horizon:,} "
                f"they pass the limit of {MOST_WORK:,}; {advice}"
            )
        return world

    def table(self) -> dict[str, Any]:
        hidden = set() if "truth" in self.optional_keys else {"truth"}
        return {key: value for key, value in self.source.table().items() if key not in hidden}

    @property
    def symbols(self) -> int:
        return self.source.symbols

    @property
    def layers(self) -> list[HistoryLayer]:
        return layers(self.source.members, self.source.symbols, self.source.horizon)

    @property
    def weights(self) -> Array:
        return np.asarray(exact(np.array([member.weight for member in self.source.members], object)))

    @property
    def loss(self) -> Array:
        """[symbol, action]"""
        return np.asarray(exact(np.array(self.source.loss_matrices[0], object)))

    @property
    def error_loss(self) -> int:
        return int(self.source.loss_matrices == replace(self.source, losses=()).loss_matrices)

    def summary(self) -> str:
        return self.source.summary()

    def size(self) -> tuple[int, ...]:
        return self.source.size()

    def cost(self) -> int:
        return self.work(self.source.horizon)

    def blocks(self) -> Sequence[Block]:
        return self.source.blocks()

    def refilled(self, values: Sequence[Sequence[Fraction]]) -> Self:
        return replace(self, source=self.source.refilled(values))

    def smaller(self, claim: Claim) -> Iterator[Self]:
        return self._with_sources(self.source.smaller(_about_losses()))

    def larger(self, claim: Claim) -> Iterator[Self]:
        return self._with_sources(self.source.larger(_about_losses()))

    def _with_sources(self, sources: Iterable[Prediction]) -> Iterator[Self]:
        """This world with each of these classes, leaving out those that its file format or limits refuse."""
        for source in sources:
            table = replace(self, source=source).table()
            if "truth" not in table:
                table["model"] = [each | {"name": f"nu{k}"} for k, each in enumerate(table["model"], 1)]
            with suppress(InputError):
                yield self.read(table)

    def worksheets(self, claim: Claim | None, place: Table) -> Sequence[Worksheet]:
        source = self.source
        # An index past the last member marks none of them as true.
        shown = source if "truth" in self.optional_keys else replace(source, truth=len(source.members))
        sheets = list(shown.worksheets(parse_claim("in prediction: 0 < n"), {}))
        for matrix in source.losses:
            header = ("symbol", *(f"action {action}" for action in range(len(matrix[0]))))
            losses: tuple[Any, ...] = tuple(
                (name, *row) for name, row in zip(source.names, matrix, strict=True)
            )
            sheets.append(Worksheet("The loss", header, losses))
        return sheets


@cache
def _about_losses() -> Claim:
    """A claim that names the loss, so that the prediction setting's neighbours keep the loss matrix."""
    return parse_claim("L_mu <= L_xi")
