"""The result of a claim. `refuted` and `proved` cannot be asked for: they follow from the evidence it holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import add
from typing import NoReturn

from workbench.check.display import Displayed
from workbench.check.proofs import Proof
from workbench.check.readings import Reading
from workbench.check.verdict import Verdict, combined, require
from workbench.claims import Claim, Link


@dataclass(frozen=True)
class Coverage:
    """What a check or a search looked at. The counts of points are of those that meet the hypotheses."""

    instances: int = 0
    met: int = 0
    """The instances with a point that meets the hypotheses."""
    undefined: int = 0
    """The points at which a side is undefined."""
    undecided: int = 0
    true: int = 0
    """The points at which the link is defined and true."""
    passed: int = 0
    """The instances on which it is defined and true at every such point, of which there is at least one."""

    def __add__(self, other: Coverage) -> Coverage:
        return Coverage(*map(add, vars(self).values(), vars(other).values()))

    @property
    def mostly_undefined(self) -> bool:
        return self.undefined > self.true


@dataclass(frozen=True)
class LinkResult:
    """What was found for one link, that is, one inequality of a claim's chain."""

    link: Link
    otherwise: Verdict
    """The verdict in the absence of a witness or a proof: undecided, unrefuted or holds."""
    reason: str = ""
    witness: Reading | None = None
    """The simplest counterexample found."""
    tightest: Reading | None = None
    """The point found at which it holds by the smallest relative margin."""
    grossest: Reading | None = None
    """The counterexample that fails by the most."""
    coverage: Coverage = Coverage()
    proof: Proof | None = None
    """A proof of this link alone, or of the whole claim."""
    example: Reading | None = None
    """With a proof, a reading of any link of the claim. It shows that the hypotheses can be met."""
    stopped_at: Claim | None = None
    """A simpler claim that the prover needed for this link, and could not settle."""

    def __post_init__(self) -> None:
        require(not self.otherwise.conclusive, "{} follows only from a witness or a proof", self.otherwise)
        for reading, fails in ((self.witness, True), (self.grossest, True), (self.tightest, False)):
            fits = reading is None or (reading.link == self.link and reading.fails == fails)
            require(fits, "a reading does not show what it is offered for, on {}", self.link)
        if self.proof:
            by_evaluation = self.proof.theorem is None
            unseen = by_evaluation and (self.tightest is None or self.coverage.undecided > 0)
            agreed = not (self.witness or self.coverage.undefined or unseen)
            require(agreed, "the proof and the checker disagree on {}", self.link)
            require(
                self._is_of_the_example(self.proof.claim), "no instance meets the hypotheses of {}", self.link
            )

    def _is_of_the_example(self, proved: Claim) -> bool:
        if self.example is None or self.link not in proved.links:
            return False
        whole = self.example.claim
        return proved == whole or replace(proved, chain=whole.chain) == whole

    @classmethod
    def refuted_by(cls, witness: Reading, grossest: Reading, coverage: Coverage) -> LinkResult:
        left, right = (side.short(witness.digits) for side in (witness.left, witness.right))
        reason = f"the left side is {left} and the right side is {right}"
        near = {side.decimal(witness.digits) for side in (witness.left, witness.right)}
        if len(near) == 1 and 0 not in witness.margin and witness.margin.lower.is_finite():
            reason = f"both sides are near {near.pop()}, and the margin is {witness.margin}"
        return cls(witness.link, Verdict.UNDECIDED, reason, witness, None, grossest, coverage)

    @property
    def verdict(self) -> Verdict:
        if self.witness:
            return Verdict.REFUTED
        return Verdict.PROVED if self.proof else self.otherwise


@dataclass(frozen=True, repr=False)
class Result(Displayed):
    """What was found for a claim: a `LinkResult` for each link. The claim has the weakest of their verdicts."""

    claim: Claim
    links: tuple[LinkResult, ...]
    proof: Proof | None = None
    """A proof of the whole claim. It is there just where the verdict is `proved`."""
    searched: str = ""
    """What a search covered, in a sentence."""
    interrupted: bool = False
    unrefuted_twin: Claim | None = None
    """The theorem's twin, if the instances failed to refute it. See `Theorem.twin`."""

    def __post_init__(self) -> None:
        require(tuple(each.link for each in self.links) == self.claim.links, "each link needs its result")
        for index, each in enumerate(self.links):
            for reading in filter(None, (each.witness, each.grossest, each.tightest)):
                whole = reading.claim == self.claim and reading.index == index
                require(whole, "a reading of {} says nothing of {}", reading.claim, self.claim)
            require(not each.example or each.example.claim == self.claim, "the example is of another claim")
        proved = self.claim if self.verdict is Verdict.PROVED else None
        require((self.proof and self.proof.claim) == proved, "`proved` goes with a proof of the whole claim")

    def with_proofs(self, of_links: Sequence[Proof | None], whole: Proof | None) -> Result:
        """This result with these proofs added, provided that some checked instance meets the hypotheses.

        A proof from contradictory hypotheses is vacuous, so such an instance goes into the certificate.
        """
        if whole is None and all(of_links):
            return self
        readings = (each.tightest or each.witness for each in self.links)
        example = min(filter(None, readings), key=lambda each: each.instance.simplicity(), default=None)
        if example is None:
            return self
        whole = whole and whole.with_example(example.instance)
        links = tuple(
            replace(each, reason=(whole or proof).reason, proof=proof, example=example) if proof else each
            for each, proof in zip(self.links, of_links, strict=True)
        )
        return replace(self, links=links, proof=whole)

    @property
    def verdict(self) -> Verdict:
        return combined(each.verdict for each in self.links)

    @property
    def stated(self) -> Claim:
        return self.claim

    @property
    def proofs(self) -> tuple[Proof, ...]:
        """The proof of the whole claim, or else those of the links that have one."""
        return (self.proof,) if self.proof else tuple(each.proof for each in self.links if each.proof)

    @property
    def deciding(self) -> LinkResult:
        """The first link that has the whole claim's verdict."""
        return next(each for each in self.links if each.verdict is self.verdict)

    @property
    def witness(self) -> Reading | None:
        return self.deciding.witness

    @property
    def reason(self) -> str:
        return self.deciding.reason

    @property
    def exit_code(self) -> int:
        return (Verdict.UNDECIDED if self.unrefuted_twin else self.verdict).exit_code

    def __bool__(self) -> NoReturn:
        self.verdict.__bool__()
