"""Arithmetic on whole variables, written as a person would."""

from functools import reduce
from operator import mul

from workbench.claims import Apply, Node, as_node, substitute, walk
from workbench.claims.inequalities import polynomial
from workbench.prover.kernel.recurrences import is_count
from workbench.prover.kernel.terms import signed_sum


def with_plain_counts(node: Node) -> Node:
    """With k + 1 - 1 written as k."""
    counts = {part: _collected(part) for part in walk([node]) if isinstance(part, Apply) and is_count(part)}
    return substitute(node, {old: new for old, new in counts.items() if new.operations < old.operations})


def _collected(count: Node) -> Node:
    terms = sorted(polynomial(count).items(), key=lambda term: (-len(term[0]), sorted(map(str, term[0]))))
    return signed_sum(
        (c.numerator, reduce(mul, [as_node(abs(c))] * (abs(c) != 1 or not atoms) + sorted(atoms, key=str)))
        for atoms, c in terms
    )
