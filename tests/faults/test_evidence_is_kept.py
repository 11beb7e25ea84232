"""A failing point that any part sees reaches the checker, and no clock takes a proof away."""

import itertools
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench
from tests.report.stages import findings_for


@pytest.mark.parametrize("command", [workbench.verify, workbench.prove])
def test_a_point_that_only_the_prover_sampled_refutes(command):
    result = command("for x, y, z, u in [0, 1]: x + y + z + u <= 3.9")
    assert result.verdict == "refuted"
    assert 10 * sum(result.witness.instance.reals.values()) > 39


@pytest.fixture
def slow_machine(monkeypatch):
    """A minute passes between any two looks at the clock."""
    ticks = itertools.count(time.monotonic(), 60)
    monkeypatch.setattr("workbench.limits.time", type("Clock", (), {"monotonic": lambda: next(ticks)}))


@pytest.mark.usefixtures("slow_machine")
def test_counted_work_gives_the_same_verdict_on_a_slow_machine():
    text = "for x in [0, 1]: x*(1 - x) <= 1/4"
    assert workbench.verify(text).verdict == "proved"
    assert workbench.hunt(text, examples=20, jobs=1).verdict == "proved"
    assert findings_for(text).verdict == "proved"
    assert workbench.tighten("for x in [0, 1]: x*(1 - x) <= c", examples=40, jobs=1).verdict == "proved"


def test_a_witness_outlasts_the_budget_of_prove(monkeypatch):
    def out_of_time(*_arguments, **_options):
        raise workbench.errors.OutOfTime

    monkeypatch.setattr("workbench.prover.prove", out_of_time)
    assert workbench.prove("for x in [0, 1]: 0 <= x <= 1/2").verdict == "refuted"


@settings(max_examples=2, suppress_health_check=[])
@given(st.integers(2, 3))
def test_assert_not_refuted_works_inside_a_given_test(factor):
    workbench.assert_not_refuted(f"in experts: L_best <= {factor}*n", examples=20)
