"""From a parse tree to nodes: names get their meaning, and ambiguous notation is refused."""

import re
import unicodedata
from collections import ChainMap
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any, NamedTuple

from lark import Token, Tree

from workbench.claims.advice import for_bracket, for_unknown
from workbench.claims.binders import Binder, Bound, for_all
from workbench.claims.definitions import Named
from workbench.claims.grammar import ADVICE, ClaimText, bare, kind, plain_name
from workbench.claims.index_checks import IndexFault
from workbench.claims.nodes import INFINITY, REDUCTIONS, Apply, ArrayEntry, Index, Node, Number, as_node, walk
from workbench.claims.random_reader import STATISTICS, dependence, is_statistic, statistic
from workbench.claims.relations import Always, Chain, chain
from workbench.claims.sequences import SequenceTerm
from workbench.errors import InputError

RELATIONS = {"=": "==", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!="}
_BINDERS = {name: head for head, name in REDUCTIONS.items()}
_LABEL = re.compile(r"^(\d+\.|\(\d+\))\s|\s\([\d.]+\)$")
"""The number of an item before a formula, or of an equation after it."""
_OUT_OF_PLACE = {
    "conditioning": f"unexpected '|'; {ADVICE['|']}",
    "versus": "unexpected ';'; put commas between arguments",
    "conjunction": "an expression must stand here, not an inequality",
    "generator": "only sum, prod, min and max take `for k in A..B`",
}


class SequenceName(NamedTuple):
    """What the name of a user's sequence means: a way to make its term at an index."""

    term: Callable[[Node], Node]


Meaning = Node | SequenceName | Callable[..., Any]


class UnknownName(InputError):
    name = ""


class _Factor(NamedTuple):
    node: Node
    open_ended: bool = False
    """After an exponent or a bare root sign, it is unclear whether a following factor belongs to it."""


class Reader:
    """Turns the parts of one parse tree into nodes, and keeps track of what each name means.

    `names` are the built-in ones. `withheld` are letters that would have a meaning under `in prediction:`.
    """

    def __init__(
        self, source: ClaimText, names: Mapping[str, Meaning], withheld: Collection[str] = ()
    ) -> None:
        self.source = source
        self.names: ChainMap[str, Meaning] = ChainMap({}, dict(names))
        self.withheld = withheld
        self.hidden: list[str] = []
        """The built-in names that the text gives a meaning of its own."""
        self.has_random = False
        """Whether the text declares a random variable, which gives H, I, E and their kin a meaning."""
        self.shifted: Node | None = None
        """In `let x[t + 1] = ...`, t stands for t - 1. Whole numbers that are added to it are folded in."""
        self._places: dict[object, Any] = {}

    def error(self, message: object, part: Any, cause: type[InputError] = InputError) -> InputError:
        return cause(self.source.pointing(message, *self.source.span(part)))

    @contextmanager
    def at(self, part: Any) -> Iterator[None]:
        """Point any error in building a node at this part of the text."""
        try:
            yield
        except InputError as error:
            raise self.error(error, part, type(error)) from None

    @contextmanager
    def placing_faults(self) -> Iterator[None]:
        """Point a fault in an index or a size at the innermost part of the text that has it."""
        try:
            yield
        except IndexFault as fault:
            placed = [each for each in fault.trail if each in self._places]
            uses = [
                each
                for each in placed[1:]
                if isinstance(each, SequenceTerm) or _is_own_definition(each, placed[0])
            ]
            message = f"{fault}, where it is used in {uses[-1]}" if uses else fault
            raise (self.error(message, self._places[placed[0]]) if placed else InputError(message)) from None

    def placed(self, built: Any, part: Any) -> Any:
        """Remember that this node or chain came from this part of the text, for error messages, and return it."""
        self._places.setdefault(built, part)
        return built

    @contextmanager
    def local_names(self) -> Iterator[None]:
        self.names = self.names.new_child()
        try:
            yield
        finally:
            self.names = self.names.parents

    def declare(self, token: Token, meaning: Meaning) -> None:
        if plain_name(token) in self.names.maps[0]:
            raise self.error(f"{token} is declared twice", token)
        if plain_name(token) in self.names:
            self.hidden.append(plain_name(token))
        self.names[plain_name(token)] = meaning

    def is_own(self, name: str) -> bool:
        return any(name in names for names in self.names.maps[:-1])

    def hypothesis(self, tree: Any) -> Chain | Always:
        call = bare(tree)
        if kind(call) != "call" or call.children[0] != "always" or len(call.children) != 2:
            return self.statement(
                tree, "a hypothesis is an inequality, all(... for k in A..B) or always(INEQUALITY)"
            )
        inner = self.statement(call.children[1], "always takes one chain of inequalities")
        with self.at(tree):
            return Always(inner)

    def statement(self, tree: Any, otherwise: str) -> Chain:
        """A chain, or `all` of one. `otherwise` is the error for anything else."""
        tree = bare(tree)
        if kind(tree) == "conjunction" and len(tree.children) == 1:
            tree = tree.children[0]
        if kind(tree) == "chain":
            stated = self.chain(tree)
            if any(each.rel_op == "!=" and (each.lhs.vector or each.rhs.vector) for each in stated.links):
                advice = "write max(abs(u - v)) > 0 for some entry, or min(abs(u - v)) > 0 for all"
                raise self.error(f"it is unclear at which entries arrays are to differ; {advice}", tree)
            return self.placed(stated, tree)  # type: ignore[no-any-return]
        if (relation := dependence(self, tree)) is not None:
            return relation
        if kind(tree) != "call" or tree.children[0] != "all" or len(tree.children) != 2:
            if kind(tree) != "conjunction":
                self.sum(tree)
            raise self.error(otherwise, tree)
        argument = tree.children[1]
        body, *bounds = argument.children if kind(argument) == "generator" else [argument]
        with self._bound(bounds) as indices:
            inner = self.statement(
                body, "all takes one chain of inequalities, as in all(a[k] <= 1 for k in 1..n)"
            )
        if not (indices or any(side.vector for side in inner.sides)):
            return inner
        if not indices:
            raise self.error("all needs an index, as in all(a[k] <= 1 for k in 1..n)", tree)
        with self.at(tree):
            return self.placed(for_all(inner, indices), tree)  # type: ignore[no-any-return]

    @contextmanager
    def _bound(self, bounds: Sequence[Any]) -> Iterator[list[Bound]]:
        """Give the indices of a generator their meaning. As in Python, a limit may use the indices to its left."""
        with self.local_names():
            indices = []
            for bound in bounds:
                name, limits = bound.children
                low, high = map(self.sum, limits.children)
                self.declare(name, index := Index(plain_name(name)))
                indices.append((index, low, high))
            yield indices

    def chain(self, tree: Any) -> Chain:
        parts = tree.children
        if self.has_random and self.source.has("<- ", tree):
            raise self.error("the arrows of a Markov chain point to the right; for a minus write `< -`", tree)
        return chain(*(RELATIONS.get(p, str(p)) if isinstance(p, Token) else self.sum(p) for p in parts))

    def sum(self, tree: Any) -> Node:
        if kind(tree) in _OUT_OF_PLACE:
            raise self.error(_OUT_OF_PLACE[kind(tree)], tree)
        if isinstance(alone := bare(tree), Token):
            return self._atom(alone)[0]
        if kind(tree) != "sum":
            tree = _wrapped(tree)
        total = self._product(tree.children[0])
        for sign, term in zip(tree.children[1::2], tree.children[2::2], strict=True):
            other = self._product(term)
            if total is self.shifted and other.whole and other.rational is not None:
                index, offset = (
                    total.operands[0],
                    _offset(total) + other.rational * (1 if sign == "+" else -1),
                )
                total = offset_from(index, int(offset))
            else:
                total = self._apply(tree, "add" if sign == "+" else "sub", total, other)
        return total

    def _apply(self, part: Any, head: str, *operands: Node) -> Node:
        with self.at(part):
            node = Apply(head, *operands)
        return self.placed(node, part) if node.has_arrays else node

    def _product(self, tree: Any) -> Node:
        total = self._multiplied(tree, self._signed(tree.children[0]))
        for sign, part in zip(tree.children[1::2], tree.children[2::2], strict=True):
            factors = self._signed(part)
            if sign.type == "OVER" and len(factors) > 1:
                rest = self._multiplied(tree, factors[1:])
                raise self._ambiguous(tree, total / factors[0] * rest, total / (factors[0] * rest))
            total = self._apply(tree, "div" if sign.type == "OVER" else "mul", total, factors[0])
            total = self._multiplied(tree, [total, *factors[1:]])
        return total

    def _multiplied(self, part: Any, factors: Sequence[Node]) -> Node:
        return reduce(lambda left, right: self._apply(part, "mul", left, right), factors)

    def _ambiguous(self, part: Any, first: object, second: object) -> InputError:
        return self.error(f"{self.source.excerpt(part)} is ambiguous: write {first} or {second}", part)

    def _signed(self, tree: Any) -> list[Node]:
        """The factors that stand side by side, with any signs on the first."""
        factors: list[_Factor] = []
        for part in tree.children:
            if isinstance(part, Token):
                continue
            following = self._power(part)
            if factors and factors[-1].open_ended:
                last, extra = factors[-1].node, following[0].node
                inside = Apply(last.head, *last.operands[:-1], last.operands[-1] * extra)
                raise self._ambiguous(tree, last * extra, inside)
            if factors and getattr(part.children[0], "type", "") == "NUMBER":
                raise self.error("a number cannot follow a factor; put an operator between them", part)
            factors += following
        label = len(factors) > 1 and _LABEL.search(self.source.excerpt(tree))
        if label and (label.start() == 0 or isinstance(factors[-1].node, Number)):
            raise self.error(
                f"{label[0].strip()} may be a label; write * for a product, or # before a label", tree
            )
        first = factors[0].node
        for sign in tree.children:
            if isinstance(sign, Token) and sign != "+":
                first = self._apply(tree, "neg", first)
        return [first, *(factor.node for factor in factors[1:])]

    def _power(self, tree: Any) -> list[_Factor]:
        if tree.data == "root":
            inner = tree.children[1]
            first, *rest = self._power(inner)
            if rest or len(inner.children) > 1:
                raise self.error("it is unclear how far the root reaches; write sqrt(...)", tree)
            bare = getattr(inner.children[0], "data", "") != "group"
            return [_Factor(self._apply(tree, "sqrt", first.node), bare)]
        *before, base = self._atom(tree.children[0])
        if len(tree.children) == 1:
            return [*map(_Factor, before), _Factor(base)]
        raised = tree.children[1]
        if isinstance(raised, Token):
            with self.at(raised):
                size = Number(unicodedata.normalize("NFKC", raised.lstrip("⁻")))
            exponent, rest_nodes = -size if raised.startswith("⁻") else size, []
        else:
            exponent, *rest_nodes = self._signed(raised)
        power = self._apply(tree, "pow", base, exponent)
        if rest_nodes:
            raise self._ambiguous(tree, power * rest_nodes[0], base ** (exponent * rest_nodes[0]))
        return [*map(_Factor, before), _Factor(power, not isinstance(raised, Token))]

    def _atom(self, part: Any) -> list[Node]:
        if not isinstance(part, Token):
            nodes = {"group": self._group, "entry": self._entry, "call": self._call}[part.data](part)
            self.placed(nodes[-1], part)
            return nodes
        if part.type == "INFINITY":
            return [INFINITY]
        if part.type == "NUMBER":
            return [self._number(part)]
        meaning = self._meaning(part)
        if isinstance(meaning, SequenceName):
            raise self.error(f"{part} is a sequence: write a term of it, such as {part}[t]", part)
        if not isinstance(meaning, Node):
            raise self._unknown(part, f"{part} is a function: write {part}(...)")
        return [meaning]

    def _group(self, tree: Any) -> list[Node]:
        first, *others, closing = tree.children
        if others:
            raise self.error(f"unexpected ','; {ADVICE[',']}", tree)
        if closing != ")" or kind(first) == "whole_range":
            raise self.error("a range belongs in a declaration, and ( closes with )", tree)
        return [self.sum(first)]

    def _entry(self, tree: Any) -> list[Node]:
        base, position = tree.children
        if is_statistic(self, base, position.children, tree):
            return [statistic(self, plain_name(base), position.children, tree)]
        positions = list(map(self.sum, position.children))
        if kind(base) == "NAME" and isinstance(meaning := self._meaning(base), SequenceName):
            with self.at(tree):
                nodes = [self.placed(meaning.term(positions.pop(0)), tree)]
        else:
            nodes = self._atom(base)
        with self.at(tree):
            for each in positions:
                nodes[-1] = self.placed(ArrayEntry(nodes[-1], each), tree)
        return nodes

    def _number(self, token: Token) -> Node:
        spelling = token.replace("−", "-")
        for letter in "eE":
            digits, _, exponent = spelling.partition(letter)
            if exponent[:1] in ("+", "-") and self.is_own(letter):
                product = f"{digits}*{letter} {exponent[0]} {exponent[1:]}"
                raise self._ambiguous(token, product, f"{digits}*10^{exponent}")
        with self.at(token):
            return Number(spelling)

    def _call(self, tree: Any) -> list[Node]:
        name, *parts = tree.children
        if is_statistic(self, name, parts, tree):
            return [statistic(self, plain_name(name), parts, tree)]
        meaning = self._meaning(name, called=True)
        conditions = parts[0].data == "conjunction"
        if parts[0].data == "generator":
            if plain_name(name) not in _BINDERS or self.is_own(plain_name(name)) or len(parts) > 1:
                raise self.error(
                    "only sum, prod, min and max take `for k in A..B`, and then nothing else", tree
                )
            return [self._binder(_BINDERS[plain_name(name)], parts[0])]
        if isinstance(meaning, SequenceName):
            raise self.error(f"{name} is a sequence: write {name}[...], with square brackets", name)
        if isinstance(meaning, Node):
            if not self.is_own(plain_name(name)):
                raise self.error(for_bracket(plain_name(name), len(parts)), name)
            if conditions or len(parts) > 1:
                raise self.error(f"{name} is not a function", name)
            inside = self.source.excerpt(parts[0])
            if meaning.vector and self.sum(parts[0]).whole:
                raise self._ambiguous(tree, f"{name}[{inside}]", f"{name}*({inside})")
            if isinstance(meaning, Named) and kind(bare(parts[0])) == "NAME":
                raise self._ambiguous(tree, f"`let {name}({inside}) = ...;`", f"{name}*{inside}")
            return [meaning, self.sum(parts[0])]
        if conditions != getattr(meaning, "takes_conditions", False) or (conditions and len(parts) > 1):
            raise self.error(f"{name} takes {'expressions' if conditions else 'an inequality'}", tree)
        arguments = list(map(self.chain, parts[0].children) if conditions else map(self.sum, parts))
        try:
            with self.at(tree):
                return [meaning(*arguments)]
        except TypeError:
            raise self.error(f"{name} does not take {len(arguments)} arguments", tree) from None

    def _binder(self, head: str, generator: Any) -> Node:
        body, *bounds = generator.children
        if kind(body) == "conjunction":
            raise self.error("the terms must be numbers; to count where it holds, use indicator(...)", body)
        with self._bound(bounds) as indices:
            node = self.sum(body)
        for bound, tree in zip(indices[::-1], bounds[::-1], strict=True):
            with self.at(tree):
                node = Binder(head, *bound, node)
        return node

    def _meaning(self, token: Token, *, called: bool = False) -> Meaning:
        name = plain_name(token)
        if name in self.names:
            return self.names[name]
        if self.has_random and name in STATISTICS:
            raise self._unknown(token, f"{token} is a function: write {token}(...)")
        functions = [known for known, meaning in self.names.items() if not isinstance(meaning, Node)]
        raise self._unknown(token, for_unknown(name, self.names, functions, self.withheld, called=called))

    def _unknown(self, token: Token, message: str) -> UnknownName:
        error = UnknownName(self.source.pointing(message, *self.source.span(token)))
        error.name = plain_name(token)
        return error


def offset_from(index: Node, offset: int) -> Node:
    return index if not offset else index + offset if offset > 0 else index - as_node(-offset)


def _is_own_definition(use: object, part: object) -> bool:
    """Whether the part lies in the body of a user's `let`, of which this is a use."""
    return isinstance(use, Named) and not use.definition.built_in and part not in set(walk(use.arguments))


def _offset(shifted: Node) -> int:
    return int(shifted.operands[1].rational or 0) * (1 if shifted.head == "add" else -1)


def _wrapped(part: Any) -> Any:
    """The inverse of `bare`: any part of an expression as a whole one."""
    rules = ("power", "signed", "product", "sum")
    own = "power" if kind(part) == "root" else kind(part)
    for rule in rules[rules.index(own) + 1 if own in rules else 0 :]:
        part = Tree(rule, [part])
    return part
