"""An instance: a setting's world, values for a claim's variables, and their file form."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any, Literal

from workbench.claims import (
    ALPHABET_SIZE,
    INFINITY,
    PREDICTION,
    VECTORS,
    Claim,
    Distribution,
    Node,
    RandomRange,
    Valuation,
    Variable,
    walk,
)
from workbench.claims.grammar import plain_name
from workbench.claims.ranges import REALS, ArrayOf, Range, SimplexRange, WholeRange, variable
from workbench.domains import ArrayDomain, JointLaw, RealDomain, Value, WholeDomain, domain_of
from workbench.domains.base import flattened, shape_of
from workbench.domains.coded import converted
from workbench.domains.folding import distinct_part
from workbench.errors import InputError, MissingQuantity, located
from workbench.fields import brief, read_mapping
from workbench.files import Table, read_table
from workbench.limits import NUMBER_DIGITS
from workbench.reals import Arithmetic, Array, Exact
from workbench.settings.variable_tables import array_sheets, joint_sheet, number_sheet, row_sheet
from workbench.settings.vectors import Alphabet
from workbench.settings.world import Sheet, Worksheet, World, world_type
from workbench.wording import plural

FORMAT = 1
INDICES_KEY = "at"
"""Where a witness tells its reader the indices of `all(...)` at which it fails. Checking finds them again."""
OUTCOME = "outcome"
"""Under that key, the row of the joint law at which a claim about every outcome fails."""
_FORMS: dict[str, tuple[Callable[[object], Value], Callable[[Value], object]]] = {
    "integers": (WholeDomain.read, WholeDomain.write),
    "distributions": (partial(ArrayDomain.read, distributions=True), ArrayDomain.write),
    "reals": (RealDomain.read, RealDomain.write),
    "arrays": (ArrayDomain.read, ArrayDomain.write),
}
"""How each section of a file is read and written."""
_OWN_KEYS = ("format", "claim", INDICES_KEY, "setting", "joint", *_FORMS)
_NO_END = (INFINITY, -INFINITY)


@dataclass(frozen=True)
class Instance:
    """One case of a claim, in exact numbers: a world of its setting, and values for its variables."""

    world: World = field(default_factory=Alphabet)
    reals: Mapping[str, Fraction] = field(default_factory=dict)
    """Also the numbers that range over listed values."""
    distributions: Mapping[str, Value] = field(default_factory=dict)
    """Rows of probabilities, and channels: tuples of such rows."""
    integers: Mapping[str, int] = field(default_factory=dict)
    arrays: Mapping[str, Value] = field(default_factory=dict)
    """Vectors and tables, as nested tuples."""
    joint: JointLaw | None = None

    @classmethod
    def read(cls, source: Instance | Table | str | os.PathLike[str]) -> Instance:
        """From an instance or witness file, or from the same table as a dict."""
        if isinstance(source, Instance):
            return source
        if isinstance(source, str | os.PathLike):
            table = read_table(Path(source))
            with located(source):
                return cls.read(table)
        table = read_mapping(source)
        check_format(table)
        rest = {key: value for key, value in table.items() if key not in _OWN_KEYS}
        kind = world_type(table.get("setting", VECTORS if set(rest) <= {"alphabet"} else PREDICTION))
        if (
            "setting" not in table
            and kind.setting == PREDICTION
            and not rest.keys() & {"model", "product", "truth"}
        ):
            raise InputError(
                f"it has {', '.join(map(brief, rest))}, but no [[model]] or product; a file of another setting "
                'needs a line such as setting = "experts"'
            )
        world = kind.read({key: value for key, value in rest.items() if key not in kind.place_keys})
        sections = {key: _read_section(table, key) for key in _FORMS}
        with located("joint"):
            joint = JointLaw.read(table["joint"]) if "joint" in table else None
        names = [
            name for section in (*sections.values(), joint.variables if joint else ()) for name in section
        ]
        for name, count in Counter(names).most_common(1):
            if count > 1:
                raise InputError(f"{name} is given more than one value")
        if not world.symbols and (symbols := _shown_alphabet(sections["distributions"])):
            world = Alphabet.read({"alphabet": symbols})
        return cls(world, joint=joint, **sections)

    def table(self) -> dict[str, Any]:
        setting = self.world.setting
        table = {} if setting in (VECTORS, PREDICTION) else {"setting": setting}
        if setting != VECTORS or _shown_alphabet(self.distributions) != self.world.symbols:
            table |= self.world.table()
        for key, (_, write) in _FORMS.items():
            if section := getattr(self, key):
                table[key] = {name: write(value) for name, value in section.items()}  # type: ignore[assignment]
        return table | ({"joint": self.joint.table()} if self.joint else {})

    @property
    def values(self) -> dict[str, Value]:
        """Each variable's value by its name: an int, a Fraction, or nested tuples of them.

        That of a random variable is its column of the joint law, on the outcomes of positive probability.
        """
        return {**self._plain_values, **(self.joint.columns if self.joint else {})}

    @property
    def _plain_values(self) -> dict[str, Value]:
        return {**self.world.values({}), **self.own_values}

    @property
    def own_values(self) -> dict[str, Value]:
        """The values that it lists itself, without those that its world or its joint law gives."""
        return {**self.integers, **self.distributions, **self.reals, **self.arrays}

    def for_claim(self, claim: Claim) -> Instance:
        """The same instance. If its world gives values to variables, they get the names that this claim uses."""
        if (world := self.world.for_claim(claim)) is self.world:
            return self
        if twice := world.values({}).keys() & self.own_values.keys():
            raise InputError(
                f"the models give {min(twice)} its value, so the instance cannot give it another"
            )
        return replace(self, world=world)

    def at(self, place: Table) -> Instance:
        """If its world gives values to variables: an instance with no world, and their values at this point."""
        if not (given := self.world.values(place)):
            return self
        integers = {name: value for name, value in given.items() if isinstance(value, int)}
        arrays = {name: value for name, value in given.items() if name not in integers}
        return replace(
            self, world=Alphabet(), integers=integers | dict(self.integers), arrays=arrays | dict(self.arrays)
        )

    def with_value(self, variable: Variable, value: Value) -> Instance:
        """The same instance with this value for a variable."""
        if variable.random:
            if self.joint is None or variable.name not in self.joint.variables:
                raise InputError(f"the random variable {variable} must first be given a joint law")
            return replace(self, joint=self.joint.with_columns({variable.name: value}))
        key = self.domain(variable).section
        rest = self if variable.name in getattr(self, key) else self.without([variable.name])
        changed: dict[str, Any] = {key: {**getattr(rest, key), variable.name: value}}
        return replace(rest, **changed)

    def domain(self, variable: Variable) -> Any:
        """The `Domain` of a variable, given the world and the earlier variables."""
        return domain_of(variable.range, self._bound)

    def _bound(self, node: Node, side: Literal["lower", "upper"]) -> Fraction | None:
        if node.rational is not None or node in _NO_END:
            return node.rational
        if node == ALPHABET_SIZE:
            return Fraction(self.world.symbols)
        if isinstance(node, Variable):
            return Fraction(self.values[node.name])
        arithmetic = Exact()
        enclosure = arithmetic.enclose(*self.numbers([node], arithmetic))
        if (exact := enclosure.fraction) is not None:
            return exact
        bound = getattr(enclosure, side)
        return Fraction(bound) if bound.is_finite() and abs(bound.adjusted()) < NUMBER_DIGITS // 2 else None

    @property
    def variables(self) -> tuple[Variable, ...]:
        """Declarations that fit its values, for expressions that come with no claim."""
        ranges: dict[str, Range] = {name: WholeRange(value, value) for name, value in self.integers.items()}
        for name, value in self.distributions.items():
            *sizes, symbols = shape_of(value)
            rows = (
                SimplexRange()
                if symbols == self.world.symbols and not self.integers
                else SimplexRange(symbols)
            )
            ranges[name] = ArrayOf(rows, *sizes) if sizes else rows
        ranges |= dict.fromkeys(self.reals, REALS)
        ranges |= {name: ArrayOf(REALS, *shape_of(value)) for name, value in self.arrays.items()}
        ranges |= dict.fromkeys(self.joint.variables if self.joint else (), RandomRange(REALS))
        return tuple(starmap(variable, ranges.items()))

    def missing(self, claim: Claim) -> list[Variable]:
        given = self.values
        return [each for each in claim.variables if each.name not in given]

    def require_values(self, claim: Claim) -> None:
        if missing := self.missing(claim):
            raise MissingQuantity(
                f"the instance gives no value for {', '.join(each.name for each in missing)}"
            )

    def has_world_for(self, claim: Claim) -> bool:
        """Whether this partial instance already fixes the claim's world, so that only variables are left to choose."""
        return self.world.setting != VECTORS or (claim.setting == VECTORS and self.world.symbols > 0)

    def suits(self, claim: Claim, world: World) -> bool:
        """Whether the distributions in this partial instance have the length of this world's alphabet."""
        given = (self.values.get(each.name) for each in claim.distributions)
        return all(shape_of(row) == (world.symbols,) for row in given if row is not None)

    def variable_arrays(self, arithmetic: Arithmetic) -> dict[str, Array]:
        """The values in the form that a `Valuation` takes: [entry, ..., point, candidate]."""
        return {
            name: converted(value, arithmetic).reshape(*(shape_of(value) or (1,)), 1, 1)
            for name, value in self._plain_values.items()
        } | (self.joint.arrays(arithmetic) if self.joint else {})

    def sheets(self, expressions: Sequence[Node], arithmetic: Arithmetic) -> Iterable[Sheet]:
        variables = self.shaped(self.variable_arrays(arithmetic), expressions)
        sheets = self.world.sheets(expressions, Valuation(arithmetic, variables, self.world.symbols))
        if (law := self.joint) and any(each.random for each in expressions):
            return [
                Sheet(each.values, lambda point: {INDICES_KEY: {OUTCOME: law.row_of(point)}})
                for each in sheets
            ]
        return sheets

    def numbers(self, expressions: Sequence[Node], arithmetic: Arithmetic) -> Sequence[Array]:
        """The values of expressions that are the same at every point."""
        values = next(iter(self.sheets(expressions, arithmetic))).values
        for expression, value in zip(expressions, values, strict=True):
            if value.shape[-2] > 1:
                raise InputError(
                    f"{expression} is not one number for the instance, but one for each sequence"
                )
        return values

    def shaped(self, variables: dict[str, Array], expressions: Iterable[Node]) -> dict[str, Array]:
        """The variables' arrays, with each empty table given the width that its declaration states."""
        if all(array.size for array in variables.values()):
            return variables
        tables = (node for node in walk(expressions) if isinstance(node, Variable) and node.name in variables)
        return variables | {
            each.name: variables[each.name].reshape(*self.domain(each).shape, 1, 1)
            for each in tables
            if not variables[each.name].size
        }

    def without(self, names: Container[str]) -> Instance:
        kept = {key: {n: x for n, x in getattr(self, key).items() if n not in names} for key in _FORMS}
        return replace(self, joint=self.joint and self.joint.without(names), **kept)  # type: ignore[arg-type]

    def outline(self) -> Instance:
        """Just its world, whole numbers and joint law."""
        return Instance(self.world, integers=self.integers, joint=self.joint)

    def size(self) -> tuple[int, ...]:
        """The measures along which it can grow: its world's size, its number of outcomes, and its whole numbers."""
        worldless = (self.integers or self.joint) and self.world == Alphabet()
        return (*(() if worldless else self.world.size()), *self._outcomes, *map(abs, self.integers.values()))

    @property
    def _outcomes(self) -> tuple[int, ...]:
        return (len(self.joint.outcomes),) if self.joint else ()

    def entries(self) -> int:
        """How many numbers its variables hold."""
        return sum(math.prod(shape_of(value)) for value in self.values.values())

    def cost(self) -> int:
        """About how many states or terms one evaluation visits, if each whole number is the length of a sum."""
        terms = sum(math.prod(shape_of(value)) for value in self.arrays.values())
        return self.world.cost() + terms + sum(self._outcomes) + sum(map(abs, self.integers.values()))

    def simplicity(self) -> tuple[int, ...]:
        """Smaller is simpler: the world's structure, the sizes, the largest denominator, then all the digits.

        A pattern that an array repeats counts once.
        """
        numbers = [number for block in self.world.blocks() for number in block.values]
        for value in (*self.distributions.values(), *self.reals.values(), *self.arrays.values()):
            numbers += distinct_part(value)
        if self.joint:
            numbers += [*self.joint.probabilities, *flattened(self.joint.outcomes)]
        sizes = (self.entries(), sum(map(abs, self.integers.values()))) if self.integers else ()
        return (
            *self.world.size(),
            *self._outcomes,
            *sizes,
            max((number.denominator for number in numbers), default=1),
            sum(number.denominator + abs(number.numerator) for number in numbers),
        )

    def largest_denominator(self) -> int:
        return self.simplicity()[-2]

    def summary(self) -> str:
        values = [f"{name} = {brief(value)}" for name, value in {**self.integers, **self.reals}.items()]
        world = self.world.summary()
        arrays = [] if self.integers else [f"the array {name}" for name in self.arrays]
        outcomes = plural(len(self.joint.outcomes), "outcome") if self.joint else ""
        return ", ".join(filter(None, [world, *values, *arrays, outcomes])) or "fixed numbers"

    def worksheets(self, claim: Claim | None = None, place: Table | None = None) -> list[Worksheet]:
        sheets = list(self.world.worksheets(claim, place or {}))
        arrays = self.at(place).arrays if place else self.arrays
        declared = claim.distributions if claim else self.variables
        names = {each.name for each in declared if isinstance(each, Distribution)}
        on_alphabet = {name: row for name, row in self.distributions.items() if name in names}
        if on_alphabet:
            sheets.append(row_sheet("Distributions", "symbol", 0, on_alphabet))
        if self.integers:
            sheets.append(number_sheet("Whole numbers", self.integers))
        if self.reals:
            sheets.append(number_sheet("Reals", self.reals))
        sized = {name: rows for name, rows in self.distributions.items() if name not in names}
        sheets += array_sheets({**sized, **arrays})
        return sheets + ([joint_sheet(self.joint)] if self.joint else [])


def _read_section(table: Table, key: str) -> dict[str, Value]:
    values = {}
    with located(key):
        for name, written in read_mapping(table.get(key, {})).items():
            with located(name):
                if plain_name(name) in values:
                    raise InputError("it is given more than one value")
                values[plain_name(name)] = _FORMS[key][0](written)
    return values


def _shown_alphabet(distributions: Mapping[str, Value]) -> int:
    """The size of the alphabet, where a file need not state it because all its distributions have one length."""
    lengths = {shape_of(value)[-1] for value in distributions.values()}
    return max(lengths) if len(lengths) == 1 and max(lengths) > 1 else 0


def check_format(table: Table) -> None:
    version = table.get("format", FORMAT)
    if type(version) is not int or version != FORMAT:
        raise InputError(
            f"format = {brief(version)}: this version of the workbench reads format = {FORMAT}, with no quotes"
        )
