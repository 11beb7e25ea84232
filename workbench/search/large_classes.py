"""Worlds of many unlike parts, from a setting's `families`. No small change to a small world leads to one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from workbench.check import Reading
from workbench.errors import LimitError
from workbench.search import costs, structure, tuning
from workbench.search.scoring import BLANK, Scorer, distance
from workbench.settings import Instance
from workbench.settings.world import WorldFamily


class FamilySearch:
    """Takes the best of some families at a small size, and doubles the size for as long as that gains."""

    def __init__(self, scorer: Scorer, families: Sequence[WorldFamily]) -> None:
        self.scorer, self.claim, self.pinned = scorer, scorer.goal.claim, scorer.goal.pinned
        self.family = max(families, key=lambda family: self._score(self._at(family, tuning.FIRST_FAMILY)))
        self.largest: Instance | None = None

    def witness(self) -> Reading | None:
        """The smallest that fails; for a best constant, the one that fails by the most."""
        confirm, found, holds = self.scorer.confirmer.violation, None, 1
        for size, instance, score in self._doublings():
            if score > 0 and (found := confirm(instance) or found) and not self.pinned:
                while size - holds > 1:
                    middle = (size + holds) // 2
                    smaller = self._at(self.family, middle)
                    if smaller and (witness := confirm(smaller)):
                        found, size = witness, middle
                    else:
                        holds = middle
                break
            holds = size
        return found

    def _doublings(self) -> Iterator[tuple[int, Instance, float]]:
        size, before = tuning.FIRST_FAMILY, BLANK
        while size <= tuning.LARGEST_FAMILY and (instance := self._at(self.family, size)):
            score, self.largest = self._score(instance), instance
            if score <= before:
                return
            yield size, instance, score
            if score - before < tuning.FAIR_GAIN * distance(before) * (not self.pinned):
                return
            size, before = 2 * size, score

    def _at(self, family: WorldFamily, size: int) -> Instance | None:
        instance = structure.in_world(self.claim, self.scorer.space.template, family(size))
        affordable = instance and instance.world.cost() <= tuning.FAMILY_STATES
        return instance if affordable else None

    def _score(self, instance: Instance | None) -> float:
        with suppress(LimitError):
            if instance:
                self.scorer.meter.spend(costs.checking(self.claim, instance), 1)
                return self.scorer.score_of(instance)
        return BLANK
