"""A search among plain fractions: for the simplest witness of one structure, and for exact equalities."""

from collections.abc import Iterator

import numpy as np

from workbench.check import Reading
from workbench.domains.rounding import PLAIN_DENOMINATOR, denominators
from workbench.reals import Array
from workbench.search import costs, tuning
from workbench.search.equations import solved
from workbench.search.mutation import Breeder
from workbench.search.scoring import Scorer
from workbench.search.selection import survivors
from workbench.search.space import EXACTLY
from workbench.settings import Instance

_NUDGE = 1e-13
_TIE = 10.0**-tuning.TIE_DECIMALS


class RationalSearch:
    """Rounds the neighbours of `centres` to plain fractions, and takes the plainest that may fail to the checker.

    With `touching`, it seeks candidates at which the sides are equal.
    """

    def __init__(self, scorer: Scorer, centres: Array, *, touching: bool = False) -> None:
        self.scorer, self.space, self.chance = scorer, scorer.space, scorer.chance
        self.breeder = Breeder(scorer.space, scorer.chance, scorer.depth)
        self.centres, self.touching = centres, touching
        self.misses: Array = centres[:, :0]
        """Near misses: plainer than the best so far, and nearest to failing."""
        self.miss_scores: Array = np.empty(0)
        self.best: Array = centres[:, :1]
        self.sizes: Array = np.full((self.space.rows, 1), tuning.FIRST_GRID)
        """The largest denominator in each row of the best so far."""
        self.to_beat: tuple[float, float] = np.inf, np.inf
        """The `_simplicity` of the best so far."""
        self.tried: set[bytes] = set()
        self._seen: set[float] = set()
        self._stale = False
        """Whether the last round mostly repeated candidates of earlier ones."""
        self.count = scorer.price.worth(*tuning.RATIONAL_ROUND) if scorer.batched else tuning.UNBATCHED_ROUND

    def first(self, rounds: int) -> Reading | None:
        """The first witness within this many rounds."""
        return self.scorer.confirmer.first_violation(
            each for _ in range(rounds) for *_, each in self._round()
        )

    def simpler(self, witness: Reading, patience: int, allowance: float) -> Iterator[Reading]:
        """Ever simpler witnesses than the template, which is that of `witness`.

        It ends after `patience` rounds without one. A round that mostly repeats earlier candidates counts for
        several, since few plainer ones are then left to try.
        """
        meter, end, idle = self.scorer.meter, self.scorer.meter.used + allowance, 0
        self._accept(self.breeder.valid(self.space.origin), self.space.denominators)
        while idle < patience and meter.used < end and (self.to_beat[0] > 0 or self.space.numbers):
            for logits, sizes, instance in self._round():
                simpler = instance.simplicity() < witness.instance.simplicity()
                if simpler and (found := self.scorer.confirmer.violation(instance)):
                    witness, idle = found, 0
                    self._accept(logits, sizes)
                    yield witness
                    break
            else:
                idle += tuning.STALE_ROUND if self._stale else 1

    def _accept(self, logits: Array, sizes: Array) -> None:
        largest, total = self._simplicity(logits, sizes)
        self.best, self.sizes, self.to_beat = logits, sizes, (largest.item(), total.item())
        self.centres = np.concatenate([logits, self.centres], axis=1)[:, : tuning.RATIONAL_KEPT]
        keep = self._plainer(*self._simplicity(self.misses, self._sizes(self.misses, np.ones(1))))
        self.misses, self.miss_scores = self.misses[:, keep], self.miss_scores[keep]

    def _round(self) -> Iterator[tuple[Array, Array, Instance]]:
        """A few new candidates that may fail, plainest first."""
        if not self.space.rows:
            return
        scorer, logits = self.scorer, self._proposals()
        grids = self._grids(logits.shape[1])
        logits = solved(scorer, self.breeder.snapped(logits, grids))
        sizes = self._sizes(logits, grids)
        largest, total = self._simplicity(logits, sizes)
        kept = np.flatnonzero(self._plainer(largest, total))[: self.count]
        logits, sizes, largest, total = logits[:, kept], sizes[:, kept], largest[kept], total[kept]
        self._remember(logits)
        if not logits.size:
            scorer.meter.spend(costs.EMPTY_ROUND)
            return
        # Floats settle an exact tie one way or the other by accident. A nudge lets both ways have their turn.
        nudges = _NUDGE * self.chance.standard_normal(logits.shape) * (np.arange(logits.shape[1]) % 2)
        nudged = self.breeder.valid(logits + nudges) if scorer.batched and not scorer.equations else logits
        scores = scorer.scores(logits, "touching") if self.touching else scorer.scores(nudged, "plain")
        self._keep_misses(logits[:, scores <= 0], scores[scores <= 0])
        order = np.lexsort((total, largest))
        rounded = np.round(logits, 10) + 0.0
        new = {rounded[:, index].tobytes(): index for index in order[scores[order] > 0][::-1]}
        untried = {index: key for key, index in new.items() if key not in self.tried}
        order = order[np.isin(order, list(untried))][: tuning.RATIONAL_AUDITS]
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

    def _keep_misses(self, logits: Array, scores: Array) -> None:
        # Exact equalities are common among plain fractions, and lead nowhere.
        new, old = (logits, np.where(scores > -_TIE, -1.0, scores)), (self.misses, self.miss_scores)
        self.misses, self.miss_scores = survivors(new, old, tuning.RATIONAL_KEPT, tuning.TIE_DECIMALS)

    def _proposals(self) -> Array:
        breeder, chance, count = self.breeder, self.chance, max(self.count, tuning.FEWEST_PROPOSALS)
        sources = [self.centres, self.best, self.misses if self.misses.size else self.centres]
        parts = [breeder.children(parents, count // 2) for parents in sources]
        parts += [
            self.centres[:, chance.integers(self.centres.shape[1], size=count // 4)],
            breeder.random(count // 2),
        ]
        logits = np.concatenate(parts, axis=1)
        return logits[:, chance.permutation(logits.shape[1])]

    def _grids(self, count: int) -> Array:
        """[row, candidate]: small denominators, any below the largest so far, or about a row's own."""
        chance, shape = self.chance, (self.space.rows, count)
        own, cap = self.sizes, self.sizes.max()
        draw = self.breeder.log_uniform
        choices = [
            draw((1, min(cap, tuning.SMALL_GRID) + 0.5), shape),
            draw((1, cap + 0.5), shape),
            draw((1, cap + 0.5), count),
            own * draw(tuning.OWN_GRID_SHARES, shape),
            cap * draw(tuning.TOP_GRID_SHARES, count),
            own,
        ]
        kinds = np.where(
            chance.random(shape) < tuning.SAME_GRID_KIND_SHARE,
            chance.integers(len(choices), size=count),
            chance.integers(len(choices), size=shape),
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

    def _simplicity(self, logits: Array, sizes: Array) -> tuple[Array, Array]:
        """A likeness of `Instance.simplicity` in floats: the log of the largest denominator, then of them all."""
        total = np.log(sizes).sum(axis=0) + 0.01 * (logits > -np.inf).sum(axis=0)
        for slot in self.space.numbers:
            total += np.log1p(np.abs(slot.values(logits))).sum(axis=0)
        return np.round(np.log(sizes.max(axis=0, initial=1)), 9), np.round(total, 9)

    def _plainer(self, largest: Array, total: Array) -> Array:
        return np.asarray(
            (largest < self.to_beat[0]) | ((largest == self.to_beat[0]) & (total < self.to_beat[1]))
        )
