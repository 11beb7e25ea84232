"""Text to claims, with the names of the setting that the text is about."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from lark import Token

from workbench.claims import (
    ALPHABET_SIZE,
    PREDICTION,
    REALS,
    VECTORS,
    ArrayOf,
    Claim,
    Definition,
    Node,
    Quantity,
    Variable,
    variable,
)
from workbench.claims.claim import plainly_prediction, require_setting
from workbench.claims.declarations import (
    Declaration,
    InequalityRange,
    listed_declarations,
    names_random_range,
    read_range,
    refuse_shared_hypotheses,
)
from workbench.claims.grammar import ClaimText, bare, free_names, kind, plain_name
from workbench.claims.index_checks import check_claim, check_expression
from workbench.claims.lets import Lets
from workbench.claims.reader import Meaning, Reader
from workbench.errors import InputError, LimitError
from workbench.language.registry import count_bounds, preamble, vocabulary, vocabulary_module, widenings
from workbench.limits import CLAIM_DEPTH

_BOUNDS = ("pi", "inf")
"""Names that a declaration such as `for x < pi:` never declares."""


def parse_claim(text: str, *, constant: str | None = None, setting: str | None = None) -> Claim:
    """Read a claim. `constant` names a real that needs no declaration.

    `setting` is that of an instance that the claim comes with. It gives prediction's one-letter names their meaning.
    """
    claim, hidden = _read_claim(text, constant, setting)
    # Results and saved files carry the printed form, in which a hidden name could mean the wrong thing.
    if hidden and not _reads_back(claim):
        names = ", ".join(dict.fromkeys(hidden))
        raise InputError(f"{names} stands both for your own and for something else; rename your own")
    return claim


def _read_claim(text: str, constant: str | None, setting: str | None) -> tuple[Claim, list[str]]:
    """The claim, and the names that it hides."""
    source = ClaimText(text)
    with _bounded_nesting():
        reading = _ClaimReading(source, constant, setting)
        return reading.claim(), reading.reader.hidden


def _reads_back(claim: Claim) -> bool:
    try:
        return _read_claim(str(claim), None, None)[0] == claim
    except InputError:
        return False


@contextmanager
def _bounded_nesting() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise LimitError(f"operations are nested past the limit of {CLAIM_DEPTH} deep") from None


def parse_expression(text: str, setting: str = PREDICTION, variables: tuple[Variable, ...] = ()) -> Node:
    source = ClaimText(text)
    reader = Reader(source, vocabulary(setting))
    reader.names.update({each.name: each for each in variables})
    reader.has_random = any(each.random for each in variables)
    lets, body = source.parse("expression").children
    with _bounded_nesting(), reader.local_names(), reader.placing_faults():
        Lets(reader, lets.children).read()  # type: ignore[union-attr]
        node = reader.sum(body)
        check_expression(node, count_bounds(setting))
    return node


def _children(tree: Any) -> list[Any]:
    return [] if tree is None else list(tree.children)


class _ClaimReading:
    def __init__(self, source: ClaimText, constant: str | None, context: str | None) -> None:
        named, lets, declared, more_lets, first, arrow, second, given = _children(source.parse("claim"))
        self.named = str(named.children[0]) if named else None
        self.constant, self.lets = constant, _children(lets) + _children(more_lets)
        self.conclusion, premises = (second, first) if second else (first, None)
        self.hypotheses = _children(premises) + _children(given)
        self.defined = {plain_name(let.children[0]) for let in self.lets}
        self.reader = Reader(source, vocabulary(self.named or VECTORS))
        if arrow == "=>" and not list(first.find_data("chain")) and not list(second.find_data("chain")):
            raise self.reader.error("=> means `implies`; for at least, write >=", arrow)
        taken = {*self.defined, *_BOUNDS, *filter(None, [constant])}
        every = listed_declarations(self.reader, _children(declared), taken)
        self.widenings = tuple(self._widening(each) for each in every if self._widening(each))
        self.declarations = [each for each in every if not self._widening(each)]
        self.declared = {plain_name(each.name) for each in self.declarations}
        self.has_random = any(names_random_range(each.range) for each in self.declarations)
        self.preamble = preamble(self.named or VECTORS)
        if not self.named:
            self.reader = Reader(source, *self._implied_names(context))
        elif self.has_random:
            require_setting(self.named)
        elif self.preamble:
            self.preamble = own = self.preamble.renamed_to_avoid({*taken, *self.declared})
            names = vocabulary(own.name).items()
            adopted = {name: own.translated(x) for name, x in names if isinstance(x, Node | Definition)}
            self.reader = Reader(source, {**dict(names), **adopted, **{x.name: x for x in own.variables}})
        self.reader.has_random = self.has_random

    def _widening(self, declaration: Declaration) -> Any:
        """A declaration such as `xi in semimeasures`, as a pair of words; else None."""
        words = plain_name(declaration.name), bare(declaration.range)
        wanted = isinstance(words[1], Token) and words in widenings(self.named or PREDICTION)
        return tuple(map(str, words)) if wanted else None

    def _implied_names(self, context: str | None) -> tuple[Mapping[str, Meaning], set[str]]:
        """The built-in names of a claim with no `in SETTING:`, and the letters that it is not given."""
        ranges = [tree for each in self.declarations for tree in each.trees]
        trees = [*self.lets, *ranges, self.conclusion, *self.hypotheses]
        used = {plain_name(name) for tree in trees for name in free_names(tree)}
        used -= {*self.declared, *self.defined, self.constant}
        general, prediction = vocabulary(VECTORS), vocabulary(PREDICTION)
        special = prediction.keys() - general.keys()
        declares = bool(self.declared - {self.constant})
        plainly = context == PREDICTION or plainly_prediction(used & special, declares=declares)
        if self.widenings or (plainly and not self.has_random):
            return prediction, set()
        calls = (call.children[0] for tree in filter(_is_tree, ranges) for call in tree.find_data("call"))
        sized = set(map(id, calls))
        alphabet = any(
            name.startswith("distribution") and id(name) not in sized
            for tree in ranges
            for name in free_names(tree)
        )
        withheld = special | (set() if alphabet or context == VECTORS else {ALPHABET_SIZE.name})
        return {name: meaning for name, meaning in general.items() if name not in withheld}, withheld

    def claim(self) -> Claim:
        reader = self.reader
        variables = self._variables()
        if len(self.conclusion.children) > 1:
            advice = "make them a chain or separate claims, or put hypotheses after `given`"
            raise reader.error(f"a claim has one conclusion; {advice}", self.conclusion)
        refuse_shared_hypotheses(reader, self.hypotheses)
        hypotheses = tuple(map(reader.hypothesis, self.hypotheses))
        chain = reader.statement(self.conclusion.children[0], "a claim needs a relation such as <=")
        claim = Claim(chain, hypotheses, variables, self.widenings)
        in_prediction = self.widenings or any(
            node.settings for node in (*claim.nodes, *claim.written_with_ranges)
        )
        if self.preamble:
            claim = replace(claim, variables=(*self.preamble.variables, *variables), preamble=self.preamble)
        else:
            claim = replace(claim, setting=self.named or (PREDICTION if in_prediction else VECTORS))
        self._refuse_second_meanings(claim)
        with reader.placing_faults():
            check_claim(claim, count_bounds(claim.setting))
        if check := getattr(vocabulary_module(claim.setting), "_check", None):
            check(claim)
        return claim

    def _variables(self) -> tuple[Variable, ...]:
        """Declare them, and read the lets. A let may use a variable, and a range may use a let."""
        reader, variables = self.reader, []
        lets = Lets(reader, self.lets)
        lets.undeclared = set(self.declared)
        if self.constant and self.constant not in self.declared:
            if not re.fullmatch(r"[A-Za-z_]\w*", self.constant, re.ASCII):
                raise InputError(f"the constant {self.constant!r} is not a name")
            variables.append(variable(self.constant, REALS))
            reader.declare(Token("NAME", self.constant), variables[0])
        others = "".join(f", `{name} in {values}`" for name, values in widenings(self.named or PREDICTION))
        for each in self.declarations:
            lets.refuse_undeclared(tree for tree in each.trees if not _names_a_range(tree))
            lets.read(plain_name(name) for tree in each.trees for name in free_names(tree))
            values = read_range(reader, each.range, others)
            declared = variable(
                plain_name(each.name), self.preamble.translated(values) if self.preamble else values
            )
            reader.declare(each.name, reader.placed(declared, each.name))
            lets.undeclared.discard(declared.name)
            variables.append(declared)
        lets.read()
        return tuple(variables)

    def _refuse_second_meanings(self, claim: Claim) -> None:
        """`for n in 1..inf:` or `for n >= 1:` seems to speak of the setting's own n, but would make another."""
        built_in, variables = vocabulary(claim.named_setting), {each.name: each for each in claim.variables}
        for each in self.declarations:
            own, meaning = variables[plain_name(each.name)], built_in.get(plain_name(each.name))
            if not isinstance(meaning, Node) or not (claim.has_alphabet or claim.preamble):
                continue
            if meaning.vector:
                restated = isinstance(own.range, ArrayOf)
            else:
                alike = isinstance(each.range, InequalityRange) or (own.whole and meaning.whole)
                restated = alike and isinstance(meaning, Variable | Quantity)
            if restated:
                sized = meaning == ALPHABET_SIZE and claim.setting == VECTORS
                advice = "bound it after `given`" + ", write `distributions(N)`," * sized
                described = getattr(meaning, "description", "") or f"a name of `in {claim.named_setting}:`"
                raise self.reader.error(
                    f"{own} is already {described}; leave it undeclared and {advice} or rename your own",
                    each.name,
                )


def _is_tree(part: Any) -> bool:
    return part is not None and not isinstance(part, Token)


def _names_a_range(tree: Any) -> bool:
    """`R` in `for x in R, R in [0, 1]:` is no use of the variable."""
    if tree is not None and kind(tree) == "random_range":
        return _names_a_range(tree.children[-1])
    return tree is not None and kind(tree) == "sum" and bare(tree) in ("R", "Z")
