"""What the layout promises, beyond the direction of imports that `make lint` checks."""

import re
from pathlib import Path

import pytest

from tabletune.sim.games import shipped_game, shipped_games

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("folder", ["analysis", "reports", "workbench", "cli", "sim/engine"])
def test_no_game_is_named_outside_the_games_and_configs(folder):
    names = [name for game in shipped_games() for name in (game, game.replace("-", "_"), shipped_game(game).title)]
    named = re.compile(rf"\b({'|'.join(names)})\b", re.I)
    sources = list((ROOT / folder).rglob("*.py"))
    assert sources
    assert [str(path) for path in sources if named.search(path.read_text(encoding="utf-8"))] == []
