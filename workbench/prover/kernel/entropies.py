"""Expressions as linear forms in the entropies of sets of random variables, and what a claim gives about them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations

from flint import fmpq, fmpq_mat

from workbench.claims import (
    INFINITY,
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
    WholeRange,
    as_node,
    expanded,
    substitute,
    walk,
)
from workbench.claims.inequalities import linear_combination
from workbench.claims.moments import moment
from workbench.claims.randomness import stated_dependence
from workbench.prover.kernel.differentiation import excess
from workbench.prover.kernel.independence import Independence, Triple

Form = dict[int | Node, Fraction]
"""The coefficient of the entropy of each set, which is a bit mask, and of each other part. None of them is 0."""

UNIT = as_node(1)


@lru_cache(maxsize=16384)
def linear_parts(node: Node) -> Mapping[Node, Fraction]:
    """Parts and their rational coefficients. They add up to the expression, if each is finite."""
    node = expanded(node)
    if node.rational is not None:
        return {UNIT: node.rational}
    scaled: list[tuple[Fraction | int, Node]] = []
    if isinstance(node, Dependence) and node.kind != "iid":
        scaled = [(1, term) for term in node.terms]
    elif isinstance(node, Apply):
        first, last = node.operands[0], node.operands[-1]
        match node.head:
            case "add" | "sub":
                scaled = [(1, first), (1 if node.head == "add" else -1, last)]
            case "neg":
                scaled = [(-1, first)]
            case "mul" if first.rational is not None:
                scaled = [(first.rational, last)]
            case "mul" if last.rational is not None:
                scaled = [(last.rational, first)]
            case "div" if last.rational:
                scaled = [(1 / last.rational, first)]
    found: dict[Node, Fraction] = {}
    for factor, operand in scaled:
        for part, coefficient in linear_parts(operand).items():
            found[part] = found.get(part, 0) + factor * coefficient
    return found or {node: Fraction(1)}


@lru_cache(maxsize=4096)
def _linear_key(node: Node) -> object:
    """Expressions with one key have one value, if their parts are finite."""
    return frozenset(linear_parts(node).items())


def members(term: Entropy | Information) -> tuple[Node, ...]:
    own = term.group if isinstance(term, Entropy) else (*term.first, *term.second)
    return (*own, *term.given)


def law_hypotheses(claim: Claim) -> list[Link]:
    """The hypotheses about the law as a whole, and not about each outcome."""
    return [each for each in claim.given_links if not any(side.random or side.vector for side in each.args)]


class EntropySpace:
    """Gives a bit to each random variable that it meets, such as X or X + Y, and reads a claim's hypotheses."""

    def __init__(self, claim: Claim) -> None:
        self.variables: list[Node] = []
        self._bits: dict[object, int] = {}
        self._forms: dict[Node, Form] = {}
        self.independences: dict[Independence, Link] = {}
        """Each with the hypothesis that gives it."""
        self.exchanges: list[dict[Node, Node]] = []
        """Swaps that keep the joint law of the declared variables that they list."""
        self.hypotheses: list[Link] = []
        """The others, but for `!=`."""
        for each in law_hypotheses(claim):
            if (stated := stated_dependence(each)) is not None:
                self.independences |= dict.fromkeys(self._statements(stated), each)
            elif each.rel_op != "!=":
                self.hypotheses.append(each)

    def _statements(self, given: Dependence) -> Iterator[Independence]:
        groups = given.groups
        if given.kind == "markov":
            for middle in range(1, len(groups) - 1):
                past, future = (
                    self.mask(each for group in side for each in group)
                    for side in (groups[:middle], groups[middle + 1 :])
                )
                yield Independence((past, future), self.mask(groups[middle]))
            return
        yield Independence(tuple(map(self.mask, groups)))
        listed = [expanded(each) for group in groups for each in group]
        plain = len(set(listed)) == len(listed) and all(isinstance(each, RandomVariable) for each in listed)
        if given.kind == "iid" and plain:
            for first, second in combinations(groups, 2):
                swap = dict(
                    zip(map(expanded, (*first, *second)), map(expanded, (*second, *first)), strict=True)
                )
                self.exchanges.append({each: swap.get(each, each) for each in listed})

    def mask(self, group: Iterable[Node]) -> int:
        found = 0
        for each in group:
            if (key := _linear_key(each)) not in self._bits:
                self._bits[key] = 1 << len(self.variables)
                self.variables.append(expanded(each))
            found |= self._bits[key]
        return found

    def group(self, mask: int) -> tuple[Node, ...]:
        return tuple(each for index, each in enumerate(self.variables) if mask >> index & 1)

    def triple(self, term: Entropy | Information) -> Triple:
        sides = (term.group, term.group) if isinstance(term, Entropy) else (term.first, term.second)
        return Triple(self.mask(sides[0]), self.mask(sides[1]), self.mask(term.given))

    def form(self, node: Node) -> Form:
        if node not in self._forms:
            parts = linear_parts(node).items()
            self._forms[node] = linear_combination(
                (factor, self._form_of_part(part)) for part, factor in parts
            )
        return self._forms[node]

    def _form_of_part(self, part: Node) -> Mapping[int | Node, int]:
        return {**self.triple(part).entropies()} if isinstance(part, Entropy | Information) else {part: 1}

    def independence_behind(self, term: Triple) -> Link | None:
        """A hypothesis that makes the term 0."""
        return next((given for each, given in self.independences.items() if each.implies(term)), None)

    def is_determined(self, term: Triple) -> bool:
        """Whether one of its sides is a function of what it is given, so that it is 0."""
        given = self.group(term.given)
        return any(all(is_function_of(each, given) for each in self.group(side)) for side in term[:2])

    def exchanged(self, mask: int, swap: Mapping[Node, Node]) -> int | None:
        """A set with the same entropy: each variable is replaced by one equivalent to its image under the swap."""
        found = 0
        for each in self.group(mask):
            if (bit := _image(each, tuple(swap.items()), tuple(self.variables))) is None:
                return None
            found |= bit
        return found

    @cached_property
    def hypothesis_forms(self) -> list[tuple[Form, Link]]:
        return [(self.form(excess(each)), each) for each in self.hypotheses]

    def counting_bounds(self) -> list[Link]:
        """What the number of their values says about the entropies of the variables met so far."""
        return [bound for each in self.variables for bound in _counting_bounds(each)]


@lru_cache(maxsize=4096)
def _image(node: Node, swap: tuple[tuple[Node, Node], ...], among: tuple[Node, ...]) -> int | None:
    if not {each for each in walk([node]) if isinstance(each, RandomVariable)} <= dict(swap).keys():
        return None
    image = substitute(node, dict(swap))
    alike = (is_function_of(image, (each,)) and is_function_of(each, (image,)) for each in among)
    # A mean inside the variable is swapped too, and keeps its value, since the swap keeps the law.
    return next((1 << index for index, found in enumerate(alike) if found), None)


def is_function_of(node: Node, given: tuple[Node, ...]) -> bool:
    """Whether finite values of the given variables fix its value, by linear algebra and by applying functions."""
    if node in given or all(isinstance(each, RandomVariable) for each in (node, *given)):
        return node in given
    known = list(given)
    parts = walk([node, *given], lambda each: _arguments(each) if each.random else ())
    pending = [each for each in parts if each.random and _arguments(each)]
    while found := [each for each in pending if all(_is_spanned(part, known) for part in _arguments(each))]:
        known += (each for each in found if linear_parts(each).keys() == {each})
        pending = [each for each in pending if each not in found]
    return _is_spanned(node, known)


def _arguments(node: Node) -> tuple[Node, ...]:
    """Those of which a random expression is a function."""
    if isinstance(node, Expectation):
        return tuple(map(expanded, node.given))
    return tuple(map(expanded, node.operands)) if isinstance(node, Apply | Indicator) else ()


def _is_spanned(node: Node, known: list[Node]) -> bool:
    forms = [linear_parts(each) for each in (*known, node)]
    parts = list(dict.fromkeys(part for form in forms for part in form if part.random))
    rows = [[fmpq(*form.get(part, 0).as_integer_ratio()) for part in parts] for form in forms]
    return not any(rows[-1]) or (bool(known) and fmpq_mat(rows).rank() == fmpq_mat(rows[:-1]).rank())


def value_count(node: Node) -> Node | None:
    """A bound on the number of values of a declared variable."""
    values = node.range.values if isinstance(node, RandomVariable) else None
    if isinstance(values, Listed):
        return as_node(len(values.values))
    if not isinstance(values, WholeRange) or values.high == INFINITY or values.low == -INFINITY:
        return None
    return values.high if values.low.rational == 1 else values.high - values.low + 1


def _counting_bounds(node: Node) -> Iterator[Link]:
    """The entropy of k values is at most ln(k), also given any event; that of two is the binary entropy."""

    def ln(value: Node) -> Node:
        return Apply("ln", value if value.rational is None else value.rational)

    if (count := value_count(node)) is not None:
        yield Entropy((node,)) <= ln(count)
    if isinstance(node, Indicator):
        chance = moment("Pr", node.chains)
        yield Entropy((node,)) <= ln(as_node(2))
        yield Entropy((node,)) <= -chance * ln(chance) - (1 - chance) * ln(UNIT - chance)
        test, *others = node.links
        x, y = map(expanded, test.args)
        if not others and test.rel_op in ("==", "!=") and (count := value_count(x)) is not None:
            # Given y, x has one value where they agree. Where they differ it has any other, or any at all.
            alike = isinstance(y, RandomVariable) and x.range == y.range
            differ = chance if test.rel_op == "!=" else 1 - chance
            for unknown, seen in ((x, y), (y, x)) if alike else ((x, y),) if y.random else ():
                for left in (as_node(count - 1), count) if alike else (count,):
                    yield Entropy((unknown,), (seen, node)) <= differ * ln(left)
