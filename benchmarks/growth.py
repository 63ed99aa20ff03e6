"""How time and memory grow with the job, what a first compile takes, and what a cluster adds to each chunk.

python benchmarks/growth.py
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from side_by_side import BARE_RACE, BOARD, Measure, figure, heading, one_core, report, seconds

from tabletune.analysis import Study, load_study, run, sweep
from tabletune.configs import SHEETS


def nanoseconds_a_turn(play: Callable[[], int]) -> Measure:
    def measure() -> float:
        turns: list[int] = []
        return 1e9 * seconds(lambda: turns.append(play())) / turns[0]

    return measure


def of_run(study: Study, games: int) -> Measure:
    return nanoseconds_a_turn(lambda: run(study, games=games, jobs=1).turns_played)


def of_sweep(study: Study, points: int) -> Measure:
    def play() -> int:
        table = sweep(study, {"board.seed": f"1..{points}"}, games=10_000, jobs=1).table
        return int((table["turns.mean"] * table["games"]).sum())

    return nanoseconds_a_turn(play)


def ten_of_each(sheet: str, folder: Path) -> str:
    """The sheet with every row under ten names."""
    header, *rows = (SHEETS / sheet).read_text(encoding="utf-8").splitlines()
    (folder / sheet).write_text(
        "\n".join([header, *(f"{copy} {row}" for copy in "ABCDEFGHIJ" for row in rows)]), encoding="utf-8"
    )
    return str(folder / sheet)


def tenfold(folder: Path) -> dict[str, list[str]]:
    """Returns the larger jobs as commands."""
    race, maze = load_study("shapes-and-colors"), load_study("stacking-maze")
    deck, shop = ten_of_each("deck.csv", folder), ten_of_each("shop.csv", folder)
    row = partial(report, goal="about 1", repeats=3)
    heading("Nanoseconds a turn at ten times the")
    row("Games", of_run(race, 500_000), of_run(race, 50_000))
    row("Tiles", of_run(race.set({"board.tiles": 1440}), 10_000), of_run(race, 100_000))
    no_cards = race.set({"rules.cards": False})
    row("Tiles, without cards", of_run(no_cards.set({"board.tiles": 1440}), 20_000), of_run(no_cards, 200_000))
    row("Kinds of card, and cards", of_run(race.set({"deck.file": deck}), 100_000), of_run(race, 100_000))
    row("Shop items", of_run(maze.set({"shop.file": shop}), 8_000), of_run(maze, 8_000))
    row("Sweep points", of_sweep(race, 50), of_sweep(race, 5))
    bare = [f"--set={key}={json.dumps(value)}" for key, value in (BARE_RACE | {"board.file": str(BOARD)}).items()]
    points = ["--vary=board.seed=1..10000", "--games=100", f"--out={folder / 'sweep'}"]
    return {
        "1,000,000 games without cards": ["run", "shapes-and-colors", *bare, "--games=1000000"],
        "100,000,000 games without cards": ["run", "shapes-and-colors", *bare, "--games=100000000"],
        "1,440 tiles": ["run", "shapes-and-colors", "--set=board.tiles=1440", "--games=100000"],
        "170 kinds of card": ["run", "shapes-and-colors", f"--set=deck.file={deck}", "--games=300000"],
        "150 shop items": ["run", "stacking-maze", f"--set=shop.file={shop}", "--games=30000"],
        "A sweep of 10,000 points, with its report": ["sweep", "shapes-and-colors", *points],
    }


def peak_megabytes(arguments: list[str]) -> float:
    # A process inherits its parent's peak, so a small one stands between.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = subprocess.check_output([sys.executable, "-c", measure, sys.executable, "-m", "tabletune.cli", *arguments])
    return int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def compile_seconds(game: str, folder: Path) -> float:
    command = [sys.executable, "-m", "tabletune.cli", "run", game, "--games=10", "--json", "--quiet"]
    printed = subprocess.check_output(command, env=os.environ | {"TABLETUNE_CACHE": str(folder / "cache")})
    return float(json.loads(printed)["timing"]["compile_seconds"])


def cluster_overheads() -> None:
    """CPU time of each process for a chunk of games, with workers on this machine's loopback."""
    import psutil
    from distributed import LocalCluster

    race, points = load_study("shapes-and-colors"), 400
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        workers = [psutil.Process(nanny.pid) for nanny in cluster.workers.values()]
        address = cluster.scheduler_address
        run(race, games=200_000, cluster=address)

        def spent() -> tuple[float, float]:
            return time.process_time(), sum(sum(worker.cpu_times()[:2]) for worker in workers)

        # With one game a point, each point is a chunk, and nearly all its time is overhead.
        before = spent()
        sweep(race, {"board.seed": f"1..{points}"}, games=1, cluster=address)
        here, there = (1000 * (now - then) / points for now, then in zip(spent(), before, strict=True))
    print(f"\nCPU time for a chunk on a cluster: client and scheduler {here:.1f} ms, worker {there:.1f} ms.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        with one_core():
            jobs = tenfold(Path(name))
        print("\n| Peak memory of | MB |\n|---|---|")
        for job, arguments in jobs.items():
            print(f"| {job} | {figure(peak_megabytes(arguments))} |", flush=True)
        print("\n| First compile of | Seconds |\n|---|---|")
        for game in ("shapes-and-colors", "stacking-maze"):
            print(f"| `{game}` | {figure(compile_seconds(game, Path(name)))} |", flush=True)
    cluster_overheads()
