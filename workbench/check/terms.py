"""The entropies, informations and moments that a link is made of, and their values on an instance."""

from collections.abc import Iterable
from contextlib import suppress

from workbench.check.evaluation import enclosures
from workbench.check.readings import Reading
from workbench.claims import Dependence, Entropy, Expectation, Information, Named, Node, walk
from workbench.claims.moments import MomentDefinition
from workbench.errors import LimitError
from workbench.reals import Enclosure

_MOST_TERMS, _EXACT_OUTCOMES = 40, 200


def _is_term(node: Node) -> bool:
    moment = isinstance(node, Named) and isinstance(node.definition, MomentDefinition)
    statistic = moment or isinstance(node, Entropy | Information | Expectation)
    return statistic and not (node.random or node.vector or node.indices)


def terms_of(reading: Reading) -> list[Node]:
    """The entropies, informations and moments in the link, then those in the hypotheses, but for markov(...) etc."""

    def parts(node: Node) -> Iterable[Node]:
        if isinstance(node, Named) and node.definition.built_in:
            return () if _is_term(node) else node.arguments
        return () if _is_term(node) else node.operands

    given = (
        side for each in reading.claim.hypotheses for side in each.sides if not isinstance(side, Dependence)
    )
    return list(filter(_is_term, walk([*reading.link.args, *given], parts)))[:_MOST_TERMS]


def term_values(reading: Reading) -> dict[Node, Enclosure]:
    law = reading.instance.joint
    if law and (terms := terms_of(reading)):
        with suppress(LimitError):
            values = enclosures(reading.instance, terms, exact=len(law.outcomes) <= _EXACT_OUTCOMES)
            return dict(zip(terms, values, strict=True))
    return {}
