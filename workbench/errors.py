"""The errors that the workbench raises on purpose."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

_MOST_LISTED = 20


class InputError(ValueError):
    """A claim, file or option that cannot be used. The message names the place and the cause."""


class LimitError(InputError):
    """Input past a stated limit. The message gives the estimated cost and what would fit."""


class MissingQuantity(InputError):
    """The instance lacks something that the claim names."""


class Undecided(ArithmeticError):
    """Exact arithmetic could not settle a sign. The message says why."""


class OutOfTime(TimeoutError):
    """The time limit in force has passed."""


class OutOfWork(OutOfTime):
    """The limit on counted work has passed."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file, line or key in front of the message of any input error."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise


def gathered(errors: Sequence[Exception]) -> Exception:
    """One error to raise for several: the first internal one, or else the first, with all their messages."""
    for error in errors:
        if not isinstance(error, InputError):
            return error
    rest = [f"and {len(errors) - _MOST_LISTED} more"] * (len(errors) > _MOST_LISTED)
    errors[0].args = ("\n".join([*map(str, errors[:_MOST_LISTED]), *rest]),)
    return errors[0]


def is_interrupt(error: Exception) -> bool:
    """Ctrl-C during an import can arrive as the cause of a RuntimeError or an ImportError."""
    return isinstance(error.__cause__, KeyboardInterrupt)
