"""A base for settings that can list their points and give each quantity there outright."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from workbench.claims import INFIMUM, Aggregate, Node, Valuation
from workbench.errors import InputError
from workbench.files import Table
from workbench.limits import checkpoint
from workbench.reals.arithmetic import Array
from workbench.settings.world import Sheet, World


def _is_infinite(value: object) -> bool:
    return isinstance(value, float) and math.isinf(value)


class TabulatedWorld(World):
    """A `World` that needs only `points`, `place` and `quantity` to be evaluated."""

    @abstractmethod
    def points(self, nodes: Sequence[Node]) -> Sequence[Any]:
        """The points at which these expressions are read, simplest first. A point may be any object."""

    @abstractmethod
    def place(self, point: Any) -> Table:
        """The keys that name a point in a witness file."""

    @abstractmethod
    def quantity(self, name: str, point: Any) -> Any:
        """The value of the named quantity at a point, which is None for a quantity that does not vary.

        Return a rational or +-math.inf; for a vector, a sequence of rationals of the same length at every point.
        Define irrational quantities by formulas in the vocabulary.
        """

    def sheets(self, expressions: Sequence[Node], valuation: Valuation) -> Iterator[Sheet]:
        varying = any(expression.levels for expression in expressions)
        points = self.points(expressions) if varying else [None]
        if points:
            value = valuation.within(partial(self.supply, valuation, points))
            place: Callable[[int], Table] = (
                (lambda index: self.place(points[index])) if varying else lambda _: {}
            )
            yield Sheet([value(expression) for expression in expressions], place)

    def supply(self, valuation: Valuation, points: Sequence[Any], node: Node) -> Array:
        """The value of a quantity or operator at these points. Override it to add operators."""
        checkpoint()
        arithmetic = valuation.arithmetic
        if isinstance(node, Aggregate):
            if node.operator != INFIMUM:
                raise InputError(f"the {self.setting} setting has no {node.operator.name}(...)")
            least = [arithmetic.least(sheet.values[0], 1) for sheet in self.sheets(node.operands, valuation)]
            return least[0] if least else valuation.number(1)
        values = [self.quantity(node.name, point) for point in (points if node.levels else [None])]
        if node.vector:
            by_point = arithmetic.array(values)
        else:
            # x/0 is infinite with x's sign.
            pairs = [(int(math.copysign(1, v)), 0) if _is_infinite(v) else (v, 1) for v in values]
            by_point = arithmetic.array([[top] for top, _ in pairs])
            if not all(bottom for _, bottom in pairs):
                by_point = arithmetic.div(by_point, arithmetic.array([[bottom] for _, bottom in pairs]))
        return np.transpose(by_point)[:, :, np.newaxis]
