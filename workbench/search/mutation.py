"""New candidates from old ones, a whole population at a time.

Bounds break at boundaries, at ties and in limits where several numbers shrink together, so beside the moves of
differential evolution there are moves that go straight to such places.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from workbench.reals import Array
from workbench.search import tuning
from workbench.search.selection import picked
from workbench.search.space import Space


class Breeder:
    """Makes populations of one space, with no logit below -`depth`.

    A move takes `base`, the candidates to change, and `parents`, a ranked population that it may draw on.
    """

    def __init__(self, space: Space, chance: np.random.Generator, depth: float) -> None:
        self.space, self.chance, self.depth = space, chance, depth
        self.held: Array | None = None
        self._lengths = space.lengths[space.row_of][:, None]
        self._starts = space.starts[space.row_of][:, None]
        self._weights = np.flatnonzero(space.positive[space.starts, 0])[:1]
        self._is_weight = (space.row_of[:, None] == self._weights).any(axis=1, keepdims=True)
        pairs = np.flatnonzero(space.lengths[1:] == space.lengths[:-1])
        self._pairs = np.setdiff1d(pairs, [*self._weights, *(self._weights - 1)])
        """Rows that are followed by one of their length."""
        self._arrays = [slot for slot in space.slots if slot.count > 1]
        needs = {
            "row_copied": self._pairs.size > 2,
            "array_scaled": self._arrays,
            "made_periodic": self._arrays,
        }
        needs |= {"mixture_kept": self._pairs.size, "mirrored": self._pairs.size}
        self._moves: list[Callable[[Array, Array], Array]] = [
            getattr(self, f"_{name}") for name in tuning.MOVES
        ]
        shares = np.array([share * bool(needs.get(name, True)) for name, share in tuning.MOVES.items()])
        self._shares = shares / shares.sum()

    def valid(self, logits: Array) -> Array:
        """Normalised, and with the held row put back."""
        if self.held is not None:
            logits = np.where(np.isnan(self.held), logits, self.held)
        return self.space.normalised(logits, self.depth)

    def hold_one_row(self, hold: bool) -> None:
        """Until it is let go, one row has a fixed, steep value in every candidate. Weights are the first choice."""
        space, chance, self.held = self.space, self.chance, None
        if hold and space.rows > 1:
            row = (
                self._weights[0]
                if self._weights.size and chance.random() < tuning.ANCHOR_WEIGHTS
                else chance.integers(space.rows)
            )
            odd = space.offsets == (
                0 if chance.random() < tuning.ANCHOR_FIRST else chance.integers(space.lengths[row])
            )
            steep = (odd != (chance.random() < 0.5)) * -self.log_uniform(tuning.ANCHOR_DEPTHS, 1)
            self.held = np.where(space.row_of == row, steep, np.nan)[:, None]

    def random(self, count: int) -> Array:
        """Rows that are flat, nearly flat, ordinary or steep, some with zeros, some on small denominators."""
        chance, space = self.chance, self.space
        spreads = self._among(tuning.RANDOM_SPREADS, (space.rows, count))
        alike = chance.random(count) < tuning.SAME_SPREAD_SHARE
        spreads = np.where(alike, spreads[:1], spreads)[space.row_of]
        logits = chance.standard_normal((space.entries, count)) * spreads
        zeros = chance.random(logits.shape) < self._among(tuning.RANDOM_ZEROS, count)
        logits = self.valid(np.where(zeros & ~space.positive, -np.inf, logits))
        third = count // 3
        logits[:, :third] = self.valid(self._drawn_together(logits[:, :third], logits))
        logits[:, -third - 1 :] = self.valid(self._rounded(logits[:, -third - 1 :], logits))
        return logits[:, chance.permutation(count)]

    def children(self, parents: Array, count: int) -> Array:
        """Each is made by one random move. `parents` are ranked, the best first."""
        children, start = picked(parents, count, tuning.PARENT_BIAS, self.chance), 0
        for size, move in zip(self.chance.multinomial(count, self._shares), self._moves, strict=True):
            if size:
                children[:, start : start + size] = move(children[:, start : start + size], parents)
                start += size
        return self.valid(children)

    def snapped(self, logits: Array, denominators: Array) -> Array:
        """Each row on about its denominator, [row, candidate]; 0 leaves the row as it is."""
        space = self.space
        scale = space.per_entry(denominators)
        counts = np.rint(space.probabilities(logits) * scale)
        kept = (space.positive | (self.chance.random(logits.shape[1]) < 0.5)) & (logits > -np.inf)
        snapped = np.log(np.maximum(counts, kept | (logits == 0)))
        for slot in space.placed:
            grid = denominators[slot.rows]
            slot.put(snapped, slot.element.log_odds(np.rint(slot.values(logits) * grid) / grid))
        return self.valid(np.where(scale > 0, snapped, logits))

    def log_uniform(self, ends: tuple[float, float], shape: int | tuple[int, ...]) -> Array:
        """Random numbers whose logarithms are uniform."""
        low, high = ends
        return np.asarray(low * (high / low) ** self.chance.random(shape))

    def _among(self, values: ArrayLike, shape: int | tuple[int, ...]) -> Array:
        """As `Generator.choice`, in half the time."""
        pool = np.asarray(values)
        return pool.take(self.chance.integers(len(pool), size=shape))

    def _some_rows(self, count: int) -> Array:
        """A mask [row, candidate] of one row, of about half the rows, or of all."""
        draws = self.chance.random((self.space.rows, count))
        share = self._among(tuning.ROW_SHARES, count)
        return np.asarray((draws < share) | (draws == draws.min(axis=0)))

    def _entries_of_some_rows(self, count: int) -> Array:
        return self.space.per_entry(self._some_rows(count))

    def _some_entries(self, count: int) -> Array:
        draws = self.chance.random((self.space.entries, count))
        return np.asarray(
            (draws < self.chance.random(count) ** tuning.ENTRY_BIAS) | (draws == draws.min(axis=0))
        )

    def _others(self, parents: Array, count: int) -> Array:
        return parents.take(self.chance.integers(parents.shape[1], size=count), axis=1)

    def _differential(self, base: Array, parents: Array) -> Array:
        """A step along the difference of two parents."""
        count = base.shape[1]
        step = _finite(self._others(parents, count) - self._others(parents, count))
        return np.asarray(base + step * self.log_uniform(tuning.DIFFERENTIAL_STEPS, count))

    def _extrapolated(self, base: Array, parents: Array) -> Array:
        """A step away from another parent."""
        count = base.shape[1]
        step = _finite(base - self._others(parents, count))
        return np.asarray(base + step * self.log_uniform(tuning.EXTRAPOLATIONS, count))

    def _recombined(self, base: Array, parents: Array) -> Array:
        """A normal sample with the covariance of the parents, about the mean of the better ones."""
        count, size = base.shape[1], parents.shape[1]
        offsets = _finite(parents - parents[:, :1])
        centre = offsets[:, : 1 + size // 4].mean(axis=1, keepdims=True)
        mixes = (
            self.chance.standard_normal((size, count))
            * self.log_uniform(tuning.RECOMBINED_STEPS, count)
            / np.sqrt(size)
        )
        return np.asarray(parents[:, :1] + centre + np.einsum("ep,pc->ec", offsets - centre, mixes))

    def _perturbed(self, base: Array, parents: Array) -> Array:
        """Steps on an absolute scale, on that of each logit, or on that of the parents' spread."""
        count = base.shape[1]
        kind = self.chance.integers(3, size=count)
        spread = np.abs(_finite(base - self._others(parents, count))).mean(axis=0)
        own = np.abs(_finite(base)) * self.log_uniform(tuning.RELATIVE_STEPS, count)
        scale = np.where(
            kind == 0,
            self.log_uniform(tuning.ABSOLUTE_STEPS, count),
            spread * self.log_uniform(tuning.SPREAD_STEPS, count),
        )
        steps = self.chance.standard_normal(base.shape) * np.where(kind == 2, own, scale)
        return np.asarray(base + steps * self._some_entries(count))

    def _factors(self, count: int) -> Array:
        sizes = np.exp(self.chance.standard_normal(count) * self.log_uniform(tuning.FACTOR_SPREADS, count))
        return np.where(self.chance.random(count) < tuning.ZERO_FACTOR_SHARE, 0, sizes)

    def _sharpened(self, base: Array, _parents: Array) -> Array:
        """Steeper or flatter rows."""
        count = base.shape[1]
        return np.where(
            self._entries_of_some_rows(count) & (base > -np.inf), base * self._factors(count), base
        )

    def _drawn_together(self, base: Array, _parents: Array) -> Array:
        """Rows move towards, away from or through another row of their length, or the middle of two."""
        space, count = self.space, base.shape[1]
        first, second = self.chance.integers(space.rows, size=(2, count))
        second = np.where(
            (space.lengths[first] == space.lengths[second]) & (np.arange(count) % 2), second, first
        )
        alike = (self._lengths == space.lengths[first]) & self._entries_of_some_rows(count)
        here, columns = space.probabilities(base), np.arange(count)
        offsets = np.where(alike, space.offsets[:, None], 0)
        anchor = (
            here[space.starts[first] + offsets, columns] + here[space.starts[second] + offsets, columns]
        ) / 2
        factors = self._factors(count) * self._among(tuning.GAP_FACTORS, count)
        return np.where(alike, np.log(np.maximum(anchor * (1 - factors) + here * factors, 0)), base)

    def _pair(self) -> tuple[Array, Array]:
        """The entries of two neighbouring rows of one length."""
        row = self._pairs[
            int(min(len(self._pairs), tuning.LEADING_PAIRS) * self.chance.random() ** tuning.PAIR_BIAS)
        ]
        first = self.space.starts[row] + np.arange(self.space.lengths[row])
        return first, first + len(first)

    def _mixture_kept(self, base: Array, parents: Array) -> Array:
        """One row or its weight moves, and its neighbour makes up for it. A tie in their mixture then survives."""
        space, count = self.space, base.shape[1]
        first, second = self._pair()
        moved = self.valid(
            np.where(np.arange(count) % 3, self._perturbed(base, parents), self._rounded(base, parents))
        )
        old, new = space.probabilities(base), space.probabilities(moved)
        child, shares = base.copy(), [np.full(count, 0.5)] * 2
        for start in space.starts[self._weights[space.lengths[self._weights] == 2]]:
            child[start : start + 2] = moved[start : start + 2]
            shares = [old[start], new[start]]
        mixture = shares[0] * old[first] + (1 - shares[0]) * old[second]
        factors = self._factors(count) * self._among(tuning.MIXTURE_GAP_FACTORS, count)
        row = np.where(np.arange(count) % 2, new[first], mixture + factors * (old[first] - mixture))
        child[first] = np.log(np.maximum(row, 0))
        child[second] = np.log(np.maximum(mixture - shares[1] * row, 0))
        return child

    def _mirrored(self, base: Array, parents: Array) -> Array:
        """A row's neighbour becomes its mirror image, with equal weights, so that their mixture is tied."""
        first, second = self._pair()
        child = np.where(
            self.chance.random(base.shape[1]) < 0.5, base, self.valid(self._rounded(base, parents))
        )
        child[first], child[second] = base[first], base[first[::-1]]
        return np.where(self._is_weight, 0, child)

    def _row_copied(self, base: Array, _parents: Array) -> Array:
        """Rows become steeper or flatter copies of one row, ever more so with their distance from it.

        A model that varies with time may have to keep step with a posterior that grows geometrically.
        """
        space, chance, count = self.space, self.chance, base.shape[1]
        source = self._among(self._pairs, count) + chance.integers(2, size=count)
        gaps = space.row_of[:, None] - source
        before, after = (self._among([*tuning.COPY_REACHES, space.rows], count) for _ in range(2))
        alike = (self._lengths == space.lengths[source]) & ~self._is_weight
        chosen = (
            alike
            & (-before <= gaps)
            & (gaps <= after)
            & (space.row_of[:, None] <= self._pairs[-1] + chance.integers(2, size=count))
        )
        copies = base[space.starts[source] + np.where(chosen, space.offsets[:, None], 0), np.arange(count)]
        return np.where(
            chosen,
            copies
            * self.log_uniform(tuning.COPY_RATIOS, count)
            ** np.clip(gaps, -tuning.MOST_COPY_POWER, tuning.MOST_COPY_POWER),
            base,
        )

    def _small_ones_scaled(self, base: Array, _parents: Array) -> Array:
        """The probabilities below some level all change by one factor, or by its square."""
        count = base.shape[1]
        small = base < -self.log_uniform(tuning.SMALL_DEPTHS, count)
        powers = 1 + (self.chance.random(base.shape) < self._among(tuning.SQUARED_SHARES, count))
        return np.asarray(
            base
            + small
            * powers
            * self.chance.standard_normal(count)
            * self.log_uniform(tuning.SMALL_STEPS, count)
        )

    def _zoomed(self, base: Array, _parents: Array) -> Array:
        """Small probabilities and small departures from a tie all change by one factor."""
        count = base.shape[1]
        shift = self.chance.standard_normal(count) * self.log_uniform(tuning.ZOOM_STEPS, count)
        flat = np.where(base > -self.log_uniform(tuning.ZOOM_TIE_DEPTHS, count), base * np.exp(shift), base)
        return np.where(base < -self.log_uniform(tuning.ZOOM_SMALL_DEPTHS, count), base + shift, flat)

    def _zeroed_or_revived(self, base: Array, _parents: Array) -> Array:
        """Some entries become zero, or cease to be."""
        count = base.shape[1]
        tiny = self._entries_of_some_rows(count) & (base < -self.log_uniform(tuning.ZEROED_DEPTHS, count))
        chosen = np.where(
            self.chance.random(count) < tuning.ZEROED_BY_DEPTH_SHARE, tiny, self._some_entries(count)
        )
        revived = np.where(
            self.chance.random(count) < tuning.REVIVED_FULLY_SHARE,
            0,
            -self.log_uniform(tuning.REVIVED_DEPTHS, count),
        )
        return np.where(chosen, np.where(base == -np.inf, revived, -np.inf), base)

    def _rearranged(self, base: Array, _parents: Array) -> Array:
        """Within rows, one entry takes the value of another, or the two change places."""
        count = base.shape[1]
        first, second = (self.chance.random((2, 1, count)) * self._lengths).astype(np.intp)
        offsets, swaps = self.space.offsets[:, None], self.chance.random(count) < 0.5
        sources = np.where(offsets == first, second, np.where((offsets == second) & swaps, first, offsets))
        return np.where(
            self._entries_of_some_rows(count), base[self._starts + sources, np.arange(count)], base
        )

    def _redrawn(self, base: Array, parents: Array) -> Array:
        """Rows from another parent, or new ones."""
        count = base.shape[1]
        fresh = self.chance.standard_normal(base.shape) * self.log_uniform(tuning.REDRAWN_SPREADS, count)
        donors = np.where(self.chance.random(count) < 0.5, fresh, self._others(parents, count))
        return np.where(self._entries_of_some_rows(count), donors, base)

    def _array_scaled(self, base: Array, _parents: Array) -> Array:
        """All the entries of an array change by one factor."""
        slot, child = self._arrays[self.chance.integers(len(self._arrays))], base.copy()
        if slot in self.space.placed:
            slot.put(child, slot.element.log_odds(slot.values(base) * self._factors(base.shape[1])))
        return child

    def _made_periodic(self, base: Array, _parents: Array) -> Array:
        """A stretch of an array repeats its first few entries."""
        slot, count = self._arrays[self.chance.integers(len(self._arrays))], base.shape[1]
        first, last = np.sort(
            self.chance.integers(-1, slot.count + 1, (2, count)).clip(0, slot.count - 1), axis=0
        )
        places, period = np.arange(slot.count)[:, None], self._among(tuning.PERIODS, count)
        sources = np.where((first <= places) & (places <= last), first + (places - first) % period, places)
        child = base.copy()
        child[slot.entries] = np.take_along_axis(slot.of(base), sources[:, None], 0).reshape(-1, count)
        return child

    def _rounded(self, base: Array, _parents: Array) -> Array:
        """Some rows are rounded to a small denominator."""
        count = base.shape[1]
        return self.snapped(
            base, np.rint(self.log_uniform(tuning.SMALL_DENOMINATORS, count)) * self._some_rows(count)
        )


def _finite(differences: Array) -> Array:
    return np.where(np.isfinite(differences), differences, 0.0)
