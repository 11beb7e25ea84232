"""Refusing, as a claim is made, the uses of random variables that have no meaning or have two."""

from collections.abc import Iterable, Sequence

from workbench.claims.definitions import Named
from workbench.claims.nodes import Apply, Node, walk
from workbench.claims.randomness import Law, has_law_shape, require_few
from workbench.claims.ranges import Variable
from workbench.claims.relations import Always, Chain, Indicator, require_comparable
from workbench.errors import InputError


def _is_bare(part: Chain | Always) -> bool:
    """Whether it compares random quantities outside `always(...)`, `E(...)` and the like."""
    return isinstance(part, Chain) and any(side.random for side in part.sides)


def at_every_outcome(hypothesis: Chain | Always) -> Chain | Always:
    """A hypothesis that compares random quantities, such as X >= 0, means always(X >= 0)."""
    return Always(hypothesis) if _is_bare(hypothesis) else hypothesis


def check_random(chain: Chain, hypotheses: Sequence[Chain | Always], variables: Sequence[Variable]) -> None:
    places = [place for place, each in enumerate(variables) if each.random]
    require_few(len(places))
    for each in variables[: places[-1] + 1]:
        if any(node.random for node in walk(each.range.nodes)):
            raise InputError(
                f"the range of {each} uses a random variable: declare it after them all, or use `given`"
            )
    require_comparable(chain)
    check_laws(side for part in (chain, *hypotheses) for side in part.sides)
    for each in filter(_is_bare, hypotheses if _is_bare(chain) else ()):
        raise InputError(
            f"it is unclear at which outcomes {each} is to hold: write always({each}) for all of them, "
            f"or claim Pr({chain} | {each}) == 1"
        )


def unordered(law: Node) -> InputError:
    return InputError(f"the entries of {law} have no order; use it in KL, entropy, sum, min or max")


def check_laws(roots: Iterable[Node]) -> None:
    """A law's entries go with values, and a random quantity with outcomes, so the two cannot be combined."""
    of_laws: set[Node] = set()
    for node in walk(roots):
        if isinstance(node, Law) or (node.vector and not of_laws.isdisjoint(node.operands)):
            of_laws.add(node)
            if node.random:
                raise InputError(f"{node} mixes a law with a random variable; write an average as E(...)")
        for operand in filter(has_law_shape, node.operands):
            if not isinstance(node, Apply | Named | Indicator):
                raise unordered(operand)
