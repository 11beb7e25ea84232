"""Which variable counts the rounds, what the claim says at round k, and which terms make up the state."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count

from workbench.claims import (
    ALPHABET_SIZE,
    Apply,
    ArrayEntry,
    Binder,
    Claim,
    EarlierTerm,
    Indicator,
    Link,
    Listing,
    Named,
    Node,
    SequenceTerm,
    Variable,
    WholeRange,
    as_node,
    expanded,
    head,
    on_sides,
    substitute,
    walk,
)
from workbench.claims.inequalities import polynomial
from workbench.errors import InputError
from workbench.prover.counts import with_plain_counts
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.recurrences import Counting, identity, is_count, length, mapped, opened
from workbench.prover.tactics.induction.expressions import variables_in

_MOST_TERMS, _LATEST_START = 10, 3


def alphabets(claim: Claim) -> list[Node | None]:
    """The sizes of the vectors to read as a whole: those that change from round to round, or else any."""
    if claim.has_alphabet:
        return [ALPHABET_SIZE]
    nodes = list(walk(claim.chain.sides))
    changing = [n.shape[-1] for n in nodes if n.shape and isinstance(n, Binder | SequenceTerm | ArrayEntry)]
    sizes = (node.shape[-1] for node in nodes if isinstance(node, Variable) and node.shape)
    return [*dict.fromkeys(changing)] if changing else [None, *dict.fromkeys(sizes)]


def outer_parts(nodes: Iterable[Node], alphabet: Node | None) -> Iterator[Node]:
    """Their subexpressions, down to sums over ranges, terms of sequences and entries of arrays."""

    def children(node: Node) -> Iterable[Node]:
        inner = opened(node, alphabet)
        return () if isinstance(inner, Binder | SequenceTerm | ArrayEntry) else inner.operands

    return walk(nodes, children)


def _position(term: Node) -> Node | None:
    """What a term counts up to, if it is one that can be unfolded or looked up."""
    if isinstance(term, Binder):
        return term.high
    if isinstance(term, SequenceTerm | ArrayEntry):
        return term.position
    if head(term) in ("factorial", "binomial", "pow") and not term.vector:
        position = term.operands[term.head == "pow"]
        return position if is_count(position) else None
    return None


def horizons(claim: Claim, alphabet: Node | None) -> list[Variable]:
    """The whole variables that its terms count up to."""
    positions = (_position(opened(part, alphabet)) for part in outer_parts(claim.chain.sides, alphabet))
    found = variables_in(each for each in positions if each is not None)
    return [each for each in found if isinstance(each.range, WholeRange) and each != alphabet]


def every_rounds(claim: Claim, alphabet: Node | None) -> Iterator[Rounds]:
    """For each horizon, the induction from each start that it might have."""
    side, counting = (
        claim.chain.sides[0],
        Counting(each for given in claim.hypotheses for each in given.links),
    )
    if isinstance(side, Listing):
        ends = list(side.bounds) if len(side.bounds) == 1 else []
    else:
        ends = [(each, each.range.low, each) for each in horizons(claim, alphabet)]
    for horizon, low, last in ends:
        parts = outer_parts(claim.chain.sides, alphabet)
        chosen = [part.operands[1] for part in parts if head(part) == "binomial"]
        lowest = low if isinstance(side, Listing) else last
        given = (s for h in claim.hypotheses for s in h.sides if s.rational is not None and s.whole)
        for start in dict.fromkeys([*chosen, *map(as_node, range(_LATEST_START)), low, *given]):
            with suppress(Unproved, InputError):
                if counting.shows(start <= lowest):
                    yield Rounds(claim, alphabet, horizon, start, last, counting)


class Rounds:
    """An induction on a new variable k, with its base at `start`."""

    def __init__(
        self, claim: Claim, alphabet: Node | None, horizon: Node, start: Node, last: Node, counting: Counting
    ) -> None:
        self.claim, self.alphabet, self.horizon, self.start, self._counting = (
            claim,
            alphabet,
            horizon,
            start,
            counting,
        )
        words = {"t", *re.findall(r"\w+", str(claim))}
        name = next(
            each
            for i in count()
            for each in (f"k_{i}" if i else "", "k", "j", "m")
            if each and each not in words
        )
        self.k = Variable(name, WholeRange(with_plain_counts(start + 1), last))
        self.statement = self.at_round(claim.links[0])
        """The claim with k for its horizon."""
        self.state: list[Node] = []
        self.updates: list[Node] = []
        """Each term of the state by its definition, and any other term that those unfold."""
        for term in self._terms(self.statement.args):
            self._add(term)
        if self.looks_two_back:
            # As free variables, 2^k and 2^(k - 1) would be unrelated. The kernel relates them as exponentials.
            self.state = [
                t for t in self.state if not (head(t) == "pow" and (t.operands[0].rational or 0) > 0)
            ]

    @property
    def looks_two_back(self) -> bool:
        return any(self.shifted(term, -1) in self.state for term in self.state)

    def same(self, first: Node, second: Node) -> bool:
        return identity(first, self.alphabet) == identity(second, self.alphabet)

    def shifted(self, node: Node, by: int) -> Node:
        return with_plain_counts(substitute(node, {self.k: self.k + by}))

    def changes(self, node: Node) -> bool:
        return self.k in walk([node])

    def parts(self, nodes: Iterable[Node]) -> list[Node]:
        return list(outer_parts(nodes, self.alphabet))

    def at_round(self, each: Link) -> Link:
        if isinstance(each.lhs, Listing) and each.lhs.bounds:
            return on_sides(each, lambda side: substitute(side.body, {side.bounds[0][0]: self.k}))
        return on_sides(each, self._at_round)

    def _at_round(self, node: Node) -> Node:
        """The horizon stays where it sets a rate: inside the terms of a sum, and in the rule of a sequence."""
        if node == self.horizon:
            return self.k
        if isinstance(node, Named):
            whole, named = self._at_round(node.meaning), node.definition(*map(self._at_round, node.arguments))
            return named if self.same(named, whole) else whole
        node = opened(node, self.alphabet)
        if isinstance(node, Binder):
            return Binder(
                node.head, node.index, node.low, self._at_round(node.high), self._indexed(node.body)
            )
        if isinstance(node, SequenceTerm):
            return SequenceTerm(node.recurrence, node.name, self._at_round(node.position))
        if isinstance(node, ArrayEntry):
            return self._at_round(node.array)[self._at_round(node.position)]
        return mapped(node, self._at_round) if isinstance(node, Apply | Indicator) else node

    def _indexed(self, node: Node) -> Node:
        """With a[t]^2 for (a^2)[t]."""
        if isinstance(node, ArrayEntry) and isinstance(expanded(node.array), Apply | Indicator):
            return mapped(opened(node, self.alphabet), self._indexed)
        return node

    def _terms(self, nodes: Iterable[Node]) -> Iterator[Node]:
        """The terms in them that are defined from their own earlier values."""
        for part in self.parts(nodes):
            term = opened(part, self.alphabet)
            position = _position(term)
            if isinstance(term, ArrayEntry) and not isinstance(term.array, Variable):
                yield from self._terms([term.array])
            if position is None or isinstance(term, ArrayEntry) or not self.changes(position):
                continue
            if isinstance(term, SequenceTerm) and not _looks_back(term):
                self.updates.append(definition := self._unfolded(term))
                yield from self._terms([definition])
            elif not isinstance(term, Apply) or (
                polynomial(position).get((self.k,)) == 1
                and not (term.head == "pow" and self.changes(term.operands[0]))
            ):
                yield part

    def _unfolded(self, term: Node) -> Node:
        if (definition := self._counting.unfolded(opened(term, self.alphabet))) is None:
            raise Unproved(f"{term} does not unfold")
        return with_plain_counts(definition)

    def _add(self, term: Node) -> None:
        if any(self.same(term, each) for each in self.state):
            return
        if len(self.state) == _MOST_TERMS:
            raise Unproved("the state is too large")
        self.state.append(term)
        if any(self.same(self.shifted(term, 1), each) for each in self.state):
            # It is what another term was a round ago.
            return
        self.updates.append(definition := self._unfolded(term))
        for needed in self._terms([definition]):
            later = self.shifted(needed, 1)
            if not any(self.same(each, needed) or self.same(each, later) for each in self.state):
                self._add(later if self._is_known(later) else needed)

    def _is_known(self, term: Node, depth: int = 3) -> bool:
        """Whether it needs no entry of an array past round k, and is no power, which is as well one round back."""
        if (
            isinstance(inner := opened(term, self.alphabet), Apply)
            or (definition := self._counting.unfolded(inner)) is None
        ):
            return not isinstance(inner, Apply)
        for part in (opened(each, self.alphabet) for each in self.parts([definition])):
            while isinstance(part, ArrayEntry):
                if self.changes(part.position) and not self._counting.shows(
                    part.position <= length(part.array)
                ):
                    return False
                part = part.array
            if depth and isinstance(part, Binder | SequenceTerm) and not self._is_known(part, depth - 1):
                return False
        return True


def _looks_back(term: SequenceTerm) -> bool:
    return any(isinstance(node, EarlierTerm) for node in walk([term.recurrence.rules[term.name].body]))
