"""Names for expressions. A built-in quantity and a user's `let` are the same kind of thing."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cache
from itertools import count
from typing import Any, Self, TypeVar

import sympy
from sympy.core.symbol import Str

from workbench.claims.binders import Binder
from workbench.claims.nodes import Index, Node, Parameter, as_node, walk, whole_number
from workbench.claims.ranges import Distribution, Variable
from workbench.claims.sequences import Recurrence
from workbench.errors import InputError
from workbench.wording import plural

Tree = TypeVar("Tree", bound=sympy.Basic)

_serials = count()


class Definition(sympy.Basic):
    """A name, its parameters and its body. Only built-in definitions have a description."""

    name: str
    parameters: tuple[Parameter, ...]
    body: Node
    description: str
    symbol: str

    def __new__(
        cls, name: str, parameters: Iterable[Parameter], body: object, description: str = "", symbol: str = ""
    ) -> Self:
        name, description, symbol = str(name), str(description), str(symbol)
        parameters, node = tuple(parameters), as_node(body)
        self: Self = sympy.Basic.__new__(
            cls, Str(name), sympy.Tuple(*parameters), node, Str(description), Str(symbol)
        )
        self.name, self.parameters, self.body = name, parameters, node
        self.description, self.symbol = description, symbol
        return self

    @property
    def built_in(self) -> bool:
        return bool(self.description)

    def __call__(self, *arguments: object) -> Named:
        return Named(self, *arguments)


class IndexedDefinition(Definition):
    """A definition whose argument is a whole number in square brackets, as in `let L[t] = ...`."""

    __getitem__ = Definition.__call__
    __iter__: Any = None
    _iterable = False


class Named(Node):
    """A use of a definition. It prints by name, and means `meaning`.

    A name can be hidden by a user's own, so recognise a quantity by its meaning or by equality of nodes.
    """

    takes_valueless = True

    definition: Definition
    arguments: tuple[Node, ...]
    meaning: Node
    name: str
    symbol: str
    description: str

    def __new__(cls, definition: Definition, *arguments: object) -> Self:
        nodes, wanted = tuple(map(as_node, arguments)), len(definition.parameters)
        if len(nodes) != wanted:
            raise InputError(f"{definition.name} takes {plural(wanted, 'argument')}, not {len(nodes)}")
        if isinstance(definition, IndexedDefinition):
            nodes = tuple(whole_number(node, "an index") for node in nodes)
        if (node := cls._existing(definition, *nodes)) is not None:
            return node
        meaning = substitute(definition.body, dict(zip(definition.parameters, nodes, strict=True)))
        return cls._make(
            [definition, *nodes],
            (meaning,),
            definition=definition,
            arguments=nodes,
            meaning=meaning,
            name=definition.name,
            symbol=definition.symbol,
            description=definition.description,
            rational=meaning.rational,
            whole=meaning.whole,
            valueless=meaning.valueless,
            # Arguments that the body ignores are still printed and traversed, so they count too.
            depth=1 + max(node.depth for node in (meaning, *nodes)),
            operations=1 + max(meaning.operations, sum(node.operations for node in nodes)),
        )


def define(name: str, body: object, description: str = "", symbol: str = "") -> Named:
    """Name an expression, as `let NAME = ...;` does."""
    return Named(Definition(name, (), body, description, symbol))


def function(name: str, body: Callable[..., object], description: str = "", symbol: str = "") -> Definition:
    """Name a function, as in `J = function("J", lambda u, v: KL(u, v) + KL(v, u))`."""
    parameters = [Parameter(each) for each in inspect.signature(body).parameters]
    return Definition(name, parameters, body(*parameters), description, symbol)


def substitute(tree: Tree, values: Mapping[Any, Node]) -> Tree:
    """A node, link or chain with some nodes replaced, also inside users' definitions.

    A sum's index is never replaced inside that sum, and is renamed where it would capture a name in a value.
    """
    done: dict[Any, Any] = dict(values)

    @cache
    def incoming() -> set[str]:
        return names_in(values.values())

    def rebuilt(part: Any) -> Any:
        if part not in done:
            args = new_args(part)
            done[part] = part if all(map(_same, args, part.args)) else part.func(*args)
        return done[part]

    def new_args(part: Any) -> list[Any]:
        if isinstance(part, Definition | Recurrence):
            free = {old: new for old, new in values.items() if not isinstance(old, Parameter | Index)}
            return (
                list(part.args)
                if getattr(part, "built_in", False)
                else [substitute(a, free) for a in part.args]
            )
        if isinstance(part, Binder):
            inner = {old: new for old, new in values.items() if part.index not in getattr(old, "indices", ())}
            index, body = part.index, substitute(part.body, inner)
            if body is not part.body and index.name in incoming():
                index = fresh_index(index.name, incoming() | names_in([part.body]))
                body = substitute(part.body, {**inner, part.index: index})
            return [part.args[0], index, rebuilt(part.low), rebuilt(part.high), body]
        return [rebuilt(arg) for arg in part.args]

    result: Tree = rebuilt(tree) if values else tree
    return result


def names_in(nodes: Iterable[Node]) -> set[str]:
    """The names that are free in these nodes as they are written."""
    names: set[str] = set()
    for node in nodes:
        shown = walk([node], lambda each: each.arguments if isinstance(each, Named) else each.operands)
        names |= {each.name for each in shown if hasattr(each, "name") and not isinstance(each, Index)}
        names |= {index.name for index in node.indices}
    return names


def with_index(rule: Callable[[Node], Any], convert: Callable[[Any], Tree]) -> tuple[Index, Tree]:
    """Call a Python function such as `lambda k: 1/k` on a new index, named after its argument.

    Returns the index, and the function's value after `convert` has made it a node or a chain.
    """
    (name,) = inspect.signature(rule).parameters
    placeholder = Index(f"#{next(_serials)}")
    value = convert(rule(placeholder))
    index = fresh_index(name, names_in([value] if isinstance(value, Node) else value.sides))
    return index, substitute(value, {placeholder: index})


def unused_name(name: str, taken: Container[str]) -> str:
    """The first of name, name_1, name_2, ... that is not taken."""
    return next(each for k in count() if (each := f"{name}_{k}" if k else name) not in taken)


def fresh_index(name: str, taken: Container[str]) -> Index:
    return Index(unused_name(name, taken))


def _same(first: object, second: object) -> bool:
    return first is second or first == second


def expanded(node: Node) -> Node:
    """What the node means, with the names of definitions at its top opened. Its operands are left as they are."""
    while isinstance(node, Named):
        node = node.meaning
    return node


def written(roots: Iterable[Node]) -> Iterator[Node]:
    """Each node that the author wrote, in `let`s and ranges too, but not the insides of built-ins."""

    def children(node: Node) -> Iterable[Node]:
        if isinstance(node, Named):
            return node.arguments if node.definition.built_in else (node.definition.body, *node.arguments)
        if isinstance(node, Variable):
            return () if isinstance(node, Distribution) else node.range.nodes
        return node.operands

    return walk(roots, children)
