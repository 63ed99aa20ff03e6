"""Verdicts on drama, and on how much the assumptions and the choice of bots matter."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ...analysis.experiments.survey import Survey
from ...analysis.experiments.variations import LOOKS
from ...analysis.results.result import Result
from ...analysis.stats.metrics import is_fraction
from ...analysis.study.targets import Verdict
from ..words import counted, full, length_unit, listing, percent, quote, sentence
from .finding import MEDIAN_LENGTHS, Finding, claim, is_vague, opening, size_of, target_name, topic
from .skill import better_play, strategies

# The leader runs away if, this far into a game (in percent), they go on to win so often.
_EARLY, _RUNAWAY = 30, 0.85
_FEW_COMEBACKS, _MANY_COMEBACKS = 0.1, 1 / 3
# A figure moves greatly if it does by so much of a share, or by this part of a length.
_MOVES_A_SHARE, _MOVES_THE_LENGTH = 0.05, 0.1
# Beside a target for the length, only a move this large is news.
_MOVES_A_TARGETED_LENGTH = 0.25
_MOST_FLIPS = 3


def has_drama(result: Result) -> bool:
    return "comeback" in result.metrics and result["comeback"] is not None and result.sides != "together"


def _drama(survey: Survey) -> Iterator[Finding]:
    result = survey.headline
    if not has_drama(result):
        return
    evidence = (
        f"When someone first gets half way to winning, {quote(result, 'comeback')} of the eventual winners are behind."
    )
    # The lead is a single seat's. Partners who share their progress never hold it.
    rivals = result.sides == "rivals"
    if rivals:
        evidence += f" The lead changes hands {quote(result, 'lead_changes')} times a game."
    early = survey.story.leader_wins.get(_EARLY) if survey.story and rivals else None
    if early and early.low > _RUNAWAY:
        leader = f"Whoever leads after {_EARLY}% of the game's rounds goes on to win {percent(early)} of games."
        yield Finding.of("watch", "comeback", "An early lead decides the game.", f"{leader} {evidence}", "drama", 0.7)
    elif is_vague(result["comeback"], "comeback"):
        lead = "It is not yet clear how common comebacks are."
        yield Finding.of("unsettled", "comeback", lead, evidence, "drama", -2)
    else:
        lead = "Comebacks happen, but are the exception."
        if result.value("comeback") >= _MANY_COMEBACKS:
            lead = "Comebacks are common."
        elif result.value("comeback") < _FEW_COMEBACKS:
            lead = "Few winners come from behind."
        yield Finding.of("fine", "comeback", lead, evidence, "drama", -2)


def against_headline(headline: Result, other: Result, designs: int) -> tuple[list[Verdict], list[str]]:
    """Of the headline's settled targets: those that `other` clearly reverses, and those that it leaves in doubt."""
    reversed_, doubtful = [], []
    theirs = {verdict.metric: verdict.status for verdict in other.verdicts_among(LOOKS * designs)}
    for ours in headline.verdicts:
        if ours.players != headline.study.players or ours.status == "too close to call" or ours.metric not in theirs:
            continue
        if ours.metric == "seat_gap" and headline.sides == "together":
            continue
        if theirs[ours.metric] == "too close to call":
            # That every game finished, in a smaller run, is no doubt worth raising.
            if ours.metric != "unfinished" or other.value("unfinished"):
                doubtful.append(ours.metric)
        elif theirs[ours.metric] != ours.status:
            reversed_.append(Verdict(ours.metric, ours.players, ours.wanted, other[ours.metric]))
    return reversed_, doubtful


def _reversal(flips: Mapping[str, Verdict]) -> str:
    """What the alternatives that reverse one target's verdict do to its figure."""
    worst = sorted(flips, key=lambda name: -size_of(flips[name]))
    metric, wanted, met = flips[worst[0]].metric, flips[worst[0]].wanted, flips[worst[0]].status == "met"
    measured = [f"{full(e, metric, short=True)} with {name}" for name in worst if (e := flips[name].estimate)]
    said = []
    if measured:
        figures, side = listing(measured[:_MOST_FLIPS]), "within" if met else "outside"
        said.append(f"{sentence(opening(metric))} {figures}, {side} {target_name(wanted, metric)}.")
    if stalled := [name for name in worst if flips[name].estimate is None]:
        said.append(f"With {listing(stalled, _MOST_FLIPS)}, {claim(metric, None)}.")
    return " ".join(said)


def _headline_figures(headline: Result) -> dict[str, float]:
    """Those that a report opens with, each with how far it must move for that to be news."""
    length, wins = f"{length_unit(headline)}.p50", f"{headline.wins_metric}.1"
    targeted = any(verdict.metric in MEDIAN_LENGTHS for verdict in headline.verdicts)
    part = _MOVES_A_TARGETED_LENGTH if targeted else _MOVES_THE_LENGTH
    shares = [wins, "unfinished"] if headline.sides == "together" else [wins, "seat_gap", "unfinished"]
    return {length: part * headline.value(length)} | dict.fromkeys(shares, _MOVES_A_SHARE)


def great_moves(headline: Result, others: Mapping[str, Result]) -> dict[str, list[str]]:
    """For each headline figure that some alternatives surely move greatly: those, the furthest first."""
    tests, moves = LOOKS * len(others), {}
    for metric, least in _headline_figures(headline).items():
        ours, by = headline.estimate(metric, tests), {}
        for name, other in others.items():
            theirs = other.estimate(metric, tests)
            # Where games stop finishing, every seat's share falls. That is said once, of the unfinished.
            stalls = abs(other.value("unfinished") - headline.value("unfinished")) > _MOVES_A_SHARE
            if ours and theirs and not (stalls and metric.startswith("win_") and headline.sides != "together"):
                by[name] = max(theirs.low - ours.high, ours.low - theirs.high)
        if moved := [name for name in sorted(by, key=lambda name: -by[name]) if by[name] > least]:
            moves[metric] = moved
    # A gap that moves with seat 1's share is the same news.
    for name in moves.get(f"{headline.wins_metric}.1", ()):
        if name in moves.get("seat_gap", ()):
            moves["seat_gap"].remove(name)
    return {metric: names for metric, names in moves.items() if names}


def _great_move(headline: Result, others: Mapping[str, Result], metric: str, names: list[str], noun: str) -> Finding:
    what, says = topic(metric), opening(metric)
    if metric.startswith("win_"):
        who = "the table" if headline.sides == "together" and headline.study.players > 1 else "seat 1"
        what, says = f"how often {who} wins", f"{who} wins"
    figures = listing(f"{quote(others[name], metric)} with {name}" for name in names[:_MOST_FLIPS])
    evidence = f"{sentence(says)} {figures}, against {quote(headline, metric)} in this report."
    if len(names) > _MOST_FLIPS:
        evidence += f" Of the {counted(len(others), 'alternative')} tried, {len(names)} move it greatly."
    size = 1.1 if is_fraction(metric) else 0.2
    return Finding.of("watch", noun, f"{sentence(what)} depends on the {noun}.", evidence, "robustness", size)


def _robustness(headline: Result, others: Mapping[str, Result], noun: str) -> Iterator[Finding]:
    """`others` are by the words that follow "with"."""
    flips: dict[str, dict[str, Verdict]] = {}
    doubts: Counter[str] = Counter()
    for name, other in others.items():
        reversed_, doubtful = against_headline(headline, other, len(others))
        doubts.update(doubtful)
        for verdict in reversed_:
            flips.setdefault(verdict.metric, {})[name] = verdict
    tried = counted(len(others), "alternative")
    for metric, found in flips.items():
        what = "Whether games finish" if metric == "unfinished" else f"The verdict on {topic(metric)}"
        lead = f"{what} depends on the {noun}."
        evidence = f"{_reversal(found)} Of the {tried} tried, {len(found)} reverse{'s' if len(found) == 1 else ''} it."
        yield Finding.of("watch", noun, lead, evidence, "robustness", 0.3)
    # A target that is missed stays missed, however much worse it gets. So moves are news by their size too.
    moves = great_moves(headline, others)
    for metric, names in moves.items():
        if unsaid := [name for name in names if name not in flips.get(metric, ())]:
            yield _great_move(headline, others, metric, unsaid, noun)
    if others and not flips and not moves and any(v.status != "too close to call" for v in headline.verdicts):
        evidence = f"No target goes from met to missed, or back, with the {tried} tried."
        if headline.study.targets.has_worths:
            evidence += " Worths were not measured with them."
        for metric, count in doubts.items():
            how_many = "all" if count == len(others) else count
            evidence += f" With {how_many} of them, {topic(metric)} is too close to call."
        lead = f"No verdict is {'clearly ' if doubts else ''}overturned by other {noun}."
        settled = not doubts and all(verdict.status != "too close to call" for verdict in headline.verdicts)
        yield Finding.of("fine" if settled else "unsettled", noun, lead, evidence, "robustness", -4)


def play_findings(survey: Survey) -> Iterator[Finding]:
    yield from _drama(survey)
    yield from better_play(survey)
    yield from strategies(survey)
    yield from _robustness(survey.headline, survey.rulings, "assumptions")
    tables = {f"{bot} bots": result for bot, result in survey.other_bots.items()}
    yield from _robustness(survey.headline, tables, "bots")
