"""What a designer waits for: an edit to a game in Python, a first report, and a standard one.

python benchmarks/waits.py [edit] [first] [standard]
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from earlier import check_out
from side_by_side import heading, importing_numba, report, row, seconds

from tabletune.analysis.commands.init import init

RELEASED = "c347fe4"
COMMAND = [sys.executable, "-m", "tabletune.cli"]


def after_an_edit(folder: Path, command: str, answer: str) -> float:
    """Until it prints a line that fits `answer`."""
    game = folder / "game.py"
    text = game.read_text(encoding="utf-8")
    edited, edits = re.subn(r"def apply\(.*\n", rf"\g<0>    assert action != -{time.time_ns()}\n", text)
    assert edits == 1
    game.write_text(edited, encoding="utf-8")
    started = time.perf_counter()
    words = [*COMMAND, command, str(folder)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as process:
        assert any(re.search(answer, line) for line in process.stdout or ())
        process.kill()
    return time.perf_counter() - started


def edit(work: Path) -> None:
    init("custom", work / "game")
    heading("Seconds after an edit to a game in Python, beside `import numba`")
    for name, command, answer in (
        ("`check`'s first answer", "check", "pass(es)? in plain Python"),
        ("A replay", "replay", "after"),
    ):
        report(name, partial(after_an_edit, work / "game", command, answer), importing_numba, "5", repeats=5)


def a_report(work: Path, words: list[str], path: str = "") -> float:
    with tempfile.TemporaryDirectory(dir=work) as folder:
        environment = os.environ | {"PYTHONPATH": path, "TABLETUNE_CACHE": f"{folder}/cache"}
        command = [*COMMAND, "report", *words, "--out", f"{folder}/out"]
        return seconds(lambda: subprocess.run(command, env=environment, capture_output=True, check=True))


def first(work: Path) -> None:
    (work / "then").mkdir()
    check_out(RELEASED, work / "then" / "tabletune")
    words = ["shapes-and-colors", "stacking-maze", "--effort", "quick"]
    pairs = [(a_report(work, words), a_report(work, words, str(work / "then"))) for _ in range(3)]
    heading(f"Seconds on an empty cache, beside commit {RELEASED}")
    row("`make report`", pairs, "0.5")


def standard(work: Path) -> None:
    print(f"\nA standard report on `deck-builder`, on an empty cache: {a_report(work, ['deck-builder']):.0f} seconds.")


if __name__ == "__main__":
    for part in (edit, first, standard):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as name:
                part(Path(name))
