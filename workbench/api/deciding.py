"""One claim to one result: how the checker, the prover and the search take turns."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from contextvars import Context
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.api.certificates import replay_certificate
from workbench.catalogue import Theorem
from workbench.check import (
    LinkResult,
    Proof,
    Result,
    Survey,
    Verdict,
    can_screen,
    completions,
    is_simple,
    refutation,
    screened_laws,
    standard_instances,
    survey,
)
from workbench.claims import VECTORS, Claim
from workbench.errors import InputError, OutOfTime, located
from workbench.files import read_table
from workbench.limits import time_limit
from workbench.reals import Exact
from workbench.settings import Instance
from workbench.settings.ranges import as_partial

if TYPE_CHECKING:
    from workbench.prover import Attempt
    from workbench.search import Effort

# The effort of the short searches inside `verify` and `prove`: a count, so that they are reproducible.
BRIEF_EXAMPLES = 200
REPORT_EXAMPLES = 1000
_FIRST_LOOK = 12
# Shares of a hunt's budget.
_PROVER_SHARE = 0.35
_QUICK_PROOF, _QUICK_SEARCH, _LONG_PROOF = 0.1, 0.2, 0.6
_FEW_VARIABLES = 6


def own_instances(theorem: Theorem) -> Iterator[Instance]:
    """The theorem's saved witness and its own instances, each completed with values for the claim's variables."""
    sources = [
        *([theorem.witness] if theorem.witness else []),
        *(theorem.instances() if theorem.instances else []),
    ]
    for source in sources:
        yield from filled(theorem.claim, Instance.read(source))


def known_instances(theorem: Theorem) -> Iterator[Instance]:
    """The theorem's own instances, then the standard ones."""
    yield from own_instances(theorem)
    if theorem.standard:
        yield from standard_instances(theorem.claim)


def filled(claim: Claim, instance: Instance) -> Iterable[Instance]:
    """The instance, ready for the checker. A setting's instance that gives no variables gets standard values for them.

    One that gives some must give all, except for whole numbers that the lengths of its arrays determine.
    """
    bare = instance.world.setting != VECTORS and not (instance.own_values or instance.joint)
    return completions(claim, instance) if bare else [as_partial(claim, instance)]


def check_on(claim: Claim, instances: Sequence[tuple[str, Instance]]) -> Result:
    """Check the claim on these instances. Each comes with a name, for error messages."""
    gathered = Survey(claim)
    for name, instance in instances:
        with located(name):
            for each in filled(claim, instance):
                gathered.add(each)
    return gathered.result()


def verify_one(theorem: Theorem, lemmas: Sequence[Proof] = (), seed: int = 0) -> Result:
    """The checker on the known instances, then the prover. Their work is counted, so no clock affects the verdict."""
    result, _ = _verified(theorem, Survey(theorem.claim), lemmas, seed)
    return with_twin(theorem, result)


def by_certificate_or(decide: Callable[[Theorem], Result]) -> Callable[[Theorem], Result]:
    """`decide`, except that a theorem with a saved certificate is replayed.

    No clock limits the replay, so that a slow machine gives the same verdict.
    """

    def replayed(theorem: Theorem, certificate: Path) -> Result:
        table = read_table(certificate)
        with located(certificate):
            proved = replay_certificate(theorem.claim, table, math.inf)
        return _cross_checked(theorem, proved)

    return lambda each: replayed(each, each.certificate) if each.certificate else decide(each)


def _cross_checked(theorem: Theorem, proved: Result) -> Result:
    """A replayed proof, with the checker run on the known instances too: a guard that does not rest on the kernel."""
    example = proved.links[0].example
    instances = chain([example.instance] if example else [], known_instances(theorem))
    checked = survey(theorem.claim, instances)
    return with_twin(theorem, checked.with_proofs([each.proof for each in proved.links], proved.proof))


def verify_then_hunt(theorem: Theorem, lemmas: Sequence[Proof], seed: int) -> Result:
    """`verify_one`, and then a search of fixed size if the claim only holds on the instances checked."""
    from workbench.search import Effort

    result, attempt = _verified(theorem, Survey(theorem.claim), lemmas, seed)
    if result.verdict is Verdict.HOLDS:
        result = _hunted(result, attempt, Effort(examples=REPORT_EXAMPLES, seed=seed, jobs=1))
    return with_twin(theorem, result)


def prove_one(theorem: Theorem, lemmas: Sequence[Proof], seconds: float) -> Result:
    """Try to prove the theorem within this time. A link that is neither proved nor refuted is undecided."""
    gathered = Survey(theorem.claim)
    reasons: Sequence[object]
    with time_limit(seconds):
        try:
            result, attempt = _verified(theorem, gathered, lemmas, 0, thorough=True)
            reasons = attempt.links if attempt else [None] * len(result.links)
        except OutOfTime:
            result = gathered.result()
            reasons = [f"the budget of {seconds:g} s ran out; try a larger one"] * len(result.links)
    links = tuple(map(_undecided_unless_settled, result.links, reasons))
    return with_twin(theorem, replace(result, links=links))


def hunt_one(theorem: Theorem, effort: Effort, on: Instance | None = None) -> Result:
    """Share the budget between a look at a few instances, the prover and the search. A saved witness is not used.

    `on` is a partial instance, which every candidate keeps. The prover, which speaks of all instances, is then left
    out.
    """
    claim, start = theorem.claim, time.monotonic()
    if claim.closed:
        return verify_one(theorem)

    def left() -> float:
        return effort.budget - (time.monotonic() - start)

    first_look, attempt, in_turns = (
        Survey(claim),
        None,
        effort.examples is None and _is_low_dimensional(claim),
    )
    with time_limit(effort.seconds * (_QUICK_PROOF if in_turns else _PROVER_SHARE)), suppress(OutOfTime):
        # A claim that fails at a glance need not wait for the prover to start.
        first = islice(standard_instances(claim, on), _FIRST_LOOK)
        if not any(all(tally.violation for tally in first_look.add(each)) for each in first) and on is None:
            attempt = _attempt(first_look, thorough=effort.examples is None and not in_turns)
    result = _with_proofs(first_look.result(), attempt)
    if in_turns and on is None and not result.witness and (attempt is None or attempt.is_cut_short):
        result = _hunted(result, attempt, replace(effort, budget=effort.budget * _QUICK_SEARCH))
        if not (result.witness or result.interrupted):
            result, attempt = _after_a_long_attempt(result, min(left(), effort.budget * _LONG_PROOF))
            effort = replace(effort, seed=effort.seed + 1)
    if not (result.verdict is Verdict.PROVED or result.interrupted or (result.searched and result.witness)):
        remaining = max(left(), effort.budget * (_QUICK_PROOF if result.searched else 0.5))
        result = _hunted(result, attempt, replace(effort, budget=remaining), on)
    if on is not None:
        return replace(result, searched=result.searched and f"with what was given kept, {result.searched}")
    return result if result.interrupted else with_twin(theorem, result)


def _is_low_dimensional(claim: Claim) -> bool:
    """Whether it is about a few reals and distributions, so that a search finds little after its first seconds."""
    plain = {*claim.reals, *claim.distributions} == set(claim.variables)
    return claim.setting == VECTORS and plain and len(claim.variables) <= _FEW_VARIABLES


def _after_a_long_attempt(searched: Result, seconds: float) -> tuple[Result, Attempt | None]:
    gathered = Survey(searched.claim)
    try:
        with time_limit(seconds):
            attempt = _attempt(gathered, thorough=True)
    except KeyboardInterrupt:
        return replace(searched, interrupted=True), None
    seen = gathered.result()
    return (seen if seen.witness else _with_proofs(searched, attempt)), attempt


def proof_of(claim: Claim, examples: Sequence[Instance]) -> Result:
    """Try to prove the claim, checking only enough instances to find one that meets the hypotheses."""
    if claim.closed:
        return survey(claim, [Instance()])
    gathered = Survey(claim)
    attempt = _attempt(gathered)
    if attempt.proof:
        instances = chain(examples, standard_instances(claim))
        if not any(any(tally.tightest for tally in gathered.add(each)) for each in instances):
            if (searched := _searched_if_unmet(gathered.result(), 0)).interrupted:
                raise KeyboardInterrupt
            return _with_proofs(searched, attempt)
    return _with_proofs(gathered.result(), attempt)


def proposed_constant(claim: Claim, constant: str, direction: int) -> Fraction | None:
    """For a claim about entropies, the best constant that the prover's linear programme suggests."""
    if not claim.random_variables:
        return None
    from workbench.prover import best_constant

    return best_constant(claim, constant, direction)


def _verified(
    theorem: Theorem, gathered: Survey, lemmas: Sequence[Proof], seed: int, *, thorough: bool = False
) -> tuple[Result, Attempt | None]:
    """Check the known instances, try the prover, and shrink any witness. Returns the result and the prover's attempt.

    `gathered` keeps what the checker has seen, should time run out. Where floats can screen small laws, a thorough
    attempt checks the standard instances only if the claim stays open.
    """
    from workbench.theories import has_theory

    screened = theorem.standard and can_screen(theorem.claim)
    put_off = screened and thorough
    for instance in own_instances(theorem) if put_off else known_instances(theorem):
        gathered.add(instance)
    if theorem.claim.closed:
        return gathered.result(), None
    if screened:
        _add_screened(gathered)
    # A setting with no theory has no proofs, and only a thorough attempt is asked to say why.
    worth_trying = not gathered.refutes_every_link and (thorough or has_theory(theorem.claim.setting))
    attempt = _attempt(gathered, lemmas, thorough=thorough) if worth_trying else None
    result = gathered.result()
    if (proved := _with_proofs(result, attempt)).proof:
        return proved, attempt
    if screened and not all(each.verdict.conclusive for each in proved.links):
        _add_screened(gathered, many=True)
        for instance in (
            standard_instances(theorem.claim) if put_off and not gathered.refutes_every_link else ()
        ):
            gathered.add(instance)
        result = gathered.result()
    if result.witness and not theorem.witness and not (screened and is_simple(result.witness)):
        result = replace(result, links=tuple(_shrunk(each, _brief_effort(seed)) for each in result.links))
    result = _with_proofs(_searched_if_unmet(result, seed), attempt)
    return _with_stops(result, attempt), attempt


def _add_screened(gathered: Survey, *, many: bool = False) -> None:
    # The laws are small and are chosen for their ties, which only exact values settle.
    for instance in screened_laws(gathered.claim, many=many):
        gathered.add(instance, [Exact()])


def _searched_if_unmet(result: Result, seed: int) -> Result:
    """Where no instance met the hypotheses, the result of a short search for one."""
    if result.claim.closed or any(each.coverage.met for each in result.links):
        return result
    from workbench.search import hunt

    return hunt(result.claim, _brief_effort(seed))


def _hunted(known: Result, attempt: Attempt | None, effort: Effort, on: Instance | None = None) -> Result:
    """Search on the links that are not proved, and merge what is found with what is `known`."""
    from workbench.search import hunt

    still_open = [index for index, each in enumerate(known.links) if each.verdict is not Verdict.PROVED]
    found = hunt(known.claim, effort, links=still_open, given=on)

    def better(seen: LinkResult, searched: LinkResult) -> LinkResult:
        if seen.proof or searched.witness:
            return seen if seen.proof else searched
        if seen.witness:
            return (
                seen if found.interrupted else _shrunk(seen, replace(effort, budget=effort.budget / 10), on)
            )
        # The search steers away from undefined points, so its own count makes too little of them.
        undefined = seen.coverage.mostly_undefined and searched.coverage.undefined
        return seen if undefined else searched

    return _with_proofs(replace(found, links=tuple(map(better, known.links, found.links))), attempt)


def _brief_effort(seed: int) -> Effort:
    from workbench.search import Effort

    return Effort(examples=BRIEF_EXAMPLES, seed=seed, jobs=1)


def _shrunk(link: LinkResult, effort: Effort, on: Instance | None = None) -> LinkResult:
    if link.witness is None:
        return link
    from workbench.search import shrink

    return LinkResult.refuted_by(
        shrink(link.witness, effort, on), link.grossest or link.witness, link.coverage
    )


def _attempt(gathered: Survey, lemmas: Sequence[Proof] = (), *, thorough: bool = False) -> Attempt:
    """Run the prover under the time limit in force. Points at which it saw the claim fail go to the checker."""
    from workbench.prover import prove

    attempt = prove(gathered.claim, math.inf, thorough=thorough, lemmas=lemmas)
    # A fresh context has no time limit: a point that was paid for is checked also when time has run out.
    Context().run(_add_witnesses, gathered, attempt.suspects)
    return attempt


def _add_witnesses(gathered: Survey, suspects: Iterable[Instance]) -> None:
    """Add only the suspects that do refute the claim. The others would skew the count of undefined points."""
    for instance in suspects:
        with suppress(InputError):
            if refutation(gathered.claim, instance):
                gathered.add(instance)


def _with_proofs(result: Result, attempt: Attempt | None) -> Result:
    if attempt is None:
        return result
    return result.with_proofs(
        [None if isinstance(each, str) else each for each in attempt.links], attempt.proof
    )


def _with_stops(result: Result, attempt: Attempt | None) -> Result:
    stops = attempt.stopped_at if attempt else {}
    links = (
        each if each.verdict.conclusive else replace(each, stopped_at=stops.get(index))
        for index, each in enumerate(result.links)
    )
    return replace(result, links=tuple(links))


def _undecided_unless_settled(link: LinkResult, reason: object) -> LinkResult:
    """For `prove`, a link that is neither proved nor refuted is undecided."""
    unmet = link.coverage.instances and not link.coverage.met
    if (
        link.verdict.conclusive
        or unmet
        or (link.verdict is Verdict.UNDECIDED and not isinstance(reason, str))
    ):
        return link
    reason = (
        reason if isinstance(reason, str) else "its links were proved, but not the whole; try a larger budget"
    )
    return replace(link, otherwise=Verdict.UNDECIDED, reason=reason)


def with_twin(theorem: Theorem, result: Result) -> Result:
    """Mark the result if the theorem's instances fail to refute its twin, a false and slightly stronger statement.

    Such instances are too weak to test the theorem.
    """
    twin = theorem.twin_claim
    if twin is None or result.exit_code:
        return result
    instances = known_instances(Theorem("Twin", twin, instances=theorem.instances, standard=theorem.standard))
    refuted = any(refutation(twin, instance) for instance in instances)
    return result if refuted else replace(result, unrefuted_twin=twin)
