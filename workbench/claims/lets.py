"""Reading `let`s: names, functions and sequences. They may stand in any order, and sequences may use each other."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from lark import Token

from workbench.claims.definitions import Definition, IndexedDefinition
from workbench.claims.grammar import free_names, kind, plain_name
from workbench.claims.inequalities import polynomial
from workbench.claims.nodes import Index, Node, Parameter, common_shape
from workbench.claims.reader import Reader, SequenceName, offset_from
from workbench.claims.sequences import EarlierTerm, Recurrence, SequenceRule, SequenceTerm

Shape = tuple[Node, ...] | None
Argument = TypeVar("Argument", Index, Parameter)


class Lets:
    """The `let`s of one text. Each is read when it is first needed, after those that it uses."""

    def __init__(self, reader: Reader, trees: Iterable[Any]) -> None:
        self._reader = reader
        self._trees: dict[str, list[Any]] = defaultdict(list)
        for tree in trees:
            name, _, sign, _ = tree.children
            if sign != "=":
                raise reader.error("a definition needs a single =", sign)
            same = self._trees[plain_name(name)]
            same.append(tree)
            if len(same) > 1 and not all(map(_is_sequence, same)):
                raise reader.error(f"{name} is declared twice", name)
        self._uses = {name: self._used_by(name) for name in self._trees}
        self._unread = dict.fromkeys(self._trees)
        self.undeclared: set[str] = set()
        """The claim's variables that are still to come. A built-in of the same name must not stand in for one."""

    def _used_by(self, name: str) -> list[str]:
        order, used = list(self._trees), []
        for token in (token for tree in self._trees[name] for token in free_names(tree)):
            if (other := plain_name(token)) not in self._trees:
                continue
            reserved = other in self._reader.names or other in self._reader.withheld
            built_in = reserved and not _is_sequence(self._trees[other][0])
            if built_in and order.index(other) > order.index(name):
                raise self._reader.error(
                    f"{token} stands both for a built-in and for your own; rename your own", token
                )
            if not (built_in and other == name):
                used.append(other)
        return used

    def _reached(self, name: str) -> set[str]:
        found: set[str] = set()
        pending = list(self._uses[name])
        while pending:
            if (other := pending.pop()) not in found:
                found.add(other)
                pending += self._uses[other]
        return found

    def read(self, names: Iterable[str] | None = None) -> None:
        """Give these names, or all, their meaning in the reader."""
        for name in list(self._unread if names is None else names):
            if name not in self._unread:
                continue
            reached = self._reached(name)
            group = [each for each in self._trees if each in reached and name in self._reached(each)] or [
                name
            ]
            for each in group:
                del self._unread[each]
            self.read(other for each in group for other in self._uses[each])
            self.refuse_undeclared(tree for each in group for tree in self._trees[each])
            self._read_group(group)

    def refuse_undeclared(self, trees: Iterable[Any]) -> None:
        for token in (token for tree in trees for token in free_names(tree)):
            if plain_name(token) in self.undeclared:
                raise self._reader.error(f"{token} is used before it is declared", token)

    def _read_group(self, group: Sequence[str]) -> None:
        """Read lets that all depend on each other. Those with first values form a recurrence; the rest are plain."""
        started = [name for name in group if any(map(_is_first_value, self._trees[name]))]
        started = started or self._summed_over(group)
        others = self._in_order([name for name in group if name not in started])
        if started:
            # A rule's shape may rest on those of earlier terms, so shapes are first inferred with none assumed.
            shapes: dict[str, Shape] = dict.fromkeys(started)
            for _ in started:
                rules = self._rules(shapes, others)
                shapes = {rule.name: common_shape([rule.body, *rule.firsts]) for rule in rules}
            recurrence = Recurrence(
                *self._rules({name: shape or () for name, shape in shapes.items()}, others)
            )
            for name in started:
                self._reader.declare(self._token(name), SequenceName(partial(SequenceTerm, recurrence, name)))
        for name in others:
            self._define(name)

    def _summed_over(self, group: Sequence[str]) -> list[str]:
        """The sequences that their own group sums over. They need no first value: an empty sum starts them at 1."""
        sums = (each for name in group for each in self._trees[name][0].find_data("generator"))
        inside = {plain_name(token) for each in sums for token in free_names(each)}
        return [
            name
            for name in group
            if name in inside & self._reached(name) and _is_sequence(self._trees[name][0])
        ]

    def _in_order(self, names: list[str]) -> list[str]:
        ordered: list[str] = []
        while names:
            ready = [name for name in names if not set(self._uses[name]) & set(names)]
            if not ready:
                name = names[0]
                fix = f"a sequence needs a first value, such as `let {name}[0] = 0;`"
                raise self._reader.error(f"{name} depends on itself; {fix}", self._token(name))
            ordered += ready
            names = [name for name in names if name not in ready]
        return ordered

    def _token(self, name: str) -> Token:
        token: Token = self._trees[name][0].children[0]
        return token

    def _define(self, name: str) -> None:
        reader, tree = self._reader, self._trees[name][0]
        _, head, _, body = tree.children
        if _is_sequence(tree):
            parameter, node = self._general_term(name, Parameter)
            reader.declare(self._token(name), SequenceName(IndexedDefinition(name, [parameter], node)))
            return
        parameters = [Parameter(plain_name(token)) for token in (head.children if head else ())]
        with reader.local_names():
            for token, parameter in zip(head.children if head else (), parameters, strict=True):
                reader.declare(token, parameter)
            definition = Definition(name, parameters, reader.sum(body))
        with reader.at(tree):
            meaning = definition if head else definition()
        reader.declare(self._token(name), meaning)

    def _rules(self, shapes: Mapping[str, Shape], abbreviations: Sequence[str]) -> list[SequenceRule]:
        with self._reader.local_names():
            for name, shape in shapes.items():
                self._reader.declare(self._token(name), SequenceName(partial(EarlierTerm, name, shape=shape)))
            for name in abbreviations:
                self._define(name)
            return [self._rule(name) for name in shapes]

    def _rule(self, name: str) -> SequenceRule:
        reader, firsts = self._reader, {}
        for tree in filter(_is_first_value, self._trees[name]):
            position = self._position(tree).rational
            if position is None or position.denominator != 1 or position in firsts:
                raise reader.error(
                    "each first value needs a whole number of its own as its index", tree.children[1]
                )
            firsts[int(position)] = reader.sum(tree.children[3])
        if firsts and len(firsts) <= max(firsts) - min(firsts):
            raise reader.error(f"the first values of {name} leave a gap", self._token(name))
        index, body = self._general_term(name, Index)
        with reader.at(self._token(name)):
            ordered = [firsts[position] for position in sorted(firsts)]
            return SequenceRule(name, index, body, min(firsts, default=1), ordered)

    def _position(self, tree: Any) -> Node:
        first, *others = tree.children[1].children
        if others:
            raise self._reader.error("a sequence has one index; let each term be a vector", tree.children[1])
        return self._reader.sum(first)

    def _general_term(self, name: str, make: type[Argument]) -> tuple[Argument, Node]:
        """The index t and the value of name[t], from `let name[t + k] = ...`."""
        reader = self._reader
        rules = [tree for tree in self._trees[name] if not _is_first_value(tree)]
        if len(rules) != 1:
            place = rules[1].children[0] if rules else self._token(name)
            raise reader.error(f"{name} needs exactly one rule, such as `let {name}[t] = ...;`", place)
        head = rules[0].children[1]
        token = next(free_names(head))
        parameter = make(plain_name(token))
        with reader.local_names():
            reader.declare(token, parameter)
            shift = polynomial(self._position(rules[0]) - parameter)
            if shift.keys() - {()} or (offset := shift.get((), 0)).denominator != 1:
                raise reader.error("the index of a rule must be like t or t + 1", head)
            reader.names[parameter.name] = meant = offset_from(parameter, -int(offset))
            reader.shifted = meant if offset else None
            return parameter, reader.sum(rules[0].children[3])


def _is_sequence(tree: Any) -> bool:
    return tree.children[1] is not None and kind(tree.children[1]) == "position"


def _is_first_value(tree: Any) -> bool:
    return _is_sequence(tree) and not any(free_names(tree.children[1]))
