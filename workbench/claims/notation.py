"""Claims as text that reads back as the same claim. Other notations override the spellings."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from workbench.claims.binders import Binder, Bound, Listing
from workbench.claims.claim import PREDICTION, VECTORS, Claim, plainly_prediction
from workbench.claims.definitions import Definition, IndexedDefinition, Named
from workbench.claims.grammar import claim_text
from workbench.claims.moments import EVENT, GIVEN, MomentDefinition
from workbench.claims.nodes import REDUCTIONS, Apply, ArrayEntry, Link, Node, Number, Printed, as_node, head
from workbench.claims.quantities import ALPHABET_SIZE, Aggregate, Quantity
from workbench.claims.randomness import (
    Dependence,
    Entropy,
    Expectation,
    Extreme,
    Information,
    Law,
    OverOutcomes,
    RandomRange,
    stated_dependence,
)
from workbench.claims.ranges import (
    REALS,
    ArrayOf,
    Interval,
    Listed,
    Range,
    SimplexRange,
    Variable,
    WholeRange,
)
from workbench.claims.relations import Always, Chain, Indicator
from workbench.claims.sequences import EarlierTerm, SequenceRule, SequenceTerm
from workbench.precedence import ATOM, POWER, PRODUCT, SIGNED, SUM

_BINDING = {"add": SUM, "sub": SUM, "mul": PRODUCT, "div": PRODUCT, "neg": SIGNED, "pow": POWER}


class Notation:
    """Prints nodes, chains and claims in the claim language. `show` is the entry point."""

    def show(self, item: object) -> str:
        if isinstance(item, Claim):
            return self.claim(item)
        if isinstance(item, Always):
            return self.call("always", [self.show(item.chain)])
        if isinstance(item, Link):
            return self.show(Chain(item))
        if isinstance(item, Chain):
            if len(item.links) == 1 and (stated := stated_dependence(item.links[0])) is not None:
                return self.dependence(stated.kind, [self.group(each) for each in stated.groups])
            first = item.sides[0]
            listed = isinstance(first, Listing)
            left, *others = (self.show(side.body if listed else side) for side in item.sides)
            rest = (
                f" {self.relation(each.rel_op)} {side}" for each, side in zip(item.links, others, strict=True)
            )
            return self.for_all(left + "".join(rest), first.bounds if listed else ())
        if isinstance(item, Range):
            return self.range(item)
        assert isinstance(item, Node)
        return self.node(item)

    def node(self, node: Node) -> str:
        if isinstance(node, Number):
            return self.number(node.spelling)
        if isinstance(node, Apply):
            return self.operation(node.head, node.operands)
        if isinstance(node, Indicator):
            return self.call("indicator", [self.conjunction(node.chains)])
        if isinstance(node, Aggregate):
            inner = node.operands[0]
            if node.operator.name == "expect" and isinstance(inner, Indicator):
                return self.call("prob", [self.conjunction(inner.chains)])
            return self.call(node.operator.name, [self.show(inner)])
        if isinstance(node, Binder):
            return self.binder(node)
        if isinstance(node, Listing):
            return self.show(node.body)
        if isinstance(node, Dependence):
            return self.show(node.meaning)
        if isinstance(node, OverOutcomes):
            return self.over_outcomes(node)
        if isinstance(node, Named) and isinstance(node.definition, MomentDefinition):
            return self.moment(node)
        if indexed := as_indexed(node):
            return self.indexed(*indexed)
        if isinstance(node, Named) and node.arguments:
            return self.use(node.definition, node.arguments)
        return self.name(node)

    def over_outcomes(self, node: OverOutcomes) -> str:
        if isinstance(node, Extreme):
            return self.call(node.head, [self.show(node.body)])
        groups: list[tuple[Node, ...]]
        if isinstance(node, Expectation):
            name, groups = "E", [(node.body,)]
        elif isinstance(node, Information):
            name, groups = "I", [node.first, node.second]
        else:
            assert isinstance(node, Entropy | Law)
            name, groups = "H" if isinstance(node, Entropy) else "law", [node.group]
        shown = [list(map(self.show, group)) for group in groups]
        return self.statistic(name, shown, list(map(self.show, getattr(node, "given", ()))))

    def moment(self, node: Named) -> str:
        own: list[str] = []
        given: list[str] = []
        for parameter, argument in zip(node.definition.parameters, node.arguments, strict=True):
            event = EVENT in parameter.name and isinstance(argument, Indicator)
            shown = self.conjunction(argument.chains) if event else self.show(argument)
            (given if GIVEN in parameter.name else own).append(shown)
        return self.statistic(node.name, [own], given)

    def statistic(self, name: str, groups: Sequence[Sequence[str]], given: Sequence[str]) -> str:
        inside = f"{self.relation(';')} ".join(map(self.listed, groups))
        return self.call(name, [f"{inside} {self.relation('|')} {self.listed(given)}" if given else inside])

    def group(self, members: Sequence[Node]) -> str:
        shown = self.listed([self.show(member) for member in members])
        return self.bracketed(shown) if len(members) > 1 else shown

    def dependence(self, kind: str, groups: Sequence[str]) -> str:
        return self.call(kind, groups)

    def operation(self, name: str, operands: Sequence[Node]) -> str:
        first, last = operands[0], operands[-1]
        match name:
            case "add" | "sub":
                return f"{self.show(first)} {'+' if name == 'add' else '-'} {self.bound(last, PRODUCT)}"
            case "mul":
                return self.product(first, last)
            case "div":
                return self.quotient(first, last)
            case "neg":
                return f"-{self.bound(first, POWER)}"
            case "pow":
                return self.power(first, last)
        return self.call(REDUCTIONS.get(name, name), [self.show(operand) for operand in operands])

    def binding(self, node: Node) -> int:
        if isinstance(node, Dependence):
            return self.binding(node.meaning)
        return _BINDING.get(head(node), ATOM)

    def bound(self, node: Node, binding: int) -> str:
        """The node, in brackets if it binds less tightly than its place needs."""
        return self.show(node) if self.binding(node) >= binding else self.bracketed(self.show(node))

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def number(self, spelling: str) -> str:
        return spelling

    def name(self, node: Node) -> str:
        return str(node.name)

    def relation(self, sign: str) -> str:
        return sign

    def product(self, left: Node, right: Node) -> str:
        return f"{self.bound(left, PRODUCT)}*{self.bound(right, POWER)}"

    def quotient(self, top: Node, bottom: Node) -> str:
        return f"{self.bound(top, PRODUCT)}/{self.bound(bottom, POWER)}"

    def power(self, base: Node, exponent: Node) -> str:
        return f"{self.bound(base, ATOM)}^{self.bound(exponent, SIGNED)}"

    def call(self, name: str, arguments: Sequence[str]) -> str:
        return f"{name}({', '.join(arguments)})"

    def use(self, definition: Definition, arguments: Sequence[Node]) -> str:
        return self.call(definition.name, [self.show(argument) for argument in arguments])

    def indexed(self, base: Node | str, positions: Sequence[Node]) -> str:
        """An entry of an array, or a term of the sequence with this name."""
        shown = base if isinstance(base, str) else self.bound(base, ATOM)
        return f"{shown}[{', '.join(map(self.show, positions))}]"

    def generator(self, body: str, bounds: Sequence[Bound]) -> str:
        return body + "".join(
            f" for {index.name} in {self.whole_range(low, high)}" for index, low, high in bounds
        )

    def binder(self, node: Binder) -> str:
        return self.call(
            REDUCTIONS[node.head], [self.generator(self.show(node.body), [(node.index, node.low, node.high)])]
        )

    def for_all(self, chain: str, bounds: Sequence[Bound]) -> str:
        return self.call("all", [self.generator(chain, bounds)]) if bounds else chain

    def conjunction(self, parts: Sequence[object]) -> str:
        return " and ".join(map(self.show, parts))

    def definition(self, definition: Definition | SequenceRule) -> str:
        return self.listed(self.equations(definition))

    def equations(self, definition: Definition | SequenceRule) -> list[str]:
        if isinstance(definition, Definition):
            return [f"{self.show(definition(*definition.parameters))} = {self.show(definition.body)}"]
        cases = [*enumerate(definition.firsts, definition.start), (definition.index, definition.body)]
        return [f"{self.indexed(definition.name, [as_node(at)])} = {self.show(value)}" for at, value in cases]

    def all_equations(self, claim: Claim) -> list[str]:
        """The text of each of the claim's `let`s. One that a recurrence uses is stored twice, and listed once."""
        return list(dict.fromkeys(line for each in claim.definitions for line in self.equations(each)))

    def listed(self, parts: Sequence[str]) -> str:
        return ", ".join(parts)

    def domain(self, variable: Variable) -> str:
        return self.range(variable.range)

    def range(self, values: Range) -> str:
        if isinstance(values, Interval):
            return self.word("reals") if values == REALS else self.enclosed(values.brackets, values.nodes)
        if isinstance(values, WholeRange):
            return self.whole_range(values.low, values.high)
        if isinstance(values, Listed):
            return self.enclosed("{}", values.nodes)
        if isinstance(values, SimplexRange):
            return self.word("distributions") + (
                "" if values == SimplexRange() else self.enclosed("()", values.nodes)
            )
        if isinstance(values, RandomRange):
            inner = "" if values.values is None else self.bracketed(self.range(values.values))
            return self.word("variables") + inner
        assert isinstance(values, ArrayOf)
        return self.array(values)

    def enclosed(self, brackets: str, nodes: Sequence[Node]) -> str:
        return f"{brackets[0]}{self.listed([self.show(node) for node in nodes])}{brackets[1]}"

    def whole_range(self, low: Node, high: Node) -> str:
        return f"{self.show(low)}..{self.show(high)}"

    def array(self, values: ArrayOf) -> str:
        element, (first, *others) = self.range(values.element), values.sizes
        base = f"({element})" if isinstance(values.element, WholeRange) else element
        return f"{base}^{self.enclosed('()', values.sizes) if others else self.bound(first, ATOM)}"

    def word(self, word: str) -> str:
        return word

    def member(self, names: Sequence[str], domain: str) -> str:
        return f"{', '.join(names)} in {domain}"

    def widening(self, name: str, domain: str) -> str:
        return self.member([name], domain)

    def declarations(self, claim: Claim) -> list[str]:
        groups = groupby(claim.variables, self.domain)
        return [
            *(self.widening(name, domain) for name, domain in claim.widenings),
            *(self.member([self.name(variable) for variable in group], domain) for domain, group in groups),
        ]

    def claim(self, claim: Claim) -> str:
        named = claim.setting if claim.setting != _implied_setting(claim) else ""
        equations, own, preamble = self.all_equations(claim), claim, claim.preamble
        if preamble and claim.variables[: len(preamble.variables)] == preamble.variables:
            implied = {line for each in preamble.definitions for line in self.equations(each)}
            named, equations = preamble.name, [line for line in equations if line not in implied]
            own = replace(claim, variables=claim.variables[len(preamble.variables) :])
        hypotheses = map(self.show, claim.hypotheses)
        return claim_text(self.show(claim.chain), named, equations, self.declarations(own), hypotheses)


def as_indexed(node: Node) -> tuple[Node | str, tuple[Node, ...]] | None:
    """The array, or the sequence's name, and the indices, if the node is written with indices."""
    if isinstance(node, ArrayEntry):
        base, earlier = as_indexed(node.array) or (node.array, ())
        return base, (*earlier, node.position)
    if isinstance(node, SequenceTerm | EarlierTerm):
        return node.name, (node.position,)
    if isinstance(node, Named) and isinstance(node.definition, IndexedDefinition):
        return node.name, node.arguments
    return None


def _implied_setting(claim: Claim) -> str | None:
    """The setting in which its text is read if it names none. None if its text would then be refused."""
    built_in = (
        node.operator.name if isinstance(node, Aggregate) else node.name
        for node in claim.written_with_ranges
        if isinstance(node, Aggregate)
        or (isinstance(node, Quantity) and node.settings)
        or (isinstance(node, Named) and node.definition.built_in and node.definition.body.settings)
    )
    if claim.widenings or plainly_prediction(set(built_in), declares=bool(claim.variables)):
        return PREDICTION
    on_alphabet = any(SimplexRange() in (each.range, *each.range.args) for each in claim.variables)
    return VECTORS if on_alphabet or ALPHABET_SIZE not in claim.written_with_ranges else None


Printed.printers["text"] = Notation().show
