"""Functions of numbers and of distributions, known to every claim. Logs are natural unless named log2."""

import inspect
from collections.abc import Callable
from functools import partial, reduce

from workbench.claims import (
    ALPHABET_SIZE,
    INFINITY,
    PI,
    Apply,
    Binder,
    Indicator,
    Node,
    as_node,
    define,
    function,
    link,
)
from workbench.claims.definitions import with_index
from workbench.reals import FUNCTIONS

N, pi, inf = ALPHABET_SIZE, PI, INFINITY


def _from_table(name: str) -> Callable[..., Node]:
    def applied(*arguments: object) -> Node:
        if len(arguments) != FUNCTIONS[name].arity:
            raise TypeError(f"{name} does not take {len(arguments)} arguments")
        return Apply(name, *arguments)

    applied.__name__, applied.__doc__ = name, FUNCTIONS[name].description
    return applied


# Every function of the table is a name here. Those that the source uses are also spelt out, for type checkers.
globals().update({name: _from_table(name) for name in FUNCTIONS})
sqrt, ln, exp, abs, floor, ceil = (
    _from_table(name) for name in ("sqrt", "ln", "exp", "abs", "floor", "ceil")
)


def _gathered(head: str, first: object, limits: tuple[object, ...]) -> Node:
    """The reduction of an array, or of a Python function's values from one limit to the other."""
    if not inspect.isfunction(first):
        if limits:
            raise TypeError("limits go with a function of the index")
        return Apply(head, first)
    index, body = with_index(first, as_node)
    low, high = limits
    return Binder(head, index, low, high, body)


def sum(terms: object, *limits: object) -> Node:
    """`sum(v)` of an array's entries, or `sum(lambda k: 1/k, 1, n)`."""
    return _gathered("sum", terms, limits)


def prod(factors: object, *limits: object) -> Node:
    """`prod(v)` of an array's entries, or `prod(lambda k: 1 + 1/k, 1, n)`."""
    return _gathered("prod", factors, limits)


def min(first: object, *others: object) -> Node:
    """The least entry of one array, the elementwise minimum of several operands, or `min(lambda k: a[k], 1, n)`."""
    return _extreme("min", "least", first, others)


def max(first: object, *others: object) -> Node:
    """Like `min`."""
    return _extreme("max", "greatest", first, others)


def _extreme(pairwise: str, reduction: str, first: object, others: tuple[object, ...]) -> Node:
    if others and not inspect.isfunction(first):
        return reduce(partial(Apply, pairwise), map(as_node, (first, *others)))
    return _gathered(reduction, first, others)


def indicator(*conditions: object) -> Node:
    """1 where all the inequalities hold, else 0."""
    return Indicator(*conditions)


indicator.takes_conditions = True  # type: ignore[attr-defined]

log = ln
log2 = function("log2", lambda x: ln(x) / ln(2), "the logarithm to base 2", r"\log_2")
tan = function("tan", lambda x: Apply("sin", x) / Apply("cos", x), "the tangent", r"\tan")

# Zero times an undefined value is zero, so these skip shared zeros.
KL = function("KL", lambda p, q: sum(p * ln(p / q)), "Kullback-Leibler divergence")
TV = function("TV", lambda p, q: sum(abs(p - q)) / 2, "total variation: half the absolute distance")
hellinger2 = function(
    "hellinger2",
    lambda p, q: sum((sqrt(p) - sqrt(q)) ** 2),
    "squared Hellinger distance, not halved",
    r"\mathrm{Hel}^2",
)
chi2 = function("chi2", lambda p, q: sum((p - q) * ((p - q) / q)), "chi-square divergence", r"\chi^2")
sqdist = function("sqdist", lambda p, q: sum((p - q) ** 2), "squared Euclidean distance")
JS = function("JS", lambda p, q: (KL(p, (p + q) / 2) + KL(q, (p + q) / 2)) / 2, "Jensen-Shannon divergence")
entropy = function("entropy", lambda p: -sum(p * ln(p)), "Shannon entropy", r"\mathrm{H}")

e = define("e", exp(1), "Euler's number")
clip = function("clip", lambda x, low, high: min(max(x, low), high), "x, moved into [low, high]")
mod = function("mod", lambda x, m: x - m * floor(x / m), "the remainder of x, with the sign of m")
dot = function("dot", lambda u, v: sum(u * v), "the inner product")
normalize = function("normalize", lambda v: v / sum(v), "a vector divided by its sum")
hb = function("hb", lambda x: -x * ln(x) - (1 - x) * ln(1 - x), "binary entropy", r"h_{\mathrm{b}}")
kl = function("kl", lambda x, y: x * ln(x / y) + (1 - x) * ln((1 - x) / (1 - y)), "binary relative entropy")


def _by_order(order: Node, at_one: Node, otherwise: Node) -> Node:
    return indicator(link(order, "==", 1)) * at_one + indicator(link(order, "!=", 1)) * otherwise


# With p as a factor, symbols outside its support drop out at every order, 0 included.
renyi = function(
    "renyi",
    lambda p, q, alpha: _by_order(alpha, KL(p, q), ln(sum(p * (p / q) ** (alpha - 1))) / (alpha - 1)),
    "Renyi divergence of order alpha; KL at alpha = 1",
)
renyi_entropy = function(
    "renyi_entropy",
    lambda p, alpha: _by_order(alpha, entropy(p), ln(sum(p * p ** (alpha - 1))) / (1 - alpha)),
    "Renyi entropy of order alpha; Shannon's at alpha = 1",
)
