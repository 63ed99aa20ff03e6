"""What the game counts: plain totals, a table for each sheet, and a heat map for each grid."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from ...analysis.result import Result
from ...sim.engine.params import key_of
from .. import charts
from ..document import Block, Cell, Chart, Note, Table
from ..words import counted, sentence
from .common import interval_chart


def counters(result: Result) -> Iterator[Block]:
    study, game = result.study, result.study.game
    groups: dict[str, list[str]] = {}
    for name, counter in game.counters.items():
        groups.setdefault(str(counter.shape[0]) if counter.shape else "", []).append(name)
    for per, names in groups.items():
        if not per:
            rows = [[game.counters[n].meaning, Cell.of(result[f"counters.{n}"], "counters")] for n in names]
            yield Table("In an average game", ["What", "Mean"], rows)
            continue
        labels = game.labels.get(per) or study.inputs.names(per)
        found = {name: {label: result[f"counters.{name}.{key_of(label)}"] for label in labels} for name in names}
        if per in game.grids:
            yield from (_heat_map(result, per, name) for name in names)
            continue
        used = game.sheets[per].used if per in game.sheets else ""
        if used and any(uses and uses.value for uses in found[used].values()):
            meaning = game.counters[used].meaning
            yield interval_chart(
                f"{sentence(per)}: {meaning.lower()}", found[used], "counters", "Times a game", (0, "never")
            )
        rows = [[label, *(Cell.of(found[name][label], "counters") for name in names)] for label in labels]
        headings = ["", *(game.counters[name].meaning for name in names)]
        yield Table(f"{sentence(per)} in an average game", headings, rows, folded=len(rows) > 30)
    if groups:
        yield Note(f"Means over all {counted(result.games, 'game')}, for all players together.")


def _heat_map(result: Result, per: str, name: str) -> Chart:
    game = result.study.game
    labels, (rows, columns), counter = game.labels[per], game.grids[per], game.counters[name]
    data = charts.frame_of({label: result[f"counters.{name}.{key_of(label)}"] for label in labels}, "counters")
    values = data.set_index("name")["value"].reindex(labels).to_numpy().reshape(rows, columns)
    # Labels such as B3 give the grid its letters and numbers.
    across = [label.rstrip("0123456789") or label for label in labels[:columns]]
    down = [label.removeprefix(across[0]) or label for label in labels[::columns]]
    unit = "Mean" if counter.over else "Times a game"
    draw = partial(charts.heat_map, grid=pd.DataFrame(values, down, across), x="", y="", unit=unit)
    peak = "" if np.isnan(values).all() else f" It is highest on {labels[int(np.nanargmax(values))]}."
    return Chart(counter.meaning, f"{counter.meaning}, a heat map of the board.{peak}", data, draw, 3.9)
