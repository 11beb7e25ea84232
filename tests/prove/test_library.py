"""Every lemma is checked by the kernel, by a second solver, and against instances."""

import pytest

from tests.prove.solver_problems import solver_problems
from workbench.check import Verdict, standard_instances, survey
from workbench.prover import library
from workbench.prover.lemmas import lemma, theorem_of
from workbench.prover.tactics.samples import is_refuted

LEMMAS = {each.name: each for each in library()}


@pytest.mark.parametrize("name", LEMMAS)
def test_the_kernel_accepts_the_lemma_and_cvc5_agrees_with_z3(name, cvc5_refutes):
    assert theorem_of(lemma(name), {}).claim == LEMMAS[name].statement
    assert all(map(cvc5_refutes, solver_problems([lemma(name)])))
    assert not is_refuted(LEMMAS[name].statement)


@pytest.mark.parametrize("name", [name for name, each in LEMMAS.items() if each.axiom])
def test_an_axiom_holds_on_instances(name):
    claim = LEMMAS[name].statement
    instances = list(standard_instances(claim))
    assert survey(claim, instances[:: 1 + len(instances) // 40]).verdict is Verdict.HOLDS


def test_a_lemma_records_what_it_needs():
    assert LEMMAS["squared below absolute distance"].needs == (
        "a proper mu",
        "a proper xi",
        "mu in the class",
    )
    assert LEMMAS["loss bound"].needs == ("a proper mu", "losses in [0, 1]")
    assert LEMMAS["dominance"].needs == ("a proper mu", "mu in the class")
    assert LEMMAS["Pinsker's inequality"].needs == ()


def test_the_loss_bound_rests_on_the_kernel_alone_down_to_the_log_lemma():
    found, pending = set(), ["loss bound"]
    while pending:
        found.add(name := pending.pop())
        pending += LEMMAS[name].rests_on
    assert {
        "log below its tangent",
        "one symbol of the loss bound, with tanh",
        "xi prefers its action to mu's",
    } <= found
    assert theorem_of(lemma("loss bound"), {}).trusts == frozenset()
