"""Claims that are linear in entropies, as linear programmes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache

import numpy as np

from workbench.claims import (
    Chain,
    Claim,
    Entropy,
    Expectation,
    Indicator,
    Information,
    Link,
    Node,
    RandomVariable,
    as_node,
    expanded,
)
from workbench.claims.inequalities import linear_combination
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.differentiation import excess
from workbench.prover.kernel.entropies import EntropySpace, Form, is_function_of
from workbench.prover.kernel.independence import Triple
from workbench.prover.kernel.moments import range_conditions
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules.shannon import Shannon, justified, weighted
from workbench.prover.kernel.steps import Inference
from workbench.prover.smt import FULL
from workbench.prover.tactics.deriving import failure, trimmed
from workbench.prover.tactics.information.families import (
    MOST_FOR_ALL_SETS,
    MOST_VARIABLES,
    Terms,
    blocks,
    elemental,
    term_choices,
    union,
)
from workbench.prover.tactics.information.outcomes import Reals, model_of
from workbench.prover.tactics.information.programme import (
    CONSTANT,
    Column,
    Columns,
    Combination,
    Vector,
    combination,
    least_multiple,
    lowest_point,
    shortfall,
)
from workbench.prover.tactics.samples import samples

# A term that is 0 by a hypothesis costs a little less, so that it is named as such.
_VANISHING_COST, _COST_PER_VARIABLE = 0.9, 0.001
_STRICT_SHARES = Fraction(1), Fraction(1, 1000)


class EntropyProgramme:
    """The columns that a claim's hypotheses and the basic inequalities give. Its `goal` must not be negative.

    Each part that is no entropy is an unknown of its own, or with `typical` is replaced by a typical value.
    """

    def __init__(self, claim: Claim, gap: Node, *, typical: bool = False) -> None:
        self.claim, self.space, self._typical = claim, EntropySpace(claim), typical
        self.space.mask(each for each in claim.random_variables if each in claim.written)
        self._unknowns: dict[str, int] = {}
        self._closure = cache(self._closed)
        self.known: list[Column] = []
        self._strict: list[Column] = []
        self.goal = self.vector(self.space.form(gap))
        for each in self.space.hypotheses:
            self._know(each, cited=True)
        self.homogeneous = all(
            key > 0 for each in (self.goal, *(c.vector for c in self.known)) for key in each
        )
        if not self.homogeneous:
            events = (each.body for each in claim.nodes if isinstance(each, Expectation))
            self.space.mask(sorted((e for e in map(expanded, events) if isinstance(e, Indicator)), key=str))
            for each in self.space.counting_bounds():
                self._know(each, cited=True)
            for each in (c for v in claim.variables if not v.random for c in range_conditions(v)):
                self._know(each, cited=False)
        if len(self.space.variables) > MOST_VARIABLES:
            raise Unproved(f"its entropies pass the prover's limit of {MOST_VARIABLES} random variables")
        self.plain = all(isinstance(each, RandomVariable) for each in self.space.variables)

    def _know(self, fact: Link, *, cited: bool) -> None:
        """A fact with no entropy in it is left to the algebra that checks the rest."""
        term = fact.lhs if fact.rel_op == "==" and fact.rhs.rational == 0 else excess(fact)
        with suppress(Unproved):
            vector = self.vector(self.space.form(term))
            source = term if cited and any(key > 0 for key in vector) else None
            self.known.append(Column(vector, fact.rel_op == "==", source, _VANISHING_COST))
            if fact.is_strict and source is not None:
                self._strict.append(self.known[-1])

    def vector(self, form: Form) -> dict[int, Fraction]:
        found: dict[int, Fraction] = {}
        for part, coefficient in form.items():
            key, scale = (part, Fraction(1)) if isinstance(part, int) else self._coordinate(part)
            found[key] = found.get(key, 0) + scale * coefficient
        return found

    def _coordinate(self, part: Node) -> tuple[int, Fraction]:
        if part.rational is not None:
            return CONSTANT, part.rational
        model = model_of(self.claim)
        real = model.finite(model.real(part))
        reals = Reals(self.claim, [*self._others, part] if self._typical else [part])
        if self._typical or not reals.values:
            values = samples(reals.claim(as_node(0) <= 0)).values(reals(part))
            # One point serves all parts, so that what holds between them everywhere holds there.
            if not len(values) or not np.isfinite(
                value := values[self._typical_point if self._typical else 0]
            ):
                raise Unproved(f"{part} has no typical value")
            return CONSTANT, Fraction(value)
        if spelling(real) not in self._unknowns:
            key = self._unknowns[spelling(real)] = -1 - len(self._unknowns)
            signs = (sign for sign in (1, -1) if model.is_plain(real * sign >= 0))
            self.known += (Column({key: sign}, False, None, 0.0) for sign in signs)
        return self._unknowns[spelling(real)], Fraction(1)

    @cached_property
    def _others(self) -> list[Node]:
        forms = (self.space.form(side) for side in self.claim.sides if not side.random)
        return [part for form in forms for part in form if isinstance(part, Node)]

    @cached_property
    def _typical_point(self) -> int:
        """The sample that lies nearest the middle in each unknown."""
        reals = Reals(self.claim, self._others)
        frame = reals.claim(as_node(0) <= 0)
        ranks = np.array([samples(frame).values(each).argsort().argsort() for each in frame.variables])
        return int(np.abs(ranks - ranks.shape[1] / 2).max(0).argmin()) if ranks.size else 0

    @property
    def has_unknowns(self) -> bool:
        return bool(self._unknowns)

    @cached_property
    def named(self) -> set[int]:
        """The sets that the hypotheses speak of."""
        sets = {key for column in self.known for key in column.vector if key > 0}
        for each in self.space.independences:
            sets |= {each.given, union(each.groups) | each.given, *(g | each.given for g in each.groups)}
        if not self.plain or self.space.exchanges:
            sets |= {1 << index for index in range(len(self.space.variables))}
        return sets - {0}

    @cached_property
    def parts(self) -> list[int]:
        """The groups of variables that always occur together."""
        every = {*self.named, *(key for key in self.goal if key > 0)}
        return blocks(every, union(every))

    def _closed(self, mask: int) -> int:
        """All that is a function of these variables."""
        if not mask:
            return mask
        given, found = self.space.group(mask), mask | self._closure(mask & (mask - 1))
        others = ((1 << index, each) for index, each in enumerate(self.space.variables))
        return found | union(bit for bit, each in others if not bit & found and is_function_of(each, given))

    def columns(self, terms: Terms) -> Columns:
        """A term that is 0 comes twice: among the basic inequalities, which claims share, and as a fact of its own."""
        basic = basic_columns(terms)
        zeros = {term for each in self.space.independences for term in filter(each.implies, terms)}
        if not self.plain:
            zeros.update(filter(self._is_determined, terms))
        own = [*self.known, *(_column(term, vanishes=True) for term in sorted(zeros))]
        if self.space.exchanges:
            sets = sorted({*basic.keys, *(key for column in own for key in column.vector if key > 0)})
            pairs = (
                (each, self.space.exchanged(each, swap)) for swap in self.space.exchanges for each in sets
            )
            own += (Column({a: 1, b: -1}, True, (a, b)) for a, b in dict.fromkeys(pairs) if b and a != b)
        return basic + Columns.of(own)

    def _is_determined(self, term: Triple) -> bool:
        loose = ~self._closure(term.given)
        return not (term.first & loose and term.second & loose)

    def choices(self, sets: Iterable[int] = ()) -> Iterator[Columns]:
        goal = [key for key in (*self.goal, *sets) if key > 0]
        return map(self.columns, term_choices(goal, self.named))

    def solution(self) -> Combination | None:
        """A strict goal first takes its share of a strict hypothesis, since the cheapest sum may have none."""
        strict = self._strict if self.claim.links[0].is_strict else []
        starts: list[Combination] = [[(share, each)] for share in _STRICT_SHARES for each in strict]
        for columns in self.choices():
            for start in (*starts, []):
                if (found := combination(shortfall(self.goal, start), columns)) is not None:
                    return [*start, *found]
        return None

    def terms(self, found: Combination) -> tuple[Node, ...]:
        """As a certificate has them."""
        nodes = ((weight, self._node(column.source)) for weight, column in found if column.source is not None)
        return tuple(t if w == 1 and weighted(t)[1] == t else as_node(w) * t for w, t in nodes)

    def _node(self, source: object) -> Node:
        group = self.space.group
        if isinstance(source, Triple):
            first, second, given = map(group, source)
            return Entropy(first, given) if first == second else Information(first, second, given)
        if isinstance(source, tuple):
            return as_node(Entropy(group(source[0])) - Entropy(group(source[1])))
        return as_node(source)

    def is_beyond_shannon(self) -> bool:
        """Whether some rational entropies meet all basic inequalities and hypotheses, but not the goal."""
        stated = self.claim.given_links
        whole = len(set(self.space.independences.values())) + len(self.known) == len(stated)
        whole &= all(isinstance(each, Chain) for each in self.claim.hypotheses) and not self._strict
        if not (whole and self.homogeneous and self.plain and len(self.parts) <= MOST_FOR_ALL_SETS):
            return False
        columns = self.columns(elemental(self.parts))
        if (lowest := lowest_point(self.goal, columns, union(self.parts))) is None:
            return False
        point = {key: Fraction(value).limit_denominator(10**4) for key, value in lowest[1].items()}

        def value(vector: Vector) -> Fraction:
            return sum((point[key] * coefficient for key, coefficient in vector.items()), Fraction(0))

        met = all(value(each.vector) == 0 if each.vanishes else value(each.vector) >= 0 for each in columns)
        return met and value(self.goal) < 0


@lru_cache(maxsize=16)
def basic_columns(terms: Terms) -> Columns:
    return Columns.of(map(_column, terms))


def _column(term: Triple, *, vanishes: bool = False) -> Column:
    cost = (_VANISHING_COST if vanishes else 1) + _COST_PER_VARIABLE * union(term).bit_count()
    return Column(term.entropies(), vanishes, term, cost)


def gaps(claim: Claim) -> list[Node]:
    """What must not be negative for the claim's one link to hold."""
    return [gap for gap, _ in Shannon().sums(claim.links[0])]


def by_shannon(claim: Claim) -> Inference | None:
    """A step that the kernel accepts."""
    step = proposed(claim)
    # With no solver the effort is idle. At this one the kernel remembers the answer when it checks the certificate.
    if step is None or not failure(step, FULL):
        return step
    step = replace(step, solver=True)
    return None if failure(step) else trimmed(step)


def proposed(claim: Claim, *, typical: bool = False) -> Inference | None:
    sums = []
    for gap in gaps(claim):
        programme = EntropyProgramme(claim, gap, typical=typical)
        if (found := programme.solution()) is None:
            return None
        sums.append(programme.terms(found))
    return Inference(claim, Shannon(*sums))


def hypotheses_used(step: Inference) -> set[Link | None]:
    assert isinstance(step.rule, Shannon)
    space = EntropySpace(step.claim)
    return {justified(space, weighted(term)[1]).source for term in (*step.rule.terms, *step.rule.converse)}


def shannon_constant(claim: Claim, constant: str, direction: int) -> Fraction | None:
    """For a claim that is linear in its entropies and in the constant, whose easier values lie in this direction."""
    found = []
    for index in range(len(claim.links)):
        at = [claim.only(index).fixing({constant: value}) for value in (0, 1)]
        programme = EntropyProgramme(replace(at[0], hypotheses=claim.hypotheses), gaps(at[0])[0])
        forms = [programme.space.form(gaps(each)[0]) for each in at]
        slope = programme.vector(linear_combination([(direction, forms[1]), (-direction, forms[0])]))
        if any(slope.values()):
            values = (least_multiple(programme.goal, slope, each) for each in programme.choices(slope))
            if (least := min((each for each in values if each is not None), default=None)) is None:
                return None
            found.append(least)
    return direction * max(found) if found else None
