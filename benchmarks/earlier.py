"""The two main games beside themselves at the last commit before cards were played from words.

python benchmarks/earlier.py [START_OF_A_ROW'S_NAME]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from side_by_side import BARE_RACE, heading, one_core, report

from tabletune.analysis import load_study, run

BEFORE_WORDS = "ea50523"
PACKAGES = ("configs", "sim", "analysis", "reports", "cli")
# Many short runs, so that both sides of each pair meet the machine in the same mood.
REPEATS = 101


def serve() -> None:
    """For each line, play a whole `run`, and print its games for a second of processor time."""
    for line in sys.stdin:
        name, settings, games = json.loads(line)
        study = load_study(name, settings)
        started = time.process_time()
        run(study, games=games, jobs=1).to_json()
        print(games / (time.process_time() - started), flush=True)


@contextmanager
def player(path: str) -> Iterator[Any]:
    """Another process, which looks for `tabletune` on this path first."""
    command, environment = [sys.executable, __file__, "--serve"], os.environ | {"PYTHONPATH": path}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, text=True
    ) as process:

        def games_a_second(*request: object) -> float:
            assert process.stdin and process.stdout
            print(json.dumps(request), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield games_a_second


def check_out(commit: str, folder: Path) -> None:
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", commit, *PACKAGES], cwd=Path(__file__).parents[1])
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)


def beside(commit: str, only: str = "") -> None:
    rows = {
        "The race with its deck": ("0.9", "shapes-and-colors", {}, 25_000),
        "The race without cards": ("", "shapes-and-colors", BARE_RACE, 150_000),
        "The maze": ("0.9", "stacking-maze", {}, 2_000),
    }
    with tempfile.TemporaryDirectory() as folder, one_core(), player("") as now, player(folder) as then:
        check_out(commit, Path(folder) / "tabletune")
        heading(f"Games a second, beside commit {commit}")
        for name, (goal, *request) in rows.items():
            if name.startswith(only):
                report(name, partial(now, *request), partial(then, *request), goal, REPEATS)


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        serve()
    else:
        beside(BEFORE_WORDS, *sys.argv[1:])
