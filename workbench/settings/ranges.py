"""How the values in an instance stand to the ranges that a claim declares."""

import math

from workbench.claims import Claim, Variable, walk
from workbench.domains import WholeDomain
from workbench.domains.base import Resizing, shape_of
from workbench.errors import InputError, located
from workbench.settings.instance import Instance


def outside(claim: Claim, instance: Instance) -> str | None:
    """Why a value is not in its domain, if one is not. A value of the wrong shape is an InputError."""
    values = instance.values
    for variable in claim.variables:
        domain = instance.domain(variable)
        with located(variable.name):
            _require_section(variable, instance)
            domain.require_shape(values[variable.name])
        if reason := domain.outside(values[variable.name]):
            return f"{variable.name} is outside its range, {variable.range}: {reason}"
    return None


def _require_section(variable: Variable, instance: Instance) -> None:
    if variable.random != bool(instance.joint and variable.name in instance.joint.variables):
        wanted = "a random variable, so it belongs" if variable.random else "not random, so it cannot be"
        raise InputError(f"in the claim it is {wanted} in the [joint] law")


def refitted(claim: Claim, instance: Instance, resizing: Resizing, most_entries: int) -> Instance | None:
    """After its world or a whole number changed: the instance with each value resized to fit, or None if one cannot."""
    for variable in claim.variables:
        domain, old = instance.domain(variable), instance.values[variable.name]
        if not (domain.has_at_most(most_entries) or domain.has_at_most(math.prod(shape_of(old)))):
            return None
        value = domain.carried(old, resizing)
        if value is not old:
            instance = instance.with_value(variable, value)
        if not domain.fits(value) or (variable.whole and domain.outside(value)):
            return None
    return instance


def as_partial(claim: Claim, instance: Instance) -> Instance:
    """The instance, with the whole numbers that the lengths of its arrays determine. It may still lack others."""
    instance = instance.for_claim(claim)
    values, served = instance.values, instance.world.values({})
    given = [each for each in claim.variables if each.name in values and each.name not in served]
    left_out = [each.name for each in claim.random_variables if each.name not in values]
    if instance.joint and left_out:
        raise InputError(
            f"the joint law leaves out {', '.join(left_out)}; give all the random variables, or no law"
        )
    for variable in given:
        with located(variable.name):
            _require_section(variable, instance)
        for size, length in zip(variable.shape or (), shape_of(values[variable.name]), strict=False):
            if isinstance(size, Variable) and size.name not in instance.values:
                instance = instance.with_value(size, length)
    for variable in given:
        with located(variable.name):
            for node in walk(variable.shape or ()):
                if isinstance(node, Variable) and node.name not in instance.values:
                    raise InputError(f"its size depends on {node.name}, so give that too")
            if isinstance(domain := instance.domain(variable), WholeDomain):
                instance = instance.with_value(variable, domain.read(values[variable.name]))
    return instance
