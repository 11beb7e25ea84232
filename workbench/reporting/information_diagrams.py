"""The information diagram of up to three random variables: a disc for each, and a number in each region."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from workbench.check import Reading, enclosures
from workbench.claims import Entropy, Information, Link, Node, expanded
from workbench.claims.inequalities import polynomial
from workbench.errors import LimitError
from workbench.reals import Enclosure
from workbench.reporting.document import Text
from workbench.reporting.drawing import COLOURS, WIDTH, house_style, lettering, saved

_Places = dict[int, list[tuple[float, float]]]
"""For each number of variables, some points of the plane."""

# A region is a bit mask: the variables whose discs cover it. The discs have radius 1.
_CENTRES: _Places = {1: [(0, 0)], 2: [(-0.6, 0), (0.6, 0)], 3: [(-0.55, 0.32), (0.55, 0.32), (0, -0.63)]}
_LABELS: _Places = {
    1: [(0, 0)],
    2: [(-1, 0), (1, 0), (0, 0)],
    3: [(-1, 0.55), (1, 0.55), (0, 0.66), (0, -1.14), (-0.62, -0.35), (0.62, -0.35), (0, 0)],
}
_NAMES: _Places = {
    1: [(-0.95, 0.85)],
    2: [(-1.55, 0.85), (1.55, 0.85)],
    3: [(-1.55, 1.1), (1.55, 1.1), (1, -1.4)],
}
_GRID = np.linspace(-1.7, 1.7, 600)


def information_diagram(reading: Reading, noun: str) -> tuple[Text, bytes] | None:
    """Its caption and PDF, for a link about the entropies of up to three variables. `noun` names the instance."""
    variables = reading.claim.random_variables
    entropic = any(isinstance(node, Entropy | Information) for node in reading.claim.nodes)
    if entropic and len(variables) in _CENTRES:
        with suppress(LimitError):
            values = enclosures(reading.instance, [_measure(variables, each) for each in _regions(variables)])
            weights = margin_weights(reading.link, variables)
            caption = f"The information diagram of the {noun}, in nats. Each disc is a variable's entropy."
            if any(weights):
                caption += (
                    " The claim's margin is the sum of the shaded regions, each times the factor in brackets."
                )
            return [caption], _drawn(variables, values, weights)
    return None


def _regions(variables: Sequence[Node]) -> range:
    return range(1, 2 ** len(variables))


def _measure(variables: Sequence[Node], region: int) -> Node:
    inside, outside = (
        [each for at, each in enumerate(variables) if region >> at & 1 == bit] for bit in (1, 0)
    )
    if len(inside) == 1:
        return Entropy(inside, outside)
    shared: Node = Information(inside[0], inside[1], outside)
    return shared if len(inside) == 2 else shared - Information(*inside)


def margin_weights(link: Link, variables: Sequence[Node]) -> list[Fraction]:
    """How often the link's margin counts each region. All are 0 unless it is linear in the variables' entropies."""
    weights = [Fraction(0) for _ in _regions(variables)]
    small, large = link.ascending
    for monomial, coefficient in polynomial(large - small).items():
        linear = len(monomial) == 1 and isinstance(term := monomial[0], Entropy | Information)
        if (
            not linear
            or link.rel_op in ("==", "!=")
            or not set(map(expanded, term.operands)) <= set(variables)
        ):
            return [Fraction(0)] * len(weights)
        groups = [term.group] if isinstance(term, Entropy) else [term.first, term.second]
        *within, given = (
            sum({1 << variables.index(expanded(member)) for member in group})
            for group in (*groups, term.given)
        )
        for region in _regions(variables):
            weights[region - 1] += coefficient * (
                all(region & each for each in within) and not region & given
            )
    return weights


def _drawn(variables: Sequence[Node], values: Sequence[Enclosure], weights: Sequence[Fraction]) -> bytes:
    count = len(variables)
    x, y = np.meshgrid(_GRID, _GRID)
    depths = [1 - np.hypot(x - across, y - up) for across, up in _CENTRES[count]]
    with house_style():
        figure = Figure(figsize=(WIDTH, 2.9 if count == 3 else 1.7), layout="constrained")
        axes = figure.subplots()
        axes.set_axis_off()
        for centre, place, variable in zip(_CENTRES[count], _NAMES[count], variables, strict=True):
            axes.add_patch(Circle(centre, 1, fill=False, linewidth=0.7, zorder=3))
            axes.text(*place, "", ha="center", va="center", fontsize=10).set(**lettering(variable))
        for region, place, value, weight in zip(
            _regions(variables), _LABELS[count], values, weights, strict=True
        ):
            factor = rf"$(\times\,{{{weight}}})$" if weight else ""
            label = "\n".join(filter(None, [f"${float(value) + 0:.3g}$", factor]))
            axes.text(*place, label, ha="center", va="center", fontsize=8)
            if weight:
                inside = np.min(
                    [each if region >> at & 1 else -each for at, each in enumerate(depths)], axis=0
                )
                axes.contourf(x, y, inside, [0, np.inf], colors=[COLOURS[weight < 0]], alpha=0.22)
        axes.set(aspect="equal", xlim=(-1.8, 1.8), ylim=(-1.7, 1.4) if count == 3 else (-1.05, 1.05))
        return saved(figure, "pdf")
