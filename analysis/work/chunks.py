"""A chunk of games: the unit of work for a thread or a remote worker."""

import hashlib
import pickle
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ... import sim
from ...sim.engine.errors import GameError, InputError
from ...sim.engine.job import GAME
from ...sim.engine.kernel import Mode, kernel_for
from ...sim.engine.records import Words
from ...sim.engine.simulator import Batch, Simulator, Stopped, new_pulse
from ...sim.engine.state import NOBODY
from ..ratios import Schema
from ..study import Study
from ..tally import Exact, Tally, Totals
from .faults import explain_crash


@dataclass(frozen=True)
class Chunk:
    totals: Totals
    rows: Words | None  # of the first design, if they were asked for
    seconds: float


class Plan:
    """Designs that are to play the same games."""

    def __init__(self, simulators: Sequence[Simulator], mode: Mode, keep_rows: bool) -> None:
        self.simulators, self.mode, self.keep_rows = simulators, mode, keep_rows
        base, *others = map(Schema, simulators)
        self._pairs = [base.cross_pairs(other) for other in others]
        self._whole = keep_rows or len(simulators) > 1
        self.playing = simulators[0]

    @property
    def most_games(self) -> int:
        """Few enough that a chunk's rows take a few megabytes."""
        return max(1, 2**19 // max(s.columns.width for s in self.simulators)) if self._whole else 2**17

    def play(self, first: int, count: int, pulse: Words) -> Chunk:
        started = time.perf_counter()
        base = self._batch(self.simulators[0], first, count, pulse)
        tallies, crosses = [Tally.of(base, self.simulators[0])], []
        for simulator, pairs in zip(self.simulators[1:], self._pairs, strict=True):
            batch = self._batch(simulator, first, count, pulse)
            tallies.append(Tally.of(batch, simulator))
            crosses.append(_cross(base, batch, pairs))
        rows = base.rows if self.keep_rows else None
        return Chunk(Totals(tuple(tallies), tuple(crosses)), rows, time.perf_counter() - started)

    def _batch(self, simulator: Simulator, first: int, count: int, pulse: Words) -> Batch:
        self.playing = simulator
        try:
            return simulator.play(first, count, self.mode, whole_rows=self._whole, pulse=pulse)
        except (Stopped, InputError):
            raise
        except Exception as error:
            number, pulse[GAME] = int(pulse[GAME]), NOBODY
            raise GameError(explain_crash(error, simulator, number, self.mode)) from error
        finally:
            pulse[GAME] = NOBODY


def _cross(a: Batch, b: Batch, pairs: Sequence[tuple[int, int]]) -> Exact:
    ours, theirs = np.array(pairs).T
    x, y = a.rows.take(ours, axis=1), b.rows.take(theirs, axis=1)
    if object in (a.sums.dtype, b.sums.dtype):  # values so large that 64 bits may not hold their products
        return np.asarray((x.astype(object) * y).sum(axis=0))
    return np.asarray(np.einsum("ij,ij->j", x, y), object)


@cache
def simulator_version() -> str:
    sources = sorted(Path(sim.__file__).parent.rglob("*.py"), key=Path.as_posix)
    return hashlib.sha256(b"".join(path.read_bytes().replace(b"\r", b"") for path in sources)).hexdigest()


def parcel(studies: Sequence[Study], mode: Mode, keep_rows: bool) -> bytes:
    """All that a worker needs. As bytes, which joblib does not park on a worker that might then die."""
    designs = [(study.source, study.inputs, study.lineup) for study in studies]
    return pickle.dumps((simulator_version(), designs, mode, keep_rows))


def play_parcel(packed: bytes, first: int, count: int) -> Chunk:
    version, designs, mode, keep_rows = pickle.loads(packed)
    if version != simulator_version():
        raise InputError("A worker has another version of tabletune, and could play other games. Install this one.")
    simulators = [Simulator(source.load(), inputs, lineup) for source, inputs, lineup in designs]
    for simulator in simulators:
        kernel_for(simulator.game, simulator.mode(mode)).load()
    return Plan(simulators, mode, keep_rows).play(first, count, new_pulse())
