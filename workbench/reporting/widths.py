"""Estimated widths, in digits. They choose where to break; the templates shrink whatever still sticks out."""

import re
from functools import lru_cache

from workbench.check.sentences import Ranging
from workbench.claims import (
    Aggregate,
    Always,
    Apply,
    Binder,
    Chain,
    Definition,
    Indicator,
    Link,
    Listing,
    Named,
    Node,
    Number,
    SequenceRule,
    head,
)
from workbench.claims.latex import LONGEST_NUMBER, to_latex
from workbench.claims.notation import as_indexed
from workbench.reporting.document import (
    Badge,
    Code,
    Form,
    FunctionName,
    Inline,
    Math,
    Numeral,
    Quantifier,
    Reference,
    Sign,
    Styled,
    Term,
    Text,
)
from workbench.reporting.paper_notation import spelt_out

LINE = 84
"""The width of the text."""

_SIGN, _LETTER = 2.6, 1.25


@lru_cache(maxsize=4096)
def width(term: Term) -> float:
    match term:
        case Sign():
            return _SIGN if term.key in ("<=", ">=", "<", ">", "==", "!=", "approx", "in") else 1
        case Number() | Numeral() | FunctionName():
            return min(len(term.spelling), LONGEST_NUMBER) + 3 * ("e" in term.spelling.lower())
        case Form():
            return sum(width(each) for part in term.parts for each in part)
        case Link():
            return width(Chain(term))
        case Chain():
            first = term.sides[0]
            bounds = first.bounds if isinstance(first, Listing) else ()
            return sum(map(width, term.sides)) + _SIGN * len(term.links) + width(Quantifier(bounds))
        case Quantifier():
            return sum(16 + sum(map(width, bound)) for bound in term.bounds)
        case SequenceRule():
            return sum(len(term.name) + 2 * _SIGN + width(each) for each in (*term.firsts, term.body))
        case Always():
            return 11 + width(term.chain)
        case Definition():
            return width(term(*term.parameters)) + _SIGN + width(term.body)
        case Ranging():
            values = term.variables[0].range
            letters = 14 if "distributions" in str(values) else 6
            return sum(width(each) + 1 for each in term.variables) + letters + sum(map(width, values.nodes))
    return _node_width(spelt_out(term))


def _node_width(node: Node) -> float:
    if indexed := as_indexed(node):
        base, positions = indexed
        return (_LETTER * len(base) if isinstance(base, str) else width(base)) + 0.75 * sum(
            map(width, positions)
        )
    match node:
        case Listing():
            return width(node.body)
        case Binder():
            below = (
                [node.index, node.low] if node.head in ("sum", "prod") else [node.index, node.low, node.high]
            )
            limits = max(sum(width(each) + 1 for each in below), width(node.high))
            return 3 + 0.75 * limits + width(node.body) + 2 * _is_sum(node.body)
        case Indicator():
            return 3 + sum(width(each) + 4 for each in node.chains)
        case Aggregate():
            return 6 + width(node.operands[0])
        case Named(arguments=(_, *_)):
            return len(node.name) + 2 + sum(width(each) + 1 for each in node.arguments)
        case Apply():
            parts = [
                width(each) + 2 * _is_sum(each) * (node.head in ("mul", "pow")) for each in node.operands
            ]
            if node.head in ("div", "binomial"):
                return max(parts) + 1
            if node.head == "pow":
                return parts[0] + 0.75 * parts[1]
            return sum(parts) + {"add": _SIGN, "sub": _SIGN, "mul": 0.6, "neg": 1.6, "sqrt": 2}.get(
                node.head, 4.5
            )
    return _LETTER * len(re.sub(r"\\math\w+|[{}^_]", "", re.sub(r"\\(?!math)[A-Za-z]+", "x", to_latex(node))))


def _is_sum(node: Node) -> bool:
    return head(node) in ("add", "sub")


def word_width(word: str, code: bool = False) -> float:
    """At most this wide."""
    if code:
        return 1.1 * len(word)
    return sum(
        2.2 if each in "WMm%@" or not each.isascii() else 1.6 if each.isupper() else 1.1 for each in word
    )


def text_width(text: Text) -> float:
    return sum(map(_inline_width, text))


def _inline_width(inline: Inline) -> float:
    match inline:
        case Math():
            return sum(map(width, inline.terms))
        case Styled():
            return text_width(inline.text)
        case Code():
            return len(inline.characters)
        case Badge():
            return 10
        case Reference():
            return len(inline.words)
    return len(inline)
