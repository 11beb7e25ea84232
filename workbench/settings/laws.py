"""Small joint laws for a claim: fixed ones for `verify`, random ones, and the neighbours of one."""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, islice, product

from workbench.claims import (
    Always,
    Claim,
    Dependence,
    Entropy,
    Indicator,
    Information,
    Law,
    Node,
    RandomVariable,
    expanded,
    walk,
)
from workbench.domains import JointLaw, RealDomain, WholeDomain
from workbench.domains.factorised import Conditional, Factorised, Tables, normalised, paths
from workbench.domains.joint import RandomDomain, Weights
from workbench.domains.networks import Factor, networks
from workbench.errors import LimitError
from workbench.fields import Row
from workbench.settings.instance import Instance

_SYMBOLS = (2, 2, 2, 3, 3, 4, 5, 6, 8)
_ATOMS = (2, 2, 3, 3, 4, 4, 5, 6, 8, 16)
_STANDARD_OUTCOMES, _DRAWN_OUTCOMES = 9, 64
_STANDARD_ENTRIES = 160
"""About how many variables all the standard laws of a claim have together, so that a long claim gets few."""


def plain_values(domain: RandomDomain, count: int) -> list[Fraction]:
    """Up to this many of a variable's simplest values, evenly spaced where they can be."""
    element = domain.element
    if element is None:
        return list(map(Fraction, range(count)))
    low, high = element.limits
    if not isinstance(element, RealDomain):
        if isinstance(element, WholeDomain):
            start = (
                element.within(0)
                if high is None
                else element.within(min(element.within(0), high - count + 1))
            )
            return [Fraction(k) for k in range(start, start + count) if not element.outside(k)]
        return list(element.standard())[:count]
    open_low, open_high = (sign in "()" for sign in element.brackets)
    if low is not None and high is not None:
        steps = max(count - 1 + open_low + open_high, 1)
        values = (low + (high - low) * Fraction(k + open_low, steps) for k in range(count))
        return list(dict.fromkeys(values)) if low < high or (low == high and not open_low | open_high) else []
    if high is not None:
        return [Fraction(math.floor(high) - k - (open_high and high.denominator == 1)) for k in range(count)]
    start = 0 if low is None else math.ceil(low) + (open_low and low.denominator == 1)
    return list(map(Fraction, range(start, start + count)))


def drawn_alphabet(domain: RandomDomain, count: int, chance: random.Random) -> list[Fraction]:
    style = chance.randrange(4) if domain.element else 0
    if style == 3 and plain_values(domain, 1):
        values = list(map(Fraction, domain.element.standard()))  # type: ignore[union-attr]
    else:
        values = plain_values(domain, count + style * (1 + count // 3))
    return chance.sample(values, count) if len(values) > count else values


def with_drawn_law(
    claim: Claim, instance: Instance, chance: random.Random, outcomes: int = _DRAWN_OUTCOMES
) -> Instance | None:
    """With a random law of about this many outcomes at most, which follows one of the claim's networks.

    None where a variable's range is empty.
    """
    known = networks(claim)
    network = known[chance.randrange(len(known)) * chance.randrange(2)]
    symbols, uniform, full = chance.choice(_SYMBOLS), not chance.randrange(3), chance.randrange(3) == 2
    alphabets = [drawn_alphabet(instance.domain(each), symbols, chance) for each in claim.random_variables]
    if not all(alphabets):
        return None
    tables: Tables = {}

    def conditional(factor: Factor, given: Row, so_far: int) -> Conditional:
        if (factor.table, given) not in tables:
            own = [alphabets[member] for member in factor.members]
            uses = sum(each.table == factor.table for each in network)
            room = max(int((outcomes / so_far) ** (1 / uses) + 1e-9), 1 + (so_far == 1))
            wanted = outcomes if full else chance.choice(_ATOMS) - chance.randrange(1 + bool(factor.parents))
            atoms = _atoms(own, 1 if factor.determined else min(wanted, room), chance)
            weights = {atom: Fraction(1 if uniform else chance.randint(1, 5)) for atom in atoms}
            tables[factor.table, given] = normalised(weights)
        return tables[factor.table, given]

    names = (each.name for each in claim.random_variables)
    try:
        found = paths(network, conditional)
    except LimitError:
        # Many independent copies: only a constant is small enough.
        alphabets, tables = [each[:1] for each in alphabets], {}
        found = paths(network, conditional)
    held = groups_by_value(claim) and chance.randrange(4) < 3
    return replace(
        instance, joint=JointLaw.of(names, (each[:2] for each in found), network=network, values_held=held)
    )


@lru_cache(maxsize=64)
def groups_by_value(claim: Claim) -> bool:
    """Whether coincidences among the values matter, as in H(X + Y) or Pr(X == Y)."""
    stated = walk(claim.sides, lambda node: () if isinstance(node, Dependence) else node.operands)
    everywhere = (Indicator(each.chain) for each in claim.hypotheses if isinstance(each, Always))
    return any(map(_groups_by_value, [*stated, *everywhere]))


def _groups_by_value(node: Node) -> bool:
    if isinstance(node, Indicator):
        return node.random and any(each.rel_op in ("==", "!=") for each in node.links)
    grouped = node.operands if isinstance(node, Entropy | Information) else getattr(node, "given", ())
    return isinstance(node, Law) or not all(isinstance(expanded(each), RandomVariable) for each in grouped)


def _atoms(alphabets: Sequence[Sequence[Fraction]], count: int, chance: random.Random) -> list[Row]:
    if math.prod(map(len, alphabets)) <= 4 * count:
        every = list(product(*alphabets))
        return every if len(every) <= count else chance.sample(every, count)
    # The offset keeps the simplest draw, in which each choice is 0, from being a single atom.
    return [
        tuple(each[(at + chance.randrange(len(each))) % len(each)] for each in alphabets)
        for at in range(count)
    ]


def with_standard_laws(claim: Claim, instances: Sequence[Instance], count: int) -> list[Instance]:
    """Up to `count` in all: constants, copies of one coin, the parity of two coins, and then seeded draws."""
    chance, variables = random.Random(0), claim.random_variables
    count = min(count, max(_STANDARD_ENTRIES // len(variables), 6))
    found: list[Instance] = []
    for turn in range(count):
        instance = instances[turn % len(instances)]
        fixed = next(islice(_fixed_laws(claim, instance), turn // len(instances), None), None)
        if fixed and turn < count // 2:
            found.append(replace(instance, joint=fixed))
        elif drawn := with_drawn_law(claim, instance, chance, _STANDARD_OUTCOMES):
            found.append(drawn)
    return [each for at, each in enumerate(found) if each not in found[:at]]


def _fixed_laws(claim: Claim, instance: Instance) -> Iterator[JointLaw]:
    """Each variable is a linear function of up to two fair bits."""
    alphabets = [plain_values(instance.domain(each), 2) for each in claim.random_variables]
    names = [each.name for each in claim.random_variables]
    for masks in ((1,), (1, 2, 3), (0,)) if all(alphabets) else ():
        outcomes = (
            tuple(
                own[(bits & masks[at % len(masks)]).bit_count() % 2 % len(own)]
                for at, own in enumerate(alphabets)
            )
            for bits in range(4)
        )
        yield JointLaw.of(names, ((outcome, 1) for outcome in outcomes))


def smaller_laws(claim: Claim, instance: Instance) -> Iterator[Instance]:
    """With fewer outcomes, or two values of a variable made one, or each value replaced by a plain one."""
    if (law := instance.joint) is None:
        return
    with suppress(LimitError):
        yield from (replace(instance, joint=each) for each in Factorised(law).thinned())
    changes = [
        (each, {lost: kept})
        for each in claim.random_variables
        for kept, lost in islice(combinations(sorted(set(law.columns[each.name])), 2), 10)
    ]
    for variable, change in changes:
        yield instance.with_value(variable, [change.get(old, old) for old in law.columns[variable.name]])


def relabelled_laws(claim: Claim, instance: Instance) -> Iterator[Instance]:
    """With the values replaced by the plainest, in their order: of all variables at once, and then of each."""
    if (law := instance.joint) is None:
        return
    every = claim.random_variables
    for together in (every, *([each] for each in every)):
        old = sorted({value for each in together for value in law.columns[each.name]})
        plain = [plain_values(instance.domain(each), len(old)) for each in together]
        if all(len(each) == len(old) for each in plain):
            columns = {
                variable.name: tuple(new[old.index(value)] for value in law.columns[variable.name])
                for variable, new in zip(together, plain, strict=True)
            }
            yield replace(instance, joint=law.with_columns(columns))


def larger_laws(claim: Claim, instance: Instance) -> Iterator[Instance]:
    if (law := instance.joint) is None:
        return
    for weights in (*_with_one_more(claim, instance, law), *_doubled(claim, instance, law)):
        with suppress(LimitError):
            grown = Factorised(law.like(weights)).law()
            if len(grown.outcomes) > len(law.outcomes):
                yield replace(instance, joint=grown)


def _doubled(claim: Claim, instance: Instance, law: JointLaw) -> Iterator[Weights]:
    """Some variables also show one new fair coin: each of their values is split in two."""
    splits = []
    for variable in claim.random_variables:
        old = sorted(set(law.columns[variable.name]))
        new = plain_values(instance.domain(variable), 2 * len(old))
        splits.append(
            {value: new[2 * at : 2 * at + 2] for at, value in enumerate(old)}
            if new[2 * len(old) - 1 :]
            else {}
        )
    chance = random.Random(len(law.outcomes))
    for share in (1, 1 / 2, 1 / 2, 1 / 4):
        chosen = [split if chance.random() < share else {} for split in splits]
        yield [
            (
                tuple(
                    split[value][side] if split else value
                    for value, split in zip(outcome, chosen, strict=True)
                ),
                mass,
            )
            for outcome, mass in law.support
            for side in (0, 1)
        ]


def _with_one_more(claim: Claim, instance: Instance, law: JointLaw) -> Iterator[Weights]:
    """With a light new outcome, which differs from an old one in one variable or in all."""
    chance, alphabets = random.Random(len(law.outcomes)), []
    for variable in claim.random_variables:
        own = set(law.columns[variable.name])
        new = [each for each in plain_values(instance.domain(variable), len(own) + 2) if each not in own]
        alphabets.append([*sorted(own), *new[: 2 if variable.range.values is not None else 1]])
    for turn in range(6):
        outcome, changed = list(chance.choice(law.outcomes)), chance.randrange(len(alphabets))
        for at in range(len(alphabets)) if turn % 2 else [changed]:
            outcome[at] = chance.choice(alphabets[at])
        yield [*law.support, (tuple(outcome), Fraction(1, 4 * len(law.outcomes)))]
