"""The multiplier search: a linear programme over samples proposes multipliers, which are then rounded."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from workbench.claims import Claim, Node, Valuation, as_node
from workbench.prover.kernel.terms import summed
from workbench.prover.tactics.forms import product
from workbench.prover.tactics.quantities import atoms
from workbench.prover.tactics.samples import samples
from workbench.reals import Floats
from workbench.work import spend

Terms = list[tuple[Node, Node]]

_DENOMINATORS, _LARGEST = (6, 40, 2000), 1000
_NUDGES = [0.0, *(direction * 4.0**-power for direction in (1, -1) for power in (1, 3, 5))]


def fitted(terms: Terms, offset: Node, entries: list[Node], frame: Claim) -> Iterator[Terms]:
    """Multiples of the entries, adding up to the offset, that may keep the sum of the terms non-negative."""
    if len(entries) < 2:
        return
    *others, last = entries
    valuation = _points(frame, entries)
    parts = np.array([valuation(scale * summand)[0, 0] for scale, summand in [*terms, (offset, last)]])
    for basis in _bases([scale for scale, _ in terms], offset):
        spend(200)
        columns = np.array([valuation(b * (entry - last))[0, 0] for entry in others for b in basis])
        if (weights := _widest_margin(parts, columns)) is None:
            continue
        for denominator in _DENOMINATORS:
            rounded = [as_node(Fraction(weight).limit_denominator(denominator)) for weight in weights]
            rows = [rounded[i : i + len(basis)] for i in range(0, len(rounded), len(basis))]
            scales = [summed(product(pair) for pair in zip(row, basis, strict=True)) for row in rows]
            yield [*zip(scales, others, strict=True), (offset - sum(scales[1:], scales[0]), last)]


def _bases(scales: list[Node], offset: Node) -> Iterator[list[Node]]:
    """Functions of the parameters, of which each multiplier is to be a combination."""
    basis = [as_node(1)]
    yield basis
    if given := [node for node in dict.fromkeys((*scales, offset)) if node.rational is None]:
        yield given
        yield [*basis, *given]
    parameters = list(atoms(given).values())
    for power in (1, 2, 3) if parameters else ():
        basis = [*basis, *(parameter**power for parameter in parameters)]
        yield basis


def _points(frame: Claim, entries: list[Node]) -> Valuation:
    """The samples, and copies in which all entries nearly agree, since that is where such bounds are tight."""
    values = {real.name: samples(frame).values(real) for real in frame.reals}
    copies = {name: [column] * len(_NUDGES) for name, column in values.items()}
    for position, entry in enumerate(entries[1:]):
        near = (values[entries[0].name] * (1 + nudge * (-1) ** position) for nudge in _NUDGES[1:])
        copies[entry.name] = [values[entry.name], *(each.clip(0, 1) for each in near)]
    return Valuation(Floats(), {name: np.concatenate(parts)[None, None] for name, parts in copies.items()}, 0)


def _widest_margin(parts: np.ndarray, columns: np.ndarray) -> np.ndarray | None:
    from scipy.optimize import linprog

    with np.errstate(all="ignore"):
        size = np.abs(parts).sum(0) + np.abs(columns).sum(0)
        rows, limits = -columns / size, parts.sum(0) / size
        room = np.abs(limits) + np.abs(rows).sum(0)
    usable = np.isfinite(room) & (size > 1e-10)
    # Every sample keeps a share of its own scale as margin, and that share is made as large as it can be.
    table = np.column_stack([*rows[:, usable], np.minimum(room[usable], 1) * np.abs(limits[usable])])
    objective = [*(0 for _ in columns), -1]
    bounds = [*((-_LARGEST, _LARGEST) for _ in columns), (-1e-4, 1)]
    found = linprog(objective, table, limits[usable] + 1e-7, bounds=bounds)
    return found.x[:-1] if found.success else None
