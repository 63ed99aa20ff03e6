"""A chunk of games: the unit of work for a thread or a remote worker."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...sim.engine.kernel import Mode
from ...sim.engine.loop.job import GAME
from ...sim.engine.rules.state import NOBODY
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.records import Words
from ...sim.engine.simulator import Batch, Simulator, Stopped
from ..stats.column_map import Pairs, column_map_of
from ..stats.tally import Cross, Exact, Tally, Totals
from .faults import explain_crash
from .loops import unfinished_games


@dataclass(frozen=True)
class Chunk:
    totals: Totals
    rows: Words | None  # of the first design, if they were asked for
    seconds: float
    unfinished: Sequence[list[int]] = ()  # for each design, the numbers of its first few such games


# Stands in for a chunk that is no longer wanted.
NOT_PLAYED = Chunk(Totals((), ()), None, 0)


class Plan:
    """Designs that are to play the same games. `repeats` lists the later ones that are the first again."""

    def __init__(
        self, simulators: Sequence[Simulator], mode: Mode, keep_rows: bool, repeats: Sequence[int] = ()
    ) -> None:
        self.simulators, self.mode, self.keep_rows, self.repeats = simulators, mode, keep_rows, repeats
        self._column_maps = list(map(column_map_of, simulators))
        self._pairs = [self._column_maps[0].cross_pairs(other) for other in self._column_maps[1:]]
        self._whole = keep_rows or len(simulators) > 1 or simulators[0].trainings > 1
        self.playing = simulators[0]
        self.pace = 0.0  # seconds a game in the latest chunk that was played here
        self.given_up = False

    @property
    def most_games(self) -> int:
        """Few enough that a chunk's rows take a few megabytes."""
        return max(1, 2**19 // max(s.columns.width for s in self.simulators)) if self._whole else 2**17

    def can_extend(self, totals: Totals) -> bool:
        """False for totals that another release stored with other columns."""
        column_maps, pairs = [tally.column_map for tally in totals.tallies], [cross.pairs for cross in totals.crosses]
        trainings = [len(tally.trainings) or 1 for tally in totals.tallies]
        return (column_maps, pairs, trainings) == (
            self._column_maps,
            self._pairs,
            [s.trainings for s in self.simulators],
        )

    def play(self, first: int, count: int, heartbeat: Words) -> Chunk:
        started = time.perf_counter()
        base = self._batch(self.simulators[0], first, count, heartbeat)
        tallies, crosses, playing = [self._tally(0, first, base)], [], base.seconds
        unfinished = [unfinished_games(first, base)]
        for index, pairs in enumerate(self._pairs, 1):
            batch = self._batch(self.simulators[index], first, count, heartbeat)
            playing += batch.seconds
            unfinished.append(unfinished_games(first, batch))
            tallies.append(self._tally(index, first, batch))
            crosses.append(Cross(pairs, _products(base, batch, pairs), index in self.repeats))
        rows = base.rows if self.keep_rows else None
        # Setting a chunk up takes as long however few its games. Counted in, it could shrink chunks to one game each.
        self.pace = playing / count / len(self.simulators)
        return Chunk(Totals(tuple(tallies), tuple(crosses)), rows, time.perf_counter() - started, unfinished)

    def _tally(self, index: int, first: int, batch: Batch) -> Tally:
        tally, trainings = Tally.of(batch, self._column_maps[index]), self.simulators[index].trainings
        return tally.with_trainings(batch, first, trainings) if trainings > 1 else tally

    def _batch(self, simulator: Simulator, first: int, count: int, heartbeat: Words) -> Batch:
        self.playing = simulator
        try:
            return simulator.play(first, count, self.mode, whole_rows=self._whole, heartbeat=heartbeat)
        except (Stopped, InputError):
            raise
        except Exception as error:
            number, heartbeat[GAME] = int(heartbeat[GAME]), NOBODY
            raise explain_crash(error, simulator, number, self.mode) from error
        finally:
            heartbeat[GAME] = NOBODY


def _products(a: Batch, b: Batch, pairs: Pairs) -> Exact:
    ours, theirs = np.array(pairs).T
    x, y = a.rows.take(ours, axis=1), b.rows.take(theirs, axis=1)
    if object in (a.sums.dtype, b.sums.dtype):  # values so large that 64 bits may not hold their products
        return np.asarray((x.astype(object) * y).sum(axis=0))
    return np.asarray(np.einsum("ij,ij->j", x, y), object)
