"""The parts of a displayed formula: what it claims, and the conditions and definitions around that."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from string import ascii_lowercase

from workbench.language.latex.spellings import ITALIC_WORDS, RELATIONS
from workbench.language.latex.symbols import Symbol, Symbols, every_symbol, outline, signs_in, split

_PARTING = (",", ";", ":", "gap")
_LEADING = ("all", "for", "if", "where", "implies", "and", "in nats", "in bits", "in prediction", "entrywise")
_STATING = (*RELATIONS, "in", "->", "perp")
_OPERATORS = ("+", "-", "*", "/")


@dataclass(frozen=True)
class Clause:
    symbols: Symbols
    role: str
    """claim; all, for, if or where, by the word that leads it; or beside, after a claim with no word between."""
    leads: bool = False
    """Whether it comes first after its word."""

    @property
    def place(self) -> Symbol:
        return self.symbols[0]

    def has(self, *signs: str) -> bool:
        return bool(signs_in(self.symbols, *signs))


def with_italic_words(symbols: Symbols, own: set[str]) -> Symbols:
    """`KL(p, q)` and `log x` with no backslash, unless those letters are all the user's own."""
    found: list[Symbol] = []
    for each in symbols:
        parts = tuple(with_italic_words(part, own) for part in each.parts)
        found.append(replace(each, parts=parts, above=with_italic_words(each.above, own)))
        for word in ITALIC_WORDS:
            run = found[-len(word) :]
            plain = all(one.kind == "letter" and not (one.font or one.below or one.above) for one in run[:-1])
            if plain and "".join(one.text for one in run) == word and not set(word) <= own:
                found[-len(word) :] = [replace(run[-1], kind="word", text=word, token=run[0].token)]
    return tuple(found)


def statements(symbols: Symbols, *, broken_anywhere: bool = False) -> list[Symbols]:
    """The rows of a display, joined where one goes on from the last. In `multline` they all do."""
    found: list[list[Symbol]] = []
    for row in split(symbols, ("row",)):
        cells = [cell for cell in split(row, ("&",)) if _trimmed(cell, ("gap",))]
        if not cells:
            continue
        joined = list(_trimmed(cells[0], ("gap",)))
        for cell in cells[1:]:
            operators = (*RELATIONS, *_OPERATORS)
            if not (joined[-1].is_sign(*operators) or _trimmed(cell, ("gap",))[0].is_sign(*operators)):
                joined.append(Symbol("sign", "gap", cell[0].token))
            joined += cell
        if found and (
            broken_anywhere
            or _goes_on(found[-1], joined, indented=row[0].is_sign("&"), aligned=len(cells) > 1)
        ):
            last = list(
                _trimmed(tuple(found[-1]), ("gap", ",") if joined[0].is_sign(*RELATIONS) else ("gap",))
            )
            if joined[0].is_sign(*RELATIONS) and _ends_in_condition(tuple(last)):
                raise joined[0].error(
                    "the chain goes on after a condition; put the condition after the whole chain"
                )
            repeated = last[-1].is_sign(*RELATIONS, "*", "+") and joined[0].is_sign(last[-1].text)
            found[-1] = last + joined[repeated:]
        else:
            found.append(joined)
    return [row for each in found if (row := _trimmed(_unnumbered(tuple(each)), (*_PARTING, ".")))]


def _ends_in_condition(symbols: Symbols) -> bool:
    segments = list(_segments(symbols)) if symbols[-1].kind != "keyword" else []
    return (
        len(segments) > 1
        and is_condition(segments[-1][1])
        and clauses(symbols)[-1].role not in ("claim", "where")
    )


def _unnumbered(row: Symbols) -> Symbols:
    """Less an equation's number, such as (1) or (ii), that is set apart at either end."""

    def is_number(symbol: Symbol) -> bool:
        return bool(re.fullmatch(r"\(\)<(\d+|i( i){1,2}|i v)>", outline([symbol])))

    if len(row) > 2 and is_number(row[0]) and row[1].is_sign("gap"):
        row = row[1:]
    return row[:-1] if len(row) > 2 and is_number(row[-1]) and row[-2].is_sign("gap", ".", ",") else row


def _with_tuples_opened(symbols: Symbols) -> Symbols:
    """`(p, q) \\in [0, 1]^2` as `p, q \\in [0, 1]`."""
    if len(symbols) == 3 and symbols[0].is_bracket("()") and symbols[1].is_sign("in"):
        members = symbols[0].inside
        if not (symbols[0].above or symbols[0].below) and outline(symbols[2].above) == str(
            len(split(members, (",",)))
        ):
            return (*members, symbols[1], replace(symbols[2], above=()))
    return symbols


def _goes_on(last: list[Symbol], row: list[Symbol], *, indented: bool, aligned: bool) -> bool:
    if row[0].is_sign("-") and not indented and _states(row) and _states(last):
        if not aligned:
            raise row[0].error(
                "this line may go on from the last or begin anew; end the last with the minus sign, or align with &"
            )
        return False
    return (
        row[0].is_sign(*RELATIONS, *_OPERATORS)
        or row[0].kind == "keyword"
        or last[-1].is_sign(*RELATIONS, *_OPERATORS, ":")
        or last[-1].kind == "keyword"
    )


def _states(symbols: Symbols | list[Symbol]) -> bool:
    return bool(signs_in(symbols, *_STATING))


def _trimmed(symbols: Symbols, signs: tuple[str, ...]) -> Symbols:
    kept = [at for at, each in enumerate(symbols) if not each.is_sign(*signs) or each.above or each.below]
    return symbols[kept[0] : kept[-1] + 1] if kept else ()


def is_condition(symbols: Symbols) -> bool:
    """Whether it states something, unlike the names that wait for a range in `x, y > 0`."""
    dependence = any(each.text in ("markov", "independent", "iid", "always") for each in symbols)
    return _states(symbols) or dependence or is_dashed_chain(symbols)


def is_bound(symbols: Symbols) -> bool:
    """Whether it puts names in a set, or between constants."""
    sides = split(symbols, RELATIONS)
    named = [
        all(
            (each.kind in ("letter", "keyword") and not each.above) or each.is_sign(",", "...")
            for each in side
        )
        and all(sum(each.kind == "letter" for each in part) < 2 for part in split(side, (",",)))
        for side in sides
    ]
    constant = list(map(_is_constant, sides))
    return bool(signs_in(symbols, "in")) or (any(named) and any(constant) and all(map(max, named, constant)))


def is_dashed_chain(symbols: Symbols) -> bool:
    parts = split(symbols, ("-",))
    return len(parts) > 2 and all(
        len(part) == 1 and (part[0].text.isupper() or part[0].is_bracket("()")) for part in parts
    )


def _segments(symbols: Symbols) -> Iterator[tuple[list[str], Symbols]]:
    """Each run of symbols that states something, with the words and punctuation before it."""
    before: list[str] = []
    run: list[Symbol] = []
    for at, each in enumerate(symbols):
        last = at == len(symbols) - 1
        if (
            each.is_bracket("()")
            and is_condition(each.inside)
            and not (each.above or each.below)
            and (not run or (last and each.spaced) or outline(each.inside[:1]) in _LEADING)
        ):
            if run:
                yield before, tuple(run)
            inner = list(_segments(each.inside))
            yield from [([*(["gap"] if run else before), *inner[0][0]], inner[0][1]), *inner[1:]]
            before, run = [":"] * (not at and inner[0][0] == ["all"]), []
        elif each.is_sign("gap") and (
            signs_in(symbols[at + 1 : at + 2], *RELATIONS, "+", "*", "/")
            or (run and run[-1].is_sign(*RELATIONS, *_OPERATORS, ","))
        ):
            continue
        elif each.is_sign(*_PARTING) or (each.kind == "keyword" and each.text in _LEADING):
            if each.above or each.below:
                raise each.error("a subscript or superscript has no known meaning here")
            if run and each.text in (",", "and") and not is_condition(tuple(run)):
                run.append(replace(each, kind="sign", text=","))
                continue
            if run and each.text == "," and _continues_list(run, symbols[at + 1 :]):
                run.append(each)
                continue
            if run:
                yield before, tuple(run)
                before, run = [], []
            before.append(each.text)
        elif "all" in before and _begins_claim(run, symbols[at:]):
            yield before, tuple(run)
            before, run = ["gap"], [each]
        else:
            run.append(each)
    if run:
        yield before, tuple(run)
    elif set(before) & {"all", "for", "if", "where", "implies", "and"}:
        raise symbols[-1].error("something should follow here")


def _begins_claim(run: list[Symbol], rest: Symbols) -> bool:
    """After `\\forall x > 0`, only a space may come before the claim."""
    ended = (
        _states(run)
        and run[0].kind == "letter"
        and (run[-1].kind in ("number", "bracket") or run[-1].font == "blackboard")
    )
    return ended and rest[0].spaced and rest[0].kind != "sign" and _states(split(rest, _PARTING)[0])


def _continues_list(run: list[Symbol], rest: Symbols) -> bool:
    """`k = 1, \\dots, n` is one condition, and so is `0 < x, y < 1`."""
    following = split(rest, (",",))
    if run[-1].is_sign("..."):
        return True
    if signs_in(run, "==") and "..." in map(outline, following[:3]) and len(following[0]) <= 2:
        return (
            not any(map(_states, following[: list(map(outline, following)).index("...")]))
            and following[0][0].kind != "letter"
        )
    if not shares_bounds(tuple(run), rest):
        return False
    if _is_constant(split(run, RELATIONS)[0]):
        return True
    raise rest[0].error("both bounds may hold for both names; write each name's bounds in full, or use `and`")


def shares_bounds(first: Symbols, rest: Symbols) -> bool:
    """Whether two runs, with a comma between them, have the form of `a < x, y < b`."""
    signs = [each.text for each in signs_in(first, *RELATIONS)]
    if len(signs) != 1 or signs[0][0] not in "<>" or len(rest) < 2:
        return False
    bound, names = split(first, RELATIONS)
    upper = split(rest[2:], _PARTING)[0]
    return (
        all(len(part) == 1 and part[0].kind == "letter" for part in (*split(names, (",",)), rest[:1]))
        and bool(bound)
        and (_is_constant(bound) or (len(bound) <= 2 and not _are_parallel(bound[0], names[-1], rest[0])))
        and rest[1].is_sign(signs[0][0], signs[0][0] + "=", ",")
        and not any(each.is_sign(*RELATIONS) for each in upper if not rest[1].is_sign(","))
        and outline(names) not in (outline(rest[:1]), outline(upper))
        and outline(rest[:1]) != outline(bound)
    )


def _are_parallel(first: Symbol, between: Symbol, second: Symbol) -> bool:
    """As in `x < a, y < b`: the first letters of two bounds are alike, and the one between is not."""

    def distance(other: Symbol) -> int:
        if (other.text.isupper(), len(other.text) > 1) != (second.text.isupper(), len(second.text) > 1):
            return len(ascii_lowercase)
        return abs(ord(other.text[0]) - ord(second.text[0]))

    return (
        first.kind == "letter"
        and distance(between) > 2
        and (distance(first) <= 2 or distance(first) < distance(between) == len(ascii_lowercase))
    )


def _is_constant(symbols: Symbols) -> bool:
    return not any(
        each.kind in ("letter", "word") and each.text not in ("e", "pi") for each in every_symbol(symbols)
    )


def clauses(symbols: Symbols) -> list[Clause]:
    segments = list(_segments(symbols))
    if not segments:
        raise symbols[0].error("there is no formula here")
    arrows = [at for at, (before, _) in enumerate(segments) if "implies" in before]
    if len(arrows) > 1 or arrows == [0]:
        raise segments[arrows[-1]][1][0].error(
            "each implication needs its own premise and conclusion; check them one by one"
        )
    opening = {"all", "for", "if"} & set(segments[0][0])
    main = arrows[0] if arrows else 0 if not opening else _after_quantifiers(segments)
    found, role = [], "if"
    for at, (before, run) in enumerate(segments):
        words = [each for each in before if each in ("all", "for", "if", "where")]
        if at == main:
            role = "claim"
        elif words:
            role = words[-1]
        elif at < main and ":" in before:
            role = "if"
        elif role == "if" and at > main and "and" in before and len(before) > 1:
            role = "beside"
        elif role in ("claim", "beside"):
            role = "claim" if "and" in before and role == "claim" else "beside"
        found.append(Clause(_with_tuples_opened(run), role, bool(words)))
    return found


def _after_quantifiers(segments: list[tuple[list[str], Symbols]]) -> int:
    """Where the claim begins, in a formula that opens with its conditions."""
    unled = [
        at
        for at, (before, _) in enumerate(segments)
        if at and not {"all", "for", "if", "where", "and"} & set(before)
    ]
    for mark in (":", "gap", ";", ","):
        marked = [at for at in unled if mark in segments[at][0]]
        if mark == ":" and marked:
            return marked[-1]
        if len(claims := [at for at in marked if not is_bound(segments[at][1])] or marked) == 1:
            return claims[0]
        if marked:
            break
    raise segments[-1][1][0].error("it is unclear where the conditions end; put a colon before the claim")
