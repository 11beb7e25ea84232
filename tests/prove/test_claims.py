"""True claims are proved, and their false neighbours are not."""

import tomllib
import tracemalloc

import pytest
import tomli_w

from tests.prove.solver_problems import solver_problems
from workbench.check import refutation
from workbench.language import parse_claim
from workbench.prover import prove, replay
from workbench.prover.replaying import examine

PQ = "for p, q in distributions: "
PQR = "for p, q, r in distributions: "
BITS = "-x*log2(x) - (1 - x)*log2(1 - x)"

PREDICTION = [
    "S <= V <= D <= b",
    "H <= D",
    "0 <= E_xi - E_mu <= sqrt(2*Q*S) <= sqrt(2*(E_xi + E_mu)*S) <= S + sqrt(4*E_mu*S + S^2) <= 2*S + 2*sqrt(E_mu*S)",
    "0 <= L_xi - L_mu <= D + sqrt(4*L_mu*D + D^2) <= 2*D + 2*sqrt(L_mu*D)",
    "e_xi - e_mu <= sqrt(2*s)",
    "l_xi - l_mu <= sqrt(2*d)",
    "E_mu >= E_xi - 2*sqrt(E_xi*S)",
    "E_xi <= 2*E_mu + 9/4*b",
    "sqrt(L_xi) - sqrt(L_mu) <= sqrt(2*H)",
    "L_xi - L_mu <= sqrt(2*n*D)",
    "for c in (0, inf): L_xi <= (1 + c)*L_mu + (2 + 1/c)*b",
    "E_xi <= 2*b given E_mu == 0",
    "E_xi <= log2(1/w) given E_mu == 0",
    "E_xi - E_mu <= 1.41421357*sqrt(Q*S)",
    "L_xi <= L_rho + 2*b + 2*sqrt(L_rho*b)",
    "P_xi > 0 given P_mu > 0 and n > 2*(p_Delta/(P_mu/n))^2*b",
    "for xi in semimeasures: max(S, V, H, total((l_xi - l_mu)^2/2)) <= D",
    "for mu in measures: L_xi - L_mu <= D + sqrt(4*L_mu*D + D^2)",
    "for a, q in (0, inf): E_xi - E_mu <= a*Q + q*S given 2*a*q >= 1",
    "let S = H; S <= D",
    "total(sum((sqrt(mu) - sqrt(xi))^2)) <= b",
    "total(max(abs(mu - xi))^2) <= b/2",
    "total((sqrt(seen(xi)/seen(mu)) - 1)^2) <= b",
    "total(sqrt(h)) <= sqrt(n*D)",
    "for c in (0, inf): prob(path(s) >= c) <= b/c",
    "expect(exp(path(h)/2)) <= 1/sqrt(w)",
    "path(s) <= path(d)",
    "E_xi <= 10 given E_mu <= 2 and w >= 1/4",
    "S <= 0.8146*b given E_mu == 0",
]
DISTRIBUTIONS = [
    PQ + "TV(p, q) <= sqrt(KL(p, q)/2)",
    PQ + "TV(p, q) <= sqrt(1 - exp(-KL(p, q))) <= 1 - exp(-KL(p, q))/2",
    PQ + "hellinger2(p, q) <= -2*ln(sum(sqrt(p*q))) <= KL(p, q)",
    PQR + "sqrt(JS(p, r)) <= sqrt(JS(p, q)) + sqrt(JS(q, r))",
    PQ + "2*TV(p, q)^2 + 4/9*TV(p, q)^4 <= KL(p, q)",
    PQ + "KL(p, q) + KL(q, p) >= 4*hellinger2(p, q)",
    PQ + "entropy(p) <= -sum(p*ln(q))",
    PQ + "sum(p*q)^2 <= sum(p^2)*sum(q^2)",
    PQ + "sum(min(p, q)) >= exp(-KL(p, q))/2",
    PQ + "KL(p, q) <= 10*sqdist(p, q) given min(q) >= 1/10",
    PQR + "abs(sum(p*r) - sum(q*r)) <= TV(p, q)",
    PQR + "sqrt(sqdist(p, r)) <= sqrt(sqdist(p, q)) + sqrt(sqdist(q, r))",
    "for p in distributions: entropy(p) <= 2*ln(sum(sqrt(p)))",
    "for p, q in distributions, t in (0, 1): KL(p, t*p + (1 - t)*q) <= (1 - t)*KL(p, q)",
]
REALS = [
    "for x in reals: cosh(x) <= exp(x^2/2)",
    "for x in [0, inf): erfc(x) <= exp(-x^2)",
    "for x in (0, inf): 1 - Phi(x) <= exp(-x^2/2)/(x*sqrt(2*pi))",
    "for x in reals: cos(x) >= 1 - x^2/2",
    "for x, y in reals: erf(x) <= erf(y) given x <= y",
    "for x in [0, 1.59]: exp(-x) <= 1 - x/2",
    "for x in [-1/2, inf): x - x^2 <= ln(1 + x)",
    "for x in [0, inf): x*ln(x) >= -exp(-1)",
    "for x in reals: (exp(x) + exp(-x))/2 <= exp(x^2/2)",
    "for x in (0, inf): (1 + 1/x)^(x + 1/2) > exp(1)",
    f"for x in [0, 1]: 4*x*(1 - x) <= {BITS} <= 2*sqrt(x*(1 - x))",
    "for x in (0, inf): sqrt(x) <= (x - 1)/ln(x) given x != 1",
    "for x in reals, y in (0, inf): x*y <= exp(x) + y*ln(y) - y",
    "for x, y in (0, inf), t in [0, 1]: x^t*y^(1 - t) <= t*x + (1 - t)*y",
    "for x, y in [0, 1]: exp(x*y) + ln(1 + x + y) <= 3.9",
    "for x in [0, 10]: floor(x) <= x < floor(x) + 1",
]
FALSE = [
    # Each sharp lemma, with its constant shaved by 1%.
    "S <= 0.99*V",
    "V <= 0.99*D",
    "S <= 0.99*D",
    "D <= 0.99*b",
    "E_xi - E_mu <= 0.99*sqrt(2*Q*S)",
    "e_xi - e_mu <= 0.99*sqrt(2*s)",
    "l_xi - l_mu <= 0.99*sqrt(2*d)",
    "(L_xi - L_mu)^2 <= 1.98*(L_xi + L_mu)*D",
    "L_xi - L_mu <= 0.99*sqrt(2*n*D)",
    "sqrt(L_xi) - sqrt(L_mu) <= 0.99*sqrt(2*H)",
    "E_xi <= 0.99*log2(1/w) given E_mu == 0",
    "Q <= 0.99*(E_xi + E_mu)",
    PQ + "2.02*TV(p, q)^2 <= KL(p, q)",
    PQ + "JS(p, q) <= 0.99*ln(2)*TV(p, q)",
    PQ + "KL(p, q) <= 0.99*ln(1 + chi2(p, q))",
    "for p in distributions: entropy(p) <= 0.99*ln(N)",
    # Outside a lemma's range.
    "for xi in semimeasures: S <= V",
    "for mu in semimeasures: V <= D",
    "for mu in measures: D < inf",
    # Under a familiar name, at one point, or strictly.
    "let D = S; H <= D",
    "for b in [0, 1]: D <= b",
    "s <= S",
    "path(d) <= b",
    "S < b",
    # Undefined somewhere.
    "D/D <= 1",
    PQ + "chi2(p, q) - KL(p, q) >= 0",
    PQ + "sum((p - q)^2/q) >= 0",
    "for x in [-1, 1]: sqrt(x) >= 0",
    "for x in (0, inf): sqrt(x) <= (x - 1)/ln(x)",
    # Found false by a search.
    "L_xi - L_mu <= 1000*(S + sqrt(L_mu*S))",
    "L_xi - L_mu <= V + sqrt(4*L_mu*V + V^2)",
    "L_xi - L_mu <= D + sqrt(3.99*L_mu*D + D^2)",
    "E_xi - E_mu <= 6*b",
    "E_xi - E_mu <= 2*S + 20",
    "V <= 0.99999*D",
    "V <= 5*S",
    "D <= 10^9*V",
    "S <= 0.95*b",
    PQR + "KL(p, r) <= KL(p, q) + KL(q, r)",
    PQ + "entropy(q) <= entropy(p) + KL(p, q)",
    PQ + "2*TV(p, q)^2 + 4/3*TV(p, q)^4 <= KL(p, q)",
    f"for x in [0, 1]: {BITS} <= (4*x*(1 - x))^(3/4)",
    "for x in [0, 1.6]: exp(-x) <= 1 - x/2",
    "for x in (0, inf): ln(x) < x - 1",
    "for x in (0, inf): ln(x) <= x/2.7182819",
]


@pytest.mark.parametrize("text", PREDICTION + DISTRIBUTIONS + REALS)
def test_a_true_claim_is_proved_and_its_certificate_replays(text, cvc5_refutes):
    claim = parse_claim(text, setting="prediction")
    attempt = prove(claim, 300)
    assert attempt.proof, attempt.links
    assert [each.claim for each in attempt.links] == [claim.only(i) for i in range(len(claim.links))]
    again, conclusions = examine(tomllib.loads(tomli_w.dumps(attempt.proof.certificate)))
    assert (again.claim, again.steps) == (claim, attempt.proof.steps)
    obligations = list(solver_problems(conclusions))
    assert ("z3" in again.trusts) == bool(obligations)
    assert all(map(cvc5_refutes, obligations))


@pytest.mark.parametrize("text", FALSE)
def test_a_false_claim_is_not_proved(text):
    attempt = prove(parse_claim(text, setting="prediction"), 300)
    assert attempt.proof is None
    assert "out of time" not in attempt.links[0]


def test_each_link_of_a_chain_has_its_own_result():
    first, second = (attempt := prove(parse_claim("H <= D <= S"), 300)).links
    assert str(first.claim) == "H <= D"
    assert "does not follow from the lemmas" in second
    assert attempt.proof is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("D/D <= 1", "undefined"),
        ("for x in [0, 1]: x <= x^2", "fail at a point"),
        ("total(mix(KL(nu, xi))) <= ln(M)", "no lemma about mix"),
        ("in parametric: 0 <= D", "no lemma about the setting"),
    ],
)
def test_a_refusal_says_why(text, words):
    assert words in prove(parse_claim(text, setting="prediction"), 300).links[0]


def test_a_proof_names_only_the_lemmas_that_it_uses():
    proof = prove(parse_claim("L_xi <= 2*L_mu + 3*b"), 300).proof
    assert sorted(step.title for step in proof.steps[:-1]) == ["Dominance", "Loss bound"]
    assert (proof.steps[-1].uses, proof.steps[-1].statement) == ((1, 2), proof.claim)
    assert proof.trusts == "kernel"


def test_a_plain_lemma_is_preferred_to_a_strong_one():
    proof = prove(parse_claim("L_xi - L_mu <= 2*D + 2*sqrt(L_mu*D)"), 300).proof
    assert [step.title for step in proof.steps[:-1]] == ["Relative entropy is not negative", "Loss bound"]


def test_the_convergence_theorem_needs_no_solver():
    proof = prove(parse_claim("S <= V <= D <= b"), 300).proof
    assert proof.trusts == replay(proof.certificate).trusts == "kernel"


def test_a_proof_by_subdivision_names_the_float_functions_that_it_trusts():
    def trusts(claim):
        step = {"claim": claim, "rule": "subdivision", "boxes": 99}
        return replay({"format": 1, "claim": claim, "proof": [step]}).trusts

    assert trusts("for x in [0, 1]: sqrt(x) - x^2 <= 2") == "kernel"
    assert trusts("for x in [0, 1]: exp(x) <= 3") == "kernel and numpy's log and exp"
    assert trusts("for x in [0, 1]: x^(1/3) <= 3") == "kernel and numpy's log and exp"


@pytest.mark.parametrize(
    "text",
    [
        "for e, pi in [0, 1]: e + pi <= 1.9",
        "for x in [0, 1]: (x - 1/3)^2 >= 10^-12",
        PQ + "KL(p, q) <= TV(p, q)",
        "for c in [1, 2]: l_xi <= c*l_mu given n >= 2",
        "l_xi <= l_rho",
    ],
)
def test_a_failing_point_that_the_prover_sees_is_an_exact_counterexample(text):
    claim = parse_claim(text)
    assert any(refutation(claim, instance) for instance in prove(claim, 300).suspects)


def test_many_variables_take_little_memory():
    names = [f"x{k}" for k in range(80)]
    claim = parse_claim(
        f"for {', '.join(names)} in [0, 1]: {' + '.join(f'{x}*(1 - {x})' for x in names)} <= 21"
    )
    tracemalloc.start()
    try:
        (reason,) = prove(claim, 300).links
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "at most 40 quantities" in reason
    assert peak < 50e6
