"""The values at which a user's lemma bears on a goal, found by matching its parts with the goal's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations, product

from workbench.claims import (
    VECTORS,
    Apply,
    Claim,
    Link,
    Named,
    Node,
    Variable,
    expanded,
    head,
    link,
    substitute,
    walk,
    written,
)
from workbench.errors import InputError
from workbench.limits import checkpoint
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.citations import instance, stated
from workbench.prover.kernel.differentiation import margin
from workbench.prover.kernel.fragment import theory_of
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules.algebra import ALGEBRA
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.tactics.deriving import failure, trimmed
from workbench.prover.tactics.quantities import atoms, claim_atoms
from workbench.prover.tactics.samples import samples
from workbench.theories import OVER_SYMBOLS
from workbench.work import remembered

Values = dict[Variable, Node]

_ARITHMETIC = ("add", "sub", "mul", "div", "neg")
_MOST_MATCHES, _MOST_GUESSES, _MOST_INSTANCES, _MOST_ALONE = 60, 24, 8, 4


def from_lemmas(lemmas: Sequence[Inference], goal: Claim) -> Iterator[Inference]:
    """Proofs of the goal by algebra from the lemmas alone: from one instance, or from all."""
    yield from (lemma for lemma in lemmas if lemma.claim == goal)
    uses = instances(lemmas, goal)
    choices = dict.fromkeys([*((use,) for use in uses[:_MOST_ALONE]), *filter(None, [tuple(uses)])])
    for solver, chosen in product((False, True), choices):
        if not failure(step := Inference(goal, ALGEBRA, uses=chosen, solver=solver)):
            yield trimmed(step)


def instances(lemmas: Sequence[Inference], goal: Claim) -> list[Use]:
    """Those that have most in common with the goal come first."""
    scored = [
        (score, Use(lemma.claim, lemma, values, over))
        for lemma in lemmas
        for score, values, over in _instances(lemma.claim, goal)
    ]
    return [use for _, use in sorted(scored, key=lambda each: -each[0])[:_MOST_INSTANCES]]


def rewritings(goal: Link, use: Use) -> Iterator[Link]:
    """The goal with one side of the cited link in place of the other, or else less the link's margin."""
    (cited,) = stated(use)
    for old, new in permutations(cited.args):
        same = [part for part in walk(goal.args) if part.operands and spelling(part) == spelling(old)]
        if same and old.rational is None:
            yield substitute(goal, dict.fromkeys(same, new))
            return
    # Subtracting the margin of a lemma that shares no quantity with the goal would only make it harder.
    cited_atoms = atoms(cited.args).keys()
    related = not cited_atoms or not cited_atoms.isdisjoint(atoms(goal.args))
    if related and not {goal.rel_op, cited.rel_op} & {"==", "!="}:
        yield link(margin(goal), ">" if goal.is_strict else ">=", margin(cited))


@remembered
def _instances(lemma: Claim, goal: Claim) -> list[tuple[float, tuple[Node, ...], str]]:
    if lemma.setting not in (VECTORS, goal.setting):
        return []
    found: dict[object, tuple[float, tuple[Node, ...], str]] = {}
    with suppress(Unproved, InputError):
        parts = list(walk(goal.sides, _children))
        known = set(map(spelling, parts))
        patterns = _patterns(lemma, parts)
        landmarks = [each for each in patterns if head(each) not in _ARITHMETIC]
        for matched in [*islice(_matches(patterns, parts, {}), _MOST_MATCHES), {}]:
            for values in islice(_completions(lemma, goal, matched), _MOST_GUESSES):
                checkpoint()
                with suppress(Unproved, InputError):
                    shared = [each for each in patterns if spelling(substitute(each, values)) in known]
                    # A match that solved for a variable counts, although its spelling differs.
                    relevant = matched or not landmarks or set(landmarks) & set(shared) or not lemma.variables
                    score = (sum(map(_weight, shared)) + bool(matched)) / (sum(map(_weight, patterns)) + 1)
                    for over in _ways(lemma, goal, values) if relevant else ():
                        ordered = tuple(values[each] for each in lemma.variables)
                        if _may_apply(Use(lemma, Inference(lemma, None), ordered, over), goal):
                            found.setdefault((tuple(map(spelling, ordered)), over), (score, ordered, over))
    return list(found.values())


def _weight(pattern: Node) -> float:
    """A square in common says less than a log does."""
    return 0.25 if head(pattern) == "pow" and pattern.operands[1].rational is not None else 1


def _children(node: Node) -> Sequence[Node]:
    return (*node.arguments, node.meaning) if isinstance(node, Named) else node.operands


def _patterns(lemma: Claim, parts: Sequence[Node]) -> list[Node]:
    """The sides, and the parts of them that algebra cannot take apart. The largest come first.

    A function of numbers that is not among the goal's `parts` may be written out there, so its own parts count too.
    """
    used = {part.definition for part in parts if isinstance(part, Named)}
    named = (each for each in written(lemma.chain.sides) if isinstance(each, Named) and each.arguments)
    meanings = [
        e.meaning for e in named if e.definition not in used and not any(a.vector for a in e.arguments)
    ]
    inner = (node for node in written([*lemma.chain.sides, *meanings]) if head(node) not in _ARITHMETIC)
    every = dict.fromkeys([*lemma.chain.sides, *inner])
    return sorted(
        (each for each in every if each.operands and each.rational is None), key=lambda n: -n.operations
    )


def _free(pattern: Node, values: Values) -> set[Node]:
    return {node for node in walk([pattern]) if isinstance(node, Variable) and node not in values}


def _matches(patterns: Sequence[Node], parts: Sequence[Node], values: Values) -> Iterator[Values]:
    """Each pattern that still has a free variable is matched with some part, or is passed over."""
    checkpoint()
    left = [each for each in patterns if _free(each, values)]
    if not left:
        yield from filter(None, [values])
        return
    for part in parts:
        if type(part) is type(left[0]) and head(part) == head(left[0]):
            for more in _unified(left[0], part, values, solving=head(part) not in _ARITHMETIC):
                yield from _matches(left[1:], parts, more)
    yield from _matches(left[1:], parts, values)


def _unified(
    pattern: Node, node: Node, values: Values, *, solving: bool, top: bool = True
) -> Iterator[Values]:
    """`solving` lets an argument such as 1 + x match y, with x = y - 1."""
    if not _free(pattern, values):
        yield from [values] * (spelling(substitute(pattern, values)) == spelling(node))
    elif isinstance(pattern, Variable):
        yield from [{**values, pattern: node}] * bool(node.vector or not pattern.vector)
    else:
        direct = list(islice(_by_form(pattern, node, values, solving), _MOST_MATCHES))
        yield from direct or (_solved(pattern, node, values) if solving and not top else ())


def _by_form(pattern: Node, node: Node, values: Values, solving: bool) -> Iterator[Values]:
    if isinstance(pattern, Named) and isinstance(node, Named) and pattern.definition == node.definition:
        own, orders = pattern.arguments, [node.arguments]
    elif isinstance(pattern, Named) or isinstance(node, Named):
        own, orders = (expanded(pattern),), [(expanded(node),)]
    elif (
        type(pattern) is type(node)
        and head(pattern) == head(node)
        and len(pattern.operands) == len(node.operands)
    ):
        own, orders = pattern.operands, [node.operands]
        orders += [node.operands[::-1]] * (head(node) in ("add", "mul", "min", "max"))
    else:
        return
    solving = solving or head(pattern) not in _ARITHMETIC
    for order in orders:
        found = [values]
        for inner, other in zip(own, order, strict=True):
            found = [
                more for each in found for more in _unified(inner, other, each, solving=solving, top=False)
            ]
        yield from found


def _solved(pattern: Node, node: Node, values: Values) -> Iterator[Values]:
    """Undo one operation, where only one of its operands has a free variable."""
    if head(pattern) == "neg":
        yield from _unified(pattern.operands[0], -node, values, solving=True, top=False)
    elif head(pattern) in _ARITHMETIC and sum(bool(_free(each, values)) for each in pattern.operands) == 1:
        first = bool(_free(pattern.operands[0], values))
        other = substitute(pattern.operands[first], values)
        inverse = {"add": "sub", "sub": "add", "mul": "div", "div": "mul"}[head(pattern)]
        turned = not first and head(pattern) in ("sub", "div")
        rest = Apply(head(pattern), other, node) if turned else Apply(inverse, node, other)
        yield from _unified(pattern.operands[not first], rest, values, solving=True, top=False)


def _completions(lemma: Claim, goal: Claim, matched: Values) -> Iterator[Values]:
    """A variable that no match gave a value takes that of the same name, or another of the goal's quantities."""
    atoms = list(dict.fromkeys([*goal.variables, *claim_atoms(goal).values()]))
    left = [each for each in lemma.variables if each not in matched]
    choices = (
        sorted((a for a in atoms if a.vector == each.vector), key=lambda a: str(a) != each.name)
        for each in left
    )
    for chosen in product(*choices):
        if len(set(chosen)) == len(chosen):
            yield {**matched, **dict(zip(left, chosen, strict=True))}


def _ways(lemma: Claim, goal: Claim, values: Values) -> list[str]:
    """As it is, or summed, where it speaks of one symbol or one step and the goal does not."""
    if any(value.vector and not variable.vector for variable, value in values.items()):
        return [OVER_SYMBOLS.over]
    of_a_step = lemma.pointwise or any(value.levels for value in values.values())
    return [each.over for each in theory_of(goal).sums] if of_a_step and not goal.pointwise else [""]


def _may_apply(use: Use, goal: Claim) -> bool:
    """Unless each sample fails one of its conditions."""
    scalars = (each for each in instance(use)[0] if not (each.lhs.vector or each.rhs.vector))
    outcomes = ((samples(goal).outcomes(each), each.accepted) for each in scalars)
    return not any(len(found) and not (found & accepted).any() for found, accepted in outcomes)
