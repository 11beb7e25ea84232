"""The order in which proofs about random variables are looked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, permutations, product

from workbench.claims import (
    Claim,
    Dependence,
    Entropy,
    Expectation,
    Information,
    Link,
    Node,
    as_node,
    expanded,
    head,
    on_sides,
    substitute,
)
from workbench.errors import InputError
from workbench.prover.elaboration import scope_of
from workbench.prover.kernel.differentiation import derivative, excess
from workbench.prover.kernel.entropies import linear_parts
from workbench.prover.kernel.moments import RealModel
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules.expectation import Averaging, modelled
from workbench.prover.kernel.rules.shannon import Shannon, is_plain, remainder
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.kernel.terms import summed
from workbench.prover.tactics.candidates import cite, is_subgoal
from workbench.prover.tactics.deriving import failure, trimmed
from workbench.prover.tactics.effort import ProofEffort
from workbench.prover.tactics.forms import product as multiplied
from workbench.prover.tactics.forms import simplified
from workbench.prover.tactics.information.copies import by_copying
from workbench.prover.tactics.information.entropies import (
    EntropyProgramme,
    by_shannon,
    gaps,
    hypotheses_used,
    proposed,
)
from workbench.prover.tactics.information.families import MOST_FOR_ALL_SETS
from workbench.prover.tactics.information.majorants import choices
from workbench.prover.tactics.information.outcomes import Reals, about, ends, leaves, model_of
from workbench.prover.tactics.samples import is_refuted

Solver = Callable[[Claim], Inference | None]
Attempts = Iterator[Inference | None]

_MOST_CHOICES, _MOST_TOGETHER, _MOST_RESIDUALS, _MOST_TERMS, _MOST_PARAMETERS = 24, 12, 3, 5, 3
_MOST_INSTANCES = 120
_AVERAGING = Averaging()
_NOT_FALSE = "which does not make it false; hunt for a counterexample"
_NO_SUM = f"no proof of Shannon type was found, {_NOT_FALSE}"


def about_random_variables(effort: ProofEffort, claim: Claim, solve: Solver) -> Attempts:
    """Where none succeeds, `effort.obstacle` says why."""
    try:
        if not all(is_plain(side, claim) for side in claim.chain.sides):
            model_of(claim).link(claim.links[0])
        yield from _with_lemmas(effort.lemmas, claim, solve)
        terms = [each for each in leaves(claim.sides) if isinstance(each, Entropy | Information | Dependence)]
        if any(not isinstance(each, Dependence) or each in claim.chain.sides for each in terms):
            yield from _about_entropies(effort, claim, solve)
            reason = _obstacle(claim) if effort.thorough else _NO_SUM
        else:
            yield from _about_moments(claim, solve)
            reason = f"no inequality for one outcome was found that gives it, {_NOT_FALSE}"
    except Unproved as error:
        reason = str(error)
    effort.obstacle = Unproved(reason)


def _obstacle(claim: Claim) -> str:
    programmes = [EntropyProgramme(claim, gap) for gap in gaps(claim)]
    if any(each.is_beyond_shannon() for each in programmes):
        return (
            "it is not of Shannon type: the basic inequalities and the hypotheses do not imply it. That is no "
            "refutation, and no use of the copy lemma was found that proves it; hunt for a counterexample"
        )
    if (count := max(len(each.parts) for each in programmes)) > MOST_FOR_ALL_SETS:
        return (
            f"no proof was found near the sets of variables that it names, and its {count} variables pass the "
            f"limit of {MOST_FOR_ALL_SETS} for trying all sets; split it into a chain, or hunt for a counterexample"
        )
    return _NO_SUM


def _about_entropies(effort: ProofEffort, claim: Claim, solve: Solver) -> Attempts:
    goal = claim.links[0]
    if goal.rel_op == "!=" or goal.lhs.random or goal.rhs.random:
        raise Unproved("the prover has no method for a claim of this form about entropies")
    yield by_shannon(claim)
    programme = EntropyProgramme(claim, gaps(claim)[0])
    if programme.homogeneous and goal.rel_op in ("<=", ">="):
        yield by_copying(programme, thorough=effort.thorough)
    if programme.has_unknowns:
        for uses in filter(None, _linear_facts(claim)):
            yield _by_averaging(claim, uses, solve) or _by_residual(claim, uses, solve)


def _linear_facts(claim: Claim) -> Iterator[list[Use]]:
    """Sets of proved linear claims from which the rest may follow by algebra."""

    def proved(links: Iterator[Link] | list[Link]) -> list[Use]:
        return [cite(step) for each in links if (step := by_shannon(about(claim, each)))]

    with suppress(Unproved):
        yield proved(_best_bounds(claim))
    with suppress(Unproved):
        yield proved(_at_corners(claim))
    terms = [each for each in leaves(claim.sides) if isinstance(each, Entropy | Information)][:_MOST_TERMS]
    bounds = EntropyProgramme(claim, gaps(claim)[0]).space.counting_bounds()
    sums = (a <= b + c for a, b, c in permutations(terms[:4], 3) if str(b) < str(c))
    yield proved([*(a <= b for a, b in permutations(terms, 2)), *sums, *bounds])


def _best_bounds(claim: Claim) -> Iterator[Link]:
    """The claim's own combination of entropies, against the bound that is best at typical values of the rest."""
    if (step := proposed(claim, typical=True)) is not None:
        assert isinstance(step.rule, Shannon)
        for gap, terms in step.rule.sums(step.goal):
            rest = remainder(EntropyProgramme(claim, gap).space, gap, terms)[0]
            yield _balanced(gap - rest)


def _balanced(gap: Node) -> Link:
    """That it is not negative, with each part on the side where its coefficient is positive."""
    parts = linear_parts(gap).items()
    left, right = (
        summed(multiplied([as_node(abs(c)), part]) for part, c in parts if c * side > 0) for side in (-1, 1)
    )
    return left <= right


def _at_corners(claim: Claim) -> Iterator[Link]:
    """Where reals multiply the entropies: the claim without a common factor, and at the ends of their ranges."""
    for gap in gaps(claim):
        reals = Reals(claim, [gap])
        frame = reals.claim(as_node(0) <= 0)
        back = {each: reals.values[each.name] for each in frame.variables}
        terms = [each for each, meaning in back.items() if isinstance(meaning, Entropy | Information)]
        slopes = [derivative(reals(gap), each) for each in terms]
        if not terms or not set(terms).isdisjoint(leaves(slopes)):
            return
        rest = substitute(reals(gap), dict.fromkeys(terms, as_node(0)))
        parameters = [each for each in leaves(slopes) if each not in terms][:_MOST_PARAMETERS]
        corners = [
            [end.args[side] for side, end in enumerate(ends(each)) if end is not None] for each in parameters
        ]
        scalings: list[tuple[dict[Node, Node], Node]] = [({}, as_node(sign) / slopes[0]) for sign in (1, -1)]
        scalings += [(dict(zip(parameters, values, strict=True)), as_node(1)) for values in product(*corners)]
        for values, scale in scalings:
            with suppress(Unproved):
                *weights, offset = (
                    simplified(substitute(each * scale, values), frame) for each in (*slopes, rest)
                )
                if all(each.rational is not None for each in weights):
                    total = sum((w * term for w, term in zip(weights, terms, strict=True)), offset)
                    yield _balanced(substitute(as_node(total), back))


def _about_moments(claim: Claim, solve: Solver) -> Attempts:
    yield _by_averaging(claim, [], solve)
    closing, tried = _logarithms(claim.links[0]), []
    for uses in islice(choices(claim), _MOST_CHOICES):
        tried.append(uses)
        yield _by_averaging(claim, [*uses, *closing], solve)
    together = list(dict.fromkeys(use for uses in tried for use in uses))
    if len(tried) > 1:
        yield _by_averaging(claim, [*together[:_MOST_TOGETHER], *closing], solve)
    outer = Reals(claim).link(claim.links[0])
    if any(head(part) in ("ln", "exp") for part in about(claim, outer).nodes):
        yield from (_by_residual(claim, uses, solve) for uses in [*tried[:_MOST_RESIDUALS], []])


def _logarithms(goal: Link) -> list[Use]:
    small, large = goal.ascending
    if head(small) == "ln" and isinstance(small.operands[0], Expectation):
        tangent = cite("log below its tangent", "", {"t": small.operands[0]})
        return [cite("taking logarithms", "", {"u": small.operands[0], "y": large}), tangent]
    if head(large) == "exp" and isinstance(small, Expectation) and head(expanded(small.body)) == "exp":
        return [cite("taking exponentials", "", {"u": small, "y": large.operands[0]})]
    return []


def _with_lemmas(lemmas: Sequence[Inference], claim: Claim, solve: Solver) -> Attempts:
    """Users' lemmas, with the claim's variables in place of theirs in any order. Reals go by name."""
    reals, uses = {each.name: each for each in claim.variables if not each.random}, {}
    for lemma in (each for each in lemmas if each.claim.random_variables):
        own = [each.name for each in lemma.claim.random_variables]
        for chosen in islice(permutations(claim.random_variables, len(own)), _MOST_INSTANCES):
            with suppress(KeyError, InputError):
                named = {**reals, **dict(zip(own, chosen, strict=True))}
                values = {each: named[each.name] for each in lemma.claim.variables}
                if all(substitute(each, values) in claim.hypotheses for each in lemma.claim.hypotheses):
                    uses[substitute(lemma.claim.chain, values)] = cite(lemma, "", named)
    if uses and any(isinstance(each, Entropy | Information) for each in claim.nodes):
        if step := by_shannon(replace(claim, hypotheses=(*claim.hypotheses, *uses))):
            needed = [each for each in uses if each.links[0] in hypotheses_used(step)]
            step = replace(step, claim=replace(claim, hypotheses=(*claim.hypotheses, *needed)))
            yield _by_averaging(claim, [*(uses[each] for each in needed), cite(step)], solve)
    elif uses:
        yield _by_averaging(claim, list(uses.values())[:_MOST_TOGETHER], solve)


def _by_averaging(claim: Claim, uses: Sequence[Use], solve: Solver) -> Inference | None:
    """Claims that are cited but still open are proved only once they are known to suffice."""
    step = Inference(claim, _AVERAGING, tuple(uses), solver=True)
    if failure(step):
        return None
    step, granted = trimmed(step), []
    for use in step.uses:
        if (source := solve(use.claim) if is_subgoal(use) else use.source) is None:
            return None
        granted.append(replace(use, source=source))
    return replace(step, uses=tuple(granted))


def _by_residual(claim: Claim, uses: Sequence[Use], solve: Solver) -> Inference | None:
    """What algebra leaves, as a claim about reals that has the facts as its hypotheses."""
    with suppress(Unproved):
        model, goal = modelled(Inference(claim, _AVERAGING, tuple(uses)), Obligations(scope_of(claim), 0))
        for use in _residuals(claim, model, goal):
            if not is_refuted(use.claim) and (step := _by_averaging(claim, [*uses, use], solve)):
                return step
    return None


def _residuals(claim: Claim, model: RealModel, goal: Link) -> Iterator[Use]:
    """First with a bound in place of the unknown that it bounds, then with all the facts."""

    def back(each: Link) -> Link:
        return on_sides(each, model.back)

    facts = [fact.link for fact in model.facts_about(goal.args) if all(map(model.is_plain, fact.conditions))]
    facts = [each for each in facts if each.lhs.operands or each.rhs.operands]
    gap = excess(goal)
    for fact in reversed(facts) if goal.rel_op in ("<=", ">=") else ():
        own = linear_parts(excess(fact))
        shared = (each for each in own if each in model.meanings and each in linear_parts(gap))
        if (unknown := next(shared, None)) is not None and (
            ratio := linear_parts(gap)[unknown] / own[unknown]
        ) > 0:
            reals = Reals(claim)
            yield reals.use(reals.link(back(_balanced(gap - ratio * excess(fact)))))
            break
    reals = Reals(claim)
    yield reals.use(reals.link(back(goal)), *(reals.link(back(each)) for each in facts))
