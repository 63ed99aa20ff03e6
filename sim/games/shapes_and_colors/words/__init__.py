"""The words of the race's cards. The first phrase of each is how it is read back."""

from ....language import Vocabulary
from .. import cards
from ..deck import COLORS, SHAPES
from . import holding, moving, spaces, turns

VOCABULARY = Vocabulary(
    *spaces.WORDS,
    *moving.WORDS,
    *turns.WORDS,
    *holding.WORDS,
    done=cards.finish_with,
    next_held=cards.next_held,
    play_answer=cards.play_secret,
    takes_effect=cards.take_effect,
    fragments=spaces.FRAGMENTS | moving.FRAGMENTS | turns.FRAGMENTS | holding.FRAGMENTS,
    # A card's opponent is named in a replay, and so is chosen, even in a game of two.
    ask_always=True,
    emoji={"🎲": "die"},
    scenery=[*COLORS, *SHAPES, "secret", "hidden", "free"],
    examples=[
        "Move forward 3 spaces.",
        "Go back 2 spaces for each player behind you.",
        "Advance to the next red space.",
        "Go back to the previous star.",
        "Return to GO.",
        "Miss your next turn.",
        "Take an extra turn.",
        "Take an extra roll.",
        "Reroll both dice.",
        "Draw 2 cards.",
        "Swap places with the leader.",
        "Take a random secret card from an opponent.",
        "Each opponent discards a secret card.",
        "Choose an opponent. They go back 4 spaces.",
        "If you are last, advance 8 spaces. Otherwise, advance 1.",
        "Choose one: advance 3 spaces; or draw a card.",
        "Roll the color die. Red or blue: advance 5. Otherwise: go back 2.",
        "Play when you would be bumped. Cancel it.",
        "Play when an opponent plays a secret card. Cancel it.",
        "You cannot be bumped until the end of your next turn.",
        "The next time you land on a star, advance 3 spaces.",
        "For your next 2 turns, roll only the shape die.",
    ],
)
run, is_usable = VOCABULARY.interpreter()
