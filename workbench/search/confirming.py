"""Taking the search's proposals to the checker."""

from collections.abc import Iterable

from workbench.check import Coverage, Reading, check
from workbench.check.evaluation import finer_balls
from workbench.errors import InputError, LimitError
from workbench.reals import Balls, stages
from workbench.search import costs, tuning
from workbench.search.effort import Meter
from workbench.search.goals import Goal
from workbench.settings import Instance


class Confirmer:
    """Takes instances to the checker, and keeps the count of what it said."""

    def __init__(self, goal: Goal, meter: Meter) -> None:
        self.goal, self.meter = goal, meter
        self.coverage = Coverage()
        self.passes: list[Reading] = []
        self.obstacle = ""

    def first_violation(self, instances: Iterable[Instance]) -> Reading | None:
        return next(filter(None, map(self.violation, instances)), None)

    def violation(self, instance: Instance) -> Reading | None:
        """The checker's reading of the goal's link on this instance, if the link fails there."""
        claim, links = self.goal.claim, [self.goal.index]
        self.meter.spend(costs.checking(claim, instance))
        try:
            (tally,) = check(claim, instance, stages()[:1], links)
            if not tally.settled:
                self.meter.spend(costs.settling(claim, instance))
                bits = instance.largest_denominator().bit_length()
                cheap = costs.visits(claim, instance) * bits <= tuning.EXACT_BITS
                balls = [Balls(256 + 4 * bits), *finer_balls(instance, claim.sides)]
                (tally,) = check(claim, instance, [*balls, *stages()[-1:] * cheap], links)
                if not (tally.settled or cheap):
                    return None
        except LimitError:
            return None
        self.coverage += tally.coverage
        self.obstacle = self.obstacle or tally.reason
        if tally.tightest and not tally.violation:
            self.passes.append(tally.tightest)
        return tally.violation if tally.violation and _can_be_saved(instance) else None


def _can_be_saved(instance: Instance) -> bool:
    """A move can reach what a file may not hold, such as a profit matrix with one value. That is no witness."""
    try:
        Instance.read(instance.table())
    except InputError:
        return False
    return True
