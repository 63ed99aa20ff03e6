"""A game in words beside the same game in C, and the wait after an edit.

python benchmarks/in_words.py
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from side_by_side import games_a_second, heading, one_core, report, seconds

from tabletune.analysis import load_study
from tabletune.analysis.commands.init import init


def in_c(program: Path, games: int = 200_000) -> float:
    command = [program, "duel", "Library:2", "Library:2", str(games)]
    return games / seconds(lambda: json.loads(subprocess.run(command, capture_output=True, check=True).stdout))


def after_an_edit(folder: Path) -> float:
    rules = folder / "rules.md"
    rules.write_text(rules.read_text(encoding="utf-8") + "\n> Edited.\n", encoding="utf-8")
    command = [sys.executable, "-m", "tabletune.cli", "run", folder, "--games", "2000", "--set", "bots=library"]
    return seconds(lambda: subprocess.run(command, capture_output=True, check=True))


def importing_numba() -> float:
    return seconds(lambda: subprocess.run([sys.executable, "-c", "import numba"], check=True))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        program, source = Path(work) / "deck_builder", Path(__file__).with_name("deck_builder.c")
        subprocess.run(["cc", "-O3", "-march=native", "-ffast-math", source, "-o", program, "-lm"], check=True)
        heading("Games a second, on one core")
        with one_core():
            ours = games_a_second(load_study("deck-builder", {"bots": ["library"]}), 15_000)
            report("`deck-builder`, beside `deck_builder.c`", ours, lambda: in_c(program), "0.15", repeats=5)
        heading("Seconds for a whole process, beside `import numba`")
        init("deck-builder", game := Path(work) / "game")
        report("2,000 games after an edit", lambda: after_an_edit(game), importing_numba, "2 seconds", repeats=5)
    print(f"\nThe largest process held {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB.")
