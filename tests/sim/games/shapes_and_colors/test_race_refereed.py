"""Every replay of Shapes and Colors must satisfy a referee that knows only the written rules."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import example, given
from race_designs import BOTS, ENDLESS_TURN, EVENT_KINDS, Design, default_board, default_deck, designs, seeded
from race_referee import Foul
from race_rules import Card, Effect, Rules

from tabletune.analysis import InputError

GAMES_PER_DESIGN = 4
# Generated designs seldom have a turn that cannot end, so one that does is always among them.
NEVER_ENDING = Design(
    default_board(),
    [Card("Back to GO", 54, False, (Effect("to_go"),))],
    Rules(players=2, movement="next", endless_turn=ENDLESS_TURN),
    ["farthest"] * 2,
)


def ending(design, end):
    if not end["unfinished"]:
        return "won"
    return "out of rounds" if end["turns"] == design.rules.max_rounds * design.rules.players else "endless turn"


def referee_generated_designs(folder, examples):
    seen = Counter()

    @seeded(examples)
    @example(NEVER_ENDING)
    @given(designs())
    def every_replay_is_legal(design):
        for events in design.replays(folder, GAMES_PER_DESIGN):
            design.referee(events)
            seen.update(event["event"] for event in events)
            seen.update([ending(design, events[-1])])
            seen.update(name for name, count in events[-1]["counters"].items() if count)

    every_replay_is_legal()
    # Games in which nothing happens would satisfy any referee.
    wanted = {*EVENT_KINDS, "won", "out of rounds", "endless turn", "forced_plays", "tiles_lost"}
    assert wanted - set(seen) == set()


@pytest.mark.slow
def test_generated_designs_follow_the_rules(tmp_path):
    referee_generated_designs(tmp_path, examples=170)


@pytest.mark.trial
def test_many_generated_designs_follow_the_rules(tmp_path):
    referee_generated_designs(tmp_path, examples=550)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(players=2, movement="next", hand_limit=1),
        Rules(players=3, movement="any", go_again=False, cards_can_win=False),
        Rules(players=5, bump_to="swap", secret_timing="own_turn"),
        Rules(players=6, bump_to=3),
        pytest.param(Rules(secrets_after_roll=True), id="secrets after the roll"),
        pytest.param(Rules(players=5, head_start=3), id="head start"),
    ],
    ids=lambda rules: f"{rules.players} players",
)
def test_the_default_deck_follows_the_rules(tmp_path, rules):
    design = Design(default_board(), default_deck(), rules, list(BOTS[-rules.players :]))
    for events in design.replays(tmp_path, games=20):
        design.referee(events)
        assert ending(design, events[-1]) == "won"


@pytest.mark.parametrize(("target", "dodge"), [("leader", Effect("to_go")), ("last", Effect("move", 30))])
def test_a_shielded_effect_does_not_pass_to_another_player(tmp_path, target, dodge):
    # The shield's own move changes who is leader or last, but the effect has already found its target.
    deck = [
        Card("Nap", 6, False, (Effect("skip", target=target),)),
        Card("Dodge", 6, True, (Effect("shield"), dodge)),
    ]
    design = Design(default_board(), deck, Rules(players=2), ["random", "random"])
    games = design.replays(tmp_path, games=30)
    assert any(event["event"] == "shield_card" for events in games for event in events)
    for events in games:
        design.referee(events)


def test_a_head_start_must_leave_the_last_seat_on_the_board(tmp_path):
    design = Design(default_board(), default_deck(), Rules(head_start=48), ["balanced"] * 4)
    design.referee(design.replays(tmp_path, games=1)[0])
    with pytest.raises(InputError, match=r"seat 4 would start on tile 147.*the most is 48"):
        replace(design, rules=Rules(head_start=49)).study(tmp_path)


def test_a_card_between_a_roll_and_its_move_is_a_foul_unless_the_ruling_allows_it(tmp_path):
    design = Design(default_board(), default_deck(), Rules(secrets_after_roll=True), ["balanced"] * 4)
    stricter = replace(design, rules=Rules())
    with pytest.raises(Foul):
        for events in design.replays(tmp_path, games=5):
            stricter.referee(events)
