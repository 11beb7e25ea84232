"""Each rule refuses what it must. These steps go straight to the kernel, with no search to filter them."""

import itertools
import math
import random
import re

import pytest
import sympy
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from tests.prove.steps import accepts, use
from workbench.claims import Valuation
from workbench.errors import InputError
from workbench.language import parse_claim, parse_expression
from workbench.prover import replay
from workbench.prover.elaboration import scope_of, sign_certificate
from workbench.prover.kernel.cases import cases
from workbench.prover.kernel.polynomials import RING
from workbench.prover.kernel.scope import Fact
from workbench.prover.kernel.signs import ANY, AT_LEAST, Bound, SignRegion, sign
from workbench.reals import Exact

PQ = "for p, q in distributions: "


SPECIAL = ["0", "1", "-1", "4", "-4", "1/2", "inf", "-inf", "0/0"]
FORMS = ["X + Y", "X - Y", "X*Y", "X/Y", "min(X, Y)", "max(X, Y)", "indicator(X <= Y)", "indicator(X < Y)"]
FORMS += [
    "abs(X)^Y",
    "X^0",
    "X^2",
    "X^3",
    "X^-1",
    "X^-2",
    "sqrt(X)",
    "X^(-3/2)",
    "ln(X)",
    "exp(X)",
    "floor(X)",
    "ceil(X)",
]


@pytest.mark.parametrize("form", FORMS)
def test_the_kernel_and_the_checker_agree_on_zeros_infinities_and_undefined_values(form):
    exact = Exact()
    for text in {form.replace("X", f"({x})").replace("Y", f"({y})") for x in SPECIAL for y in SPECIAL}:
        # A sum with ln(1) keeps the parser from folding the operands.
        node = parse_expression(re.sub(r"\((-?[\d/]+)\)(?!$)", r"(\1 + ln(1))", text))

        def read(case, node=node):
            value = case.value(node)
            return value if isinstance(value, float) else case.expression(value)

        (found,) = cases(scope_of(parse_claim("0 <= 1")), (), read)
        if not isinstance(found, float):
            found = exact.approximate(Valuation(exact, {}, 0)(found)).item()
        expected = exact.approximate(Valuation(exact, {}, 0)(node)).item()
        assert found == pytest.approx(expected, nan_ok=True), text


ENDS = st.none() | st.tuples(st.integers(0, 2), st.booleans())


@given(
    st.randoms(use_true_random=True),
    st.lists(st.tuples(ENDS, ENDS, st.integers(-2, 1)), min_size=2, max_size=2),
)
def test_a_sign_certificate_allows_every_sign_that_occurs(_, ranges):
    region, grids, chance = SignRegion(), [], random.Random(str(ranges))
    for index, (low, high, shift) in enumerate(ranges):
        grid = [fmpq(i, 2) for i in range(-10, 11)]
        if low:
            region.bound(index, end := Bound(fmpq(shift - low[0]), low[1]), above=True)
            grid = [x for x in grid if x > end.value or (x == end.value and not end.strict)]
        if high:
            region.bound(index, end := Bound(fmpq(shift + 1 + high[0]), high[1]), above=False)
            grid = [x for x in grid if x < end.value or (x == end.value and not end.strict)]
        grids.append(grid)
    x, y = RING.gens()[:2]
    for _ in range(8):
        parts = [
            chance.randint(-1, 1) * x + chance.randint(-1, 1) * y + chance.randint(-2, 2) for _ in range(3)
        ]
        polynomial = parts[0] ** chance.randint(1, 2) * parts[1] ** chance.randint(0, 2) + chance.randint(
            -1, 1
        ) * parts[2] ** chance.choice([0, 2])
        allowed = region.signs(polynomial, sign_certificate(region, polynomial))
        for first, second in itertools.product(*grids):
            assert sign(polynomial(first, second, *[fmpq(0)] * (RING.nvars() - 2))) & allowed, polynomial


@pytest.mark.parametrize("solver", [False, True])
@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("for x in [0, 1]: sqrt(x) >= 0", "for x in [-1, 1]: sqrt(x) >= 0"),
        ("for x in (0, 1]: x/x == 1", "for x in [0, 1]: x/x == 1"),
        ("for x in (0, 1]: 1/x < inf", "for x in [0, 1]: 1/x < inf"),
        ("for x in (0, 1]: ln(x) - ln(x) == 0", "for x in [0, 1]: ln(x) - ln(x) == 0"),
        ("for x in reals: sqrt(x^2) >= x", "for x in reals: sqrt(x^2) == x"),
        ("for x in reals: x^2 >= 0", "for x in reals: x^2 > 0"),
        ("for x in reals: x^2 + 1 != 0", "for x in reals: x^2 - 2 != 0"),
        ("for x in [0, 1]: x^2 - x + 1/3 > 0", "for x in [0, 1]: x^2 - x + 1/5 > 0"),
        ("for x, y in reals: x^2 + x*y + y^2 >= 0", "for x, y in reals: x^2 + x*y + y^2 > 0"),
        ("for x in [0, 1): x*(1 - x) >= 0", "for x in [0, 1): x*(1 - x) > 0"),
        ("for x in [0, inf), y in (x, inf): y > 0", "for x in [0, inf), y in [x, inf): y > 0"),
        ("for x in [0, inf), y in (x, inf): y >= 0", "for x in reals, y in (x, inf): y >= 0"),
        ("for x in [0, inf): x > 1.4 given x^2 >= 2", "for x in reals: x > 1.4 given x^2 >= 2"),
        ("for x in [0, inf): x < 1.5 given x^2 <= 2", "for x in [0, inf): x < 2 given x^2 <= 4 + x*0"),
        ("for x, y in (0, 1]: x*y != 0", "for x, y in [0, 1]: x == 0 given x*y == 0"),
        ("for x in [1, 2]: ln(x) >= 0", "for x in [1, 2]: ln(x) > 0"),
        ("for x in (0, 1): ln(x) < 0", "for x in (0, 2): ln(x) < 0"),
        ("for x in [0, 1]: exp(x) >= 1", "for x in [-1, 1]: exp(x) >= 1"),
        ("for x in [0, 1]: exp(x/2)^2 == exp(x)", "for x in [0, 1]: exp(x/2) == exp(x)"),
        ("for x in (0, 1]: exp(ln(x)/2) == sqrt(x)", "for x in (0, 1]: ln(sqrt(x)) == ln(x)"),
        ("for x in (0, 1]: ln(sqrt(1 + x))*2 == ln(1 + x)", "for x in (0, 1]: ln(sqrt(1 + x)) == ln(1 + x)"),
        (
            "for x, y in reals: exp(x) <= exp(y) given x <= y",
            "for x, y in reals: exp(x) <= exp(y) given y <= x",
        ),
        ("for x, y in reals: exp(x) + exp(y) > 0", "for x, y in reals: exp(x) <= exp(y/2) given x <= y"),
        ("for x in [0, 1]: ln(2) < 0.69314718056 + x", "for x in [0, 1]: ln(2) < 0.6931471805599453 + x"),
        ("for x in [0, 1]: pi + x > 3.14159", "for x in [0, 1]: pi + x > 3.1415926535897933"),
        ("for x in [0, 9]: floor(x) >= 0", "for x in [-1, 9]: floor(x) >= 0"),
        ("for x in [0, 9]: floor(x) > x - 1", "for x in [0, 9]: floor(x) < x"),
        ("for x in [1, 2]: x^x > 0", "for x in [1, 2]: x < 1 given (-2)^x == 4"),
        ("for x in [1, 1]: x >= 1", "for x in [0, inf), y in [x, 0]: 1 <= 0"),
        ("for xi in semimeasures: D < inf", "for mu in measures: sum(mu*ln(mu/xi)) < inf"),
        ("past >= 0", "for mu in measures: evidence > 0"),
        ("for x, y in reals: x == y given x <= y <= x", "for x, y in reals: x == y given x <= y"),
        ("for x, y in reals: x != y given x < y", "for x, y in reals: x == y given x >= y"),
        ("total(s) < inf", "for mu in measures: average(D) < inf"),
        ("for x in [0, 1]: x >= 1 given x > 0 and x^2 == x", "for x in [0, 1]: x > 1 given x >= 1"),
        ("total(seen(xi)) >= 0", "path(seen(xi)) == path(sum(mu*xi))"),
        ("n >= 1", "in parametric: n >= 1"),
        ("for x in [1, 2]: 2^x > 0", "for x in [1, 2]: (-2)^x <= 9"),
        (PQ + "sum(p - q) == 0", PQ + "sum(inf*(p - q)) == 0"),
        (PQ + "sum(p/2 + 1) == 1/2 + N", PQ + "sum(p/2 + 1) == 3/2"),
        (PQ + "TV(p, q) == TV(q, p)", PQ + "KL(p, q) == KL(q, p)"),
        (PQ + "sum((p - q)^2) == sum((q - p)^2)", PQ + "sum((p - q)^3) == sum((q - p)^3)"),
        (PQ + "KL(p, q) > -inf", PQ + "KL(p, q) < inf"),
        (PQ + "KL(p, q) < inf given min(q) > 0", PQ + "KL(p, q) < inf given max(q) > 0"),
        (PQ + "sum(sqrt(p)) > 0", PQ + "sum(sqrt(p*q)) > 0"),
        (PQ + "sum(sqrt(p)) < inf", PQ + "sum(p*sum(1/p)) < inf"),
        (PQ + "max(sqrt(p)) > 0", PQ + "min(sqrt(p)) > 0"),
        (PQ + "max(p) > 0", PQ + "min(p) > 0"),
        (PQ + "sum((p - q)/(p + 1)) <= inf", PQ + "sum((p - q)/(p*q + (p - q)*0)*abs(p - q)) <= inf"),
        (PQ + "sum(p*q) >= 0", PQ + "sum((p - q)*p) >= 0"),
        (PQ + "N >= 2", PQ + "N > 2"),
        ("sum(xi) == 1", "for xi in semimeasures: sum(xi) == 1"),
        ("sum(map) == 1", "for mu in measures: sum(map) == 1"),
        ("for xi in semimeasures: sum(mu) == 1", "for mu in semimeasures: sum(mu) == 1"),
        ("total(1) == n", "for mu in semimeasures: total(1) == n"),
        ("expect(1) == 1", "for mu in semimeasures: expect(1) == 1"),
        ("path(1) == step", "path(1) == n"),
        ("D < inf", "for mu in measures: D < inf"),
        ("b >= 0", "b > 0"),
        ("n >= 1", "n > 1"),
        ("S >= 0", "S > 0"),
        ("s == 0 given S == 0", "S == 0 given s == 0"),
        ("h == 0 given H == 0", "sum(mu*(mu - xi)) == 0 given total(sum(mu*(mu - xi))) == 0"),
        ("total(1/s) < inf given n > 0 and always(1/s < 0)", "total(1/step/(step - 1)) < inf given step > 1"),
        ("total(seen(xi)) == total(sum(mu*xi))", "seen(xi) == sum(mu*xi)"),
        (
            "total(seen(xi)^2) == total(sum(mu*xi^2))",
            "total(seen(xi*seen(xi))) == total(sum(mu*xi*seen(xi)))",
        ),
        ("total(seen(mu)) >= 0", "for mu in semimeasures: total(seen(mu)) == total(sum(mu*mu))"),
    ],
)
def test_algebra(true, false, solver):
    assert accepts(true, solver=solver) or (not solver and accepts(true, solver=True))
    assert not accepts(false, solver=solver)


def test_a_sign_that_is_too_costly_to_find_is_left_open():
    region, factors = SignRegion(), RING.gens()[:10]
    for index in range(len(factors)):
        region.bound(index, Bound(fmpq(0), False), above=True)
        region.bound(index, Bound(fmpq(1), False), above=False)
    whole = math.prod(
        1 + factor * fmpq(1, prime) for factor, prime in zip(factors, sympy.primerange(30), strict=True)
    )
    largest = whole(*[fmpq(1)] * RING.nvars())
    assert region.signs(largest - fmpq(1, 1000) - whole) & sign(-1)


def derivative(claim, start):
    return accepts(claim, rule="derivative", variable="x", start=start, cuts=["x"], solver=True)


@pytest.mark.parametrize(
    ("claim", "start"),
    [
        ("for x in reals: exp(x) >= 1 + x", "0"),
        ("for x in (0, inf): exp(x) > 1 + x", "0"),
        ("for x in (0, 1): x - x*ln(x) > 0", "0"),
        ("for y in (0, inf), x in (0, inf): ln(x) - ln(y) <= x/y - 1 given x > y", "y"),
    ],
)
def test_the_derivative_rule_applies(claim, start):
    assert derivative(claim, start)


@pytest.mark.parametrize(
    ("claim", "start", "flaw"),
    [
        ("for x in reals: exp(x) > 1 + x", "0", "equality at the start"),
        ("for x in reals: exp(x) >= 2 + x", "0", "false at the start"),
        ("for x in (0, inf): exp(x) > 2 + x", "0", "false at the start, strictly"),
        ("for x in (0, 3): 1 - x >= 0", "0", "it falls"),
        ("for x in (0, 3): 1 - x > 0", "0", "it falls, strictly"),
        ("for x in (0, 1): 0*x > 0", "0", "it is level"),
        ("for x in (1, 2): -1/(x - 1/2) >= 0", "0", "a pole between the start and the range"),
        ("for x in [0, 2]: -1/(x^2 - 2) >= 0", "0", "a pole in the range"),
        ("for x in (0, 1): -1/x >= 0", "0", "infinite at the start"),
        ("for x in (0, 1): x*(-1/x) >= 0", "0", "0*inf at the start"),
        ("for x in (0, 1): x*ln(exp(-1/x)) >= 0", "0", "a log of something that is not continuous"),
        ("for x in (0, 1): 0^x - 1 >= 0", "0", "0^0 at the start"),
        ("for x in (0, 2): 1/2 - floor(x) >= 0", "0", "a jump"),
        ("for x in (0, 3): -1/(x - 1) >= 0 given (x - 1)^2 >= 1/4", "0", "a range in two parts"),
        ("for x in (0, 3): -1/(x - 1) >= 0 given x != 1", "0", "a range with a hole"),
        ("for x in (0, 1): x - 2*x >= -x + 1", "x", "a start that moves"),
        ("for x in (0, inf): 0*x + 1/x >= 1", "inf", "a start at infinity"),
        ("for x in (-inf, 0): 0*x - 1/x >= 0", "-inf", "a start at minus infinity"),
        ("for x in (1, inf): 1/x > 0", "inf", "a start at infinity, though the claim is true"),
        ("for x in (0, 1): x == 0", "0", "an equation"),
    ],
)
def test_the_derivative_rule_refuses(claim, start, flaw):
    assert not derivative(claim, start), flaw


@pytest.mark.parametrize(
    ("claim", "accepted"),
    [
        ("for x in (0, inf): exp(x) - ln(1 + x) > 1/2 given x < 50", True),
        ("for x, y in [0, 1]: exp(x*y) - x*y + (x - y)^2 >= 0.999", True),
        ("for x in [0, 1]: (x - 1/3)^2 + 1 >= 1 - 10^-20", True),
        ("for x in [0, 1]: (x - 1/3)^2 + 1 >= 1 + 10^-20", False),
        ("for x in [0, 1]: x > 0", False),
        ("for x in [0, 1]: N <= 1 + x", False),
        ("for x in [0, 1]: 1 - x > 0", False),
        ("for x in [0, 1]: x < 1/3 given x <= 1/3", False),
        ("for x in [0, 1]: (x - 1/3)^2 > 0", False),
        ("for x in [0, 1]: abs(x - 1/3) >= 10^-9", False),
        ("for x in [0, 1]: sqrt((x - 1/3)^2 - 10^-9) >= -1", False),
        ("for x in [0, 1]: 1 + 0*x/(x - 1/3) >= 0", False),
        ("for x in (0, inf): x <= 10^30", False),
        ("for x in reals: x >= -10^30", False),
    ],
)
def test_subdivision(claim, accepted):
    assert accepts(claim, rule="subdivision", boxes=3000) == accepted


def test_subdivision_proves_one_link_at_a_time():
    link = "for x in [0, 1]: x <= 2"
    with pytest.raises(InputError, match="one link at a time"):
        chain = {"claim": f"{link} <= x", "rule": "subdivision", "boxes": 9}
        replay({"format": 1, "claim": link, "proof": [chain, {"claim": link}]})


def test_subdivision_stays_within_its_count():
    assert not accepts("for x in [0, 1]: x*(1 - x) <= 0.2501", rule="subdivision", boxes=2)


SQUARE = {"claim": "for x in reals: x^2 >= 0"}
SCALED = {"claim": "for r in distributions, c in reals: sum(c*r) == c"}


@pytest.mark.parametrize(
    ("claim", "before", "uses", "flaw"),
    [
        ("for xi in semimeasures: s <= a^2/2", [], [use("squared below absolute distance")], "a wider range"),
        ("for mu in semimeasures: D <= b", [], [use("dominance")], "a wider range"),
        ("E_xi*ln(2) <= D", [], [use("deterministic bound")], "a hypothesis is dropped"),
        (
            "ln(2)*E_xi <= D given e_mu == 0",
            [],
            [use("deterministic step", "steps")],
            "it is met at one point only",
        ),
        ("for x in (-1, 0): 1 <= 0", [], [use("log below its tangent", t="x")], "a value out of range"),
        (PQ + "0 <= KL(p/2, q)", [], [use("Gibbs' inequality", p="p/2")], "no distribution"),
        (PQ + "1 <= 0", [], [use("Gibbs' inequality", p="2*p - q")], "negative entries"),
        (PQ + "1 <= 0", [], [use("Gibbs' inequality", p="1/N")], "no vector"),
        (
            "for x in reals: 1 <= 0",
            [{"claim": "for c in reals: c - c == 0"}],
            [use(1, c="inf")],
            "an infinite value",
        ),
        (
            "for x in reals: 1 <= 0",
            [{"claim": "for c in reals: c - c == 0"}],
            [use(1, c="-inf")],
            "an infinite value",
        ),
        (PQ + "sum(p*q) == 1/N", [SCALED], [use(1, "symbols", r="p", c="q")], "a vector under a sum"),
        ("S == n*s", [{"claim": "for c in reals: total(c) == n*c"}], [use(1, c="s")], "a step under a total"),
        (
            PQ + "sum(p^2) <= sum(p)/2",
            [{"claim": "for x in [0, 1/2]: x^2 <= x/2"}],
            [use(1, "symbols", x="p")],
            "not at every symbol",
        ),
        (PQ + "1 != 1", [{"claim": "for x in reals: x + 1 != x"}], [use(1, "symbols", x="p")], "a sum of !="),
        (PQ + "sqdist(p, q) <= 0", [SQUARE], [use(1, "symbols", x="p - q")], "the direction"),
        (PQ + "sqdist(p, q) == 0", [SQUARE], [use(1, "tail", x="p - q")], "the direction"),
        (
            PQ + "1 <= 0",
            [{"claim": "for x in [0, 1]: x <= 1"}],
            [use(1, "steps", x="p")],
            "a vector summed over time",
        ),
    ],
)
def test_a_citation_is_refused(claim, before, uses, flaw):
    assert not accepts(claim, *before, uses=uses, solver=True), flaw


def test_always_says_nothing_of_a_step_at_which_mu_stops():
    given_always = "for mu in semimeasures: {} <= 0 given always(s <= 0)"
    assert not accepts(given_always.format("S"), {"claim": given_always.format("s")}, uses=[use(1, "steps")])


def test_a_named_symbol_is_one_at_which_the_extreme_is_attained():
    assert accepts(PQ + "max(p)^2 <= sum(p^2)", symbol="max(p)")
    assert not accepts(PQ + "max(p)^2 <= sum(p^2)", symbol="min(p)", solver=True)
    assert not accepts(PQ + "max(p) >= 1", symbol="sum(p)", solver=True)
    assert not accepts(PQ + "max(p - q) <= sum(p - q)", symbol="max(p - q)", solver=True)


def test_z3_is_asked_only_where_the_step_says_so():
    claim = "for x, y, z in reals: abs(x - z) <= abs(x - y) + abs(y - z) + (x*y*z)^2"
    assert accepts(claim, solver=True)
    assert not accepts("for x, y in reals: x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2")


@pytest.mark.parametrize(
    "claim",
    [
        "for x, y, z, u, v in reals: (x + y + z + u + v + 1)^90 >= -1",
        "for x in reals: (x + 10^3000)^20000 >= -1",
        "for x in reals: " + " + ".join(f"exp(x^{i})" for i in range(1, 60)) + " >= 0",
    ],
)
def test_the_cost_of_a_certificate_is_bounded(claim):
    assert not accepts(claim)


def test_what_is_assumed_in_one_case_is_not_known_in_another_with_the_same_first_facts():
    claim = parse_claim("for x in (0, inf), y in reals: x*y >= 0")
    scope, given, (goal,) = scope_of(claim), (Fact(claim.conditions[0]),), claim.links

    def signs(case):
        return case.signs(case.value(goal.lhs))

    def narrowing(case):
        case.take(Fact(goal))
        return signs(case)

    assert (
        list(cases(scope, (*given, Fact(goal)), signs)) == list(cases(scope, given, narrowing)) == [AT_LEAST]
    )
    assert list(cases(scope, given, signs)) == [ANY]
