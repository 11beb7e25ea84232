"""Steps about normalised weights, and about the logs of sums."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from workbench.claims import (
    ALPHABET_SIZE,
    Apply,
    ArrayOf,
    Distribution,
    Interval,
    Link,
    Named,
    Node,
    Variable,
    as_node,
    expanded,
    head,
    link,
    sides_of,
    substitute,
    variable,
    walk,
)
from workbench.claims.ranges import entry_range
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.citations import TAIL
from workbench.prover.kernel.fragment import EXTREMES
from workbench.prover.kernel.rules.induction import InductionGoal
from workbench.prover.kernel.steps import Use
from workbench.prover.naming import fresh
from workbench.prover.tactics.candidates import cite, subgoal
from workbench.prover.tactics.forms import simplified
from workbench.prover.tactics.induction.expressions import FreeClaim, cited, variables_in, without_zeros
from workbench.theories import OVER_SYMBOLS

_TANGENT, _SUMMED = "log below its tangent", OVER_SYMBOLS.over


def normalised(nodes: Iterable[Node]) -> list[Node]:
    """Each v that is divided by sum(v) among these expressions."""
    quotients = (node.operands for node in nodes if head(node) == "div")
    return list(dict.fromkeys(v for v, total in quotients if v.vector and total == Apply("sum", v)))


def _logged_sums(nodes: Iterable[Node]) -> list[Node]:
    return [n.operands[0] for n in walk(nodes) if head(n) == "ln" and head(n.operands[0]) == "sum"]


def _with_logs_apart(statement: Link) -> Link:
    """With ln(x) - ln(sum(v)) for the log of one share."""
    logs = (node for node in walk(statement.args) if head(node) == "ln" and not node.vector)
    shares = {node: node.operands[0].operands for node in logs if head(node.operands[0]) == "div"}
    apart = {
        node: Apply("ln", x) - Apply("ln", total)
        for node, (x, total) in shares.items()
        if head(total) == "sum"
    }
    return substitute(statement, apart)


def by_weights(goal: InductionGoal, statement: Link) -> Iterator[list[Use]]:
    """The weights w are multiplied by some r. With p = w/sum(w), the log of their sum grows by ln(sum(p*r))."""
    statement = _with_logs_apart(statement)
    units = [
        each.lhs.operands[0] for each in goal.free.facts if head(each.lhs) == "sum" and each.rhs.rational == 1
    ]
    for weights in (*units, *normalised(walk(statement.args))):
        total = Apply("sum", weights)
        shares = weights if weights in units else weights / total
        p = Distribution(fresh("p", goal.free.frame(statement.args)))
        named = [n for n in walk(statement.args) if isinstance(n, Named) and n.meaning == shares]
        for later in (each for each in _logged_sums(statement.args) if spelling(each) != spelling(total)):
            values = dict.fromkeys(_logged_sums(statement.args), as_node(1)) | dict.fromkeys(
                [*named, shares], p
            )
            ratio = _quotient(later.operands[0], weights, goal)
            for factor, bound in _by_hoeffding(goal, ratio, shares):
                yield [
                    *for_each_symbol(goal, link(weights * factor, "==", later.operands[0]), _SUMMED),
                    bound,
                ]
            equal = for_each_symbol(goal, link(weights * ratio, "==", later.operands[0]), _SUMMED)
            mean = Apply("sum", p * ratio)
            step = substitute(statement, values | {later: mean})
            tangent = cited(goal, cite(_TANGENT, "", {"t": Apply("sum", shares * ratio)}))
            for own, logs in ((substitute(step, {Apply("ln", mean): mean - 1}), [tangent]), (step, [])):
                claim = FreeClaim(goal, own, (), {p: shares})
                yield [*equal, *logs, claim.use(subgoal(claim.claim))]


def _quotient(top: Node, bottom: Node, goal: InductionGoal) -> Node:
    if head(top) == "mul" and bottom in top.operands:
        return top.operands[top.operands[0] == bottom]
    if head(top) == head(bottom) == "mul" and top.operands[0] == bottom.operands[0]:
        return _quotient(top.operands[1], bottom.operands[1], goal)
    for node in walk([top]) if head(top) in ("exp", "pow") else ():
        if head(node) == "add" and spelling(substitute(top, {node: node.operands[0]})) == spelling(bottom):
            return substitute(top, {node: node.operands[1]})
    return simplified(top / bottom, goal.free.frame([top, bottom]))


def _by_hoeffding(goal: InductionGoal, ratio: Node, shares: Node) -> Iterator[tuple[Node, Use]]:
    """Where the ratio is exponential in one bounded vector: the form of it that the lemma speaks of, and the lemma."""
    vectors = [each for each in variables_in([ratio]) if each.vector]
    if len(vectors) == 1 and isinstance(vectors[0].range, ArrayOf) and head(ratio) in ("exp", "pow"):
        x, (low, *_, high) = vectors[0], entry_range(vectors[0]).nodes
        slope = substitute(ratio.operands[-1], {x: high - low})
        rate = without_zeros(slope if head(ratio) == "exp" else slope * Apply("ln", ratio.operands[0]))
        scaled = without_zeros((x - low) / (high - low))
        factor = without_zeros(substitute(ratio, {x: low}) * Apply("exp", rate * scaled))
        yield factor, cited(goal, cite("Hoeffding's lemma", "", {"p": shares, "x": scaled, "s": rate}))


def for_each_symbol(goal: InductionGoal, each: Link, over: str = "") -> list[Use]:
    """A link between vectors, cited as a claim about one entry of each. No citation if it says nothing."""
    if spelling(each.lhs) == spelling(each.rhs):
        return []
    frame = goal.free.frame(each.args)
    entries = {
        v: variable(
            fresh(f"{v.name}_i", frame),
            Interval(0, 1, "[]") if isinstance(v, Distribution) else entry_range(v),
        )
        for v in variables_in(each.args)
        if v.vector
    }
    own = FreeClaim(goal, substitute(each, entries), (), {entry: v for v, entry in entries.items()})
    return [own.use(subgoal(own.claim), over)]


def by_entries(goal: InductionGoal, statement: Link) -> Iterator[list[Use]]:
    """A step between vectors, as one for their entries and one for the single numbers added to them."""
    fixed = (node for node in walk(statement.args) if head(node) == "ln" and not _changes(goal, node))
    # A term such as ln(1/w) for the initial weights is the same on both sides.
    statement = substitute(statement, {node: as_node(0) for node in fixed if node.vector})
    entrywise, single = (
        without_zeros(a) <= without_zeros(b) for a, b in zip(*map(_parts, statement.ascending), strict=True)
    )
    own = for_each_symbol(goal, entrywise)
    yield own
    yield from ([*own, *uses] for uses in by_weights(goal, single))


def _changes(goal: InductionGoal, node: Node) -> bool:
    """Whether an expression in the free variables is another in each round."""
    terms = (goal.free.terms.get(each, each) for each in variables_in([node]))
    return any(not isinstance(each, Variable) or each in goal.free.counters for each in terms)


def _parts(node: Node) -> tuple[Node, Node]:
    """A vector and a single number that add up to it."""
    if not node.vector:
        return as_node(0), node
    node = expanded(node)
    if head(node) in ("add", "sub", "neg"):
        vector, single = (Apply(node.head, *each) for each in zip(*map(_parts, node.operands), strict=True))
    elif head(node) in ("mul", "div") and not node.operands[1].vector:
        vector, single = (Apply(node.head, each, node.operands[1]) for each in _parts(node.operands[0]))
    elif head(node) == "mul" and not node.operands[0].vector:
        vector, single = (Apply("mul", node.operands[0], each) for each in _parts(node.operands[1]))
    elif (
        head(node) == "ln"
        and head(inner := expanded(node.operands[0])) == "div"
        and not inner.operands[1].vector
    ):
        return Apply("ln", inner.operands[0]), Apply("neg", Apply("ln", inner.operands[1]))
    else:
        return node, as_node(0)
    return vector, single


def terms_below_sums(goal: InductionGoal) -> list[Use]:
    """The log of one term is at most that of the sum."""
    sides = sides_of(goal.free.facts)
    totals = [*_logged_sums(sides), *(Apply("sum", each) for each in normalised(walk(sides)))]
    return [
        cited(goal, cite("log of a term", "", {"y": each.operands[0], "z": each}))
        for each in dict.fromkeys(totals)
        if _changes(goal, each)
    ]


def entries_below_sums(goal: InductionGoal) -> list[Use]:
    """The same for an entry that an index names, of which only its place below the largest is known."""
    parts = set(walk(sides_of(goal.free.facts)))
    return [
        cited(goal, cite("log of a term below the largest", "", {"v": each.rhs.operands[0], "y": each.lhs}))
        for each in goal.free.facts
        if head(each.rhs) == "greatest" and Apply("sum", *each.rhs.operands) in parts
    ]


def equal_shares(goal: InductionGoal) -> list[Use]:
    """Where a hypothesis such as max(w) == 1/K says that shares are equal: the log of each is at least -ln(N)."""
    uses = []
    for extreme in (side for side in sides_of(goal.free.facts) if head(side) in EXTREMES):
        if normalised([expanded(shares := extreme.operands[0])]):
            uses += [cite("one entry below a bound", TAIL, {"y": shares, "z": extreme})] * (
                extreme.head == "greatest"
            )
            uses += [cite(_TANGENT, "", {"t": as_node(1) / (ALPHABET_SIZE * shares)})]
    return [cited(goal, use) for use in uses]
