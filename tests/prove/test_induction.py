"""Induction: textbook bounds are proved, and no certificate proves a false one."""

import json
import random
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from workbench.check.sentences import plain
from workbench.errors import InputError
from workbench.language import parse_claim
from workbench.prover import prove, replay

from .steps import accepts, use

EXPERTS = "for T in 1..inf, K in 2..inf, eta in (0, inf), loss in [0, 1]^(T, K): "
# Each comes with a change that makes it false. The note gives an instance that shows so.
BOUNDS = {
    "central binomial": ("for n in 1..inf: binomial(2*n, n) <= 4^n/sqrt(3*n + 1)", "+ 1)", "+ 2)"),
    "pairs": ("for n in 2..inf: binomial(n, 2) <= n^2/2", "^2/2", "^2/3"),
    # n = 1
    "harmonic": ("for n in 1..inf: sum(1/k for k in 1..n) <= 1 + ln(n)", "<= 1 +", "<= 0.99 +"),
    # n = 1
    "Stirling": ("for n in 1..inf: factorial(n) <= e*sqrt(n)*(n/e)^n", "<= e*", "<= 2.7*"),
    # a = (9, 9, 9)
    "Weierstrass": ("for n in 1..inf, a in [0, 1]^n: 1 - sum(a) <= prod(1 - a)", "[0, 1]", "[0, 9]"),
    # n = 3, x = -4
    "Bernoulli": ("for n in 0..inf, x in [-1, inf): 1 + n*x <= (1 + x)^n", "[-1,", "[-4,"),
    # g = (1), u = -1, eta = 1
    "descent": (
        "let x[1] = 0; let x[t + 1] = clip(x[t] - eta*g[t], -1, 1); "
        "for T in 1..inf, eta in (0, inf), u in [-1, 1], g in reals^T: "
        "sum(g[t]*(x[t] - u) for t in 1..T) <= u^2/(2*eta) + eta/2*sum(g^2)",
        "eta/2*",
        "eta/2.01*",
    ),
    # Two experts, a small rate, and losses that alternate between them: the regret grows as eta*T/8.
    "Hedge": (
        "let L[t] = sum(loss[s] for s in 1..t); let p[t] = normalize(exp(-eta*L[t - 1])); "
        + EXPERTS
        + "sum(dot(p[t], loss[t]) for t in 1..T) - min(L[T]) <= ln(K)/eta + eta*T/8",
        "/8",
        "/9",
    ),
    # T = 1, eta = 1/2, gain = (1, -1, ..., -1), with many experts
    "Prod": (
        "let p[t] = normalize(prod(1 + eta*gain[s] for s in 1..t - 1)); "
        "for T in 1..inf, K in 2..inf, k in 1..K, eta in (0, 1/2], gain in [-1, 1]^(T, K): "
        "sum(gain[t, k] - dot(p[t], gain[t]) for t in 1..T) <= ln(K)/eta + eta*sum(gain[t, k]^2 for t in 1..T)",
        "ln(K)/eta",
        "0*ln(K)/eta",
    ),
    # n = 1, K = 2, loss = (0, 1): Hedge loses 1/2
    "equal weights": (
        "in experts: hedge(1/2) <= 2*ln(2)*L_best + 2*ln(K) given max(w) == 1/K",
        "+ 2*ln(K)",
        "+ ln(K)/2",
    ),
    # T = 1, q = (1, 1/100)
    "posterior": (
        "let p[1] = 1/K; let p[t + 1] = normalize(p[t]*q[t]); for T in 1..inf, K in 2..inf, q in (0, 1]^(T, K): "
        "sum(-ln(dot(p[t], q[t])) for t in 1..T) <= min(sum(-ln(q[t]) for t in 1..T)) + ln(K)",
        "+ ln(K)",
        "+ ln(K)/2",
    ),
    # x[2] = 3/2
    "Heron": (
        "let x[1] = 2; let x[t + 1] = (x[t] + 2/x[t])/2; for T in 1..inf: all(x[t]^2 >= 2 for t in 1..T)",
        "^2 >= 2",
        "^2 >= 2.3",
    ),
}


@cache
def proof(claim):
    return prove(parse_claim(claim), float("inf"), thorough=False).proof


@pytest.mark.parametrize("name", BOUNDS)
def test_a_bound_is_proved_and_its_certificate_proves_no_false_one(name):
    claim, old, new = BOUNDS[name]
    certificate = proof(claim).certificate
    assert certificate["proof"][-1]["rule"] == "induction"
    altered = json.loads(json.dumps(certificate).replace(old, new))
    assert altered["claim"] != certificate["claim"]
    with pytest.raises(InputError, match="rejected"):
        replay(altered)


@pytest.mark.parametrize("name", ["harmonic", "Weierstrass", "descent", "Heron"])
def test_the_search_proves_no_false_bound(name):
    claim, old, new = BOUNDS[name]
    assert proof(claim.replace(old, new)) is None


def test_the_printed_proof_is_short_and_in_the_authors_notation():
    text = " ".join(plain(each.text) for each in proof(BOUNDS["Hedge"][0]).account.passages())
    assert all(words in text for words in ("Base", "Step", "L[k - 1, i]", "dot(p[k], loss[k])", "Hoeffding"))
    assert len(text) < 1500


def by_induction(claim, rounds, state=(), invariants=(), **keys):
    return accepts(claim, rule="induction", rounds=rounds, state=[*state], invariants=[*invariants], **keys)


@pytest.mark.parametrize(
    ("claim", "rounds", "state", "keys"),
    [
        # The base lies past the horizon T = 0.
        ("for T in 0..inf: sum(1 for t in 1..T) >= 1", "k in 2..T", "1 <= sum(1 for t in 1..k) < inf", {}),
        # The rounds stop short.
        (
            "for T in 1..inf: sum(1 for t in 1..T) <= 1",
            "k in 1..1",
            "0 <= sum(1 for t in 1..k) <= 1",
            {"at": "T"},
        ),
        # The first term is infinite.
        (
            "for T in 1..inf: sum(1/(t - 1) for t in 1..T) < inf",
            "k in 1..T",
            "0 <= sum(1/(t - 1) for t in 1..k) < inf",
            {},
        ),
        # A term is undefined, although the sum may be infinite.
        (
            "for T in 1..inf: sum(0/(t - 1) for t in 1..T) >= 0",
            "k in 1..T",
            "0 <= sum(0/(t - 1) for t in 1..k) <= inf",
            {},
        ),
        # The hypothesis leaves out the last entry.
        (
            "for T in 1..inf, a in reals^T: sum(a) >= 0 given all(a[t] >= 0 for t in 1..T - 1)",
            "k in 1..T",
            "0 <= sum(a[t] for t in 1..k) < inf",
            {},
        ),
        # The terms change with the horizon, so the sum at k is not that at k - 1 and one more.
        (
            "for T in 1..inf: sum(T for t in 1..T) <= T*(T + 1)/2",
            "k in 1..T",
            "0 <= sum(k for t in 1..k) <= k*(k + 1)/2",
            {},
        ),
        # Two entries of an array are not one.
        ("for T in 2..inf, a in reals^T: a[T] <= a[1]", "k in 2..T", "-inf < a[k] <= a[1]", {}),
    ],
)
def test_the_kernel_refuses_a_flawed_induction(claim, rounds, state, keys):
    assert not by_induction(claim, rounds, [state], **keys)


def test_an_alphabet_has_two_symbols():
    claim = "for K in {}..inf, p in distributions(K): sum(p + 1) >= 3"
    assert accepts(claim.format(2), rule="induction", alphabet="K")
    assert not accepts(claim.format(1), rule="induction", alphabet="K")


def test_the_kernel_agrees_with_running_the_recurrence():
    """Where the rule accepts bounds on x[t] = a*x[t - 1] + b*g[t] + c, no sequence of extreme entries leaves them."""
    draw, outcomes = random.Random(1), set()
    for _ in range(20):
        a, b, c, first = (Fraction(draw.randint(-3, 3), 4) for _ in range(4))
        low, high = -draw.randint(0, 3), draw.randint(0, 3)
        claim = (
            f"let x[0] = {first}; let x[t] = ({a})*x[t - 1] + ({b})*g[t] + ({c}); "
            f"for T in 0..inf, g in [0, 1]^T: {low} <= x[T]"
        )
        values, reached = {first}, {first}
        for _ in range(8):
            values = {a * x + b * g + c for x, g in product(values, (0, 1))}
            reached |= values
        accepted = by_induction(claim, "k in 1..T", [f"{low} <= x[k] <= {high}"])
        assert not accepted or low <= min(reached) <= max(reached) <= high
        outcomes.add(accepted)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("claim", "true"),
    [
        ("for x, y in reals: floor(x) + floor(y) <= floor(x + y)", True),
        ("for x, y in reals: floor(x + y) <= floor(x) + floor(y)", False),
        ("for k, m in integers: k + 1 <= m given k < m", True),
        ("for k in integers, m in reals: k + 1 <= m given k < m", False),
        ("for k, m in integers: k + 2 <= m given k < m", False),
        ("for k, m in integers: 2*k + 2 <= 2*m given 2*k + 1 <= 2*m", True),
        ("for k in 0..inf: sqrt(k) >= 2 given sqrt(k) > 1", False),
    ],
)
def test_whole_numbers(claim, true):
    assert accepts(claim, solver=True) == true


@pytest.mark.parametrize(("value", "whole"), [("floor(x)", True), ("x", False), ("2^(-floor(x))", False)])
def test_a_whole_variable_takes_only_whole_values(value, whole):
    lemma = {"claim": "for k in integers: k <= k^2", "solver": True}
    assert accepts(f"for x in reals: {value} <= ({value})^2", lemma, uses=[use(1, k=value)]) == whole


def test_a_vector_takes_only_values_in_its_range():
    claim = "for p in distributions, x in [0, {}]^N: ln(sum(p*exp(1*x))) <= sum(p*x) + 1/8"
    assert accepts(claim.format(1), uses=[use("Hoeffding's lemma", s="1")])
    assert not accepts(claim.format(9), uses=[use("Hoeffding's lemma", s="1")])


def test_a_users_lemma_serves_as_an_invariant():
    claim = "for n in 2..inf: sum(1/t^3 for t in 1..n) <= 1.21"
    lemma = proof(claim + " - 1/(2*n*(n + 1))")
    assert proof(claim) is None
    assert prove(parse_claim(claim), float("inf"), lemmas=[lemma]).proof


def test_one_entry_does_not_stand_for_all():
    claim = "for T in 1..inf, K in 2..inf, v in reals^K: all(v <= {}(v) for t in 1..T)"
    assert by_induction(claim.format("max"), "k in 1..T", alphabet="K")
    assert not by_induction(claim.format("min"), "k in 1..T", alphabet="K", symbol="min(v)")
