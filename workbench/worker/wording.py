"""Results and findings as the screens show them. Every number comes from `analysis`, and its words from `reports`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ...analysis.results.card_list import card_list_of
from ...analysis.results.paired import Difference
from ...analysis.results.result import Result
from ...analysis.stats.estimates import Estimate
from ...reports.findings.basics import basic_findings
from ...reports.findings.finding import Finding, worst_first
from ...reports.labels import title_of
from ...reports.words import NONE, brief, headline_metrics, length_unit, parts, sentence, the_bots
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import key_of
from ..answers import Figure, Figures, Remedy, Verdict

_ONE_EACH = (
    "Each version's learner was trained once, so part of a change may be luck in training. "
    "To be sure of it, compare the two in History, which trains several."
)
_TITLES = {
    "seat_gap": "Gap between the best and worst seat",
    "first_player_advantage": "Advantage of going first",
    "unfinished": "Games that never finish",
    **{f"{unit}.p50": "Length of a typical game" for unit in ("minutes", "rounds")},
    **{f"{unit}.mean": "Average length" for unit in ("minutes", "rounds")},
}


def plain_figure(metric: str, title: str, estimate: Estimate | None, change: bool = False) -> Figure:
    if estimate is None:
        return Figure(metric, title, None, NONE, "")
    _, low, high = parts(estimate, metric, change, short=True)
    interval = f"{low} to {high}" if low != high else ""
    return Figure(metric, title, estimate, brief(estimate, metric, change, short=True), interval)


def title(result: Result, metric: str) -> str:
    is_usual = "." not in metric or metric.startswith(length_unit(result))
    return _TITLES[metric] if metric in _TITLES and is_usual else sentence(title_of(result.study, metric))


def figure_of(result: Result, metric: str, difference: Difference | None = None) -> Figure:
    verdict = next((v for v in result.verdicts if (v.metric, v.players) == (metric, result.study.players)), None)
    figure = plain_figure(metric, title(result, metric), result[metric])
    if verdict:
        figure = replace(figure, target=verdict.wanted, status=verdict.status)
    if difference is None:
        return figure
    try:
        before, change = difference.a[metric], difference[metric]
    except InputError:  # the other design has no such card, role or bot
        return figure
    return replace(
        figure,
        before=before,
        before_text=brief(before, metric, short=True),
        change=plain_figure(metric, "", change, change=True) if change else None,
        is_real=difference.is_real(metric, difference.tests_for(metric)),
    )


def shown_metrics(result: Result) -> list[str]:
    return [metric for metric in headline_metrics(result) if result[metric] or metric in _targeted(result)]


def _targeted(result: Result) -> Mapping[str, object]:
    return result.study.targets.at(result.study.players)


def _remedy(finding: Finding) -> Remedy | None:
    if (fix := finding.fix) is None:
        return None
    return Remedy(fix.title, fix.lead, fix.evidence, fix.caution, fix.reminders, dict(fix.changes))


def verdicts_of(findings: Iterable[Finding], reminders: Mapping[str, str] | None = None) -> list[Verdict]:
    return [
        Verdict(one.severity, one.subject, one.lead, one.evidence, (reminders or {}).get(one.subject, ""), _remedy(one))
        for one in findings
    ]


def lengths_of(result: Result) -> list[tuple[float, float]]:
    unit = length_unit(result)
    counts = result.distribution(unit)
    return [(float(at), games / result.games) for at, games in zip(counts[unit], counts["games"], strict=True)]


def _uses(result: Result) -> dict[str, Figure]:
    cards = card_list_of(result.study)
    if not (cards and cards.spec.used):
        return {}
    title = sentence(cards.spec.used.replace("_", " "))
    metrics = {name: f"counters.{cards.spec.used}.{key_of(name)}" for name in cards.rows}
    return {name: plain_figure(metric, title, result[metric]) for name, metric in metrics.items()}


def figures_of(result: Result, difference: Difference | None, stand_in: str = "", brief: bool = False) -> Figures:
    """The `brief` ones leave out what takes long to work out."""
    study = result.study
    seats = [f"{result.wins_metric}.{seat + 1}" for seat in range(study.players)]
    is_alike = difference and length_unit(difference.a) == length_unit(result)
    headline = [figure_of(result, metric, difference) for metric in shown_metrics(result)]
    is_retrained = difference and not stand_in and (study.learns or difference.a.study.learns)
    return Figures(
        games=result.games,
        of=study.games,
        players=study.players,
        bots=the_bots(list(dict.fromkeys(study.values["bots"]))),
        headline=[replace(figure, status="") for figure in headline]
        if stand_in
        else headline,  # stand-ins give no verdict
        seats=[figure_of(result, metric, difference) for metric in seats],
        unit=length_unit(result),
        lengths=lengths_of(result),
        lengths_before=lengths_of(difference.a) if difference and is_alike else [],
        uses={} if brief else _uses(result),
        verdicts=[] if brief or stand_in else verdicts_of(worst_first(basic_findings(result))),
        warnings=[one for one in result.warnings if one not in study.warnings] + ([_ONE_EACH] if is_retrained else []),
        stand_in=stand_in,
        is_paired=difference is not None,
    )
