"""The lemma library. A lemma is a certificate, which the kernel checks in each process that cites it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from workbench import theories
from workbench.claims import VECTORS, Claim
from workbench.errors import InputError
from workbench.files import Table, read_table
from workbench.proved import ProvedClaim
from workbench.prover.certificates import read_claim, read_step
from workbench.prover.elaboration import ELABORATOR
from workbench.prover.kernel.steps import Inference
from workbench.prover.kernel.theorems import axiom, derive, states
from workbench.work import remembered

_NOT_OF_THE_STEP = ("about", "before", "known_as", "evident")


class LibraryEntry(NamedTuple):
    setting: str
    statement: str
    about: str
    steps: tuple[Table, ...] = ()
    """Its certificate. An axiom has none."""
    known_as: str = ""
    """The name by which a printed proof cites it, with no proof, if it is classical."""
    evident: bool = False
    """Whether `about` is all the proof that a reader needs."""


@cache
def entries(*installed: str) -> Mapping[str, LibraryEntry]:
    """By name: the axioms, then the lemmas, starting with those that hold in every setting.

    The axioms of these installed settings come last.
    """
    if installed:
        return {**entries(), **{name: x for name, x in _axioms(installed).items() if name not in entries()}}
    settings = sorted(theories.SETTINGS, key=lambda setting: setting != VECTORS)
    found = _axioms(settings)
    for setting in settings:
        for path in theories.lemma_files(setting):
            for name, table in read_table(path).items():
                last = {key: value for key, value in table.items() if key not in _NOT_OF_THE_STEP}
                steps = (*table.get("before", ()), last)
                found[name] = LibraryEntry(
                    setting,
                    table["claim"],
                    table["about"],
                    steps,
                    table.get("known_as", ""),
                    table.get("evident", False),
                )
    return found


def _axioms(settings: Iterable[str]) -> dict[str, LibraryEntry]:
    return {
        name: LibraryEntry(setting, *each)
        for setting in settings
        for name, each in theories.theory(setting).axioms.items()
    }


def entry_named(name: str) -> LibraryEntry:
    if entry := entries().get(name) or entries(*theories.owners(name)).get(name):
        return entry
    raise InputError(f"the library has no lemma {name!r}")


def entry_of(step: Inference) -> LibraryEntry | None:
    return entry_named(step.name) if step.name else None


@cache
def lemma(name: str) -> Inference:
    """An axiom or a lemma, to be cited. Its proof is not read until a certificate rests on it."""
    return Inference(read_claim(entry_named(name).statement), None, name=name)


@cache
def lemma_proof(name: str) -> Inference:
    """The last step of a lemma's certificate, or the axiom itself."""
    steps = _read_steps(entry_named(name).steps)
    return steps[-1] if steps else lemma(name)


@remembered
def _lemma_theorem(name: str) -> ProvedClaim:
    entry = entry_named(name)
    return theorem_of(lemma_proof(name), {}) if entry.steps else axiom(entry.setting, name)


def stating(claim: Claim, steps: Iterable[Inference]) -> Inference:
    for step in steps:
        if states(step.claim, claim):
            return step
    raise InputError(f"the certificate is rejected: no step states {claim}")


def conclusions_of(certificate: Table) -> list[Inference]:
    """The step that states each link, in a certificate that has been checked."""
    claim, steps = read_claim(certificate["claim"]), _read_steps(certificate["proof"])
    return [stating(claim.only(index), steps) for index in range(len(claim.links))]


def _read_steps(tables: Iterable[Table]) -> list[Inference]:
    steps: list[Inference] = []
    for table in tables:
        steps.append(read_step(table, steps, lemma))
    return steps


def theorem_of(step: Inference, known: dict[Inference, ProvedClaim]) -> ProvedClaim:
    """Have the kernel derive a step and all under it. `known` gathers the steps that it has derived."""
    if step.name:
        return _lemma_theorem(step.name)
    if step not in known:
        known[step] = derive(step, [theorem_of(use.source, known) for use in step.uses], ELABORATOR)
    return known[step]
