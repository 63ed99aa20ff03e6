"""What the sentences of the manual do, each in a set position."""

from pathlib import Path

import pytest
from rules_files import failed_examples, played_out, rows_of, study_in

PARTS = """# Trial
For 3 to 4 players.
## Parts
Each player has a hand, a play area, a stash of cards, 5 coins, 10 health and points.
The table has a deck, an open supply, a market, a discard pile, 2 rows, a pot and a trump suit.
Each card has a suit and a rank.
Each card can carry charges.
A card can be exhausted.
A player can be asleep.
One player can be the dealer.
## Words
To rest N: gain N health. Lose 1 coin.
To check: nothing happens.
## Setup
Put each card's count in the supply.
"""
CARDS = """name,suit,rank,cost,count,text
Ant,Red,1,1,6,
Bee,Red,2,2,6,
Cat,Blue,3,3,6,
Dog,Blue,5,,6,
Elk,Green,2,4,6,Play this only if you have at least 9 coins. Gain 7 points.
Fox 2,Green,9,0,6,Worth 1 point for each other Fox 2 you own.
"""
POSITIONS = {
    "hand": "Gain an Ant. Gain a Bee. Gain a Cat. Gain a Dog.",
    "deck": " ".join(f"Put a {name} from the supply on the deck." for name in ("Ant", "Bee", "Cat")),
}
# What is done, the moves that it asks for, and what then holds. After these, the game waits at a first turn.
CASES = [tuple(row.values()) for row in rows_of(Path(__file__).with_name("sentences.csv"))]
WAITING = "## Turn\nYou may gain 1 point.\n## End\nThe game ends after 2 rounds.\nMost points wins.\n"


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    examples = "".join(
        f"Given: {given.format(**POSITIONS)}\nMoves: {moves}.\nExpect: {expect}\n" for given, moves, expect in CASES
    )
    study = study_in(tmp_path_factory.mktemp("sentences"), f"{PARTS}{WAITING}## Examples\n{examples}", CARDS)
    first = (PARTS + WAITING).count("\n") + 2
    return {(problem.line - first) // 3: problem.text for problem in failed_examples(study)}


@pytest.mark.parametrize("number", range(len(CASES)), ids=[given[-50:] for given, *_ in CASES])
def test_a_sentence_does_what_the_manual_says(failures, number):
    assert failures.get(number) is None


def _game(folder, rules, parts="", players=3):
    text = PARTS.replace("## Words", f"{parts}\n## Words") + rules
    stepper, events = played_out(study_in(folder, text, CARDS, f"players = {players}"))
    turns = [event.fields["seat"] for event in events if event.name == "turn"]
    state = stepper.state
    return turns, state.score[:players].tolist(), [seat + 1 for seat in range(players) if state.won[seat]]


END = "\n## End\nThe game ends after 2 rounds.\nMost points wins.\n"
SEAT_2_FIRST = "If the round number is 1 and the previous player is the first player"


@pytest.mark.parametrize(
    ("turn", "order"),
    [
        ("Gain 1 point.", [1, 2, 3, 1, 2, 3]),
        (f"{SEAT_2_FIRST} and your turn count is 1, take an extra turn.", [1, 2, 2, 3, 1, 2, 3]),
        (f"{SEAT_2_FIRST}, the next player misses a turn.", [1, 2, 1, 2, 3]),
        (f"{SEAT_2_FIRST}, reverse the order of play.", [1, 2, 1, 3, 2]),
        (f"{SEAT_2_FIRST} and there are exactly 3 players, you are knocked out.", [1, 2, 3, 1, 3]),
        (f"{SEAT_2_FIRST}, finish the round.", [1, 2, 3]),
        (f"{SEAT_2_FIRST}, the game ends.", [1, 2]),
    ],
)
def test_the_order_of_turns(tmp_path, turn, order):
    assert _game(tmp_path, f"## Turn\n{turn}{END}")[0] == order


def test_subsections_are_played_in_order_and_a_turn_that_ends_early_is_still_finished(tmp_path):
    turn = "## Turn\nGain 1 point.\n### Work\nGain 10 points.\nThe work phase ends.\nGain 500 points.\n"
    turn += "### Play\nPlay the nap phase.\nGain 500 points.\n## Nap\nGain 100 points.\nYour turn ends.\n"
    assert _game(tmp_path, turn + END)[1] == [222] * 3


def test_all_the_cards_are_the_sheets_in_a_setup_that_brings_in_no_others(tmp_path):
    rules = PARTS.replace("Put each card's count in the supply", "Shuffle all the cards into the deck")
    rules += "## Turn\nGain 1 point for each card in the deck." + END
    assert played_out(study_in(tmp_path, rules, CARDS))[0].state.score[0] == 72


def test_a_list_is_done_for_each_card(tmp_path):
    turn = "## Turn\nGain 3 Ants. Gain a Cat.\nFor each card in your hand:\n"
    turn += "- If you hold at least 3 cards with the same rank as it, trash each card with the same rank as it.\n"
    assert _game(tmp_path, turn + "Gain 1 point for each card in your hand." + END.replace("2 rounds", "1 round"))[
        1
    ] == [1, 1, 1]


def test_what_holds_always_goes_for_every_player(tmp_path):
    rules = "## Turn\nLose 1 health.\n## Rules\nWhenever a player loses health, they gain 3 points." + END
    assert _game(tmp_path, rules)[1] == [6] * 3


def test_the_first_to_a_goal_wins_in_the_middle_of_a_turn(tmp_path):
    rules = "## Turn\nGain 2 points.\nLose 1 point.\n## End\nThe first player who has at least 3 points wins."
    assert _game(tmp_path, rules) == ([1, 2, 3, 1], [3, 1, 1], [1])


def test_ties_are_broken_in_order_and_the_fewest_may_win(tmp_path):
    rules = "The first player gains 1 point.\nThe player to the first player's right gains 1 coin.\n"
    rules += "## Turn\nNothing happens." + END.replace("Most", "Fewest") + "Ties go to the player with more health.\n"
    assert _game(tmp_path, rules)[2] == [2, 3]
    assert _game(tmp_path, rules + "Ties go to the player with more coins.")[2] == [3]


def test_teams_add_their_points_and_win_together(tmp_path):
    rules = "The first player gains 3 points.\nThe player to the first player's left gains 2 points.\n"
    rules += "The player to the first player's right gains 2 points.\n## Turn\nNothing happens." + END
    assert _game(tmp_path, rules, "Players play in 2 teams.", 4)[2] == [2, 4]


@pytest.mark.parametrize(("goal", "winners"), [(6, [1, 2, 3]), (7, [])])
def test_a_table_that_plays_together_wins_or_loses_together(tmp_path, goal, winners):
    rules = "## Turn\nAdd 1 to the pot.\n## End\nThe game ends after 2 rounds.\n"
    rules += f"If the pot is at least {goal}, the players win. Otherwise, everyone loses."
    assert _game(tmp_path, rules, "Players play together.")[2] == winners
