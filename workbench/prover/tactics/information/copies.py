"""The search for uses of the copy lemma that turn a claim into one of Shannon type."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from typing import NamedTuple

from workbench.claims import Chain, Dependence, Entropy, Node, RandomRange, RandomVariable, link
from workbench.claims.inequalities import linear_combination
from workbench.prover.kernel.independence import Triple
from workbench.prover.kernel.rules.copying import Copying
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.naming import fresh
from workbench.prover.tactics.deriving import failure
from workbench.prover.tactics.information.entropies import (
    EntropyProgramme,
    basic_columns,
    by_shannon,
    hypotheses_used,
)
from workbench.prover.tactics.information.families import elemental, subsets, union
from workbench.prover.tactics.information.programme import Column, Columns, Vector, combination, lowest_point

_FEWEST_VARIABLES, _MOST_VARIABLES = 4, 5
_ROUNDING = 1e-9
_BRIEF_PROGRAMMES, _MOST_PROGRAMMES = 250, 1300
# With equal weights, these values of (A, B, C, D) break Ingleton's inequality.
_FOUR_ATOMS = ((0, 1, 0, 1), (1, 0, 1, 0), (1, 1, 0, 0), (1, 1, 1, 1))


class Copy(NamedTuple):
    originals: tuple[int, ...]
    given: tuple[int, ...]


def by_copying(programme: EntropyProgramme, *, thorough: bool) -> Inference | None:
    if not _is_promising(programme):
        return None
    singles = all(part.bit_count() == 1 for part in programme.parts)
    found = _search(programme, _MOST_PROGRAMMES if thorough else _BRIEF_PROGRAMMES) if singles else None
    return _proof(programme, found) if found else None


def _is_promising(programme: EntropyProgramme) -> bool:
    """Whether the claim follows from Ingleton's inequality, and yet holds at the simplest law that breaks it.

    Linear spaces obey that inequality and give laws, so a claim that does not follow from it tends to be false.
    """
    parts = programme.parts
    if not (_FEWEST_VARIABLES <= len(parts) <= _MOST_VARIABLES and programme.plain and programme.homogeneous):
        return False
    columns = programme.columns(elemental(parts))
    orders = [(a, b, c, d) for a, b, c, d in permutations(parts, 4) if a < b and c < d]
    if combination(programme.goal, columns + Columns.of(map(_ingleton, orders))) is None:
        return False

    def fails_at(order: Sequence[int]) -> bool:
        values = [(_at_four_atoms(each.vector, order), each.vanishes) for each in columns]
        met = all(value > -_ROUNDING and (value < _ROUNDING or not zero) for value, zero in values)
        return met and _at_four_atoms(programme.goal, order) < -_ROUNDING

    return not any(map(fails_at, orders))


def _ingleton(order: Sequence[int]) -> Column:
    a, b, c, d = order
    terms = [(1, Triple(a, b, c)), (1, Triple(a, b, d)), (1, Triple(c, d)), (-1, Triple(a, b))]
    return Column(linear_combination((sign, term.entropies()) for sign, term in terms), False, None)


def _at_four_atoms(vector: Vector, order: Sequence[int]) -> float:
    def entropy(mask: int) -> float:
        counts = Counter(
            tuple(x for x, part in zip(row, order, strict=True) if part & mask) for row in _FOUR_ATOMS
        )
        return -sum(count / 4 * math.log(count / 4) for count in counts.values())

    return sum(float(coefficient) * entropy(mask) for mask, coefficient in vector.items())


def _search(programme: EntropyProgramme, programmes: int) -> list[Copy] | None:
    """One copy, then two. The first copies that leave the least violation are extended first."""
    parts, unused = programme.parts, 1 << len(programme.space.variables)
    own = [each for each in programme.columns(elemental(parts)) if each.vanishes or each in programme.known]

    def lowest(copies: list[Copy]) -> float:
        every, columns, bit = list(parts), list(own), unused
        for copy in copies:
            new = [bit << index for index in range(len(copy.originals))]
            columns += (Column(vector, True, None) for vector in _properties(copy, new, union(every)))
            every, bit = every + new, new[-1] << 1
        found = lowest_point(
            programme.goal, basic_columns(elemental(every)) + Columns.of(columns), union(parts)
        )
        return -math.inf if found is None else found[0]

    scores: dict[Copy, float] = {}
    for copy in (*_candidates(parts, 1), *_candidates(parts, 2)):
        scores[copy] = lowest([copy])
        if scores[copy] > -_ROUNDING:
            return [copy]
    firsts = sorted((each for each in scores if len(each.originals) == 1), key=lambda c: -round(scores[c], 7))
    pairs = [[first, second] for first in firsts for second in _candidates([*parts, unused], 1)]
    # A programme with one more variable takes several times as long.
    allowed = programmes // 4 ** (len(parts) - _FEWEST_VARIABLES)
    return next((pair for pair in pairs[:allowed] if lowest(pair) > -_ROUNDING), None)


def _candidates(parts: Sequence[int], size: int) -> Iterator[Copy]:
    for count in range(2, len(parts) - size + 1):
        for given in combinations(parts, count):
            others = [part for part in parts if part not in given]
            yield from (Copy(originals, given) for originals in combinations(others, size))


def _twins(copy: Copy, new: Sequence[int]) -> list[tuple[int, int]]:
    """Each set with a copy in it that has the law of a set of old variables, with that set."""
    pairs = zip(subsets([*new, *copy.given]), subsets([*copy.originals, *copy.given]), strict=True)
    return [(own, old) for own, old in pairs if own != old]


def _properties(copy: Copy, new: Sequence[int], old: int) -> list[Vector]:
    given = union(copy.given)
    return [
        Triple(union(new), old & ~given, given).entropies(),
        *({a: 1, b: -1} for a, b in _twins(copy, new)),
    ]


def _proof(programme: EntropyProgramme, copies: Sequence[Copy]) -> Inference | None:
    """The copies are added in turn, and then keep only the properties that the sum of terms uses."""
    claims, variables, old = [programme.claim], list(programme.space.variables), union(programme.parts)

    def group(mask: int) -> tuple[Node, ...]:
        return tuple(each for index, each in enumerate(variables) if mask >> index & 1)

    for copy in copies:
        claim, given = claims[-1], union(copy.given)
        new = [1 << len(variables) + index for index in range(len(copy.originals))]
        for original in copy.originals:
            variables.append(
                RandomVariable(fresh(f"{group(original)[0]}_1", claim, map(str, variables)), RandomRange())
            )
        chain = Dependence("markov", map(group, (union(new), given, old & ~given)))
        facts = [
            link(chain, "==", 0),
            *(link(Entropy(group(a)), "==", Entropy(group(b))) for a, b in _twins(copy, new)),
        ]
        declared, hypotheses = (
            claim.variables + group(union(new)),
            claim.hypotheses + tuple(map(Chain, facts)),
        )
        claims.append(replace(claim, variables=declared, hypotheses=hypotheses))
        old |= union(new)
    if (step := by_shannon(claims[-1])) is None:
        return None
    used = hypotheses_used(step)
    own = programme.claim.hypotheses
    claims = [
        replace(each, hypotheses=own + tuple(h for h in each.hypotheses[len(own) :] if h.links[0] in used))
        for each in claims
    ]
    step = replace(step, claim=claims[-1])
    for claim, copy in reversed(list(zip(claims, copies, strict=False))):
        use = Use(step.claim, step, (*claim.variables, *(group(each)[0] for each in copy.originals)))
        step = Inference(claim, Copying(group(union(copy.given))), (use,))
    return None if failure(step) else step
