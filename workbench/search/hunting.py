"""The search for counterexamples, from a claim to its result."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from workbench.check import LinkResult, Reading, Result, Verdict, check, refined, standard_instances, survey
from workbench.check.survey import true_on, undefined_reason
from workbench.claims import Claim
from workbench.errors import OutOfTime
from workbench.limits import seconds_left, time_limit
from workbench.reals import stages
from workbench.search import tuning
from workbench.search.effort import Effort, time_share
from workbench.search.goals import Goal
from workbench.search.planner import Planner
from workbench.search.reach import Reach
from workbench.search.shrinking import Shrinker
from workbench.search.tasks import Outcome, Task
from workbench.search.worker_pool import WorkerPool
from workbench.settings import Instance
from workbench.settings.ranges import as_partial
from workbench.wording import plural

_NEWS_SECONDS = 0.5


def hunt(
    claim: Claim,
    effort: Effort,
    *,
    links: Sequence[int] | None = None,
    until_equal: bool = False,
    given: Instance | None = None,
) -> Result:
    """Search for a counterexample to each of these links, or to all. The others come back undecided.

    `until_equal` also leaves a link alone soon after its sides are found to be equal, and not both zero.
    `given` is a partial instance: the search keeps what it has, and looks for the rest.
    """
    if claim.closed:
        return survey(claim, standard_instances(claim))
    given = as_partial(claim, given or Instance())
    if not given.missing(claim) and (given.has_world_for(claim) or not claim.has_alphabet):
        return survey(claim, [given])
    if given != Instance() or any(each.has_arrays or each.whole for each in claim.variables):
        # What does not fit the claim, or passes a limit even at its smallest, is refused before any search.
        for instance in islice(standard_instances(claim, given), 1):
            check(claim, instance, stages()[:1])
    run = _Hunt(claim, effort, range(len(claim.links)) if links is None else links, until_equal, given)
    with time_limit(effort.seconds):
        try:
            with time_share(tuning.SHRINKING_TIME):
                run.run()
        except KeyboardInterrupt:
            return replace(run.result(), interrupted=True)
        return run.result()


def shrink(reading: Reading, effort: Effort, given: Instance | None = None) -> Reading:
    """The simplest witness that can be reached from this one, keeping what `given` has."""
    if given is None and (plain := reading.instance.at(reading.place)) is not reading.instance:
        reading = check(reading.claim, plain, links=[reading.index])[0].violation or reading
    goal = Goal(reading.claim, reading.index, given=as_partial(reading.claim, given or Instance()))
    shrinker = Shrinker(goal, reading, effort)
    with time_limit(effort.seconds), suppress(OutOfTime):
        shrinker.run(gross=False)
    return refined(shrinker.simplest)


class _Hunt:
    def __init__(
        self, claim: Claim, effort: Effort, links: Sequence[int], until_equal: bool, given: Instance
    ) -> None:
        self.claim, self.effort, self.until_equal = claim, effort, until_equal
        self.planners = {index: Planner(Goal(claim, index, given=given), effort.seed) for index in links}
        self.quotas = dict.fromkeys(self.planners, float(effort.examples or math.inf))
        """For each link, the work at which it is left alone."""
        self.shrinkers: dict[int, Shrinker] = {}
        self.news_at = time.monotonic() + _NEWS_SECONDS

    def run(self) -> None:
        reserve = (
            (1 - tuning.SEARCH_TIME / tuning.SHRINKING_TIME) * seconds_left()
            if self.effort.examples is None
            else 0.0
        )
        with WorkerPool(self.effort) as pool:
            while finding := self._search(pool, reserve):
                self._shrink(*finding)

    def _search(self, pool: WorkerPool, reserve: float) -> tuple[Task, Outcome] | None:
        """Until a link falls, or falls to a smaller instance than before."""
        with time_limit(seconds_left() - reserve), suppress(OutOfTime):
            outcomes = pool.outcomes(
                self._plan, lambda task: task.ceiling == self.planners[task.goal.index].ceiling
            )
            for task, outcome in outcomes:
                planner = self.planners[task.goal.index]
                planner.absorb(task, outcome)
                if outcome.witness and (
                    planner.ceiling is None or outcome.witness.instance.world.time_steps() < planner.ceiling
                ):
                    return task, outcome
                if time.monotonic() > self.news_at:
                    self.news_at = time.monotonic() + _NEWS_SECONDS
                    self.effort.tell(self._searched())
        return None

    def _shrink(self, task: Task, outcome: Outcome) -> None:
        assert outcome.witness is not None
        index, planner = task.goal.index, self.planners[task.goal.index]
        least = task.kind == "family" and outcome.witness.instance.world.time_steps() >= tuning.LONG_HORIZON
        shrinker = Shrinker(
            task.goal,
            outcome.witness,
            self.effort,
            task.objective,
            task.moderate,
            outcome.choice_bytes,
            tuning.FAMILY_SHRINKING if least else None,
            recipe=outcome.recipe,
        )
        earlier, self.shrinkers[index] = self.shrinkers.get(index), shrinker
        if earlier:
            shrinker.offer(earlier.grossest)
        self.effort.tell(f"refuted at {outcome.witness.instance.outline().summary()}; shrinking")
        shrinker.run()
        for other, quota in self.quotas.items():
            if other not in self.shrinkers:
                self.quotas[other] = min(quota, max(tuning.GRACE, tuning.OTHER_LINKS_FACTOR * planner.work))
        simplest = shrinker.simplest.instance
        again = earlier is None and _is_unwieldy(simplest) and not task.goal.given.has_world_for(self.claim)
        planner.lower_ceiling(min(simplest.world.time_steps() // 2, tuning.SHORT_HORIZON) if again else 0)
        self.quotas[index] = planner.work + tuning.SECOND_SEARCH * again

    def _plan(self) -> Task | None:
        def wanted(planner: Planner) -> bool:
            content = (
                self.until_equal and planner.work >= tuning.EQUALITY_WORK and _is_equality(planner.tightest)
            )
            return planner.work < self.quotas[planner.goal.index] and not content

        planner = min(filter(wanted, self.planners.values()), key=lambda each: each.work, default=None)
        return planner.next() if planner else None

    def _searched(self) -> str:
        reach = Reach()
        for planner in self.planners.values():
            reach.merge(planner.reach)
        standing = (each.tightest for index, each in self.planners.items() if index not in self.shrinkers)
        closest = min(filter(None, standing), key=lambda reading: reading.slack, default=None)
        return reach.sentence() + (f"; {closeness(closest)}" if closest else "")

    def result(self) -> Result:
        links = tuple(map(self._link_result, range(len(self.claim.links))))
        return Result(self.claim, links, searched=self._searched())

    def _link_result(self, index: int) -> LinkResult:
        link, planner = self.claim.links[index], self.planners.get(index)
        if planner is None:
            return LinkResult(link, Verdict.UNDECIDED, "it was not searched")
        if shrinker := self.shrinkers.get(index):
            witness = refined(shrinker.simplest)
            grossest = witness if shrinker.grossest is shrinker.simplest else refined(shrinker.grossest)
            return LinkResult.refuted_by(witness, grossest, planner.coverage + shrinker.confirmer.coverage)
        tightest = planner.tightest and refined(planner.tightest)
        stands = tightest and not planner.coverage.mostly_undefined
        verdict = Verdict.UNREFUTED if stands else Verdict.UNDECIDED
        return LinkResult(link, verdict, standing_reason(planner), None, tightest, None, planner.coverage)


def _is_unwieldy(witness: Instance) -> bool:
    """Whether to search again for a much shorter witness of another kind, which no shrinking leads to."""
    steps, plain = witness.world.time_steps(), witness.largest_denominator() <= tuning.READABLE_DENOMINATOR
    return steps >= tuning.LONG_HORIZON if plain else steps > tuning.SHORT_HORIZON


def _is_equality(reading: Reading | None) -> bool:
    return reading is not None and 0 not in reading.left and reading.margin.lower == reading.margin.upper == 0


def closeness(reading: Reading) -> str:
    if reading.left.lower == reading.left.upper == reading.right.lower == reading.right.upper == 0:
        return "both sides were 0 wherever it was checked"
    if _is_equality(reading):
        return "at the closest, the sides were equal"
    return f"at the closest, the margin was {reading.slack:.2g} of the larger side"


def standing_reason(planner: Planner) -> str:
    coverage, scored = planner.coverage, plural(planner.reach.candidates, "candidate")
    if coverage.mostly_undefined:
        return undefined_reason(coverage)
    if planner.tightest:
        notes = [
            f"no counterexample among {scored}",
            f"{true_on(coverage)} checked exactly that met the hypotheses",
            f"{plural(coverage.undecided, 'point')} could not be decided" * bool(coverage.undecided),
        ]
        return "; ".join(filter(None, notes))
    if coverage.undecided:
        return f"{plural(coverage.undecided, 'point')} could not be decided: {planner.obstacle}; try `prove`"
    if not coverage.instances:
        return "the search ended before an instance was checked; try a larger budget"
    return (
        f"no instance met the hypotheses, among {scored} and {coverage.instances:,} checked exactly; "
        "check that they can be met, or give `verify` an instance that meets them"
    )
