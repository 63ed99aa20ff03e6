"""Words for moving tokens, and for what may stop or answer a move."""

from ....language import Event, Idiom, Modifier, Verb
from .. import constants, effects, moves
from .spaces import GO, NEXT, PREVIOUS

FRAGMENTS = {
    "move": "(move|go|advance|hop|jump|leap|skip|step|walk|run|race|rush|hurry|dash|sprint|zoom|zip|scoot|slide|slip|"
    "skate|bounce|march|gallop|fly|sail|swim|climb|crawl|creep|tiptoe|ride|drive|travel|head|proceed|pop|nip)",
    "push": "(move|push|send|pull|bring|knock)",
    "forward": "(forward|ahead|on|up|along|onward)",
    "back": "(back|backward)",
    "fall": "(<move>|fall|drop|tumble|is sent|be sent|is moved)",
    "straight": "[straight|directly|right|all the way]",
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

WORDS = [
    FORWARD,
    BACK,
    TO,
    FORWARD_TO,
    BACK_TO,
    SWAP,
    Idiom("(<fall>|retreat) <back> to [the] next {things:space_set}", "move back to the previous {things}"),
    Idiom("(is|be) sent to go", "move to GO"),
    Idiom("start (over|again)", "move back to GO"),
    Idiom("<move> {steps} (forward or <back>|in either direction)", "move forward {steps} or move back {steps}"),
    Idiom("<move> forward or <back> {steps}", "move forward {steps} or move back {steps}"),
    Idiom("stay [put|[right] where (you|they) is]", "do nothing", held=False),
    Idiom("stay [put|[right] where you is]", "cancel it", held=True),
    BUMPED,
    Event(
        constants.LANDS,
        ["land~ on {space:some_space}", "(stop|end a move) on {space:some_space}", "move~"],
        details={"space": "space", "steps": "amount"},
    ),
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
]
