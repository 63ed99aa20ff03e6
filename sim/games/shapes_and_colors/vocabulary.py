"""The words of the race's cards. The first phrase of each is how it is read back."""

from ...language import (
    Amount,
    Event,
    Idiom,
    Kind,
    Modifier,
    Named,
    Order,
    Property,
    Quantity,
    Remark,
    Unit,
    Verb,
    Vocabulary,
)
from . import cards, constants, effects, moves
from .deck import COLORS, FACES, SHAPES

_FRAGMENTS = {
    "move": "(move|go|advance|hop|jump|leap|skip|step|walk|run|race|rush|hurry|dash|sprint|zoom|zip|scoot|slide|slip|"
    "skate|bounce|march|gallop|fly|sail|swim|climb|crawl|creep|tiptoe|ride|drive|travel|head|proceed|pop|nip)",
    "push": "(move|push|send|pull|bring|knock)",
    "forward": "(forward|ahead|on|up|along|onward)",
    "back": "(back|backward)",
    "fall": "(<move>|fall|drop|tumble|is sent|be sent|is moved)",
    "straight": "[straight|directly|right|all the way]",
    "space": "(space|tile|spot)",
    "miss": "(miss|skip|lose|sit out|forfeit)",
    "roll": "(roll|throw)",
    "reroll": "(reroll|re roll|rethrow)",
    "steal": "(take|steal|pinch|grab|swipe|snatch)",
    "blindly": "[at random|[,] without looking]",
    "any_face": "(any (face|side) [you (like|want)]|(a|the|any) (face|side) of your <choice>)",
    "places": "(place|position|spot|space|tile)",
}

FORWARD = Verb(
    [
        "move~ forward {steps}",
        "(<move>|is moved|be moved) <forward> {steps}",
        "(move|advance|go|forward|ahead) {steps}",
        "<move> {steps} <forward>",
        "<push> {who} (<forward> {steps}|{steps} <forward>)",
        "advance {who} {steps}",
    ],
    effects.move_forward,
)
BACK = Verb(
    [
        "move~ back {steps}",
        "[<fall>] <back> {steps}",
        "retreat {steps}",
        "<fall> {steps} <back>",
        "<push> {who} (<back> {steps}|{steps} <back>)",
    ],
    effects.move_back,
)
NEXT = Order("space", "the next|next", effects.nth_ahead)
PREVIOUS = Order("space", "the previous|the last|previous", effects.nth_behind)
NEAREST = Order("space", "the nearest|the closest|nearest", effects.nth_nearest)
GO = Named("space", "GO|[the] start|the beginning|the (starting|start|go) <space>", effects.go_space)
TO = Verb(
    [
        "move~ to {space}",
        "(move|go|hop|jump|leap|skip|run|race|zoom|slide|fly|travel|teleport|head) <straight> to {space}",
        "<push> {who} <straight> to {space}",
    ],
    effects.send,
    can=effects.lies_elsewhere,
)
FORWARD_TO = Verb(
    [
        "move~ forward to {space}",
        "(advance <straight>|[<move>] <straight> <forward>) to {space}",
        "(<push> {who} <forward>|advance {who}) to {space}",
    ],
    effects.send,
    can=effects.lies_ahead,
    excludes=[PREVIOUS, GO],
)
BACK_TO = Verb(
    [
        "move~ back to {space}",
        "((return|retreat) <straight>|[<fall>] <straight> <back>) to {space}",
        "(<push> {who} <straight> <back>|return {who}) to {space}",
    ],
    effects.send,
    can=effects.lies_behind,
    excludes=[NEXT],
)
SWAP = Verb(["swap~ places with {whom}", "(swap|switch|trade|change|exchange) [<places>] with {whom}"], effects.swap)
MISS = Verb(
    ["miss~ {turns}", "<miss> {turns}", "<miss> ([your|their|the] next [{turns:plain}]|your|their) <turn>"],
    effects.miss_turns,
)
STEAL = Verb(
    [
        "take~ {secrets} at random from {whom}",
        "<steal> ({secrets}|(a|one) random [secret] card) [at random] from ({whom}|{whom:whose} hand) <blindly>",
    ],
    effects.steal,
    affords=effects.has_a_secret,
    repeats="secrets",
)
EXTRA_ROLL = Verb(
    ["get~ {rolls:plain} extra roll~", "(take|get|gain|have) ({rolls:plain} <extra>|a <extra>|another) <roll>"],
    effects.gain_rolls,
)
DRAW = Verb(
    [
        "draw~ {cards}",
        "(take|pick up) {cards} from the (deck|pile|draw pile)",
        "draw {cards} from the (deck|pile|draw pile)",
    ],
    cards.draw_card,
    repeats="cards",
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
HAS_COLOR = Property(
    "space",
    moves.has_color,
    before="{color:color_name} [colored]",
    after="(of|with) {color}",
    noun="{color:color_name}",
)
HAS_SHAPE = Property(
    "space",
    moves.has_shape,
    before="{shape:shape_name}",
    after="(of|with|showing) ({shape}|a {shape:shape_name})",
    noun="{shape:shape_name}",
)
BUMPED = Event(
    constants.BUMPED,
    [
        "is~ bumped [by {by:player}]",
        "(be|get) bumped [by {by:player}]",
        "{by:player} [would|is about to|try to] (bump {who}|land on {who}|land on {who:whose} <space>)",
    ],
    details={"by": "player", "space": "space"},
    then=moves.bump_after_all,
    cancellable=True,
    cannot="be bumped",
)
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

_THINGS = [
    Kind("space", "<space>", effects.spaces, question="Which tile?"),
    Kind("color", "color", names=COLORS),
    Kind("shape", "shape", names=SHAPES),
    Kind("die", "die", names=["the color die", "the shape die"]),
    Kind("face", count=2 * FACES),
    Kind("card", count=effects.kinds_of_card),
    Unit("steps", "(space|tile|spot|step|place|square)", bare=True, signed=True),
    Unit("turns", "<turn>"),
    Unit("cards", "(card|new card)", bare=True),
    Unit("secrets", "(secret card|card|secret)"),
    Quantity("secrets", "(secret card|card|secret)", effects.secrets_held),
    Amount("the cards held above {kept:plain}", effects.secrets_above),
    Amount("the distance to {whom}", effects.gap_to, each="<space> between you and {whom}"),
    NEXT,
    PREVIOUS,
    NEAREST,
    GO,
    Named("space", "END|the end|the finish [line]", effects.end_space),
    Named(
        "space", ["{whose} [current] <space>", "the <space> [that] {whose:player} is [standing] on"], effects.space_of
    ),
    Named("space", "the <space> [just|right|directly|immediately] behind {whom}", effects.space_behind),
    Named("space", "the <space> [just|right|directly|immediately] (in front of|ahead of) {whom}", effects.space_ahead),
    Named("color", ["the color of {space}", "the same color as {space}"], effects.color_of),
    Named("shape", ["the shape of {space}", "the same shape as {space}"], effects.shape_of),
    Named("color", "the color (last rolled|[that] you [just] rolled|on the die)", effects.color_rolled),
    Named("shape", "the shape (last rolled|[that] you [just] rolled|on the die)", effects.shape_rolled),
    HAS_COLOR,
    HAS_SHAPE,
    Property("space", effects.is_empty, before="(empty|unoccupied|free|open|vacant)"),
    Property("space", effects.is_occupied, before="occupied"),
    Property("space", effects.is_near, after="within {steps} of {whom}"),
    Property("player", effects.stands_on, after="[standing|sitting] (on|at) {space}", does="(stand|sit) on {space}"),
    Property("player", effects.stands_near, after="within {steps} of {space}"),
    Idiom("within {steps} of {whom}", "within {steps} of the space that {whom} is on", type="player_after"),
    Idiom("the last {things:space_set} [that] you passed", "the previous {things}", type="space"),
    Idiom("on {color:color_name}", "on a {color} space", type="player_after"),
    Idiom(
        "the (next|previous|last|nearest|closest) {shape:shape_name} behind (you|them)",
        "the previous {shape}",
        type="space",
    ),
    Idiom(
        "the (previous|last|nearest|closest) {color:color_name} <space> behind (you|them)",
        "the previous {color} space",
        type="space",
    ),
]

_VERBS = [
    FORWARD,
    BACK,
    TO,
    FORWARD_TO,
    BACK_TO,
    SWAP,
    MISS,
    STEAL,
    EXTRA_ROLL,
    DRAW,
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
    Verb(
        ["discard~ {secrets}", "discard {secrets} (from (your|their) hand|of (your|their) <choice>)"],
        effects.discard_secret,
        can=effects.holds,
        affords=effects.holds_enough,
        repeats="secrets",
    ),
    Verb(
        "discard~ {secrets} at random",
        effects.discard_at_random,
        can=effects.secrets_held,
        affords=effects.holds_enough,
        repeats="secrets",
    ),
    Verb(
        ["give~ {secrets} to {whom}", "give {whom} {secrets}"],
        effects.hand_over,
        can=effects.holds,
        affords=effects.holds_enough,
        repeats="secrets",
    ),
    Idiom("(<fall>|retreat) <back> to [the] next {things:space_set}", "move back to the previous {things}"),
    Idiom("(is|be) sent to go", "move to GO"),
    Idiom("start (over|again)", "move back to GO"),
    Idiom("<move> {steps} (forward or <back>|in either direction)", "move forward {steps} or move back {steps}"),
    Idiom("<move> forward or <back> {steps}", "move forward {steps} or move back {steps}"),
    Idiom("(<roll>|<roll> (the|both) dice|go) again", "get 1 extra roll", held=False),
    Idiom("<roll> (the|both|your|their) dice again", "reroll both dice", held=True),
    Idiom("<reroll> (one or both|either or both) dice", "reroll a die or reroll both dice"),
    Idiom("<reroll> (either die|one of (the|your|their) dice)", "reroll a die"),
    Idiom("<roll> the color (die|dice)", "choose a random color"),
    Idiom("<roll> the shape (die|dice)", "choose a random shape"),
    Idiom("draw {secrets} from {whom:whose} hand", "take {secrets} from {whom} hand"),
    Idiom("steal {secrets} [at random]", "take {secrets} at random from an opponent"),
    Idiom("discard (a|one) random [secret] card", "discard 1 secret card at random"),
    Idiom("discard one of (your|their) [secret] cards", "discard 1 secret card"),
    Idiom("discard (your|their) [whole|entire] hand", "discard all secret cards"),
    Idiom(
        "discard down to {kept:plain} [secret card|card|secret]",
        "discard secret cards equal to the cards held above {kept}",
    ),
    Idiom("(put|place|leave) <this> (on|beside|next to) {space}", "consider {space}"),
    Idiom("stay [put|[right] where (you|they) is]", "do nothing", held=False),
    Idiom("stay [put|[right] where you is]", "cancel it", held=True),
]

_OCCASIONS = [
    BUMPED,
    ROLLS,
    Event(
        constants.LANDS,
        ["land~ on {space:some_space}", "(stop|end a move) on {space:some_space}", "move~"],
        details={"space": "space", "steps": "amount"},
    ),
    Event(constants.MATCHES, "(get~|make|roll|land on) a match"),
    Event(
        constants.PLAYS,
        "(play~|use) a (secret card|secret)",
        details={"card": "card"},
        then=cards.begin,
        cancelled=cards.finish_with,
        cancellable=True,
    ),
    Event(constants.DRAWS, "draw~ a card", then=cards.take_top_card, cancellable=True, cannot="draw [a|any] card"),
    Event(
        constants.SET_BACK,
        [
            "is~ moved back by a card [to {space}]",
            "(be moved|be sent|is sent|move|go) <back> (by|because of) a card",
            "a card [would] ((move|send) {who}|(make|tell) {who} [to] (move|go)) <back>",
        ],
        details={"space": "space", "steps": "amount"},
        then=effects.move_by_card,
        cancellable=True,
        cannot=["be moved back by a card [to {space}]", "be (moved|sent|pushed) <back> by [a] card"],
    ),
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
    Idiom("(is|be) bumped or (targeted|affected) [by a card]", "be bumped or be targeted", type="happening"),
    Idiom("bumped", "you are bumped", type="event"),
    Idiom(
        "{who} [would] (is|be|get) sent [back] to go",
        "{who} is bumped or {who} is moved back by a card to GO",
        type="event",
    ),
    Idiom(
        "{who} [would] ((is|be|get) (sent|moved)|move|go) <back>",
        "{who} is bumped or {who} is moved back by a card",
        type="event",
    ),
    Idiom("be sent [back] to go", "be bumped or be moved back by a card to GO", type="forbidden_thing"),
    Idiom("(be (sent|moved|pushed)|move|go) <back>", "be bumped or be moved back by a card", type="forbidden_thing"),
    Idiom("<cancel> (a|one) bump", "play when you are bumped, cancel it", type="sentence"),
    Idiom(
        "<cancel> (a|one|any) card [that is] (played|used) (on|against) you",
        "play when you are targeted, cancel it",
        type="sentence",
    ),
    Idiom(
        "(cancel|counter|negate) (a|any|one|target) secret card",
        "play when an opponent plays a secret card, cancel it",
        type="sentence",
    ),
    Modifier(
        constants.ONE_DIE,
        ["roll~ only {die:die_one}", "(only <roll>|<roll> (only|just)) {die:die_one}"],
        values=["die"],
    ),
    Modifier(
        constants.AT_MOST,
        [
            "may move at most {steps} at a time",
            "<may> (move (at most|no more than|only)|only move) {steps} (at a time|at once|per (move|roll))",
            "cannot move more than {steps} (at a time|at once|in one (go|move)|per (move|roll))",
        ],
        values=["steps"],
    ),
    Modifier(
        constants.BARRED_COLOR,
        [
            "cannot move to spaces of {color}",
            "cannot (move to|land on|stop on) ([a|any] {color:color_one} <space>|[a|any] <space> of {color})",
        ],
        values=["color"],
    ),
    Modifier(
        constants.BARRED_SHAPE,
        [
            "cannot move to spaces showing {shape}",
            "cannot (move to|land on|stop on) ([a|any] {shape:shape_one}|[a|any] <space> of {shape})",
        ],
        values=["shape"],
    ),
    Modifier(constants.WILD_TILE, "{space} (count~ as|is) (every|any|all) color", values=["space"], everyone=True),
    OWN_TURN,
    ANY_ROLL,
]

VOCABULARY = Vocabulary(
    *_THINGS,
    *_VERBS,
    *_OCCASIONS,
    done=cards.finish_with,
    next_held=cards.next_held,
    play_answer=cards.play_secret,
    takes_effect=cards.take_effect,
    fragments=_FRAGMENTS,
    # A card's opponent is named in a replay, and so is chosen, even in a game of two.
    ask_always=True,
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
