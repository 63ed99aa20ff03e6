"""Which findings get a fix, and at which table of bots it is sought."""

from collections.abc import Sequence
from dataclasses import replace

from ...analysis.experiments.survey import Survey
from ...analysis.fixing.allowance import Allowance
from ...analysis.runner.runner import Runner
from .faults import fault_of, table_for
from .finding import Finding
from .fix_words import NEEDS_TRAININGS
from .fixer import Fixer, Judge


def with_fixes(
    runner: Runner, survey: Survey, findings: Sequence[Finding], judge: Judge, allowance: Allowance
) -> list[Finding]:
    """The same findings, worst first, with a fix on as many as the effort allows. `judge` gives a survey's findings."""
    own = Fixer(runner, survey, findings, judge, allowance)
    skilled: Fixer | None = None
    searches, fixed = allowance.findings or len(findings), []
    for finding in findings:
        fixer = own
        if finding.calls_for_action and (table := table_for(finding, survey)) is not survey:
            fixer = skilled = skilled or own.at(table)
        fault = fault_of(finding, fixer.survey, fixer.allowance.fresh.headline)
        fix = fixer.shared(finding, fault) if fault else None
        if fault and not fix and searches and not fixer.can_search(fault):
            fix = NEEDS_TRAININGS
        elif fault and not fix and searches:
            fix = fixer.search(finding, fault)
            # One that has nothing to change costs no games, and takes no other's place.
            searches -= any(fault.levers())
        fixed.append(replace(finding, fix=fix))
    return fixed
