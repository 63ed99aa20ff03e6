"""Real plays, as numbers alone. Nothing here can hold a player's name."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from ...sim.engine.schema.errors import InputError, Problem, did_you_mean
from ...sim.engine.schema.limits import MAX_SEATS
from ...sim.engine.schema.params import Param, show
from ..inputs.sheets.cells import word_of
from ..inputs.sheets.grid import some

MAX_PLAYS = 2000
PLAYERS = Param(None, "", 1, 1000, key="players")
MINUTES = Param(None, "", 0, 24 * 60, kind=float, key="minutes")
ROUNDS = Param(None, "", 0, 10**6, kind=float, key="rounds")
SCORE = Param(None, "", kind=float, key="score")
_TERM = r"\d{1,9}(?:\.\d{1,9})?"


@dataclass(frozen=True)
class Play:
    """One game at a real table. None is for what nobody wrote down. Seats count from 1, in the order of play."""

    players: int | None
    minutes: float | None = None
    rounds: float | None = None
    winners: tuple[int, ...] | None = None  # empty if nobody won
    scores: tuple[float | None, ...] = ()
    seats_known: int = MAX_SEATS  # the order of the seats after so many is unknown

    def __post_init__(self) -> None:
        for column in (PLAYERS, MINUTES, ROUNDS):
            if (value := getattr(self, column.key)) is not None:
                object.__setattr__(self, column.key, column.validate(value, column.key) or None)
        for score in filter(None, self.scores):
            SCORE.validate(score, "A score")
        for seat in self.winners or ():
            Param(None, "", 1, self.players or PLAYERS.high).validate(seat, "The winner's seat")

    @property
    def mean_score(self) -> float:
        """NaN unless every player's is known."""
        known = [score for score in self.scores if score is not None]
        return sum(known) / len(known) if len(known) == self.players else math.nan


@dataclass
class Log:
    """The plays of one game in some files, and what was left out of them. The notes quote no cell."""

    plays: list[Play] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def note(self, count: int, what: str) -> None:
        if count:
            self.notes.append(f"{count:,} {'play' if count == 1 else 'plays'} {what}.")


def sum_of(text: str) -> float | None:
    """A score as it is added up at the table, such as "87+77-5". None for anything else."""
    terms = re.sub(r"\s*([+-])\s*", r"\1", text.strip().replace("−", "-"))
    if not re.fullmatch(rf"[+-]?{_TERM}([+-]{_TERM}){{0,200}}", terms):
        return None
    return sum(map(float, re.findall(rf"[+-]?{_TERM}", terms)))


def choose_game(names: Iterable[str], wanted: str | None, titles: Collection[str], source: str) -> str:
    """Of the games in a file: the one that the study asks for, or that has its title, or the only one."""
    games = list(dict.fromkeys(names))
    sought = {word_of(title) for title in ([wanted] if wanted else titles)}
    fitting = [game for game in games if game == wanted] or [game for game in games if word_of(game) in sought]
    if len(fitting) == 1 or (len(games) == 1 and not wanted):
        return (fitting or games)[0]
    if not games:
        raise InputError(Problem(f"{source} has no plays.", "playtests.file"))
    listed = some(map(show, fitting or games), 12)
    if wanted and not fitting:
        text = f"playtests.game is {show(wanted)}, but {source} has plays only of {listed}."
        raise InputError(Problem(text + did_you_mean(wanted, games), "playtests.game"))
    text = f"{source} has plays of {len(games):,} games: {listed}. Say which is yours with playtests.game."
    raise InputError(Problem(text, "playtests.game"))
