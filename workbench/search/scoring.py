"""Scores of candidates. A positive score proposes a violation; only the checker confirms one.

From the top: asinh of an objective, which is within +-700; then candidates that miss a hypothesis, by how far; then
those at which nothing is defined.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Literal

import numpy as np

from workbench.claims import VECTORS, Claim, Link, Node, Valuation
from workbench.domains import WholeDomain
from workbench.errors import InputError, LimitError, Undecided
from workbench.reals import Arithmetic, Array, Balls, Floats
from workbench.search import costs, tuning
from workbench.search.conditions import conditions, is_equation, near, shortfall
from workbench.search.confirming import Confirmer
from workbench.search.noise import NoisyFloats
from workbench.search.space import Patterns, Space, deepest
from workbench.search.wide_floats import WideFloats, widened
from workbench.settings import Batch, Instance, Sheet

BLANK, UNMET, BARRED, UNDEFINED = -700.0, -1000.0, -2000.0, -3000.0
"""The scores of a point that shows no way to go, of one that barely misses a hypothesis, of one whose structure
barely misses one such as n == 1, and of no point."""

_FLOATS, _WIDE = Floats(), WideFloats()
_CLEARANCE = 1e-9
"""The share by which a gradient step keeps inside a hypothesis, so that rounding does not leave it."""

# Once glibc has freed one large block, it keeps freed memory for reuse. Until then it hands the arrays of each batch
# back to the system, and the page faults take a tenth of a search's time. This block is never written to.
np.empty(8 * 2**20, np.uint8)

Mode = Literal["climbing", "plain", "touching", "audit"]
"""How boundaries are scored. "climbing" takes every hypothesis strictly. The others pass what may be exactly on a
boundary: "plain" is for plain fractions, "touching" seeks equal sides, and "audit" is for a rescoring with noise."""


def distance(score: float) -> float:
    """How far a score is from the next threshold above it. Progress is measured as a share of this."""
    return abs(score) if score > UNMET else (UNMET if score > BARRED else BARRED) - score


def _lines(values: Array, candidates: int) -> Array:
    """[entry and point, candidate]"""
    return np.broadcast_to(values, (*values.shape[:-1], candidates)).reshape(-1, candidates)


def _may_overflow(claim: Claim) -> bool:
    """Whether it has a part that can grow or shrink exponentially with a whole number."""
    return not claim.random_variables and any(
        head in ("exp", "factorial", "gamma", "binomial", "prod")
        or (head == "pow" and node.operands[1].rational is None)
        for node in claim.nodes
        for head in [getattr(node, "head", "")]
    )


class Scorer:
    """Scores the candidates of one space, through one of a goal's objectives, and charges the work to the meter.

    The space is that of `template`, less the `held` variables. A `precise` scorer uses balls in place of floats.
    """

    def __init__(
        self,
        confirmer: Confirmer,
        template: Instance,
        objective: int,
        chance: np.random.Generator,
        precise: bool = False,
        *,
        patterns: Patterns | None = None,
        held: Iterable[str] = (),
        space: Space | None = None,
    ) -> None:
        goal = self.goal = confirmer.goal
        self.confirmer, self.meter = confirmer, confirmer.meter
        self.objective, self.chance, self.precise = objective, chance, precise
        self.space = space or goal.space(template, held, patterns)
        self.meter.spend(costs.ARRAY_ENTRY * sum(slot.count for slot in self.space.slots if slot.count > 1))
        self.depth = tuning.PRECISE_DEPTH if precise else tuning.FLOAT_DEPTH
        self.trusts_infinity = True
        self._conditions = conditions(goal, self.space, goal.absorbed(objective))
        parts = ((each.lhs, each.rhs) for each in self._conditions)
        self._expressions = (
            *goal.sides,
            goal.objectives[objective],
            *(side for pair in parts for side in pair),
        )
        self._widens = (
            template.world.setting == VECTORS and bool(template.integers) and _may_overflow(goal.claim)
        )
        self._discrete = (
            bool(template.arrays)
            and not template.world.blocks()
            and not any(slot.element.continuous for slot in self.space.slots)
        )
        """Whether its entries come from a list, so that ties are meant, and noise would only break them."""
        self._structural: set[Link] = set()
        self._batch = cache(template.world.batch)
        self.batched = not precise and self._batch(self._expressions) is not None
        if self.batched and self._conditions:
            self._structural = self._unmoved()
        self.equations = [
            each for each in self._conditions if is_equation(each) and each not in self._structural
        ]

    @property
    def start(self) -> Array:
        """The template as a population of one, no deeper than `depth`."""
        return self.space.normalised(self.space.origin, self.depth)

    def _unmoved(self) -> set[Link]:
        """The conditions that do not vary within a batch, and so are about the structure."""
        unmoved = set(self._conditions)
        for sheet in self._batched(self._expressions, np.tile(self.space.origin, 2), _FLOATS):
            widths = [value.shape[-1] for value in sheet.values[3:]]
            unmoved -= {
                each for place, each in enumerate(self._conditions) if 2 in widths[2 * place : 2 * place + 2]
            }
        return unmoved

    @cached_property
    def price(self) -> costs.Price:
        """The price of a batch, from a count of the operations in one evaluation."""
        space, template = self.space, self.space.template
        self.meter.spend(costs.checking(self.goal.claim, template) / 2)
        if self.batched and any(node.has_arrays for node in self._expressions):
            return self._price_with_sums()
        counter = costs.Counted()
        if self.batched:
            list(self._batched(self._expressions, space.origin, counter))
            return counter.batch(self.goal.claim, template)
        self.score_of(template, counter)
        return counter.single(template, self.precise)

    def _price_with_sums(self) -> costs.Price:
        """At the largest whole numbers that a batch can hold. Candidates may share the terms of a sum."""
        logits = self.space.origin.copy()
        wholes = [slot for slot in self.space.numbers if isinstance(slot.element, WholeDomain)]
        for slot in wholes:
            slot.put(logits, np.array(tuning.FLOAT_DEPTH))
        counters = [costs.Counted() for _ in range(1 + bool(wholes))]
        for copies, counter in enumerate(counters, len(counters)):
            list(self._batched(self._expressions, np.tile(logits, copies), counter))
        price = costs.with_sums(counters, self.space.entries, self.space.template.entries())
        self.meter.spend(len(counters) * price(1))
        return price

    def scores(self, logits: Array, mode: Mode = "climbing") -> Array:
        """In the mode "touching", positive only where the sides may be equal, and are not both zero."""
        return self._scores(logits, _FLOATS, mode)

    def audited(self, logits: Array, scores: Array) -> Array:
        """The scores, less what may be due to rounding."""
        if self.precise or not scores.size or self._discrete:
            return scores
        if not self.batched:
            return np.minimum(scores, self._scores(logits, Balls(192), "plain"))
        copies = tuning.AUDIT_COPIES if scores.max() > 0 and len(scores) < tuning.FEW_AUDITED else 2
        again = self._scores(np.tile(logits, copies), NoisyFloats(self.chance), "audit").reshape(copies, -1)
        doubt = np.abs(again - scores).max(axis=0)
        mostly_noise = doubt > tuning.NOISE_FLOOR + np.abs(scores) / tuning.NOISE_PART
        return np.where(scores > BLANK, np.where(mostly_noise, BLANK, scores - 2 * doubt), scores)

    def residuals(self, logits: Array) -> Array:
        """[equation, candidate]: left less right. Only for a batched scorer."""
        self.meter.spend(self.price(logits.shape[1]))
        (sheet,) = self._batched(tuple(each.lhs - each.rhs for each in self.equations), logits, _FLOATS)
        return np.array([np.broadcast_to(value[0, 0], logits.shape[1]) for value in sheet.values])

    def _scores(self, logits: Array, arithmetic: Arithmetic, mode: Mode) -> Array:
        count = logits.shape[1]
        self.meter.spend(self.price(count), 0 if mode == "audit" else count)
        if self.batched:
            sheets = self._batched(self._expressions, logits, arithmetic)
            if self._widens:
                return self._with_overflows_rescored(list(sheets), logits, mode)
            return np.broadcast_to(self._best(sheets, arithmetic, mode), count).copy()
        if self.precise:
            arithmetic = Balls(256 + 64 * math.ceil(-deepest(logits) / 15))
        return np.array([self._single(column, arithmetic, mode) for column in logits.T])

    def _with_overflows_rescored(self, sheets: Sequence[Sheet], logits: Array, mode: Mode) -> Array:
        """The scores of a batch. Where floats seem to have overflowed for many, those are scored again."""
        count = logits.shape[1]
        scores = np.broadcast_to(self._best(sheets, _FLOATS, mode), count).copy()
        small, large = (_lines(side, count) for side in sheets[0].values[:2])
        lost = (~(np.isfinite(small) & np.isfinite(large)) | ((small == 0) & (large == 0))).any(axis=0)
        if lost.sum() > tuning.OVERFLOW_SHARE * count:
            self.meter.spend(costs.WIDE_FLOATS * self.price(int(lost.sum())))
            scores[lost] = self._best(self._batched(self._expressions, logits[:, lost], _WIDE), _WIDE, mode)
        return scores

    def _single(self, logits: Array, arithmetic: Arithmetic, mode: Mode) -> float:
        try:
            instance = self.space.instance(logits) if self.space.rows else self.space.template
        except LimitError:
            raise
        except InputError:
            return UNDEFINED
        return self.score_of(instance, arithmetic, mode)

    def score_of(self, instance: Instance, arithmetic: Arithmetic = _FLOATS, mode: Mode = "plain") -> float:
        """The score of any instance of the claim, also one of another space."""
        if instance.world.outside(self.goal.claim):
            return UNDEFINED
        try:
            return float(self._best(instance.sheets(self._expressions, arithmetic), arithmetic, mode)[0])
        except Undecided:
            return UNDEFINED

    def smooth_parts(self, logits: Array) -> tuple[Array, Array, Array, Array]:
        """For gradients: the scores; then as [line, candidate] the objective with no regard to the hypotheses, the
        room in each entry of each inequality among them, and the residual of each entry of each equation."""
        count = logits.shape[1]
        self.meter.spend(self.price(count), count)
        sheets = list(self._batched(self._expressions, logits, _FLOATS))
        best, rooms, residuals = np.full(count, np.nan), [np.empty((0, count))], [np.empty((0, count))]
        for sheet in sheets:
            _, _, objective, *sides = sheet.values
            best = np.fmax(best, np.fmax.reduce(_lines(np.arcsinh(objective), count), initial=np.nan))
            for condition, left, right in zip(self._conditions, sides[::2], sides[1::2], strict=True):
                if condition.rel_op == "==":
                    residuals.append(_lines(left - right, count))
                elif condition.rel_op != "!=":
                    room = left - right if condition.rel_op in (">", ">=") else right - left
                    rooms.append(_lines(room - _CLEARANCE * (np.abs(left) + np.abs(right)), count))
        scores = self._best(sheets, _FLOATS, "climbing")
        return scores, best[None].clip(BLANK, -BLANK), np.concatenate(rooms), np.concatenate(residuals)

    def _batched(
        self, expressions: tuple[Node, ...], logits: Array, arithmetic: Arithmetic
    ) -> Iterable[Sheet]:
        # Picking columns transposes the memory layout, on which some of numpy's loops are twenty times slower.
        space, logits = self.space, np.ascontiguousarray(logits)
        floats = _FLOATS if arithmetic is _WIDE else arithmetic
        blocks = space.blocks(logits, floats)

        def sheets(
            wanted: tuple[Node, ...], variables: dict[str, Array], numbers: Arithmetic
        ) -> Iterable[Sheet]:
            batch: Batch | None = self._batch(wanted)
            assert batch is not None
            return batch(blocks, Valuation(numbers, variables, space.template.world.symbols))

        def values(wanted: tuple[Node, ...], variables: dict[str, Array]) -> Sequence[Array]:
            (sheet,) = sheets(wanted, variables, floats)
            return sheet.values

        variables = space.variables(logits, floats, values)
        if arithmetic is _WIDE:
            variables = {name: widened(value) for name, value in variables.items()}
        return sheets(expressions, variables, arithmetic)

    def _best(self, sheets: Iterable[Sheet], arithmetic: Arithmetic, mode: Mode) -> Array:
        """[candidate]: the score of the best point."""
        best = np.full(1, UNDEFINED)
        for sheet in sheets:
            small, large, objective, *sides = (arithmetic.approximate(value) for value in sheet.values)
            if arithmetic is _WIDE:
                small, large = WideFloats.comparable(*sheet.values[:2])
                pairs = zip(sheet.values[3::2], sheet.values[4::2], strict=True)
                sides = [side for pair in pairs for side in WideFloats.comparable(*pair)]
            score = self._link_score(small, large, objective, mode).max(axis=0, initial=UNDEFINED)
            miss = barred = np.zeros(())
            for place, condition in enumerate(self._conditions):
                left, right = sides[2 * place : 2 * place + 2]
                if mode != "audit" or condition.lhs.levels or condition.rhs.levels:
                    own = shortfall(condition.rel_op, left, right, lenient=mode != "climbing")
                    if self.precise:
                        # The sides may be too small for floats to tell apart.
                        outcomes = arithmetic.compare(*sheet.values[3 + 2 * place : 5 + 2 * place])
                        own = np.where(outcomes | condition.accepted == condition.accepted, 0.0, own)
                    # A condition between arrays is missed by the mean over its entries.
                    entries = math.prod(own.shape[:-2])
                    own = own.reshape(entries, *own.shape[-2:]).sum(axis=0) / max(entries, 1)
                    miss = miss + own
                    barred = barred + own * (condition in self._structural)
            if self._conditions:
                score = np.where(barred > 0, BARRED - barred, np.where(miss > 0, UNMET - miss, score))
            best = np.maximum(best, score.max(axis=0, initial=UNDEFINED))
        return best

    def _link_score(self, small: Array, large: Array, objective: Array, mode: Mode) -> Array:
        if self.goal.link.rel_op == "!=":
            return np.where(np.isnan(small) | np.isnan(large), UNDEFINED, 1.0)
        score = np.clip(np.arcsinh(objective), BLANK, -BLANK)
        lost = np.isnan(score) | (score == 0)
        if lost.any():
            fails = small != large if self.goal.link.rel_op == "==" else small > large
            level = np.where((score == 0) & (small != 0), 0.0, BLANK)
            known = np.where(np.isnan(small) | np.isnan(large), UNDEFINED, np.where(fails, 1.0, level))
            score = np.where(lost, known, score)
        if not self.trusts_infinity:
            score = np.where(np.isinf(small) | np.isinf(large), BLANK, score)
        if mode == "touching":
            return np.where(near(small, large) & (small != 0) & np.isfinite(small), 1.0, np.minimum(score, 0))
        if mode == "plain" and self.goal.strict:
            return np.where(near(small, large), 1.0, score)
        return score
