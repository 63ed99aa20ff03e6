import shutil
from pathlib import Path

from tabletune.analysis.runner.chunks import Plan
from tabletune.configs import SHEETS

CUSTOM_GAME = Path(__file__).parent / "toys" / "dice_dash.py"


def untimed(value):
    """A result's JSON without its timings, which alone may differ between two runs."""
    if hasattr(value, "to_json"):
        return untimed(value.to_json())
    if isinstance(value, dict):
        return {key: untimed(part) for key, part in value.items() if key != "timing"}
    return list(map(untimed, value)) if isinstance(value, list) else value


def count_games(monkeypatch, fail_after=None):
    """A list that gets the size of each chunk played in this process."""
    played, play = [], Plan.play

    def counting(plan, first, count, heartbeat):
        if fail_after is not None and sum(played) >= fail_after:
            raise KeyboardInterrupt
        played.append(count)
        return play(plan, first, count, heartbeat)

    monkeypatch.setattr(Plan, "play", counting)
    return played


def race_folder(folder, extra=""):
    """A designer's own study, with its own deck. Returns the study's path."""
    folder.mkdir()
    shutil.copy(SHEETS / "deck.csv", folder / "deck.csv")
    (folder / "study.toml").write_text(
        f'game = "shapes-and-colors"\ngames = 500\n{extra}\n[deck]\nfile = "deck.csv"\n', encoding="utf-8"
    )
    return folder / "study.toml"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
