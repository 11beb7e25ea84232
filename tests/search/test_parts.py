"""Strategies, moves and rounding keep instances valid and exact."""

import math
from fractions import Fraction
from itertools import count

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from workbench.domains.rounding import denominators, plainest
from workbench.domains.sampling import distributions, probabilities, reals
from workbench.errors import InputError
from workbench.language import parse_claim
from workbench.search import structure
from workbench.search.mutation import Breeder
from workbench.search.selection import survivors
from workbench.search.space import EXACTLY, Space
from workbench.search.tuning import FLOAT_DEPTH
from workbench.settings import Instance
from workbench.settings.strategies import instances

CLAIMS = [
    "for p in distributions, x in (0, inf), y in [0, x], z in reals: entropy(p) <= x + y + z",
    "for p in distributions: L_xi <= total(KL(mu, p))",
    "for xi in semimeasures: P_xi <= L_rho",
    "for mu in semimeasures: total(sqdist(mu, map)) <= deficiency",
    "for mu in measures: E_xi <= D",
]


@given(st.integers(1, 6).flatmap(lambda size: st.tuples(st.just(size), distributions(size, positive=True))))
def test_distributions_are_exact(drawn):
    size, row = drawn
    assert (len(row), sum(row)) == (size, 1)
    assert min(row) > 0


@given(reals(Fraction(-1, 2), 3, "(]"), reals(None, -2, "()"))
def test_reals_keep_to_their_ranges(x, y):
    assert Fraction(-1, 2) < x <= 3
    assert y < -2


@pytest.mark.parametrize("wanted", [lambda x: x == 1, lambda x: x == Fraction(1, 2), lambda x: 0 < x < 1e-5])
def test_probabilities_reach_ones_ties_and_tiny_numbers(wanted):
    assert wanted(find(probabilities(), wanted, settings=settings(max_examples=2000)))


def test_an_empty_range_is_refused():
    with pytest.raises(InputError, match="empty"):
        reals(1, 1, "[)")


@pytest.mark.parametrize("claim", list(map(parse_claim, CLAIMS)), ids=str)
@settings(max_examples=10, phases=[Phase.generate])
@given(data=st.data())
def test_drawn_moved_and_mutated_instances_are_valid_files_in_the_claims_range(claim, data):
    start = data.draw(instances(claim))
    larger = list(structure.larger(claim, start))
    grown = data.draw(st.sampled_from(larger))
    space = Space(claim, grown)
    with np.errstate(all="ignore"):
        breeder = Breeder(space, np.random.default_rng(0), FLOAT_DEPTH)
        children = breeder.children(breeder.random(8), 4)
    mutants = [
        space.instance(child, tolerance)
        for child, tolerance in zip(children.T, (0, 1e-9, 0.1, 0.5), strict=True)
    ]
    for instance in (start, *larger, *structure.smaller(claim, grown), *mutants):
        world = instance.world
        # A move may leave a prefix with probability 0, or make all profits equal. The search drops those.
        if getattr(world, "profit", None) and not world.profit_range[1]:
            continue
        if reason := world.outside(claim):
            assert "prefix" in reason
        else:
            assert Instance.read(instance.table()).table() == instance.table()


def test_plain_fractions_survive_the_trip_through_logits():
    claim = parse_claim(CLAIMS[0])
    table = {"distributions": {"p": ["0", "3/7", "4/7"]}, "reals": {"x": "22/3", "y": "22/3", "z": "-1/1000"}}
    space = Space(claim, instance := Instance.read(table))
    assert space.instance(space.origin[:, 0], EXACTLY) == instance


@given(st.fractions(0, 9, max_denominator=300), st.fractions(Fraction(1, 500), 1, max_denominator=500))
def test_plainest_has_the_least_denominator(low, width):
    least = next(q for q in count(1) if math.ceil(low * q) <= (low + width) * q)
    found = plainest(low, low + width)
    assert low <= found <= low + width
    assert found.denominator == least


@given(st.fractions(0, 1, max_denominator=5000))
def test_denominators_are_read_from_floats(value):
    with np.errstate(all="ignore"):
        assert denominators(np.array([float(value)])).item() == value.denominator


def test_survivors_are_ranked_and_the_newer_of_two_equals_is_kept():
    new = np.array([[1.0, 2.0, 3.0]]), np.array([-0.5, -0.1001, -0.9])
    old = np.array([[4.0, 5.0]]), np.array([-0.1, -0.5])
    assert survivors(new, old, 3)[0].tolist() == [[4.0, 2.0, 1.0]]
    assert survivors(new, old, 3, decimals=2)[0].tolist() == [[2.0, 1.0, 3.0]]
