"""A claim: a chain, its hypotheses and what it ranges over."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from workbench.claims.binders import Listing, for_all
from workbench.claims.definitions import Definition, Named, substitute, written
from workbench.claims.nodes import Link, Node, Printed, as_node, link, sides_of, walk
from workbench.claims.preambles import Preamble
from workbench.claims.quantities import ALPHABET_SIZE
from workbench.claims.random_checks import at_every_outcome, check_random
from workbench.claims.randomness import Law, RandomVariable
from workbench.claims.ranges import Distribution, RealVariable, Variable
from workbench.claims.relations import Always, Chain, truth
from workbench.claims.sequences import SequenceRule, SequenceTerm
from workbench.errors import InputError

VECTORS, PREDICTION = "vectors", "prediction"


def plainly_prediction(names: Collection[str], *, declares: bool) -> bool:
    """Whether a claim with no `in prediction:` is about prediction, given which of prediction's names it uses.

    A longer name, such as L_xi, settles it. People use single letters for things of their own, so only S, V, D, H
    and Q count, and only in a claim that `declares` no variables.
    """
    return any(len(name) > 1 or (name in "SVDHQ" and not declares) for name in names)


def require_setting(setting: str) -> None:
    """Refuse random variables in any setting but that of plain numbers and vectors."""
    if setting != VECTORS:
        raise InputError(f"random variables cannot be mixed with the setting {setting}")


class SecondReading(NamedTuple):
    """Another claim that the same text may mean, such as a LaTeX formula with its logarithms taken to base 2."""

    claim: Claim
    own: str
    other: str
    """`own` and `other` describe the first and the second reading in messages, as in "in bits"."""
    advice: str
    presumed_if_true: bool
    presumed_if_false: bool
    """Whether to keep the first reading when it is true (or false) and the second is not. Otherwise it is refused."""


@dataclass(frozen=True, repr=False)
class Claim(Printed):
    """The statement that `chain` holds for all values of the `variables` that meet the `hypotheses`.

    With a `setting` such as prediction, it also ranges over that setting's instances.
    """

    chain: Chain
    hypotheses: tuple[Chain | Always, ...] = ()
    variables: tuple[Variable, ...] = ()
    widenings: tuple[tuple[str, str], ...] = ()
    """Declarations that widen a setting's range, such as ("xi", "semimeasures")."""
    setting: str = VECTORS
    preamble: Preamble | None = field(default=None, compare=False)
    """The declarations and `let`s that its `in NAME:` stands for. They shorten its text, and no more."""
    second_reading: SecondReading | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.random_variables:
            require_setting(self.named_setting)
            check_random(self.chain, self.hypotheses, self.variables)
            object.__setattr__(self, "hypotheses", tuple(map(at_every_outcome, self.hypotheses)))
        for side in self.chain.sides:
            if side.vector and not isinstance(side, Listing):
                raise InputError(
                    f"{side} is a vector, and a claim compares single numbers; "
                    "reduce it, as in min(p) > 0 or sum(p*q) <= 1, or write all(p[i] > 0 for i in 1..N)"
                )

    @property
    def named_setting(self) -> str:
        """The name after `in`, which its instance files have too."""
        return self.preamble.name if self.preamble else self.setting

    @property
    def links(self) -> tuple[Link, ...]:
        return self.chain.links

    @property
    def sides(self) -> tuple[Node, ...]:
        """The sides of the chain and of the hypotheses."""
        return tuple(side for part in (self.chain, *self.hypotheses) for side in part.sides)

    @property
    def given_links(self) -> list[Link]:
        """The links of its hypotheses, other than those inside `always(...)`."""
        return [each for given in self.hypotheses if isinstance(given, Chain) for each in given.links]

    @property
    def reals(self) -> tuple[RealVariable, ...]:
        return tuple(variable for variable in self.variables if isinstance(variable, RealVariable))

    @property
    def distributions(self) -> tuple[Distribution, ...]:
        return tuple(variable for variable in self.variables if isinstance(variable, Distribution))

    @property
    def random_variables(self) -> tuple[RandomVariable, ...]:
        return tuple(variable for variable in self.variables if isinstance(variable, RandomVariable))

    @cached_property
    def entrywise_conditions(self) -> tuple[Link, ...]:
        """All that a point must meet: the ends of the ranges, then the hypotheses.

        Their sides are numbers or vectors, and one between vectors must hold entry by entry.
        """
        ranges = [condition for each in self.variables for condition in each.range.conditions(each)]
        every = (*ranges, *(each for hypothesis in self.hypotheses for each in hypothesis.links))
        return tuple(
            for_all(each).links[0] if any(len(side.shape or ()) > 1 for side in each.args) else each
            for each in every
        )

    @cached_property
    def conditions(self) -> tuple[Link, ...]:
        """The `entrywise_conditions`, each as a link between single numbers."""
        return tuple(
            link(truth(each), ">=", 1) if each.lhs.vector or each.rhs.vector else each
            for each in self.entrywise_conditions
        )

    @cached_property
    def size_variables(self) -> frozenset[Variable]:
        """The variables that set the length of an array, and so cannot vary within a batch."""
        laws = [node for node in self.nodes if isinstance(node, Law)]
        sizes = [size for each in (*self.variables, *laws) for size in each.shape or ()]
        listings = (node for node in self.nodes if isinstance(node, Listing))
        limits = [limit for each in listings for _, *ends in each.bounds for limit in ends]
        return frozenset(node for node in walk([*sizes, *limits]) if isinstance(node, Variable))

    @cached_property
    def nodes(self) -> frozenset[Node]:
        """Every node that its meaning rests on, so that `w in claim.nodes` also sees the w inside b."""
        return frozenset(walk(sides_of((*self.links, *self.conditions))))

    @cached_property
    def written(self) -> frozenset[Node]:
        """Every node that the author wrote in its chain and hypotheses."""
        return frozenset(written(self.sides))

    @cached_property
    def written_with_ranges(self) -> tuple[Node, ...]:
        """Every node that the author wrote, in the declarations too, each after its parts."""
        return tuple(written([*self.variables, *self.sides]))

    @cached_property
    def definitions(self) -> tuple[Definition | SequenceRule, ...]:
        """The author's own definitions and sequences, each after those that it uses where that can be."""
        found: dict[Definition | SequenceRule, None] = {}
        for node in self.written_with_ranges:
            if isinstance(node, Named) and not node.definition.built_in:
                found[node.definition] = None
            elif isinstance(node, SequenceTerm):
                found |= dict.fromkeys(node.recurrence.rules.values())
        return tuple(found)

    @property
    def pointwise(self) -> bool:
        """Whether a side varies within an instance, as from step to step, so that a witness must name a point."""
        return any(side.levels for side in sides_of((*self.links, *self.given_links)))

    @property
    def has_alphabet(self) -> bool:
        """Whether it depends on an alphabet: through its setting, a distribution on the alphabet, or N."""
        sizes = walk(size for each in self.variables for size in each.shape or ())
        return self.setting != VECTORS or ALPHABET_SIZE in self.nodes or ALPHABET_SIZE in sizes

    @property
    def closed(self) -> bool:
        """Whether it has no variables and no alphabet, so that one evaluation decides it."""
        return not (self.variables or self.has_alphabet)

    def only(self, index: int) -> Claim:
        """The claim of just the link at this index, with the same variables and hypotheses."""
        chain = Chain(self.links[index])
        return self if chain == self.chain else replace(self, chain=chain, second_reading=None)

    def fixing(self, values: Mapping[str, object]) -> Claim:
        """The claim with numbers in place of some reals. Their ranges become hypotheses."""
        nodes = {real: as_node(values[real.name]) for real in self.reals if real.name in values}
        ranges = [Chain(condition) for real in nodes for condition in real.range.conditions(real)]
        return replace(
            self,
            second_reading=None,
            chain=substitute(self.chain, nodes),
            hypotheses=tuple(substitute(each, nodes) for each in (*ranges, *self.hypotheses)),
            variables=tuple(substitute(each, nodes) for each in self.variables if each not in nodes),
        )
