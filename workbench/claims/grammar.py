"""The grammar of claims, and errors that point at the place. Names get their meaning in `reader`."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import Any

import platformdirs
from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from workbench.errors import InputError, LimitError
from workbench.limits import CLAIM_CHARACTERS, CLAIM_DEPTH

GREEK = {
    letter: name.title() if letter.isupper() else name
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
    for name in [unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")]
} | {"µ": "mu", "ϵ": "epsilon", "ϕ": "phi"}

_SPELT_OUT = str.maketrans(GREEK)
_LETTERS = "A-Za-z_ℝℤℕ" + "".join(GREEK)
NAME = f"[{_LETTERS}][{_LETTERS}0-9]*"

_GRAMMAR = rf"""
claim: [setting] lets [declarations lets] conditions [IMPLIES conditions] [hypotheses]
expression: lets sum
setting: "in" NAME ":"
lets: let*
let: "let" NAME [parameters | position] RELATION sum ";"
parameters: "(" NAME ("," NAME)* ")"
position: "[" _arguments conditioning? "]"
declarations: "for" "all"? (declaration | condition) (("," | "and") (declaration | condition))* ":"
declaration: sum ("in" | "∈") _range
_range: sum | whole_range | bracketed_range | random_range
random_range: _RANDOM _range ("," sum)* ")"
whole_range: sum _DOTS sum
bracketed_range: (interval | listed) [_RAISE exponent | SUPERSCRIPT]
interval: "[" sum "," sum (CLOSED | OPEN)
listed: "{{" (sum ("," sum)* | whole_range) "}}"
hypotheses: "given" condition (("and" | ",") condition)*
conditions: condition ("and" condition)*
?condition: chain | sum | arrows
arrows: sum (_ARROW sum)+
chain: sum (RELATION sum)+
conjunction: chain ("and" chain)*

sum: product (SIGN product)*
product: signed ((TIMES | OVER) signed)*
signed: SIGN* power+
power: atom | atom _RAISE exponent | atom SUPERSCRIPT | ROOT power -> root
exponent: SIGN* power
?atom: NUMBER | NAME | INFINITY | call | group | entry
call: NAME "(" (_arguments versus* conditioning? | generator ("," sum)*) ")"
_arguments: (sum | conjunction) ("," (sum | conjunction))*
versus: _VERSUS _arguments
conditioning: _BAR _arguments
generator: (sum | conjunction) bound+
bound: "for" NAME ("in" | "∈") whole_range
group: "(" (sum ("," sum)* | whole_range) (CLOSED | OPEN)
entry: atom position

_ARROW.2: /-+>|[→⟶]/
_VERSUS: ";"
_BAR: /[|∣]/
_RANDOM.2: /variables?\s*\(/
CLOSED: "]"
OPEN: ")"
_DOTS: /\.\.\.?|…/
IMPLIES.2: /implies\b|==?>|[⇒⟹]/
RELATION: /<=|>=|==|!=|[<>=≤≥≠⩽⩾]/
SIGN: /[-+−–]/
TIMES: /\*(?!\*)|[·×⋅∗]/
OVER: /[\/÷]/
_RAISE: "^" | "**"
ROOT: "√"
INFINITY: "∞"
SUPERSCRIPT: /⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+/
NUMBER: /([0-9]+(\.(?!\.)[0-9]*)?|\.[0-9]+)([eE][-+−]?[0-9]+)?/
NAME: /{NAME}/
%ignore /[\s\u200b\ufeff]+/
"""

ADVICE = {
    "|": "write abs(x) for an absolute value, and KL(p, q) for a divergence",
    "\\": "this part is plain text, not LaTeX: write sqrt(x), <= and L_xi",
    "{": "use round brackets, as in x^(1/2) and L_xi; put LaTeX between dollar signs",
    "[": "square brackets mark a range or an index, as in `for x in [0, 1]:` and a[t]; group with round ones",
    "!": "write factorial(n)",
    "'": "a name has only letters, digits and _",
    "%": "write 1/10 or 0.1 for 10%",
    "&": "join hypotheses with `and`",
    ",": "a decimal takes a point, and a large number no commas",
}
_ADVICE_AFTER = {
    r"\bfor\b[^:]*\bif\b[^()]*": "to leave terms out, multiply them by a condition, as in indicator(i != j)",
    r"\([^:]*\bfor (\w+ *|[^:()]*, *\w+ +)": "each index has its own range, as in `for i in 1..n for j in 1..n`",
}
"""By the text just before the place, for forms of a sum that other languages have."""


class ClaimText:
    """The text of a claim, for errors that show where they are."""

    def __init__(self, text: str) -> None:
        self.text = text

    def span(self, part: Any) -> tuple[int, int]:
        """Where a part of the parse tree starts and ends."""
        while isinstance(part, Tree) and id(part) not in self._places:
            part = part.children[0]
        place = part if isinstance(part, Token) else self._places[id(part)]
        return place.start_pos or 0, place.end_pos or 0

    @cached_property
    def _places(self) -> dict[int, Any]:
        """Tracking places slows the parser, and few texts need them, so they come from a second parse."""
        placed = _parser(positions=True).parse(self.text, str(self._tree.data))
        pairs = zip(self._tree.iter_subtrees(), placed.iter_subtrees(), strict=True)
        return {id(own): twin.meta for own, twin in pairs}

    def excerpt(self, part: Tree[Token] | Token) -> str:
        start, end = self.span(part)
        return self.text[start:end]

    def has(self, characters: str, part: Tree[Token] | Token) -> bool:
        """Whether these characters occur in this part. Searching the whole text first mostly saves a parse."""
        return characters in self.text and characters in self.excerpt(part)

    def pointing(self, message: object, start: int, end: int) -> str:
        """The message, followed by the line of the text with ^ marks under this span."""
        before = self.text.rfind("\n", 0, start) + 1
        first, last = max(before, start - 50), min((self.text + "\n").find("\n", start), start + 50)
        line = "".join(c if c.isprintable() else " " for c in self.text[first:last])
        marks = " " * (start - first) + "^" * max(1, min(end, last) - start)
        lines_before = self.text.count("\n", 0, start)
        place = f"line {lines_before + 1} of the claim, " if lines_before else ""
        return f"{place}column {start - before + 1}: {message}\n  {line}\n  {marks}"

    def parse(self, start: str) -> Tree[Token]:
        self._check_limits()
        if not self.text.strip():
            raise InputError("the text is empty")
        try:
            self._tree = _parsed(self.text, start)
            return self._tree
        except UnexpectedCharacters as error:
            raise self._unexpected(error.char, error.pos_in_stream or 0) from None
        except UnexpectedToken as error:
            if error.token.type != "$END":
                raise self._unexpected(str(error.token), error.token.start_pos or 0) from None
            unclosed = self.text.count("(") > self.text.count(")")
            wanted = "a relation such as <=" if "RELATION" in error.accepts else "more"
            message = f"the text ends where {'a closing bracket' if unclosed else wanted} should follow"
            raise InputError(self.pointing(message, len(self.text), 0)) from None

    def _unexpected(self, found: str, position: int) -> InputError:
        before = self.text[:position][-200:]
        fitting = (words for form, words in _ADVICE_AFTER.items() if re.search(form + "$", before))
        message = "; ".join(filter(None, [f"unexpected {found!r}", next(fitting, ADVICE.get(found))]))
        return InputError(self.pointing(message, position, position + len(found)))

    def _check_limits(self) -> None:
        depth = 0
        for character in self.text[:CLAIM_CHARACTERS]:
            depth += (character in "([") - (character in ")]")
            if depth > CLAIM_DEPTH // 2:
                raise LimitError(f"brackets are nested past the limit of {CLAIM_DEPTH // 2} deep")
        if len(self.text) > CLAIM_CHARACTERS:
            raise LimitError(f"the text passes the limit of {CLAIM_CHARACTERS:,} characters")


def claim_text(
    conclusion: str, setting: str, lets: Iterable[str], declarations: Iterable[str], hypotheses: Iterable[str]
) -> str:
    """The text of a claim, from those of its parts. A part that is empty is left out."""
    declared, given = ", ".join(filter(None, declarations)), list(hypotheses)
    opening = [
        setting and f"in {setting}: ",
        *(f"let {each}; " for each in lets),
        declared and f"for {declared}: ",
    ]
    return "".join([*opening, conclusion, f" given {' and '.join(given)}" if given else ""])


def split_commas(text: str) -> list[str]:
    """The parts of the text between the commas that stand outside all brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


def bare(tree: Any) -> Any:
    """The parse tree without its one-child wrappers: for the text `x`, the token x and not a sum of one product."""
    wrappers = ("sum", "product", "signed", "power", "exponent")
    while isinstance(tree, Tree) and tree.data in wrappers and len(tree.children) == 1:
        tree = tree.children[0]
    return tree


def kind(part: Any) -> str:
    """The name of a token's terminal, or of a tree's rule."""
    return str(part.type if isinstance(part, Token) else part.data)


def free_names(tree: Any) -> Iterator[Token]:
    """The names in a part of the text, but for those that it binds itself."""
    if isinstance(tree, Token):
        yield from [tree] * (tree.type == "NAME")
    elif tree is not None and tree.data == "generator":
        hidden: set[str] = set()
        for bound in tree.children[1:]:
            yield from (name for name in free_names(bound.children[1]) if plain_name(name) not in hidden)
            hidden.add(plain_name(bound.children[0]))
        yield from (name for name in free_names(tree.children[0]) if plain_name(name) not in hidden)
    elif tree is not None and tree.data == "let":
        _, head, _, body = tree.children
        hidden = set(map(plain_name, free_names(head)))
        yield from (name for name in free_names(body) if plain_name(name) not in hidden)
    elif tree is not None:
        for child in tree.children:
            yield from free_names(child)


def plain_name(name: str) -> str:
    """The name with its Greek letters spelt out: ξ becomes xi."""
    return name.translate(_SPELT_OUT)


@lru_cache(maxsize=16)
def _parsed(text: str, start: str) -> Tree[Token]:
    """A claim is often read again at once, from its certificate."""
    return _parser(positions=False).parse(text, start)


@cache
def _parser(*, positions: bool) -> Lark:
    """Building the tables takes a fifth of a second, so Lark keeps them in the user's own cache folder."""
    folder = platformdirs.user_cache_path("bounds-workbench")
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    tables = str(folder / f"grammar-{zlib.crc32(_GRAMMAR.encode()):08x}-{positions:d}")
    return Lark(
        _GRAMMAR, parser="lalr", start=["claim", "expression"], propagate_positions=positions, cache=tables
    )
