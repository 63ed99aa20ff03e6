"""Simulated games, with what a person would have written down about each."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...sim.engine.loop import job as col
from ...sim.engine.schema.records import Words
from ..runner.request import Request
from ..runner.runner import Runner
from ..study.study import Study

Floats = NDArray[np.float64]
SHORTEST = 1 / 60  # minutes, so that every length has a logarithm


@dataclass(frozen=True)
class Sample:
    """The games that finished, at one number of players."""

    study: Study
    played: int
    together: bool  # the table wins or loses as one
    minutes: Floats
    rounds: Floats
    scores: Floats  # the mean at the table
    wins: Floats  # by game and seat, 1 or 0

    def __len__(self) -> int:
        return len(self.rounds)

    @cached_property
    def _line(self) -> tuple[float, float]:
        """The minutes for setting up, and for each round."""
        if self.rounds.std():
            slope, start = np.polyfit(self.rounds, self.minutes, 1)
            if start >= 0 and slope > 0:
                return start, slope
        return 0, float(self.minutes.mean() / self.rounds.mean())

    def minutes_for(self, rounds: Floats | float) -> Floats:
        start, slope = self._line
        return np.asarray(start + slope * rounds, float)


def sample_of(runner: Runner, study: Study, games: int) -> Sample:
    wins, seats, chunks = study.simulator().columns.blocks["wins"], study.players, list[Words]()
    kept = [col.FINISHED, col.TIME, col.ROUNDS, col.ALL_SCORES, *range(wins, wins + seats)]
    request = Request([study], games, on_rows=lambda _, rows: chunks.append(rows[:, kept]))
    (result,) = runner.one(request, "Beside the playtests").results()
    rows = np.concatenate(chunks).astype(float)
    rows = rows[rows[:, 0] == 1]
    minutes = np.maximum(rows[:, 1] / (60 * col.PER_SECOND), SHORTEST)
    return Sample(study, games, result.sides == "together", minutes, rows[:, 2], rows[:, 3] / seats, rows[:, 4:])


Samples = Mapping[int, Sample]  # by the number of players
