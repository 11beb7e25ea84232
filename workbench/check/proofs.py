"""A proof as its user sees it: the kernel's theorem, its steps in words, and its certificate."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from workbench.check.display import Displayed
from workbench.check.sentences import Passage
from workbench.claims import Chain, Claim, Link
from workbench.files import Table, write_table
from workbench.proved import ProvedClaim
from workbench.settings import FORMAT, Instance
from workbench.wording import listed

BY_EVALUATION = "evaluation"
"""What a certificate has in place of steps, where its claim is about fixed numbers."""


@dataclass(frozen=True)
class Step:
    """One step of a certificate, in words. Steps are numbered from 1, in order."""

    title: str
    """The lemma's name, or the rule's."""
    statement: Claim | Chain | Link | None
    reason: str
    """Plain sentences, with no markup."""
    uses: tuple[int, ...] = ()


class Account(Protocol):
    """A proof in words."""

    @property
    def steps(self) -> tuple[Step, ...]: ...

    def passages(self, *, alone: bool = True) -> tuple[Passage, ...]: ...


@dataclass(frozen=True)
class _EvaluationAccount:
    steps: tuple[Step, ...]

    def passages(self, *, alone: bool = True) -> tuple[Passage, ...]:
        return (Passage("", (self.steps[0].reason,)),)


@dataclass(frozen=True, repr=False)
class Proof(Displayed):
    """A proof of `claim`, in words and as a certificate.

    It can be made only from the kernel's theorem of that claim. A claim about fixed numbers needs none: evaluation
    decides it.
    """

    claim: Claim
    theorem: ProvedClaim | None
    account: Account = field(compare=False)
    certificate: Table = field(repr=False)
    """A TOML table with `format`, `claim` and `proof`, which replays with no search."""

    def __post_init__(self) -> None:
        by_kernel = isinstance(self.theorem, ProvedClaim) and self.theorem.claim == self.claim
        if not (by_kernel or (self.theorem is None and self.claim.closed)):
            raise TypeError(f"the kernel has not proved {self.claim}")

    @staticmethod
    def by_evaluation(claim: Claim) -> Proof:
        """The record of a claim about fixed numbers that the checker has found true."""
        step = Step("Evaluation", claim, "The sides are fixed numbers, compared in rigorous arithmetic.")
        return Proof(
            claim,
            None,
            _EvaluationAccount((step,)),
            {"format": FORMAT, "claim": str(claim), "proof": BY_EVALUATION},
        )

    def with_example(self, instance: Instance) -> Proof:
        """The same proof, with an instance that meets the hypotheses in its certificate. `replay` checks that too."""
        if self.theorem is None:
            return self
        return replace(self, certificate={**self.certificate, "example": instance.table()})

    @property
    def steps(self) -> tuple[Step, ...]:
        """Every step that the kernel checked."""
        return self.account.steps

    def passages(self, *, alone: bool = True) -> tuple[Passage, ...]:
        """The proof as paragraphs. The library's lemmas are proved in place if it stands `alone`, else cited."""
        return self.account.passages(alone=alone)

    @property
    def trusts(self) -> str:
        """What the proof relies on, as in "kernel and z3"."""
        if self.theorem is None:
            return "checker's rigorous arithmetic"
        return listed(["kernel", *sorted(self.theorem.trusts, key=len)])

    @property
    def reason(self) -> str:
        if self.theorem is None:
            return "it is about fixed numbers, and was decided exactly"
        return f"true for everything that it ranges over; the proof trusts the {self.trusts}"

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        write_table(Path(path), self.certificate, overwrite=overwrite)
