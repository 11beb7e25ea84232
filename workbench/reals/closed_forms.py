"""Closed forms in the claim language.

These are printed from exact values, not from a claim's nodes, which lie in a higher layer. Nearly all the work is in
choosing the form: gathering signs, numerators and denominators, and stopping once the text is too long.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from flint import fmpq, fmpz

from workbench.precedence import ATOM, POWER, PRODUCT, SUM, Infix
from workbench.reals.algebra import Form, FormAlgebra, Monomial, powers_of
from workbench.reals.extended import ONE
from workbench.reals.nodes import Irrational, ancestry


@dataclass(frozen=True)
class _Text(Infix):
    """The text of a value, or of minus the value if `negated`, so that signs can be gathered in front."""

    negated: bool = False

    def with_sign(self, *, negated: bool) -> "_Text":
        return _Text(self.text, self.binding, negated)

    def signed(self) -> "_Text":
        return _Text(f"-{self.at(PRODUCT)}", SUM) if self.negated else self


class _TooLong(Exception):
    pass


def spell(node: Irrational, normal: tuple[FormAlgebra, Form] | None, most_characters: int) -> str | None:
    """The value as it was computed or in normal form, whichever is shorter; None if both are too long."""
    speller = _Speller(most_characters)
    texts: list[_Text] = []
    with suppress(_TooLong, RecursionError):
        texts += [speller.form(*normal)] if normal else []
    with suppress(_TooLong):
        texts.append(speller.graph(node))
    return min((text.signed().text for text in texts), key=len, default=None)


class _Speller:
    def __init__(self, most_characters: int) -> None:
        self._most = most_characters

    def _checked(self, text: _Text) -> _Text:
        if len(text.text) > self._most:
            raise _TooLong
        return text

    def _rational(self, value: fmpq) -> _Text:
        if value.height_bits() > 4 * self._most:
            raise _TooLong
        return _Text(str(abs(value)), ATOM if value.q == 1 else PRODUCT, value < 0)

    def _sum(self, first: _Text, second: _Text) -> _Text:
        if first.negated and not second.negated:
            first, second = second, first
        if second.negated:
            tail = f" - {second.at(PRODUCT)}"
        else:
            tail = f" - {second.text[1:]}" if second.text.startswith("-") else f" + {second.text}"
        return self._checked(_Text(first.signed().text + tail, SUM))

    def _product(self, coefficient: fmpq, factors: list[tuple[_Text, fmpq]]) -> _Text:
        """The coefficient times powers of the factors."""
        above = [self._rational(fmpq(abs(coefficient.p)))] if abs(coefficient.p) != 1 else []
        below = [self._rational(fmpq(coefficient.q))] if coefficient.q != 1 else []
        negated = coefficient < 0
        for factor, exponent in factors:
            if exponent.q == 1:
                negated ^= factor.negated and exponent.p % 2 == 1
                factor = factor.with_sign(negated=False)
            (above if exponent > 0 else below).append(self._power(factor.signed(), abs(exponent)))
        if len(above) == 1 and not below:
            return above[0].with_sign(negated=negated)
        body = "*".join(factor.at(PRODUCT) for factor in above) or "1"
        if len(below) == 1:
            body += "/" + below[0].at(POWER)
        elif below:
            body += "/({})".format("*".join(factor.at(PRODUCT) for factor in below))
        return self._checked(_Text(body, PRODUCT, negated))

    def _power(self, base: _Text, exponent: fmpq) -> _Text:
        if exponent == ONE:
            return base
        if exponent == fmpq(1, 2):
            return self._call("sqrt", base)
        power = f"{base.at(ATOM)}^{self._rational(exponent).at(ATOM)}"
        return self._checked(_Text(power, POWER))

    def _call(self, name: str, *arguments: _Text) -> _Text:
        return self._checked(_Text(f"{name}({', '.join(x.signed().text for x in arguments)})", ATOM))

    def graph(self, root: Irrational) -> _Text:
        nodes = ancestry([root], most=self._most, as_written=True)
        if len(nodes) > self._most:
            raise _TooLong
        texts: dict[Irrational, _Text] = {}

        def text(x: Irrational | fmpq) -> _Text:
            return texts[x] if type(x) is Irrational else self._rational(x)

        def factor(x: Irrational | fmpq) -> tuple[_Text, fmpq]:
            is_power = type(x) is Irrational and x.operation == "power"
            return (text(x.operands[0]), x.operands[1]) if is_power else (text(x), ONE)

        for node in nodes:
            operands = node.operands
            match node.operation:
                case "pi":
                    texts[node] = _Text("pi", ATOM)
                case "add":
                    texts[node] = self._sum(*map(text, operands))
                case "mul" if type(operands[0]) is fmpq:
                    texts[node] = self._product(operands[0], [factor(operands[1])])
                case "mul":
                    texts[node] = self._product(ONE, [factor(x) for x in operands])
                case "power":
                    texts[node] = self._product(ONE, [factor(node)])
                case name:
                    texts[node] = self._call(name, *map(text, node.arguments))
        return texts[root]

    def form(self, algebra: FormAlgebra, form: Form) -> _Text:
        first, *others = sorted(form)
        text = self._term(algebra, first, form[first])
        for monomial in others:
            text = self._sum(text, self._term(algebra, monomial, form[monomial]))
        return text

    def _term(self, algebra: FormAlgebra, monomial: Monomial, coefficient: fmpq) -> _Text:
        radicands: dict[fmpq, fmpz] = defaultdict(lambda: fmpz(1))
        exponent, factors = {}, []
        for number, power in powers_of(monomial).items():
            atom = algebra.atoms[number]
            if atom.kind == "integer":
                radicands[power] *= atom.operand
            elif atom.kind == "exp":
                exponent[atom.operand] = power
            else:
                factors.append((self._atom(algebra, number), power))
        roots = [(self._rational(fmpq(radicand)), power) for power, radicand in radicands.items()]
        if exponent:
            factors.append((self._call("exp", self.form(algebra, exponent)), ONE))
        return self._product(coefficient, roots + factors)

    def _atom(self, algebra: FormAlgebra, number: int) -> _Text:
        atom = algebra.atoms[number]
        match atom.kind:
            case "integer":
                return self._rational(fmpq(atom.operand))
            case "sum":
                return self.form(algebra, atom.operand)
            case "log":
                return self._call("ln", self._atom(algebra, atom.operand)).with_sign(negated=atom.sign < 0)
            case "call":
                return self.graph(atom.operand.node).with_sign(negated=atom.sign < 0)
        assert atom.kind == "pi"
        return _Text("pi", ATOM)
