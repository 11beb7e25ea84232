"""Sums, products, extremes and sequences as recurrences: when two terms are the same, and how one unfolds."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any

from workbench.claims import (
    ALPHABET_SIZE,
    INFINITY,
    Apply,
    ArrayEntry,
    Binder,
    Chain,
    EarlierTerm,
    Index,
    Indicator,
    Link,
    Node,
    Quantity,
    Recurrence,
    SequenceTerm,
    Variable,
    as_node,
    expanded,
    head,
    link,
    on_sides,
    sides_of,
    substitute,
    walk,
)
from workbench.claims.definitions import fresh_index, names_in
from workbench.claims.inequalities import follows, polynomial
from workbench.claims.nodes import REDUCTIONS
from workbench.claims.sequences import RECURRENCE
from workbench.prover.kernel.canonical import opening_lets
from workbench.prover.kernel.wholeness import is_whole
from workbench.reals.arithmetic import REDUCTIONS as PAIRWISE

_EMPTY = {"sum": as_node(0), "prod": as_node(1), "least": INFINITY, "greatest": -INFINITY}
_KEEPING_FINITE = ("neg", "abs", "add", "sub", "mul", "min", "max", "floor", "ceil", *REDUCTIONS)


def mapped(node: Node, change: Callable[[Node], Node]) -> Node:
    """An operation or an indicator, on changed operands."""
    if isinstance(node, Indicator):
        return Indicator(*(Chain(*(on_sides(each, change) for each in c.links)) for c in node.chains))
    return Apply(node.head, *map(change, node.operands))


def is_count(node: Node) -> bool:
    """Whether it is a polynomial in whole variables and indices. Those are finite, so it can be multiplied out."""
    node = expanded(node)
    if node.rational is not None or isinstance(node, Index) or node == ALPHABET_SIZE:
        return True
    if isinstance(node, Apply):
        return node.head in ("add", "sub", "neg", "mul") and all(map(is_count, node.operands))
    return type(node) is Variable and node.whole and not node.vector


def length(array: Node) -> Node:
    """How many entries a vector has, or how many rows a table."""
    assert array.shape
    return array.shape[0]


def is_on(alphabet: Node | None, node: Node) -> bool:
    """Whether it is a vector of this size."""
    return alphabet is not None and [*map(polynomial, node.shape or ())] == [polynomial(alphabet)]


def opened(node: Node, alphabet: Node | None) -> Node:
    """The same value, with no name at its top, an index moved inwards, and sum(a) as a sum over a's entries.

    A sum, minimum or maximum of a vector on the alphabet stays as it is.
    """
    node = expanded(node)
    if head(node) in REDUCTIONS:
        array = node.operands[0]
        if node.head == "prod" or not is_on(alphabet, array):
            index = fresh_index("t", names_in([array]))
            row = array[index]
            return Binder(node.head, index, 1, length(array), Apply(node.head, row) if row.vector else row)
    if isinstance(node, ArrayEntry):
        array, position = opened(node.array, alphabet), node.position
        if isinstance(array, Apply | Indicator):
            return mapped(array, lambda part: part[position] if part.vector else part)
        if isinstance(array, Binder) and not is_on(alphabet, array):
            index = fresh_index(array.index.name, names_in([position, array]))
            body = substitute(array.body, {array.index: index})
            return Binder(array.head, index, array.low, array.high, body[position])
        return array[position]
    return node


@lru_cache(maxsize=65536)
def identity(node: Node, alphabet: Node | None, bound: tuple[Index, ...] = ()) -> Hashable:
    """Nodes with one identity have one value. `bound` has the indices in scope, the innermost first."""
    node = opened(node, alphabet)

    def of(*parts: Node) -> tuple[Hashable, ...]:
        return tuple(identity(part, alphabet, bound) for part in parts)

    def place(atom: Node) -> Hashable:
        return f"#{bound.index(atom)}" if atom in bound else f"{type(atom).__name__}:{atom.name}"

    # A product with too many terms is not multiplied out.
    if is_count(node) and not any(isinstance(atom, Apply) for m in polynomial(node) for atom in m):
        return frozenset((tuple(sorted(map(str, map(place, m)))), c) for m, c in polynomial(node).items())
    if isinstance(node, Binder):
        return (
            "over",
            node.head,
            *of(node.low, node.high),
            identity(node.body, alphabet, (node.index, *bound)),
        )
    if isinstance(node, SequenceTerm):
        return node.recurrence, node.name, *of(node.position)
    if isinstance(node, Indicator):
        return "indicator", *((each.rel_op, *of(*each.args)) for c in node.chains for each in c.links)
    if isinstance(node, Apply | ArrayEntry):
        return getattr(node, "head", "entry"), *of(*node.operands)
    return node


class Counting:
    """What follows about whole numbers from their ranges and some hypotheses."""

    def __init__(self, hypotheses: Iterable[Link]) -> None:
        self._facts = tuple(filter(_is_about_integers, hypotheses))

    def shows(self, *goals: Link) -> bool:
        return all(_is_about_integers(goal) and _follows(goal, self._facts) for goal in goals)

    def unfolded(self, term: Node) -> Node | None:
        """The term by its definition, from earlier terms. None unless it is clear which case of that applies."""
        if isinstance(term, Binder):
            if self.shows(term.high < term.low):
                return _EMPTY[term.head]
            if self.shows(term.low <= term.high):
                earlier = Binder(term.head, term.index, term.low, term.high - 1, term.body)
                return Apply(PAIRWISE[term.head], earlier, substitute(term.body, {term.index: term.high}))
        elif isinstance(term, SequenceTerm):
            rule = term.recurrence.rules[term.name]
            for position, first in enumerate(rule.firsts, rule.start):
                if self.shows(link(term.position, "==", position)):
                    return first
            if self.shows(term.position >= rule.first_by_rule):
                body: Node = _looking_back(rule.body, term.recurrence)
                return substitute(body, {rule.index: term.position})
        elif isinstance(term, Apply) and not term.vector:
            x, y = term.operands[0], term.operands[-1]
            if term.head == "factorial" and self.shows(x >= 1):
                return Apply("mul", Apply("factorial", x - 1), x)
            if term.head == "pow" and self.shows(y >= 1):
                return Apply("mul", x ** (y - 1), x)
            if term.head == "binomial" and self.shows(y >= 0, y < x):
                return Apply("mul", Apply("binomial", x - 1, y), x / (x - y))
            if term.head == "binomial" and self.shows(y >= 0, link(x, "==", y)):
                return as_node(1)
        return None


def _is_about_integers(each: Link) -> bool:
    return all(is_whole(x) and not x.vector and not x.has_arrays and _is_finite(x) for x in each.args)


def _is_finite(node: Node) -> bool:
    """By its form. A whole value need not be: floor(1/x) is infinite at 0, and indicator(x/x > 0) is undefined."""
    node = expanded(node)
    if node.rational is not None or isinstance(node, Variable | Index | Quantity):
        return True
    if head(node) in ("div", "pow"):
        last = node.operands[1]
        least = 1 if node.head == "div" else 0
        return _is_finite(node.operands[0]) and Counting(()).shows(last >= least)
    keeps_finite = isinstance(node, Indicator) or head(node) in _KEEPING_FINITE
    return keeps_finite and all(map(_is_finite, node.operands))


@lru_cache(maxsize=8192)
def _follows(goal: Link, facts: tuple[Link, ...]) -> bool:
    """`follows` takes each end of a range for an integer, so it is not shown an end such as 2^(-j)."""
    sides = sides_of((goal, *facts))
    ranges = {
        node: tuple(node.range.conditions(node))
        for node in walk(
            sides, lambda node: node.range.nodes if isinstance(node, Variable) else node.operands
        )
        if isinstance(node, Variable) and node.whole and not node.vector
    }
    doubtful = [node for node, ends in ranges.items() if not all(map(_is_about_integers, ends))]
    kept = (end for node in doubtful for end in ranges[node] if _is_about_integers(end))
    return follows(goal, (*facts, *kept), opaque=doubtful)


def _looking_back(part: Any, recurrence: Recurrence) -> Any:
    """A part of a rule, with each earlier term as a term of the whole sequence."""
    if isinstance(part, Recurrence) or (isinstance(part, Node) and RECURRENCE not in part.indices):
        return part
    if isinstance(part, EarlierTerm):
        return SequenceTerm(recurrence, part.name, _looking_back(part.position, recurrence))
    return opening_lets(part, lambda each: _looking_back(each, recurrence))
