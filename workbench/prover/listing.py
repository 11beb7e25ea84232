"""The lemma library, described."""

from __future__ import annotations

from dataclasses import dataclass

from workbench import theories
from workbench.check.sentences import Passage
from workbench.claims import Claim
from workbench.prover.certificates import in_order
from workbench.prover.kernel.fragment import theory_of
from workbench.prover.lemmas import entries, entry_named, lemma, lemma_proof
from workbench.prover.wording import lemma_narrated, title_of


@dataclass(frozen=True)
class Lemma:
    name: str
    statement: Claim
    about: str
    needs: tuple[str, ...]
    """What it assumes of the setting, besides the hypotheses in its statement."""
    rests_on: tuple[str, ...]
    """The names of the lemmas that its proof cites."""
    axiom: bool
    """Whether it is a fact of the setting, which the kernel takes on trust."""


def library() -> tuple[Lemma, ...]:
    """The axioms, then the lemmas."""
    return tuple(map(_described, entries(*theories.installed_settings())))


def lemma_text(name: str) -> tuple[str, Claim, tuple[Passage, ...]]:
    """Its title, its statement and its proof for a reader."""
    return title_of(name), lemma(name).claim, lemma_narrated(name)


def _described(name: str) -> Lemma:
    entry, claim = entry_named(name), lemma(name).claim
    theory = theory_of(claim)
    needs = [widening.waives for key, widening in theory.widenings.items() if key not in theory.widened]
    needs += [need for node, need in theories.hints(claim.setting).needs.items() if node in claim.nodes]
    cited = tuple(each.name for each in in_order([lemma_proof(name)]) if each.name not in ("", name))
    return Lemma(name, claim, entry.about, tuple(dict.fromkeys(needs)), cited, not entry.steps)
