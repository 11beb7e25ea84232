"""The interface that a setting implements. With it, every command works on the setting unchanged.

A setting is a vocabulary and a `World` subclass; `language.registry` finds both. Files name it with `setting =
"NAME"`, and claims with `in NAME: ...`. A point is a place within one instance at which a claim must hold, such as
a history in prediction. docs/plugins.md has an example.
"""

from __future__ import annotations

import importlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from workbench.claims import Claim, Named, Node, Quantity, Valuation
from workbench.domains import Value
from workbench.files import Table
from workbench.language.registry import setting_modules, vocabulary
from workbench.reals.arithmetic import Array

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


@dataclass(frozen=True)
class Sheet:
    """The values of some expressions at some of an instance's points. A large instance yields several sheets."""

    values: Sequence[Array]
    """For each expression an array [symbol, point, candidate], of length 1 where it does not vary."""
    place: Callable[[int], Table] = lambda _point: {}
    """The keys that name a point in a witness file, such as {"history": "0 1"}."""


@dataclass(frozen=True)
class Block:
    """Numbers of an instance that a search may move together."""

    kind: Literal["simplex", "subsimplex", "unit"]
    """Non-negative with sum 1; non-negative with sum at most 1; or each in [0, 1] by itself."""
    values: tuple[Fraction, ...]
    positive: bool = False
    """Whether zeros are forbidden, as for prior weights."""


@dataclass(frozen=True)
class Worksheet:
    """A small table that helps to check an instance by hand. A str cell is plain text; a Node is a formula."""

    title: str
    header: tuple[str | Node, ...]
    rows: tuple[tuple[str | int | Fraction | Node, ...], ...]


Batch = Callable[[Sequence[Array], Valuation], Iterable[Sheet]]
"""Takes a float array [entry, candidate] for each block and a valuation of the variables, and yields sheets."""

WorldFamily = Callable[[int], "World"]


class World(ABC):
    """The part of an instance that its setting defines: all but the values of the claim's variables.

    It is immutable, exact and picklable.
    """

    setting: ClassVar[str]
    horizon_measure: ClassVar[int | None] = None
    """Which entry of `size` counts time steps, if one does."""
    place_keys: ClassVar[tuple[str, ...]] = ()
    """The keys that name a point in a witness file. They are for the reader: replaying checks every point."""

    @classmethod
    @abstractmethod
    def read(cls, table: Table) -> Self:
        """Make one from a file's table. Validate it exactly, and raise InputError for an unknown key."""

    @abstractmethod
    def table(self) -> dict[str, Any]:
        """The table that `read` turns back into this world, with rationals as strings "p/q" or "p"."""

    @classmethod
    @abstractmethod
    def scope(cls, claim: Claim) -> str:
        """What the claim ranges over, as a phrase: "every finite alphabet, class, ..."."""

    @classmethod
    @abstractmethod
    def standard(cls, claim: Claim) -> Iterable[Self]:
        """The fixed finite instances that `verify` uses, simplest first, fit for this claim."""

    @classmethod
    @abstractmethod
    def strategy(cls, claim: Claim) -> SearchStrategy[Self]:
        """A Hypothesis strategy for small instances in the claim's range. It should often draw zeros, ones and ties."""

    @property
    @abstractmethod
    def symbols(self) -> int:
        """The size of the alphabet, N."""

    @abstractmethod
    def sheets(self, expressions: Sequence[Node], valuation: Valuation) -> Iterable[Sheet]:
        """Evaluate the expressions at every point. If none of them varies, yield one sheet of one point.

        `valuation.within(supply)` evaluates them, and asks `supply` for the setting's quantities. Raise LimitError,
        before doing the work, where it would cost too much in `valuation.arithmetic`.
        """

    @abstractmethod
    def summary(self) -> str:
        """One phrase, such as "2 models, 2 symbols, horizon 1"."""

    @abstractmethod
    def size(self) -> tuple[int, ...]:
        """A measure of the structure, compared lexicographically. Shrinking a witness makes it smaller."""

    @abstractmethod
    def worksheets(self, claim: Claim | None, place: Table) -> Sequence[Worksheet]:
        """The instance as small tables, with what a reader needs to check the claim at this point by hand."""

    def outside(self, claim: Claim) -> str | None:
        """If this instance is outside the claim's range, the reason; else None."""
        return None

    def for_claim(self, claim: Claim) -> Self:
        """For a world that gives `values` to variables: the same world, using this claim's names for them."""
        return self

    def values(self, place: Table) -> Mapping[str, Value]:
        """The values that the world gives to some of the claim's variables, at this point or else its first."""
        return {}

    def cost(self) -> int:
        """About how many states one evaluation visits."""
        return 1

    def time_steps(self) -> int:
        """Its horizon, or 0 where it has none."""
        return 0 if self.horizon_measure is None else self.size()[self.horizon_measure]

    def quantities(self) -> Sequence[Node]:
        """What `eval` shows by default."""
        return [
            node
            for node in vocabulary(self.setting).values()
            if isinstance(node, Quantity | Named) and node.description and not (node.vector or node.levels)
        ]

    def blocks(self) -> Sequence[Block]:
        """The numbers that a search may vary, in groups."""
        return ()

    def refilled(self, values: Sequence[Sequence[Fraction]]) -> Self:
        """The same instance with these numbers in its `blocks`."""
        return self

    def batch(self, expressions: Sequence[Node]) -> Batch | None:
        """A function like `sheets`, in floats, for many values of the blocks at once. None: each is tried alone."""
        return None

    def smaller(self, claim: Claim) -> Iterator[Self]:
        """Neighbours of simpler structure, largest change first, for shrinking a witness."""
        return iter(())

    def larger(self, claim: Claim) -> Iterator[Self]:
        """Neighbours of richer structure, for a search whose margin is improving."""
        return iter(())

    @classmethod
    def families(cls, claim: Claim) -> Sequence[Sequence[WorldFamily]]:
        """Functions from a size, 2 or more, to a world of that size, in groups of variants of one construction.

        With them a search jumps to sizes that `larger` would reach too slowly.
        """
        return ()

    def horizon_series(self) -> Mapping[int, Self]:
        """The same instance at a range of horizons up to its own, for plots. Empty where it has none."""
        return {}


def world_type(setting: str) -> type[World]:
    """The `World` subclass of the setting with this name."""
    kind: type[World] = importlib.import_module(setting_modules(setting)[1]).WORLD
    return kind
