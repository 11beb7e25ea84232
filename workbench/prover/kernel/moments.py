"""A claim about random variables, as one about reals: each moment and each entropy becomes an unknown.

A random variable stands for its value at any one outcome of positive probability. Expectation is linear, since
there are finitely many outcomes and each term is shown to be finite at all of them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import NamedTuple

from workbench.claims import (
    INFINITY,
    REALS,
    Always,
    Apply,
    Claim,
    Dependence,
    Entropy,
    Expectation,
    Indicator,
    Information,
    Link,
    Listed,
    Node,
    RandomVariable,
    Variable,
    WholeRange,
    as_node,
    expanded,
    head,
    link,
    on_sides,
    sides_of,
    substitute,
    variable,
    walk,
)
from workbench.claims.moments import moment
from workbench.limits import checkpoint
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.entropies import UNIT, EntropySpace, law_hypotheses, members
from workbench.prover.kernel.fragment import require_understood
from workbench.prover.kernel.independence import Triple
from workbench.prover.kernel.obligations import NotImplied, Obligations
from workbench.prover.kernel.polynomials import Quotient, Unproved
from workbench.prover.kernel.scope import Fact

Group = tuple[Node, ...]
Expansion = dict[Group, Node]
"""From a product of random factors, in a fixed order, to its coefficient."""

_HIGHEST_POWER, _MOST_PRODUCTS = 8, 200
_WHOLE_NUMBERS = WholeRange(-INFINITY, INFINITY)
_KEEP_FINITE = ("add", "sub", "neg", "mul", "abs", "min", "max", "exp")


class Moment(NamedTuple):
    """The expectation of a product, given a group."""

    factors: Group
    given: Group = ()


class RealModel:
    """Translates expressions, and gathers facts that hold at every outcome."""

    def __init__(self, claim: Claim, obligations: Obligations) -> None:
        self._obligations, self._space = obligations, EntropySpace(claim)
        self._declared = frozenset(claim.random_variables)
        self._facts: dict[Fact, None] = {}
        self._assumed: tuple[Link, ...] = ()
        self._unknowns: dict[object, Node] = {}
        self._moments: dict[Node, Moment] = {}
        self._translated: dict[Node, Node] = {}
        self._non_negative: list[tuple[Node, Node]] = []
        """Integrands with their means. Where such a mean is 0, so is the integrand at every outcome."""
        self.meanings: dict[Node, Node] = {}
        """What each unknown stands for."""
        means = [each for each in claim.nodes if isinstance(each, Expectation)]
        self._central = any(isinstance(part, Expectation) for part in walk(each.body for each in means))
        always = outcome_hypotheses(claim)
        ranges = (each for declared in claim.variables for each in range_conditions(declared))
        for each in (*ranges, *always, *law_hypotheses(claim)):
            # A hypothesis may always be dropped.
            with suppress(Unproved):
                self.add(self.link(each))
                if each in always:
                    self.add(self.averaged(self.link(each)))

    def add(self, fact: Link) -> None:
        self._facts[Fact(fact, self._assumed)] = None

    @contextmanager
    def assuming(self, conditions: Iterable[Link]) -> Iterator[None]:
        """What is shown or added inside holds only under these conditions, which must not be random."""
        before = self._assumed, self._translated
        self._assumed, self._translated = (*self._assumed, *conditions), dict(self._translated)
        try:
            if any(each.rel_op == "==" for each in self._assumed):
                for body, mean in self._non_negative:
                    if self.is_plain(mean <= 0):
                        self.add(link(body, "==", 0))
            yield
        finally:
            self._assumed, self._translated = before

    def facts_about(self, nodes: Iterable[Node]) -> list[Fact]:
        """Those that are linked to the expressions by shared unknowns. The others would only add cases."""
        reached = _variables(nodes)
        random = any(map(self.is_random, reached))
        facts = [*self._facts, *map(Fact, self._assumed)]
        own = {f: _variables(sides_of((f.link, *f.conditions))) for f in facts}
        own = {fact: names for fact, names in own.items() if random or not any(map(self.is_random, names))}
        while more := {name for names in own.values() if names & reached for name in names} - reached:
            reached |= more
        return [fact for fact, names in own.items() if names <= reached]

    def show(self, goal: Link, cuts: Iterable[Node] = ()) -> None:
        splits = [Fact(as_node(0) <= 0, (self.real(cut) >= 0,)) for cut in cuts]
        # The copy adds to the same record of what is trusted.
        own = replace(self._obligations, squares=tuple(map(self.real, self._obligations.squares)))
        try:
            own.show(goal, [*splits, *self.facts_about(goal.args)])
        except NotImplied as error:
            error.meanings = self.meanings
            raise

    def is_plain(self, goal: Link) -> bool:
        """Whether it follows with no solver."""
        with suppress(Unproved):
            Obligations(self._obligations.scope, 0).show(goal, self.facts_about(goal.args))
            return True
        return False

    def is_finite(self, node: Node) -> bool:
        node = expanded(node)
        if isinstance(node, Variable) or node.rational is not None:
            return True
        if (head(node) in _KEEP_FINITE or _power(node)) and all(map(self.is_finite, node.operands)):
            return True
        with suppress(Unproved):
            Obligations(self._obligations.scope, 0).require(
                lambda case: isinstance(case.value(node), Quotient), self.facts_about([node]), ""
            )
            return True
        return False

    def finite(self, node: Node) -> Node:
        if not self.is_finite(node):
            raise Unproved(f"{self.back(node)} may be infinite or undefined; rule that out with `given`")
        return node

    def is_random(self, node: Node) -> bool:
        return any(self.meanings[each].random for each in _variables([node]) if each in self.meanings)

    def back(self, node: Node) -> Node:
        return substitute(node, self.meanings)

    def link(self, each: Link) -> Link:
        return on_sides(each, self.real)

    def real(self, node: Node) -> Node:
        """An expression of the kernel's fragment that has the same value."""
        if node not in self._translated:
            self._translated[node] = self._real(node)
        return self._translated[node]

    def _real(self, node: Node) -> Node:
        if node.vector:
            raise Unproved(f"the prover has no method for {node} beside random variables")
        if not any(isinstance(each, RandomVariable | Expectation) for each in walk([node])):
            require_understood([node])
            return node
        node = expanded(node)
        if isinstance(node, RandomVariable):
            if node not in self._declared:
                raise Unproved(f"{node} is not one of the claim's variables")
            return self._unknown(node, node)
        if isinstance(node, Expectation):
            return self._expectation(node)
        if isinstance(node, Entropy | Information | Dependence):
            for each in sum(node.groups, ()) if isinstance(node, Dependence) else members(node):
                self.finite(self.real(each))
            self.add(self._unknown(node, node) >= 0)
            return self._unknown(node, node)
        if isinstance(node, Indicator):
            return Indicator(*(self.link(each) for each in node.links))
        if type(node) is not Apply:
            raise Unproved(f"the prover has no method for {node}")
        require_understood([found := Apply(node.head, *map(self.real, node.operands))])
        return found

    def _unknown(self, key: object, meaning: Node) -> Node:
        if key not in self._unknowns:
            values = meaning.range.values if isinstance(meaning, RandomVariable) else None
            numbers = _WHOLE_NUMBERS if isinstance(values, WholeRange) else REALS
            # No declared name has a # in it.
            unknown = variable(f"#{len(self._unknowns)}", values if isinstance(values, Listed) else numbers)
            self._unknowns[key], self.meanings[unknown] = unknown, meaning
        return self._unknowns[key]

    def _expectation(self, node: Expectation) -> Node:
        """With the bounds that plainly hold at each outcome, since the mean keeps them."""
        body, given = self.real(node.body), tuple(self.finite(self.real(each)) for each in node.given)
        mean = self.mean(body, given)
        for choices in ([body > 0, body >= 0, body < 0, body <= 0], [body <= 1]):
            if (bound := next(filter(self.is_plain, choices), None)) is not None:
                self.add(link(mean, bound.rel_op, bound.rhs))
                if bound.rel_op == ">=" and not (given or self._assumed):
                    self._non_negative.append((body, mean))
        return mean

    def averaged(self, each: Link, given: Group = ()) -> Link:
        """What follows from a link that holds at every outcome."""
        if each.rel_op == "!=":
            raise Unproved("an expectation does not keep the relation !=")
        return link(self.mean(each.lhs, given), each.rel_op, self.mean(each.rhs, given))

    def mean(self, body: Node, given: Group = ()) -> Node:
        terms = self._expansion(body, given).items()
        return reduce(Node.__add__, (_times(scale, self._moment(factors, given)) for factors, scale in terms))

    def _is_known(self, node: Node, given: Group) -> bool:
        """Whether it is a function of the group."""
        if not self.is_random(node) or spelling(node) in map(spelling, given):
            return True
        parts = self._moments[node].given if node in self._moments else node.operands
        return bool(parts) and all(self._is_known(each, given) for each in parts)

    def _expansion(self, node: Node, given: Group) -> Expansion:
        """Its coefficients are functions of the group. They and its factors are finite."""
        checkpoint()
        if self._is_known(node, given):
            return {(): self.finite(node)}
        first, last = node.operands[:1], node.operands[-1:]
        kind, power = head(node), _power(node)
        if kind == "div" and self._is_known(last[0], given):
            kind, last = "mul", (UNIT / last[0],)
        if power % 2 == 0 < power and head(first[0]) == "abs":
            first = first[0].operands
        if kind in ("add", "sub", "neg"):
            terms = self._expansion(last[0], given).items()
            signed = [(factors, scale if kind == "add" else -scale) for factors, scale in terms]
            return _collected([*(() if kind == "neg" else self._expansion(first[0], given).items()), *signed])
        if (kind == "mul" or power) and all(map(self.is_finite, (*first, *last))):
            return reduce(_product, (self._expansion(each, given) for each in first * power or first + last))
        if kind == "exp" and self.is_finite(first[0]):
            terms = self._expansion(first[0], given).items()
            parts = ((own, Apply("exp", reduce(_times, own, scale))) for own, scale in terms)
            return reduce(_product, ({(part,): UNIT} if own else {(): part} for own, part in parts))
        return {(self.finite(node),): UNIT}

    def _moment(self, factors: Group, given: Group) -> Node:
        if not factors:
            return UNIT
        if (simpler := next(self._rewritten(factors, given), None)) is not None:
            return simpler
        body = reduce(_times, factors)
        key = tuple(map(spelling, factors)), frozenset(map(spelling, given))
        written = list(map(self.back, factors))
        if self._central and not given and [type(each) for each in written] == [RandomVariable] * 2:
            # A claim about variances is simpler, and reads better, with them as its unknowns.
            own = list(dict.fromkeys(written))
            meaning = moment("Var" if len(own) == 1 else "Cov", own, [])
            # Its key is not the product's, which the same factors under a `let` still have.
            spread = self._unknown(("central", key), meaning)
            if len(own) == 1:
                self.add(spread >= 0)
            return as_node(spread + self._moment(factors[:1], ()) * self._moment(factors[1:], ()))
        powers = (each if count == 1 else each**count for each, count in Counter(written).items())
        kind, parts = (
            ("Pr", written[0].chains) if isinstance(body, Indicator) else ("E", [reduce(_times, powers)])
        )
        unknown = self._unknown(key, moment(kind, parts, list(map(self.back, given))))
        self._moments[unknown] = Moment(factors, given)
        # exp(-inf) is finite, but is 0.
        if all(head(each) == "exp" and self.is_finite(each.operands[0]) for each in factors):
            self.add(unknown > 0)
        if isinstance(alone := self.meanings.get(body), RandomVariable):
            for each in range_conditions(alone):
                with suppress(Unproved):
                    self.add(substitute(self.link(each), {body: unknown}))
        return unknown

    def _rewritten(self, factors: Group, given: Group) -> Iterator[Node]:
        """The moment in terms of simpler ones: by the tower rule, by independence, or by swapping iid variables."""
        for index, each in enumerate(factors):
            others = factors[:index] + factors[index + 1 :]
            inner = self._moments.get(each)
            if inner and all(self._is_known(other, inner.given) for other in (*others, *given)):
                yield self.mean(reduce(_times, (*inner.factors, *others)), given)
        if given:
            if self._are_independent(factors, given):
                yield self._moment(factors, ())
            return
        for group in (group for each in self._space.independences for group in each.groups):
            inside = tuple(each for each in factors if not self._mask([each]) & ~group)
            outside = tuple(each for each in factors if each not in inside)
            if inside and outside and self._are_independent(inside, outside):
                yield self._moment(inside, ()) * self._moment(outside, ())
        moving = [self.meanings[each] for each in _variables(factors) if self.is_random(each)]
        for swap in self._space.exchanges:
            if all(each in swap for each in moving):
                values = {self.real(each): self.real(swap[each]) for each in moving}
                swapped = _ordered(substitute(each, values) for each in factors)
                if list(map(spelling, swapped)) < list(map(spelling, factors)):
                    yield self._moment(swapped, ())

    def _mask(self, nodes: Sequence[Node]) -> int:
        """The declared variables of which they are functions."""
        found = 0
        for each in filter(self.is_random, _variables(nodes)):
            inner = self._moments.get(each)
            found |= self._mask(inner.given) if inner else self._space.mask([self.meanings[each]])
        return found

    def _are_independent(self, first: Group, second: Group) -> bool:
        return self._space.independence_behind(Triple(self._mask(first), self._mask(second))) is not None


def outcome_hypotheses(claim: Claim) -> list[Link]:
    """Those that hold at every outcome."""
    return [each for given in claim.hypotheses if isinstance(given, Always) for each in given.chain.links]


def range_conditions(declared: Variable) -> Iterator[Link]:
    """The ends of its range. For a random variable they hold at every outcome."""
    values = declared.range.values if isinstance(declared, RandomVariable) else declared.range
    if isinstance(values, Listed):
        yield from (as_node(values.values[0]) <= declared, declared <= as_node(values.values[-1]))
    elif values is not None:
        yield from values.conditions(declared)


def _variables(nodes: Iterable[Node]) -> set[Node]:
    return {each for each in walk(nodes) if isinstance(each, Variable)}


def _power(node: Node) -> int:
    """Its exponent, if it is a small whole power, and else 0."""
    exponent = node.operands[1].rational if head(node) == "pow" else None
    return int(exponent) if exponent is not None and exponent in range(1, _HIGHEST_POWER + 1) else 0


def _times(first: Node, second: Node) -> Node:
    return second if first.rational == 1 else first if second.rational == 1 else first * second


def _ordered(factors: Iterable[Node]) -> Group:
    """An indicator is its own square."""
    listed = sorted(factors, key=spelling)
    return tuple(f for i, f in enumerate(listed) if not (isinstance(f, Indicator) and f in listed[:i]))


def _collected(terms: Iterable[tuple[Group, Node]]) -> Expansion:
    found: Expansion = {}
    for factors, scale in terms:
        found[factors] = found[factors] + scale if factors in found else scale
    if len(found) > _MOST_PRODUCTS:
        raise Unproved(f"multiplied out, an expectation passes the limit of {_MOST_PRODUCTS} terms")
    return found


def _product(first: Expansion, second: Expansion) -> Expansion:
    pairs = product(first.items(), second.items())
    return _collected((_ordered(x + y), _times(a, b)) for (x, a), (y, b) in pairs)
