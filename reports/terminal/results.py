"""Results as lines for a terminal. What only one command needs is imported late, so that `run` starts quickly."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ...analysis.results.result import Result
from ...analysis.runner.retraining import trainings_of
from ...analysis.stats.metrics import DRAMA, METRICS, is_fraction
from ...analysis.study.practice import ONE_TRAINING
from ...sim.engine.schema.params import as_typed
from ..findings.finding import Finding, against_target, calibration
from ..labels import title_of
from ..words import NONE, brief, columns, counted, figure, full, label_of, listing, parts, sentence, unit_of

if TYPE_CHECKING:
    from ...analysis import Comparison, Sweep, Tournament

_MOST_POINTS = 50


def printable(line: str) -> str:
    """Without control characters, so that a card's name cannot drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", line)


def heading(result: Result, noun: str = "game") -> str:
    study, games = result.study, counted(result.games, noun)
    bots = listing(dict.fromkeys(study.values["bots"]))
    return f"{study.title}: {games}, {counted(study.players, 'player')} ({bots}), seed {study.seed}"


def finding_lines(findings: Iterable[Finding]) -> list[str]:
    rows = []
    for finding in findings:
        rows.append([finding.severity, finding.text])
        if finding.fix:
            rows.append(["  fix" if finding.fix.flags else "", f"{finding.fix.text} {finding.fix.flags}".strip()])
    return columns(rows)


def _win_rows(result: Result) -> list[list[str]]:
    if result.sides == "together" and result.study.players > 1:
        outcomes = {"The table wins": "win_rate.1", "The table loses": "draws", "Unfinished games": "unfinished"}
        return [[outcome, figure(result, metric)] for outcome, metric in outcomes.items()]
    families = [f"{result.wins_metric}.", "roles."]
    if result.value("ties") > 0:
        families += ["win_rate.", "ties"]
    if len(set(result.study.values["bots"])) > 1:
        families.append("bots.")
    wins = [metric for family in dict.fromkeys(families) for metric in result.metrics if metric.startswith(family)]
    metrics = [*wins, "draws", "unfinished", "first_player_advantage", "seat_gap"]
    return [[sentence(label_of(metric)), figure(result, metric)] for metric in metrics if metric in result.metrics]


def result_lines(result: Result) -> Iterator[str]:
    study, game = result.study, result.study.game
    yield heading(result)
    yield "Brackets are 95% intervals."
    if trainings_of(study) == 1:
        yield ONE_TRAINING
    yield "\nWins"
    yield from columns(_win_rows(result))

    def spread(measure: str) -> list[str]:
        ends = (brief(result[f"{measure}.{end}"], f"{measure}.{end}") for end in ("p5", "p50", "p95"))
        figures = (text.replace(f" {measure}", "") for text in (figure(result, f"{measure}.mean"), *ends))
        return [sentence(measure), *figures]

    yield "\nLength (minutes rest on the assumed clock.* keys)" if game.timed else "\nLength"
    measures = [measure for measure in ("minutes", "rounds", "turns", "score") if f"{measure}.mean" in result.metrics]
    yield from columns([["", "mean", "5%", "median", "95%"], *map(spread, measures)])
    for metric in ("turns.mean", "first_player_advantage") if len(result.by_variant) > 1 else ():
        found = sorted((e for one in result.by_variant.values() if (e := one[metric])), key=lambda e: e.value)
        if found:
            ends = f"{brief(found[0], metric)} to {brief(found[-1], metric)}"
            yield f"  Across {len(found)} {game.variant}s, the {label_of(metric)} runs from {ends}."

    plain = [f"counters.{name}" for name, counter in game.counters.items() if not counter.shape]
    drama = [name for name in DRAMA if result.sides in METRICS[name].drama]
    if others := [[sentence(title_of(study, m)), figure(result, m)] for m in (*drama, *plain) if m in result.metrics]:
        yield "\nIn an average game"
        yield from columns(others)
    yield "\nTargets"
    yield from target_lines(result)


def target_lines(result: Result) -> list[str]:
    results = result.by_count
    verdicts = [v for v in result.verdicts if v.metric != "seat_gap" or results[v.players].sides != "together"]
    rows = [
        [
            v.status,
            f"{v.metric} with {v.players}" if len(results) > 1 else v.metric,
            f"{full(v.estimate, v.metric)}, {against_target(v, results[v.players].games)}",
        ]
        for v in verdicts
    ]
    caveats = dict.fromkeys(f"  {v.metric}: {said}" for v in verdicts if (said := calibration(result.study, v)))
    return [*columns(rows), *caveats]


def sweep_lines(sweep: "Sweep") -> Iterator[str]:
    from ..findings.sweep import estimate_at, setting, standing, sweep_findings, swept_metrics

    metrics, played = swept_metrics(sweep), [index for index, point in enumerate(sweep.points) if point.games]
    games = sum(point.games for point in sweep.points)
    seed = "" if "seed" in sweep.keys else f", seed {sweep.study.seed}"
    yield f"{sweep.study.title}: {counted(len(played), 'design')}, {counted(games, 'game')}{seed}"
    yield "Brackets are 95% intervals.\n"

    def row(index: int) -> list[str]:
        point = sweep.points[index]
        found = {metric: estimate_at(sweep, index, metric) for metric in metrics}
        figures = ["{} ({} to {})".format(*parts(one, metric)) if one else NONE for metric, one in found.items()]
        return [*(as_typed(point.set[key]) for key in sweep.keys), *figures, standing(point)]

    headings = [f"{metric} ({unit_of(metric).strip()})" if is_fraction(metric) else metric for metric in metrics]
    yield from columns([[*sweep.keys, *headings, "targets"], *map(row, played[:_MOST_POINTS])])
    if len(played) > _MOST_POINTS:
        yield f"  ... and {len(played) - _MOST_POINTS:,} more, in results.csv"
    for point in [point for point in sweep.points if point.error][:_MOST_POINTS]:
        yield f"  Not played: {setting(point)}: {point.error}"
    yield ""
    yield from finding_lines(sweep_findings(sweep))


def comparison_lines(comparison: "Comparison") -> Iterator[str]:
    from ..findings.differences import alone_text, comparison_findings

    yield heading(comparison.a, "paired game")
    yield from comparison.notes
    if comparison.changes:
        yield "\nWhat differs, from A (before) to B (after)"
        yield from (f"  {change}" for change in comparison.changes)
    yield "\nWhat it did"
    yield from (f"  {finding.text}" for finding in comparison_findings(comparison))
    if comparison.alone:
        yield "\nEach edit alone"
    for one in comparison.alone:
        yield f"  {one.edit}\n    {alone_text(one.difference) if one.difference else f'not valid alone: {one.error}'}"


def _level_lines(matches: "Tournament") -> list[str]:
    return [f"Level, as far as these games can tell: {listing(tier)}." for tier in matches.tiers if len(tier) > 1]


def _table_lines(matches: "Tournament") -> Iterator[str]:
    study = matches.study
    yield f"{study.title}: {counted(matches.games, 'game')} a table, {study.players} players"
    yield "The seats win or lose together, so there are no opponents. Each bot has a table to itself."
    yield "Brackets are 95% intervals.\n"
    rows = []
    for bot in matches.bots:
        other, wins = next(iter(matches.matrix[bot].items()))
        rows.append([bot, full(wins, "bots"), f"{matches.unfinished[bot, other]:.0%}"])
    yield from columns([["", "The table wins", "Unfinished"], *rows])
    yield from _level_lines(matches)


def tournament_lines(matches: "Tournament") -> Iterator[str]:
    study, bots = matches.study, matches.bots
    if matches.sides == "together":
        yield from _table_lines(matches)
        return
    yield f"{study.title}: {counted(matches.games, 'game')} a match, {study.players} players, seats rotated"
    yield "Each row's share of games against each column, with half the seats each. Brackets are 95% intervals.\n"
    if matches.sides == "teams":
        yield "Seats are dealt at random, so partners may be different bots. Then each has a part of the win.\n"
    rows = [[a, *(full(matches.matrix[a][b], "bots") if a != b else "-" for b in bots)] for a in bots]
    yield from columns([["", *bots], *rows])
    yield "\nRatings (Elo scale, around 0)"
    yield from columns([[bot, full(matches.ratings[bot], "score", change=True)] for bot in bots])
    yield ""
    for (a, b), share in matches.unfinished.items():
        if a < b and share > 0.01:
            yield f"{share:.0%} of the games of {a} against {b} are unfinished, and are nobody's win."
    yield from _level_lines(matches)
    yield from (f"A cycle: {' beats '.join([*ring, ring[0]])}." for ring in matches.cycles)
    if not matches.cycles:
        yield "There is no cycle among these bots."
