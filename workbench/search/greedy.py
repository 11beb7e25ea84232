"""A greedy adversary: it writes a sequence a few rounds at a time, each time so as to come nearest to failing.

The claim at a shorter horizon is the measure of how it is doing, and it keeps a beam of the best beginnings.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workbench.claims import Claim, Variable, walk
from workbench.domains import NumberDomain
from workbench.domains.rounding import logarithm
from workbench.reals import Array
from workbench.search import structure, tuning
from workbench.search.confirming import Confirmer
from workbench.search.mutation import Breeder
from workbench.search.scoring import Scorer
from workbench.search.selection import picked
from workbench.search.space import VariableRows, counting
from workbench.settings import Instance


class Beam(NamedTuple):
    """The best sequences of one length, the best first."""

    scorer: Scorer
    logits: Array
    scores: Array

    @property
    def best(self) -> Instance:
        return self.scorer.space.instance(self.logits[:, 0], tuning.FINE_ROUNDING)


def horizons(claim: Claim) -> list[Variable]:
    """The whole numbers that set how many rows an array has."""
    firsts = set(walk(each.shape[0] for each in claim.variables if each.shape))
    return [each for each in counting(claim) if each in firsts]


class GreedyAdversary:
    """A `bold` one plays only the ends of a range, and also picks the claim's other variables, such as a comparator.

    Otherwise those keep their first values, and are among its moves, as a margin or a bound on the entries may be.
    """

    def __init__(
        self, confirmer: Confirmer, chance: np.random.Generator, horizon: Variable, bold: bool
    ) -> None:
        self.confirmer, self.goal, self.chance = confirmer, confirmer.goal, chance
        self.horizon, self.bold = horizon, bold
        variables = self.goal.claim.variables
        self.sequences = {each.name for each in variables if horizon in set(walk((each.shape or ())[:1]))}
        self.held = [] if bold else [each.name for each in variables if not each.shape]

    def beams(self, start: Instance) -> Iterator[Beam]:
        """The beam at each of ever longer horizons."""
        instance: Instance | None = start
        beam = None
        while instance:
            yield (beam := self._extended(beam, instance))
            length = instance.integers[self.horizon.name]
            step = int(np.clip(length // tuning.GREEDY_STEP_PART, 1, tuning.GREEDY_STEP))
            longer = structure.resized(self.goal.claim, instance, self.horizon, length + step)
            instance = next(filter(self.goal.keeps_given, longer), None)

    def with_new_end(self, instance: Instance) -> Beam | None:
        """Plays the last few rounds of an instance afresh."""
        length, beam = instance.integers[self.horizon.name], None
        for back in tuning.GREEDY_ENDING:
            cut = next(structure.resized(self.goal.claim, instance, self.horizon, length - back), instance)
            if beam is None:
                scorer = Scorer(self.confirmer, cut, self.goal.plain_excess, self.chance, held=self.held)
                beam = Beam(scorer, scorer.space.origin, np.zeros(1))
            else:
                beam = self._extended(beam, cut)
        return beam

    def _extended(self, beam: Beam | None, instance: Instance) -> Beam:
        scorer = Scorer(self.confirmer, instance, self.goal.plain_excess, self.chance, held=self.held)
        logits = Breeder(scorer.space, self.chance, tuning.GRADIENT_DEPTH).random(tuning.GREEDY_CANDIDATES)
        for slot in scorer.space.slots:
            if slot.name in self.sequences:
                self._draw_moves(slot, logits, instance)
        if beam:
            self._continue(beam, scorer, logits)
        logits = scorer.space.normalised(logits, scorer.depth)
        scores = scorer.scores(logits, "plain")
        # Unlike beginnings may tie, as where mistakes are counted, so only copies are left out.
        distinct = np.unique(self.chance.random(len(logits)) @ np.exp(logits), return_index=True)[1]
        distinct = self.chance.permutation(distinct)
        best = distinct[np.argsort(-scores[distinct], kind="stable")[: tuning.GREEDY_BEAM]]
        return Beam(scorer, logits[:, best], scores[best])

    def _draw_moves(self, slot: VariableRows, logits: Array, instance: Instance) -> None:
        """An element's first standard values are the ends of its range."""
        element, count = slot.element, logits.shape[1]
        values = element.standard()[: 2 if self.bold else tuning.GREEDY_MOVES]
        if isinstance(element, NumberDomain) and element.continuous and not self.bold:
            values += [*instance.reals.values()] * 2
        moves = np.array([list(map(logarithm, element.weights(value))) for value in values])
        drawn = moves[self.chance.integers(len(moves), size=(slot.count, count))].swapaxes(1, 2)
        free = self.chance.random(count) < tuning.GREEDY_FREE_SHARE * (not self.bold)
        logits[slot.entries] = np.where(free, logits[slot.entries], drawn.reshape(-1, count))

    def _continue(self, beam: Beam, scorer: Scorer, logits: Array) -> None:
        """Gives each candidate a beginning from the beam. Some then repeat its end, or keep new other variables."""
        chance, count = self.chance, logits.shape[1]
        parents = picked(beam.logits, count, tuning.GREEDY_BIAS, chance)
        earlier = {(slot.name, len(slot.element.positive)): slot for slot in beam.scorer.space.slots}
        for slot in scorer.space.slots:
            if (old := earlier.get((slot.name, len(slot.element.positive)))) is None:
                continue
            own, kept = slot.of(logits), old.of(parents)[: slot.count]
            start = len(kept)
            if slot.name not in self.sequences:
                own[:start] = np.where(chance.random(count) < tuning.GREEDY_FREE_SHARE, own[:start], kept)
                continue
            width = slot.count // len(scorer.space.template.values[slot.name])
            periods = np.minimum(width * np.rint(tuning.GREEDY_PERIOD ** chance.random(count)), start)
            sources = (start - periods + np.arange(slot.count - start)[:, None] % periods).astype(np.intp)
            repeats = np.take_along_axis(kept, sources[:, None], 0)
            own[:start] = kept
            own[start:] = np.where(chance.random(count) < tuning.GREEDY_REPEAT_SHARE, repeats, own[start:])
