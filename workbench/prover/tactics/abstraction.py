"""From a claim about sums to one about a single symbol or a single step."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from workbench import theories
from workbench.claims import (
    INFINITY,
    Chain,
    Claim,
    Link,
    Node,
    RealVariable,
    as_node,
    on_sides,
    sides_of,
    substitute,
)
from workbench.prover.elaboration import scope_of
from workbench.prover.kernel.cases import kinds
from workbench.prover.kernel.fragment import conditions, entrywise, everywhere, is_measure, theory_of
from workbench.prover.kernel.scope import extreme_facts
from workbench.prover.kernel.sums import as_sum
from workbench.prover.tactics.forms import real_claim
from workbench.prover.tactics.quantities import atoms, is_real_vector, replaced
from workbench.prover.tactics.samples import is_refuted, samples
from workbench.reals import LESS

_ALL_REALS = -INFINITY, INFINITY, "()"


class Abstraction:
    """Reals in place of the atoms of some expressions: entries of vectors, and single numbers."""

    def __init__(self, claim: Claim, nodes: Sequence[Node]) -> None:
        self._claim, self._reals = claim, dict[str, RealVariable]()
        self.values: dict[str, Node] = {}
        """What each real stands for."""
        own, chosen = dict(atoms(nodes)), list[Link]()
        for each in self._known(list(own.values())) * 2:
            if each not in chosen and not own.keys().isdisjoint(atoms(each.args)):
                chosen.append(each)
                own |= atoms(each.args)
        for key, atom in sorted(own.items(), key=lambda item: not item[1].vector):
            stems = "yzuv" if atom.vector else [atom.name] if isinstance(atom, RealVariable) else "kjm"
            names = (f"{stem}_{i}" if i else stem for i in range(len(own) + 1) for stem in stems)
            name = next(name for name in names if name not in self.values)
            self.values[name], self._reals[key] = atom, RealVariable(name, *self._range(atom))
        bare = Claim(Chain(as_node(0) <= 0), (), tuple(self._reals.values()))
        self._hypotheses = [each for each in map(self.link, chosen) if each not in bare.conditions]
        self.frame = replace(bare, hypotheses=tuple(map(Chain, self._hypotheses)))

    def _known(self, own: list[Node]) -> list[Link]:
        """What can be said of one symbol without a sum."""
        given = list(dict.fromkeys([*everywhere(self._claim), *conditions(self._claim)]))
        # An extreme that only a hypothesis mentions need not be named: it bounds each entry.
        given = [part for each in given for part in (_of_entries(each, own) or [each])]
        mentioned = [*own, *atoms(sides_of(given)).values()]
        known = [fact.link for fact in extreme_facts([atom for atom in mentioned if not as_sum(atom)])]
        facts = (fact for each in theory_of(self._claim).entry_facts.values() for fact in each)
        known += [f for f in facts if any(atom in own and not atom.vector for atom in atoms(f.args).values())]
        return [each for each in (*known, *given) if not any(map(_spans_points, atoms(each.args).values()))]

    def _range(self, atom: Node) -> tuple[object, object, str]:
        if isinstance(atom, RealVariable):
            return _ALL_REALS if atoms([atom.low, atom.high]) else (atom.low, atom.high, atom.brackets)
        if is_real_vector(atom):
            ends = atom.range.element
            return _ALL_REALS if atoms(ends.nodes) else (ends.low, ends.high, ends.brackets)
        if atom.vector or (atom.operands and not as_sum(atom) and is_measure(atom.operands[0])):
            return 0, 1, "[]"
        if atom.operands:
            return self._multiplier_range(atom)
        if not (limits := theory_of(self._claim).ranges.get(atom)):
            return _ALL_REALS
        top, bracket = (limits[1][1], "]") if len(limits) > 1 else (INFINITY, ")")
        return limits[0][1], top, ("(" if limits[0][0] == ">" else "[") + bracket

    def _multiplier_range(self, atom: Node) -> tuple[object, object, str]:
        """A guess from the samples. The step that cites the multiplier has to confirm it."""
        values = samples(self._claim).values(atom)
        values = values[np.isfinite(values)]
        if not len(values):
            known = atom in theories.hints(self._claim.setting).non_negative
            signed = not known and kinds(scope_of(self._claim), atom) & LESS
            return _ALL_REALS if signed else (0, INFINITY, "()")
        if values.min() < -1e-9:
            return _ALL_REALS
        top = next((top for top in (1, 2) if values.max() <= top + 1e-9), None)
        return (0, INFINITY, "()") if top is None else (0, top, "(]")

    def __call__(self, node: Node) -> Node:
        return replaced(node, self._reals)

    def link(self, each: Link) -> Link:
        return on_sides(each, self)

    def claim(self, goal: Link) -> Claim:
        return real_claim(goal, self._hypotheses, self.frame.reals)


def _of_entries(given: Link, own: list[Node]) -> list[Link]:
    extremes = [atom for atom in atoms(given.args).values() if atom.operands and not as_sum(atom)]
    return [] if any(atom in own for atom in extremes) else entrywise(given)


def _spans_points(atom: Node) -> bool:
    return as_sum(atom) is not None or (bool(atom.operands) and not atom.operands[0].vector)


def widened(goal: Claim, multipliers: Sequence[str]) -> Claim:
    """The goal for the widest range of these multipliers that the samples allow: it leaves less to confirm."""
    return next((each for each in _wider(goal, multipliers) if not is_refuted(each)), goal)


def _wider(goal: Claim, multipliers: Sequence[str]) -> Iterator[Claim]:
    reals = [real for real in goal.reals if real.name in multipliers and real.low.rational == 0]
    for unbounded, bracket in ((True, "["), (False, "["), (True, "(")) if reals else ():
        ranges = {
            real: RealVariable(
                real.name,
                0,
                *((INFINITY, bracket + ")") if unbounded else (real.high, bracket + real.brackets[1])),
            )
            for real in reals
        }
        yield replace(
            goal,
            chain=substitute(goal.chain, ranges),
            hypotheses=tuple(substitute(each, ranges) for each in goal.hypotheses),
            variables=tuple(ranges.get(variable, variable) for variable in goal.variables),
        )
