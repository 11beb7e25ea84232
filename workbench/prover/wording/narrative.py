"""A checked proof as a mathematician would write it: few numbered statements, each with its argument."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from workbench.check.sentences import (
    LibraryLemma,
    Part,
    Passage,
    Prose,
    Ranging,
    Sentence,
    Shown,
    as_sentence,
    passage,
    say,
    series,
    with_formulas,
)
from workbench.claims import (
    ALPHABET_SIZE,
    Chain,
    Claim,
    Definition,
    Distribution,
    Index,
    IndexedDefinition,
    Link,
    Named,
    Node,
    Parameter,
    RandomVariable,
    Variable,
    expanded,
    link,
    sides_of,
    substitute,
    variable,
    walk,
)
from workbench.claims.definitions import fresh_index, names_in
from workbench.prover.certificates import through
from workbench.prover.kernel.citations import TAIL, stated, way
from workbench.prover.kernel.rules import Algebra, Concavity, Derivative, Limit, Taylor
from workbench.prover.kernel.steps import Inference, Use
from workbench.prover.kernel.sums import varies_by_point
from workbench.prover.lemmas import entry_named, entry_of, lemma_proof
from workbench.prover.wording.algebra import derivation
from workbench.prover.wording.calculus import function_named
from workbench.prover.wording.formulas import as_printed, balanced, tidy
from workbench.prover.wording.glossary import glossary, nodes_in
from workbench.prover.wording.reasons import inline_or_shown
from workbench.prover.wording.rules import WORDING
from workbench.prover.wording.squares import identities
from workbench.prover.wording.telling import Telling
from workbench.theories import OVER_SYMBOLS

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_EQUAL_SIDES = "The two sides are equal."


def narrated(claim: Claim, conclusions: Sequence[Inference], *, alone: bool = True) -> tuple[Passage, ...]:
    """`alone` prints the library's lemmas too, and what the letters mean. Otherwise they are only referred to."""
    narrator = _Narrator(claim, conclusions, alone)
    for index, step in enumerate(conclusions):
        narrator.conclude(step, index, of=len(conclusions))
    return narrator.finished()


def lemma_narrated(name: str) -> tuple[Passage, ...]:
    """The proof of one of the library's lemmas, among those of the others."""
    step, entry = lemma_proof(name), entry_named(name)
    if not entry.steps or entry.evident:
        return (Passage("", _without_argument(name)),)
    return narrated(step.claim, [step], alone=False)


def _without_argument(name: str) -> Sentence:
    """A lemma that is plain from its description. One that the kernel takes as given says so."""
    entry = entry_named(name)
    return say("{}" if entry.steps else "{} This is an axiom.", Prose(entry.about))


def statement_of(claim: Claim) -> Sentence:
    """The claim as a lemma states it, with an index on each sum."""
    index = _index_apart_from({node.name for node in claim.nodes if hasattr(node, "name")})
    lets = say("Let {}.", series(dict.fromkeys(claim.definitions))) if claim.definitions else ()
    main = _as_printed(_stated(claim, _conditions(claim, first=True), Shown(claim.chain)), index)
    is_new = ALPHABET_SIZE in walk(nodes_in(main)) and not claim.distributions
    return passage(lets, main, say("Here {} is the number of symbols.", ALPHABET_SIZE) if is_new else ())


def _stated(claim: Claim, conditions: Sentence, formula: Part) -> Sentence:
    chains = (each for each in (claim.chain, *claim.hypotheses) if isinstance(each, Chain))
    by_step = any(varies_by_point(side) for each in chains for side in each.sides)
    opening = series(filter(None, [say("at each step") if by_step else (), conditions]), " and ")
    return as_sentence(say("{}, {}", opening, formula)) if opening else say("{}.", formula)


def _index_apart_from(names: set[str]) -> Index:
    return fresh_index(next((each for each in "ijk" if each not in names), "i"), names)


def _as_printed(sentence: Sentence, index: Index) -> Sentence:
    return with_formulas(sentence, lambda formula: as_printed(formula, index))


def _conditions(claim: Claim, *, first: bool = False) -> Sentence:
    """Such as "for x in [0, 1] with x < y". The `first` says what distributions are on."""
    hypotheses = [
        balanced(each.links[0]) if isinstance(each, Chain) and len(each.links) == 1 else each
        for each in claim.hypotheses
    ]
    symbols = say(" on {} symbols", ALPHABET_SIZE) if first else ()

    def ranging(group: tuple[Variable, ...]) -> Sentence:
        first, names = group[0], series((Parameter(each.name) for each in group), ", ")
        if isinstance(first, Distribution):
            return say("{} {}{}", "distributions" if group[1:] else "a distribution", names, symbols)
        if isinstance(first, RandomVariable):
            values = first.range.values
            within = names if values is None else Ranging(tuple(variable(e.name, values) for e in group))
            return say("{} {}", "random variables" if group[1:] else "a random variable", within)
        return (Ranging(group),)

    ranges = list(map(ranging, Ranging(claim.variables).groups))
    return passage(
        say("for {}", series(ranges)) if ranges else (),
        say("with {}" if ranges else "where {}", series(hypotheses)) if hypotheses else (),
    )


def _opened(step: Inference) -> Inference:
    return lemma_proof(step.name) if step.name else step


def _is_identity(step: Inference) -> bool:
    """Whether multiplying out shows it, so that a reader needs no word of it."""
    own = _opened(step)
    return (
        own.rule == Algebra()
        and not (own.claim.hypotheses or own.solver or own.squares)
        and all(each.rel_op == "==" for each in own.claim.links)
        and all(_is_identity(use.source) for use in own.uses)
        and (found := derivation(own, own.claim.links[0])) is not None
        and len(found.reasons) == 1
    )


def _is_rearrangement(step: Inference) -> bool:
    """Whether it only scales one earlier step about reals."""
    if step.rule != Algebra() or len(step.uses) != 1 or step.uses[0].over or step.claim.has_alphabet:
        return False
    found = derivation(step, step.claim.links[0]) if len(step.claim.links) == 1 else None
    return found is not None and found.is_multiple


def _nearly_restates(step: Inference, use: Use) -> bool:
    """Whether the cited lemma is nearly the step's own claim.

    It must be cited at the step's own variables, and be either the only lemma or one that mentions every named
    quantity of the claim.
    """
    if use.over or not use.values or use.values != step.claim.variables:
        return False
    named = {node for node in step.claim.written if isinstance(node, Named)}
    return len(step.uses) == 1 or bool(named and named <= set(walk(sides_of(stated(use)))))


def _only_restates(step: Inference) -> bool:
    if len(step.uses) != 1 or step.uses[0].over or not step.uses[0].source.name:
        return False
    if any(value.operands and value.rational is None for value in step.uses[0].values):
        return False
    if not isinstance(step.rule, Algebra):
        return bool(step.claim.random_variables and step.uses[0].claim.random_variables)
    found = derivation(step, step.claim.links[0])
    return found is not None and found.is_multiple


def _folded(step: Inference, done: dict[Inference, Inference]) -> Inference:
    """The step, citing directly what it cites through rearrangements, if it is as easy to follow that way."""
    if step not in done:
        uses = []
        for use in (
            step.uses if isinstance(step.rule, Algebra | Derivative | Limit | Taylor | Concavity) else ()
        ):
            while not use.over and _is_rearrangement(source := _folded(use.source, done)):
                use = through(use, source.uses[0])
            uses.append(use)
        shorter = replace(step, uses=tuple(dict.fromkeys(uses)) or step.uses)
        links = step.claim.links if shorter != step and isinstance(step.rule, Algebra) else ()
        done[step] = shorter if all(derivation(shorter, each) for each in links) else step
    return done[step]


class _Narrator:
    def __init__(self, claim: Claim, conclusions: Sequence[Inference], alone: bool) -> None:
        self.claim, self.alone = claim, alone
        self.passages: list[Passage] = []
        self.lets = {each.name for each in claim.definitions}
        self.endings: list[Passage] = []
        self.renamed: list[Link] = []
        self.labels: dict[Claim, str] = {}
        self.folded: dict[Inference, Inference] = {}
        self.citers: Counter[Claim] = Counter()
        self.names = {node.name for node in claim.nodes if hasattr(node, "name")}
        self.restated = {step.uses[0].claim for step in conclusions if _only_restates(step)}
        """Classical lemmas that are the very thing to be proved, so that their names would be no proof."""
        self.nearly_restated = {
            use.claim for step in conclusions for use in step.uses if _nearly_restates(step, use)
        }
        """Those that a move such as squaring turns it into. Among other proofs, they are printed too."""
        for step in conclusions:
            self._count(step)
        self.index = _index_apart_from(self.names)

    def _count(self, step: Inference) -> None:
        self.names |= {node.name for node in step.claim.nodes if isinstance(node, Index)}
        self.names |= {each.name for each in step.claim.variables}
        for use in _folded(step, self.folded).uses:
            self.citers[use.claim] += 1
            if self.citers[use.claim] == 1 and self._is_argued(use.source):
                self._count(_opened(use.source))

    def _is_argued(self, step: Inference) -> bool:
        entry = entry_of(step)
        return entry is None or (
            self.alone and bool(entry.steps) and not (self._known_as(step) or entry.evident)
        )

    def _known_as(self, step: Inference) -> str:
        entry = entry_of(step)
        return "" if entry is None or step.claim in self.restated else entry.known_as

    def conclude(self, step: Inference, index: int, of: int) -> None:
        lemma = step.uses[0] if _only_restates(step) else None
        is_lemma = lemma and lemma.claim.chain == step.claim.chain and self._is_argued(lemma.source)
        own = _opened(lemma.source) if lemma and is_lemma else step
        argument, subject = self._argument(own), "The claim" * bool(self.passages)
        if of > 1:
            noun = "equation" if self.claim.links[index].rel_op == "==" else "inequality"
            subject = f"The {_ORDINALS[index] if index < len(_ORDINALS) else 'next'} {noun}"
        opening = argument[0] if isinstance(argument[0], str) else ""
        if subject and opening.startswith("This "):
            argument = subject + opening.removeprefix("This"), *argument[1:]
        elif subject and opening:
            argument = f"For {subject.lower()}, {opening[0].lower()}{opening[1:]}", *argument[1:]
        self.endings.append(Passage("", argument))
        pairs = zip(step.claim.variables, self.claim.variables, strict=True)
        self.renamed = [link(inner, "==", own) for inner, own in pairs if inner.name != own.name]

    def finished(self) -> tuple[Passage, ...]:
        passages = [*self.passages, *self.endings]
        opening = say("Write {}.", series(self.renamed)) if self.renamed else ()
        if self.alone:
            parts = [part for each in passages for part in each.text]
            opening = passage(glossary(self.claim, parts, self.index), opening)
        passages = [Passage(each.label, _as_printed(each.text, self.index)) for each in passages]
        return (Passage("", opening), *passages) if opening else tuple(passages)

    def _argument(self, checked: Inference, *, is_stated: bool = False) -> Sentence:
        step = _folded(checked, self.folded)
        return self._merged(step, checked) or self._worded(step, checked, is_stated=is_stated)

    def _worded(self, step: Inference, checked: Inference, *, is_stated: bool = False) -> Sentence:
        telling = Telling(step, checked, self._citation, is_stated, self.index)
        assert step.rule is not None
        words = WORDING[type(step.rule)](step.rule, step, telling)
        squares = () if telling.explained else identities(telling.checked)
        spare = telling.unmentioned
        if spare and isinstance(words[0], str) and words[0].startswith(_EQUAL_SIDES):
            rest = words[0].removeprefix(_EQUAL_SIDES), *words[1:]
            return say("With {}, the two sides are equal.{}", spare, rest)
        return passage(words, squares, say("The signs and edge cases use {}.", spare) if spare else ())

    def _merged(self, step: Inference, checked: Inference) -> Sentence:
        """The argument for a step that this one only rescales, and that serves no other, becomes this one's own."""
        found = derivation(step, step.goal) if _is_rearrangement(step) else None
        if found is None:
            return ()
        (use,), factor = step.uses, found.reasons[0].multiples[0][1]
        same = all(str(value) == own.name for own, value in zip(use.claim.variables, use.values, strict=True))
        if not same or use.source.name or self.citers[use.claim] > 1:
            return ()
        telling, rule = Telling(step, checked, lambda _: ()), use.source.rule
        if not isinstance(rule, Derivative | Limit | Taylor | Concavity):
            is_own = factor.rational == 1 and isinstance(rule, Algebra)
            return passage(self._argument(use.source), telling.edges(step.goal)) if is_own else ()
        inner = _folded(use.source, self.folded)
        f = link(function_named(telling, rule.variable), ">" if inner.goal.is_strict else ">=", 0)
        scaled = say("Multiply {} by {}.", f, factor)
        if factor.rational == 1:
            # It is the same function, and reads best as the step has it.
            chain = substitute(step.claim.chain, dict(zip(use.values, use.claim.variables, strict=True)))
            inner, scaled = replace(inner, claim=replace(inner.claim, chain=chain)), ()
        start = link(rule.variable, "==", rule.start) if isinstance(rule, Derivative | Taylor) else None
        return passage(self._worded(inner, use.source), scaled, telling.edges(step.goal, start))

    def _citation(self, use: Use) -> Sentence:
        while (inner := self._known_behind(use.source)) is not None:
            use = replace(through(use, inner), over=use.over)
        source = use.source
        if _is_identity(source):
            return ()
        pairs = [
            (own if own.vector else Parameter(own.name), tidy(self._with_lets(value)))
            for own, value in zip(use.claim.variables, use.values, strict=True)
            if str(value) != own.name or (value.vector and not own.vector)
        ]
        sizes = {value.shape[0] for own, value in pairs if own.vector and value.shape} - {ALPHABET_SIZE}
        pairs += [(ALPHABET_SIZE, each) for each in sizes]
        at = say(" at {}", series((link(own, "==", value) for own, value in pairs), ", ")) if pairs else ()
        if any(own.name in names_in([value]) | self.lets for own, value in pairs):
            at = say(" with {}", series(say("{} for {}", value, own) for own, value in pairs))
        return say("{}{}{}", self._name(source), at, self._summing(use.over))

    def _known_behind(self, step: Inference) -> Use | None:
        """The classical lemma that a step only repeats."""
        if step.claim.random_variables:
            return None
        if len(step.uses) == 1 and self._known_as(step.uses[0].source) and not step.uses[0].over:
            (use,) = step.uses
            return (
                use if str(stated(use)[0]) == str(step.claim.links[0]) and not use.claim.hypotheses else None
            )
        return None

    def _with_lets(self, value: Node) -> Node:
        """With the user's own name for each part that has one."""
        counts = [
            node for node in walk([value]) if isinstance(node, Variable) and node.whole and not node.vector
        ]
        named = [
            each(*arguments)
            for each in self.claim.definitions
            if isinstance(each, Definition) and (isinstance(each, IndexedDefinition) or not each.parameters)
            for arguments in product(counts, repeat=len(each.parameters))
        ]
        return substitute(value, {expanded(each): each for each in named if expanded(each).operands})

    def _summing(self, over: str) -> Sentence:
        if over == TAIL:
            return say(", summed over the other symbols")
        if over == OVER_SYMBOLS.over:
            return say(", summed over {}", self.index)
        return say(", " + way(over).phrase) if over else ()

    def _name(self, source: Inference) -> Sentence:
        entry = entry_of(source)
        if name := self._known_as(source):
            given = say(" (if {})", series(source.claim.hypotheses)) if source.claim.hypotheses else ()
            is_printed = not self.alone and source.claim in self.nearly_restated
            reference = say(" ({})", LibraryLemma(source.name)) if is_printed else ()
            return say("{} {}{}{}", name, tidy(source.claim.chain), given, reference)
        if entry and not self.alone:
            return (LibraryLemma(source.name),)
        if source.claim not in self.labels:
            argument = (
                self._argument(_opened(source), is_stated=True)
                if self._is_argued(source)
                else _without_argument(source.name)
            )
            self.labels[source.claim] = label = f"({len(self.labels) + 1})"
            self.passages.append(Passage(label, passage(self._statement(source.claim), argument)))
        return (self.labels[source.claim],)

    def _statement(self, claim: Claim) -> Sentence:
        same = (claim.variables, claim.hypotheses) == (self.claim.variables, self.claim.hypotheses)
        return _stated(claim, () if same else _conditions(claim), inline_or_shown(tidy(claim.chain)))
