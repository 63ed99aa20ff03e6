"""Why games were stopped. Totals cannot say, so a design's first few unfinished games are played again.

All that is said here follows from those games' numbers, so it is the same however the games were shared out.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...sim.engine.kernel import Mode
from ...sim.engine.language import lasting_cards, looping_cards
from ...sim.engine.loop.job import UNFINISHED
from ...sim.engine.schema.errors import Problem
from ...sim.engine.schema.sheets import Table
from ...sim.engine.simulator import Batch, Simulator
from ..results.result import about_loops
from ..study.study import Study

GAMES_EXAMINED = 30
_MOST_GAMES_SEARCHED = 100_000
# A design is at fault if so many of its first games are stopped, and is refused if more than _BORNE would be in all.
_FAULTY, _OF_THE_FIRST, _BORNE = 10, 1000, 2000


@dataclass(frozen=True)
class Stop:
    """An unfinished game, and the cards or the line of rules.md that it is put down to."""

    game: int
    cards: tuple[str, ...]
    line: Problem | None
    in_mid_game: bool  # and not at max_rounds
    in_force: frozenset[str] = frozenset()  # the lasting cards on the table, at max_rounds


def _worded_sheet(study: Study) -> Table | None:
    sheets = (tables[0] for name, tables in study.tables.items() if study.game.sheets[name].text)
    return next((table for table in sheets if table.readings), None)


def is_watched(study: Study) -> bool:
    """Only words can say why a game was stopped. Rules in Python, and cards in columns, cannot."""
    return bool(study.game.rulebook or _worded_sheet(study))


def unfinished_games(first: int, batch: Batch) -> list[int]:
    return [first + int(index) for index in np.flatnonzero(batch.rows[:, UNFINISHED])[:GAMES_EXAMINED]]


def causes(stops: Iterable[Stop]) -> tuple[list[str], list[Problem]]:
    stops = list(stops)
    cards = sorted({card for stop in stops for card in stop.cards})
    lines = list(dict.fromkeys(stop.line for stop in stops if stop.line))
    stalled = [stop.in_force for stop in stops if not stop.in_mid_game and not stop.cards]
    if len(stalled) >= _FAULTY and (always := frozenset.intersection(*stalled)):
        names = ", ".join(sorted(always))
        text = f"Each of the first {len(stalled)} games to reach max_rounds had these still in force: {names}."
        lines.append(Problem(text))
    return cards, lines


class Watch:
    """One design's first unfinished games."""

    def __init__(self, study: Study, mode: Mode, simulator_of: Callable[[Study], Simulator]) -> None:
        self._study, self._mode, self._simulator_of = study, mode, simulator_of
        self.stops: list[Stop] = []
        self._searched = 0

    @cached_property
    def _simulator(self) -> Simulator:
        return self._simulator_of(self._study)

    def examine(self, numbers: Iterable[int]) -> None:
        """`numbers` are the unfinished games, in order, with none left out since the last call."""
        for number in numbers:
            if len(self.stops) == GAMES_EXAMINED:
                return
            if not self.stops or number > self.stops[-1].game:
                self.stops.append(self._stop(number))

    def catch_up(self, games: int, unfinished: int) -> None:
        """Find the unfinished games among those that were stored by an earlier command."""

        def search() -> Iterator[int]:
            first = max(self._searched, self.stops[-1].game + 1 if self.stops else 0)
            left = min(unfinished, GAMES_EXAMINED) - len(self.stops)
            while left > 0 and first < (last := min(games, _MOST_GAMES_SEARCHED)):
                count = min(max(first, _FAULTY), _OF_THE_FIRST, last - first)
                found = unfinished_games(first, self._simulator.play(first, count, self._mode))
                yield from found
                first, left = first + count, left - len(found)

        if games > self._searched:
            self.examine(search())
            self._searched = games

    def rest(self) -> None:
        """Let go of the packed design, which is large. A sweep may keep thousands of watches."""
        vars(self).pop("_simulator", None)

    def _stop(self, number: int) -> Stop:
        simulator, rulebook, sheet = self._simulator, self._study.game.rulebook, _worded_sheet(self._study)
        state = simulator.last_state(number, self._mode)
        in_mid_game = bool(state._round_number < state._max_rounds)
        if rulebook:
            return Stop(number, (), rulebook.why_unfinished(state, simulator.design, simulator.labels), in_mid_game)
        assert sheet
        looping = tuple(sheet.rows[card]["name"] for card in looping_cards(state))
        in_force = frozenset(sheet.rows[card]["name"] for _, card in lasting_cards(state))
        return Stop(number, looping, None, in_mid_game, in_force)

    def refusal(self, played: int, planned: int) -> Problem | None:
        """After `played` games: why it would be a waste to go on to `planned`, if it would."""
        # A game that runs out of rounds may be a fair stalemate, unless most games do.
        faults = [
            stop for stop in self.stops if stop.cards or (stop.line and stop.in_mid_game) or stop.game < 2 * _FAULTY
        ][:_FAULTY]
        cards, lines = causes(faults)
        if len(faults) < _FAULTY or not (cards or lines):
            return None
        games, values = faults[-1].game + 1, self._study.values
        if games > min(played, _OF_THE_FIRST) or planned * _FAULTY <= _BORNE * games:
            return None
        table = f"{self._study.players} players ({', '.join(dict.fromkeys(values['bots']))})"
        how_many = f"None of the first {games}" if games == _FAULTY else f"{_FAULTY} of the first {games}"
        text = f"{how_many} games {'ends' if games == _FAULTY else 'never end'}, with {table}. "
        text += f"{about_loops(cards, lines)} `tabletune replay` shows it, with --game {faults[0].game}."
        return Problem(text, file=lines[0].file, line=lines[0].line) if lines else Problem(text)
