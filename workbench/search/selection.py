"""Choosing among scored candidates. A ranked population is an array [entry, candidate] with the best first."""

import numpy as np

from workbench.reals import Array

Scored = tuple[Array, Array]
"""A population, and the score of each candidate."""


def survivors(new: Scored, old: Scored, most: int, decimals: int | None = None) -> Scored:
    """The best of both, ranked. Scores that are equal, to these decimals, count once.

    The newer candidate then wins, so that a search drifts on a plateau.
    """
    pool, scores = np.concatenate([new[0], old[0]], axis=1), np.concatenate([new[1], old[1]])
    order = np.unique(-(scores if decimals is None else scores.round(decimals)), return_index=True)[1][:most]
    return pool.take(order, axis=1), scores[order]


def picked(ranked: Array, count: int, bias: float, chance: np.random.Generator) -> Array:
    """Random candidates, with repeats. The more `bias` is above 1, the more they are from the top."""
    ranks = (ranked.shape[1] * chance.random(count) ** bias).astype(np.intp)
    return np.asarray(ranked.take(ranks, axis=1))
