"""A text with a second reading gets a plain verdict only where the two are not seen to differ."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from workbench.api.deciding import BRIEF_EXAMPLES, REPORT_EXAMPLES
from workbench.catalogue import Theorem
from workbench.check import Result, Verdict, refutation, standard_instances
from workbench.claims import Claim
from workbench.errors import InputError, LimitError


def in_both_readings(decide: Callable[[Theorem], Result | None], theorem: Theorem) -> Result | None:
    result = decide(theorem)
    return result if result is None else checked_against_second_reading(theorem.claim, result)


def checked_against_second_reading(claim: Claim, result: Result) -> Result:
    """Where they differ, the reason says so if the first reading is presumed, and else the text is refused."""
    second = claim.second_reading
    if second is None or result.verdict is Verdict.UNDECIDED or result.interrupted:
        return result
    false = result.verdict is Verdict.REFUTED
    presumed = second.presumed_if_false if false else second.presumed_if_true
    examples = REPORT_EXAMPLES if false and not presumed else BRIEF_EXAMPLES
    if _is_refuted(second.claim, result, examples) == false:
        return result
    other = f"{second.other} {'no counterexample was found' if false else 'it is false'}"
    if not presumed:
        own = "it is false" if false else "no counterexample was found"
        raise InputError(f"read as `{claim}`, {second.own}, {own}, but {other}; {second.advice}")
    qualified = replace(result.deciding, reason=f"{result.reason}; that is {second.own}, and {other}")
    return replace(result, links=tuple(qualified if e is result.deciding else e for e in result.links))


def _is_refuted(claim: Claim, first: Result, examples: int) -> bool:
    """What told against the first reading is tried first."""
    seen = (each for link in first.links for each in (link.witness, link.grossest, link.tightest) if each)
    with suppress(LimitError):
        instances = chain((each.instance for each in seen), standard_instances(claim))
        if any(refutation(claim, each) for each in instances):
            return True
    from workbench.search import Effort, hunt

    found = hunt(claim, Effort(examples=examples, jobs=1))
    if found.interrupted:
        raise KeyboardInterrupt
    return found.witness is not None
