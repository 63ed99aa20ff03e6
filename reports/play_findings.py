"""Verdicts on drama, on skill against luck, and on how much the assumptions matter."""

from collections.abc import Iterator, Mapping

from ..analysis.result import Result
from ..analysis.survey.conduct import Survey
from ..analysis.survey.items import PROBE
from ..analysis.targets import Verdict
from .findings import Finding
from .words import brief, figure, full, label_of, listing

_RUNAWAY = 0.85
_STRONGER_BOT = 0.03
_DOMINANT = 0.1
_PROBE_SHARE = f"bots.{PROBE}"


def _drama(survey: Survey) -> Iterator[Finding]:
    result = survey.headline
    if "comeback" not in result.metrics or result["comeback"] is None:
        return
    text = (
        f"The lead changes {figure(result, 'lead_changes')} times a game, and "
        f"{figure(result, 'comeback')} of winners were behind at half way."
    )
    early = survey.story.leader_wins.get(0.3) if survey.story else None
    runaway = early is not None and early.low > _RUNAWAY
    if runaway:
        text = f"The leader runs away: whoever leads three tenths in wins {full(early, 'win_share')} of games. {text}"
    yield Finding("watch" if runaway else "fine", "comeback", text, "drama", -2)


def _skill(survey: Survey) -> Iterator[Finding]:
    shares = {bot: share for bot, result in survey.ladder.items() if (share := result[_PROBE_SHARE])}
    own = survey.study.values["bots"][0]
    if len(shares) < 2 or own not in shares or not any(share.value for share in shares.values()):
        return
    best = max(shares, key=lambda bot: shares[bot].value)
    if shares[best].widened(len(shares)).low - shares[own].high > _STRONGER_BOT:
        text = (
            f"Better play than {own}'s is possible: in its place, {best} wins {full(shares[best], 'bots')} of games "
            f"against its {brief(shares[own], 'bots')}. Skilled players may find a different game from this report's."
        )
        yield Finding("watch", f"bots.{best}", text, "skill", 0.5)
    elif own != "random":
        gain = shares[own].widened(2).low > shares["random"].widened(2).high
        text = (
            f"{'Choices matter' if gain else 'Choices make no measurable difference'}: a player who acts at random wins "
            f"{full(shares['random'], 'bots')} of games where {own} wins {full(shares[own], 'bots')}. "
            "No bot tried does clearly better by more than 3 points."
        )
        yield Finding("fine", "bots", text, "skill", -3)


def _strategies(survey: Survey) -> Iterator[Finding]:
    matches = survey.tournament
    if matches is None or len(matches.matrix) < 3:
        return
    top = matches.bots[0]
    leads = [share.value - matches.matrix[other][top].value for other, share in matches.matrix[top].items()]
    if all(matches.beats(top, other) for other in matches.matrix[top]) and min(leads) > _DOMINANT:
        text = f"One strategy dominates: {top} beats every other bot, by {100 * min(leads):.0f} points or more."
        yield Finding("watch", f"bots.{top}", text, "skill", 0.4)
    for ring in matches.cycles[:1]:
        text = f"The strategies form a cycle: {' beats '.join([*ring, ring[0]])}."
        yield Finding("fine", "bots", text, "skill", -3)


def flipped(headline: Result, other: Result, tests: int) -> list[Verdict]:
    """The targets that `other` clearly meets and the headline clearly misses, or the reverse."""
    flips = []
    for ours in (verdict for verdict in headline.verdicts if verdict.players == headline.study.players):
        estimate = other[ours.metric]
        theirs = Verdict(ours.metric, ours.players, ours.wanted, estimate and estimate.widened(tests))
        if {ours.status, theirs.status} == {"met", "missed"}:
            flips.append(Verdict(ours.metric, ours.players, ours.wanted, estimate))
    return flips


def _robustness(
    headline: Result, others: Mapping[str, Result], subject: str, what: str, form: str
) -> Iterator[Finding]:
    if not others:
        return
    changes = [
        f"{form.format(name)}, "
        + listing(f"the {label_of(v.metric)} is {brief(v.estimate, v.metric)} ({v.status})" for v in flips)
        for name, other in others.items()
        if (flips := flipped(headline, other, len(others)))
    ]
    if changes:
        more = f" So do {len(changes) - 3} more." if len(changes) > 3 else ""
        text = f"A verdict depends on the {what}: {'; '.join(changes[:3])}.{more}"
        yield Finding("watch", subject, text, "assumptions", 0.3)
    else:
        text = f"No verdict clearly changes under the {len(others)} other {what} that were tried."
        yield Finding("fine", subject, text, "assumptions", -4)


def play_findings(survey: Survey) -> Iterator[Finding]:
    yield from _drama(survey)
    yield from _skill(survey)
    yield from _strategies(survey)
    yield from _robustness(survey.headline, survey.rulings, "assumptions", "assumptions", "with {}")
    # Nobody plays a whole game at random, so that bot's table changes no verdict.
    sensible = {bot: result for bot, result in survey.other_bots.items() if bot != "random"}
    yield from _robustness(survey.headline, sensible, "bots", "bots", "with {} in every seat")
