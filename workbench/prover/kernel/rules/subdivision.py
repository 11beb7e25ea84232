"""The subdivision rule: the range is halved until interval arithmetic settles the claim on every box."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from workbench.claims import Claim, Link, Node, Valuation, head, walk
from workbench.prover.kernel.differentiation import derivative, margin
from workbench.prover.kernel.fragment import ARITHMETIC, conditions, require_understood
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.steps import Inference, Rule
from workbench.reals import EQUAL, FUNCTIONS, GREATER, LESS, Array, Balls, Intervals
from workbench.reals.arithmetic import WITH_METHODS
from workbench.work import spend

Ends = NDArray[np.float64]
"""[variable, box]"""
Mask = NDArray[np.bool]

FLOAT_FUNCTIONS = "numpy's log and exp"
_MOST_BOXES, _HALVINGS_PER_VARIABLE, _MOST_BALLS = 400_000, 64, 64
# Boxes are read in batches of about this many intervals, to bound the memory.
_BATCH = 2**20


class FailsAt(Unproved):
    """The claim is false or undefined at these values of its reals."""

    def __init__(self, point: list[Fraction]) -> None:
        super().__init__("the claim fails at a point of its range")
        self.point = point


@dataclass(frozen=True)
class Subdivision(Rule):
    name = "subdivision"

    boxes: int = 0
    """The most boxes that may be looked at."""

    def check(self, step: Inference, obligations: Obligations) -> None:
        BoxReader(step.claim, step.goal).count_boxes(min(self.boxes, _MOST_BOXES))
        if not all(map(_is_correctly_rounded, step.claim.nodes)):
            obligations.trusts.add(FLOAT_FUNCTIONS)


def _is_correctly_rounded(node: Node) -> bool:
    """Whether its enclosure rests on IEEE 754 alone, and not on an error bound that nobody promises."""
    if head(node) == "pow":
        return (exponent := node.operands[1].rational) is not None and exponent.denominator <= 2
    return head(node) in ("", *ARITHMETIC, "sqrt", "abs", "floor", "ceil")


def whole_range(claim: Claim) -> tuple[Ends, Ends]:
    intervals, values = Intervals(), dict[str, Array]()
    for real in claim.reals:
        valuation = Valuation(intervals, values, 0)
        low, high = intervals.bounds(valuation(real.low))[0], intervals.bounds(valuation(real.high))[1]
        if not (low <= high).all():
            raise Unproved(f"the range of {real} has no enclosure")
        values[real.name] = intervals.from_bounds(low, high)
    return intervals.bounds(np.concatenate(list(values.values()))[:, :, 0])


def _middle(low: Ends, high: Ends) -> Ends:
    """A finite point of each interval. Towards infinity, the steps grow quickly."""
    with np.errstate(all="ignore"):
        outwards = np.where(np.isinf(high), np.maximum(4 * low, low + 1), np.minimum(4 * high, high - 1))
        middle = np.where(np.isinf(low) | np.isinf(high), outwards, low / 2 + high / 2)
    inside: Ends = np.clip(np.where(np.isinf(low) & np.isinf(high), 0, np.nan_to_num(middle)), low, high)
    return inside


def _halved(low: Ends, high: Ends, axis: int) -> tuple[Ends, Ends]:
    second_low, first_high = low.copy(), high.copy()
    second_low[axis] = first_high[axis] = _middle(low[axis], high[axis])
    return np.hstack([low, second_low]), np.hstack([first_high, high])


class BoxReader:
    """Settles a goal on boxes. Unless it is `precise`, it never turns to Arb."""

    def __init__(self, claim: Claim, goal: Link, *, precise: bool = True) -> None:
        if claim.has_alphabet or not claim.reals or claim.reals != claim.variables:
            raise Unproved("the subdivision rule needs a claim about reals")
        require_understood([*goal.args, *(end for real in claim.reals for end in (real.low, real.high))])
        self.claim, self.goal, self.conditions, self.precise = claim, goal, conditions(claim), precise
        try:
            self.margin = margin(goal)
            self.slopes = [derivative(self.margin, real) for real in claim.reals]
        except Unproved:
            self.slopes = []
        nodes = {*claim.nodes, *claim.reals, *walk(self.slopes)}
        self.size = len(nodes)
        """About how many intervals one box needs."""
        self._special = sum(head(node) in FUNCTIONS and head(node) not in WITH_METHODS for node in nodes)
        """These go through Arb one value at a time, which is far more work."""

    def count_boxes(self, most: int) -> int:
        """Settle the whole range, and say how many boxes that took."""
        (low, high), count, variables = whole_range(self.claim), 0, len(self.claim.reals)
        for depth in range(_HALVINGS_PER_VARIABLE * variables):
            count += len(low[0])
            if count > most:
                break
            batches = np.array_split(np.stack([low, high]), 1 + len(low[0]) * self.size // _BATCH, axis=2)
            still_open = ~np.concatenate([self.settled(*batch) for batch in batches])
            if not still_open.any():
                return count
            low, high = _halved(low[:, still_open], high[:, still_open], depth % variables)
        raise Unproved("subdivision leaves some boxes open")

    def settled(self, low: Ends, high: Ends) -> Mask:
        spend(self.size * (2 + low.shape[1] // 500) + self._special * low.shape[1])
        intervals, middle = Intervals(), _middle(low, high)
        box = self._valuation(intervals, intervals.from_bounds(low, high))
        centre = self._valuation(intervals, intervals.from_bounds(middle, middle))
        settled = self._holds(box, centre)
        outcomes = _outcomes(centre, self.goal)
        met = [_outcomes(centre, each) & ~np.uint8(each.accepted) == 0 for each in self.conditions]
        if (failing := reduce(np.logical_and, met, outcomes & self.goal.accepted == 0)).any():
            raise FailsAt(list(map(Fraction, middle[:, failing.argmax()])))
        # Where rounding hides the sign even at one point, only more precision can help.
        blurred = ~settled & (outcomes & ~np.uint8(self.goal.accepted) != 0) & np.isfinite(high - low).all(0)
        blurred &= outcomes & self.goal.accepted != 0
        if self.precise and 0 < blurred.sum() <= _MOST_BALLS:
            balls = Balls()
            first, last, centres = (balls.array(_exact(ends[:, blurred])) for ends in (low, high, middle))
            box, centre = self._valuation(balls, balls.hull(first, last)), self._valuation(balls, centres)
            settled[blurred] = self._holds(box, centre)
        return settled

    def _valuation(self, arithmetic: Intervals | Balls, values: Array) -> Valuation:
        named = {real.name: row[None, None] for real, row in zip(self.claim.reals, values, strict=True)}
        return Valuation(arithmetic, named, 0)

    def _holds(self, box: Valuation, centre: Valuation) -> Mask:
        holds: Mask = _outcomes(box, self.goal) & ~np.uint8(self.goal.accepted) == 0
        for condition in self.conditions:
            holds |= _outcomes(box, condition) & condition.accepted == 0
        return holds | self._by_mean_value(box, centre) if self.slopes and not holds.all() else holds

    def _by_mean_value(self, box: Valuation, centre: Valuation) -> Mask:
        """The margin is its value at the centre, plus the slopes somewhere in the box times the offsets."""
        arithmetic, estimate = box.arithmetic, centre(self.margin)
        for real, slope in zip(self.claim.reals, self.slopes, strict=True):
            estimate = arithmetic.add(
                estimate, arithmetic.mul(box(slope), arithmetic.sub(box(real), centre(real)))
            )
        wanted = GREATER | self.goal.accepted & EQUAL
        positive: Mask = _flat(box, arithmetic.compare(estimate, box.number(0))) & ~np.uint8(wanted) == 0
        parts: list[Node] = list(walk([self.margin, *self.slopes]))
        sizes = arithmetic.abs(np.stack([_flat(box, box(part)) for part in parts]))
        smooth: Mask = (arithmetic.compare(sizes, arithmetic.constant("inf")) == LESS).all(0)
        return positive & smooth


def _exact(ends: Ends) -> list[list[Fraction]]:
    return [[Fraction(end) for end in row] for row in ends]


def _flat(valuation: Valuation, values: Array) -> Array:
    return np.broadcast_to(values, next(iter(valuation.variables.values())).shape).reshape(-1)


def _outcomes(valuation: Valuation, each: Link) -> NDArray[np.uint8]:
    return _flat(valuation, valuation.arithmetic.compare(valuation(each.lhs), valuation(each.rhs)))
