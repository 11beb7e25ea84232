"""The standard finite instances of a claim: its setting's worlds, with fixed values for its variables."""

import random
from collections.abc import Iterator
from dataclasses import replace

from workbench.claims import VECTORS, Claim
from workbench.settings import Instance, world_type
from workbench.settings.laws import with_standard_laws
from workbench.settings.ranges import as_partial

_FILLINGS_ALONE, _FILLINGS_PER_WORLD = 40, 3
_MOST_ENTRIES = 1000
"""Sizes that make an array longer than this are left out, unless there are no others."""


def standard_instances(claim: Claim, given: Instance | None = None) -> Iterator[Instance]:
    """The fixed instances that `verify` tries. Each keeps the values of `given`, a partial instance."""
    given = given or Instance()
    if given.has_world_for(claim):
        yield from completions(claim, given)
        return
    count = _FILLINGS_ALONE if claim.setting == VECTORS else _FILLINGS_PER_WORLD
    for seed, world in enumerate(world_type(claim.setting).standard(claim)):
        if given.suits(claim, world):
            yield from completions(claim, replace(given, world=world), count, seed)


def completions(
    claim: Claim, instance: Instance, count: int = _FILLINGS_ALONE, seed: int = 0
) -> list[Instance]:
    """The instance with up to `count` standard choices for the variables that it leaves out."""
    filled, chance = [as_partial(claim, instance)], random.Random(seed)
    # One variable at a time, since a range may depend on those before it.
    for variable in filled[0].missing(claim):
        if variable.random:
            if variable == claim.random_variables[-1]:
                filled = with_standard_laws(claim, filled, count)
            continue
        filled = [each for each in filled if each.domain(variable).has_at_most(_MOST_ENTRIES)] or filled[:1]
        choices = [(each, value) for each in filled for value in each.domain(variable).standard()]
        if len(choices) > count:
            # The shortest arrays come first. Many claims fail just there, so they are not left to chance.
            kept = count // 8 if variable.has_arrays else 0
            drawn = sorted(chance.sample(range(kept, len(choices)), count - kept))
            choices = [choices[index] for index in (*range(kept), *drawn)]
        filled = [each.with_value(variable, value) for each, value in choices]
    return filled
