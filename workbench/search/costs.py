"""What each kind of evaluation counts for, in examples. The figures were fitted so that one is about 5 ms."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from workbench.claims import Claim
from workbench.claims.randomness import OverOutcomes
from workbench.claims.sequences import EarlierTerm
from workbench.reals import FUNCTIONS, Array, Floats
from workbench.search.space import counting
from workbench.settings import Block, Instance, World


@dataclass(frozen=True)
class Price:
    """The work of scoring a batch: a fixed part, and a part for each candidate."""

    fixed: float
    each: float

    def __call__(self, candidates: int) -> float:
        return self.fixed + self.each * candidates

    def worth(self, times: float, least: int, most: int) -> int:
        """How many candidates cost this many times the fixed part."""
        return int(min(max(times * self.fixed / self.each, least), most))

    def affords(self, allowance: float) -> int:
        """How many candidates one batch can have."""
        return int(min(max((allowance - self.fixed) / self.each, 0), 10**9))


TASK = 0.5  # Starting a task.
DRAW, REPLAY = 0.3, 0.4  # Drawing an instance: at random, and from shrunk choices.
GROWTH = 0.3  # Growing an instance by one step.
EMPTY_ROUND = 0.2  # A round among plain fractions that has nothing to score.
ARRAY_ENTRY = 0.01  # Taking one entry of an array from a fraction to logits and back.
LAW_SCAN = Price(0.2, 2e-5)  # A generation of laws, by the points that it sorts by value.
WIDE_FLOATS = 5  # How many batches in floats one in `WideFloats` counts for.
CHECK_IN_FLOATS = 5  # How many evaluations of one instance in floats cost as much as its check.
_SPECIAL_FUNCTION = 10  # How many plain operations one of the rarer functions counts for.

# A call is one operation on arrays, a cell is one number in its result, and a visit is as in `visits`.
_LOGIT = 1.5e-5
_BATCH, _BATCH_CALL, _BATCH_CELL, _BATCH_VISIT = 0.13, 1.1e-3, 1.6e-7, 3.2e-6
_SUMS_BATCH, _SUMS_CALL, _SUMS_CELL = 0.25, 3e-3, 1e-6
_UNBATCHED, _SINGLE, _SINGLE_ENTRY, _SINGLE_STATE = 0.1, 0.08, 0.004, 0.002
_SINGLE_CALL, _SINGLE_CELL, _BALL_CELL = 2e-3, 4e-7, 6e-4
_CHECK, _CHECK_LAYER, _CHECK_VISIT, _CHECK_ROUND, _CHECK_ENTRY = 0.3, 0.05, 0.0003, 0.03, 0.003
_SETTLING_VISIT = 0.01

_STATES: dict[str, int] = {}
_REMEMBERED = 4096


class Counted(Floats):
    """Floats that count their commonest operations, and the cells that those fill."""

    def __init__(self) -> None:
        self.calls = self.cells = 0
        for name in ("add", "sub", "mul", "div", "ln", "exp", "sqrt", "rational_power", "abs", "sum"):
            setattr(self, name, self._counting(getattr(self, name)))

    def _counting(self, operation: Callable[..., Array]) -> Callable[..., Array]:
        def counted(*operands: Any, **options: Any) -> Array:
            result = operation(*operands, **options)
            self.calls += 1
            self.cells += max(result.size, operands[0].size)
            return result

        return counted

    def accumulate(self, head: str, x: Array, axis: int = 0) -> Array:
        self.calls, self.cells = self.calls + 1, self.cells + x.size
        return super().accumulate(head, x, axis)

    def apply(self, name: str, *operands: Array) -> Array:
        result = super().apply(name, *operands)
        if name in FUNCTIONS and name not in vars(self):
            self.calls, self.cells = self.calls + 1, self.cells + _SPECIAL_FUNCTION * result.size
        return result

    def batch(self, claim: Claim, instance: Instance) -> Price:
        """The price of a batch, from the counts for one candidate."""
        rough = forecast(claim, instance)
        return Price(rough.fixed + _BATCH_CALL * self.calls, rough.each + _BATCH_CELL * self.cells)

    def single(self, instance: Instance, precise: bool) -> Price:
        """The same where the candidates are scored one by one."""
        work = _SINGLE_CALL * self.calls + (_BALL_CELL if precise else _SINGLE_CELL) * self.cells
        return Price(
            _UNBATCHED,
            _SINGLE + _SINGLE_ENTRY * entries(instance) + work + _SINGLE_STATE * instance.world.cost(),
        )


def with_sums(counters: Sequence[Counted], logits: int, entries: int) -> Price:
    """The price of a batch of a claim with indices, from the counts for one candidate, or for two and for three."""
    first = counters[0]
    each = counters[-1].cells - first.cells if len(counters) > 1 else first.cells
    shared = max(first.cells - len(counters) * each, 0)
    return Price(
        _SUMS_BATCH + _SUMS_CALL * first.calls + _SUMS_CELL * shared,
        _LOGIT * (1 + logits) + _SUMS_CELL * (each + 2 * entries),
    )


def forecast(claim: Claim, instance: Instance) -> Price:
    """The price of a batch, before anything has been evaluated."""
    count = visits(claim, instance)
    return Price(
        _BATCH, _LOGIT * (1 + entries(instance)) + _BATCH_VISIT * count * max(instance.world.symbols, 2)
    )


def checking(claim: Claim, instance: Instance) -> float:
    """The price of the checker's first stage."""
    count = visits(claim, instance)
    each = _CHECK_ROUND if _has_recurrence(claim) else _CHECK_VISIT
    return _CHECK + _CHECK_LAYER * math.sqrt(count) + each * count + _CHECK_ENTRY * _array_entries(instance)


@lru_cache(maxsize=64)
def _has_recurrence(claim: Claim) -> bool:
    """Its rounds are taken one by one."""
    return any(isinstance(node, EarlierTerm) for node in claim.nodes)


def settling(claim: Claim, instance: Instance) -> float:
    """The price of the checker's later stages, which a near tie or an equality needs."""
    return _CHECK + _SETTLING_VISIT * visits(claim, instance) * max(instance.world.symbols, 2)


def world_entries(world: World) -> int:
    return sum(len(block.values) for block in world.blocks())


def entries(instance: Instance) -> int:
    """About how many logits it takes."""
    return world_entries(instance.world) + instance.entries() + len(instance.reals) + _array_entries(instance)


def visits(claim: Claim, instance: Instance) -> int:
    """About how many states of the world, and terms of sums, one evaluation goes through."""
    outcomes = len(instance.joint.outcomes) * _groupings(claim) if instance.joint else 0
    return (
        states(instance.world) + outcomes + sum(abs(instance.values[each.name]) for each in counting(claim))
    )


@lru_cache(maxsize=64)
def _groupings(claim: Claim) -> int:
    """About how often one evaluation goes through the outcomes of a joint law."""
    return sum(len(node.operands) for node in claim.nodes if isinstance(node, OverOutcomes))


def _array_entries(instance: Instance) -> int:
    """Those that whole numbers can make numerous."""
    return instance.entries() if instance.integers or instance.arrays else 0


def states(world: World) -> int:
    """Its cost when no two of its numbers are equal, as in a batch."""
    blocks = world.blocks()
    if not blocks:
        return world.cost()
    generic = world.refilled([_unequal(block, number) for number, block in enumerate(blocks)])
    if len(_STATES) > _REMEMBERED:
        _STATES.clear()
    key = repr(generic)
    if key not in _STATES:
        _STATES[key] = generic.cost()
    return _STATES[key]


def _unequal(block: Block, number: int) -> list[Fraction]:
    shares = [1009 + 37 * number + 101 * entry * (number + 1) for entry in range(len(block.values))]
    total = sum(shares)
    return [Fraction(share, total) for share in shares]
