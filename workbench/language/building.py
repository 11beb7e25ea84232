"""Claims from Python: sympy relations, with variables that carry their ranges."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import sympy

from workbench.claims import (
    INFINITY,
    PREDICTION,
    VECTORS,
    Always,
    ArrayOf,
    Chain,
    Claim,
    Distribution,
    Interval,
    Link,
    Named,
    Node,
    Range,
    RealVariable,
    Variable,
    WholeRange,
    as_chain,
    as_node,
    for_all,
    link,
    substitute,
    variable,
    written,
)
from workbench.claims.convert import PlainSymbol
from workbench.claims.definitions import with_index
from workbench.claims.grammar import NAME, plain_name
from workbench.claims.index_checks import check_claim
from workbench.claims.notation import Notation
from workbench.errors import InputError
from workbench.language.latex.context import Context
from workbench.language.latex.typeset import is_latex
from workbench.language.parsing import parse_claim
from workbench.language.registry import count_bounds, preambles

_UNSUPPORTED = ("prime", "composite", "even", "odd", "irrational", "transcendental", "noninteger", "infinite")


def declare(declarations: str) -> tuple[Variable, ...]:
    """Variables of any kind, as in `n, a = declare("n in 1..inf, a in [0, 1]^n")`."""
    return parse_claim(f"for {declarations}: 0 <= 1", setting=VECTORS).variables


def real(name: str, interval: str = "reals") -> RealVariable:
    """A real variable, as in `real("t", "(0, 1]")`."""
    declared = parse_claim(f"for {name} in {interval}: 0 <= 1", setting=PREDICTION)
    if not declared.reals:
        raise InputError(f"{interval} is no interval; use `declare` for other ranges")
    return declared.reals[0]


def distributions(names: str) -> tuple[Distribution, ...]:
    """Distributions on one alphabet, as in `p, q = distributions("p q")`."""
    return tuple(map(Distribution, names.replace(",", " ").split()))


def equal(left: object, right: object) -> Link:
    """left == right. Python's own == compares the spelling of two expressions."""
    return link(left, "==", right)


def always(condition: object) -> Always:
    return Always(condition)


def every(condition: Callable[[Node], object], low: object, high: object) -> Chain:
    """`every(lambda k: a[k] <= 1, 1, n)` is `all(a[k] <= 1 for k in 1..n)`."""
    index, inner = with_index(condition, as_chain)
    return for_all(inner, [(index, as_node(low), as_node(high))])


def text_claims(
    text: str, over: str = "", *, constant: str | None = None, setting: str | None = None
) -> list[Claim]:
    """One claim in the claim language, or those of a formula in LaTeX. `over` is what `--for` takes."""
    if is_latex(text):
        from workbench.language.latex.typed import latex_claims

        return latex_claims(text, over, constant=constant, setting=setting)
    return [
        parse_claim(Context.read(over).around(text) if over else text, constant=constant, setting=setting)
    ]


def claim(
    statement: object,
    *,
    given: object = (),
    over: str = "",
    constant: str | None = None,
    setting: str | None = None,
) -> Claim:
    """A claim from text, from LaTeX or from sympy relations.

    `given` is a hypothesis or a list of them. `over` holds declarations, such as "xi in semimeasures" or,
    for LaTeX and plain sympy symbols, "x in [0, 1]". `constant` names a real that needs no declaration.
    `setting` is that of an instance that the claim comes with.
    """
    hypotheses = list(given) if isinstance(given, list | tuple) else [given]
    if isinstance(statement, str | Claim):
        if hypotheses:
            raise InputError("a claim in text takes `given ...` in the text itself, or in `over`")
        if over or is_latex(str(statement)):
            first, *others = text_claims(str(statement), over, constant=constant, setting=setting)
            if others:
                raise InputError(f"the formula holds {len(others) + 1} claims, where one is wanted")
            return first
        if isinstance(statement, Claim) and constant is None:
            return statement
        return parse_claim(str(statement), constant=constant, setting=setting)
    if isinstance(statement, sympy.Implies):
        hypotheses, statement = [statement.args[0], *hypotheses], statement.args[1]
    hypotheses = [part for h in hypotheses for part in (h.args if isinstance(h, sympy.And) else [h])]
    parts = [as_chain(statement), *(h if isinstance(h, Always) else as_chain(h) for h in hypotheses)]
    draft = _draft(parts, over)
    # Reading the printed form back checks it as text is checked, and shows that a witness file will mean the same.
    text = Notation().claim(draft)
    parsed = parse_claim(text, constant=constant)
    if parsed.sides != _as_read(draft, parsed) and constant is None:
        raise InputError(f"in `{text}` one name stands for two things; rename the variable or definition")
    nodes = written(side for part in parts for side in part.sides)
    if any(isinstance(node, PlainSymbol) or getattr(node, "from_sympy", False) for node in nodes):
        check_claim(parsed, count_bounds(parsed.setting), forward_sums=True)
    return parsed


def _as_read(draft: Claim, parsed: Claim) -> tuple[Node, ...]:
    """The sides that the draft should have once it is read back. A preamble gives distributions its own size."""
    if parsed.preamble is None:
        return draft.sides
    sized = {
        each: variable(each.name, parsed.preamble.translated(each.range)) for each in draft.distributions
    }
    return tuple(parsed.preamble.translated(side).xreplace(sized) for side in draft.sides)


def _draft(parts: Sequence[Chain | Always], over: str) -> Claim:
    """The claim of a chain and its hypotheses, with each plain symbol made a variable."""
    nodes = list(written(side for part in parts for side in part.sides))
    settings = frozenset().union(*(node.settings for node in nodes))
    if len(settings) > 1:
        raise InputError(f"a claim cannot mix the quantities of {' and '.join(sorted(settings))}")
    setting = min(settings, default=VECTORS)
    opening = f"in {setting}: " if settings else ""
    declared = parse_claim(f"{opening}for {over}: 0 <= 1") if over else Claim(Chain(as_node(0) <= 1))
    symbols = _Symbols(declared.variables)
    values = {node: symbols.variable(node) for node in nodes if isinstance(node, PlainSymbol)}
    chain, *hypotheses = (substitute(part, values) for part in parts)
    own = sorted((node for node in nodes if isinstance(node, Variable)), key=_usual_order)
    used = {node.definition for node in nodes if isinstance(node, Named)}
    preamble = next(
        (each for each in preambles() if not (settings or used.isdisjoint(each.definitions))), None
    )
    listed = [*(preamble.variables if preamble else ()), *declared.variables, *own, *values.values()]
    variables = (node for node in written(listed) if isinstance(node, Variable))
    return Claim(
        chain,
        (*hypotheses, *map(Chain, symbols.assumed)),
        tuple(variables),
        declared.widenings,
        declared.setting if setting == VECTORS else setting,
        preamble,
    )


def _usual_order(each: Variable) -> tuple[bool, bool, str]:
    return not each.whole, isinstance(each, RealVariable), each.name


class _Symbols:
    """The variables that plain sympy symbols stand for. A symbol's assumptions are its range."""

    def __init__(self, declared: Iterable[Variable]) -> None:
        self._declared = {each.name: each for each in declared}
        self._sources: dict[str, Any] = {}
        self.assumed: dict[Link, None] = {}
        """What the assumptions say beyond the ranges. sympy may already have used it to rewrite the claim."""

    def variable(self, symbol: PlainSymbol) -> Variable:
        source, name = symbol.source, plain_name(symbol.name)
        if not re.fullmatch(NAME, name):
            raise InputError(f"rename the symbol {name!r}: a name has only letters, digits and _")
        if self._sources.setdefault(name, source) != source:
            raise InputError(f"two different symbols are both named {name}; rename one")
        bounded = isinstance(source, sympy.Idx)
        values = (
            WholeRange(*map(self._size, (source.lower, source.upper))) if bounded else _assumed_range(source)
        )
        if name in self._declared:
            own = self._declared[name]
            if values.whole and not own.whole:
                raise InputError(
                    f"{name} is assumed to be an integer; declare it as one, as in `{name} in 1..inf`"
                )
            self.assumed |= dict.fromkeys(each for each in values.conditions(own) if not _implied(each, own))
        elif isinstance(source, sympy.IndexedBase):
            if source.shape is None:
                raise InputError(
                    f'{name} needs a size: give it shape=(n,), or pass over="n in 1..inf, {name} in reals^n"'
                )
            own = variable(name, ArrayOf(values, *map(self._size, source.shape)))
        else:
            own = variable(name, values)
        if source.is_zero is False and not (source.is_positive or source.is_negative):
            self.assumed[link(own, "!=", 0)] = None
        return own

    def _size(self, size: Any) -> Node:
        node = as_node(size)
        return substitute(
            node, {each: self.variable(each) for each in written([node]) if isinstance(each, PlainSymbol)}
        )


def _assumed_range(source: Any) -> Range:
    unsupported = [name for name in _UNSUPPORTED if getattr(source, f"is_{name}") and not source.is_zero]
    if unsupported or source.is_real is False:
        raise InputError(f"{source} is assumed {(unsupported or ['not real'])[0]}, which no range can say")
    low = 0 if source.is_extended_nonnegative else -INFINITY
    high = 0 if source.is_extended_nonpositive else INFINITY
    if source.is_integer:
        return WholeRange(1 if source.is_positive else low, -1 if source.is_negative else high)
    closed = source.is_zero is not False
    return Interval(low, high, "(["[closed and low == 0] + ")]"[closed and high == 0])


def _implied(condition: Link, own: Variable) -> bool:
    """Whether an end of the variable's range plainly gives this bound on it."""
    sign = 1 if condition.rhs == own else -1
    wanted = condition.args[::sign][0].rational
    ends = (
        (each, each.args[::sign][0].rational)
        for each in own.range.conditions(own)
        if each.args[::sign][1] == own
    )
    return wanted is not None and any(
        end is not None
        and (sign * end > sign * wanted or (end == wanted and each.rel_op in ("<", condition.rel_op)))
        for each, end in ends
    )
