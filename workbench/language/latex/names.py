"""What the letters of one formula stand for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache

from workbench.claims import PREDICTION, VECTORS, Node
from workbench.claims.reader import Meaning, UnknownName
from workbench.language.latex.context import Context, Declared
from workbench.language.latex.scanner import read_symbols
from workbench.language.latex.symbols import Symbol, Symbols, every_symbol, outline, split, with_bars_paired
from workbench.language.latex.tokens import LatexText, tokenize
from workbench.language.latex.units import Units
from workbench.language.registry import vocabulary

_ALIKE = {
    "varepsilon": ("eps", "epsilon"),
    "epsilon": ("epsilon", "eps"),
    "varphi": ("phi",),
    "vartheta": ("theta",),
    "varrho": ("rho",),
    "ell": ("ell", "l"),
}
HISTORY = "()<x_{< t}>"
"""The outline of (x_{<t}), which papers write after a step quantity."""


@dataclass
class BoundIndex:
    name: str
    entrywise: bool = False
    """Whether `a_i` is written as the whole vector a."""
    sizes: list[str] = field(default_factory=list)
    """Of the arrays that it has indexed."""
    uses: int = 0


class NeedsLimits(Exception):
    """A sum over whole vectors uses its index in a way that vectors cannot state."""


class LetterScope:
    def __init__(self, context: Context, symbols: Symbols) -> None:
        self.setting = context.setting
        self.declared = {each.name: each for each in context.declared if "measures" not in each.range}
        self.defined = dict(context.defined)
        self.quantified: set[str] = set()
        """Names that the formula bounds by inequalities, or that are a definition's parameters."""
        self.whole: set[str] = set()
        """Names that are used where only a whole number can stand."""
        self.missing: dict[str, tuple[Symbol, str]] = {}
        """Names with no range, each with its first use and a range to suggest."""
        self.indices: list[BoundIndex] = []
        self.ended: set[str] = set()
        """Indices of sums that have ended, in the side being read."""
        self.free: set[str] = set()
        """Names that have been read outside any sum over them."""
        self.parameters: set[str] = set()
        """Those of the definition being read, which may be numbers or vectors."""
        self.averaged: set[str] = set()
        """Capitals that stand alone in an expectation, and so can only be random."""
        self.units = Units(context.unit)
        self.letters = {each.text for each in every_symbol(symbols) if each.kind == "letter"}

    @property
    def spare_letter(self) -> str:
        """A name for an index of our own."""
        letters = (*"ijk", *(f"i{number}" for number in range(100)))
        return next(each for each in letters if each not in self.letters and not self.is_own(each))

    @property
    def vocabulary(self) -> Mapping[str, Meaning]:
        return vocabulary(self.setting or VECTORS)

    def is_own(self, name: str) -> bool:
        return (
            name in self.declared or name in self.defined or name in self.quantified or bool(self.index(name))
        )

    def index(self, name: str) -> BoundIndex | None:
        return next((each for each in reversed(self.indices) if each.name == name), None)

    @contextmanager
    def binding(self, *indices: BoundIndex) -> Iterator[None]:
        before = len(self.indices)
        self.indices += indices
        try:
            yield
        finally:
            del self.indices[before:]

    @contextmanager
    def unchecked(self) -> Iterator[None]:
        """For a first look at a part, before all names are known."""
        missing = dict(self.missing)
        yield
        self.missing = missing

    def require_limits(self) -> None:
        """What is being read would mean something else if entries were written as whole vectors."""
        if any(each.entrywise for each in self.indices):
            raise NeedsLimits

    def sizes(self, name: str) -> list[str]:
        return self.declared[name].sizes if name in self.declared and not self.index(name) else []

    def is_random(self, name: str) -> bool:
        return name in self.declared and self.declared[name].random

    def is_whole(self, name: str) -> bool:
        return name in self.whole or (name in self.declared and self.declared[name].whole)

    def is_indexed(self, name: str) -> bool:
        return bool(self.sizes(name)) or self.defined.get(name) == "["

    def stem(self, symbol: Symbol) -> str:
        """A letter's name, less its subscript. A bold letter is the plain one only where that is an array."""
        letter, _, accent = symbol.text.partition("_")
        names = [letter, *_ALIKE.get(letter, ())]
        others = self.letters - {letter}
        if (
            letter in _ALIKE
            and not {*_ALIKE[letter], *(each for each in _ALIKE if _ALIKE[each][-1] in _ALIKE[letter])}
            & others
        ):
            stems = {name.partition("_")[0] for name in (*self.declared, *self.defined, *self.quantified)}
            letter = next((name for name in names if name in stems), _ALIKE[letter][0])
        name = f"{letter}_{accent}" if accent else letter
        if symbol.font in ("", "upright") or (symbol.font == "bold" and self.is_indexed(name)):
            return name
        return f"{name}_{symbol.font}"

    def name(self, symbol: Symbol) -> str:
        """With the subscript as a part of it, as in `w_mu`; "" where the symbol is no such name."""
        if symbol.kind not in ("letter", "word"):
            return ""
        stem = self.stem(symbol)
        if not symbol.below:
            return stem
        if any(
            each.kind not in ("letter", "word", "number") or each.below or each.above for each in symbol.below
        ):
            return ""
        suffix = "".join(each.text if each.kind == "number" else self.stem(each) for each in symbol.below)
        if not re.fullmatch(r"\w+", suffix):
            return ""
        return stem + suffix if suffix.isdigit() and self.is_own(stem + suffix) else f"{stem}_{suffix}"

    def lone_name(self, symbols: Symbols) -> str:
        return self.name(symbols[0]) if len(symbols) == 1 and not symbols[0].above else ""

    def listed_names(self, symbols: Symbols) -> list[str]:
        """The names in a list such as `x, y`; none where the symbols are anything else."""
        names = [self.lone_name(part) for part in split(symbols, (",",))]
        return names if all(names) else []

    def settle(self, name: str, values: str) -> None:
        """Give a name the only range that its use allows."""
        if name and not self.is_own(name) and not (self.setting and name in self.vocabulary):
            self.declared[name] = Declared(name, values)

    def lacks(self, name: str, symbol: Symbol, suggestion: str = "") -> None:
        earlier, suggested = self.missing.get(name, (symbol, ""))
        self.missing[name] = earlier, suggested or suggestion

    def refuse_missing(self) -> None:
        missing = {name: each for name, each in self.missing.items() if name not in self.declared}
        if not missing:
            return
        ranges = {
            name: suggested or ("1..inf" if name in self.whole else "reals")
            for name, (_, suggested) in missing.items()
        }
        wanted = ", ".join(
            f"{name} in {ranges[name]}" for name in sorted(ranges, key=lambda each: ranges[each] != "1..inf")
        )
        first = next(iter(missing))
        symbol = missing[first][0]
        fix = f"`% workbench: for {wanted}`" if symbol.token.source.file else f"--for '{wanted}'"
        message = f"no range is given for {', '.join(missing)}; add {fix}, with the ranges that you mean"
        if "i" in missing:
            message += "; i is never the imaginary unit"
        if (
            not self.setting
            and all(
                name in vocabulary(PREDICTION) or outline([each]) in typeset_names(PREDICTION)
                for name, (each, _) in missing.items()
            )
            and first not in "nN"
        ):
            message += "; for prediction's quantities, add `in prediction` instead"
        error = symbol.error(message, MissingRange)
        assert isinstance(error, MissingRange)
        error.name, error.wanted = first if len(missing) == 1 else "", wanted
        raise error

    def quantity(self, symbols: Symbols) -> tuple[str, int, Symbols] | None:
        """The setting's quantity that the symbols begin with: its name, how many symbols it takes, and its power."""
        table = typeset_names(self.setting) if self.setting else {}
        for count in (2, 1):
            if len(symbols) < count or not table:
                continue
            *first, last = symbols[:count]
            unraised = outline([*first, last.unraised])
            for key, power in ((outline(symbols[:count]), ()), (unraised, last.above)):
                if key in table and not self._is_taken(symbols[0], table[key]):
                    return table[key], count, power
        return None

    def _is_taken(self, symbol: Symbol, name: str) -> bool:
        """Whether the letter, or one in its scripts, is the user's own."""
        letters = [
            each.text for each in every_symbol([symbol]) if each.kind == "letter" and each is not symbol
        ]
        return (
            self.is_own(name)
            or self.is_own(self.name(symbol))
            or self.is_indexed(symbol.text)
            or any(self.index(each) or (each == "n" and self.is_own(each)) for each in letters)
        )

    def shows_prediction(self, symbols: Symbols, *, by_letters: bool = True) -> bool:
        """Whether a formula that names no setting is plainly about prediction, by the rule of the claim language.

        Without `by_letters`, only a symbol that nobody uses for anything else shows it.
        """
        table, special = typeset_names(PREDICTION), vocabulary(PREDICTION).keys() - vocabulary(VECTORS).keys()
        found, spelt = set(), outline(symbols)
        for each in every_symbol(symbols):
            name = self.name(each)
            if (
                self.is_own(name)
                or self.is_indexed(each.text)
                or (each.kind == "letter" and not each.below and self.is_own(each.text))
            ):
                continue
            keys = outline([each]), outline([each.unraised])
            if known := next((table[key] for key in keys if key in table), name if name in special else ""):
                if each.kind == "word" or (known != "step" and re.search(r"_.*(mu|xi|rho|Delta)", keys[0])):
                    return True
                found.add(known if each.below or known in ("S", "V", "D", "Q", "mu", "xi") else "")
        return by_letters and (
            {"mu", "xi"} <= found
            or (not self.is_own("x") and "ell ()<x>" in spelt)
            or len(found & {*"sahdqSVHDQ"}) > 1
            or bool(
                found & {*"SVQ", *"D" * ("D ()" not in spelt)} and not self.declared and not self.quantified
            )
        )


class MissingRange(UnknownName):
    wanted = ""
    """Declarations to start from."""


@cache
def typeset_names(setting: str) -> dict[str, str]:
    """A setting's quantities, by the outline of the symbols that they are printed with."""
    table = {}
    for name, meaning in vocabulary(setting).items():
        latex = getattr(meaning, "symbol", "") if isinstance(meaning, Node) else ""
        if latex and name not in vocabulary(VECTORS):
            try:
                key = outline(with_bars_paired(read_symbols(list(tokenize(LatexText(latex))))))
            except ValueError:
                continue
            table[key] = name
            if setting == PREDICTION and "_{t}" in key:
                table[f"{key} {HISTORY}"] = name
            if "max" in key:
                table[key.replace("max", "m a x")] = name
    return table
