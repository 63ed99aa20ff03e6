"""The learner beside the one in deck_builder.c, and how often a card's interval covers its worth.

python benchmarks/learner.py [speed] [coverage]
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean, median, stdev

from side_by_side import games_a_second, heading, one_core, row, seconds

from tabletune.analysis import Study, load_study, run
from tabletune.analysis.runner.retraining import retrained
from tabletune.analysis.runner.runner import Runner

FETE = Path(__file__).parents[1] / "tests" / "support" / "toys" / "fete"
SEEDS = 100


def _train(study: Study, jobs: int) -> Study:
    """With a seed that no cache has."""
    study = study.set({"bot.learner.seed": time.time_ns()})
    with Runner(jobs=jobs) as runner:
        runner.simulator(study)
    return study


def speed() -> None:
    study = load_study("deck-builder")
    _train(study.set({"bot.learner.games": 100}), 1)  # so that compiling is not counted
    training, playing, cores = [], [], []
    with tempfile.TemporaryDirectory() as work:
        program, source = Path(work) / "deck_builder", Path(__file__).with_name("deck_builder.c")
        subprocess.run(["cc", "-O3", "-march=native", "-ffast-math", source, "-o", program, "-lm"], check=True)
        for _ in range(3):
            with one_core():
                in_c = json.loads(subprocess.check_output([program, "learn", "200000", "1", "0.01"]))
                started = time.process_time()
                trained = _train(study, 1)
                alone = time.process_time() - started
                playing.append((games_a_second(trained, 20_000)(), in_c["played_per_second"]))
            training.append((alone, in_c["seconds"]))
            cores.append((alone, seconds(lambda: _train(study, 2))))
    heading("`deck-builder`, beside `deck_builder.c`")
    row("Seconds of training, on one core", training, "At most 5, and better 2.5")
    row("Games a second, once trained", playing, "0.4")
    row("Seconds of training on one core, beside two", cores, "1.7")
    print(f"\nThe process held {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB.")


def coverage() -> None:
    """Each seed trains other learners, and plays other games."""
    cards = ("whistle", "stilts")
    settings = {"bots": ["learner"], "bot.learner.games": 8000, "targets.worth.whistle": [-1, 1]}
    study = retrained(load_study(FETE, settings | {"targets.worth.stilts": [-1, 1]}))
    results = [run(study.set({"seed": seed, "bot.learner.seed": seed}), games=20_000) for seed in range(1, SEEDS + 1)]
    print(f"\n| Worth of | Mean | Covered, of {SEEDS} | Median half-width, in standard deviations |\n|---|---|---|---|")
    for card in cards:
        worths = [worth for result in results if (worth := result[f"worth.{card}"])]
        mean, spread = fmean(worth.value for worth in worths), stdev(worth.value for worth in worths)
        covered = sum(worth.low <= mean <= worth.high for worth in worths)
        width = median(worth.half_width for worth in worths) / spread
        print(f"| {card.title()} | {100 * mean:.1f} points | {covered} | {width:.2f} |")


if __name__ == "__main__":
    for part in (speed, coverage):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
