"""The best instances so far, and how promising each is to go on from."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from workbench.search import costs, tuning
from workbench.search.scoring import BARRED, BLANK, UNMET, distance
from workbench.search.structure import Heading
from workbench.search.tasks import Find, Kind


@dataclass(eq=False)
class Elite:
    """A find that an archive keeps, with what has been tried from it."""

    find: Find
    gain: float = 0.0
    """The share of its parent's distance from failing that it closed."""
    tries: Counter[Kind] = field(default_factory=Counter)
    explored: Counter[Heading] = field(default_factory=Counter)

    @cached_property
    def bulk(self) -> float:
        """How dear it is to grow. Every entry counts, since an idle one is carried along too."""
        return self.find.price * (tuning.BULK_OFFSET + costs.entries(self.find.instance)) ** 2

    def promise(self, kind: Kind) -> float:
        """The weight with which a task of this kind starts from it."""
        find, tries = self.find, self.tries[kind]
        if kind == "precise":
            # Only where floats may be the obstacle: within their noise of failing, or among tiny numbers.
            near = -tuning.NEAR_FAILING < find.score < -tuning.MERE_EQUALITY
            tiny = BLANK < find.score < -tuning.NEAR_FAILING and find.depth < -tuning.TINY_DEPTH
            stuck = find.score < -tuning.NEAR_MISS if near else find.depth < -tuning.EXHAUSTED_DEPTH
            favour = tuning.RISING_FAVOUR if find.rising or stuck else 1
            return (near or tiny) * favour / (1 + tries) ** 2 / find.price**2
        if kind == "polish":
            favour = tuning.RISING_FAVOUR if find.rising else 1
            return float(favour / (1 + tries) ** 2 / find.price**tuning.PRICE_POWER)
        gainful = 1 + tuning.GAIN_FAVOUR * self.gain / (1 + tries / tuning.GAIN_HALVING_TRIES)
        return float(gainful / (1 + tries / tuning.HALVING_TRIES) / self.bulk**tuning.PRICE_POWER)


@dataclass(eq=False)
class Archive:
    """The finds made through one objective, the best first. Scores compare only within an archive."""

    objective: int
    moderate: bool
    gains: dict[Heading, list[float]]
    """What growth along each heading has gained, on any archive."""
    elites: list[Elite] = field(default_factory=list)
    finds_seen: int = 0
    informative: float = 0.0
    """How many of the finds seen were no mere case of equality."""

    @property
    def worth(self) -> float:
        """Low for an objective that mostly leads to a case of equality, or nowhere."""
        return (
            (self.informative + tuning.PRESUMED_INFORMATIVE) / (self.finds_seen + 1)
        ) ** 2 + tuning.LEAST_WORTH

    @property
    def record(self) -> float:
        return self.elites[0].find.score if self.elites else BLANK

    def odds(self, elite: Elite | None) -> dict[Heading, float]:
        """For the headings that have gained, and most for the one that has just done so."""
        odds = {
            heading: (tuning.HEADING_FAVOUR * sum(gains) + 1) / (len(gains) + 1) ** tuning.HEADING_DECAY
            for heading, gains in self.gains.items()
        }
        if elite:
            if elite.find.heading:
                odds[elite.find.heading] = odds.get(elite.find.heading, 1) * (
                    1 + tuning.GAIN_FAVOUR * elite.gain
                )
            odds |= {each: odds.get(each, 1) / (1 + count) ** 2 for each, count in elite.explored.items()}
        return odds

    def promises(self, kind: Kind) -> Iterator[tuple[float, Elite]]:
        if not (kind == "precise" and self.moderate):
            yield from ((elite.promise(kind) / (1 + rank), elite) for rank, elite in enumerate(self.elites))

    def admit(self, kind: Kind, find: Find, parent: Elite | None) -> float:
        """Records a find, keeps it if it adds something, and returns its gain."""
        margin = tuning.SAME_SCORE * distance(find.score) + tuning.NEAR_MISS
        equals = [old for old in self.elites if abs(old.find.score - find.score) <= margin]
        self.finds_seen += find.score > BARRED
        if BLANK < find.score < 0:
            self.informative += float(
                np.interp(np.log10(-find.score), tuning.EQUALITY_DECADES, (0, 0.5 if equals else 1))
            )
        gain = _gain(parent.find.score, find.score) if parent else 0.0
        if parent and find.heading:
            # A climb that was cut short would have gained without growing.
            gain *= tuning.CUT_SHORT_DISCOUNT if parent.find.rising and not find.heading[0] else 1
            parent.explored[find.heading] += 1
            self.gains.setdefault(find.heading, []).append(gain)
        elif kind in ("fresh", "far", "ladder") and self.elites:
            gain = _gain(self.record, find.score)
        if parent and kind in ("polish", "precise"):
            better = replace(find, heading=parent.find.heading)
            parent.find = better if find.score > parent.find.score else replace(parent.find, rising=False)
            parent.tries[kind] *= gain < tuning.HEADWAY
        else:
            new = Elite(find, gain)
            if not any(old.bulk <= new.bulk for old in equals):
                self.elites = [old for old in self.elites if old not in equals[1:]]
                self.elites.append(new)
        self.elites.sort(key=lambda elite: -elite.find.score)
        if len(self.elites) > tuning.ELITES:
            self.elites.remove(
                max(
                    self.elites[tuning.SAFE_ELITES :],
                    key=lambda elite: (elite.tries["grow"], -elite.find.score),
                )
            )

        return gain

    def lower(self, shift: float) -> None:
        """The goal has become harder by this much."""
        for elite in self.elites:
            if elite.find.score > BLANK:
                score = np.arcsinh(np.sinh(min(elite.find.score, 0)) - shift)
                elite.find = replace(elite.find, score=float(score))

    def lead(self, find: Find) -> None:
        """Puts a find first, whatever its score."""
        self.elites.insert(0, Elite(find, gain=tuning.RETARGETED_GAIN * bool(find.heading)))


def _gain(before: float, after: float) -> float:
    gain = float(np.clip((after - before) / (distance(before) + 1e-300), 0, 1))
    # Leaving a plateau, or creeping closer to a case of equality, is no sign that more growth will help.
    idle = before <= BLANK < after or before <= UNMET < after or abs(before) < tuning.CREEPING_SCORE
    return min(gain, tuning.CREEPING_GAIN) if idle else gain
