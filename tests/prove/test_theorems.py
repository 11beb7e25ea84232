"""Only the kernel makes a theorem, and it declines what it does not understand."""

import math
import pickle
import random
from dataclasses import FrozenInstanceError, dataclass, replace

import pytest

from tests.prove.steps import accepts, use
from workbench.check import Proof
from workbench.claims import Chain
from workbench.language import parse_claim
from workbench.proved import ProvedClaim
from workbench.prover import prove
from workbench.prover.elaboration import ELABORATOR, Elaborator
from workbench.prover.kernel.polynomials import RING, Unproved
from workbench.prover.kernel.rules import RULES, Algebra
from workbench.prover.kernel.scope import LowerBound
from workbench.prover.kernel.signs import DISCRIMINANT, EXPAND, FACTOR, STURM, SignMove
from workbench.prover.kernel.steps import Inference, Rule, Use
from workbench.prover.kernel.theorems import conjoin, derive
from workbench.prover.wording.rules import WORDING

TRUE, FALSE = (parse_claim(f"for x in [0, 2]: x^2 <= {bound} given x <= 1") for bound in ("x", "x/2"))


@pytest.fixture(scope="module")
def proof():
    return prove(TRUE, math.inf).proof


def test_a_theorem_cannot_be_made_or_changed(proof):
    for forge in (
        lambda: ProvedClaim(FALSE, frozenset()),
        lambda: replace(proof.theorem, claim=FALSE),
        lambda: type("Forged", (ProvedClaim,), {}),
        lambda: replace(proof, claim=FALSE),
        lambda: replace(proof, claim=replace(TRUE, hypotheses=())),
        lambda: Proof.by_evaluation(FALSE),
    ):
        with pytest.raises(TypeError):
            forge()
    with pytest.raises(FrozenInstanceError):
        proof.theorem.claim = FALSE


def test_a_proof_survives_pickling(proof):
    assert pickle.loads(pickle.dumps(proof)) == proof


def test_a_step_needs_the_theorem_of_each_claim_that_it_cites(proof):
    step = Inference(FALSE, Algebra(), (Use(FALSE, Inference(FALSE, None), FALSE.variables),))
    for cited in ([], [proof.theorem]):
        with pytest.raises(Unproved, match="has not been proved"):
            derive(step, cited, ELABORATOR)


def test_a_chain_needs_each_link_under_its_own_hypotheses(proof):
    assert conjoin(parse_claim("let u = y^2; for y in [0, 2]: u <= y given y <= 1"), [proof.theorem])
    longer = replace(TRUE, chain=Chain(TRUE.links[0], TRUE.reals[0] <= 0))
    for claim in (FALSE, longer, replace(TRUE, hypotheses=())):
        with pytest.raises(Unproved):
            conjoin(claim, [proof.theorem])


def test_a_rule_from_outside_the_kernel_is_refused():
    @dataclass(frozen=True)
    class Anything(Rule):
        name = "algebra"

        def check(self, step, obligations):
            pass

    with pytest.raises(Unproved, match="none of the kernel's rules"):
        derive(Inference(FALSE, Anything()), [], ELABORATOR)


def test_each_rule_has_its_wording():
    assert set(WORDING) == set(RULES.values())


class RandomGuide(Elaborator):
    """It leaves cases out, and offers moves at random."""

    def __init__(self, seed):
        self.chance = random.Random(seed)

    def split(self, case, value, signs):
        polynomial, groups = super().split(case, value, signs)
        return polynomial, self.chance.sample(groups, 1)

    def exclude(self, case, polynomial, signs):
        pick, unknowns = self.chance.choice, list(case.unknowns) or [0]
        facts = [(index, pick(unknowns)) for index in range(len(case.constraints)) if pick([0, 0, 1])]
        move = SignMove(pick([EXPAND, DISCRIMINANT, STURM, FACTOR]), pick(unknowns))
        moves = dict.fromkeys(map(str, (polynomial, -polynomial)), move)
        terms = [RING.from_dict(dict([term])) for term in polynomial.terms()] or [polynomial]
        return [
            LowerBound(direction, pick([[], facts]), moves, pick([[], [direction * pick(terms)]]))
            for direction in (1, -1, 0)
        ]


@pytest.mark.parametrize(
    "text",
    [
        "for x in reals: abs(x) <= x",
        "for x in reals: x^2 - 3*x + 1 >= 0",
        "for x in [0, 1]: 1/x < inf",
        "for x, y in reals: x <= 1 given x <= y and y <= x + 2",
        "for x, y in reals: x^2 + 3*x*y + y^2 >= 0",
        "for x, y in reals: y <= x given y^2 <= x^2",
        "for x in [0, inf), y in reals: y < sqrt(x) given y^2 <= x",
    ],
)
def test_no_guide_leads_the_kernel_to_a_false_claim(text):
    for seed in range(15):
        with pytest.raises(Unproved):
            derive(Inference(parse_claim(text), Algebra()), [], RandomGuide(seed))


@pytest.mark.parametrize(
    "text",
    [
        "for x in [0, inf), y in reals: y <= sqrt(x) given y^2 <= x",
        "for x, y in [0, inf): sqrt(x + y) <= sqrt(x) + sqrt(y)",
        "for x, y in [0, inf): sqrt(x) + sqrt(y) <= sqrt(2*(x + y))",
        "for x, y, s in [0, inf): sqrt(2*(x + y)*s) <= s + sqrt(4*y*s + s^2) given (x - y)^2 <= 2*(x + y)*s",
    ],
)
def test_squaring_takes_roots_out_with_no_solver(text):
    assert not derive(Inference(parse_claim(text), Algebra()), [], ELABORATOR).trusts


ARRAYS = "for n in 1..9, u, v in [0, 1]^n, x in [0, 1]: "


@pytest.mark.parametrize(
    "claim",
    [
        ARRAYS + "sum(u + 1) == sum(u) + N",
        ARRAYS + "u[1] == u[n]",
        ARRAYS + "sum(u) == prod(u)",
        "for n in 1..9, x in [0, 1]: sum(x for k in 1..n) == prod(x for k in 1..n)",
        "for x in [0, 1]: all(k*x <= 1 for k in 1..2)",
        "let y[0] = 1; let y[t] = 2*y[t - 1]; for x in [0, 1]: x*y[1] == x*y[2]",
        "for p in distributions(3), x in [0, 1]: sum(p + 1) == 1 + N",
        "for p in distributions, x in [0, 1]: prod(p) >= 1/100",
        "for x in [0, 9]: binomial(x, 2) <= 1",
    ],
)
def test_every_rule_declines_what_the_kernel_does_not_understand(claim):
    assert not accepts(claim, solver=True)
    assert not accepts(claim, rule="derivative", variable="x", start="0")
    assert not accepts(claim, rule="limit", variable="x", end="inf")
    assert not accepts(claim, rule="subdivision", boxes=9)
    assert "has no method for" in prove(parse_claim(claim, setting="prediction"), math.inf).links[0]


def test_a_hypothesis_is_dropped_from_a_goal_but_never_from_a_cited_claim():
    given = "for x in [0, 1]: x^2 <= x given sum(x for k in 1..2) <= 1"
    assert accepts(given)
    assert not accepts("for x in [0, 1]: x^2 <= x", {"claim": given}, uses=[use(1)])


def test_a_listed_variable_takes_its_own_values_and_no_other():
    listed = "for y in {-1, 1}: y^2 == 1"
    assert accepts(listed)
    assert not accepts("for y in {-1, 0, 1}: y^2 == 1")
    assert not accepts("for y in [-1, 1]: y^2 == 1", {"claim": listed}, uses=[use(1)], solver=True)


@pytest.mark.parametrize(
    ("text", "proved"),
    [
        ("for n in 1..inf, k in 1..n: ln(k) <= n - 1", True),
        ("for n in 0..inf: ln(n + 1) <= n - 1", False),
        (ARRAYS + "x^2 <= x given sum(u) <= x and u <= v", True),
        (ARRAYS + "x <= 1/2 given sum(u) <= x", False),
        ("for n in 1..9, x in [0, sum(1/k for k in 1..n)]: x >= 0", True),
        ("for n in 1..9, x in [0, sum(1/k for k in 1..n)]: x <= 1", False),
        ("for p, q in distributions: TV(p, q) <= 1 given p <= 2*q", True),
    ],
)
def test_whole_numbers_are_read_as_reals_and_arrays_are_left_out(text, proved):
    assert bool(prove(parse_claim(text), math.inf).proof) == proved
