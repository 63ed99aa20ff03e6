"""Words for changing the maze: placing, turning, raising, lowering, swapping and removing pieces."""

from collections.abc import Callable

from .... import count_bits, note
from ....language import Event, Idiom, Kind, Modifier, Remark, Reminder, Unit, Verb, ends_with
from ..effects import build, rotate, set_level, ways_to_lay
from ..grid import EXIT_NAMES, LEVELS, SPACES, distance, fits, turned
from ..maze import alterable, cover, lay, placeable, uncover
from ..modifiers import CANNOT_BUILD, LOCKED, barred_spaces
from ..parameters import Design
from ..state import BUILDS, State

QUARTER_TURN = 90


def can_build(state: State, design: Design, who: int, level: int, site: int, exits: int) -> bool:
    """The piece has the shape that it was stocked with."""
    shape, is_its_shape = state.shape_in_hand[who], False
    for _ in range(ways_to_lay(design, shape)):
        is_its_shape |= shape == exits
        shape = turned(shape)
    return is_its_shape and 1 <= level <= LEVELS and placeable(state, design, who, level, exits) >> site & 1 != 0


def can_alter(state: State, design: Design, space: int) -> bool:
    return alterable(state) >> space & 1 != 0


def turned_by(exits: int, degrees: int) -> int:
    """Clockwise."""
    for _ in range(degrees // QUARTER_TURN % 4):
        exits = turned(exits)
    return exits


def can_face(state: State, design: Design, space: int, exits: int) -> bool:
    return exits != state.exits[space] and fits(exits) >> space & 1 != 0 and can_alter(state, design, space)


def can_rotate(state: State, design: Design, space: int, exits: int) -> bool:
    quarter = turned(state.exits[space])
    return exits in (quarter, turned(quarter), turned(turned(quarter))) and can_face(state, design, space, exits)


def can_rotate_by(state: State, design: Design, space: int, exits: int, degrees: int = QUARTER_TURN) -> bool:
    either_way = exits == turned_by(state.exits[space], degrees) or turned_by(exits, degrees) == state.exits[space]
    return either_way and can_face(state, design, space, exits)


def rotate_by(state: State, design: Design, who: int, space: int, exits: int, degrees: int = QUARTER_TURN) -> None:
    rotate(state, design, who, space, exits)


def turning(times: int) -> tuple[Callable[..., None], Callable[..., bool]]:
    """Three times clockwise is once the other way."""

    def does(state: State, design: Design, who: int, space: int, degrees: int = QUARTER_TURN) -> None:
        rotate(state, design, who, space, turned_by(state.exits[space], times * degrees))

    def can(state: State, design: Design, space: int, degrees: int = QUARTER_TURN) -> bool:
        return can_face(state, design, space, turned_by(state.exits[space], times * degrees))

    return does, can


def can_set_level(state: State, design: Design, space: int, level: int) -> bool:
    return 1 <= level <= LEVELS and level != state.level[space] and can_alter(state, design, space)


def raise_piece(state: State, design: Design, who: int, space: int, levels: int = 1, most: int = LEVELS) -> None:
    set_level(state, design, who, space, min(state.level[space] + levels, most, LEVELS))


def can_raise(state: State, design: Design, space: int, levels: int = 1, most: int = LEVELS) -> bool:
    return levels > 0 and state.level[space] < min(most, LEVELS) and can_alter(state, design, space)


def lower_piece(state: State, design: Design, who: int, space: int, levels: int = 1, least: int = 1) -> None:
    set_level(state, design, who, space, max(state.level[space] - levels, least, 1))


def can_lower(state: State, design: Design, space: int, levels: int = 1, least: int = 1) -> bool:
    return levels > 0 and state.level[space] > max(least, 1) and can_alter(state, design, space)


def remove(state: State, design: Design, who: int, space: int) -> None:
    uncover(state, space)
    note(state, "remove", who, space, state.level[space])


def swap_pieces(state: State, design: Design, who: int, space: int, other: int) -> None:
    level, exits = state.level[space], state.exits[space]
    lay(state, space, state.level[other], state.exits[other])
    lay(state, other, level, exits)
    note(state, "swap_pieces", who, space, other)


def can_swap_pieces(state: State, design: Design, space: int, other: int) -> bool:
    differ = state.level[space] != state.level[other] or state.exits[space] != state.exits[other]
    fit = fits(state.exits[space]) >> other & fits(state.exits[other]) >> space & 1 != 0
    return differ and fit and can_alter(state, design, space) and can_alter(state, design, other)


def move_piece(state: State, design: Design, who: int, space: int, site: int) -> None:
    cover(state, site, state.level[space], state.exits[space])
    uncover(state, space)
    note(state, "move_piece", who, space, site)


def can_move_piece(state: State, design: Design, who: int, space: int, site: int) -> bool:
    sites = state.at_level[0] & fits(state.exits[space]) & ~barred_spaces(state, 1 << CANNOT_BUILD | 1 << LOCKED, who)
    return sites >> site & 1 != 0 and can_alter(state, design, space)


def can_nudge_piece(state: State, design: Design, who: int, space: int, site: int) -> bool:
    return distance(space, site) == 1 and can_move_piece(state, design, who, space, site)


def reshape(state: State, design: Design, who: int, space: int, exits: int) -> None:
    lay(state, space, state.level[space], exits)
    note(state, "reshape", who, space, exits)


def can_open(state: State, design: Design, space: int, exits: int) -> bool:
    old = state.exits[space]
    return exits & old == old and count_bits(exits ^ old) == 1 and can_face(state, design, space, exits)


def can_close(state: State, design: Design, space: int, exits: int) -> bool:
    old = state.exits[space]
    is_a_shape = count_bits(exits) >= 2
    return is_a_shape and exits | old == old and count_bits(exits ^ old) == 1 and can_face(state, design, space, exits)


def can_make_a_cross(state: State, design: Design, space: int, exits: int) -> bool:
    return count_bits(exits) == 4 and can_face(state, design, space, exits)


def _turn(times: int, way: str, *others: str) -> Verb:
    does, can = turning(times)
    said = "|".join([way, *others])
    phrases = [
        f"rotate~ {{space}} {{degrees:plain}} degrees {way} <spared>",
        f"<rotate> {{space}} (<angle>|once|a quarter turn) ({said})",
        f"<rotate> {{space}} ({said}) [<angle>|once|a quarter turn]",
        f"{{space}} <rotate> (<angle>|once|a quarter turn) ({said})",
    ]
    return Verb(phrases, does, can=can)


FRAGMENTS = {
    "rotate": "(rotate|turn|spin|twist)",
    "other_way": "(counterclockwise|anticlockwise|(counter|anti) clockwise)",
    "to_most": "((up to|to a (maximum|max) of|no higher than|max|maximum) level {most:plain})",
    "either_way": "([in] either (direction|way)|clockwise or <other_way>|left or right|whichever way you <like>)",
    "angle": "([by] {degrees:plain} [degrees|°])",
    "spared": "\\( never the centre , a starting space or an occupied one \\)",
    "if_free": "([,] unless (someone|a player|anyone) is [standing] on it)",
    "centre": "(D4|the (centre|center) [space] [D4])",
    "starts": "([a|the|either|either of the] (start|starting space|start space))",
    "spared_space": "(<centre>|<starts>|[an] occupied (space|piece))",
    "edge": "(the (board edge|edge|border|(edge|border) of the board))",
}

BUILD = Verb(
    [
        "place~ a level {level:plain} piece",
        "(place|build|lay|lay down|put down|add) (a|one|this) [new|free] level {level:plain} (piece|tile) [for free]",
    ],
    build,
    can=can_build,
)
ROTATE = Verb(
    [
        "rotate~ {space} to face any way <spared>",
        "<rotate> {space} [(to face|to|in) any (way|direction|orientation)|any way"
        "|[to face|so [that] it face] (whichever|any) (way|direction) you <like>|however you <like>|as you "
        "<like>|freely]",
    ],
    rotate,
    can=can_rotate,
)
ROTATIONS_BY = [
    Verb(
        [
            "rotate~ {space} {degrees:plain} degrees in either direction <spared>",
            "<rotate> {space} (<angle>|a quarter turn) [[,] <either_way>]",
        ],
        rotate_by,
        can=can_rotate_by,
    ),
    _turn(1, "clockwise", "to the right"),
    _turn(3, "counterclockwise", "<other_way>", "to the left"),
]
SET_LEVEL = Verb(
    [
        "make~ {space} level {level:plain} <spared>",
        "make {space} [a] level {level:plain} [piece]",
        "(turn|change) {space} into a level {level:plain} (piece|version)",
        "(set|change|reset) {space} to level {level:plain}",
        "(knock|bring|flatten|reduce) {space} [back] [down] to level {level:plain}",
        "{space} become level {level:plain}",
    ],
    set_level,
    can=can_set_level,
)
ALTERATIONS = [
    ROTATE,
    *ROTATIONS_BY,
    SET_LEVEL,
    Verb(
        [
            "raise~ {space} by {levels} , to at most level {most:plain} <spared>",
            "(raise|upgrade|lift|boost|bump|build) {space} (up [by]|by) {levels}",
            "(raise|upgrade|lift|boost) {space} {levels}",
            "add {levels} to {space}",
            "make {space} {levels} (taller|higher)",
            "(raise|upgrade|lift) {space} [by] {levels} ([,] <to_most>|\\( <to_most> \\))",
            "{space} (gain|go up [by]|rise [by]|is raised [by]) {levels}",
        ],
        raise_piece,
        can=can_raise,
    ),
    Verb(
        [
            "lower~ {space} by {levels} , to at least level {least:plain} <spared>",
            "(lower|downgrade|reduce|sink|drop) {space} [by] {levels}",
            "knock {space} down [by] {levels}",
            "make {space} {levels} (shorter|lower)",
            "{space} (lose|go down [by]|drop [by]|sink [by]|is lowered [by]) {levels}",
        ],
        lower_piece,
        can=can_lower,
    ),
    Verb(
        [
            "remove~ the top piece of {space} <spared>",
            "(remove|destroy|demolish|smash|blow up) {space} [from the (board|maze)] [<if_free>]",
            "(remove|destroy|take|smash|knock|lift|pop) the top (piece|tile) (of|from|off|off of|on) {space} "
            "[<if_free>]",
        ],
        remove,
        can=can_alter,
    ),
    Verb(
        [
            "swap~ {space} with {other:space} [, {pair:plain} pieces in all] <spared>",
            "(swap|switch|exchange) {space} (with|and) {other:space} [, {pair:plain} pieces in all]",
        ],
        swap_pieces,
        can=can_swap_pieces,
    ),
    Verb(
        [
            "move~ the top piece of {space} to an empty space <spared>",
            "(move|relocate|shift) {space} to (a|any) empty (space|square)",
            "(pick up|lift|take) {space} and (put|place|drop|set) it [down] on (a|any) empty (space|square)",
        ],
        move_piece,
        can=can_move_piece,
    ),
    Verb(
        [
            "move~ the top piece of {space} to an empty space next to it <spared>",
            "(move|slide|shift|push) {space} (to|into|onto) (an adjacent empty|an empty adjacent) (space|square)",
        ],
        move_piece,
        can=can_nudge_piece,
    ),
    Verb(
        [
            "add~ an exit to {space} <spared>",
            "add (a|one) (exit|opening) to {space}",
            "(open|remove|break|knock (down|out)) (a|one) wall (of|on|in|from) {space}",
        ],
        reshape,
        can=can_open,
    ),
    Verb(
        [
            "close~ an exit of {space} , leaving at least a pair <spared>",
            "(close|remove|seal|block) (a|one) (exit|opening) (of|on|from) {space}",
            "add a wall to {space}",
        ],
        reshape,
        can=can_close,
    ),
    Verb(
        [
            "turn~ {space} into a cross <spared>",
            "(turn|change) {space} into a (cross|crossroads) [piece]",
            "make {space} a (cross|crossroads) [piece]",
        ],
        reshape,
        can=can_make_a_cross,
    ),
]
SPARES = Remark(
    "spares",
    [
        "this cannot be used on the centre , a starting space or an occupied space",
        "<spared_space> [(,|[,] and) <spared_space>] [[,] and <spared_space>] is (off limits|protected)",
        "[<this>] <cannot> be used on <spared_space> [(,|[,] or) <spared_space>] [[,] or <spared_space>]",
    ],
)

WORDS = [
    Unit("levels", "level", up_to=False),
    Kind("site", count=SPACES, question="Build on which space?"),
    Kind("exits", count=len(EXIT_NAMES), question="With which exits?"),
    BUILD,
    *ALTERATIONS,
    Idiom(
        "(swap|switch|exchange) [any] {pair:plain} {things:space_set}",
        "swap a {things} with a {things}, {pair} pieces in all",
    ),
    Idiom("give {space} a (spin|turn|twist)", "rotate {space}"),
    Idiom("(swap|switch|exchange) the top pieces (of|on) {pair:plain} {things:space_set}", "swap {pair} {things}"),
    Reminder("keys (do not move|stay (put|where they are))", ends_with(*ALTERATIONS)),
    Idiom("give {space} a quarter turn [[,] <either_way>]", "rotate {space} 90 degrees"),
    Idiom("<rotate> {space} (around|halfway [around]|a half turn)", "rotate {space} 180 degrees"),
    Reminder(
        "anywhere you (could|can) [normally|legally] (place (one|it|a piece)|build)"
        "|(following|using) the (normal|usual) [placement] rules|(normal|usual) placement rules apply",
        ends_with(BUILD),
    ),
    Reminder(
        "(as long as|if|provided) (nobody|no one) is [standing] on it|it <cannot> have (anyone|a player) on it",
        ends_with(*ALTERATIONS),
    ),
    SPARES,
    Remark(
        "stays on the board",
        [
            "no path may point off the board",
            "(it|the [new] exit|exits|paths) <cannot> (point|lead|face) off the (board|edge)",
            "(its|the) (path|exit) <cannot> (meet|touch|connect (to|with)|point (at|off)|face) (<edge>|the board)",
            "skip any that would [end up] (point|pointing) off the board",
        ],
    ),
    Event(
        BUILDS,
        [
            "place~ a piece [on {space}]",
            "(build|lay|put|put down) a (piece|tile) [down] [on {space}]",
            "build [on {space}]",
        ],
        details={"space": "space"},
    ),
    Modifier(CANNOT_BUILD, ["cannot build on {space}", "cannot (place|put) a piece on {space}"], values=["space"]),
    Modifier(
        LOCKED,
        [
            "{space} cannot be changed",
            "{space} <cannot> be (changed|altered)",
            "lock {space} [in place]",
            "(nobody|no one) can (change|alter|rotate or change) {space}",
        ],
        values=["space"],
        everyone=True,
    ),
]
