"""A sentence for each difference between two designs."""

import math
from collections.abc import Container, Iterator
from dataclasses import replace

from ...analysis.commands.compare import Comparison
from ...analysis.experiments.items import MATTERS, MATTERS_TO_LENGTH
from ...analysis.results.paired import Difference
from ...analysis.results.worth import FEW_CARDS
from ...analysis.stats.estimates import Estimate
from ...analysis.stats.metrics import DRAMA, is_fraction, weighed_card
from ..labels import named, title_of
from ..words import brief, full, headline_metrics, listing
from .finding import BY_STATUS, SEVERITIES, Finding, Severity, target_name, worst_first
from .worth import count_or_strength

_MOST_COUNTERS = 6
_ALSO_NEWS = ("draws", "ties", *DRAMA, "score.mean")
_FIRST = 1e9  # as a finding's size


def least_that_matters(metric: str, size: float) -> float:
    """The smallest change worth a designer's notice, in a figure of about this size."""
    return MATTERS if is_fraction(metric) else MATTERS_TO_LENGTH * abs(size)


def compared_metrics(difference: Difference) -> list[str]:
    metrics = [*headline_metrics(difference.a), *filter(weighed_card, headline_metrics(difference.b))]
    # Of many cards' worths, only those that changed are news.
    worths = [f"worth.{card}" for card in difference.a.worths]
    metrics += [metric for metric in worths if len(worths) <= FEW_CARDS or metric in difference.real][:_MOST_COUNTERS]
    return [metric for metric in dict.fromkeys(metrics) if metric in difference.metrics]


def _more_games(change: Estimate, least: float, games: int) -> str:
    """Enough to show the change to be real, or else too small to matter, if it stays where it is."""
    distance = max(abs(change.value), least - abs(change.value))
    if not distance or not math.isfinite(change.half_width):
        return "More games would tell."
    # Twice what would just do, which settles it only half the time.
    more = games * max(2 * (change.half_width / distance) ** 2 - 1, 1)
    return f"About {float(f'{min(more, 1e12):.0e}'):,.0f} more games would settle it."


def _finding(difference: Difference, metric: str) -> Finding:
    before, after, change = difference.a[metric], difference.b[metric], difference[metric]
    name = named(difference.b.study, metric)
    if before is None or change is None:
        text = f"There is no comparing {name}: {brief(before, metric)} in A, and {brief(after, metric)} in B."
        why = " A card that these bots hardly use has no worth to measure." if weighed_card(metric) else ""
        return Finding("unsettled", metric, text + why, "differences")
    by, least = full(change, metric, change=True), least_that_matters(metric, before.value)

    def finding(severity: Severity, lead: str, evidence: str, size: float) -> Finding:
        if metric.startswith("worth.") and (why := count_or_strength(difference, metric.removeprefix("worth."))):
            evidence += f" {why}"
        return Finding.of(severity, metric, lead, evidence, "differences", size)

    if metric in difference.real:
        lead = f"B {'raises' if change.value > 0 else 'lowers'} {name}."
        evidence = f"It goes from {brief(before, metric)} to {brief(after, metric)}: {by}"
        if abs(change.value) < least:
            return finding("fine", lead, f"{evidence}, which is real but small.", -1)
        headline = metric in compared_metrics(difference)
        severity: Severity = "watch" if headline or not metric.startswith("counters.") else "fine"
        return finding(severity, lead, f"{evidence}.", abs(change.value) / max(least, 1e-9) if headline else 0)
    if -least <= change.low and change.high <= least:
        return finding("fine", f"B does not change {name} enough to matter.", f"The change is {by}.", -2)
    strict = difference.change(metric, difference.tests_for(metric)) or change
    why = ", which among so many figures could be noise" if change.low > 0 or change.high < 0 else ""
    advice = _more_games(strict, least, difference.a.games)
    if difference.needs_trainings(metric):
        advice = "The learners differ, so it takes more bot.learner.trainings to settle, and not more games."
    evidence = f"The change is {by}{why}. {advice}"
    return finding("unsettled", f"Whether B changes {name} is too close to call.", evidence, 0)


def no_better_than(finding: Finding, severity: Severity, why: str) -> Finding:
    """A finding on how a figure moves must not call it fine while it is off its target."""
    worst = min(finding.severity, severity, key=SEVERITIES.index)
    return replace(finding, severity=worst, text=f"{finding.text.rstrip()} {why}")


def _against_target(finding: Finding, comparison: Comparison) -> Finding:
    b = comparison.b
    verdict = next((v for v in b.verdicts if (v.metric, v.players) == (finding.subject, b.study.players)), None)
    if verdict is None or verdict.status == "met":
        return finding
    target = target_name(verdict.wanted, verdict.metric)
    why = f"B misses {target}." if verdict.status == "missed" else f"Whether B meets {target} is too close to call."
    return no_better_than(finding, BY_STATUS[verdict.status], why)


def _changed_verdicts(comparison: Comparison) -> Iterator[Finding]:
    before = {verdict.metric: verdict for verdict in comparison.a.verdicts}
    for now in comparison.b.verdicts:
        was, metric = before.get(now.metric), now.metric
        if was and {was.status, now.status} == {"met", "missed"}:
            name = named(comparison.b.study, metric)
            text = (
                f"The target for {name} was {was.status} at {brief(was.estimate, metric)}, "
                f"and is now {now.status} at {brief(now.estimate, metric)}."
            )
            yield Finding("problem" if now.status == "missed" else "watch", metric, text, "differences", _FIRST)


def _other_targets(comparison: Comparison, judged: Container[str]) -> Iterator[Finding]:
    """Those that B is not shown to meet, and that have no paired difference: a median has none."""
    for verdict in comparison.b.verdicts:
        metric = verdict.metric
        if verdict.status != "met" and metric not in judged:
            name, target = named(comparison.b.study, metric), target_name(verdict.wanted, metric)
            lead = f"B misses {target} for {name}."
            if verdict.status != "missed":
                lead = f"Whether B meets {target} for {name} is too close to call."
            evidence = f"It is {brief(comparison.a[metric], metric)} in A, and {full(verdict.estimate, metric)} in B."
            yield Finding.of(BY_STATUS[verdict.status], metric, lead, evidence, "differences")


def _also_worth_saying(difference: Difference) -> list[str]:
    """Real changes beyond the headlines: in drama, shares and the game's own counters."""
    # With another number of players, every seat's share changes as a matter of course.
    shares: tuple[str, ...] = ()
    if difference.a.study.players == difference.b.study.players and difference.a.sides != "together":
        shares = ("roles.", f"{difference.a.wins_metric}.")

    def times_what_matters(metric: str) -> float:
        before, after = difference.a.value(metric), difference.b.value(metric)
        return abs(after - before) / max(least_that_matters(metric, before), 1e-9)

    large = [metric for metric in difference.real if times_what_matters(metric) >= 1]
    counters = [metric for metric in large if metric.startswith("counters.") and metric.count(".") == 1]
    counters.sort(key=times_what_matters, reverse=True)
    return [metric for metric in large if metric in _ALSO_NEWS or metric.startswith(shares)] + counters[:_MOST_COUNTERS]


def comparison_findings(comparison: Comparison) -> list[Finding]:
    difference = comparison.difference
    if not comparison.changes:
        text = "Nothing differs between the two: they play the very same games."
        return [Finding("fine", "changes", text, "changes")]
    metrics = dict.fromkeys([*compared_metrics(difference), *_also_worth_saying(difference)])
    if difference.a.value("unfinished") == difference.b.value("unfinished") == 0:
        metrics.pop("unfinished", None)
    findings = [_against_target(_finding(difference, metric), comparison) for metric in metrics]
    if not comparison.different:
        text = "No figure differs by more than noise would explain."
        vague = any(finding.severity == "unsettled" for finding in findings)
        findings.append(Finding("unsettled" if vague else "fine", "changes", text, "differences", _FIRST))
    elif not metrics.keys() & difference.real:
        text = f"The only clear changes are in {listing((named(comparison.b.study, m) for m in difference.real), 5)}."
        findings.append(Finding("fine", "changes", text, "differences", _FIRST))
    changed = list(_changed_verdicts(comparison))
    # "unfinished" has its finding above, if any game was.
    judged = {"unfinished", *metrics, *(finding.subject for finding in changed)}
    return worst_first([*changed, *findings, *_other_targets(comparison, judged)])


def alone_text(difference: Difference) -> str:
    real = [metric for metric in compared_metrics(difference) if metric in difference.real]
    study = difference.b.study
    effects = "; ".join(f"{title_of(study, m)}: {full(difference[m], m, change=True)}" for m in real)
    return effects or "no clear change in length or fairness"
