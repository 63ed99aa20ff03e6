"""Words for moving tokens, and for what may stop or answer a move."""

from ....language import WAYS_TO_GO, Event, Idiom, Modifier, Reminder, Verb, ends_with
from .. import constants, effects, moves
from .spaces import GO, NEXT, PREVIOUS

FRAGMENTS = {
    "move": f"({'|'.join(WAYS_TO_GO)})",
    "either_way": f"({'|'.join(verb for verb in WAYS_TO_GO if verb != 'advance')})",
    "push": "(move|push|send|pull|bring|knock|shove|nudge|drag|yank|kick|boot|blow|sweep|carry|slide|scoot|launch)",
    "pushed": "((is|be|get) (sent|moved|pushed|pulled|knocked|shoved|dragged|blown|swept|carried|washed|thrown))",
    "carry": "(#scenery (<push>|take|whisk|wash|throw|toss|fling|lift|zoom|speed|fly|chase|bounce|drop|set))",
    "via": "((like|on|in|across|over|through|down|up|along|with|past|around|off|into|under) #scenery)",
    "ride": "((ride|take|catch|climb|follow|chase|cross) #scenery)",
    "flying": "(flying|sliding|tumbling|rolling|spinning|skidding|zooming|sailing)",
    "reach": "(reach|hit|get to|come to|land on|are on)",
    "forward": "(forward|ahead|on|up|along|onward|on ahead|on forward|on up)",
    "back": "(back|backward|on back|back down)",
    "fall": "(<move>|fall|drop|tumble|stumble|trip|sink|<pushed>)",
    "straight": "[straight|directly|right|all the way]",
    "places": "(place|position|spot|space|tile)",
}

FORWARD = Verb(
    [
        "move~ forward {steps}",
        "(<move> [<via>]|<pushed>|<ride>) [right|straight] <forward> [by] {steps} [<via>]",
        "(move|advance|go|forward|ahead|advance by) {steps}",
        "(<move> [<via>]|<pushed>|<ride>|take) {steps} <forward> [<via>]",
        "(<push>|<carry>) {who} (<forward> [by] {steps}|{steps} <forward>)",
        "advance {who} {steps}",
        "roll <forward> {steps}",
        "+ {steps}",
        "send {who} <flying> <forward> {steps}",
    ],
    effects.move_forward,
)
BACK = Verb(
    [
        "move~ back {steps}",
        "[<fall> [<via>]|<ride>] <back> [by] {steps}",
        "(retreat|back up|backtrack|reverse|roll <back>) {steps}",
        "send {who} <flying> <back> {steps}",
        "(<fall> [<via>]|<ride>|take) {steps} <back>",
        "(<push>|<carry>|bump) {who} (<back> [by] {steps}|{steps} <back>)",
    ],
    effects.move_back,
)
TO = Verb(
    [
        "move~ to {space}",
        "(<either_way> [<via>|[on] over|off]|teleport|warp|<pushed>|<ride>) <straight> (to|onto) {space}",
        "(<push>|<carry>|teleport) {who} <straight> to {space}",
    ],
    effects.send,
    can=effects.lies_elsewhere,
)
FORWARD_TO = Verb(
    [
        "move~ forward to {space}",
        "(advance <straight>|[<move> [<via>]|<pushed>|<ride>] <straight> <forward>) to {space}",
        "((<push>|<carry>) {who} <straight> <forward>|advance {who}) to {space}",
    ],
    effects.send,
    can=effects.lies_ahead,
    excludes=[PREVIOUS, GO],
)
BACK_TO = Verb(
    [
        "move~ back to {space}",
        "((return|retreat|back up|backtrack) <straight>|[<fall> [<via>]|<ride>] <straight> <back>) to {space}",
        "<fall> <back> all the way to {space}",
        "((<push>|<carry>) {who} <straight> <back>|return {who}) to {space}",
    ],
    effects.send,
    can=effects.lies_behind,
    excludes=[NEXT],
)
MOVES = (FORWARD, BACK, TO, FORWARD_TO, BACK_TO)
SWAP = Verb(["swap~ places with {whom}", "(swap|switch|trade|change|exchange) [<places>] with {whom}"], effects.swap)
BUMPED = Event(
    constants.BUMPED,
    [
        "is~ bumped [by {by:player}]",
        "(be|get) bumped [by {by:player}]",
        "(is|be|get) bumped [back] to go",
        "{by:player} [would|is about to|try to] (bump {who}|land on {who}|land on {who:whose} <space>)",
    ],
    details={"by": "player", "space": "space"},
    then=moves.bump_after_all,
    cancellable=True,
    cannot="be bumped",
)
LANDS = Event(
    constants.LANDS,
    ["land~ on {space:some_space}", "(stop|end a move) on {space:some_space}", "move~"],
    details={"space": "space", "steps": "amount"},
)

WORDS = [
    FORWARD,
    BACK,
    TO,
    FORWARD_TO,
    BACK_TO,
    SWAP,
    Idiom("(<fall>|retreat) <back> to [the] next {things:space_set}", "move back to the previous {things}"),
    Idiom("#scenery drop {who} [off] (at|on) {space}", "send {who} to {space}"),
    Idiom(
        "[keep] (<move>|going|moving) [<forward>] until you <reach> (a|the next) {things:space_set}",
        "advance to the next {things}",
    ),
    Idiom(
        "[keep] (<move>|going|moving) <back> until you <reach> (a|the previous) {things:space_set}",
        "move back to the previous {things}",
    ),
    Idiom("find {space} and <move> (there|to it)", "move to {space}"),
    Idiom(
        "the leader and {whom} (swap|switch|trade|exchange) <places>",
        "the leader swaps places with {whom}",
        type="clause",
    ),
    Idiom("turn around and <fall> <back> {steps}", "move back {steps}"),
    Idiom("you (land|end up|stop) on {space}", "you are on {space}", type="test", follows=MOVES),
    Idiom("(that|this|it) (put|land) you on {space}", "you are on {space}", type="test", follows=MOVES),
    Idiom("(that|this|it) put you (in the lead|in first [place])", "you are first", type="test", follows=MOVES),
    Idiom("do not (have to go|get sent|go) [back] to go", "cancel it", held=True),
    Idiom("(got|getting|about to (be|get)) bumped", "you are bumped", type="event"),
    Idiom("start ([all] over [again]|again) [(at|from) go]", "move back to GO"),
    Idiom("[it is] back to (go|[the] start) (for you|you go|with you)", "move back to GO", type="clause"),
    Idiom("(bump|kick|boot) {who} [all the way] [back] to go", "send {who} back to GO"),
    Idiom("(you and {whom}|{whom} and you) (swap|switch|trade|change|exchange) <places>", "swap with {whom}"),
    Idiom("(swap|switch|trade|exchange) your (<token>|<places>) with {whom} ['s]", "swap places with {whom}"),
    Idiom(
        "[catch up and] <move> [up|forward|ahead] [to] [just|right|directly|one space] behind {whom}",
        "move to the space behind {whom}",
    ),
    Idiom(
        "<move> [to] (just|right|directly|one space) (ahead of|in front of|past) {whom}",
        "move to the space ahead of {whom}",
    ),
    Idiom("<move> {steps} (forward or <back>|in either direction)", "move forward {steps} or move back {steps}"),
    Idiom("<move> forward or <back> {steps}", "move forward {steps} or move back {steps}"),
    Idiom("(stay|remain) [put|[right] here|[right] where (you|they) is]", "do nothing", held=False),
    Idiom("(stay|remain) [put|[right] where you is|on your <space>]", "cancel it", held=True),
    Reminder(
        [
            "[you] bump (anyone|whoever is|any player) [who is] [already|standing] there",
            "bumping (anyone|whoever is) [already] there|[normal|usual] bumping [rules] [still] apply",
            "(if (anyone|someone) is [already] there [,]|if it is (occupied|taken) [,]) (bump (them|that player)|they "
            "(get|is) bumped)",
            "(anyone|whoever is) [already|standing] there (is|get) bumped",
            "(this|it|that) (do not count as|is not) a match|do not draw a card [for it|there]",
        ],
        ends_with(*MOVES),
    ),
    Reminder("(nobody|no one) (is|get) bumped|no bumping|without bumping", ends_with(SWAP)),
    Reminder(
        "if there is (none|not one|not any) [,] (stay put|stay where you is|do nothing|nothing happens)",
        ends_with(TO, FORWARD_TO, BACK_TO),
    ),
    BUMPED,
    LANDS,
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
    Idiom("(nobody|no one) can bump you", "cannot be bumped"),
    Idiom("is (safe|protected|immune) (from|to|against) (bump|bumping|being bumped)", "cannot be bumped", type="deed"),
    Idiom("get bumped", "be bumped", type="forbidden_thing"),
    Idiom("(<cancel>|stop|avoid|dodge) (the|that) bump", "cancel it"),
    Idiom("(<cancel>|stop|avoid|dodge) (a|one) bump", "play when you are bumped, cancel it", type="sentence"),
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
