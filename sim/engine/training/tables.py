"""The tables at which a learner practises. Each keeps its records from one batch of games to the next."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernel import Mode, kernel_for
from ..learning.briefing import Learners, brief_for, sharpness_of
from ..learning.choosing import TRACES
from ..learning.records import MAX_GAMES_AT_ONCE, NET, TRACE
from ..loop.job import GAME
from ..rules.game import choose_at_random
from ..rules.state import NOBODY
from ..schema.records import Words
from ..schema.views import view
from ..simulator import Simulator, Stopped, new_heartbeat

Outcomes = NDArray[np.float64]  # by game, place and column of `Trace.outcomes`
# A batch is always shared among so many tables, however many threads play them.
TABLES = 8


class Table:
    """`simulator` plays its games just as it does, so one that crashes or hangs can be played again."""

    def __init__(self, simulator: Simulator, nets: Words, jit: bool) -> None:
        self.simulator, self.mode = copy(simulator), simulator.mode(Mode(jit))
        self.brief = brief_for(simulator.game, simulator.inputs, simulator.labels)
        self.brief.practice = True
        self.simulator.learners = Learners(nets, self.brief)
        self.heartbeat = new_heartbeat()
        self._records = simulator.workspace(jit, story=False)
        self._buffers = self.simulator.buffers(jit, self.heartbeat)
        traces = self._buffers[TRACES]
        self.trace: Any = view(traces.view(np.int64), TRACE) if jit else traces[0]
        width, variants = simulator.columns.width, max(len(simulator.variants), 1)
        shapes = (width,), (0, 2), (variants, 3, width), (variants, 0)
        self._tally = tuple(np.zeros(shape, np.int64) for shape in shapes)
        self._kernel = kernel_for(simulator.game, self.mode)

    def set(self, terms: Mapping[str, Any]) -> None:
        for name, value in terms.items():
            if isinstance(value, np.ndarray):
                getattr(self.brief, name)[: len(value)] = value
            else:
                setattr(self.brief, name, value)

    def seat(self, places: Sequence[int], net: int, sharpness: float = 1, learns: bool = False) -> None:
        brief = self.brief
        for place in places:
            brief.net[place], brief.sharpness[place], brief.learns[place] = net, sharpness, learns

    def play(self, first: int, games: int) -> Outcomes:
        outcomes, no_actions = [], np.zeros(0, np.int64)
        for start in range(first, first + games, MAX_GAMES_AT_ONCE):
            count, self.trace.games = min(first + games - start, MAX_GAMES_AT_ONCE), 0
            rows = np.zeros((count, 0), np.int64)
            if self._kernel.play(*self._records, self._tally, rows, no_actions, self._buffers, start) < count:
                raise Stopped
            outcomes.append(np.array(self.trace.outcomes[:count, : self.simulator.players]))
        self.heartbeat[GAME] = NOBODY
        return np.concatenate(outcomes)


# Plays so many games at each table, from these numbers on.
PlayAll = Callable[[Sequence[Table], Sequence[int], int], list[Outcomes]]


def in_turn(tables: Sequence[Table], firsts: Sequence[int], games: int) -> list[Outcomes]:
    return [table.play(first, games) for table, first in zip(tables, firsts, strict=True)]


class Room:
    """All the tables of one training. Its games are numbered as they are played, so that none is played twice."""

    def __init__(self, simulator: Simulator, nets: Words, play: PlayAll = in_turn, jit: bool = True) -> None:
        self.nets, self._play, self.played = nets, play, 0
        self.tables = [Table(simulator, nets, jit) for _ in range(TABLES)]
        self.is_guided = simulator.game.all_bots[simulator.lineup[0].base].choose is not choose_at_random
        # The first place's bot is the one that trains. Any other keeps its own way of playing.
        self.places = range(simulator.players if len(simulator.bots) == 1 else 1)
        for place, player in enumerate(simulator.lineup):
            if place not in self.places and player.learner:
                player.networks[0].load_into(view(nets[-1], NET))
                for table in self.tables:
                    table.seat([place], len(nets) - 1, sharpness_of(player.learner["skill"]))

    @property
    def is_self_play(self) -> bool:
        return len(self.places) > 1

    @property
    def has_sampled(self) -> bool:
        """Whether any decision so far had too many options to weigh them all."""
        return any(table.trace.has_sampled for table in self.tables)

    def play(self, each: int) -> list[Outcomes]:
        first, self.played = self.played, self.played + each * TABLES
        return self._play(self.tables, range(first, self.played, each), each)

    def sides(self, turn: int) -> tuple[range, range]:
        """Every other place, and the rest. They change over with each `turn`."""
        return self.places[turn % 2 :: 2], self.places[1 - turn % 2 :: 2]
