"""What the kernel knows of each function, against sympy."""

import random

import pytest
import sympy

from tests.prove.steps import accepts
from workbench.claims import Valuation
from workbench.language import parse_claim
from workbench.prover.kernel.differentiation import derivative
from workbench.reals import FUNCTIONS, Floats

X = sympy.Symbol("x")
IN_SYMPY = {name: getattr(sympy, each.sympy) for name, each in FUNCTIONS.items() if each.sympy}
IN_SYMPY["Phi"] = lambda x: (1 + sympy.erf(x / sympy.sqrt(2))) / 2
SMOOTH = [name for name, function in FUNCTIONS.items() if function.derivative]
FORMS = [
    "U + V",
    "U - V",
    "-U",
    "U*V",
    "U/V",
    "3/U",
    "U/3",
    "U^3",
    "U^(-2/3)",
    "3^U",
    "U^pi",
    "U^V",
    "log2(U)",
]


def in_sympy(text):
    return sympy.sympify(text, {**IN_SYMPY, "x": X, "log2": lambda x: sympy.log(x, 2)})


@pytest.mark.parametrize("form", [*FORMS, *(f"{name}(U)" for name in SMOOTH)])
def test_a_derivative_agrees_with_sympy(form):
    text = form.replace("U", "(x^2 + x/3)").replace("V", "(2 + 1/x)")
    claim, chance = parse_claim(f"for x in (0, 2): {text} >= 0"), random.Random(form)
    slope, expected = derivative(claim.sides[0], claim.reals[0]), in_sympy(text).diff(X)
    for point in (chance.uniform(0.2, 1.8) for _ in range(4)):
        found = Valuation(Floats(), {"x": Floats().array([[[point]]])}, 0)(slope).item()
        assert found == pytest.approx(float(expected.evalf(subs={X: point})), rel=1e-9)


@pytest.mark.parametrize("name", SMOOTH)
@pytest.mark.parametrize("argument", ["1/3", "1", "sqrt(2)", "4"])
def test_a_value_is_enclosed_around_that_of_sympy(name, argument):
    value = sympy.Rational(str(in_sympy(f"{name}({argument})").evalf(20)))
    claim = f"for x in [0, 1]: {name}({argument}) {{}} {value} + ({{}})*10^-12"
    assert accepts(claim.format("<", 1)) and accepts(claim.format(">", -1))
    assert not accepts(claim.format("<", -1)) and not accepts(claim.format(">", 1))


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("for x in reals: erfc(x) <= 2", "for x in reals: erfc(x) <= 1"),
        ("for x in reals: sin(x) >= -1", "for x in reals: sin(x) > -1"),
        ("for x in reals: cosh(x)^2 - sinh(x)^2 == 1", "for x in reals: cosh(x) == sinh(x)"),
        ("for x in reals: erf(x) + erfc(x) == 1", "for x, y in reals: erf(x) + erfc(y) == 1"),
        ("for x in (0, 1]: gamma(x) < inf", "for x in [0, 1]: gamma(x) < inf"),
        ("for x in (0, inf): gamma(x) >= 7/8", "for x in (0, inf): gamma(x) >= 8/9"),
        (
            "for x in (0, inf): gamma(x + 2) == x*(x + 1)*gamma(x)",
            "for x in (0, inf): gamma(x + 1) >= gamma(x)",
        ),
        (
            "for x in (0, inf): digamma(x) < digamma(x + 1)",
            "for x in (0, inf): digamma(x) + 1/x == digamma(x + 3/2)",
        ),
        (
            "for x in (1, inf): lgamma(x) - lgamma(x - 1) == ln(x - 1)",
            "for x in (0, inf): lgamma(x) - lgamma(x - 1) == ln(x - 1)",
        ),
        ("for x in [0, 1]: atan(1 + 1/x) <= pi/2", "for x in [0, 1]: atan(1 + 1/x) < pi/2"),
        ("for x in (0, 1]: sin(1/x) <= 1", "for x in [0, 1]: sin(1/x) <= 1"),
    ],
)
def test_ranges_domains_and_limits(true, false):
    assert accepts(true, solver=True)
    assert not accepts(false, solver=True)


def test_the_derivative_rule_sees_a_power_with_a_constant_base_grow():
    assert accepts("for x in [1, 2]: 2^x >= 2", rule="derivative", variable="x", start="1")
    assert not accepts("for x in [1, 2]: 2^x <= 2", rule="derivative", variable="x", start="1", solver=True)


@pytest.mark.parametrize(
    ("claim", "end", "flaw"),
    [
        ("for x in reals: erfc(x) > 0", "inf", ""),
        ("for x in reals: erfc(x) < 2", "-inf", ""),
        ("for x in (1, inf): ln(1 + 1/x) <= 1/x", "inf", ""),
        ("for x in reals: erfc(x) >= 1/100", "inf", "false in the limit"),
        ("for x in (1, inf): 1 - 2/x >= 0", "inf", "it rises"),
        ("for x in reals: erfc(x) > 3/2", "-inf", "it rises the other way"),
        ("for x in (1, inf): 0/x > 0", "inf", "it is level"),
        ("for x in (1, inf): x*(-1/x) >= 0", "inf", "0*inf"),
        ("for x in (1, inf): (1/x)^(1/ln(x)) >= 1", "inf", "0^0"),
        ("for x in (1, inf): exp(-1/x)^x >= 1", "inf", "1^inf"),
        ("for x in (1, inf): 1/(-1/x) >= 0", "inf", "a divisor that tends to 0 from below"),
        ("for x in (1, inf): (-1/x)^-1 >= 0", "inf", "the same, as a power"),
        ("for x in (0, 1): 1/(x - 2) >= 0", "inf", "a pole between the range and infinity"),
        ("for x in (0, 3): 1 - x >= 0", "0", "a finite end"),
    ],
)
def test_the_limit_rule(claim, end, flaw):
    assert accepts(claim, rule="limit", variable="x", end=end, solver=True) == (not flaw), flaw
