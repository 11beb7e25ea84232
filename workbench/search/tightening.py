"""The best constant of a claim, bracketed by a witness on one side and a proof on the other."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from workbench.check import (
    Reading,
    Result,
    Sweep,
    Tightening,
    Verdict,
    refined,
    standard_instances,
    tightness,
)
from workbench.check.brackets import decimal
from workbench.check.constant_range import ConstantRange, rational_beyond
from workbench.claims import Claim, Node, RealVariable, as_node
from workbench.domains.numbers import moves
from workbench.errors import InputError
from workbench.limits import seconds_left, time_limit
from workbench.search import growth, tuning
from workbench.search.bracket_reasons import explained
from workbench.search.confirming import Confirmer
from workbench.search.direction import Turn, distant_turns, turns
from workbench.search.effort import Effort, Meter, time_share
from workbench.search.goals import Goal
from workbench.search.guessing import closed_form, nearby_rationals
from workbench.search.hunting import closeness, hunt
from workbench.search.planner import Planner
from workbench.search.reach import Reach
from workbench.search.shrinking import Shrinker
from workbench.search.tasks import Find, Task
from workbench.search.thresholds import Axis, pushed
from workbench.search.worker_pool import WorkerPool
from workbench.settings import Instance

Prover = Callable[[Claim, Sequence[Instance]], Result]
"""From a claim, and instances that may meet its hypotheses, to what the prover and the checker make of it."""
Proposer = Callable[[Claim, str, int], Fraction | None]
"""From a claim, its constant and the sign of the easier values, to the hardest value that may well be provable."""

SHOWN_DIGITS = 7
_TOO_SOON = "it was interrupted before a bound was found"
_CLOSED = Fraction(1, 10**6)
"""Ends that differ by this share close a bracket."""


class _Proved(NamedTuple):
    value: Node
    outer: Fraction
    """A rational that is at least as easy."""
    result: Result


def tighten(
    claim: Claim, constant: str | None, effort: Effort, *, prove: Prover, propose: Proposer | None = None
) -> Tightening:
    """Bracket the best value of one of the claim's reals. With no constant, find the tightest instance."""
    with time_limit(effort.seconds), np.errstate(all="ignore"):
        if constant is None:
            return _tightest(claim, effort, prove)
        real = next((each for each in claim.reals if each.name == constant), None)
        if real is None:
            raise InputError(f"the claim has no constant {constant}")
        if moves(real.low, real.high):
            raise InputError(f"the range of the constant {constant} must not depend on other variables")
        return _Bracketing(claim, real, effort, prove, propose).result()


def _within(effort: Effort, share: float) -> Effort:
    return effort if effort.examples else replace(effort, budget=max(share * seconds_left(), 1e-3))


def _tightest(claim: Claim, effort: Effort, prove: Prover) -> Tightening:
    result = hunt(claim, _within(effort, tuning.TIGHTEST_HUNT_TIME), until_equal=True)
    readings = filter(None, (each.tightest for each in result.links))
    reading = result.witness or min(readings, key=tightness, default=None)
    stands = not result.exit_code
    found = Tightening(
        claim,
        None,
        Verdict.UNREFUTED if stands else Verdict.UNDECIDED,
        closeness(reading) if reading and stands else result.reason,
        witness=reading,
        searched=result.searched,
        interrupted=result.interrupted,
    )
    if reading is None or reading.fails or result.interrupted:
        return found
    try:
        with time_share(tuning.BRACKETING_TIME):
            tried = prove(claim, [reading.instance])
            if tried.witness:
                return replace(found, reason=tried.reason, witness=tried.witness)
            return replace(found, proved=tried if tried.proof else None)
    except KeyboardInterrupt:
        return replace(found, interrupted=True)
    return found


class _Bracketing:
    """Moves the bound with ever better witnesses, and tries to prove the claim just past it."""

    axis: Axis

    def __init__(
        self, claim: Claim, constant: RealVariable, effort: Effort, prove: Prover, propose: Proposer | None
    ) -> None:
        self.claim, self.constant, self.effort, self.prove = claim, constant, effort, prove
        self.propose = propose
        self.name = constant.name
        self.goals = [Goal(claim, index, self.name) for index in range(len(claim.links))]
        self.planners: list[Planner] = []
        self.witnesses: list[Reading] = []
        """Witnesses against ever easier values."""
        self.proved: _Proved | None = None
        self.unproved: set[Node] = set()
        self.allowed = ConstantRange(claim, self.name)
        self.oriented = False
        """Whether some instance showed which way helps. If none did, up is assumed."""
        self.interrupted = False

    def result(self) -> Tightening:
        blank = Tightening(self.claim, self.name, Verdict.UNDECIDED, "the budget ran out; try a larger one")
        first = hunt(self.claim, _within(self.effort, tuning.FIRST_HUNT_TIME))
        blank = replace(blank, searched=first.searched, interrupted=first.interrupted)
        if first.witness is None or first.interrupted:
            anywhere = f"no value of {self.name} was found at which the claim fails: "
            reason = _TOO_SOON if first.witness else anywhere + first.reason
            stands = first.verdict is Verdict.UNREFUTED
            return replace(blank, otherwise=Verdict.UNREFUTED if stands else Verdict.UNDECIDED, reason=reason)
        try:
            with time_share(tuning.BRACKETING_TIME):
                if refusal := self._orient(first.witness):
                    return replace(blank, reason=refusal, witness=first.witness)
                self._narrow()
            return self._summary(blank) if self.witnesses else blank
        except KeyboardInterrupt:
            self.interrupted = True
            blank = replace(blank, reason=_TOO_SOON, interrupted=True)
            return self._summary(blank) if self.witnesses else blank

    def _orient(self, witness: Reading) -> str | None:
        """Sets the axis and the first witness, or says why there is no best constant to seek."""
        samples = [witness.instance, *islice(standard_instances(self.claim), *tuning.DIRECTION_SAMPLES)]
        found = turns(self.claim, self.constant, samples, self.effort.seed)
        found = found or distant_turns(witness, self.constant)
        self.oriented = bool(found)
        positive = [turn for turn in found if turn.positive]
        only_positive = len(_signs(found)) > 1 and len(_signs(positive)) == 1 and not self.allowed.end(-1)
        found = positive if only_positive else found
        if len(_signs(found)) > 1:
            up, down = (next(turn for turn in found if turn.sign == sign) for sign in (1, -1))
            return (
                f"the claim is not monotone in {self.name}: one instance fails near {up.fails:.3g} and holds near "
                f"{up.holds:.3g}, and one holds near {down.holds:.3g} and fails near {down.fails:.3g}; give "
                f"{self.name} a range on which it is, as in `for {self.name} in [0, 1]: ...`"
            )
        sign = found[0].sign if found else 1
        self.axis = Axis(self.allowed, sign, only_positive)
        if only_positive and self.axis.value(witness) <= 0:
            start = Fraction(decimal(Fraction(found[0].fails), -sign, 2))
            self._aim(start)
        else:
            self._advance(witness, None)
        return None

    def _confirmer(self, index: int) -> Confirmer:
        return Confirmer(self.goals[index], Meter())

    def _aim(self, value: Fraction) -> None:
        self.planners = [Planner(goal, self.effort.seed, value) for goal in self.goals]

    def _advance(self, witness: Reading, find: Find | None) -> None:
        self.witnesses.append(witness := pushed(self._confirmer(witness.index), self.axis, witness))
        target = self.axis.after(self.bound)
        if not self.planners:
            self._aim(target)
        for planner in self.planners:
            own = planner.goal.index == witness.index
            start = replace(
                find or Find(witness.instance, 0), instance=witness.instance, score=tuning.RETARGETED_SCORE
            )
            planner.retarget(target, start if own else None)

    @property
    def bound(self) -> Fraction:
        return self.axis.value(self.witnesses[-1])

    @property
    def finished(self) -> bool:
        """Whether the bracket is closed, or the bound has nowhere left to go."""
        if not self.witnesses:
            return False
        if self.proved and abs(self.proved.outer - self.bound) <= _CLOSED * abs(self.bound):
            return True
        return self._at_the_end or growth.has_run_away(self.axis, self.witnesses[-1])

    @property
    def _at_the_end(self) -> bool:
        further = self.axis.after(self.bound)
        return further == self.bound or not self.allowed.admits(further)

    def _narrow(self) -> None:
        search, proof, second_search, second_proof = tuning.NARROWING_TIMES
        with WorkerPool(self.effort) as pool:
            with time_share(search):
                self._search(pool, until_settled=True)
            with time_share(proof):
                self._prove()
            with time_share(second_search):
                self._search(pool, until_settled=False)
        with time_share(second_proof):
            self._prove()

    def _search(self, pool: WorkerPool, until_settled: bool) -> None:
        def work() -> float:
            return sum(planner.work for planner in self.planners)

        def plan() -> Task | None:
            settled = until_settled and work() > advanced_at + tuning.SETTLED_WORK
            if settled or self.finished or work() >= (self.effort.examples or np.inf):
                return None
            return min(self.planners, key=lambda planner: planner.work).next()

        advanced_at = work()
        for task, outcome in pool.outcomes(plan):
            self.planners[task.goal.index].absorb(task, outcome)
            if witness := outcome.witness:
                before = self.bound if self.witnesses else None
                if before is not None and task.value != self.planners[0].value:
                    moved = self.axis.at(witness.instance, self.axis.after(before))
                    if not (again := self._confirmer(witness.index).violation(moved)):
                        continue
                    witness = again
                self._advance(witness, outcome.find)
                if before is None or abs(self.bound - before) > _CLOSED * abs(before):
                    advanced_at = work()
                    self.effort.tell(
                        f"{self.name} = {decimal(self.bound, -self.axis.sign, SHOWN_DIGITS)} fails"
                    )

    def _prove(self) -> None:
        """The prover's proposal, the guessed closed form, then rationals, by bisection on their distance."""
        if not self.witnesses or self.finished:
            return
        if self.propose and not self.unproved:
            with time_share(tuning.PROPOSAL_TIME):
                if (proposed := self.propose(self.claim, self.name, self.axis.sign)) is not None:
                    self._proves(as_node(proposed), 1)
        guess = closed_form(self.bound, self.axis.sign)
        if guess is not None and self._proves(guess, tuning.GUESS_TIME):
            return
        values = nearby_rationals(self.bound, self.axis.sign)
        middle = 1
        while values:
            proved = self._proves(as_node(values[middle]), tuning.RATIONAL_TIME)
            values = values[:middle] if proved else values[middle + 1 :]
            middle = len(values) // 2

    def _proves(self, value: Node, share: float) -> bool:
        """Whether the claim is proved at this value or at a harder one. A witness met on the way is kept."""
        axis, outer = self.axis, rational_beyond(value, self.axis.sign)
        if outer is None:
            return False
        if self.proved and not axis.easier(self.proved.outer, outer):
            return True
        if value in self.unproved or axis.clipped(outer) != outer or not axis.easier(outer, self.bound):
            return False
        self.effort.tell(f"trying to prove the claim at {self.name} = {value}")
        self.unproved.add(value)
        with time_share(share):
            examples = [self.witnesses[0].instance.without([self.name])]
            tried = self.prove(self.claim.fixing({self.name: value}), examples)
            if tried.proof:
                self.proved = _Proved(value, outer, tried)
                return True
            if (found := tried.witness) and (
                moved := self._confirmer(found.index).violation(axis.at(found.instance, outer))
            ):
                self._advance(moved, None)
        return False

    def _simplified(self, easier: Reading, value: Fraction) -> Reading | None:
        """A simple witness against this value, from one against an easier value."""
        goal = self.goals[easier.index]
        witness = self._confirmer(easier.index).violation(self.axis.at(easier.instance, value))
        if witness is None:
            return None
        shrinker = Shrinker(goal, witness, self.effort, allowance=tuning.SIMPLIFYING_WORK)
        with time_share(0 if self.interrupted else tuning.SIMPLIFYING_TIME):
            shrinker.run(gross=False)
        return refined(shrinker.simplest)

    def _summary(self, blank: Tightening) -> Tightening:
        axis, reach = self.axis, Reach()
        for planner in self.planners:
            reach.merge(planner.reach)
        result = replace(
            blank,
            seeks="least" if axis.sign > 0 else "greatest",
            witness=self.witnesses[-1],
            searched=reach.sentence(),
            interrupted=self.interrupted,
        )
        if self.proved:
            result = replace(result, proved_at=self.proved.value, proved=self.proved.result)
        result = self._swept(result)
        if result.verdict is not Verdict.REFUTED and not self.interrupted:
            with time_share(tuning.EVIDENCE_TIME):
                bounded = result.lower is not None or result.upper is not None
                if not self.proved and (self.oriented or bounded):
                    result = replace(
                        result, growth=growth.evidence(axis, self.witnesses, reach, self._simplified)
                    )
                result = replace(result, guess=self._guess(result, reach))
        return explained(result, oriented=self.oriented, only_positive=axis.positive)

    def _swept(self, result: Tightening) -> Tightening:
        """With the values that its witness rules out, and a simpler witness where that does as well."""
        axis, last = self.axis, self.witnesses[-1]
        with time_share(tuning.SWEEP_TIME):
            result = replace(result, sweeps=(Sweep(last, self.name, -axis.sign),))
        with time_share(tuning.SIMPLE_SWEEP_TIME):
            shown = Fraction(decimal(self.bound, -axis.sign, SHOWN_DIGITS))
            if simple := self._simplified(last, shown):
                harder = Sweep(simple, self.name, -axis.sign)
                if harder.complete or not any(each.complete for each in result.sweeps):
                    result = replace(result, witness=simple, sweeps=(harder,))
        if self._at_the_end and not self.proved:
            with time_share(tuning.TWO_WAY_SWEEP_TIME):
                for witness in filter(None, (result.witness, last)):
                    sweeps = (Sweep(witness, self.name, way) for way in (axis.sign, -axis.sign))
                    both = tuple(takewhile(lambda each: each.complete, sweeps))
                    if len(both) == 2:
                        return replace(result, witness=witness, sweeps=both)
        return result

    def _guess(self, result: Tightening, reach: Reach) -> str | None:
        """None where larger instances gave a better bound, as still larger ones may, unless a proof stops them."""
        bounded = any(each.complete for each in result.sweeps)
        if result.growth or result.witness is None or not bounded:
            return None
        guess = closed_form(self.bound, self.axis.sign)
        if guess is None or result.closed:
            return None if guess is None else str(guess)
        value = rational_beyond(guess, self.axis.sign)
        if value is None or not self.allowed.admits(value):
            return None
        levelled = growth.was_searched_past(result.witness, reach)
        return (
            str(guess)
            if levelled or growth.size_is_irrelevant(self.axis, result.witness, self._simplified)
            else None
        )


def _signs(found: list[Turn]) -> set[int]:
    return {turn.sign for turn in found}
