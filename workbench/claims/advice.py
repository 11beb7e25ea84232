"""What to tell a user whose claim has a name with no meaning."""

import difflib
from collections.abc import Collection, Iterable

_WORDS = {
    **dict.fromkeys(("if", "when", "whenever", "where", "provided", "assuming"), "given"),
    **dict.fromkeys(("then", "hence", "therefore", "imply"), "implies"),
    **dict.fromkeys(("forall", "foreach", "each", "every"), "for"),
    **dict.fromkeys(("iff", "or", "not", "exists", "unless", "else"), ""),
}
_KEYWORDS = ("given", "implies")
_FUNCTIONS_MEANT = {
    "h": "hb(x) for the binary entropy",
    "H": "entropy(p) for a distribution, or hb(x) for a number, or H(X) after `for X in variables:`",
    **{
        name: f"{name}(...) of random variables, after a declaration such as `for X, Y in variables(reals):`"
        for name in ("I", "E", "Var", "Cov", "Pr", "law")
    },
    "d": "kl(x, y) for numbers, or KL(p, q) for distributions",
    "D": "KL(p, q)",
    "Q": "1 - Phi(x) for the Gaussian tail",
}
_OUT_OF_PLACE = {
    **{
        name: f"{name}(...) is a whole claim or a whole hypothesis, and cannot stand inside an expression"
        for name in ("markov", "independent", "iid")
    },
    "always": "always(...) is a hypothesis: put it after `given`",
    "all": "all(...) is a whole claim or a whole hypothesis, and cannot stand inside an expression",
}


def for_unknown(
    name: str, known: Collection[str], functions: Iterable[str], withheld: Collection[str], *, called: bool
) -> str:
    """The error message for a name that has no meaning, with a suggestion.

    `withheld` are the letters that would have a meaning under `in prediction:`. `called` says that a bracket
    follows the name.
    """
    if name in _OUT_OF_PLACE:
        return _OUT_OF_PLACE[name]
    if name in _WORDS:
        return f"unknown word {name}; " + (
            f"write `{_WORDS[name]}`" if _WORDS[name] else "check each case as a claim"
        )
    if called:
        near = _FUNCTIONS_MEANT.get(name) or _nearest(name, functions)
        define = f"define it first, as in `let {name}(x) = ...;`"
        return f"unknown function {name}; " + (f"did you mean {near}? Else {define}" if near else define)
    declare = f"start with `for {name} in reals:`, `for {name} in [0, 1]:` or `for {name} in distributions:`"
    if name in withheld:
        advice = (
            f"for a variable of your own, {declare}; for prediction's {name}, start with `in prediction:`"
        )
    elif len(name) > 1 and all(letter in known for letter in name):
        advice = f"names are never split: did you mean {'*'.join(name)}?"
    elif len(name) > 1 and (near := _nearest(name, [*known, *withheld, *_KEYWORDS])):
        advice = f"did you mean {near}?"
    else:
        advice = f"to make it a variable, {declare}"
    return f"unknown name {name}; {advice}"


def for_bracket(name: str, arguments: int) -> str:
    """The error message for a built-in number that is used like a function, as in `e(x)`."""
    fixes = [_FUNCTIONS_MEANT.get(name), f"{name}*(...) for a product" if arguments == 1 else None]
    return f"{name} is not a function" + "".join(f"; write {fix}" for fix in fixes if fix)


def _nearest(name: str, known: Iterable[str]) -> str | None:
    folded = {each.lower().replace("_", ""): each for each in known}
    close = difflib.get_close_matches(name.lower().replace("_", ""), folded, n=1)
    return folded[close[0]] if close else None
