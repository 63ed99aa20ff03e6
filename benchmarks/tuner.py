"""How many games do the tuner and random search need to find a design that truly meets a study's targets?

    python benchmarks/tuner.py [STUDY]

Both get budgets that double, until 9 of 10 seeds succeed. A success is a pick whose figures, on many other games, lie
in every range. Random search is tried with each number of games a design, and its best one counts. The tuner's count
includes the games of its final checks; random search makes none. Only games are counted, so any machine will do.
"""

import sys
from collections.abc import Iterator
from functools import cache
from itertools import count, islice

import numpy as np

from tabletune.analysis import Study, load_study, run, tune
from tabletune.analysis.tuning.goals import Goals
from tabletune.analysis.tuning.knobs import read_knobs
from tabletune.analysis.tuning.space import Point, Space
from tabletune.analysis.tuning.trials import Trial, Trials
from tabletune.analysis.work.lab import Lab

SEEDS, NEEDED = range(1, 11), 9
FIRST_BUDGET = 2_000
GAMES_A_DESIGN = (62, 125, 250, 500, 1000, 2000, 4000)
FURTHEST = 16  # random search is given up at this many times the tuner's budget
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

    def __init__(self, lab: Lab, study: Study) -> None:
        self.space = Space(study, read_knobs(study, study.section("tune")))
        self.counts = study.targets.counts(study.players)
        self.trials, self.goals = Trials(lab, self.space, self.counts, 10**12), Goals(study, study.games)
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
            # Games already played are built on, which saves the benchmark time and changes no count.
            for fewer in (n for n in GAMES_A_DESIGN if n <= games and (point, n) not in self.ranks):
                played = self.trials.play([point], fewer)
                self.ranks[point, fewer] = self.rank(played[0]) if played else (np.inf, np.inf)
        return tuple(self.space.settings(min(points, key=lambda point: self.ranks[point, games])).items())

    def rank(self, trial: Trial) -> tuple[float, float]:
        """The least miss, and among designs that miss nothing, the one furthest from any end of a range."""
        read = self.goals.readings([trial])
        low, high = np.array([gauge.ends for gauge in self.goals.gauges]).T
        room = np.minimum(read.values - low, high - read.values) / np.maximum(read.errors, 1e-9)
        return float(self.goals.miss(read.values)[0]), -float(np.min(room))


def tuner_needs(study: Study, judge: Judge) -> int:
    for doublings in count():
        budget, wins, played = FIRST_BUDGET * 2**doublings * len(study.targets.counts(study.players)), 0, []
        for seed in SEEDS:
            tuning = tune(study, seed=seed, budget=budget, jobs=1)
            wins += judge.succeeds(tuple(tuning.best.set.items()))
            played.append((tuning.effort.games, len(tuning.best.changes)))
            if len(played) - wins > len(SEEDS) - NEEDED:
                break
        games, changes = np.mean(played, axis=0)
        said = f"{wins} of {len(played)} seeds, {games:,.0f} games and {changes:.1f} changes on average"
        print(f"tuner   {budget:>9,} games: {said}", flush=True)
        if wins >= NEEDED:
            return budget
    raise AssertionError


def random_needs(study: Study, judge: Judge, first: int) -> int | None:
    with Lab(jobs=1) as lab:
        searches = [RandomSearch(lab, study.set({"seed": seed})) for seed in SEEDS]
        budget = first // 4
        while budget <= FURTHEST * first:
            sizes = [games for games in GAMES_A_DESIGN if 4 <= budget // (games * len(searches[0].counts)) <= 1000]
            wins = {n: sum(judge.succeeds(search.pick(budget, n)) for search in searches) for n in sizes}
            said = ", ".join(f"{won} at {games}" for games, won in wins.items())
            print(f"random  {budget:>9,} games: of {len(SEEDS)} seeds, {said} games a design", flush=True)
            if max(wins.values(), default=0) >= NEEDED:
                return budget
            budget *= 2
    return None


def main() -> None:
    study = load_study(sys.argv[1] if sys.argv[1:] else "tune-deck")
    print(f"{study.name}: {len(study.section('tune'))} keys")
    judge = Judge(study)
    ours = tuner_needs(study, judge)
    theirs = random_needs(study, judge, ours)
    print(f"Random search needs {theirs / ours:g} times" if theirs else f"Random search needs over {FURTHEST} times", "the games.")


if __name__ == "__main__":
    main()
