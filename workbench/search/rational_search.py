"""A search among plain fractions: for the simplest witness of one structure, and for exact equalities."""

from collections.abc import Iterator

import numpy as np

from workbench.check import Reading
from workbench.domains.rounding import PLAIN_DENOMINATOR, denominators
from workbench.reals import Array
from workbench.search import tuning
from workbench.search.equations import solved
from workbench.search.mutation import Breeder
from workbench.search.scoring import Scorer
from workbench.search.space import EXACTLY
from workbench.settings import Instance

_NUDGE = 1e-13


class RationalSearch:
    """Rounds the neighbours of some promising candidates, and takes the plainest that may fail to the checker."""

    def __init__(self, scorer: Scorer, cloud: Array, *, touching: bool = False) -> None:
        self.scorer, self.space, self.chance = scorer, scorer.space, scorer.chance
        self.breeder = Breeder(scorer.space, scorer.chance, scorer.depth)
        self.cloud, self.touching = cloud, touching
        self.near: Array = cloud[:, :0]
        """Plainer than the best so far, and nearest to failing."""
        self.near_scores: Array = np.empty(0)
        self.best: Array = cloud[:, :1]
        self.sizes: Array = np.full((self.space.rows, 1), 1000.0)
        """The largest denominator in each row of the best so far."""
        self.bar: tuple[float, float] = np.inf, np.inf
        self.tried: set[bytes] = set()
        self._seen: set[float] = set()
        self._stale = False
        """Whether the last round mostly repeated candidates of earlier ones."""
        self.count = scorer.price.worth(3, 48, 512) if scorer.batched else 24

    def first(self, rounds: int) -> Reading | None:
        found = (self.scorer.confirmer.violation(each) for _ in range(rounds) for *_, each in self._round())
        return next(filter(None, found), None)

    def simpler(self, witness: Reading, patience: int, allowance: float) -> Iterator[Reading]:
        """Ever simpler witnesses than the template, which is that of `witness`.

        It ends after `patience` rounds without one. A round that mostly repeats earlier candidates counts for
        several, since few plainer ones are then left to try.
        """
        meter, end, idle = self.scorer.meter, self.scorer.meter.used + allowance, 0
        self._raise_bar(self.breeder.valid(self.space.origin), self.space.denominators)
        while idle < patience and meter.used < end and (self.bar[0] > 0 or self.space.numbers):
            for logits, sizes, instance in self._round():
                simpler = instance.simplicity() < witness.instance.simplicity()
                if simpler and (found := self.scorer.confirmer.violation(instance)):
                    witness, idle = found, 0
                    self._raise_bar(logits, sizes)
                    yield witness
                    break
            else:
                idle += tuning.STALE_ROUND if self._stale else 1

    def _raise_bar(self, logits: Array, sizes: Array) -> None:
        largest, total = self._order(logits, sizes)
        self.best, self.sizes, self.bar = logits, sizes, (largest.item(), total.item())
        self.cloud = np.concatenate([logits, self.cloud], axis=1)[:, : tuning.RATIONAL_KEPT]
        keep = self._plainer(*self._order(self.near, self._sizes(self.near, np.ones(1))))
        self.near, self.near_scores = self.near[:, keep], self.near_scores[keep]

    def _round(self) -> Iterator[tuple[Array, Array, Instance]]:
        """A few new candidates that may fail, plainest first."""
        if not self.space.rows:
            return
        scorer, logits = self.scorer, self._proposals()
        grids = self._grids(logits.shape[1])
        logits = solved(scorer, self.breeder.snapped(logits, grids))
        sizes = self._sizes(logits, grids)
        largest, total = self._order(logits, sizes)
        kept = np.flatnonzero(self._plainer(largest, total))[: self.count]
        logits, sizes, largest, total = logits[:, kept], sizes[:, kept], largest[kept], total[kept]
        self._remember(logits)
        if not logits.size:
            scorer.meter.spend(0.2)
            return
        # Floats settle an exact tie one way or the other by accident. A nudge lets both ways have their turn.
        nudges = _NUDGE * self.chance.standard_normal(logits.shape) * (np.arange(logits.shape[1]) % 2)
        nudged = self.breeder.valid(logits + nudges) if scorer.batched and not scorer.equations else logits
        scores = scorer.scores(logits, "touching") if self.touching else scorer.scores(nudged, "plain")
        self._keep_near(logits[:, scores <= 0], scores[scores <= 0])
        order = np.lexsort((total, largest))
        rounded = np.round(logits, 10) + 0.0
        new = {rounded[:, index].tobytes(): index for index in order[scores[order] > 0][::-1]}
        untried = {index: key for key, index in new.items() if key not in self.tried}
        order = order[np.isin(order, list(untried))][: 8 * tuning.RATIONAL_CHECKS]
        if not (self.touching or scorer.goal.strict):
            order = order[scorer.audited(nudged[:, order], scores[order]) > 0]
        for index in order[: tuning.RATIONAL_CHECKS]:
            self.tried.add(untried[index])
            yield logits[:, [index]], sizes[:, [index]], self.space.instance(logits[:, index], EXACTLY)

    def _remember(self, logits: Array) -> None:
        # A sum with unrelated coefficients tells candidates apart.
        fingerprints = np.sin(np.arange(1, len(logits) + 1)) @ logits.clip(-self.scorer.depth)
        before = len(self._seen)
        self._seen.update(fingerprints.round(9).tolist())
        self._stale = len(self._seen) - before <= tuning.STALE_SHARE * len(fingerprints)

    def _keep_near(self, logits: Array, scores: Array) -> None:
        pool, scores = np.concatenate([logits, self.near], axis=1), np.concatenate([scores, self.near_scores])
        # Exact equalities are common among plain fractions, and lead nowhere.
        scores = np.where(scores > -1e-11, -1.0, scores)
        order = np.unique(-np.round(scores, 11), return_index=True)[1][: tuning.RATIONAL_KEPT]
        self.near, self.near_scores = pool[:, order], scores[order]

    def _proposals(self) -> Array:
        breeder, chance, count = self.breeder, self.chance, max(self.count, 96)
        sources = [self.cloud, self.best, self.near if self.near.size else self.cloud]
        parts = [breeder.children(parents, count // 2) for parents in sources]
        parts += [
            self.cloud[:, chance.integers(self.cloud.shape[1], size=count // 4)],
            breeder.random(count // 2),
        ]
        logits = np.concatenate(parts, axis=1)
        return logits[:, chance.permutation(logits.shape[1])]

    def _grids(self, count: int) -> Array:
        """[row, candidate]: small denominators, any below the largest so far, or about a row's own."""
        chance, shape = self.chance, (self.space.rows, count)
        own, cap = self.sizes, self.sizes.max()
        choices = [
            self.breeder.spread(1, min(cap, 12) + 0.5, shape),
            self.breeder.spread(1, cap + 0.5, shape),
            np.broadcast_to(self.breeder.spread(1, cap + 0.5, count), shape),
            np.minimum(own, cap) * self.breeder.spread(0.3, 1, shape),
            np.broadcast_to(cap * self.breeder.spread(0.5, 1, count), shape),
            np.broadcast_to(np.minimum(own, cap), shape),
        ]
        kinds = np.where(
            chance.random(shape) < 0.6, chance.integers(6, size=count), chance.integers(6, size=shape)
        )
        grids = np.rint(np.choose(kinds, choices))
        decades = 10 ** np.floor(np.log10(np.maximum(grids, 1)))
        leading = np.where(grids < 2 * decades, 1, np.where(grids < 5 * decades, 2, 5))
        return np.asarray(np.where(grids > tuning.ROUND_GRIDS_FROM, decades * leading, np.maximum(grids, 1)))

    def _sizes(self, logits: Array, grids: Array) -> Array:
        """[row, candidate]: about the largest denominator. Where floats cannot show it, it is that of the grid."""
        shares = self.space.probabilities(logits)
        values = shares.copy()
        for slot in self.space.placed:
            value = slot.values(logits)
            values[slot.entries] = np.where(np.abs(value) < 1e-15, 0, value).repeat(2, axis=0)
        # A real that is very near an end of its range looks in floats like the end itself.
        sizes = np.maximum(denominators(values), np.where((shares > 0) & (shares < 1e-9), 1 / shares, 1))
        sizes = self.space.per_row(np.maximum, sizes)
        # Of a real whose ends move, only its place between them is known, and the real may be plainer.
        for slot in self.space.numbers:
            if slot.element.moving_ends:
                sizes[slot.rows] = np.maximum(sizes[slot.rows] / 3 * slot.element.continuous, 1)
        return np.where(sizes > PLAIN_DENOMINATOR, np.where(grids > PLAIN_DENOMINATOR, grids, sizes), sizes)

    def _order(self, logits: Array, sizes: Array) -> tuple[Array, Array]:
        """A likeness of `Instance.simplicity` in floats: the log of the largest denominator, then of them all."""
        total = np.log(sizes).sum(axis=0) + 0.01 * (logits > -np.inf).sum(axis=0)
        for slot in self.space.numbers:
            total += np.log1p(np.abs(slot.values(logits))).sum(axis=0)
        return np.round(np.log(sizes.max(axis=0, initial=1)), 9), np.round(total, 9)

    def _plainer(self, largest: Array, total: Array) -> Array:
        return np.asarray((largest < self.bar[0]) | ((largest == self.bar[0]) & (total < self.bar[1])))
