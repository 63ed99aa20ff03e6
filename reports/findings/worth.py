"""Verdicts on targets for what cards are worth, and whether a card is weaker or only rarer."""

from collections.abc import Iterator
from dataclasses import replace

from ...analysis.results.paired import Difference
from ...analysis.results.result import Result
from ...analysis.stats.metrics import weighed_card
from ...analysis.study.targets import Verdict
from ..labels import card_name, named
from ..words import brief, counted, full, listing, notable, sentence
from .finding import BY_STATUS, Finding, against_target, size_of

ABOUT_WORTH = (
    "A card's worth is the win chance that one player loses when barred from it. More copies raise that. "
    "Its strength is the worth of each use."
)
_STANDINGS = {"met": "is on target", "missed": "misses its target", "too close to call": "is at the edge of its target"}
_NOTICEABLY = 0.1  # the part by which a card's use must change, to account for a change in its worth


def _finding(result: Result, verdict: Verdict) -> Finding:
    metric, name = verdict.metric, card_name(result.study, weighed_card(verdict.metric) or "")
    if verdict.estimate is None:
        why = "These bots hardly ever use it" if result.worths[weighed_card(metric) or ""].copies else "It is left out"
        return Finding.of("unsettled", metric, f"The worth of {name} cannot be told.", f"{why}.", "targets")
    lead = f"{sentence(named(result.study, metric))} {_STANDINGS[verdict.status]}."
    games = result.worths[weighed_card(metric) or ""].barred.a.games
    evidence = f"It is {full(verdict.estimate, metric, short=True)} of win chance, {against_target(verdict, games)}."
    if verdict.status == "met" and metric in result.study.targets.implied:
        evidence += " Of those that are on target, it is the highest."
    return Finding.of(BY_STATUS[verdict.status], metric, lead, evidence, "targets", size_of(verdict))


def worth_findings(headline: Result) -> Iterator[Finding]:
    for verdict in (verdict for verdict in notable(headline) if weighed_card(verdict.metric)):
        found = _finding(headline.by_count[verdict.players], verdict)
        goals = (verdict,) if verdict.estimate else ()
        if verdict.players == headline.study.players:
            yield replace(found, goals=goals)
        elif found.severity != "fine":
            lead = f"With {counted(verdict.players, 'player')}, {found.lead[0].lower()}{found.lead[1:]}"
            yield replace(found, text=f"{lead} {found.evidence}", lead=lead, section="players", goals=goals)
    if cards := dict.fromkeys(card_name(headline.study, weighed_card(one) or "") for one in headline.unweighed):
        evidence = f"The games that would tell were not played, for {listing(cards)}."
        yield Finding.of("unsettled", "worth", "The targets for worth are not judged.", evidence, "targets")


def count_or_strength(difference: Difference, card: str) -> str:
    """Why a card's worth differs: because each use of it does, or because it is used more or less often."""
    metric, (was, now) = f"worth_per_use.{card}", (side.worths[card] for side in (difference.a, difference.b))
    before, after = difference.a[metric], difference.b[metric]
    if before is None or after is None:
        return ""
    each = f"{full(before, metric, short=True)} in A, and {full(after, metric, short=True)} in B"
    uses, is_stronger = [worth.uses() for worth in (was, now)], abs(after.value) > abs(before.value)
    # Each of fewer copies often counts for a little more. That is not why its worth fell.
    worths = [abs(side.value(f"worth.{card}")) for side in (difference.a, difference.b)]
    if difference.is_real(metric, 1) and is_stronger == (worths[1] > worths[0]):
        return f"It is {'stronger' if is_stronger else 'weaker'}: each use is worth {each}."
    if abs(uses[1].value - uses[0].value) < _NOTICEABLY * uses[0].value:
        return ""
    how, not_ = ("less", "weaker") if uses[1].value < uses[0].value else ("more", "stronger")
    times = " to ".join(brief(one, "counters", short=True) for one in uses)
    used = f"It is used {how} often, from {times} times a game by each player"
    return f"{used}, and is not clearly {not_}: each use is worth {each}."
