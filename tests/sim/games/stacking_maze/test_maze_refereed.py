"""Whatever the rules, the shop and the bots, a referee that has only read the rules accepts the game."""

from collections import Counter

import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from maze_designs import BOTS, Design, designs
from maze_referee import EVENT_FIELDS, PLAIN_COUNTERS
from maze_referee_rules import Item, Rules
from replaying import events_of

from tabletune.analysis import load_study, run


def sights(events):
    """What a game showed, so that we can tell whether the referee was put to work."""
    end = events[-1]
    yield from events[0]["bots"]
    yield from (event["event"] for event in events)
    yield from (counter for counter in PLAIN_COUNTERS if end["counters"][counter])
    yield "unfinished" if end["unfinished"] else f"seat {end['winners'][0]} wins"


@pytest.mark.slow
@pytest.mark.parametrize("examples", [50, pytest.param(400, marks=pytest.mark.trial)])
def test_games_of_generated_designs_are_legal(tmp_path, examples):
    seen = Counter()

    # No shrinking: a design is one seed, and a smaller seed is no simpler.
    @settings(
        max_examples=examples,
        phases=[Phase.generate],
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(designs())
    def play_and_referee(design):
        for events in design.replays(tmp_path, games=2):
            design.referee(events)
            seen.update(sights(events))

    play_and_referee()
    assert {*EVENT_FIELDS, *PLAIN_COUNTERS, *BOTS, "seat 1 wins", "seat 2 wins", "unfinished"} - set(seen) == set()


@pytest.mark.parametrize("bot", BOTS)
def test_games_of_the_default_design_are_legal(tmp_path, bot):
    design = Design(Rules(), (bot, "planner"))
    games = design.replays(tmp_path, games=4)
    for events in games:
        design.referee(events)
    assert sum(events[-1]["unfinished"] for events in games) <= 1


@pytest.mark.slow
@pytest.mark.parametrize("keys_to_win", [1, 3])
def test_games_with_a_key_on_the_centre_are_legal(tmp_path, keys_to_win):
    # Only 50 hidings have one, so these games are picked out of a run. Free jumps around a small maze make
    # even random players arrive there, both with a key in hand and without.
    corners = "A1:ES G1:SW A7:NE G7:NW"
    rules = Rules(board=f"{Rules.board} {corners}", keys_to_win=keys_to_win, blocking=True, max_rounds=8)
    design = Design(rules, ("random", "random"), (Item("Leap", "movement", 1, 0, 0, 0, "jump", 12),))
    study = load_study("stacking-maze", design.settings(tmp_path))
    run(study, games=3000, per_game=tmp_path / "games.csv")
    table = pd.read_csv(tmp_path / "games.csv")
    after_reveal = set()
    for number in table.index[table["counters.keys_hidden.d4"] > 0][:60]:
        events = events_of(study, number)
        design.referee(events)
        kinds = [event["event"] for event in events]
        after_reveal |= {
            kinds[n + 1] for n, event in enumerate(events) if (kinds[n], event.get("space")) == ("reveal", "D4")
        }
    assert {"pick_up", "deliver"} <= after_reveal
