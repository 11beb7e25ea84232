"""One claim on many instances: the tallies become a verdict for each link."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.check.checker import Tally, check, refined
from workbench.check.proofs import Proof
from workbench.check.readings import Reading
from workbench.check.results import Coverage, LinkResult, Result
from workbench.check.verdict import Verdict
from workbench.claims import Claim, Link
from workbench.reals import Rigorous
from workbench.settings import Instance
from workbench.wording import plural


def tightness(reading: Reading) -> tuple[object, ...]:
    """A sort key: tighter readings first, then simpler ones. 0 <= 0 and inf <= inf come last."""
    return *_room(reading), reading.instance.simplicity()


def _room(reading: Reading) -> tuple[object, ...]:
    if reading.link.against_zero and reading.margin.middle.is_finite():
        return False, float(reading.margin.middle)
    trivial = reading.margin.lower.is_nan() or (0 in reading.left and 0 in reading.right)
    return trivial, reading.slack


def _least(best: Reading | None, found: Reading, key: Callable[[Reading], Any]) -> Reading:
    """The smaller of two readings by this key. The key is costly, so it is not computed for the first one found."""
    return found if best is None else min(best, found, key=key)


@dataclass
class _LinkSummary:
    coverage: Coverage = field(default_factory=Coverage)
    witness: Reading | None = None
    grossest: Reading | None = None
    tightest: Reading | None = None
    obstacle: str = ""
    outside: str = ""

    def add(self, tally: Tally) -> None:
        self.coverage += tally.coverage
        if tally.coverage.undecided:
            self.obstacle = self.obstacle or tally.reason
        elif not tally.met:
            self.outside = self.outside or tally.reason
        if found := tally.violation:
            self.witness = _least(self.witness, found, lambda each: each.instance.simplicity())
            self.grossest = _least(self.grossest, found, lambda each: each.slack)
        elif found := tally.tightest:
            tied = self.tightest is not None and _room(self.tightest) == _room(found)
            self.tightest = _least(self.tightest, found, tightness if tied else _room)

    def result(self, link: Link, closed: bool) -> LinkResult:
        if self.witness and self.grossest:
            witness = refined(self.witness)
            grossest = witness if self.grossest is self.witness else refined(self.grossest)
            return LinkResult.refuted_by(witness, grossest, self.coverage)
        tightest, doubt = self.tightest and refined(self.tightest), self._doubt(closed)
        verdict = Verdict.UNDECIDED if doubt else Verdict.HOLDS
        return LinkResult(link, verdict, doubt or self._support(), tightest=tightest, coverage=self.coverage)

    def _doubt(self, closed: bool) -> str:
        coverage = self.coverage
        if coverage.undecided:
            return (
                f"{plural(coverage.undecided, 'point')} could not be decided: {self.obstacle}; "
                "try a smaller instance, or `prove`"
            )
        if not coverage.met:
            why = f" ({self.outside})" if self.outside else ""
            return (
                f"no instance met the hypotheses, of {coverage.instances:,} tried{why}; "
                "check that they can be met, or give an instance that meets them"
            )
        if coverage.mostly_undefined or (closed and coverage.undefined):
            return undefined_reason(coverage)
        return ""

    def _support(self) -> str:
        return f"{true_on(self.coverage)} that met the hypotheses, of {self.coverage.instances:,} checked"


def true_on(coverage: Coverage) -> str:
    """The start of a reason. An instance with an undefined point is not one that the link is true on."""
    instances = plural(coverage.met, "instance")
    if coverage.passed == coverage.met:
        return f"true on the {instances}"
    undefined = f" and undefined at {plural(coverage.undefined, 'point')}" * bool(coverage.undefined)
    return f"true at {plural(coverage.true, 'point')}{undefined}, on the {instances}"


def undefined_reason(coverage: Coverage) -> str:
    where = f"{coverage.undefined:,} of the {coverage.undefined + coverage.true:,} points checked"
    where = where if coverage.true else f"every point checked ({coverage.undefined:,})"
    return f"a side is undefined at {where}; narrow the range, or rule such points out with `given`"


class Survey:
    """Checks one claim on instances as they are added. It keeps each link's best witness and tightest point."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self._records = [_LinkSummary() for _ in claim.links]

    def add(self, instance: Instance, using: Sequence[Rigorous] | None = None) -> tuple[Tally, ...]:
        tallies = check(self.claim, instance, using)
        for record, tally in zip(self._records, tallies, strict=True):
            record.add(tally)
        return tallies

    @property
    def refutes_every_link(self) -> bool:
        return all(record.witness for record in self._records)

    def result(self) -> Result:
        claim = self.claim
        pairs = zip(claim.links, self._records, strict=True)
        result = Result(claim, tuple(record.result(link, claim.closed) for link, record in pairs))
        if not claim.closed:
            return result
        proofs = [
            Proof.by_evaluation(claim.only(index)) if each.verdict is Verdict.HOLDS else None
            for index, each in enumerate(result.links)
        ]
        return result.with_proofs(proofs, Proof.by_evaluation(claim) if all(proofs) else None)


def survey(claim: Claim, instances: Iterable[Instance]) -> Result:
    """The result of checking the claim on these instances."""
    gathered = Survey(claim)
    for instance in instances:
        gathered.add(instance)
    return gathered.result()
