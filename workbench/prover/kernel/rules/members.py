"""Algebra with the facts that tie the truth to the class: it is one of the members, and xi is their mixture."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from workbench.claims import Aggregate, Claim, Node, expanded, link, walk
from workbench.prover.kernel.cases import PLUS_INFINITY, kinds
from workbench.prover.kernel.citations import premises, require_common
from workbench.prover.kernel.fragment import require_understood, theory_of
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.scope import Fact, Scope
from workbench.prover.kernel.signs import AT_LEAST
from workbench.prover.kernel.steps import Inference, Rule
from workbench.prover.kernel.sums import is_common, needs_truth, over_models
from workbench.theories.theory import ModelClass


@dataclass(frozen=True)
class Members(Rule):
    name = "members"

    truth: Node | None = None
    """lowest(f) or highest(f): the truth is taken to be a member at which f has that value."""
    mixing: tuple[Node, ...] = ()
    """Vectors that the history settles. Over the class, their means under mu and under xi have one average."""

    def check(self, step: Inference, obligations: Obligations) -> None:
        claim, models = step.claim, theory_of(step.claim).models
        if models is None:
            raise Unproved("this setting has no class of models")
        require_common(claim, () if self.truth is None else (*claim.links, *claim.conditions))
        require_understood(self.mixing)
        facts = premises(step, obligations)
        known = self.known(claim, facts, obligations.scope)
        for goal in claim.links:
            obligations.show(goal, [*facts, *known])

    def known(self, claim: Claim, facts: Iterable[Fact], scope: Scope) -> list[Fact]:
        """What the rule adds to these facts."""
        models = theory_of(claim).models
        assert models is not None
        sides = [*claim.chain.sides, *(side for fact in facts for side in fact.link.args)]
        gathered = [node for node in walk(sides) if over_models(node) and node != self.truth]
        return [*self._chosen(models), *self._mixed(models), *_as_member(gathered, models, scope)]

    def _chosen(self, models: ModelClass) -> Iterator[Fact]:
        if self.truth is not None:
            node = expanded(self.truth)
            if not isinstance(node, Aggregate) or node.operator not in (models.lowest, models.highest):
                raise Unproved("a member is named by lowest(f) or highest(f)")
            yield Fact(link(node.operands[0], "==", node), weak=True)

    def _mixed(self, models: ModelClass) -> Iterator[Fact]:
        for vector in self.mixing:
            if needs_truth(vector):
                raise Unproved(f"{vector} may depend on which member is the truth")
            own, mixed = (models.average.of(mean(vector)) for mean in (models.as_truth, models.as_mixture))
            yield Fact(link(own, "==", mixed), weak=True)


def _as_member(gathered: list[Node], models: ModelClass, scope: Scope) -> Iterator[Fact]:
    """The truth lies between the extremes, and its term is at most an average whose terms are not negative."""
    common = scope._replace(conditions=tuple(filter(is_common, scope.conditions)))
    for node in gathered:
        gap = value = node.operands[0]
        if node.operator != models.average.operator:
            low, high = (node, value) if node.operator == models.lowest else (value, node)
            gap = high - low
            yield Fact(low <= high, weak=True)
        elif kinds(common, value) & ~(AT_LEAST | PLUS_INFINITY):
            continue
        yield Fact(models.weight * gap <= models.average.of(gap), weak=True)
