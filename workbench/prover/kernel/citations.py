"""The facts that a step may use: its hypotheses, and cited claims at some values, perhaps summed."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from workbench import theories
from workbench.claims import (
    INFINITY,
    VECTORS,
    Aggregate,
    Claim,
    Distribution,
    Link,
    Node,
    Variable,
    as_node,
    head,
    link,
    sides_of,
    substitute,
    walk,
)
from workbench.prover.kernel.cases import PLUS_INFINITY, kinds
from workbench.prover.kernel.fragment import (
    REDUCTIONS,
    conditions,
    entry_ranges,
    everywhere,
    has_levels,
    is_measure,
    listed_values,
    require_understood,
    single_conditions,
    theory_of,
)
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.scope import Fact, Scope, extreme_facts
from workbench.prover.kernel.signs import AT_LEAST
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.kernel.sums import as_sum, is_common, needs_truth, over_models
from workbench.prover.kernel.wholeness import is_whole
from workbench.theories import OVER_SYMBOLS, Summation

TAIL = "tail"
"""A sum over symbols that keeps one symbol's term apart, and drops the others as non-negative."""


def ways(settings: Iterable[str] = theories.SETTINGS) -> dict[str, Summation]:
    """The sums that a citation may be `over` in these settings, by name."""
    own = {each.over: each for setting in settings for each in theories.theory(setting).summations}
    return {OVER_SYMBOLS.over: OVER_SYMBOLS, TAIL: OVER_SYMBOLS, **own}


def way(over: str) -> Summation:
    return ways((*theories.SETTINGS, *theories.owners(over)))[over]


def assumptions(claim: Claim) -> list[Fact]:
    return list(map(Fact, conditions(claim)))


def premises(step: Inference, obligations: Obligations, known: Iterable[Fact] = ()) -> list[Fact]:
    """The hypotheses, the cuts, what the rule already knows, and what the citations give."""
    # A cut is the condition of a trivial fact, so its only effect is to split the case.
    cuts = [Fact(as_node(0) <= 0, (cut >= 0,)) for cut in step.cuts]
    cited = [fact for use in step.uses for fact in facts_of(use, step.claim, obligations)]
    return [*assumptions(step.claim), *cuts, *known, *cited]


def facts_of(use: Use, claim: Claim, obligations: Obligations) -> list[Fact]:
    """What a citation gives. Conditions that vary under its sum are shown here, and the others stay attached."""
    if use.claim.setting not in (VECTORS, claim.setting) or use.over not in ("", *ways([claim.setting])):
        raise Unproved("a claim that it cites is about another setting")
    if use.claim.setting != VECTORS and not theory_of(claim).widened <= theory_of(use.claim).widened:
        raise Unproved("a claim that it cites was proved for a narrower range")
    needed, links = instance(use)
    throughout = bool(use.over) and way(use.over) is not OVER_SYMBOLS
    models = theory_of(claim).models
    of_models = models is not None and use.over == models.average.over
    if of_models:
        require_common(claim, claim.conditions)
    varying = [
        each
        for each in needed
        if _is_vector(each) or (throughout and has_levels(each)) or (of_models and not is_common(each))
    ]
    fixed = tuple(each for each in needed if each not in varying)
    given = everywhere(claim) if throughout else conditions(claim)
    if throughout and not theory_of(claim).stops:
        given += way(use.over).at_terms
    for goal in varying:
        _show_everywhere(goal, [*given, *fixed], obligations)
    if not use.over:
        return [Fact(each, fixed) for each in links]
    if any(_is_vector(each) == throughout for each in links):
        raise Unproved("an inequality is summed over symbols exactly when it is between vectors")
    return [Fact(each, fixed, weak=True) for each in stated(use)]


def require_common(claim: Claim, links: Iterable[Link]) -> None:
    """Raise Unproved unless another model can be taken as the truth, with no change to these links."""
    if theory_of(claim).widened or not all(map(is_common, links)):
        raise Unproved("to change the truth, a claim must assume nothing of it, and widen nothing")


@lru_cache(maxsize=4096)
def stated(use: Use) -> tuple[Link, ...]:
    """What the use gives, where its conditions hold."""
    links = instance(use)[1]
    return tuple(_summed(each, use.over) for each in links) if use.over else links


def _is_vector(each: Link) -> bool:
    return bool(each.lhs.vector or each.rhs.vector)


@lru_cache(maxsize=4096)
def instance(use: Use) -> tuple[tuple[Link, ...], tuple[Link, ...]]:
    """The conditions and the links of the cited claim, at the values. No condition of it may be dropped."""
    sides = sides_of((*use.claim.links, *use.claim.conditions))
    require_understood([*use.claim.variables, *sides, *use.values])
    values = dict(zip(use.claim.variables, use.values, strict=True))
    needed: list[Link] = []
    for variable, value in values.items():
        _refuse_capture(use.claim, variable, value)
        if isinstance(variable, Distribution):
            if not value.vector:
                raise Unproved(f"{variable} is a distribution, but {value} is a single number")
            needed += [] if is_measure(value) else [value >= 0]
            needed.append(link(OVER_SYMBOLS.of(value), "==", 1))
        else:
            require_kind(variable, value)
            if not isinstance(value, Variable) and value.rational is None:
                needed += [value < INFINITY, value > -INFINITY]
    needed += [substitute(each, values) for each in (*entry_ranges(use.claim), *single_conditions(use.claim))]
    return tuple(needed), tuple(substitute(each, values) for each in use.claim.links)


def require_kind(variable: Variable, value: Node) -> None:
    """What a range asks for besides its ends: a vector, a whole number, or one of a few numbers."""
    if variable.vector and not value.vector:
        raise Unproved(f"{variable} is a vector, but {value} is a single number")
    if allowed := {each.rational for each in listed_values(variable)}:
        if not {each.rational for each in listed_values(value) or [value]} <= allowed:
            raise Unproved(f"{value} need not be one of the values of {variable}")
    elif variable.whole and not is_whole(value):
        raise Unproved(f"{variable} is a whole number, but {value} need not be")


def _refuse_capture(claim: Claim, variable: Variable, value: Node) -> None:
    """Under a sum, a variable is the same for every term, so its value must be too."""
    for node in claim.nodes:
        across_symbols = head(node) in REDUCTIONS and not variable.vector
        captures = (across_symbols and value.vector) or (isinstance(node, Aggregate) and value.levels)
        captures = captures or (over_models(node) and needs_truth(value))
        if captures and variable in walk([node]):
            raise Unproved(f"{variable} stands under a sum, so it cannot take the value {value}")


def _summed(each: Link, over: str) -> Link:
    if each.rel_op == "!=":
        raise Unproved("a sum does not keep the relation !=")
    left, right = each.ascending

    def add_up(side: Node) -> Node:
        return (
            OVER_SYMBOLS.count * side if over == OVER_SYMBOLS.over and not side.vector else way(over).of(side)
        )

    if over == TAIL:
        return link(right - left, "<=", add_up(right - left))
    return link(add_up(left), "==" if each.rel_op == "==" else "<=", add_up(right))


def _show_everywhere(goal: Link, given: list[Link], obligations: Obligations) -> None:
    scope = obligations.scope
    try:
        Obligations(scope, 0).show(goal, map(Fact, scope.conditions))
    except Unproved:
        obligations.show(
            goal, [*map(Fact, given), *term_facts([goal, *given], scope, entries=_is_vector(goal))]
        )


def term_facts(links: Iterable[Link], scope: Scope, *, entries: bool) -> list[Fact]:
    """What the sums in these links say about one of their terms, and with `entries` about one symbol."""
    sides = sides_of(links)
    require_understood(sides)
    found = extreme_facts(sides) if entries else []

    def non_negative(node: Node) -> bool:
        return not kinds(scope, node) & ~(AT_LEAST | PLUS_INFINITY)

    for node in walk(sides):
        summation, summand = as_sum(node) or (None, node)
        if entries:
            found += map(Fact, scope.theory.entry_facts.get(node, ()))
        if entries and summation is OVER_SYMBOLS and non_negative(summand):
            found.append(Fact(summand <= node))
        # Every point has positive probability.
        if summation and summation.draw and not scope.theory.stops and non_negative(summand):
            found.append(Fact(link(summand, "==", 0), (link(node, "==", 0),)))
    return list(dict.fromkeys(found))
