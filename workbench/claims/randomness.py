"""Random variables, and the nodes that turn them into numbers: expectations, entropies and laws.

A claim's random variables have one joint law with finite support. A node is `random` if it varies with the outcome.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import add
from typing import Self

import sympy

from workbench.claims.nodes import Apply, Constant, Link, Node, Parameter, as_node, link, walk
from workbench.claims.ranges import Interval, Listed, Range, Variable, WholeRange
from workbench.errors import InputError, LimitError
from workbench.limits import RANDOM_VARIABLES

Group = tuple[Node, ...]
"""Random quantities that are taken together, as X and Y are in H(X, Y)."""

DEPENDENCES = {"markov": 3, "independent": 2, "iid": 2}
"""Each kind, and the fewest groups that it speaks of."""


class RandomRange(Range):
    """The random variables with values in a range. With none, values are labels, which only tell outcomes apart."""

    values: Interval | WholeRange | Listed | None

    def __new__(cls, values: Range | None = None) -> Self:
        if values is not None and not isinstance(values, Interval | WholeRange | Listed):
            raise InputError(f"a random variable's values are single numbers, so they cannot be in {values}")
        self: Self = sympy.Basic.__new__(cls, *([] if values is None else [values]))
        self.values = values
        if values is not None:
            self.nodes, self.whole = values.nodes, values.whole
        return self

    def conditions(self, value: Node) -> Iterator[Link]:
        for each in () if self.values is None else self.values.conditions(value):
            if each.rhs == value:
                yield link(each.lhs, each.rel_op, Extreme("least", value))
            else:
                yield link(Extreme("greatest", value), each.rel_op, each.rhs)

    def declare(self, name: str) -> Variable:
        return RandomVariable(name, self)

    def of_array(self) -> Range:
        raise InputError(
            "there are no arrays of random variables; name each, as in `X1, X2, X3 in variables`"
        )


class RandomVariable(Variable):
    range: RandomRange

    def __new__(cls, name: str, range: RandomRange) -> Self:
        self = cls._declared([name, range], str(name), range)
        self.random, self.valueless = True, range.values is None
        return self


def require_few(variables: int) -> None:
    if variables > RANDOM_VARIABLES:
        raise LimitError(f"{variables:,} random variables pass the limit of {RANDOM_VARIABLES}")


def as_group(members: object) -> Group:
    group = tuple(map(as_node, members if isinstance(members, tuple | list | sympy.Tuple) else [members]))
    for member in group:
        if member.vector:
            raise InputError(f"{member} is a vector, not a random variable; a distribution has entropy(p)")
        if not (member.random or any(isinstance(part, Parameter) for part in walk([member]))):
            raise InputError(f"{member} is not a random variable; the binary entropy of a number is hb(x)")
    return group


def _filled(members: object) -> Group:
    if not (group := as_group(members)):
        raise InputError("a group needs at least one random variable")
    return group


class OverOutcomes(Node):
    """A node whose value needs the probabilities of the outcomes."""

    takes_valueless = True


class Expectation(OverOutcomes):
    """E(body), or the random variable E(body | given)."""

    body: Node
    given: Group

    def __new__(cls, body: object, given: object = ()) -> Self:
        body, group = as_node(body), as_group(given)
        body.require_values()
        if has_law_shape(body):
            raise InputError(f"{body} is a law; take the expectation of a random variable")
        args = [body, sympy.Tuple(*group)]
        return cls._make(args, (body, *group), body=body, given=group, shape=body.shape, random=bool(group))


class Entropy(OverOutcomes):
    """H(group | given), in nats."""

    group: Group
    given: Group

    def __new__(cls, group: object, given: object = ()) -> Self:
        group, given = _filled(group), as_group(given)
        args = [sympy.Tuple(*group), sympy.Tuple(*given)]
        return cls._make(args, group + given, group=group, given=given, shape=(), random=False)


class Information(OverOutcomes):
    """I(first; second | given), in nats."""

    first: Group
    second: Group
    given: Group

    def __new__(cls, first: object, second: object, given: object = ()) -> Self:
        groups = first, second, given = _filled(first), _filled(second), as_group(given)
        return cls._make(
            [sympy.Tuple(*group) for group in groups],
            first + second + given,
            first=first,
            second=second,
            given=given,
            shape=(),
            random=False,
        )


class Extreme(OverOutcomes):
    """The "least" or "greatest" value of `body` at an outcome of positive probability."""

    head: str
    body: Node

    def __new__(cls, head: str, body: object) -> Self:
        head, body = str(head), as_node(body)
        return cls._make([head, body], (body,), head=head, body=body, random=False)


class ValueCount(Constant):
    """The length of a law that has an entry for each value taken. No formula gives it."""


class Law(OverOutcomes):
    """The distribution of a group, as a vector.

    That of a variable in 1..K has K entries, unless `entries` is "taken". Any other has one for each value that has
    positive probability under one of the laws with which it is combined.
    """

    group: Group

    def __new__(cls, group: object, entries: str = "") -> Self:
        group, entries = _filled(group), str(entries)
        values = group[0].range.values if isinstance(group[0], RandomVariable) else None
        size: Node = ValueCount("(values taken)" if len(group) == 1 else f"({len(group)}-tuples taken)")
        if len(group) == 1 and not entries and isinstance(values, WholeRange) and values.low.rational == 1:
            size = values.high if values.high.whole else size
        args = [sympy.Tuple(*group), entries]
        return cls._make(args, group, group=group, shape=(size,), random=False, has_arrays=True)


def has_law_shape(node: Node) -> bool:
    """Whether it is a vector with an entry for each value that a random variable takes, in no fixed order."""
    return bool(node.shape) and isinstance((node.shape or ())[0], ValueCount)


class Dependence(Node):
    """How far some groups are from one of the `DEPENDENCES`: a number that is 0 just where they have it.

    `meaning` is the sum of the `terms`, and for "iid" also of the distances between the laws.
    """

    kind: str
    groups: tuple[Group, ...]
    terms: tuple[Information, ...]
    meaning: Node

    def __new__(cls, kind: str, groups: Iterable[object]) -> Self:
        kind, own = str(kind), tuple(map(_filled, groups))
        if len(own) < DEPENDENCES[kind]:
            raise InputError(f"{kind} needs at least {DEPENDENCES[kind]} random variables, or groups of them")
        if kind == "iid" and len(set(map(len, own))) > 1:
            raise InputError("the groups of iid must be of one length")
        if kind == "markov":
            terms = [Information(sum(own[:k], ()), own[k + 1], own[k]) for k in range(1, len(own) - 1)]
        else:
            terms = [Information(sum(own[:k], ()), own[k]) for k in range(1, len(own))]
        laws = [Law(group, "taken") for group in own if kind == "iid"]
        meaning = _total([*terms, *(Apply("sum", abs(laws[0] - other)) / 2 for other in laws[1:])])
        args = [kind, sympy.Tuple(*(sympy.Tuple(*group) for group in own))]
        known = {"kind": kind, "groups": own, "terms": tuple(terms), "meaning": meaning}
        return cls._make(args, (meaning,), has_arrays=False, **known)


def _total(terms: list[Node]) -> Node:
    """In runs, so that a long chain stays within the limit on nesting."""
    runs = [reduce(add, terms[start : start + 32]) for start in range(0, len(terms), 32)]
    return reduce(add, runs)


def stated_dependence(condition: Link) -> Dependence | None:
    """The markov(...), independent(...) or iid(...) that the link states, if it states one."""
    stated = (
        isinstance(condition.lhs, Dependence) and condition.rel_op == "==" and condition.rhs.rational == 0
    )
    return condition.lhs if stated else None
