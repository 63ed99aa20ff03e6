"""Measure two things in turn, several times, so that a machine's changing pace cancels out of their ratio."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import median

from tabletune.analysis import Study, run
from tabletune.configs import SHEETS

Measure = Callable[[], float]

REPEATS = 7
BOARD = SHEETS / "board.csv"
BARE_RACE = {"rules.cards": False, "bots": ["farthest"], "board.file": str(BOARD)}
_FOLDER = tempfile.TemporaryDirectory()


def heading(title: str) -> None:
    print(f"\n| {title} | Ours | Beside | Ratio (lowest to highest) | Goal |\n|---|---|---|---|---|", flush=True)


def report(name: str, ours: Measure, beside: Measure, goal: str, repeats: int = REPEATS) -> None:
    """Print a row of medians. The pair is first run once to warm up."""
    row(name, [(ours(), beside()) for _ in range(1 + repeats)][1:], goal)


def row(name: str, pairs: Sequence[tuple[float, float]], goal: str) -> None:
    ratios = [a / b for a, b in pairs]
    a, b = (figure(median(side)) for side in zip(*pairs, strict=True))
    spread = f"{figure(median(ratios))} ({figure(min(ratios))} to {figure(max(ratios))})"
    print(f"| {name} | {a} | {b} | {spread} | {goal} |", flush=True)


def figure(value: float) -> str:
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def importing_numba() -> float:
    return seconds(lambda: subprocess.run([sys.executable, "-c", "import numba"], check=True))


def games_a_second(study: Study, games: int, jobs: int = 1, jit: bool = True) -> Measure:
    """Of a whole `run`, with all its statistics."""
    return lambda: games / seconds(lambda: run(study, games=games, jobs=jobs, jit=jit).to_json())


@contextmanager
def one_core() -> Iterator[None]:
    """For this process and those that it starts, where the system allows it."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    usual = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(usual)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, usual)


@cache
def _race_program() -> Path:
    program = Path(_FOLDER.name) / "race"
    subprocess.run(["cc", "-O3", "-march=native", Path(__file__).with_name("race.c"), "-o", program], check=True)
    return program


def race_in_c(processes: int = 1, games: int = 1_500_000) -> float:
    """Games a second with four players, by the clock on the wall."""
    command = [_race_program(), BOARD, "4", "nearest", "1", "1", str(games)]

    def play() -> None:
        for process in [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(processes)]:
            json.loads(process.communicate()[0])

    return processes * games / seconds(play)
