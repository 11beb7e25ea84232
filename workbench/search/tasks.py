"""The units of a search. A task is plain data and depends on nothing else, so it may run anywhere, and again."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from workbench.check import Coverage, Reading
from workbench.reals import Array
from workbench.search import tuning
from workbench.search.climbing import ClimbResult
from workbench.search.effort import Meter
from workbench.search.goals import Goal
from workbench.search.scoring import BLANK, Scorer
from workbench.search.space import Patterns
from workbench.search.structure import Heading
from workbench.settings import Instance

Kind = Literal[
    "standard",
    "first",
    "fresh",
    "ladder",
    "far",
    "grow",
    "polish",
    "precise",
    "pattern",
    "gradient",
    "sweep",
    "greedy",
    "family",
    "scan",
]
"""What a task does.

- standard: checks some of the instances that `verify` tries.
- first, fresh: climbs in the simplest structure, or in a random one.
- ladder: climbs in the simplest structure, grown in one measure. Each measure has its turn.
- far: climbs in a structure that is grown far along a random heading.
- grow: climbs in a larger neighbour of an earlier find.
- polish, precise: climbs on from an earlier find, in floats or in balls.
- pattern, gradient, sweep, greedy, family: see `long_range`.
- scan: see `law_scans`.
"""


@dataclass(frozen=True)
class Task:
    goal: Goal
    kind: Kind
    seed: tuple[int, ...]
    allowance: float
    objective: int = 0
    moderate: bool = False
    """Whether to keep clear of tiny numbers: a degenerate limit often looks nearly false and is not."""
    start: Instance | None = None
    score: float = BLANK
    """The score of `start`."""
    choice_bytes: bytes = b""
    odds: Mapping[Heading, float] = field(default_factory=dict)
    """For growth: how much to favour each heading. One that is not listed has 1."""
    turn: int = 0
    """How many tasks of its kind came before it."""
    value: Fraction | None = None
    """The value of the goal's pinned real."""
    record: float = -math.inf
    """The best score so far through its objective. A large instance goes to the checker only if it beats that."""
    ceiling: int | None = None
    """Only worlds with fewer steps than this are wanted."""
    seconds: float = math.inf
    """What is left of the budget. Infinite where examples replace the clock."""


@dataclass(frozen=True)
class Find:
    """The best that a climb reached."""

    instance: Instance
    score: float
    rising: bool = False
    heading: Heading | None = None
    choice_bytes: bytes = b""
    depth: float = 0.0
    """The logarithm of its least positive number."""
    price: float = 1.0
    """Of a small batch of its structure."""


def find_of(
    scorer: Scorer, result: ClimbResult, heading: Heading | None = None, choice_bytes: bytes = b""
) -> Find:
    best, price = result.parents[:, 0], scorer.price(tuning.SMALL_BATCH)
    instance = (
        result.witness.instance if result.witness and scorer.space.patterns else scorer.space.instance(best)
    )
    return Find(
        instance, float(result.score), result.rising, heading, choice_bytes, scorer.space.depth(best), price
    )


class Recipe(NamedTuple):
    """How a witness's arrays were made: their patterns, and a population of the patterns' parameters."""

    patterns: Patterns
    parents: Array


@dataclass
class Outcome:
    meter: Meter = field(default_factory=Meter)
    coverage: Coverage = field(default_factory=Coverage)
    find: Find | None = None
    witness: Reading | None = None
    choice_bytes: bytes = b""
    """Those of the witness, or of an instance like it."""
    recipe: Recipe | None = None
    reached: Instance | None = None
    """The outline of the largest instance that was scored, where that is not the find."""
    tightest: Reading | None = None
    obstacle: str = ""
    exhausted: bool = False
    """Whether there was nothing left of this kind to try."""
