"""The base of `\\log` and of entropies: natural, unless the formula gives reason for doubt."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache

from workbench.claims import Apply, Binder, Claim, Link, Node, expanded
from workbench.claims.claim import SecondReading
from workbench.language.latex.symbols import Symbol

IN_NATS = ("H", "I", "entropy", "hb", "kl", "KL", "JS", "renyi", "renyi_entropy")
_ENTROPY = re.compile(r"\b(?:H|I|entropy|hb|renyi_entropy)\(")
_LOGARITHMIC = re.compile(rf"\b(?:{'|'.join(IN_NATS)}|ln|log2)\(")
DOUBTED = "doubted"
"""The unit of a manuscript whose text speaks of bits or of base 2."""


@dataclass
class Units:
    stated: str = ""
    logs: list[Symbol] = field(default_factory=list)
    """Each `\\log` with no base."""
    entropies: list[Symbol] = field(default_factory=list)
    natural: bool = False
    """Whether the formula has `\\ln`."""
    shows_nats: bool = False
    """Whether it has `\\ln` of something other than 2, which may only be there to convert bits."""
    exponential: bool = False
    doubt: str = ""
    mixed: bool = False
    """Whether an entropy is added to, or compared with, a term that has no logarithm."""

    def note_terms(self, terms: list[str]) -> None:
        if any(map(_ENTROPY.search, terms)):
            self.mixed |= any(term != "0" and not _LOGARITHMIC.search(term) for term in terms)

    def note_power(self, base: str, exponent: str) -> None:
        if base == "2" and _LOGARITHMIC.search(exponent):
            self.doubt = "it stands in a power of 2"

    def note_divisor(self, divisor: str) -> None:
        if "ln(2)" in divisor:
            self.doubt = "the formula divides by ln 2"

    def refuse_doubt(self) -> None:
        doubt = self.doubt
        if self.logs and self.natural:
            doubt = "the formula also has \\ln"
        elif self.mixed and not (self.natural or self.exponential):
            doubt = "an entropy is compared with a plain number"
        elif self.stated == DOUBTED and self.logs:
            doubt = "the manuscript speaks of bits or of base 2"
        for symbol in (*self.logs, *self.entropies) if doubt and self.stated in ("", DOUBTED) else ():
            raise symbol.error(f"the base of the logarithm matters here, and {doubt}; {_advice(symbol)}")

    @property
    def is_open(self) -> bool:
        """Whether it has a logarithm or an entropy, and nothing shows their base."""
        shown = self.stated not in ("", DOUBTED) or self.shows_nats or self.exponential
        return bool(self.logs or self.entropies) and not shown

    def with_second_reading(self, in_nats: Claim, in_bits: Claim) -> Claim:
        """A divergence is in nats by definition. So is `\\log` in an inequality of analysis, if that makes it true."""
        if all(map(_is_homogeneous, (*in_bits.links, *in_bits.conditions))):
            return in_nats
        sure = self.stated != DOUBTED
        second = SecondReading(
            in_bits,
            "with natural logarithms",
            "in bits",
            _advice([*self.logs, *self.entropies][0]),
            presumed_if_true=sure and not (self.logs and self.entropies),
            presumed_if_false=sure and not (self.logs or self.natural),
        )
        return replace(in_nats, second_reading=second)


def _advice(symbol: Symbol) -> str:
    fix = "`% workbench: in bits`" if symbol.token.source.file else "--for 'in bits'"
    return f"add {fix}, or `in nats`"


def _is_homogeneous(link: Link) -> bool:
    """Whether its truth in bits is the same in any other base."""
    return _common_degree(link.args) is not None


def _common_degree(nodes: Iterable[Node]) -> Fraction | None:
    degrees = {_degree(each) for each in nodes if each.rational != 0} or {Fraction(0)}
    return degrees.pop() if len(degrees) == 1 else None


@lru_cache(maxsize=4096)
def _degree(node: Node) -> Fraction | None:
    """The power of the bit in its unit, as far as its form shows. Dividing by ln(2) turns nats into bits."""
    node = expanded(node)
    head = node.head if isinstance(node, Apply | Binder) else ""
    parts = (node.body,) if isinstance(node, Binder) else node.operands
    if isinstance(node, Binder) and any(_degree(each) != 0 for each in (node.low, node.high)):
        return None
    if head in ("add", "sub", "neg", "abs", "min", "max", "sum", "least", "greatest"):
        return _common_degree(parts)
    degrees = [degree for each in parts if (degree := _degree(each)) is not None]
    if len(degrees) < len(parts):
        return None
    if head == "div" and parts[1] == Apply("ln", 2):
        return degrees[0] + 1
    if head in ("mul", "div"):
        return degrees[0] + degrees[1] * (1 if head == "mul" else -1)
    if power := Fraction(1, 2) if head == "sqrt" else parts[1].rational if head == "pow" else None:
        return degrees[0] * power
    return None if any(degrees) else Fraction(0)
