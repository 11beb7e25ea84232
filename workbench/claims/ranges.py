"""Variables, and what each ranges over. An end or a size is a node, and may use earlier variables.

A range here is only a description. `workbench.domains` reads, checks and searches its values.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Self

import sympy
from sympy.core.symbol import Str

from workbench.claims.nodes import INFINITY, Link, Node, Printed, as_node, link, whole_number
from workbench.claims.quantities import ALPHABET_SIZE
from workbench.errors import InputError, LimitError
from workbench.limits import ARRAY_AXES


class Range(Printed, sympy.Basic):
    """The set that a variable is declared in, such as [0, 1], 1..n or distributions."""

    shape: tuple[Node, ...] = ()
    whole: bool = False
    nodes: tuple[Node, ...] = ()
    """The expressions in it: its ends, sizes or listed values."""
    low: Node = -INFINITY
    high: Node = INFINITY
    brackets: str = "()"
    """An interval that holds all its values. The prover may show a claim for the whole of it."""

    def conditions(self, value: Node) -> Iterator[Link]:
        """The inequalities that keep a value, or each of its entries, between the ends."""
        return iter(())

    def declare(self, name: str) -> Variable:
        return Variable(name, self)

    def of_array(self) -> Range:
        """This range, for the entries of an array. InputError if there are no such arrays."""
        return self


class _Between(Range):
    def _with_ends(self, low: Node, high: Node, brackets: str) -> Self:
        if any(end.vector or end.levels or end.random for end in (low, high)):
            raise InputError("the ends of a range must be single numbers")
        self.low, self.high, self.brackets, self.nodes = low, high, brackets, (low, high)
        return self

    def conditions(self, value: Node) -> Iterator[Link]:
        if self.low != -INFINITY:
            yield link(self.low, "<=" if self.brackets[0] == "[" else "<", value)
        if self.high != INFINITY:
            yield link(value, "<=" if self.brackets[1] == "]" else "<", self.high)


class Interval(_Between):
    """The finite reals between two ends. `brackets` is "[]", "[)", "(]" or "()"."""

    def __new__(cls, low: object, high: object, brackets: str) -> Self:
        low, high, brackets = as_node(low), as_node(high), str(brackets)
        if (brackets[0] == "[" and low == -INFINITY) or (brackets[1] == "]" and high == INFINITY):
            raise InputError("a real is finite: put a round bracket beside inf, as in [0, inf)")
        self: Self = sympy.Basic.__new__(cls, low, high, Str(brackets))
        return self._with_ends(low, high, brackets)


class WholeRange(_Between):
    """The whole numbers from `low` to `high`. Each end is included, unless it is infinite."""

    whole = True

    def __new__(cls, low: object, high: object) -> Self:
        low = -INFINITY if low == -INFINITY else whole_number(low, "the start of a range")
        high = INFINITY if high == INFINITY else whole_number(high, "the end of a range")
        self: Self = sympy.Basic.__new__(cls, low, high)
        return self._with_ends(low, high, "[]")


class Listed(Range):
    """A few rational numbers."""

    values: tuple[Fraction, ...]

    def __new__(cls, *values: object) -> Self:
        nodes = tuple(map(as_node, values))
        for node in nodes:
            if node.rational is None:
                raise InputError(f"a listed value must be a rational number, and {node} is not one")
        self: Self = sympy.Basic.__new__(cls, *nodes)
        self.values = tuple(sorted({node.rational for node in nodes if node.rational is not None}))
        self.nodes, self.whole = nodes, all(node.whole for node in nodes)
        return self


class SimplexRange(Range):
    """The distributions on `size` symbols."""

    size: Node

    def __new__(cls, size: object = ALPHABET_SIZE) -> Self:
        (size,) = _sizes([size])
        self: Self = sympy.Basic.__new__(cls, size)
        self.size, self.shape, self.nodes = size, (size,), (size,)
        return self


class ArrayOf(Range):
    """Vectors or tables whose entries each lie in `element`."""

    element: Range
    sizes: tuple[Node, ...]

    def __new__(cls, element: Range, *sizes: object) -> Self:
        element, own = element.of_array(), _sizes(sizes)
        if isinstance(element, ArrayOf):
            element, own = element.element, own + element.sizes
        if len(own + element.shape) > ARRAY_AXES:
            raise LimitError(f"an array passes the limit of {ARRAY_AXES} axes")
        self: Self = sympy.Basic.__new__(cls, element, *own)
        self.element, self.sizes, self.whole = element, own, element.whole
        self.shape, self.nodes = own + element.shape, own + element.nodes
        return self

    def conditions(self, value: Node) -> Iterator[Link]:
        return self.element.conditions(value)


def _sizes(sizes: Iterable[object]) -> tuple[Node, ...]:
    nodes = tuple(whole_number(size, "a size") for size in sizes)
    if any(node.levels or node.random for node in nodes):
        raise InputError("a size cannot change from step to step, or be random")
    return nodes


class Variable(Node):
    """A name that a claim declares. Make one with `variable`."""

    name: str
    range: Range

    def __new__(cls, name: str, range: Range) -> Self:
        return cls._declared([name, range], str(name), range)

    @classmethod
    def _declared(cls, args: list[object], name: str, range: Range) -> Self:
        sized = range.shape not in ((), (ALPHABET_SIZE,))
        return cls._make(args, name=name, range=range, shape=range.shape, whole=range.whole, has_arrays=sized)


class Distribution(Variable):
    """A distribution on the claim's alphabet."""

    def __new__(cls, name: str) -> Self:
        return cls._declared([name], str(name), SimplexRange())


class RealVariable(Variable):
    """A finite real between two ends."""

    low: Node
    high: Node
    brackets: str

    def __new__(cls, name: str, low: object, high: object, brackets: str) -> Self:
        ends = Interval(low, high, brackets)
        self = cls._declared([name, *ends.args], str(name), ends)
        self.low, self.high, self.brackets = ends.low, ends.high, ends.brackets
        return self


def entry_range(variable: Variable) -> Range:
    """What each entry of an array ranges over; for any other variable, its own range."""
    return variable.range.element if isinstance(variable.range, ArrayOf) else variable.range


def variable(name: str, range: Range) -> Variable:
    """A variable with this name and range, of the class that suits the range."""
    if isinstance(range, Interval):
        return RealVariable(name, range.low, range.high, range.brackets)
    return Distribution(name) if range == SimplexRange() else range.declare(name)


REALS = Interval(-INFINITY, INFINITY, "()")
