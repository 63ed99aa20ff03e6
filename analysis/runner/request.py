"""A request for games, and what has been played of it."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from ...sim.engine.schema.errors import Problem
from ...sim.engine.schema.records import Words
from ...sim.engine.simulator import Simulator
from ..results.paired import Difference
from ..results.result import Result, Timing
from ..stats.tally import Totals
from ..study.study import Study
from .loops import Stop, causes


@dataclass(eq=False)
class Request:
    """Games 0 to `games - 1`, played by each of `studies`. Later ones are paired with the first."""

    studies: Sequence[Study]
    games: int
    tag: Any = None
    on_rows: Callable[[int, Words], None] | None = None
    check: bool = False
    name: str = ""  # its key in a ledger; by default, a hash of its designs
    totals: Totals | None = None  # what has been played so far
    seconds: float = 0  # of one core, on the games last played for this request
    # What becomes of it if its games loop for ever too often. One that is given up has a `refusal`, and no totals.
    if_endless: Literal["raise", "give up", "play on"] = "raise"
    refusal: Problem | None = None
    stops: dict[int, list[Stop]] = field(default_factory=dict)  # the first unfinished games, by place in `studies`

    @property
    def key(self) -> str:
        return self.name or hashlib.sha256("".join(s.identity for s in self.studies).encode()).hexdigest()[:32]

    @cached_property
    def simulators(self) -> list[Simulator]:
        return [study.simulator() for study in self.studies]

    @property
    def done(self) -> int:
        return self.totals.games if self.totals else 0

    def results(self, timing: Timing | None = None) -> list[Result]:
        assert self.totals is not None
        results = [Result(study, tally, timing) for study, tally in zip(self.studies, self.totals.tallies, strict=True)]
        for index, stops in self.stops.items():
            results[index].looping, results[index].stopped_by = causes(stops)
        return results

    def differences(self, timing: Timing | None = None) -> list[Difference]:
        assert self.totals is not None
        base, *others = self.results(timing)
        return [Difference(base, *pair) for pair in zip(others, self.totals.crosses, strict=True)]
