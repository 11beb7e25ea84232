"""How values are laid out as arrays, and looking up positions in them.

From the right, the axes are: the candidate, the point, ARRAY_AXES axes for an array's entries, and then one for
each bound index in scope, the innermost leftmost. An axis has length 1, or is left off, where the value does not
vary along it, so numpy's broadcasting lines values up. An array's own axes always have their full length.
"""

import math

import numpy as np
from numpy.typing import NDArray

from workbench.errors import LimitError
from workbench.limits import ARRAY_AXES, ARRAY_CELLS
from workbench.reals import Array

Positions = NDArray[np.int64]

FIXED_AXES = 2 + ARRAY_AXES
"""How many axes stand to the right of those of the indices."""


def padded(values: Array, axes: int) -> Array:
    """The same values, with axes of length 1 put in front until there are this many axes."""
    return values.reshape((1,) * (axes - values.ndim) + values.shape) if values.ndim < axes else values


def along(positions: Positions, depth: int) -> Positions:
    """A list of positions, reshaped to lie along the axis of the index at this depth. The outermost has depth 1."""
    return positions.reshape(-1, *(1,) * (FIXED_AXES + depth - 1))


def require_room(cells: int) -> None:
    if cells > ARRAY_CELLS:
        raise LimitError(f"it needs {cells:,} numbers at once, past the limit of {ARRAY_CELLS:,}")


def looked_up(table: Array, positions: Positions, undefined: Array) -> Array:
    """`table[positions]`, where the table's other axes broadcast with those of the positions.

    A position outside the table gives `undefined`. Claims are shown to have none where their hypotheses hold.
    """
    if positions.size == 1 and 0 <= (only := positions.item()) < len(table):
        return np.asarray(table[only])
    axes = max(table.ndim - 1, positions.ndim)
    rest = (1,) * (axes + 1 - table.ndim) + table.shape[1:]
    positions = padded(positions, axes)
    shape = np.broadcast_shapes(rest, positions.shape)
    require_room(math.prod(shape))
    if not len(table):
        return np.broadcast_to(undefined, shape)
    # Where positions vary only to the left of all that the rows vary in, whole rows are copied, which is fast.
    split = max((axis + 1 for axis, length in enumerate(positions.shape) if length != 1), default=0)
    if math.prod(rest[:split]) == 1:
        found = table.take(positions.ravel(), axis=0, mode="clip").reshape(shape)
    else:
        inside = np.clip(positions, 0, len(table) - 1)
        found = np.take_along_axis(table.reshape(len(table), *rest), inside[np.newaxis], axis=0)[0]
    if positions.size and (positions.min() < 0 or positions.max() >= len(table)):
        return np.where((positions >= 0) & (positions < len(table)), found, undefined)
    return found


class GrowingTable:
    """Values at the positions 0, 1, 2, ..., to which more are added at the end, in constant time each."""

    def __init__(self, first: Array) -> None:
        self._rows, self._length = first, len(first)

    def __len__(self) -> int:
        return self._length

    @property
    def rows(self) -> Array:
        return self._rows[: self._length]

    def extend(self, rows: Array, planned: int) -> None:
        """Append rows. `planned` is the length that the table is known to reach, so that it is allocated once."""
        length, shape = self._length + len(rows), self._rows.shape[1:]
        if rows.shape[1:] != shape:
            shape = np.broadcast_shapes(shape, rows.shape[1:])
        if length > len(self._rows) or shape != self._rows.shape[1:]:
            require_room(max(planned, length) * math.prod(shape))
            larger = np.empty((max(planned, length, 2 * self._length), *shape), rows.dtype)
            larger[: self._length] = self.rows
            self._rows = larger
        self._rows[self._length : length] = rows
        self._length = length
