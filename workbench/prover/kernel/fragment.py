"""The part of the claim language that the kernel understands, and what a theory says about it.

It is a whitelist. Every vector in it has one entry for each symbol, and nothing in it binds a name.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from workbench import theories
from workbench.claims import (
    ALPHABET_SIZE,
    INFIMUM,
    INFINITY,
    PI,
    VECTORS,
    Aggregate,
    Always,
    Apply,
    ArrayOf,
    Claim,
    Distribution,
    Indicator,
    Link,
    Listed,
    Named,
    Node,
    Number,
    Quantity,
    RealVariable,
    Variable,
    as_node,
    head,
    link,
)
from workbench.claims.ranges import entry_range
from workbench.prover.kernel.polynomials import Unproved
from workbench.reals import FUNCTIONS
from workbench.theories import Theory

ARITHMETIC = ("neg", "add", "sub", "mul", "div", "pow", "min", "max")
EXTREMES = ("least", "greatest")
REDUCTIONS = ("sum", *EXTREMES)


def theory_of(claim: Claim) -> Theory:
    if not theories.has_theory(claim.setting):
        raise Unproved(f"the prover knows no lemma about the setting {claim.setting}")
    theory = theories.theory(claim.setting, claim.widenings)
    # A step at which the sequence stops counts in a total but is no point, so always(...) says nothing of it.
    if theory.stops and any(isinstance(each, Always) for each in claim.hypotheses):
        raise Unproved("where a sequence may stop, the prover knows no lemma about always(...)")
    return theory


def home_theory(node: Node) -> Theory:
    """That of the setting which an expression speaks of, with no widening."""
    return theories.theory(min(filter(theories.has_theory, node.settings), default=VECTORS))


@lru_cache(maxsize=65536)
def objection(node: Node) -> str:
    """Why the kernel cannot reason about an expression. It is empty where it can."""
    if isinstance(node, Quantity):
        return "" if node in home_theory(node).ranges else f"the prover knows no lemma about {node}"
    if isinstance(node, Aggregate):
        if node.operator != INFIMUM and node.operator not in home_theory(node).operators:
            return f"the prover knows no lemma about {node.operator.name}(...)"
    elif not _is_known_kind(node):
        return f"the prover has no method for {node}"
    return next(filter(None, map(objection, node.operands)), "")


def _is_known_kind(node: Node) -> bool:
    if type(node) is Apply:
        return node.head in (*ARITHMETIC, *REDUCTIONS) or (node.head in FUNCTIONS and len(node.operands) == 1)
    if type(node) is Variable:
        return not node.vector or (is_vector_variable(node) and not any(map(objection, node.range.nodes)))
    return type(node) in (Number, Named, Indicator, RealVariable, Distribution) or node in (PI, INFINITY)


def is_vector_variable(node: Node) -> bool:
    """Whether it is declared with a number for each symbol, as in `x in [0, 1]^N`."""
    return type(node) is Variable and isinstance(node.range, ArrayOf) and node.shape == (ALPHABET_SIZE,)


def entry_ranges(claim: Claim) -> list[Link]:
    """The ends of its vector variables, as links between vectors."""
    return [each for v in claim.variables if is_vector_variable(v) for each in v.range.conditions(v)]


def single_conditions(claim: Claim) -> list[Link]:
    """Its conditions other than the `entry_ranges`, which hold of those variables wherever they stand."""
    pairs = zip(claim.conditions, claim.entrywise_conditions, strict=True)
    return [single for single, entrywise in pairs if entrywise not in entry_ranges(claim)]


def require_understood(nodes: Iterable[Node]) -> None:
    for node in nodes:
        if reason := objection(node):
            raise Unproved(reason)


def _usable(links: Iterable[Link]) -> list[Link]:
    """A hypothesis may always be dropped, since that only makes a claim stronger."""
    return [each for each in links if not any(side.vector or objection(side) for side in each.args)]


def conditions(claim: Claim) -> list[Link]:
    """What is given at the point in question, as far as the kernel understands it."""
    return _usable([*single_conditions(claim), *_always(claim)])


def everywhere(claim: Claim) -> list[Link]:
    """The conditions that hold at every point of an instance, and not just at the point in question."""
    return _usable([*(each for each in single_conditions(claim) if not has_levels(each)), *_always(claim)])


def entrywise(each: Link) -> list[Link]:
    """What a bound on the greatest or least entry of a vector says of every entry. Other links say nothing."""
    if each.rel_op not in ("<", "<=", ">", ">="):
        return []
    small, large = each.ascending
    relation = "<" if each.is_strict else "<="
    if head(small) == "greatest":
        return [link(small.operands[0], relation, large)]
    if head(large) != "least":
        return []
    (entry,) = large.operands
    if isinstance(entry, Indicator) and small.rational == 1:
        return entry.links
    return [link(small, relation, entry)]


def at_every_step(claim: Claim) -> Claim:
    """The claim without the hypotheses that speak of one point only."""
    given = (h for h in claim.hypotheses if isinstance(h, Always) or not any(side.levels for side in h.sides))
    return replace(claim, hypotheses=tuple(given))


def _always(claim: Claim) -> list[Link]:
    return [each for given in claim.hypotheses if isinstance(given, Always) for each in given.chain.links]


def has_levels(each: Link) -> bool:
    """Whether it varies from point to point of an instance."""
    return bool(each.lhs.levels or each.rhs.levels)


def listed_values(node: Node) -> tuple[Node, ...]:
    """All that a variable or an entry of a vector can be, where those are a few numbers."""
    if isinstance(node, Variable) and isinstance(values := entry_range(node), Listed):
        return tuple(map(as_node, values.values))
    return (as_node(0), as_node(1)) if node in home_theory(node).one_hot else ()


def is_measure(node: Node) -> bool:
    """Whether its entries are non-negative, with a sum of at most 1."""
    return isinstance(node, Distribution) or node in home_theory(node).measures


def is_proper(node: Node, theory: Theory) -> bool:
    """Whether it is a measure whose entries sum to exactly 1."""
    return isinstance(node, Distribution) or node in theory.proper
