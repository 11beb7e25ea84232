"""The nodes whose values a setting supplies: quantities such as mu, and operators such as expect(...)."""

from __future__ import annotations

from typing import Self

import sympy
from sympy.core.symbol import Str

from workbench.claims.nodes import Node, as_node
from workbench.errors import InputError

# What a value varies with inside one instance.
STEP, PATH = "step", "path"


class Quantity(Node):
    """A value that a setting supplies, such as the horizon n or the next-symbol distribution mu.

    `level` is STEP if it varies between the points of an instance, else "". `shape` is "vector" for an entry for
    each symbol, "whole" for a count, and "" for any other number.
    """

    name: str
    symbol: str
    """Its LaTeX, where the name alone would not give it."""
    description: str

    def __new__(
        cls, name: str, setting: str, description: str, symbol: str = "", level: str = "", shape: str = ""
    ) -> Self:
        args = name, setting, description, symbol, level, shape = [
            str(arg) for arg in (name, setting, description, symbol, level, shape)
        ]
        return cls._make(
            args,
            name=name,
            symbol=symbol,
            description=description,
            shape=(ALPHABET_SIZE,) if shape == "vector" else (),
            whole=shape == "whole",
            levels=frozenset(filter(None, [level])),
            settings=frozenset(filter(None, [setting])),
        )


class Operator(sympy.Basic):
    """A setting's way to combine a value over steps, sequences or models, such as `expect` or `path`.

    `refuses` lists, with spaces, the levels that the operand may not have; `level` is that of the result. Reports
    print `symbol`, in LaTeX, before the operand, or below it if it starts with an underscore.
    """

    name: str
    setting: str
    refuses: frozenset[str]
    level: str
    symbol: str

    def __new__(cls, name: str, setting: str, refuses: str = "", level: str = "", symbol: str = "") -> Self:
        texts = name, setting, refuses, level, symbol
        self: Self = sympy.Basic.__new__(cls, *(Str(str(each)) for each in texts))
        self.name, self.setting, self.level, self.symbol = str(name), str(setting), str(level), str(symbol)
        self.refuses = frozenset(str(refuses).split())
        return self

    def __call__(self, operand: object) -> Aggregate:
        return Aggregate(self, operand)


class Aggregate(Node):
    """An `Operator` applied to an operand, as in expect(f)."""

    operator: Operator

    def __new__(cls, operator: Operator, operand: object) -> Self:
        node = as_node(operand)
        if node.vector:
            raise InputError(f"{node} is a vector; reduce it with sum, min, max or seen")
        if node.indices:
            raise InputError(
                f"{operator.name}(...) cannot use an index from outside it; move the sum inside, "
                "or declare the index as a variable, as in `for k in 1..3:`"
            )
        if STEP in node.levels & operator.refuses:
            raise InputError(
                f"{node} changes from step to step; put step quantities in path(...) or total(...)"
            )
        if PATH in node.levels & operator.refuses:
            raise InputError(f"{node} is already summed along a sequence; average it with expect(...)")
        return cls._make(
            [operator, node],
            (node,),
            operator=operator,
            shape=(),
            levels=frozenset(filter(None, [operator.level])),
            settings=node.settings | frozenset(filter(None, [operator.setting])),
        )


ALPHABET_SIZE = Quantity("N", "", "the size of the alphabet", shape="whole")
