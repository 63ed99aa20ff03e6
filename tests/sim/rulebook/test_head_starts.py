"""Every rules file has keys that give later seats a head start."""

import pytest
from rules_files import listed, played_out, study_in

from tabletune.analysis import InputError

RULES = """# Tally
For 3 players.
## Parts
Each player has a hand, 4 health (max 7), coins and points.
The table has a deck.
## Setup
Shuffle all the cards into the deck.
## Turn
You have 2 coins.
Gain points equal to your health.
## End
The game ends after 1 round.
Most points wins.
"""
CARDS = "name,count\nBlank,3\n"


@pytest.mark.parametrize(
    ("key", "amount", "scores"),
    [
        ("points", 0, [4, 4, 4]),
        ("points", 2, [4, 6, 8]),
        ("points", -3, [4, 1, -2]),
        ("health", 2, [4, 6, 7]),
        ("health", -3, [4, 1, 0]),
    ],
)
def test_each_seat_starts_with_more_than_the_last_within_the_counters_limits(key, amount, scores, tmp_path):
    stepper, _ = played_out(study_in(tmp_path, RULES, CARDS, **{f"head_start.{key}": amount}))
    assert list(stepper.state.score[:3]) == scores


def test_there_is_none_for_what_each_turn_sets_or_the_game_never_uses(tmp_path):
    with pytest.raises(InputError, match=r"head_start\.coins"):
        study_in(tmp_path, RULES, CARDS, **{"head_start.coins": 1})
    with pytest.raises(InputError, match=r"head_start\.points"):
        listed("duel", {"head_start.points": 1})


def test_the_read_back_has_it(tmp_path):
    study = study_in(tmp_path, RULES, CARDS, **{"head_start.health": 2})
    said = [text.strip() for _, text in study.game.rulebook.read_back(study.inputs)]
    assert "Each seat starts with 2 more health than the seat before it." in said
