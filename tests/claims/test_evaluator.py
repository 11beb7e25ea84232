"""The evaluator against plain Python loops, over Fractions and mpmath."""

import math
import random
from fractions import Fraction
from functools import cache

import mpmath
import numpy as np
import pytest

from workbench import LimitError
from workbench.claims import Valuation, valuation
from workbench.language import parse_claim
from workbench.reals import Balls, Exact, Floats, Intervals

DECLARATIONS = "n in 1..inf, K in 1..inf, j in 1..n, x in reals, a in reals^n, W in reals^(n, K)"
GATHER = {
    "sum": lambda terms: sum(terms, Fraction()),
    "prod": lambda terms: math.prod(terms, start=Fraction(1)),
    "min": lambda terms: min(terms, default=math.inf),
    "max": lambda terms: max(terms, default=-math.inf),
}


class Formulas:
    """Random expressions, each as its text and as a Python function of a dict of values.

    An index's name is drawn from a few that include the variable j, so names are often shadowed. Every index
    stays in 1..n, while a range's ends may cross. Vectors have K entries, and are Python lists.
    """

    def __init__(self, chance, transcendental):
        self.chance, self.transcendental = chance, transcendental

    def place(self, scope):
        name = self.chance.choice([*scope, *scope, "j", "n", "1"])
        if self.chance.random() < 0.2:
            return f"n + 1 - {name}", lambda v: v["n"] + 1 - v[name]
        if self.chance.random() < 0.1:
            return f"mod({name}, n) + 1", lambda v: v[name] % v["n"] + 1
        return name, lambda v: v[name]

    def binder(self, scope, depth, term, width=None):
        head, name = self.chance.choice([*GATHER, "sum", "sum"]), self.chance.choice("stj")
        (low, at_low), (high, at_high) = self.place(scope), self.place(scope)
        later, earlier = self.chance.choice([0, 0, 1]), self.chance.choice([0, 0, 1])
        body, at_body = term([*scope, name], depth - 1)

        def value(v):
            terms = [at_body(v | {name: k}) for k in range(at_low(v) + later, at_high(v) - earlier + 1)]
            columns = [[each[i] for each in terms] for i in range(v["K"])] if width else [terms]
            results = [max(-99, min(GATHER[head](column), 99)) for column in columns]
            return results if width else results[0]

        return f"clip({head}({body} for {name} in {low} + {later}..{high} - {earlier}), -99, 99)", value

    def number(self, scope, depth):
        pick = self.chance.random()
        place, at = self.place(scope)
        if depth == 0 or pick < 0.1:
            return self.chance.choice(
                [
                    (f"a[{place}]", lambda v: v["a"][at(v) - 1]),
                    (f"W[{place}, K]", lambda v: v["W"][at(v) - 1][-1]),
                    (f"1/({place})", lambda v: Fraction(1, at(v))),
                    (f"A[{place}]", lambda v: sum(v["a"][s] * at(v) for s in range(at(v)))),
                    ("x", lambda v: v["x"]),
                ]
            )
        if pick < 0.55:
            return self.binder(scope, depth, self.number)
        if pick < 0.65:
            (text, inner), head = self.vector(scope, depth - 1), self.chance.choice(list(GATHER))
            return f"{head}({text})", lambda v: GATHER[head](inner(v))
        if pick < 0.7:
            text, inner = self.vector(scope, depth - 1)
            return f"({text})[K]", lambda v: inner(v)[-1]
        left, at_left = self.number(scope, depth - 1)
        if pick < 0.85 and self.transcendental:
            return f"ln(1 + ({left})^2)", lambda v: exactly(mpmath.log1p(precisely(at_left(v)) ** 2))
        right, at_right = self.number(scope, depth - 1)
        if self.chance.random() < 0.5:
            return f"({left} - ({right}))", lambda v: at_left(v) - at_right(v)
        return f"({left})*({right})", lambda v: at_left(v) * at_right(v)

    def vector(self, scope, depth):
        pick = self.chance.random()
        if depth == 0 or pick < 0.2:
            place, at = self.place(scope)
            return f"W[{place}]", lambda v: v["W"][at(v) - 1]
        if pick < 0.7:
            return self.binder(scope, depth, self.vector, "K")
        (row, at_row), (number, at) = self.vector(scope, depth - 1), self.number(scope, depth - 1)
        return f"({row} + {number})", lambda v: [entry + at(v) for entry in at_row(v)]


def precisely(number):
    return mpmath.mpf(number.numerator) / number.denominator


def exactly(number):
    return Fraction(*mpmath.libmp.to_rational(number._mpf_))


def random_values(chance, n, width):
    def number():
        return Fraction(chance.randint(-4, 4), chance.randint(1, 3))

    arrays = {"a": [number() for _ in range(n)], "W": [[number() for _ in range(width)] for _ in range(n)]}
    return {"1": 1, "n": n, "K": width, "j": chance.randint(1, n), "x": number(), **arrays}


def evaluated(arithmetic, node, candidates):
    """One value for each candidate, from one batch."""
    variables = {}
    for name in candidates[0]:
        same = all(each[name] == candidates[0][name] for each in candidates)
        values = np.array([each[name] for each in (candidates[:1] if same else candidates)], object)
        values = np.moveaxis(values, 0, -1)[..., np.newaxis, :]
        variables[name] = arithmetic.array(values.reshape(1, 1, -1) if values.ndim == 2 else values)
    result = Valuation(arithmetic, variables, 0)(node)
    assert result.shape[:2] == (1, 1)
    return np.broadcast_to(result[0, 0], len(candidates))


def assert_agrees(node, candidates, wanted, error=0):
    """`error` bounds that of mpmath's own values."""
    assert list(evaluated(Floats(), node, candidates)) == pytest.approx(list(map(float, wanted)), 1e-6, 1e-6)
    for arithmetic in (Intervals(), Balls(), Exact()):
        values = evaluated(arithmetic, node, candidates)
        for k, number in enumerate(wanted):
            found = arithmetic.enclose(values[k : k + 1])
            assert found.lower <= number + error
            assert number - error <= found.upper
            assert float(found.upper - found.lower) < 1e-6 * (1 + abs(number))


@pytest.fixture(params=[2**16, 5], ids=["whole", "in pieces"])
def _pieces(request, monkeypatch):
    monkeypatch.setattr(valuation, "_PIECE_CELLS", request.param)


@pytest.mark.usefixtures("_pieces")
@pytest.mark.parametrize("seed", range(60))
def test_random_nested_binders_agree_with_loops(seed):
    chance = random.Random(seed)
    transcendental = seed % 3 == 0
    text, value = Formulas(chance, transcendental).binder([], 3, Formulas(chance, transcendental).number)
    claim = parse_claim(f"let A[t] = sum(a[s]*t for s in 1..t); for {DECLARATIONS}: {text} <= 0")
    assert parse_claim(str(claim)) == claim
    n, width = chance.randint(1, 5), chance.randint(1, 3)
    candidates = [random_values(chance, n, width) for _ in range(1 + seed % 2 * 2)]
    with mpmath.workdps(120):
        wanted = list(map(value, candidates))
    assert_agrees(claim.links[0].lhs, candidates, wanted, Fraction(transcendental, 10**80))


def recursion(rules):
    """Python's own recursion, for the terms of sequences."""

    def value(v):
        terms = {}
        terms |= {name: cache(lambda t, rule=rule: rule(t, v, **terms)) for name, rule in rules.items()}
        return sum(terms["y"](t) for t in range(1, v["n"] + 1)) + terms["y"](v["j"])

    return value


@pytest.mark.usefixtures("_pieces")
@pytest.mark.parametrize(
    ("lets", "rules"),
    [
        (
            "let y[1] = 0; let y[t + 1] = clip(y[t] - x*a[t]/(t + 1), -1, 1);",
            {"y": lambda t, v, y: 0 if t == 1 else max(-1, min(1, y(t - 1) - v["x"] * v["a"][t - 2] / t))},
        ),
        (
            "let y[0] = 0; let y[1] = x; let y[t] = y[t - 1] + y[t - 2];",
            {"y": lambda t, v, y: t * v["x"] if t < 2 else y(t - 1) + y(t - 2)},
        ),
        (
            "let y[1] = 1/2; let y[t] = sum(a[s] for s in 1..t - 1)/(t - 1);",
            {"y": lambda t, v, y: Fraction(1, 2) if t == 1 else sum(v["a"][: t - 1]) / (t - 1)},
        ),
        (
            "let y[t + 1] = y[t] - m[t]; let y[1] = 1; let g[t] = y[t] - a[t]; "
            "let m[0] = 0; let m[t] = x*m[t - 1] + g[t];",
            {
                "y": lambda t, v, y, m: 1 if t == 1 else y(t - 1) - m(t - 1),
                "m": lambda t, v, y, m: t and v["x"] * m(t - 1) + y(t) - v["a"][t - 1],
            },
        ),
        (
            "let G[t] = sum(y[s] - a[s] for s in 1..t); let y[t] = -G[t - 1]/t;",
            {"y": lambda t, v, y: -sum((y(s) - v["a"][s - 1] for s in range(1, t)), Fraction()) / t},
        ),
        (
            "let y[0] = 1; let y[t] = sum(y[s]*a[t - s] for s in 0..t - 1);",
            {"y": lambda t, v, y: sum(y(s) * v["a"][t - s - 1] for s in range(t)) if t else 1},
        ),
        (
            "let w[0] = 1; let w[t] = w[t - 1]*(1 + W[t]^2)/sum(w[t - 1]); let y[t] = dot(w[t - 1], W[t]);",
            {
                "w": lambda t, v, y, w: (
                    [Fraction(1)] * v["K"]
                    if t == 0
                    else [
                        u * (1 + z**2) / sum(w(t - 1)) for u, z in zip(w(t - 1), v["W"][t - 1], strict=True)
                    ]
                ),
                "y": lambda t, v, y, w: sum(u * z for u, z in zip(w(t - 1), v["W"][t - 1], strict=True)),
            },
        ),
    ],
)
def test_sequences_agree_with_recursion(lets, rules):
    claim = parse_claim(f"{lets} for {DECLARATIONS}: sum(y[t] for t in 1..n) + y[j] <= 0")
    assert parse_claim(str(claim)) == claim
    chance = random.Random(lets)
    for n, count in [(1, 1), (6, 1), (4, 3)]:
        candidates = [random_values(chance, n, 2) for _ in range(count)]
        assert_agrees(claim.links[0].lhs, candidates, list(map(recursion(rules), candidates)))


def test_a_listing_has_every_index_and_entry_in_order():
    claim = parse_claim(f"for {DECLARATIONS}: all(W[s] <= t for t in 1..n for s in t + 1..n)")
    values = random_values(random.Random(0), 3, 2)
    table = Floats().array(values["W"])[..., np.newaxis, np.newaxis]
    value = Valuation(Floats(), {"n": np.full((1, 1, 1), 3.0), "K": np.full((1, 1, 1), 2.0), "W": table}, 0)
    places = [(t, s, i) for t in (1, 2, 3) for s in range(t + 1, 4) for i in (1, 2)]
    left, right = claim.links[0].args
    assert list(value(left).ravel()) == [float(values["W"][s - 1][i - 1]) for _, s, i in places]
    assert list(value(right).ravel()) == [t for t, _, _ in places]


class Counting(Floats):
    cells = 0

    def apply(self, name, *operands):
        result = super().apply(name, *operands)
        self.cells += result.size
        return result


@pytest.mark.parametrize(
    "text",
    [
        "for n in 1..inf: sum(sum(1/s for s in 1..t)*sum(1/s for s in t..n) for t in 1..n) >= 0",
        "let y[1] = 1; let y[t] = sum(y[s]/s^2 for s in 1..t - 1); for n in 1..inf: y[n] >= 0",
    ],
)
@pytest.mark.usefixtures("_pieces")
def test_running_sums_take_linear_work(text):
    arithmetic = Counting()
    Valuation(arithmetic, {"n": np.full((1, 1, 1), 500.0)}, 0)(parse_claim(text).links[0].lhs)
    assert 500 < arithmetic.cells < 500 * 10


@pytest.mark.parametrize(
    "text", ["sum(1/k for k in 1..10^12)", "sum(sum(1/(j + k) for j in 1..k) for k in 1..10^6)"]
)
def test_too_many_terms_are_refused(text):
    with pytest.raises(LimitError, match="limit"):
        Valuation(Intervals(), {}, 0)(parse_claim(f"{text} >= 0").links[0].lhs)
