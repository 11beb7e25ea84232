"""Steps as TOML tables, and back. A table is untrusted data: reading it proves nothing.

A rule's keys are the fields of its dataclass. Each is read by its type, so a new rule needs no code here.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, fields, replace
from functools import cache, lru_cache, partial
from types import UnionType
from typing import Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from workbench import theories
from workbench.claims import PREDICTION, VECTORS, Chain, Claim, Node, Variable, as_chain, substitute
from workbench.claims.grammar import claim_text
from workbench.claims.notation import Notation
from workbench.errors import InputError, LimitError
from workbench.fields import read_keys
from workbench.files import Table
from workbench.language import parse_claim, parse_expression
from workbench.prover.kernel.citations import ways
from workbench.prover.kernel.rules import RULES, Algebra, Induction
from workbench.prover.kernel.steps import Inference, Rule, Use

Checked = TypeVar("Checked")

_KINDS: Mapping[type, str] = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}
_MOST_ITEMS, _MOST_EXPRESSIONS = 200, 2000

# Saved certificates and lemmas use prediction's one-letter names with no `in prediction:`.
read_claim = lru_cache(maxsize=4096)(partial(parse_claim, setting=PREDICTION))
_read_expression = lru_cache(maxsize=4096)(parse_expression)


class _Rounds(NamedTuple):
    """Where an induction's expressions are read: they may use its claim's lets, and its own variable."""

    claim: Claim
    declaration: str

    def parsed(self, *conditions: str) -> Claim:
        notation = Notation()
        lets, declared = notation.all_equations(self.claim), notation.declarations(self.claim)
        given = [*map(str, self.claim.hypotheses), *conditions]
        return read_claim(claim_text("0 <= 0", VECTORS, lets, [*declared, self.declaration], given))

    def chain(self, text: str) -> Chain:
        return as_chain(self.parsed(text).hypotheses[-1])


def checked(value: object, kind: type[Checked], name: str, most: int = _MOST_ITEMS) -> Checked:
    if type(value) is not kind:
        raise InputError(f"{name} is missing" if value is None else f"{name} must be {_KINDS[kind]}")
    if isinstance(value, list) and len(value) > most:
        raise LimitError(f"{name} has more than the limit of {most} items")
    return value


def read_step(table: Table, earlier: Sequence[Inference], lemma: Callable[[str], Inference]) -> Inference:
    claim = read_claim(checked(table.get("claim"), str, "claim"))
    name = checked(table.get("rule", Algebra.name), str, "rule")
    if name not in RULES:
        raise InputError(f"unknown rule {name!r}; there are {', '.join(RULES)}")
    keys = _keys(RULES[name])
    read_keys(table, optional=("claim", "rule", "uses", "solver", "cuts", "squares", *keys))
    own: dict[str, Any] = {}
    place: Claim | _Rounds = claim
    if RULES[name] is Induction:
        place = _Rounds(claim, checked(table.get("rounds", ""), str, "rounds"))
        own["rounds"] = place.parsed().variables[-1] if place.declaration else None
    own |= {
        key: _read(table.get(key), kind, key, place)
        for key, (kind, required) in keys.items()
        if (required or key in table) and key not in own
    }
    uses = (checked(each, dict, "each of uses") for each in checked(table.get("uses", []), list, "uses"))
    return Inference(
        claim,
        RULES[name](**own),
        tuple(_read_use(each, place, earlier, lemma) for each in uses),
        checked(table.get("solver", False), bool, "solver"),
        _read(table.get("cuts", []), tuple[Node, ...], "cuts", claim),
        squares=_read(table.get("squares", []), tuple[Node, ...], "squares", claim),
    )


@cache
def _keys(rule: Any) -> dict[str, tuple[Any, bool]]:
    """The type of each of a rule's keys, and whether it must be given."""
    types = get_type_hints(rule)
    return {each.name: (types[each.name], each.default is MISSING) for each in fields(rule)}


def _read(value: object, kind: Any, key: str, claim: Claim | _Rounds) -> Any:
    """A value of one of the types that a rule's field may have. Expressions may use the claim's variables."""
    if isinstance(kind, UnionType):
        return _read(value, get_args(kind)[0], key, claim)
    if get_origin(kind) is tuple:
        items = checked(value, list, key, _MOST_EXPRESSIONS)
        return tuple(_read(each, get_args(kind)[0], f"each of {key}", claim) for each in items)
    if isinstance(claim, _Rounds) and kind in (Chain, Node):
        text = checked(value, str, key)
        return claim.chain(text) if kind is Chain else claim.chain(f"({text}) <= 0").sides[0]
    if not issubclass(kind, Node):
        return checked(value, kind, key)
    assert isinstance(claim, Claim)
    node = _read_expression(checked(value, str, key), claim.setting, claim.variables)
    if issubclass(kind, Variable) and not isinstance(node, kind):
        raise InputError(f"{key} must name a variable of the step's claim, of the kind that its rule needs")
    return node


def _written(value: object) -> object:
    if isinstance(value, tuple):
        return list(map(_written, value))
    return str(value) if isinstance(value, Node | Chain) else value


def _read_use(
    table: Table, claim: Claim | _Rounds, earlier: Sequence[Inference], lemma: Callable[[str], Inference]
) -> Use:
    read_keys(table, optional=("step" if "step" in table else "lemma", "values", "over"))
    if "step" not in table:
        source = lemma(checked(table.get("lemma"), str, "lemma"))
    elif 1 <= checked(table["step"], int, "step") <= len(earlier):
        source = earlier[table["step"] - 1]
    else:
        raise InputError("it cites a step that does not come before it")
    over = checked(table.get("over", ""), str, "over")
    if over and over not in (known := ways((*theories.SETTINGS, *theories.owners(over)))):
        raise InputError(f"over must be one of {', '.join(known)}")
    texts, names = checked(table.get("values", {}), dict, "values"), [v.name for v in source.claim.variables]
    read_keys(texts, optional=names)
    values = (_read(texts.get(name, name), Node, f"the value of {name}", claim) for name in names)
    return Use(source.claim, source, tuple(values), over)


def in_order(conclusions: Sequence[Inference]) -> list[Inference]:
    """The steps that lead to these, each after those that it cites. Lemmas are listed, but not opened."""
    found: dict[tuple[Claim, str], Inference] = {}

    def visit(step: Inference) -> None:
        if (step.claim, step.name) not in found:
            for use in step.uses:
                visit(use.source)
            found.setdefault((step.claim, step.name), step)

    for conclusion in conclusions:
        visit(conclusion)
    return list(found.values())


def through(outer: Use, inner: Use) -> Use:
    """The citation `inner` of the step that `outer` cites, at the values that `outer` gives that step."""
    values = dict(zip(outer.claim.variables, outer.values, strict=True))
    return replace(inner, values=tuple(substitute(each, values) for each in inner.values))


def given_values(use: Use) -> dict[str, str]:
    """A variable that is left out takes the value of its own name."""
    pairs = zip(use.claim.variables, map(str, use.values), strict=True)
    return {variable.name: text for variable, text in pairs if text != variable.name}


def step_tables(conclusions: Sequence[Inference]) -> list[dict[str, Any]]:
    steps = [step for step in in_order(conclusions) if not step.name]
    numbers = {step.claim: number for number, step in enumerate(steps, 1)}

    def use_table(use: Use) -> dict[str, Any]:
        cited = {"lemma": use.source.name} if use.source.name else {"step": numbers[use.claim]}
        return _without_blanks({**cited, "values": given_values(use), "over": use.over})

    def step_table(step: Inference) -> dict[str, Any]:
        assert isinstance(step.rule, Rule)
        return {
            "claim": str(step.claim),
            "rule": step.rule.name,
            **{key: _written(getattr(step.rule, key)) for key in _keys(type(step.rule))},
            **_declared(step.rule),
            "solver": step.solver,
            "cuts": _written(step.cuts),
            "squares": _written(step.squares),
            "uses": list(map(use_table, step.uses)),
        }

    return [_without_blanks(step_table(step)) for step in steps]


def _declared(rule: Rule) -> dict[str, str]:
    k = rule.rounds if isinstance(rule, Induction) else None
    return {} if k is None else {"rounds": f"{k} in {k.range}"}


def _without_blanks(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value}
