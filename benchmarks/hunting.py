"""The search beside two baselines: claims refuted, time to a shrunk witness, and its size.

python benchmarks/hunting.py                       18 standard claims, three methods, three seeds, 10 s each
python benchmarks/hunting.py --claims fresh        claims of the same kinds made by shaving and swapping
python benchmarks/hunting.py --claims arrays       claims about whole numbers, arrays and algorithms
python benchmarks/hunting.py --seeds 10 --methods workbench --kinds deep wide --verbose
"""

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

from hunting_baselines import evolution, plain_hypothesis
from hunting_claims import CLAIMS

from workbench.check import Reading
from workbench.claims import Claim
from workbench.language import parse_claim
from workbench.search import Effort, hunt

Method = Callable[[Claim, float, int], Reading | None]


@dataclass(frozen=True)
class Run:
    kind: str
    seed: int
    seconds: float
    witness: Reading | None

    @property
    def digits(self) -> int:
        """Of the witness's largest denominator."""
        assert self.witness is not None
        return len(str(self.witness.instance.largest_denominator()))


def summary(method: str, kind: str, runs: list[Run]) -> str:
    found = [run for run in runs if run.witness]
    seconds, digits = [run.seconds for run in found], [run.digits for run in found]
    figures = (
        [f"{statistics.median(seconds):.2f}", f"{max(seconds):.2f}", f"{statistics.median(digits):g}"]
        if found
        else ["-"] * 3
    )
    return "| " + " | ".join([method, kind, f"{len(found)}/{len(runs)}", *figures]) + " |"


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    methods = ["workbench", "hypothesis", "evolution"]
    parser.add_argument("--claims", choices=list(CLAIMS), default="standard")
    parser.add_argument(
        "--kinds", nargs="+", choices=[kind for kinds in CLAIMS.values() for kind in kinds], metavar="KIND"
    )
    parser.add_argument(
        "--methods", nargs="+", choices=methods, help="the baselines take standard claims only"
    )
    parser.add_argument("--seeds", type=int, default=3, help="how many, from 0")
    parser.add_argument("--budget", type=float, default=10.0, help="seconds for each claim")
    parser.add_argument("--examples", type=int, help="a count in place of the clock, for the search")
    parser.add_argument("--jobs", type=int, help="for the search; with 1, times are CPU seconds")
    parser.add_argument("--verbose", action="store_true", help="a line for each run")
    chosen = parser.parse_args()
    chosen.methods = chosen.methods or (methods if chosen.claims == "standard" else methods[:1])
    if chosen.claims != "standard" and chosen.methods != methods[:1]:
        parser.error("the baselines take standard claims only")
    return chosen


def main() -> None:
    chosen = options()

    def search(claim: Claim, budget: float, seed: int) -> Reading | None:
        return hunt(claim, Effort(budget, chosen.examples, seed, chosen.jobs)).witness

    methods: dict[str, Method] = {"workbench": search, "hypothesis": plain_hypothesis, "evolution": evolution}
    claims = CLAIMS[chosen.claims]
    clock = time.process_time if chosen.jobs == 1 else time.perf_counter
    claims = {kind: texts for kind, texts in claims.items() if kind in (chosen.kinds or claims)}
    lines = ["| method | kind | refuted | median s | longest s | median digits |", "|---" * 6 + "|"]
    notes = []
    for method in chosen.methods:
        runs = []
        for kind, text, seed in (
            (k, text, s) for k in claims for text in claims[k] for s in range(chosen.seeds)
        ):
            claim, start = parse_claim(text, setting="prediction"), clock()
            witness = methods[method](claim, chosen.budget, seed)
            runs.append(run := Run(kind, seed, clock() - start, witness))
            if chosen.verbose or (method == "workbench" and not witness):
                size = (
                    f"{witness.instance.outline().summary()}; {run.digits} digits"
                    if witness
                    else "not refuted"
                )
                print(f"{method}, seed {seed}, {run.seconds:.2f} s: {text}: {size}", flush=True)
        lines += [summary(method, kind, [run for run in runs if run.kind == kind]) for kind in claims]
        lines.append(summary(method, "all", runs))
        clean = chosen.seeds - len({run.seed for run in runs if not run.witness})
        rate = sum(run.witness is not None for run in runs) / sum(run.seconds for run in runs)
        notes.append(f"{method}: every claim on {clean} of {chosen.seeds} seeds; {rate:.2f} refuted a second")
    print(*lines, "", *notes, sep="\n")


if __name__ == "__main__":
    main()
