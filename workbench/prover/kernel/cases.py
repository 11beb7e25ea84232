"""Expressions evaluated for all points at once, split into cases wherever the rules for values branch.

A vector stands for its entry at one symbol, and a step quantity for its value at one point.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce

from flint import fmpq

from workbench.claims import (
    INFIMUM,
    PI,
    Aggregate,
    Apply,
    Constant,
    Distribution,
    Indicator,
    Link,
    Named,
    Node,
    Quantity,
    Variable,
    as_node,
    on_sides,
    walk,
)
from workbench.prover.kernel.branches import Branch, BranchField, Outcome, branches
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.field import ATOM, CONSTANT, Choice, Split, Unknown
from workbench.prover.kernel.fragment import (
    REDUCTIONS,
    is_measure,
    is_proper,
    is_vector_variable,
    listed_values,
    require_understood,
)
from workbench.prover.kernel.functions import Value, undefined
from workbench.prover.kernel.polynomials import ONE, ZERO, Quotient, Unproved
from workbench.prover.kernel.scope import Fact, Scope, extreme_facts
from workbench.prover.kernel.signs import (
    ANY,
    AT_LEAST,
    AT_MOST,
    SIGNS,
    Impossible,
)
from workbench.prover.kernel.sums import Term, as_sum, at_outcome, is_common, over_models, picked, terms
from workbench.reals import EQUAL, GREATER, LESS, UNDEFINED, Ball
from workbench.reals.infinity import order
from workbench.theories import OVER_SYMBOLS, Summation
from workbench.theories.theory import Draw
from workbench.work import remembered, spend

# With the three signs and UNDEFINED, these make up the kinds of value that an expression can have.
PLUS_INFINITY, MINUS_INFINITY = 16, 32
_SPECIAL = {PLUS_INFINITY: math.inf, MINUS_INFINITY: -math.inf, UNDEFINED: math.nan}
_UNIT_RANGE = (0, AT_LEAST), (1, AT_MOST)


def cases(scope: Scope, facts: tuple[Fact, ...], read: Callable[[Case], Outcome]) -> Iterator[Outcome]:
    """What `read` finds in each case. Every point at which the facts are true lies in some case."""
    return branches(Case, scope, facts, read)


@remembered
def kinds(scope: Scope, node: Node, *where: Link) -> int:
    """The kinds of value that an expression can have, at any symbol and point where these links hold."""
    names = {each for each in walk([node]) if isinstance(each, Variable | Quantity)}
    related = (each for each in scope.conditions if not names.isdisjoint(walk(each.args)))
    return _kinds(scope._replace(conditions=tuple(related)), node, where)


@remembered
def _kinds(scope: Scope, node: Node, where: tuple[Link, ...]) -> int:
    def kind(case: Case) -> int:
        value = case.value(node)
        if isinstance(value, Quotient):
            return case.signs(value)
        return UNDEFINED if undefined(value) else PLUS_INFINITY if value > 0 else MINUS_INFINITY

    facts = [
        *map(Fact, (*where, *scope.conditions)),
        *extreme_facts([s for each in scope.conditions for s in each.args]),
    ]
    found = reduce(int.__or__, cases(scope, tuple(facts), kind), 0)
    linked = [Fact(each) for part in walk([node]) for each in scope.theory.entry_facts.get(part, ())]
    if linked and found & ~ANY:
        return reduce(int.__or__, cases(scope, (*facts, *linked), kind), 0)
    return found


class Case(BranchField):
    """A set of points on which each expression is infinite, undefined, or one quotient of polynomials."""

    def __init__(self, scope: Scope, branch: Branch) -> None:
        super().__init__(scope, branch)
        self._values: dict[Node, Value] = {}
        self._atoms: dict[str, Value] = {}

    def holds(self, link: Link) -> bool:
        return self.compare(self.value(link.lhs), self.value(link.rhs), link.accepted)

    def take(self, fact: Fact) -> None:
        if not all(map(self.holds, fact.conditions)):
            return
        left, right = self.value(fact.link.lhs), self.value(fact.link.rhs)
        if isinstance(left, Quotient) and isinstance(right, Quotient):
            self.assume(self.reduced(left - right), fact.link.accepted)
        elif not (fact.weak if undefined(left, right) else order(left, right) & fact.link.accepted):
            raise Impossible

    def value(self, node: Node) -> Value:
        found = self._values.get(node)
        if found is None:
            require_understood([node])
            found = self._values[node] = self._evaluated(node)
        return found

    def _evaluated(self, node: Node) -> Value:
        if node.rational is not None:
            return Quotient.constant(fmpq(node.rational.numerator, node.rational.denominator))
        if isinstance(node, Named):
            return self.value(node.meaning)
        if isinstance(node, Constant):
            return self._pi() if node == PI else math.inf
        if isinstance(node, Indicator):
            if undefined(*map(self.value, node.operands)):
                return math.nan
            return ONE if all(map(self.holds, node.links)) else ZERO
        if over_models(node) and self.scope.theory.widened:
            return self._atom(node, (), sum(_SPECIAL))
        if parts := as_sum(node):
            return self._summed(*parts)
        if isinstance(node, Aggregate):
            unknown = node.operator == INFIMUM or self.scope.theory.stops
            found = ANY | sum(_SPECIAL) if unknown else self._kinds_of_terms(node)
            return self._atom(node, ((0, found & ANY or ANY),), found & ~ANY)
        if isinstance(node, Apply):
            if node.head in REDUCTIONS:
                return self._extreme(node)
            spend(1)
            return self.apply(node.head, *map(self.value, node.operands))
        if listed_values(node) and spelling(node) not in self.branch.values:
            raise Split(*(Choice(values={spelling(node): each}) for each in listed_values(node)))
        if is_vector_variable(node):
            self._values[node] = entry = self._atom(node, ())
            for end in node.range.conditions(node):
                self.take(Fact(end))
            return entry
        if not isinstance(node, Quantity):
            # A real's range is among its claim's conditions.
            return self._atom(node, _UNIT_RANGE if isinstance(node, Distribution) else ())
        if node not in self.scope.theory.ranges:
            raise Unproved(f"{node} belongs to another setting")
        return self._atom(node, [(end, SIGNS[relation]) for relation, end in self.scope.theory.ranges[node]])

    def _pi(self) -> Value:
        value, _ = self.unknown(Unknown(CONSTANT, PI, PI))
        self.enclose(value, ONE, lambda _: Ball.pi())
        return value

    def _atom(self, node: Node, limits: Sequence[tuple[int, int]], special: int = 0) -> Value:
        """An unknown, whose difference from each limit has the signs given with it.

        In cases of their own, it takes the special values that it may have.
        """
        key = spelling(node)
        if key in self._atoms:
            return self._atoms[key]
        chosen = self.branch.values.get(key)
        if chosen is None and special:
            values = [0.0, *(value for kind, value in _SPECIAL.items() if kind & special)]
            raise Split(*(Choice(values={key: value}) for value in values))
        if isinstance(chosen, Node):
            value = self.value(chosen)
        elif chosen:
            value = chosen
        else:
            degree = self.degrees.get(key, 1)
            root, _ = self.unknown(Unknown(ATOM, key, node, degree))
            self.assume(root, ANY if degree == 1 else AT_LEAST)
            value = root**degree
        if isinstance(value, Quotient):
            for end, signs in limits:
                self.assume(value - Quotient.constant(end), signs)
        self._atoms[key] = value
        return value

    def _extreme(self, node: Apply) -> Value:
        vector = node.operands[0]
        if is_measure(vector):
            attained = node.head == "greatest" and is_proper(vector, self.scope.theory)
            return self._atom(node, ((0, GREATER if attained else AT_LEAST), (1, AT_MOST)))
        found = kinds(self.scope, vector)
        positive = node.head == "greatest" and not found & MINUS_INFINITY and self._positive_somewhere(vector)
        return self._atom(node, ((0, GREATER if positive else found & ANY or ANY),), found & ~ANY)

    def _summed(self, summation: Summation, summand: Node) -> Value:
        theory = self.scope.theory
        if theory.stops and summation is not OVER_SYMBOLS:
            # A sequence that stops has no next symbol, and no fact about points applies to it.
            outcomes = {each.draw.outcome for each in theory.sums if each.draw}
            if summation.whole_sequences or not outcomes.isdisjoint(walk([summand])):
                raise Unproved("where a sequence may stop, the prover knows no lemma about whole sequences")
        parts = terms(summation, summand)
        scales = [self._scale(term) for term in parts]
        if any(isinstance(scale, float) for scale in scales):
            return self._sum(Term(summation, summand))
        return reduce(self.add, map(self.mul, scales, map(self._sum, parts)))

    def _scale(self, term: Term) -> Value:
        """A float where linearity may fail."""
        factors, divisors = (list(map(self.value, nodes)) for nodes in (term.factors, term.divisors))
        if any(isinstance(value, float) for value in (*factors, *divisors)):
            return math.nan
        scale: Value = Quotient.constant(term.sign)
        return reduce(self.div, divisors, reduce(self.mul, factors, scale))

    def _sum(self, term: Term) -> Value:
        summation, summand, theory = term.summation, term.summand, self.scope.theory
        if term.constant:
            if summation.draw and theory.stops:
                return self.mul(self._atom(summation.of(as_node(1)), ((0, AT_LEAST),)), self.value(summand))
            return self.mul(self.value(summation.count), self.value(summand))
        if summation is OVER_SYMBOLS and is_measure(summand):
            return ONE if is_proper(summand, theory) else self._atom(summation.of(summand), _UNIT_RANGE)
        draw = theory.dynamics.draw if theory.dynamics and not theory.stops else None
        if draw and summation is OVER_SYMBOLS and (vector := picked(draw, summand)) is not None:
            return self._at_outcome(draw, vector)
        found = self._kinds_of_terms(summation.of(summand), summand)
        if found & PLUS_INFINITY and found & MINUS_INFINITY:
            found |= UNDEFINED
        signs = (
            ANY
            if found & LESS and found & GREATER
            else found & ANY | (0 if summation is OVER_SYMBOLS else EQUAL)
        )
        if summation is OVER_SYMBOLS and signs == AT_LEAST and self._positive_somewhere(summand):
            signs = GREATER
        return self._atom(summation.of(summand), ((0, signs),), found & ~ANY)

    def _kinds_of_terms(self, gathered: Node, term: Node | None = None) -> int:
        """What is given of the truth need not hold of the other models."""
        scope = self.scope
        if over_models(gathered):
            scope = scope._replace(conditions=tuple(filter(is_common, scope.conditions)))
        return kinds(scope, gathered.operands[0] if term is None else term)

    def _at_outcome(self, draw: Draw, vector: Node) -> Value:
        """The symbol that comes next has a positive probability, and what holds of each entry holds there."""
        entry = at_outcome(draw, vector)
        if vector.operands or vector == draw.outcome:
            return self.value(entry)
        new = spelling(entry) not in self._atoms
        limits = [(end, SIGNS[relation]) for relation, end in self.scope.theory.ranges[vector]]
        value = self._atom(entry, [*limits, *([(0, GREATER)] if vector == draw.law else [])])
        for each in self.scope.theory.entry_facts.get(vector, ()) if new else ():
            self.take(Fact(on_sides(each, partial(at_outcome, draw))))
        return value

    def _positive_somewhere(self, vector: Node) -> bool:
        """A proper distribution is positive at some symbol."""
        return any(
            not kinds(self.scope, vector, part > 0) & AT_MOST
            for part in walk([vector])
            if is_proper(part, self.scope.theory)
        )
