"""A game in words beside the same game in C, as it grows, and the wait after an edit.

python benchmarks/in_words.py
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from side_by_side import Measure, games_a_second, heading, importing_numba, one_core, report, seconds

from tabletune.analysis import load_study, run
from tabletune.analysis.commands.init import init


def in_c(program: Path, games: int = 200_000) -> float:
    command = [program, "duel", "Library:2", "Library:2", str(games)]
    return games / seconds(lambda: json.loads(subprocess.run(command, capture_output=True, check=True).stdout))


def after_an_edit(folder: Path) -> float:
    rules = folder / "rules.md"
    rules.write_text(rules.read_text(encoding="utf-8") + "\n> Edited.\n", encoding="utf-8")
    command = [sys.executable, "-m", "tabletune.cli", "run", folder, "--games", "2000", "--set", "bots=library"]
    return seconds(lambda: subprocess.run(command, capture_output=True, check=True))


def grown(folder: Path, cards: str = "", rules: str = "") -> Measure:
    """Nanoseconds for a decision, with more in its sheet or its rules that no bot buys and no game comes to."""
    init("deck-builder", folder)
    for name, more in (("cards.csv", cards), ("rules.md", rules)):
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(more)
    study = load_study(folder, {"bots": ["library"]})
    decisions = 15_000 * run(study, games=15_000, jobs=1).value("counters.decisions")
    return lambda: 1e9 * seconds(lambda: run(study, games=15_000, jobs=1)) / decisions


def tenfold(work: Path) -> None:
    def kinds(number: int, copies: int, cost: int = 3) -> str:
        return "".join(f"Extra {n},action,{cost + n % 4},{copies},,+{1 + n % 3} cards.\n" for n in range(number))

    sentences = (f"Whenever a player trashes a card costing exactly {n}, they gain {n} points.\n" for n in range(200))
    sizes = {
        "Kinds of card, too dear to be on offer": grown(work / "dear", kinds(153, 1, cost=30)),
        "Cards": grown(work / "cards", kinds(1, 2400)),
        "Sentences of the rules": grown(work / "rules", rules="\n## Rules\n\n" + "".join(sentences)),
    }
    usual = grown(work / "usual")
    heading("Nanoseconds a decision at ten times the")
    for name, larger in sizes.items():
        report(name, larger, usual, "At most 1.3", repeats=3)
    # The goal is for decisions that do not involve them.
    report("Kinds of card, on offer at each purchase", grown(work / "kinds", kinds(153, 1)), usual, "", repeats=3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        program, source = Path(work) / "deck_builder", Path(__file__).with_name("deck_builder.c")
        subprocess.run(["cc", "-O3", "-march=native", "-ffast-math", source, "-o", program, "-lm"], check=True)
        heading("Games a second, on one core")
        with one_core():
            ours = games_a_second(load_study("deck-builder", {"bots": ["library"]}), 15_000)
            report("`deck-builder`, beside `deck_builder.c`", ours, lambda: in_c(program), "0.25", repeats=5)
            tenfold(Path(work))
        heading("Seconds for a whole process, beside `import numba`")
        init("deck-builder", game := Path(work) / "game")
        report("2,000 games after an edit", lambda: after_an_edit(game), importing_numba, "2 seconds", repeats=5)
    print(f"\nThe largest process held {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB.")
