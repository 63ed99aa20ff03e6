"""The search for the smallest change that meets the targets.

Each key is first tried alone. A model of those results proposes designs, joined by Optuna if none meets the targets.
A design plays more games only while it might meet them. At the end, each change is undone as far as it can be.
If the answer does harm, the figure that it harms joins the targets, for as long as some design can meet them all.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray

from ...sim.engine.schema.errors import InputError
from ..results.harm import Guard, guards_for, harms_between
from ..study.knobs import Floats
from .goals import GLIMPSE, Goals
from .model import Model
from .proposals import climb, explore
from .space import Point, Points
from .trials import OutOfGames, Trial, Trials

ALTERNATIVES = 3
OVERTIME = 4  # full runs that a close call may get, when the answer hangs on it
_FIRST_GAMES = 125
_PROBING = 0.3  # the most of the search's games that go on trying each key alone
_SETTLING = 0.15  # and what is kept back to choose among near misses
_BATCH = 2
_MODEL_ALONE = 3  # rounds before Optuna joins in
_PATIENCE, _PATIENCE_FOR_NO_HARM, _PATIENCE_TO_SHRINK, _PATIENCE_FOR_OTHERS = 9, 5, 4, 3  # rounds without a gain
# What one more changed key costs, beside a miss, when no design meets every target.
_PRICE_OF_A_CHANGE = 0.02


class Search:
    def __init__(self, trials: Trials, goals: Goals) -> None:
        self.trials, self.goals, self.space = trials, goals, trials.space
        self.cut_short = False  # whether the budget ended it
        self._rng = np.random.default_rng(self.space.study.other_seed("tune: proposals"))
        self._first = min(_FIRST_GAMES, goals.games)  # the games that a new design starts with
        self._picks: list[Trial] = []
        self._guarded: set[tuple[str, int]] = set()  # each metric and player count at which harm was to be avoided

    def run(self) -> list[Trial]:
        """The best design, and then its alternatives."""
        limit = self.trials.limit
        self.trials.limit = int(limit * (1 - _SETTLING))
        try:
            if self._start_will_do():
                return [self.trials[self.space.start]]
            self.trials.announce("Trying each key alone")
            self.trials.play(self.space.probes(2), self._first)
            self.trials.announce("Looking for a design that meets the targets")
            self._seek(_PATIENCE)
        except OutOfGames:
            self.cut_short = True
        self.trials.limit = limit
        if not self.trials.played:
            raise InputError(f"[tune]: no design that was tried is valid. {self.trials[self.space.start].error}")
        if not self._smallest():
            self.trials.announce("Choosing among the nearest designs")
            with suppress(OutOfGames):
                self._settle()
        while not self._smallest() and self.goals.ask_for_less_room():
            pass
        return self._pick(limit) if self._smallest() else self._nearest()

    def _pick(self, limit: int) -> list[Trial]:
        """Shrink the design that was found, and then look for others that do without its keys."""
        self.trials.announce("Making the change smaller")
        while first := self._smallest():
            try:
                # Before shrinking too, which may take all the games that are left.
                while not self._picks and self._avoids_harm():
                    pass
                self._shrink()
                while not self._picks and self._wins_overtime(self._smallest()):
                    self._go_back()
                if not self._picks and self._avoids_harm():
                    continue
            except OutOfGames:
                self.cut_short |= not self._picks
            self._picks.append(self._smallest() or first)
            if len(self._picks) > ALTERNATIVES:
                break
            if len(self._picks) == 1:
                self.trials.announce("Looking for other ways")
            # Each pick will need a full run for its check.
            full_run = self.goals.games * len(self.trials.counts)
            self.trials.limit = min(limit - len(self._picks) * full_run, self.trials.spent + 3 * full_run)
            with suppress(OutOfGames):
                self._seek(_PATIENCE_FOR_OTHERS)
        # The search for other ways may have come upon a smaller one.
        return sorted(self._picks, key=lambda trial: trial.size)

    def _harmed_by(self, trial: Trial) -> list[Guard]:
        """Harm that the search has not yet tried to avoid."""
        start = self.trials[self.space.start]
        guards = [guard for result in start.results.values() for guard in guards_for(result)]
        new = [guard for guard in guards if (guard.metric, guard.players) not in self._guarded]
        if not any(guard.is_passed(trial.results[guard.players]) for guard in new):
            return []
        with suppress(OutOfGames):
            self.trials.play([start.point, trial.point], int(GLIMPSE * self.goals.games))
        harms = harms_between(start.results.values(), trial.results.values())
        return [harm.guard for harm in harms if (harm.guard.metric, harm.guard.players) not in self._guarded]

    def _avoids_harm(self) -> bool:
        """Whether the smallest design turns out to do harm, and one that does not is found to take its place."""
        best, goals, limit = self._smallest(), self.goals, self.trials.limit
        guards = self._harmed_by(best) if best else []
        if best and not self._smallest():  # its further games have cast doubt on it
            self._seek(_PATIENCE)
        if not guards:
            return False
        self.trials.announce("Looking for a design that does no harm")
        self._guarded |= {(guard.metric, guard.players) for guard in guards}
        self.goals, self.trials.limit = goals.with_guards(guards), (limit + self.trials.spent) // 2
        with suppress(OutOfGames):
            self._seek(_PATIENCE_FOR_NO_HARM)
        self.trials.limit = limit
        if not self._smallest():
            self._wins_overtime(None)
        if not self._smallest():
            self.goals = goals
        return self.goals is not goals

    def passed_over(self, pick: Trial) -> tuple[Trial, list[Guard]] | None:
        """The smallest design below `pick` that meets the targets too, with the harm that it does."""
        smaller = [t for t in self.trials.played if t.size < pick.size and _seems_to_do(t)]
        start = self.trials[self.space.start].results.values()
        for trial in sorted(smaller, key=lambda trial: trial.size) if self.goals.guards else ():
            if harms := harms_between(start, trial.results.values()):
                return trial, [harm.guard for harm in harms]
        return None

    def close_call(self, pick: Trial | None) -> Trial | None:
        """The smallest design, below `pick` if there is one, that seems to meet the targets but is not clear."""

        def seems_to(trial: Trial) -> bool:
            harmful = any(guard.is_passed(trial.results[guard.players]) for guard in self.goals.guards)
            return _seems_to_do(trial) and not harmful

        below = self._worth_having(pick) if pick else math.inf
        close = [t for t in self.trials.played if t.size < below and not self._open_counts(t) and seems_to(t)]
        return min(close, key=lambda trial: trial.size, default=None)

    def _wins_overtime(self, pick: Trial | None) -> bool:
        """Whether more than a full run shows that the close call is clear after all."""
        trial = self.close_call(pick)
        if trial:
            with suppress(OutOfGames):
                self._race(trial, OVERTIME)
        return bool(trial and self.goals.standing(trial) == "clear")

    def _start_will_do(self) -> bool:
        start, probes = self.trials[self.space.start], len(self.space.probes(2)) + 1
        affordable = int(self.trials.limit * _PROBING / probes / len(self.trials.counts))
        self._first = max(1, min(self._first, affordable))
        if not self.trials.play([start.point], self._first):
            return False
        while self.goals.is_blurred(start) and 2 * self._first <= min(affordable, self.goals.games // 4):
            self._first *= 2
            self.trials.play([start.point], self._first)
        while self.goals.standing(start) != "missed" and self._open_counts(start):
            self._race(start)
        # The designer's own design needs no room to spare.
        return all(result.met for result in start.results.values())

    def _open_counts(self, trial: Trial, runs: int = 1) -> list[int]:
        """The player counts at which more games could change a design's standing."""
        if self.goals.standing(trial) == "missed":
            return []
        return [
            players
            for players in self.trials.counts
            if trial.games(players) < runs * self.goals.games
            and (not trial.results or self.goals.standing_at(trial, players) != "clear")
        ]

    def _race(self, trial: Trial, runs: int = 1) -> None:
        """Double a design's games once, and again for as long as it looks as if it meets the targets."""
        while counts := self._open_counts(trial, runs):
            # The count with the fewest games goes first: it is the cheapest place to find a miss.
            fewest = min(map(trial.games, counts))
            games = min(max(2 * fewest, self._first), runs * self.goals.games)
            self.trials.extend((trial, players, games) for players in counts if trial.games(players) == fewest)
            if self.goals.standing(trial) != "promising":
                return

    def _is_new_way(self, points: Points) -> NDArray[np.bool_]:
        """Which points do without at least a third of the keys of each design picked so far."""
        new = np.ones(len(points), bool)
        for pick in self._picks:
            dropped = (points == self.space.start)[:, self.space.moved(pick.point)]
            new &= dropped.sum(axis=1) >= max(dropped.shape[1] / 3, 1)
        return new

    def _candidates(self) -> list[Trial]:
        played = self.trials.played
        return list(compress(played, self._is_new_way(_points(played)))) if played else []

    def _smallest(self) -> Trial | None:
        clear = [trial for trial in self._candidates() if self.goals.standing(trial) == "clear"]
        return min(clear, key=lambda trial: trial.size, default=None)

    def _model(self) -> Model:
        played = self.trials.played
        return Model(self.space, _points(played), self.goals.readings(played))

    def _likely_figures(self, trials: Sequence[Trial], model: Model) -> Floats:
        """The model's figures, which draw on every design's games, as far as each design's own games allow."""
        read = self.goals.readings(trials)
        return np.clip(model.means(_points(trials)), read.values - 2 * read.errors, read.values + 2 * read.errors)

    def _regrets(self, trials: Sequence[Trial], model: Model) -> Floats:
        """How far designs miss, with a little for their size. Doubt counts against them, so that luck does not win."""
        points = _points(trials)
        means = self._likely_figures(trials, model)
        doubt = np.minimum(model.deviations(points), self.goals.readings(trials).errors)
        misses = sum(self.goals.miss(means + sign * doubt) for sign in (-1.5, 0, 1.5)) / 3
        return np.asarray(misses + _PRICE_OF_A_CHANGE * self.space.sizes(points))

    def _seek(self, patience: int) -> None:
        """Play proposals until one is clear, or they stop getting nearer."""
        least, idle = math.inf, 0
        for turn in count():
            if self._smallest():
                return
            if candidates := self._candidates():
                model = self._model()
                regrets = self._regrets(candidates, model)
                least, idle = (regrets.min(), 0) if regrets.min() < 0.95 * least - 0.01 else (least, idle + 1)
                proposed = self._propose(model, candidates[int(regrets.argmin())])
            else:
                proposed, idle = [], idle + 1
            if idle >= patience or (self._picks and not proposed):
                return
            for point in proposed:
                if not self._smallest():
                    self._race(self.trials[point])
            if turn >= _MODEL_ALONE and not self._picks and not self._smallest():
                self._widen(idle)

    def _widen(self, idle: int) -> None:
        """The model is not getting there. Ask Optuna, and now and then look at each key more closely."""
        played, losses = self.trials.played, dict.fromkeys(self.trials.all, 1e3)
        if played:
            misses = self.goals.miss(self.goals.readings(played).values)
            losses |= {trial.point: float(miss) for trial, miss in zip(played, misses, strict=True)}
        self.trials.play(explore(self.space, losses, 2 + 2 * idle, self._rng), self._first)
        if idle in (3, 6):
            probes = self.space.probes(2 + idle // 2)
            cost = 2 * self._first * len(probes) * len(self.trials.counts)
            if cost <= _PROBING * (self.trials.limit - self.trials.spent):
                self._first = min(2 * self._first, self.goals.games)
                self.trials.play(probes, self._first)

    def _propose(self, model: Model, centre: Trial, below: float = math.inf) -> list[Point]:
        """Designs likely to meet the targets, with a size under `below`, each with other keys than the one before."""
        self.goals.aim_inside(centre)
        sketch = model.sketch(centre.point)

        def losses(points: Points) -> list[Floats]:
            sizes, shortfalls = self.space.sizes(points), self.goals.shortfalls(sketch(points))
            barred = 1e9 * (~self._is_new_way(points) | (sizes >= below))
            far = np.linalg.norm(shortfalls, axis=1)
            # From fewest changes first to nearest first. The last also makes for the middle of the ranges.
            safest = -self.goals.log_chance(sketch(points), 0.3 * self.goals.widths[None])
            return [barred + sizes + loss for loss in (3 * far, 30 * far, 10 * safest)]

        found = climb(self.space, [self.space.start, centre.point], losses, self._rng)
        pool = dict.fromkeys([*found, *(trial.point for trial in self.trials.played)])
        points = np.array([p for p in pool if p not in self.trials.all or self._open_counts(self.trials[p])], int)
        if len(points):
            points = points[self._is_new_way(points) & (self.space.sizes(points) < below)]
        if not len(points):
            return []
        means, sizes = model.means(points), self.space.sizes(points)
        chances = self.goals.log_chance(means, model.deviations(points))
        if below < math.inf:
            worth = np.where(chances > math.log(0.05), chances + np.log(below - sizes), -np.inf)
        else:
            worth = np.where((chances > math.log(0.02)) | (not self._picks), chances - sizes / 2, -np.inf)
        chosen: dict[tuple[int, ...], Point] = {}
        for index in np.argsort(-worth, kind="stable"):
            if len(chosen) < _BATCH and worth[index] > -np.inf:
                point = tuple(points[index].tolist())
                chosen.setdefault(tuple(self.space.moved(point)), point)
        proposed = list(chosen.values())
        if below == math.inf and not self._picks and chances.max() < math.log(0.05):
            # Perhaps nothing meets the targets, and then the nearest design is what is wanted.
            proposed.append(tuple(points[np.argmin(self.goals.miss(means) + _PRICE_OF_A_CHANGE * sizes)].tolist()))
        return list(dict.fromkeys(proposed))

    def _shrink(self) -> None:
        """Look for smaller designs that are clear, first by the model."""
        idle = 0
        while (best := self._smallest()) and idle < (_PATIENCE_TO_SHRINK if not self._picks else 1):
            proposed = self._propose(self._model(), best, self._worth_having(best))
            for point in proposed:
                if self.space.size(point) < (self._smallest() or best).size:
                    self._race(self.trials[point])
            idle = 0 if self._smallest() is not best else idle + 1 if proposed else _PATIENCE_TO_SHRINK
        self._go_back()

    def _go_back(self) -> None:
        """Undo each change as far as the design stays clear. This trusts only games, not the model."""
        while best := self._smallest():
            for point in self.space.ways_back(best.point):
                trial = self.trials[point]
                self._race(trial)
                while not self._picks and self._open_counts(trial):
                    self._race(trial)
                if self._smallest() is not best:
                    break
            else:
                return

    def _worth_having(self, best: Trial) -> float:
        """The size under which a design is smaller by enough to spend games on."""
        distance = best.size - len(self.space.moved(best.point))
        return best.size - max(0.03 * distance, 1e-9)

    def _nearest(self) -> list[Trial]:
        """The design that misses least, and for each target that it misses, one that does better there."""
        with suppress(OutOfGames):
            while undone := [point for trial in self._trade_offs() for point in self._untried_without_one(trial)]:
                self.trials.play(undone, self._first)
        return self._trade_offs()

    def _untried_without_one(self, trial: Trial) -> list[Point]:
        keys = len(self.space.moved(trial.point))
        back = self.space.ways_back(trial.point)
        return [point for point in back if len(self.space.moved(point)) < keys and point not in self.trials.all]

    def _trade_offs(self) -> list[Trial]:
        played, model = self.trials.played, self._model()
        regrets, points = self._regrets(played, model), _points(played)
        shortfalls = self.goals.shortfalls(self._likely_figures(played, model))
        chosen = [int(regrets.argmin())]
        for target in np.argsort(-shortfalls[chosen[0]], kind="stable"):
            own = np.log1p(shortfalls[:, target])
            index = int(np.argmin(10 * (own + _PRICE_OF_A_CHANGE * self.space.sizes(points)) + regrets))
            if index not in chosen and own[index] < own[chosen].min() - 0.05:
                chosen.append(index)
        return [played[index] for index in chosen[: 1 + ALTERNATIVES]]

    def _settle(self) -> None:
        """Play the leaders, and the best with each change undone, until the same design leads on enough games."""
        games = self._first
        while not self._smallest():
            played = self.trials.played
            leaders = [played[index] for index in np.argsort(self._regrets(played, self._model()), kind="stable")[:3]]
            best = leaders[0]
            if undone := self._untried_without_one(best):
                self.trials.play(undone, self._first)
            elif self._open_counts(best):
                self._race(best)
            elif games < min(16 * self._first, self.goals.games):
                games = min(2 * games, self.goals.games)
                self.trials.play([trial.point for trial in leaders], games)
            else:
                self._wins_overtime(None)
                return


def _seems_to_do(trial: Trial) -> bool:
    verdicts = [verdict for result in trial.results.values() for verdict in result.verdicts]
    return all(v.estimate and v.bounds[0] <= v.estimate.value <= v.bounds[1] for v in verdicts)


def _points(trials: Sequence[Trial]) -> Points:
    return np.array([trial.point for trial in trials])
