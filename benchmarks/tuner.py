"""How many games do the tuner and random search need to find a design that truly meets a study's targets?

    python benchmarks/tuner.py [STUDY]

Without a study, it takes tune-deck with two targets tightened, so that few designs meet them.

The tuner's budget doubles until 9 of 10 seeds succeed. A success is a pick whose figures, on many other games, lie in
every range. Random search then gets multiples of that budget, with each number of games a design in turn. The tuner's
budget pays for its final checks too; random search makes none. Only games are counted, so any machine will do.
"""

import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice

import numpy as np

from tabletune.analysis import Study, load_study, run, tune
from tabletune.analysis.runner.runner import Runner
from tabletune.analysis.study.knobs import read_knobs
from tabletune.analysis.tuning.goals import Goals
from tabletune.analysis.tuning.space import Point, Space
from tabletune.analysis.tuning.trials import Trial, Trials

TIGHTER = {"targets.minutes.p50": [30, 38], "targets.counters.bumps": [4, 5]}
SEEDS, NEEDED = range(1, 11), 9
FIRST_BUDGET, LAST_BUDGET = 8_000, 2_000_000
GAMES_A_DESIGN = (125, 250, 500, 1000, 2000, 4000, 8000)
MOST_DESIGNS = 1500
MULTIPLES = (5, 2, 1)  # of the tuner's budget, for random search
TRUTH = (4_000, 16_000, 64_000)  # games, until a pick's verdict is plain


class Judge:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.succeeds = cache(self._succeeds)

    def _succeeds(self, settings: tuple) -> bool:
        for games in TRUTH:
            result = run(self.study.set(dict(settings)), games=games, seed=0, jobs=1)
            if result.met or result.missed:
                break
        return all(v.estimate and v.wanted[0] <= v.estimate.value <= v.wanted[1] for v in result.verdicts)


class RandomSearch:
    """One seed's endless list of designs, each key drawn evenly from its values. All play the same games."""

    def __init__(self, runner: Runner, study: Study) -> None:
        self.space = Space(study, read_knobs(study, study.section("tune")))
        self.counts = study.targets.counts(study.players)
        self.trials, self.goals = Trials(runner, self.space, self.counts, 10**12), Goals(study, study.games)
        self.ranks: dict[tuple[Point, int], tuple[float, float]] = {}

    def designs(self) -> Iterator[Point]:
        rng = np.random.default_rng(self.space.study.seed)
        while True:
            point = self.space.balanced(tuple(int(rng.integers(len(knob.values))) for knob in self.space.knobs))
            if self.space.fits(np.array([point]))[0]:
                yield point

    def pick(self, budget: int, games: int) -> tuple:
        points = list(islice(self.designs(), budget // (games * len(self.counts))))
        for point in dict.fromkeys(point for point in points if (point, games) not in self.ranks):
            if self.trials[point].games(self.counts[0]) > games:
                del self.trials.all[point]  # fewer games are built on, to save time, but more would be a gift
            played = self.trials.play([point], games)
            self.ranks[point, games] = self.rank(played[0]) if played else (np.inf, np.inf)
        return tuple(self.space.settings(min(points, key=lambda point: self.ranks[point, games])).items())

    def rank(self, trial: Trial) -> tuple[float, float]:
        """The least miss, and among designs that miss nothing, the one furthest from any end of a range."""
        read = self.goals.readings([trial])
        low, high = np.array([gauge.ends for gauge in self.goals.gauges]).T
        room = np.minimum(read.values - low, high - read.values) / np.maximum(read.errors, 1e-9)
        return float(self.goals.miss(read.values)[0]), -float(np.min(room))


def trial_of_seeds(succeeds: Callable[[int], bool]) -> tuple[bool, str]:
    """Whether enough seeds succeed, and the tally. It stops once they cannot."""
    wins = 0
    for tried, seed in enumerate(SEEDS, 1):
        wins += succeeds(seed)
        if tried - wins > len(SEEDS) - NEEDED:
            break
    return wins >= NEEDED, f"{wins} of {tried}"


def tuner_needs(study: Study, judge: Judge) -> int:
    budget = FIRST_BUDGET

    def succeeds(seed: int) -> bool:
        return judge.succeeds(tuple(tune(study, seed=seed, budget=budget, jobs=1).best.set.items()))

    while budget <= LAST_BUDGET:
        enough, tally = trial_of_seeds(succeeds)
        print(f"tuner   {budget:>9,} games: {tally} seeds", flush=True)
        if enough:
            return budget
        budget *= 2
    sys.exit("The tuner did not succeed often enough with any budget.")


def random_is_enough(searches: dict[int, RandomSearch], judge: Judge, budget: int) -> bool:
    def succeeds(games: int, seed: int) -> bool:
        return judge.succeeds(searches[seed].pick(budget, games))

    for games in GAMES_A_DESIGN:
        if 2 <= budget // (games * len(searches[SEEDS[0]].counts)) <= MOST_DESIGNS:
            enough, tally = trial_of_seeds(partial(succeeds, games))
            print(f"random  {budget:>9,} games: {tally} seeds, at {games:,} games a design", flush=True)
            if enough:
                return True
    return False


def main() -> None:
    study = load_study(sys.argv[1]) if sys.argv[1:] else load_study("tune-deck", TIGHTER)
    print(f"{study.name}: {len(study.section('tune'))} keys")
    judge = Judge(study)
    ours = tuner_needs(study, judge)
    with Runner(jobs=1) as runner:
        searches = {seed: RandomSearch(runner, study.set({"seed": seed})) for seed in SEEDS}
        for times in MULTIPLES:
            enough = random_is_enough(searches, judge, times * ours)
            print(
                f"With {times} times the tuner's {ours:,} games, random search does {'as well' if enough else 'worse'}."
            )
            if not enough:
                break


if __name__ == "__main__":
    main()
