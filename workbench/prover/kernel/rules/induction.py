"""Induction over the rounds of sums, products and sequences."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.claims import (
    ALPHABET_SIZE,
    INFINITY,
    VECTORS,
    Chain,
    Claim,
    Link,
    Listing,
    Node,
    Variable,
    WholeRange,
    on_sides,
    sides_of,
    substitute,
    walk,
)
from workbench.prover.kernel.array_citations import array_instance, is_about_arrays
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.citations import premises, term_facts
from workbench.prover.kernel.fragment import conditions
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules.algebra import attained
from workbench.prover.kernel.scope import Fact, Scope
from workbench.prover.kernel.states import FreeState, bounded_term, may_be_infinite
from workbench.prover.kernel.steps import Inference, Rule, Use

BASE, STEP, END = "base", "step", "end"


@dataclass(frozen=True)
class InductionGoal:
    """Some links to be shown of one round. `at` gives the rule's variable its value there."""

    stage: str
    free: FreeState
    links: tuple[Link, ...]
    at: Mapping[Node, Node]
    is_about_state: bool = False
    symbol: Node | None = None

    def freed(self, node: Node) -> Node:
        return self.free(substitute(node, self.at))

    @cached_property
    def free_links(self) -> tuple[Link, ...]:
        return tuple(on_sides(each, self.freed) for each in self.links)

    def cited_facts(self, use: Use) -> list[Fact]:
        """What a claim about arrays gives, in the free variables."""
        needed, links = (
            [on_sides(x, self.freed) for x in part] for part in array_instance(use, self.free.claim)
        )
        return [Fact(each, tuple(needed)) for each in links]

    def show(self, uses: Sequence[Use], obligations: Obligations) -> None:
        if self.stage == END:
            self.free.require_entries_of_sums(sides_of(self.links))
        cited = [fact for use in uses if is_about_arrays(use.claim) for fact in self.cited_facts(use)]
        uses = [
            replace(use, values=tuple(map(self.freed, use.values)))
            for use in uses
            if not is_about_arrays(use.claim)
        ]
        sides = sides_of(self.free_links)
        if self.symbol is not None and any(side.vector for side in sides):
            raise Unproved("a claim about every entry does not follow from one of them")
        named = [] if self.symbol is None else [attained(self.freed(self.symbol))]
        nodes = [*sides, *(value for use in uses for value in use.values), *(each.link.rhs for each in named)]
        nodes += [side for fact in cited for each in (fact.link, *fact.conditions) for side in each.args]
        frame = self.free.frame(nodes)
        inner = replace(obligations, scope=Scope.of(frame, obligations.scope.guide))
        known = []
        if named or any(side.vector for side in sides):
            # Vectors are read at one symbol, at which each fact between vectors holds too.
            entrywise = [Fact(each) for each in self.free.facts if each.lhs.vector or each.rhs.vector]
            stated = [*self.free_links, *self.free.facts, *(fact.link for fact in cited)]
            known = [*named, *term_facts(stated, inner.scope, entries=True), *entrywise]
        given = {_spelt(each) for each in conditions(frame)}
        facts = [
            fact._replace(conditions=tuple(each for each in fact.conditions if _spelt(each) not in given))
            for fact in premises(Inference(frame, None, tuple(uses)), inner, [*known, *cited])
        ]
        # The elaborator eliminates with the newest fact first, and the last invariant takes out the running totals.
        facts.sort(key=lambda fact: [fact.link] == self.free.invariants[-1:])
        for goal in self.free_links:
            inner.show(goal, facts)


@dataclass(frozen=True)
class Induction(Rule):
    name = "induction"

    rounds: Variable | None = None
    """k in a..b. The base is k = a - 1, and the step leads from k - 1 to k. With none, terms are only unfolded."""
    state: tuple[Chain, ...] = ()
    """Terms at k, each between two bounds. They are finite, unless the upper bound is `<= inf`."""
    invariants: tuple[Chain, ...] = ()
    at: Node | None = None
    """The k whose invariants give the claim, if that is not b. For `all(...)`, k is the claim's own index."""
    alphabet: Node | None = None
    """The size of the vectors that are read as a whole."""
    symbol: Node | None = None
    """min(v) or max(v): the claim follows from the invariants at a symbol where v has that value."""
    serves: tuple[int, ...] = ()
    """For each citation, the number of the goal that it is for, counting from 1."""

    def check(self, step: Inference, obligations: Obligations) -> None:
        if len(self.serves) != len(step.uses):
            raise Unproved("each citation of an induction serves one goal")
        chains = (side for each in (*self.state, *self.invariants) for side in each.sides)
        values = (value for use in step.uses for value in use.values)
        fixed = [
            self.at,
            self.symbol,
            self.alphabet,
            *(() if self.rounds is None else self.rounds.range.nodes),
        ]
        _require_declared([*chains, *values], [*step.claim.variables, self.rounds])
        _require_declared([each for each in fixed if each is not None], step.claim.variables)
        for number, goal in enumerate(self.goals(step.claim), 1):
            pairs = zip(step.uses, self.serves, strict=True)
            goal.show([use for use, served in pairs if served == number], obligations)

    def goals(self, claim: Claim) -> Iterator[InductionGoal]:
        """The base and then the step, each for every bound and every invariant in order; last, the claim."""
        if claim.setting != VECTORS:
            raise Unproved("induction is for claims about numbers, arrays and sequences")
        alphabet = ALPHABET_SIZE if self.alphabet is None and claim.has_alphabet else self.alphabet
        k = self.rounds
        if k is None:
            yield InductionGoal(END, FreeState(claim, alphabet), claim.links, {}, symbol=self.symbol)
            return
        if (
            type(k) is not Variable
            or not isinstance(k.range, WholeRange)
            or k.name in (each.name for each in claim.variables)
        ):
            raise Unproved("the rounds of an induction are a new variable, as in k in 1..n")
        first, last = k.range.low - 1, k.range.high

        def knowing(known: Node, position: Node, *counters: Variable) -> FreeState:
            given = (
                [substitute(each, {k: known}) for each in part] for part in (self.state, self.invariants)
            )
            return FreeState(claim, alphabet, counters, position, *given)

        wanted = [(_with_finiteness(each), True) for each in self.state]
        wanted += [(each.links, False) for each in self.invariants]
        base = FreeState(claim, alphabet, (), first)
        yield from (InductionGoal(BASE, base, links, {k: first}, own) for links, own in wanted)
        previous = knowing(k - 1, k, k)
        yield from (InductionGoal(STEP, previous, links, {}, own) for links, own in wanted)
        links, position, counters = self._conclusion(claim, k)
        limits = (end for each in counters for end in each.range.conditions(each))
        if not base.counting.shows(first <= position, position <= last, *limits):
            raise Unproved(f"the induction may not reach {k} = {position}")
        yield InductionGoal(
            END, knowing(position, position, *counters), links, {k: position}, symbol=self.symbol
        )

    def _conclusion(self, claim: Claim, k: Variable) -> tuple[tuple[Link, ...], Node, tuple[Variable, ...]]:
        """The links to be shown, the round at which, and the variable for the index of `all(...)`."""
        sides = claim.chain.sides
        if not isinstance(sides[0], Listing):
            return claim.links, k.range.high if self.at is None else self.at, ()
        if any(
            not isinstance(side, Listing) or side.bounds != sides[0].bounds or len(side.bounds) != 1
            for side in sides
        ):
            raise Unproved("the prover has no method for all(...) with several indices")
        ((index, low, high),) = sides[0].bounds
        own = Variable(k.name, WholeRange(low, high))
        return (
            tuple(on_sides(each, lambda side: substitute(side.body, {index: own})) for each in claim.links),
            own,
            (own,),
        )


def _spelt(each: Link) -> tuple[str, ...]:
    return each.rel_op, *map(spelling, each.args)


def _require_declared(nodes: Sequence[Node], declared: Sequence[Variable | None]) -> None:
    for node in walk(nodes):
        if isinstance(node, Variable) and node not in declared:
            raise Unproved(f"{node} is not declared here")


def _with_finiteness(bounds: Chain) -> tuple[Link, ...]:
    term = bounded_term(bounds)
    if may_be_infinite(bounds):
        return bounds.links[:1]
    return tuple(dict.fromkeys([-INFINITY < term, term < INFINITY, *bounds.links]))
