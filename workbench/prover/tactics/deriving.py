"""A claim from lemmas by algebra: choose the lemmas, then keep only those that the proof needs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench import theories
from workbench.claims import Claim
from workbench.prover.elaboration import ELABORATOR
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.kernel.theorems import check
from workbench.prover.smt import QUICK
from workbench.prover.tactics.candidates import CandidateLemma
from workbench.prover.tactics.quantities import atoms, claim_atoms


def failure(step: Inference, effort: int = QUICK) -> Unproved | None:
    try:
        check(step, ELABORATOR, effort)
    except Unproved as error:
        return error
    return None


def trimmed(step: Inference) -> Inference:
    """A valid step without the citations that it can spare, and without z3 if it can spare that."""
    if step.solver and not check(step, ELABORATOR, QUICK).scripts:
        step = replace(step, solver=False)
    # The library lists its plainer lemmas first, so the last go first.
    for size in sorted({max(1, len(step.uses) // 3), 1}, reverse=True):
        for start in reversed(range(0, len(step.uses), size)):
            shorter = replace(step, uses=step.uses[:start] + step.uses[start + size :])
            if not failure(shorter):
                step = shorter
    if step.solver and check(step, ELABORATOR, QUICK).scripts:
        backwards = replace(step, uses=step.uses[::-1], solver=False)
        return step if failure(backwards) else backwards
    return replace(step, solver=False)


def selections(
    claim: Claim, found: Sequence[CandidateLemma], also: frozenset[str] = frozenset()
) -> Iterator[list[Use]]:
    """Sets of lemmas to try: those about the claim's own quantities, then with more and more others."""
    own = also.union(claim_atoms(claim))
    for bound, bounded in theories.hints(claim.setting).replacements.items():
        if spelling(bound) in own:
            own = own.union(atoms([bounded]))
    found = _linking(list({candidate.use: candidate for candidate in found if candidate.atoms}.values()), own)
    yield [candidate.use for candidate in found if candidate.atoms <= own]
    others = Counter(
        key for candidate in found if candidate.atoms & own for key in sorted(candidate.atoms - own)
    )
    extras = [frozenset([key]) for key, _ in others.most_common()]
    extras += list(dict.fromkeys(o.atoms - own for o in found if len(o.atoms - own) == 2 and o.atoms & own))
    extras.append(frozenset(others))
    sets = (
        _linking([candidate for candidate in found if candidate.atoms <= own | extra], own)
        for extra in extras
    )
    wider = [
        chosen
        for chosen in dict.fromkeys(map(tuple, sets))
        if any(candidate.atoms - own for candidate in chosen)
    ]
    goal = own.intersection(key for candidate in found for key in candidate.atoms)
    for chosen in [*sorted(wider[:-1], key=lambda chosen: _groups(goal, chosen)), *wider[-1:]]:
        yield [candidate.use for candidate in chosen]


def _groups(own: frozenset[str], chosen: Sequence[CandidateLemma]) -> int:
    """Into how many groups these lemmas join the claim's quantities. The fewer, the likelier a proof."""
    groups = [frozenset([key]) for key in own]
    for candidate in chosen:
        joined = [group for group in groups if group & candidate.atoms]
        groups = [*(group for group in groups if group not in joined), candidate.atoms.union(*joined)]
    return sum(bool(group & own) for group in groups)


def _linking(found: list[CandidateLemma], own: frozenset[str]) -> list[CandidateLemma]:
    """A lemma about a quantity that no other lemma mentions leads nowhere, unless it is an equation."""
    while True:
        counts = Counter(key for candidate in found for key in candidate.atoms)
        kept = [
            candidate for candidate in found if all(key in own or counts[key] > 1 for key in candidate.atoms)
        ]
        if len(kept) == len(found):
            return kept
        found = kept
