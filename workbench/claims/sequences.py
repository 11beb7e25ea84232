"""Sequences that are defined by first values and a rule, which may look back at earlier terms.

A sequence with no first value, which does not depend on itself, is only
a `Definition` whose argument is written as an index.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

import sympy
from sympy.core.symbol import Str

from workbench.claims.nodes import Index, Node, as_node, common_shape, whole_number

RECURRENCE = Index("recurrence#")
"""A marker among the `indices` of any node that uses an earlier term, and so has a value only inside its rule."""


class SequenceRule(sympy.Basic):
    """`name[start]`, `name[start + 1]`, ... are the `firsts`, and after them `name[index]` is `body`."""

    name: str
    index: Index
    body: Node
    start: int
    firsts: tuple[Node, ...]
    shape: tuple[Node, ...]
    """That of every term. A single number among the firsts, or as the body, fills it."""

    def __new__(cls, name: str, index: Index, body: object, start: int, firsts: Iterable[object]) -> Self:
        body, values = as_node(body), tuple(map(as_node, firsts))
        self: Self = sympy.Basic.__new__(
            cls, Str(str(name)), index, body, sympy.Integer(start), sympy.Tuple(*values)
        )
        self.name, self.index, self.body, self.start, self.firsts = str(name), index, body, int(start), values
        self.shape = common_shape([body, *self.firsts]) or ()
        return self

    @property
    def first_by_rule(self) -> int:
        """The first position that the body gives."""
        return self.start + len(self.firsts)


class Recurrence(sympy.Basic):
    """The rules of sequences that depend on each other; often just one."""

    rules: dict[str, SequenceRule]

    def __new__(cls, *rules: SequenceRule) -> Self:
        self: Self = sympy.Basic.__new__(cls, *sorted(rules, key=lambda rule: rule.name))
        self.rules = {rule.name: rule for rule in self.args}
        return self

    @property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(node for rule in self.rules.values() for node in (*rule.firsts, rule.body))


class EarlierTerm(Node):
    """Inside a rule, a term of a sequence of the same recurrence. `shape` is None while it is being inferred."""

    name: str
    position: Node

    def __new__(cls, name: str, position: object, shape: Iterable[Node] | None) -> Self:
        position = whole_number(position, "an index")
        shape = None if shape is None or shape is sympy.false else tuple(shape)
        return cls._make(
            [name, position, sympy.false if shape is None else sympy.Tuple(*shape)],
            (position,),
            name=str(name),
            position=position,
            shape=shape,
            indices=position.indices | {RECURRENCE},
            has_arrays=True,
        )


class SequenceTerm(Node):
    """The term of a sequence at a position."""

    recurrence: Recurrence
    name: str
    position: Node

    def __new__(cls, recurrence: Recurrence, name: str, position: object) -> Self:
        name, position = str(name), whole_number(position, "an index")
        return cls._make(
            [recurrence, name, position],
            (*recurrence.nodes, position),
            recurrence=recurrence,
            name=name,
            position=position,
            shape=recurrence.rules[name].shape,
            indices=position.indices,
            has_arrays=True,
        )
