"""Words for turns and dice, and for when a card is played."""

from ....language import Event, Idiom, Kind, Modifier, Named, Remark, Reminder, Unit, Verb, ends_with
from .. import constants, effects
from ..deck import FACES

FRAGMENTS = {
    "miss": "(miss|skip|lose|sit out|forfeit)",
    "roll": "(roll|throw)",
    "reroll": "(reroll|re roll|rethrow)",
    "any_face": "((any|whichever|whatever) (face|side|result) [you <like>]|(a|the|any) (face|side|result) of your "
    "<choice>"
    "|(whatever|anything) you <like>)",
}

MISS = Verb(
    [
        "miss~ {turns}",
        "<miss> {turns}",
        "<miss> ([{who:whose}|the] next [{turns:plain}]|{who:whose}) <turn>",
        "(sit|wait|rest|nap|sleep|snooze|(is|be|stay) (stuck|frozen)) [here|there] (for|through) {turns}",
        "(wait|rest) [here|there] {turns}",
        "(sit|stay) (out|here|there) for {turns}",
        "sit {turns} out",
        "sit (your|their|the) next [{turns:plain}] <turn> out",
        "(sleep|snooze|nap) through (your|their) next [{turns:plain}] <turn>",
    ],
    effects.miss_turns,
)
EXTRA_ROLL = Verb(
    [
        "get~ {rolls:plain} extra roll~",
        "(take|get|gain|have|earn|enjoy) ({rolls:plain} (<extra>|free)|a (<extra>|free)|another) <roll>",
    ],
    effects.gain_rolls,
)
REROLL = Verb(["reroll~ both dice", "<reroll> [(both|the|your|their) dice]"], effects.reroll)
REROLL_ONE = Verb(["reroll~ {die}", "<reroll> {die}", "<roll> {die} again"], effects.reroll_one)
TURN_A_DIE = Verb(
    [
        "turn~ one die to any face",
        "(turn|set|change|flip) (one|a|either|any|any one|one of the|one of your) (die|dice) to <any_face>",
    ],
    effects.turn_a_die,
    can=effects.can_turn_a_die,
)
SET_COLOR = Verb("(turn~|set|change|flip) the color die to {color}", effects.set_color, can=effects.can_turn_a_die)
SET_SHAPE = Verb("(turn~|set|change|flip) the shape die to {shape}", effects.set_shape, can=effects.can_turn_a_die)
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
        "<play> [<this>] [only|just|right] before (you <roll>|rolling|your <roll>)",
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
            "(take|get|gain|have) ({turns:plain} <extra>|a <extra>|another) <turn> [[right|straight] after this "
            "(one|turn)|when this (one|turn) (is over|end)]",
        ],
        effects.gain_turns,
    ),
    Verb(
        ["reverse~ the order of play", "reverse [the] (turn order|order of play|direction of play|play order)"],
        effects.reverse_order,
    ),
    Idiom("(<roll> [(the|both) dice]|go) (again|one more time|once more)", "get 1 extra roll", held=False),
    Idiom("<roll> [(the|both) dice] and move again", "get 1 extra roll", held=False),
    Idiom("<roll> {rolls:plain} more times", "get {rolls} extra rolls", held=False),
    Idiom("<roll> ((the|both|your|their) dice|them both) (again|over)", "reroll both dice", held=True),
    Idiom("<reroll> (them both|both of them)", "reroll both dice"),
    Idiom("(play|turn order|the (order|direction) of play) (reverse|is reversed)", "reverse turn order", type="clause"),
    Idiom("play (now go|go|continue) [in] the (other|opposite) (way|direction)", "reverse turn order", type="clause"),
    Idiom("<reroll> (one or both|either or both) dice", "reroll a die or reroll both dice"),
    Idiom("<reroll> (either die|one of (the|your|their) dice)", "reroll a die"),
    Idiom("<roll> the color (die|dice)", "choose a random color"),
    Idiom("<roll> the shape (die|dice)", "choose a random shape"),
    Reminder("(you|they) <may> still play [your|their] secret cards", ends_with(MISS)),
    ROLLS,
    Idiom("<reroll> [both [of]] {whose} dice", "reroll both dice", follows=[ROLLS]),
    Idiom("<reroll> one of {whose} dice", "reroll a die", follows=[ROLLS]),
    Idiom("<roll> (again|over)", "reroll both dice", held=True, follows=[ROLLS]),
    Named(
        "player",
        ["the next player in turn order", "the (next player to play|player after you)"],
        effects.next_to_play,
    ),
    # After a verb, it may be the next on the track.
    Idiom("the next player", "the next player in turn order", type="subject"),
    Idiom("(turn|set|change) the color die to <any_face>", "turn the color die to a color"),
    Idiom("(turn|set|change) the shape die to <any_face>", "turn the shape die to a shape"),
    Idiom("give the color die a (roll|throw)", "roll the color die"),
    Idiom("give the shape die a (roll|throw)", "roll the shape die"),
    Idiom("once you have rolled", "after you roll", type="trigger"),
    Idiom("(rolling|your roll)", "you roll", type="event"),
    Idiom("any roll", "a player rolls", type="event"),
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
        ["roll~ only {die:die_one}", "[<may>] (only (<roll>|use)|(<roll>|use) (only|just)) {die:die_one}"],
        values=["die"],
    ),
    OWN_TURN,
    ANY_ROLL,
]
