"""Neighbours of an instance with another structure: another world, or other sizes, with its values carried over."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from workbench.claims import Claim, Variable
from workbench.domains.arrays import RESIZINGS, extended
from workbench.domains.base import Resizing
from workbench.domains.relabelling import Relabelling, fewer_symbols, more_symbols, relabelled
from workbench.errors import LimitError
from workbench.search import costs, tuning
from workbench.search.space import counting
from workbench.settings import Instance, World
from workbench.settings.laws import larger_laws, smaller_laws
from workbench.settings.ranges import refitted
from workbench.settings.vectors import Alphabet

Shape = tuple[int, ...]
"""`Instance.size`, and then how many numbers the world has."""
Heading = tuple[bool, ...]
"""Which entries of `Instance.size` a move changes. A move that helped is worth making again."""


def shape(instance: Instance) -> Shape:
    return (*instance.size(), costs.world_entries(instance.world))


def heading(old: Instance, new: Instance) -> Heading:
    return tuple(before != after for before, after in zip(old.size(), new.size(), strict=False))


def appeal(heading: Heading) -> float:
    """Its odds before anything is known: one measure alone is cheapest to grow, and the first matters most."""
    return (
        (tuning.FIRST_MEASURE_FAVOUR if heading[0] else tuning.ONE_MEASURE_FAVOUR) if sum(heading) == 1 else 1
    )


def keeps(old: Heading | None, new: Heading) -> bool:
    """Whether a move goes on in the measure that comes first in an earlier one."""
    return old is None or not any(old) or new[old.index(True)]


def smaller_worlds(claim: Claim, instance: Instance) -> Iterator[Instance]:
    """Boldest first."""
    world = instance.world
    if isinstance(world, Alphabet):
        rows = [instance.distributions[each.name] for each in claim.distributions]
        changes = fewer_symbols(world.symbols, rows)
        moved = (_on_alphabet(claim, instance, Alphabet(len(change)), change) for change in changes)
    else:
        moved = (
            in_world(claim, instance, each) for each in world.smaller(claim) if each.size() <= world.size()
        )
    return chain(smaller_laws(claim, instance), filter(None, moved))


def smaller(claim: Claim, instance: Instance) -> Iterator[Instance]:
    yield from smaller_worlds(claim, instance)
    for variable in counting(claim):
        value = instance.values[variable.name]
        for target in dict.fromkeys([value // 2, value - 1]):
            yield from resized(claim, instance, variable, target)


def larger(claim: Claim, instance: Instance) -> Iterator[Instance]:
    world = instance.world
    if isinstance(world, Alphabet):
        changes = more_symbols(world.symbols) if world.symbols else ()
        moved = (_on_alphabet(claim, instance, Alphabet(len(change)), change) for change in changes)
    else:
        moved = (in_world(claim, instance, each) for each in world.larger(claim))
    yield from filter(None, moved)
    yield from larger_laws(claim, instance)
    for variable in counting(claim):
        value = instance.values[variable.name]
        for target in dict.fromkeys([value + 1, 2 * value]):
            yield from resized(claim, instance, variable, target)


def resized(claim: Claim, instance: Instance, variable: Variable, target: int) -> Iterator[Instance]:
    """With one whole number moved to a target, or as near as its range allows, and the arrays in each new form."""
    if instance.domain(variable).within(target) == instance.values[variable.name]:
        return
    found: list[Instance] = []
    for resizing in RESIZINGS if variable in claim.size_variables else RESIZINGS[:1]:
        moved = _refitted(claim, instance.with_value(variable, target), resizing)
        if moved and moved not in found:
            found.append(moved)
            yield moved


def _refitted(claim: Claim, instance: Instance, resizing: Resizing) -> Instance | None:
    with suppress(LimitError):
        return refitted(claim, instance, resizing, tuning.MOST_ENTRIES)
    return None


def in_world(claim: Claim, instance: Instance, world: World) -> Instance | None:
    old, new = instance.world.symbols, world.symbols
    if old == new:
        return _refitted(claim, replace(instance, world=world), extended)
    change = tuple(tuple(range(symbol, old, new)) or (symbol % old,) for symbol in range(new))
    return _on_alphabet(claim, instance, world, change)


def _on_alphabet(claim: Claim, instance: Instance, world: World, change: Relabelling) -> Instance | None:
    rows = {each.name: relabelled(instance.distributions[each.name], change) for each in claim.distributions}
    moved = replace(instance, world=world, distributions={**instance.distributions, **rows})
    return _refitted(claim, moved, extended)
