"""Inert nodes from Python numbers and plain sympy expressions, with no text evaluated."""

import numbers
from decimal import Decimal
from fractions import Fraction
from functools import partial, reduce
from typing import Any, Self

import sympy
from sympy.core.function import AppliedUndef

from workbench.claims.binders import Binder
from workbench.claims.definitions import substitute
from workbench.claims.nodes import INFINITY, PI, Apply, Index, Node, Number, Parameter, as_node, walk
from workbench.claims.rationals import within_limit
from workbench.claims.relations import Indicator
from workbench.errors import InputError
from workbench.reals import FUNCTIONS

_HEADS = {function.sympy: function for function in FUNCTIONS.values() if function.sympy}
_SHORT = 10**18
_EXTREMES = {sympy.Min: "min", sympy.Max: "max"}
_BINDERS = {sympy.Sum: "sum", sympy.Product: "prod"}


class PlainSymbol(Parameter):
    """A sympy Symbol, IndexedBase or Idx: the user's own variable, which `language.claim` declares."""

    source: Any

    def __new__(cls, source: Any) -> Self:
        return cls._make([source], name=str(source.name), source=source, shape=None, whole=True)


def refuse_float(value: object) -> None:
    if isinstance(value, float | sympy.Float):
        raise InputError(
            f'the float {float(value)!r} is not exact; write it as text, "{float(value)!r}", or as a Fraction, '
            "such as Fraction(1, 3) for 1/3"
        )


@as_node.register(numbers.Number)
@as_node.register(sympy.Basic)
def _from_python(value: Any) -> Node:
    refuse_float(value)
    if isinstance(value, Decimal) and value.is_finite():
        return -Number(str(value.copy_abs())) if value.is_signed() else Number(str(value))
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return _fraction(within_limit(Fraction(int(value.numerator), int(value.denominator))))
    if isinstance(value, sympy.Expr):
        return _from_sympy(value)
    raise InputError(f"{value!r} is neither an exact number nor an expression")


@as_node.register(int)
def _from_int(value: int) -> Node:
    """The commonest case, without the tests of the general one."""
    return Number(str(value)) if type(value) is int and 0 <= value < _SHORT else _from_python(value)


def _fraction(value: Fraction) -> Node:
    size = Number(str(abs(value.numerator)))
    top = -size if value < 0 else size
    return top if value.denominator == 1 else top / Number(str(value.denominator))


def _from_sympy(value: Any) -> Node:
    constants = {sympy.pi: PI, sympy.oo: INFINITY, -sympy.oo: -INFINITY, sympy.E: Apply("exp", 1)}
    if value in constants:
        return constants[value]
    if value == sympy.EulerGamma:
        return -Apply("digamma", 1)
    if value.func is sympy.harmonic and len(value.args) == 1:
        return Apply("digamma", value.args[0] + 1) - Apply("digamma", 1)
    if value.func is sympy.tan:
        return Apply("sin", *value.args) / Apply("cos", *value.args)
    if isinstance(value, sympy.Indexed):
        return as_node(value.base)[value.indices]
    if isinstance(value, sympy.Idx) and value.lower is None:
        return as_node(value.label)
    if isinstance(value, sympy.Symbol | sympy.IndexedBase | sympy.Idx):
        return PlainSymbol(value)
    if value.func in _BINDERS:
        return reduce(partial(_bound, _BINDERS[value.func]), value.limits, as_node(value.function))
    if isinstance(value, sympy.Piecewise):
        return _piecewise(value)
    if value.is_Add:
        first, *rest = sorted(value.args, key=_negative)
        return reduce(
            lambda total, term: total - -term if _negative(term) else total + term, rest, as_node(first)
        )
    if value.is_Mul or value.is_Pow:
        return _product(sympy.Mul.make_args(value))
    if value.func is sympy.log:
        return reduce(lambda top, base: top / base, (Apply("ln", arg) for arg in value.args))
    if value.func in _EXTREMES:
        return reduce(partial(Apply, _EXTREMES[value.func]), map(as_node, value.args))
    if value.func is sympy.Mod:
        top, unit = map(as_node, value.args)
        return top - unit * Apply("floor", top / unit)
    name, arguments = value.func.__name__, value.args
    if value.func is sympy.polygamma and arguments[0] == 0:
        name, arguments = "digamma", arguments[1:]
    # A user's own sympy.Function may share a name with one of sympy's.
    if name in _HEADS and _HEADS[name].arity == len(arguments) and not isinstance(value, AppliedUndef):
        return Apply(_HEADS[name].name, *arguments)
    raise InputError(f"the claim language has no {name}, which {value} uses")


def _bound(head: str, body: Node, limits: Any) -> Node:
    """The sum or product of `body` over one of sympy's (symbol, low, high) limits."""
    symbol, low, high = limits
    plain = as_node(symbol)
    if any(
        getattr(node, "name", "") == plain.name and node != plain
        for node in walk([body])
        if isinstance(node, PlainSymbol)
    ):
        raise InputError(f"two different symbols are both named {plain.name}; rename one")
    index = Index(plain.name)
    binder = Binder(head, index, low, high, substitute(body, {plain: index}))
    binder.from_sympy = True
    return binder


def _piecewise(value: Any) -> Node:
    """A sum of indicators times pieces. Zero times anything is zero, so a piece may be undefined where not chosen."""
    *pieces, (last, otherwise) = value.args
    if otherwise is not sympy.true:
        raise InputError(f"{value} needs a last piece whose condition is True")
    node = as_node(last)
    for piece, condition in reversed(pieces):
        chosen = Indicator(*sympy.And.make_args(condition))
        node = chosen * as_node(piece) + (1 - chosen) * node
    return node


def _negative(term: Any) -> bool:
    return bool(term.is_Rational and term < 0) or bool(term.is_Mul and _negative(term.args[0]))


def _product(factors: tuple[Any, ...]) -> Node:
    """sympy writes x/y as x*y^-1, which differs at 0/0, so negative powers go back under the bar."""
    if len(factors) > 1 and factors[0] == -1:
        return -_product(factors[1:])
    above, below = [], []
    for factor in factors:
        if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            below.append(_power(factor.base, -factor.exp))
        else:
            above.append(_power(factor.base, factor.exp) if factor.is_Pow else as_node(factor))
    top = reduce(lambda left, right: left * right, above or [as_node(1)])
    return reduce(lambda left, right: left / right, below, top)


def _power(base: Any, exponent: Any) -> Node:
    if exponent == 1:
        return as_node(base)
    return Apply("sqrt", base) if exponent == sympy.S.Half else Apply("pow", base, exponent)
