"""A search among joint laws with equally likely points, hundreds to a batch.

It finds a law's support, and coincidences such as pairwise independence, which no smooth move leads to.
"""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from workbench.check import Reading
from workbench.claims import Node
from workbench.domains.networks import Network, networks, unfactorised
from workbench.domains.uniform_laws import LinearLaws, NetworkLaws, UniformLaws
from workbench.fields import Row
from workbench.reals import Arithmetic, Array
from workbench.search import costs, tuning
from workbench.search.confirming import Confirmer
from workbench.search.mutation import Breeder
from workbench.search.scoring import BLANK, Scorer
from workbench.search.selection import picked, survivors
from workbench.search.space import EXACTLY, Space
from workbench.settings import Instance
from workbench.settings.laws import drawn_alphabet, groups_by_value, plain_values

_TIE = 10.0**-tuning.TIE_DECIMALS


class _ScannedSpace(Space):
    """A candidate is the logits of the variables that are not random, and then the genes of a law."""

    def __init__(
        self, confirmer: Confirmer, template: Instance, held: Iterable[str], laws: UniformLaws
    ) -> None:
        goal = confirmer.goal
        super().__init__(goal.claim, template, {*goal.held, *held, *laws.alphabets})
        self.laws, self._values_held = laws, groups_by_value(goal.claim)
        self.origin = np.concatenate([self.origin, np.zeros((len(laws.bounds), 1))])

    def variables(
        self,
        logits: Array,
        arithmetic: Arithmetic,
        evaluate: Callable[[tuple[Node, ...], dict[str, Array]], Iterable[Array]],
    ) -> dict[str, Array]:
        law = self.laws.batch(logits[self.entries :].astype(np.int64))
        return super().variables(logits, arithmetic, lambda ends, known: evaluate(ends, known | law)) | law

    def instance(self, logits: Array, tolerance: float = 0.0) -> Instance:
        law = self.laws.law(logits[self.entries :].astype(np.int64), values_held=self._values_held)
        self.template = replace(self.template, joint=law)
        return super().instance(logits[: self.entries], tolerance)


class LawScan:
    """Evolves laws of one family, together with the claim's other variables."""

    def __init__(
        self,
        confirmer: Confirmer,
        template: Instance,
        laws: UniformLaws,
        objective: int,
        chance: np.random.Generator,
        held: Iterable[str] = (),
    ) -> None:
        varied = laws.law(chance.integers(laws.bounds))
        self.space = _ScannedSpace(confirmer, replace(template, joint=varied), held, laws)
        self.scorer = Scorer(confirmer, self.space.template, objective, chance, space=self.space)
        self.breeder = Breeder(self.space, chance, tuning.MODERATE_DEPTH)
        self.bounds, self.chance = laws.bounds[:, None], chance
        self.parents: Array = self.space.origin[:, :0]
        self.scores: Array = np.empty(0)
        self.count = int(
            np.clip(tuning.SCAN_CELLS // (laws.points * len(laws.alphabets)), *tuning.SCAN_GENERATIONS)
        )
        self._price = costs.LAW_SCAN(self.count * laws.points * self._groupings())

    def _groupings(self) -> int:
        return sum(
            node.random or any(each.random for each in node.operands) for node in self.space.claim.nodes
        )

    @property
    def best(self) -> Instance:
        return self.space.instance(self.parents[:, 0], EXACTLY)

    def witnesses(self, allowance: float) -> Iterator[Reading]:
        """Those of the first generation that has any. It ends when the allowance or the progress does."""
        meter, idle, alarms = self.scorer.meter, 0, 0
        end = meter.used + allowance
        while (
            idle < tuning.SCAN_PATIENCE
            and alarms < tuning.FALSE_ALARMS
            and (meter.used < end or not self.scores.size)
        ):
            before = self.scores[: tuning.SCAN_CHECKS].sum() if self.scores.size else -np.inf
            meter.spend(self._price)
            self._select(self._children() if self.scores.size else self._random())
            idle = 0 if self.scores[: tuning.SCAN_CHECKS].sum() > before + _TIE else idle + 1
            hopeful = self.parents[:, self.scores > 0][:, : tuning.SCAN_CHECKS].T
            instances = [
                self.space.instance(each, tolerance) for each in hopeful for tolerance in self._tolerances
            ]
            if found := list(filter(None, map(self.scorer.confirmer.violation, instances))):
                yield from found
                return
            alarms += bool(instances)
            self.scores = np.where(self.scores > 0, BLANK, self.scores)

    @property
    def _tolerances(self) -> tuple[float, ...]:
        return (tuning.ROUGH_ROUNDING, EXACTLY) if self.space.rows else (EXACTLY,)

    def _random(self) -> Array:
        genes = self.chance.integers(self.bounds, size=(len(self.bounds), self.count))
        # Laws that put most of their mass on one point are rare among uniform genes.
        sparse = self.chance.random(genes.shape) < self.chance.choice(tuning.SCAN_ZEROS, self.count)
        own = self.breeder.random(self.count) if self.space.rows else np.empty((0, self.count))
        return np.concatenate([own, np.where(sparse, 0, genes)])

    def _children(self) -> Array:
        chance, split, fresh = self.chance, self.space.entries, self._random()
        children = picked(self.parents, self.count, tuning.SCAN_BIAS, chance)
        genes = children[split:]
        rates = chance.choice([*tuning.SCAN_MUTATIONS, len(genes) / 3, len(genes)], self.count) / len(genes)
        children[split:] = np.where(chance.random(genes.shape) < rates, fresh[split:], genes)
        if self.space.rows:
            children[:split, ::2] = self.breeder.children(self.parents[:split], self.count)[:, ::2]
        return children

    def _select(self, children: Array) -> None:
        scores = self.scorer.scores(children, "plain")
        # Most small laws make the sides equal, and lead nowhere.
        scores[np.abs(scores) < _TIE] = BLANK
        order = np.argsort(-scores, kind="stable")[: tuning.SCAN_AUDITS]
        children, scores = children[:, order], scores[order]
        if (doubtful := scores > 0).any() and not self.scorer.goal.strict:
            scores[doubtful] = self.scorer.audited(children[:, doubtful], scores[doubtful])
        self.parents, self.scores = survivors(
            (children, scores), (self.parents, self.scores), tuning.SCAN_KEPT, tuning.TIE_DECIMALS
        )


def drawn_family(
    confirmer: Confirmer, instance: Instance, turn: int, chance: np.random.Generator
) -> UniformLaws:
    """The family of laws for the scan with this number. The first is the smallest."""
    claim, plain = confirmer.goal.claim, random.Random(chance.bytes(8))
    domains = {each.name: instance.domain(each) for each in claim.random_variables}
    if turn % tuning.LINEAR_TURNS == 1 and len(domains) > 2:
        prime, dimension, width = tuning.LINEAR_LAWS[turn // tuning.LINEAR_TURNS % len(tuning.LINEAR_LAWS)]
        alphabets = {name: tuple(plain_values(domain, prime**width)) for name, domain in domains.items()}
        return LinearLaws(alphabets, prime, dimension, width)
    symbols = (
        plain.choice(tuning.SCAN_SPREAD_SYMBOLS if groups_by_value(claim) else tuning.SCAN_SYMBOLS)
        if turn
        else 2
    )
    spaced = not turn or (groups_by_value(claim) and turn % tuning.LINEAR_TURNS)
    alphabets = {
        name: tuple(plain_values(domain, symbols) if spaced else drawn_alphabet(domain, symbols, plain))
        for name, domain in domains.items()
    }
    known = networks(claim)
    network = known[plain.randrange(len(known)) * plain.randrange(2)]
    if (turn + 1) % tuning.UNFACTORISED_TURNS == 0:
        network = unfactorised(len(domains))
    points = tuning.SCAN_POINTS[0] if not turn else plain.choice(tuning.SCAN_POINTS)
    return NetworkLaws(_shared(alphabets, network), network, _faces(network, points, plain))


def _shared(alphabets: dict[str, Row], network: Network) -> dict[str, Row]:
    """An independent copy has the values of its original."""
    names = list(alphabets)
    pairs = (pair for each in network for pair in zip(each.members, network[each.table].members, strict=True))
    return alphabets | {names[copy]: alphabets[names[original]] for copy, original in pairs}


def _faces(network: Network, most: int, chance: random.Random) -> list[int]:
    """For each factor, the number of faces of its die. Their product is the number of points."""
    faces = [
        1
        if each.determined
        else most
        if not each.parents and chance.randrange(3)
        else chance.randint(1, most)
        for each in network
    ]
    faces[0] = most
    while math.prod(faces[each.table] for each in network) > tuning.MOST_SCAN_POINTS:
        tables = [each.table for each in network if faces[each.table] > 1]
        faces[max(tables, key=lambda table: (faces[table], bool(table), chance.random()))] -= 1
    return faces


def smallest_witnesses(
    confirmer: Confirmer, witness: Reading, objective: int, chance: np.random.Generator, allowance: float
) -> Iterator[Reading]:
    """Witnesses on 1, 2, 3, ... equally likely points with the plainest values, if there are any so small."""
    instance, variables = witness.instance, witness.claim.random_variables
    assert instance.joint is not None
    network = unfactorised(len(variables))
    enough = math.lcm(*(mass.denominator for mass in instance.joint.probabilities))
    for points in range(1, min(enough, tuning.SHRUNK_POINTS) + 1):
        for symbols in range(2, max(min(points, tuning.SHRUNK_SYMBOLS), 2) + 1):
            alphabets = {each.name: tuple(plain_values(instance.domain(each), symbols)) for each in variables}
            laws = NetworkLaws(alphabets, network, [points])
            laws.network = None
            scan = LawScan(confirmer, instance, laws, objective, chance, instance.integers)
            if found := list(scan.witnesses(allowance / tuning.SHRUNK_POINTS / 2)):
                yield from found
                return
