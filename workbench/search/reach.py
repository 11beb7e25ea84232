"""What a search covered, for its report."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from workbench.search import tuning
from workbench.settings import Instance
from workbench.wording import plural

if TYPE_CHECKING:
    from workbench.search.tasks import Outcome


@dataclass
class Reach:
    candidates: int = 0
    depth: float = 0.0
    sizes: set[tuple[int, ...]] = field(default_factory=set)
    extremes: dict[int, Instance] = field(default_factory=dict)
    """For each of the leading measures of size, the outline of the instance that went furthest in it."""

    def add(self, outcome: Outcome) -> None:
        self.candidates += outcome.meter.candidates
        if outcome.find:
            self.depth = min(self.depth, outcome.find.depth)
            self._note(outcome.find.instance.outline())
        if outcome.reached:
            self._note(outcome.reached)

    def merge(self, other: Reach) -> None:
        self.candidates += other.candidates
        self.depth = min(self.depth, other.depth)
        self.sizes |= other.sizes
        for outline in other.extremes.values():
            self._note(outline)

    def _note(self, outline: Instance) -> None:
        size = outline.size()
        self.sizes.add(size)
        for measure, extent in enumerate(size[: tuning.LEADING_MEASURES]):
            if measure not in self.extremes or extent > self.extremes[measure].size()[measure]:
                self.extremes[measure] = outline

    def sentence(self) -> str:
        parts = [f"{plural(self.candidates, 'candidate')} scored"]
        largest = dict.fromkeys(each.summary() for each in self.extremes.values() if each != Instance())
        if largest:
            listed = " and ".join(f"({each})" if len(largest) > 1 else each for each in largest)
            parts.append(f"in {plural(len(self.sizes), 'structure')}, as large as {listed}")
        if decades := math.floor(-self.depth / math.log(10)):
            parts.append(f"at scales down to 1e-{decades}")
        return ", ".join(parts)
