"""The commands, as Python functions."""

from workbench.api.commands import hunt, prove, replay, replay_all, tighten, verify
from workbench.api.findings import Finding, Findings
from workbench.api.quantities import Quantities, evaluate
from workbench.api.testing import assert_not_refuted
from workbench.check import scope

__all__ = [
    "Finding",
    "Findings",
    "Quantities",
    "assert_not_refuted",
    "evaluate",
    "hunt",
    "prove",
    "replay",
    "replay_all",
    "scope",
    "tighten",
    "verify",
]
