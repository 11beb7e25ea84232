"""Tasks that go straight to large whole numbers and long arrays, where growth by small steps would not arrive."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from workbench.check import Reading
from workbench.claims import Claim, Variable, walk
from workbench.domains import ArrayDomain, SimplexDomain
from workbench.domains.patterns import FAMILIES, Pattern
from workbench.reals import Array
from workbench.search import gradient, greedy, structure, tuning
from workbench.search.climbing import ClimbResult, climb, climb_on, generation_price
from workbench.search.confirming import Confirmer
from workbench.search.goals import Goal
from workbench.search.large_classes import FamilySearch
from workbench.search.mutation import Breeder
from workbench.search.scoring import BARRED, BLANK, UNDEFINED, Scorer, distance
from workbench.search.space import EXACTLY, Patterns, counting, whole_numbers
from workbench.search.tasks import Kind, Outcome, Recipe, Task, find_of
from workbench.settings import Instance
from workbench.settings.world import world_type

KINDS: set[Kind] = {"pattern", "gradient", "sweep", "greedy", "family", "scan"}


def kinds_for(goal: Goal) -> set[Kind]:
    """Those of these tasks that have something to work on."""
    claim, held = goal.claim, goal.held
    arrays = [
        Instance().domain(each)
        for each in claim.variables
        if each.vector and each.has_arrays and each.name not in held
    ]
    sweeps = any(each not in claim.size_variables and each.name not in held for each in whole_numbers(claim))
    wanted: dict[Kind, bool] = {
        "pattern": bool(arrays or growable(goal)),
        "gradient": any(not isinstance(each, ArrayDomain) or each.element.continuous for each in arrays),
        "sweep": sweeps,
        "scan": any(each.name not in held for each in claim.random_variables),
        "greedy": any(each.name not in held for each in greedy.horizons(claim)) and bool(arrays),
        "family": not goal.given.has_world_for(claim) and bool(world_type(claim.setting).families(claim)),
    }
    return {kind for kind in wanted if wanted[kind]}


def growable(goal: Goal) -> list[Variable]:
    return [each for each in counting(goal.claim) if each.name not in goal.held]


def patterns_along(
    claim: Claim, instance: Instance, size: Variable | None, families: Iterator[str]
) -> Patterns:
    """A pattern for each array with an axis that grows with `size`, and for any other that is long already."""
    patterns = {}
    for variable in claim.variables:
        domain = instance.domain(variable)
        if isinstance(domain, ArrayDomain | SimplexDomain) and 0 not in domain.shape:
            axes = [axis for axis, node in enumerate(variable.shape or ()) if size in set(walk([node]))]
            if axes or max(domain.shape) > tuning.SHORT_ARRAY:
                patterns[variable.name] = Pattern(next(families), [*axes, int(np.argmax(domain.shape))][0])
    return patterns


def swept(scorer: Scorer, variable: Variable, values: Array) -> Reading | None:
    """The template with the first of these values of a whole number at which it fails, all tried in one batch."""
    space = scorer.space
    for slot in (each for each in space.placed if each.name == variable.name):
        logits = np.tile(scorer.start, len(values))
        slot.put(logits, slot.element.log_odds(values[None]))
        scores = scorer.scores(logits, "plain")
        hopeful = np.flatnonzero(scores > 0)[: tuning.SWEEP_AUDITS]
        if not scorer.goal.strict:
            hopeful = hopeful[scorer.audited(logits[:, hopeful], scores[hopeful]) > 0]
        instances = (space.instance(logits[:, at], EXACTLY) for at in hopeful[: tuning.SWEEP_CHECKS])
        return scorer.confirmer.first_violation(instances)
    return None


def _promising(before: float, after: float) -> bool:
    """Whether a pattern is worth doubling again: it gained, or came nearer to a hypothesis such as n >= 500."""
    if UNDEFINED < after < BARRED:
        return after > before
    gain = after - before
    return after > BLANK and (before <= BLANK or gain > tuning.DOUBLING_GAIN * distance(before) > EXACTLY)


class LongRange:
    """One method for each kind of task. Each writes what it finds into `outcome`."""

    def __init__(
        self, task: Task, confirmer: Confirmer, chance: np.random.Generator, outcome: Outcome
    ) -> None:
        self.task, self.goal, self.claim = task, task.goal, task.goal.claim
        self.confirmer, self.meter, self.chance, self.outcome = confirmer, confirmer.meter, chance, outcome

    def _scorer(self, instance: Instance, patterns: Patterns | None = None) -> Scorer:
        return Scorer(self.confirmer, instance, self.task.objective, self.chance, patterns=patterns)

    def _size(self) -> Variable | None:
        """The whole number to grow. Authors tend to declare the one that matters most first."""
        choices = growable(self.goal)
        if (
            not choices
            or self.task.turn < tuning.FIRST_SIZE_TURNS
            or self.chance.random() < tuning.FIRST_SIZE_SHARE
        ):
            return next(iter(choices), None)
        return choices[self.chance.integers(len(choices))]

    def _at(self, instance: Instance, size: Variable | None, length: float) -> Instance | None:
        if size is None:
            return None
        moved = structure.resized(self.claim, instance, size, round(length))
        return next(filter(self.goal.keeps_given, moved), None)

    def _families(self) -> Iterator[str]:
        """Each family has its turn, and a claim's arrays mostly share one."""
        names = list(FAMILIES)
        yield (own := names[self.task.turn % len(names)])
        while True:
            yield own if self.chance.random() < tuning.SAME_FAMILY_SHARE else str(self.chance.choice(names))

    def _length(self, longest: float) -> float:
        return float(tuning.SHORT_ARRAY * (longest / tuning.SHORT_ARRAY) ** self.chance.random())

    def along_pattern(self, start: Instance) -> None:
        """Climbs in a pattern's few parameters at some length, and doubles the length while that gains.

        At the best length, the entries are then set free, and follow the gradient.
        """
        size, rounds = self._size(), self.task.turn // len(FAMILIES)
        length = self._length(tuning.FIRST_LENGTH * tuning.LENGTH_GROWTH ** min(rounds, tuning.LENGTH_ROUNDS))
        instance: Instance | None = self._at(start, size, length) or start
        patterns = patterns_along(self.claim, instance or start, size, self._families())
        best: tuple[Scorer, ClimbResult] | None = None
        # A regret that is linear in the length may first fall further behind a bound such as its square root.
        repeats = all(not FAMILIES[each.family].span[1] for each in patterns.values())
        before, leaps = -np.inf, tuning.PATTERN_LEAPS * bool(patterns and repeats)
        while instance:
            scorer = self._scorer(instance, patterns)
            allowance = min(max(self.meter.left, 0), tuning.PATTERN_GENERATIONS * generation_price(scorer))
            parents = best[1].parents if best and len(best[1].parents) == scorer.space.entries else None
            result = climb(scorer, allowance, scatter=True, start=parents)
            self.outcome.reached = instance.outline()
            result = self._climbed_on(scorer, result)
            best = (scorer, result) if best is None or result.score > best[1].score else best
            if result.witness and not self.goal.pinned:
                best = scorer, result
                break
            overdraft = tuning.PATTERN_OVERDRAFT * self.task.allowance + self.meter.left
            next_price = tuning.DOUBLING_PRICE * scorer.price(result.parents.shape[1])
            leaping = not _promising(before, result.score)
            if (leaping and not leaps) or next_price > overdraft:
                break
            before, leaps = result.score, leaps - leaping
            length = (tuning.LEAP_FACTOR if leaping else 2) * length + self.chance.integers(2)
            instance = self._at(instance, size, length)
        if best and (best[1].witness or best[0].space.template.entries() <= tuning.MOST_FREE_ENTRIES):
            self._record(*best)
        if self.outcome.find and not self.outcome.witness:
            self._ascend(self._scorer(self.outcome.find.instance), tuning.PATTERN_BLUR, tuning.FLOAT_DEPTH)

    def greedily(self, start: Instance) -> None:
        """Lets greedy adversaries play, each with other sizes and numbers, until the allowance is spent."""
        choices = [each for each in greedy.horizons(self.claim) if each.name not in self.goal.held]
        horizon = choices[self.task.turn // 2 % len(choices)]
        for game in count(self.task.turn):
            instance = self._at(start, horizon, 1) or start
            for size in (each for each in growable(self.goal) if game % 2 and each != horizon):
                instance = self._at(instance, size, self._length(tuning.GREEDY_WIDTH)) or instance
            for real in (each for each in self.claim.reals if each.name not in self.goal.held):
                odds = self.chance.normal(0, tuning.GREEDY_SPREAD)
                instance = instance.with_value(
                    real, instance.domain(real).exact([odds, 0], tuning.ROUNDINGS[0])
                )
            self._play(greedy.GreedyAdversary(self.confirmer, self.chance, horizon, game % 2 == 0), instance)
            if self.outcome.witness or self.meter.left <= 0:
                return

    def _play(self, adversary: greedy.GreedyAdversary, start: Instance) -> None:
        """For as long as each doubling of the horizon gains."""
        history: list[tuple[int, greedy.Beam]] = []
        for beam in adversary.beams(start):
            space, score = beam.scorer.space, float(beam.scores[0])
            length = space.template.integers[adversary.horizon.name]
            history.append((length, beam))
            self.outcome.reached = space.template.outline()
            if score > 0 and not self.goal.pinned:
                self.outcome.witness = self.confirmer.violation(beam.best)
                return
            earlier = max((each.scores[0] for at, each in history if 2 * at + 2 <= length), default=-np.inf)
            overdraft = tuning.GREEDY_OVERDRAFT * self.task.allowance
            if not _promising(earlier, score) or self.meter.left + overdraft < 0:
                break
        _, top = max(history, key=lambda entry: entry[1].scores[0])
        if top.scorer.space.template.entries() <= tuning.MOST_FREE_ENTRIES:
            scorer = self._scorer(top.best)
            self._record(scorer, climb(scorer, 0, scatter=False))

    def through_family(self, start: Instance) -> None:
        """One group of the setting's families of worlds. Each group has one turn."""
        groups = start.world.families(self.claim)
        self.outcome.exhausted = self.task.turn + 1 >= len(groups)
        search = FamilySearch(
            Scorer(self.confirmer, start, 0, self.chance), groups[self.task.turn % len(groups)]
        )
        self.outcome.witness = search.witness()
        self.outcome.reached = search.largest and search.largest.outline()

    def by_gradient(self, start: Instance) -> None:
        """Follows the gradient from patterns with much or little noise, each at a random length."""
        size = self._size()
        while self.meter.left > 0 and not self.outcome.witness:
            instance = self._at(start, size, self._length(tuning.GRADIENT_LENGTH)) or start
            families = iter(lambda: str(self.chance.choice(list(FAMILIES))), "")
            scorer = self._scorer(instance, patterns_along(self.claim, instance, size, families))
            logits = Breeder(scorer.space, self.chance, tuning.GRADIENT_DEPTH).random(tuning.GRADIENT_DRAWS)
            chosen = scorer.space.instance(logits[:, scorer.scores(logits).argmax()], tuning.ROUGH_ROUNDING)
            if chosen.entries() > tuning.MOST_FREE_ENTRIES or not self._ascend(
                self._scorer(chosen), self.chance.choice(tuning.GRADIENT_BLURS), tuning.GRADIENT_DEPTH
            ):
                return

    def _ascend(self, scorer: Scorer, blur: float, depth: float) -> bool:
        """A pattern is often a saddle point, so the ascent starts a little way off it."""
        allowance = max(self.meter.left, self.task.allowance / 2)
        if not gradient.affordable(scorer, allowance):
            return False
        space = scorer.space
        noise = blur * self.chance.standard_normal(space.origin.shape)
        start = space.normalised(np.maximum(space.origin, -depth) + noise, scorer.depth)
        self._record(
            scorer, climb(scorer, 0, scatter=False, start=gradient.ascended(scorer, start, allowance))
        )
        return True

    def _climbed_on(self, scorer: Scorer, result: ClimbResult) -> ClimbResult:
        """For a best constant, a witness is better the more it fails by."""
        if not (result.witness and self.goal.pinned):
            return result
        allowance = min(
            self.task.allowance / tuning.PATTERN_PART, tuning.PATTERN_GENERATIONS * generation_price(scorer)
        )
        further = climb_on(scorer, allowance, tuning.POLISHING_HEADWAY, result.parents)
        return further if further.witness else result

    def _record(self, scorer: Scorer, result: ClimbResult) -> None:
        outcome = self.outcome
        if outcome.find is None or result.score > outcome.find.score:
            outcome.find = find_of(scorer, result)
        outcome.witness = result.witness
        if result.witness and scorer.space.patterns:
            outcome.recipe = Recipe(scorer.space.patterns, result.parents)

    def sweep(self, start: Instance) -> None:
        """Every value of one whole number in turn, with the other variables as they are. Each sweep goes further."""
        claim, held = self.claim, self.goal.held
        choices = [
            each
            for each in whole_numbers(claim)
            if each not in claim.size_variables and each.name not in held
        ]
        rounds, place = divmod(self.task.turn, len(choices))
        variable = choices[place]
        first = start.domain(variable).simplest
        if len(claim.variables) > 1:
            # The other variables differ from sweep to sweep, so the small values are worth another try.
            rounds = int(self.chance.integers(rounds + 1))
        reach = tuning.SWEEP_LENGTH * 2 ** min(rounds, tuning.SWEEP_ROUNDS)
        offset = reach // 2 if rounds else 0
        while offset < reach and self.meter.left > 0 and not self.outcome.witness:
            offsets = np.arange(offset, min(offset + tuning.SWEEP_BATCH, reach))
            values = np.stack([first + offsets, first - offsets], axis=1).ravel().astype(float)
            values = values[values == start.domain(variable).clipped(values)]
            if not len(values):
                return
            scorer = self._scorer(start.with_value(variable, int(values[-1])))
            most = scorer.price.affords(2 * self.meter.left)
            if not most:
                return
            self.outcome.witness = swept(scorer, variable, values[:most])
            self.outcome.reached = start.with_value(variable, int(values[:most][-1])).outline()
            offset += len(offsets)
