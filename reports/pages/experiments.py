"""The sections on cards and items, drama, skill, and the assumptions."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd

from ...analysis.result import Result
from ...analysis.survey.conduct import Survey
from ...analysis.survey.items import PROBE, item_sheet
from .. import charts
from ..document import Block, Cell, Chart, Note, Table
from ..item_findings import RARE, STRONG, stops_at, uses_of
from ..play_findings import flipped
from ..words import brief, counted, label_of, length_unit, listing, sentence
from .common import axis_label, could_find, interval_chart, target_of


def items(survey: Survey) -> Iterator[Block]:
    found = item_sheet(survey.study)
    if not survey.items or found is None:
        return
    length, fairness = f"{length_unit(survey.headline)}.mean", "first_player_advantage"
    ranked = sorted(survey.items, key=lambda item: -item.worth.value if item.worth else 0)
    worths = {item.name: item.worth for item in ranked}
    removed = {
        m: {item.name: item.removed and item.removed[m] for item in ranked} for m in (length, fairness, "seat_gap")
    }
    if any(item.barred for item in ranked):
        yield "Each one's worth is the win chance that a player loses when they alone may not use it."
        x = "Points of win chance that it is worth"
        yield interval_chart("Worth to a player", worths, "win_share", x, (0, "nothing"), change=True)
    else:
        yield "The rules do not call may_use(), so what each one is worth to a single player cannot be measured."
    if any(removed[length].values()):
        by_size = dict(sorted(removed[length].items(), key=lambda pair: -pair[1].value if pair[1] else 0))
        x = axis_label(length, change=True)
        yield interval_chart("If it is removed from the game", by_size, length, x, (0, "no change"), change=True)
    rows = [
        [name, Cell.of(worth, "win_share", True), *(Cell.of(changes[name], m, True) for m, changes in removed.items())]
        for name, worth in worths.items()
    ]
    headings = ["", "Worth", "Length without it", "Seat 1's advantage without it", "Seat gap without it"]
    yield Table(f"{sentence(found[0])}, by experiment", headings, rows, folded=len(rows) > 30)
    yield Note(
        f"One is called too strong if it is clearly worth over a point, and over {STRONG} times the median helpful one "
        f"for each use (and coin); and dead if it is used in under 1 game in {RARE}. Verdicts allow for testing "
        f"{len(ranked)} at once."
    )
    games = f"{min(item.games for item in ranked):,} or more paired games each"
    yield could_find(games, {"win_share.1": list(worths.values()), length: list(removed[length].values())}, len(ranked))


def prices(survey: Survey) -> Iterator[Block]:
    found = item_sheet(survey.study)
    if not survey.prices or found is None:
        return
    frames = {
        name: charts.frame_of({price: uses_of(result, name) for price, result in curve.items()}, "counters", "price")
        for name, curve in survey.prices.items()
    }
    names = list(frames)
    for start in range(0, len(names), 5):
        some = {name: frames[name] for name in names[start : start + 5]}
        draw = partial(charts.curves, frames=some, x="Listed price", y=f"Times {found[1].used} a game")
        data = pd.concat(some, names=["item"]).reset_index(level=0)
        yield Chart(
            f"Demand for {listing(some)}", f"Purchases a game against price, for {listing(some)}.", data, draw, 3.2
        )
    now = {row["name"]: row[found[1].price] for row in survey.study.tables[found[0]][0].rows}
    rows = [
        [name, now[name], stop if (stop := stops_at(curve, name)) is not None else f"still bought at {max(curve):g}"]
        for name, curve in survey.prices.items()
    ]
    yield Table("Where bots stop buying", ["", "Price now", "Stop at"], rows)
    one = next(iter(survey.prices[names[0]].values()))
    yield Note(
        f"Each price was changed alone, for {counted(one.games, 'game')}. Bots have stopped when they buy it in under "
        f"1 game in {RARE}. Only the prices marked on the charts were tried."
    )


def drama(survey: Survey) -> Iterator[Block]:
    result, story = survey.headline, survey.story
    if "comeback" not in result.metrics or result["comeback"] is None:
        return
    if story and story.leader_wins:
        frame = charts.frame_of(
            {round(100 * at): e for at, e in story.leader_wins.items()}, "win_share", "percent_played"
        )
        level = (100 / result.study.players, "if the lead meant nothing")
        draw = partial(
            charts.curves, frames={"": frame}, x="% of the game played", y="% won by the leader", level=level
        )
        said = listing((f"{brief(e, 'win_share')} at {at:.0%}" for at, e in story.leader_wins.items()), 9)
        yield Chart("The leader's chance to win", f"The sole leader's chance to win: {said}.", frame, draw)
    metrics = ["lead_changes", "comeback", "margin"]
    rows = [[sentence(label_of(metric)), Cell.of(result[metric], metric)] for metric in metrics]
    game = result.study.game
    if game.setback:
        rows.append(
            [
                f"{game.counters[game.setback].meaning}, in an average game",
                Cell.of(result[f"counters.{game.setback}"], "counters"),
            ]
        )
    yield Table("Drama", ["What", "Figure"], rows)
    if story and story.greatest_deficit:
        yield f"In the greatest comeback of {counted(story.games, 'game')}, the winner was {story.greatest_deficit:.0%} of the whole way behind."
    yield Note(
        "Leads are read at the end of each round. Margins and deficits are in progress, where 100% is the whole way to a win."
    )
    if story:
        yield could_find(counted(story.games, "game"), {"win_share.1": list(story.leader_wins.values())})


def skill(survey: Survey) -> Iterator[Block]:
    if len(survey.ladder) < 2:
        return
    metric, own = f"bots.{PROBE}", survey.study.values["bots"]
    shares = {bot: r[metric] for bot, r in sorted(survey.ladder.items(), key=lambda pair: -pair[1].value(metric))}
    yield (
        f"Each bot takes one seat, drawn at random, at a table of {listing(dict.fromkeys(own[1:] or own))}."
        if own[1:]
        else "Each bot plays alone."
    )
    mark = (100 / len(own), "an even share") if own[1:] else None
    yield interval_chart("What better play is worth", shares, "bots", "% of games won", mark)
    if "search" not in shares:
        yield Note("Tree search takes a higher --effort.")
    if matches := survey.tournament:
        rows = [
            [a, Cell(f"{matches.ratings[a].value:+.0f}".replace("-", "−"), matches.ratings[a].value),
             *(Cell.of(matches.matrix[a][b], "bots") if a != b else "" for b in matches.bots)]
            for a in matches.bots
        ]  # fmt: skip
        yield Table(
            "Head to head, with half the seats each: the row's share of games", ["Bot", "Rating", *matches.bots], rows
        )
    games = listing(dict.fromkeys(f"{result.games:,}" for result in survey.ladder.values()))
    yield could_find(f"{games} games a bot", {"win_share.1": list(shares.values())})


def _alternatives(survey: Survey, title: str, first: str, others: Mapping[str, Result]) -> Iterator[Block]:
    headline = survey.headline
    length = f"{length_unit(headline)}.p50"
    metrics = dict.fromkeys(
        [
            length,
            *["first_player_advantage"] * (headline.study.players > 1),
            *headline.study.targets.at(headline.study.players),
        ]
    )
    results = {"as in this report": headline, **others}
    rows = [
        [name, *(Cell.of(result[metric], metric) for metric in metrics),
         listing(f"{label_of(v.metric)}: {v.status}" for v in flipped(headline, result, len(others)))]
        for name, result in results.items()
    ]  # fmt: skip
    yield Table(title, [first, *(sentence(label_of(metric)) for metric in metrics), "Verdicts that change"], rows)
    games = f"{min(result.games for result in others.values()):,} games each"
    yield could_find(games, {"win_share.1": [result.win_share[0] for result in others.values()]})


def assumptions(survey: Survey) -> Iterator[Block]:
    headline = survey.headline
    if survey.rulings:
        results = {"as in this report": headline, **survey.rulings}
        for metric in (f"{length_unit(headline)}.p50", *["first_player_advantage"] * (headline.study.players > 1)):
            figures = {name: result[metric] for name, result in results.items()}
            title = f"{sentence(label_of(metric))} under other assumptions"
            mark = (0, "none") if metric == "first_player_advantage" else None
            yield interval_chart(title, figures, metric, axis_label(metric), mark, target_of(headline.study, metric))
        yield from _alternatives(survey, "Each assumption changed alone", "Assumption", survey.rulings)
    if survey.other_bots:
        yield from _alternatives(survey, "Other bots, in every seat", "Bot", survey.other_bots)
