"""What the game counts: plain totals, a table for each sheet or list, and a heat map for each grid."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd

from ...analysis.results.result import Result
from ...analysis.stats.estimates import Estimate
from ...sim.engine.schema.params import key_of
from ..render import charts
from ..render.document import Block, Cell, Chart, Note, Rows, Table
from ..words import counted, full, sentence
from .common import could_find, interval_chart

# Counters whose names begin with the same word, as coins_earned and coins_spent do, share a chart.
_FAMILY = 3
# A space of a heat map is left blank if its mean is not known to within this share of itself.
_TOO_VAGUE = 0.25


def _by_list(result: Result) -> dict[str, list[str]]:
    """The counters' names, by the sheet or list that they are kept for. Plain ones are under ""."""
    groups: dict[str, list[str]] = {}
    for name, counter in result.study.game.counters.items():
        groups.setdefault(str(counter.shape[0]) if counter.shape else "", []).append(name)
    return groups


def _each(result: Result, name: str, per: str) -> dict[str, Estimate | None]:
    labels = result.study.labels[per]
    return {label: result[f"counters.{name}.{key_of(label)}"] for label in labels}


def _unit(result: Result, name: str) -> str:
    counters = result.study.game.counters
    over = counters[name].over
    return f"average for each “{counters[over].meaning}”" if over else "average a game"


def _cell(result: Result, name: str, mean: Estimate | None) -> Cell:
    return Cell.of(mean, "counters", unit=_unit(result, name))


def _chart(title: str, means: Mapping[str, Estimate | None], x: str) -> Iterator[Chart]:
    if any(mean and mean.value for mean in means.values()):
        yield interval_chart(title, means, "counters", x)


def _plain(result: Result, names: list[str]) -> Iterator[Block]:
    declared, families = result.study.game.counters, dict[str, list[str]]()
    for name in names:
        families.setdefault(name.split("_")[0], []).append(name)
    for word, family in families.items():
        if len(family) >= _FAMILY:
            means = {declared[name].meaning: result[f"counters.{name}"] for name in family}
            yield from _chart(f"{sentence(word)} in an average game", means, f"{sentence(word)} a game")
    rows: Rows = [[declared[name].meaning, _cell(result, name, result[f"counters.{name}"])] for name in names]
    yield Table("In an average game", ["What", "Mean"], rows)


def _listed(result: Result, per: str, names: list[str]) -> Iterator[Block]:
    game = result.study.game
    if not result.study.labels[per]:
        return
    means = {name: _each(result, name, per) for name in names}
    for name in names if per in game.sheets else ():
        counter = game.counters[name]
        if counter.over or name == result.study.spec(per).used:
            title = f"{sentence(per)}: {counter.meaning[:1].lower()}{counter.meaning[1:]}"
            x = f"{counter.meaning}, on average" if counter.over else "Average a game"
            yield from _chart(title, means[name], x)
    rows: Rows = [[label, *(_cell(result, name, means[name][label]) for name in names)] for label in means[names[0]]]
    headings = ["", *(game.counters[name].meaning for name in names)]
    most_unfolded = 30 if len(names) > 3 else 12
    yield Table(f"{sentence(per)} in an average game", headings, rows, folded=len(rows) > most_unfolded)


def _by_player(result: Result) -> Iterator[Block]:
    """What the game's zones counted for each seat, and for each bot if they differ."""
    study, store = result.study, result.study.game.store
    if store is None:
        return
    who = {f"seat.{seat}": f"Seat {seat}" for seat in range(1, study.players + 1)}
    if len(bots := study.simulator().bots) > 1:
        who |= {f"bot.{bot}": f"Each {bot}" for bot in bots}
    for name in store.counts:
        rows: Rows = [
            [card, *(_cell(result, name, result[f"counters.{name}.{key_of(card)}.{one}"]) for one in who)]
            for card in study.inputs.names(store.sheet)
        ]
        yield Table(f"{sentence(store.sheet)} {name} by each player", ["", *who.values()], rows, folded=True)


def _could_find(result: Result, name: str, per: str, what: str) -> Note:
    means = _each(result, name, per).values() if per else [result[f"counters.{name}"]]
    return could_find(counted(result.games, "game"), {f"counters.{name}": means}, what=what)


def counters(result: Result) -> Iterator[Block]:
    groups = {per: names for per, names in _by_list(result).items() if per not in result.study.game.grids}
    for per, names in groups.items():
        yield from _listed(result, per, names) if per else _plain(result, names)
    if groups:
        yield Note("Counts are for all players together.")
        yield from _by_player(result)
        per, (name, *_) = next(iter(groups.items()))
        yield _could_find(result, name, per, f"“{result.study.game.counters[name].meaning}”")


def _heat_map(result: Result, name: str, per: str) -> Iterator[Block]:
    game, means = result.study.game, _each(result, name, per)
    labels, (rows, columns), counter = list(means), game.grids[per], game.counters[name]
    values, half_widths = np.array([(e.value, e.half_width) if e else (np.nan, 0) for e in means.values()], float).T
    if counter.over:
        values[half_widths > _TOO_VAGUE * abs(values)] = np.nan
    if np.isnan(values).all():
        yield Note(f"{counter.meaning}: there were too few cases for a map.")
        return
    # Labels such as B3 give the grid its letters and numbers.
    across = [label.rstrip("0123456789") or label for label in labels[:columns]]
    down = [label.removeprefix(across[0]) or label for label in labels[::columns]]
    grid = pd.DataFrame(values.reshape(rows, columns), down, across)
    draw = partial(charts.heat_map, grid=grid, x="", y="", unit="On average" if counter.over else "Average a game")
    alt = f"{counter.meaning}, a heat map of the board."
    for end, pick in (("highest", np.nanargmax), ("lowest", np.nanargmin)):
        label = labels[int(pick(values))]
        alt += f" It is {end} on {label}, at {full(means[label], 'counters', short=True)}."
    yield Chart(counter.meaning, alt, charts.frame_of(means, "counters"), draw, 3.9, unit=_unit(result, name))


def heat_maps(result: Result) -> Iterator[Block]:
    game = result.study.game
    mapped = [(name, per) for per, names in _by_list(result).items() if per in game.grids for name in names]
    for name, per in mapped:
        yield from _heat_map(result, name, per)
    if mapped:
        yield Note("A space is left blank if it had too few cases. Each map's CSV has every figure's interval.")
        yield _could_find(result, *mapped[0], "the first map")
