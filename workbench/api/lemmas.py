"""The user's own lemmas. Each is proved or replayed before it is cited, and one that is neither is left out."""

from __future__ import annotations

import logging
import math
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from workbench.api.deciding import by_certificate_or, prove_one
from workbench.api.findings import Findings
from workbench.catalogue import Theorem
from workbench.catalogue.targets import resolve
from workbench.check import Proof, Result, Verdict
from workbench.errors import gathered, located

Decide = Callable[[Theorem, Sequence[Proof]], Result]
"""It decides a theorem, and may cite these proofs."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class UserLemmas:
    """The lemmas of `--using`: the proofs of those that were proved, and the texts of those that were not."""

    proofs: tuple[Proof, ...] = ()
    options: tuple[str, ...] = ()
    """The words that give them on the command line."""
    unproved: tuple[str, ...] = ()

    def given_to(self, decide: Decide) -> Callable[..., Result]:
        """`decide`, with these lemmas before any others that it is given."""
        return lambda theorem, others=(): self._noted(decide(theorem, (*self.proofs, *others)))

    def named_in(self, found: Findings) -> Findings:
        """With these lemmas in the command that reproduces each finding."""
        return replace(found, findings=tuple(replace(e, command=(*e.command, *self.options)) for e in found))

    def _noted(self, result: Result) -> Result:
        """Add to the reason of each open link which of the lemmas could not be proved."""
        if not self.unproved:
            return result
        note = f"; not proved, and so not used: {'; '.join(self.unproved)}"
        links = (
            each if each.verdict.conclusive else replace(each, reason=each.reason + note)
            for each in result.links
        )
        return replace(result, links=tuple(links))


def prove_lemmas(using: object, seconds: float = math.inf) -> UserLemmas:
    """Prove or replay the claims of `using`, a target or a list of them. Each may cite those before it."""
    proofs: list[Proof] = []
    options: list[str] = []
    unproved: list[str] = []
    with located("--using"):
        sources = [(each, resolve(each)) for each in (using if isinstance(using, list | tuple) else [using])]
        if refused := [error for _, target in sources for error in target.refused.values()]:
            raise gathered(refused)
        for source, target in sources:
            is_named = isinstance(source, str | os.PathLike)
            for theorem in (entry.item for entry in target.entries if entry.item.expected is not False):
                result = by_certificate_or(partial(prove_one, lemmas=tuple(proofs), seconds=seconds))(theorem)
                proofs += citable([result])
                options += [] if is_named else ["--using", str(theorem.claim)]
                if result.verdict is not Verdict.PROVED:
                    unproved.append(str(theorem.claim))
                    state = "false" if result.witness else "not proved"
                    _log.warning(
                        "the lemma %s is %s, so it is not used: %s", theorem.claim, state, result.reason
                    )
            options += ["--using", str(source)] if is_named else []
    return UserLemmas(tuple(proofs), tuple(options), tuple(unproved))


def citable(results: Iterable[Result]) -> list[Proof]:
    """The proofs in these results that the kernel can cite."""
    return [proof for result in results for proof in result.proofs if proof.theorem]
