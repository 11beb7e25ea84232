"""The library's lemmas, at the values and with the sums that could bear on a claim."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import permutations
from typing import NamedTuple

from workbench import theories
from workbench.claims import PATH, VECTORS, Claim, Named, Node, sides_of, substitute, written
from workbench.limits import checkpoint
from workbench.prover.kernel.canonical import spelling
from workbench.prover.kernel.citations import stated
from workbench.prover.kernel.fragment import theory_of
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.kernel.sums import as_sum
from workbench.prover.lemmas import entries, lemma
from workbench.prover.tactics.quantities import Atoms, atoms, claim_atoms, is_mass

_MOST_DECLARED = 4


class CandidateLemma(NamedTuple):
    use: Use
    atoms: frozenset[str]


def cite(source: str | Inference, over: str = "", values: Mapping[str, Node] | None = None) -> Use:
    """A use of a lemma or a step. A variable that is given no value stands for itself."""
    step = lemma(source) if isinstance(source, str) else source
    return Use(step.claim, step, tuple((values or {}).get(v.name, v) for v in step.claim.variables), over)


def subgoal(claim: Claim) -> Inference:
    """A step with no rule yet. The search cites it to see whether a proof of it would help."""
    return Inference(claim, None)


def is_subgoal(use: Use) -> bool:
    return use.source.rule is None and not use.source.name


@cache
def _lemmas(setting: str) -> list[Inference]:
    """Those that have no real variable to choose. Looking at the text first saves parsing the others."""
    return [
        lemma(name)
        for name, entry in entries(*{setting} - {*theories.SETTINGS}).items()
        if entry.setting == setting
        and not any(f" in {r}" in entry.statement for r in ("[", "(", "reals", "var"))
    ]


def candidate_lemmas(claim: Claim) -> list[CandidateLemma]:
    own = claim_atoms(claim)
    ways = _ways(claim, own)
    found = [] if claim.setting == VECTORS else list(_about_setting(claim, ways))
    if claim.distributions or unknown_atoms(claim, found):
        found += _about_distributions(claim, ways)
    return found


def unknown_atoms(claim: Claim, found: list[CandidateLemma]) -> list[Node]:
    """Its sums and extremes that no lemma mentions."""
    known = frozenset().union(*(each.atoms for each in found))
    return [a for key, a in claim_atoms(claim).items() if a.operands and key not in known and not is_mass(a)]


def _ways(claim: Claim, own: Atoms) -> list[str]:
    """How lemmas about one step may bear on the claim: as they are, or summed as its own sums are."""
    through = theories.hints(claim.setting).bounded_through
    summations = {through.get(parts[0], parts[0]) for atom in own.values() if (parts := as_sum(atom))}
    ways = [""] if claim.pointwise or claim.distributions else []
    return [*ways, *(each.over for each in theory_of(claim).sums if each in summations)]


def _about_setting(claim: Claim, ways: list[str]) -> Iterator[CandidateLemma]:
    unnamed = set(theories.hints(claim.setting).topics) - claim.nodes
    for step in _lemmas(claim.setting):
        wide_enough = theory_of(claim).widened <= theory_of(step.claim).widened
        on_topic = unnamed.isdisjoint(step.claim.nodes)
        if wide_enough and on_topic and (claim.hypotheses or not step.claim.hypotheses):
            running = any(PATH in side.levels for side in step.claim.sides)
            for over in ways if step.claim.pointwise else [""]:
                if not (over and (running or step.claim.hypotheses)):
                    yield candidate_lemma(cite(step, over))


def base_vectors(claim: Claim) -> list[Node]:
    theory = theory_of(claim)
    measures = [each for each in theory.proper if each in claim.nodes and each not in theory.one_hot]
    return [*claim.distributions, *measures][:_MOST_DECLARED]


def _about_distributions(claim: Claim, ways: list[str]) -> Iterator[CandidateLemma]:
    """At the claim's own distributions, and at the arguments of its divergences. The kernel checks that they fit."""
    calls = [node.arguments for node in written(claim.sides) if isinstance(node, Named)]
    groups = [base_vectors(claim), *(each for each in calls if all(argument.vector for argument in each))]
    for step in _lemmas(VECTORS):
        tuples = (values for group in groups for values in permutations(group, len(step.claim.variables)))
        for values in {tuple(map(spelling, each)): each for each in tuples}.values():
            checkpoint()
            for over in ways:
                if not over or any(value.levels for value in values):
                    yield candidate_lemma(Use(step.claim, step, values, over))


@lru_cache(maxsize=8192)
def candidate_lemma(use: Use) -> CandidateLemma:
    if use.over:
        # The sum of 0 would only bring in the number of its terms.
        sides = sides_of(stated(use))
        nodes = [side for side in sides if not (parts := as_sum(side)) or parts[1].rational != 0]
    else:
        values = tuple(zip(use.claim.variables, use.values, strict=True))
        nodes = [_at(atom, values) for atom in claim_atoms(use.claim).values()]
    return CandidateLemma(use, frozenset(key for key, atom in atoms(nodes).items() if not is_mass(atom)))


@lru_cache(maxsize=8192)
def _at(atom: Node, values: tuple[tuple[Node, Node], ...]) -> Node:
    return substitute(atom, dict(values))
