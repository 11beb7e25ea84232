"""The checker: a claim and instances go in, and a verdict comes out. It has no tolerance."""

from workbench.check.brackets import Tightening
from workbench.check.checker import check, refined, refutation
from workbench.check.evaluation import enclosures
from workbench.check.proofs import Proof, Step
from workbench.check.readings import Reading
from workbench.check.results import Coverage, LinkResult, Result
from workbench.check.scope import scope
from workbench.check.screening import can_screen, is_simple, screened_laws
from workbench.check.standard import completions, standard_instances
from workbench.check.survey import Survey, survey, tightness
from workbench.check.sweeps import Sweep
from workbench.check.verdict import Verdict, combined

__all__ = [
    "Coverage",
    "LinkResult",
    "Proof",
    "Reading",
    "Result",
    "Step",
    "Survey",
    "Sweep",
    "Tightening",
    "Verdict",
    "can_screen",
    "check",
    "combined",
    "completions",
    "enclosures",
    "is_simple",
    "refined",
    "refutation",
    "scope",
    "screened_laws",
    "standard_instances",
    "survey",
    "tightness",
]
