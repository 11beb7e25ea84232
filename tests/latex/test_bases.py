"""A formula that does not name its base. The expected answers follow from ln(2) < 1, by hand."""

import pytest

import workbench
from workbench import InputError

COIN = "X in variables(1..2)"


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    for name in ("BRIEF_EXAMPLES", "REPORT_EXAMPLES"):
        monkeypatch.setattr(f"workbench.api.second_reading.{name}", 10)


@pytest.mark.parametrize(
    ("formula", "over", "in_nats", "in_bits"),
    [
        (r"\log(1+x) \ge x", "x in {0, 1}", "refuted", "true"),
        (r"H(X)^3 \le 0.8 H(X) \log 2", COIN, "true", "refuted"),
    ],
)
def test_a_verdict_that_turns_on_the_base_needs_the_base(formula, over, in_nats, in_bits):
    with pytest.raises(InputError, match="add --for 'in bits'"):
        workbench.verify(formula, over=over)
    for unit, expected in (("nats", in_nats), ("bits", in_bits)):
        verdict = workbench.verify(formula, over=f"in {unit}, {over}").verdict
        assert (verdict == "refuted") == (expected == "refuted")


def test_pinsker_in_bits_is_not_refuted_in_nats():
    with pytest.raises(InputError, match="in bits no counterexample"):
        workbench.hunt(r"\ln 2 \cdot D(P \| Q) \ge 2 \mathrm{TV}(P, Q)^2", examples=20, jobs=1)


def test_where_custom_decides_the_verdict_names_its_base():
    result = workbench.prove(r"\forall x > 0: \log x \le x - 1")
    assert result.verdict == "proved"
    assert result.reason.endswith("with natural logarithms, and in bits it is false")


def test_a_best_constant_that_turns_on_the_base_needs_the_base():
    formula, effort = r"\log(1+x) \le c", {"examples": 10, "jobs": 1}
    with pytest.raises(InputError, match="add --for 'in bits'"):
        workbench.tighten(formula, over="x in {0, 1}", **effort)
    assert workbench.tighten(formula, over="in bits, x in {0, 1}", **effort).guess == "1"
    with pytest.raises(InputError, match="add --for 'in bits'"):
        workbench.tighten(r"\log(1+x) \ge x", over="x in {0, 1}", **effort)


def test_a_best_constant_for_a_divergence_names_its_base():
    found = workbench.tighten(r"D(P \| Q) \ge c", over="c in [1, 2]", constant="c", examples=10, jobs=1)
    assert found.reason.endswith("that is with natural logarithms")


def test_a_formula_that_is_false_in_both_is_plainly_refuted():
    result = workbench.verify(r"\log(1+x) \ge 2x", over="x in [0, 1]")
    assert result.verdict == "refuted"
    assert "bits" not in result.reason


@pytest.mark.parametrize(
    ("formula", "over", "matters"),
    [
        (r"H(X) \le \log 2", COIN, False),
        (r"I(X; Y)^2 \le H(X) H(Y)", "", False),
        (r"\sum_i p_i \log \frac{p_i}{q_i} \ge 0", "p, q in distributions", False),
        (r"\log x \le e^x", "x > 0", False),
        (r"\log x \le x", "in nats, x > 0", False),
        (r"\log 2 \ge 1", "", True),
        (r"H(X)^2 \le H(X)", "", True),
        (r"\log \log x \le \log x", "x > 1", True),
        (r"\log x \ge 1 \implies x \ge 2.5", "x > 0", True),
    ],
)
def test_bits_are_tried_only_where_the_base_is_open_and_may_matter(formula, over, matters):
    assert (workbench.claim(formula, over=over).second_reading is not None) == matters


def test_one_such_formula_does_not_stop_a_manuscript(run):
    with open("paper.tex", "w") as file:
        file.write("% workbench\n\\[ \\log 8 = 3 \\]\n% workbench\n\\[ \\log 8 = 3 \\log 2 \\]\n")
    with pytest.raises(InputError, match="`% workbench: in bits`") as refusal:
        workbench.verify("paper.tex", jobs=1)
    assert [each.result.verdict for each in refusal.value.finished] == ["proved"]
