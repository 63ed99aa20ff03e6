"""Chatty cards mean what plain ones do, and no rule is ever left out as a story."""

import pytest
from race_table import Table
from test_race_phrasebook import table_cells

from tabletune.sim import InputError
from tabletune.sim.engine.language.definitions import meanings_of
from tabletune.sim.games.shapes_and_colors.words import VOCABULARY
from tabletune.sim.language import Idiom

RULE = "Advance 3 spaces."


def program(text, held=False, vocabulary=VOCABULARY):
    reading = vocabulary.read(text, held=held)
    assert not reading.problems, text
    assert vocabulary.read(reading.read_back, held=held).program == reading.program
    return reading.program


@pytest.mark.parametrize(
    ("text", "plain", "story"),
    [
        ("A whale gives you a lift! Sail ahead 5.", "Advance 5.", "A whale gives you a lift!"),
        ("Oh no, a flat tire! Lose your next turn.", "Miss a turn.", "Oh no, a flat tire!"),
        ("A troll blocks the bridge. Wait here for a turn.", "Miss a turn.", "A troll blocks the bridge."),
        ("A big red bus! Waddle forward 2.", "Advance 2.", "A big red bus!"),
        ("Feeling lucky? Draw again.", "Draw a card.", "Feeling lucky?"),
        ("The leader trips on a root and goes back 5.", "The leader goes back 5.", "trips on a root"),
        ("A storm rolls in and everyone is blown back 2.", "Each player goes back 2.", "A storm rolls in"),
        ("A monkey grabs you and throws you back 3.", "Go back 3.", "A monkey grabs you"),
        ("A gust of wind pushes you forward three.", "Advance 3.", "A gust of wind"),
        ("Go back 2 spaces to fetch your hat.", "Go back 2.", "to fetch your hat."),
        ("Advance 2. What a view!", "Advance 2.", "What a view!"),
        ("You dropped your ice cream :( Go back 2.", "Go back 2.", "You dropped your ice cream"),
    ],
)
def test_a_story_is_not_played_and_the_read_back_says_so(text, plain, story):
    assert program(text) == program(plain)
    assert VOCABULARY.read(text).read_back.endswith(f" *Not played: {story}*")


@pytest.mark.parametrize(
    "rule",
    [
        *("Sing a song!", "Do a silly dance!", "Hop on one foot!", "Frobnicate the widget.", "Xyzzy plugh.", "Flying."),
        *("You are out of the race!", "You win!", "You lose!", "You're safe.", "You are stuck.", "The race is over."),
        *("A tornado dumps you at GO.", "The wind blows you home.", "A tornado whisks you to a nearby star."),
        *("A magpie takes your secrets!", "You get a gem.", "Take a sticker.", "The youngest goes too.", "No bumping."),
        *("You take the lead!", "You catch up.", "Your opponent follows you.", "You stop.", "Reverse!", "Stun!"),
        *("Your oponent stumbles.", "Los a tunr!", "Draw agian.", "Teleprot!", "Sing loudly."),
    ],
)
def test_what_may_be_a_rule_is_no_story(rule):
    assert VOCABULARY.read(f"{rule} {RULE}").problems
    assert VOCABULARY.read(f"{RULE} {rule}").problems


@pytest.mark.parametrize(
    "text",
    [
        "Advance 3. With a twist.",
        "Advance 3. You fall asleep.",
        "Advance 3. If you are on a star, nothing happens.",
        "Advance 3. It is slippery!",
        "The dogs bark and go back 2.",
        "Move the robber forward 3.",
        "Is it your birthday? Advance 3.",
        "At dawn, advance 3.",
        "Discard a card to fetch a gem.",
        "The next time you slip and land on a star, advance 3.",
        "A wizard appears! Choose a color.",
        "Draw a card. If you land on a star, advance 3.",
        "Draw 2 cards and discard 1.",
        "Go back 3. If you can't, miss a turn.",
        "Swap places with the next player.",
        "Pick an opponent. Discard their hand.",
        "Pick an opponent. Discard all their secret cards.",
        "Take all secret cards from the leader.",
        "The leader discards a card of your choice.",
        "The leader goes back to the nearest star behind you.",
        "You may draw a card. If you do, you may advance 2. If you don't, go back 2.",
        "Swap places with the leader. If you land on a star, advance 3.",
        "Go back 2, or 3 cards if you are last.",
        "Roll the color die. Name a color. Advance to the next space of the color you rolled.",
    ],
)
def test_a_guess_is_refused(text):
    assert VOCABULARY.read(text).problems


def test_a_designers_word_is_no_story():
    text = f"You zoom past a cow. {RULE}"
    assert program(text) == program(RULE)
    assert VOCABULARY.with_words(["To zoom: advance 2."]).read(text).problems


def test_the_manual_tells_stories_from_rules_as_the_language_does():
    texts = table_cells("cards.md", "Flavour", 2)
    first_refused = texts.index("Your cards vanish. Advance 3.")
    assert first_refused > 5
    for index, text in enumerate(texts):
        reading = VOCABULARY.read(text)
        assert "*Not played: " in reading.read_back if index < first_refused else reading.problems, text


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Choose a player and skip their next turn.", "Choose a player. They miss a turn."),
        (
            "You may discard a card. If you do, advance 5. If you don't, go back 2.",
            "You may discard a card. If you do, advance 5; otherwise, go back 2.",
        ),
        ("Move behind the leader. (No effect if you are first.)", "Move behind the leader unless you are first."),
        ("Nearest player ahead of you goes back 3.", "The nearest player ahead of you goes back 3."),
        ("All opponents: back 1.", "Each opponent goes back 1."),
        ("Would everyone please discard a card.", "Each player discards a card."),
        ("If you are last, advance 5. If not, advance 1 instead.", "If you are last, advance 5. Otherwise, advance 1."),
        ("Discard a card, or else miss a turn.", "Discard a card or miss a turn."),
        ("Discard as many cards as you'd like.", "Discard any number of cards."),
        ("+3 spaces per player ahead.", "Advance 3 for each player ahead of you."),
        ("Take two giant steps forward.", "Advance 2."),
        ("Head on over to the next blue tile.", "Move to the next blue space."),
        ("Move forward until you reach a heart.", "Advance to the next heart."),
        ("Slide back to the closest triangle behind you.", "Go back to the previous triangle."),
        ("Move ahead 3. If you land on a star, move 3 more!", "Advance 3. If you are on a star, advance 3."),
        ("Move 3 spaces, or 6 if you are last.", "If you are last, advance 6. Otherwise, advance 3."),
        ("Count your secret cards and advance that many spaces.", "Advance 1 space for each secret card you hold."),
        ("Flip a coin. Heads, advance 4; tails, go back 2.", "Flip a coin. Heads: advance 4. Tails: go back 2."),
        (
            "Roll the color die and go to the next space of the color you rolled.",
            "Choose a random color. Move to the next space of that color.",
        ),
        ("Roll an eight-sided die and advance that many.", "Roll a d8 and advance that many."),
        ("Make any other player skip a turn.", "An opponent misses a turn."),
        ("Everybody misses a turn except you.", "Each opponent misses a turn."),
        ("The leader draws a card and so do you.", "The leader draws a card. You draw a card."),
        ("Trade spots with the player who's furthest ahead.", "Swap places with the leader."),
        ("If there's nobody behind you, advance 7.", "If no player is behind you, advance 7."),
        ("Nobody can bump you. Lasts 2 turns.", "You cannot be bumped for 2 turns."),
        ("Everyone else hands you one of their secret cards.", "Each opponent gives a secret card to you."),
        ("Draw two cards and do what they both say.", "Draw 2 cards."),
        ("Advance 4. If anyone is there, bump them as usual.", "Advance 4."),
        ("You can either advance 3 or make someone else go back 3.", "Choose one: advance 3; an opponent goes back 3."),
    ],
)
def test_an_open_card_in_a_chatty_voice(text, plain):
    assert program(text) == program(plain)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Got bumped? Play this and you don't have to go back to GO.", "Play when you are bumped. Cancel it."),
        ("Play after an opponent rolls. They roll again.", "Play when an opponent rolls. They reroll both dice."),
        ("Play when an opponent rolls. Reroll their dice.", "Play when an opponent rolls. Reroll both dice."),
        ("Don't like your roll? Roll the dice again.", "Reroll both dice."),
        ("Hang on to this one. Whenever you like, use it to hop forward 3.", "Advance 3."),
    ],
)
def test_a_secret_card_in_a_chatty_voice(text, plain):
    assert program(text, held=True) == program(plain, held=True)


def test_every_idiom_stands_for_something():
    assert all(meanings_of(word, VOCABULARY) for word in VOCABULARY.words if isinstance(word, Idiom))


@pytest.mark.parametrize("event", ["roll a star", "move"])
def test_a_move_cannot_be_made_longer(tmp_path, event):
    with pytest.raises(InputError, match="cannot make a move longer"):
        Table(tmp_path, deck={"Boots": {"text": f"Whenever you {event}, move 1 extra space."}})


@pytest.mark.parametrize(
    ("first", "after"), [("Nothing happens.", (10, 19, 30)), ("Reverse turn order.", (10, 20, 29))]
)
def test_the_next_player_follows_the_order_of_play(tmp_path, first, after):
    deck = {"It": {"secret": "yes", "text": f"{first} The next player goes back 1."}}
    table = Table(tmp_path, (10, 20, 30), (), deck, hands={1: ["It"]})
    assert table.do("play It").at == after


@pytest.mark.parametrize(("held", "after"), [([], (12, 30)), (["Other"], (10, 30))])
def test_a_card_cannot_be_taken_from_an_empty_hand(tmp_path, held, after):
    text = "Go back 1. Advance 1. Take a card from the leader. If you can't, advance 2."
    deck = {"It": {"secret": "yes", "text": text}, "Other": {"secret": "yes", "text": "Nothing happens."}}
    assert Table(tmp_path, (10, 30), (), deck, hands={1: ["It"], 2: held}).do("play It").at == after


def test_nothing_waits_for_a_missed_turn_unless_it_says_when(tmp_path):
    with pytest.raises(InputError, match="before the missed turn"):
        Table(tmp_path, deck={"Nap": {"text": "Miss a turn, then advance 6."}})
    for text in ("Advance 6, then miss a turn.", "Miss a turn. Then at the start of your next turn, advance 6."):
        assert Table(tmp_path, deck={"Nap": {"text": text}}).at == (0, 0)
