"""From a certificate to a proof: each step goes to the kernel, and the theorems of the links are joined."""

from __future__ import annotations

from workbench.check import Proof
from workbench.errors import InputError, LimitError, OutOfTime, located
from workbench.fields import read_keys
from workbench.files import Table
from workbench.limits import checkpoint, time_limit
from workbench.proved import ProvedClaim
from workbench.prover.certificates import checked, read_claim, read_step
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.steps import Inference
from workbench.prover.kernel.theorems import conjoin
from workbench.prover.lemmas import lemma, stating, theorem_of
from workbench.prover.smt import SolverFailure
from workbench.prover.wording import CertificateAccount
from workbench.settings import FORMAT

_MOST_SECONDS = 60


def replay(certificate: Table, seconds: float = _MOST_SECONDS) -> Proof:
    """Check a certificate, with no tactic. InputError: it is malformed, or it does not prove its claim."""
    try:
        with time_limit(seconds):
            return examine(certificate)[0]
    except OutOfTime:
        checkpoint()
        raise LimitError(f"checking the certificate takes more than the limit of {seconds:g} s") from None
    except SolverFailure as failure:
        raise InputError(f"the certificate could not be checked: {failure}") from None


def examine(certificate: Table) -> tuple[Proof, list[Inference]]:
    """The proof, and the step that states each link."""
    read_keys(certificate, optional=("format", "claim", "proof"))
    if checked(certificate.get("format"), int, "format") != FORMAT:
        raise InputError(f"this version reads certificates of format {FORMAT}")
    claim = read_claim(checked(certificate.get("claim"), str, "claim"))
    steps: list[Inference] = []
    for number, table in enumerate(checked(certificate.get("proof"), list, "proof"), 1):
        checkpoint()
        with located(f"step {number}"):
            steps.append(read_step(checked(table, dict, "a step"), steps, lemma))
    conclusions = [stating(claim.only(index), steps) for index in range(len(claim.links))]
    theorems: dict[Inference, ProvedClaim] = {}
    for number, step in enumerate(steps, 1):
        try:
            theorem_of(step, theorems)
        except Unproved as error:
            raise InputError(f"the certificate is rejected at step {number}: {error}") from None
    theorem = conjoin(claim, [theorems[step] for step in conclusions])
    return Proof(claim, theorem, CertificateAccount(claim, certificate), certificate), conclusions
