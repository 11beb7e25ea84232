"""Deciding each claim of a target, so that whatever stops the run, the finished results survive."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from itertools import groupby
from typing import TypeVar

from workbench.api.findings import INTERRUPTED, Finding, Findings
from workbench.api.lemmas import Decide, citable
from workbench.api.saving import Saver
from workbench.api.second_reading import checked_against_second_reading, in_both_readings
from workbench.catalogue import Theorem
from workbench.catalogue.targets import Target
from workbench.check import Proof, Result, Tightening
from workbench.errors import InputError, gathered, located
from workbench.processes import check_jobs, in_batches

Progress = Callable[[str], None] | None
Outcomes = Iterator[tuple[int, Future[Result | None]]]
"""Each claim's position in its target, with its result or error, as soon as it is decided."""
Stop = TypeVar("Stop", bound=BaseException)


def decide_each(
    target: Target,
    decide: Callable[[Theorem], Result | None],
    *,
    progress: Progress = None,
    saver: Saver | None = None,
) -> Findings:
    """One claim after another, in this process. `decide` gives None for a claim that does not apply."""
    with start_deciding([target], decide, 1) as (outcomes,):
        return collect_findings(target, outcomes, progress=progress, saver=saver)


@contextmanager
def start_deciding(
    targets: Sequence[Target], decide: Callable[[Theorem], Result | None], jobs: int | None
) -> Iterator[list[Outcomes]]:
    """Start deciding the targets' claims, and give an iterator of outcomes for each target.

    All share one pool of workers, which goes on with later targets while the caller reads the first.
    """
    check_jobs(jobs)
    work, found = partial(in_both_readings, decide), list[Outcomes]()
    with ExitStack() as pools:
        for portable, group in groupby(targets, lambda target: target.portable):
            batches = [[entry.item for entry in target.entries] for target in group]
            found += pools.enter_context(in_batches(work, batches, jobs if portable else 1))
        yield found


def collect_findings(
    target: Target,
    outcomes: Outcomes,
    *,
    progress: Progress = None,
    saver: Saver | None = None,
    with_lemmas: Decide | None = None,
) -> Findings:
    """Wait for a target's outcomes, save each, and return them as findings.

    An error in one claim is raised once the others are done. That error, or an interrupt, carries their results.
    `with_lemmas` gives a second try to each of a user's claims that stays open, with the proofs of the claims
    before it. So no verdict depends on the number of processes.
    """
    results: dict[int, Result | None] = {}
    errors: dict[str, Exception] = dict(target.refused)
    theorems = [entry.item for entry in target.entries]
    try:
        for position, outcome in outcomes:
            entry = target.entries[position]
            try:
                with nullcontext() if target.single else located(target.place(entry)):
                    results[position] = result = outcome.result()
                if saver and result is not None:
                    saver.save(entry.id, result)
            except Exception as error:
                errors[entry.id] = error
            if (result := results.get(position)) is not None and result.interrupted:
                break
            if progress and not target.single:
                progress(f"{len(results)} of {len(theorems)} done: {entry.id}")
        if with_lemmas and not target.catalogued:
            for position, result in _second_tries(theorems, results, with_lemmas):
                results[position] = result
                if saver:
                    saver.save(target.entries[position].id, result)
        findings = _findings(target, results, errors)
        if saver and not findings.interrupted:
            saver.remove_outdated()
    except (KeyboardInterrupt, InputError) as stop:
        with_finished(stop, results.get(0) if target.single else _findings(target, results, errors))
        raise
    if errors:
        raise with_finished(gathered(list(errors.values())), results.get(0) if target.single else findings)
    return findings


def _second_tries(
    theorems: Sequence[Theorem], results: Mapping[int, Result | None], decide: Decide
) -> Iterator[tuple[int, Result]]:
    """Retry each open claim with the proofs before it, and yield the positions and results that improve."""
    finished = {position: result for position, result in sorted(results.items()) if result is not None}
    proofs: list[Proof] = []
    for position, result in () if any(each.interrupted for each in finished.values()) else finished.items():
        if proofs and not result.verdict.conclusive:
            from workbench.prover import might_help

            if might_help(
                proofs, result.claim, [each.stopped_at for each in result.links if each.stopped_at]
            ):
                again = decide(theorems[position], tuple(proofs))
                if again.proof or len(again.proofs) > len(result.proofs):
                    result = checked_against_second_reading(result.claim, again)
                    yield position, result
        proofs += citable([result])


def with_finished(stop: Stop, finished: Findings | Result | Tightening | None) -> Stop:
    """The exception, with the results so far as its `finished` attribute."""
    vars(stop)["finished"] = finished
    return stop


def finished_before(stop: BaseException) -> Findings | Result | Tightening | None:
    """What a command had found when this error or interrupt ended it."""
    return getattr(stop, "finished", None)


def _findings(target: Target, results: dict[int, Result | None], errors: dict[str, Exception]) -> Findings:
    found, missing = [], {entry_id: str(error) for entry_id, error in target.refused.items()}
    for position, entry in enumerate(target.entries):
        if position not in results:
            missing[entry.id] = _cause(errors[entry.id]) if entry.id in errors else INTERRUPTED
        elif (result := results[position]) is not None:
            found.append(
                Finding(entry, result, ("verify", entry.id if target.catalogued else str(result.claim)))
            )
    return Findings(
        target.name, target.title, tuple(found), target.paper, catalogued=target.catalogued, missing=missing
    )


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"internal error: {type(error).__name__}: {error}"
