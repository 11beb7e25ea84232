"""The `report` and `plot` commands, as functions."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.api import Findings, replay
from workbench.api.commands import File, InstanceSource
from workbench.api.deciding import own_instances
from workbench.api.for_reports import start_findings
from workbench.api.running import Progress, finished_before
from workbench.catalogue import paper_ids
from workbench.catalogue.targets import Target, resolve
from workbench.errors import InputError, gathered
from workbench.reals import standard_environment
from workbench.reporting import Destination, Engine, plot_horizon, plot_tightness
from workbench.reporting.series import has_horizon
from workbench.settings import Instance


@dataclass(frozen=True)
class Report:
    findings: Findings
    files: tuple[Path, ...]


@standard_environment()
def report(
    *targets: object,
    over: str = "",
    out: File = "reports",
    engine: Engine = "auto",
    fragment: bool = False,
    using: object = (),
    seed: int = 0,
    jobs: int | None = None,
    overwrite: bool = False,
    progress: Progress = None,
) -> list[Report]:
    """Write a .tex and a .pdf for each paper or file, and one for all claims given directly.

    With no target, write one for each paper in the catalogue.
    """
    return list(
        each_report(
            targets,
            out,
            engine,
            over=over,
            fragment=fragment,
            using=using,
            seed=seed,
            jobs=jobs,
            overwrite=overwrite,
            progress=progress,
        )
    )


def each_report(
    targets: Sequence[object],
    out: File,
    engine: Engine,
    *,
    over: str = "",
    fragment: bool,
    using: object,
    seed: int,
    jobs: int | None,
    overwrite: bool,
    progress: Progress,
) -> Iterator[Report]:
    """Each report as soon as it is written. One claim's error is raised at the end, and its report names it."""
    resolved = [
        (
            target,
            Destination(Path(out), target.name, _subject(target, Path(out)), engine, fragment, overwrite),
        )
        for target in _typed_together([resolve(each, over=over) for each in targets or paper_ids()])
    ]
    for target, destination in resolved:
        if target.path and target.path.resolve() == Path(out, f"{target.name}.tex").resolve():
            raise InputError(f"the report would replace {target.path}; give another folder with --out")
        destination.check()
    errors, chosen = [], [target for target, _ in resolved]
    with start_findings(chosen, using=using, seed=seed, jobs=jobs, progress=progress) as waits:
        for wait, (_, destination) in zip(waits, resolved, strict=True):
            try:
                findings = wait()
            except Exception as error:
                errors.append(error)
                if not (isinstance(finished := finished_before(error), Findings) and finished.findings):
                    continue
                findings = finished
            if findings.interrupted:
                raise KeyboardInterrupt
            if progress:
                progress(f"typesetting {findings.name}")
            yield Report(findings, tuple(destination.write(findings)))
    if errors:
        raise gathered(errors)


def _typed_together(targets: list[Target]) -> list[Target]:
    """The claims that were given directly share one report, in the place of the first."""
    typed = [each for each in targets if not (each.path or each.paper or each.catalogued)]
    if len(typed) < 2:
        return targets
    entries = tuple(
        replace(entry, id=f"claim.{k}")
        for k, entry in enumerate((entry for each in typed for entry in each.entries), 1)
    )
    together = Target("claim", "Claims", entries)
    return [
        together if each is typed[0] else each for each in targets if each is typed[0] or each not in typed
    ]


def _subject(target: Target, out: Path) -> str:
    """What a report is about. A paper or a file of claims stays the same subject while it is edited."""
    if target.paper or target.catalogued:
        return target.name
    if target.path and not target.single:
        with suppress(ValueError):  # Windows has no relative path between drives.
            return Path(os.path.relpath(target.path.resolve(), out.resolve())).as_posix()
        return target.path.resolve().as_posix()
    return "\n".join(str(entry.item.claim) for entry in target.entries)


@standard_environment()
def plot(
    target: object,
    *,
    over: str = "",
    on: InstanceSource | None = None,
    out: File = "plot.pdf",
    parameter: str | None = None,
    tightness: bool = False,
    overwrite: bool = False,
) -> None:
    """Plot the sides of one claim over the horizon, or, for a parameter or with no horizon, its tightness."""
    instance = None if on is None else Instance.read(on)
    theorem = resolve(target, over=over, setting=instance.world.setting if instance else None).only("plot")
    instance = instance or next(own_instances(theorem), None)
    if instance is None and theorem.certificate:
        example = replay(theorem.certificate).deciding.tightest
        instance = example.instance if example else None
    if instance is None:
        raise InputError("a plot needs an instance: give one with --on FILE")
    if parameter or tightness or not has_horizon(theorem.claim, instance):
        plot_tightness(theorem.claim, instance, Path(out), parameter=parameter, overwrite=overwrite)
    else:
        plot_horizon(theorem.claim, instance, Path(out), overwrite=overwrite)
