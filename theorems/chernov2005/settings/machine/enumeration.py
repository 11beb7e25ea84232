"""Running every program up to a length. Programs that reach the same state are merged."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from theorems.chernov2005.settings.machine.instructions import COPY_RUN, EDITS, HALT, REPEAT, State, moves
from workbench.plugin.settings import LimitError, checkpoint

DEFAULT_BITS = 18
MOST_LISTED_BITS = 24
"""The limit where every program is run, with no string to aim at."""
MOST_STEPS = 500_000
_OPENING = 24
"""Few programs that repeat forever agree in this many symbols."""

Program = tuple[str, ...]
"""The code of each instruction."""


def length_of(program: Program) -> int:
    return sum(map(len, program))


def _start(condition: str, marked: bool) -> State:
    return "", condition, 0, marked


def shortest_program(string: str, condition: str, marked: bool, bits: int) -> Program | None:
    """A shortest program that prints the string and halts. Only programs that stay on the string are run."""
    room = bits - len(HALT)
    waiting: list[list[tuple[State, Program]]] = [[] for _ in range(room + 1)]
    if waiting:
        waiting[0].append((_start(condition, marked), ()))
    seen: set[State] = set()
    steps = 0
    for used, layer in enumerate(waiting):
        checkpoint()
        for state, program in layer:
            if state[0] == string:
                return (*program, HALT)
            if state in seen:
                continue
            seen.add(state)
            for code, following in moves(state, room - used):
                steps += 1
                if following not in seen and string.startswith(following[0]):
                    waiting[used + len(code)].append((following, (*program, code)))
            if steps > MOST_STEPS:
                raise LimitError(
                    f"the search passes the limit of {MOST_STEPS:,} steps; "
                    f"programs of up to {used + len(HALT)} bits would fit"
                )
    return None


@lru_cache(maxsize=1024)
def shortest_lengths(condition: str, marked: bool, bits: int) -> dict[str, int]:
    """For each output of a halting program, the length of the shortest."""
    return shortest_given_any([condition], marked, bits)


def shortest_given_any(conditions: Iterable[str], marked: bool, bits: int) -> dict[str, int]:
    """The same, where a program may have any of these conditions."""
    room = bits - len(HALT)
    # For each number of bits used, the outputs so far, grouped by the rest of the state.
    layers: list[defaultdict[State, set[str]]] = [defaultdict(set) for _ in range(room + 1)]
    for condition in conditions if layers else ():
        layers[0][_start(condition, marked)].add("")
    seen: defaultdict[State, set[str]] = defaultdict(set)
    lengths: dict[str, int] = {}
    for used, layer in enumerate(layers):
        checkpoint()
        for state, outputs in layer.items():
            outputs -= seen[state]
            seen[state] |= outputs
            lengths |= dict.fromkeys(outputs.difference(lengths), used + len(HALT))
            for code, (copied, unread, position, is_marked) in moves(state, room - used) if outputs else ():
                # Most programs have no room left to copy from the condition, or nothing left of it.
                may_copy = unread and room - used - len(code) >= len(COPY_RUN)
                following = ("", unread, position, is_marked) if may_copy else _start("", False)
                edit = EDITS.get(code) or f"{{}}{copied}".format
                layers[used + len(code)][following].update(map(edit, outputs))
    return lengths


def halting_counts(bits: int) -> dict[int, int]:
    """How many programs of each length halt on the empty condition. No instruction then depends on the output."""
    costs = [len(code) for code, _ in moves(_start("", True), bits)]
    counts = [1]
    for used in range(1, bits + 1):
        counts.append(sum(counts[used - cost] for cost in costs if cost <= used))
    return {used + len(HALT): count for used, count in enumerate(counts) if used + len(HALT) <= bits}


class Printing(NamedTuple):
    """Programs that run on the empty condition, and whose last instruction prints something."""

    before: str
    after: str | None
    """The output, or None where `before` is repeated forever."""
    weight: int
    """Their total weight, in units of 2^-bits."""
    shortest: Program

    def starts_with(self, string: str) -> bool:
        if self.after is None:
            return string.startswith(self.before) and string.startswith(string[len(self.before) :])
        return self.after.startswith(string)


def printings(bits: int, goal: str | None = None) -> Iterator[Printing]:
    """With a goal, only programs whose output was a shorter prefix of it before the last instruction."""
    counts: list[Counter[State]] = [Counter() for _ in range(bits + 1)]
    counts[0][_start("", True)] = 1
    best: dict[State, Program] = {_start("", True): ()}
    for used, layer in enumerate(counts):
        checkpoint()
        room = bits - used
        for state, count in layer.items():
            before = state[0]
            if before and len(REPEAT) <= room:
                yield Printing(before, None, count << (room - len(REPEAT)), (*best[state], REPEAT))
            for code, following in moves(state, room):
                program, after = (*best[state], code), following[0]
                if after != before:
                    yield Printing(before, after, count << (room - len(code)), program)
                if goal is None or (goal.startswith(after) and goal != after):
                    counts[used + len(code)][following] += count
                    best[following] = min(best.get(following, program), program, key=length_of)


class Monotone(NamedTuple):
    """The programs whose last instruction first makes the output start with a string."""

    weight: Fraction
    shortest: Program | None


def monotone(string: str, bits: int) -> Monotone:
    """For one string. Only programs that stay on it are run, so `bits` can be large."""
    if not string:
        return Monotone(Fraction(1), ())
    found = [each for each in printings(bits, string) if each.starts_with(string)]
    shortest = min((each.shortest for each in found), key=length_of, default=None)
    return Monotone(Fraction(sum(each.weight for each in found), 2**bits), shortest)


class MonotoneTable:
    """M and Km of every string, from one run of all the programs. Weights are in units of 2^-bits."""

    def __init__(self, bits: int) -> None:
        self.finite_weights = Counter({"": 2**bits})
        """For each string, the weight of the programs that print it without repeating forever."""
        self._finite_lengths: dict[str, float] = {"": 0}
        self._endless: defaultdict[str, list[Printing]] = defaultdict(list)
        """The programs that repeat forever, by the first symbols of their output."""
        for each in printings(bits):
            if each.after is None:
                opening = each.before * _OPENING
                for end in range(min(len(each.before) + 1, _OPENING), _OPENING + 1):
                    self._endless[opening[:end]].append(each)
                continue
            length = length_of(each.shortest)
            for end in range(len(each.before), len(each.after)):
                string = each.after[: end + 1]
                self.finite_weights[string] += each.weight
                self._finite_lengths[string] = min(length, self._finite_lengths.get(string, length))

    def repeating(self, string: str) -> list[Printing]:
        """The programs that print the string by repeating a shorter one forever."""
        alike = self._endless.get(string[:_OPENING], [])
        if len(string) < _OPENING:
            return alike
        return [each for each in alike if len(each.before) < len(string) and each.starts_with(string)]

    def weight(self, string: str) -> int:
        weight = self.finite_weights.get(string, 0)
        if string[:_OPENING] in self._endless:
            weight += sum(each.weight for each in self.repeating(string))
        return weight

    def shortest_length(self, string: str) -> float:
        """Km: a whole number, or infinity."""
        endless = (length_of(each.shortest) for each in self.repeating(string))
        return min([self._finite_lengths.get(string, math.inf), *endless])


monotone_table = lru_cache(maxsize=32)(MonotoneTable)
