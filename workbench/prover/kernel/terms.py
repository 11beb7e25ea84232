"""A sum as a list of signed terms, and back."""

from collections.abc import Iterable, Iterator

from workbench.claims import Node, as_node, head

Signed = tuple[int, Node]
"""A term that is added, with a positive number, or subtracted, with a negative one."""


def signed_terms(node: Node, sign: int = 1) -> Iterator[Signed]:
    """Those that are not 0, each with 1 or -1."""
    if head(node) in ("add", "sub", "neg"):
        *first, last = node.operands
        yield from (term for each in first for term in signed_terms(each, sign))
        yield from signed_terms(last, sign if head(node) == "add" else -sign)
    elif node.rational != 0:
        yield sign, node


def added(terms: Iterable[Signed]) -> Node:
    """In their order, but opening with a positive term if there is one."""
    rest = list(terms)
    if not rest:
        return as_node(0)
    sign, total = rest.pop(next((place for place, (sign, _) in enumerate(rest) if sign > 0), 0))
    total = total if sign > 0 else -total
    for sign, term in rest:
        total = total + term if sign > 0 else total - term
    return total


def signed_sum(terms: Iterable[Signed]) -> Node:
    """With the positive terms first, and with no 0."""
    return added(sorted((each for each in terms if each[1].rational != 0), key=lambda each: each[0] < 0))


def summed(terms: Iterable[Node]) -> Node:
    return signed_sum((1, each) for each in terms)
