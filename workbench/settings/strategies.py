"""The Hypothesis strategy for the instances of a claim: its setting's world, then each variable's domain."""

from dataclasses import replace

from hypothesis import assume, reject
from hypothesis import strategies as st

from workbench.claims import Claim
from workbench.settings.instance import Instance
from workbench.settings.laws import with_drawn_law
from workbench.settings.world import world_type

_REPEAT_ONE_IN = 8


@st.composite
def instances(draw: st.DrawFn, claim: Claim, given: Instance | None = None) -> Instance:
    """Small instances that the claim ranges over, each with what `given` has. They need not meet its hypotheses."""
    instance = given or Instance()
    if not instance.has_world_for(claim):
        world = draw(world_type(claim.setting).strategy(claim))
        assume(instance.suits(claim, world))
        instance = replace(instance, world=world)
    for variable in instance.missing(claim):
        if variable.random:
            if variable == claim.random_variables[-1]:
                drawn = with_drawn_law(claim, instance, draw(st.randoms(use_true_random=False)))
                instance = drawn or reject()
            continue
        values = instance.values
        twins = [
            values[each.name]
            for each in claim.variables
            if each.vector and each.range == variable.range and each.name in values
        ]
        repeats = twins and draw(st.integers(1, _REPEAT_ONE_IN)) == _REPEAT_ONE_IN
        value = draw(st.sampled_from(twins) if repeats else instance.domain(variable).strategy())
        instance = instance.with_value(variable, value)
    return instance
