"""Claims as a paper would print them. `Latex` keeps the language's words, so that it reads back; this does not."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import ClassVar, TypeGuard

from workbench.claims import (
    STEP,
    Aggregate,
    Always,
    Apply,
    ArrayEntry,
    Definition,
    Named,
    Node,
    Parameter,
    Quantity,
    walk,
)
from workbench.claims.definitions import fresh_index, names_in
from workbench.claims.latex import Latex
from workbench.claims.randomness import OverOutcomes
from workbench.errors import LimitError
from workbench.language import prediction, vectors
from workbench.precedence import ATOM
from workbench.prover.wording.formulas import as_printed, reduces_vector

_DEPENDENCES = {"independent": "independent", "iid": "i.i.d."}


def _is_normalised(node: Node) -> TypeGuard[Named]:
    return isinstance(node, Named) and node.definition == vectors.normalize


@lru_cache(maxsize=8192)
def spelt_out(node: Node) -> Node:
    """With an index on a sum or extreme of a vector's entries, and a normalised vector as a quotient."""
    if _is_normalised(node):
        return node.meaning
    if isinstance(node, ArrayEntry) and _is_normalised(node.array):
        (vector,) = node.array.arguments
        total = as_printed(Apply("sum", vector), fresh_index("j", names_in([node])))
        return vector[node.position] / total
    # The entries of a law have no numbers.
    if reduces_vector(node) and not any(isinstance(each, OverOutcomes) for each in walk([node])):
        with suppress(LimitError):
            return as_printed(node, fresh_index("i", names_in([node])))
    return node


class PaperNotation(Latex):
    forms: ClassVar[Mapping[str, str]] = {
        **Latex.forms,
        "trailing": r"\text{ %s}",
        "square": r"\left[%s\right]",
        "angles": r"\left\langle %s\right\rangle",
        "norm": r"\lVert %s\rVert",
    }

    def show(self, item: object) -> str:
        if isinstance(item, Always):
            stepwise = any(STEP in side.levels for side in item.chain.sides)
            where = self.forms["trailing"] % ("at every step" if stepwise else "everywhere")
            return f"{self.show(item.chain)} {where}"
        return super().show(spelt_out(item) if isinstance(item, Node) else item)

    def binding(self, node: Node) -> int:
        return super().binding(spelt_out(node))

    def reaches_right(self, node: Node) -> bool:
        if isinstance(node, Aggregate) and node.operator.symbol:
            return not node.operator.symbol.startswith("_")
        return super().reaches_right(spelt_out(node))

    def node(self, node: Node) -> str:
        if not (isinstance(node, Aggregate) and (symbol := node.operator.symbol)):
            return super().node(node)
        (operand,) = node.operands
        enclosed = self.forms["square"] % self.show(operand)
        if symbol.startswith("_"):
            return self.forms["subscript"] % (enclosed, self.authored(symbol[1:]))
        is_bare = self.binding(operand) == ATOM
        return f"{self.authored(symbol)} {self.sign('space')} {self.show(operand) if is_bare else enclosed}"

    def use(self, definition: Definition, arguments: Sequence[Node]) -> str:
        first, last = arguments[0], arguments[-1]
        if definition == vectors.dot:
            return self.forms["angles"] % self.listed([self.show(first), self.show(last)])
        if definition == vectors.sqdist:
            return self.forms["power"] % (self.forms["norm"] % self.show(first - last), 2)
        if definition != prediction.seen:
            return super().use(definition, arguments)
        if isinstance(first, Quantity) and not first.symbol:
            return self.applied(self.show(first), [self.authored(r"x_t \mid x_{<t}")])
        return self.indexed(first, [Parameter("x_t")])

    def dependence(self, kind: str, groups: Sequence[str]) -> str:
        if kind not in _DEPENDENCES:
            return super().dependence(kind, groups)
        return f"{self.listed(groups)} {self.forms['trailing'] % _DEPENDENCES[kind]}"
