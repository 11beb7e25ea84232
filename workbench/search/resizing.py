"""Shrinking a witness's whole numbers, and making its arrays regular."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, repeat
from typing import TYPE_CHECKING

import numpy as np

from workbench.check import Reading
from workbench.claims import Variable
from workbench.domains.patterns import FAMILIES
from workbench.errors import LimitError
from workbench.search import costs, gradient, greedy, structure, tuning
from workbench.search.climbing import ClimbResult, climb, climb_on, generation_price
from workbench.search.long_range import patterns_along, swept
from workbench.search.rational_search import RationalSearch
from workbench.search.scoring import BLANK, Scorer
from workbench.search.space import EXACTLY, Patterns, whole_numbers
from workbench.search.tasks import Recipe
from workbench.settings import Instance

if TYPE_CHECKING:
    from workbench.search.confirming import Confirmer


class Resizer:
    """Proposes simpler witnesses than the one that it is given, each confirmed by the checker."""

    def __init__(
        self, confirmer: Confirmer, objective: int, chance: np.random.Generator, recipe: Recipe | None
    ) -> None:
        self.confirmer, self.meter = confirmer, confirmer.meter
        self.objective, self.chance = objective, chance
        self.goal, self.claim, self.recipe = confirmer.goal, confirmer.goal.claim, recipe
        self.wholes = [each for each in whole_numbers(self.claim) if each.name not in self.goal.held]

    def _scorer(self, instance: Instance, patterns: Patterns | None = None, hold: bool = True) -> Scorer:
        held = [each.name for each in self.wholes if hold]
        return Scorer(self.confirmer, instance, self.objective, self.chance, patterns=patterns, held=held)

    def smaller(self, witness: Reading, allowance: float) -> Iterator[Reading]:
        """Lowers each whole number in turn, until none goes lower."""
        end, settled = self.meter.used + allowance, set[Variable]()
        while unsettled := [each for each in self.wholes if each not in settled]:
            variable = max(unsettled, key=lambda each: abs(witness.instance.integers[each.name]))
            for witness in self._lowered(witness, variable, end):  # noqa: B020
                settled = set()
                yield witness
            settled.add(variable)
        with suppress(LimitError):
            yield from islice(filter(None, self._afresh(witness.instance, end)), 1)

    def _afresh(self, instance: Instance, end: float) -> Iterator[Reading | None]:
        """Searches at all small sizes with fewer entries, since several sizes may have to change together."""
        sizes = [each for each in self.wholes if each in self.claim.size_variables]
        if len(sizes) != 2:
            return
        starts = [instance]
        for size in sizes:
            least = instance.domain(size).simplest
            starts = [
                next(structure.resized(self.claim, start, size, target), start)
                for start in starts
                for target in range(least, least + tuning.NEAR_SIZES + 1)
            ]
        for start in sorted(filter(self.goal.keeps_given, starts), key=Instance.entries):
            if start.entries() < min(instance.entries(), tuning.SMALL_TABLE) and self.meter.used < end:
                yield self._climbed(self._scorer(start), tuning.SMALL_TABLE_CLIMB, None).witness

    def _lowered(self, witness: Reading, variable: Variable, end: float) -> Iterator[Reading]:
        """Bisection, then the next few values, since failure may depend on a remainder; then a sweep of the rest.

        The bisection is finished even past the allowance, since it then only cuts arrays down, which is cheap.
        """
        least = witness.instance.domain(variable).simplest
        sign = 1 if witness.instance.integers[variable.name] > least else -1
        resisted = {-1}

        def excess() -> int:
            return int(sign * (witness.instance.integers[variable.name] - least))

        while True:
            floor = max(each for each in resisted if each < excess())
            near = (excess() - step for step in range(1, tuning.NEAR_SIZES + 1) if self.meter.used < end)
            targets = [0] if floor < 0 else [(floor + excess()) // 2]
            target = next((x for x in (*targets, *near) if 0 <= x < excess() and x not in resisted), None)
            if target is None:
                break
            found = None
            with suppress(LimitError):
                found = self._failing_at(witness.instance, variable, least + sign * target, end)
            if found and found.instance.simplicity() < witness.instance.simplicity():
                yield (witness := found)
            else:
                resisted.add(target)
        if variable not in self.claim.size_variables and excess() > tuning.NEAR_SIZES:
            with suppress(LimitError):
                scorer = self._scorer(witness.instance, hold=False)
                count = min(excess(), scorer.price.affords(tuning.SHRINKING_SWEEP), tuning.SHRINKING_BATCH)
                if count and (found := swept(scorer, variable, least + sign * np.arange(count, dtype=float))):
                    yield found

    def _failing_at(self, instance: Instance, variable: Variable, value: int, end: float) -> Reading | None:
        """Tries the arrays cut down as they are, with a new end, in the witness's pattern, and then free."""
        starts = list(filter(self.goal.keeps_given, structure.resized(self.claim, instance, variable, value)))
        hopeful = filter(self._may_fail, starts)
        if not starts or (found := self.confirmer.first_violation(hopeful)):
            return found if starts else None
        if self.meter.used >= end:
            return None
        if variable in greedy.horizons(self.claim) and value > 2 * tuning.GREEDY_ENDING[0]:
            beam = greedy.GreedyAdversary(self.confirmer, self.chance, variable, bold=True).with_new_end(
                starts[0]
            )
            if beam and beam.scores[0] > 0 and (found := self.confirmer.violation(beam.best)):
                return found
        allowance = (end - self.meter.used) / tuning.SIZE_TRIES
        if self.recipe and 0 not in starts[0].integers.values():
            scorer = self._scorer(starts[0], self.recipe.patterns)
            own = self.recipe.parents if len(self.recipe.parents) == scorer.space.entries else None
            result = self._climbed(scorer, allowance, own)
            if result.witness:
                self.recipe = Recipe(self.recipe.patterns, result.parents)
                return result.witness
            starts = [*starts[:1], scorer.space.instance(result.parents[:, 0], tuning.FINE_ROUNDING)]
        if starts[0].entries() > tuning.MOST_FREE_ENTRIES:
            return None
        scorers = [self._scorer(each) for each in starts]
        scorers.sort(key=lambda each: -each.scores(each.start).item())
        for scorer in scorers[: tuning.ASCENTS_PER_SIZE]:
            if gradient.coordinates(scorer) > tuning.SHORT_ARRAY and gradient.affordable(scorer, allowance):
                top = gradient.ascended(scorer, scorer.start, allowance)
                if found := climb(scorer, 0, scatter=False, start=top).witness:
                    return found
        if gradient.coordinates(scorers[0]) > tuning.MOST_EVOLVED_COORDINATES:
            return None
        return self._climbed(scorers[0], allowance, None).witness

    def _may_fail(self, instance: Instance) -> bool:
        """Floats are asked first where the checker is dear."""
        if (price := costs.checking(self.claim, instance)) < tuning.DEAR_CHECK:
            return True
        self.meter.spend(price / costs.CHECK_IN_FLOATS)
        scorer = Scorer(self.confirmer, instance, 0, self.chance, held=instance.values)
        return not BLANK < scorer.score_of(instance) < -tuning.NEAR_MISS

    def _climbed(self, scorer: Scorer, allowance: float, start: np.ndarray | None) -> ClimbResult:
        allowance = min(allowance, tuning.PATTERN_GENERATIONS * generation_price(scorer))
        return climb(scorer, allowance, scatter=True, start=start)

    def regular(self, witness: Reading, allowance: float) -> Iterator[Reading]:
        """Witnesses of the same sizes whose arrays repeat a few plain entries."""
        instance, end = witness.instance, self.meter.used + allowance
        size = max(self.wholes, key=lambda each: instance.integers[each.name], default=None)
        for name in (name for name, family in FAMILIES.items() if not family.log_factor):
            patterns = patterns_along(self.claim, instance, size, repeat(name))
            if not patterns or instance.entries() <= tuning.SHORT_ARRAY or self.meter.used > end:
                return
            scorer = self._scorer(instance, patterns)
            result = self._climbed(scorer, allowance / tuning.PATTERN_PART, None)
            if result.witness:
                top = climb_on(scorer, allowance / tuning.PATTERN_PART / 2, start=result.parents).parents[
                    :, :1
                ]
                yield from RationalSearch(scorer, top).simpler(
                    result.witness, tuning.PATTERN_PATIENCE, allowance / tuning.PATTERN_PART
                )
                yield result.witness
                return

    def plainer_numbers(self, witness: Reading, allowance: float) -> Iterator[Reading]:
        """Witnesses with the same arrays, and plainer single numbers."""
        held = [each.name for each in self.claim.variables if each.shape or each in self.wholes]
        scorer = Scorer(self.confirmer, witness.instance, self.objective, self.chance, held=held)
        if scorer.space.rows:
            centres = scorer.start
            yield from RationalSearch(scorer, centres).simpler(witness, tuning.PATTERN_PATIENCE, allowance)

    def rescaled(self, witness: Reading, allowance: float) -> Iterator[Reading]:
        """Witnesses whose arrays lie on one coarse grid, perhaps after scaling, since many claims are homogeneous."""
        scorer = self._scorer(witness.instance)
        space = scorer.space
        slots = [each for each in space.placed if each.count > 1 and each.element.continuous]
        if not slots or not scorer.batched or witness.instance.entries() > tuning.MOST_FREE_ENTRIES:
            return
        top = scorer.start
        if gradient.coordinates(scorer) > tuning.SHORT_ARRAY and gradient.affordable(scorer, allowance):
            # The further inside the failing region, the coarser the rounding that stays in it.
            top = gradient.ascended(scorer, top, allowance)
        grids = np.unique(np.rint(np.geomspace(1, tuning.FINEST_GRID, tuning.GRIDS)))
        for scaling in ("to whole numbers", "to at most 1", "none"):
            logits = np.tile(top, len(grids))
            for slot in slots:
                values = slot.values(top)
                scale = 1 if scaling == "none" else np.abs(values).max() or 1
                counts = np.rint(values / scale * grids)
                slot.put(
                    logits, slot.element.log_odds(counts if scaling == "to whole numbers" else counts / grids)
                )
            logits = space.normalised(logits, scorer.depth)
            hopeful = np.flatnonzero(scorer.scores(logits, "plain") > 0)[: tuning.SWEEP_CHECKS]
            instances = (space.instance(logits[:, at], EXACTLY) for at in hopeful)
            if found := self.confirmer.first_violation(instances):
                yield found
