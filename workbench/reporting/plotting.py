"""Plots of a claim on an instance, for a file of their own or for a report."""

import math
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from workbench.catalogue import Curve, Figure, OverHorizon, OverParameter, Panel, Plot, Simplex
from workbench.check import Reading, standard_instances
from workbench.claims import Claim
from workbench.errors import InputError
from workbench.files import check_writable, write_file
from workbench.language import claim as as_claim
from workbench.reporting.drawing import FORMATS, draw
from workbench.reporting.inline_instances import short_spelling
from workbench.reporting.series import over_horizon, over_parameter
from workbench.settings import Instance

_CHEAP_STATES = 5_000
_OTHERS_TRIED = 12
_NOISE = 1e-10
_LONGER_HORIZONS = (40, 10)


def plot_horizon(claim: Claim, instance: Instance, path: Path, *, overwrite: bool = False) -> None:
    """Plot each side of the claim at horizons up to the instance's own, as PDF, SVG or PNG by suffix."""
    _write(OverHorizon(claim, instance), Path(path), overwrite)


def plot_tightness(
    claim: Claim, instance: Instance, path: Path, *, parameter: str | None = None, overwrite: bool = False
) -> None:
    """Plot how tight each link is while one number of the instance moves, as PDF, SVG or PNG by suffix.

    `parameter` is a declared real, or a number's place in the instance file, such as "wet.weight" or "p.0".
    """
    _write(OverParameter(claim, instance, parameter), Path(path), overwrite)


def _write(panel: Panel, path: Path, overwrite: bool) -> None:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"{path}: a plot's name must end in {', '.join(f'.{each}' for each in FORMATS)}")
    check_writable(path, overwrite=overwrite)
    write_file(path, draw([_computed(panel)], kind), overwrite=overwrite)


def _computed(panel: Panel) -> Plot | Simplex:
    if isinstance(panel, Plot | Simplex):
        return panel
    claim, instance = as_claim(panel.statement), Instance.read(panel.instance)
    if isinstance(panel, OverHorizon):
        return over_horizon(claim, instance)
    return over_parameter(claim, instance, panel.parameter)


def figure_pdf(figure: Figure) -> bytes:
    return draw([_computed(panel) for panel in figure.panels()])


def figure_of(reading: Reading, *, refuted: bool) -> Figure | None:
    """Whichever of the two plots show something for this claim."""
    claim, instance = reading.claim, reading.instance
    panels: dict[str, Plot] = {}
    # On a simplest instance nothing may happen after the first step; a standard one then shows more.
    # Beside a counterexample it would only mislead.
    tried, noun = (0, "counterexample") if refuted else (_OTHERS_TRIED, "tightest instance")
    others = (each for each in islice(standard_instances(claim), tried) if short_spelling(each))
    for each in chain([instance], others):
        if plot := _unless_flat(over_horizon, claim, _lengthened(each)):
            where = (
                f"the {noun}" if each is instance else f"the standard instance with {short_spelling(each)}"
            )
            moving = "at longer horizons" if plot.x_label == "horizon" else f"as {plot.x_label} changes"
            panels[f"Each side {moving}, starting from {where}."] = plot
            break
    if plot := _unless_flat(over_parameter, claim, instance):
        panels[f"How tight it is while one number of the {noun} moves."] = plot
    sides = ["Left: ", "Right: "] if len(panels) > 1 else [""]
    caption = " ".join(side + text for side, text in zip(sides, panels, strict=False))
    return Figure(caption, lambda: list(panels.values())) if panels else None


def _unless_flat(make: Callable[[Claim, Instance], Plot], claim: Claim, instance: Instance) -> Plot | None:
    """The plot, unless it costs too much, cannot be made, or is flat."""
    with suppress(InputError):
        if instance.cost() <= _CHEAP_STATES:
            plot = make(claim, instance)
            curves = (
                [y for y in map(float, mark.y) if math.isfinite(y)]
                for mark in plot.marks
                if isinstance(mark, Curve)
            )
            spans = [(min(curve), max(curve)) for curve in curves if curve]
            size = max((abs(end) for span in spans for end in span), default=0)
            if size > _NOISE and any(high - low > size / 20 for low, high in spans):
                return plot
    return None


def _lengthened(instance: Instance) -> Instance:
    """Witnesses are shrunk to a step or two, which would make a poor plot."""
    table = instance.table()
    for horizon in _LONGER_HORIZONS:
        if table.get("horizon", horizon) < horizon:
            with suppress(InputError):
                longer = Instance.read(table | {"horizon": horizon})
                if longer.world.cost() <= _CHEAP_STATES:
                    return longer
    return instance
