"""A claim as a display, with its range, hypotheses and definitions."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from workbench.check.sentences import Ranging
from workbench.claims import (
    INFINITY,
    PREDICTION,
    REALS,
    Chain,
    Claim,
    Distribution,
    Listing,
    Parameter,
    RandomVariable,
    Variable,
    WholeRange,
    variable,
)
from workbench.claims.notation import Notation
from workbench.reporting.document import (
    Block,
    Display,
    Inline,
    Line,
    Paragraph,
    Quantifier,
    Text,
    joined,
    math,
)
from workbench.reporting.widths import LINE, text_width, width

_ROOM = 0.85 * LINE


def display(chain: Chain, tags: Sequence[Text] = ()) -> Display:
    """With as many links to a line as fit. Links with tags always get a line each."""
    if not tags and width(chain) <= _ROOM:
        return Display([Line(math(chain))])
    first = chain.sides[0]
    lines: list[Line] = []
    for index, link in enumerate(chain.links):
        joined_up = math(*lines[-1].formula.terms, link.rel_op, link.rhs) if lines and not tags else None
        if joined_up and text_width([joined_up]) <= _ROOM - min(width(first), 0.3 * LINE):
            lines[-1] = Line(joined_up)
        else:
            lines.append(Line(math("nothing", link.rel_op, link.rhs), tags[index] if tags else ()))
    if isinstance(first, Listing):
        lines.append(Line(math(Quantifier(first.bounds))))
    if width(first) <= 0.3 * LINE:
        return Display(lines, math(first))
    return Display([Line(math(first)), *lines])


def singular(kind: str) -> str:
    """Such as "set without R3" for the widening `sets_without_R3`."""
    return re.sub(r"s\b", "", kind.replace("_", " "), count=1)


def _widened(claim: Claim, name: str) -> str:
    kinds = [kind for each, kind in claim.widenings if each == name]
    if claim.setting == PREDICTION and "measures" in kinds:
        return f" any {'semimeasure' if 'semimeasures' in kinds else 'measure'}, in the class or not"
    return " any " + " and ".join(map(singular, kinds))


def _is_unrestricted(each: Variable) -> bool:
    return (
        isinstance(each, Distribution)
        or each.range == WholeRange(1, INFINITY)
        or (isinstance(each, RandomVariable) and each.range.values in (None, REALS))
    )


def _ranging(group: Sequence[Variable]) -> Text:
    """Variables that share a range. Distributions and random variables are called so in words."""
    first, names = group[0], joined([math(Parameter(each.name))] for each in group)
    if isinstance(first, Distribution):
        return ["distributions " if group[1:] else "a distribution ", *names]
    if isinstance(first, RandomVariable):
        if (values := first.range.values) is not None:
            names = [math(Ranging(tuple(variable(each.name, values) for each in group)))]
        return ["random variables " if group[1:] else "a random variable ", *names]
    return [math(Ranging(tuple(group)))]


def clauses(claim: Claim, *, brief: bool = False) -> list[Inline]:
    """Such as "for t in (0, 1), given ..., where ...". Empty where the claim has none of these.

    `brief` leaves out distributions, random variables that may take any values, and counts from 1 on.
    """
    shown = (each for each in claim.variables if not (brief and _is_unrestricted(each)))
    groups = groupby(shown, Notation().domain)
    widenings: list[Text] = [[math(Parameter(name)), _widened(claim, name)] for name in dict(claim.widenings)]
    # What a recurrence uses is kept twice, and reads alike.
    definitions = {Notation().definition(each): each for each in claim.definitions}
    parts: dict[str, list[Text]] = {
        "for ": [*widenings, *(_ranging(tuple(group)) for _, group in groups)],
        "given ": [[math(each)] for each in claim.hypotheses],
        "where ": [[math(each)] for each in definitions.values()],
    }
    return joined(([word, *joined(items, last=" and ")] for word, items in parts.items() if items), "; ")


def statement(claim: Claim, tags: Sequence[Text] = ()) -> Iterator[Block]:
    yield display(claim.chain, tags)
    if text := clauses(claim):
        yield Paragraph([*text, "."], "ragged")
