"""The commands, as functions.

A target is a claim (text, LaTeX or a sympy relation), a Theorem or Paper, a catalogue id, a file of claims, a
manuscript, or a saved witness or certificate. One claim gives a `Result`; several give `Findings`. `over` adds
declarations and hypotheses to it, as `--for` does.

`using` is a target or a list of them: lemmas, which are proved or replayed first and can then be cited.
`save` names a file for the witness or proof, or for several claims a folder. If an error or an interrupt ends a
command, the exception's `finished` attribute has the results so far.
"""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from sympy.logic.boolalg import Boolean

from workbench.api import deciding
from workbench.api.certificates import replay_certificate
from workbench.api.deciding import by_certificate_or
from workbench.api.findings import INTERRUPTED, Finding, Findings
from workbench.api.lemmas import Decide, UserLemmas, prove_lemmas
from workbench.api.running import Progress, collect_findings, decide_each, start_deciding, with_finished
from workbench.api.saving import Saver
from workbench.api.second_reading import tightened_in_both_readings
from workbench.catalogue import Entry, Theorem
from workbench.catalogue.targets import Target, resolve, saved_claim, whole_catalogue
from workbench.check import Result, Tightening
from workbench.claims import REALS, Claim
from workbench.claims.grammar import GREEK, plain_name
from workbench.claims.reader import UnknownName
from workbench.errors import InputError, MissingQuantity, gathered, located
from workbench.files import Table, read_table
from workbench.limits import DEFAULT_BUDGET
from workbench.processes import check_jobs
from workbench.reals import standard_environment
from workbench.settings import Instance

File = str | os.PathLike[str]
InstanceSource = Instance | Table | File


@standard_environment()
def verify(
    target: object = None,
    *,
    over: str = "",
    on: InstanceSource | Iterable[InstanceSource] = (),
    using: object = (),
    jobs: int | None = None,
    save: File | None = None,
    overwrite: bool = False,
    progress: Progress = None,
) -> Result | Findings:
    """Check on the instances `on`; without any, on the standard finite classes and by the prover.

    With no target, check the whole catalogue. `holds` speaks only of the instances that were checked.
    """
    sources = [on] if isinstance(on, Instance | dict | str | os.PathLike) else list(on)
    instances = [(_name(source, number), Instance.read(source)) for number, source in enumerate(sources, 1)]
    setting = _setting_of([each for _, each in instances])
    resolved = whole_catalogue() if target is None else resolve(target, over=over, setting=setting)
    saver = _saver(resolved, save, overwrite, sources)
    check_jobs(jobs)
    if not instances:
        return _decide_with_lemmas(prove_lemmas(using), resolved, deciding.verify_one, jobs, progress, saver)
    if using:
        raise InputError("lemmas serve a proof, and none is tried on given instances; drop --using or --on")
    if resolved.catalogued and not resolved.single:
        return _applicable(resolved, instances, progress, saver)
    findings = decide_each(
        resolved, lambda each: deciding.check_on(each.claim, instances), progress=progress, saver=saver
    )
    return _unwrapped(resolved, findings)


@standard_environment()
def hunt(
    target: object,
    *,
    over: str = "",
    on: InstanceSource | None = None,
    budget: float | None = None,
    examples: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    save: File | None = None,
    overwrite: bool = False,
    progress: Progress = None,
) -> Result | Findings:
    """Search for the simplest counterexample, for at most `budget` seconds a claim (10 by default).

    `examples` replaces the clock with a count; a seed then gives the same result for any `jobs`.
    `on` is an instance, or a part of one: the search keeps what it gives, and looks for the rest.
    """
    from workbench.search import Effort

    kept = None if on is None else Instance.read(on)
    resolved = resolve(target, over=over, setting=_setting_of([kept] if kept else []))
    if resolved.paper and budget is None and examples is None:
        examples = deciding.BRIEF_EXAMPLES
    effort = Effort(DEFAULT_BUDGET if budget is None else budget, examples, seed, jobs, scheduler, progress)

    def decide(theorem: Theorem) -> Result:
        found = deciding.hunt_one(theorem, effort)
        # A witness given as the target stands, though the search may find no other.
        given = theorem.witness if resolved.path == theorem.witness and not found.witness else None
        return replayed if given and (replayed := replay(given)).witness else found

    def decide_on(theorem: Theorem) -> Result:
        with located(_name(on or {}, 1)):
            return deciding.hunt_one(theorem, effort, kept)

    saver = _saver(resolved, save, overwrite, [on] if on else [])
    chosen = by_certificate_or(decide) if kept is None else decide_on
    return _unwrapped(resolved, decide_each(resolved, chosen, progress=progress, saver=saver))


@standard_environment()
def tighten(
    target: object,
    *,
    over: str = "",
    constant: str | None = None,
    budget: float = DEFAULT_BUDGET,
    examples: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    save: File | None = None,
    overwrite: bool = False,
    progress: Progress = None,
) -> Tightening:
    """Bracket the best value of a constant in one claim; with no constant, find the tightest instance.

    A single undeclared letter, as in `V <= c*D`, is taken as the constant.
    """
    from workbench import search

    effort = search.Effort(budget, examples, seed, jobs, scheduler, progress)
    constant = constant and plain_name(constant)
    try:
        resolved = resolve(target, constant, over=over)
    except UnknownName as error:
        if constant or error.name == "e" or not (len(error.name) == 1 or error.name in GREEK.values()):
            raise
        resolved = resolve(target, constant := error.name, over=over)
    theorem = resolved.only("tighten")
    claim = theorem.claim
    if constant is None and isinstance(target, Boolean):
        # Plain sympy symbols need no declaration, so the undeclared letter is the one with no range.
        free = [real.name for real in claim.reals if real.range == REALS]
        constant = free[0] if len(free) == 1 else None
    if any(each.name == constant and each not in claim.reals for each in claim.variables):
        raise InputError(
            f"the constant {constant} must range over an interval; "
            f"to find where a claim about n starts to hold, end it with `given n >= {constant}`"
        )
    if constant and not any(real.name == constant and real in claim.written for real in claim.reals):
        raise InputError(f"the claim has no constant {constant}")
    saver = _saver(replace(resolved, single=True), save, overwrite)
    saved = replay(theorem.certificate) if theorem.certificate else None

    def prove(stated: Claim, examples: Sequence[Instance]) -> Result:
        return saved if saved is not None and stated == claim else deciding.proof_of(stated, examples)

    run = partial(search.tighten, claim, constant, effort, prove=prove, propose=deciding.proposed_constant)
    result = tightened_in_both_readings(claim, constant, run)
    if saver:
        try:
            saver.save(resolved.entries[0].id, result)
            saver.remove_outdated()
        except InputError as error:
            raise with_finished(error, result) from None
    return result


@standard_environment()
def prove(
    target: object,
    *,
    over: str = "",
    using: object = (),
    budget: float = DEFAULT_BUDGET,
    jobs: int | None = None,
    save: File | None = None,
    overwrite: bool = False,
    progress: Progress = None,
) -> Result | Findings:
    """Prove for everything that the claim ranges over. A claim with no proof is `undecided`, or `refuted`."""
    if not 0 < budget < math.inf:
        raise InputError(f"the budget must be a positive number of seconds, not {budget}")
    resolved = resolve(target, over=over)
    saver, decide = _saver(resolved, save, overwrite), partial(deciding.prove_one, seconds=budget)
    return _decide_with_lemmas(prove_lemmas(using, budget), resolved, decide, jobs, progress, saver)


@standard_environment()
def replay(saved: File | Table, *, seconds: float = 60) -> Result:
    """Check a saved witness or certificate again, with no search. A rejected certificate is an InputError.

    So is one that takes more than `seconds` to check.
    """
    if isinstance(saved, str | os.PathLike):
        table = read_table(Path(saved))
        with located(saved):
            return replay(table, seconds=seconds)
    claim = saved_claim(saved)
    if "proof" in saved:
        return replay_certificate(claim, saved, seconds)
    return deciding.check_on(claim, [("instance", Instance.read(saved))])


def replay_all(files: Iterable[File]) -> Findings:
    """Replay several files. A file that cannot be used is an InputError, raised once the others are done."""
    findings: list[Finding] = []
    missing: dict[str, str] = {}
    errors: list[InputError] = []
    names = [os.fspath(file) for file in files]

    def so_far() -> Findings:
        unread = dict.fromkeys(names[len(findings) + len(errors) :], INTERRUPTED)
        return Findings("replay", "Saved witnesses and proofs", tuple(findings), missing=missing | unread)

    for name in names:
        try:
            result = replay(name)
            entry = Entry(name, Theorem(Path(name).name, result.claim, expected=None))
            findings.append(Finding(entry, result, ("replay", name)))
        except InputError as error:
            missing[name] = str(error)
            errors.append(error)
        except KeyboardInterrupt as interrupt:
            raise with_finished(interrupt, so_far()) from None
    if errors:
        raise with_finished(gathered(errors), so_far())
    return so_far()


def _name(source: InstanceSource, number: int) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else f"instance {number}"


def _setting_of(instances: Sequence[Instance]) -> str | None:
    settings = {each.world.setting for each in instances}
    return settings.pop() if len(settings) == 1 else None


def _saver(
    target: Target, path: File | None, overwrite: bool, sources: Iterable[InstanceSource] = ()
) -> Saver | None:
    inputs = [Path(each) for each in sources if isinstance(each, str | os.PathLike)]
    return None if path is None else Saver(target, Path(path), overwrite=overwrite, inputs=inputs)


def _decide_with_lemmas(
    lemmas: UserLemmas,
    target: Target,
    decide: Decide,
    jobs: int | None,
    progress: Progress,
    saver: Saver | None,
) -> Result | Findings:
    decide_one = lemmas.given_to(decide)
    with start_deciding([target], by_certificate_or(decide_one), jobs) as (outcomes,):
        found = collect_findings(target, outcomes, progress=progress, saver=saver, with_lemmas=decide_one)
    return _unwrapped(target, lemmas.named_in(found))


def _unwrapped(target: Target, findings: Findings) -> Result | Findings:
    return findings.findings[0].result if target.single else findings


def _applicable(
    target: Target, instances: list[tuple[str, Instance]], progress: Progress, saver: Saver | None
) -> Findings:
    """Check a paper on a user's instances: only its true entries, of their setting, whose hypotheses they meet."""

    def fitting(theorem: Theorem) -> list[tuple[str, Instance]]:
        return [(name, each) for name, each in instances if each.world.setting == theorem.claim.named_setting]

    def decide(theorem: Theorem) -> Result | None:
        if theorem.expected and fitting(theorem) and not theorem.claim.closed:
            with suppress(MissingQuantity):
                result = deciding.check_on(theorem.claim, fitting(theorem))
                if any(each.coverage.met or each.coverage.undecided for each in result.links):
                    return result
        return None

    findings = decide_each(replace(target, paper=None), decide, progress=progress, saver=saver)
    with_commands = (
        replace(each, command=(*each.command, "--on", *(name for name, _ in fitting(each.entry.item))))
        for each in findings
    )
    return replace(findings, findings=tuple(with_commands))
