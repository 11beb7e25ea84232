"""`proved`, `refuted` and a bracket's ends cannot be had without their evidence."""

import pickle
from dataclasses import replace

import pytest

import workbench
from workbench import Instance, Verdict, claim
from workbench.check import LinkResult, Result, Sweep, Tightening, survey
from workbench.claims import as_node
from workbench.prover import prove

FALSE, TRUE = claim("for x in [0, 1]: 0 <= x <= 1/2"), claim("for x in [0, 1]: 0 <= x <= 1")
BOUND = claim("for x in [0, 1], c in reals: x <= c")


def checked(claim, **reals):
    return survey(claim, [Instance.read({"reals": reals})])


@pytest.mark.parametrize("verdict", [Verdict.PROVED, Verdict.REFUTED])
def test_neither_verdict_can_be_asked_for(verdict):
    with pytest.raises(AssertionError):
        LinkResult(TRUE.links[0], verdict)
    with pytest.raises(AssertionError):
        Tightening(BOUND, "c", verdict, "")


def test_a_reading_cannot_be_changed_or_passed_off_as_a_witness():
    passing = checked(FALSE, x=0).links[1]
    with pytest.raises((TypeError, ValueError), match="token"):
        replace(passing.tightest, fails=True)
    with pytest.raises(AssertionError):
        replace(passing, witness=passing.tightest)


def test_a_witness_against_one_link_alone_does_not_refute_the_claim():
    alone = checked(FALSE.only(1), x=1).links[0]
    with pytest.raises(AssertionError, match="says nothing of"):
        Result(FALSE, (checked(FALSE, x=0).links[0], alone))


def test_a_proof_counts_only_with_an_instance_and_for_its_own_hypotheses():
    attempt = prove(TRUE)
    assert checked(TRUE, x=1).with_proofs(attempt.links, attempt.proof).verdict == "proved"
    assert checked(TRUE, x=2).with_proofs(attempt.links, attempt.proof).verdict == "undecided"
    assert checked(TRUE, x=1).with_proofs(attempt.links, None).verdict == "holds"
    wider = claim("for x in [0, 2]: 0 <= x <= 1")
    with pytest.raises(AssertionError):
        checked(wider, x=1).with_proofs(attempt.links, attempt.proof)


def test_each_end_of_a_bracket_needs_its_own_evidence():
    witness = checked(BOUND, x=1, c="1/2").witness
    bracket = Tightening(BOUND, "c", Verdict.UNREFUTED, "", "least", witness)
    assert bracket.lower is None
    assert replace(bracket, sweeps=(Sweep(witness, "c", -1),)).lower * 2 == 1
    at_2 = workbench.prove(BOUND.fixing({"c": 2}))
    assert replace(bracket, proved=at_2, proved_at=as_node(2)).upper == 2
    with pytest.raises(AssertionError, match="no proof of"):
        replace(bracket, proved=at_2, proved_at=as_node(1))


def test_results_cross_between_processes():
    bracket = workbench.tighten(BOUND, constant="c", examples=30, jobs=1)
    for result in (workbench.verify(TRUE), workbench.verify(FALSE), bracket):
        assert pickle.loads(pickle.dumps(result)).json() == result.json()
