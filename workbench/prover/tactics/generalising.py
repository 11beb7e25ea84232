"""A claim with whole numbers, arrays or unusual hypotheses, from a stronger one about reals and distributions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from workbench.claims import Claim, Node, Variable, substitute, variable
from workbench.prover.kernel.fragment import objection
from workbench.prover.kernel.rules.algebra import ALGEBRA
from workbench.prover.kernel.steps import Inference
from workbench.prover.tactics.candidates import cite
from workbench.prover.tactics.deriving import failure, trimmed
from workbench.prover.tactics.forms import enclosing_interval
from workbench.prover.tactics.quantities import is_basic


def is_generalisable(claim: Claim) -> bool:
    return not is_basic(claim) and not any(map(objection, claim.chain.sides))


def by_generalising(claim: Claim, solve: Callable[[Claim], Inference | None]) -> Iterator[Inference | None]:
    """Prove the stronger claim and cite it. Failing that, the kernel can still try each listed value."""
    stronger = _generalised(claim)
    if is_basic(stronger) and (proof := solve(stronger)):
        step = Inference(claim, ALGEBRA, (cite(proof, "", {each.name: each for each in claim.variables}),))
        yield None if failure(step) else step
    step = Inference(claim, ALGEBRA, solver=True)
    yield None if failure(step) else trimmed(step)


def _generalised(claim: Claim) -> Claim:
    """With no array and no hypothesis that the kernel does not understand, and with each number a real."""
    wider: dict[Node, Node] = {}
    for each in claim.variables:
        if not objection(each):
            wider[each] = each if each.vector else _as_real(each, wider)
    kept = [given for given in claim.hypotheses if not any(map(objection, given.sides))]
    return replace(
        claim,
        chain=substitute(claim.chain, wider),
        hypotheses=tuple(substitute(each, wider) for each in kept),
        variables=tuple(wider.values()),
    )


def _as_real(old: Variable, wider: dict[Node, Node]) -> Variable:
    return variable(
        old.name,
        enclosing_interval(old.range, lambda end: None if objection(end) else substitute(end, wider)),
    )
