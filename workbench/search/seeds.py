"""Instances from the Hypothesis strategies.

Hypothesis is driven through its fuzzing interface, in which a string of bytes makes every choice. So a draw
depends on nothing but the seed, and a small change to the bytes gives a like instance of any setting.
"""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np

from workbench.search.goals import Goal
from workbench.settings import Instance

_LENGTH = 8192
SIMPLEST = bytes(_LENGTH)
"""Strategies give their simplest instance where every choice is zero."""


def drawn(goal: Goal, choice_bytes: bytes, chance: np.random.Generator) -> tuple[Instance, bytes] | None:
    """The instance that begins with these choices and goes on at random, and all its choices."""
    return _drawer(Goal(goal.claim, 0, given=goal.given))(choice_bytes + chance.bytes(_LENGTH))


def mutated(choice_bytes: bytes, chance: np.random.Generator) -> bytes:
    changed = bytearray(choice_bytes)
    for at in chance.integers(len(choice_bytes), size=chance.geometric(0.5)) if choice_bytes else ():
        changed[at] = chance.choice(
            np.array([0, *chance.integers(256, size=2), (choice_bytes[at] + 1) % 256])
        )
    return bytes(changed)


def reduced(choice_bytes: bytes) -> Iterator[bytes]:
    """Choices with a run left out, zeroed or lowered, boldest first. Strategies make those the simpler ones."""
    for width in (32, 8, 2, 1):
        for at in range(0, len(choice_bytes), width):
            before, run, after = choice_bytes[:at], choice_bytes[at : at + width], choice_bytes[at + width :]
            lowered = [bytes([run[0] - 1])] if width == 1 and run[0] > 1 else []
            for replacement in [*([bytes(len(run))] if any(run) else []), b"", *lowered]:
                yield before + replacement + after + bytes(256)


@lru_cache(maxsize=8)
def _drawer(goal: Goal) -> Callable[[bytes], tuple[Instance, bytes] | None]:
    from hypothesis import HealthCheck, Verbosity, given, settings
    from hypothesis.errors import HypothesisDeprecationWarning

    from workbench.settings.strategies import instances

    caught: list[Instance] = []

    def catch(instance: Instance) -> None:
        caught.append(instance)

    quiet = settings(
        database=None, deadline=None, verbosity=Verbosity.quiet, suppress_health_check=list(HealthCheck)
    )
    # Hypothesis refuses a `given` inside a user's own `@given` test, which it tracks by thread.
    with ThreadPoolExecutor(1) as thread:
        test = quiet(thread.submit(given, instances(goal.claim, goal.given)).result()(catch))

    def draw(choices: bytes) -> tuple[Instance, bytes] | None:
        # Hypothesis blames the strategy, and warns, when some other thread uses Python's `random` meanwhile.
        with warnings.catch_warnings(action="ignore", category=HypothesisDeprecationWarning):
            used = test.hypothesis.fuzz_one_input(choices)  # type: ignore[attr-defined]
        return None if used is None else (caught.pop(), used)

    return draw
