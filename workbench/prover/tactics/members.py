"""Claims that gather a value over the class: from one about the truth, and from the definition of the mixture."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from workbench.claims import Aggregate, Claim, Link, Node, as_node, link, substitute, walk
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.differentiation import derivative
from workbench.prover.kernel.fragment import theory_of
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules.members import Members
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.kernel.sums import as_sum, is_common, needs_truth, over_models
from workbench.prover.kernel.terms import signed_sum
from workbench.prover.tactics.abstraction import Abstraction
from workbench.prover.tactics.candidates import candidate_lemmas, cite, subgoal
from workbench.prover.tactics.forms import product, simplified, with_values
from workbench.prover.tactics.multipliers import tangent
from workbench.prover.tactics.quantities import atoms, is_basic, replaced
from workbench.prover.tactics.subgoals import Solve, at_each_symbol, concluded, stating
from workbench.theories import OVER_SYMBOLS
from workbench.theories.theory import ModelClass

Attempts = Iterator[Inference | None]


def _gathered(sides: tuple[Node, ...]) -> list[Aggregate]:
    return [node for node in walk(sides) if isinstance(node, Aggregate) and over_models(node)]


def gathers_members(claim: Claim) -> bool:
    """Whether its goal does. The tactics for sums over steps and symbols cannot reach such a goal."""
    return bool(_gathered(claim.chain.sides))


def is_about_members(claim: Claim) -> bool:
    return bool(_gathered(claim.sides)) and is_basic(claim) and not claim.widenings


def by_members(claim: Claim, solve: Solve) -> Attempts:
    models, (goal,) = theory_of(claim).models, claim.links
    assert models is not None
    common = replace(claim, hypotheses=tuple(h for h in claim.hypotheses if all(map(is_common, h.links))))
    if common != claim and is_common(goal):
        yield concluded(claim, [cite(subgoal(common))], solve)
        return
    own = _gathered(goal.args)
    extremes = [node for node in own if node.operator != models.average.operator]
    rules = [Members(), *(Members(node) for node in extremes if is_common(goal))]
    averages = atoms(models.average.of(node.operands[0]) for node in _gathered(claim.sides))
    lemmas = [each.use for each in candidate_lemmas(claim) if not each.atoms.isdisjoint(averages)]
    yield from (concluded(claim, lemmas, solve, rule) for rule in rules)
    # What no hypothesis about the class is needed for.
    bare = replace(common, hypotheses=tuple(h for h in common.hypotheses if not _gathered(h.sides)))
    of_truth = stating(bare, with_values(goal, {node: node.operands[0] for node in own}))
    if own and not extremes and is_common(goal):
        yield from _by_mixing(claim, of_truth, models, solve)
        yield concluded(claim, [cite(subgoal(of_truth), models.average.over)], solve, Members())
    for rule in rules[1:]:
        yield concluded(claim, [cite(subgoal(of_truth))], solve, rule)
    for node in _gathered(claim.sides):
        mean = models.average.of(node.operands[0])
        for sign in (mean >= 0, mean <= 0) if node.operator != models.average.operator else ():
            yield from (concluded(claim, [cite(subgoal(stating(bare, sign)))], solve, rule) for rule in rules)


def _by_mixing(claim: Claim, of_truth: Claim, models: ModelClass, solve: Solve) -> Attempts:
    """A total that is affine in the truth's next-symbol vector has the average that it has at the mixture's.

    One that is convex has at least that average, since it lies above its tangent at the mixture.
    """
    (goal,) = of_truth.links
    sums = {key: as_sum(atom) for key, atom in atoms(goal.args).items() if needs_truth(atom)}
    terms = {key: parts[1] for key, parts in sums.items() if parts and parts[0] is models.total}
    if not terms or len(terms) < len(sums):
        return
    relation = "==" if goal.rel_op == "==" else ">="
    low, high = goal.args if goal.rel_op in ("<=", "<") else reversed(goal.args)
    excess = signed_sum([(1, high), (-1, low)])
    gap = replaced(excess, {**terms, spelling(models.total.count): as_node(1)})
    with suppress(Unproved):
        if found := _tangent_at_mixture(stating(of_truth, gap >= 0), models, relation):
            slope, uses = found
            shift = OVER_SYMBOLS.of(models.law * slope) - OVER_SYMBOLS.of(models.mixture * slope)
            at_step = concluded(stating(of_truth, link(gap, relation, shift)), uses, solve)
            summed = link(excess, relation, models.as_truth(slope) - models.as_mixture(slope))
            whole = at_step and concluded(
                stating(of_truth, summed), [cite(at_step, models.total.over)], solve
            )
            rule = Members(mixing=(slope,))
            yield whole and concluded(claim, [cite(whole, models.average.over)], solve, rule)


def _tangent_at_mixture(claim: Claim, models: ModelClass, relation: str) -> tuple[Node, list[Use]] | None:
    """For a gap that is linear in its sums over symbols: its slope in the law, and two subgoals.

    One compares each symbol's term with its tangent, and the other is the claim with the mixture as the law.
    """
    law, mixture, plane = models.law, models.mixture, tangent(claim, OVER_SYMBOLS)
    if plane is None or not plane.is_straight:
        return None
    names = Abstraction(claim, [law, mixture, *(node for pair in plane.slopes for node in pair)])
    y, z = names(law), names(mixture)
    back = {real: names.values[real.name] for real in names.frame.reals}

    def at_mixture(node: Node) -> Node:
        return substitute(names(node), {y: z})

    def combined(terms: list[Node]) -> Node:
        pairs = zip((scale for scale, _ in plane.slopes), terms, strict=True)
        return signed_sum((-1, term) if c.rational == -1 else (1, product([c, term])) for c, term in pairs)

    own = [summand for _, summand in plane.slopes]
    mixed = [substitute(at_mixture(summand), back) for summand in own]
    slope = substitute(derivative(names(combined(own)), y), {y: z})
    slope = substitute(simplified(slope, names.frame), back)
    if needs_truth(slope) or slope.rational == 0:
        return None
    each: Link = link(combined(own), relation, combined(mixed) + law * slope - mixture * slope)
    rest = link(combined(list(map(OVER_SYMBOLS.of, mixed))), relation, signed_sum([(-1, plane.offset)]))
    return slope, [at_each_symbol(claim, each), cite(subgoal(stating(claim, rest)))]
