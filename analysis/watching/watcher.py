"""Watch a design's games in its compiled kernel: step by step, played on from one moment, or with slips."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ...sim.engine.kernel import Mode, kernel_for, resumes_apart
from ...sim.engine.loop import job as col
from ...sim.engine.loop import watching as line
from ...sim.engine.loop.rows import MAGNITUDE, SUM
from ...sim.engine.rules.state import FINISHED, NOBODY
from ...sim.engine.schema.errors import GameError, InputError
from ...sim.engine.schema.limits import MAX_GAMES
from ...sim.engine.schema.records import Words
from ...sim.engine.schema.views import view
from ...sim.engine.simulator import Simulator, Stopped, new_heartbeat
from ..runner.pool import HangWatch, in_background

T = TypeVar("T")

_MOST_STEPS = 20_000  # in a game that is followed
# Were nobody ever to err, bots that leave nothing to chance would play on in just one way.
SLIPS_IN_REPLAYS = 1 / 20


class WatchFailed(Exception):
    """The game's own code failed in a redealt game, or after a slip."""


@dataclass(frozen=True)
class Lines:
    """Lines of the kernel's notes: the steps of one game and then its end, or the ends of several games."""

    words: Words
    players: int

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, column: int) -> Words:
        return self.words[:, column]

    def by_seat(self, first: int) -> Words:
        return self.words[:, first : first + self.players]

    def seats_in(self, column: int) -> NDArray[np.bool_]:
        """For a column with a bit for each seat."""
        return np.asarray(self.words[:, column, None] >> np.arange(self.players) & 1, bool)

    @property
    def finished(self) -> NDArray[np.bool_]:
        return np.asarray(self[line.OVER] == FINISHED)

    @property
    def won(self) -> NDArray[np.bool_]:
        return self.seats_in(line.WON) & self.finished[:, None]


class Watcher:
    """It plays on one thread, inside `run`."""

    def __init__(self, simulator: Simulator, mode: Mode) -> None:
        self._simulator, self._mode, self._heartbeat = simulator, mode, new_heartbeat()
        self._records = jobs, _, states, _ = simulator.workspace(mode.jit, story=False)
        self._job = view(jobs.view(np.int64), col.JOB) if mode.jit else jobs[0]
        live = states[col.LIVE : col.LIVE + 1]
        self._live = view(live.view(np.int64), simulator.game.state_type) if mode.jit else live[0]
        self._job.verified, self._job.forgets, self._job.last_round = MAX_GAMES + 1, simulator.game.hides, MAX_GAMES
        width = simulator.columns.width
        self._totals = np.zeros((self._job.variants, MAGNITUDE + 1, width), np.int64)
        no_pairs, no_products = np.zeros((0, 2), np.int64), np.zeros((self._job.variants, 0), np.int64)
        self._tally = np.zeros(width, np.int64), no_pairs, self._totals, no_products
        self._buffers = simulator.buffers(mode.jit, self._heartbeat)
        self._notes = np.zeros((_MOST_STEPS, line.LINE), np.int64)
        self.columns = simulator.columns

    def run(self, work: Callable[[], T]) -> T:
        """On another thread, so that this one can answer Ctrl-C and notice a game that hangs."""
        watch = HangWatch()
        try:
            if not self._mode.jit:
                return work()
            (done,) = in_background(
                lambda: [work()], lambda: watch.look(0, self._heartbeat, self._simulator, self._mode)
            )
            return done
        finally:
            self._heartbeat[col.STOP] = 1

    def stop_games_after(self, rounds: int) -> None:
        self._job.last_round = rounds

    @property
    def sums(self) -> Words:
        """Of each column, over the games last played."""
        return np.asarray(self._totals[:, SUM].sum(axis=0))

    def follow(self, game: int) -> Lines | None:
        """One of the study's own games. None if it did not finish, or is too long to note."""
        lines = self._play(col.FOLLOWING, game, 1)
        return lines if self._job.noted == len(lines) and lines.finished[-1] else None

    def keep(self, game: int, step: int) -> list[int]:
        """Play up to a step, for `play_on` to start from. Returns the options there."""
        self._play(col.FOLLOWING, game, 1, keep_at=step)
        return list(dict.fromkeys(self._live.actions[: self._live.offered].tolist()))

    def play_on(self, first: int, count: int, action: int | None = None) -> Lines:
        """From what was kept, with the luck of the games from number `first` on, whichever action is taken."""
        return self._play(col.RESUMING, first, count, slips=SLIPS_IN_REPLAYS, action=action)

    def finish_the_turn(self, first: int, count: int, action: int) -> Lines:
        return self._play(col.GLIMPSING, first, count, action=action)

    def with_slips(self, count: int, slips: float, one_seat: bool) -> Lines:
        return self._play(col.AWAITING, 0, min(count, _MOST_STEPS), slips=slips, one_seat=one_seat)

    def _play(
        self,
        how: int,
        first: int,
        count: int,
        *,
        keep_at: int = NOBODY,
        slips: float = 0,
        one_seat: bool = False,
        action: int | None = None,
    ) -> Lines:
        job, simulator = self._job, self._simulator
        job.watching, job.keep_at, job.slips, job.one_slips, job.noted = how, keep_at, slips, one_seat, 0
        job.is_trying, job.tried, job.slipped = action is not None, action or 0, 0
        self._totals[:] = 0
        mode = replace(simulator.mode(self._mode), resumes=how >= col.RESUMING and resumes_apart(simulator.game))
        try:
            play, rows = kernel_for(simulator.game, mode).play, np.empty((count, 1), np.int64)
        except GameError as error:
            raise WatchFailed("its redeal does not compile") from error
        try:
            played = play(*self._records, self._tally, rows, self._notes.reshape(-1), self._buffers, first)
        except InputError:
            raise
        except Exception as error:
            raise WatchFailed(str(error) or type(error).__name__) from error
        finally:
            self._heartbeat[col.GAME] = NOBODY
        if played < count:
            raise Stopped
        return Lines(self._notes[: job.noted].copy(), simulator.players)
