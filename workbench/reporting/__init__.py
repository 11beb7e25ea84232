"""Reports in LaTeX and PDF, and plots of a claim on an instance."""

from workbench.reporting.plotting import plot_horizon, plot_tightness
from workbench.reporting.writing import Destination, Engine

__all__ = ["Destination", "Engine", "plot_horizon", "plot_tightness"]
