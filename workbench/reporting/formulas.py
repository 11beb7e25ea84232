"""Formulas for either typesetter, in pieces between which a line may break."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import ClassVar

from workbench.check.sentences import Ranging
from workbench.claims import (
    Aggregate,
    Always,
    Apply,
    ArrayOf,
    Binder,
    Chain,
    Definition,
    Indicator,
    Listing,
    Named,
    Node,
    SequenceRule,
)
from workbench.claims.nodes import REDUCTIONS
from workbench.claims.notation import as_indexed
from workbench.precedence import ATOM, POWER, PRODUCT, SUM
from workbench.reals import FUNCTIONS
from workbench.reporting.document import Form, FunctionName, Math, Numeral, Quantifier, Sign
from workbench.reporting.paper_notation import PaperNotation
from workbench.reporting.widths import LINE, width

_BREAK = "\0"
WIDEST_PIECE = 0.7 * LINE


class TexFormulas(PaperNotation):
    """Roots, fractions and tall brackets cannot break, so one that is too wide is written in a line instead."""

    forms: ClassVar[Mapping[str, str]] = {
        **PaperNotation.forms,
        "approx": r"\approx",
        "sim": r"\sim",
        "<<": r"\ll",
        "given": r"\mid",
        "nothing": "{}",
    }

    def pieces(self, formula: Math) -> list[str]:
        return [piece.strip() for piece in " ".join(map(self.show, formula.terms)).split(_BREAK)]

    def show(self, item: object) -> str:
        match item:
            case Sign():
                return self.sign(item.key)
            case Numeral():
                return self.number(item.spelling)
            case FunctionName():
                return (
                    self.authored(r"\log_2")
                    if item.spelling == "log2"
                    else self.forms["operator"] % item.spelling
                )
            case Form():
                parts = tuple(" ".join(map(self.show, part)) for part in item.parts)
                return {**self.forms, **self.calls}[item.key] % parts
            case Ranging():
                return item.written(self)
            case Quantifier():
                return self.for_all(self.sign("nothing"), item.bounds)
            case Definition() | SequenceRule():
                return f"{self.sign(',')} {self.sign('space')}{_BREAK}".join(self.equations(item))
            case Chain() if width(item) > WIDEST_PIECE:
                first = item.sides[0]
                chain = self.show(first) + "".join(
                    self._before(each.rel_op) + self.show(each.rhs) for each in item.links
                )
                return self.for_all(chain + _BREAK, first.bounds) if isinstance(first, Listing) else chain
        return super().show(item)

    def indexed(self, base: Node | str, positions: Sequence[Node]) -> str:
        return _unbroken(super().indexed(base, positions))

    def array(self, values: ArrayOf) -> str:
        return _unbroken(super().array(values))

    def binder(self, node: Binder) -> str:
        whole = super().binder(node)
        return _unbroken(whole) if max(width(node.low), width(node.high)) > WIDEST_PIECE else whole

    def _before(self, sign: str) -> str:
        return f"{_BREAK}{self.sign('nothing')} {self.sign(sign)} "

    def binding(self, node: Node) -> int:
        return PRODUCT if _wide(node, "div") else super().binding(node)

    def bracketed(self, text: str) -> str:
        return f"{self.sign('(')} {text} {self.sign(')')}" if _BREAK in text else super().bracketed(text)

    def node(self, node: Node) -> str:
        if width(node) <= WIDEST_PIECE or as_indexed(node):
            return super().node(node)
        if isinstance(node, Indicator):
            return self._opened(self.authored(r"\mathbf{1}"), [self._conditions(node.chains)])
        if isinstance(node, Aggregate):
            name, symbol = node.operator.name, node.operator.symbol
            if symbol.startswith("_"):
                return _unbroken(super().node(node))
            symbol = symbol or {"expect": r"\mathbf{E}"}.get(name, "")
            sign = self.authored(symbol) if symbol else self.function(name)
            return self._opened(sign, [self.show(node.operands[0])])
        if isinstance(node, Named) and node.arguments:
            sign = self.authored(node.symbol) if node.symbol else self.symbol(node.name)
            return self._opened(sign, [self.show(each) for each in node.arguments])
        return self._wide_operation(node) if isinstance(node, Apply) else super().node(node)

    def _wide_operation(self, node: Apply) -> str:
        first, last = node.operands[0], node.operands[-1]
        if sign := {"add": "+", "sub": "-", "mul": "dot", "div": "/"}.get(node.head):
            left, right = (SUM, PRODUCT) if sign in "+-" else (ATOM if sign == "/" else PRODUCT, ATOM)
            return self.bound(first, left) + self._before(sign) + self.bound(last, right)
        if node.head == "neg":
            return f"- {self.bound(first, POWER)}"
        if node.head == "pow" and width(last) <= WIDEST_PIECE:
            return self.power(first, last)
        name = REDUCTIONS.get(node.head, node.head)
        return self._opened(self.symbol(name), [self.show(each) for each in node.operands])

    def _conditions(self, parts: Sequence[Chain | Always]) -> str:
        return f"{_BREAK}{self.forms['text'] % 'and'} ".join(map(self.show, parts))

    def _opened(self, sign: str, arguments: Sequence[str]) -> str:
        inside = f"{self.sign(',')} {self.sign('space')}{_BREAK}".join(arguments)
        return f"{sign} {self.sign('(')} {inside} {self.sign(')')}"


def _unbroken(formula: str) -> str:
    """A line cannot break inside a script."""
    return formula.replace(_BREAK, "")


def _wide(node: Node, head: str) -> bool:
    return isinstance(node, Apply) and node.head == head and width(node) > WIDEST_PIECE


class TypstFormulas(TexFormulas):
    forms: ClassVar[Mapping[str, str]] = {
        **{sign: f"\\{sign}" for sign in "()[]{},/;"},
        "|": "divides",
        "to": "arrow.r",
        "==": "=",
        "sim": "tilde.op",
        "given": "divides",
        "inf": "infinity",
        "reals": "RR",
        "integers": "ZZ",
        "dots": "dots.h",
        "space": "thin",
        "nothing": '""',
        "text": '" %s "',
        "trailing": '"%s"',
        "square": r"lr(\[%s\])",
        "angles": "lr(chevron.l %s chevron.r)",
        "norm": "norm(%s)",
        "operator": 'op("%s")',
        "subscript": "%s_(%s)",
        "power": "%s^(%s)",
        "fraction": "frac(%s, %s)",
        "hat": "hat(%s)",
        "bar": "macron(%s)",
        "tilde": "tilde(%s)",
        "round": r"\(%s\)",
        "tall": r"lr(\(%s\))",
    }
    calls: ClassVar[Mapping[str, str]] = {
        **{name: f"{name}(%s)" for name in ("sqrt", "abs", "floor", "ceil")},
        "binomial": "binom(%s, %s)",
        "expect": r"upright(bold(E)) lr(\[%s\])",
        "prob": r"upright(bold(P)) lr(\[%s\])",
        "indicator": r"bold(1) lr(\[%s\])",
    }

    def special(self, name: str, arguments: Sequence[str]) -> str:
        return self.applied(_converted(FUNCTIONS[name].latex.partition(r"\left(")[0]), arguments)

    def letter(self, greek: str) -> str:
        return {"epsilon": "epsilon.alt", "varepsilon": "epsilon", "phi": "phi.alt"}.get(greek, greek)

    def upright(self, word: str) -> str:
        return "upright(" + " ".join(each if each.isalnum() else f"\\{each}" for each in word) + ")"

    def authored(self, latex: str) -> str:
        return _converted(latex)


@cache
def _converted(latex: str) -> str:
    """tylax gets single symbols only, less the sizes of their brackets: it drops a bracket that has one."""
    import tylax

    converted = tylax.latex_to_typst(re.sub(r"\\[bB]igg?[lrm]?\b", "", latex))
    # Typst would keep the spaces inside a pair of bars.
    return re.sub(r"^\|(.*)\|$", r"abs(\1)", " ".join(converted.split()))
