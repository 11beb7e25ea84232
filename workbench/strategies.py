"""Hypothesis strategies for your own tests. They draw exact rationals, with zeros, ones and ties on purpose."""

from hypothesis.strategies import SearchStrategy

from workbench.catalogue.targets import resolve
from workbench.domains.sampling import distributions, probabilities, reals
from workbench.settings import Instance, strategies

__all__ = ["distributions", "instances", "probabilities", "reals"]


def instances(claim: object) -> SearchStrategy[Instance]:
    """Instances in the range of a claim, given as text, as a sympy relation or by its id."""
    return strategies.instances(resolve(claim).only("instances").claim)
