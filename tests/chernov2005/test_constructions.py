"""The complexity setting against its definitions, written out with no shortcut."""

from fractions import Fraction
from itertools import product

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench
from theorems.chernov2005.settings.complexity.codes import integer_length, kraft_sum, log_below
from theorems.chernov2005.settings.complexity.programs import ProgramSet, ProgramTriple
from theorems.chernov2005.settings.complexity.world import Complexity
from workbench import Instance
from workbench.domains.sampling import probabilities

TWO = Fraction(2)


def worlds(declarations):
    return Complexity.strategy(workbench.claim(f"in complexity: for {declarations}: n >= 1"))


def prefixes(word):
    return [word[:end] for end in range(len(word) + 1)]


def words(length):
    return [each for size in range(length + 1) for each in product((0, 1), repeat=size)]


def prefix_free_sets(world, node=()):
    below = product(*(prefix_free_sets(world, child) for child in world.shape.children(node)))
    return [[node], *([z for part in parts for z in part] for parts in below)]


def nu_tilde(world, M, d, z):
    def in_S(mu, v):
        if world.sets == "ratio":
            return TWO**d * mu[v] < M[v]
        return TWO**-d * M[v] + sum(mu[other] for other in mu if len(other) == len(v) and other != v) > 1

    total = 0
    for source, mu in zip(world.sources, world.mus, strict=True):
        weights = [
            TWO ** -len(bits)
            for v in prefixes(z)
            for bits, condition in source.programs
            if in_S(mu.values, v) and condition in (prefixes(v) if "condition" in world.closure else [v])
        ]
        total += TWO**d * max(weights, default=0) * mu.values[z]
    return total


def nu(world, M, d, z):
    return max(nu_tilde(world, M, d, z), sum(nu(world, M, d, child) for child in world.shape.children(z)))


@given(worlds("M in length_mixtures, mu in semimeasures"))
def test_the_length_mixture_solves_its_equation(world):
    def psi(length, z):
        if len(z) <= length:
            return world.M[z]
        x = z[:length]
        coded = [
            (dict(source.lengths), mu.values) for source, mu in zip(world.sources, world.mus, strict=True)
        ]
        return world.M[x] * sum(TWO ** -K[x] * mu[z] / mu[x] for K, mu in coded if x in K and mu[x])

    for z in world.shape.nodes:
        mixed = sum(TWO**-size * psi(length, z) for length, size in world.length_code.items())
        assert world.M[z] == (world.M0[z] + mixed) / 2


@pytest.mark.parametrize("more", ["", ", S_d in ratio_sets", ", E in sets_without_R2x"])
@settings(max_examples=15)
@given(data=st.data())
def test_the_deficiency_mixture_is_the_least_fixed_point(more, data):
    world = data.draw(worlds("M in deficiency_mixtures, mu in semimeasures" + more))
    before, M = None, {z: value / 2 for z, value in world.M0.items()}
    while before != M:
        code = world.shift_code.items()
        before, M = M, {z: (world.M0[z] + sum(TWO**-k * nu(world, M, d, z) for d, k in code)) / 2 for z in M}
    assert world.M == M


@settings(max_examples=25)
@given(worlds("mu in semimeasures, E in sets_without_R1, E in sets_without_R3"))
def test_nu_at_the_root_is_the_largest_prefix_free_sum(world):
    for d in world.shift_code:
        tilde = {z: nu_tilde(world, world.M, d, z) for z in world.shape.nodes}
        assert world.envelopes[d].nu[()] == max(sum(map(tilde.get, each)) for each in prefix_free_sets(world))


BITS = ["".join(map(str, word)) for word in words(2)]


@settings(max_examples=300)
@given(
    st.lists(
        st.builds(ProgramTriple, st.sampled_from(BITS), st.sampled_from(words(2)), st.integers(0, 1)),
        max_size=4,
    ),
    st.sampled_from([("program", "condition"), ("program",), ("condition",), ()]),
)
def test_requirements_match_the_listed_closure(generators, closure):
    E = {
        (p, x, T)
        for bits, condition, T in generators
        for p in BITS
        for x in words(2)
        if bits in (prefixes(p) if "program" in closure else [p])
        and condition in (prefixes(x) if "condition" in closure else [x])
    }
    R1 = len({(p, x) for p, x, _ in E}) == len(E)
    R3 = all(
        (p, x, T) in E
        for (p, longer_x, T), (longer_p, x, other) in product(E, E)
        if other == T and p in prefixes(longer_p) and x in prefixes(longer_x)
    )
    programs = ProgramSet(tuple(generators), closure)
    assert (not programs.clashes, not programs.gaps) == (R1, R3)
    shortest = {x: min(len(p) for p, at, T in E if (at, T) == (x, 0)) for _, x, model in E if model == 0}
    assert programs.shortest(0, words(2)) == shortest


@given(probabilities(positive=True), probabilities(positive=True))
def test_log_below(top, bottom):
    d = log_below(top, bottom)
    assert TWO**d * bottom < top <= TWO ** (d + 1) * bottom


def test_the_default_code_for_d():
    assert [integer_length(d) for d in (0, 1, -1, 2, -2, 4)] == [1, 3, 3, 5, 5, 7]
    assert kraft_sum(map(integer_length, range(-1000, 1000))) < 1


@settings(max_examples=15)
@given(worlds("M in deficiency_mixtures"))
def test_the_default_code_covers_every_deficiency(world):
    table = {key: value for key, value in Instance(world).table().items() if key != "K_deficiency"}
    claim = "in complexity: for M in deficiency_mixtures: K_def < inf"
    assert workbench.verify(claim, on=table).verdict == "holds"


@settings(max_examples=25)
@given(worlds("M in length_mixtures"))
def test_operators_match_sums_over_whole_sequences(world):
    leaves = world.shape.levels[-1]
    divergences = [
        sum(
            mu[z] / mu[x] * mpmath.log(mu[z] / mu[x] * world.M[x] / world.M[z])
            for z in leaves
            if mu[z] and x in prefixes(z)
        )
        for mu in (each.values for each in world.mus)
        for x in world.shape.nodes
        if mu[x] and x not in leaves
    ]
    overlap = max(
        sum(mu.values[z] * world.M[z] for z in level) for mu in world.mus for level in world.shape.levels[1:]
    )
    expected = {
        "largest(D)": max(divergences),
        "smallest(expect(ln(r)))": min(divergences),
        "largest(at_l(M)*indicator(l > 0))": overlap,
        "smallest(sum_T(mu))": min(sum(mu.values[z] for mu in world.mus) for z in world.shape.nodes),
        "largest(along(len_y))": world.horizon * (world.horizon + 1) / 2,
    }
    found = workbench.evaluate(Instance(world), only=list(expected))
    assert [float(each.middle) for each in found.values()] == pytest.approx(
        list(map(float, expected.values())), abs=1e-8
    )
