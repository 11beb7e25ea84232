"""Ways to factorise a joint law so that a claim's independence hypotheses hold exactly, whatever the numbers.

Each is a Bayesian network in which d-separation gives every such hypothesis, and to which no edge can be added.
Sets of variables are bit masks, by their order in the claim.
"""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from workbench.claims import Apply, Claim, Dependence, Entropy, Information, Link, Node, expanded

_ORDERS, _MOST_SHUFFLED = 24, 8
"""How many orders of the variables are tried, and for how many variables at most."""


class Factor(NamedTuple):
    """The law of some variables given some earlier ones. Variables are named by their places in the claim."""

    members: tuple[int, ...]
    parents: tuple[int, ...]
    table: int
    """The factor whose table it uses: itself, or an earlier one of which it is an independent copy."""
    determined: bool = False
    """Whether a hypothesis makes its members a function of its parents."""


Network = tuple[Factor, ...]
Independence = tuple[int, int, int]
"""The first two sets are independent given the third. Where they are one set, it is a function of the third."""


def unfactorised(variables: int) -> Network:
    return (Factor(tuple(range(variables)), (), 0),)


def vanishing_terms(condition: Link) -> list[Node]:
    """If the link says just that some entropies and informations are 0, or is markov(...) or its kin: those."""
    small, large = condition.ascending
    if condition.rel_op == "==" and small.rational == 0:
        small, large = large, small
    if condition.rel_op not in ("==", "<=", ">=") or large.rational != 0:
        return []
    terms = list(_summands(small))
    return terms if all(isinstance(term, Entropy | Information | Dependence) for term in terms) else []


def _summands(node: Node) -> Iterator[Node]:
    if isinstance(node := expanded(node), Apply) and node.head == "add":
        for operand in node.operands:
            yield from _summands(operand)
    else:
        yield node


@lru_cache(maxsize=256)
def built_in(claim: Claim, condition: Link) -> bool:
    """Whether every law that follows one of the claim's networks meets this hypothesis, wherever its values move."""
    terms = vanishing_terms(condition)
    for term in (each for whole in terms for each in getattr(whole, "terms", [whole])):
        members = list(map(expanded, term.operands))
        if not isinstance(term, Information) or len(set(members) & set(claim.random_variables)) < len(
            members
        ):
            return False
        # Two values may come to be equal, and then say less about the other variables.
        if not all(each.valueless for each in term.given):
            return False
    copied = [each for term in terms if getattr(term, "kind", "") == "iid" for each in term.groups]
    factors = {tuple(claim.random_variables[at] for at in each.members): each for each in networks(claim)[0]}
    return bool(terms) and all(
        group in factors and factors[group].table == factors[copied[0]].table for group in copied
    )


class _Hypotheses:
    def __init__(self, claim: Claim) -> None:
        self.places = {each: place for place, each in enumerate(claim.random_variables)}
        self.independences: list[Independence] = []
        self.functions: list[tuple[int, int]] = []
        self.copies: list[list[tuple[int, ...]]] = []
        self.mentioned: dict[int, None] = {}
        for condition in (each for hypothesis in claim.hypotheses for each in hypothesis.links):
            for term in vanishing_terms(condition):
                self._add(term)

    def _add(self, term: Node) -> None:
        if isinstance(term, Dependence):
            groups = [self._placed(group) for group in term.groups]
            if term.kind == "iid" and all(groups):
                self.copies.append(groups)
            for each in term.terms:
                self._add(each)
            return
        first, second = (term.group,) * 2 if isinstance(term, Entropy) else (term.first, term.second)
        if all(map(self._placed, filter(None, (first, second, term.given)))):
            one, other, given = (_mask(self._placed(group)) for group in (first, second, term.given))
            if shared := one & other & ~given:
                self.functions.append((shared, given))
            self.independences.append((one & ~given & ~shared, other & ~given & ~shared, given))

    def _placed(self, group: Sequence[Node]) -> tuple[int, ...]:
        """Empty unless each member is a declared variable."""
        members = list(map(expanded, group))
        places = tuple(self.places[each] for each in members) if set(members) <= self.places.keys() else ()
        self.mentioned |= dict.fromkeys(places)
        return places


@lru_cache(maxsize=64)
def networks(claim: Claim) -> tuple[Network, ...]:
    """Those that leave the most freedom come first."""
    given = _Hypotheses(claim)
    count, chance = len(given.places), random.Random(0)
    if not given.mentioned:
        return (unfactorised(count),)
    named = list(given.mentioned)
    others = [place for place in range(count) if place not in named]
    orders = [named, *(chance.sample(named, len(named)) for _ in range(_ORDERS * (count <= _MOST_SHUFFLED)))]
    found: dict[frozenset[frozenset[int]], tuple[tuple[int, int], Network]] = {}
    for order in orders:
        network = _network(given, order + others)
        families = [(*each.parents, *each.members) for each in network]
        freedom = sum(2 ** len(each.parents) * (2 ** len(each.members) - 1) for each in network)
        merit = sum(len(each.members) for each in network if each.determined), freedom
        key = frozenset(frozenset(family) for family in families)
        found[key] = max(found.get(key, (merit, network)), (merit, network), key=lambda pair: pair[0])
    return tuple(network for _, network in sorted(found.values(), key=lambda pair: pair[0], reverse=True))


def _network(given: _Hypotheses, order: list[int]) -> Network:
    """Copies come first, as whole groups with no parents. Each other variable takes all the parents that it can."""
    factors: list[Factor] = []
    parents: dict[int, int] = {}
    for groups in given.copies:
        known = {each.members: each.table for each in factors}
        table = next((known[group] for group in groups if group in known), len(factors))
        for group in groups:
            if len(set(group) - parents.keys()) == len(group):
                factors.append(Factor(group, (), table))
                parents |= {member: _mask(group[:at]) for at, member in enumerate(group)}
    copied = len(factors)
    for variable in [each for each in order if each not in parents]:
        earlier = list(parents)
        sources = [of for own, of in given.functions if own >> variable & 1 and not of & ~_mask(earlier)]
        parents[variable] = 0
        # Each hypothesis is kept for the variables so far, so that later ones can always do without parents.
        seen = _mask(parents)
        open_ = [(a & seen, b & seen, c & seen) for a, b, c in given.independences if a & seen and b & seen]
        open_ = [each for each in open_ if (each[0] | each[1] | each[2]) >> variable & 1]
        for parent in reversed(earlier):
            if not sources or sources[0] >> parent & 1:
                parents[variable] |= 1 << parent
                if not all(_separated(parents, *each) for each in open_):
                    parents[variable] ^= 1 << parent
        last, own = factors[-1] if len(factors) > copied else None, parents[variable]
        if last and not (sources or last.determined) and own == _mask(last.parents + last.members):
            factors[-1] = last._replace(members=(*last.members, variable))
        else:
            chosen = tuple(each for each in earlier if own >> each & 1)
            factors.append(Factor((variable,), chosen, len(factors), bool(sources)))
    return tuple(factors)


def _mask(places: Sequence[int] | dict[int, int]) -> int:
    return sum(1 << place for place in set(places))


def _separated(parents: dict[int, int], first: int, second: int, given: int) -> bool:
    """d-separation: whether `given` cuts every path between the sets in the moral graph of their ancestors."""
    ancestors, families = first | second | given, []
    for variable in reversed(parents):
        if ancestors >> variable & 1:
            ancestors |= parents[variable]
            families.append((parents[variable] | 1 << variable) & ~given)
    reached, before = first, 0
    while reached != before and not reached & second:
        before = reached
        for family in families:
            reached |= family if family & reached else 0
    return not reached & second
