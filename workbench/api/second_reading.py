"""For a text that can be read in two ways, such as in nats or in bits: checking that both give one verdict."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from workbench.api.deciding import BRIEF_EXAMPLES, REPORT_EXAMPLES
from workbench.catalogue import Theorem
from workbench.check import Reading, Result, Tightening, Verdict, refutation, standard_instances
from workbench.claims import Claim
from workbench.errors import InputError, LimitError


def in_both_readings(decide: Callable[[Theorem], Result | None], theorem: Theorem) -> Result | None:
    result = decide(theorem)
    return result if result is None else checked_against_second_reading(theorem.claim, result)


def checked_against_second_reading(claim: Claim, result: Result) -> Result:
    """The result, with a remark if a second reading of the claim gets another verdict. See `_difference`."""
    seen = (each for link in result.links for each in (link.witness, link.grossest, link.tightest))
    if not (remark := _difference(claim, result, seen)):
        return result
    qualified = replace(result.deciding, reason=result.reason + remark)
    return replace(result, links=tuple(qualified if e is result.deciding else e for e in result.links))


def tightened_in_both_readings(
    claim: Claim, constant: str | None, tighten: Callable[[], Tightening]
) -> Tightening:
    """A best constant says where a claim is true and where it is false, so custom must decide for both."""
    second = claim.second_reading
    if second is None:
        return tighten()
    if constant and not (second.presumed_if_true and second.presumed_if_false):
        raise InputError(
            f"the best {constant} {second.own} need not be the best {second.other}; {second.advice}"
        )
    found = tighten()
    remark = f"; that is {second.own}" if constant else _difference(claim, found, [found.witness])
    return replace(found, reason=found.reason + remark)


def _difference(claim: Claim, result: Result | Tightening, seen: Iterable[Reading | None]) -> str:
    """Where the readings differ, a remark for the reason if the first is presumed. Else the text is refused."""
    second = claim.second_reading
    if second is None or result.verdict is Verdict.UNDECIDED or result.interrupted:
        return ""
    false = result.verdict is Verdict.REFUTED
    presumed = second.presumed_if_false if false else second.presumed_if_true
    examples = REPORT_EXAMPLES if false and not presumed else BRIEF_EXAMPLES
    if _is_refuted(second.claim, filter(None, seen), examples) == false:
        return ""
    other = f"{second.other} {'no counterexample was found' if false else 'it is false'}"
    if not presumed:
        own = "it is false" if false else "no counterexample was found"
        raise InputError(f"read as `{claim}`, {second.own}, {own}, but {other}; {second.advice}")
    return f"; that is {second.own}, and {other}"


def _is_refuted(claim: Claim, seen: Iterable[Reading], examples: int) -> bool:
    """Whether the instances `seen`, the standard ones or a short search give a counterexample."""
    with suppress(LimitError):
        instances = chain((each.instance for each in seen), standard_instances(claim))
        if any(refutation(claim, each) for each in instances):
            return True
    from workbench.search import Effort, hunt

    found = hunt(claim, Effort(examples=examples, jobs=1))
    if found.interrupted:
        raise KeyboardInterrupt
    return found.witness is not None
