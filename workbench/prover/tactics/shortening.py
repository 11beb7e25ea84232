"""A finished proof with fewer steps, where a few more tries find one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from workbench.claims import Claim
from workbench.errors import InputError, OutOfTime
from workbench.limits import seconds_left, time_limit
from workbench.prover.certificates import in_order, through
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules import Derivative
from workbench.prover.kernel.rules.algebra import ALGEBRA
from workbench.prover.kernel.steps import Inference
from workbench.prover.tactics.deriving import failure
from workbench.prover.tactics.forms import real_claim
from workbench.prover.tactics.slopes import touching

_MOST_TRIES = 30


def shortened(proof: Inference) -> Inference:
    """It leaves half the time that there is for checking the certificate."""
    with time_limit(seconds_left() / 2), suppress(OutOfTime):
        return _Shortener().shortened(proof)
    return proof


def _length(proof: Inference) -> int:
    return len(in_order([proof]))


class _Shortener:
    def __init__(self) -> None:
        self.tries = 0
        self.done: dict[Claim, Inference] = {}

    def shortened(self, step: Inference) -> Inference:
        if not step.uses:
            return step
        if step.claim not in self.done:
            own = self._shortest(step)
            uses = tuple(replace(use, source=self.shortened(use.source)) for use in own.uses)
            self.done[step.claim] = replace(own, uses=uses)
        return self.done[step.claim]

    def _shortest(self, step: Inference) -> Inference:
        if step.claim.has_alphabet or step.rule != ALGEBRA or step.squares:
            return step
        with suppress(Unproved, InputError):
            for other in _by_one_derivative(step):
                if self._is_valid(other):
                    return other
        for use in reversed(step.uses if len(step.uses) > 1 else ()):
            inner = use.source.uses if use.source.rule == ALGEBRA and not use.over else ()
            others = tuple(each for each in step.uses if each != use)
            direct = [through(use, each) for each in inner if not each.over]
            for uses in dict.fromkeys([others, (*others, *direct)]):
                shorter = replace(step, uses=tuple(dict.fromkeys(uses)), solver=False)
                if _length(shorter) < _length(step) and self._is_valid(shorter):
                    step = shorter
                    break
        return step

    def _is_valid(self, step: Inference) -> bool:
        self.tries += 1
        return self.tries <= _MOST_TRIES and not failure(step)


def _by_one_derivative(step: Inference) -> Iterator[Inference]:
    """For a claim about one real: from a point at which its sides are equal."""
    claim = step.claim
    if len(claim.variables) == len(claim.reals) == len(claim.links) == 1 and step.goal.rel_op in ("<=", ">="):
        small, large = step.goal.ascending
        for start in touching(real_claim(large - small >= 0, (), claim.reals)):
            yield Inference(claim, Derivative(claim.reals[0], start))
