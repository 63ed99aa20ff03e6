"""What else a change does: the verdicts that it makes worse, and the figures that it moves."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...analysis.experiments.items import MATTERS, MATTERS_TO_LENGTH, strengths
from ...analysis.experiments.survey import Survey
from ...analysis.results.card_list import card_list_of
from ...analysis.results.result import Result
from ...analysis.stats.metrics import is_fraction
from ..words import length_unit
from .finding import SEVERITIES, Finding, worst_first

_MUCH = 1.25


def is_a_gap_between_roles(finding: Finding) -> bool:
    return len(finding.goals) > 1 and finding.subject.startswith("roles.")


def matter_of(finding: Finding) -> tuple[str, int]:
    """What two reports' findings share if they judge the same thing. The gap between roles is named for the best."""
    subject = "roles" if is_a_gap_between_roles(finding) else finding.subject
    return subject, finding.goals[0].players if finding.goals else 0


def _maybe_too_strong(fresh: Survey) -> Iterator[Finding]:
    """A whole report has more games, and may be sure of these."""
    card_list = card_list_of(fresh.study)
    times = strengths(fresh.items)
    for item in fresh.items:
        name, is_indispensable = item.name, item.worth is not None and item.worth.value > item.limits.most
        if card_list and (is_indispensable or (name in times and times[name].value > item.limit)):
            yield Finding.of("unsettled", card_list.key(name), f"{name} may be too strong.", "", "items")


def _further_off(before: Sequence[Finding], after: Sequence[Finding]) -> Iterator[Finding]:
    """Figures that were out of range already, and are now much further out."""
    sizes = {matter_of(finding): finding.size for finding in before if finding.goals and finding.calls_for_action}
    for finding in (finding for finding in after if finding.goals and finding.calls_for_action):
        if finding.size > 1 + _MUCH * sizes.get(matter_of(finding), math.inf):
            lead = f"{finding.lead.removesuffix('.')}, more than now."
            yield replace(finding, lead=lead, text=f"{lead} {finding.evidence}")


def _unused_in_both(survey: Survey, fresh: Survey) -> set[str]:
    """The report's verdict on these rests on experiments that are not repeated."""
    before, after = card_list_of(survey.study), card_list_of(fresh.study)
    if before is None or after is None:
        return set()
    return set(map(after.key, set(before.unused(survey.headline)) & set(after.unused(fresh.headline))))


def worsened(survey: Survey, before: Sequence[Finding], fresh: Survey, after: Sequence[Finding]) -> list[Finding]:
    """Those of `after` that are graver than they were. One that is unsettled counts if its figure is off."""
    # One that was unsettled with its figure in range gave no warning of what it has become.
    before = [one for one in before if not (one.severity == "unsettled" and one.goals and one.size <= 1)]
    rank = {matter_of(finding): SEVERITIES.index(finding.severity) for finding in reversed(worst_first(before))}
    unused = _unused_in_both(survey, fresh)
    after = [finding for finding in after if finding.severity == "problem" or finding.subject not in unused]
    doubts = [finding for finding in after if finding.severity == "unsettled" and finding.goals and finding.size > 1]
    worse: dict[tuple[str, int], Finding] = {}
    for finding in [*(f for f in after if f.calls_for_action), *doubts, *_maybe_too_strong(fresh)]:
        if SEVERITIES.index(finding.severity) < rank.get(matter_of(finding), SEVERITIES.index("fine")):
            worse.setdefault(matter_of(finding), finding)
    for finding in _further_off(before, after):
        worse.setdefault(matter_of(finding), finding)
    return list(worse.values())


def moved(before: Result, after: Result, apart_from: Sequence[str]) -> list[str]:
    """The main figures that surely differ, and by enough to matter."""
    study, length = before.study, f"{length_unit(before)}.p50"
    wins = [f"{before.wins_metric}.1"] if before.sides == "together" else ["seat_gap"]
    roles = [metric for metric in before.metrics if metric.startswith("roles.")]
    watched = dict.fromkeys([length, *wins, *roles, "unfinished", *study.targets.at(study.players), "ties", "comeback"])
    metrics = [metric for metric in watched if metric not in apart_from and metric in (length, *before.metrics)]
    found = []
    for metric in metrics:
        was, now = (result.estimate(metric, len(metrics)) for result in (before, after))
        if was and now and (now.low > was.high or now.high < was.low):
            least = MATTERS if is_fraction(metric) else MATTERS_TO_LENGTH * abs(was.value)
            if abs(now.value - was.value) >= least:
                found.append(metric)
    return found
