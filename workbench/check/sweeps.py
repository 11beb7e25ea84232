"""From a witness at one value of a constant to a range of values that it rules out.

A failure at one value says nothing of the others. So the checker takes the constant as an interval, piece by piece.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction

from workbench.check.checker import check
from workbench.check.constant_range import ConstantRange
from workbench.check.readings import Reading
from workbench.check.verdict import require
from workbench.claims import (
    INFINITY,
    Apply,
    Binder,
    Chain,
    Claim,
    Indicator,
    Listing,
    Named,
    Node,
    as_node,
    expanded,
    for_all,
    head,
    link,
    substitute,
    unlisted,
    walk,
)
from workbench.errors import InputError
from workbench.reals import Arithmetic, Array, Balls, Intervals
from workbench.settings import Instance

_MOST_PIECES = 60


@dataclass(frozen=True)
class Sweep:
    """The values of a constant at which a witness's instance also defeats the claim, on one side of its own value.

    Constructing it runs the check.
    """

    witness: Reading
    constant: str
    way: int
    """1 to sweep upwards from the witness's value, and -1 downwards."""
    reached: Fraction | None = field(init=False)
    """The last value ruled out, or None where that is every value on this side that the claim allows."""

    def __post_init__(self) -> None:
        require(self.witness.fails, "a sweep starts from a witness")
        object.__setattr__(self, "reached", self._reached())

    @property
    def start(self) -> Fraction:
        return self.witness.instance.reals[self.constant]

    @property
    def complete(self) -> bool:
        return self.reached is None

    def _reached(self) -> Fraction | None:
        allowed, instance = ConstantRange(self.witness.claim, self.constant), self.witness.instance
        if allowed.declared in allowed.claim.size_variables:
            return self.start  # At another value the instance would need arrays of another size.
        claims = [*_variants(allowed, self.witness.index), *((test, 0) for test in allowed.tests)]
        stages = [Intervals(), Balls(256 + 4 * instance.largest_denominator().bit_length())]
        last = allowed.end(self.way)
        reached, end = self.start, last.outer if last else None

        def ruled_out_up_to(value: Fraction | None) -> bool:
            piece = _IntervalInstance(
                **vars(instance), name=self.constant, ends=(reached, value), way=self.way
            )
            for claim, index in claims:
                with suppress(InputError):
                    if check(claim, piece, stages, [index])[0].violation:
                        return True
            return False

        step = abs(reached) or Fraction(1)
        for attempt in range(_MOST_PIECES):
            if (attempt == 0 or step > abs(reached)) and ruled_out_up_to(end):
                return None
            goal = reached + self.way * step
            goal = end if end is not None and self.way * (goal - end) > 0 else goal
            goal = Fraction(0) if goal * reached < 0 else goal
            if not ruled_out_up_to(goal):
                step /= 16
                if step < (abs(reached) or Fraction(1, 1000)) / 10**12:
                    break
            elif goal == end:
                return None
            else:
                reached, step = goal, step * 3
        return reached


def _variants(allowed: ConstantRange, index: int) -> Iterator[tuple[Claim, int]]:
    """Claims that the checker can try on an interval of the constant, each with the index of a link.

    At an allowed value, that link fails only where the original link is false or undefined.
    """
    claim, constant, freed = allowed.claim, allowed.free, {allowed.declared: allowed.free}
    hypotheses = [
        part
        for each in claim.hypotheses
        for part in (map(Chain, each.links) if isinstance(each, Chain) else [each])
        if part.links[0] not in allowed.conditions
    ]
    claim = replace(
        claim,
        chain=_totalised(substitute(claim.chain, freed), constant),
        hypotheses=tuple(substitute(each, freed) for each in hypotheses),
        variables=tuple(substitute(each, freed) for each in claim.variables),
    )
    yield claim, index
    # An interval that occurs twice, as in c*x - c*y, loses its sign at infinity. a + b*c does not.
    own = claim.links[index]
    left, right = map(unlisted, own.args)
    if (len(claim.links) == 1 or not claim.pointwise) and _degree(left - right, constant) == 1:
        at_0, at_1 = (substitute(left - right, {constant: as_node(value)}) for value in (0, 1))
        line = Chain(link(at_0 + constant * (at_1 - at_0), own.rel_op, 0))
        finite = Chain(link(abs(at_0) + abs(at_1), "<", INFINITY))
        if isinstance(own.lhs, Listing):
            line, finite = for_all(line, own.lhs.bounds), for_all(finite, own.lhs.bounds)
        yield replace(claim, chain=line, hypotheses=(*claim.hypotheses, finite)), 0


def _totalised(chain: Chain, constant: Node) -> Chain:
    """The same values wherever it is defined, but roots and logs read a negative function of the constant as 0.

    Intervals cannot cross from where sqrt(c) is defined to where it is not, and a claim holds in neither.
    """
    changed: dict[Node, Node] = {}
    for node in walk(chain.sides):
        if isinstance(node, Named) and node.meaning in changed:
            changed[node] = changed[node.meaning]
        elif isinstance(node, Apply):
            first, *rest = (substitute(operand, changed) for operand in node.operands)
            if node.head in ("sqrt", "ln", "pow") and constant in walk([first]):
                floor = -INFINITY * _is_whole(rest[0]) if rest else as_node(0)
                if not rest or rest[0].rational is None or rest[0].rational.denominator > 1:
                    first = Apply("max", first, floor)
            if (first, *rest) != node.operands:
                changed[node] = Apply(node.head, first, *rest)
    return substitute(chain, changed)


def _is_whole(number: Node) -> Node:
    return Indicator(link(Apply("floor", number), "==", number))


def _degree(node: Node, constant: Node) -> int:
    """As a polynomial in the constant, by its form: 0, 1, or 2 for anything else."""
    node = expanded(node)
    if node == constant or constant not in walk([node]):
        return int(node == constant)
    if isinstance(node, Binder) and node.head == "sum" and constant not in walk([node.low, node.high]):
        return _degree(node.body, constant)
    if head(node) not in ("add", "sub", "neg", "mul", "div", "sum"):
        return 2
    degrees = [_degree(operand, constant) for operand in node.operands]
    if node.head == "div" and degrees[1]:
        return 2
    return min(sum(degrees), 2) if node.head == "mul" else max(degrees)


@dataclass(frozen=True)
class _IntervalInstance(Instance):
    """An instance in which one real is a whole interval. An end of None is infinite, with the sign of `way`."""

    name: str = ""
    ends: tuple[Fraction | None, ...] = ()
    way: int = 1

    def variable_arrays(self, arithmetic: Arithmetic) -> dict[str, Array]:
        arrays = super().variable_arrays(arithmetic)
        # Exact arithmetic has no intervals. It is asked only what domain a value is in, which conditions repeat.
        if isinstance(arithmetic, Intervals | Balls):
            infinity = arithmetic.mul(arithmetic.constant("inf"), arithmetic.array(self.way))
            ends = (infinity if end is None else arithmetic.array(end) for end in self.ends)
            arrays[self.name] = arithmetic.hull(*ends).reshape(1, 1, 1)
        return arrays
