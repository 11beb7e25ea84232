"""Every entry of every paper gets its expected verdict, and no check is vacuous."""

from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from counterexamples import FOLDER
from theorems.hutter2003.weights import optimal_weights
from workbench import Origin
from workbench.catalogue.targets import whole_catalogue

ENTRIES = whole_catalogue().entries
PROVED_BY_A_RELEASE = set((Path(__file__).parent / "released" / "proved.txt").read_text().split())
"""The ids of the entries that `verify` proved in version 0.1.0. No later version may give them a weaker verdict."""


def entries(expected):
    return [pytest.param(each, id=each.id) for each in ENTRIES if each.item.expected is expected]


@pytest.mark.parametrize("entry", entries(True))
def test_a_true_entry_stands_and_its_twin_is_refuted(entry):
    theorem = entry.item
    result = workbench.verify(theorem)
    assert result.verdict in (["proved"] if entry.id in PROVED_BY_A_RELEASE else ["holds", "proved"]), result
    assert theorem.twin is not None
    assert result.unrefuted_twin is None
    if entry.id.startswith("hutter2003."):
        assert [each.link for each in result.links if each.proof and "z3" in each.proof.trusts] == []


def test_what_a_release_proved_is_still_a_true_entry():
    assert {each.id for each in ENTRIES if each.item.expected is True} >= PROVED_BY_A_RELEASE


def test_an_entry_with_a_certificate_is_checked_on_its_instances_too():
    def checked(theorem):
        return workbench.verify(theorem).links[0].coverage.instances

    own = [{"distributions": {"u": ["1/4", "3/4"], "v": ["1/5", "4/5"], "r": ["1/6", "5/6"]}}] * 2
    theorem = replace(optimal_weights, instances=lambda: own, standard=False, twin=None)
    assert checked(theorem) == 1 + len(own)
    assert checked(replace(theorem, standard=True)) > 1 + len(own)


@pytest.mark.parametrize("entry", entries(False))
def test_a_false_entry_is_refuted_by_its_saved_witness(entry):
    theorem = entry.item
    replayed = workbench.replay(theorem.witness)
    assert replayed.verdict == "refuted"
    assert replayed.claim == theorem.claim
    assert workbench.verify(theorem).verdict == "refuted"


@pytest.mark.parametrize("path", sorted(FOLDER.rglob("*.toml")), ids=lambda path: path.stem)
def test_every_saved_counterexample_replays(path):
    assert workbench.replay(path).verdict == "refuted"


def test_a_source_that_was_not_compared_is_never_said_to_state_an_entry():
    cited = [each.item for each in ENTRIES if each.item.source and not each.item.source.compared]
    assert len(cited) > 30
    assert {each.whose for each in cited}.isdisjoint({Origin.SOURCE, Origin.CONJECTURED})


def test_a_false_entry_is_held_against_hutter_only_with_his_words():
    false = [each for each in ENTRIES if each.id.startswith("hutter2003.") and each.item.expected is False]
    assert [each.id for each in false if (each.item.whose is Origin.SOURCE) != bool(each.item.quote)] == []
