"""The results of several claims: a paper, a file of claims or the whole catalogue."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

from rich.console import Group, RenderableType

from workbench.catalogue import Entry, Origin, Paper, Theorem
from workbench.check import Reading, Result, Verdict, combined
from workbench.output.notebook import array, words
from workbench.output.terminal import margin_text, rendered, verdict_text
from workbench.screen import grid, literal, rendered_text
from workbench.wording import plural

INTERRUPTED = "the run was interrupted"


@dataclass(frozen=True)
class Finding:
    """One entry of a paper or file, with its result."""

    entry: Entry[Theorem]
    result: Result
    command: tuple[str, ...]
    """The words after `workbench` that reproduce it."""

    @property
    def as_expected(self) -> bool:
        if self.entry.item.expected is False:
            return self.result.verdict is Verdict.REFUTED
        return self.result.exit_code == 0

    @property
    def heading(self) -> str:
        """Its id, after its place in a manuscript in the form that editors jump to."""
        place = str(self.entry.item.typeset or "")
        return (
            self.entry.id
            if not place
            else f"{place}:"
            if self.entry.id == place
            else f"{place}: {self.entry.id}"
        )

    def json(self) -> dict[str, Any]:
        expected = self.entry.item.expected
        spelled = None if expected is None else str(expected).lower()
        return {
            "id": self.entry.id,
            "title": self.entry.item.title,
            "origin": str(self.entry.item.whose),
            "expected": spelled,
            **(self.entry.item.typeset.json() if self.entry.item.typeset else {}),
            **self.result.json(),
        }


@dataclass(frozen=True, repr=False)
class Findings:
    """The results of several claims. Iterating gives a `Finding` for each."""

    name: str
    """A paper's id, a file's stem, or "claim": fit to be the stem of a file name."""
    title: str
    findings: tuple[Finding, ...]
    paper: Paper | None = None
    """Set where the target was a whole paper, whose notes, omissions and figures then belong in a report."""
    seed: int = 0
    catalogued: bool = False
    missing: Mapping[str, str] = field(default_factory=dict)
    """The ids of the claims that have no result, each with the reason: an error, or an interrupt."""

    @property
    def verdict(self) -> Verdict:
        return combined(
            [*(finding.result.verdict for finding in self), *(Verdict.UNDECIDED for _ in self.missing)]
        )

    @property
    def witness(self) -> Reading | None:
        """The witness of the first refuted claim."""
        return next((finding.result.witness for finding in self if finding.result.witness), None)

    @property
    def by_origin(self) -> dict[Origin, Findings]:
        """Like `origins`, but empty if every entry is its source's own statement or has no source."""
        origins = self.origins
        return {} if origins.keys() <= {Origin.SOURCE, Origin.UNSOURCED} else origins

    @property
    def origins(self) -> dict[Origin, Findings]:
        """The findings, grouped by whose statement each is: the source's, our addition and so on."""
        groups = {
            origin: tuple(each for each in self if each.entry.item.whose is origin) for origin in Origin
        }
        return {origin: replace(self, findings=group) for origin, group in groups.items() if group}

    @property
    def counts(self) -> dict[Verdict, int]:
        counts = Counter(finding.result.verdict for finding in self)
        return {verdict: counts[verdict] for verdict in Verdict if counts[verdict]}

    @property
    def _tally(self) -> str:
        return ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items())

    @property
    def reason(self) -> str:
        tally = (
            "; ".join(f"{origin}: {group._tally}" for origin, group in self.by_origin.items()) or self._tally
        )
        surprises = sum(not finding.as_expected for finding in self)
        parts = [f"{plural(len(self), 'claim')}: {tally or 'none'}"]
        if self._has_expectations and (surprises or not self.missing):
            parts.append(f"{surprises} not as expected" if surprises else "all as expected")
        if self.missing:
            parts.append(f"{len(self.missing)} more not checked")
        return "; ".join(parts)

    @property
    def interrupted(self) -> bool:
        return INTERRUPTED in self.missing.values() or any(finding.result.interrupted for finding in self)

    @property
    def _has_expectations(self) -> bool:
        theorems = (finding.entry.item for finding in self)
        return self.catalogued or any(each.expected is False or each.twin is not None for each in theorems)

    @property
    def exit_code(self) -> int:
        if self._has_expectations and self.findings:
            return int(bool(self.missing) or not all(finding.as_expected for finding in self))
        return self.verdict.exit_code

    def json(self) -> dict[str, Any]:
        return {
            "verdict": str(self.verdict),
            "reason": self.reason,
            "results": [each.json() for each in self],
            "missing": dict(self.missing),
            "interrupted": self.interrupted,
        }

    def __rich__(self) -> RenderableType:
        """A line for each claim, then the details of those that need attention."""
        rows, details = [], []
        whose = bool(self.by_origin)
        for finding in self:
            result, theorem = finding.result, finding.entry.item
            verdict = verdict_text(result.verdict)
            if theorem.expected is False and finding.as_expected:
                verdict = literal("refuted, as expected")
            if result.unrefuted_twin:
                verdict = literal(f"{result.verdict}, but its twin is not refuted", "bold red")
            coverage = result.deciding.coverage
            label = [finding.entry.id] if self.catalogued else [finding.heading, result.claim]
            rows.append(
                [
                    *label,
                    *[theorem.whose] * whose,
                    verdict,
                    f"{coverage.passed}/{coverage.instances}",
                    margin_text(result.deciding),
                ]
            )
            if not finding.as_expected:
                details += [literal(f"\n{finding.heading}", "bold"), rendered(result)]
        header = [
            "id",
            *([] if self.catalogued else ["claim"]),
            *["whose"] * whose,
            "verdict",
            "passed",
            "margin",
        ]
        return Group(grid(header, rows), *details, literal(f"\n{self.reason}", "bold"))

    def __repr__(self) -> str:
        return rendered_text(self.__rich__())

    def _repr_latex_(self) -> str:
        rows = [
            [words(each.entry.id), words(each.result.verdict), each.result.claim.latex()] for each in self
        ]
        return f"$\\displaystyle {array(rows)}$"

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    def __bool__(self) -> NoReturn:
        self.verdict.__bool__()
