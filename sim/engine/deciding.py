"""One decision for a game that is stepped in plain Python: a search, which would take minutes there, or a learner's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .kernel import Kernel, Mode, kernel_for
from .loop.job import GAME, LIVE, Job
from .rules import hooks
from .rules.state import GameDesign, GameState, Mind
from .schema.records import Words
from .simulator import Simulator, new_heartbeat
from .stepper import Stepper


def decide_once(
    jobs: Sequence[Job],
    designs: Sequence[GameDesign],
    states: Sequence[GameState],
    bots: Sequence[Mind],
    tally: Any,
    rows: Words,
    actions: Words,
    buffers: tuple[Words, Words],
    first: int,
) -> int:
    """The deciding seat's action. It takes what `play_games` does, so that a kernel can be made of it."""
    return hooks.decide(jobs[0], states, designs[0], bots, buffers)


class Searcher:
    """Makes the choices of a stepper's searching and learning seats, just as a run does."""

    def __init__(self, simulator: Simulator, jit: bool) -> None:
        # A learner is quick enough uncompiled.
        self._simulator, self._jit = simulator, jit and any(player.search for player in simulator.lineup)
        self.kernel: Kernel = kernel_for(simulator.game, simulator.mode(Mode(self._jit)), decide_once)

    def choice(self, stepper: Stepper) -> int:
        jobs, _, states, bots = records = self._simulator.workspace(self._jit, story=False)
        self._words(jobs, 0)[:] = stepper.job._words
        self._words(states, LIVE)[:] = stepper.state._words
        for index, bot in enumerate(stepper.bots):
            self._words(bots, index)[:] = bot._words
        seat = stepper.state.seat
        heartbeat = new_heartbeat()
        heartbeat[GAME] = stepper.number
        buffers = self._simulator.buffers(self._jit, heartbeat)
        one, two, three = (np.zeros((0,) * dimensions, np.int64) for dimensions in (1, 2, 3))
        action = self.kernel.play(*records, (one, two, three, two), two, one, buffers, 0)
        stepper.bots[seat]._words[:] = self._words(bots, seat)
        return int(action)

    def _words(self, records: Any, index: int) -> Any:
        return records[index : index + 1].view(np.int64) if self._jit else records[index]._words
