"""Where the study's bots can be outplayed: which verdicts change at a table of learners."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...analysis.experiments.survey import Survey
from ..words import listing
from .basics import basic_findings
from .finding import Finding
from .items import item_findings

_FOR_LEARNERS = "This is at a table of learners, who outplay the study's bots."
_FAULTS = ("problem", "watch")


@dataclass
class _Changes:
    """The leads of verdicts, with no full stop."""

    gone: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)


def _by_subject(findings: Sequence[Finding]) -> dict[str, list[Finding]]:
    subjects = dict.fromkeys(finding.subject for finding in findings)
    return {subject: [finding for finding in findings if finding.subject == subject] for subject in subjects}


def _overturned(finding: Finding, theirs: Sequence[Finding]) -> Finding | None:
    """The learners' verdict on the same subject, if it says the opposite."""
    if not theirs or any(one.severity in (finding.severity, "unsettled") for one in theirs):
        return None
    is_fault = finding.severity in _FAULTS
    opposite = [one for one in theirs if (one.severity in _FAULTS) != is_fault]
    return opposite[0] if len(opposite) == len(theirs) and finding.severity != "unsettled" else None


def _headline_verdicts(survey: Survey, skilled: Survey, changes: _Changes) -> Iterator[Finding]:
    theirs = _by_subject(list(basic_findings(skilled.headline)))
    for finding in basic_findings(survey.headline):
        # The learners play only at the study's own number of players.
        if finding.section != "players" and (other := _overturned(finding, theirs.get(finding.subject, []))):
            changes.gone.append(finding.lead[:-1])
            finding = replace(finding, text=f"{finding.text} A table of learners overturns this: {other.text}")
        yield finding


def _card_verdicts(survey: Survey, skilled: Survey, changes: _Changes) -> Iterator[Finding]:
    ours, theirs = item_findings(survey), item_findings(skilled)
    known = {finding.lead for finding in ours}
    new = [finding for finding in theirs if finding.severity == "problem" and finding.lead not in known]
    if survey.on_cards is skilled:
        leads = {finding.lead for finding in theirs}
        changes.gone += [one.lead[:-1] for one in ours if one.severity == "problem" and one.lead not in leads]
        kept = theirs
    else:
        subjects = {finding.subject for finding in new}
        # "None stands out" is on the whole sheet.
        yield from (one for one in ours if not any(f"{s}.".startswith(f"{one.subject}.") for s in subjects))
        kept = [replace(finding, section="skill") for finding in new]
    changes.new += [finding.lead[:-1] for finding in new]
    yield from (replace(finding, text=f"{finding.text} {_FOR_LEARNERS}") for finding in kept)


def with_second_opinion(survey: Survey) -> list[Finding]:
    """The verdicts on the headline and on the cards."""
    if (skilled := survey.skilled) is None:
        return [*basic_findings(survey.headline), *item_findings(survey)]
    changes = _Changes()
    found = [*_headline_verdicts(survey, skilled, changes), *_card_verdicts(survey, skilled, changes)]
    evidence = "The game was played again with the learner in every seat."
    if not (changes.gone or changes.new):
        return [*found, Finding.of("fine", "bots.learner", "No verdict changes under better play.", evidence, "skill")]
    if gone := [f'"{lead}"' for lead in changes.gone]:
        evidence += f" There, {listing(gone)} no longer hold{'s' * (len(gone) == 1)}."
    if changes.new:
        evidence += f" Only there is it found that {listing(changes.new)}."
    return [*found, Finding.of("watch", "bots.learner", "Better play changes verdicts.", evidence, "skill", 0.6)]
