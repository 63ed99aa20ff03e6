"""Verdicts on drama, on skill against luck, and on how much the assumptions matter."""

from collections.abc import Iterator, Mapping

from ..analysis.result import Result
from ..analysis.survey.conduct import Survey
from ..analysis.survey.variations import PROBE_WINS, verdicts_among
from ..analysis.targets import Verdict
from .basic_findings import wins_together
from .findings import Finding, claim, size_of, target_name, topic
from .words import counted, listing, percent, quote

# The leader runs away if, this far into a game (in percent), they go on to win so often.
_EARLY, _RUNAWAY = 30, 0.85
_MANY_COMEBACKS = 0.25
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
        lead = (
            "Comebacks are common." if result.value("comeback") >= _MANY_COMEBACKS else "Few winners come from behind."
        )
        yield Finding.of("fine", "comeback", lead, evidence, "drama", -2)


def _skill(survey: Survey) -> Iterator[Finding]:
    shares = {bot: share for bot, result in survey.ladder.items() if (share := result[PROBE_WINS])}
    own = survey.study.values["bots"][0]
    if len(shares) < 2 or not any(share.value for share in shares.values()):
        return
    best, tests = max(shares, key=lambda bot: shares[bot].widened(len(shares)).low), len(shares)
    if shares[best].widened(tests).low - shares[own].high > _STRONGER_BOT:
        lead = f"The game can be played better than {own} plays it."
        evidence = (
            f"In its place, {best} wins {percent(shares[best])} of games, where {own} wins {percent(shares[own])}. "
            "Skilled players may find a different game from the one in this report."
        )
        yield Finding.of("watch", f"bots.{best}", lead, evidence, "skill", 0.5)
    if own != "random":
        matter = shares[own].widened(2).low > shares["random"].widened(2).high
        lead = "Choices matter." if matter else f"Random play does not measurably trail {own}."
        evidence = (
            f"A player who chooses at random wins {percent(shares['random'])} of games, "
            f"where {own} wins {percent(shares[own])}."
        )
        yield Finding.of("fine", "bots", lead, evidence, "skill", -3)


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
            doubtful.append(ours.metric)
        elif theirs[ours.metric].status != ours.status:
            reversed_.append(Verdict(ours.metric, ours.players, ours.wanted, other[ours.metric]))
    return reversed_, doubtful


def _reversal(condition: str, verdicts: list[Verdict]) -> str:
    effects = []
    for verdict in verdicts:
        side, wanted = "within" if verdict.status == "met" else "outside", target_name(verdict.wanted, verdict.metric)
        effects.append(f"{claim(verdict.metric, verdict.estimate)}, {side} {wanted}")
    return f"With {condition}, {'; and '.join(effects)}."


def _robustness(headline: Result, others: Mapping[str, Result], noun: str, subject: str) -> Iterator[Finding]:
    """`others` are by the words that follow "With"."""
    if not others:
        return
    compared = {name: against_headline(headline, other, len(others)) for name, other in others.items()}
    flips = {name: reversed_ for name, (reversed_, _) in compared.items() if reversed_}
    if flips:
        worst = sorted(flips, key=lambda name: -max(map(size_of, flips[name])))
        said = [_reversal(name, flips[name]) for name in worst[:_MOST_FLIPS]]
        said.append(f"In all, {len(flips)} of the {len(others)} alternatives tried reverse a verdict.")
        topics = listing(dict.fromkeys(topic(verdict.metric) for name in worst for verdict in flips[name]))
        yield Finding.of(
            "watch", subject, f"The verdict on {topics} depends on the {noun}s.", " ".join(said), "robustness", 0.3
        )
        return
    evidence = f"No target goes from met to missed, or back, with the {counted(len(others), 'alternative')} tried."
    doubts = [metric for _, doubtful in compared.values() for metric in doubtful]
    for metric in dict.fromkeys(doubts):
        which = "all" if doubts.count(metric) == len(others) else doubts.count(metric)
        evidence += f" But too few games were played to settle {topic(metric)} for {which} of them."
    yield Finding.of(
        "fine",
        subject,
        f"No verdict is{' clearly' * bool(doubts)} overturned by other {noun}s.",
        evidence,
        "robustness",
        -4,
    )


def play_findings(survey: Survey) -> Iterator[Finding]:
    yield from _drama(survey)
    yield from _skill(survey)
    yield from _strategies(survey)
    yield from _robustness(survey.headline, survey.rulings, "assumption", "assumptions")
    tables = {f"{bot} in every seat": result for bot, result in survey.other_bots.items()}
    yield from _robustness(survey.headline, tables, "bot", "bots")
