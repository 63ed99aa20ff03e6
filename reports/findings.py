"""Verdicts on length, seats, roles, player counts and boards."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from ..analysis.estimates import Estimate
from ..analysis.result import Result
from ..analysis.survey.conduct import Survey
from ..analysis.targets import Verdict
from ..sim.engine.params import key_of
from .words import brief, counted, figure, full, label_of, length_unit, listing, range_of, sentence

Severity = Literal["problem", "watch", "unsettled", "fine"]
SEVERITIES: tuple[Severity, ...] = ("problem", "watch", "unsettled", "fine")
_BY_STATUS: dict[str, Severity] = {"missed": "problem", "too close to call": "unsettled", "met": "fine"}

FAIR_GAP = 0.02
_LOPSIDED_MATCHUP = 0.1
_UNEVEN_VARIANTS = 0.1
_LONG_TAIL = 1.25


@dataclass(frozen=True)
class Finding:
    severity: Severity
    subject: str
    text: str
    section: str  # where its chart is
    size: float = 0  # how many times over the limit it is, to rank findings of one severity

    def to_json(self) -> dict[str, str]:
        return {"severity": self.severity, "subject": self.subject, "text": self.text}


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (SEVERITIES.index(finding.severity), -finding.size))


def _size(verdict: Verdict) -> float:
    """1 at the edge of the range, and one more for each tenth of the limit beyond it (for shares, each limit)."""
    if verdict.estimate is None:
        return 1
    (low, high), value = verdict.wanted, verdict.estimate.value
    edge = high if value > high else low
    unit = max(high, 0.01) if low == 0 and high <= 1 else max(abs(edge) / 10, 1e-9)
    return 1 + max(value - high, low - value) / unit


def against_target(verdict: Verdict, games: int, owner: str = "the target") -> str:
    wanted = f"{owner} of {range_of(verdict.wanted, verdict.metric)}"
    if verdict.estimate is None:
        return f"so it cannot meet {wanted}"
    if verdict.status == "met":
        return f"within {wanted}"
    if verdict.status == "missed":
        return f"{'above' if verdict.estimate.value > verdict.wanted[1] else 'below'} {wanted}"
    more = verdict.more_games(games)
    advice = f"; about {more:,} more games would settle it" if more else ""
    return f"too close to call against {wanted}{advice}"


def _length_text(result: Result, verdict: Verdict | None) -> str:
    unit = verdict.metric.split(".")[0] if verdict else length_unit(result)
    judged = f", {against_target(verdict, result.games)}" if verdict else ""
    if result[f"{unit}.p50"] is None:
        return f"More than half of the games do not finish, and there is no median length{judged}."
    tail = result[f"{unit}.p95"]
    ending = f"1 game in 20 runs past {brief(tail, f'{unit}.p95')}" if tail else "More than 1 game in 20 never ends"
    return f"The median game takes {figure(result, f'{unit}.p50')}{judged}. {ending}."


def _seats_text(result: Result, verdict: Verdict, owner: str) -> str:
    if verdict.estimate is None:
        return "Nobody won a game, so the seats cannot be compared."
    seats = sorted(range(1, result.study.players + 1), key=lambda seat: -result.value(f"win_share.{seat}"))
    best, worst = (f"{seat} wins {figure(result, f'win_share.{seat}')}" for seat in (seats[0], seats[-1]))
    gap = f"{figure(result, 'seat_gap')}, {against_target(verdict, result.games, owner)}"
    if verdict.estimate.low == 0:
        return f"No seat is measurably better than another. Seat {best}, and the gap among won games is {gap}."
    return f"Seat {best} of all games, and seat {worst}. Among won games that is a gap of {gap}."


def _target_findings(headline: Result) -> Iterator[Finding]:
    results = headline.other_counts | {headline.study.players: headline}
    for verdict in headline.verdicts:
        result, metric = results[verdict.players], verdict.metric
        severity, size, section = _BY_STATUS[verdict.status], _size(verdict), "targets"
        text = f"{sentence(label_of(metric))} is {figure(result, metric)}, {against_target(verdict, result.games)}."
        if metric in ("turns.p50", "rounds.p50", "minutes.p50"):
            text, section = _length_text(result, verdict), "length"
            if severity == "fine" and not result.value(metric.replace("p50", "p95")) <= _LONG_TAIL * verdict.wanted[1]:
                severity = "watch"
        elif metric == "seat_gap":
            text, section = _seats_text(result, verdict, "the target"), "seats"
        elif metric == "unfinished":
            text = (
                f"{figure(result, metric)} of games are unfinished, {against_target(verdict, result.games)}. They were "
                f"stopped after {result.study.values['max_rounds']} rounds, or in a turn that would not end."
            )
            text, section = text if result.value(metric) else f"All {result.games:,} games finished.", "length"
            if verdict.status == "too close to call" and not result.value(metric):
                text += " That is too few to rule out rare endless games."
        if result is not headline:
            if severity == "fine":
                continue
            text, section = f"With {counted(verdict.players, 'player')}: {text}", "players"
        yield Finding(severity, metric, text, section, size)


def _without_targets(result: Result) -> Iterator[Finding]:
    """Length and seats are always reported, even where the study sets no target for them."""
    judged = {verdict.metric for verdict in result.verdicts if verdict.players == result.study.players}
    if not judged & {"turns.p50", "rounds.p50", "minutes.p50"}:
        yield Finding("fine", f"{length_unit(result)}.p50", _length_text(result, None), "length")
    if result.study.players == 1:
        yield Finding("fine", "win_share.1", f"The player wins {figure(result, 'win_share.1')} of games.", "seats")
    elif "seat_gap" not in judged:
        verdict = Verdict("seat_gap", result.study.players, (0, FAIR_GAP), result["seat_gap"])
        severity: Severity = "watch" if verdict.status == "missed" else _BY_STATUS[verdict.status]
        yield Finding(severity, "seat_gap", _seats_text(result, verdict, "the usual limit"), "seats", _size(verdict))


def _roles(result: Result) -> Iterator[Finding]:
    shares = {role: share for role in result.study.game.roles if (share := result[f"roles.{key_of(role)}"])}
    if len(shares) < 2:
        return
    best, *_, worst = sorted(shares, key=lambda role: -shares[role].value)
    wide = [share.widened(len(shares)) for share in shares.values()]
    least = max(share.low for share in wide) - min(share.high for share in wide)
    most = max(share.high for share in wide) - min(share.low for share in wide)
    severity: Severity = "problem" if least > FAIR_GAP else "fine" if most <= FAIR_GAP else "unsettled"
    verdict = {
        "problem": "The roles are uneven",
        "fine": "The roles are even",
        "unsettled": "The roles are too close to call",
    }
    text = (
        f"{verdict[severity]}: a player as {best} wins {full(shares[best], 'roles')} of games, "
        f"and one as {worst} wins {full(shares[worst], 'roles')}."
    )
    yield Finding(
        severity, f"roles.{key_of(best)}", text, "roles", (shares[best].value - shares[worst].value) / FAIR_GAP
    )
    pairs = list(combinations(shares, 2)) if len(shares) > 2 else []
    for pair in pairs:
        sides = [(result[f"matchups.{key_of(a)}.{key_of(b)}"], a, b) for a, b in (pair, pair[::-1])]
        known = sorted(((share, a, b) for share, a, b in sides if share), key=lambda side: -side[0].value)
        if len(known) == 2:
            (strong, a, b), (weak, _, _) = known
            if strong.widened(len(pairs)).low - weak.widened(len(pairs)).high > _LOPSIDED_MATCHUP:
                text = f"Where they meet, {a} wins {full(strong, 'roles')} of games and {b} {full(weak, 'roles')}."
                yield Finding("watch", f"matchups.{key_of(a)}.{key_of(b)}", text, "roles", strong.value / FAIR_GAP / 10)


def _player_counts(survey: Survey) -> Iterator[Finding]:
    """The targets at counts that the study does not hold itself to."""
    study = survey.study
    judged = study.targets.counts(study.players)
    others = {count: result for count, result in survey.counts.items() if count not in judged}
    misses: dict[str, dict[int, Estimate | None]] = {}
    for count, result in others.items():
        for metric, wanted in study.targets.at(count).items():
            estimate = result[metric]
            if Verdict(metric, count, wanted, estimate and estimate.widened(len(others))).status == "missed":
                misses.setdefault(metric, {})[count] = estimate
    for metric, found in misses.items():
        figures = listing(f"{full(estimate, metric)} with {count}" for count, estimate in found.items())
        wanted = study.targets.at(next(iter(found)))[metric]
        text = f"At other player counts, the {label_of(metric)} is outside {range_of(wanted, metric)}: {figures}."
        yield Finding("watch", "players", text, "players", 1)
    if others and not misses:
        metric, (fewest, *_, most) = f"{length_unit(survey.headline)}.p50", survey.counts
        text = (
            f"No other player count clearly misses a target. The median game takes "
            f"{figure(survey.counts[fewest], metric)} with {fewest} and {figure(survey.counts[most], metric)} with {most}."
        )
        yield Finding("fine", "players", text, "players")


def _variants(result: Result) -> Iterator[Finding]:
    metric, noun = f"{length_unit(result)}.mean", result.study.game.variant
    lengths = {name: length for name, one in result.by_variant.items() if (length := one[metric])}
    if len(lengths) < 2:
        return
    quickest, *_, slowest = sorted(lengths, key=lambda name: lengths[name].value)
    low, high = (lengths[name].widened(len(lengths)) for name in (quickest, slowest))
    text = (
        f"From {noun} to {noun}, the mean length runs from {full(lengths[quickest], metric)} on {quickest} "
        f"to {full(lengths[slowest], metric)} on {slowest}."
    )
    edges = [edge for one in result.by_variant.values() if (edge := one["first_player_advantage"])]
    if edges:
        ends = (brief(end(edges, key=lambda edge: edge.value), "first_player_advantage") for end in (min, max))
        text += " Seat 1's advantage runs from {} to {}.".format(*ends)
    uneven = math.isfinite(low.high) and high.low - low.high > _UNEVEN_VARIANTS * low.value
    yield Finding("watch" if uneven else "fine", noun, text, "variants", -1)


def basic_findings(survey: Survey) -> Iterator[Finding]:
    yield from _target_findings(survey.headline)
    yield from _without_targets(survey.headline)
    yield from _roles(survey.headline)
    yield from _player_counts(survey)
    yield from _variants(survey.headline)
