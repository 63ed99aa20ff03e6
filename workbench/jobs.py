"""What the server asks of a worker. Each job holds all that it needs, so a killed worker loses nothing."""

from dataclasses import dataclass, field
from typing import Any

from .files.snapshot import Snapshot


@dataclass(frozen=True)
class Job:
    design: Snapshot


@dataclass(frozen=True)
class Measure(Job):
    """Read the design, and play its games beside those of the pinned version."""

    pinned: Snapshot | None = None
    doubts_pinned: bool = False  # whether that version has yet to be seen to finish all its games
    outline_first: bool = False  # otherwise the first figures do not wait for it

    @property
    def against(self) -> str | None:
        return self.pinned.key if self.pinned and self.pinned.key != self.design.key else None


@dataclass(frozen=True)
class WarmUp(Job):
    """Make a new worker ready for the next edit."""


@dataclass(frozen=True)
class Rewrite(Job):
    """Set keys where the designer would: in a cell, in the rules, or else in the study."""

    changes: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Examine(Job):
    effort: str = "quick"


@dataclass(frozen=True)
class Sweep(Job):
    vary: dict[str, str] = field(default_factory=dict)
    games: int = 0


@dataclass(frozen=True)
class Tune(Job):
    games: int = 0


@dataclass(frozen=True)
class Compare(Job):
    before: Snapshot | None = None


@dataclass(frozen=True)
class Headline(Job):
    """The final figures alone, for a version in the history."""


@dataclass(frozen=True)
class FindGames(Job):
    """Those worth a replay."""


@dataclass(frozen=True)
class Sit(Job):
    """A game as far as it has come: the bots' first `step` actions, and then the person's `actions` in `seat`."""

    game: int = 0
    step: int = 0
    seat: int | None = None  # from 0. With None, it is a replay.
    actions: tuple[int, ...] = ()
    with_hint: bool = False


@dataclass(frozen=True)
class Playtest(Job):
    """Set the study's real plays beside simulated games."""
