"""A sentence for each difference between two designs."""

from collections.abc import Iterator

from ..analysis.comparing import Comparison
from ..analysis.paired import Difference
from ..analysis.survey.items import MATTERS, MATTERS_TO_LENGTH
from .findings import Finding, worst_first
from .words import brief, full, headline_metrics, is_fraction, label_of, listing

_MOST_COUNTERS = 6


def compared_metrics(difference: Difference) -> list[str]:
    return [metric for metric in headline_metrics(difference.a) if metric in difference.metrics]


def _least_that_matters(difference: Difference, metric: str) -> float:
    return MATTERS if is_fraction(metric) else MATTERS_TO_LENGTH * abs(difference.a.value(metric))


def _finding(difference: Difference, metric: str) -> Finding:
    before, after, change = difference.a[metric], difference.b[metric], difference[metric]
    name, least = label_of(metric), _least_that_matters(difference, metric)
    if change is None:
        text = f"The {name} cannot be compared: it is {brief(before, metric)} in A and {brief(after, metric)} in B."
        return Finding("unsettled", metric, text, "differences")
    by = full(change, metric, change=True)
    if metric in difference.real:
        small = abs(change.value) < least
        text = (
            f"The {name} {'rises' if change.value > 0 else 'falls'} from {brief(before, metric)} to "
            f"{brief(after, metric)}: {by}{', which is real but too small to matter' * small}."
        )
        size = -1 if metric.startswith("counters.") else abs(change.value) / max(least, 1e-9)
        return Finding("fine" if small else "watch", metric, text, "differences", size)
    if -least <= change.low and change.high <= least:
        return Finding("fine", metric, f"The {name} does not change enough to matter: {by}.", "differences")
    needed = (1.5 * change.half_width / max(abs(change.value), least / 2, 1e-9)) ** 2 * 2
    more = float(f"{min(difference.a.games * max(needed - 1, 1), 1e12):.0e}")
    text = f"The {name} is too close to call: {by}. About {more:,.0f} more games would settle it."
    return Finding("unsettled", metric, text, "differences")


def _changed_verdicts(comparison: Comparison) -> Iterator[Finding]:
    before = {verdict.metric: verdict.status for verdict in comparison.a.verdicts}
    for verdict in comparison.b.verdicts:
        if {before.get(verdict.metric), verdict.status} == {"met", "missed"}:
            text = f"The target for the {label_of(verdict.metric)} was {before[verdict.metric]}, and is now {verdict.status}."
            yield Finding(
                "problem" if verdict.status == "missed" else "watch", verdict.metric, text, "differences", 1e9
            )


def comparison_findings(comparison: Comparison) -> list[Finding]:
    difference = comparison.difference
    if not comparison.changes:
        return [
            Finding("fine", "changes", "Nothing differs between the two: they play the very same games.", "changes")
        ]
    main = compared_metrics(difference)
    drama = ("draws", "lead_changes", "comeback", "margin", "score.mean")
    others = [m for m in difference.real if m not in main and (m in drama or m.startswith(("roles.", "win_share.")))]
    counters = [m for m in difference.real if m.startswith("counters.") and m.count(".") == 1 and m not in main]
    counters = [
        m for m in counters if abs(difference.b.value(m) - difference.a.value(m)) >= _least_that_matters(difference, m)
    ]
    findings = [_finding(difference, metric) for metric in (*main, *others, *counters[:_MOST_COUNTERS])]
    if not comparison.different:
        findings.append(
            Finding("fine", "changes", "No figure differs by more than noise would explain.", "differences", 1e9)
        )
    return worst_first([*_changed_verdicts(comparison), *findings])


def alone_text(difference: Difference) -> str:
    real = [metric for metric in compared_metrics(difference) if metric in difference.real]
    effects = listing(f"{label_of(m)} {full(difference[m], m, change=True)}" for m in real)
    return effects or "no clear change in length or fairness"
