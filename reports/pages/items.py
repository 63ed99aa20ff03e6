"""The sections on what each card or item does, and on prices."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import median

import pandas as pd

from ...analysis.experiments.items import Item, strengths, too_strong
from ...analysis.experiments.survey import Survey
from ...analysis.experiments.variations import LOOKS
from ...analysis.results.card_list import CardList
from ...analysis.results.strength import usual_limit
from ...analysis.results.worth import RARE
from ...analysis.stats.estimates import Estimate
from ..findings.items import stops_at
from ..render import charts
from ..render.document import Block, Cell, Chart, Note, Rows, Table
from ..words import counted, length_unit, listing, sentence
from .common import axis_label, could_find, interval_chart

_CURVES_A_CHART = 5
_TOO_VAGUE = 8  # times the usual width of an interval
_FAIRNESS = "first_player_advantage"
_POINTS = "Points of win chance"
_TWICE = (
    "Each one was tested twice, on the same games with the same luck: once with one player barred from it, "
    "and once with it taken out of the game."
)
_BY_LEARNERS = "Learners played the same games with the same luck, and one was barred from a card, as it had practised."


def _per(card_list: CardList) -> str:
    """What a worth is divided by, to judge whether it is too strong."""
    if card_list.spec.price:
        return "coin spent" if card_list.spec.used else "coin of its price"
    return "use" if card_list.spec.used else "copy"


def _gains(survey: Survey, card_list: CardList) -> dict[str, Estimate]:
    """Each one's worth over what its player puts into it. An outlay that was counted is the whole table's."""
    players = survey.study.players if card_list.spec.used else 1
    gains = {
        item.name: Estimate(*(end * players / item.outlay for end in (worth.value, worth.low, worth.high)))
        for item in survey.items
        if (worth := item.worth)
    }
    return dict(sorted(gains.items(), key=lambda pair: -pair[1].value))


def _strength(survey: Survey, per: str, gains: dict[str, Estimate], marked: dict[str, str]) -> Iterator[Block]:
    """The figure that "too strong" is judged by: for every one, and then against its limit."""
    times = strengths(survey.items)
    # One that is seldom used has so wide an interval that it would squeeze the rest into a line.
    widest = _TOO_VAGUE * median(gain.half_width for gain in gains.values())
    clear = {name: gain for name, gain in gains.items() if name in times or gain.half_width <= widest}
    title = f"Gain for each {per}"
    if len(clear) < len(gains):
        title += f", but for {len(gains) - len(clear)} that only the table can show"
    yield interval_chart(title, clear, "win_share", f"{_POINTS} for each {per}", change=True, singled_out=marked)
    if times:
        limit, ranked = (
            min(item.limit for item in survey.items),
            dict(sorted(times.items(), key=lambda pair: -pair[1].value)),
        )
        x, mark = f"Times what a typical helpful one gains for each {per}", (limit, f"the limit, {limit:g} times")
        title = f"Those surely worth over {_least(survey.items)}, against the limit"
        yield interval_chart(title, ranked, "counters", x, mark, span=limit, singled_out=marked)


def _worth_cell(worth: Estimate | None) -> Cell:
    return Cell.of(worth, "win_share", change=True) if worth else Cell("no evidence", -math.inf)


def _least(items: Sequence[Item]) -> str:
    points = round(100 * min(item.limits.least for item in items))
    return "a point" if points == 1 else f"{points} points"


def items(survey: Survey, card_list: CardList) -> Iterator[Block]:
    if not survey.items:
        return
    length, own = f"{length_unit(survey.headline)}.mean", survey.study.values["bots"][0]
    ranked = sorted(survey.items, key=lambda item: -item.worth.value if item.worth else 0)
    worths = {item.name: item.worth for item in ranked}
    lengths = {item.name: item.removed[length] if item.removed else None for item in ranked}
    edges = [item.removed[_FAIRNESS] if item.removed else None for item in ranked]

    if card_list.approximate:
        names = listing(card_list.approximate, 30)
        yield Note(f"The text of {names} is approximate: its figures are a stand-in's, not the real thing's.")
    columns = {}
    if any(worths.values()):
        tested = _BY_LEARNERS if survey.study.learns else _TWICE
        yield (
            f"{tested} Its worth is the win chance that the barred player loses. "
            "Below 0, a player does better without it, which is usual for the weaker ones."
        )
        gains, marked = _gains(survey, card_list), dict.fromkeys(too_strong(survey.items), "too strong")
        yield interval_chart("Worth to a player", worths, "win_share", _POINTS, change=True, span=1, singled_out=marked)
        yield from _strength(survey, _per(card_list), gains, marked)
        columns["Worth"] = list(map(_worth_cell, worths.values()))
        columns[f"Gain for each {_per(card_list)}"] = [_worth_cell(gains.get(name)) for name in worths]
    elif any(item.barred for item in ranked):
        yield "These bots hardly use any of them, so there is no evidence of what each one is worth to a player."
    else:
        yield "The rules do not call may_use(), so what each one is worth to a single player cannot be measured."
    if any(lengths.values()):
        by_size = dict(sorted(lengths.items(), key=lambda pair: -pair[1].value if pair[1] else 0))
        x, span = axis_label(survey.study, length, change=True), survey.headline.value(length) / 50
        yield interval_chart("Length, if it is removed", by_size, length, x, change=True, span=span)
        columns["Change in length, if it is removed"] = [Cell.of(e, length, change=True) for e in lengths.values()]
    if any(edges) and survey.headline.sides != "together":
        columns["Change in seat 1's advantage, if it is removed"] = [Cell.of(e, _FAIRNESS, change=True) for e in edges]
    for item in ranked:
        if others := {bot: its.worth for bot, its in item.for_other_bots.items()}:
            title = f"What {item.name} is worth to other bots"
            yield interval_chart(title, {own: item.worth, **others}, "win_share", _POINTS, change=True)

    rows: Rows = [[name, *cells] for name, *cells in zip(worths, *columns.values(), strict=True)]
    yield Table(f"All {len(rows)} {card_list.sheet}, by experiment", ["", *columns], rows, folded=len(rows) > 12)
    if any(worths.values()):
        yield Note(
            f"Too strong means surely worth over {_least(ranked)}, and, for each {_per(card_list)}, surely over "
            f"{usual_limit(card_list):g} times what the median helpful one is worth. Verdicts allow for testing "
            f"{len(ranked)} at once, and so do the intervals against the limit."
        )
        if (most := min(item.limits.most for item in ranked)) < math.inf:
            yield Note(f"One that is not basic is too strong at over {100 * most:.0f} points, whatever it costs.")
        if not all(worths.values()):
            yield Note(
                "No evidence means that the bots hardly use it, so that being barred from it costs them nothing."
            )
    games = f"{min(item.games for item in ranked):,} or more paired games each"
    yield could_find(games, {"win_share.1": worths.values(), length: lengths.values()}, LOOKS * len(ranked))


def prices(survey: Survey, card_list: CardList) -> Iterator[Block]:
    if not survey.prices:
        return
    demand = {
        name: {price: card_list.uses(result, name) for price, result in curve.items()}
        for name, curve in survey.prices.items()
    }
    names, verb = list(demand), card_list.spec.used
    for start in range(0, len(names), _CURVES_A_CHART):
        frames = {n: charts.frame_of(demand[n], "counters", "price") for n in names[start : start + _CURVES_A_CHART]}
        draw = partial(charts.curves, frames=frames, x="Listed price", y=f"Times {verb} a game", limits=(0, None))
        data = pd.concat(frames, names=["name"]).reset_index(level=0)
        alt = f"Times {verb} a game at each price, for {listing(frames)}."
        yield Chart(f"Demand for {listing(frames)}", alt, data, draw, 3.3, unit=f"Times {verb} a game")

    rows: Rows = []
    for name, curve in survey.prices.items():
        now = card_list.uses(survey.headline, name)
        seldom = [price for price, uses in demand[name].items() if uses and now and uses.value < now.value / 2]
        halved = min((price for price in seldom if price > card_list.price(name)), default=None)
        never = Cell(f"over {max(curve):g}", max(curve) + 1)
        stops = [never if price is None else price for price in (halved, stops_at(curve, card_list, name))]
        rows.append([name, card_list.price(name), Cell.of(now, "counters", unit="times"), *stops])
    headings = ["", "Price now", f"{sentence(verb)} a game", "Half as often by", "They stop at"]
    yield Table("Where bots stop buying", headings, rows)
    yield Note(
        f"Each price was changed alone. Bots have stopped when it is {verb} in under 1 game in {RARE}. "
        "Only the prices marked on the charts were tried."
    )
    games = next(iter(survey.prices[names[0]].values())).games
    every = [estimate for curve in demand.values() for estimate in curve.values()]
    yield could_find(f"{counted(games, 'game')} at each price", {f"counters.{verb}": every}, what="purchases a game")
