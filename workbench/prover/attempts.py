"""Looking for a proof of each link of a claim, and saying why where there is none."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice

from workbench.check import Proof
from workbench.claims import Claim
from workbench.errors import InputError, LimitError, OutOfTime, OutOfWork
from workbench.limits import time_limit
from workbench.prover.certificates import step_tables
from workbench.prover.kernel.obligations import MAYBE_UNDEFINED, NotImplied
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.steps import Inference
from workbench.prover.lemmas import conclusions_of
from workbench.prover.naming import plain
from workbench.prover.replaying import examine
from workbench.prover.smt import SolverFailure
from workbench.prover.tactics.effort import ProofEffort
from workbench.prover.tactics.information.entropies import shannon_constant
from workbench.prover.tactics.matching import instances
from workbench.prover.tactics.quantities import is_basic
from workbench.prover.tactics.samples import samples
from workbench.prover.tactics.shortening import shortened
from workbench.prover.tactics.squares import without_solver
from workbench.prover.tactics.strategies import require_a_method, solve
from workbench.reals import standard_environment
from workbench.settings import FORMAT, Instance
from workbench.work import work_limit

_MOST_SUSPECTS = 8
_BRIEF_WORK = 80_000
"""The units of work that a link gets unless the attempt is thorough: a few seconds."""
_OUT_OF_WORK = "the prover reached its count of work, which `prove` does not have"
_OUT_OF_TIME = "the prover ran out of time; give it a larger --budget, or hunt for a counterexample"


@dataclass(frozen=True)
class Attempt:
    links: tuple[Proof | str, ...]
    """For each link, its proof or the reason why there is none."""
    proof: Proof | None
    """Of the whole claim, where every link is proved and one certificate can hold their steps."""
    suspects: tuple[Instance, ...] = ()
    """Instances at which the prover saw a link fail. Only the checker can confirm that."""
    stopped_at: Mapping[int, Claim] = field(default_factory=dict)
    """For a link with no proof, by its index: a simpler claim that the search needed, and could not settle."""

    @property
    def is_cut_short(self) -> bool:
        """Whether more time or work might have given a proof."""
        return any(
            isinstance(each, str) and each.startswith((_OUT_OF_TIME, _OUT_OF_WORK)) for each in self.links
        )


@standard_environment()
def prove(
    claim: Claim, seconds: float = 10.0, *, thorough: bool = True, lemmas: Sequence[Proof] = ()
) -> Attempt:
    """Try to prove that each link is defined and true for everything that the claim ranges over.

    The work is bounded by counts as well, so `seconds` may be infinite. `thorough` lifts the count that
    keeps a failed attempt short, and gives z3 a second, longer try. The steps of the `lemmas` that
    a proof cites become steps of its own certificate.
    """
    links: list[Proof | str] = []
    conclusions: list[Inference] = []
    suspects: list[Instance] = []
    stopped_at: dict[int, Claim] = {}
    own = _citable(lemmas)
    with time_limit(seconds):
        for index in range(len(claim.links)):
            effort = ProofEffort(thorough=thorough, lemmas=own)
            try:
                conclusions.append(_conclusion(claim.only(index), effort, suspects))
                links.append(_issued(claim.only(index), conclusions[-1:]))
            except OutOfTime:
                links.append(_OUT_OF_TIME)
            except (Unproved, InputError, SolverFailure) as error:
                links.append(str(error))
            if isinstance(links[-1], str) and (left := Context().run(_simplest_open_goal, effort)):
                stopped_at[index] = left
    proofs = [each for each in links if isinstance(each, Proof)]
    if len(proofs) < len(links):
        return Attempt(tuple(links), None, tuple(suspects), stopped_at)
    try:
        # Every step has been checked, so joining them is cheap. A fresh context has no time limit to stop it.
        whole = proofs[0] if len(proofs) == 1 else Context().run(_issued, claim, conclusions)
    except LimitError:
        whole = None
    return Attempt(tuple(links), whole)


def might_help(lemmas: Sequence[Proof], claim: Claim, left: Sequence[Claim]) -> bool:
    """Whether one of them matches the claim, or what a search for its proof has left."""
    own = _citable(lemmas)
    with suppress(Unproved, InputError):
        goals = [*(plain(claim.only(index)) for index in range(len(claim.links))), *left]
        return bool(own) and any(not is_basic(goal) or instances(own, goal) for goal in goals)
    return False


def _citable(lemmas: Sequence[Proof]) -> list[Inference]:
    return [step for each in lemmas if each.theorem for step in conclusions_of(each.certificate)]


def _simplest_open_goal(effort: ProofEffort) -> Claim | None:
    """Of those with the fewest variables, the one that is nearest to the claim."""
    return min(
        effort.open_subgoals(), key=lambda goal: (goal.has_alphabet, len(goal.variables)), default=None
    )


@standard_environment()
def best_constant(claim: Claim, constant: str, direction: int) -> Fraction | None:
    """The hardest value at which the claim is of Shannon type, if there is one. It still has to be proved there.

    `direction` is 1 if larger values are easier, and -1 if smaller ones are.
    """
    try:
        return shannon_constant(claim, constant, direction)
    except (Unproved, InputError):
        return None


def _issued(claim: Claim, conclusions: Sequence[Inference]) -> Proof:
    """A proof comes from its certificate's text, so that what is saved is sure to replay."""
    return examine({"format": FORMAT, "claim": str(claim), "proof": step_tables(conclusions)})[0]


def _conclusion(claim: Claim, effort: ProofEffort, suspects: list[Instance]) -> Inference:
    """The last step of a proof. Where there is none, any failing points are added to `suspects`."""
    goal = plain(claim)
    require_a_method(goal)
    found = None
    try:
        with work_limit(math.inf if effort.thorough else _BRIEF_WORK):
            found = solve(effort, goal)
    except OutOfWork:
        effort.obstacle = Unproved(_OUT_OF_WORK)
    finally:
        # A fresh context has no time limit, so points that were paid for are kept when time runs out.
        if found is None:
            suspects += Context().run(list, islice(_suspects(claim, goal, effort), _MOST_SUSPECTS))
    if found is None:
        raise Unproved(_reason(goal, effort))
    return without_solver(shortened(found))


def _suspects(claim: Claim, goal: Claim, effort: ProofEffort) -> Iterator[Instance]:
    """The failing points of the goal, and of any piece of it that has the same variables."""
    names = {inner.name: own.name for inner, own in zip(goal.variables, claim.variables, strict=True)}
    for point in [*samples(goal).failing(goal.links[0]), *effort.failing]:
        if {*point.reals, *point.distributions} == names.keys() and bool(point.world) == goal.has_alphabet:
            reals = {names[name]: value for name, value in point.reals.items()}
            distributions = {names[name]: row for name, row in point.distributions.items()}
            yield Instance.read({**point.world, "reals": reals, "distributions": distributions})


def _reason(claim: Claim, effort: ProofEffort) -> str:
    obstacle = effort.obstacle
    if claim.random_variables and obstacle:
        return str(obstacle)
    if samples(claim).undefined(claim.links[0]) or (is_basic(claim) and str(obstacle) == MAYBE_UNDEFINED):
        return f"{MAYBE_UNDEFINED}, as 0/0 and inf - inf are; rule such points out with `given`"
    if samples(claim).refute(claim.links[0]):
        return "it seems to fail at a point that the prover sampled; hunt for a counterexample"
    if not is_basic(claim):
        return (
            "the prover has no method for it: it found no invariant, or could not use a hypothesis; "
            "hunt for a counterexample"
        )
    if isinstance(obstacle, NotImplied) and obstacle.gave_up:
        return f"{obstacle}; try a chain with a simpler middle term, or hunt for a counterexample"
    if obstacle and not isinstance(obstacle, NotImplied):
        return f"{obstacle}; hunt for a counterexample, or verify it on instances"
    return "it does not follow from the lemmas, which does not make it false; hunt for a counterexample"
