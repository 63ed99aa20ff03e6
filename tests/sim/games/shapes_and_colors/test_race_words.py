"""The race's deck in words: the same games as in columns, and bots that can play any text."""

import csv
import math
from pathlib import Path

import pytest
from race_challengers import RANDOM_ANSWERS, RANDOM_WITH_WORDS, share_won
from race_designs import write_sheet
from race_table import Table

from tabletune.analysis import InputError, load_study, run
from tabletune.sim.engine.kernel import Mode
from tabletune.sim.engine.language.definitions import meanings_of
from tabletune.sim.games.shapes_and_colors.shorthand import card_as_columns, card_as_text
from tabletune.sim.games.shapes_and_colors.words import VOCABULARY
from tabletune.sim.language import Idiom

SAMPLES = Path(__file__).parent / "race_samples.csv"


def deck_of(folder, *cards, **settings):
    write_sheet(folder / "deck.csv", [("name", "count", "secret", "text"), *cards])
    return load_study("shapes-and-colors", {"deck.file": str(folder / "deck.csv")} | settings)


def totals(study):
    return study.simulator().play(0, 300).sums.tolist()


@pytest.mark.parametrize(
    "changes", [{}, {"cards.hop.amount": -4, "cards.push.target": "leader", "cards.nap.amount": 0}]
)
def test_the_shipped_deck_gives_the_same_games_in_words(tmp_path, changes):
    shipped = load_study("shapes-and-colors", {"bots": ["balanced", "farthest", "toddler", "random"]})
    rows = shipped.inputs.tables["cards"][0].rows
    cards = [(row["name"], row["count"], "yes" if row["secret"] else "no", card_as_text(row)["text"]) for row in rows]
    in_words = deck_of(tmp_path, *cards, bots=["balanced", "farthest", "toddler", "random"])
    assert len(in_words.inputs.tables["cards"][0].readings) == len(rows)
    assert totals(in_words.set(changes)) == totals(shipped.set(changes))
    assert not changes or totals(in_words.set(changes)) != totals(shipped)


@pytest.mark.parametrize(
    "text",
    [
        "Push an opponent back 2 spaces. Swap places with an opponent.",
        "Choose an opponent. Advance 2 spaces. They miss a turn.",
        "An opponent goes back 2. The leader goes back 2. That player misses a turn.",
        "Move to the nearest star.",
        "Advance to the next red or blue space.",
        "Each opponent draws a card.",
        "Take 2 secret cards from the leader.",
        "Play when you are bumped. Cancel it.",
        "Advance 2 spaces. Play this only if you are last.",
    ],
)
def test_a_text_that_only_resembles_columns_is_not_taken_for_them(text):
    reading = VOCABULARY.read(text, held=True)
    assert (reading.problems, card_as_columns({"secret": True}, reading)) == ((), None)


def test_every_idiom_and_example_is_understood():
    assert all(meanings_of(word, VOCABULARY) for word in VOCABULARY.words if isinstance(word, Idiom))
    with SAMPLES.open(encoding="utf-8") as file:
        texts = [(row["text"], row["secret"] == "yes") for row in csv.DictReader(file)]
    for text, held in [*texts, *((example, True) for example in VOCABULARY.examples)]:
        reading = VOCABULARY.read(text, held=held)
        assert reading.program, text
        assert VOCABULARY.read(reading.read_back, held=held).program == reading.program, text


@pytest.mark.parametrize(
    ("secret", "text", "message"),
    [
        ("no", "Reroll both dice.", "no dice to change"),
        ("yes", "An opponent rerolls both dice.", "only after a roll"),
        ("yes", "Roll again.", "not clear what this means"),
        ("no", "Play before you roll. Advance 2.", "must be secret"),
        ("no", "Advance to the previous star.", "does not go with the verb"),
        ("no", "The leader stays put. All other players advance 2.", "other than the player before"),
    ],
)
def test_a_text_that_could_be_misplayed_is_refused(tmp_path, secret, text, message):
    with pytest.raises(InputError, match=message):
        deck_of(tmp_path, ("Odd", 1, secret, text))


def test_cards_that_set_each_other_off_for_ever_end_the_game_and_are_named(tmp_path):
    loop = "Whenever you move, go back 1 space and advance 1 space."
    study = deck_of(tmp_path, ("Treadmill", 20, "no", loop), ("Hop", 20, "no", "Advance 1."), **{"rules.bump": False})
    result = run(study, games=20)
    assert result.value("unfinished") > 0.5
    assert any("Treadmill" in warning for warning in result.warnings)


def test_no_card_is_made_or_lost_and_no_bot_peeks():
    bots = ["balanced", "farthest", "toddler", "random"]
    study = load_study("shapes-and-colors", {"deck.file": str(SAMPLES), "bots": bots, "rules.hand_limit": 2})
    simulator = study.simulator()
    played = simulator.play(0, 200, Mode(check=True)).sums.sum(axis=0)
    assert played.tolist() == simulator.play(0, 200).sums.sum(axis=0).tolist()
    result = run(study, games=200)
    assert all(result.value(name) > 0 for name in result.metrics if name.startswith("counters.played."))


def test_a_bot_answers_a_cards_question_well(tmp_path):
    deck = {"It": {"secret": "yes", "text": "Name a color. Advance to the next space of that color."}}
    assert (
        Table(tmp_path, (48, 53), ["purple heart"] * 99, deck=deck, hands={1: ["It"]}).do("play It").choice() == "blue"
    )  # which bumps


@pytest.mark.trial
@pytest.mark.parametrize("habit", [RANDOM_WITH_WORDS, RANDOM_ANSWERS])
def test_the_default_bot_beats_one_that_makes_the_new_cards_choices_at_random(habit):
    games = 2000
    share = share_won(2, habit, "Shush", 0, games, {"deck.file": str(SAMPLES)})
    assert share < 0.5 - 4 * math.sqrt(0.25 / games)
