"""The quantities that an expression speaks of, as the kernel will see them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, reduce
from operator import add, mul, truediv

from workbench.claims import (
    Aggregate,
    Apply,
    Claim,
    Distribution,
    Indicator,
    Interval,
    Node,
    Quantity,
    RealVariable,
    Variable,
    expanded,
    head,
    sides_of,
    substitute,
    walk,
)
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.fragment import (
    REDUCTIONS,
    is_measure,
    is_vector_variable,
    objection,
    single_conditions,
)
from workbench.prover.kernel.sums import Term, as_sum, terms
from workbench.theories import OVER_SYMBOLS

Atoms = Mapping[str, Node]
"""Variables, quantities, extremes and sums that linearity cannot split, by their spelling."""


def is_atom(node: Node) -> bool:
    return isinstance(node, Variable | Quantity | Aggregate) or head(node) in REDUCTIONS


def reciprocal(node: Node) -> Node:
    return Apply("div", 1, node)


def term_value(term: Term) -> Node:
    whole = term.summation.count * term.summand if term.constant else term.summation.of(term.summand)
    scaled: Node = reduce(truediv, term.divisors, reduce(mul, (*term.factors, whole)))
    return scaled if term.sign > 0 else -scaled


@lru_cache(maxsize=16384)
def opened(node: Node) -> Node:
    """The expression with its names written out and its sums split, down to atoms."""
    inner = expanded(node)
    if parts := as_sum(inner):
        found = terms(*parts)
        if found == (Term(*parts),) and not found[0].constant:
            return node
        return opened(reduce(add, map(term_value, found)))
    if isinstance(inner, Indicator):
        return substitute(inner, {side: opened(side) for side in inner.operands})
    if is_atom(inner) or not inner.operands or inner.rational is not None:
        return inner
    return Apply(inner.head, *map(opened, inner.operands))


@lru_cache(maxsize=16384)
def _atoms(node: Node) -> Atoms:
    if is_atom(expanded(node)):
        return {spelling(node): node}
    return {key: atom for operand in node.operands for key, atom in _atoms(operand).items()}


def atoms(nodes: Iterable[Node]) -> Atoms:
    return {key: atom for node in nodes for key, atom in _atoms(opened(node)).items()}


def claim_atoms(claim: Claim) -> Atoms:
    return atoms([*claim.sides, *sides_of(single_conditions(claim))])


def outer_parts(nodes: Iterable[Node]) -> Iterator[Node]:
    """The subexpressions of opened expressions, down to their atoms."""
    return walk(nodes, lambda node: () if is_atom(expanded(node)) else node.operands)


def is_mass(atom: Node) -> bool:
    """Whether it is the sum of the entries of a distribution."""
    parts = as_sum(atom)
    return parts is not None and parts[0] is OVER_SYMBOLS and is_measure(parts[1])


def replaced(node: Node, values: Mapping[str, Node]) -> Node:
    """The opened expression, with values in place of the atoms that have these spellings."""
    done: dict[Node, Node] = {}

    def rebuilt(part: Node) -> Node:
        if part not in done:
            if is_atom(expanded(part)) or not part.operands:
                done[part] = values.get(spelling(part), part)
            elif isinstance(part, Indicator):
                done[part] = substitute(part, {side: rebuilt(side) for side in part.operands})
            else:
                done[part] = Apply(part.head, *map(rebuilt, part.operands))
        return done[part]

    return rebuilt(opened(node))


def is_real_vector(node: Node) -> bool:
    return is_vector_variable(node) and isinstance(node.range.element, Interval) and not objection(node)


def is_basic(claim: Claim) -> bool:
    """Whether it ranges over reals, distributions and vectors of reals alone, and the kernel understands all of it."""
    sides = sides_of((*claim.links, *claim.conditions))
    plain = all(
        isinstance(each, RealVariable | Distribution) or is_real_vector(each) for each in claim.variables
    )
    return plain and not any(side.vector or objection(side) for side in sides)
