"""Whatever the rules, the shop and the bots, a referee that has only read the rules accepts the game."""

from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from maze_designs import BOTS, Design, designs
from maze_referee import EVENT_FIELDS, PLAIN_COUNTERS
from maze_referee_rules import Rules


def sights(events):
    """What a game showed, so that we can tell whether the referee was put to work."""
    end = events[-1]
    yield from events[0]["bots"]
    yield from (event["event"] for event in events)
    yield from (counter for counter in PLAIN_COUNTERS if end["counters"][counter])
    yield "unfinished" if end["unfinished"] else f"seat {end['winners'][0]} wins"


@pytest.mark.parametrize("examples", [50, pytest.param(400, marks=pytest.mark.slow)])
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
    for events in design.replays(tmp_path, games=4):
        design.referee(events)
