"""The numbers behind the plots of a claim. They are floats, and decide nothing."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from workbench.catalogue.figures import Curve, Label, Mark, Plot, Threshold
from workbench.claims import Claim, Link, Node, Variable, WholeRange, sides_of
from workbench.errors import InputError, LimitError, Undecided
from workbench.limits import checkpoint
from workbench.reals import Array, Exact, Intervals, Rigorous
from workbench.reporting.parameters import PlotParameter, parameter_named, parameters
from workbench.reporting.widths import width
from workbench.settings import Instance
from workbench.settings.ranges import outside

Floats = NDArray[np.float64]

_PROBES = [Fraction(k, 7) for k in (1, 3, 6)]
_CANDIDATES = 8
_EXACT_STATES, _EXACT_TERMS = 200, 1000
_WIDEST_VALUE = 1e-3
_LINEAR_SPAN = 10**4
_WIDEST_LABEL = 36
MOST_LINKS = 7


def sides_at(claim: Claim, instance: Instance) -> Floats:
    """The chain's sides at the point where a link has the least room; nan where the hypotheses fail."""
    if not (instance.world.outside(claim) or outside(claim, instance)):
        checkpoint()
        with suppress(Undecided):
            return _sides_in(claim, instance, Intervals())
        # Intervals cannot settle a tie inside an indicator or a floor.
        if instance.world.cost() <= _EXACT_STATES and instance.cost() <= _EXACT_TERMS:
            with suppress(Undecided, LimitError):
                return _sides_in(claim, instance, Exact())
    return np.full(len(claim.chain.sides), np.nan)


def _is_narrow(arithmetic: Rigorous, values: Array, entry: int, point: int) -> bool:
    value = arithmetic.enclose(values[min(entry, values.shape[0] - 1), min(point, values.shape[1] - 1)])
    low, high = float(value.lower), float(value.upper)
    return math.isclose(low, high, rel_tol=_WIDEST_VALUE, abs_tol=_WIDEST_VALUE**2)


def _sides_in(claim: Claim, instance: Instance, arithmetic: Rigorous) -> Floats:
    best, least = np.full(len(claim.chain.sides), np.nan), np.inf
    nodes = [*claim.chain.sides, *sides_of(claim.conditions)]
    for sheet in instance.sheets(nodes, arithmetic):
        values = dict(zip(nodes, sheet.values, strict=True))
        points = max(value.shape[1] for value in sheet.values)
        met = np.ones(points, bool)
        for each in claim.conditions:
            met &= arithmetic.compare(values[each.lhs], values[each.rhs])[0, :, 0] & each.accepted != 0
        # A claim at every index has an entry for each, and each entry is one more point.
        *floats, met = np.broadcast_arrays(
            *(arithmetic.approximate(values[each])[..., 0] for each in claim.chain.sides), met
        )
        if met.any():
            sides = np.array(floats)[:, met]
            rooms = [
                _slack(claim.links[index], sides[index], sides[index + 1]) for index in _plotted_links(claim)
            ]
            room = np.min(rooms, axis=0)
            if room.min() < least:
                entry, point = np.argwhere(met)[room.argmin()]
                if not all(_is_narrow(arithmetic, values[each], entry, point) for each in claim.chain.sides):
                    raise Undecided("a side is undefined, or too uncertain to draw")
                best, least = sides[:, room.argmin()], room.min()
    return best


def _plotted_links(claim: Claim) -> list[int]:
    """The links, less those that only compare with zero."""
    every = range(len(claim.links))
    return [index for index in every if all(side.rational != 0 for side in claim.links[index].args)] or [
        *every
    ]


def _ordered(link: Link, left: Floats, right: Floats) -> tuple[Floats, Floats]:
    return (right, left) if link.rel_op in (">=", ">") else (left, right)


def _slack(link: Link, left: Floats, right: Floats) -> Floats:
    small, large = _ordered(link, left, right)
    with np.errstate(all="ignore"):
        share: Floats = np.nan_to_num((large - small) / np.maximum(abs(small), abs(large)), nan=3)
    return -abs(share) if link.rel_op == "==" else share


def _side_label(side: Node, number: int) -> Label:
    return side if width(side) <= _WIDEST_LABEL else f"side {number}"


def _require_fit(claim: Claim, instance: Instance) -> None:
    if len(claim.links) > MOST_LINKS:
        raise LimitError(
            f"a plot has room for {MOST_LINKS} links, not {len(claim.links)}; plot a part of the chain"
        )
    instance.require_values(claim)
    if reason := outside(claim, instance):
        raise InputError(reason)


def has_horizon(claim: Claim, instance: Instance) -> bool:
    return bool(instance.world.horizon_series() or _whole_numbers(claim))


def _whole_numbers(claim: Claim) -> list[Variable]:
    return [each for each in claim.variables if isinstance(each.range, WholeRange)]


def over_horizon(claim: Claim, instance: Instance) -> Plot:
    """Where the setting has no horizon, the claim's first whole number takes its place."""
    instance = instance.for_claim(claim)
    _require_fit(claim, instance)
    label: Label = "horizon"
    worlds = instance.world.horizon_series()
    series = {Fraction(horizon): replace(instance, world=world) for horizon, world in worlds.items()}
    if not worlds and (wholes := _whole_numbers(claim)):
        label, series = wholes[0], parameter_named(claim, instance, wholes[0].name).series(instance)
    if len(series) < 2:
        raise InputError("a plot over the horizon needs an instance with a horizon of at least 2")
    columns = _sides(claim, list(series.values()))
    curves = [
        Curve(_side_label(side, index + 1), list(map(int, series)), list(columns[index]))
        for index, side in enumerate(claim.chain.sides)
        if side.rational != 0
    ]
    several = claim.pointwise or any(side.vector for side in claim.chain.sides)
    drawn = np.array([curve.y for curve in curves], float)
    drawn = drawn[np.isfinite(drawn)]
    steep = not worlds and drawn.size > 0 and drawn.max() > _LINEAR_SPAN * drawn.min() > 0
    return Plot(label, "value at the tightest point" if several else "value", curves, log_y=bool(steep))


def _sides(claim: Claim, instances: Sequence[Instance]) -> Floats:
    columns = np.array([sides_at(claim, each) for each in instances]).T
    if np.isfinite(columns).any(axis=0).sum() < 2:
        raise InputError(
            "there is nothing to plot: the hypotheses fail, or no side is finite, almost everywhere"
        )
    return columns


def over_parameter(claim: Claim, instance: Instance, name: str | None = None) -> Plot:
    instance = instance.for_claim(claim)
    _require_fit(claim, instance)
    parameter = _most_influential(claim, instance) if name is None else parameter_named(claim, instance, name)
    series = parameter.series(instance)
    x, columns = list(series), _sides(claim, list(series.values()))
    pairs = {
        index: _ordered(claim.links[index], columns[index], columns[index + 1])
        for index in _plotted_links(claim)
    }
    # A ratio reads best, but only says which side is larger while both are positive.
    ratios = all(
        not (small < 0).any() and not (large < 0).any() and (large > 0).any()
        for small, large in pairs.values()
    )
    with np.errstate(all="ignore"):
        marks: list[Mark] = [
            Curve(
                f"link {index + 1}" * (len(claim.links) > 1),
                x,
                list(small / large if ratios else large - small),
            )
            for index, (small, large) in pairs.items()
        ]
    marks.append(Threshold("equality", "y", int(ratios)))
    marks += [Threshold("this instance", "x", parameter.value(instance))]
    return Plot(parameter.label, _room_label(claim, ratios), marks)


def _room_label(claim: Claim, ratio: bool) -> str:
    falling = {each.rel_op in (">=", ">") for each in claim.links}
    small, large = (
        ("lower", "upper")
        if len(falling) > 1
        else ("right", "left")
        if True in falling
        else ("left", "right")
    )
    return f"{small} side / {large} side" if ratio else f"{large} side minus {small} side"


def _most_influential(claim: Claim, instance: Instance) -> PlotParameter:
    """The first declared real, else of the first few numbers the one that changes the room most."""
    # The first whole number has a plot of its own.
    others = (each for each in parameters(claim, instance) if each.label not in _whole_numbers(claim)[:1])
    candidates = list(islice(others, 1 if claim.reals else _CANDIDATES)) or list(parameters(claim, instance))
    if not candidates:
        raise InputError("the instance has no number that a plot could move")

    def change(parameter: PlotParameter) -> float:
        sides = np.array([sides_at(claim, parameter.at(share)) for share in _PROBES]).T
        rooms = np.array(
            [_slack(claim.links[index], sides[index], sides[index + 1]) for index in _plotted_links(claim)]
        )
        return round(float(np.ptp(rooms, axis=1).max()), 6) if (abs(rooms) <= 2).all() else -1

    return max(candidates, key=change)
