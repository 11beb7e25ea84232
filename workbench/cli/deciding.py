"""The commands that evaluate instances and decide claims. Their options are the Python functions' keywords."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import workbench
from workbench.cli import options
from workbench.cli.output import INTERRUPTED, print_json, print_rich, progress, tell
from workbench.errors import InputError
from workbench.limits import DEFAULT_BUDGET

if TYPE_CHECKING:
    from workbench.api import Findings
    from workbench.check import Result, Tightening

    Outcome = Result | Findings | Tightening


@click.command("eval")
@click.argument("file", type=Path)
@click.option("--exact", is_flag=True, help="Also give exact values.")
@click.option("--digits", default=9, show_default=True, metavar="K", help="Significant digits.")
@click.option("--only", multiple=True, metavar="S,D", help="These quantities or expressions alone.")
@options.as_json
def evaluate(file: Path, only: tuple[str, ...], as_json: bool, **keywords: Any) -> None:
    """Print the quantities of an instance.

    FILE is an instance or witness file.
    """
    with progress("evaluating"):
        values = workbench.evaluate(file, ",".join(only), **keywords)
    print_json(values.json()) if as_json else print_rich(values)


@options.command_on("target", required=False)
@options.over
@options.path_option("--on", "FILE...", "Check on these instances alone.", multiple=True)
@options.using
@options.jobs
@options.of_result
def verify(target: str | None, as_json: bool, **keywords: Any) -> int:
    """Check on finite classes, and try to prove.

    With no TARGET, check the whole catalogue.
    """
    return _run("checking", partial(workbench.verify, target, **keywords), as_json)


@options.command_on("target")
@options.over
@options.path_option("--on", "FILE", "Keep what this instance gives, and search for the rest.")
@options.budget("Wall-clock limit for each claim, proving and shrinking included.")
@options.of_search
@options.of_result
def hunt(target: str, as_json: bool, **keywords: Any) -> int:
    """Search for the simplest counterexample.

    The budget is 10 seconds a claim by default. Ctrl-C prints and saves the best so far.
    """
    return _run("hunting", partial(workbench.hunt, target, **keywords), as_json)


@options.command_on("target")
@options.over
@click.option("--constant", metavar="c", help="The name whose best value is sought.")
@options.budget("Wall-clock limit.", DEFAULT_BUDGET)
@options.of_search
@options.of_result
def tighten(target: str, as_json: bool, **keywords: Any) -> int:
    """Bracket the best constant, or find the tightest instance."""
    return _run("tightening", partial(workbench.tighten, target, **keywords), as_json)


@options.command_on("target")
@options.over
@options.budget("Wall-clock limit for each claim.", DEFAULT_BUDGET)
@options.using
@options.jobs
@options.of_result
def prove(target: str, as_json: bool, **keywords: Any) -> int:
    """Prove for every horizon, class and alphabet."""
    return _run("proving", partial(workbench.prove, target, **keywords), as_json, steps=True)


@click.command()
@click.argument("files", metavar="FILE...", type=Path, nargs=-1, required=True)
@options.as_json
def replay(files: tuple[Path, ...], as_json: bool) -> int:
    """Check saved witnesses or proofs again, with no search."""
    from workbench import api

    return _run(
        "replaying",
        lambda progress: api.replay(files[0]) if len(files) == 1 else api.replay_all(files),
        as_json,
        steps=True,
    )


def _run(doing: str, job: Callable[..., Outcome], as_json: bool, *, steps: bool = False) -> int:
    """Do the job under a status line, and give the exit code. What has finished is printed, whatever ends the job."""
    from workbench.api import Findings
    from workbench.api.running import finished_before
    from workbench.output.terminal import rendered

    def show(outcome: Outcome, steps: bool = False) -> None:
        if as_json:
            print_json(outcome.json())
        else:
            print_rich(outcome if isinstance(outcome, Findings) else rendered(outcome, steps=steps))

    try:
        with progress(doing) as update:
            outcome = job(progress=update)
    except BaseException as stop:
        finished = finished_before(stop)
        if finished is not None and not (isinstance(finished, Findings) and not finished.findings):
            # The cause of the stop matters more than a reader who has gone.
            with suppress(BrokenPipeError):
                show(finished)
            if finished.interrupted and isinstance(stop, InputError):
                tell(f"error: {stop}")
                return INTERRUPTED
        raise
    show(outcome, steps)
    return INTERRUPTED if outcome.interrupted else outcome.exit_code
