"""A step's link, case by case as the kernel splits it, with a reason for each case that is no edge."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from workbench.claims import INFINITY, Apply, Link, Node, as_node, head, link, sides_of, substitute, walk
from workbench.prover.elaboration import scope_of
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.cases import Case, cases
from workbench.prover.kernel.citations import assumptions, facts_of
from workbench.prover.kernel.obligations import Obligations, failure_of
from workbench.prover.kernel.polynomials import Quotient, unknowns
from workbench.prover.kernel.rules import Algebra, Members
from workbench.prover.kernel.scope import Fact
from workbench.prover.kernel.steps import Inference
from workbench.prover.kernel.sums import as_sum
from workbench.prover.smt import FULL
from workbench.prover.tactics.forms import is_algebraic
from workbench.prover.wording.combinations import (
    CitedMargin,
    Combination,
    Signs,
    Source,
    combinations,
    evident_combination,
    harder_combination,
)
from workbench.prover.wording.formulas import balanced, factored, in_own_terms, size
from workbench.prover.wording.reasons import Derivation, Reason
from workbench.reals import EQUAL

_MOST_CASES, _LONGEST_REST = 6, 160


class ReadCase(NamedTuple):
    case: Case
    where: tuple[Link, ...]
    equalities: tuple[Link, ...]
    margin: Quotient | None
    cited: list[CitedMargin]
    given: list[Quotient]
    names: dict[Node, Node]
    """For a sum as the kernel writes it, the name that the step has for it."""
    applicable: Sequence[Source]
    is_plainly_true: bool

    def formula(self, value: Quotient) -> Node:
        sides = (side for fact in self.case.branch.facts for side in fact.link.args)
        return substitute(in_own_terms(self.case, value, sides, factored(self.case, value)), self.names)


def _margin(case: Case, each: Link) -> Quotient | None:
    left, right = map(case.value, each.args)
    if not (isinstance(left, Quotient) and isinstance(right, Quotient)):
        return None
    return case.reduced(left - right if each.rel_op in (">", ">=") else right - left)


@lru_cache(maxsize=64)
def cases_of(step: Inference, goal: Link) -> list[ReadCase]:
    scope, given = scope_of(step.claim), assumptions(step.claim)
    obligations = Obligations(scope, FULL if step.solver else 0)
    cited = [(use, fact) for use in step.uses for fact in facts_of(use, step.claim, obligations)]
    cuts = [Fact(as_node(0) <= 0, (cut >= 0,)) for cut in step.cuts]
    terms = step.rule.known(step.claim, obligations) if isinstance(step.rule, Algebra) else []
    if isinstance(step.rule, Members):
        terms = step.rule.known(step.claim, [*given, *(fact for _, fact in cited)], scope)
    facts = (*given, *cuts, *terms, *(fact for _, fact in cited))

    sides = sides_of((goal, *(fact.link for fact in facts)))
    names = {spelling(node): node for node in sorted(walk(sides), key=size, reverse=True)}

    def read(case: Case) -> ReadCase:
        own = _margin(case, goal)
        margins = [
            CitedMargin(use, value, fact.link.rel_op == "==")
            for use, fact in cited
            if all(map(case.holds, fact.conditions)) and (value := _margin(case, fact.link)) and value.top
        ]
        # A short hypothesis only gives a sign, which a reader sees.
        margins[:0] = [
            CitedMargin(fact.link, value, fact.link.rel_op == "==")
            for fact in (*given, *terms)
            if fact.link.rel_op != "!=" and not fact.conditions and (value := _margin(case, fact.link))
            if len(value.top) > (1 if fact in terms or step.rule is None else 2)
        ]
        applicable = [*(fact.link for fact in (*given, *terms))] + [
            use for use, fact in cited if all(map(case.holds, fact.conditions)) and _margin(case, fact.link)
        ]
        split = [fact.link for fact in case.branch.facts if fact not in facts]
        known = [value for each in (*(f.link for f in given), *split) if (value := _margin(case, each))]
        equalities = [each for each in split if each.rel_op == "=="] + [
            link(names[key], "==", value if isinstance(value, Node) else INFINITY if value > 0 else -INFINITY)
            for key, value in case.branch.values.items()
            if key in names and (isinstance(value, Node) or value)
        ]
        own_nodes = walk([*(each.node for each in case.unknowns.values()), *(each.lhs for each in split)])
        renamed = {node: names.get(spelling(node), node) for node in own_nodes if as_sum(node)}
        where, equal = (
            tuple(dict.fromkeys(balanced(substitute(each, renamed)) for each in links))
            for links in ([each for each in split if each.rel_op not in ("==", "!=")], equalities)
        )
        return ReadCase(
            case, where, equal, own, margins, known, renamed, applicable, failure_of(goal, case) is None
        )

    return list(cases(scope, facts, read))


def directly(step: Inference, goal: Link, *, hard: bool) -> Derivation | None:
    pieces = cases_of(step, goal)
    finite = [piece for piece in pieces if piece.margin is not None]
    fewest = min((len(piece.equalities) for piece in finite), default=0)
    main = [piece for piece in finite if len(piece.equalities) == fewest]
    if not main or len(main) > 2 * _MOST_CASES:
        return None
    reasons = []
    for piece in main:
        if (reason := _reason(piece, goal, hard=hard)) is None:
            return None
        reasons.append(reason._replace(where=_marking_out(piece, main)))
    if len({each[1:] for each in reasons}) == 1:
        reasons = [reasons[0]._replace(where=())]
    if len(reasons) > _MOST_CASES:
        return None
    common = {each for piece in main for each in piece.equalities}
    others = (piece for piece in pieces if not _is_covered(piece, reasons))
    edges = [each for piece, reason in zip(main, reasons, strict=False) for each in _vanishing(piece, reason)]
    for own in sorted(
        ([each for each in piece.equalities if each not in common] for piece in others), key=len
    ):
        edges += own[:1] if set(edges).isdisjoint(own) else []
    whole = all(piece in main or piece.is_plainly_true for piece in pieces)
    return Derivation(tuple(reasons), tuple(dict.fromkeys(edges)), is_whole=whole)


def _divisors(reason: Reason) -> list[Node]:
    nodes = walk(
        [reason.rest, *(factor for _, factor in reason.multiples)],
        lambda node: node.operands * isinstance(node, Apply),
    )
    return [node.operands[1] for node in nodes if head(node) == "div" and node.operands[1].rational is None]


def _is_covered(piece: ReadCase, reasons: Sequence[Reason]) -> bool:
    """Whether the one reason for the general case holds in this one too."""
    reason, *others = reasons
    applies = all(source in piece.applicable for source, _ in reason.multiples)
    return applies and piece.margin is not None and not others and not _divisors(reason)


def _vanishing(piece: ReadCase, reason: Reason) -> Iterator[Link]:
    """Where a rewriting divides by 0."""
    for divisor in _divisors(reason) if reason.rewritten else ():
        value = piece.case.value(divisor)
        if isinstance(value, Quotient) and piece.case.signs(value) & EQUAL:
            yield balanced(link(divisor, "==", 0))


def _marking_out(piece: ReadCase, others: Sequence[ReadCase]) -> tuple[Link, ...]:
    """Its conditions that set it apart from the other cases."""
    fixed = {each.lhs for each in piece.equalities}
    strict = [set(each.args) for each in piece.where if each.is_strict]
    own = [
        each
        for each in piece.where
        if each.lhs not in fixed and (each.is_strict or set(each.args) not in strict)
    ]
    rivals = {each for other in others for each in other.where} - set(piece.where)
    apart = [each for each in own if any(set(each.args) == set(rival.args) for rival in rivals)]
    values = [each for each in piece.equalities if any(each not in other.equalities for other in others)]
    return *sorted(values, key=str), *apart


def _reason(piece: ReadCase, goal: Link, *, hard: bool) -> Reason | None:
    assert piece.margin is not None
    signs = Signs(piece.case, piece.given)
    equation = goal.rel_op == "=="
    found = combinations(signs, piece.margin, [each for each in piece.cited if each.equation or not equation])

    def told(chosen: Combination, rest: Node | None = None, unseen: str = "") -> Reason:
        multiples = tuple((use, piece.formula(multiplier)) for use, multiplier in chosen.multiples)
        return Reason(
            (),
            multiples,
            piece.formula(chosen.rest) if rest is None else substitute(rest, piece.names),
            unseen,
        )

    if equation or goal.rel_op == "!=":
        return next((told(each) for each in found if equation and not each.rest.top), None)
    if evident := evident_combination(signs, found):
        return told(evident)
    if not hard or not (harder := harder_combination(signs, found)):
        return None
    if harder[1] is not None:
        return told(*harder)._replace(rewritten=True)
    single = all(len(unknowns(factor)) == 1 for factor in signs.hard_factors(harder[0].rest))
    method = "by counting real roots" if single else "case by case"
    if not all(is_algebraic(piece.case, factor) for factor in signs.hard_factors(harder[0].rest)):
        return None
    reason = told(harder[0], unseen=f"only the kernel has checked that, {method}")
    return reason if size(reason.rest) <= _LONGEST_REST else None
