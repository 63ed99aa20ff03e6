"""Words for turns and dice, and for when a card is played."""

from ....language import Event, Idiom, Kind, Modifier, Remark, Unit, Verb
from .. import constants, effects
from ..deck import FACES

FRAGMENTS = {
    "miss": "(miss|skip|lose|sit out|forfeit)",
    "roll": "(roll|throw)",
    "reroll": "(reroll|re roll|rethrow)",
    "any_face": "(any (face|side) [you (like|want)]|(a|the|any) (face|side) of your <choice>)",
}

MISS = Verb(
    ["miss~ {turns}", "<miss> {turns}", "<miss> ([your|their|the] next [{turns:plain}]|your|their) <turn>"],
    effects.miss_turns,
)
EXTRA_ROLL = Verb(
    ["get~ {rolls:plain} extra roll~", "(take|get|gain|have) ({rolls:plain} <extra>|a <extra>|another) <roll>"],
    effects.gain_rolls,
)
REROLL = Verb(["reroll~ both dice", "<reroll> [(both|the|your|their) dice]"], effects.reroll)
REROLL_ONE = Verb(["reroll~ {die}", "<reroll> {die}", "<roll> {die} again"], effects.reroll_one)
TURN_A_DIE = Verb(
    [
        "turn~ one die to any face",
        "(turn|set|change) (one|a|either|any|one of the|one of your) (die|dice) to <any_face>",
    ],
    effects.turn_a_die,
    can=effects.can_turn_a_die,
)
SET_COLOR = Verb("(turn~|set|change) the color die to {color}", effects.set_color, can=effects.can_turn_a_die)
SET_SHAPE = Verb("(turn~|set|change) the shape die to {shape}", effects.set_shape, can=effects.can_turn_a_die)
DICE_VERBS = (REROLL, REROLL_ONE, TURN_A_DIE, SET_COLOR, SET_SHAPE)
ROLLS = Event(
    constants.ROLLS,
    [
        "roll~ [{color:color_name}] [{shape:shape_name}]",
        "<roll> [the dice]",
        "<roll> a ({color:color_name} [{shape:shape_name}]|{shape:shape_name})",
    ],
    details={"color": "color", "shape": "shape"},
)
OWN_TURN = Remark(
    "own turn",
    [
        "play this only on your own turn",
        "<play> [<this>] [only] (on|during|at the <start> of) your [own] <turn>",
        "<play> [<this>] [only] before (you <roll>|rolling|your <roll>)",
    ],
)
ANY_ROLL = Remark(
    "any roll", ["play this before any roll", "<play> [<this>] before (any player|anyone|a player) <roll>"]
)

WORDS = [
    Kind("die", "die", names=["the color die", "the shape die"]),
    Kind("face", count=2 * FACES),
    Unit("turns", "<turn>"),
    MISS,
    EXTRA_ROLL,
    *DICE_VERBS,
    Verb(
        [
            "take~ {turns:plain} extra turn~",
            "(take|get|gain|have) ({turns:plain} <extra>|a <extra>|another) <turn> [after this (one|turn)]",
        ],
        effects.gain_turns,
    ),
    Verb(
        ["reverse~ the order of play", "reverse [the] (turn order|order of play|direction of play|play order)"],
        effects.reverse_order,
    ),
    Idiom("(<roll>|<roll> (the|both) dice|go) again", "get 1 extra roll", held=False),
    Idiom("<roll> (the|both|your|their) dice again", "reroll both dice", held=True),
    Idiom("<reroll> (one or both|either or both) dice", "reroll a die or reroll both dice"),
    Idiom("<reroll> (either die|one of (the|your|their) dice)", "reroll a die"),
    Idiom("<roll> the color (die|dice)", "choose a random color"),
    Idiom("<roll> the shape (die|dice)", "choose a random shape"),
    ROLLS,
    Event(constants.MATCHES, "(get~|make|roll|land on) a match"),
    Event(
        constants.LOSES_TURNS,
        [
            "is~ made to miss a turn",
            "(be made to|have to|must) <miss> a <turn>",
            "<miss> a <turn>",
            "a card [would] make {who} <miss> a <turn>",
        ],
        details={"turns": "amount"},
        then=effects.owe_turns,
        cancellable=True,
        cannot=["be made to miss a turn", "<miss> [a|any] <turn>"],
    ),
    Modifier(
        constants.ONE_DIE,
        ["roll~ only {die:die_one}", "(only <roll>|<roll> (only|just)) {die:die_one}"],
        values=["die"],
    ),
    OWN_TURN,
    ANY_ROLL,
]
