"""Verdicts on the bots: whether they play well enough to judge by, and whether one strategy dominates."""

import math
from collections.abc import Iterator, Sequence

from ...analysis.commands.habits import Contrast, Delay
from ...analysis.commands.tournament import Tournament
from ...analysis.experiments.exploiting import FAR_STRONGER, STRONGER, Exploit
from ...analysis.experiments.items import MATTERS
from ...analysis.experiments.survey import Survey
from ...analysis.experiments.variations import PROBE_WINS
from ..words import counted, listing, percent, sentence
from .finding import Finding, Severity

_DOMINANT = 0.1
_MOST_CONTRASTS = 4
_CAUTION = "Skilled players may find a different game from the one in this report."


def _best_by(survey: Survey, margin: float) -> str | None:
    """The bot that surely does best, if that is by more than `margin` over the study's own."""
    best = max(survey.gains, key=lambda bot: survey.gains[bot][0], default=None)
    return best if best and survey.gains[best][0] > margin else None


def shows_bots_weak(survey: Survey) -> str | None:
    """The bot, if any, that does so much better than the study's own that its games say little of the game."""
    if "random" in survey.gains and survey.gains["random"][0] > MATTERS:
        return "random"
    return _best_by(survey, FAR_STRONGER)


def unlike(contrasts: Sequence[Contrast], rival: str) -> str:
    said = (
        f'"{ours.action}" in {ours.taken:.0%} ({rival}: {its.taken:.0%})' for ours, its in contrasts[:_MOST_CONTRASTS]
    )
    return f"Of the turns that it could, it chooses {listing(said)}."


def puts_off(delays: Sequence[Delay]) -> str:
    said = (f'"{one.action}" until somebody is {one.until:.0%} of the way to winning' for one in delays)
    return f"It puts off {listing(said)}."


def _beside_ours(survey: Survey, bot: str) -> str:
    own = survey.study.values["bots"][0]
    theirs, ours = (percent(survey.ladder[name][PROBE_WINS]) for name in (bot, own))
    player = "a player who chooses at random" if bot == "random" else f"the {bot} bot"
    how = ""
    if (found := survey.exploit) and bot == found.name:
        player = f"a learner that has practised with the {found.rival} bot"
        how = f" {puts_off(found.delays)}" if found.delays else ""
        how += f" {unlike(found.contrasts, found.rival)}" if found.contrasts else ""
    if survey.headline.sides == "together" and survey.study.players > 1:
        usual = f"against {ours} with the {own} bot there"
        return f"With {player} in one seat, the table wins {theirs} of games, {usual}.{how}"
    return f"{sentence(player)} wins {theirs} of games, where the {own} bot wins {ours}.{how}"


def _exploited(survey: Survey, found: Exploit) -> Finding:
    evidence = f"{_beside_ours(survey, found.name)} It practised for {counted(found.games, 'game')}."
    least, most = survey.gains[found.name]
    severity: Severity = "fine"
    lead = f"A learner found no large weakness in the {found.rival} bot."
    if survey.study.bots[found.rival].learner:
        lead = "More practice finds no large weakness in the learner."
    if least > 0 and found.delays:
        severity, lead = "watch", f'The {found.rival} bot chooses "{found.delays[0].action}" too early.'
        evidence += " Players who know that will get more from it than this report shows."
    elif least > STRONGER:
        severity, lead = "watch", f"A learner found a weakness in the {found.rival} bot."
        evidence += f" {_CAUTION}"
    elif least > 0:
        lead = f"The {found.rival} bot can be outplayed by a little."
    elif most > 2 * STRONGER:
        severity, lead = "unsettled", f"It is not yet clear whether the {found.rival} bot can be outplayed."
    return Finding.of(severity, f"bots.{found.name}", lead, evidence, "skill", 0.5 if severity == "watch" else -2.5)


def better_play(survey: Survey) -> Iterator[Finding]:
    """Whether another bot does better than the study's own, and whether random play does worse."""
    gains, own = survey.gains, survey.study.values["bots"][0]
    if better := shows_bots_weak(survey):
        lead = f"The {own} bot plays badly, so every verdict in this report is in doubt."
        advice = "Write a better bot" if better == "random" or own == "search" else f"Seat it with --set bots={better}"
        if better == "random" and own != "search":
            advice += ", or seat one that looks ahead with --set bots=search --set bot.search.rollout=random"
        if survey.exploit and better == survey.exploit.name:
            learns = survey.study.bots[own].learner
            advice = f"Raise bot.{own}.games" if learns else "Seat the learner with --set bots=learner"
        elif survey.skilled:
            advice = "Seat the learner with --set bots=learner"
        evidence = f"{_beside_ours(survey, better)} {advice}, and report again before you change the game."
        if survey.on_cards is not survey:
            lead = f"The {own} bot plays badly, so every verdict is in doubt but those on the cards."
            evidence += " The cards were judged at a table of learners."
        yield Finding.of("problem", "bots", lead, evidence, "skill", math.inf)
    elif (best := _best_by(survey, STRONGER)) and not (survey.exploit and best == survey.exploit.name):
        lead = f"The game can be played better than the {own} bot plays it."
        yield Finding.of("watch", f"bots.{best}", lead, f"{_beside_ours(survey, best)} {_CAUTION}", "skill", 0.5)
    if survey.exploit and survey.exploit.name in gains and better != survey.exploit.name:
        yield _exploited(survey, survey.exploit)
    if survey.unlearned:
        lead = "It is not known how far these bots can be outplayed."
        yield Finding.of("unsettled", "bots", lead, survey.unlearned, "skill")

    if "random" not in gains or better == "random":
        return
    (least, most), evidence = gains["random"], _beside_ours(survey, "random")
    severity: Severity = "unsettled"
    if most < 0 and survey.ladder[own].value(PROBE_WINS) - survey.ladder["random"].value(PROBE_WINS) > MATTERS:
        severity, lead = "fine", "Choices matter."
    elif least > -STRONGER:
        lead = f"Random play does about as well as the {own} bot."
        evidence += " Either choices matter little, or this bot makes poor ones."
        if "search" in gains and gains["search"][1] < STRONGER:
            severity, evidence = "fine", f"{evidence} A bot that looks ahead does no better."
    else:
        lead = "It is not yet clear whether choices matter."
    yield Finding.of(severity, "bots", lead, evidence, "skill", -3)


def _margin(matches: Tournament, bot: str, other: str) -> float:
    return matches.matrix[bot][other].value - matches.matrix[other][bot].value


def strategies(survey: Survey) -> Iterator[Finding]:
    matches = survey.tournament
    if matches is None or len(matches.matrix) < 3 or survey.on_cards.study.learns:  # which knows better ways
        return
    # Bots that are level count as one strategy: a twin of the best one is no rival to it.
    best = [bot for bot in matches.matrix if bot in matches.tiers[0]]
    meetings = [(bot, other) for bot in best for other in matches.bots if other not in best]
    if not meetings:
        evidence = f"None of the {len(best)} bots clearly beats another."
    else:
        bot, rival = min(meetings, key=lambda pair: _margin(matches, *pair))
        closest = f"wins {percent(matches.matrix[bot][rival])} of games against"
        if len(best) == 1:
            evidence = f"The highest rated of {len(matches.bots)} bots, {bot}, {closest} its closest rival, {rival}."
        else:
            evidence = (
                f"Of {len(matches.bots)} bots, {listing(best)} are level at the top. "
                f"Their closest match with the rest is where {bot} {closest} {rival}."
            )
        if all(matches.beats(*pair) for pair in meetings) and _margin(matches, bot, rival) > _DOMINANT:
            lead = "One strategy dominates." if len(best) == 1 else f"The bots {listing(best)} dominate together."
            yield Finding.of("watch", f"bots.{best[0]}", lead, evidence, "skill", 0.4)
            return
    for ring in matches.cycles[:1]:
        evidence += f" There is a cycle: {' beats '.join([*ring, ring[0]])}."
    vague = any(share.half_width > _DOMINANT / 2 for row in matches.matrix.values() for share in row.values())
    if vague and not matches.cycles:
        lead = "It is not yet clear whether one strategy dominates."
        yield Finding.of("unsettled", "bots", lead, evidence, "skill", -3.5)
    else:
        yield Finding.of("fine", "bots", "No one strategy clearly dominates.", evidence, "skill", -3.5)
