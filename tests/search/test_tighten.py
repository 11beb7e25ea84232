"""Best constants known by calculus. Most tests leave the prover out, to test the side that a witness gives."""

import math
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy

import workbench
from workbench.api.deciding import proof_of
from workbench.check import enclosures, refutation, survey
from workbench.errors import InputError
from workbench.language import parse_claim
from workbench.search import Effort, tighten
from workbench.search.guessing import closed_form
from workbench.settings import Instance

PQ = "for p, q in distributions:"


def no_proof(claim, examples):
    return survey(claim, [])


def tightened(text, prove=no_proof, examples=120):
    return tighten(parse_claim(text, constant="c"), "c", Effort(examples=examples, jobs=1), prove=prove)


@pytest.mark.parametrize(
    ("text", "seeks", "best", "guess"),
    [
        ("E_xi - E_mu <= c*sqrt(Q*S)", "least", math.sqrt(2), "sqrt(2)"),
        ("S <= c*b given n == 1 and E_mu == 0", "least", 0.81452875517, None),
        (f"{PQ} 2*TV(p, q)^2 + c*TV(p, q)^4 <= KL(p, q)", "greatest", 4 / 9, "4/9"),
        (f"{PQ} TV(p, q) <= sqrt(KL(p, q)/c)", "greatest", 2, "2"),
        ("for x in (0, inf): ln(x) <= c*x", "least", 1 / math.e, "exp(-1)"),
        ("for x in [0, 1], c in (0, inf): x - x^2 <= c^2", "least", 1 / 2, "1/2"),
        ("for x in [1, 2]: c <= -10^13*x", "greatest", -2e13, "-20000000000000"),
        ("for x in [0, 1]: ln(c) <= x - 100", "greatest", math.exp(-100), None),
        ("for n in 1..inf: n^2 <= c*2^n", "least", 9 / 8, "9/8"),
        ("for n in 1..inf, a in reals^n: sum(a)^2 <= c*n*sum(a^2)", "least", 1, "1"),
        (
            "for n in 1..inf, x in [0, 1]^n: sum(c*x[t] - c*x[t]^2/2 - x[t] for t in 1..n) >= 0",
            "least",
            2,
            "2",
        ),
        ("for x in [0, 1]: all(k*x^k*(1 - x) <= c for k in 1..5)", "least", (5 / 6) ** 6, None),
        ("for x in [0, c]: x^2 <= 2", "greatest", math.sqrt(2), "sqrt(2)"),
    ],
)
def test_a_witness_certifies_one_side_to_four_digits(text, seeks, best, guess):
    result = tightened(text)
    bound, other = (result.lower, result.upper)[:: 1 if seeks == "least" else -1]
    assert (result.seeks, result.guess, other, result.growth) == (seeks, guess, None, ())
    assert 0 < (Decimal(best) - bound) * (1 if seeks == "least" else -1) < abs(best) * 1e-4
    assert result.witness.instance.reals["c"] == bound
    assert refutation(result.claim, result.witness.instance)


def accepting_from(least):
    """For claims of the form `... <= c`."""

    def prove(claim, examples):
        (value,) = enclosures(Instance(), [claim.links[0].rhs], 20)
        return (proof_of if float(value) >= least else no_proof)(claim, examples)

    return prove


def test_the_prover_gives_the_other_side_at_the_guess():
    result = tightened("for x in [0, 1]: x*(1 - x) <= c", accepting_from(0.25))
    assert (result.verdict, result.lower, result.upper) == ("proved", Decimal("0.2499999"), Decimal("0.25"))


def test_where_the_guess_resists_a_nearby_rational_is_proved():
    result = tightened("for x in [0, 1]: x*(1 - x) <= c", accepting_from(0.251))
    assert Decimal("0.251") <= result.upper < Decimal("0.32")


def test_a_claim_that_is_not_monotone_gets_no_bracket():
    result = tightened("for x in reals: 1 + c*x <= exp(x)")
    assert (result.verdict, result.seeks, result.lower, result.upper) == ("undecided", None, None, None)
    assert "not monotone in c" in result.reason


def test_growing_witnesses_are_offered_as_evidence_that_no_constant_exists():
    result = tightened("for p in distributions: 1/max(p) <= c")
    values, sizes = zip(*((value, each.instance.world.symbols) for value, each in result.growth), strict=True)
    assert len(values) >= 3
    assert list(sizes) == sorted(set(sizes))
    assert all(size > value for value, size in zip(values, sizes, strict=True))
    assert (result.upper, result.guess) == (None, None)


def test_a_constant_reached_only_in_a_limit_shows_no_growth():
    assert tightened("for x in [0, inf): x/(1 + x) <= c").growth == ()


def test_one_instance_may_rule_out_the_whole_range():
    assert tightened("for c in [0, 1/2], x in [0, 1]: x <= c").verdict == "refuted"


@pytest.mark.parametrize(
    "text", ["for x in [0, 1]: (c + 1)*(x*c - 1) >= 0", "for c in [0, pi], x in [0, 1]: pi*x <= c"]
)
def test_values_that_were_not_swept_are_not_ruled_out(text):
    assert tightened(text).verdict != "refuted"


def test_with_no_constant_an_exact_equality_is_found():
    claim = parse_claim("E_xi - E_mu <= S + sqrt(4*E_mu*S + S^2)")
    reading = tighten(claim, None, Effort(examples=60, jobs=1), prove=no_proof).witness
    assert reading.margin.exact == "0"
    assert reading.left.lower > 0


def test_an_equality_off_the_standard_instances_is_found():
    claim = parse_claim("for x in (0, inf): 6/7 <= x + 9/(49*x)")
    reading = tighten(claim, None, Effort(examples=100, jobs=1), prove=no_proof).witness
    assert str(reading.instance.reals["x"]) == "3/7"


def test_the_constant_must_be_a_real_of_the_claim():
    with pytest.raises(InputError, match="no constant k"):
        tighten(parse_claim("S <= D"), "k", Effort(), prove=no_proof)


def test_a_lone_sympy_symbol_is_the_constant():
    (x,) = workbench.declare("x in [0, 2]")
    result = workbench.tighten(x <= sympy.Symbol("k"), examples=30, jobs=1)
    assert (result.constant, result.verdict, result.upper) == ("k", "proved", 2)


def test_a_guess_lies_in_the_range():
    assert tightened("for x in [0, 1], c in [0, 1): x <= c", examples=30).guess is None


@pytest.mark.parametrize(("value", "text"), [("0.3465735902", "ln(2)/2"), ("0.7213475204", "1/(2*ln(2))")])
def test_a_guess_is_simplified(value, text):
    assert str(closed_form(Fraction(value), 1)) == text


def test_a_whole_number_as_the_constant_is_refused_with_the_fix():
    with pytest.raises(InputError, match="given n >= c"):
        workbench.tighten("for c in 1..inf, n in c..inf: n^2 <= 2^n", constant="c")
