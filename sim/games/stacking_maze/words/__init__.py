"""The words that an item's text may use, beside the engine's."""

from ....language import Idiom, Vocabulary
from . import building, idioms, moving, prices, seeking, shopping, spaces

VOCABULARY = Vocabulary(
    *spaces.WORDS,
    *moving.WORDS,
    *building.WORDS,
    *seeking.WORDS,
    *shopping.WORDS,
    *prices.WORDS,
    *idioms.WORDS,
    Idiom(
        "not (while|when|if) (carrying|holding) a key", "use this only if you are not carrying a key", type="sentence"
    ),
    Idiom("only (while|when|if) (carrying|holding) a key", "use this only if you are carrying a key", type="sentence"),
    Idiom("the other (guy|side)|your (foe|enemy)", "your opponent", type="player"),
    next_held=shopping.next_held,
    play_answer=shopping.play_answer,
    fragments={
        name: phrase
        for part in (spaces, moving, building, seeking, shopping, prices)
        for name, phrase in part.FRAGMENTS.items()
    },
    two_players=True,
    emoji={"🪙": "coin", "💰": "coin", "🔑": "key"},
    scenery=[*spaces.COLORS, "maze", "corridor", "gold", "secret", "hidden"],
    examples=[
        "Move up to 3 spaces.",
        "Move exactly 2 spaces, ignoring walls.",
        "Jump to an unoccupied piece within 2 spaces.",
        "Return to your starting space.",
        "Swap places with your opponent.",
        "Push your opponent 1 space.",
        "Place a level 2 piece.",
        "Rotate an adjacent piece 90 degrees.",
        "Raise a piece 1 level.",
        "Remove the top piece of a space.",
        "Swap a piece with a piece.",
        "Choose a row or column. Learn whether it holds a key.",
        "Reveal your keys within 2 spaces.",
        "Your opponent drops their key.",
        "Gain 2 coins.",
        "Steal 3 coins from your opponent.",
        "Increase your income by 1.",
        "Gain 1 item slot.",
        "Discard an item from your opponent's slots.",
        "Take an item from the shop that costs 4 or less for free.",
        "Your next piece costs 2 less.",
        "Your opponent cannot move on their next turn.",
        "The next time you deliver a key, gain 5 coins.",
        "When your opponent uses an ability, you may discard this to cancel it.",
        "Secretly mark a space. The next time your opponent enters it, they stop.",
    ],
)

# The questions that bots and `play` tell apart.
WHICH_SPACE, WHICH_DESTINATION, WHICH_LANDING, WHICH_SPOT, WHICH_SITE = (
    VOCABULARY.question(kind) for kind in ("space", "destination", "landing", "spot", "site")
)
WHICH_EXITS, WHICH_LINE, WHICH_PLACE, WHICH_SLOT = (
    VOCABULARY.question(kind) for kind in ("exits", "line", "place", "slot")
)
