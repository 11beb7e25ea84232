"""The copy lemma: any joint law can be extended by a copy of some variables that is drawn afresh, given others."""

from __future__ import annotations

from dataclasses import dataclass, replace

from workbench.claims import Chain, Claim, Entropy, Information, Node, RandomVariable, walk
from workbench.claims.inequalities import linear_combination
from workbench.prover.kernel.differentiation import excess
from workbench.prover.kernel.entropies import EntropySpace, linear_parts, members
from workbench.prover.kernel.moments import RealModel
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.steps import Inference, Rule


@dataclass(frozen=True)
class Copying(Rule):
    """The one cited claim is the step's own, with the copies declared last, and with hypotheses that they meet.

    The citation's value for each copy is its original.
    """

    name = "copy"

    given: tuple[Node, ...]

    def check(self, step: Inference, obligations: Obligations) -> None:
        claim = step.claim
        if len(step.uses) != 1 or step.uses[0].over:
            raise Unproved("the copy rule cites one claim")
        wider, originals = step.uses[0].claim, self.originals(step)
        kept = replace(
            wider,
            variables=wider.variables[: len(claim.variables)],
            hypotheses=wider.hypotheses[: len(claim.hypotheses)],
        )
        plain = all(isinstance(each, RandomVariable) and each.range.values is None for each in originals)
        if kept != claim or step.uses[0].values[: len(claim.variables)] != claim.variables or not plain:
            raise Unproved("it must cite its own claim, with one more variable for each copy")
        model = RealModel(claim, obligations)
        for each in (*originals.values(), *self.given):
            model.finite(model.real(each))
        for hypothesis in wider.hypotheses[len(claim.hypotheses) :]:
            if not (isinstance(hypothesis, Chain) and self._is_met(hypothesis, claim, originals, model)):
                raise Unproved(f"a copy need not meet the hypothesis {hypothesis}")

    @staticmethod
    def originals(step: Inference) -> dict[Node, Node]:
        """Of each copy."""
        pairs = zip(step.uses[0].claim.variables, step.uses[0].values, strict=True)
        return dict(list(pairs)[len(step.claim.variables) :])

    def _is_met(self, hypothesis: Chain, claim: Claim, copies: dict[Node, Node], model: RealModel) -> bool:
        """Whether it is an equation between entropies that the two properties of a copy turn into 0 == 0."""
        parts = [part for side in hypothesis.sides for part in linear_parts(side) if part.rational is None]
        if not all(isinstance(part, Entropy | Information) for part in parts):
            return False
        for each in {each for part in parts for each in members(part)} - set(copies):
            if not set(copies).isdisjoint(walk([each])):
                return False
            model.finite(model.real(each))
        space = EntropySpace(claim)
        new, given = space.mask(copies), space.mask(self.given)

        def without_copies(key: int | Node) -> dict[int | Node, int]:
            if isinstance(key, Node) or not key & new:
                return {key: 1}
            renamed = key & given | space.mask(
                old for copy, old in copies.items() if space.mask([copy]) & key
            )
            if not key & ~new & ~given:
                return {renamed: 1}
            # Given `given`, the copies are independent of all the old variables.
            sets = [(1, key & ~new), (1, renamed), (-1, given)] if key & given == given else [(1, key)]
            return {
                key: int(count)
                for key, count in linear_combination((n, {s: 1}) for n, s in sets if s).items()
            }

        return all(
            each.rel_op == "=="
            and not linear_combination(
                (count, without_copies(key)) for key, count in space.form(excess(each)).items()
            )
            for each in hypothesis.links
        )
