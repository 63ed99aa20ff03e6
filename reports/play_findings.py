"""Verdicts on drama, on skill against luck, and on how much the assumptions matter."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import hypot

from ..analysis.result import Result
from ..analysis.survey.conduct import Survey
from ..analysis.survey.items import MATTERS
from ..analysis.survey.variations import PROBE_WINS, verdicts_among
from ..analysis.targets import Verdict
from .basic_findings import wins_together
from .findings import MEDIAN_LENGTHS, Finding, Severity, claim, opening, size_of, target_name, topic
from .words import counted, full, length_unit, listing, percent, quote, sentence

# The leader runs away if, this far into a game (in percent), they go on to win so often.
_EARLY, _RUNAWAY = 30, 0.85
_FEW_COMEBACKS, _MANY_COMEBACKS = 0.1, 1 / 3
_MOVES_THE_LENGTH = 0.1
_STRONGER_BOT = 0.03
_DOMINANT = 0.1
_MOST_FLIPS = 3


def has_drama(result: Result) -> bool:
    return "comeback" in result.metrics and result["comeback"] is not None and not wins_together(result)


def _drama(survey: Survey) -> Iterator[Finding]:
    result = survey.headline
    if not has_drama(result):
        return
    evidence = (
        f"At half way, {quote(result, 'comeback')} of winners were behind. "
        f"The lead changes hands {quote(result, 'lead_changes')} times a game."
    )
    early = survey.story.leader_wins.get(_EARLY) if survey.story else None
    if early and early.low > _RUNAWAY:
        evidence = f"Whoever leads {_EARLY}% of the way through goes on to win {percent(early)} of games. {evidence}"
        yield Finding.of("watch", "comeback", "An early lead decides the game.", evidence, "drama", 0.7)
    else:
        lead = "Comebacks happen, but are the exception."
        if result.value("comeback") >= _MANY_COMEBACKS:
            lead = "Comebacks are common."
        elif result.value("comeback") < _FEW_COMEBACKS:
            lead = "Few winners come from behind."
        yield Finding.of("fine", "comeback", lead, evidence, "drama", -2)


def _skill(survey: Survey) -> Iterator[Finding]:
    shares = {bot: share for bot, result in survey.ladder.items() if (share := result[PROBE_WINS])}
    own = survey.study.values["bots"][0]
    if len(shares) < 2 or not any(share.value for share in shares.values()):
        return
    best, tests = max(shares, key=lambda bot: shares[bot].widened(len(shares)).low), len(shares)
    if shares[best].widened(tests).low - shares[own].high > _STRONGER_BOT:
        lead = f"The game can be played better than the {own} bot plays it."
        evidence = (
            f"The {best} bot wins {percent(shares[best])} of games where {own} wins {percent(shares[own])}. "
            "Skilled players may find a different game from the one in this report."
        )
        yield Finding.of("watch", f"bots.{best}", lead, evidence, "skill", 0.5)
    if own != "random":
        gain, noise = (
            shares[own].value - shares["random"].value,
            hypot(shares[own].half_width, shares["random"].half_width),
        )
        severity: Severity = "fine"
        if gain > max(noise, MATTERS):
            lead = "Choices matter."
        elif gain + noise < _STRONGER_BOT:
            lead = f"Random play does about as well as the {own} bot, or better."
        else:
            severity, lead = "unsettled", "It is not yet clear whether choices matter."
        evidence = (
            f"A player who chooses at random wins {percent(shares['random'])} of games, "
            f"where the {own} bot wins {percent(shares[own])}."
        )
        yield Finding.of(severity, "bots", lead, evidence, "skill", -3)


def _strategies(survey: Survey) -> Iterator[Finding]:
    matches = survey.tournament
    if matches is None or len(matches.matrix) < 3:
        return
    top, matrix = matches.bots[0], matches.matrix
    leads = {other: share.value - matrix[other][top].value for other, share in matrix[top].items()}
    rival = min(leads, key=lambda other: leads[other])
    evidence = (
        f"The best of {len(matrix)} bots, {top}, wins {percent(matrix[top][rival])} of games "
        f"against its closest rival, {rival}."
    )
    if all(matches.beats(top, other) for other in leads) and leads[rival] > _DOMINANT:
        yield Finding.of("watch", f"bots.{top}", "One strategy dominates.", evidence, "skill", 0.4)
        return
    for ring in matches.cycles[:1]:
        evidence += f" There is a cycle: {' beats '.join([*ring, ring[0]])}."
    yield Finding.of("fine", "bots", "No one strategy clearly dominates.", evidence, "skill", -3.5)


def against_headline(headline: Result, other: Result, designs: int) -> tuple[list[Verdict], list[str]]:
    """Of the headline's settled targets: those that `other` clearly reverses, and those that it leaves in doubt."""
    reversed_, doubtful, theirs = [], [], verdicts_among(other, designs)
    for ours in headline.verdicts:
        if ours.players != headline.study.players or ours.status == "too close to call":
            continue
        if theirs[ours.metric].status == "too close to call":
            # That every game finished, in a smaller run, is no doubt worth raising.
            doubtful += [ours.metric] * bool(ours.metric != "unfinished" or other.value("unfinished"))
        elif theirs[ours.metric].status != ours.status:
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
        evidence = f"{_reversal(found)} Of the {tried} tried, {len(found)} reverse{'s' * (len(found) == 1)} it."
        yield Finding.of("watch", noun, lead, evidence, "robustness", 0.3)
    if others and not flips and any(verdict.status != "too close to call" for verdict in headline.verdicts):
        evidence = f"No target goes from met to missed, or back, with the {tried} tried."
        for metric, count in doubts.items():
            evidence += (
                f" With {'all' if count == len(others) else count} of them, {topic(metric)} is too close to call."
            )
        lead = f"No verdict is {'clearly ' * bool(doubts)}overturned by other {noun}."
        yield Finding.of("fine", noun, lead, evidence, "robustness", -4)


def _length_under_other_rulings(survey: Survey) -> Iterator[Finding]:
    """With no target for the length, there is no verdict to reverse, but how far it moves is still news."""
    headline, metric = survey.headline, f"{length_unit(survey.headline)}.p50"
    lengths = {name: length for name, result in survey.rulings.items() if (length := result[metric])}
    if not lengths or any(verdict.metric in MEDIAN_LENGTHS for verdict in headline.verdicts):
        return
    least, most = (headline.value(metric) * (1 + sign * _MOVES_THE_LENGTH) for sign in (-1, 1))
    ranked = sorted(lengths, key=lambda name: lengths[name].value)
    ends = [ranked[0]] * (lengths[ranked[0]].high < least) + [ranked[-1]] * (lengths[ranked[-1]].low > most)
    if ends:
        figures = listing(f"{quote(survey.rulings[name], metric)} with {name}" for name in ends)
        lead, evidence = "The length depends on the assumptions.", f"At the extremes, {opening(metric)} {figures}."
        yield Finding.of("watch", "assumptions", lead, evidence, "robustness", 0.2)


def play_findings(survey: Survey) -> Iterator[Finding]:
    yield from _drama(survey)
    yield from _skill(survey)
    yield from _strategies(survey)
    yield from _robustness(survey.headline, survey.rulings, "assumptions")
    yield from _length_under_other_rulings(survey)
    tables = {f"{bot} bots": result for bot, result in survey.other_bots.items()}
    yield from _robustness(survey.headline, tables, "bots")
