"""Teams, co-operative play, shared wins, roles and simultaneous choices, against figures known exactly."""

import pytest
from engine_toys import assert_agrees, toy

from tabletune.analysis import check, run

# The first team rolls first, so it wins 1 / (1 + 5/6) of games.
TEAMS = {f"win_rate.{seat}": share / 11 for seat, share in enumerate([6, 5, 6, 5], 1)}
TEAMS |= {"win_share.1": 3 / 11, "win_share.4": 2.5 / 11, "draws": 0, "turns.mean": 6, "place.3": 1 + 2 * 5 / 11}
LOST = (5 / 6) ** 3
# Three equal players: seat 1 is among the best if neither other rolls higher.
AMONG_THE_BEST = sum(face**2 for face in range(1, 7)) / 216
# Of 36 rolls, a Giant wins 21, ties 5 and loses 10.
GIANT = (21 + 5 / 2) / 36

KINDS = {
    "teams": ("teams", {}, TEAMS),
    "co-operative": ("together", {}, {"win_rate.2": 1 - LOST, "win_share.2": (1 - LOST) / 3, "draws": LOST}),
    "solo": ("together", {"players": 1}, {"win_share.1": 1 / 6, "turns.mean": 1}),
    "eight winners": ("together", {"players": 8}, {"win_share.8": (1 - (5 / 6) ** 8) / 8}),
    "shared win": (
        "high_roll",
        {"players": 3, "roles": ["Dwarf"]},
        {"win_share.1": 1 / 3, "win_rate.1": AMONG_THE_BEST, "draws": 0, "score.mean": 3.5},
    ),
    "roles": (
        "high_roll",
        {},
        {"roles.giant": GIANT, "matchups.dwarf.giant": 1 - GIANT, "win_share.1": 0.5, "score.mean": 4},
    ),
    "roles in fixed seats": (
        "high_roll",
        {"roles": ["Giant", "Dwarf"], "rotate_seats": False},
        {"win_share.1": GIANT, "score.1.mean": 4.5, "score.2.mean": 3.5},
    ),
    "simultaneous": (
        "roshambo",
        {"bots": ["random", "rock"]},
        {"bots.rock": 1 / 3, "win_share.2": 1 / 3, "draws": 1 / 3, "turns.mean": 1},
    ),
}


@pytest.mark.parametrize(("name", "settings", "figures"), KINDS.values(), ids=KINDS)
def test_in_plain_python(name, settings, figures):
    assert_agrees(run(toy(name, settings), games=2000, jit=False), figures)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "settings", "figures"), KINDS.values(), ids=KINDS)
def test_compiled_with_every_check(name, settings, figures):
    assert_agrees(check(toy(name, settings), games=100_000).result, figures)
