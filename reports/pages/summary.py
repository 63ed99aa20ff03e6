"""The top of a balance report: what to act on, the table of cards, and then every other verdict."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...analysis.experiments.survey import Survey
from ...analysis.fixing.fair_prices import FairPrice
from ...analysis.results.card_list import card_list_of
from ..findings.faults import fault_of, table_for
from ..findings.finding import Finding
from ..render.document import Block, Document, Note, section
from ..words import counted
from .card_table import card_table

MOST_TO_ACT_ON = 5
_UNITS = "A point is one game in a hundred. Brackets hold the range in which the true figure very likely lies."


def _about_fixes(survey: Survey, findings: Sequence[Finding]) -> Iterator[str]:
    if sum(bool(finding.fix and finding.fix.flags) for finding in findings) > 1:
        yield "Each fix was tried alone: make one, and report again."
    if any(fault_of(finding, table_for(finding, survey), 1) and not finding.fix for finding in findings):
        how = "A higher --effort seeks more fixes: standard three, and deep all that a number could mend."
        yield how if survey.effort else "To have fixes tried, run tabletune report on the study."


def _to_act_on(survey: Survey, findings: Sequence[Finding], top: Sequence[Finding]) -> Iterator[Block]:
    yield from top
    if (more := sum(finding.severity == "problem" for finding in findings) - MOST_TO_ACT_ON) > 0:
        yield f"{counted(more, 'more problem')}: see the other verdicts, below."
    if not top:
        unsettled = sum(finding.severity == "unsettled" for finding in findings)
        doubt = f", but {counted(unsettled, 'verdict')} could not be settled" if unsettled else ""
        yield f"These games show nothing that needs changing{doubt}."
    yield Note(" ".join([*_about_fixes(survey, findings), _UNITS]))


def with_summary(page: Document, survey: Survey, prices: Mapping[str, FairPrice]) -> Document:
    top = [finding for finding in page.findings if finding.calls_for_action][:MOST_TO_ACT_ON]
    rest = [finding for finding in page.findings if not any(finding is one for one in top)]
    summary = section("verdicts", "What to act on", _to_act_on(survey, page.findings, top))
    if card_list := card_list_of(survey.study):
        summary += section("card-table", f"The {card_list.sheet}", card_table(survey.on_cards, card_list, prices))
    # The small print waits until the reader has what they came for.
    notes = [block for block in page.opening if isinstance(block, Note)]
    summary += section("other-verdicts", "Other verdicts", [*rest, *notes])
    return replace(page, summary=summary, opening=[block for block in page.opening if not isinstance(block, Note)])
