"""A sum whose terms are convex or concave in a bounded entry lies on one side of the sum of their chords."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from workbench.claims import INFINITY, Claim, Link, Node, RealVariable, link, substitute
from workbench.prover.kernel.cases import Case
from workbench.prover.kernel.differentiation import depends
from workbench.prover.kernel.field import ATOM
from workbench.prover.kernel.polynomials import Polynomial, Quotient, Unproved, unknowns
from workbench.prover.kernel.steps import Use
from workbench.prover.kernel.sums import as_sum
from workbench.prover.kernel.terms import signed_sum
from workbench.prover.tactics.abstraction import Abstraction
from workbench.prover.tactics.candidates import cite, subgoal
from workbench.prover.tactics.forms import factorised, finite, in_general, monomials, product, real_claim
from workbench.prover.tactics.pieces import solved
from workbench.prover.tactics.quantities import atoms, is_mass
from workbench.prover.tactics.samples import is_refuted, samples
from workbench.reals import GREATER, LESS
from workbench.theories import OVER_SYMBOLS


def chords(claim: Claim) -> Iterator[list[Use]]:
    """For each chord whose sum needs no new quantity, the inequalities for one symbol that are to be summed."""
    own = atoms(claim.chain.sides)
    summands = [parts[1] for atom in own.values() if (parts := as_sum(atom)) and parts[0] is OVER_SYMBOLS]
    for summand in summands:
        names = Abstraction(claim, [summand])
        frame, term = names.frame, names(summand)
        entries = [real for real in frame.reals if names.values[real.name].vector]
        back = {real: names.values[real.name] for real in frame.reals}
        for entry in (each for each in entries if depends(term, each)):
            with suppress(Unproved):
                low, high = _ends(frame, entry)
                line, vectors = in_general(frame, partial(_line, term, entry, low, high, entries))
                needed = atoms(OVER_SYMBOLS.of(substitute(each, back)) for each in vectors)
                if atoms([OVER_SYMBOLS.of(summand)]).keys().isdisjoint(needed) and all(
                    key in own or is_mass(atom) or not as_sum(atom) for key, atom in needed.items()
                ):
                    goals = _goals(names, term, line)
                    goals += _ranges(names, entry, low, high, vectors) if goals else []
                    if goals:
                        yield [cite(subgoal(goal), OVER_SYMBOLS.over, names.values) for goal in goals]


def _ends(frame: Claim, entry: RealVariable) -> tuple[Node, Node]:
    """Those that the hypotheses give it, or else those of its range."""

    def read(case: Case) -> dict[int, Node]:
        ends = {GREATER: entry.low, LESS: entry.high}
        (index,) = unknowns(finite(case, entry).top)
        for given in (each for hypothesis in frame.hypotheses for each in hypothesis.links):
            found = solved(case, finite(case, given.lhs - given.rhs).top, index)
            if found and found[1] in ends and given.rel_op not in ("==", "!="):
                ends[GREATER if found[1] & given.accepted else LESS] = found[0]
        return ends

    ends = in_general(frame, read)
    if ends[GREATER] == -INFINITY or ends[LESS] == INFINITY:
        raise Unproved(f"{entry} is not bounded")
    return ends[GREATER], ends[LESS]


def _line(
    term: Node, entry: Node, low: Node, high: Node, entries: list[RealVariable], case: Case
) -> tuple[Node, list[Node]]:
    """The chord, as a sum of single numbers times products of entries, and those products."""
    at_low, at_high = (substitute(term, {entry: end}) for end in (low, high))
    chord = finite(case, ((high - entry) * at_low + (entry - low) * at_high) / (high - low))

    def fixed(polynomial: Polynomial) -> set[int]:
        return {
            i for i in unknowns(polynomial) if not any(depends(case.unknowns[i].node, e) for e in entries)
        }

    varying = set(unknowns(chord.top)) - fixed(chord.top)
    if fixed(chord.bottom) != set(unknowns(chord.bottom)) or any(
        case.unknowns[i].kind != ATOM for i in varying
    ):
        raise Unproved("the chord is no polynomial in the entries")
    parts = [
        (case.formula(m), Quotient.of(c, chord.bottom)) for m, c in monomials(chord.top, fixed(chord.top))
    ]
    scaled = ((*factorised(case, scale), vector) for vector, scale in parts)
    line = signed_sum((direction, product([size, vector])) for direction, size, vector in scaled)
    return line, [vector for vector, _ in parts if vector.rational is None]


def _goals(names: Abstraction, term: Node, line: Node) -> list[Claim]:
    """The term against its chord. Where the two ends can meet, there is a second goal for that case."""
    given = [each for hypothesis in names.frame.hypotheses for each in hypothesis.links]
    divisor = in_general(names.frame, lambda case: case.formula(finite(case, line).bottom))
    meet = samples(names.frame).refute(link(divisor, "!=", 0))
    for relation in ("<=", ">="):
        apart = real_claim(
            link(term, relation, line), [*given, *[link(divisor, "!=", 0)] * meet], names.frame.reals
        )
        if not is_refuted(apart):
            level = real_claim(link(term, relation, 0), [*given, link(divisor, "==", 0)], names.frame.reals)
            return [apart, level] if meet and not is_refuted(level) else [apart]
    return []


def _ranges(names: Abstraction, entry: Node, low: Node, high: Node, vectors: list[Node]) -> list[Claim]:
    """A weighted mean of the entry lies between the ends too."""
    bounds: list[Link] = []
    for vector in (each for each in vectors if each != entry and depends(each, entry)):
        at_low, at_high = (substitute(vector, {entry: end}) for end in (low, high))
        bounds += [vector <= at_high] if low.rational == 0 else [at_low <= vector, vector <= at_high]
    return [goal for goal in map(names.claim, bounds) if not is_refuted(goal)]
