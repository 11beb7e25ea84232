"""The state of an induction, as a reader is shown it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import count

from workbench.claims import (
    INFINITY,
    Binder,
    Chain,
    IndexedDefinition,
    Link,
    Named,
    Node,
    Parameter,
    expanded,
    link,
    on_sides,
    substitute,
    walk,
)
from workbench.prover.counts import with_plain_counts
from workbench.prover.kernel.recurrences import Counting, identity, opened
from workbench.prover.kernel.rules import Induction
from workbench.prover.kernel.states import bounded_term
from workbench.prover.kernel.steps import Inference
from workbench.prover.wording.formulas import tidy


class StateTerms:
    """The terms of an induction's state, with a letter for each sum or product that the author has not named."""

    def __init__(self, rule: Induction, step: Inference) -> None:
        self._k, self._alphabet = Parameter("k") if rule.rounds is None else rule.rounds, rule.alphabet
        self._last = [] if rule.rounds is None else [rule.rounds.range.high]
        taken = {*re.findall(r"\w+", str(step.claim)), self._k.name}
        letters = (f"{letter}_{i}" if i else letter for i in count() for letter in "ABCFG")
        unused, index = (each for each in letters if each not in taken), Parameter(self._k.name)
        self._names = {
            term: IndexedDefinition(next(unused), [index], substitute(term, {self._k: index}))(self._k)
            if isinstance(term, Binder)
            else term
            for term in map(bounded_term, rule.state)
        }
        self.definitions = [link(name, "==", term) for term, name in self._names.items() if name != term]

    def at(self, node: Node, position: Node) -> Node:
        return with_plain_counts(substitute(node, {self._k: position}))

    @cached_property
    def _by_identity(self) -> dict[object, Node]:
        shown = [
            self.at(name, at) for name in self._names.values() for at in (self._k, self._k - 1, *self._last)
        ]
        return {identity(each, self._alphabet): each for each in shown}

    def with_names(self, node: Node) -> Node:
        names = self._by_identity
        sums = (part for part in walk([node]) if isinstance(part, Binder) and not part.indices)
        values = {part: names[key] for part in sums if (key := identity(part, self._alphabet)) in names}
        # The author's own names stay as they are.
        own = {
            part: part for part in walk([node]) if isinstance(part, Named) and not part.definition.built_in
        }
        named: Node = tidy(with_plain_counts(substitute(node, values | own)))
        return named

    def named(self, each: Link) -> Link:
        return on_sides(each, self.with_names)

    def bounds(self, bounds: Chain) -> Chain | None:
        """What they say besides that the term is finite."""
        links = [self.named(each) for each in bounds.links if not {INFINITY, -INFINITY} & {*each.args}]
        return Chain(*links) if links else None

    def first_values(self, first: Node) -> Iterator[tuple[Node, Node]]:
        for name in self._names.values():
            value = Counting(()).unfolded(opened(self.at(name, first), self._alphabet))
            if value is not None and not any(isinstance(expanded(part), Binder) for part in walk([value])):
                yield name, tidy(with_plain_counts(value))

    def updates(self, counting: Counting) -> Iterator[Link]:
        for name in self._names.values():
            if (value := counting.unfolded(opened(name, self._alphabet))) is not None:
                yield link(name, "==", self.with_names(value))
