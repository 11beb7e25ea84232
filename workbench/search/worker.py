"""Performing one task."""

import math
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from workbench.check import Reading, standard_instances, tightness
from workbench.errors import LimitError, OutOfTime
from workbench.limits import time_limit
from workbench.search import costs, seeds, structure, tuning
from workbench.search.climbing import ClimbResult, climb, climb_on
from workbench.search.confirming import Confirmer
from workbench.search.effort import Meter
from workbench.search.law_scans import LawScan, drawn_family
from workbench.search.long_range import KINDS, LongRange
from workbench.search.rational_search import RationalSearch
from workbench.search.scoring import BARRED, BLANK, Scorer, distance
from workbench.search.structure import Heading
from workbench.search.structure_chooser import SURELY, StructureChooser
from workbench.search.tasks import Outcome, Task, find_of
from workbench.settings import Instance

_ONE_AT_A_TIME = threading.Lock()
"""A Dask worker may have threads, and the tasks of one claim share its Hypothesis strategy."""


def perform(task: Task) -> Outcome:
    with time_limit(task.seconds), _ONE_AT_A_TIME:
        worker = _Worker(task)
        with np.errstate(all="ignore"), suppress(OutOfTime, LimitError):
            worker.work()
    confirmer = worker.confirmer
    tightest = min(confirmer.passes, key=tightness, default=None)
    return replace(
        worker.outcome, coverage=confirmer.coverage, tightest=tightest, obstacle=confirmer.obstacle
    )


class _Worker:
    def __init__(self, task: Task) -> None:
        self.task, self.claim = task, task.goal.claim
        self.chance = np.random.default_rng(task.seed)
        self.meter = Meter(task.allowance, timed=task.seconds < math.inf)
        self.confirmer = Confirmer(task.goal, self.meter)
        self.chooser = StructureChooser(task, self.chance, self.meter)
        self.outcome = Outcome(self.meter)

    def work(self) -> None:
        task = self.task
        self.meter.spend(costs.TASK)
        if task.kind == "standard":
            self._standard()
        elif task.kind == "scan":
            self._scan()
        elif task.kind in KINDS:
            self._long_range()
        elif task.start is None:
            self._fresh()
        elif task.kind == "grow":
            self._grow(task.start)
        elif task.choice_bytes and task.kind == "polish" and self.chance.random() < tuning.CHOICE_WALK_SHARE:
            self._walk_choices(task.start, task.choice_bytes)
        else:
            self._climb(task.start, scatter=False, choice_bytes=task.choice_bytes)

    def _pinned(self, instance: Instance) -> Instance:
        return self.task.goal.pinned_at(instance, self.task.value)

    def _scorer(self, instance: Instance) -> Scorer:
        precise = self.task.kind == "precise"
        return Scorer(self.confirmer, self._pinned(instance), self.task.objective, self.chance, precise)

    def _standard(self) -> None:
        skip = self.task.turn * tuning.STANDARD_CHUNK
        chunk = list(
            islice(standard_instances(self.claim, self.task.goal.given), skip, skip + tuning.STANDARD_CHUNK)
        )
        self.outcome.exhausted = len(chunk) < tuning.STANDARD_CHUNK
        for instance in chunk:
            self.meter.spend(0, candidates=1)
            if witness := self.confirmer.violation(self._pinned(instance)):
                self.outcome.witness = witness
                return

    def _draws(self, choice_bytes: bytes = b"") -> Iterator[tuple[Instance, bytes]]:
        while self.meter.left > 0:
            self.meter.spend(costs.DRAW)
            if pair := seeds.drawn(self.task.goal, seeds.mutated(choice_bytes, self.chance), self.chance):
                yield pair

    def _starts(self, simplest: bool) -> Iterator[tuple[Instance, bytes]]:
        """Random instances with their choices, after the simplest if that is asked for."""
        first = [seeds.drawn(self.task.goal, seeds.SIMPLEST, self.chance)] if simplest else []
        return chain(filter(None, first), self._draws())

    def _fresh(self) -> None:
        simplest = self.task.kind in ("first", "ladder") or (
            self.task.kind == "far" and self.chance.random() < tuning.FAR_FROM_SIMPLEST_SHARE
        )
        for instance, choice_bytes in self._starts(simplest):
            if not self.chooser.wanted(instance):
                continue
            if self.task.kind in ("far", "ladder"):
                further, heading = (
                    self.chooser.far_from(instance)
                    if self.task.kind == "far"
                    else self.chooser.along_ladder(instance)
                )
                self._climb(further, scatter=True, heading=heading)
                self._go_on(self.task.record)
            elif self._scorer(instance).batched:
                self._climb(instance, scatter=True)
            else:
                self._walk_choices(instance, choice_bytes)
            return

    def _long_range(self) -> None:
        task, tasks = self.task, LongRange(self.task, self.confirmer, self.chance, self.outcome)
        method = {
            "pattern": tasks.along_pattern,
            "gradient": tasks.by_gradient,
            "sweep": tasks.sweep,
            "greedy": tasks.greedily,
            "family": tasks.through_family,
        }[task.kind]
        simplest = self.chance.random() < tuning.SIMPLEST_START_SHARE or (
            task.kind == "pattern" and task.turn < tuning.FIRST_SIZE_TURNS
        )
        for instance, _ in islice(self._starts(simplest), 1):
            method(self._pinned(task.start or instance))

    def _scan(self) -> None:
        """The best law with equally likely points, and then a climb with its probabilities set free."""
        for instance, _ in islice(self._draws(), 1):
            laws = drawn_family(self.confirmer, instance, self.task.turn, self.chance)
            scan = LawScan(self.confirmer, self._pinned(instance), laws, self.task.objective, self.chance)
            witness = next(scan.witnesses(self.meter.left / 2), None)
            if witness and not self.task.goal.pinned:
                self.outcome.witness = witness
            else:
                self._climb(witness.instance if witness else scan.best, scatter=False)
                self.outcome.witness = self.outcome.witness or witness

    def _grow(self, start: Instance) -> None:
        moved = self.chooser.neighbour(start, self.task.odds)
        self.outcome.exhausted = moved is None
        if moved is not None:
            heading: Heading | None = structure.heading(start, moved)
            # Some witnesses need two things at once, such as a third model and a fourth symbol.
            leaps = self.chance.random() < tuning.LEAP_SHARE
            for _ in range(leaps * self.chance.integers(1, 3)):
                moved, heading = self.chooser.neighbour(moved, self.task.odds) or moved, None
            self._climb(
                moved,
                scatter=leaps or self.task.moderate or self.chance.random() < tuning.SCATTER_SHARE,
                heading=heading,
            )
            self._go_on(self.task.score)

    def _go_on(self, before: float) -> None:
        """Further along the same heading, for as long as each step closes a fair share of the distance."""
        while (find := self.outcome.find) and find.heading and not self.outcome.witness:
            if not find.score - before > tuning.FAIR_GAIN * distance(before) > tuning.LEAST_STEP:
                return
            further = self.chooser.neighbour(find.instance, {find.heading: SURELY})
            if further is None or not structure.keeps(
                find.heading, structure.heading(find.instance, further)
            ):
                if distance(find.score) < find.score - before:
                    beyond = self.chooser.beyond(find.instance, find.heading)
                    self.outcome.witness = self.confirmer.first_violation(beyond)
                return
            before = find.score
            self._climb(further, scatter=False, heading=find.heading)
            if not self.outcome.witness and self.outcome.find.score <= before:
                self.outcome.find = find

    def _walk_choices(self, instance: Instance, choice_bytes: bytes) -> None:
        """For a setting that scores its instances singly: a walk on the choices that Hypothesis makes."""
        scorer = self._scorer(instance)
        best, idle = scorer.score_of(self._pinned(instance)), 0
        while self.meter.left > self.task.allowance / tuning.CLIMBING_PART and idle < tuning.WALK_PATIENCE:
            if best > 0 and (witness := self.confirmer.violation(self._pinned(instance))):
                self.outcome.witness, self.outcome.choice_bytes = witness, choice_bytes
                return
            best = min(best, 0)
            wander = (
                best <= BLANK and self.chance.random() < tuning.BLANK_WANDERING_SHARE
            ) or self.chance.random() < tuning.WANDERING_SHARE
            for other, other_choice_bytes in islice(self._draws(b"" if wander else choice_bytes), 1):
                self.meter.spend(scorer.price(1), 1)
                score = scorer.score_of(self._pinned(other))
                idle = 0 if score > best else idle + 1
                if score >= best:
                    best, instance, choice_bytes = score, other, other_choice_bytes
        self._climb(instance, scatter=False, choice_bytes=choice_bytes)

    def _climb(
        self, start: Instance, *, scatter: bool, heading: Heading | None = None, choice_bytes: bytes = b""
    ) -> None:
        scorer = self._scorer(start)
        if self.task.moderate:
            scorer.depth = tuning.MODERATE_DEPTH
        polishing = self.task.kind in ("polish", "precise")
        anchor = (
            scatter
            and not self.task.moderate
            and self.chance.random() < tuning.ANCHORED_SHARES.get(self.task.kind, tuning.ANCHORED_SHARE)
        )
        optimum = climb(
            scorer,
            self.meter.left,
            scatter=scatter,
            headway=tuning.POLISHING_HEADWAY if polishing else tuning.HEADWAY,
            anchor=anchor,
        )
        if optimum.witness and self.task.goal.pinned:
            scorer = Scorer(self.confirmer, optimum.witness.instance, 0, self.chance, scorer.precise)
            further = climb_on(
                scorer, max(self.meter.left, self.task.allowance / 2), headway=tuning.CONSTANT_HEADWAY
            )
            optimum = replace(further, witness=further.witness or optimum.witness)
        self.outcome.find = find_of(scorer, optimum, heading, choice_bytes)
        self.outcome.witness, self.outcome.choice_bytes = optimum.witness, choice_bytes
        if optimum.witness is None and optimum.score > BARRED:
            self.outcome.witness = self._read(scorer, optimum)

    def _read(self, scorer: Scorer, optimum: ClimbResult) -> Reading | None:
        """The checker reads the optimum, and any plain instance near it at which the sides may be equal."""
        if (
            costs.checking(self.claim, scorer.space.template) > tuning.CHEAP_CHECK
            and optimum.score <= self.task.record
        ):
            return None
        tolerance = float(np.clip(abs(optimum.score) / tuning.READING_CLEARANCE, *tuning.READING_ROUNDINGS))
        if witness := self.confirmer.violation(scorer.space.instance(optimum.parents[:, 0], tolerance)):
            return witness
        if scorer.batched and (
            self.task.kind == "first"
            or (optimum.score > -tuning.NEARLY_EQUAL and self.chance.random() < tuning.EQUALITY_SHARE)
        ):
            return RationalSearch(scorer, optimum.parents, touching=True).first(rounds=1)
        return None
