"""The step of an induction without its running totals: the margin of the invariant never falls."""

from __future__ import annotations

from collections.abc import Iterable

from workbench.claims import (
    Apply,
    Binder,
    Link,
    Listed,
    Node,
    Variable,
    as_node,
    expanded,
    link,
    on_sides,
    sides_of,
    substitute,
    walk,
)
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.rules.induction import InductionGoal
from workbench.prover.kernel.terms import Signed, signed_sum, signed_terms
from workbench.prover.tactics.forms import simplified
from workbench.prover.tactics.induction.expressions import FreeClaim, variables_in, without_zeros


def hypothesis(goal: InductionGoal) -> Link:
    """The invariant that a step is to show, one round earlier."""
    k = goal.free.counters[0]
    return on_sides(substitute(goal.links[0], {k: k - 1}), goal.free)


def running_totals(goal: InductionGoal, nodes: Iterable[Node]) -> list[Variable]:
    """The sums in the state that these expressions only add, each times a constant."""
    nodes, changing = list(nodes), {*goal.free.terms, *goal.free.counters}

    def only_added(node: Node, total: Variable) -> bool:
        if node == total or total not in walk([node]):
            return True
        if not isinstance(node, Apply) or node.head not in ("add", "sub", "neg", "mul", "div"):
            return False
        if node.head in ("mul", "div"):
            first, last = node.operands
            factor = first if node.head == "mul" and total not in walk([first]) else last
            same = {each for each, term in goal.free.terms.items() if term == goal.free.terms[total]} - {
                total
            }
            if not (changing - same).isdisjoint(walk([factor])):
                return False
        return all(only_added(each, total) for each in node.operands)

    sums = (v for v, term in goal.free.terms.items() if _is_sum(term) and not isinstance(v.range, Listed))
    return [total for total in sums if not total.vector and all(only_added(node, total) for node in nodes)]


def _is_sum(term: Node) -> bool:
    return isinstance(inner := expanded(term), Binder) and inner.head == "sum"


def other_facts(goal: InductionGoal, statement: Link) -> list[Link]:
    """Those that say nothing of the state that the statement has left out."""
    state = {each for each, term in goal.free.terms.items() if _is_sum(term)}
    absent = state.difference(variables_in(statement.args))
    return [
        each for each in goal.free.facts if each != hypothesis(goal) and absent.isdisjoint(walk(each.args))
    ]


def increment(goal: InductionGoal) -> Link:
    """That the smaller side of the invariant grows no more than the larger."""
    now, before = goal.free_links[0], hypothesis(goal)
    totals = running_totals(goal, sides_of([now, before]))
    divisors = (
        v for v, term in goal.free.terms.items() if term in [goal.free.terms[each] for each in totals]
    )
    values = dict.fromkeys(divisors, as_node(1)) | dict.fromkeys(totals, as_node(0))
    (small, large), (was_small, was_large) = (
        [without_zeros(substitute(side, values)) for side in each.ascending] for each in (now, before)
    )
    left, right = (
        [*signed_terms(small), *signed_terms(was_large)],
        [*signed_terms(large), *signed_terms(was_small)],
    )
    for sign, term in list(left):
        if twin := next(
            (each for each in right if each[0] == sign and spelling(each[1]) == spelling(term)), None
        ):
            left.remove((sign, term))
            right.remove(twin)
    left, right = _without_count(goal, left, right)
    return link(
        signed_sum(
            (1, term) for side, wanted in ((left, 1), (right, -1)) for sign, term in side if sign == wanted
        ),
        "==" if now.rel_op == "==" else "<=",
        signed_sum(
            (1, term) for side, wanted in ((right, 1), (left, -1)) for sign, term in side if sign == wanted
        ),
    )


def _without_count(
    goal: InductionGoal, left: list[Signed], right: list[Signed]
) -> tuple[list[Signed], list[Signed]]:
    """With c for c*k - c*(k - 1)."""
    k = goal.free.counters[0]

    def is_linear(node: Node) -> bool:
        if node == k or k not in walk([node]):
            return goal.free.terms.keys().isdisjoint(walk([node]))
        head = getattr(node, "head", "")
        divides = head == "div" and k not in walk(node.operands[1:])
        return (divides or head in ("add", "sub", "neg", "mul")) and all(map(is_linear, node.operands))

    counted = [
        [each for each in side if k in walk(each[1:]) and is_linear(each[1])] for side in (left, right)
    ]
    if not any(counted):
        return left, right
    gap = signed_sum(counted[1]) - signed_sum(counted[0])
    rest = simplified(gap, goal.free.frame([gap]))
    if k in walk([rest]):
        return left, right
    kept = [
        [each for each in side if each not in own] for side, own in zip((left, right), counted, strict=True)
    ]
    return kept[0], [*kept[1], *signed_terms(rest)]


def at_its_bound(goal: InductionGoal) -> Link | None:
    """The step where the last round met its invariant with equality, if that gives one variable its value."""
    before = hypothesis(goal)
    for side, other in (before.args, before.args[::-1]):
        if side in goal.free.terms and side not in walk([other]):
            return substitute(goal.free_links[0], {side: other})
    return None


def increment_claim(goal: InductionGoal, also: Iterable[Node] = ()) -> FreeClaim:
    statement = increment(goal)
    return FreeClaim(goal, statement, other_facts(goal, statement), also=also)
