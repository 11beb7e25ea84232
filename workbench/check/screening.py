"""For a claim about entropies: evaluating thousands of small joint laws in floats, to pick a few for the checker."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from workbench.check.readings import Reading
from workbench.claims import (
    Chain,
    Claim,
    Dependence,
    Entropy,
    Information,
    Link,
    Node,
    RandomVariable,
    Valuation,
    expanded,
    walk,
)
from workbench.claims.randomness import Group, OverOutcomes
from workbench.domains import JointLaw
from workbench.domains.partition_laws import LawTable, all_partitions, linear_maps
from workbench.reals import EQUAL, GREATER, LESS, Array, Floats
from workbench.settings import Instance
from workbench.settings.laws import plain_values

_SIMPLE_POINTS, _FEW_VARIABLES = 4, 6
_FEW_LAWS, _MANY_LAWS, _MOST_ENTRIES, _MOST_VALUES = 700, 16_000, 100_000, 16
_ROUNDING = 1e-9


def can_screen(claim: Claim) -> bool:
    """Whether it declares only random variables, and speaks of nothing but the entropies of sets of them."""
    if not claim.variables or claim.variables != claim.random_variables or claim.has_alphabet:
        return False
    nodes = walk(claim.sides, lambda node: () if _is_tabulated(node) else node.operands)
    others = (each for each in nodes if not _is_tabulated(each))
    return all(isinstance(each, Chain) for each in claim.hypotheses) and not any(
        each.random or each.has_arrays or isinstance(each, OverOutcomes) for each in others
    )


def _is_tabulated(node: Node) -> bool:
    is_term = isinstance(node, Entropy | Information)
    return is_term and all(isinstance(expanded(each), RandomVariable) for each in node.operands)


def screened_laws(claim: Claim, *, many: bool = False) -> Iterator[Instance]:
    """For each link, the simplest law at which it seems to fail, or else one at which it is tightest."""
    screen = _Screen(claim, _table(len(claim.variables), many))
    picks = dict(screen.pick(each) for each in claim.links) if screen.met.any() else {}
    # Only the large table is sure to have all the laws that are simpler.
    if not many and any(fails and len(set(screen.table.points(law))) > 2 for law, fails in picks.items()):
        yield from screened_laws(claim, many=True)
    else:
        yield from map(screen.instance, picks)


def is_simple(witness: Reading) -> bool:
    """Whether the witness's law is so small that screening has tried all simpler ones, so it needs no shrinking."""
    law = witness.instance.joint
    assert law is not None
    points = max(mass.denominator for mass in law.probabilities)
    return points <= (_SIMPLE_POINTS if len(law.variables) <= _FEW_VARIABLES else 2)


@lru_cache(maxsize=16)
def _table(variables: int, many: bool) -> LawTable:
    families = [*map(all_partitions, (1, 2, 3)), linear_maps(2, 2), all_partitions(4)]
    if not many:
        return LawTable(variables, families, _FEW_LAWS)
    families += [all_partitions(5), linear_maps(2, 3), linear_maps(3, 2)]
    return LawTable(variables, families, min(_MANY_LAWS, _MOST_ENTRIES // variables))


class _Screen(Valuation):
    """Values in all the laws of a table at once."""

    def __init__(self, claim: Claim, table: LawTable) -> None:
        super().__init__(Floats(), {}, 0)
        self.table = table
        self._bits = {each.name: 1 << place for place, each in enumerate(claim.variables)}
        self._alphabets = {
            each.name: plain_values(Instance().domain(each), _MOST_VALUES) for each in claim.variables
        }
        self.met = table.value_counts(0) > 0
        for place, alphabet in enumerate(self._alphabets.values()):
            if len(alphabet) < _MOST_VALUES:
                self.met &= table.value_counts(place) <= len(alphabet)
        for each in (link for given in claim.hypotheses for link in given.links):
            self.met &= self._outcomes_of(each) & each.accepted > 0

    def _computed(self, node: Node) -> Array:
        if isinstance(node, Entropy):
            return self._information(node.group, node.group, node.given)
        if isinstance(node, Information):
            return self._information(node.first, node.second, node.given)
        return self(node.meaning) if isinstance(node, Dependence) else super()._computed(node)

    def _information(self, *groups: Group) -> Array:
        first, second, given = (sum({self._bits[expanded(each).name] for each in own}) for own in groups)
        entropy = self.table.entropy
        value = entropy(first | given) - entropy(given)
        if first != second:
            value -= entropy(first | second | given) - entropy(second | given)
        return np.asarray(value * (value > _ROUNDING)).reshape(1, 1, -1)

    def _outcomes_of(self, link: Link) -> Array:
        """Left against right in each law. It is 0 where floats cannot tell."""
        with np.errstate(all="ignore"):
            gap = (self(link.lhs) - self(link.rhs)).ravel()
        cases = zip(
            (gap < -_ROUNDING, abs(gap) <= _ROUNDING, gap > _ROUNDING), (LESS, EQUAL, GREATER), strict=True
        )
        return np.asarray(sum(case * np.uint8(outcome) for case, outcome in cases))

    def pick(self, link: Link) -> tuple[int, bool]:
        """A law that meets the hypotheses, and whether the link fails there."""
        if (fails := self.met & (self._outcomes_of(link) | link.accepted != link.accepted)).any():
            return int(fails.argmax()), True
        laws = np.flatnonzero(self.met)
        left, right = (np.broadcast_to(self(side).ravel(), self.met.shape)[laws] for side in link.args)
        # 0 <= 0 says nothing about tightness, so it comes last.
        return int(laws[np.fmin(link.relative_gap(left, right), np.inf).round(9).argmin()]), False

    def instance(self, law: int) -> Instance:
        alphabets = self._alphabets.values()
        outcomes = (
            tuple(alphabet[block] for alphabet, block in zip(alphabets, point, strict=True))
            for point in self.table.points(law)
        )
        return Instance(joint=JointLaw.of(self._alphabets, ((outcome, 1) for outcome in outcomes)))
