"""What a claim ranges over, in words."""

from itertools import groupby

from workbench.claims import Claim
from workbench.settings import Instance, world_type


def scope(claim: Claim) -> str:
    """What the claim ranges over, as a phrase such as "every finite alphabet of two or more symbols"."""
    parts = [world_type(claim.setting).scope(claim)]
    if claim.distributions:
        parts.append(f"all distributions {', '.join(each.name for each in claim.distributions)} on it")
    if claim.random_variables:
        groups = groupby(claim.random_variables, lambda each: each.range.values)
        laws = (
            ", ".join(map(str, group)) + ("" if values is None else f" in {values}")
            for values, group in groups
        )
        parts.append(f"every joint law with finite support of {' and '.join(laws)}")
    others = (each for each in claim.variables if each not in claim.distributions and not each.random)
    parts += [Instance().domain(each).phrase(each.name) for each in others]
    return "; ".join(filter(None, parts)) or "fixed numbers"
