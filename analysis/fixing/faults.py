"""What is wrong, as something to measure: how near a changed design comes to mending it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from ..results.result import Result
from ..study.study import Study
from .bench import Bench
from .levers import Lever

FEWEST_GAMES = 200
FAR = 10  # how far off a figure is that does not exist


@dataclass(frozen=True)
class Reading:
    """`miss` is how far a design is from the aim, where 0 is there. Its scale is the fault's own."""

    result: Result
    miss: float
    past: bool  # the change has gone too far
    passes: bool  # it is within the limit, if not by the margin that is aimed at


class Fault(Protocol):
    @property
    def miss(self) -> float:
        """Today's."""

    @property
    def games(self) -> int:
        """Enough to tell a design that is mended from one that is not."""

    @property
    def probe_games(self) -> int:
        """Enough to see a change that goes a part of the way, which for a large fault is fewer."""

    @property
    def metrics(self) -> Sequence[str]:
        """Those that a fix is meant to move."""

    @property
    def practice(self) -> float:
        """What a learner gets of each change in the search, as `Bench.design` takes it."""

    @property
    def is_blurred(self) -> bool:
        """Whether the noise of training hides what a second, small change would do."""

    def levers(self) -> Iterator[list[Lever]]:
        """In groups, the likeliest first."""

    def most_harm(self, lever: Lever) -> float:
        """That a fix may do, as `harm_of` measures it."""

    def read(self, bench: Bench, design: Study, games: int) -> Reading | None: ...


def games_to_see(change: float, half_width: float, games: int) -> int:
    """How many make an interval half as wide as `change`, if `games` gave `half_width`."""
    needed = games * (2 * half_width / change) ** 2 if change > 0 else math.inf
    return int(max(FEWEST_GAMES, min(needed, games)))
