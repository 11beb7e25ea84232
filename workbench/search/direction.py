"""Whether a claim gets easier or harder as its constant grows."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from workbench.check import Reading, check
from workbench.check.constant_range import ConstantRange
from workbench.claims import Claim, RealVariable
from workbench.domains.numbers import as_float
from workbench.errors import LimitError
from workbench.reals import Array
from workbench.search import tuning
from workbench.search.confirming import Confirmer
from workbench.search.effort import Meter
from workbench.search.goals import Goal
from workbench.search.mutation import Breeder
from workbench.search.scoring import UNDEFINED, Scorer
from workbench.settings import Instance

# None of the values tried is a plain fraction, at which a claim may be an equality.
_LOG_ODDS = 1.0137 * np.array([25, 12, 7, 4, 2.5, 1.6, 1, 0.6, 0.3, 0.1, 1e-3, 1e-8])


_TurnKind = tuple[int, bool]


@dataclass(frozen=True)
class Turn:
    """On some instance the claim fails at one value, and does not fail at a neighbouring one."""

    fails: float
    holds: float

    @property
    def sign(self) -> int:
        """1 where a greater value helps."""
        return 1 if self.holds > self.fails else -1

    @property
    def positive(self) -> bool:
        return min(self.fails, self.holds) > 0


def turns(claim: Claim, constant: RealVariable, instances: Iterable[Instance], seed: int) -> list[Turn]:
    """Along a fixed scale of values, on these instances and on random ones like them.

    Floats propose the turns. The checker confirms one of each sign, among all values and among positive ones.
    """
    confirmed: dict[_TurnKind, Turn] = {}
    chance, checks = np.random.default_rng(seed), Counter[_TurnKind]()
    allowed = ConstantRange(claim, constant.name)
    for instance in instances:
        for index in range(len(claim.links)):
            with suppress(LimitError):
                scorer = Scorer(Confirmer(Goal(claim, index), Meter()), instance, 0, chance)
                for turn, pair in _proposed(scorer, constant):
                    kind = turn.sign, turn.positive
                    if (
                        kind not in confirmed
                        and checks[kind] < tuning.DIRECTION_CHECKS
                        and allowed.admits(Fraction(turn.holds))
                    ):
                        checks[kind] += 1
                        failing, holding = (
                            scorer.confirmer.violation(scorer.space.instance(x)) for x in pair.T
                        )
                        if failing and not holding:
                            confirmed[kind] = turn
    return list(confirmed.values())


def distant_turns(witness: Reading, constant: RealVariable) -> list[Turn]:
    """For a constant too large or too small for `turns`: the checker on one instance, at powers of ten."""
    sizes = [Fraction(10) ** (way * power) for power in (0, 6, 12, 25, 50, 99) for way in (1, -1)]
    verdicts: list[tuple[Fraction, bool]] = []
    for value in sorted({witness.instance.reals[constant.name], *sizes, *(-size for size in sizes)}):
        instance = witness.instance.with_value(constant, value)
        with suppress(LimitError):
            (tally,) = check(witness.claim, instance, links=[witness.index])
            if tally.violation or tally.holds:
                verdicts.append((value, tally.violation is not None))
    changes = ((a, b) if fails else (b, a) for (a, fails), (b, also) in pairwise(verdicts) if fails != also)
    return [Turn(as_float(bad) or 0.0, as_float(good) or 0.0) for bad, good in changes]


def _proposed(scorer: Scorer, constant: RealVariable) -> Iterator[tuple[Turn, Array]]:
    """Each with its failing candidate and its holding one."""
    space = scorer.space
    slot = next(slot for slot in space.numbers if slot.name == constant.name)
    own = slot.element.log_odds(np.array([as_float(space.template.reals[constant.name])]))
    odds = np.sort(np.concatenate([-_LOG_ODDS, _LOG_ODDS, own]))
    values = slot.element.placed(odds)
    breeder = Breeder(space, scorer.chance, scorer.depth)
    others = (
        min(tuning.DIRECTION_DRAWS, int(tuning.DIRECTION_WORK / scorer.price(len(odds))))
        if scorer.batched
        else 0
    )
    bases = np.concatenate([space.origin, breeder.random(others + 3)[:, :others]], axis=1)
    logits = np.repeat(bases, len(odds), axis=1)
    slot.put(logits, np.tile(odds, bases.shape[1]))
    logits = breeder.valid(logits)
    scores = scorer.scores(logits, "plain")
    fails, holds = scorer.audited(logits, scores) > 0, (scores <= 0) & (scores > UNDEFINED)
    for first, second in pairwise(np.flatnonzero(fails | holds)):
        if first // len(odds) == second // len(odds) and fails[first] != fails[second]:
            pair = np.array([first, second] if fails[first] else [second, first])
            yield Turn(*values[pair % len(odds)].tolist()), logits[:, pair]
