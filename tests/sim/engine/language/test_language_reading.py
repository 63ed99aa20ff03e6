"""How texts are read: what each means, what is refused and where, and a designer's own words."""

import pickle

import pytest
from language_texts import bazaar

from tabletune.sim import GameError, InputError
from tabletune.sim.language import Unit, Verb, Vocabulary

VOCABULARY = bazaar.VOCABULARY


@pytest.mark.parametrize(
    ("text", "read_back"),
    [
        ("advance TWO tiles", "You advance 2 spaces."),
        ("Oh no! *It rains.* Go back 1", "You go back 1 space. *Not played: Oh no! It rains.*"),
        ("The leader goes back 3, then draw a card.", "The leader goes back 3 spaces. You draw 1 card."),
        (
            "The leader goes back 3, then draws a card.",
            "Consider the leader. That player goes back 3 spaces. That player draws 1 card.",
        ),
        (
            "Hop. If you have no coins, advance 6 instead.",
            "If you have exactly 0 coins, you advance 6 spaces; otherwise, you advance 1 space.",
        ),
        ("Push an opponent back up to 2.", "An opponent of your choice goes back up to 2 spaces of your choice."),
        ("An opponent goes back up to 2.", "An opponent of your choice goes back up to 2 spaces of their choice."),
        ("Gain 2 coins. Max 5.", "You gain 2 coins, to a total of at most 5."),
        ("Choose one:\n• Hop.\n• Draw a card.", "You choose one: you advance 1 space; or you draw 1 card."),
        ("Gain {cost} coins.", "You gain {cost} coins."),
        ("Nothing happens.", "Nothing happens."),
    ],
)
def test_the_read_back_says_what_a_text_means(text, read_back):
    assert VOCABULARY.read(text, columns={"cost": 3}).read_back == read_back


@pytest.mark.parametrize(
    ("text", "word", "message"),
    [
        ("Advance 3 spaces sideways.", "sideways", "not known"),
        ("Hop. It rains. Hop.", "rains", "not known"),
        ("Steal 2 coins from.", "from", "ends before"),
        ("They go back 2.", "They", "Nothing before this names a player"),
        ("Gain that many coins.", "that", "names a number"),
        ("Each opponent hops. They lose 1 coin.", "They", "more than one player"),
        ("Choose an opponent. The leader may give 1 coin to that player.", "that", "more than one player"),
        ("Play when you are robbed. Cancel it.", "Play", "never in a hand"),
        ("Cancel it.", "Cancel", "can be cancelled"),
        ("Otherwise, hop.", "Otherwise", 'no "if"'),
        ("When you land on a red space, hop.", "When", "once or each time"),
        ("You may *not* hop.", "*not*", "middle"),
        ("If you are last, hop; if you are first, go back 1.", "if", "depends on the first"),
        ("Gain -2 coins.", "-2", "below 0"),
        ("Gain {price} coins.", "{price}", "no column"),
        ("Advance 20000.", "20000", "above 10,000"),
        ("Hop this turn.", "Hop", "happens once"),
    ],
)
def test_a_text_is_refused_at_its_word(text, word, message):
    reading = VOCABULARY.read(text)
    (problem,) = reading.problems
    assert (problem.word, text[problem.position :].startswith(word), reading.read_back) == (word, True, None)
    assert message in problem.message


@pytest.mark.parametrize(
    ("text", "nearest"),
    [("Advnce 3 spaces.", "advance 3 spaces."), ("Sing and draw a card.", "*Sing and* draw a card.")],
)
def test_a_refusal_suggests_sentences_that_are_understood(text, nearest):
    (problem,) = VOCABULARY.read(text).problems
    assert problem.suggestions[0] == nearest
    assert not any(VOCABULARY.read(one).problems for one in problem.suggestions)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Hop. " * 401, "the most is 2,000"),
        ("If you are last, " * 9 + "hop.", "8 levels"),
        ("Gain coins equal to " + "half " * 190 + "2.", "8 levels"),
        ("(" * 999 + "hop" + ")" * 998, "at most 200 words"),
    ],
    ids=["long", "nested", "deep", "brackets"],
)
def test_a_text_past_a_limit_is_refused(text, message):
    assert message in VOCABULARY.read(text).problems[0].message


def test_numbers_are_those_that_count_and_a_new_one_needs_no_new_parse():
    reading = VOCABULARY.read("*Route 66.* Choose one: gain two coins; or hop and go back one.")
    assert [number.value for number in reading.numbers] == [2, 1]
    parses = VOCABULARY.grammar._parse.cache_info().misses
    changed = VOCABULARY.read(reading.with_number(0, 12))
    assert changed.read_back.startswith("You choose one: you gain 12 coins;")
    assert VOCABULARY.grammar._parse.cache_info().misses == parses


def test_a_reading_can_go_to_another_process():
    reading = VOCABULARY.read("Steal 2 coins from the leader.")
    assert pickle.loads(pickle.dumps(reading)) == reading


def test_a_designers_words_build_on_each_other_and_win_over_the_games():
    words = VOCABULARY.with_words(["To hop: advance 2.", "To loot N: hop. Gain N coins.", "Gust: opponents hop."])
    assert words.read("Gust.").read_back.startswith("You gust, meaning: (for each opponent")
    assert words.read("Loot 3.").read_back == (
        "You loot 3, meaning: (you hop, meaning: (you advance 2 spaces), then you gain 3 coins)."
    )
    assert (
        words.read("Each opponent loots 1.").spelt_out
        == VOCABULARY.read("Each opponent advances 2 and gains 1 coin.").program
    )
    assert [number.value for number in words.read("Loot 3.").numbers] == [3]


@pytest.mark.parametrize("definition", ["To spin: spin.", "Advance 3.", "To zap 2: hop.", "To rest:"])
def test_a_bad_definition_is_refused(definition):
    with pytest.raises(InputError, match="words: "):
        VOCABULARY.with_words([definition])


@pytest.mark.parametrize(
    ("word", "message"),
    [
        (Verb("leap~ {stride}", bazaar.advance), "no type"),
        (Verb("leap~", bazaar.advance), "takes steps"),
        (Unit("choice", "choice"), "part of the language"),
    ],
)
def test_a_wrong_declaration_is_refused(word, message):
    with pytest.raises(GameError, match=message):
        Vocabulary(word).read("Leap.")
