"""Write reference.md from what the games declare. `make docs` runs this, and a test holds the page to it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tabletune.analysis import load_study
from tabletune.reports.terminal.descriptions import declarations, default_text
from tabletune.sim.games import shipped_games

PAGE = Path(__file__).with_name("reference.md")
OPENING = """# Reference

Every key, bot and metric of the shipped games, as `tabletune params GAME` lists them. [Studies](studies.md) has the
keys that all games share. An *assumed* value is ours: the rulebook does not give it. `make docs` writes this page.
"""


def table(headings: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    lines = list(rows)
    if lines:
        yield from (f"| {' | '.join(cells)} |" for cells in [headings, ["---"] * len(headings), *lines])
        yield ""


def weight_rows(bots: dict[str, Any]) -> Iterator[list[str]]:
    weights: dict[tuple[str, str], dict[str, str]] = {}
    for name, bot in bots.items():
        for entry in bot["weights"]:
            weights.setdefault((entry["key"], entry["meaning"]), {})[name] = default_text(entry)
    for (key, meaning), values in weights.items():
        yield [f"`{key}`", meaning, *(values.get(name, "") for name in bots)]


def section(name: str, shared_metrics: set[str]) -> Iterator[str]:
    study = load_study(name)
    declared, (fewest, most) = declarations(study), study.game.players
    players = f"{fewest} to {most} players, by default {study.players}" if fewest < most else f"{most} players"
    yield f"## {study.game.title}\n"
    yield f"`{name}`: {players}; {study.games:,} games of at most {study.values['max_rounds']:,} rounds.\n"
    marks = {"assumed": "assumed"}
    keys = [
        [f"`{key['key']}`", default_text(key), key["allowed"], key["meaning"], marks.get(key["origin"], "")]
        for key in declared["keys"]
        if key["origin"] != "study" or ("." in key["key"] and not key["key"].startswith("playtests."))
    ]
    yield from table(["Key", "Default", "Allowed", "Meaning", ""], keys)
    yield from table(["Bot", "How it plays"], ([f"`{bot}`", one["about"]] for bot, one in declared["bots"].items()))
    weighted = {bot: one for bot, one in declared["bots"].items() if one["weights"]}
    yield from table(["Weight", "Meaning", *weighted], weight_rows(weighted))
    own = ([f"`{metric}`", meaning] for metric, meaning in declared["metrics"].items() if metric not in shared_metrics)
    yield from table(["Metric", "Meaning"], own)


def text() -> str:
    metrics = [declarations(load_study(name))["metrics"] for name in shipped_games()]
    shared = {name: meaning for name, meaning in metrics[0].items() if all(name in one for one in metrics)}
    lines = [OPENING, "## Metrics of every game\n"]
    lines += table(["Metric", "Meaning"], ([f"`{name}`", meaning] for name, meaning in shared.items()))
    lines += [line for name in shipped_games() for line in section(name, set(shared))]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8")
