"""Claims about sums, from one inequality for each symbol or each step, with multipliers that are searched for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.claims import ALPHABET_SIZE, Chain, Claim, Link, Node, RealVariable, as_node, substitute
from workbench.prover.elaboration import scope_of
from workbench.prover.kernel.cases import MINUS_INFINITY, kinds
from workbench.prover.kernel.differentiation import derivative, margin
from workbench.prover.kernel.fragment import at_every_step, is_measure, theory_of
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.steps import Use
from workbench.prover.kernel.sums import as_sum
from workbench.prover.kernel.terms import signed_sum, summed
from workbench.prover.naming import fresh
from workbench.prover.tactics.abstraction import Abstraction, widened
from workbench.prover.tactics.candidates import cite, subgoal
from workbench.prover.tactics.fitting import fitted
from workbench.prover.tactics.forms import product, simplified
from workbench.prover.tactics.logs import bounds_in
from workbench.prover.tactics.quantities import atoms, reciprocal
from workbench.prover.tactics.samples import is_refuted, samples
from workbench.theories import OVER_SYMBOLS, Summation
from workbench.work import remembered


def summations(claim: Claim) -> tuple[Summation, ...]:
    return OVER_SYMBOLS, *theory_of(claim).sums


class Tangent(NamedTuple):
    """A margin is the sum of each slope times the sum of its summand, plus the offset."""

    slopes: list[tuple[Node, Node]]
    offset: Node

    @property
    def is_straight(self) -> bool:
        return not any(map(as_sum, atoms(slope for slope, _ in self.slopes).values()))


def is_straight(claim: Claim) -> bool:
    """Whether the claim is linear in each kind of sum."""
    try:
        return all(
            plane.is_straight for summation in summations(claim) if (plane := tangent(claim, summation))
        )
    except Unproved:
        return False


@remembered
def tangent(claim: Claim, summation: Summation) -> Tangent | None:
    """Where the margin is not linear, its slopes are taken at the very values of the sums."""
    whole = margin(claim.links[0])
    sums = {
        key: parts[1]
        for key, atom in atoms([whole]).items()
        if (parts := as_sum(atom)) and parts[0] == summation
    }
    sums = {key: summand for key, summand in sums.items() if not is_measure(summand)}
    if not sums:
        return None
    names = Abstraction(claim, [whole])
    function, own = names(whole), atoms([whole])
    frame = names.frame
    back = {real: names.values[real.name] for real in frame.reals}
    slopes = {key: simplified(derivative(function, names(own[key])), frame) for key in sums}
    for key, slope in slopes.items():
        function = function - slope * names(own[key])
    offset = substitute(simplified(function, frame), back)
    return Tangent([(substitute(slopes[key], back), sums[key]) for key in sums], offset)


def _balanced(terms: Sequence[tuple[Node, Node]], frame: Claim) -> Link:
    """That the terms add up to 0 or more, with the negative ones on the left, so that infinities never cancel."""
    sides: tuple[list[Node], list[Node]] = [], []
    for scale, summand in terms:
        if scale.rational != 0:
            negative = scale.rational < 0 if scale.rational else _is_negative(scale, frame)
            if summand.operands and not summand.levels and kinds(scope_of(frame), summand) & MINUS_INFINITY:
                negative = not negative
            sides[not negative].append(product([simplified(-scale, frame) if negative else scale, summand]))
    left, right = (summed(side) for side in sides)
    return left <= right


def _is_negative(scale: Node, frame: Claim) -> bool:
    values = samples(frame).values(scale)
    return bool((values < 0).any() and not (values > 0).any())


def symbol_goals(claim: Claim, plane: Tangent, *, fitting: bool = True) -> Iterator[Use]:
    """Inequalities for one symbol that add up to the claim, the plainest first."""
    names = Abstraction(
        claim, [ALPHABET_SIZE, plane.offset, *(node for pair in plane.slopes for node in pair)]
    )
    frame = names.frame
    terms, offset = [(names(slope), names(summand)) for slope, summand in plane.slopes], names(plane.offset)
    entries = [names(atom) for atom in names.values.values() if is_measure(atom)]
    size = names(ALPHABET_SIZE)

    def choices() -> Iterator[list[tuple[Node, Node]]]:
        yield from ([(offset, entry)] for entry in entries[: 1 if offset.rational == 0 else None])
        yield _touching_plane(terms, entries, size)
        if len(entries) > 1:
            yield [(offset / len(entries), entry) for entry in entries]
        yield [(offset / size, as_node(1))]
        if fitting:
            yield from fitted(terms, offset, entries, frame)

    for extra in choices():
        goal = names.claim(_balanced([*terms, *((simplified(c, frame), e) for c, e in extra)], frame))
        if not is_refuted(goal):
            multipliers = [name for name, atom in names.values.items() if as_sum(atom)]
            yield cite(subgoal(widened(goal, multipliers)), OVER_SYMBOLS.over, names.values)


def _touching_plane(
    terms: list[tuple[Node, Node]], entries: list[Node], size: Node
) -> list[tuple[Node, Node]]:
    """The multipliers that give equality where all distributions are uniform. A kink counts as level."""
    uniform = dict.fromkeys(entries, reciprocal(size))
    level = summed(scale * substitute(summand, uniform) for scale, summand in terms)
    plane = []
    for entry in entries:
        parts = []
        for scale, summand in terms:
            try:
                parts.append((-1, scale * substitute(derivative(summand, entry), uniform)))
            except Unproved:
                continue
        plane.append((signed_sum(parts), entry))
        level = level + plane[-1][0] / size
    return [*plane, (-level, as_node(1))]


def step_goal(claim: Claim, plane: Tangent, summation: Summation) -> Iterator[Use]:
    """The inequality for one step that adds up to the claim."""
    scales = [*(slope for slope, _ in plane.slopes), plane.offset / summation.count]
    names = Abstraction(claim, scales)
    frame = names.frame
    simple = [simplified(names(scale), frame) for scale in scales]
    goal = _balanced(list(zip(simple, [*(f for _, f in plane.slopes), as_node(1)], strict=True)), frame)
    step = at_every_step(claim)
    values: dict[str, Node] = {}
    back: dict[Node, Node] = {}
    for real in frame.reals:
        back[real] = atom = names.values[real.name]
        if as_sum(atom) and any(real in atoms([scale]).values() for scale in simple):
            back[real] = multiplier = RealVariable(fresh("k", step), real.low, real.high, real.brackets)
            step, values[multiplier.name] = replace(step, variables=(*step.variables, multiplier)), atom
    step = replace(step, chain=Chain(substitute(goal, back)))
    if not bounds_in(claim, step.chain.sides):
        yield cite(subgoal(widened(step, list(values))), summation.over, values)
