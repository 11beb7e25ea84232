"""Why a link follows from a step's hypotheses and citations: directly, or after a move such as squaring."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import product

from workbench.check.sentences import say, series
from workbench.claims import Apply, Link, Node, as_node, head, link, substitute
from workbench.errors import InputError, OutOfWork
from workbench.prover.elaboration import MOST_SQUARINGS
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.citations import stated
from workbench.prover.kernel.differentiation import depends, margin
from workbench.prover.kernel.polynomials import Quotient, Unproved
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.kernel.terms import added, signed_terms
from workbench.prover.wording.combinations import Signs
from workbench.prover.wording.formulas import balanced, factors_of, fraction, size, tidy, with_names
from workbench.prover.wording.reasons import Derivation, Reason, inline_or_shown
from workbench.prover.wording.splitting import cases_of, directly
from workbench.reals import EQUAL
from workbench.work import work_limit

_MOST_WORK = 10_000


@lru_cache(maxsize=1024)
def derivation(step: Inference, goal: Link) -> Derivation | None:
    """None where no short one is found."""
    with suppress(Unproved, InputError, OutOfWork), work_limit(_MOST_WORK):
        return next(filter(None, _derivations(step, goal)), None)
    return None


def _derivations(step: Inference, goal: Link) -> Iterator[Derivation | None]:
    """The plainest kinds first."""

    def shortest(*found: Derivation | None) -> Derivation | None:
        return min(filter(None, found), key=_length, default=None)

    uncut = replace(step, cuts=())
    yield shortest(directly(uncut, goal, hard=False), _by_monotonicity(uncut, goal))
    yield directly(step, goal, hard=False) if step.cuts else None
    yield _by_squaring(uncut, goal)
    yield _by_corners(uncut, goal, hard=False)
    yield shortest(directly(uncut, goal, hard=True), _by_identity(uncut, goal))
    yield directly(step, goal, hard=True) if step.cuts else None


def _length(found: Derivation) -> int:
    terms = (
        size(each.rest) + sum(3 + size(factor) for _, factor in each.multiples) for each in found.reasons
    )
    return sum(terms) + 2 * len(found.moves)


def _by_identity(step: Inference, goal: Link) -> Derivation | None:
    """From the certificate's sum of squares, where that is a plain multiple of the margin."""
    if len(step.squares) != 1 or head(step.squares[0]) != "sub":
        return None
    (terms, multiple), (piece, *others) = step.squares[0].operands, cases_of(step, goal)
    value = piece.case.value(multiple)
    if others or piece.margin is None or not piece.margin.top or not isinstance(value, Quotient):
        return None
    factor = value / piece.margin
    if not Signs(piece.case, piece.given).is_evident(factor) or piece.case.signs(factor) & EQUAL:
        return None
    moves = () if factor.rational == 1 else (say("multiply both sides by {}", piece.formula(factor)),)
    return Derivation((Reason((), (), tidy(with_names(terms, step)), rewritten=True),), (), moves)


def _by_monotonicity(step: Inference, goal: Link) -> Derivation | None:
    """Take logs or exponentials of both sides, where that leaves just a citation or a plain sign."""
    if goal.rel_op not in ("<=", ">=", "<", ">"):
        return None
    for name, inverse in (("ln", "exp"), ("exp", "ln")):
        if name in map(head, goal.args):
            left, right = (
                side.operands[0] if head(side) == name else Apply(inverse, side) for side in goal.args
            )
            enough = link(left, goal.rel_op, right)
            found = directly(step, enough, hard=False)
            if found and all(each.rest.rational == 0 or not each.multiples for each in found.reasons):
                move = say(f"as {name} increases, it suffices that {{}}", inline_or_shown(tidy(enough)))
                return found._replace(moves=(move,))
    return None


def _squared(term: Node) -> Node:
    if head(term) == "div":
        return fraction(*([_squared(each)] for each in term.operands))
    parts = (each.operands[0] if head(each) == "sqrt" else each**2 for each in factors_of(term))
    return fraction(parts)


def _has_root(term: Node) -> bool:
    inner = term.operands[0] if head(term) == "div" else term
    return any(head(each) == "sqrt" for each in factors_of(inner))


def _by_squaring(step: Inference, goal: Link, times: int = MOST_SQUARINGS) -> Derivation | None:
    """A root is at least the other terms if its square is, and at most their sum if that is not negative."""
    if goal.rel_op in ("==", "!=") or not times:
        return None
    terms = list(signed_terms(margin(goal)))
    relation = "<" if goal.is_strict else "<="
    for place, (sign, term) in sorted(enumerate(terms), key=lambda each: (each[1][0], -size(each[1][1]))):
        if not _has_root(term):
            continue
        other = _gathered([(-sign * s, each) for s, each in terms[:place] + terms[place + 1 :]])
        if directly(step, (term if sign > 0 else other) >= 0, hard=False) is None:
            continue
        pair = _squared(other), _squared(term)
        enough = link(pair[sign < 0], relation, pair[sign > 0])
        moves = [say("by squaring, it suffices that {}", inline_or_shown(enough))]
        found = directly(step, enough, hard=False) or directly(step, enough, hard=True)
        is_seen = found and not any(each.unseen for each in found.reasons)
        cancelled = None if is_seen or relation == "<" else _cancelled(step, enough)
        if cancelled and (again := _by_squaring(step, cancelled[1], times - 1)):
            moves.append(say("cancelling {} leaves {}", cancelled[0], inline_or_shown(cancelled[1])))
            found = again
        if found:
            if found.is_multiple and not _is_cited_as_it_stands(found, enough):
                moves.append(say("multiply out"))
            return found._replace(moves=(*moves, *found.moves))
    return None


def _is_cited_as_it_stands(found: Derivation, goal: Link) -> bool:
    """Or as a multiple, for which a reader multiplies out anyway."""
    ((use, factor),) = found.reasons[0].multiples
    sides = {spelling(side) for each in stated(use) for side in each.args} if isinstance(use, Use) else set()
    return factor.rational != 1 or sides >= set(map(spelling, goal.args))


def _cancelled(step: Inference, goal: Link) -> tuple[Node, Link] | None:
    """The factors of the margin that are plainly not negative, and the link that says so of the other one."""
    piece = min(cases_of(step, goal), key=lambda each: (each.margin is None, len(each.equalities)))
    signs = Signs(piece.case, piece.given)
    if piece.margin is None or len(hard := signs.hard_factors(piece.margin)) != 1:
        return None
    for factor in map(Quotient.of, (hard[0], -hard[0])):
        if signs.is_evident(piece.margin / factor):
            return piece.formula(piece.margin / factor), balanced(piece.formula(factor) >= 0)
    return None


def _gathered(terms: Sequence[tuple[int, Node]]) -> Node:
    """The sum, with equal terms collected."""
    counts: dict[Node, Node] = {}
    for sign, term in terms:
        numbers = [each for each in factors_of(term) if each.rational is not None]
        key = fraction(each for each in factors_of(term) if each.rational is None)
        counts[key] = counts.get(key, as_node(0)) + fraction([as_node(sign), *numbers])
    kept = (fraction([count, key]) for key, count in counts.items() if count.rational)
    return added(next(signed_terms(each)) if head(each) == "neg" else (1, each) for each in kept)


def _by_corners(step: Inference, goal: Link, *, hard: bool) -> Derivation | None:
    """A margin that is affine in a variable is least at an end of its range."""
    if goal.rel_op not in ("<=", ">=") or not (pieces := [p for p in cases_of(step, goal) if p.margin]):
        return None
    elsewhere = [
        *(v for use in step.uses for v in use.values),
        *(s for h in step.claim.hypotheses for s in h.sides),
    ]
    affine = [
        real
        for real in step.claim.reals
        if real.low.rational is not None
        and real.high.rational is not None
        and not any(depends(each, real) for each in elsewhere)
        and _degree(margin(goal), real) == 1
    ][:2]
    reasons: list[Reason] = []
    edges: list[Link] = []
    for corner in product(*((real.low, real.high) for real in affine)) if affine else ():
        values = dict(zip(affine, corner, strict=True))
        if not (found := directly(step, substitute(goal, values), hard=hard)):
            return None
        edges += found.edges
        at = tuple(link(real, "==", value) for real, value in values.items())
        reasons += [each._replace(where=(*at, *each.where)) for each in found.reasons]
    move = say("both sides are affine in {}, so the ends of the range suffice", series(affine))
    return Derivation(tuple(reasons), tuple(dict.fromkeys(edges)), (move,)) if reasons and pieces else None


def _degree(node: Node, variable: Node) -> int:
    """In the variable, as it is written. What is no polynomial counts as 2."""
    if not depends(node, variable) or node == variable:
        return int(node == variable)
    degrees = [_degree(each, variable) for each in node.operands]
    if head(node) in ("add", "sub", "neg"):
        return max(degrees)
    return sum(degrees) if head(node) == "mul" or (head(node) == "div" and not degrees[1]) else 2
