"""No simple habit gains much on the default bot."""

import math

import pytest
from race_challengers import ALWAYS_BUMP, HANG_BACK, HOLD, HOLD_FOR_OWN_ROLL, SHIELD_ONLY_AGAINST, share_won

pytestmark = pytest.mark.slow

GAMES = 40_000
STANDARD_ERRORS = 3
MOST_GAIN = 0.015


def gain(players, *habit, **more):
    """The least and the most that the habit may gain on an even share."""
    share = share_won(players, *habit, GAMES, **more)
    assert share > 0.5 / players, "a habit this bad would prove nothing"
    margin = STANDARD_ERRORS * math.sqrt(share * (1 - share) / GAMES)
    return share - 1 / players - margin, share - 1 / players + margin


@pytest.mark.parametrize(
    ("players", "tiles"), [(4, 8), (4, 12), (4, 15), (4, 20), (4, 30), (2, 15), (3, 15), (5, 15), (6, 15)]
)
def test_holding_switch_until_a_rival_nears_the_end_gains_little(players, tiles):
    assert gain(players, HOLD, "Switch", tiles)[1] < MOST_GAIN


def test_the_same_habit_does_beat_bots_that_waste_the_card():
    assert gain(4, HOLD, "Switch", 15, field={"patience": 0})[0] > MOST_GAIN


@pytest.mark.parametrize("rules", [{"rules.secrets_after_roll": True}, {"rules.secret_timing": "own_turn"}], ids=str)
def test_nor_does_it_gain_under_the_other_timings(rules):
    assert gain(4, HOLD, "Switch", 20, rules=rules)[1] < MOST_GAIN


@pytest.mark.parametrize(
    ("habit", "card"),
    [
        (HOLD_FOR_OWN_ROLL, "Switch"),
        (HOLD, "Freeze"),
        (HOLD, "Push"),
        (HOLD, "Pickpocket"),
        (SHIELD_ONLY_AGAINST, "Switch"),
        (HANG_BACK, "Switch"),
        (ALWAYS_BUMP, "Switch"),
    ],
)
def test_other_habits_gain_little(habit, card):
    assert gain(4, habit, card, 20)[1] < MOST_GAIN
