"""What the checker saw at one point: the evidence behind `refuted`, and behind the example of a proof."""

from __future__ import annotations

import math
import os
from dataclasses import InitVar, dataclass
from decimal import ROUND_HALF_EVEN, Decimal
from pathlib import Path
from typing import Any

from workbench.check.display import Displayed
from workbench.check.reading_token import CHECKER_TOKEN
from workbench.claims import Claim, Link
from workbench.files import Table, write_table
from workbench.reals.enclosure import Enclosure, decimal_context
from workbench.settings import FORMAT, Instance

_USUAL_DIGITS, _MOST_DIGITS = 6, 18


@dataclass(frozen=True, repr=False)
class Reading(Displayed):
    """The values of one link's sides, at a point of an instance that meets all the claim's hypotheses.

    If the link fails there, this is a witness. Only the checker makes one, and `dataclasses.replace` cannot move it
    to another claim. It can be pickled.
    """

    claim: Claim
    index: int
    """Which link of the claim, counted from 0."""
    instance: Instance
    place: Table
    """The keys that name the point within the instance, such as its history. Empty if it has one point."""
    left: Enclosure
    right: Enclosure
    margin: Enclosure
    """By how much the link holds: negative where it fails, zero at equality."""
    fails: bool
    """Whether the link fails there, which makes this a witness. Otherwise it holds there."""
    token: InitVar[object]

    def __post_init__(self, token: object) -> None:
        if token is not CHECKER_TOKEN:
            raise TypeError("only the checker makes a Reading; use check(claim, instance)")

    @property
    def link(self) -> Link:
        return self.claim.links[self.index]

    @property
    def slack(self) -> float:
        """The margin as a share of the larger side, from -2 to 2. It ranks readings and decides nothing."""
        left, right, margin = (each.middle for each in (self.left, self.right, self.margin))
        if margin.is_nan() or not (left or right):
            return 0.0
        if margin.is_infinite():
            return float(Decimal(2).copy_sign(margin))
        context = decimal_context(_MOST_DIGITS, ROUND_HALF_EVEN)
        context.clear_traps()
        share = float(context.divide(margin, context.max_mag(left, right).copy_abs()))
        return 0.0 if math.isnan(share) else share

    @property
    def digits(self) -> int:
        """Enough significant digits to tell the sides apart, within reason."""
        side, margin = self.left.middle, self.margin.middle
        if not (side.is_finite() and margin.is_finite() and side and margin):
            return _USUAL_DIGITS
        wanted = side.adjusted() - margin.adjusted() + 3
        return wanted if _USUAL_DIGITS < wanted <= _MOST_DIGITS else _USUAL_DIGITS

    @property
    def legible(self) -> bool:
        """Whether its enclosures are narrow enough to print as single numbers."""
        sides = all(side.has_digits(self.digits + 1) for side in (self.left, self.right))
        return sides and self.margin.has_digits(_USUAL_DIGITS + 1)

    def table(self) -> dict[str, Any]:
        return {"format": FORMAT, "claim": str(self.claim), **self.place, **self.instance.table()}

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        write_table(Path(path), self.table(), overwrite=overwrite)
