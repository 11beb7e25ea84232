"""Expressions about random variables as claims about reals, which the other tactics can prove."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from workbench.claims import (
    INFINITY,
    Apply,
    Chain,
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
    RealVariable,
    Variable,
    WholeRange,
    as_node,
    expanded,
    link,
    on_sides,
    substitute,
    variable,
    walk,
)
from workbench.claims.definitions import Tree
from workbench.prover.elaboration import scope_of
from workbench.prover.kernel.entropies import law_hypotheses
from workbench.prover.kernel.moments import RealModel, outcome_hypotheses, range_conditions
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.steps import Use
from workbench.prover.naming import fresh
from workbench.prover.tactics.candidates import cite, subgoal
from workbench.prover.tactics.forms import between, product, simplified
from workbench.prover.tactics.samples import is_refuted

_LEAVES = Variable, Expectation, Entropy, Information, Dependence


def model_of(claim: Claim) -> RealModel:
    """For the tactics' own questions. The kernel makes its own."""
    return RealModel(claim, Obligations(scope_of(claim), 0))


def leaves(nodes: Iterable[Node]) -> list[Node]:
    """The variables, moments and entropies in them that stand inside no other."""
    found = walk(nodes, lambda each: () if isinstance(each, _LEAVES) else each.operands)
    return [each for each in found if isinstance(each, _LEAVES)]


def ends(declared: Variable) -> tuple[Link | None, Link | None]:
    """The conditions `low < x` and `x < high`, or with <=, that it has."""
    conditions = list(range_conditions(declared))
    low, high = (next((each for each in conditions if each.args[side] == declared), None) for side in (1, 0))
    return low, high


class Reals:
    """Gives a real variable to each leaf of some expressions, with the range that the leaf is known to have."""

    def __init__(self, claim: Claim, nodes: Iterable[Node] = ()) -> None:
        self._claim = claim
        self._reals: dict[Node, RealVariable] = {}
        self.values: dict[str, Node] = {}
        for each in nodes:
            self(each)

    def __call__(self, node: Node) -> Node:
        if node in self._reals or not leaves([node]):
            return self._reals.get(node, node)
        if isinstance(node, _LEAVES):
            return self.name(node, *self._description(node))
        if isinstance(node, Indicator):
            return Indicator(*(self.link(each) for each in node.links))
        if isinstance(node, Apply):
            return Apply(node.head, *map(self, node.operands))
        if expanded(node) is node:
            return node
        real = self(expanded(node))
        if isinstance(expanded(node), _LEAVES):
            # Var(X) reads better than its definition.
            self.values[real.name] = node
        return real

    def back(self, tree: Tree, changes: Mapping[Node, Node] | None = None) -> Tree:
        """In the original terms, but with these values for some of the leaves."""
        values = {
            real: (changes or {}).get(node, self.values[real.name]) for node, real in self._reals.items()
        }
        return substitute(tree, values)

    def link(self, each: Link) -> Link:
        return on_sides(each, self)

    def name(
        self, node: Node, letter: str, low: Link | None = None, high: Link | None = None
    ) -> RealVariable:
        """Let a new real stand for the node."""
        own = isinstance(node, Variable) and not node.random
        real = between(letter if own else fresh(letter, self._claim, self.values), low, high)
        self._reals[node], self.values[real.name] = real, node
        return real

    @cached_property
    def _model(self) -> RealModel:
        return model_of(self._claim)

    def _description(self, node: Node) -> tuple[str, Link | None, Link | None]:
        """A letter for it, and its ends."""
        declared = expanded(node.body) if isinstance(node, Expectation) else node
        if isinstance(declared, Variable):
            low, high = ends(declared)
            letter = "m" if declared is not node else node.name.lower() if node.random else node.name
            return (
                letter if letter.isalpha() or not node.random else "x",
                None if low is None else link(self(low.lhs), low.rel_op, 0),
                None if high is None else link(0, high.rel_op, self(high.rhs)),
            )
        model, zero, one = self._model, as_node(0), as_node(1)
        real = model.real(node)
        low = next(filter(model.is_plain, (zero < real, zero <= real)), None)
        return (
            "v" if isinstance(node, Expectation) else "u",
            low,
            next(filter(model.is_plain, [real <= one]), None),
        )

    def claim(self, goal: Link, *given: Link) -> Claim:
        """A goal that is already in these reals. It gets those of the hypotheses that speak of them alone."""
        stated = (*law_hypotheses(self._claim), *outcome_hypotheses(self._claim))
        kept = [self.link(each) for each in stated if all(part in self._reals for part in leaves(each.args))]
        for node, real in self._reals.items():
            if isinstance(node, RandomVariable) and isinstance(listed := node.range.values, Listed):
                kept.append(link(product([real - value for value in listed.values]), "==", 0))
        return Claim(Chain(goal), tuple(map(Chain, (*given, *kept))), tuple(self._reals.values()))

    def use(self, goal: Link, *given: Link) -> Use:
        """The citation of that claim, which is still to be proved, at the values that the reals stand for.

        Where it fails for reals, the variables that are whole numbers stay so.
        """
        claim = self.claim(goal, *given)
        pairs = self._reals.items()
        whole = {real: _as_whole(real) for node, real in pairs if isinstance(node, Variable) and node.whole}
        if whole and is_refuted(claim):
            claim = Claim(
                substitute(claim.chain, whole),
                tuple(substitute(each, whole) for each in claim.hypotheses),
                tuple(substitute(each, whole) for each in claim.variables),
            )
        return cite(subgoal(claim), "", self.values)


def _as_whole(real: RealVariable) -> Node:
    ends_are_whole = all(end.rational is not None or INFINITY in walk([end]) for end in (real.low, real.high))
    return variable(real.name, WholeRange(real.low, real.high)) if ends_are_whole else real


def at_each_outcome(claim: Claim, goal: Link) -> Use:
    reals = Reals(claim)
    return reals.use(reals.link(goal))


def tidied(claim: Claim, node: Node) -> Node:
    """Multiplied out, in the fewest moments."""
    model, reals = model_of(claim), Reals(claim)
    plain = reals(model.back(model.real(node)))
    return reals.back(simplified(plain, reals.claim(as_node(0) <= 0)))


def about(claim: Claim, goal: Link) -> Claim:
    """Another link, under the same hypotheses."""
    return replace(claim, chain=Chain(goal))


def is_bounded(declared: Node) -> bool:
    return isinstance(declared, RandomVariable) and all(
        each is not None and INFINITY not in walk(each.args) for each in ends(declared)
    )
