"""Choosing the structure that a task climbs in."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from workbench.errors import LimitError
from workbench.search import costs, structure, tuning
from workbench.search.effort import Meter
from workbench.search.structure import Heading
from workbench.search.tasks import Task
from workbench.settings import Instance

SURELY = 1e6
"""The odds of a heading that is to be taken if it can be."""


class StructureChooser:
    def __init__(self, task: Task, chance: np.random.Generator, meter: Meter) -> None:
        self.task, self.claim, self.chance, self.meter = task, task.goal.claim, chance, meter

    def wanted(self, instance: Instance) -> bool:
        short = self.task.ceiling is None or instance.world.time_steps() < self.task.ceiling
        return short and self.task.goal.keeps_given(instance)

    def _affordable(self, instance: Instance) -> bool:
        """A climb that goes on from a find needs fewer generations than one from nothing."""
        generations = tuning.GENERATIONS_ON if self.task.start else tuning.GENERATIONS_ANEW
        if instance.integers and instance.entries() > tuning.MOST_FREE_ENTRIES:
            return False
        with suppress(LimitError):
            return generations * costs.forecast(self.claim, instance)(tuning.SMALL_BATCH) <= min(
                self.task.allowance, 2 * self.meter.left
            )
        return False

    def neighbour(self, instance: Instance, odds: Mapping[Heading, float]) -> Instance | None:
        """Pick a dimension to grow, weighted by `odds`, and return an affordable neighbour."""
        headed: dict[Heading, list[Instance]] = {}
        for each in filter(self.wanted, structure.larger(self.claim, instance)):
            headed.setdefault(structure.heading(instance, each), []).append(each)
        waits = {
            heading: self.chance.exponential() / odds.get(heading, 1.0) / structure.appeal(heading)
            for heading in headed
        }
        # From an instance that is dear already, a heading that was not the first choice is not worth its price.
        choices = 1 if costs.forecast(self.claim, instance)(tuning.SMALL_BATCH) > tuning.DEAR_BATCH else None
        groups = (headed[heading] for heading in sorted(headed, key=waits.__getitem__)[:choices])
        shuffled = (group[index] for group in groups for index in self.chance.permutation(len(group)))
        return next(filter(self._affordable, shuffled), None)

    def beyond(self, instance: Instance, heading: Heading) -> Iterator[Instance]:
        """The neighbours along a heading that the checker can read, whether or not floats can climb in them."""
        for each in filter(self.wanted, structure.larger(self.claim, instance)):
            if (
                structure.heading(instance, each) == heading
                and costs.checking(self.claim, each) < self.task.allowance / 2
            ):
                yield each

    def far_from(self, instance: Instance) -> tuple[Instance, Heading | None]:
        """Far along one heading, where a climb may find what small instances give no hint of."""
        heading, odds = None, self.task.odds
        for _ in range(2 + self.chance.integers(tuning.FAR_STEPS)):
            self.meter.spend(costs.GROWTH)
            further = self.neighbour(instance, odds)
            if further is None or not structure.keeps(heading, taken := structure.heading(instance, further)):
                break
            instance, heading, odds = further, taken, {taken: SURELY}
        return instance, heading

    def along_ladder(self, instance: Instance) -> tuple[Instance, Heading | None]:
        """The simplest instance, grown in one measure of size: a few rounds of these cover each of them."""
        rounds, place = divmod(self.task.turn, len(tuning.LADDER_MEASURES))
        measure, alone = (
            (instance.world.horizon_measure or 0, False)
            if self.task.ceiling
            else tuning.LADDER_MEASURES[place]
        )
        heading, extra = None, 0
        if place == tuning.LEAN_TURN and rounds % 2:
            # With less than the simplest instance has, such as a single model, a measure can go much further.
            instance, extra = (
                next(filter(self.wanted, structure.smaller(self.claim, instance)), instance),
                tuning.LEAN_STEPS,
            )
        for _ in range(
            2
            + extra
            + (rounds % tuning.LADDER_HEIGHTS + self.chance.integers(2) if alone else self.chance.integers(3))
        ):
            self.meter.spend(costs.GROWTH)
            moves = [
                (structure.heading(instance, each), each) for each in structure.larger(self.claim, instance)
            ]
            measure %= len(instance.size())
            moves = [(way, each) for way, each in moves if way[measure] and not any(way[:measure])]
            breadth = (min if alone else max)((sum(way) for way, _ in moves), default=0)
            moves = [
                (way, x) for way, x in moves if sum(way) == breadth and self.wanted(x) and self._affordable(x)
            ]
            if not moves:
                break
            furthest = max(each.size()[measure] for _, each in moves)
            moves = [(way, each) for way, each in moves if each.size()[measure] == furthest]
            heading, instance = moves[self.chance.integers(len(moves))]
        return instance, heading
