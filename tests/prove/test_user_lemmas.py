"""Lemmas given with --using or earlier in a file, and the step at which a failed proof stopped."""

from pathlib import Path

import pytest

import workbench
from tests.report.stages import findings_for
from workbench.language import parse_claim
from workbench.prover.kernel.steps import Inference
from workbench.prover.tactics.matching import instances, rewritings
from workbench.search import Effort, hunt

LEMMA = "for x in [0, 1]: hb(x) >= 4*ln(2)*x*(1 - x)"
NEEDS_IT = "for a, b in [0, 1]: hb(a*b) + hb((a + b)/2) >= ln(2)*(4*a*b*(1 - a*b) + (a + b)*(2 - a - b))"


@pytest.fixture(scope="module")
def unaided():
    return workbench.verify(NEEDS_IT)


def values(lemma, goal):
    step = Inference(parse_claim(lemma), None)
    return [(*map(str, use.values), use.over) for use in instances([step], parse_claim(goal))]


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("for a, b in (0, inf): ln(a*b + 1) <= 2*a*b", ("a*b", "")),
        ("for y in (1, inf): ln(y) <= y", ("y - 1", "")),
        ("for p in distributions: sum(ln(1 + p)) <= 1", ("p", "symbols")),
    ],
)
def test_matching_finds_the_values(goal, expected):
    assert expected in values("for x in [0, inf): ln(1 + x) <= x", goal)


@pytest.mark.parametrize(("lemma", "count"), [("E_xi <= 3*E_mu + 5*b", 0), ("H <= 2*b", 1)])
def test_only_a_lemma_with_a_quantity_in_common_leaves_a_new_goal(lemma, count):
    goal, cited = (parse_claim(f"in prediction: {each}") for each in ("H + S <= 3*D", lemma))
    (use,) = instances([Inference(cited, None)], goal)
    assert len(list(rewritings(goal.links[0], use))) == count


def test_a_lemma_matches_its_function_written_out():
    assert ("a*b", "") in values(LEMMA, "for a, b in [0, 1]: a*b*ln(a*b) + (1 - a*b)*ln(1 - a*b) <= 0")


def test_a_lemma_about_other_functions_is_not_tried():
    assert values("for x in reals: erf(x) <= 1", "for y in (1, inf): ln(y) <= y") == []


def test_a_bound_is_proved_only_with_its_lemma_and_the_certificate_stands_alone(run, unaided):
    assert unaided.verdict == "holds"
    assert run("verify", NEEDS_IT, "--using", LEMMA, "--save", "proof.toml").code == 0
    assert run("replay", "proof.toml", "--json").json["verdict"] == "proved"


def test_a_saved_lemma_is_replayed(run):
    run("prove", LEMMA, "--save", "lemma.toml")
    assert run("prove", NEEDS_IT, "--using", "lemma.toml", "--budget", 120).code == 0
    Path("forged.toml").write_text(Path("lemma.toml").read_text().replace("ln(2)", "ln(3)"))
    assert run("prove", NEEDS_IT, "--using", "forged.toml").code == 2


def test_the_proved_claims_of_a_file_serve_its_later_ones(run):
    Path("mine.txt").write_text(f"{LEMMA}\n{NEEDS_IT}\n")
    assert [each["verdict"] for each in run("verify", "mine.txt", "--json").json["results"]] == ["proved"] * 2


def test_nothing_is_assumed(run):
    slightly_false = "for x in [0, 1]: x^2 <= x - 10^-30*indicator(3*x == 1)*10^30"
    outcome = run("verify", slightly_false, "--using", slightly_false, "--json")
    assert outcome.json["verdict"] != "proved"
    assert "is not used" in outcome.err


def test_a_report_names_the_lemma_in_its_command():
    (finding,) = findings_for(NEEDS_IT, using=LEMMA)
    assert (finding.result.verdict, finding.command[-2:]) == ("proved", ("--using", LEMMA))


def test_a_failed_proof_says_where_it_stopped_as_a_claim_that_can_be_hunted(unaided):
    left = unaided.links[0].stopped_at
    assert left != unaided.claim
    assert parse_claim(str(left)) == left
    assert hunt(left, Effort(examples=30, jobs=1)).verdict == "unrefuted"


def test_the_step_where_a_proof_stopped_can_be_proved_and_passed_back(run, monkeypatch):
    monkeypatch.setattr("workbench.prover.attempts._BRIEF_WORK", 10_000)
    claim = "for p, q in distributions: sum(p*(gamma(1 + p*q) + gamma(1 + (p + q)/2))) <= 2"
    alone = run("verify", claim, "--json").json
    assert alone["verdict"] == "holds"
    step = alone["links"][0]["stopped_at"]
    assert not parse_claim(step).distributions
    run("verify", step, "--using", "for x in [0, 1]: gamma(1 + x) <= 1", "--save", "step.toml")
    assert run("verify", claim, "--using", "step.toml", "--json").json["verdict"] == "proved"
