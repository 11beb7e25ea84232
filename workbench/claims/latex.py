"""Claims in LaTeX, in the papers' notation and the author's order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from workbench.claims.binders import Binder, Bound
from workbench.claims.claim import PREDICTION, Claim
from workbench.claims.definitions import Definition, Named
from workbench.claims.grammar import GREEK
from workbench.claims.nodes import INFINITY, REDUCTIONS, Node, Number, Printed, as_node, head, sides_of, walk
from workbench.claims.notation import Notation
from workbench.claims.quantities import Aggregate
from workbench.claims.randomness import Entropy, Expectation, Information
from workbench.claims.ranges import REALS, ArrayOf, Range
from workbench.precedence import ATOM, POWER, PRODUCT, SIGNED
from workbench.reals import FUNCTIONS

LONGEST_NUMBER = 40
"""Digits. A longer number is printed by its ends and its length."""
_LONGEST_NAME = 200
_PREFIXED = ("ln", "exp", "lgamma", "sin", "cos", "atan", "sinh", "cosh", "tanh")
"""Functions for which ln(x)^2 could be read as ln(x^2)."""


class Latex(Notation):
    """All markup is in `forms`, `letter`, `upright` and `authored`, so another typesetter overrides only those."""

    forms: ClassVar[Mapping[str, str]] = {
        "<=": r"\le",
        ">=": r"\ge",
        "==": "=",
        "!=": r"\ne",
        "|": r"\mid",
        "to": r"\to",
        "in": r"\in",
        "inf": r"\infty",
        "reals": r"\mathbb{R}",
        "integers": r"\mathbb{Z}",
        "times": r"\times",
        "{": r"\{",
        "}": r"\}",
        "dots": r"\ldots",
        "dot": r"\cdot",
        "space": r"\,",
        "quad": r"\quad",
        "text": r"\text{ %s }",
        "operator": r"\operatorname{%s}",
        "subscript": "%s_{%s}",
        "power": "%s^{%s}",
        "fraction": r"\frac{%s}{%s}",
        **{accent: rf"\{accent}{{%s}}" for accent in ("hat", "bar", "tilde")},
        "round": "(%s)",
        "tall": r"\left(%s\right)",
    }
    calls: ClassVar[Mapping[str, str]] = {
        "sqrt": r"\sqrt{%s}",
        "abs": r"\left|%s\right|",
        "floor": r"\left\lfloor %s\right\rfloor",
        "ceil": r"\left\lceil %s\right\rceil",
        "expect": r"\mathbf{E}\left[%s\right]",
        "prob": r"\mathbf{P}\left[%s\right]",
        "indicator": r"\mathbf{1}\left[%s\right]",
    }
    _SUMS: ClassVar[Mapping[str, str]] = {
        "sum": r"\sum",
        "prod": r"\prod",
        "path": r"\sum_t",
        "peak": r"\max_t",
    }

    def letter(self, greek: str) -> str:
        return f"\\{greek}"

    def upright(self, word: str) -> str:
        return r"\mathrm{" + word.replace("_", r"\_") + "}"

    def authored(self, latex: str) -> str:
        """A symbol that a setting spells in LaTeX."""
        return latex

    def sign(self, key: str) -> str:
        return self.forms.get(key, key)

    def symbol(self, name: str) -> str:
        """A name as mathematics: `xi_2` is a Greek letter with a subscript."""
        parts = re.fullmatch(r"([A-Za-z0-9]+)_([A-Za-z0-9]+)", name) or re.fullmatch(
            r"([A-Za-z]+)([0-9]+)", name
        )
        if parts and parts[2] in ("hat", "bar", "tilde"):
            return self.forms[parts[2]] % self.word(parts[1])
        return self.forms["subscript"] % tuple(map(self.word, parts.groups())) if parts else self.word(name)

    def word(self, word: str) -> str:
        if word in GREEK.values() or word == "eps":
            return self.letter("varepsilon" if word == "eps" else word)
        if len(word) > _LONGEST_NAME:
            return f"{self.word(word[:20])} {self.sign('dots')} {self.word(word[-20:])}"
        if re.fullmatch(r"[A-Za-z]|[0-9]+", word):
            return word
        return self.upright(re.sub(r"\W", "?", word, flags=re.ASCII))

    def binding(self, node: Node) -> int:
        if head(node) in ("factorial", *_PREFIXED):
            return POWER
        if isinstance(node, Number) and "e" in node.spelling.lower():
            return PRODUCT
        if head(node) == "div" and head(node.operands[0]) == "neg":
            return SIGNED
        if (
            _is_logarithm(node)
            or _is_mean_of_sum(node)
            or self.reaches_right(node)
            or head(node) == "div"
            or re.search(r"\^|\\frac", _bare_symbol(node))
        ):
            return POWER
        return super().binding(node)

    def reaches_right(self, node: Node) -> bool:
        """Whether it would seem to take in a factor after it, as a sum sign does."""
        if isinstance(node, Aggregate):
            return node.operator.name in ("path", "peak")
        return (
            isinstance(node, Binder)
            or head(node) in ("sum", "prod")
            or bool(re.match(r"\\(sum|min|max|det)", getattr(node, "symbol", "")))
        )

    def bracketed(self, text: str) -> str:
        return (
            self.forms["tall" if re.search(r"\b(frac|sum|prod|product|binom|sqrt)(\b|_)", text) else "round"]
            % text
        )

    def number(self, spelling: str) -> str:
        digits, _, exponent = spelling.lower().partition("e")
        digits = re.sub(r"^\.", "0.", digits).removesuffix(".")
        if len(digits) > LONGEST_NUMBER:
            whole, point, rest = digits.partition(".")
            length = self.forms["text"] % (f"[{len(rest)} places]" if point else f"[{len(whole)} digits]")
            digits = f"{self._ends(whole)}{point}{self._ends(rest)} {length}"
        if not exponent:
            return digits
        scale = self.forms["power"] % ("10", int(exponent))
        return scale if digits == "1" else f"{digits} {self.sign('dot')} {scale}"

    def _ends(self, digits: str) -> str:
        return digits if len(digits) <= 16 else f"{digits[:8]} {self.sign('dots')} {digits[-4:]}"

    def name(self, node: Node) -> str:
        if node == INFINITY:
            return self.sign("inf")
        return self.authored(own) if (own := _bare_symbol(node)) else self.symbol(node.name)

    def relation(self, sign: str) -> str:
        return self.sign(sign)

    def operation(self, name: str, operands: Sequence[Node]) -> str:
        if name in ("add", "sub") and _is_negated(operands[1]):
            first, last = map(self.show, operands)
            return f"{first} {'+' if name == 'add' else '-'} {self.bracketed(last)}"
        if name == "factorial":
            return self.bound(operands[0], ATOM) + "!"
        if name in ("min", "max") and head(operands[0]) == name:
            return self.operation(name, [*operands[0].operands, *operands[1:]])
        return super().operation(name, operands)

    def product(self, left: Node, right: Node) -> str:
        last = left.operands[-1] if head(left) in ("mul", "neg") else left
        factor = self.bracketed(self.show(left)) if self.reaches_right(last) else self.bound(left, PRODUCT)
        first = right.operands[0] if head(right) == "pow" else right
        dotted = isinstance(first, Number) or head(right) == "div"
        return f"{factor} {self.sign('dot' if dotted else 'space')} {self.bound(right, POWER)}"

    def quotient(self, top: Node, bottom: Node) -> str:
        if head(top) == "neg":
            return "- " + self.forms["fraction"] % (self.show(top.operands[0]), self.show(bottom))
        return self.forms["fraction"] % (self.show(top), self.show(bottom))

    def power(self, base: Node, exponent: Node) -> str:
        raised = self.show(exponent)
        if head(exponent) == "div" and all(self.binding(each) == ATOM for each in exponent.operands):
            raised = self.sign("/").join(map(self.show, exponent.operands))
        return self.forms["power"] % (self.bound(base, ATOM), raised)

    def call(self, name: str, arguments: Sequence[str]) -> str:
        if name in self.calls:
            return self.calls[name] % tuple(arguments)
        if name in FUNCTIONS and name not in ("ln", "exp"):
            return self.special(name, arguments)
        return self.applied(self.function(name), arguments)

    def statistic(self, name: str, groups: Sequence[Sequence[str]], given: Sequence[str]) -> str:
        return super().statistic({"E": "expect", "Pr": "prob"}.get(name, name), groups, given)

    def dependence(self, kind: str, groups: Sequence[str]) -> str:
        return f" {self.sign('to')} ".join(groups) if kind == "markov" else super().dependence(kind, groups)

    def special(self, name: str, arguments: Sequence[str]) -> str:
        """A function of the table, as its record spells it."""
        return FUNCTIONS[name].latex % tuple(arguments)

    def function(self, name: str) -> str:
        if name in self._SUMS:
            return self.authored(self._SUMS[name])
        plain = re.fullmatch("[A-Za-z]{2,}", name) and name not in GREEK.values()
        return self.forms["operator"] % name if plain else self.symbol(name)

    def use(self, definition: Definition, arguments: Sequence[Node]) -> str:
        # A user's own `sum` or `sqrt` must not look like the built-in one.
        name = self.authored(definition.symbol) if definition.symbol else self.symbol(definition.name)
        return self.applied(name, [self.show(argument) for argument in arguments])

    def applied(self, function: str, arguments: Sequence[str]) -> str:
        return f"{function} {self.bracketed(self.listed(arguments))}"

    def listed(self, parts: Sequence[str]) -> str:
        return f"{self.sign(',')} ".join(parts)

    def indexed(self, base: Node | str, positions: Sequence[Node]) -> str:
        shown = self.symbol(base) if isinstance(base, str) else self.bound(base, ATOM)
        below = self.listed([self.show(position) for position in positions])
        if not isinstance(base, str) and re.fullmatch(r"[^_]*\^\{.*\}", _bare_symbol(base)):
            return self.forms["subscript"] % (self.show(base), below)
        return self.forms["subscript"] % (self.bracketed(shown) if "_" in shown else shown, below)

    def binder(self, node: Binder) -> str:
        sign, index, low, high = self.function(REDUCTIONS[node.head]), *map(self.show, node.args[1:4])
        if node.head in self._SUMS:
            sign = self.forms["power"] % (self.forms["subscript"] % (sign, f"{index} = {low}"), high)
        else:
            sign = self.forms["subscript"] % (sign, f" {self.sign('<=')} ".join([low, index, high]))
        return f"{sign} {self.bound(node.body, PRODUCT)}"

    def for_all(self, chain: str, bounds: Sequence[Bound]) -> str:
        members = [
            self.member([self.name(index)], self.whole_range(low, high)) for index, low, high in bounds
        ]
        return f"{chain} {self.forms['text'] % 'for all'} {self.listed(members)}" if bounds else chain

    def range(self, values: Range) -> str:
        return self.sign("reals") if values == REALS else super().range(values)

    def enclosed(self, brackets: str, nodes: Sequence[Node]) -> str:
        return f"{self.sign(brackets[0])}{self.listed([self.show(node) for node in nodes])}{self.sign(brackets[1])}"

    def whole_range(self, low: Node, high: Node) -> str:
        if (low, high) == (-INFINITY, INFINITY):
            return self.sign("integers")
        parts = (
            [low, None, high]
            if high != INFINITY
            else [low, low + 1 if low.rational is None else low.rational + 1, None]
        )
        shown = (
            self.sign("dots") if part is None else self.show(as_node(part))
            for part in parts[low == -INFINITY :]
        )
        return f"{self.sign('{')} {self.listed(list(shown))} {self.sign('}')}"

    def array(self, values: ArrayOf) -> str:
        sizes = (
            self.bound(size, PRODUCT) if len(values.sizes) > 1 else self.show(size) for size in values.sizes
        )
        return self.forms["power"] % (self.range(values.element), f" {self.sign('times')} ".join(sizes))

    def conjunction(self, parts: Sequence[object]) -> str:
        return f" {self.forms['text'] % 'and'} ".join(map(self.show, parts))

    def member(self, names: Sequence[str], domain: str) -> str:
        return f"{self.listed(names)} {self.sign('in')} {domain}"

    def widening(self, name: str, domain: str) -> str:
        return self.member([self.symbol(name)], self.word(domain))

    def claim(self, claim: Claim) -> str:
        clauses = {
            "for": self.listed(self.declarations(claim)),
            "given": self.conjunction(claim.hypotheses),
            "where": self.listed(self.all_equations(claim)),
        }
        text = self.show(claim.chain) + "".join(
            f" {self.sign('quad')} {self.forms['text'] % word} {clause}"
            for word, clause in clauses.items()
            if clause
        )
        return text + "".join(
            f" {self.sign('quad')} {self.forms['text'] % each}" for each in _conventions(claim, text)
        )


def _conventions(claim: Claim, latex: str) -> Iterator[str]:
    """What a reader could not tell from the symbols."""
    if claim.setting == PREDICTION and not re.search(
        r"_\\(mu|xi|rho)" + "|[SVDQ]_n" * (not claim.variables), latex
    ):
        yield "in prediction"
    sides = sides_of(claim.given_links)
    if any(side.vector and any(head(node) == "abs" for node in walk([side])) for side in sides):
        yield "entry by entry"
    entropic = any(isinstance(node, Entropy | Information) for node in claim.nodes) or re.search(
        r"\{H\} |h_\{\\mathrm|_\{entropy", latex
    )
    divergent = re.search(r"\{(KL|JS|kl|renyi)\}", latex) and re.search(r"\\log_2|\{ln\} \(2\)|2\^", latex)
    if entropic or divergent:
        yield "in nats"


def _is_negated(node: Node) -> bool:
    return head(node) == "neg" or (head(node) in ("mul", "div") and _is_negated(node.operands[0]))


def _bare_symbol(node: Node) -> str:
    return "" if isinstance(node, Named) and node.arguments else getattr(node, "symbol", "")


def _is_logarithm(node: Node) -> bool:
    return isinstance(node, Named) and node.definition.symbol == r"\log_2"


def _is_mean_of_sum(node: Node) -> bool:
    """E[X - c]^2 could be read as E[(X - c)^2]."""
    averages = isinstance(node, Expectation) or (
        isinstance(node, Aggregate) and node.operator.name == "expect"
    )
    return averages and head(node.operands[0]) in ("add", "sub")


to_latex = Printed.printers["latex"] = Latex().show
symbol = Latex().symbol
