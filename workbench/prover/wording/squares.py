"""The words for a step's sums of squares."""

from workbench.check.sentences import Sentence, Shown, passage, say
from workbench.claims import Node, head, link
from workbench.prover.kernel.steps import Inference
from workbench.prover.wording.formulas import tidy, with_names


def identities(step: Inference) -> Sentence:
    """Whole sentences that show each identity. There are none for a step without any."""
    openings = ("Multiplying out gives", *("In another case," for _ in step.squares))
    return passage(*map(_identity, openings, (with_names(each, step) for each in step.squares)))


def _identity(opening: str, identity: Node) -> Sentence:
    if head(identity) != "sub":
        return say(
            "{} {}. If the claim failed, the left side would be positive.",
            opening,
            Shown(link(identity, "==", 0)),
        )
    terms, gap = identity.operands
    return say(
        "{} {}. If the claim failed, the left side would be at most 0 and the right at least 0, one strictly.",
        opening,
        Shown(tidy(link(gap, "==", terms))),
    )
