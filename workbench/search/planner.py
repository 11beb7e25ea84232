"""What to try next against one link, given what has been found so far."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from workbench.check import Coverage, Reading, tightness
from workbench.domains.numbers import as_float
from workbench.search import long_range, tuning
from workbench.search.archive import Archive, Elite
from workbench.search.goals import Goal
from workbench.search.reach import Reach
from workbench.search.scoring import UNDEFINED
from workbench.search.structure import Heading
from workbench.search.tasks import Find, Kind, Outcome, Task


class Planner:
    """Shares the work among the kinds of task, and among the objectives by how informative each has been."""

    def __init__(self, goal: Goal, seed: int, value: Fraction | None = None) -> None:
        self.goal, self.seed, self.value = goal, seed, value
        self.coverage, self.reach = Coverage(), Reach()
        self.tightest: Reading | None = None
        self.obstacle = ""
        self.ceiling: int | None = None
        self._chance = np.random.default_rng([seed, goal.index])
        self._spent = dict.fromkeys(tuning.TASK_SHARES, 0.0)
        self._gainful = dict.fromkeys(tuning.TASK_SHARES, 0)
        self._issued = dict.fromkeys(tuning.TASK_SHARES, 0)
        gains: dict[Heading, list[float]] = {}
        self._archives = [
            Archive(objective, moderate, gains)
            for moderate in (False, True)
            for objective in range(len(goal.objectives))
        ]
        self._sources: dict[tuple[int, ...], tuple[Archive, Elite | None]] = {}
        self._finished: set[Kind] = long_range.KINDS - long_range.kinds_for(goal)
        self._urgent: Kind | None = None
        self._urged = self._archives[0]

    @property
    def work(self) -> float:
        """In examples. A task under way counts for its whole allowance."""
        return sum(self._spent.values())

    def next(self) -> Task:
        def turn(kind: Kind) -> float:
            if kind == self._urgent and self._spent[kind] <= self.work / 2:
                return -np.inf
            share, wait = tuning.TASK_SHARES[kind]
            return self._spent[kind] / (share * self._merit(kind)) + wait

        tasks = (
            self._task(kind) for kind in sorted(tuning.TASK_SHARES, key=turn) if kind not in self._finished
        )
        task = next(filter(None, tasks))
        self._spent[task.kind] += task.allowance
        self._issued[task.kind] += 1
        self._urgent = None
        return task

    def absorb(self, task: Task, outcome: Outcome) -> None:
        self._spent[task.kind] += outcome.meter.used - task.allowance
        self.coverage += outcome.coverage
        self.obstacle = self.obstacle or outcome.obstacle
        self.reach.add(outcome)
        if outcome.tightest:
            self.tightest = min(self.tightest or outcome.tightest, outcome.tightest, key=tightness)
        archive, parent = self._sources.pop(task.seed)
        if outcome.exhausted and task.kind in ("standard", "family"):
            self._finished.add(task.kind)
        if outcome.find and outcome.find.score > UNDEFINED and task.value == self.value:
            gain = archive.admit(task.kind, outcome.find, parent)
            self._gainful[task.kind] += gain > tuning.USEFUL_GAIN
            if gain > tuning.BIG_GAIN and outcome.find.heading and outcome.find.score == archive.record:
                self._urgent, self._urged = "grow", archive

    def lower_ceiling(self, ceiling: int) -> None:
        """From now on, only worlds with fewer steps are wanted."""
        self.ceiling, self._urgent = ceiling, None
        self._finished |= {"standard", "first", "precise", "fresh", "far", *long_range.KINDS}
        for archive in self._archives:
            archive.elites = [
                elite for elite in archive.elites if elite.find.instance.world.time_steps() < ceiling
            ]

    def retarget(self, value: Fraction, find: Find | None) -> None:
        """The pinned real has moved to a value at which the link holds, but only just on this find."""
        shift = as_float(abs(value - (self.value or 0))) or 0.0
        self.value = value
        for archive in self._archives:
            archive.lower(shift)
        if find:
            self._archives[0].lead(find)
            self._urgent, self._urged = "polish" if find.rising or not self.work else None, self._archives[0]

    def _merit(self, kind: Kind) -> float:
        """A speculative kind of task loses part of its share while it brings no gain."""
        if kind not in ("ladder", "far", "precise"):
            return 1.0
        earned = tuning.TRUSTED_TASKS + tuning.GAIN_REWARD * self._gainful[kind]
        return float(np.clip(earned / (tuning.TRUSTED_TASKS + self._issued[kind]), *tuning.MERIT_RANGE))

    def _weight(self, archive: Archive) -> float:
        """The first objective is the natural one, and is the only one that measures a pinned real."""
        if archive.objective == 0 and not archive.moderate:
            favour = tuning.PINNED_FAVOUR if self.goal.pinned else tuning.NATURAL_FAVOUR
            return archive.worth * len(self.goal.objectives) * favour
        absorbing = self.goal.absorbed(archive.objective) is not None
        return archive.worth * (tuning.UNUSUAL_DEPTH_FAVOUR if archive.moderate != absorbing else 1)

    def _task(self, kind: Kind) -> Task | None:
        seed = self.seed, self.goal.index, sum(self._issued.values())
        largest = max(tuning.LARGE_TASK, self.work / tuning.FEWEST_LARGE_TASKS)
        allowance = float(np.clip(self.work / tuning.FEWEST_TASKS, tuning.SMALLEST_TASK, largest))
        weights, elite = list(map(self._weight, self._archives)), None
        if kind == self._urgent:
            weights[self._archives.index(self._urged)] *= tuning.URGENT_FAVOUR
            allowance = min(2 * allowance, largest)
        archive = self._archives[self._drawn(weights)]
        task = Task(
            self.goal,
            kind,
            seed,
            min(allowance, tuning.FRESH_TASK),
            turn=self._issued[kind],
            value=self.value,
            ceiling=self.ceiling,
        )
        if kind == "standard":
            task = replace(task, allowance=tuning.STANDARD_TASK)
        elif kind == "first":
            archive = self._archives[self._issued[kind] % len(self._archives)]
        elif kind == "ladder":
            weights[0] *= tuning.SECOND_SEARCH_FAVOUR if self.ceiling else tuning.LADDER_FAVOUR
            archive, task = self._archives[self._drawn(weights)], replace(task, allowance=allowance)
        elif kind == "far":
            task = replace(
                task,
                allowance=max(tuning.SMALLEST_TASK, allowance * self._chance.uniform(*tuning.FAR_ALLOWANCES)),
            )
        elif kind in long_range.KINDS:
            weights[0] = tuning.NATURAL_OBJECTIVE_ODDS * sum(weights[1:])
            archive, task = self._archives[self._drawn(weights)], replace(task, allowance=allowance)
            if kind == "sweep" and archive.elites and self._issued[kind] % 2:
                task = replace(task, start=archive.elites[0].find.instance)
        elif kind != "fresh":
            pool = [
                (weight * promise**2, archive, elite)
                for weight, archive in zip(weights, self._archives, strict=True)
                for promise, elite in archive.promises(kind)
                if promise
            ]
            if not pool:
                return None
            _, archive, elite = pool[self._drawn([weight for weight, *_ in pool])]
            elite.tries[kind] += 1
            task = replace(
                task, start=elite.find.instance, score=elite.find.score, choice_bytes=elite.find.choice_bytes
            )
            task = replace(task, allowance=allowance) if kind != "precise" else task
        odds = archive.odds(elite) if kind in ("grow", "far") else {}
        self._sources[seed] = archive, elite
        return replace(
            task, objective=archive.objective, moderate=archive.moderate, record=archive.record, odds=odds
        )

    def _drawn(self, weights: list[float]) -> int:
        return int(self._chance.choice(len(weights), p=np.array(weights) / sum(weights)))
