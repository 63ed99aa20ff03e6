"""A study's targets as the search sees them: whether a design has met them, and how far off it is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Literal

import numpy as np

from ..results.harm import Guard
from ..results.result import Result
from ..stats.estimates import Z, z_for
from ..stats.metrics import DECIDED_SHARE, SPREAD, weighed_card
from ..study.knobs import Floats
from ..study.study import Study
from ..study.targets import Range, Verdict
from .model import Readings
from .trials import Trial

# Worst first. A design is clear when a full run on other games should also find every target met.
Standing = Literal["missed", "doubtful", "promising", "clear"]
_STANDINGS: tuple[Standing, ...] = ("missed", "doubtful", "promising", "clear")

# Room to spare beyond a design's own interval, in half-widths of a full run's.
_SPARE = 0.75
# And the least room in all, however many games the design itself has played.
_LEAST_ROOM = 1.6
# The more keys there are, the nearer to an edge the smallest design lies, and the likelier that luck put it inside.
# So both grow by this much, times the logarithm of their number.
_ROOM_FOR_CHOICE = 0.25
# A design is looked at many times and a miss is final, so a miss takes this many half-widths.
_SURELY = 1.5
GLIMPSE = 0.25  # the part of a full run that is enough to look for harm
_NO_FIGURE = 50  # how many widths of its range a figure that does not exist is taken to be off


@dataclass(frozen=True)
class Gauge:
    """A figure that the model follows. `seat_gap` folds back at 0, so each pair of seats has a gauge instead."""

    players: int
    metric: str
    wanted: Range
    seats: tuple[int, int] | None = None
    guard: Guard | None = None  # where it stands for no target, but for harm that was seen

    @property
    def step(self) -> float:
        """1 for a figure that only takes whole numbers."""
        match = SPREAD.fullmatch(self.metric)
        return float(bool(match and match[2] and match[1] != "minutes"))

    def scaled(self, value: float) -> float:
        """Logarithmic for large values, since changes to a game tend to multiply its length and its counts."""
        low, high = self.wanted
        unit = low / 4 if low > 0 else high if low == 0 < high and not self.seats else max(1, -low, high)
        return math.asinh(value / unit)

    @property
    def ends(self) -> Range:
        low, high = self.wanted
        if self.seats:
            return self.scaled(-high), self.scaled(high)
        never_negative = not self.metric.startswith(("first_player_advantage", "score"))
        bottom = -math.inf if low == 0 and never_negative else self.scaled(low - self.step / 2)
        return bottom, self.scaled(high + self.step / 2)

    @property
    def width(self) -> float:
        return max(self.scaled(self.wanted[1]) - self.scaled(self.wanted[0]), 0.02)

    def read(self, result: Result) -> tuple[float, float]:
        """The scaled figure and its standard error."""
        if self.seats:
            a, b = (result[f"{DECIDED_SHARE}.{seat}"] for seat in self.seats)
            if a is None or b is None:
                return math.nan, math.nan
            # One seat's win is another's loss, which widens their difference beyond that of independent shares.
            error = math.hypot(a.half_width, b.half_width) / Z * math.sqrt(self.players / (self.players - 1))
            return self.scaled(a.value - b.value), error
        estimate = result[self.metric]
        untested = estimate is None and self.metric in result.study.targets.implied
        if untested or (self.guard and not self.guard.applies_to(result.study)):
            return sum(map(self.scaled, self.wanted)) / 2, self.width / 10
        if estimate is None:
            return math.nan, math.nan
        value = self.scaled(estimate.value)
        above = self.scaled(estimate.high + self.step / 2) - value
        below = value - self.scaled(estimate.low - self.step / 2)
        return value, (above + below) / 2 / Z if math.isfinite(above + below) else self.width


def _gauges(players: int, metric: str, wanted: Range, guard: Guard | None = None) -> list[Gauge]:
    if metric == "seat_gap" and wanted[0] <= 0:
        return [Gauge(players, metric, wanted, seats) for seats in combinations(range(1, players + 1), 2)]
    # A lower end of -1 means "at most", and would make every miss look small beside the range.
    at_most = weighed_card(metric) and wanted[0] <= -0.5 and wanted[1] > 0
    return [Gauge(players, metric, (0, wanted[1]) if at_most else wanted, guard=guard)]


def _smoothed(verdict: Verdict, result: Result) -> list[Verdict]:
    """A percentile's target as targets for the shares of games beyond its two ends.

    A percentile moves in steps, so its interval can have no width although other games would tip it over an end.
    """
    match = SPREAD.fullmatch(verdict.metric)
    if not match or not match[2]:
        return [verdict]
    (low, high), beyond = verdict.wanted, 1 - float(match[2]) / 100
    shares = {f"{match[1]}.over_{low - 1e-6:.7f}": (beyond, 1.0), f"{match[1]}.over_{high:.7f}": (0.0, beyond)}
    return [Verdict(metric, verdict.players, wanted, result[metric]) for metric, wanted in shares.items()]


class Goals:
    """`games` is a full run: what `run` will play at each player count. `guards` must be kept beside the targets."""

    def __init__(self, study: Study, games: int, keys: int = 1, guards: Sequence[Guard] = ()) -> None:
        self._study, self.games, self.guards = study, games, guards
        counts = study.targets.counts(study.players)
        by_target = [_gauges(count, *target) for count in counts for target in study.targets.at(count).items()]
        by_target += [_gauges(guard.players, guard.metric, guard.wanted, guard) for guard in guards]
        self.gauges = [gauge for gauges in by_target for gauge in gauges]
        self._firsts = np.cumsum([0, *map(len, by_target)])[:-1]
        self._z = np.array([z_for(len(gauges)) for gauges in by_target for _ in gauges])
        self.widths = np.array([gauge.width for gauge in self.gauges])
        self._ends = np.array([gauge.ends for gauge in self.gauges]).T
        self._low, self._high = self._ends
        self._needs_room, self._more_room = True, _ROOM_FOR_CHOICE * math.log(keys)
        # A trial's figures change only when it plays more, so these two also take its number of games.
        self._read, self._standing = cache(self._read_afresh), cache(self._standing_afresh)

    def ask_for_less_room(self) -> bool:
        """The usual room; and next time none, so that a design is clear once its own games show every target met.

        Returns False if there was none to give up.
        """
        had_some = self._needs_room
        self._needs_room, self._more_room = bool(self._more_room), 0
        self._standing.cache_clear()
        return had_some

    def with_guards(self, guards: Sequence[Guard]) -> "Goals":
        goals = Goals(self._study, self.games, guards=[*self.guards, *guards])
        goals._needs_room, goals._more_room = self._needs_room, self._more_room
        return goals

    def readings(self, trials: Sequence[Trial]) -> Readings:
        rows = [self._read(trial, sum(map(trial.games, trial.results))) for trial in trials]
        return Readings(*np.array(rows).transpose(2, 0, 1))

    def _read_afresh(self, trial: Trial, games: int) -> list[tuple[float, float, int]]:
        return [(*gauge.read(trial.results[gauge.players]), trial.games(gauge.players)) for gauge in self.gauges]

    def aim_inside(self, trial: Trial) -> None:
        """Narrow the ranges by the room that a design as noisy as this one needs to be clear."""
        read = self.readings([trial])
        errors = np.nan_to_num(read.errors[0]) * np.sqrt(read.games[0] / self.games)
        more = np.array([0 if gauge.seats else self._more_room for gauge in self.gauges])
        most = 0.45 * np.minimum(np.ptp(self._ends, axis=0), 2 * self.widths)
        room = np.minimum(((1 + _SPARE) * self._z + more * Z) * errors, most)
        self._low, self._high = self._ends[0] + room, self._ends[1] - room

    def shortfalls(self, values: Floats) -> Floats:
        """How far outside each target each design is, in widths of its range."""
        outside = np.maximum(np.maximum(self._low - values, values - self._high), 0) / self.widths
        return np.maximum.reduceat(np.nan_to_num(outside, nan=_NO_FIGURE), self._firsts, axis=1)

    def miss(self, values: Floats) -> Floats:
        """All of a design's shortfalls as one number, in which a hopeless target does not drown the others."""
        return np.asarray(np.log1p(self.shortfalls(values)).sum(axis=1))

    def log_chance(self, means: Floats, deviations: Floats) -> Floats:
        """Of being inside every range."""
        from scipy.special import log_ndtr

        above, below = (means - self._low) / deviations, (self._high - means) / deviations
        inside, beyond = log_ndtr(np.minimum(above, below)), log_ndtr(-np.maximum(above, below))
        each = inside + np.log1p(-np.exp(np.minimum(beyond - inside, -1e-9)))
        return np.asarray(np.minimum.reduceat(np.nan_to_num(each), self._firsts, axis=1).sum(axis=1))

    def is_blurred(self, trial: Trial) -> bool:
        """Whether so few games could not show a design getting nearer to some target than this one is."""
        read = self.readings([trial])
        noise = np.maximum.reduceat(np.nan_to_num(read.errors) / self.widths, self._firsts, axis=1)
        surely_short = self.shortfalls(read.values) - 2 * noise
        return bool(np.any(noise > np.maximum(surely_short, 1) / 2))

    def standing(self, trial: Trial) -> Standing:
        if not trial.results:
            return "missed" if trial.error else "promising"
        return min((self.standing_at(trial, players) for players in trial.results), key=_STANDINGS.index)

    def standing_at(self, trial: Trial, players: int) -> Standing:
        return self._standing(trial, players, trial.games(players))

    def _standing_afresh(self, trial: Trial, players: int, games: int) -> Standing:
        result = trial.results[players]
        verdicts = [smooth for verdict in result.verdicts for smooth in _smoothed(verdict, result)]
        standings = [self._judge(verdict, games) for verdict in verdicts]
        standings += [self._judge_guard(guard, result) for guard in self.guards if guard.players == players]
        return min(standings, key=_STANDINGS.index)

    def _judge_guard(self, guard: Guard, result: Result) -> Standing:
        """It needs no room, since no later run is judged by it."""
        if not guard.applies_to(result.study):
            return "clear"
        verdict = Verdict(guard.metric, guard.players, guard.wanted, result[guard.metric])
        if guard.is_passed(result):
            return "missed" if self._judge(verdict, result.games) == "missed" else "doubtful"
        return "clear" if verdict.status == "met" or result.games >= GLIMPSE * self.games else "promising"

    def narrowly_met(self, result: Result) -> list[Verdict]:
        """The targets that are met with so little room that another full run may well find them too close to call."""
        return [v for v in result.verdicts if v.status == "met" and self._judge(v, result.games) != "clear"]

    def _judge(self, verdict: Verdict, games: int) -> Standing:
        if verdict.estimate is None:
            return "missed"
        (low, high), value = verdict.bounds, verdict.estimate.value
        down, up = value - verdict.estimate.low, verdict.estimate.high - value
        if value + _SURELY * up < low or value - _SURELY * down > high:
            return "missed"
        full_run = math.sqrt(games / self.games)  # its half-width, in those of this verdict
        more = 0 if verdict.metric == "seat_gap" else self._more_room  # a gap's interval allows for choice already
        reach = max(1 + _SPARE * full_run, _LEAST_ROOM * full_run) + more * full_run if self._needs_room else 1
        # A share needs no room beyond 0 or 1.
        fits_below = low == 0 or value - reach * down >= low
        fits_above = high == 1 or value + reach * up <= high
        if verdict.status == "met" and fits_below and fits_above:
            return "clear"
        # Not `down`, which is cut off at 0 for a gap that is mostly noise.
        slack = verdict.estimate.half_width / 2
        return "promising" if low - slack <= value <= high + slack else "doubtful"
