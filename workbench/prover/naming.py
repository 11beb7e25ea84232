"""Names for the variables of a certificate, which must not hide those of the setting."""

from collections.abc import Iterable

from workbench.claims import VECTORS, Claim
from workbench.claims.definitions import unused_name
from workbench.language.registry import vocabulary
from workbench.prover.kernel.canonical import renamed, restated


def fresh(name: str, claim: Claim, taken: Iterable[str] = ()) -> str:
    """A name like this one that means nothing in the claim."""
    used = {*vocabulary(claim.setting), *(variable.name for variable in claim.variables), *taken}
    return unused_name(name, used)


def plain(claim: Claim) -> Claim:
    """The same claim with its lets written out, and with no variable that hides a built-in name.

    A claim about arrays keeps its lets, so that an induction is stated in the author's notation.
    """
    names: list[str] = []
    for each in claim.variables:
        names.append(fresh(each.name, claim, names) if each.name in vocabulary(claim.setting) else each.name)
    about_arrays = claim.setting == VECTORS and any(side.has_arrays for side in claim.chain.sides)
    return renamed(claim, names) if about_arrays else restated(claim, names)
