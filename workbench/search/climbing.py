"""An evolution strategy on the numbers of one structure."""

from dataclasses import dataclass

import numpy as np

from workbench.check import Reading
from workbench.reals import Array
from workbench.search import tuning
from workbench.search.equations import solved
from workbench.search.mutation import Breeder
from workbench.search.rational_search import RationalSearch
from workbench.search.scoring import BARRED, BLANK, UNDEFINED, Scorer, distance
from workbench.search.selection import survivors


@dataclass
class ClimbResult:
    """Where a climb ended."""

    parents: Array
    score: float
    witness: Reading | None = None
    rising: bool = False
    """Whether it was still making headway when its allowance ran out."""


def _generation_size(scorer: Scorer) -> int:
    """As many candidates as make the fixed cost of a batch worth paying."""
    return scorer.price.worth(*tuning.GENERATION) if scorer.batched else tuning.UNBATCHED_GENERATION


def generation_price(scorer: Scorer) -> float:
    return scorer.price(_generation_size(scorer))


def climb(
    scorer: Scorer,
    allowance: float,
    *,
    scatter: bool,
    headway: float = tuning.HEADWAY,
    anchor: bool = False,
    start: Array | None = None,
) -> ClimbResult:
    """From `start` or the template, and with `scatter` from random candidates too, to a confirmed violation.

    With `anchor`, one row is held at an extreme until the others have settled. That reaches limits from which a
    free climb is drawn away by quicker gains.
    """
    state = _Climb(scorer, allowance, headway, tuning.PATIENCE)
    state.breeder.hold_one_row(anchor)
    return state.run(start, scatter, stop_at_zero=True)


def climb_on(
    scorer: Scorer,
    allowance: float,
    headway: float = tuning.HEADWAY,
    start: Array | None = None,
    patience: int = tuning.PATIENCE,
) -> ClimbResult:
    """From a template that fails, to where it fails by the most."""
    return _Climb(scorer, allowance, headway, patience).run(start, False, stop_at_zero=False)


class _Climb:
    def __init__(self, scorer: Scorer, allowance: float, headway: float, patience: int) -> None:
        self.scorer, self.headway = scorer, headway
        self.patience = patience // 2 if scorer.precise else patience
        self.end = scorer.meter.used + allowance
        self.breeder = Breeder(scorer.space, scorer.chance, scorer.depth)
        self.size = _generation_size(scorer)
        self.kept = max(tuning.FEWEST_PARENTS, self.size // tuning.PARENTS_PART)
        self.parents: Array = np.empty((scorer.space.entries, 0))
        self.scores: Array = np.empty(0)

    def run(self, start: Array | None, scatter: bool, stop_at_zero: bool) -> ClimbResult:
        scorer, breeder = self.scorer, self.breeder
        origin = breeder.valid(scorer.space.origin if start is None else start)
        if not scorer.space.rows:
            return ClimbResult(
                origin,
                scorer.scores(origin).item(),
                scorer.confirmer.violation(scorer.space.instance(origin[:, 0])),
            )
        self._select(origin)
        barred = UNDEFINED < self.scores[0] < BARRED and not scorer.goal.claim.pointwise
        if barred or scorer.meter.used + 2 * scorer.price(self.size) > self.end + tuning.CLIMB_OVERDRAFT:
            return ClimbResult(
                self.parents, self.scores[0], self._confirmed() if self.scores[0] > 0 else None
            )
        if scorer.precise:
            # Floats stopped at the end of their range: see whether there is more to gain past it.
            self._select(
                breeder.valid(np.where(origin < -tuning.DEEPENED_FROM, origin * tuning.DEEPENINGS, origin))
            )
        if scatter:
            self._select(solved(scorer, breeder.random(2 * self.size)))
        history: list[float] = []
        alarms, rising = 0, False
        while alarms < tuning.FALSE_ALARMS:
            if stop_at_zero and self.scores[0] > 0:
                if witness := self._confirmed():
                    return ClimbResult(self.parents, self.scores[0], witness)
                alarms += 1
                self._distrust()
            history.append(self.scores[0])
            rising = len(history) <= self.patience or self._gained(history[-1 - self.patience], history[-1])
            if not rising and breeder.held is not None:
                breeder.hold_one_row(False)
                history, rising = history[-1:], True
            if not rising or scorer.meter.used >= self.end:
                break
            self._select(solved(scorer, breeder.children(self.parents, self.size)))
        witness = self._confirmed(keep_score=True) if self.scores[0] > 0 else self._at_equality()
        if witness is None:
            self._distrust()
        return ClimbResult(self.parents, self.scores[0], witness, rising)

    def _gained(self, before: float, after: float) -> bool:
        return after - before > self.headway * distance(before) and abs(after) > (
            tuning.BALL_NOISE if self.scorer.precise else tuning.FLOAT_NOISE
        )

    def _select(self, children: Array) -> None:
        """Scores the children, tests those that would survive for noise, and merges them with the parents."""
        scores = self.scorer.scores(children)
        order = np.argsort(-scores, kind="stable")[: self.kept]
        if len(self.scores) >= self.kept:
            order = order[scores[order] >= self.scores[-1]]
        children, scores = children[:, order], scores[order]
        doubtful = scores > (BLANK if self.scorer.batched else 0)
        scores[doubtful] = self.scorer.audited(children[:, doubtful], scores[doubtful])
        self.parents, self.scores = survivors((children, scores), (self.parents, self.scores), self.kept)

    def _confirmed(self, keep_score: bool = False) -> Reading | None:
        """The best candidate, rounded, if the checker confirms it. `keep_score` rounds it less."""
        scorer, best = self.scorer, self.parents[:, 0]
        if scorer.equations or any(each.rel_op == "==" for each in scorer.goal.claim.entrywise_conditions):
            found = RationalSearch(scorer, self.parents[:, self.scores > 0]).first(tuning.EQUATION_ROUNDS)
            if found:
                return found
        tolerances = tuning.PROPOSAL_ROUNDINGS[keep_score:]
        return scorer.confirmer.first_violation(scorer.space.instance(best, each) for each in tolerances)

    def _distrust(self) -> None:
        """Floats overflowed, or hid their error: drop what they proposed."""
        self.scorer.trusts_infinity &= not self.scores[0] > 0
        self.scores = np.where(self.scores > 0, BLANK, self.scores)
        order = np.argsort(-self.scores, kind="stable")
        self.parents, self.scores = self.parents[:, order], self.scores[order]

    def _at_equality(self) -> Reading | None:
        """A strict link may fail only where its sides are equal, which floats cannot show."""
        if not self.scorer.goal.strict or self.scorer.precise:
            return None
        return RationalSearch(self.scorer, self.parents).first(tuning.STRICT_ROUNDS)
