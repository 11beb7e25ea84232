"""Letters in a formula: variables, entries of arrays, inner products and norms."""

from __future__ import annotations

from workbench.claims import PREDICTION, Node
from workbench.language.latex.context import names_in
from workbench.language.latex.expressions import ArithmeticReader
from workbench.language.latex.names import NeedsLimits
from workbench.language.latex.symbols import Symbol, Symbols, outline, split
from workbench.precedence import ATOM, POWER, Infix


class Letters(ArithmeticReader):
    def atom(self) -> Infix:
        if found := self.scope.quantity(self.symbols[self.position : self.position + 2]):
            name, count, power = found
            self.position += count
            self.refuse_application(self.symbols[self.position - 1], name)
            return self.raised(Infix(name), power)
        symbol = self.ahead
        if symbol and symbol.kind in ("letter", "word"):
            return self.named(self.advance())
        if symbol and symbol.is_bracket("||"):
            return self.raised(self.norm(self.advance()), symbol.above)
        return super().atom()

    def named(self, symbol: Symbol) -> Infix:
        scope = self.scope
        stem, name = scope.stem(symbol), scope.name(symbol)
        if name == "e" and (symbol.font == "upright" or not scope.is_own("e")):
            scope.units.exponential = True
            return (
                self.call("exp", symbol, self.read(symbol.above, symbol))
                if symbol.above
                else Infix("exp(1)" if scope.is_own("e") else "e")
            )
        if name == "e" and symbol.above and not outline(symbol.above).isdigit():
            raise symbol.error(
                "e is declared, but may be Euler's number here; write \\mathrm{e} or \\exp for that"
            )
        by_index = any(scope.index(each) for each in names_in(outline(symbol.below)))
        row = symbol.below and not scope.is_own(name) and self.axes(symbol) == 1
        if row and not symbol.above and self.sees_index():
            bracket = self.advance()
            comma = Symbol("sign", ",", bracket.token)
            return self.raised(
                self.entry(symbol, stem, (*symbol.below, comma, *bracket.inside)), bracket.above
            )
        if symbol.below and (by_index or not name or (scope.is_indexed(stem) and not scope.is_own(name))):
            piece = self.entry(symbol, stem, symbol.below)
        elif (
            scope.sizes(name)
            and (following := self.ahead)
            and following.is_bracket("()")
            and not (symbol.above or following.spaced or following.below)
            and scope.index(scope.lone_name(following.inside))
        ):
            return self.raised(self.entry(symbol, stem, self.advance().inside), following.above)
        else:
            piece = self.variable(symbol, name)
        if (
            outline(symbol.above) in ("top", "T")
            and self.axes(symbol)
            and not (outline(symbol.above) == "T" and not self.starts_factor())
        ):
            if outline(symbol.above) == "T" and scope.is_own("T"):
                raise symbol.error("this may be a transpose or a power; write \\top for the transpose")
            return self.call("dot", symbol, piece, self.factor())
        if self.axes(symbol) == 1 and not symbol.above and self.sees_dotted_vector():
            self.operator()
            return self.call("dot", symbol, piece, self.factor())
        if (
            scope.setting == PREDICTION
            and name in scope.missing
            and symbol.above
            and symbol.above[0].text in ("Theta", "Lambda")
        ):
            raise symbol.error(
                "the predictors are those of \\mu and \\xi, and any rival \\rho, as in E_n^{\\Theta_\\rho}"
            )
        self.refuse_application(symbol, name or stem)
        raised_by = scope.lone_name(symbol.above)
        if scope.index(raised_by) and len(scope.sizes(stem)) > len(
            _positions(symbol.below, len(scope.sizes(stem)))
        ):
            raise symbol.above[0].error(
                "this superscript may be an index or a power; write an index as a subscript"
            )
        return self.raised(piece, symbol.above)

    def axes(self, symbol: Symbol) -> int:
        """How many indices an array still lacks."""
        if sizes := self.scope.sizes(self.scope.name(symbol)):
            return len(sizes)
        count = len(self.scope.sizes(self.scope.stem(symbol))) if symbol.kind == "letter" else 0
        return max(count - len(_positions(symbol.below, count)), 0)

    def sees_index(self) -> bool:
        """As after the row of a table, in `\\ell_t(i)`."""
        bracket = self.ahead
        if not (bracket and bracket.is_bracket("()")) or bracket.spaced or bracket.below:
            return False
        name = self.scope.lone_name(bracket.inside)
        return bool(self.scope.index(name)) or self.scope.is_whole(name) or outline(bracket.inside).isdigit()

    def sees_dotted_vector(self) -> bool:
        following = self.symbols[self.position + 1 :][:1]
        return self.sees("*") and any(
            self.symbols[self.position].token.text == "\\cdot" and self.axes(each) == 1 and not each.above
            for each in following
        )

    def variable(self, symbol: Symbol, name: str) -> Infix:
        scope = self.scope
        if index := scope.index(name):
            if index.entrywise:
                raise NeedsLimits
            index.uses += 1
        elif name in scope.ended:
            raise symbol.error(
                f"it is unclear how far the sum over {name} reaches; put its terms in brackets"
            )
        elif scope.sizes(name) or name in scope.defined:
            scope.require_limits()
        elif not scope.is_own(name) and not self.is_built_in(name):
            scope.lacks(name, symbol)
        if not index:
            scope.free.add(name)
        return Infix(name)

    def is_built_in(self, name: str) -> bool:
        if name == "N" and not self.scope.setting:
            return any(each.range == "distributions" for each in self.scope.declared.values())
        return isinstance(self.scope.vocabulary.get(name), Node)

    def entry(self, symbol: Symbol, stem: str, below: Symbols) -> Infix:
        scope, sizes = self.scope, self.scope.sizes(stem)
        parts = _positions(below, len(sizes))
        for size, part in zip(sizes, parts, strict=False):
            if index := scope.index(scope.lone_name(part)):
                index.sizes.append(size)
        if not scope.is_own(stem) and not self.is_built_in(stem):
            scope.lacks(stem, symbol, "reals^n" if len(parts) == 1 else "reals^(n, m)")
        elif not sizes and stem not in scope.defined and not self.is_built_in(stem):
            raise symbol.error(
                f"{stem} has an index here, so declare it as an array, as in `{stem} in reals^n`"
            )
        index = scope.index(scope.lone_name(below))
        if index and index.entrywise:
            if index is not scope.indices[-1] or len(sizes) > 1 or scope.defined.get(stem) == "[":
                raise NeedsLimits
            index.uses += 1
            return Infix(stem)
        if (
            len(parts) == 1
            and len(below) > 1
            and all(each.kind == "letter" and not each.spaced for each in below)
            and stem not in scope.missing
        ):
            raise below[0].error(
                "these letters may be two indices or a product; put a comma or \\cdot between them"
            )
        positions = [self.read(part, symbol) for part in parts]
        for each in positions:
            self.needs_whole(each)
        return Infix(f"{stem}[{', '.join(each.text for each in positions)}]")

    def refuse_application(self, symbol: Symbol, name: str) -> None:
        """`x(1 - x)` is a product, but `f(x)` is none."""
        following = self.ahead
        if following is None or not following.is_bracket("()", "[]") or following.spaced:
            return
        inside = following.inside
        simple = (len(inside) == 1 and inside[0].kind != "frac") or any(
            each.is_sign(",", ";", "mid") for each in inside
        )
        if simple or (name in self.scope.missing and name[0] in "fghFG" and len(name.partition("_")[0]) == 1):
            raise symbol.error(
                f"{name}(...) may be a function or a product; define the function, as in `let {name}(x) = ...`, "
                "or put \\cdot before the bracket"
            )

    def norm(self, symbol: Symbol) -> Infix:
        order = outline(symbol.below).replace(" ", "").removeprefix("ell_{").removesuffix("}")
        if not order:
            raise symbol.error("which norm is this? Write \\|x\\|_1, \\|x\\|_2 or \\|x\\|_\\infty")
        inner = self.read(symbol.inside, symbol)
        if any(map(self.scope.is_random, names_in(inner.text))):
            raise symbol.error("write the norm of a random variable with \\mathbb{E}")
        if order == "0" or self.scope.index(order):
            raise symbol.error("this subscript is no order of a norm; write the norm as a sum")
        if any(self.axes(each) > 1 for each in symbol.inside):
            raise symbol.error("this may be an operator norm or that of the entries; write it as a sum")
        if name := self.scope.lone_name(symbol.inside):
            self.suggest(name, "reals^n")
        sizes = self.call("abs", symbol, inner)
        if order in ("1", "inf"):
            return self.call("sum" if order == "1" else "max", symbol, sizes)
        if order == "2":
            return self.call("sqrt", symbol, self.call("sum", symbol, Infix(f"{inner.at(ATOM)}^2", POWER)))
        power = self.read(symbol.below, symbol).at(ATOM)
        return Infix(f"sum({sizes.text}^{power})^(1/{power})", POWER)

    def suggest(self, name: str, values: str) -> None:
        if name in self.scope.missing:
            self.scope.lacks(name, self.place, values)


def _positions(below: Symbols, axes: int) -> list[Symbols]:
    """The indices in a subscript. A table's may have no comma between them, as in a_{ij}."""
    if len(below) == axes > 1 and all(each.kind in ("letter", "number") for each in below):
        return [(each,) for each in below]
    return split(below, (",",)) if below else []
