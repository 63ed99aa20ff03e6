"""What the course of each game shows: its choices, its waits, who is out, and its setbacks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...sim.engine.loop import job as col
from ...sim.engine.loop import watching as line
from ...sim.engine.rules.game import Game
from ...sim.engine.schema.records import Words
from .watcher import Lines

Floats = NDArray[np.float64]
Courses = Mapping[int, Lines]  # of games that finished, by their numbers
A_MINUTE = 60 * col.PER_SECOND


class Wait(NamedTuple):
    rounds: int
    minutes: float
    choices: int  # that the others make meanwhile


@dataclass(frozen=True)
class Standings:
    """How well each seat is doing, where a win is about 1."""

    column: int
    whole: float  # below 0 where the lowest score wins

    @classmethod
    def of(cls, game: Game, courses: Courses) -> "Standings | None":
        # In words, progress is measured from the leader, so one seat's gain would pass for the others' loss.
        if game.progress and not game.rulebook:
            return cls(line.PROGRESS, col.WHOLE_MARGIN)
        best = float(np.mean([np.abs(course.by_seat(line.SCORE)).max() for course in courses.values()]))
        scores = np.concatenate([course.by_seat(line.SCORE)[-1] for course in courses.values()])
        won = np.concatenate([course.won[-1] for course in courses.values()])
        lowest_wins = won.any() and not won.all() and scores[won].mean() < scores[~won].mean()
        return cls(line.SCORE, -best if lowest_wins else best) if best else None

    def at(self, lines: Lines) -> Floats:
        return lines.by_seat(self.column) / self.whole


def choices_in(course: Lines) -> Words:
    """The steps that have more than one option."""
    return np.flatnonzero(course[line.OPTIONS] > 1)


def _last_steps_in(course: Lines) -> Words:
    """For each seat, the line at which it is first out, or the game's end."""
    out = course.seats_in(line.OUT)
    return np.where(out.any(axis=0), out.argmax(axis=0), len(course) - 1)


def longest_wait(course: Lines) -> Wait:
    """Each part is the most over all seats, from the start, between choices, and until the seat is done."""
    choices = choices_in(course)
    clocks = np.stack([course[line.ROUND], course[line.TIME], np.cumsum(course[line.OPTIONS] > 1)])
    longest = np.zeros(len(clocks), np.int64)
    for seat, last in enumerate(_last_steps_in(course)):
        own = choices[(course[line.SEAT][choices] == seat) & (choices < last)]
        longest = np.maximum(longest, np.diff(clocks[:, [0, *own, last]]).max(axis=1))
    return Wait(int(longest[0]), longest[1] / A_MINUTE, max(int(longest[2]) - 1, 0))


def time_out(course: Lines) -> tuple[float, float]:
    """How long the first seat to go out sits out: as a share of the game's turns, and in minutes."""
    first, turns, time = _last_steps_in(course).min(), course[line.TURN], course[line.TIME]
    return (turns[-1] - turns[first]) / turns[-1], (time[-1] - time[first]) / A_MINUTE


def worst_setback(course: Lines, standings: Standings) -> float:
    """Only what was gained can be lost: to lose the health that one starts with is the way that such a game goes.

    The final scoring is left out, and so is going out.
    """
    standing = standings.at(course)[:-1]
    gained = np.maximum(standing - standing[:1], 0)
    return float(((gained[:-1] - gained[1:]) * ~course.seats_in(line.OUT)[1:-1]).max(initial=0)) + 0.0
