"""Shannon's rule: the gap between the sides is a sum of terms that are not negative, as one linear identity."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from workbench.claims import Claim, Entropy, Information, Link, Node, as_node, head, link, sides_of
from workbench.claims.inequalities import linear_combination
from workbench.limits import checkpoint
from workbench.prover.kernel.differentiation import excess
from workbench.prover.kernel.entropies import UNIT, EntropySpace, Form, linear_parts, members
from workbench.prover.kernel.moments import RealModel
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.steps import Inference, Rule


class Ground(Enum):
    """Why a term is at least 0, or is 0."""

    BASIC = "entropy and mutual information are not negative"
    DETERMINED = "one side is a function of what is given"
    INDEPENDENT = "a hypothesis of independence"
    EXCHANGED = "identically distributed variables may be swapped"
    HYPOTHESIS = "it is the gap in a hypothesis"
    COUNTING = "the number of values bounds an entropy"


class Justification(NamedTuple):
    ground: Ground
    relation: str
    """Of the term to 0: ">=", ">" or "=="."""
    source: Link | None = None


@dataclass(frozen=True)
class Shannon(Rule):
    name = "shannon"

    terms: tuple[Node, ...] = ()
    """Each is `MULTIPLIER*TERM`, or a term alone. With a rest that has no entropy, they add up to the gap."""
    converse: tuple[Node, ...] = ()
    """For an equation, `terms` give the right side less the left, and these give the left less the right."""

    def check(self, step: Inference, obligations: Obligations) -> None:
        goal, space = step.goal, EntropySpace(step.claim)
        # A sum of plain entropies, which is the usual case, needs no algebra.
        model = cache(lambda: RealModel(step.claim, obligations))
        if goal.rel_op == "!=" or goal.lhs.random or goal.rhs.random:
            raise Unproved("this rule is for inequalities and equations between entropies")
        every = (*self.terms, *self.converse)
        reasons = [justified(space, weighted(term)[1]) for term in every]
        # A part that cancels in a hypothesis must be finite too, since inf <= inf says nothing of the others.
        used = (
            each.source for each in reasons if each.ground is Ground.HYPOTHESIS and each.source is not None
        )
        nodes = [*goal.args, *every, *sides_of(used)]
        if not all(is_plain(node, step.claim) for node in nodes):
            require_finite(model(), nodes)
        for gap, terms in self.sums(goal):
            rest, strict = remainder(space, gap, terms)
            positive = goal.is_strict and not strict
            if rest.rational is None or rest.rational < 0 or (positive and rest.rational == 0):
                model().show(model().link(link(rest, ">" if positive else ">=", 0)), step.cuts)

    def sums(self, goal: Link) -> list[tuple[Node, tuple[Node, ...]]]:
        """Each gap that must not be negative, with its terms."""
        both = [(excess(goal), self.terms), (excess(goal.rhs <= goal.lhs), self.converse)]
        return both[: 2 if goal.rel_op == "==" else 1]


def is_plain(node: Node, claim: Claim) -> bool:
    """Whether it is linear in the entropies of sets of the declared random variables, and so is finite."""
    declared = set(claim.random_variables)
    return all(
        part == UNIT or (isinstance(part, Entropy | Information) and declared.issuperset(members(part)))
        for part in linear_parts(node)
    )


def require_finite(model: RealModel, nodes: Iterable[Node]) -> None:
    for part in dict.fromkeys(part for node in nodes for part in linear_parts(node)):
        model.finite(model.real(part))


def weighted(node: Node) -> tuple[Fraction, Node]:
    if head(node) == "mul" and node.operands[0].rational is not None:
        return node.operands[0].rational, node.operands[1]
    return Fraction(1), node


def remainder(space: EntropySpace, gap: Node, terms: Iterable[Node]) -> tuple[Node, bool]:
    """The gap less the terms, in which no entropy may be left, and whether their sum is surely positive."""
    forms, strict = [(Fraction(1), space.form(gap))], False
    pairs = [(weight, term, space.form(term)) for weight, term in map(weighted, terms)]
    for weight, term, form in pairs:
        checkpoint()
        relation = justified(space, term).relation
        if weight < 0 and relation != "==":
            raise Unproved(f"{term} need not be 0, so its multiplier must not be negative")
        strict |= relation == ">" and weight > 0
        forms.append((-weight, form))
    rest = as_node(0)
    for key, coefficient in linear_combination(forms).items():
        if isinstance(key, int):
            raise Unproved(f"the terms do not add up to the gap: they differ in {Entropy(space.group(key))}")
        rest = rest + coefficient * key
    return rest, strict


def justified(space: EntropySpace, term: Node) -> Justification:
    """The strongest thing that is known of the term's sign."""
    form, found = space.form(term), []
    for gap, given in space.hypothesis_forms:
        if form.keys() != gap.keys():
            continue
        if given.rel_op == "==" and form in (gap, linear_combination([(-1, gap)])):
            return Justification(Ground.HYPOTHESIS, "==", given)
        if form == gap:
            found.append(Justification(Ground.HYPOTHESIS, ">" if given.is_strict else ">=", given))
    if isinstance(term, Entropy | Information):
        if (source := space.independence_behind(space.triple(term))) is not None:
            return Justification(Ground.INDEPENDENT, "==", source)
        if space.is_determined(space.triple(term)):
            return Justification(Ground.DETERMINED, "==")
        found.append(Justification(Ground.BASIC, ">="))
    elif _is_exchange(space, form):
        return Justification(Ground.EXCHANGED, "==")
    elif not found:
        bounds = (each for each in space.counting_bounds() if space.form(excess(each)) == form)
        found += (Justification(Ground.COUNTING, ">=", each) for each in bounds)
    if not found:
        raise Unproved(f"{term} is no information term, and no hypothesis gives its sign")
    return min(found, key=lambda each: each.relation != ">")


def _is_exchange(space: EntropySpace, form: Form) -> bool:
    sets = {coefficient: key for key, coefficient in form.items() if isinstance(key, int)}
    if len(form) != 2 or sets.keys() != {1, -1}:
        return False
    return any(space.exchanged(sets[Fraction(1)], swap) == sets[Fraction(-1)] for swap in space.exchanges)
