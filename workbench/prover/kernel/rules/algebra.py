"""The rule of algebra: in every case, the hypotheses and the cited facts force the goal."""

from dataclasses import dataclass

from workbench.claims import Claim, Node, head, link
from workbench.prover.kernel.citations import premises, term_facts
from workbench.prover.kernel.fragment import EXTREMES, conditions
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.scope import Fact
from workbench.prover.kernel.steps import Inference, Rule


@dataclass(frozen=True)
class Algebra(Rule):
    name = "algebra"

    symbol: Node | None = None
    """min(v) or max(v): vectors are read at a symbol where v has that value."""

    def check(self, step: Inference, obligations: Obligations) -> None:
        facts = premises(step, obligations, self.known(step.claim, obligations))
        for goal in step.claim.links:
            obligations.show(goal, facts)

    def known(self, claim: Claim, obligations: Obligations) -> list[Fact]:
        """What the sums of the claim say of the symbol, or of the point."""
        known = []
        if self.symbol is not None:
            known.append(attained(self.symbol))
            known += term_facts([*claim.links, *conditions(claim)], obligations.scope, entries=True)
        elif claim.pointwise:
            known += term_facts(conditions(claim), obligations.scope, entries=False)
        return known


ALGEBRA = Algebra()


def attained(extreme: Node) -> Fact:
    """What holds at a symbol where min(v) or max(v) is attained."""
    if head(extreme) not in EXTREMES:
        raise Unproved("a symbol is named by min(v) or max(v)")
    return Fact(link(extreme.operands[0], "==", extreme), weak=True)
