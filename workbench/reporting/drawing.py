"""Plots, drawn with matplotlib in the style of the report."""

import io
import logging
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser
from matplotlib.patches import Patch

from workbench.catalogue.figures import Curve, Label, Mark, Numbers, Plot, Region, Simplex, Threshold
from workbench.claims import Node
from workbench.claims.latex import to_latex
from workbench.reporting.rendering import typesettable
from workbench.reporting.series import Floats
from workbench.reporting.widths import width

WIDTH = 150 / 25.4
COLOURS = ("#1F4E8C", "#C2571A", "#1E6B34", "#7A3E9D", "#A51C1C", "#3A8FA3", "#4D4D4D")
_DASHES = ("-", (0, (5, 1.5)), (0, (4, 1.2, 1, 1.2)), (0, (2, 1)))
_STYLE = {
    "font.family": "cmr10",
    "font.size": 9,
    "mathtext.fontset": "cm",
    "axes.formatter.use_mathtext": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1.2,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "pdf.fonttype": 42,
    "svg.hashsalt": "workbench",
}
_NO_DATES: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
FORMATS = tuple(_NO_DATES)
_SHORT_LABEL, _LONGEST_LABEL = 21, 60

# matplotlib's Computer Modern files carry odd dates, and fontTools says so each time that it embeds one.
logging.getLogger("fontTools.ttLib.tables._h_e_a_d").setLevel(logging.ERROR)


@contextmanager
def house_style() -> Iterator[None]:
    """A user's own matplotlibrc has no say, so that a report is the same everywhere."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def saved(figure: Figure, kind: str) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format=kind, dpi=200, metadata=_NO_DATES[kind])
    return stream.getvalue()


def draw(panels: Sequence[Plot | Simplex], kind: str = "pdf") -> bytes:
    with house_style():
        figure = Figure(figsize=(WIDTH, 2.4), layout="constrained")
        for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
            handles = _simplex(axes, panel) if isinstance(panel, Simplex) else _plot(axes, panel, len(panels))
            _legend(axes, handles, beside=len(panels) == 1)
        if len(panels) > 1:
            figure.set_figheight(2.2 + 0.14 * max(sum(bool(m.label) for m in each.marks) for each in panels))
        return saved(figure, kind)


def lettering(label: Label) -> dict[str, Any]:
    """The properties of a matplotlib text that shows the label, with its plain parts literal."""
    parts = label if isinstance(label, tuple) else (label,)
    texts = [_formula(part) if isinstance(part, Node) else (_shortened(part), False) for part in parts]
    mathematical = any(is_math for _, is_math in texts)
    plain = "".join(text for text, is_math in texts if not is_math)
    return {
        "text": "".join(
            text if is_math or not mathematical else text.replace("$", r"\$") for text, is_math in texts
        ),
        "parse_math": mathematical,
        # matplotlib's Computer Modern has other glyphs in the places of most signs.
        "fontfamily": "cmr10"
        if re.fullmatch(r"[A-Za-z0-9 .,:;()/+=%'-]*", plain)
        else ["STIXGeneral", "DejaVu Sans"],
    }


def _width(label: Label) -> float:
    parts = label if isinstance(label, tuple) else (label,)
    return sum(width(part) if isinstance(part, Node) else len(part) for part in parts)


def _shortened(text: str) -> str:
    text = typesettable(text)
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 20]}...{text[-17:]}"


def _formula(node: Node) -> tuple[str, bool]:
    text = f"${to_latex(node)}$"
    try:
        MathTextParser("path").parse(text)
    except ValueError:
        return _shortened(str(node)), False
    return text, True


def _floats(numbers: Numbers) -> Floats:
    values = np.array([float(each) for each in numbers])
    return np.where(np.abs(values) < 1e300, values, np.nan)


def _plot(axes: Axes, plot: Plot, panels: int) -> list[tuple[Artist, Label]]:
    axes.set(xscale="log" if plot.log_x else "linear", yscale="log" if plot.log_y else "linear")
    axes.xaxis.label.set(**lettering(plot.x_label))
    if isinstance(plot.x_label, str):
        axes.xaxis.label.set_text(textwrap.fill(axes.get_xlabel(), _LONGEST_LABEL // panels))
    axes.yaxis.label.set(**lettering(plot.y_label))
    curves = [mark for mark in plot.marks if isinstance(mark, Curve)]
    if curves and not plot.log_x and all(isinstance(x, int) for curve in curves for x in curve.x):
        axes.locator_params(axis="x", integer=True)
    return _marks(axes, plot.marks, np.eye(2))


def _simplex(axes: Axes, simplex: Simplex) -> list[tuple[Artist, Label]]:
    shear = np.array([[1, 0.5], [0, 3**0.5 / 2]])
    corners = shear @ np.array([[0, 1, 0, 0], [0, 0, 1, 0]])
    axes.plot(*corners, color="black", linewidth=0.6)
    for label, corner, offset in zip(simplex.corners, corners.T, [(0, -11), (0, -11), (0, 10)], strict=False):
        name = axes.annotate("", corner, offset, textcoords="offset points", ha="center", va="center")
        name.set(**lettering(label))
    axes.set(aspect="equal", xlim=(-0.35, 1.2), ylim=(-0.12, 0.98))
    axes.set_axis_off()
    return _marks(axes, simplex.marks, shear)


def _marks(axes: Axes, marks: Sequence[Mark], shear: Floats) -> list[tuple[Artist, Label]]:
    colours, dashes, shades, markers = cycle(COLOURS), cycle(_DASHES), cycle(COLOURS), cycle("osDx+")
    rules = cycle([":", (0, (6, 2)), "-."])

    def placed(x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return (x + shear[0, 1] * y if shear[0, 1] else x), shear[1, 1] * y

    def drawn(mark: Mark) -> Artist:
        if isinstance(mark, Threshold):
            line = axes.axvline if mark.axis == "x" else axes.axhline
            return line(float(mark.value), color="#4D4D4D", linewidth=0.7, linestyle=next(rules), zorder=1)
        if isinstance(mark, Region):
            shade, values = next(shades), np.array([_floats(row) for row in mark.values])
            x, y = placed(*np.meshgrid(_floats(mark.x), _floats(mark.y)))
            axes.contourf(x, y, values, [0, np.inf], colors=[shade], alpha=0.22)
            return Patch(facecolor=shade, alpha=0.22)
        x, y = placed(_floats(mark.x), _floats(mark.y))
        if mark.style == "points":
            return axes.plot(x, y, next(markers), color=next(colours), markersize=5, clip_on=False, zorder=4)[
                0
            ]
        dash = "--" if mark.style == "dashed" else next(dashes)
        return axes.plot(x, y, linestyle=dash, color=next(colours), marker="." if 2 < len(x) < 10 else "")[0]

    return [(drawn(mark), mark.label) for mark in marks]


def _legend(axes: Axes, handles: Sequence[tuple[Artist, Label]], beside: bool) -> None:
    """Outside the axes, where it can hide nothing."""
    named = [(handle, label) for handle, label in handles if label != ""]
    if named:
        legend = axes.legend(
            [handle for handle, _ in named],
            ["-"] * len(named),
            loc="center left" if beside else "lower left",
            bbox_to_anchor=(1.02, 0.5) if beside else (0, 1.02),
            ncols=1 if beside or any(_width(label) > _SHORT_LABEL for _, label in named) else 2,
            columnspacing=1,
        )
        for text, (_, label) in zip(legend.get_texts(), named, strict=True):
            text.set(**lettering(label))
