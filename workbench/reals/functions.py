"""The function table: one record for each function of the claim language.

The four number types, the parser, the printers and the prover all read it, so a new function is one record here.
Formulas are text in the claim language, in which x is the first argument and y the second.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from importlib import import_module
from typing import Any

import numpy as np
from flint import fmpq

from workbench.reals import gamma
from workbench.reals.precision import Ball


@dataclass(frozen=True, eq=False)
class Function:
    name: str
    description: str
    latex: str
    """A template with one %s for each argument."""
    floats: Callable[..., Any]
    """On float64 arrays. It only proposes, and may give anything outside the domain."""
    ball: Callable[..., Any]
    """On Arb's balls. The result must not be finite unless the balls lie in the domain."""
    sympy: str = ""
    """The name of sympy's function, if it has one."""
    derivative: str = ""
    """Empty where none is known."""
    arity: int = 1
    domain: tuple[str, ...] = ()
    """It is defined where one of these comparisons holds, or everywhere if there are none."""
    defined_above: Fraction | None = None
    """With a domain: a number above which every argument is in it, and gives a finite value."""
    least_above: str = "-inf"
    """A lower bound on its values above that number."""
    from_neighbours: tuple[str, ...] = ()
    """Its value from that at x - 1, and from that at x + 1, wherever both arguments lie above that number."""
    limits: tuple[str, str] = ("undefined", "undefined")
    """The values at -inf and at inf. A function of two arguments has none."""
    bounds: tuple[str, str] = ("-inf", "inf")
    """Every value lies between these two, or is one of them."""
    turning_values: Callable[[Ball, Ball], list[Any]] = lambda low, high: []
    """For a range within the domain: the values, or bounds beyond them, where monotone pieces may meet in it."""
    formula: str = ""
    """The function in terms of others, with the same domain, if it can be so written."""
    identities: Mapping[str, str] = field(default_factory=dict)
    """For exact values: the first comparison that holds gives a formula for the value, in simpler terms."""
    simplify: Callable[..., Any] = lambda rules, *arguments: None
    """The same for what needs a loop: it takes `Rules` and the arguments, and gives the value or None."""


def _scipy(name: str) -> Callable[..., Any]:
    """Imported when first called, since scipy is slow to load."""
    return lambda *arguments: getattr(import_module("scipy.special"), name)(*arguments)


def _latex(command: str) -> str:
    return command + r"\left(%s\right)"


def _turns_at_zero(value: int) -> Callable[[Ball, Ball], list[Any]]:
    return lambda low, high: [value] if low < 0 < high else []


def _wave_peaks(first: fmpq) -> Callable[[Ball, Ball], list[Any]]:
    """For a wave that is 1 at first*pi, -1 a step of pi later, and so on."""

    def peaks(low: Ball, high: Ball) -> list[Any]:
        start, end = (x / (2 * Ball.pi()) - first / 2 for x in (low, high))
        shifts = {1: 0, -1: 0.5}
        return [peak for peak, s in shifts.items() if not (start - s).lower().ceil() > (end - s).upper()]

    return peaks


_RECORDS = (
    Function(
        "sqrt",
        "the square root",
        r"\sqrt{%s}",
        np.sqrt,
        Ball.sqrt,
        sympy="sqrt",
        derivative="1/(2*sqrt(x))",
        domain=("x >= 0",),
        defined_above=Fraction(0),
        limits=("undefined", "inf"),
        bounds=("0", "inf"),
    ),
    Function(
        "ln",
        "the natural logarithm",
        _latex(r"\ln"),
        np.log,
        Ball.log,
        sympy="log",
        derivative="1/x",
        domain=("x >= 0",),
        defined_above=Fraction(0),
        limits=("undefined", "inf"),
        identities={"x == 0": "-inf", "x == 1": "0"},
    ),
    Function(
        "exp",
        "the exponential",
        _latex(r"\exp"),
        np.exp,
        Ball.exp,
        sympy="exp",
        derivative="exp(x)",
        limits=("0", "inf"),
        bounds=("0", "inf"),
        identities={"x == 0": "1"},
    ),
    Function(
        "abs",
        "the absolute value",
        r"\left|%s\right|",
        np.abs,
        abs,
        sympy="Abs",
        limits=("inf", "inf"),
        bounds=("0", "inf"),
        turning_values=_turns_at_zero(0),
    ),
    Function(
        "floor",
        "rounded down to a whole number",
        r"\left\lfloor %s\right\rfloor",
        np.floor,
        Ball.floor,
        sympy="floor",
        limits=("-inf", "inf"),
    ),
    Function(
        "ceil",
        "rounded up to a whole number",
        r"\left\lceil %s\right\rceil",
        np.ceil,
        Ball.ceil,
        sympy="ceiling",
        limits=("-inf", "inf"),
    ),
    Function(
        "factorial",
        "1*2*...*x, and gamma(x + 1) between whole numbers",
        r"\left(%s\right)!",
        lambda x: _scipy("gamma")(x + 1),
        lambda x: (x + 1).gamma(),
        sympy="factorial",
        derivative="factorial(x)*digamma(x + 1)",
        domain=("x > -1", "x != floor(x)"),
        defined_above=Fraction(-1),
        limits=("undefined", "inf"),
        turning_values=lambda low, high: gamma.turning_values(low + 1, high + 1),
        formula="gamma(x + 1)",
    ),
    Function(
        "binomial",
        "the binomial coefficient, x choose y",
        r"\binom{%s}{%s}",
        lambda x, y: gamma.binomial_floats(_scipy("binom"), x, y),
        gamma.binomial_ball,
        sympy="binomial",
        arity=2,
        domain=("x > -1", "x != floor(x)", "y == floor(y)"),
        defined_above=Fraction(-1),
        simplify=gamma.simplify_binomial,
    ),
    Function(
        "gamma",
        "the gamma function",
        _latex(r"\Gamma"),
        _scipy("gamma"),
        Ball.gamma,
        sympy="gamma",
        derivative="gamma(x)*digamma(x)",
        domain=("x > 0", "x != floor(x)"),
        defined_above=Fraction(0),
        limits=("undefined", "inf"),
        least_above="7/8",
        from_neighbours=("(x - 1)*gamma(x - 1)", "gamma(x + 1)/x"),
        turning_values=gamma.turning_values,
        identities={"x == 1/2": "sqrt(pi)"},
        simplify=gamma.simplify_gamma,
    ),
    Function(
        "lgamma",
        "ln(gamma(x)), for x > 0",
        _latex(r"\ln\Gamma"),
        _scipy("gammaln"),
        Ball.lgamma,
        sympy="loggamma",
        derivative="digamma(x)",
        domain=("x > 0",),
        defined_above=Fraction(0),
        limits=("undefined", "inf"),
        from_neighbours=("lgamma(x - 1) + ln(x - 1)", "lgamma(x + 1) - ln(x)"),
        turning_values=lambda low, high: [Ball.of(least).log() for least in gamma.turning_values(low, high)],
        identities={"x > 0": "ln(gamma(x))"},
    ),
    Function(
        "digamma",
        "the derivative of lgamma",
        _latex(r"\psi"),
        _scipy("digamma"),
        Ball.digamma,
        sympy="digamma",
        domain=("x > 0", "x != floor(x)"),
        defined_above=Fraction(0),
        limits=("undefined", "inf"),
        from_neighbours=("digamma(x - 1) + 1/(x - 1)", "digamma(x + 1) - 1/x"),
        identities={"x == 1/2": "digamma(1) - 2*ln(2)"},
        simplify=gamma.simplify_digamma,
    ),
    Function(
        "erf",
        "the error function",
        _latex(r"\operatorname{erf}"),
        _scipy("erf"),
        Ball.erf,
        sympy="erf",
        derivative="2*exp(-x^2)/sqrt(pi)",
        limits=("-1", "1"),
        bounds=("-1", "1"),
        formula="1 - erfc(x)",
    ),
    Function(
        "erfc",
        "1 - erf(x)",
        _latex(r"\operatorname{erfc}"),
        _scipy("erfc"),
        Ball.erfc,
        sympy="erfc",
        derivative="-2*exp(-x^2)/sqrt(pi)",
        limits=("2", "0"),
        bounds=("0", "2"),
        identities={"x == 0": "1", "x < 0": "2 - erfc(-x)"},
    ),
    Function(
        "Phi",
        "the chance that a standard normal variable is at most x",
        _latex(r"\Phi"),
        _scipy("ndtr"),
        lambda x: (-x / Ball(2).sqrt()).erfc() / 2,
        derivative="exp(-x^2/2)/sqrt(2*pi)",
        limits=("0", "1"),
        bounds=("0", "1"),
        formula="erfc(-x/sqrt(2))/2",
    ),
    Function(
        "sinh",
        "the hyperbolic sine",
        _latex(r"\sinh"),
        np.sinh,
        Ball.sinh,
        sympy="sinh",
        derivative="cosh(x)",
        limits=("-inf", "inf"),
        formula="(exp(x) - exp(-x))/2",
    ),
    Function(
        "cosh",
        "the hyperbolic cosine",
        _latex(r"\cosh"),
        np.cosh,
        Ball.cosh,
        sympy="cosh",
        derivative="sinh(x)",
        limits=("inf", "inf"),
        bounds=("1", "inf"),
        turning_values=_turns_at_zero(1),
        formula="(exp(x) + exp(-x))/2",
    ),
    Function(
        "tanh",
        "the hyperbolic tangent",
        _latex(r"\tanh"),
        np.tanh,
        Ball.tanh,
        sympy="tanh",
        derivative="1 - tanh(x)^2",
        limits=("-1", "1"),
        bounds=("-1", "1"),
        formula="1 - 2/(exp(2*x) + 1)",
        identities={"x < 0": "-tanh(-x)"},
    ),
    Function(
        "sin",
        "the sine",
        _latex(r"\sin"),
        np.sin,
        Ball.sin,
        sympy="sin",
        derivative="cos(x)",
        bounds=("-1", "1"),
        turning_values=_wave_peaks(fmpq(1, 2)),
        identities={
            "x == 0": "0",
            "x < 0": "-sin(-x)",
            "x >= pi": "(-1)^floor(x/pi)*sin(x - pi*floor(x/pi))",
            "x > pi/2": "sin(pi - x)",
            "x > pi/4": "sqrt(1 - sin(pi/2 - x)^2)",
            "x == pi/4": "sqrt(1/2)",
            "x == pi/5": "sqrt((5 - sqrt(5))/8)",
            "x == pi/6": "1/2",
            "x == pi/8": "sqrt(2 - sqrt(2))/2",
            "x == pi/10": "(sqrt(5) - 1)/4",
            "x == pi/12": "(sqrt(6) - sqrt(2))/4",
        },
    ),
    Function(
        "cos",
        "the cosine",
        _latex(r"\cos"),
        np.cos,
        Ball.cos,
        sympy="cos",
        derivative="-sin(x)",
        bounds=("-1", "1"),
        turning_values=_wave_peaks(fmpq(0)),
        formula="sin(pi/2 - x)",
    ),
    Function(
        "atan",
        "the arctangent",
        _latex(r"\arctan"),
        np.arctan,
        Ball.atan,
        sympy="atan",
        derivative="1/(1 + x^2)",
        limits=("-pi/2", "pi/2"),
        bounds=("-pi/2", "pi/2"),
        identities={
            "x == 0": "0",
            "x < 0": "-atan(-x)",
            "x > 1": "pi/2 - atan(1/x)",
            "x == 1": "pi/4",
            "x == 1/sqrt(3)": "pi/6",
        },
    ),
    Function(
        "lambertw",
        "the w >= -1 with w*exp(w) = x",
        _latex(r"\operatorname{W}"),
        lambda x: np.where(x <= -np.exp(-1), -1, _scipy("lambertw")(x).real),
        Ball.lambertw,
        sympy="LambertW",
        derivative="exp(-lambertw(x))/(1 + lambertw(x))",
        domain=("x >= -exp(-1)",),
        defined_above=Fraction(-367, 1000),
        limits=("undefined", "inf"),
        bounds=("-1", "inf"),
        identities={"x == -exp(-1)": "-1", "x == 0": "0", "x == exp(1)": "1"},
    ),
)

FUNCTIONS: Mapping[str, Function] = {function.name: function for function in _RECORDS}
