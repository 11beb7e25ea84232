"""How hard a search may try, and the count of the work that it has done."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from workbench.errors import InputError, OutOfTime
from workbench.limits import checkpoint, seconds_left, time_limit
from workbench.processes import check_jobs

_SLOWEST_EXAMPLE = 0.008
"""Against the clock, an example counts for at most this many seconds."""


@dataclass(frozen=True)
class Effort:
    """The limits of one search.

    `budget` is wall-clock seconds, shrinking included. `examples` replaces the clock with a count of work, and
    a seed then gives the same result for any `jobs`. One example is about a batch of 500 small candidates, or
    5 ms; a larger instance counts for more. `jobs=None` uses every core once the search has lasted long enough
    to pay for them. `scheduler` is the address of a Dask cluster. `progress` is told what is going on.
    """

    budget: float = 10.0
    examples: int | None = None
    seed: int = 0
    jobs: int | None = None
    scheduler: str | None = None
    progress: Callable[[str], None] | None = None

    def __post_init__(self) -> None:
        if isinstance(self.budget, bool) or not isinstance(self.budget, int | float):
            raise InputError(f"budget must be a number of seconds, not {self.budget!r}")
        if not 0 < self.budget < math.inf:
            raise InputError(f"budget must be a positive, finite number of seconds, not {self.budget!r}")
        for name, least in (("examples", 1), ("seed", 0)):
            value = getattr(self, name)
            if (value is not None or name == "seed") and (type(value) is not int or value < least):
                raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
        check_jobs(self.jobs)
        if self.scheduler is not None and not (isinstance(self.scheduler, str) and self.scheduler.strip()):
            raise InputError(f"scheduler must be an address such as tcp://host:8786, not {self.scheduler!r}")
        if self.progress is not None and not callable(self.progress):
            raise InputError(f"progress must be a function that takes a message, not {self.progress!r}")

    @property
    def seconds(self) -> float:
        return self.budget if self.examples is None else math.inf

    def tell(self, message: str) -> None:
        if self.progress:
            self.progress(message)


@dataclass
class Meter:
    """Work in examples. It is reckoned from the sizes of instances and not from a clock, so it repeats."""

    allowance: float = math.inf
    timed: bool = False
    """Whether to correct a reckoning that proves far too low, which a search against the clock may do."""
    used: float = 0.0
    candidates: int = 0
    started: float = field(default_factory=time.thread_time)

    def spend(self, examples: float, candidates: int = 0) -> None:
        checkpoint()
        self.used += examples
        if self.timed:
            self.used = max(self.used, (time.thread_time() - self.started) / _SLOWEST_EXAMPLE)
        self.candidates += candidates

    @property
    def left(self) -> float:
        return self.allowance - self.used


@contextmanager
def time_share(share: float) -> Iterator[None]:
    """Ends the block quietly after this share of the time that is left. With a count of examples it has no limit."""
    with time_limit(share * seconds_left()), suppress(OutOfTime):
        yield
