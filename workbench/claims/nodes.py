"""Inert sympy expressions: they keep division and the author's order, and sympy never rewrites them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, singledispatch
from threading import RLock
from typing import Any, ClassVar, Self
from weakref import WeakValueDictionary

import numpy as np
import sympy
from sympy.core.symbol import Str

from workbench.claims.rationals import fold, read_decimal
from workbench.errors import InputError, LimitError
from workbench.limits import CLAIM_DEPTH, CLAIM_OPERATIONS
from workbench.reals import EQUAL, GREATER, LESS, Arithmetic, Array

REDUCTIONS = {"sum": "sum", "prod": "prod", "least": "min", "greatest": "max"}
"""The operations that turn an array into one number, and how a claim writes each."""

_KEEP_WHOLE = ("neg", "abs", "add", "sub", "mul", "pow", "min", "max", "factorial", "binomial", *REDUCTIONS)


@singledispatch
def as_node(value: object) -> Node:
    """The node for an exact Python number or a plain sympy expression; a node is returned as it is. See `convert`."""
    raise InputError(f"{value!r} is neither an exact number nor an expression")


class Printed:
    """Sends Python's, sympy's and Jupyter's printing through the workbench's own notations."""

    printers: ClassVar[dict[str, Callable[[object], str]]] = {}
    """The printers by name, "text" and "latex". They import every kind of node, so they register themselves here."""

    def __str__(self) -> str:
        return self.printers["text"](self)

    def latex(self) -> str:
        return self.printers["latex"](self)

    def __repr__(self) -> str:
        return str(self)

    def _sympystr(self, _printer: object) -> str:
        return str(self)

    def _latex(self, _printer: object) -> str:
        return self.latex()

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.latex()}$"


def _operator(head: str, *, reflected: bool = False) -> Callable[[Node, object], Node]:
    return lambda self, other: Apply(head, other, self) if reflected else Apply(head, self, other)


def _relation(sign: str) -> Callable[[Node, object], Link]:
    return lambda self, other: link(self, sign, other)


class Node(Printed, sympy.Expr):
    """An expression in a claim. Subclasses are immutable, and equal nodes are one object.

    `operands` are the subexpressions that its value is computed from. `args` are its constructor's arguments, which
    sympy uses to rebuild and pickle it.
    """

    is_commutative = True
    _op_priority = 100.0
    # Indexing must not make Python or sympy take a node for a sequence.
    __iter__: Any = None
    _iterable = False

    operands: tuple[Node, ...]
    shape: tuple[Node, ...] | None
    """The size along each axis: () for a single number. None while that depends on a parameter."""
    vector: bool | None
    """Whether it is an array, of any shape. None where `shape` is."""
    whole: bool = False
    """Whether its form makes it a whole number, so that it can be an index or a limit."""
    indices: frozenset[Index]
    """The bound indices that are free in it."""
    has_arrays: bool
    """Whether it has an index or a declared size anywhere, and so needs `index_checks`."""
    random: bool
    """Whether it varies with the outcome of the claim's random variables."""
    valueless: bool = False
    """Whether it is a random variable whose values are only labels."""
    takes_valueless: ClassVar[bool] = False
    levels: frozenset[str]
    """What it varies with inside one instance: STEP, PATH, both or neither."""
    settings: frozenset[str]
    """The settings whose quantities it uses."""
    rational: Fraction | None = None
    """Its value, where plain arithmetic on numbers gives one."""
    depth: int
    operations: int

    # Equal nodes are one object, so they are compared and hashed by identity, at no cost in Python.
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__

    @classmethod
    def _existing(cls, *args: object) -> Self | None:
        """The node of this class with these arguments, if one is in use."""
        return _in_use.get((cls, *args))

    @classmethod
    def _make(cls, args: Iterable[object], operands: tuple[Node, ...] = (), **known: object) -> Self:
        """The unique node with these `args`, made if it does not exist yet.

        `known` gives its attributes; those left out are inherited from the `operands`. The `args` must determine
        both.
        """
        args = [a.name if isinstance(a, Str) else a for a in args]
        if (node := cls._existing(*args)) is not None:
            return node
        node = sympy.Basic.__new__(cls, *(_text(a) if isinstance(a, str) else a for a in args))
        node.operands, node.random, node.has_arrays, node.depth, node.operations = (
            operands,
            False,
            False,
            1,
            1,
        )
        node.indices = node.levels = node.settings = frozenset()
        for operand in operands:
            if not cls.takes_valueless:
                operand.require_values()
            node.random |= operand.random
            node.has_arrays |= operand.has_arrays
            node.indices = _union(node.indices, operand.indices)
            node.levels = _union(node.levels, operand.levels)
            node.settings = _union(node.settings, operand.settings)
            node.depth = max(node.depth, 1 + operand.depth)
            node.operations += operand.operations
        if "shape" not in known:
            node.shape = common_shape(operands)
        vars(node).update(known)
        node.vector = None if node.shape is None else bool(node.shape)
        if node.depth > CLAIM_DEPTH:
            raise LimitError(f"operations are nested past the limit of {CLAIM_DEPTH} deep")
        if node.operations > CLAIM_OPERATIONS:
            raise LimitError(f"written out, this passes the limit of {CLAIM_OPERATIONS:,} operations")
        with _adding:
            first: Self = _in_use.setdefault((cls, *args), node)
        return first

    def require_values(self) -> None:
        if self.valueless:
            raise InputError(
                f"{self} has no values to compute with; declare it in `variables(reals)`, or another range"
            )

    __add__, __radd__ = _operator("add"), _operator("add", reflected=True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", reflected=True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", reflected=True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", reflected=True)
    __pow__, __rpow__ = _operator("pow"), _operator("pow", reflected=True)
    __le__, __lt__, __ge__, __gt__ = _relation("<="), _relation("<"), _relation(">="), _relation(">")

    def __neg__(self) -> Node:
        return Apply("neg", self)

    def __abs__(self) -> Node:
        return Apply("abs", self)

    def __getitem__(self, positions: object) -> Node:
        entry: Node = self
        for position in positions if isinstance(positions, tuple) else (positions,):
            entry = ArrayEntry(entry, position)
        return entry


as_node.register(Node, lambda node: node)
_in_use: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()
_adding = RLock()
_text = lru_cache(maxsize=4096)(Str)


def _union(first: frozenset[Any], second: frozenset[Any]) -> frozenset[Any]:
    """The union, with no copy in the common case that the second set contains the first."""
    return second if first <= second else first | second


def common_shape(nodes: Iterable[Node]) -> tuple[Node, ...] | None:
    """The shape of an elementwise operation on these nodes. `index_checks` later shows that their sizes agree."""
    widest: Node | None = None
    unknown = False
    for node in nodes:
        if node.shape and widest is not None and len(node.shape) != len(widest.shape or ()):
            raise InputError(f"{widest} and {node} have different numbers of axes; index the table first")
        widest = node if node.shape and widest is None else widest
        unknown |= node.shape is None
    return widest.shape if widest is not None else None if unknown else ()


def whole_number(value: object, role: str) -> Node:
    """The value as a node, if it can serve as an index, a limit or a size."""
    node = as_node(value)
    node.require_values()
    if node.vector or not node.whole:
        remedy = (
            "" if node.vector else "; declare whole numbers as in `n in 1..inf`, or round with floor(...)"
        )
        raise InputError(f"{role} must be one whole number, and {node} need not be{remedy}")
    return node


class Number(Node):
    """A non-negative decimal, spelt as the author spelt it."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        spelling = str(spelling)
        if (node := cls._existing(spelling)) is not None:
            return node
        value = read_decimal(spelling)
        return cls._make([spelling], spelling=spelling, rational=value, whole=value.denominator == 1)


class Constant(Node):
    """pi or inf."""

    name: Any

    def __new__(cls, name: str) -> Self:
        return cls._make([name], name=str(name))


class Parameter(Node):
    """A name that awaits its value, such as a definition's argument. Its uses are checked when it gets one."""

    name: str

    def __new__(cls, name: str) -> Self:
        return cls._make([name], name=str(name), shape=None, whole=True)


class Index(Node):
    """A whole number that a sum, a product or a sequence's rule binds."""

    name: str

    def __new__(cls, name: str) -> Self:
        node = cls._make([name], name=str(name), whole=True)
        node.indices = frozenset([node])
        return node


class ArrayEntry(Node):
    """An array's entry, or a table's row, counted from 1."""

    array: Node
    position: Node

    def __new__(cls, array: object, position: object) -> Self:
        array = as_node(array)
        if array.vector is False:
            raise InputError(f"{array} is a single number, so it takes no index; group with round brackets")
        position = whole_number(position, "an index")
        return cls._make(
            [array, position],
            (array, position),
            array=array,
            position=position,
            shape=array.shape and array.shape[1:],
            whole=array.whole,
            has_arrays=True,
        )


class Apply(Node):
    """An operation of `Arithmetic`, named by `head`, on operands."""

    head: str

    def __new__(cls, head: str, *operands: object) -> Self:
        head = head.name if isinstance(head, Str) else head
        nodes = tuple([each if isinstance(each, Node) else as_node(each) for each in operands])
        if (node := cls._existing(head, *nodes)) is not None:
            return node
        whole = head in ("floor", "ceil") or (head in _KEEP_WHOLE and all(node.whole for node in nodes))
        if head in REDUCTIONS:
            if nodes[0].vector is False:
                raise InputError(f"{REDUCTIONS[head]} needs a vector, but {nodes[0]} is a single number")
            return cls._make([head, *nodes], nodes, head=head, shape=(), whole=whole)
        value = fold(head, [node.rational for node in nodes])
        whole = whole if value is None else value.denominator == 1
        return cls._make([head, *nodes], nodes, head=head, rational=value, whole=whole)


_ACCEPTED = {
    "<=": LESS | EQUAL,
    "<": LESS,
    ">=": GREATER | EQUAL,
    ">": GREATER,
    "==": EQUAL,
    "!=": LESS | GREATER,
}


class Link(Printed, sympy.Rel):
    """One inequality: a sympy relation that is never evaluated. `rel_op` is its sign."""

    lhs: Node
    rhs: Node
    rel_op: str

    def __new__(cls, lhs: object, rhs: object, **_options: object) -> Self:
        self: Self = sympy.Basic.__new__(cls, as_node(lhs), as_node(rhs))
        return self

    @property
    def accepted(self) -> int:
        """The outcomes of comparing left with right that make it true, as a bit mask of LESS, EQUAL and GREATER."""
        return _ACCEPTED[self.rel_op]

    @property
    def is_strict(self) -> bool:
        return self.rel_op in ("<", ">")

    @property
    def ascending(self) -> tuple[Node, Node]:
        """The side that it says is smaller, then the larger. For == and != they are the left and the right."""
        return (self.rhs, self.lhs) if self.rel_op in (">", ">=") else (self.lhs, self.rhs)

    @property
    def against_zero(self) -> bool:
        """Whether a side is the number 0. Its margin is then measured absolutely, not relative to the sides."""
        return 0 in (self.lhs.rational, self.rhs.rational)

    def margin_of(self, arithmetic: Arithmetic, left: Array, right: Array) -> Array:
        """By how much it holds at these values of its sides: negative where it fails, zero at equality."""
        gap = arithmetic.sub(left, right) if self.rel_op in (">=", ">") else arithmetic.sub(right, left)
        if self.rel_op == "!=":
            return arithmetic.abs(gap)
        return arithmetic.neg(arithmetic.abs(gap)) if self.rel_op == "==" else gap

    def relative_gap(self, left: Array, right: Array) -> Array:
        """In floats, for ranking: the distance between the sides as a share of the larger. It is nan at 0 <= 0."""
        with np.errstate(all="ignore"):
            return np.asarray(
                abs(right - left) / (1 if self.against_zero else np.maximum(abs(left), abs(right)))
            )

    def __bool__(self) -> bool:
        raise TypeError("an inequality is no truth value; for a <= b <= c write chain(a, b, c)")


class AtMost(Link, sympy.LessThan):
    rel_op = "<="


class Below(Link, sympy.StrictLessThan):
    rel_op = "<"


class AtLeast(Link, sympy.GreaterThan):
    rel_op = ">="


class Above(Link, sympy.StrictGreaterThan):
    rel_op = ">"


class Equal(Link, sympy.Equality):
    rel_op = "=="


class Unequal(Link, sympy.Unequality):
    rel_op = "!="


_LINKS = {kind.rel_op: kind for kind in (AtMost, Below, AtLeast, Above, Equal, Unequal)}


def link(lhs: object, sign: str, rhs: object) -> Link:
    """The relation `lhs sign rhs`, where the sign is one of <=, <, >=, >, == and !=."""
    if sign not in _LINKS:
        raise InputError(f"{sign!r} is no relation; use one of {' '.join(_LINKS)}")
    return _LINKS[sign](lhs, rhs)


def on_sides(each: Link, change: Callable[[Node], Node]) -> Link:
    """The same relation, with `change` applied to both sides."""
    return link(change(each.lhs), each.rel_op, change(each.rhs))


def sides_of(links: Iterable[Link]) -> list[Node]:
    """The left and the right side of each link, in order."""
    return [side for each in links for side in each.args]


def head(node: Node) -> str:
    """The name of the operation or function that the node applies, such as "add" or "ln"; else ""."""
    return node.head if isinstance(node, Apply) else ""


def walk(
    roots: Iterable[Node], children: Callable[[Node], Iterable[Node]] = lambda node: node.operands
) -> Iterator[Node]:
    """Each distinct node under the roots, children first."""
    visited: set[Node] = set()
    parents: list[tuple[Node, Iterator[Node]]] = []
    waiting = iter(roots)
    while True:
        for node in waiting:
            if node not in visited:
                visited.add(node)
                parents.append((node, waiting))
                waiting = iter(children(node))
                break
        else:
            if not parents:
                return
            node, waiting = parents.pop()
            yield node


PI, INFINITY = Constant("pi"), Constant("inf")
