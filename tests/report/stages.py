"""The two stages of `report` apart, so that a test can decide claims once and typeset them many times."""

from workbench.api.for_reports import start_findings
from workbench.catalogue.targets import resolve
from workbench.reporting import Destination


def findings_for(target, *, using=(), jobs=None):
    with start_findings([resolve(target)], using=using, seed=0, jobs=jobs, progress=None) as (wait,):
        return wait()


def write_report(findings, out, **options):
    return Destination(out, findings.name, findings.name, **options).write(findings)
