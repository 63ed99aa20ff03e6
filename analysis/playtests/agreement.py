"""Whether some plays could have come from the simulator.

Each figure's mean over the plays is set against the same mean in thousands of imitations of those plays, drawn from
simulated games. The figure that is furthest out is judged against the furthest out of each imitation, so that all the
figures together raise a false alarm 1 time in 20, however they are related.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..stats import estimates
from ..stats.estimates import CONFIDENCE, Estimate
from .plays import Play
from .samples import Floats, Sample, Samples

_IMITATIONS = 4000
# Where simulated games hardly vary, any difference is rarer than in the imitations. It must also be so many of the
# plays' own standard errors.
_LEAST_ERRORS = 1.8
# A pace is known so closely that rounding the minutes down would show.
_LEAST_PACE = math.log(1.1)
_FOUR_IN_FIVE = 0.84  # standard errors


@dataclass(frozen=True)
class Measure:
    """One thing that is written down about a play, in the plays and in simulated games. NaN is for unknown."""

    name: str
    real: Floats
    simulated: dict[int, Floats]  # by the number of players
    is_ratio: bool = False  # then both are logarithms
    is_share: bool = False
    among: int = 1  # how many such measures split one part of the risk


@dataclass(frozen=True)
class Figure:
    """`name` is minutes, pace, rounds, score, wins (the table's) or wins.<seat>."""

    name: str
    plays: int
    real: Estimate  # a typical value: for lengths, the geometric mean
    simulated: float  # the same, with the plays' numbers of players
    differs: bool
    could_find: float  # four times in five: a factor for lengths, and otherwise a difference
    outside: int  # the plays that lie outside the middle 95% of simulated games


@dataclass(frozen=True)
class Agreement:
    figures: dict[str, Figure]

    @property
    def agrees(self) -> bool | None:
        """None if the plays and the game have no figure in common."""
        return not any(figure.differs for figure in self.figures.values()) if self.figures else None


def _grain(plays: Sequence[Play]) -> float:
    """The minutes to which the plays' lengths are rounded, or 0."""
    lengths = [play.minutes for play in plays if play.minutes]
    if len(lengths) > 3 and all(length % 5 == 0 for length in lengths):
        return 5
    return float(all(length % 1 == 0 for length in lengths))


def measures_of(plays: Sequence[Play], samples: Samples, rounded: bool = True) -> Iterator[Measure]:
    """Those that the game has, whether or not any play does."""
    first = next(iter(samples.values()))
    game, grain = first.study.game, _grain(plays) if rounded else 0

    def real(value: Callable[[Play], float | None]) -> Floats:
        return np.array([value(play) for play in plays], float)

    def simulated(values: Callable[[Sample], Floats]) -> dict[int, Floats]:
        return {players: values(sample) for players, sample in samples.items()}

    def as_written(sample: Sample) -> Floats:
        return np.maximum(np.round(sample.minutes / grain), 1) * grain if grain else sample.minutes

    minutes, rounds = real(lambda play: play.minutes), np.ceil(real(lambda play: play.rounds))
    if game.timed:
        yield Measure("minutes", np.log(minutes), simulated(lambda one: np.log(as_written(one))), is_ratio=True)
        due = np.array([samples[play.players or 0].minutes_for(n) for play, n in zip(plays, rounds, strict=True)])
        paces = simulated(lambda one: np.log(as_written(one) / one.minutes_for(one.rounds)))
        yield Measure("pace", np.log(minutes / due), paces, is_ratio=True)
    yield Measure("rounds", np.log(rounds), simulated(lambda one: np.log(one.rounds)), is_ratio=True)
    if game.scored:
        yield Measure("score", real(lambda play: play.mean_score), simulated(lambda one: one.scores))
    if all(sample.together for sample in samples.values()):
        won = real(lambda play: None if play.winners is None else bool(play.winners))
        yield Measure("wins", won, simulated(lambda one: one.wins[:, 0]), is_share=True)
        return
    seats = max(samples) if max(samples) > 2 else 1
    for seat in range(seats):
        won = np.array([_won(play, seat + 1) for play in plays])
        chances = {players: _wins_of(sample, seat) for players, sample in samples.items()}
        yield Measure(f"wins.{seat + 1}", won, chances, is_share=True, among=seats)


def _won(play: Play, seat: int) -> float:
    """Of games that someone won: in a log, a draw looks like a play whose winner was not marked."""
    players = play.players or 0
    is_known = play.winners and players > 1 and seat <= min(play.seats_known, players)
    return float(seat in (play.winners or ())) if is_known else math.nan


def _wins_of(sample: Sample, seat: int) -> Floats:
    if seat >= sample.study.players:
        return np.full(len(sample), math.nan)
    return np.where(sample.wins.any(axis=1), sample.wins[:, seat], math.nan)


class Residuals:
    """A measure in the plays that have it, less its mean in simulated games with as many players."""

    def __init__(self, measure: Measure, players: Sequence[int]) -> None:
        self.measure = measure
        pools = {count: known for count, pool in measure.simulated.items() if len(known := pool[~np.isnan(pool)])}
        self.used = [i for i, count in enumerate(players) if count in pools and not math.isnan(measure.real[i])]
        self.count, self._players = len(self.used), players
        if not self.used:
            return
        self._means = {count: float(pool.mean()) for count, pool in pools.items()}
        counts = [players[index] for index in self.used]
        variances = {count: float(pool.var()) for count, pool in pools.items()}
        self.expected = float(np.mean([self._means[count] for count in counts]))
        self.variance = float(np.mean([variances[count] for count in counts]))
        self.values = measure.real[self.used] - [self._means[count] for count in counts]
        ranges = {count: np.quantile(pool, [0.025, 0.975], method="inverted_cdf") for count, pool in pools.items()}
        low, high = np.transpose([ranges[count] for count in counts])
        self.outside = int(np.sum((measure.real[self.used] < low - 1e-9) | (measure.real[self.used] > high + 1e-9)))
        # The simulated mean has an error too, which counts when the plays are many.
        self._slack = 1 + sum(1 / len(pools[count]) for count in counts)

    @property
    def mean(self) -> float:
        return float(self.values.mean())

    @property
    def error(self) -> float:
        """Of the mean. Real tables may vary more than simulated ones, and then their own spread is taken."""
        own = 0 if self.measure.is_share or self.count < 2 else float(self.values.var(ddof=1))
        return math.sqrt(max(own, self.variance) * self._slack / self.count)

    def interval(self) -> Estimate:
        """Of the mean residual."""
        reach = math.inf
        if self.count > 1:
            own = estimates.t_for(self.count - 1) * float(self.values.std(ddof=1))
            reach = max(own, estimates.Z * math.sqrt(self.variance)) * math.sqrt(self._slack / self.count)
        return Estimate(self.mean, self.mean - reach, self.mean + reach)

    def distances(self, draws: Sequence[NDArray[np.int32]]) -> tuple[float, Floats]:
        """How many standard errors out the plays are, and each imitation is."""
        total, squares, count = np.zeros((3, _IMITATIONS))
        for index in self.used:
            drawn = self.measure.simulated[self._players[index]][draws[index]] - self._means[self._players[index]]
            count += ~np.isnan(drawn)
            total += np.nan_to_num(drawn)
            squares += np.nan_to_num(drawn) ** 2
        count = np.maximum(count, 1)
        own = 0 if self.measure.is_share else (squares - total**2 / count) / np.maximum(count - 1, 1)
        errors = np.sqrt(np.maximum(own, self.variance) / count)
        return float(self._distance(self.mean, self.error)), self._distance(total / count, errors)

    def _distance(self, mean: Floats | float, error: Floats | float) -> Floats:
        # Rounded, so that equal counts of wins stay equal whatever order they were added in.
        distance = np.round(np.abs(mean) / np.maximum(error, 1e-6), 6)
        counts = distance > (1e-3 if self.measure.is_share else _LEAST_ERRORS)
        return np.where(counts & (np.abs(mean) > _LEAST_PACE * (self.measure.name == "pace")), distance, 0)

    def figure(self, differs: bool, errors: float) -> Figure:
        measure = self.measure
        least = max(errors * self.error, _LEAST_PACE * (measure.name == "pace")) + _FOUR_IN_FIVE * self.error
        real, simulated = self.interval().shifted(self.expected), self.expected
        if measure.is_share:
            share = float(measure.real[self.used].mean())
            real = estimates.share(share, share * (1 - share) / self.count, self.count)
        elif measure.is_ratio:
            real = Estimate(*map(math.exp, (real.value, real.low, real.high)))
            simulated, least = math.exp(simulated), math.exp(least)
        return Figure(measure.name, self.count, real, simulated, differs, least, self.outside)


def _rarity(values: Floats | float, among: Floats) -> Floats:
    """The share of `among` that are at least as large."""
    return 1 - np.searchsorted(np.sort(among), values, side="left") / len(among)


def residuals_of(plays: Sequence[Play], samples: Samples, rounded: bool = True) -> dict[str, Residuals]:
    players = [play.players or 0 for play in plays]
    found = (Residuals(measure, players) for measure in measures_of(plays, samples, rounded))
    return {one.measure.name: one for one in found if one.count}


def agreement_of(plays: Sequence[Play], samples: Samples, only: Sequence[str] = ()) -> Agreement:
    """Every play's number of players must have a sample. With `only`, the other figures are left out."""
    residuals = {name: one for name, one in residuals_of(plays, samples).items() if not only or name in only}
    if not residuals:
        return Agreement({})
    random = np.random.default_rng(next(iter(samples.values())).study.seed)
    draws = [random.integers(len(samples[play.players or 0]), size=_IMITATIONS, dtype=np.int32) for play in plays]
    rarities, rarest = {}, np.full(_IMITATIONS, np.inf)
    for name, one in residuals.items():
        real, imitated = one.distances(draws)
        rarities[name] = one.measure.among * float(_rarity(real, imitated))
        rarest = np.minimum(rarest, one.measure.among * _rarity(imitated, imitated))
    chances = {name: float(np.mean(rarest <= rarity + 1e-12)) for name, rarity in rarities.items()}
    limit = float(np.quantile(rarest, 1 - CONFIDENCE))
    figures = {}
    for name, one in residuals.items():
        tests = max(1, round((1 - CONFIDENCE) * one.measure.among / limit))
        figures[name] = one.figure(chances[name] <= 1 - CONFIDENCE, estimates.z_for(tests))
    # Rounds may be counted in another way at the table, and then minutes for each round mean nothing.
    if "rounds" in figures and figures["rounds"].differs:
        figures.pop("pace", None)
    return Agreement(figures)
