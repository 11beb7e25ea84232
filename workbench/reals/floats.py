"""float64 with the extended-real rules; nan stands for undefined. For proposing, never for deciding."""

import contextvars
import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.reals.arithmetic import Arithmetic, Array, Constant, Outcomes
from workbench.reals.conversions import nearest_float
from workbench.reals.formulas import evaluate
from workbench.reals.functions import Function
from workbench.reals.outcomes import EQUAL, GREATER, LESS, UNDEFINED

# quiet().run(f, ...) calls f with numpy's warnings off, at a tenth of the cost of np.errstate.
_silenced = contextvars.Context()
_silenced.run(np.seterr, all="ignore")
quiet = _silenced.copy

_CONSTANTS = {"pi": math.pi, "inf": math.inf, "undefined": math.nan}
_UFUNCS: dict[str, np.ufunc] = {
    "sum": np.add,
    "prod": np.multiply,
    "least": np.minimum,
    "greatest": np.maximum,
}
_ZERO = np.zeros(())
_OUTCOMES = np.array([UNDEFINED, LESS, GREATER, EQUAL], np.uint8)
_nearest_floats = np.frompyfunc(nearest_float, 1, 1)


class Floats(Arithmetic):
    def array(self, rationals: Any) -> Array:
        values = np.asarray(rationals)
        return np.array(
            quiet().run(_nearest_floats, values) if values.dtype == object else values, np.float64
        )

    def constant(self, name: Constant) -> Array:
        return np.array(_CONSTANTS[name])

    def call(self, function: Function, *operands: Array) -> Array:
        values = np.asarray(quiet().run(function.floats, *operands))
        inside: Array = np.array(not function.domain)
        for condition in function.domain:
            inside = inside | (evaluate(_PLAIN, condition, *operands) == 1)
            if inside.all():
                break
        return np.where(inside, values, np.nan)

    def add(self, x: Array, y: Array) -> Array:
        return np.asarray(quiet().run(np.add, x, y))

    def sub(self, x: Array, y: Array) -> Array:
        return np.asarray(quiet().run(np.subtract, x, y))

    def mul(self, x: Array, y: Array) -> Array:
        product = np.asarray(quiet().run(np.multiply, x, y))
        if np.count_nonzero(np.isnan(product)):
            np.copyto(product, _ZERO, where=(x == _ZERO) | (y == _ZERO))
        return product

    def div(self, x: Array, y: Array) -> Array:
        # Adding 0 turns -0.0 into 0.0.
        return np.asarray(quiet().run(np.divide, x, y + _ZERO))

    def neg(self, x: Array) -> Array:
        return np.asarray(-x)

    def pow(self, x: Array, y: Array) -> Array:
        power = quiet().run(np.power, x + _ZERO, y)
        fractional = (y != np.floor(y)) | np.isinf(y)
        return np.where(np.isnan(x) | np.isnan(y) | ((x < 0) & fractional), np.nan, power)

    def rational_power(self, x: Array, exponent: Fraction) -> Array:
        numerator, denominator = exponent.numerator, exponent.denominator
        if denominator == 1 and numerator == 2:
            return np.asarray(quiet().run(np.square, x))
        if numerator == 0:
            return np.where(np.isnan(x), np.nan, 1.0)
        # The sign is set apart, since the exponent's float may have lost its parity or its fraction.
        size = np.asarray(quiet().run(np.power, np.abs(x), nearest_float(exponent)))
        if denominator > 1:
            return np.where(x >= 0, size, np.nan)
        return np.asarray(np.copysign(size, x + _ZERO)) if numerator % 2 else size

    def sqrt(self, x: Array) -> Array:
        return np.asarray(quiet().run(np.sqrt, x))

    def ln(self, x: Array) -> Array:
        return np.asarray(quiet().run(np.log, x))

    def exp(self, x: Array) -> Array:
        return np.asarray(quiet().run(np.exp, x))

    def abs(self, x: Array) -> Array:
        return np.asarray(np.abs(x))

    def floor(self, x: Array) -> Array:
        return np.asarray(np.floor(x))

    def min(self, x: Array, y: Array) -> Array:
        return np.asarray(np.minimum(x, y))

    def max(self, x: Array, y: Array) -> Array:
        return np.asarray(np.maximum(x, y))

    def sum(self, x: Array, axis: int = 0) -> Array:
        return _reduce(np.add, x, axis)

    def accumulate(self, head: str, x: Array, axis: int = 0) -> Array:
        running: Array = quiet().run(_UFUNCS[head].accumulate, x, axis)
        # numpy does not know that zero times anything is zero.
        return super().accumulate(head, x, axis) if head == "prod" and np.isnan(running).any() else running

    def prod(self, x: Array, axis: int = 0) -> Array:
        product = _reduce(np.multiply, x, axis)
        return super().prod(x, axis) if np.isnan(product).any() else product

    def least(self, x: Array, axis: int = 0) -> Array:
        return _reduce(np.minimum, x, axis)

    def greatest(self, x: Array, axis: int = 0) -> Array:
        return _reduce(np.maximum, x, axis)

    def sum_groups(self, x: Array, groups: NDArray[np.integer[Any]], count: int, axis: int = 0) -> Array:
        return scatter_add(x, groups, count, axis)

    def compare(self, x: Array, y: Array) -> Outcomes:
        at_most, at_least = (x <= y).view(np.uint8), (x >= y).view(np.uint8)
        return np.asarray(_OUTCOMES.take(at_most + at_least + at_least))

    def indicator(self, x: Array, y: Array, accepted: int) -> Array:
        found = self.compare(x, y)
        return np.where(found == UNDEFINED, np.nan, found & accepted != 0)

    def approximate(self, x: Array) -> NDArray[np.float64]:
        return np.asarray(x)


_PLAIN = Floats()


def scatter_add(x: Array, groups: NDArray[np.integer[Any]], count: int, axis: int) -> Array:
    """`sum_groups` in the plain arithmetic of x's dtype."""
    axis %= x.ndim
    before, after = math.prod(x.shape[:axis]), math.prod(x.shape[axis + 1 :])
    places: Array = np.asarray(groups, np.intp)
    if before * after != 1:
        places = (np.arange(before)[:, None] * count + places)[:, :, None] * after + np.arange(after)
    sums = np.zeros(before * count * after, x.dtype)
    quiet().run(np.add.at, sums, places.ravel(), x.ravel())
    return sums.reshape(*x.shape[:axis], count, *x.shape[axis + 1 :])


def _reduce(operation: np.ufunc, x: Array, axis: int) -> Array:
    if x.size < 512 or not 1 < x.shape[axis] <= 8:
        return np.asarray(quiet().run(operation.reduce, x, axis, keepdims=True))
    # numpy's own reduction is slow over a short inner axis.
    first, second, *others = x.swapaxes(0, axis)[:, None]
    result: Array = quiet().run(operation, first, second)
    for other in others:
        quiet().run(operation, result, other, out=result)
    return result.swapaxes(0, axis)
