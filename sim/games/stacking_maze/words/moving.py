"""Words for moving players: walks, jumps, pushes, and the marks that may interrupt a walk."""

from collections.abc import Callable

from .... import note
from ....language import (
    NONE,
    WAYS_TO_GO,
    Event,
    Kind,
    Modifier,
    Remark,
    Unit,
    Verb,
    is_heard,
    is_modified,
)
from ..grid import LINES, SIDE, SPACES, distance
from ..maze import enterable, pieces, walk
from ..modifiers import (
    AT_MOST,
    CANNOT_BE_MOVED,
    CANNOT_ENTER,
    CANNOT_MOVE,
    FARTHER,
    SHORTER,
    allowance,
)
from ..parameters import MAX_MARKS, Design
from ..state import ENTERS_MARK, MOVES, State
from ..walks import go_on, jump_to, steps_for, walk_ends, walk_to, ways_for

# How the number in a walk is meant. AS_RULED leaves it to `rules.exact_moves`.
AS_RULED, UP_TO, EXACTLY = range(3)


def walking(manner: int, through_walls: bool) -> tuple[Callable[..., None], Callable[..., bool]]:
    def does(state: State, design: Design, who: int, you: int, this: int, destination: int) -> None:
        walk_to(state, design, who, you, destination, through_walls or design.ignores_walls[this] != 0)

    def can(state: State, design: Design, who: int, you: int, this: int, steps: int, destination: int) -> bool:
        if not state.level[destination]:
            return False
        exact = manner == EXACTLY or (manner == AS_RULED and design.exact_moves)
        unwalled = through_walls or design.ignores_walls[this] != 0
        return walk_ends(state, design, who, steps_for(state, who, you, steps), exact, unwalled) >> destination & 1 != 0

    return does, can


def slide(state: State, design: Design, who: int, you: int, this: int, destination: int) -> None:
    walk_to(state, design, who, you, destination, design.ignores_walls[this] != 0)


def can_slide(state: State, design: Design, who: int, you: int, this: int, destination: int) -> bool:
    """As far as the path goes in one direction, or as far as the player is allowed."""
    right, down = ways_for(state, design, who, design.ignores_walls[this] != 0)
    here = state.position[who]
    line = LINES[here // SIDE] if here // SIDE == destination // SIDE else LINES[SIDE + here % SIDE]
    side = -2 << here if destination > here else (1 << here) - 1
    ahead = walk(False, 1 << here, min(steps_for(state, who, you, SPACES), SIDE), right, down, line & side)
    beyond = -2 << destination if destination > here else (1 << destination) - 1
    return destination != here and ahead >> destination & 1 != 0 and ahead & beyond == 0


def push(state: State, design: Design, who: int, whom: int, landing: int) -> None:
    walk_to(state, design, whom, who, landing, False)


def can_push(state: State, design: Design, who: int, whom: int, steps: int, landing: int) -> bool:
    ends = walk_ends(state, design, whom, steps_for(state, whom, who, steps), design.exact_moves, False)
    return ends >> landing & 1 != 0


def can_push_up_to(state: State, design: Design, who: int, whom: int, steps: int, landing: int) -> bool:
    return walk_ends(state, design, whom, steps_for(state, whom, who, steps), False, False) >> landing & 1 != 0


def jump(state: State, design: Design, who: int, you: int, destination: int) -> None:
    jump_to(state, design, who, you, destination)


def can_jump(state: State, design: Design, who: int, you: int, steps: int, destination: int) -> bool:
    near = distance(state.position[who], destination) <= steps_for(state, who, you, steps)
    return near and can_land(state, design, who, you, destination)


def can_hop(state: State, design: Design, who: int, you: int, steps: int, destination: int) -> bool:
    here = state.position[who]
    in_line = here // SIDE == destination // SIDE or here % SIDE == destination % SIDE
    return in_line and distance(here, destination) == steps + 1 and can_land(state, design, who, you, destination)


def can_cut_across(state: State, design: Design, who: int, you: int, steps: int, destination: int) -> bool:
    here = state.position[who]
    rows, columns = abs(here // SIDE - destination // SIDE), abs(here % SIDE - destination % SIDE)
    long_enough = rows == steps or not design.exact_moves
    return rows == columns and rows <= steps and long_enough and can_land(state, design, who, you, destination)


def can_land(state: State, design: Design, who: int, you: int, space: int) -> bool:
    steps = distance(state.position[who], space)
    allowed = steps <= allowance(state, who) if who == you else not is_modified(state, CANNOT_BE_MOVED, who)
    return steps > 0 and allowed and (pieces(state) & enterable(state, design, who)) >> space & 1 != 0


def teleport(state: State, design: Design, who: int, you: int, space: int) -> None:
    jump_to(state, design, who, you, space)


def swap_places(state: State, design: Design, who: int, you: int, whom: int) -> None:
    here, there = state.position[who], state.position[whom]
    jump_to(state, design, who, you, there)
    if not state.over:
        jump_to(state, design, whom, you, here)


def can_swap_places(state: State, design: Design, who: int, you: int, whom: int) -> bool:
    steps = distance(state.position[who], state.position[whom])
    return steps > 0 and steps <= allowance(state, you) and not is_modified(state, CANNOT_BE_MOVED, 1 - you)


def stop(state: State, design: Design, who: int) -> None:
    state.heading[who] = state.position[who]
    note(state, "stop", who, state.position[who])


def is_moving(state: State, design: Design, who: int) -> bool:
    return state.heading[who] != NONE


def place_mark(state: State, design: Design, who: int, spot: int) -> int:
    if not is_heard(state, ENTERS_MARK, 0):
        state.marks = state.secret_marks[0] = state.secret_marks[1] = 0
    mark = state.marks
    state.mark[mark] = spot
    state.secret_marks[who] |= 1 << mark
    state.marks += 1
    note(state, "mark", who, spot)
    return mark


def can_mark(state: State, design: Design) -> bool:
    return state.marks < MAX_MARKS or not is_heard(state, ENTERS_MARK, 0)


def marks_made(state: State, design: Design) -> int:
    return state.marks


def _walk(manner: int, through_walls: bool, *phrases: str) -> Verb:
    does, can = walking(manner, through_walls)
    return Verb(phrases, does, can=can)


_LEAPS = ("jump", "teleport", "leap", "hop", "bounce", "blink", "warp", "fly", "vault", "phase", "soar", "spring")
# These may or may not keep to the paths, or be a move at all.
_UNSURE = "blast bolt bound charge climb cycle drift float flutter glide pop rocket skip slide slip surge swing swoop"
_OFF_THE_PATH = (*_LEAPS, *_UNSURE.split(), "speed")

FRAGMENTS = {
    "steps": "{steps:spaces}",
    "go": f"({'|'.join(verb for verb in WAYS_TO_GO if verb not in _OFF_THE_PATH)})",
    "leap": f"({'|'.join(_LEAPS)})",
    "by_paths": "([,] (along|on|following|via|through|using) [the|a|any] [connected|connecting|open|existing] "
    "(path|pieces|corridor|maze|connection)|[,] as long as the (paths|pieces) connect"
    "|[,] (but|and) you (must|have to|have gotta|have got to|gotta) (follow|stay on) the path)",
    "no_walls": "([,] (ignoring|regardless of|through|over|right over|straight through) [the|any|all|a] wall"
    "|[,] even (through [a] wall|if there is a wall [in the way])|[,] (ignoring [the] (paths|connections))"
    "|[,] (even if|whether or not) ((the|its) paths (do not connect|connect|is not connected)|it is [not] connected)"
    "|[,] (walls or (not|no walls)|connected or not)|, (walls (do not matter|be damned|and all)|no (path|connection) "
    "(needed|required)))",
    "shove": "(push|shove|move|drag|nudge)",
    "any_way": "(orthogonally|in any direction [you <like>]|in (a|the) direction of your <choice>)",
    "or_fewer": "(or (less|fewer)|\\( or (less|fewer) [if you (want|like|wish)] \\))",
    "as_ruled": "\\( or fewer , unless moves must be exact \\)",
    "whose_moves": "[all|each of] {who:whose} (moves|movement items|movement cards)",
    "up_to": "(up to|as many as|at most|no more than)",
}

WALK = _walk(
    AS_RULED,
    False,
    "move~ <steps> along connected paths <as_ruled>",
    "<go> <steps> [<any_way>] [<by_paths>] [for free]",
    "take {steps:plain} [quick|careful|little|small] step [<any_way>] [<by_paths>]",
)
WALK_UP_TO = _walk(
    UP_TO,
    False,
    "move~ up to <steps> along connected paths",
    "<go> <up_to> <steps> [<any_way>] [<by_paths>]",
    "<go> <steps> <or_fewer> [<by_paths>]",
    "take <up_to> {steps:plain} step [<any_way>] [<by_paths>]",
)
WALK_EXACTLY = _walk(
    EXACTLY,
    False,
    "move~ exactly <steps> along connected paths \\( doubling back is allowed \\)",
    "<go> exactly <steps> [<any_way>] [<by_paths>]",
)
JUMP = Verb(
    [
        "jump~ up to <steps> , over walls and gaps",
        "<leap> <up_to> <steps> [away] [<any_way>] [<no_walls>]",
    ],
    jump,
    can=can_jump,
)
TELEPORT = Verb(
    [
        "jump~ to {space} , walls or not",
        "(<go>|<leap>|return|climb|slip) [straight|directly|right] [back] (to|onto|into) {space} <no_walls>",
        "(<go>|<leap>|climb|slip|pass) [right|straight] (over|through) (a|one|the) wall (to|onto|into) {space}",
        "<leap> [straight|directly|right] [back] (to|onto) {space}",
        "(send|return|teleport|warp|banish|whisk) {who} [straight|all the way] [back] to {space}",
    ],
    teleport,
    can=can_land,
)
# This leaves open whether walls are in the way, so it is refused where the space is said to be near.
GO_TO = Verb(
    ["go~ straight to {space} , wherever that is", "(<go>|return) [straight|directly|right] [back] (to|onto) {space}"],
    teleport,
    can=can_land,
)
PUSH = Verb(
    [
        "push~ {whom} <steps> along connected paths <as_ruled>",
        "<shove> {whom} <steps> [<any_way>] [<by_paths>]",
    ],
    push,
    can=can_push,
    on_another=True,
)
SWAP = Verb(
    ["swap~ places with {whom}", "(swap|switch|trade|exchange) (places|spots|positions|spaces) with {whom}"],
    swap_places,
    can=can_swap_places,
)
MARK = Verb(
    [
        "secretly mark~ a space",
        "secretly (mark|choose|pick|name|note|write down) (a|any|one) (space|square)",
        "(mark|choose|pick|write down) (a|any|one) (space|square) (secretly|in secret)",
        "((set|place|lay) a (secret|hidden)|(hide|secretly (set|place|lay)) a) (trap|snare) on (a|any|one) "
        "(space|square)",
    ],
    place_mark,
    can=can_mark,
    gives="mark",
)
STOP = Verb(
    [
        "stop~ moving",
        "stop [right] [there]",
        "{who:whose} (movement|move) (end|stop)",
        "end {who:whose} (movement|move)",
    ],
    stop,
    can=is_moving,
)
ENDS_A_MOVE = Event(
    MOVES,
    ["end~ a move [on {space}]", "move|finish (moving|a move)", "(land|stop) on {space}"],
    details={"space": "space", "steps": "amount"},
)
IGNORES_WALLS = Remark(
    "ignores walls",
    [
        "this move ignores walls",
        "[<this>|it] ignore [the|all] walls",
        "walls (do not (matter|count|stop you|block (you|this))|is ignored)",
    ],
)

OWN_MOVES = [
    WALK,
    WALK_UP_TO,
    WALK_EXACTLY,
    _walk(
        AS_RULED,
        True,
        "move~ <steps> over pieces , ignoring walls <as_ruled>",
        "<go> <steps> [<any_way>] <no_walls>",
        "take {steps:plain} step [<any_way>] <no_walls>",
    ),
    _walk(
        UP_TO,
        True,
        "move~ up to <steps> over pieces , ignoring walls",
        "<go> <up_to> <steps> [<any_way>] <no_walls>",
    ),
    _walk(
        EXACTLY,
        True,
        "move~ exactly <steps> over pieces , ignoring walls",
        "<go> exactly <steps> [<any_way>] <no_walls>",
    ),
    Verb(
        [
            "move~ in a straight line until blocked",
            "(<go>|slide) (in a straight line|straight|in one direction) "
            "(until [you are] (blocked|stopped)|until you (hit|reach) a wall|as far as (you can|possible))",
        ],
        slide,
        can=can_slide,
    ),
    JUMP,
    Verb(["jump~ over <steps> in a straight line", "<leap> over <steps>"], jump, can=can_hop),
    Verb(
        [
            "jump~ <steps> diagonally <as_ruled>",
            "(<go>|<leap>) (<steps> diagonally|diagonally <steps>) [<no_walls>]",
        ],
        jump,
        can=can_cut_across,
    ),
    TELEPORT,
    GO_TO,
]

WORDS = [
    Unit("spaces", "(space|step|square|tile)", bare=True, up_to=False),
    Kind("destination", count=SPACES, question="Move to which space?"),
    Kind("landing", count=SPACES, question="Push them to which space?"),
    Kind("spot", count=SPACES, question="Mark which space?"),
    Kind("mark", "marked space", marks_made),
    *OWN_MOVES,
    PUSH,
    Verb(
        ["push~ {whom} up to <steps> along connected paths", "<shove> {whom} <up_to> <steps> [<any_way>] [<by_paths>]"],
        push,
        can=can_push_up_to,
        on_another=True,
    ),
    SWAP,
    MARK,
    STOP,
    ENDS_A_MOVE,
    Event(ENTERS_MARK, ["enter~ {mark}", "(<go>) (onto|on|into) {mark}"], details={"mark": "mark"}, then=go_on),
    Modifier(
        AT_MOST,
        [
            "is~ limited to <steps> of movement per turn",
            "<may> (only <go>|<go> (only|at most|no more than)) <steps> (per|a|each) turn",
            "cannot move more than <steps> [(per|a|each) turn]",
        ],
        values=["steps"],
    ),
    Modifier(
        FARTHER,
        [
            "go~ <steps> farther with each move",
            "<whose_moves> (go|move you|take you) <steps> (farther|further)",
            "<whose_moves> (go|get) + {steps:plain}",
            "<whose_moves> move you {steps:plain} <extra> (space|step)",
        ],
        values=["steps"],
    ),
    Modifier(
        SHORTER,
        [
            "go~ <steps> less with each move",
            "[all|each of] {who:whose} moves (go|is) <steps> (less|shorter)",
        ],
        values=["steps"],
    ),
    Modifier(CANNOT_MOVE, ["cannot move", "cannot move at all"]),
    Modifier(CANNOT_BE_MOVED, ["cannot be moved by an opponent", "cannot be (moved|pushed) [by [an|your] opponent]"]),
    Modifier(CANNOT_ENTER, ["cannot enter {space}", "cannot <go> (on|onto|into|through) {space}"], values=["space"]),
    Remark(
        "keeps the key",
        [
            "a key in hand comes along",
            "(a|any|your) key [you (carry|is (carrying|holding))] come (along|with you|too)",
            "you (may|can) (bring|take|keep) (your|a|any) key [with you]",
            "(you|they) keep (your|their|any) key [[,] if (you|they) have one]",
        ],
    ),
    IGNORES_WALLS,
    Remark("lands on a piece", ["a move ends on a piece", "[you] must (land|end|finish) on a piece"]),
]
