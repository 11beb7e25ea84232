"""The evaluator and the kernel on seeded random input, judged by a second evaluator in plain Python."""

import json
import random
import re
from contextlib import suppress
from fractions import Fraction

import pytest

from tests.faults.expressions import ARRAYS, RANDOM, Writer
from tests.faults.oracle import Point, Rounded, Unsure, as_instance, failing_point, sample
from workbench.check import check
from workbench.claims import Chain, valuation
from workbench.errors import InputError
from workbench.language import parse_claim
from workbench.prover import prove, replay
from workbench.prover.elaboration import ELABORATOR
from workbench.prover.kernel.moments import RealModel
from workbench.prover.kernel.obligations import Obligations
from workbench.prover.kernel.polynomials import Unproved
from workbench.prover.kernel.scope import Scope
from workbench.settings import Instance

TRUE_CLAIMS = [
    "for n in 1..inf, a in [0, 1]^n: 1 - sum(a) <= prod(1 - a)",
    "for n in 1..inf, a in reals^n: a[1] <= a[n] given all(a[t] <= a[t + 1] for t in 1..n - 1)",
    "let x[0] = 2; let x[t] = x[t - 1]/2; for n in 1..inf: x[n] <= 1",
    "for n in 0..inf, k in 0..n: 2*floor(k/2) + 1 <= n given k < n",
    "for X, Y in variables(reals): H(X) <= H(X + Y) given independent(X, Y)",
    "for X, Y in variables(reals): E((X - Y)^2) == 2*Var(X) given iid(X, Y)",
]
ALTERATIONS = {
    "<=": "<",
    r"\b1\b": "0",
    r"\b2\b": "3",
    r"\+ 1": "+ 2",
    " - ": " + ",
    r" \+ ": "*",
    r"\[0": "[-1",
    "floor": "ceil",
    "iid": "independent",
    r"\bY\)": "X)",
    r" given .*\)": "",
}


def points(claim, chance, count):
    for _ in range(count):
        with suppress(Unsure):
            if (point := sample(claim, chance)).meets(claim):
                yield point


@pytest.mark.parametrize("variables", [ARRAYS, RANDOM], ids=["arrays", "random variables"])
def test_the_checker_finds_the_oracles_value(variables, monkeypatch):
    # Short sums then cross from one piece to the next, as long ones do.
    monkeypatch.setattr(valuation, "_PIECE_CELLS", 1)
    agreed = 0
    for seed in range(30):
        writer = Writer(chance := random.Random(seed))
        lets, make = (writer.lets(), writer.total) if variables == ARRAYS else ("", writer.statistic)
        claim = parse_claim(f"{lets}for {variables}, c in reals: {make(2)} == c")
        for point in points(claim, chance, 3):
            with suppress(Unsure):
                value = point.value(claim.chain.sides[0])
                point.values["c"] = Fraction(0 if isinstance(value, float) else value)
                if not isinstance(value, Rounded):
                    (tally,) = check(claim, Instance.read(as_instance(claim, point)))
                    expected = value == point.values["c"], value != value
                    assert (bool(tally.holds), bool(tally.undefined)) == expected, (claim, point)
                    agreed += 1
    assert agreed > 30


def test_what_the_kernel_takes_from_moments_is_true():
    checked = 0
    for seed, given in enumerate(["iid(X, Y)", "independent(X, Z)", "markov(X, Y, Z)", "X > 0"] * 2):
        writer = Writer(chance := random.Random(seed))
        claim = parse_claim(f"for {RANDOM}: {' <= '.join(writer.moment(2) for _ in range(3))} given {given}")
        model, equations = RealModel(claim, Obligations(Scope.of(claim, ELABORATOR), 0)), []
        for side in claim.chain.sides:
            with suppress(Unproved):
                equations.append((side, model.real(side)))
        for point in points(claim, chance, 6):
            with suppress(Unsure):
                reals = Point(point.values | {x.name: point.value(own) for x, own in model.meanings.items()})
                for side, real in equations:
                    left, right = point.value(side), reals.value(real)
                    assert left == right or left != left or abs(left - right) < 1e-40, (claim, side, point)
                    checked += 1
                for fact in model.facts_about(model.meanings):
                    with suppress(Unsure):
                        assert reals.holds(Chain(fact.link)), (claim, model.back(fact.link), point)
    assert checked > 20


@pytest.mark.parametrize("text", TRUE_CLAIMS)
def test_a_certificate_that_is_altered_with_its_claim_proves_no_false_one(text):
    written = json.dumps(prove(parse_claim(text), float("inf"), thorough=False).proof.certificate)
    claim, false = json.loads(written)["claim"], 0
    for pattern, new in ALTERATIONS.items():
        for found in re.finditer(pattern, claim):
            altered = claim[: found.start()] + new + claim[found.end() :]
            before, after = claim[: found.start()][-3:], claim[found.end() :][:2]
            steps = written.replace(claim, "@").replace(before + found[0] + after, before + new + after)
            try:
                point = failing_point(parse_claim(altered), random.Random(0), 25)
            except InputError:
                continue
            if point:
                false += 1
                with pytest.raises(InputError):
                    replay(json.loads(steps.replace("@", altered)))
    assert false
