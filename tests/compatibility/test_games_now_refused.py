"""A result folder opens even if its game has a fault that the release which played it did not notice."""

import pytest

from tabletune.analysis import GameError, load_results, run
from tabletune.reports import write_report
from tabletune.sim.engine.rules.declarations import taken_as_played

CLASHING = """
from tabletune.sim import *

class Design(GameDesign):
    games: int = param(3, "Games in a match")

def apply(state, design, action):
    win(state, roll(state, 2) - 1)

GAME = Game(title="Match", state=GameState, design=Design, apply=apply)
"""


def test_its_folder_opens_though_the_game_is_refused(tmp_path):
    game = tmp_path / "match.py"
    game.write_text(CLASHING, encoding="utf-8")
    with taken_as_played():
        played = run(game, out=tmp_path / "kept", jit=False)
    assert load_results(tmp_path / "kept").table.equals(played.table)
    assert write_report(tmp_path / "kept", tmp_path / "report").findings
    with pytest.raises(GameError, match="clashes"):
        run(game, jit=False)
