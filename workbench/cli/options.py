"""Arguments and options that several commands share. Each is a decorator."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

_TARGET = (
    "TARGET is a claim or LaTeX in quotes, a catalogue id or paper, a claims or .tex file, "
    "or a saved witness or proof."
)


def _not_an_option(_context: click.Context, _target: click.Parameter, value: Any) -> Any:
    for word in [value] if isinstance(value, str) else value or []:
        if word.startswith("--") and word[2:3].isalpha():
            raise click.BadParameter(f"no such option: {word}")
    return value


def command_on(name: str, **how_many: Any) -> Callable[[Callable[..., int | None]], click.Command]:
    """Makes a command whose argument is a target, which may be a claim that starts with a minus sign."""
    argument = click.argument(name, callback=_not_an_option, **how_many)
    command = click.command(context_settings={"ignore_unknown_options": True}, epilog=_TARGET)
    return lambda function: command(argument(function))


def path_option(name: str, metavar: str, help: str, **settings: Any) -> Callable[[Any], Any]:
    return click.option(name, type=Path, metavar=metavar, help=help, show_default=True, **settings)


def budget(help: str, default: float | None = None) -> Callable[[Any], Any]:
    return click.option(
        "--budget", type=float, default=default, show_default=True, metavar="SECONDS", help=help
    )


over = click.option(
    "--for", "over", default="", metavar="RANGES", help="Declarations to add, and optionally `given ...`."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
examples = click.option(
    "--examples", type=int, metavar="K", help="A count in place of the clock, for a reproducible run."
)
seed = click.option("--seed", default=0, show_default=True, metavar="K", help="The seed of the search.")
jobs = click.option(
    "--jobs", type=int, metavar="K", help="Processes to use; by default every core, where that pays."
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Search on this Dask cluster.")
save = path_option("--save", "FILE", "Save the witness or proof; for several claims, a folder for them.")
force = click.option("--force", "overwrite", is_flag=True, help="Overwrite existing files.")
using = click.option(
    "--using",
    multiple=True,
    metavar="CLAIM_OR_FILE",
    help="A lemma to prove or replay first, and then cite. It may be repeated.",
)


def _together(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """One decorator that adds these options, in this order."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


of_search = _together(examples, seed, jobs, scheduler)
of_result = _together(save, force, as_json)
