"""From any witness to a simple one, and to a gross one."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from workbench.check import Reading
from workbench.errors import LimitError
from workbench.search import costs, seeds, structure, tuning
from workbench.search.climbing import climb, climb_on, generation_price
from workbench.search.confirming import Confirmer
from workbench.search.effort import Effort, Meter, time_share
from workbench.search.goals import Goal
from workbench.search.law_scans import smallest_witnesses
from workbench.search.rational_search import RationalSearch
from workbench.search.resizing import Resizer
from workbench.search.scoring import Scorer
from workbench.search.space import Space, deepest
from workbench.search.tasks import Recipe
from workbench.settings import Instance
from workbench.settings.laws import relabelled_laws


class Shrinker:
    """Looks for the simplest witness, in the order of `Instance.simplicity`, and for the one that fails by the most.

    Each stage proposes instances, and one is kept only if the checker confirms it and it is better. So `simplest` and
    `grossest` are witnesses at every moment, and a run may be stopped at any. Whole numbers are lowered first, then
    the structure is cut, with a new climb in each smaller one, and then the numbers are made plain.

    `objective`, `moderate`, `choice_bytes` and `recipe` say how the witness was found, as in `Task` and `Outcome`.
    """

    def __init__(
        self,
        goal: Goal,
        witness: Reading,
        effort: Effort,
        objective: int = 0,
        moderate: bool = False,
        choice_bytes: bytes = b"",
        allowance: float | None = None,
        recipe: Recipe | None = None,
    ) -> None:
        self.goal, self.objective, self.moderate, self.choice_bytes = goal, objective, moderate, choice_bytes
        self.simplest = self.grossest = witness
        self.chance = np.random.default_rng([effort.seed, goal.index, 0, 0])
        if allowance is None:
            allowance = tuning.SHRINKING_ALLOWANCE * (
                tuning.RESIZING_FACTOR if witness.instance.integers else 1
            )
        self.meter = Meter(allowance, timed=effort.examples is None)
        self.confirmer = Confirmer(goal, self.meter)
        self.resizer = Resizer(self.confirmer, objective, self.chance, recipe)
        self._tried: dict[tuple[int, ...], list[Instance]] = {}
        """What has been to the checker, by its simplicity."""
        self._unseen_by_floats: dict[tuple[int, ...], bool] = {}
        """For each witness that has been the simplest, by its simplicity."""

    def run(self, *, gross: bool = True) -> None:
        """The numbers are made plain before the structure shrinks too, in case time runs out."""
        with np.errstate(all="ignore"):
            self._round_off()
            with time_share(tuning.STRUCTURE_TIME):
                self._take(self.resizer.smaller(self.simplest, tuning.RESIZING_SHARE * self.meter.left))
                self._scan_small_laws()
                self._replay_choices()
                if costs.checking(self.goal.claim, self.simplest.instance) > tuning.CHEAP_CHECK:
                    self._simplify_structure(keep_steps=True)
                self._simplify_structure()
            self._tidy_arrays()
            self._simplify_numbers()
            # Plain numbers may show a symbol, a model or an entry to be idle.
            if self._simplify_structure(climbing=False):
                self._simplify_numbers()
            self._relabel()
            if self.simplest.instance.joint:
                # Fewer values may leave a size too large.
                self._take(self.resizer.smaller(self.simplest, tuning.LEAST_TIDYING))
            if gross:
                self._find_grossest()

    def offer(self, witness: Reading | None) -> bool:
        """Keeps it where it is the grossest or the simplest so far, and says whether it is the simplest."""
        if witness is None:
            return False
        self.grossest = min(self.grossest, witness, key=lambda each: (round(each.slack, 12), _order(each)))
        simpler = _order(witness) < _order(self.simplest)
        self.simplest = witness if simpler else self.simplest
        return simpler

    def _take(self, witnesses: Iterable[Reading]) -> None:
        with suppress(LimitError):
            for witness in witnesses:
                self.offer(witness)

    def _tidy_arrays(self) -> None:
        self._round_off()
        for tidy in (self.resizer.regular, self.resizer.rescaled):
            self._take(tidy(self.simplest, max(self.meter.left / tuning.TIDYING_PART, tuning.LEAST_TIDYING)))

    def _scan_small_laws(self) -> None:
        if self.simplest.instance.joint and not self.goal.given.joint:
            allowance = self.meter.left / tuning.SCANNING_PART
            self._take(
                smallest_witnesses(self.confirmer, self.simplest, self.objective, self.chance, allowance)
            )

    def _relabel(self) -> None:
        """Gives the random variables their plainest values."""
        claim = self.goal.claim
        while not self.goal.given.joint and any(
            map(self._try, relabelled_laws(claim, self.simplest.instance))
        ):
            pass

    def _smaller(self, *, sizes_too: bool = False) -> Iterator[Instance]:
        neighbours = structure.smaller if sizes_too else structure.smaller_worlds
        return filter(self.goal.keeps_given, neighbours(self.goal.claim, self.simplest.instance))

    def _try(self, instance: Instance) -> bool:
        """Whether it is a simpler witness, which is then kept."""
        order = instance.simplicity()
        if order >= _order(self.simplest) or instance in self._tried.setdefault(order, []):
            return False
        witness = self.confirmer.violation(instance)
        self._tried[order].append(instance)
        return self.offer(witness)

    def _space(self, instance: Instance | None = None) -> Space:
        """With the whole numbers held, since the resizer moves those."""
        instance = instance or self.simplest.instance
        return self.goal.space(instance, instance.integers)

    def _scorer(self, instance: Instance, objective: int, precise: bool) -> Scorer:
        return Scorer(self.confirmer, instance, objective, self.chance, precise, held=instance.integers)

    def _is_long(self) -> bool:
        """Whether its arrays have too many entries to move one by one."""
        instance = self.simplest.instance
        return instance.entries() > tuning.MOST_EVOLVED_COORDINATES and bool(
            instance.integers or instance.arrays
        )

    def _beyond_floats(self) -> bool:
        """Whether floats cannot see that the simplest witness is one, and it is no mere equality or tie."""
        order = _order(self.simplest)
        if order not in self._unseen_by_floats:
            self._unseen_by_floats[order] = self._floats_miss_simplest()
        return self._unseen_by_floats[order]

    def _floats_miss_simplest(self) -> bool:
        scorer = self._scorer(self.simplest.instance, self.objective, False)
        origin = scorer.space.origin
        if deepest(origin) < -tuning.FLOAT_DEPTH:
            return True
        plain = self.simplest.instance.largest_denominator() <= tuning.READABLE_DENOMINATOR
        if plain or not self.simplest.slack or not scorer.batched:
            return False
        nudged = origin + tuning.NUDGE_SPREAD * self.chance.standard_normal((len(origin), tuning.NUDGES))
        nudged[:, :1] = origin
        parts = nudged[:, :1], nudged[:, 1:]
        return not any((scorer.audited(each, scorer.scores(each, "plain")) > 0).any() for each in parts)

    def _round_off(self, instance: Instance | None = None) -> bool:
        """Whether some rounding of this instance, or of the simplest witness, is a simpler witness."""
        space = self._space(instance)
        return any(self._try(space.instance(space.origin[:, 0], tolerance)) for tolerance in tuning.ROUNDINGS)

    def _replay_choices(self) -> None:
        """Hypothesis's own way to shrink, for a setting that offers no smaller neighbours."""
        end = self.meter.used + self.meter.left / 2
        instance = self.simplest.instance
        constant = instance.reals[self.goal.pinned] if self.goal.pinned else None
        shrunk = bool(self.choice_bytes) and not (instance.integers or instance.joint or any(self._smaller()))
        while shrunk:
            shrunk = False
            for choice_bytes in seeds.reduced(self.choice_bytes):
                self.meter.spend(costs.REPLAY)
                if self.meter.used > end:
                    return
                pair = seeds.drawn(self.goal, choice_bytes, self.chance)
                if pair and self._try(self.goal.pinned_at(pair[0], constant)):
                    self.choice_bytes, shrunk = pair[1], True
                    break

    def _simplify_structure(self, *, climbing: bool = True, keep_steps: bool = False) -> bool:
        """Takes the first smaller neighbour that fails, as it is or after a climb, until none does.

        A shape gets only a few climbs, and those that failed at a longer horizon count among them.
        `keep_steps` leaves the horizon alone: what else a large witness can shed makes it cheaper.
        """
        start = self.simplest
        climbed, resisted = list[structure.Shape](), list[structure.Shape]()
        share = tuning.SAME_HORIZON_SHARE if keep_steps else tuning.MAIN_SHARE
        end = self.meter.used + (share * self.meter.left if climbing else tuning.CUTTING)
        precise = climbing and self._beyond_floats()
        least_steps = start.instance.world.time_steps() if keep_steps else 0
        most_tries = tuning.MODERATE_SHAPE_TRIES if self.moderate else tuning.SHAPE_TRIES

        def fails(instance: Instance) -> bool:
            if self.meter.used > end or instance.world.time_steps() < least_steps:
                return False
            if self._try(instance):
                return True
            shape = structure.shape(instance)
            tries = climbed.count(shape)
            if not climbing or tries + _longer_than(instance, resisted) >= most_tries:
                return False
            with suppress(LimitError):
                # A second try takes the first objective, in case the witness's own misleads here.
                objective = 0 if tries == 1 and not self.moderate else self.objective
                scorer = self._scorer(instance, objective, precise)
                scorer.depth = tuning.MODERATE_DEPTH if self.moderate else scorer.depth
                full = tuning.NEIGHBOUR_GENERATIONS * generation_price(scorer)
                allowance = min(full, (end - self.meter.used) / tuning.FEWEST_NEIGHBOURS)
                climbed.extend([shape] * (most_tries if allowance > tuning.DEAR_CLIMB else 1))
                if self.offer(climb(scorer, allowance, scatter=allowance < tuning.DEAR_CLIMB).witness):
                    return True
                resisted.append(shape)
            return False

        while any(map(fails, self._smaller(sizes_too=not climbing))):
            pass
        return self.simplest is not start

    def _simplify_numbers(self) -> None:
        self._round_off()
        self._relabel()
        instance = self.simplest.instance
        if instance.integers and instance.entries() > tuning.MOST_ROUNDED_SINGLY:
            # Moving single entries would only spoil a pattern.
            self._take(self.resizer.plainer_numbers(self.simplest, tuning.LEAST_TIDYING))
            return
        if self._is_long():
            return
        precise = self._beyond_floats()
        if not precise:
            self._avoid_tiny_numbers()
        else:
            while self.meter.left > 0 and any(map(self._try, self._less_extreme())):
                pass
            precise = self._beyond_floats()
        scorer = self._scorer(self.simplest.instance, self.objective, precise)
        if deepest(scorer.space.origin) < -2 * tuning.FLOAT_DEPTH:
            return
        allowance = max(self.meter.left, tuning.LEAST_TIDYING) / (tuning.TIDYING_PART if precise else 1)
        centres = scorer.start
        if scorer.space.rows and not precise:
            # The further inside the failing region, the coarser the rounding that stays in it.
            full = tuning.INWARD_GENERATIONS * generation_price(scorer)
            optimum = climb_on(
                scorer, min((1 - tuning.MAIN_SHARE) * allowance, full), patience=tuning.INWARD_PATIENCE
            )
            centres = np.concatenate([centres, optimum.parents], axis=1)
            scorer = self._scorer(self.simplest.instance, self.objective, precise)
        for witness in RationalSearch(scorer, centres).simpler(
            self.simplest, tuning.PLAIN_PATIENCE, tuning.MAIN_SHARE * allowance
        ):
            self.offer(witness)

    def _avoid_tiny_numbers(self) -> None:
        """Looks afresh for a witness with no number as small as the smallest so far."""
        for share in tuning.RAISED_FLOORS:
            while (
                depth := -deepest(self._space().origin) * share
            ) > tuning.MODERATE_DEPTH and self.meter.left > tuning.FLOOR_RESERVE:
                scorer = self._scorer(self.simplest.instance, self.objective, False)
                scorer.depth = depth
                witness = climb(
                    scorer,
                    tuning.FLOOR_CLIMB,
                    scatter=scorer.price(tuning.SMALL_BATCH) < tuning.DEAR_BATCH / 2,
                ).witness
                if witness is None or not self._round_off(witness.instance):
                    break

    def _less_extreme(self) -> Iterator[Instance]:
        """The simplest witness with all its rows, or one of them, less extreme."""
        space = self._space()
        logits = space.origin[:, 0]
        for rows in (space.row_of >= 0, *(space.row_of == row for row in range(space.rows))):
            for factor in tuning.FLATTENINGS:
                flatter = np.where(rows & np.isfinite(logits), logits * factor, logits)
                yield from (space.instance(flatter, tolerance) for tolerance in tuning.FLAT_ROUNDINGS)

    def _find_grossest(self) -> None:
        """The grossest witness is for reading too, so it has plain numbers, none much smaller than need be."""
        met, self.grossest = self.grossest, self.simplest
        if self.simplest.slack <= -1 or self._is_long() or self._beyond_floats():
            return
        scorer = self._scorer(self.simplest.instance, 0, False)
        depth = scorer.depth = max(
            tuning.READABLE_DEPTH, -tuning.GROSS_DEEPENING * deepest(scorer.space.origin)
        )
        optima = (
            [climb_on(scorer, tuning.GROSS_CLIMB, patience=tuning.INWARD_PATIENCE).witness]
            if scorer.space.rows
            else []
        )
        for gross in filter(None, [*optima, met]):
            space = self._space(gross.instance)
            logits = space.normalised(space.origin, depth)[:, 0]
            for tolerance in (
                tuning.COARSE_ROUNDINGS if gross.slack < (1 + tuning.GROSS_STEP) * self.grossest.slack else ()
            ):
                self.offer(found := self.confirmer.violation(space.instance(logits, tolerance)))
                if found and found.slack <= (1 - tuning.GROSS_STEP) * gross.slack:
                    break


def _longer_than(instance: Instance, shapes: Iterable[structure.Shape]) -> int:
    """How many of the shapes differ from that of a long instance only by a longer horizon."""
    at, own = instance.world.horizon_measure, structure.shape(instance)
    if at is None or own[at] < tuning.SHORT_HORIZON:
        return 0
    return sum(each[at] > own[at] and (*each[:at], own[at], *each[at + 1 :]) == own for each in shapes)


def _order(witness: Reading) -> tuple[int, ...]:
    return witness.instance.simplicity()
