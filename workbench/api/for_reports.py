"""What a report says of each claim: `verify`, and for a user's claim that only holds, a search of fixed size."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from workbench.api import deciding
from workbench.api.commands import replay
from workbench.api.findings import Finding, Findings
from workbench.api.lemmas import prove_lemmas
from workbench.api.running import (
    Outcomes,
    Progress,
    collect_findings,
    finished_before,
    start_deciding,
    with_finished,
)
from workbench.catalogue import Theorem
from workbench.catalogue.targets import Target
from workbench.check import Proof, Result
from workbench.reals import standard_environment


@contextmanager
def start_findings(
    targets: Sequence[Target], *, using: object, seed: int, jobs: int | None, progress: Progress
) -> Iterator[list[Callable[[], Findings]]]:
    """For each target, a function that waits for its findings. Later targets are decided while the first are used."""
    lemmas = standard_environment()(prove_lemmas)(using)
    decide = lemmas.given_to(partial(_decided, seed=seed))
    first_try = deciding.by_certificate_or(decide)
    if any(len(target.entries) > 1 for target in targets):
        first_try = partial(_with_proof_text, first_try)

    def with_commands(found: Findings) -> Findings:
        return replace(found, seed=seed, findings=tuple(_with_its_command(each, seed) for each in found))

    @standard_environment()
    def wait(target: Target, outcomes: Outcomes) -> Findings:
        try:
            findings = lemmas.named_in(
                collect_findings(target, outcomes, progress=progress, with_lemmas=decide)
            )
        except Exception as error:
            if isinstance(finished := finished_before(error), Findings):
                with_finished(error, with_commands(finished))
            raise
        if findings.interrupted:
            raise with_finished(KeyboardInterrupt(), findings)
        return with_commands(findings)

    with start_deciding(targets, first_try, jobs) as every:
        yield [partial(wait, *pair) for pair in zip(targets, every, strict=True)]


def _decided(theorem: Theorem, proofs: Sequence[Proof], seed: int) -> Result:
    if theorem.expected is not None:
        return deciding.verify_one(theorem, proofs, seed)
    if theorem.witness and (replayed := replay(theorem.witness)).witness:
        return replayed
    return deciding.verify_then_hunt(theorem, proofs, seed)


def _with_proof_text(decide: Callable[[Theorem], Result], theorem: Theorem) -> Result:
    """Decide, and put each proof into words, which it caches. That is cheapest in the process that checked it."""
    result = decide(theorem)
    for proof in result.proofs:
        proof.passages(alone=False)
    return result


def _with_its_command(finding: Finding, seed: int) -> Finding:
    theorem = finding.entry.item
    if theorem.expected is None and theorem.certificate:
        return replace(finding, command=("replay", theorem.certificate.name))
    if theorem.expected is None and theorem.witness and finding.result.witness:
        return replace(finding, command=("replay", theorem.witness.name))
    if theorem.expected is None and finding.result.searched:
        options = ("--examples", str(deciding.REPORT_EXAMPLES), "--seed", str(seed))
        return replace(finding, command=("hunt", str(theorem.claim), *options))
    return finding
