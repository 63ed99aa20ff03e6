"""Which findings get a fix, and at which table of bots it is sought."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...analysis.experiments.survey import Survey
from ...analysis.fixing.allowance import Allowance
from ...analysis.runner.runner import Runner
from .faults import fault_of, table_for
from .finding import Finding
from .fix_words import FOR_OTHER_COUNTS, NEEDS_TRAININGS
from .fixer import Fixer, Judge


def with_fixes(
    runner: Runner, survey: Survey, findings: Sequence[Finding], judge: Judge, allowance: Allowance
) -> Iterator[Finding]:
    """The same findings, worst first, with a fix on as many as the effort allows. `judge` gives a survey's findings."""
    own = Fixer(runner, survey, findings, judge, allowance)
    skilled: Fixer | None = None
    searches = allowance.findings or len(findings)
    for finding in findings:
        fixer = own
        if finding.calls_for_action and (table := table_for(finding, survey)) is not survey:
            fixer = skilled = skilled or own.at(table)
        fault = fault_of(finding, fixer.survey, fixer.allowance.fresh.headline)
        fix = fixer.shared(finding, fault) if fault else None
        if fix and searches and fixer.survey.study.learns:  # where each search takes a minute or more
            searches -= 1
        elif fault and not fix and searches and not fixer.can_search(fault):
            fix = NEEDS_TRAININGS
        elif fault and not fix and searches:
            fix = fixer.search(finding, fault)
            # One that has nothing to change costs no games, and takes no other's place.
            searches -= any(fault.levers())
        elif not fault and searches and finding.calls_for_action and finding.subject == "players":
            fix = FOR_OTHER_COUNTS
        yield replace(finding, fix=fix)
