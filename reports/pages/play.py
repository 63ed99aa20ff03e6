"""The sections on drama, on skill, and on how much the assumptions matter."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...analysis.commands.tournament import Tournament
from ...analysis.experiments.story import Story
from ...analysis.experiments.survey import Survey
from ...analysis.experiments.variations import PROBE_WINS
from ...analysis.results.result import Result
from ...analysis.stats.metrics import weighed_card
from ..findings.finding import topic
from ..findings.play import against_headline, has_drama
from ..render import charts
from ..render.document import Block, Cell, Chart, Note, Rows, Table
from ..words import counted, length_unit, listing, percent, quote, sentence
from .common import axis_label, could_find, heading_of, interval_chart, results_table, target_of

_OURS = "as in this report"


def _leader_chart(story: Story, players: int) -> Chart:
    frame = charts.frame_of(story.leader_wins, "win_share", "percent_played")
    x, y = "% of the game's rounds played", "% won by the leader"
    level = (100 / players, "if the lead meant nothing")
    draw = partial(charts.curves, frames={"": frame}, x=x, y=y, level=level, limits=(0, 102))
    said = listing((f"{percent(share)} at {played}%" for played, share in story.leader_wins.items()), 9)
    alt = f"The sole leader's chance to win, by the share of the rounds played: {said}."
    return Chart("The leader's chance to win", alt, frame, draw, unit=y)


def _quantiles(values: NDArray[Any]) -> list[float]:
    """In a typical game, in 1 game in 20, and the most seen."""
    return [float(value) for value in np.quantile(values, [0.5, 0.95, 1], method="inverted_cdf")]


def _setback_chart(story: Story, meaning: str) -> Chart:
    values, games = np.unique(story.setbacks, return_counts=True)
    bars = charts.binned(pd.DataFrame({"setback": values, "games": games}), story.games)
    typical, rare, _ = _quantiles(story.setbacks)
    lines = {f"typical {typical:,.0f}": typical, f"19 in 20 are at most {rare:,.0f}": rare}
    draw = partial(charts.histogram, bars=bars, x=meaning, lines=lines)
    return Chart("The worst setback in a game", f"{meaning}, a histogram: {listing(lines)}.", bars, draw, unit=meaning)


def _extremes(story: Story, setback: str) -> Table:
    spreads = {"Winning margin": story.margins, "Furthest that the winner was behind": story.deficits}
    rows: Rows = [
        [what, *(Cell(f"{q:.0%}", q, figures=(100 * q,), unit="% of the way to a win") for q in _quantiles(values))]
        for what, values in spreads.items()
        if len(values)
    ]
    if setback:
        rows.append([setback, *_quantiles(story.setbacks)])
    return Table("How far it swings", ["", "Typical", "1 game in 20", "Most seen"], rows)


def drama(survey: Survey) -> Iterator[Block]:
    result, story, game = survey.headline, survey.story, survey.study.game
    if not has_drama(result):
        return
    yield (
        f"The average winning margin is {quote(result, 'margin')}. Margins and deficits are in progress, "
        "where 100% is the whole way from the start to a win."
    )
    if story:
        setback = game.counters[game.setback].meaning if len(story.setbacks) else ""
        if story.leader_wins and result.sides == "rivals":
            yield _leader_chart(story, survey.study.players)
        if setback:
            yield _setback_chart(story, setback)
        yield _extremes(story, setback)
        yield Note(
            "Leads are read at the end of each round, in games that someone won. The leader's chart goes by time: "
            "at 50%, half of a game's rounds are over. Wins from behind go by distance: they are counted from when "
            "someone first gets half way to winning, which may be sooner or later than that."
        )
        yield could_find(counted(story.games, "game"), {"win_share.1": story.leader_wins.values()})


def _head_to_head(matches: Tournament) -> Table:
    rows: Rows = [
        [bot, *(Cell.of(matches.matrix[bot][other], "bots") if other != bot else "" for other in matches.bots)]
        for bot in matches.bots
    ]
    title = "Head to head: each row's share of games, with half the seats"
    return Table(title, ["Bot", *(f"against {bot}" for bot in matches.bots)], rows, folded=True)


def _bots_table(survey: Survey) -> Table:
    bots = survey.study.game.all_bots
    about = {name: bot.about for name, bot in bots.items()} | {"search": "Looks ahead by playing games out."}
    about.setdefault("learner", "Taught itself this design.")
    if survey.exploit:
        about[survey.exploit.name] = f"A learner that has practised with {survey.exploit.rival}."
    rows: Rows = [
        [bot, about.get(bot, "Defined by the study."), Cell.of(result[PROBE_WINS], "bots"), result.games]
        for bot, result in survey.ladder.items()
    ]
    return Table("How each bot plays", ["Bot", "Style", "Wins", "Games"], rows, folded=True)


def skill(survey: Survey) -> Iterator[Block]:
    if len(survey.ladder) < 2:
        return
    ranked = sorted(survey.ladder, key=lambda bot: -survey.ladder[bot].value(PROBE_WINS))
    shares = {bot: survey.ladder[bot][PROBE_WINS] for bot in ranked}
    own, *others = survey.study.values["bots"]
    if others:
        yield f"Each bot takes one seat, drawn at random, against {listing(dict.fromkeys(others))} bots."
    # Among copies of itself, a bot has an even share of the wins, which the headline knows best.
    even = sum(share.value for share in survey.headline.wins) / survey.study.players
    level = _OURS if survey.headline.sides == "together" else "an even share"
    mark = (100 * even, level) if set(others) == {own} else (0, "")
    yield interval_chart("What better play is worth", shares, "bots", "% of games won", mark, span=3)
    yield _bots_table(survey)
    if survey.tournament:
        yield _head_to_head(survey.tournament)
    plain = [bot for bot in ranked if bot != "search" and bot in survey.study.bots]
    games = f"{counted(survey.ladder[plain[0]].games, 'game')} a bot"
    yield could_find(games, {"win_share.1": [shares[bot] for bot in plain]}, len(shares))
    if "search" in shares:
        games = f"{counted(survey.ladder['search'].games, 'game')} for search, which is far slower"
        yield could_find(games, {"win_share.1": [shares["search"]]}, len(shares))


def _what_changes(headline: Result, other: Result, designs: int) -> str:
    reversed_, doubtful = against_headline(headline, other, designs)
    said = [f"{topic(v.metric)} is now {'on' if v.status == 'met' else 'off'} target" for v in reversed_]
    return sentence("; ".join([*said, *(f"{topic(metric)} is too close to call" for metric in doubtful)])) or "Same"


def _alternatives(headline: Result, others: Mapping[str, Result], kind: str) -> Iterator[Block]:
    study, results = headline.study, {_OURS: headline, **others}
    together = headline.sides == "together"
    charted = [f"{length_unit(headline)}.p50", f"{headline.wins_metric}.1" if together else "seat_gap"]
    reversals = {name: against_headline(headline, other, len(others))[0] for name, other in others.items()}
    for metric in dict.fromkeys([*charted, *(verdict.metric for found in reversals.values() for verdict in found)]):
        figures = {name: result[metric] for name, result in results.items()}
        flips = {name: "reverses the verdict" for name in others if metric in [v.metric for v in reversals[name]]}
        if any(figures.values()):
            subject = topic(metric).removeprefix("the ")
            if metric.startswith(("counters.", "win_rate.")):
                subject = heading_of(headline, metric)
            title, x = f"{sentence(subject)} with other {kind}s", axis_label(study, metric)
            if together and metric == "win_rate.1":
                x = "% of games won"
            yield interval_chart(title, figures, metric, x, None, target_of(study, metric), singled_out=flips)
    metrics = dict.fromkeys([*charted, *(one for one in study.targets.at(study.players) if not weighed_card(one))])
    table = results_table(f"Other {kind}s against the targets", sentence(kind), results, metrics)
    verdicts = ["", *(_what_changes(headline, other, len(others)) for other in others.values())]
    rows = [[*row, said] for row, said in zip(table.rows, verdicts, strict=True)]
    yield Table(table.title, [*table.headings, "Verdicts"], rows, folded=True)
    games = f"{min(result.games for result in others.values()):,} or more games each"
    yield could_find(games, {"win_share.1": [result.wins[0] for result in others.values()]}, len(others))


def robustness(survey: Survey) -> Iterator[Block]:
    if survey.rulings:
        yield (
            "Each thing that had to be assumed was changed alone: a ruling to each of its other readings, "
            "and a number to a quarter less and a third more. The last section says what each key means."
        )
        yield from _alternatives(survey.headline, survey.rulings, "assumption")
    if survey.other_bots:
        yield "To see whether the verdicts depend on how it is played, each other bot took every seat."
        yield from _alternatives(survey.headline, survey.other_bots, "bot")
