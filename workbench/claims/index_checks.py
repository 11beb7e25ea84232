"""Showing, as a claim is read, that sizes agree, indices stay in range and sequences reach a first value."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from itertools import count, product

from workbench.claims.binders import Binder, Bound, Listing, unlisted
from workbench.claims.claim import PREDICTION, VECTORS, Claim
from workbench.claims.definitions import substitute
from workbench.claims.inequalities import follows, polynomial
from workbench.claims.nodes import Apply, ArrayEntry, Index, Link, Node, as_node, walk
from workbench.claims.ranges import SimplexRange, Variable, entry_range
from workbench.claims.relations import Indicator
from workbench.claims.sequences import EarlierTerm, Recurrence, SequenceRule, SequenceTerm
from workbench.errors import InputError, LimitError
from workbench.limits import NESTED_INDICES

Facts = tuple[Link, ...]

_LONGEST_LAG = 4


class IndexFault(InputError):
    """An index that may leave its range, or sizes that need not agree."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.trail: list[object] = []
        """The part at fault, and then each part around it."""


def check_claim(claim: Claim, known: Facts = (), *, forward_sums: bool = False) -> None:
    """Raise IndexFault unless sizes agree and every index stays in range, wherever the hypotheses hold.

    `known` are facts that hold throughout the claim's setting. `forward_sums` also refuses a sum whose limits can
    be reversed, which sympy does not take as empty.
    """
    checker = _IndexChecker(2 if claim.setting in (VECTORS, PREDICTION) else 1, forward_sums)
    facts = (
        *known,
        *(each for each in claim.given_links if not (each.lhs.has_arrays or each.rhs.has_arrays)),
    )
    for variable in claim.variables:
        checker.declared(variable, known)
    for part in (claim.chain, *claim.hypotheses):
        with _within(part):
            _same_sizes(list(map(unlisted, part.sides)))
            for side in part.sides:
                checker.visit(side, facts)


def check_expression(node: Node, known: Facts = ()) -> None:
    _IndexChecker(2, forward_sums=False).visit(node, known)


@contextmanager
def _within(part: object) -> Iterator[None]:
    try:
        yield
    except IndexFault as fault:
        fault.trail.append(part)
        raise


def _same_sizes(nodes: Sequence[Node]) -> None:
    first, *others = [node for node in nodes if node.shape] or [nodes[0]]
    for other in others:
        sizes = [list(map(polynomial, node.shape or ())) for node in (first, other)]
        if sizes[0] != sizes[1]:
            mine, theirs = (" by ".join(map(str, node.shape or ())) for node in (first, other))
            raise IndexFault(
                f"{first} has the size {mine} and {other} the size {theirs}, which need not agree"
            )


class _IndexChecker:
    """Walks an expression with the facts that hold there: the hypotheses, and the bounds of each index in scope."""

    def __init__(self, least_alphabet: int, forward_sums: bool) -> None:
        self._least_alphabet, self._forward_sums = least_alphabet, forward_sums
        self._checked: set[tuple[Node, Facts]] = set()
        self._lags: dict[Recurrence, dict[tuple[str, str], int]] = {}
        self._serials = count(1)

    def follows(self, goal: Link, facts: Facts) -> bool:
        return follows(goal, facts, self._least_alphabet)

    def declared(self, variable: Variable, known: Facts) -> None:
        values, element = variable.range, entry_range(variable)
        with _within(variable):
            for node in values.nodes:
                self.visit(node, known)
            for axis, size in enumerate(values.shape, 1):
                least = int(isinstance(element, SimplexRange) and axis == len(values.shape))
                if not self.follows(size >= least, known):
                    raise IndexFault(
                        f"the size {size} of {variable} may be less than {least}; narrow its range"
                    )

    def visit(self, node: Node, facts: Facts) -> None:
        if not node.has_arrays or (node, facts) in self._checked:
            return
        self._checked.add((node, facts))
        with _within(node):
            for part, inner in self._parts(node, facts):
                self.visit(part, inner)
            if isinstance(node, Apply | Indicator):
                _same_sizes(node.operands)
            elif isinstance(node, ArrayEntry):
                self._entry(node, facts)
            elif isinstance(node, SequenceTerm):
                self._term(node, facts)
            elif (
                isinstance(node, Binder)
                and self._forward_sums
                and not self.follows(node.low <= node.high + 1, facts)
            ):
                raise IndexFault(
                    f"{node.high} may lie below {node.low} - 1, where sympy's sum is not empty; narrow the range"
                )

    def _parts(self, node: Node, facts: Facts) -> Iterator[tuple[Node, Facts]]:
        """Its operands, each with the facts that hold for it. A sequence's rules are left to `_term`."""
        if isinstance(node, Binder | Listing):
            bounds = node.bounds if isinstance(node, Listing) else [(node.index, node.low, node.high)]
            for bound in bounds:
                yield from ((limit, facts) for limit in bound[1:])
                facts = self._entered(bound, facts)
            yield node.body, facts
        else:
            operands = [node.position] if isinstance(node, SequenceTerm) else node.operands
            yield from ((operand, facts) for operand in operands)

    def _entered(self, bound: Bound, facts: Facts) -> Facts:
        """The facts inside a binder. An outer index of the same name stays in them under another."""
        index, low, high = bound
        hidden = {index: Index(f"{index.name}#{next(self._serials)}")}
        if len({each for fact in facts for side in fact.args for each in side.indices}) >= NESTED_INDICES:
            raise LimitError(f"indices are nested past the limit of {NESTED_INDICES} deep")
        outer = (
            substitute(fact, hidden) if index in fact.lhs.indices | fact.rhs.indices else fact
            for fact in facts
        )
        return (*outer, substitute(low, hidden) <= index, index <= substitute(high, hidden))

    def _entry(self, entry: ArrayEntry, facts: Facts) -> None:
        if entry.array.shape:
            position, size = entry.position, entry.array.shape[0]
            if not (self.follows(position >= 1, facts) and self.follows(position <= size, facts)):
                raise IndexFault(f"the index {position} may leave 1..{size}, the range of {entry.array}")

    def _started(self, term: SequenceTerm | EarlierTerm, rule: SequenceRule, facts: Facts) -> None:
        if not self.follows(term.position >= rule.start, facts):
            raise IndexFault(
                f"the index {term.position} may lie before the first value, {rule.name}[{rule.start}]"
            )

    def _term(self, term: SequenceTerm, facts: Facts) -> None:
        """Each rule must be sound at every position that this term can need of it."""
        recurrence = term.recurrence
        self._started(term, recurrence.rules[term.name], facts)
        if recurrence not in self._lags:
            self._lags[recurrence] = self._least_lags(recurrence, facts)
        for rule in recurrence.rules.values():
            _same_sizes([rule.body, *rule.firsts])
            for first in rule.firsts:
                self.visit(first, facts)
            last = term.position - self._lags[recurrence][term.name, rule.name]
            self.visit(rule.body, self._entered((rule.index, as_node(rule.first_by_rule), last), facts))

    def _least_lags(self, recurrence: Recurrence, outer: Facts) -> dict[tuple[str, str], int]:
        """For two sequences x and y, a number k such that x[t] needs nothing of y after y[t - k]."""
        names = list(recurrence.rules)
        lags = dict.fromkeys(product(names, names), len(names) * _LONGEST_LAG)
        same_round: TopologicalSorter[str] = TopologicalSorter()
        general = tuple(fact for fact in outer if not (fact.lhs.indices or fact.rhs.indices))
        for rule in recurrence.rules.values():
            now = Index("round#")
            facts = (*general, now >= rule.first_by_rule, now <= rule.index, now >= rule.index)
            for term, inner in self._looking_back([(each, facts) for each in (rule.body, *rule.firsts)]):
                with _within(term):
                    if any(term in walk([first]) for first in rule.firsts):
                        raise IndexFault(
                            f"a first value of {rule.name} cannot use {term}; write its value out"
                        )
                    self._started(term, recurrence.rules[term.name], inner)
                    shown = (
                        k
                        for k in range(_LONGEST_LAG, -1, -1)
                        if self.follows(term.position <= now - k, inner)
                    )
                    if (lag := next(shown, None)) is None:
                        raise IndexFault(
                            f"{term} may lie ahead of {rule.name}[{rule.index}], which it defines"
                        )
                lags[rule.name, term.name] = min(lags[rule.name, term.name], lag)
                same_round.add(rule.name, *[term.name] * (lag == 0))
        try:
            same_round.prepare()
        except CycleError as cycle:
            name = cycle.args[1][0]
            raise IndexFault(
                f"a term of {name} depends on itself, so it never reaches a first value"
            ) from None
        lags |= {(name, name): 0 for name in names}
        for middle, start, end in product(names, repeat=3):
            lags[start, end] = min(lags[start, end], lags[start, middle] + lags[middle, end])
        return lags

    def _looking_back(self, parts: Iterable[tuple[Node, Facts]]) -> Iterator[tuple[EarlierTerm, Facts]]:
        for node, facts in parts:
            if isinstance(node, EarlierTerm):
                yield node, facts
            if node.indices:
                yield from self._looking_back(self._parts(node, facts))
