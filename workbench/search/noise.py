"""Floats that exaggerate their rounding errors at random, to tell a violation from noise."""

from fractions import Fraction

import numpy as np

from workbench.reals import Array, Floats, Function

NOISE = 2e-15
_TINY = 1e-300


class NoisyFloats(Floats):
    """Each result that may have lost a small part of an operand is moved by a few units in the last place.

    The second half of the candidates is moved the opposite way to the first, so two copies show both signs.
    """

    def __init__(self, chance: np.random.Generator) -> None:
        self._chance = chance

    def perturbed(self, values: Array, inexact: Array) -> Array:
        if not values.ndim:
            return values
        count = values.shape[-1]
        shakes = self._chance.uniform(-NOISE, NOISE, (*values.shape[:-1], (count + 1) // 2))
        shakes += np.copysign(NOISE / 2, shakes)
        factors = np.concatenate([shakes, -shakes], axis=-1)[..., :count] * inexact
        factors += 1
        return np.asarray(values * factors)

    def add(self, x: Array, y: Array) -> Array:
        total = super().add(x, y)
        return self.perturbed(total, (total - x != y) | (total - y != x))

    def sub(self, x: Array, y: Array) -> Array:
        return self.add(x, -y)

    def sum(self, x: Array, axis: int = 0) -> Array:
        total = super().sum(x, axis)
        return self.perturbed(total, super().sum((x != 0) + 0.0, axis) > 1)

    def sum_groups(self, x: Array, groups: Array, count: int, axis: int = 0) -> Array:
        totals = super().sum_groups(x, groups, count, axis)
        return self.perturbed(totals, totals != 0)

    def accumulate(self, head: str, x: Array, axis: int = 0) -> Array:
        running = super().accumulate(head, x, axis)
        return self.perturbed(running, (running != np.rint(running)) & (head in ("sum", "prod")))

    def _lifted(self, values: Array, nonzero: Array) -> Array:
        """What underflowed to zero is, half the time, about the least that floats can hold."""
        lost = (values == 0) & nonzero
        if not lost.any():
            return values
        return np.where(lost & (self._chance.random(values.shape) < 0.5), _TINY, values)

    def mul(self, x: Array, y: Array) -> Array:
        return self._lifted(super().mul(x, y), (x != 0) & (y != 0))

    def exp(self, x: Array) -> Array:
        return self._lifted(self.perturbed(super().exp(x), x != 0), x > -np.inf)

    def call(self, function: Function, *operands: Array) -> Array:
        values = super().call(function, *operands)
        return self.perturbed(
            values, np.any([x != np.rint(x) for x in np.broadcast_arrays(*operands)], axis=0)
        )

    def pow(self, x: Array, y: Array) -> Array:
        return self.perturbed(super().pow(x, y), (y != np.rint(y)) & (x != 1))

    def rational_power(self, x: Array, exponent: Fraction) -> Array:
        power = self._lifted(super().rational_power(x, exponent), np.isfinite(x) & (x != 0))
        return power if exponent.denominator == 1 else self.perturbed(power, x != 1)
