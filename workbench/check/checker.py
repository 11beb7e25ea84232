"""One claim on one instance. Each stage is rigorous; a later one only settles what an earlier one left open."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from operator import mul

import numpy as np
from numpy.typing import NDArray

from workbench.check.evaluation import finer_balls
from workbench.check.reading_token import CHECKER_TOKEN
from workbench.check.readings import Reading
from workbench.check.results import Coverage
from workbench.claims import VECTORS, Claim, Link, Listing, Node, sides_of
from workbench.errors import LimitError, MissingQuantity, OutOfTime, Undecided
from workbench.files import Table
from workbench.limits import checkpoint, term_limit
from workbench.reals import UNDEFINED, Array, Balls, Exact, Rigorous, stages, standard_environment
from workbench.settings import Instance, Sheet
from workbench.settings.instance import INDICES_KEY
from workbench.settings.ranges import outside

# Up to this many states or terms, exact values, and then balls, are quick enough to use just for a nicer reading.
_CHEAP_STATES, _CHEAP_EXACT_TERMS, _CHEAP_BALL_TERMS = 200, 100, 20_000
# A recurrence can double the length of its rationals in every round.
_CHEAP_BITS = 2**16
_ENTRY = "entry"
_ALPHABET_ADVICE = "; its distributions differ in length, so mend them, or add a line such as alphabet = 2"


@dataclass
class Tally:
    """How one link fared at the points of one instance that meet the hypotheses."""

    holds: int = 0
    undefined: int = 0
    open: int = 0
    """How many points are undecided: the link may fail there."""
    unsure: int = 0
    """How many points cannot refute the link, but may not meet the hypotheses."""
    violation: Reading | None = None
    tightest: Reading | None = None
    reason: str = ""
    """Why points are open, or why the instance is outside the claim's range."""
    room: float = field(default=np.inf, repr=False)

    @property
    def met(self) -> bool:
        return bool(self.holds or self.undefined or self.violation)

    @property
    def settled(self) -> bool:
        return self.violation is not None or not (self.open or self.unsure)

    @property
    def coverage(self) -> Coverage:
        undecided = 0 if self.violation else self.open
        passed = self.holds and not (self.violation or self.undefined or undecided)
        return Coverage(1, int(self.met), self.undefined, undecided, self.holds, int(passed))


@standard_environment()
def check(
    claim: Claim,
    instance: Instance,
    using: Sequence[Rigorous] | None = None,
    links: Sequence[int] | None = None,
) -> tuple[Tally, ...]:
    """Check a claim on one instance. Returns a tally for each link, or for each of the `links` given by index.

    `using` replaces the usual stages: float intervals, Arb balls, exact values. LimitError: the instance is too
    large for every stage, and no link could be refuted by itself.
    """
    instance = instance.for_claim(claim)
    _require_fit(claim, instance)
    wanted = range(len(claim.links)) if links is None else links
    reason = instance.world.outside(claim) if claim.setting == instance.world.setting else None
    if reason := reason or outside(claim, instance):
        return tuple(Tally(reason=reason) for _ in wanted)
    tallies: dict[int, Tally] = {}
    pending = list(wanted)
    failure: LimitError | Undecided | None = None
    *rounded, exact = stages()
    for arithmetic in using or (*rounded, *finer_balls(instance, claim.sides), exact):
        try:
            tallies |= _tallied(claim, instance, pending, arithmetic)
        except (LimitError, Undecided) as error:
            failure = error if tallies or failure is None else failure
            continue
        pending = [index for index in pending if not tallies[index].settled]
        if not pending:
            break
    if failure and len(pending) > 1:
        # One link that cannot be evaluated must not hide the failure of another.
        apart = {index: _tally_apart(claim, instance, using, index) for index in pending}
        if tallies or any(tally.violation for tally in apart.values()):
            return tuple((tallies | apart)[index] for index in wanted)
    if not tallies and isinstance(failure, LimitError):
        raise failure
    for index in pending:
        tally = tallies.setdefault(index, Tally(open=1))
        tally.reason = str(
            failure or "the two sides agree to every precision tried, but could not be shown equal"
        )
    return tuple(tallies[index] for index in wanted)


def _tally_apart(claim: Claim, instance: Instance, using: Sequence[Rigorous] | None, index: int) -> Tally:
    try:
        return check(claim, instance, using, [index])[0]
    except LimitError as error:
        return Tally(open=1, reason=str(error))


def refutation(claim: Claim, instance: Instance) -> Reading | None:
    """A witness against the first link that fails on this instance, or None if none is shown to fail."""
    return next((tally.violation for tally in check(claim, instance) if tally.violation), None)


def refined(reading: Reading) -> Reading:
    """The same reading, evaluated again for display: exactly where that is cheap, else with enough digits."""
    is_exact = not reading.place and all(each.exact for each in (reading.left, reading.right, reading.margin))
    if is_exact or reading.instance.entries() > _CHEAP_BALL_TERMS:
        return reading
    with suppress(OutOfTime):
        is_cheap = reading.instance.world.cost() <= _CHEAP_STATES
        if is_cheap and (exact := _reread(reading, Exact(product_bits=_CHEAP_BITS), _CHEAP_EXACT_TERMS)):
            return exact
    for balls in (Balls(256), *finer_balls(reading.instance, reading.claim.sides)):
        if not reading.legible:
            reading = _reread(reading, balls, _CHEAP_BALL_TERMS) or reading
    return reading


def _reread(reading: Reading, arithmetic: Rigorous, most_terms: int) -> Reading | None:
    try:
        with term_limit(most_terms):
            tally = _tallied(reading.claim, reading.instance, [reading.index], arithmetic)[reading.index]
    except (LimitError, OutOfTime, Undecided):
        return None
    return (tally.violation if reading.fails else tally.tightest) if tally.settled else None


def _require_fit(claim: Claim, instance: Instance) -> None:
    accepted = (claim.setting, claim.named_setting)
    if claim.named_setting != VECTORS and instance.world.setting not in accepted:
        raise MissingQuantity(
            f"the claim is about {claim.named_setting}, but this is an instance of {instance.world.setting}"
        )
    instance.require_values(claim)
    if claim.has_alphabet and not instance.world.symbols:
        raise MissingQuantity(
            "the instance gives no alphabet" + _ALPHABET_ADVICE * bool(instance.distributions)
        )


def _tallied(
    claim: Claim, instance: Instance, indices: Sequence[int], arithmetic: Rigorous
) -> dict[int, Tally]:
    # The sides that vary decide which points there are, so they count whichever links are still open.
    varying = (side for side in claim.chain.sides if side.levels)
    read = (*(claim.links[index] for index in indices), *claim.conditions)
    coordinates = _coordinates(claim)
    sides = list(dict.fromkeys([*varying, *sides_of(read), *coordinates.values()]))
    tallies = {index: Tally() for index in indices}
    for sheet in instance.sheets(sides, arithmetic):
        checkpoint()
        reader = _SheetReader(arithmetic, sheet, dict(zip(sides, sheet.values, strict=True)), coordinates)
        met, unmet = np.ones(reader.points, bool), np.zeros(reader.points, bool)
        for condition in claim.conditions:
            outcomes = reader.outcomes(condition)
            met &= outcomes | condition.accepted == condition.accepted
            unmet |= outcomes & condition.accepted == 0
        if not unmet.all():
            for index, tally in tallies.items():
                if tally.violation is None:
                    reader.count(tally, claim, index, instance, met, ~(met | unmet))
    return tallies


def _coordinates(claim: Claim) -> dict[str, Node]:
    """For a claim `all(... for k in A..B)`, what names one of its entries: each index, and a vector's length."""
    listing = claim.chain.sides[0]
    if not isinstance(listing, Listing):
        return {}
    indices = {
        index.name: Listing(index, listing.bounds, listing.entry_shape) for index, *_ in listing.bounds
    }
    return indices | ({_ENTRY: reduce(mul, listing.entry_shape)} if listing.entry_shape else {})


def _count(marks: NDArray[np.bool]) -> int:
    return int(np.count_nonzero(marks))


class _SheetReader:
    """Compares the sides of links on one sheet of values. Each entry of `all(...)` counts as a point of its own."""

    def __init__(
        self, arithmetic: Rigorous, sheet: Sheet, values: dict[Node, Array], coordinates: dict[str, Node]
    ) -> None:
        self.arithmetic, self.sheet, self.values, self.coordinates = arithmetic, sheet, values, coordinates
        self.entries: int = next((len(values[node]) for node in values if isinstance(node, Listing)), 1)
        self._shape = self.entries, max(value.shape[1] for value in sheet.values)
        self.points = math.prod(self._shape)

    def _spread(self, values: Array) -> Array:
        table = values[:, :, 0]
        return (table if table.shape == self._shape else np.broadcast_to(table, self._shape)).ravel(order="F")

    def _place(self, point: int) -> Table:
        at = {
            name: round(
                self.arithmetic.approximate(self._spread(self.values[node])[point : point + 1]).item()
            )
            for name, node in self.coordinates.items()
        }
        if _ENTRY in at:
            at[_ENTRY] = point % at[_ENTRY] + 1
        place = self.sheet.place(point // self.entries)
        return {**place, **({INDICES_KEY: {**place.get(INDICES_KEY, {}), **at}} if at else {})}

    def outcomes(self, link: Link) -> NDArray[np.uint8]:
        return self._spread(self.arithmetic.compare(self.values[link.lhs], self.values[link.rhs]))

    def count(
        self,
        tally: Tally,
        claim: Claim,
        index: int,
        instance: Instance,
        met: NDArray[np.bool],
        unsure: NDArray[np.bool],
    ) -> None:
        link = claim.links[index]
        outcomes = self.outcomes(link)
        holds = outcomes | link.accepted == link.accepted
        fails = outcomes & (link.accepted | UNDEFINED) == 0
        undefined = outcomes == UNDEFINED
        tally.holds += _count(met & holds)
        tally.undefined += _count(met & undefined)
        tally.open += _count((met & ~fails | unsure) & ~(holds | undefined))
        tally.unsure += _count(unsure & (holds | undefined))
        if (met & fails).any():
            tally.violation = self._reading(claim, index, instance, int(np.argmax(met & fails)), fails=True)
        elif (met & holds).any():
            room, point = self._least_room(link, np.flatnonzero(met & holds))
            if tally.tightest is None or room < tally.room:
                tally.room, tally.tightest = room, self._reading(claim, index, instance, point, fails=False)

    def _least_room(self, link: Link, points: NDArray[np.intp]) -> tuple[float, int]:
        """The smallest relative gap at these points, and its point. 0 <= 0 and inf <= inf rank last."""
        left, right = (
            self._spread(self.arithmetic.approximate(self.values[side]))[points] for side in link.args
        )
        gaps = np.fmin(np.minimum(link.relative_gap(left, right), sys.float_info.max), np.inf)
        best = int(np.argmin(gaps))
        return float(gaps[best]), int(points[best])

    def _reading(self, claim: Claim, index: int, instance: Instance, point: int, *, fails: bool) -> Reading:
        link, arithmetic = claim.links[index], self.arithmetic
        left, right = (self._spread(self.values[side])[point : point + 1] for side in link.args)
        margin = link.margin_of(arithmetic, left, right)
        lhs, rhs, room = map(arithmetic.enclose, (left, right, margin))
        return Reading(claim, index, instance, self._place(point), lhs, rhs, room, fails, CHECKER_TOKEN)
