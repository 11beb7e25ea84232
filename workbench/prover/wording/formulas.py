"""Formulas as a reader would write them: factored, with plain coefficients, and with an index on each sum."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product
from operator import mul
from typing import Any, TypeVar

from workbench.claims import (
    Apply,
    Binder,
    Chain,
    Definition,
    Index,
    Indicator,
    Link,
    Listing,
    Named,
    Node,
    Variable,
    as_node,
    expanded,
    head,
    link,
    on_sides,
    substitute,
    walk,
)
from workbench.claims.nodes import REDUCTIONS, ArrayEntry
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.cases import Case
from workbench.prover.kernel.citations import stated
from workbench.prover.kernel.field import number
from workbench.prover.kernel.polynomials import (
    Polynomial,
    Quotient,
    Unproved,
    unknowns,
)
from workbench.prover.kernel.steps import Inference
from workbench.prover.kernel.sums import as_sum
from workbench.prover.kernel.terms import added, signed_terms
from workbench.prover.tactics.forms import TRANSCENDENTAL, by_powers

_HYPERBOLIC = ("tanh", "cosh", "sinh")

Formula = TypeVar("Formula", Node, Link, Chain)


def size(formula: Node | Link | Chain) -> int:
    """How many symbols it takes to write."""
    if not isinstance(formula, Node):
        return sum(map(size, formula.sides if isinstance(formula, Chain) else formula.args))
    return 1 + sum(map(size, formula.arguments if isinstance(formula, Named) else formula.operands))


def factors_of(node: Node) -> Iterator[Node]:
    if head(node) == "neg":
        yield as_node(-1)
    if head(node) in ("mul", "neg"):
        yield from (factor for operand in node.operands for factor in factors_of(operand))
    elif head(node) == "div" and node.rational is None and (divisor := node.operands[1].rational):
        yield from (*factors_of(node.operands[0]), as_node(1 / divisor))
    else:
        yield node


def fraction(above: Iterable[Node], below: Iterable[Node] = ()) -> Node:
    """A quotient of products, with its numbers gathered and its exponentials merged."""
    constant, kept, exponents = Fraction(1), {1: list[Node](), -1: list[Node]()}, list[tuple[int, Node]]()
    for side, nodes in ((1, above), (-1, below)):
        for factor in (each for node in nodes for each in factors_of(node)):
            if factor.rational:
                constant *= factor.rational**side
            elif head(factor) == "exp":
                exponents += signed_terms(factor.operands[0], side)
            else:
                kept[side].append(factor)
    kept[1] += [Apply("exp", added(exponents))] if exponents else []
    if constant.denominator > 1 and not kept[-1] and any(head(each) == "div" for each in kept[1]):
        scaled: Node = reduce(mul, [as_node(abs(constant)), *kept[1]])
        return -scaled if constant < 0 else scaled
    top, bottom = (
        reduce(mul, [as_node(whole)] * (whole != 1 or not kept[side]) + kept[side])
        for side, whole in ((1, abs(constant.numerator)), (-1, constant.denominator))
    )
    value: Node = top if bottom.rational == 1 else top / bottom
    return -value if constant < 0 else value


def tidy(formula: Formula) -> Formula:
    """Without factors of 1, doubled signs and the like. A divisor that may be 0 stays where it is."""
    result: Formula = _tidy(formula)
    return result


@lru_cache(maxsize=8192)
def _tidy(formula: Any) -> Any:
    if isinstance(formula, Chain):
        return Chain(*map(tidy, formula.links))
    if isinstance(formula, Link):
        return on_sides(formula, tidy)
    if not isinstance(formula, Apply):
        return formula
    if formula.head in ("add", "sub") and formula.rational is not None:
        return as_node(formula.rational)
    operands = list(map(tidy, formula.operands))
    if formula.head in ("add", "sub"):
        signs = 1, 1 if formula.head == "add" else -1
        parts = [
            (-sign, each.operands[0]) if head(each) == "neg" else (sign, each)
            for sign, each in zip(signs, operands, strict=True)
        ]
        return added(part for part in parts if part[1].rational != 0)
    if formula.head == "pow" and operands[1].rational == 1:
        return operands[0]
    if formula.head in ("mul", "neg"):
        return fraction([Apply(formula.head, *operands)])
    if formula.head == "div" and (
        operands[1].rational or any(map(_is_negative_or_fractional, factors_of(operands[0])))
    ):
        return fraction(operands[:1], operands[1:])
    return Apply(formula.head, *operands)


def _is_negative_or_fractional(node: Node) -> bool:
    return node.rational is not None and (node.rational < 0 or node.rational.denominator > 1)


def factored(case: Case, value: Quotient) -> Node:
    if not value.top:
        return as_node(0)
    constant, factors = case.factors(value)
    sides: dict[bool, list[Node]] = {True: [], False: []}
    for factor, exponent in sorted(factors, key=lambda each: len(each[0])):
        # A factor that is never positive is turned round, as is one that can absorb the sign in front.
        negative = case.signs(Quotient.of(-factor)) == case.signs(Quotient.of(factor * factor))
        mixed = min(factor.coeffs()) < 0 < max(factor.coeffs())
        if mixed and (negative or (constant < 0 and exponent % 2 and not _is_positive(case, factor))):
            factor, constant = -factor, constant * (-1) ** abs(exponent)
        sides[exponent > 0].append(_power(case, factor, abs(exponent)))
    return fraction([number(constant), *sides[True]], sides[False])


def in_own_terms(case: Case, value: Quotient, nodes: Iterable[Node], first: Node) -> Node:
    """`first`, or a shorter form with a hyperbolic function of these nodes as a factor: the kernel writes those out."""
    forms, sums = [first], _sums_in(case, value)
    arguments = (node.operands[0] for node in walk(nodes) if head(node) in _HYPERBOLIC)
    for argument, name, power in product(dict.fromkeys(arguments), _HYPERBOLIC, (1, 2, -1, -2)):
        with suppress(Unproved):
            function = Apply(name, argument)
            if isinstance(own := case.value(function), Quotient) and _sums_in(case, own) & sums:
                rest, raised = factored(case, value / own**power), function**2 if power % 2 == 0 else function
                forms.append(fraction([rest, raised]) if power > 0 else fraction([rest], [raised]))
    return min(forms, key=size)


def _sums_in(case: Case, value: Quotient) -> set[str]:
    """Its factors with several terms. Taking out a function makes a form shorter only if one of these cancels."""
    return {str(factor) for factor, _ in case.factors(value)[1] if len(factor) > 1}


def with_names(formula: Node, step: Inference) -> Node:
    """With the step's own name for each sum that has one, where the kernel writes it out."""
    written_out = [node for node in walk([formula], _outside_names) if as_sum(node)]
    if not written_out:
        return formula
    cited = (side for use in step.uses for each in stated(use) for side in each.args)
    named = (
        node
        for node in walk([*step.claim.sides, *cited])
        if isinstance(node, Named) and as_sum(expanded(node))
    )
    with suppress(Unproved):
        names = {spelling(node): node for node in sorted(named, key=size, reverse=True)}
        kept = {node: node for node in walk([formula], _outside_names) if isinstance(node, Named)}
        return substitute(
            formula, kept | {node: names[key] for node in written_out if (key := spelling(node)) in names}
        )
    return formula


def _outside_names(node: Node) -> Sequence[Node]:
    return () if isinstance(node, Named) else node.operands


def _is_positive(case: Case, factor: Polynomial) -> bool:
    return case.signs(Quotient.of(factor)) == case.signs(Quotient.of(factor * factor))


def _power(case: Case, factor: Polynomial, exponent: int) -> Node:
    if len(factor) == 1 or exponent == 1:
        return tidy(case.formula(factor**exponent))
    power: Node = tidy(case.formula(factor)) ** exponent
    return power


def shortest(case: Case, value: Quotient) -> Node:
    """Factored as a whole, or as a sum with a factored coefficient for each log and exponential."""
    parts = by_powers(value.top, (i for i in unknowns(value.top) if case.unknowns[i].kind in TRANSCENDENTAL))
    terms = (factored(case, Quotient.of(monomial * part, value.bottom)) for monomial, part in parts)
    return min(factored(case, value), added(each for term in terms for each in signed_terms(term)), key=size)


def balanced(condition: Link) -> Link:
    """x - y > 0 as x > y, and 2*x + 1 > 0 as x > -1/2."""
    if condition.rhs.rational != 0 or isinstance(condition.lhs, Listing):
        return tidy(condition)
    terms = list(signed_terms(tidy(condition.lhs)))
    moving = [(sign, term) for sign, term in terms if term.rational is None]
    if len(moving) == 1:
        ((sign, term),) = moving
        numbers = [each for each in factors_of(term) if each.rational is not None]
        scale = fraction([as_node(sign), *numbers]).rational or 1
        level = -sum(sign * (term.rational or 0) for sign, term in terms) / Fraction(scale)
        left = fraction(each for each in factors_of(term) if each.rational is None)
        return link(left, (condition if scale > 0 else condition.reversed).rel_op, as_node(level))
    left, right = (added((1, term) for sign, term in terms if sign == side) for side in (1, -1))
    return link(left, condition.rel_op, right)


def as_printed(formula: Formula, index: Index) -> Formula:
    return _with_signs_in_front(_with_indices(formula, index))


def _with_signs_in_front(formula: Formula) -> Formula:
    """-2*x for -(2*x)."""

    def negated(node: Node) -> Node:
        if head(node) in ("mul", "div"):
            return Apply(head(node), negated(node.operands[0]), node.operands[1])
        return -node

    def moved(part: Any) -> Any:
        if not isinstance(part, Apply | Link | Chain | Binder):
            return part
        rebuilt = part.func(*map(moved, part.args))
        return negated(rebuilt.operands[0]) if head(part) == "neg" else rebuilt

    result: Formula = moved(formula)
    return result


def _is_entrywise(function: Definition) -> bool:
    parts = walk([function.body])
    return not any(
        each.vector or head(each) in REDUCTIONS or isinstance(each, Binder | ArrayEntry) for each in parts
    )


def reduces_vector(node: Node) -> bool:
    """Whether it is the sum, product, least or greatest of the entries of a vector, and not of a table."""
    return head(node) in REDUCTIONS and len(node.operands[0].shape or ()) == 1


def _with_indices(formula: Formula, index: Index) -> Formula:
    """Each sum over a vector gets the index, and each vector outside a sum is read at that index."""
    done: dict[Any, Any] = {}

    def entry(vector: Node) -> Node:
        if not vector.vector:
            return as_node(indexed(vector))
        if isinstance(vector, Apply):
            return Apply(vector.head, *map(entry, vector.operands))
        if isinstance(vector, Named) and vector.arguments and _is_entrywise(vector.definition):
            return vector.definition(*map(entry, vector.arguments))
        if isinstance(vector, Binder):
            return Binder(vector.head, vector.index, vector.low, vector.high, entry(vector.body))
        if isinstance(vector, Indicator):
            return substitute(vector, {side: entry(side) for side in vector.operands})
        return vector[index]

    def indexed(part: Any) -> Any:
        if part not in done:
            if reduces_vector(part):
                (vector,) = part.operands
                done[part] = Binder(part.head, index, 1, vector.shape[0], entry(vector))
            elif isinstance(part, Variable | Listing) or not isinstance(part, Node | Link | Chain):
                done[part] = part
            else:
                arguments = [indexed(each) for each in part.args]
                done[part] = part if arguments == list(part.args) else part.func(*arguments)
        return done[part]

    if isinstance(formula, Node):
        result: Formula = entry(formula) if len(formula.shape or ()) == 1 else indexed(formula)
        return result
    links = formula.links if isinstance(formula, Chain) else (formula,)
    if any(isinstance(each.lhs, Listing) for each in links):
        return formula
    new = [on_sides(each, lambda side: _with_indices(side, index)) for each in links]
    return Chain(*new) if isinstance(formula, Chain) else new[0]
