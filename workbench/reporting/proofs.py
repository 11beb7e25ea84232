"""Proofs in a report. Where there are several, the library's lemmas are printed once, each with its own proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from workbench.check import Proof
from workbench.check.sentences import LibraryLemma, Part, Passage, Prose, Ranging, Sentence, Shown, lines
from workbench.claims import Claim
from workbench.prover import lemma_text
from workbench.reporting.document import (
    Block,
    Display,
    Inline,
    Item,
    Line,
    Math,
    Paragraph,
    Reference,
    Sign,
    Text,
    bold,
    italic,
    joined,
    math,
)
from workbench.reporting.prose import prose
from workbench.reporting.statements import clauses, display


@dataclass
class CitedLemma:
    number: str
    title: str
    statement: Claim
    passages: Sequence[Passage]
    rests_on: Sequence[CitedLemma]
    cited_in: list[str] = field(default_factory=list)


class Proofs:
    def __init__(self, proofs: Mapping[str, Sequence[Proof]]) -> None:
        """`proofs` is by the number of the entry."""
        alone = sum(map(bool, proofs.values())) == 1
        self._passages = {
            entry: {proof.claim: proof.passages(alone=alone) for proof in own}
            for entry, own in proofs.items()
        }
        self.lemmas: dict[str, CitedLemma] = {}
        """By name, each after those that it rests on."""
        for entry, own in self._passages.items():
            for lemma in self._lemmas_in([each for passages in own.values() for each in passages]):
                lemma.cited_in.append(entry)

    def _lemmas_in(self, passages: Sequence[Passage]) -> list[CitedLemma]:
        parts = (part for each in passages for part in each.text)
        names = dict.fromkeys(part.name for part in parts if isinstance(part, LibraryLemma))
        for name in names:
            if name not in self.lemmas:
                title, statement, own = lemma_text(name)
                rests_on = self._lemmas_in(own)
                self.lemmas[name] = CitedLemma(f"L{len(self.lemmas) + 1}", title, statement, own, rests_on)
        return [self.lemmas[name] for name in names]

    def proof(self, entry: str, proof: Proof, part: str) -> Iterator[Block]:
        """`part` completes the heading, as in " of link 2"."""
        heading = bold(f"Proof{part}.")
        first = next(number for number, own in self._passages.items() if proof.claim in own)
        if first != entry:
            yield Paragraph([heading, " As in ", Reference(f"entry-{first}", first), "."])
            return
        opening, *rest = self._blocks(self._passages[entry][proof.claim], proof.claim.setting)
        if isinstance(opening, Paragraph):
            yield Paragraph([heading, " ", *opening.text], "ragged")
        else:
            yield from (Paragraph([heading], "lead"), opening)
        yield from rest

    def lemma_blocks(self) -> Iterator[Block]:
        for lemma in self.lemmas.values():
            conditions = clauses(lemma.statement)
            title = [italic(*prose(lemma.title)), ", " * bool(conditions), *conditions, "."]
            yield Item(lemma.number, title, lemma.number)
            yield display(lemma.statement.chain)
            for block in self._blocks(lemma.passages, lemma.statement.setting):
                yield Item("", block.text) if isinstance(block, Paragraph) else block

    def _blocks(self, passages: Sequence[Passage], setting: str) -> Iterator[Block]:
        def reference(name: str) -> Inline:
            return Reference(self.lemmas[name].number, self.lemmas[name].number)

        for each in passages:
            for place, line in enumerate(set_lines(each.text, setting, reference)):
                if isinstance(line, Math):
                    yield Display([Line(line)])
                else:
                    yield Item("" if place else each.label, line) if each.label else Paragraph(line, "ragged")


def set_lines(
    sentence: Sentence, setting: str, reference: Callable[[str], Inline] = str
) -> Iterator[Text | Math]:
    """Runs of text, and the formulas that are displayed between them."""

    def inlines(part: Part) -> Text:
        match part:
            case str():
                return [part]
            case Prose():
                return prose(part.text, setting)
            case LibraryLemma():
                return [reference(part.name)]
            case Ranging():
                return joined([math(Ranging(group))] for group in part.groups)
        return [math(part.formula if isinstance(part, Shown) else part)]

    for line in lines(sentence):
        if isinstance(shown := line[0], Shown):
            yield Math((shown.formula, *map(Sign, str(line[1]))))
        else:
            yield [inline for part in line for inline in inlines(part)]
