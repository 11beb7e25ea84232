"""The five verdicts."""

from collections.abc import Iterable
from enum import Enum
from typing import NoReturn


class Verdict(Enum):
    """In order of precedence: several verdicts combine to the first one present."""

    REFUTED = "refuted"
    UNDECIDED = "undecided"
    UNREFUTED = "unrefuted"
    HOLDS = "holds"
    PROVED = "proved"

    def __bool__(self) -> NoReturn:
        raise TypeError('a verdict is no truth value; compare it, as in result.verdict == "refuted"')

    def __eq__(self, other: object) -> bool:
        """A verdict equals its name. A misspelt name is an error, since it would silently never match."""
        return self is (Verdict(other) if isinstance(other, str) else other)

    def __hash__(self) -> int:
        return hash(self._value_)

    def __str__(self) -> str:
        return str(self.value)

    @property
    def conclusive(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.PROVED)

    @property
    def exit_code(self) -> int:
        return {Verdict.REFUTED: 1, Verdict.UNDECIDED: 3}.get(self, 0)


def require(condition: bool, fault: str, *about: object) -> None:
    """An assertion that also runs under `python -O`. It stops a result that says more than its evidence.

    `about` fills the braces in `fault`. It is formatted only on failure, since printing a claim is slow.
    """
    if not condition:
        raise AssertionError(fault.format(*about))


def combined(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict of several links or claims together: the weakest."""
    return min(verdicts, key=list(Verdict).index, default=Verdict.UNDECIDED)
