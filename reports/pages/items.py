"""The sections on what each card or item does, and on prices."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from ...analysis.survey.conduct import Survey
from ...analysis.survey.items import Item, strengths, too_strong
from ...analysis.survey.stock import Stock
from ...analysis.survey.variations import LOOKS
from .. import charts
from ..document import Block, Cell, Chart, Note, Rows, Table
from ..item_findings import RARE, stops_at
from ..words import counted, length_unit, listing, sentence
from .common import axis_label, could_find, interval_chart

_CURVES_A_CHART = 5
_FAIRNESS = "first_player_advantage"


def _worth_to_other_bots(item: Item, own: str) -> Chart:
    title, worths = f"What {item.name} is worth to other bots", {own: item.worth, **item.worth_to}
    return interval_chart(title, worths, "win_share", "Points of win chance", (0, ""), change=True)


def _strength(survey: Survey, stock: Stock) -> Iterator[Block]:
    """The very figure that "too strong" is judged by, against its limit."""
    per = "coin spent" if stock.spec.price else "use"
    times = dict(sorted(strengths(survey.items).items(), key=lambda pair: -pair[1].value))
    if times:
        limit, marked = survey.items[0].limit, dict.fromkeys(too_strong(survey.items), "too strong")
        x, mark = f"Times a typical helpful one's gain for each {per}", (limit, f"the limit, {limit:g} times")
        yield interval_chart(f"Gain for each {per}", times, "counters", x, mark, span=limit, singled_out=marked)


def items(survey: Survey, stock: Stock) -> Iterator[Block]:
    if not survey.items:
        return
    length, strong = f"{length_unit(survey.headline)}.mean", too_strong(survey.items)
    ranked = sorted(survey.items, key=lambda item: -item.worth.value if item.worth else 0)
    worths = {item.name: item.worth for item in ranked}
    lengths, edges = (
        {item.name: item.removed[m] if item.removed else None for item in ranked} for m in (length, _FAIRNESS)
    )

    columns = {}
    if any(worths.values()):
        yield (
            "Each one was tested twice, on the same games with the same luck: once with one player barred from it, "
            "and once with it taken out of the game. Its worth is the win chance that the barred player loses."
        )
        marked = dict.fromkeys(strong, "too strong")
        x = "Points of win chance"
        yield interval_chart("Worth to a player", worths, "win_share", x, (0, ""), None, True, 1, marked)
        yield from _strength(survey, stock)
        columns["Worth"] = [Cell.of(worth, "win_share", change=True) for worth in worths.values()]
    else:
        yield "The rules do not call may_use(), so what each one is worth to a single player cannot be measured."
    if any(lengths.values()):
        by_size = dict(sorted(lengths.items(), key=lambda pair: -pair[1].value if pair[1] else 0))
        x, span = axis_label(survey.study, length, change=True), survey.headline.value(length) / 50
        yield interval_chart("Length, if it is removed", by_size, length, x, (0, ""), change=True, span=span)
        columns["Change in length, if it is removed"] = [Cell.of(e, length, change=True) for e in lengths.values()]
    if any(edges.values()) and survey.headline.sides != "together":
        columns["Change in seat 1's advantage"] = [Cell.of(e, _FAIRNESS, change=True) for e in edges.values()]
    yield from (_worth_to_other_bots(item, survey.study.values["bots"][0]) for item in ranked if item.worth_to)

    rows: Rows = [[name, *cells] for name, *cells in zip(worths, *columns.values(), strict=True)]
    yield Table(f"All {len(rows)} {stock.sheet}, by experiment", ["", *columns], rows, folded=len(rows) > 12)
    per = "each coin spent on it" if stock.spec.price else "each use"
    if any(worths.values()):
        yield Note(
            f"Too strong means surely worth over a point, and, for {per}, surely over {ranked[0].limit:g} times what "
            f"the median helpful one is worth. Verdicts allow for testing {len(ranked)} at once."
        )
    games = f"{min(item.games for item in ranked):,} or more paired games each"
    found = {"win_share.1": list(worths.values()), length: list(lengths.values())}
    yield could_find(games, found, LOOKS * len(ranked))


def prices(survey: Survey, stock: Stock) -> Iterator[Block]:
    if not survey.prices:
        return
    demand = {
        name: {price: stock.uses(result, name) for price, result in curve.items()}
        for name, curve in survey.prices.items()
    }
    names, verb = list(demand), stock.spec.used
    for start in range(0, len(names), _CURVES_A_CHART):
        frames = {n: charts.frame_of(demand[n], "counters", "price") for n in names[start : start + _CURVES_A_CHART]}
        draw = partial(charts.curves, frames=frames, x="Listed price", y=f"Times {verb} a game", limits=(0, None))
        data = pd.concat(frames, names=["name"]).reset_index(level=0)
        alt = f"Times {verb} a game at each price, for {listing(frames)}."
        yield Chart(f"Demand for {listing(frames)}", alt, data, draw, 3.3, unit=f"Times {verb} a game")

    rows: Rows = []
    for name, curve in survey.prices.items():
        now = stock.uses(survey.headline, name)
        halved = (p for p, e in demand[name].items() if p > stock.price(name) and e and now and e.value < now.value / 2)
        limits = (min(halved, default=None), stops_at(curve, stock, name))
        never = Cell(f"over {max(curve):g}", max(curve) + 1)
        rows.append(
            [
                name,
                stock.price(name),
                Cell.of(now, "counters", unit="times"),
                *(never if p is None else p for p in limits),
            ]
        )
    headings = ["", "Price now", f"{sentence(verb)} a game", "Half as often by", "They stop at"]
    yield Table("Where bots stop buying", headings, rows)
    yield Note(
        f"Each price was changed alone. Bots have stopped when it is {verb} in under 1 game in {RARE}. "
        "Only the prices marked on the charts were tried."
    )
    games = next(iter(survey.prices[names[0]].values())).games
    every = [estimate for curve in demand.values() for estimate in curve.values()]
    yield could_find(f"{counted(games, 'game')} at each price", {f"counters.{verb}": every}, what="purchases a game")
