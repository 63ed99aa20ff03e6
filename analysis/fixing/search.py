"""Find the smallest change that mends a fault: probe each lever, and follow the likeliest to where they are enough."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from .bench import Bench
from .faults import FAR, Fault, Reading
from .harm import MISSED_TARGET, harm_of
from .levers import Changes, Lever

_MOST_FOLLOWED = 4
# A probe must go this part of the way to be followed, and a near miss this part to get a second change.
_PROMISING, _NEAR = 0.08, 0.3
_LEFT_IF_NEAR = 1 / 3
# Probes may take this part of the games that are left, and get no fewer than this part of those that they need.
_FOR_PROBES, _THINNEST = 0.5, 0.25
_STEPS_OF_A_SEARCH = 6
# A key that the study sets is one that its designer is trying out, so changing it counts for less.
_SET_BY_THE_STUDY = 0.6


@dataclass(frozen=True)
class Trial:
    lever: Lever
    step: int
    reading: Reading
    first: "Trial | None" = None  # a change that was not enough alone

    @property
    def changes(self) -> Changes:
        return (self.first.changes if self.first else {}) | self.lever.changes(self.step)

    @property
    def size(self) -> float:
        return (self.first.size if self.first else 0) + self.lever.size(self.step)


def _after_a_first(reading: Reading, first: Trial | None) -> Reading:
    """Where a first change went too far, a second is to come back, and so goes too far if it undoes that."""
    return replace(reading, past=not reading.past and reading.miss > 0) if first and first.reading.past else reading


@dataclass
class Search:
    bench: Bench
    fault: Fault
    trials: list[Trial] = field(default_factory=list)
    failed: list[Trial] = field(default_factory=list)  # on fresh games
    _skipped: set[str] = field(default_factory=set)

    @property
    def untried(self) -> int:
        """The keys for which no games were left."""
        return len(self._skipped - self.tried.keys())

    @property
    def tried(self) -> dict[str, list[object]]:
        """The values of each key that were played."""
        values: dict[str, dict[object, None]] = {}
        for trial in self.trials:
            values.setdefault(trial.lever.keys[0], {})[trial.lever.values[trial.step]] = None
        return {key: list(its) for key, its in values.items()}

    @property
    def nearest(self) -> Trial | None:
        """The best of those that clearly help."""
        helpful = (trial for trial in self.trials if trial.reading.miss < (1 - _NEAR) * self.fault.miss)
        helpful = (trial for trial in helpful if not self._is_ruinous(trial))
        return min(helpful, key=lambda trial: (trial.reading.miss, trial.size), default=None)

    @property
    def is_near(self) -> bool:
        """Whether one value falls a little short, or a little over, and another errs the other way."""
        if (nearest := self.nearest) is None or nearest.reading.miss >= _LEFT_IF_NEAR * self.fault.miss:
            return False
        return any(one.lever == nearest.lever and one.reading.past != nearest.reading.past for one in self.trials)

    def run(self) -> list[Trial]:
        """The changes that seem to mend it, one for each lever, the best first."""
        found: list[Trial] = []
        every: list[Lever] = []
        for levers in self.fault.levers():
            every += levers
            if not any(self._is_clean(trial) for trial in found):
                found += self._among(levers)
            if not found and self.is_near and self.fault.is_blurred:
                return []
        if not found and (first := self._best_start()):
            found = self._among([lever for lever in every if lever.keys != first.lever.keys], first)
        return sorted(found, key=lambda trial: (trial.reading.miss > 0, self._cost(trial)))

    def after(self, trial: Trial, fresh: Reading) -> Trial | None:
        """What to try once fresh games have failed a change: a little more of it, or less if it went too far."""
        self.trials = [other for other in self.trials if other.changes != trial.changes]
        fresh = _after_a_first(fresh, trial.first)
        self.trials.append(replace(trial, reading=fresh))
        self.failed.append(self.trials[-1])
        same = [other for other in self.failed if other.lever == trial.lever]
        short = max((other.step for other in same if not other.reading.past), default=-1)
        same += [other for other in self.trials if other.lever == trial.lever and other.reading.miss >= FAR]
        past = min((other.step for other in same if other.reading.past), default=len(trial.lever.values))
        stride = 1 if fresh.passes else 1 + trial.step // 4
        middle = (short + past) // 2
        step = max(trial.step - stride, middle) if fresh.past else min(trial.step + stride, middle)
        return replace(trial, step=step) if short < step < past else None

    def _cost(self, trial: Trial) -> float:
        is_own = trial.lever.keys[0] in self.bench.headline.study.given
        return trial.size * (_SET_BY_THE_STUDY if is_own else 1) + self._harm(trial)

    def _is_clean(self, trial: Trial) -> bool:
        """Where each trial takes training, any that is enough ends the search."""
        return trial.reading.miss == 0 and (bool(self.fault.practice) or self._harm(trial) < MISSED_TARGET)

    def _best_start(self) -> Trial | None:
        near = [trial for trial in self.trials if trial.reading.miss < (1 - _NEAR) * self.fault.miss]
        near = [trial for trial in near if not self._is_ruinous(trial)]
        return min(near, key=lambda t: t.reading.miss / self.fault.miss + self._harm(t), default=None)

    def _try(self, lever: Lever, step: int, games: int, first: Trial | None) -> Trial | None:
        changes, practice = (first.changes if first else {}) | lever.changes(step), self.fault.practice
        design = self.bench.design(changes, "screening", practice, alone=practice > 0, sketch=True)
        reading = self.fault.read(self.bench, design, min(games, self.bench.headline.games)) if design else None
        if reading is None:
            return None
        self.trials.append(Trial(lever, step, _after_a_first(reading, first), first))
        return self.trials[-1]

    def _among(self, levers: Sequence[Lever], first: Trial | None = None) -> list[Trial]:
        if not levers:
            return []
        needed, start = self.fault.games, first.reading.miss if first else self.fault.miss
        stop = self.bench.left * (1 - _FOR_PROBES)
        rough = self.fault.probe_games
        games = int(min(rough, max(_THINNEST * rough, self.bench.left * _FOR_PROBES / len(levers))))
        probes = []
        for index, lever in enumerate(levers):
            if self.bench.left <= max(stop, 0) and (index or self.trials):
                self._skipped |= {lever.keys[0] for lever in levers[index:]}
                break
            # A key's rules may refuse a large step, and allow a small one.
            tries = (self._try(lever, step, games, first) for step in dict.fromkeys([lever.probe, 0]))
            if probe := next(filter(None, tries), None):
                probes.append(probe)
        promising = [probe for probe in probes if self._progress(probe, start) > _PROMISING]
        ranked = sorted(promising, key=lambda probe: self._likely_cost(probe, start))
        # A fault may be too large for any probe to move it, as with a card that nobody can afford.
        few, given = len(levers) <= 2 * _MOST_FOLLOWED, self.bench.headline.study.given
        unmoved = (probe for probe in probes if 0 <= self._progress(probe, start) <= _PROMISING)
        ranked += [probe for probe in unmoved if few or probe.lever.keys[0] in given]
        found: list[Trial] = []
        for probe in ranked[:_MOST_FOLLOWED]:
            games = int(min(2 * needed, max(_THINNEST * needed, self.bench.left / 2 / _STEPS_OF_A_SEARCH)))
            best = min((self._cost(trial) for trial in found if not trial.reading.miss), default=math.inf)
            is_beaten = not probe.reading.past and probe.reading.miss and self._cost(probe) >= best
            if (self.bench.left > 0 or not found) and not is_beaten and (enough := self._follow(probe, games)):
                found.append(enough)
        return found

    def _progress(self, probe: Trial, start: float) -> float:
        """The part of the way that it goes. One that overshoots has gone all of it."""
        return 1 if probe.reading.past or not start else 1 - probe.reading.miss / start

    def _likely_cost(self, probe: Trial, start: float) -> float:
        progress = self._progress(probe, start)
        if len(probe.lever.values) == 1 and (not probe.reading.passes or self._is_ruinous(probe)):
            return math.inf
        # Less of a change that overshoots will do less harm too.
        harm = self._harm(probe) * (0.3 if probe.reading.past else 1)
        return (probe.lever.size(probe.step) + harm) / progress

    def _follow(self, probe: Trial, games: int) -> Trial | None:
        """The first step of a lever that is enough, by doubling and then halving. Or else one that only just passes."""
        lever, seen = probe.lever, []
        short, enough = -1, len(lever.values)
        step = probe.step
        while enough - short > 1:
            reuse = step == probe.step and probe.reading.result.games >= games / 2
            trial = probe if reuse else self._try(lever, step, games, probe.first)
            if trial is None or trial.reading.past or not trial.reading.miss or self._is_ruinous(trial):
                enough = step
            else:
                short = step
            seen += [trial] if trial else []
            step = min(2 * short + 1, enough - 1) if enough == len(lever.values) else (short + enough) // 2
            step = max(step, short + 1)
        passing = (trial for trial in seen if trial.reading.passes and not self._is_ruinous(trial))
        return min(passing, key=lambda trial: (trial.reading.miss, trial.step), default=None)

    def _harm(self, trial: Trial) -> float:
        result = trial.reading.result
        return harm_of(self.bench.headline.by_count[result.study.players], result, self.fault.metrics)

    def _is_ruinous(self, trial: Trial) -> bool:
        """A cure that is worse than the fault is none."""
        return self._harm(trial) > self.fault.most_harm(trial.lever)
