"""Which cards trigger each other for ever. Totals cannot say, so a few unfinished games are played again."""

import numpy as np

from ...sim.engine.language import looping_cards
from ...sim.engine.loop.job import UNFINISHED
from ...sim.engine.schema.records import Words
from ..results.result import Result
from .request import Request
from .runner import Runner

_GAMES_EXAMINED, _MOST_GAMES_SEARCHED = 10, 100_000


def name_looping_cards(runner: Runner, result: Result, check: bool = False) -> None:
    """Fills in `result.looping`. `check` says that the games were played with checks, which are then compiled."""
    study = result.study
    worded = [tables[0] for name, tables in study.tables.items() if study.game.sheets[name].text]
    rulebook = study.game.rulebook
    if not (rulebook or (worded and worded[0].readings)) or not (share := result.value("unfinished")):
        return
    stopped: list[int] = []

    def keep(first: int, rows: Words) -> None:
        stopped.extend((first + np.flatnonzero(rows[:, UNFINISHED])).tolist())

    games = min(result.games, int(_GAMES_EXAMINED / share), _MOST_GAMES_SEARCHED)
    runner.one(Request([study], games, on_rows=keep, check=check), "Looking for loops")
    simulator = study.simulator()
    states = (simulator.last_state(number, runner.mode(check)) for number in stopped[:_GAMES_EXAMINED])
    if rulebook:
        causes = (rulebook.why_unfinished(state, simulator.design, simulator.labels) for state in states)
        result.stopped_by = list(dict.fromkeys(filter(None, causes)))
        return
    cards = sorted({card for state in states for card in looping_cards(state)})
    result.looping = [worded[0].rows[card]["name"] for card in cards]
