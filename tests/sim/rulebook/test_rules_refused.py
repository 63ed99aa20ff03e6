"""A rule that cannot be read, names what is missing, or makes no game is refused at its line."""

import pytest
from rules_files import failed_examples, listed, played_out, study_in

from tabletune.sim.engine.schema.errors import InputError

RULES = """# Small
For 2 to 3 players.
## Parts
Each player has a hand, coins and points.
The table has a deck and a discard pile.
## Setup
Shuffle each card's count into the deck.
Deal 2 cards to each player.
## Turn
Draw a card.
Play a card.
## End
The game ends after 3 rounds.
Most points wins.
"""
CARDS = "name,count,text\nApple,10,Gain 1 point.\nPear,10,Gain 2 coins.\n"


def _edited(folder, old, new, toml=""):
    assert old in RULES
    return study_in(folder, RULES.replace(old, new, 1), CARDS, toml)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("You can buy one more card.", r"\+1 buy"),
        ("You may play two more actions.", r"\+1 action"),
        ("Buy another card.", r"\+1 buy"),
    ],
)
def test_one_more_buy_or_action_is_refused_where_those_are_counted(text, advice):
    with pytest.raises(InputError, match=advice):
        listed("deck-builder", {"cards.peddler.text": text})


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("Worth 1 coin.", "Gain 1 coin."),
        ("Psst, have you heard? Draw three cards.", "*Psst, have you heard?* Draw three cards."),
    ],
)
def test_a_suggestion_keeps_the_designers_number_and_takes_the_place_of_just_what_it_rewords(text, mended):
    study = listed("deck-builder")
    (problem,) = study.game.rulebook._book.words_for(study.tables["cards"][0]).read(text).problems
    start, end = problem.sentence
    assert mended in [text[:start] + suggestion + text[end:] for suggestion in problem.suggestions]


def test_the_rules_that_the_others_change_make_a_game(tmp_path):
    state = played_out(study_in(tmp_path, RULES, CARDS))[0].state
    assert (state.turns, state.won[:2].any()) == (6, True)


@pytest.mark.parametrize(
    ("old", "new", "line", "says"),
    [
        ("Draw a card.", "Drwa a card.", 10, r'at "Drwa".*"draw a card\."'),
        ("Draw a card.", "Draw a card from the river.", 10, 'at "river"'),
        ("Draw a card.", "Draw up to 5 cards.", 10, "two things"),
        ("Draw a card.", "Each player draws up to 5 cards.", 10, "two things"),
        ("Draw a card.", "Gain 2 gems.", 10, 'at "gems"'),
        ("Draw a card.", "Discard the highest card.", 10, "by which column"),
        ("Draw a card.", "Buy a card from the deck.", 10, 'no column "cost"'),
        ("Draw a card.", "Draw {draws} cards.", 10, "has no number"),
        ("Draw a card.", "If you hold 2 Apples, draw a card.", 10, '"at least" or "exactly"'),
        ("Draw a card.", "Gain 1 coin for each Apple.", 10, "where these cards are"),
        ("Draw a card.", "Discard the rest.", 10, "which cards these are"),
        ("Draw a card.", "Stop.", 10, "nothing here that is repeated"),
        ("Draw a card.", "Choose one:", 10, "A list must follow"),
        ("Draw a card.", "Trash this card.", 10, 'no "this card" in the rules'),
        ("Draw a card.", "If you have at least 1 coin, whenever you draw a card, gain 1 point.", 10, "how long"),
        ("Draw a card.", "At the same time, each player discards 2 cards.", 10, "must start with one choice"),
        ("Deal 2 cards to each player.", "Draw 2 cards.", 8, 'no "you"'),
        ("Deal 2 cards to each player.", "Each opponent gains 1 coin.", 8, 'no "you"'),
        ("The table has a deck", "Each card has a suit.\nThe table has a deck", 5, 'no column "suit"'),
        ("The table has a deck", "Shuffle well.\nThe table has a deck", 5, "not understood"),
        ("For 2 to 3 players.", "", 1, "who plays"),
        ("For 2 to 3 players.", "For 2 to 12 players.", 2, "from 2 to 8"),
        ("## Setup", "## Set-upp", 6, 'Did you mean "Setup"'),
        ("## End", "## Round\nShuffle the deck.\n## End", 9, "Nobody takes this turn"),
        ("Play a card.", "Play the rest phase.\n## Rest\nPlay the rest phase.", 12, "plays itself"),
        ("The game ends after 3 rounds.", "", 12, "Nothing ends the game"),
        ("Most points wins.", "", 12, "nobody wins"),
        ("Most points wins.", "Most points wins.\nMost coins wins.", 15, "said already"),
        ("Most points wins.", "Most points wins.\n## Words\nTo rest: flumph.", 16, 'at "flumph"'),
        ("Most points wins.", "Most points wins.\n## Examples\nGiven: Draw a card.", 16, "Expect"),
    ],
)
def test_a_fault_is_refused_at_its_line(tmp_path, old, new, line, says):
    with pytest.raises(InputError, match=says) as refused:
        _edited(tmp_path, old, new).simulator()
    assert (refused.value.details[0].file, refused.value.details[0].line) == ("rules.md", line)


def test_all_the_sentences_that_cannot_be_parsed_are_refused_at_once(tmp_path):
    with pytest.raises(InputError) as refused:
        _edited(tmp_path, "Draw a card.\nPlay a card.", "Drwa a card.\nPlya a card.").simulator()
    assert [problem.line for problem in refused.value.details] == [10, 11]


@pytest.mark.parametrize(
    ("old", "new", "line", "says"),
    [
        ("Draw a card.\n", "", 10, "no move"),
        ("Draw a card.", "While your coins is less than 1, gain 1 point.", 10, "repeated until"),
        ("after 3 rounds", "after a turn if a player has at least 900 points", 13, "max_rounds"),
    ],
)
def test_a_game_that_is_stopped_names_the_line(tmp_path, old, new, line, says):
    study = _edited(tmp_path, old, new, "max_rounds = 5\nmax_turn_steps = 50")
    stepper, _ = played_out(study)
    why = study.game.rulebook.why_unfinished(stepper.state, stepper.design, study.labels)
    assert why.line == line and says in why.text


def test_a_card_that_cannot_be_read_does_not_hide_a_rule_that_cannot(tmp_path):
    with pytest.raises(InputError) as refused:
        study_in(tmp_path, RULES.replace("Draw a card", "Juggle a card"), CARDS.replace("Gain 2", "Mint 2"))
    assert [(problem.row, problem.line) for problem in refused.value.details] == [(3, None), (None, 10)]


def test_cards_that_set_each_other_off_are_named(tmp_path):
    cards = "name,count,text\nEcho,20,Put this in your hand. Play it.\n"
    study = study_in(tmp_path, RULES, cards, "max_turn_steps = 50")
    stepper, _ = played_out(study)
    assert "without end: Echo" in study.game.rulebook.why_unfinished(stepper.state, stepper.design, study.labels).text


@pytest.mark.parametrize(
    ("entry", "says"),
    [
        ('play = ["Aple"]', 'Did you mean "Apple"'),
        ('plya = ["Apple"]', 'Did you mean "play"'),
        ('play = ["Apple if the deck holds a Pear"]', "cannot see"),
        ('play = ["Apple if the next player holds a Pear"]', "cannot see"),
        ('do = ["surrender"]', "No option has these words"),
    ],
)
def test_an_entry_of_a_list_is_refused_by_its_key(tmp_path, entry, says):
    with pytest.raises(InputError, match=says) as refused:
        study_in(tmp_path, RULES, CARDS, f'bots = ["mine"]\n[bot.mine]\nbase = "list"\n{entry}').simulator()
    assert refused.value.details[0].key == f"bot.mine.{entry.split()[0]}"


def test_an_example_fails_at_the_expectation_or_the_move_that_is_wrong(tmp_path):
    given = "Given: Discard your hand. Search the deck for an Apple. Put it in your hand. Search the deck for a Pear. "
    given += "Put it on top of the deck.\n"
    examples = f"## Examples\n{given}Moves: play Apple.\nExpect: Your points is 1.\nExpect: Your coins is 2.\n"
    examples += f"{given}Moves: play Plum.\nExpect: Your points is 1.\n"
    first, second = failed_examples(study_in(tmp_path, RULES + examples, CARDS))
    assert (first.line, second.line) == (19, 20)
    assert "does not hold" in first.text and "play Apple; play Pear" in second.text


@pytest.mark.parametrize("text", ["Search your deck for a Crown.", "Search your deck for a Crown. Reveal it. +1 buy."])
def test_a_search_that_fetches_nothing_is_refused(text):
    with pytest.raises(InputError, match="Put it in your hand"):
        listed("deck-builder", {"cards.peddler.text": text})
    listed("deck-builder", {"cards.peddler.text": text.replace("Crown.", "Crown. Put it in your hand.")})


def test_a_counter_cannot_start_above_its_most(tmp_path):
    with pytest.raises(InputError, match="start coins at 20, above its most of 10"):
        _edited(tmp_path, "a hand, coins", "a hand, 20 coins (max 10)")


def test_the_read_back_says_whose_choice_an_unless_is():
    study = listed("deck-builder", {"cards.bandit.text": "Each opponent discards a card unless they pay 1 coin."})
    assert any("if they did not" in reading.read_back for reading in study.tables["cards"][0].readings.values())
