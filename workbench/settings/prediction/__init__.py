"""Bayesian sequence prediction: a class of models, its mixture xi, and a truth mu."""

from workbench.settings.prediction.models import Automaton, History, Iid, Member, Model
from workbench.settings.prediction.problem import Matrix
from workbench.settings.prediction.world import Prediction

WORLD = Prediction

__all__ = ["WORLD", "Automaton", "History", "Iid", "Matrix", "Member", "Model", "Prediction"]
