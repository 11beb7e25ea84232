"""The numbers of an instance that a plot can move, named as in its file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice, product
from operator import gt

from workbench.claims import Claim, Node, Variable, written
from workbench.domains import ArrayDomain, Domain, SimplexDomain, Value
from workbench.domains.base import shape_of
from workbench.domains.numbers import ListedDomain, NumberDomain
from workbench.errors import InputError
from workbench.settings import Instance
from workbench.settings.world import Block

MOST_PARAMETERS = 400
_LISTED = 30
_WHOLE_REACH = 10
_SHARES = [Fraction(1, 1000), *(Fraction(k, 60) for k in range(1, 60)), Fraction(999, 1000)]
# Unlike any number in a real instance, so that its place in the file shows.
_MARK = Fraction(381_966_011, 1_000_000_007)


@dataclass(frozen=True)
class PlotParameter:
    name: str
    label: str | Node
    at: Callable[[Fraction], Instance]
    """The instance at a share of the way through the parameter's range, strictly between 0 and 1."""

    def value(self, instance: Instance) -> Fraction:
        return Fraction(_numbers(instance)[self.name])

    def series(self, instance: Instance) -> dict[Fraction, Instance]:
        """This instance and others across the range, by the parameter's value, in order."""
        found = {self.value(each): each for each in (*map(self.at, _SHARES), instance)}
        return dict(sorted(found.items()))


def parameters(claim: Claim, instance: Instance) -> Iterator[PlotParameter]:
    """The claim's reals, its other numbers, the entries of its arrays and distributions, then those of the world."""
    free = [each for each in claim.variables if each.name not in instance.world.values({})]
    free = [each for each in free if not each.random and _moves_by_entry(instance.domain(each))]
    numbers = (each for each in free if not each.shape)
    for number in sorted(numbers, key=lambda each: each not in claim.reals):
        yield PlotParameter(number.name, number, partial(_with_number, claim, instance, number))
    entries = (
        (array, position)
        for array in free
        if array.shape
        for position in product(*map(range, shape_of(instance.values[array.name])))
    )
    for array, position in islice(entries, MOST_PARAMETERS):
        name = ".".join(map(str, (array.name, *position)))
        yield PlotParameter(name, name, partial(_with_array_entry, instance, array, position))
    for row in range(min(len(instance.joint.outcomes), MOST_PARAMETERS) if instance.joint else 0):
        label = f"the probability of outcome {row + 1}"
        yield PlotParameter(f"probability.{row}", label, partial(_with_probability, instance, row))
    movers = [
        partial(_with_entry, instance, index, entry)
        for index, block in enumerate(instance.world.blocks())
        for entry in range(len(block.values))
        if block.kind != "simplex" or len(block.values) > 1
    ]
    for mover in movers[:MOST_PARAMETERS]:
        marked, other = _numbers(mover(_MARK)), _numbers(mover(_MARK / 2))
        moved = [name for name in marked if marked[name] != other.get(name)]
        if moved:
            name = next((name for name in moved if marked[name] == str(_MARK)), moved[0])
            yield PlotParameter(name, name, mover)


def _moves_by_entry(domain: Domain) -> bool:
    """Whether there is a known way to move one number of a value, and stay in the domain."""
    return all(isinstance(element, NumberDomain | SimplexDomain) for element, _ in domain.elements())


def parameter_named(claim: Claim, instance: Instance, name: str) -> PlotParameter:
    for each in parameters(claim, instance):
        if each.name == name:
            return each
    names = [each.name for each in islice(parameters(claim, instance), _LISTED)]
    raise InputError(f"no parameter is named {name!r}; this instance has {', '.join(names) or 'none'}")


def _between(domain: NumberDomain, value: Value, share: Fraction) -> Value:
    """The number a share of the way through a domain. A missing end is put at some distance from `value`."""
    if isinstance(domain, ListedDomain):
        return domain.range.values[int(share * len(domain.range.values))]
    low, high = domain.limits
    least = _WHOLE_REACH if domain.range.whole else 1
    reach = max(least, abs(value), *(abs(value - end) for end in (low, high) if end is not None))
    low, high = value - 2 * reach if low is None else low, value + 2 * reach if high is None else high
    return low + (int(share * (high - low + 1)) if domain.range.whole else share * (high - low))


def _with_number(claim: Claim, instance: Instance, number: Variable, share: Fraction) -> Instance:
    domain, old = instance.domain(number), instance.values[number.name]
    arrays = [each for each in claim.variables if number in written(each.range.shape)]
    if not arrays:
        return instance.with_value(number, _between(domain, old, share))
    # Arrays are cut short, and never continued: nothing says how they would go on.
    low = max(domain.limits[0] or 0, 0)
    shorter = instance.with_value(number, low + int(share * (old - low + 1)))
    for array in arrays:
        shape, whole = shorter.domain(array).shape, instance.values[array.name]
        if any(map(gt, shape, shape_of(whole))):
            return instance
        shorter = shorter.with_value(array, _cut(whole, shape))
    return shorter


def _cut(value: Value, shape: Sequence[int]) -> Value:
    return tuple(_cut(each, shape[1:]) for each in value[: shape[0]]) if shape else value


def _with_array_entry(
    instance: Instance, array: Variable, position: Sequence[int], share: Fraction
) -> Instance:
    domain = instance.domain(array)
    element = domain.element if isinstance(domain, ArrayDomain) else domain

    def moved(value: Value, rest: Sequence[int]) -> Value:
        if isinstance(element, SimplexDomain) and len(rest) == 1:
            return _moved(Block("simplex", value), rest[0], share)
        if not rest:
            assert isinstance(element, NumberDomain)
            return _between(element, value, share)
        return (*value[: rest[0]], moved(value[rest[0]], rest[1:]), *value[rest[0] + 1 :])

    return instance.with_value(array, moved(instance.values[array.name], position))


def _with_probability(instance: Instance, row: int, share: Fraction) -> Instance:
    law = instance.joint
    assert law is not None
    if len(law.outcomes) == 1:
        return instance
    moved = _moved(Block("simplex", law.probabilities), row, share)
    return replace(instance, joint=replace(law, probabilities=moved))


def _with_entry(instance: Instance, index: int, entry: int, share: Fraction) -> Instance:
    blocks = instance.world.blocks()
    values = [block.values for block in blocks]
    values[index] = _moved(blocks[index], entry, share)
    return replace(instance, world=instance.world.refilled(values))


def _moved(block: Block, entry: int, value: Fraction) -> tuple[Fraction, ...]:
    """The other entries of a row, and any mass that it lacks, share what is left as they did before."""
    others, rest = list(block.values), 1 - block.values[entry]
    if block.kind != "unit":
        others = [
            (1 - value) * (each / rest if rest else Fraction(1, max(1, len(others) - 1))) for each in others
        ]
    others[entry] = value
    return tuple(others)


def _numbers(instance: Instance) -> dict[str, str]:
    law = {"probability": instance.joint.probabilities} if instance.joint else {}
    return dict(_leaves({**instance.world.table(), **instance.values, **law}, ()))


def _leaves(value: object, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        # What has a name goes by it, and not by its place in a list.
        path = (str(value["name"]),) if path and "name" in value else path
        for key, each in value.items():
            yield from _leaves(each, (*path, str(key)))
    elif isinstance(value, Sequence) and not isinstance(value, str):
        for index, each in enumerate(value):
            yield from _leaves(each, (*path, str(index)))
    else:
        yield ".".join(path), str(value)
