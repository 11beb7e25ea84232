import copy
import pickle
from fractions import Fraction

import pytest
import sympy

from workbench import (
    InputError,
    always,
    chain,
    claim,
    declare,
    distributions,
    equal,
    every,
    function,
    real,
    verify,
)
from workbench.language import vectors
from workbench.language.prediction import D, E_mu, L_mu, L_xi, S, a, s
from workbench.language.vectors import KL, sqrt


def test_python_and_text_give_the_same_claim():
    p, q = distributions("p q")
    t = real("t", "(0, 1)")
    J = function("J", lambda u, v: KL(u, v) + KL(v, u))
    assert claim(t * J(p, q) >= Fraction(-1, 3)) == claim(
        "let J(u, v) = KL(u, v) + KL(v, u); for p, q in distributions, t in (0, 1): t*J(p, q) >= -1/3"
    )
    assert claim(
        chain(0, S, "<", D), given=[equal(E_mu, 0), always(a <= 1)], over="xi in semimeasures"
    ) == claim("for xi in semimeasures: 0 <= S < D given E_mu == 0 and always(a <= 1)")


def test_a_link_is_a_sympy_inequality_that_sympy_never_rewrites():
    link = L_xi - L_mu + D / D <= sqrt(D) ** 2 + 0
    assert isinstance(link, sympy.LessThan)
    assert str(pickle.loads(pickle.dumps(link))) == "L_xi - L_mu + D/D <= sqrt(D)^2 + 0"
    assert str(link.subs(D, S)) == "L_xi - L_mu + S/S <= sqrt(S)^2 + 0"
    assert sympy.latex(link) == link.latex()


def test_a_plain_symbol_is_the_users_own_variable_and_its_assumptions_are_its_range():
    x, own = sympy.symbols("x L_xi")
    built = claim(sympy.log(1 + x) / x <= own - sympy.sqrt(x), over="x in (0, 1)")
    assert built == claim("for x in (0, 1), L_xi in reals: ln(1 + x)/x <= L_xi - sqrt(x)")
    d, k = sympy.Symbol("d", negative=True), sympy.Symbol("k", integer=True, nonnegative=True)
    assert claim(d + 1 < k) == claim("for d in (-inf, 0), k in 0..inf: 1 + d < k")
    assert str(claim(sympy.Symbol("z", nonzero=True) >= 1)) == "for z in reals: z >= 1 given z != 0"


def test_an_assumption_survives_a_wider_declaration():
    x = sympy.Symbol("x", positive=True)
    assert str(claim(x >= 1, over="x in [-1, 2]")) == "for x in [-1, 2]: x >= 1 given 0 < x"
    assert str(claim(x >= 1, over="x in (0, 2]")) == "for x in (0, 2]: x >= 1"


def test_sympys_sums_products_and_arrays():
    n, k = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("k", integer=True)
    terms = sympy.IndexedBase("a", shape=(n,), positive=True)
    built = claim(sympy.Sum(terms[k], (k, 1, n)) <= sympy.Product(terms[k] + 1, (k, 1, n)))
    assert built == claim(
        "for n in 1..inf, a in (0, inf)^n: sum(a[k] for k in 1..n) <= prod(1 + a[k] for k in 1..n)"
    )
    with pytest.raises(InputError, match=r"may leave 1\.\.n"):
        claim(sympy.Sum(terms[k], (k, 0, n - 1)) >= 1)
    # At n = 1 sympy gives this sum the value -2, where an empty one is 0.
    with pytest.raises(InputError, match="not empty"):
        claim(sympy.Sum(k, (k, 3, n)) >= 1)


def test_sympys_implications_and_harmonic_numbers():
    x, n = sympy.Symbol("x"), sympy.Symbol("n", integer=True, positive=True)
    built = claim(sympy.Implies((x > 0) & (x < 1), sympy.tan(x) >= x - 1))
    assert built == claim("for x in reals: sin(x)/cos(x) >= x - 1 given x > 0 and x < 1")
    # The harmonic numbers less ln(n) are 1 and 0.807 at n = 1 and 2, and Euler's constant is 0.577.
    excess = sympy.harmonic(n) - sympy.log(n) - sympy.EulerGamma
    assert verify(chain(excess, Fraction(23, 100)), on={"integers": {"n": 2}}).verdict == "holds"
    assert verify(chain(excess, Fraction(22, 100)), on={"integers": {"n": 2}}).verdict == "refuted"


def test_arrays_sums_and_hypotheses_from_python():
    n, x = declare("n in 1..inf, x in [0, 1]^n")
    running = vectors.sum(lambda t: vectors.sum(lambda s: x[s], 1, t) / t, 1, n)
    assert claim(running <= n, given=every(lambda t: x[t + 1] <= x[t], 1, n - 1)) == claim(
        "for n in 1..inf, x in [0, 1]^n: sum(sum(x[s] for s in 1..t)/t for t in 1..n) <= n "
        "given all(x[t + 1] <= x[t] for t in 1..n - 1)"
    )


def test_an_inner_index_of_the_same_name_does_not_capture_an_outer_one():
    (n,) = declare("n in 1..inf")

    def row(outer):
        return vectors.sum(lambda k: k * outer, 1, n)

    assert str(vectors.sum(lambda k: row(k), 1, n)) == "sum(sum(k_1*k for k_1 in 1..n) for k in 1..n)"


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda: S <= 0.5 * D, "Fraction"),
        (lambda: claim(sympy.Symbol("S") <= 0.5), "Fraction"),
        (lambda: claim(S <= D, given=E_mu == 0), "equal"),
        (lambda: claim(sympy.Integer(1) <= 2), "as text"),
        (lambda: claim(sympy.zeta(sympy.Symbol("S")) <= 1), "no zeta"),
        (lambda: claim(sympy.Function("floor")(sympy.Symbol("x")) <= 1), "no floor"),
        (lambda: claim(sympy.Symbol("k", even=True) >= 1), "assumed even"),
        (lambda: claim(sympy.Symbol("x + 1") >= 1), "rename the symbol"),
        (lambda: claim(sympy.Symbol("x") >= sympy.Symbol("x", positive=True)), "both named x"),
        (lambda: claim(S <= sympy.Symbol("S")), "two things|rename"),
        (lambda: claim(real("s", "[0, 1]") <= s), "two things"),
    ],
)
def test_what_would_be_misread_is_refused_with_the_fix(build, words):
    with pytest.raises(InputError, match=words):
        build()


def test_pythons_chained_comparison_is_not_silently_halved():
    with pytest.raises(TypeError, match="chain"):
        claim(0 <= S <= D)


def test_equal_nodes_are_one_object_however_they_are_made():
    text = "let x[1] = 0; let x[t + 1] = x[t] + g[t]; for n in 1..9, g in reals^n: sum(x[t]^2 for t in 1..n) >= 0"
    side = claim(text).chain.sides[0]
    for other in (claim(text).chain.sides[0], pickle.loads(pickle.dumps(side)), copy.deepcopy(side)):
        assert other is side
    assert (S + D).subs(D, L_mu) is S + L_mu
    assert len({S + D, D + S, S - D, real("t", "(0, 1)"), real("t", "(0, 1]")}) == 5
