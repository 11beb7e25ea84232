"""One round of a claim about arrays and sequences, read as a claim about free numbers and vectors.

Each entry of an array, and each term of the state, becomes a variable with the range that it is known to have.
Any other term is unfolded until only those are left. So what holds for all values of the variables holds of the terms.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product

from workbench.claims import (
    ALPHABET_SIZE,
    INFINITY,
    REALS,
    Apply,
    ArrayEntry,
    ArrayOf,
    Binder,
    Chain,
    Claim,
    Constant,
    Distribution,
    Indicator,
    Interval,
    Link,
    Listed,
    Listing,
    Named,
    Node,
    Range,
    RealVariable,
    SequenceTerm,
    SimplexRange,
    Variable,
    as_node,
    head,
    link,
    on_sides,
    sides_of,
    substitute,
    variable,
    walk,
)
from workbench.claims.definitions import unused_name
from workbench.claims.ranges import entry_range
from workbench.errors import InputError
from workbench.limits import checkpoint
from workbench.prover.kernel.fragment import REDUCTIONS
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.recurrences import Counting, identity, is_on, length, mapped, opened

_MOST_UNFOLDINGS = 16
_UNIT = Interval(0, 1, "[]")


def bounded_term(bounds: Chain) -> Node:
    """The term in `low <= term <= high`, which is how a term of the state is given."""
    if len(bounds.links) != 2 or any(each.rel_op not in ("<", "<=") for each in bounds.links):
        raise Unproved("a term of the state stands between two bounds, as in 0 <= x[k] < inf")
    return bounds.sides[1]


def may_be_infinite(bounds: Chain) -> bool:
    return bounds.links[1] == (bounds.sides[1] <= INFINITY)


class FreeState:
    """`state` and `invariants` are taken to hold. `all(...)` hypotheses are used at and next to `position`."""

    def __init__(
        self,
        claim: Claim,
        alphabet: Node | None,
        counters: Sequence[Variable] = (),
        position: Node | None = None,
        state: Sequence[Chain] = (),
        invariants: Sequence[Chain] = (),
    ) -> None:
        self.claim, self.alphabet, self.counters = claim, alphabet, counters
        self._declared = (*claim.variables, *counters)
        hypotheses = claim.given_links
        self.counting = Counting(hypotheses)
        self.terms: dict[Variable, Node] = {}
        """What each new variable stands for."""
        self.facts: list[Link] = []
        self._values: dict[Hashable, Node] = {}
        self._entries: dict[tuple[Node, Hashable], Node] = {}
        self._depth = 0
        if alphabet is not None and alphabet != ALPHABET_SIZE:
            if claim.has_alphabet or not self.counting.shows(alphabet >= 2):
                raise Unproved(
                    f"vectors of size {alphabet} must be a claim's only alphabet, of at least 2 symbols"
                )
            self.facts.append(link(self(alphabet), "==", ALPHABET_SIZE))
            self._values[identity(alphabet, alphabet)] = ALPHABET_SIZE
        for bounds in state:
            self._declare(bounds)
        self.invariants = [on_sides(each, self) for invariant in invariants for each in invariant.links]
        self.facts += self.invariants
        totals = (
            link(Apply("sum", v), "==", 1) for v in claim.variables if isinstance(v.range, SimplexRange)
        )
        for given in (*hypotheses, *(each for each in totals if not is_on(alphabet, each.lhs.operands[0]))):
            for instance in self._instances(given, position):
                # A hypothesis may always be dropped.
                with suppress(Unproved, InputError):
                    self.facts.append(on_sides(instance, self))

    def frame(self, nodes: Iterable[Node]) -> Claim:
        """A claim that has the facts as hypotheses, and declares what they and these free expressions use."""
        used = set(walk([*nodes, *sides_of(self.facts)], _with_ends))
        variables = (*(each for each in self._declared if not each.has_arrays), *self.terms)
        hypotheses = tuple(map(Chain, dict.fromkeys(self.facts)))
        return Claim(Chain(as_node(0) <= 0), hypotheses, tuple(each for each in variables if each in used))

    def __call__(self, node: Node) -> Node:
        """The expression in terms of the free variables. A single number may stand for a vector filled with it."""
        if node.indices or (node.vector and not is_on(self.alphabet, node)):
            raise Unproved(f"the prover has no method for {node}")
        if node.rational is not None:
            return node
        key = identity(node, self.alphabet)
        if key not in self._values:
            checkpoint()
            self._values[key] = self._freed(node)
        return self._values[key]

    def _freed(self, node: Node) -> Node:
        if isinstance(node, Named) and node.definition.built_in and not node.settings:
            # The name is kept for the reader, where that changes nothing.
            with suppress(Unproved):
                return node.definition(*map(self._in_shape, node.arguments))
        node = opened(node, self.alphabet)
        if isinstance(node, Constant) or node == ALPHABET_SIZE:
            return node
        if type(node) in (Variable, RealVariable, Distribution) and node in self._declared:
            return self._new(node, node.range) if node.has_arrays else node
        if isinstance(node, ArrayEntry):
            return self._entry(node)
        if head(node) == "binomial" and not self._depth:
            return self._binomial(node)
        if isinstance(node, Binder | SequenceTerm) or (type(node) is Apply and self._recurs(node)):
            return self._unfolded(node)
        if type(node) is Apply and node.head in REDUCTIONS and not (entry := self(node.operands[0])).vector:
            return ALPHABET_SIZE * entry if node.head == "sum" else entry
        if type(node) in (Apply, Indicator):
            return mapped(node, self)
        raise Unproved(f"the prover has no method for {node}")

    def _in_shape(self, node: Node) -> Node:
        if self(node).vector != node.vector:
            raise Unproved(f"{node} is one number throughout")
        return self(node)

    def _recurs(self, node: Apply) -> bool:
        """A power or a factorial is unfolded only where that leads to a value already met, such as the state's."""
        if node.head not in ("pow", "factorial") or node.operands[-1].rational is not None:
            return node.head == "binomial"
        unfolded = self.counting.unfolded(node)
        return (
            unfolded is not None
            and self._values.get(identity(unfolded.operands[0], self.alphabet)) in self.terms
        )

    def _binomial(self, term: Node) -> Node:
        """It is written in factorials where it does not unfold, as when both of its arguments grow."""
        try:
            return self._unfolded(term)
        except Unproved:
            whole, part = term.operands
            if not self.counting.shows(part >= 0, part <= whole):
                raise
        top, *bottom = (Apply("factorial", each) for each in (whole, part, whole - part))
        return self(top / (bottom[0] * bottom[1]))

    def _unfolded(self, term: Node) -> Node:
        definition = self.counting.unfolded(term)
        if definition is None or self._depth == _MOST_UNFOLDINGS:
            raise Unproved(f"{term} does not unfold to the state")
        self._depth += 1
        try:
            return self(definition)
        finally:
            self._depth -= 1

    def require_entries_of_sums(self, nodes: Iterable[Node]) -> None:
        """An index that moves into a sum of arrays is never met again if that sum is empty, so it is checked first."""
        for entry in walk(nodes):
            if isinstance(entry, ArrayEntry) and not is_on(self.alphabet, entry.array):
                parts = walk(
                    [entry.array],
                    lambda x: x.operands if x.vector and not isinstance(x, SequenceTerm) else (),
                )
                if any(isinstance(part, Binder) and part.vector for part in parts):
                    self._require_in_range(entry)

    def _require_in_range(self, entry: ArrayEntry) -> None:
        if not self.counting.shows(entry.position >= 1, entry.position <= length(entry.array)):
            raise Unproved(f"the index of {entry} may leave its range")

    def _entry(self, entry: ArrayEntry) -> Node:
        holder: Node = entry
        while isinstance(holder, ArrayEntry):
            self._require_in_range(holder)
            holder = holder.array
        if is_on(self.alphabet, entry.array):
            return self._at_symbol(self(entry.array), entry.position)
        if type(holder) is not Variable or holder not in self._declared:
            raise Unproved(f"the prover has no method for {entry}")
        return self._new(entry, holder.range)

    def _at_symbol(self, vector: Node, position: Node) -> Node:
        """One entry of a free vector. All that is known of it is that it lies between the least and the greatest."""
        if not vector.vector:
            return vector
        if isinstance(vector, Named):
            return self._at_symbol(vector.meaning, position)
        if not isinstance(vector, Variable):
            return mapped(vector, lambda part: self._at_symbol(part, position))
        key = vector, identity(position, self.alphabet)
        if key not in self._entries:
            self._entries[key] = entry = self._new(self.terms.get(vector, vector)[position], vector.range)
            self.facts += [Apply("least", vector) <= entry, entry <= Apply("greatest", vector)]
        return self._entries[key]

    def _declare(self, bounds: Chain) -> None:
        term, (low, high) = bounded_term(bounds), bounds.links
        if term.vector and (may_be_infinite(bounds) or not is_on(self.alphabet, term)):
            raise Unproved(f"{term} must be a finite vector on the alphabet")
        if may_be_infinite(bounds):
            # This quotient can be any extended real.
            value = self._new(term, REALS) / self._new(term, Listed(0, 1))
            self.facts.append(link(self(low.lhs), low.rel_op, value))
        else:
            brackets = "(["[low.rel_op == "<="] + ")]"[high.rel_op == "<="]
            value = self._new(term, Interval(self(low.lhs), self(high.rhs), brackets))
        self._values[identity(term, self.alphabet)] = value

    def _new(self, term: Node, values: Range) -> Variable:
        """A variable for a number or a vector that lies in this range, or in an array that does."""
        element = values.element if isinstance(values, ArrayOf) else values
        if isinstance(element, SimplexRange):
            element = SimplexRange() if term.vector else _UNIT
        elif term.vector:
            element = ArrayOf(element, ALPHABET_SIZE)
        # The kernel meets no array of a declared size after this, so the names of those are free.
        taken = {"N", "e", *(each.name for each in (*self._declared, *self.terms) if not each.has_arrays)}
        new = variable(unused_name(_letter(term), taken), element)
        self.terms[new] = term
        return new

    def _instances(self, given: Link, position: Node | None) -> Iterator[Link]:
        first = given.lhs if given.lhs.vector else given.rhs
        places = () if position is None else (position - 1, position, position + 1)
        if isinstance(first, Listing):
            # A link between single numbers is listed once for each entry of its chain's array, which may have none.
            listed = not first.entry_shape or any(side.body.vector for side in given.args)
            bounds = first.bounds if listed and len(first.bounds) == 1 else ()
            for (index, low, high), place in product(bounds, places):
                if (
                    isinstance(given.rhs, Listing)
                    and given.rhs.bounds == given.lhs.bounds
                    and self.counting.shows(low <= place, place <= high)
                ):
                    yield substitute(on_sides(given, lambda side: side.body), {index: place})
        elif first.vector and not is_on(self.alphabet, first):
            for place in places[1:2]:
                if self.counting.shows(place >= 1, place <= length(first)):
                    yield on_sides(given, lambda side, place=place: side[place] if side.vector else side)  # type: ignore[misc]
        else:
            yield given


def _with_ends(node: Node) -> Iterable[Node]:
    return entry_range(node).nodes if isinstance(node, Variable) else node.operands


def _letter(term: Node) -> str:
    if isinstance(term, ArrayEntry):
        return _letter(term.array)
    return str(getattr(term, "name", "S" if getattr(term, "head", "") == "sum" else "P"))
