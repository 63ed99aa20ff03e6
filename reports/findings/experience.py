"""Verdicts on what a game is like to play."""

from collections.abc import Iterator

from ...analysis.stats.experience import ASPECTS
from ...analysis.watching.limits import Limit, limits_of, status_of
from ...analysis.watching.measuring import Experience
from ..words import counted, full, listing, roughly, the_bots
from .finding import Finding

_MOST_LISTED = 4


def metric_for(name: str) -> str:
    """The metric whose unit and digits a figure has."""
    unit = ASPECTS[name].unit
    return "win_share" if unit == "%" else f"{unit}.mean" if unit else "counters.times"


def said(found: Experience, name: str) -> str:
    return full(found.figures[name], metric_for(name), short=True)


def limit_said(name: str, limit: Limit) -> str:
    unit = ASPECTS[name].unit
    amount = f"{roughly(100 * limit.edge, 2)}%" if unit == "%" else f"{limit.edge:g} {unit}".strip()
    return f"at {'least' if limit.is_least else 'most'} {amount}"


def _bots(found: Experience) -> str:
    return the_bots(list(dict.fromkeys(found.headline.study.values["bots"])))


def _decisions(found: Experience) -> tuple[str, str]:
    if not found.figures["choices"].value:
        games = counted(found.samples["choices"], "game")
        return "Players make no decisions.", f"In {games}, nobody ever had more than one option."
    return "Few decisions are real.", (
        f"A player has {said(found, 'choices')} choices in a game, and {said(found, 'real_decisions')} of them are "
        f"real. In the rest, one option is plainly the best or none matters, when {_bots(found)} plays each out."
    )


def _waits(found: Experience) -> tuple[str, str]:
    names = [name for name in ("longest_wait.minutes", "longest_wait.rounds") if name in found.figures]
    wait = ", or ".join(said(found, name) for name in names)
    return "Players wait a long time.", (
        f"In a typical game, the longest that somebody has nothing to decide is {wait}. "
        f"The most choices that the others make in a row is {said(found, 'longest_wait.choices')}."
    )


def _time_out(found: Experience) -> tuple[str, str]:
    minutes = f", or {said(found, 'time_out.minutes')}" if "time_out.minutes" in found.figures else ""
    evidence = (
        f"On average, the first player to be knocked out sits out {said(found, 'time_out')} of the game{minutes}."
    )
    return "Players are out of the game for a long time.", evidence


def _hope(found: Experience) -> tuple[str, str]:
    return "The game is lost long before it ends.", (
        f"Those who lose are out, or without hope, for {said(found, 'without_hope')} of the game: played on 40 times "
        f"from there by {_bots(found)}, they never win."
    )


def _setback(found: Experience) -> tuple[str, str]:
    game, share = found.headline.study.game, said(found, "worst_setback")
    whole = "the way to a win" if game.progress and not game.rulebook else "a leading score"
    evidence = f"In a typical game, somebody loses {share} of {whole} at once."
    if found.setback:
        meaning = game.counters[game.setback].meaning if game.setback else "The most that a score falls"
        evidence += f" {meaning}: typically {full(found.setback, 'score.p50', short=True)}."
    return "One setback can undo much of a game.", evidence


def _kingmaking(found: Experience) -> tuple[str, str]:
    return "A player who cannot win often picks the winner.", (
        f"In at least {said(found, 'kingmaking')} of games, a choice by a player with no hope moves another's chance "
        "to win by 50 points or more."
    )


def _skill(found: Experience) -> tuple[str, str]:
    return "Skill counts for little, or these bots have little of it.", (
        f"To choose at random, in place of playing as {_bots(found)}, costs only {said(found, 'skill')} of the wins."
    )


def _novice(found: Experience) -> tuple[str, str]:
    together = found.headline.sides == "together" and found.headline.study.players > 1
    who = "A table that makes" if together else "A player who makes"
    return "A novice almost never wins.", (
        f"{who} one choice in four at random wins {said(found, 'novice_wins')} of games, where {_bots(found)} wins "
        f"{said(found, 'usual_wins')}."
    )


_SENTENCES = {
    "real_decisions_a_turn": ("real_decisions", _decisions),
    "longest_wait.minutes": ("longest_wait", _waits),
    "longest_wait.rounds": ("longest_wait", _waits),
    "longest_wait.choices": ("longest_wait", _waits),
    "time_out": ("time_out", _time_out),
    "without_hope": ("without_hope", _hope),
    "worst_setback": ("worst_setback", _setback),
    "kingmaking": ("kingmaking", _kingmaking),
    "skill": ("skill", _skill),
    "novice_wins": ("novice_wins", _novice),
}


def _unseen(found: Experience) -> Finding:
    counters = [one for one in found.unseen if one.kind == "counter"]
    cards = [one.what for one in found.unseen if one.kind == "card"]
    sentences = [one.what.splitlines()[0] for one in found.unseen if one.kind == "sentence"]
    evidence = sentences[:_MOST_LISTED]
    if len(sentences) > _MOST_LISTED:
        evidence.append(f"There are {len(sentences) - _MOST_LISTED} more.")
    if counters:
        names = listing(f'"{one.what}"' for one in counters)
        evidence.append(f"With {_bots(found)}, the game counts {names} in under 1 game in 100.")
    if at_random := [f'"{one.what}"' for one in counters if one.at_random]:
        evidence.append(f"Players who choose at random do come to {listing(at_random)}.")
    if cards:
        evidence.append(f"Nothing is ever counted for {listing(cards)}, with these bots or with random play.")
    count, things = len(found.unseen), "card" if len(cards) == len(found.unseen) else "rule"
    lead = f"{counted(count, things)} {'hardly ever' if counters else 'never'} come{'s' * (count == 1)} up."
    return Finding.of("watch", "never_come_up", lead, " ".join(evidence), "experience", 0.6)


def experience_findings(found: Experience | None, bots_are_bettered: bool = False) -> Iterator[Finding]:
    """Where another bot does better than the study's, skill does count, whatever random play shows."""
    if found is None:
        return
    statuses = {name: status_of(found, name) for name in limits_of(found)}
    if "skill" in statuses and (bots_are_bettered or found.figures["skill"].high < 0):
        del statuses["skill"]
    faults = dict(_SENTENCES[name] for name, status in statuses.items() if status == "watch")
    for subject, sentences in faults.items():
        yield Finding.of("watch", subject, *sentences(found), "experience", 1.2)
    if found.unseen:
        yield _unseen(found)
    if statuses and not faults and not found.unseen:
        evidence = []
        if "real_decisions" in found.figures:
            evidence.append(f"A player makes {said(found, 'real_decisions')} real decisions in a game.")
        if unclear := [ASPECTS[name].label.lower() for name, status in statuses.items() if status == "unsettled"]:
            evidence.append(f"These are too close to their limits to call: {'; '.join(unclear)}.")
        lead = "Nothing clearly spoils what it is like to play."
        yield Finding.of("fine", "experience", lead, " ".join(evidence), "experience", -2.5)
