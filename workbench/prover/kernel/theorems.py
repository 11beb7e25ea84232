"""The only code that makes a theorem: from an axiom, by a rule from other theorems, or by joining links."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from workbench import theories
from workbench.claims import Claim, Variable
from workbench.errors import InputError
from workbench.proved import ProvedClaim
from workbench.prover.kernel.canonical import restated
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.rules import RULES
from workbench.prover.kernel.scope import Guide, Scope
from workbench.prover.kernel.steps import Inference
from workbench.prover.smt import FULL
from workbench.reals import standard_environment
from workbench.work import remembered


def axiom(setting: str, name: str) -> ProvedClaim:
    return _theorem(theories.theory(setting).axiom(name), ())


def derive(step: Inference, cited: Sequence[ProvedClaim], guide: Guide) -> ProvedClaim:
    """The theorem of a step's claim, from those of the claims that it cites, in order."""
    if [*map(_claim_of, cited)] != [use.claim for use in step.uses]:
        raise Unproved("it cites a claim that has not been proved")
    variables = step.claim.variables
    used = {node for node in step.claim.nodes if isinstance(node, Variable)}
    if not used <= set(variables) or len({each.name for each in variables}) < len(variables):
        raise Unproved("each variable must be declared once")
    return _theorem(step.claim, cited, check(step, guide, FULL).trusts)


def conjoin(claim: Claim, links: Sequence[ProvedClaim]) -> ProvedClaim:
    """The theorem of a chain, from one for each link. They may write out its lets and rename its variables."""
    if len(links) != len(claim.links) or not all(
        states(_claim_of(each), claim.only(index)) for index, each in enumerate(links)
    ):
        raise Unproved("a link of the chain has not been proved")
    return _theorem(claim, links)


def states(statement: Claim, claim: Claim) -> bool:
    """Whether the two are one claim once their lets are written out, up to the names of their variables."""
    try:
        names = [each.name for each in statement.variables]
        return restated(statement, names) == restated(claim, names)
    except Unproved:
        return False


@remembered
@standard_environment()
def check(step: Inference, guide: Guide, effort: int) -> Obligations:
    """Raise Unproved unless a step's claim follows from those that it cites, which need not be proved yet."""
    if step.rule is None or type(step.rule) not in RULES.values():
        raise Unproved("it names none of the kernel's rules")
    try:
        obligations = Obligations(Scope.of(step.claim, guide), effort if step.solver else 0, step.squares)
        step.rule.check(step, obligations)
    except InputError as error:
        raise Unproved(str(error)) from None
    except RecursionError:
        raise Unproved("its expressions are nested too deeply") from None
    return obligations


def _claim_of(theorem: ProvedClaim) -> Claim:
    if type(theorem) is not ProvedClaim:
        raise TypeError(f"{theorem!r} is no theorem")
    return theorem.claim


def _theorem(claim: Claim, cited: Iterable[ProvedClaim], trusts: Iterable[str] = ()) -> ProvedClaim:
    theorem = object.__new__(ProvedClaim)
    vars(theorem).update(claim=claim, trusts=frozenset(trusts).union(*(each.trusts for each in cited)))
    return theorem
