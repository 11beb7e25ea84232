"""Every record of the function table against mpmath, in all four number types."""

import itertools
import math
import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

import workbench
from tests.reals.formulas import compare, evaluate
from tests.reals.test_against_reference import lift, name
from workbench.reals import EQUAL, FUNCTIONS, GREATER, LESS, UNDEFINED, Balls, Exact, Floats, Intervals
from workbench.reals.nodes import Irrational

pytestmark = pytest.mark.filterwarnings("error")

mp = mpmath.mp.clone()
mp.prec = 300
INF = mp.inf
RIGOROUS = [Intervals(), Balls(100), Exact()]


def is_pole(x):
    return x <= 0 and mp.isint(x)


def binomial(n, k):
    if mp.isint(k):
        return mp.zero if k < 0 else mp.fprod((n - i) / (i + 1) for i in range(int(k)))
    return None if is_pole(n + 1) else mp.binomial(n, k)


# The function, with None for undefined, and its values at -inf and at inf.
REFERENCE = {
    "sqrt": (lambda x: None if x < 0 else mp.sqrt(x), None, INF),
    "ln": (lambda x: None if x < 0 else mp.log(x), None, INF),
    "exp": (mp.exp, 0, INF),
    "abs": (abs, INF, INF),
    "floor": (mp.floor, -INF, INF),
    "ceil": (mp.ceil, -INF, INF),
    "factorial": (lambda x: None if is_pole(x + 1) else mp.factorial(x), None, INF),
    "binomial": (binomial, None, None),
    "gamma": (lambda x: None if is_pole(x) else mp.gamma(x), None, INF),
    "lgamma": (lambda x: None if x <= 0 else mp.loggamma(x), None, INF),
    "digamma": (lambda x: None if is_pole(x) else mp.digamma(x), None, INF),
    "erf": (mp.erf, -1, 1),
    "erfc": (mp.erfc, 2, 0),
    "Phi": (mp.ncdf, 0, 1),
    "sinh": (mp.sinh, -INF, INF),
    "cosh": (mp.cosh, INF, INF),
    "tanh": (mp.tanh, -1, 1),
    "sin": (mp.sin, None, None),
    "cos": (mp.cos, None, None),
    "atan": (mp.atan, -mp.pi / 2, mp.pi / 2),
    "lambertw": (lambda x: None if x < -1 / mp.e else mp.lambertw(x), None, INF),
}
TIES = [
    ("factorial(20)", "2432902008176640000"),
    ("factorial(sqrt(3)^2)", "6"),
    ("factorial(10^4)/factorial(10^4 - 2)", "10^4*9999"),
    ("binomial(10^30, 2)", "10^30*(10^30 - 1)/2"),
    ("binomial(10^30, 10^30 - 1)", "10^30"),
    ("binomial(3000, 1500)", "binomial(2999, 1500) + binomial(2999, 1499)"),
    ("binomial(-1/2, 100)", "binomial(200, 100)/4^100"),
    ("binomial(pi, 2)", "pi*(pi - 1)/2"),
    ("binomial(1, 1/2)", "4/pi"),
    ("gamma(7/2)", "15*sqrt(pi)/8"),
    ("gamma(-3/2)", "4*sqrt(pi)/3"),
    ("gamma(sqrt(2) + 2)", "(2 + sqrt(2))*gamma(sqrt(2))"),
    ("gamma(10^9 + 1)", "factorial(10^9)"),
    ("lgamma(6)", "ln(8) + ln(15)"),
    ("lgamma(7/3) - lgamma(4/3)", "ln(4/3)"),
    ("digamma(4) - digamma(1)", "11/6"),
    ("digamma(3/2) - digamma(1)", "2 - ln(4)"),
    ("erf(0)", "0"),
    ("erf(-2/3) + erf(2/3)", "0"),
    ("erfc(ln(6))", "1 - erf(ln(2) + ln(3))"),
    ("Phi(3) + Phi(-3)", "1"),
    ("2*Phi(sqrt(2)) - 1", "erf(1)"),
    ("cosh(2/3)^2 - sinh(2/3)^2", "1"),
    ("tanh(-3)", "sinh(-3)/cosh(3)"),
    ("sinh(ln(2))", "3/4"),
    ("sin(10^20*pi)", "0"),
    ("cos(-7*pi/3)", "1/2"),
    ("cos(pi/5)", "(1 + sqrt(5))/4"),
    ("sin(pi/8)*cos(pi/8)", "sqrt(2)/4"),
    ("sin(pi/12)*cos(pi/12)", "1/4"),
    ("sin(pi/10)*cos(pi/5)", "1/4"),
    ("sin(5)^2 + cos(5)^2", "1"),
    ("sin(1 + 2*pi)", "-sin(-1)"),
    ("atan(sqrt(3))", "pi/3"),
    ("atan(-1)", "-pi/4"),
    ("atan(7) + atan(1/7)", "pi/2"),
    ("lambertw(-1/exp(1))", "-1"),
    ("lambertw(exp(1)) + lambertw(0)", "1"),
    ("lambertw(sqrt(8))", "lambertw(2*sqrt(2))"),
]

every_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)


def expected(function, *point):
    formula, *limits = REFERENCE[function.name]
    if any(x is None for x in point):
        return None
    point = [mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x for x in point]
    return limits[point[0] > 0] if any(map(mp.isinf, point)) else formula(*point)


def points(function, count):
    chance = random.Random(function.name)
    plain = [*map(Fraction, (0, 1, -1, 2, -3, 70, "1/2", "-5/2")), INF, -INF, None]
    drawn = [Fraction(chance.randint(-600, 900), chance.choice([3, 7, 64, 1000])) for _ in range(count)]
    if function.arity == 1:
        return [(x,) for x in [*plain, *drawn, Fraction(1, 10**40), Fraction(10**6 + 1, 2), Fraction(-800)]]
    return [
        *itertools.product(plain, repeat=2),
        *itertools.pairwise(drawn),
        *((x, plain[5]) for x in drawn),
    ]


def assert_contains(enclosure, value, note):
    if value is None or enclosure.lower.is_nan():
        assert enclosure.lower.is_nan() and (value is None or enclosure.exact != "undefined"), note
        return
    lower, upper = (mp.mpf(str(end).replace("Infinity", "inf")) for end in (enclosure.lower, enclosure.upper))
    rounding = 0 if mp.isinf(value) else abs(value) * mp.mpf(2) ** -250
    assert lower - rounding <= value <= upper + rounding, note


@every_function
@pytest.mark.parametrize("arithmetic", RIGOROUS, ids=name)
def test_values_are_enclosed_tightly(function, arithmetic):
    for point in points(function, 25):
        value = expected(function, *point)
        found = arithmetic.enclose(arithmetic.apply(function.name, *(lift(arithmetic, x) for x in point)))
        assert_contains(found, value, point)
        if value is None:
            assert found.exact == "undefined", point
        elif 1e-300 < abs(value) < 1e300:
            assert found.has_digits(9), point


@every_function
def test_floats_are_near(function):
    floats, chosen = Floats(), points(function, 60)
    operands = [np.stack([lift(floats, x) for x in column]) for column in zip(*chosen, strict=True)]
    values = [math.nan if (x := expected(function, *point)) is None else float(x) for point in chosen]
    for found in (floats.apply(function.name, *operands), floats.call(function, *operands)):
        np.testing.assert_allclose(found, values, 1e-9, 1e-300)


@every_function
@pytest.mark.parametrize("arithmetic", RIGOROUS[:2], ids=name)
def test_a_wide_interval_contains_the_value_at_each_of_its_points(function, arithmetic):
    marks = (
        "-5/2",
        "-19/10",
        "-3/2",
        "-11/10",
        -1,
        "-1/4",
        0,
        "1/4",
        "1/2",
        1,
        "1.4616",
        "11/7",
        2,
        "22/7",
        "33/7",
        6,
    )
    line = [-INF, *map(Fraction, marks), INF][:: function.arity**2]
    values = {p: expected(function, *p) for p in itertools.product(line, repeat=function.arity)}
    ranges = [line[i : j + 1] for i in range(len(line)) for j in range(i, len(line))]
    hulls = np.stack([arithmetic.hull(lift(arithmetic, r[0]), lift(arithmetic, r[-1])) for r in ranges])
    found = arithmetic.call(function, *np.ix_(*[hulls] * function.arity))
    for index in np.ndindex(found.shape):
        box = [ranges[i] for i in index]
        enclosure = arithmetic.enclose(found[(*index, ...)])
        for point in itertools.product(*box):
            assert_contains(enclosure, values[point], (box, point))


@pytest.mark.parametrize(
    ("label", "low", "high", "least", "most"),
    [
        ("sin", 0, 1, 0, math.sin(1)),
        ("sin", 1, 3, math.sin(3), 1),
        ("cos", 2, 7, -1, 1),
        ("cosh", -1, 2, 1, math.cosh(2)),
        ("gamma", 1, 4, 0.8856031944, 6),
        ("erf", 0, math.inf, 0, 1),
    ],
)
def test_a_wide_interval_gives_the_range_and_no_more(label, low, high, least, most):
    intervals = Intervals()
    found = intervals.bounds(intervals.apply(label, intervals.from_bounds(low, high)))
    np.testing.assert_allclose(found, (least, most), 1e-10)


@every_function
def test_derivatives_and_bounds(function):
    floats = Floats()
    for x in (-1.3, -0.3, 0.2, 1.7, 4.1):
        if function.arity == 1 and (value := expected(function, mp.mpf(x))) is not None:
            low, high = (evaluate(floats, bound) for bound in function.bounds)
            assert low <= float(value) <= high
            if function.derivative:
                slope = mp.diff(REFERENCE[function.name][0], x)
                assert evaluate(floats, function.derivative, x=np.array(x)) == pytest.approx(float(slope))
            if function.defined_above is not None and x > function.defined_above:
                assert evaluate(floats, function.least_above) <= float(value)
            for text in function.from_neighbours if x > 1 else ():
                assert evaluate(floats, text, x=np.array(x)) == pytest.approx(float(value))
            if function.formula:
                assert evaluate(floats, function.formula, x=np.array(x)) == pytest.approx(float(value))
        elif function.arity == 1:
            assert x <= function.defined_above
    assert (function.defined_above is None) == (not function.domain)
    assert function.latex.count("%s") == function.arity


@pytest.mark.parametrize(("left", "right"), TIES)
def test_ties_are_exact_and_near_misses_are_not(left, right):
    assert compare(Exact(), left, right) == EQUAL
    assert compare(Exact(), left, f"({right}) + (1 + abs({right}))/10^200") == LESS
    for arithmetic in RIGOROUS[:2]:
        assert compare(arithmetic, left, right) & EQUAL


@pytest.mark.parametrize(("left", "right"), [("1", "erf(10^6)"), ("Phi(-10^6)", "0"), ("1", "tanh(10^9)")])
def test_tails_keep_their_sign(left, right):
    assert compare(Exact(), left, right) == GREATER


def test_huge_values_are_compared_by_enclosure():
    for arithmetic in RIGOROUS[1:]:
        assert compare(arithmetic, "binomial(10^12, 10^12/2)", "2^(10^12)") == LESS
    assert evaluate(Floats(), "binomial(10^6, 3)") == math.comb(10**6, 3)
    assert evaluate(Floats(), "binomial(1000, 500)") == pytest.approx(math.comb(1000, 500))


def test_a_pole_in_disguise_is_undefined():
    assert compare(Exact(), "gamma(1 - sqrt(2)^2)", "0") == UNDEFINED


@pytest.mark.parametrize(
    ("formula", "text"), [("gamma(1/2)", "sqrt(pi)"), ("2*cos(1)", "2*cos(1)"), ("erf(1) + erfc(1)", "1")]
)
def test_closed_forms(formula, text):
    assert Exact().enclose(evaluate(Exact(), formula)).exact == text


@pytest.mark.parametrize("arithmetic", [Floats(), *RIGOROUS], ids=name)
def test_an_unknown_name_fails(arithmetic):
    for unknown in ("sec", "sum", "compare"):
        with pytest.raises(KeyError):
            arithmetic.apply(unknown, arithmetic.array(1))


def test_an_unknown_operation_makes_no_exact_value():
    with pytest.raises(KeyError):
        Irrational("sec", Exact().array(1).item())


def test_a_record_is_all_that_a_function_needs():
    claim = workbench.claim("for x in [0, 9]: lambertw(x) >= x/3")
    assert workbench.claim(str(claim)) == claim
    assert r"\operatorname{W}" in claim.latex()
    found = workbench.hunt(claim, examples=20, jobs=1)
    assert found.verdict == workbench.Verdict.REFUTED
    assert workbench.verify(workbench.equal(sympy.LambertW(3), 1)).verdict == workbench.Verdict.REFUTED
