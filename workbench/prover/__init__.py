"""Proofs for every horizon, class and alphabet. `tactics` propose, and only `kernel` makes a theorem."""

from workbench.prover.attempts import Attempt, best_constant, might_help, prove
from workbench.prover.listing import Lemma, lemma_text, library
from workbench.prover.replaying import replay
from workbench.prover.wording import statement_of

__all__ = [
    "Attempt",
    "Lemma",
    "best_constant",
    "lemma_text",
    "library",
    "might_help",
    "prove",
    "replay",
    "statement_of",
]
