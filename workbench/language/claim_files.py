"""A file of claims, cut into its claims."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from workbench.errors import InputError

_UNFINISHED = re.compile(r"(?:[-+−–*/^·×⋅∗÷;:,<>=≤≥≠⩽⩾⇒⟹∈]|\.\.|\b(?:given|and|implies|for|in))$")
_CONTINUING = re.compile(r"(?:given|and|implies)\b|[<>=≤≥≠⩽⩾⇒⟹+*/^·×⋅∗÷]|!=")


class WrittenClaim(NamedTuple):
    line: int
    """The number of its first line."""
    title: str
    """The comment directly above it, or ""."""
    text: str
    """Its lines, less their comments."""

    def refuse_leading_dash(self) -> None:
        if re.match(r"\s*[-−–]\s", self.text):
            raise InputError(
                "a dash and a space may be a minus, a bullet, or the rest of the line above; "
                "write -x for a minus, and break a long line after an operator"
            )


def split_claims(text: str) -> Iterator[WrittenClaim]:
    """A claim goes on where a line cannot end it, or where the next line cannot begin one."""
    claim: WrittenClaim | None = None
    comments: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        code, mark, comment = line.partition("#")
        if not (code := code.rstrip()):
            comments = [*comments, comment.strip("# \t\r")] if mark else []
            continue
        if claim and (_is_unfinished(claim.text) or _CONTINUING.match(code.lstrip())):
            gap = number - claim.line - claim.text.count("\n")
            claim = claim._replace(text=claim.text + "\n" * gap + code)
        else:
            if claim:
                yield claim
            claim = WrittenClaim(number, " ".join(filter(None, comments)), code)
        comments = []
    if claim:
        yield claim


def _is_unfinished(text: str) -> bool:
    return sum(map(text.count, "([{")) > sum(map(text.count, ")]}")) or bool(_UNFINISHED.search(text[-12:]))
