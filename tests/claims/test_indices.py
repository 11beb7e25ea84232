"""Reading declarations, indices, sums and sequences, and whose names a claim uses."""

import math
import operator
import pickle
import random
from contextlib import suppress

import pytest

from workbench import InputError, verify
from workbench.language import parse_claim, split_claims

ARRAY = "for n in 1..inf, a in reals^n: "


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("for x >= 0, 0 < y < 1: x > y", "for x in [0, inf), y in (0, 1): x > y"),
        ("for x, y > 0: x > y", "for x, y in (0, inf): x > y"),
        ("for 1 >= x > y > 0: x > y", "for x in (0, 1], y in (0, x): x > y"),
        ("for 0 < a <= b: a < b", "for a in (0, inf), b in [a, inf): a < b"),
        ("for x > e: ln(x) > 1", "for x in (e, inf): ln(x) > 1"),
        ("for x in reals: x > 1 and x < 2 implies x^2 < 4", "for x in reals: x^2 < 4 given x > 1 and x < 2"),
        ("for x in ℝ: x > 1 ⇒ x > 0 given x < 5", "for x in reals: x > 0 given x > 1 and x < 5"),
        ("for x in R: x>1=>x>0", "for x in reals: x > 0 given x > 1"),
        ("for k in integers, x in {0,1}²: k <= x[2]", "for k in -inf..inf, x in {0, 1}^2: k <= x[2]"),
        ("for K in 1…9, y in {1..K}^3: y[1] <= K", "for K in 1..9, y in (1..K)^3: y[1] <= K"),
        ("for W in [0, 1]^(3,2): W[3][2] <= 1", "for W in [0, 1]^(3, 2): W[3, 2] <= 1"),
        (
            "for p, q in distributions: p[N] <= 1 given p <= 2q",
            "for p, q in distributions: p[N] <= 1 given p <= 2*q",
        ),
        (
            "for n in 1..inf: sum(i*j for i in 1..n for j in 1..i) > 0",
            "for n in 1..inf: sum(sum(i*j for j in 1..i) for i in 1..n) > 0",
        ),
        (
            "for T in 1..inf: let x[1] = 0; let x[t + 1] = x[t]/(t + 1) + t; x[T] < T",
            "let x[1] = 0; let x[t] = x[t - 1]/t + (t - 1); for T in 1..inf: x[T] < T",
        ),
        (
            ARRAY + "all(all(a[s] <= a[t] for s in 1..t) for t in 1..n)",
            ARRAY + "all(a[s] <= a[t] for t in 1..n for s in 1..t)",
        ),
        ("in prediction: s <= d", "in prediction: s <= d"),
        ("in prediction: s <= D", "s <= D"),
        ("for x in [0, 1]: x*S <= total(d)", "for x in [0, 1]: x*S <= total(d)"),
        ("let unused = xi; s <= d", "in prediction: s <= d"),
    ],
)
def test_a_claim_is_echoed_as_understood_and_reads_back(typed, understood):
    claim = parse_claim(typed)
    assert str(claim) == understood
    assert parse_claim(understood) == claim == pickle.loads(pickle.dumps(claim))


@pytest.mark.parametrize(
    "text",
    [
        ARRAY + "a[2] > 0 given n >= 2",
        ARRAY + "sum(a[t + 1]*a[n - t] for t in 1..n - 1) > 0",
        ARRAY + "sum(a[mod(t, n) + 1] for t in 1..n) > 0",
        ARRAY + "a[ceil(n/2)] + a[floor((n + 1)/2)] > 0",
        ARRAY + "sum(a[2*t] for t in 1..floor(n/2)) > 0",
        ARRAY + "sum(a[max(1, t - 3)] + a[min(t + 3, n)] for t in 1..n) > 0",
        ARRAY + "a[clip(floor(a[1]), 1, n)] > 0",
        "for n, m in 1..inf, a in reals^(n*m): sum(a[(i - 1)*m + j] for i in 1..n for j in 1..m) > 0",
        "for n in 1..inf, a in reals^(n^2): a[n] > 0",
        "for T, K in 1..inf, y in (1..K)^T, W in reals^(T, K): sum(W[t, y[t]] for t in 1..T) > 0",
        "for n in 1..inf, a in reals^(n + 1), b in reals^(1 + n): dot(a, b) > 0",
    ],
)
def test_indices_that_stay_in_range_are_accepted(text):
    assert parse_claim(text).variables


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        (ARRAY + "sum(a[t + 1] for t in 1..n) > 0", "a[t + 1]", "may leave 1..n"),
        (ARRAY + "sum(a[i]*a[j] for i in 1..n, j in 1..n) > 0", "in", "for i in 1..n for j in 1..n"),
        (ARRAY + "sum(a[i]*a[j] for i, j in 1..n) > 0", ",", "for i in 1..n for j in 1..n"),
        (ARRAY + "sum(a[i] for i in 1..n if a[i] > 0) > 0", ">", "indicator("),
        (ARRAY + "a[0] > 0", "a[0]", "may leave 1..n"),
        (ARRAY + "a[2] > 0", "a[2]", "may leave 1..n"),
        (ARRAY + "a[floor(n/2)] > 0", "a[floor(n/2)]", "may leave"),
        (ARRAY + "sum(sum(a[t] for t in 1..t + 1) for t in 1..n) > 0", "a[t]", "may leave"),
        (ARRAY + "a[n/2] > 0", "a[n/2]", "whole number"),
        (ARRAY + "a(1) > 0", "a(1)", "a[1] or a*(1)"),
        (ARRAY + "a[1, 1] > 0", "a[1, 1]", "single number"),
        (ARRAY + "all(a[t] < a[t - 1] for t in 1..n)", "a[t - 1]", "may leave"),
        ("let L[t] = sum(a[s] for s in 1..t); " + ARRAY + "L[n + 1] > 0", "a[s]", "used in L[n + 1]"),
        ("let x[0] = 0; let x[t] = x[t - 1] + a[t]; " + ARRAY + "x[n + 1] > 0", "a[t]", "may leave"),
        (
            "let x[1] = 0; let x[t] = x[t - 1]; " + ARRAY + "x[n - 1] > 0",
            "x[n - 1]",
            "before the first value",
        ),
        ("let x[1] = 0; let x[t] = x[t - 2]; x[5] > 0", "x[t - 2]", "before the first value"),
        ("let x[1] = 0; let x[t] = x[t + 1]; x[5] > 0", "x[t + 1]", "ahead"),
        ("let x[1] = 0; let x[t] = 2*x[t]; x[5] > 0", "x[5]", "depends on itself"),
        ("let x[t] = x[t - 1]; x[5] > 0", "x", "first value"),
        ("let x[1] = 0; x[1] > 0", "x", "one rule"),
        ("for n, m in 1..inf, a in reals^n, b in reals^m: dot(a, b) > 0", "dot(a, b)", "need not agree"),
        ("for n, m in 1..inf, a in reals^n, b in reals^m: 1 > 0 given a < b", "a < b", "need not agree"),
        (
            "for K in 2..inf, p in distributions(K), q in distributions: KL(p, q) > 0",
            "KL(p, q)",
            "need not agree",
        ),
        ("for W in reals^(2, 2), v in reals^2: sum(W*v) > 0", "W*v", "axes"),
        ("for K in 0..inf, p in distributions(K): 1 > 0", "p", "less than 1"),
        ("for N in 2..inf, p in distributions: entropy(p) <= ln(N)", "N", "distributions(N)"),
        ("for n >= 1: sum(k for k in 1..n) > 0", "for k in 1..n", "n in 1..inf"),
        ("sum(1/k^2 for k in 1..inf) < 2", "for k in 1..inf", "finite"),
        ("for 0 < x, y < 1: x < y", "y < 1", "x, y in (0, 1)"),
        ("for x in reals: x => 0", "=>", ">="),
        ("for x in reals: 2[x + 1] > 0", "2[x + 1]", "round brackets"),
        ("for n in naturals: n > 0", "naturals", "0..inf or 1..inf"),
        ("sum(total(s^k) for k in 1..3) > 0", "total(s^k)", "index from outside"),
        ("for x in [0, 1]: h(x) <= 2*x", "h", "hb(x)"),
        ("in prediction: h(s) <= 2", "h", "h*(...)"),
        ("a^2 <= 2*a", "a", "`for a in reals:`"),
        ("a^2 <= 2*a", "a", "`in prediction:`"),
        ("for x in [0, 1]: x <= S", "S", "`in prediction:`"),
        ("for x in [0, 1]: x <= N", "N", "`in prediction:`"),
        ("for x in reals: sqr(x) > 0", "sqr", "unknown function sqr; did you mean sqrt"),
        ("for x in reals: x > 1 if x > 2", "if", "unknown word if; write `given`"),
        ("for x in reals: x > 1 imples x > 2", "imples", "did you mean implies"),
    ],
)
def test_an_error_points_at_the_place(text, place, words):
    with pytest.raises(InputError) as raised:
        parse_claim(text)
    message, line, marks = str(raised.value).split("\n")
    assert words in message
    assert line[marks.index("^") : len(marks)] == place


def test_an_instance_of_prediction_gives_the_letters_their_meaning():
    assert parse_claim("s <= d", setting="prediction") == parse_claim("in prediction: s <= d")
    assert parse_claim("V <= c*D", constant="c").setting == "prediction"


def test_a_power_too_long_to_write_out_is_left_to_the_checker():
    assert parse_claim("0.99^2500 <= 1/2").links[0].lhs.rational is None


@pytest.mark.parametrize(
    "text",
    [
        ARRAY + "sum(a) >= 0 given all(a[k] >= 0 for k in 2..n)",
        ARRAY + "sum(a) >= 0 given n >= 2",
        "for n in 0..inf, a in reals^n: max(a) >= min(a)",
    ],
)
def test_verify_tries_negative_entries_and_the_shortest_arrays(text):
    assert verify(text).verdict == "refuted"


def test_a_long_sum_of_special_functions_is_refused_before_it_is_begun():
    with pytest.raises(InputError, match="limit of 10,000,000"):
        verify("sum(gamma(1 + 1/k) for k in 1..10^8) <= 3")


def test_a_claim_goes_on_where_a_line_cannot_end_it():
    text = (
        "# Not a title\n\n# Harmonic\n# sums\nfor n in 1..inf:\n  sum(1/k  # terms\n\n for k in 1..n)\n  <= n\r\n"
        "  given n > 1\n  and n < 5\n-1 <= 0\nlet f = 1;\nf <=\n  2\n  + 3\nfor k in\n  1..\n  3: k > 0\n"
    )
    found = [(each.line, each.title, str(parse_claim(each.text))) for each in split_claims(text)]
    assert found == [
        (5, "Harmonic sums", "for n in 1..inf: sum(1/k for k in 1..n) <= n given n > 1 and n < 5"),
        (12, "", "-1 <= 0"),
        (13, "", "let f = 1; f <= 2 + 3"),
        (17, "", "for k in 1..3: k > 0"),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_an_index_is_accepted_only_if_it_never_leaves_its_range(seed):
    chance = random.Random(seed)

    def formula(names, depth):
        if not depth or chance.random() < 0.3:
            return chance.choice([*names, *names, "1", "2"])
        left, right = formula(names, depth - 1), formula(names, depth - 1)
        forms = [
            "({} + {})",
            "({} - {})",
            "{}*{}",
            "min({}, {})",
            "max({}, {})",
            "abs({} - {})",
            "mod({}, n)",
        ]
        return chance.choice([*forms, "floor(({})/2)", "ceil(({})/3)"]).format(left, right)

    def value(text, **names):
        return eval(text, {"floor": math.floor, "ceil": math.ceil, "mod": operator.mod}, names)

    accepted = 0
    for _ in range(60):
        low, high, index = formula("nk", 1), formula("nk", 1), formula("nktt", 2)
        text = f"for n in 1..inf, k in 0..n, a in reals^n: sum(a[{index}] for t in {low}..{high}) > 0"
        with suppress(InputError):
            parse_claim(text)
            accepted += 1
            for n, k in [(size, at) for size in range(1, 9) for at in range(size + 1)]:
                for t in range(value(low, n=n, k=k), value(high, n=n, k=k) + 1):
                    assert 1 <= value(index, n=n, k=k, t=t) <= n, text
    assert accepted >= 10
