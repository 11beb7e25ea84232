"""Replaying a saved proof. It comes with an instance that meets the hypotheses, which shows that it is not vacuous."""

from workbench.check import Result, survey
from workbench.check.proofs import BY_EVALUATION
from workbench.claims import Claim
from workbench.errors import InputError, located
from workbench.files import Table
from workbench.settings import Instance


def replay_certificate(claim: Claim, table: Table, seconds: float = 60) -> Result:
    """The proved result of the claim. InputError: the certificate does not prove it."""
    if claim.closed and table["proof"] == BY_EVALUATION:
        result = survey(claim, [Instance()])
        if result.proof is None:
            raise InputError(f"the certificate is rejected: {result.reason}")
        return result
    from workbench.prover import replay

    proof = replay({key: value for key, value in table.items() if key != "example"}, seconds)
    with located("example"):
        if not isinstance(table.get("example"), dict):
            raise InputError("the certificate is rejected: it has no instance that meets the hypotheses")
        checked = survey(claim, [Instance.read(table["example"])])
    if proof.claim != claim:
        raise InputError(f"the certificate is rejected: it proves {proof.claim}")
    result = checked.with_proofs([proof] * len(claim.links), proof)
    if result.proof is None:
        raise InputError(f"the certificate is rejected: on its example, {checked.reason}")
    return result
