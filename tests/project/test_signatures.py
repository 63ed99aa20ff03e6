"""A seeded signature of each game's play. An optimisation must leave it alone.

A commit that means to change play puts the new signature here, and says what changed and why.
"""

import hashlib
import json

import pytest

from tabletune.analysis import load_study, run
from tabletune.sim.games import shipped_games

SIGNATURES = {
    "chutes-and-ladders": "a676ed55d949",
    "connect-four": "69ed751d19fa",
    "goose": "b0b775971bf6",
    "pig": "0a3d37cea9f2",
    "shapes-and-colors": "41173d0baa2c",
    "stacking-maze": "55285bea6a48",
}


def signature(game):
    """Of whole-number totals, with each bot in every seat. Table time is left out: libraries round it differently."""
    study, totals = load_study(game), []
    for bot in sorted(name for name, player in study.bots.items() if player.is_plain):
        result = run(study.set({"bots": [bot]}), games=40 if bot == "random" else 300)
        counted = [name for name in result.metrics if name.startswith(("win_share.", "counters.", "lead_changes"))]
        totals += [bot, result.turns_played, {name: f"{result.value(name):.9g}" for name in counted}]
    return hashlib.sha256(json.dumps(totals, sort_keys=True).encode()).hexdigest()[:12]


@pytest.mark.parametrize("game", shipped_games())
def test_play_is_unchanged(game):
    assert signature(game) == SIGNATURES[game]
