"""Words that name and describe spaces, pieces and lines."""

from .... import count_bits
from ....language import NONE, Amount, Idiom, Kind, Named, Property
from ..grid import (
    BOTTOM,
    CENTRE,
    COLUMN_A,
    COLUMN_G,
    CORNERS,
    LINES,
    PROTECTED,
    ROW_1,
    ROW_7,
    SIDE,
    SPACE_NAMES,
    TOP,
    distance,
)
from ..maze import linked_to, links, occupied
from ..parameters import Design
from ..state import State

# The rulebook's, from level 1 up.
COLORS = ("blue", "green", "yellow", "orange", "red")
_EDGE = ROW_1 | ROW_7 | COLUMN_A | COLUMN_G


def is_a_piece(state: State, design: Design, space: int) -> bool:
    return state.level[space] > 0


def is_bare(state: State, design: Design, space: int) -> bool:
    return state.level[space] == 0


def is_unoccupied(state: State, design: Design, space: int) -> bool:
    return not occupied(state) >> space & 1


def is_occupied(state: State, design: Design, space: int) -> bool:
    return occupied(state) >> space & 1 != 0


def is_an_unoccupied_piece(state: State, design: Design, space: int) -> bool:
    return is_a_piece(state, design, space) and is_unoccupied(state, design, space)


def is_on_the_board(state: State, design: Design, space: int) -> bool:
    return True


def is_on_the_edge(state: State, design: Design, space: int) -> bool:
    return _EDGE >> space & 1 != 0


def is_in_a_corner(state: State, design: Design, space: int) -> bool:
    return CORNERS >> space & 1 != 0


def is_a_start(state: State, design: Design, space: int) -> bool:
    return space != CENTRE and PROTECTED >> space & 1 != 0


def steps_from(state: State, space: int, who: int, whom: int) -> int:
    """Walls or not, from `whom`, or if the text names nobody, from its subject."""
    return distance(space, state.position[who if whom == NONE else whom])


def is_adjacent(state: State, design: Design, space: int, who: int, whom: int = NONE) -> bool:
    return steps_from(state, space, who, whom) == 1


def is_within(state: State, design: Design, space: int, who: int, steps: int, whom: int = NONE) -> bool:
    return steps_from(state, space, who, whom) <= steps


def is_away(state: State, design: Design, space: int, who: int, steps: int) -> bool:
    return steps_from(state, space, who, NONE) == steps


def is_diagonal(state: State, design: Design, space: int, who: int) -> bool:
    here = state.position[who]
    return abs(here // SIDE - space // SIDE) == 1 and abs(here % SIDE - space % SIDE) == 1


def is_connected(state: State, design: Design, space: int, who: int) -> bool:
    right, down = links(state)
    return linked_to(1 << state.position[who], right, down) >> space & 1 != 0


def is_in_line(state: State, design: Design, space: int, line: int) -> bool:
    return LINES[line] >> space & 1 != 0


def has_level(state: State, design: Design, space: int, level: int, other: int = NONE) -> bool:
    return state.level[space] in (level, other)


def has_color(state: State, design: Design, space: int, color: int, other: int = NONE) -> bool:
    return state.level[space] > 0 and state.level[space] - 1 in (color, other)


def is_at_least(state: State, design: Design, space: int, level: int) -> bool:
    return state.level[space] >= max(level, 1)


def is_at_most(state: State, design: Design, space: int, level: int) -> bool:
    return 0 < state.level[space] <= level


def is_lower(state: State, design: Design, space: int, who: int) -> bool:
    return 0 < state.level[space] < level_under(state, design, who)


def is_higher(state: State, design: Design, space: int, who: int) -> bool:
    return state.level[space] > level_under(state, design, who)


def is_near_in_level(state: State, design: Design, space: int, who: int, levels: int) -> bool:
    return state.level[space] > 0 and abs(state.level[space] - level_under(state, design, who)) <= levels


def is_level(state: State, design: Design, space: int, who: int) -> bool:
    return state.level[space] == level_under(state, design, who)


def has_exits(state: State, design: Design, space: int, count: int) -> bool:
    return count_bits(state.exits[space]) == count


def level_under(state: State, design: Design, who: int) -> int:
    return state.level[state.position[who]]


def level_of(state: State, design: Design, space: int) -> int:
    return state.level[space]


def start_of(state: State, design: Design, whose: int) -> int:
    return BOTTOM if whose else TOP


def space_of(state: State, design: Design, whom: int) -> int:
    return state.position[whom]


def centre(state: State, design: Design) -> int:
    return CENTRE


def is_a_row(state: State, design: Design, line: int) -> bool:
    return line < SIDE


def is_a_column(state: State, design: Design, line: int) -> bool:
    return line >= SIDE


def row_of(state: State, design: Design, whose: int) -> int:
    return state.position[whose] // SIDE


def column_of(state: State, design: Design, whose: int) -> int:
    return SIDE + state.position[whose] % SIDE


def stands_on(state: State, design: Design, player: int, space: int) -> bool:
    return state.position[player] == space


def stands_next_to(state: State, design: Design, player: int, whom: int = NONE) -> bool:
    return distance(state.position[player], state.position[1 - player if whom == NONE else whom]) == 1


def stands_near(state: State, design: Design, player: int, steps: int, whom: int = NONE) -> bool:
    return distance(state.position[player], state.position[1 - player if whom == NONE else whom]) <= steps


FRAGMENTS = {
    "piece": "(piece|tile|stack)",
    "stand": "(is standing|stand|is)",
    "yours": "(yours|your (piece|own|current piece|level)|the (piece|one) [that] you (occupy|are on|are standing on))",
}

ADJACENT = Property("space", is_adjacent, before=["orthogonally adjacent", "adjacent|neighboring"])
NEXT_TO = Property("space", is_adjacent, after="(next to|[orthogonally] adjacent to|beside) {whom}")
WITHIN = Property(
    "space",
    is_within,
    after=[
        "within <steps> [of {whom}]",
        "(up to|at most|no more than) <steps> (away|[away] from {whom})",
    ],
)
AWAY = Property("space", is_away, after=["exactly <steps> away", "<steps> away"])
OCCUPIED = Property("space", is_occupied, before="occupied")
A_START = Property("space", is_a_start, noun="starting space", before="(starting|start)")
PROTECTED_NAMES = [
    Named(
        "space",
        ["{whose} starting space", "{whose} (start|home|(start|starting|home) (space|square|piece|tile|position))"],
        start_of,
    ),
    Named(
        "space",
        [
            "the space that {whom} is~ on",
            "the (space|square|<piece>) [that] {whom} (<stand> on|occupy)",
            "the <piece> (under|beneath) {whom}",
            "{whom:whose} [current] (space|square|piece|tile)",
        ],
        space_of,
    ),
    Named("space", "the (centre|center|middle) [space|square|of the board]", centre),
]

WORDS = [
    Kind("space", "(space|square|spot)", names=SPACE_NAMES),
    Kind("color", "color of piece", names=COLORS),
    Kind("line", "(row or column|column or row|line)", len(LINES)),
    *PROTECTED_NAMES,
    Idiom("(that|the same|the chosen) <piece>", "that space", type="space"),
    Idiom("(other than|except) {space:space_one}", "that is not {space}", type="space_tail"),
    Property("space", is_a_piece, noun="<piece>"),
    Property("space", is_an_unoccupied_piece, noun="(empty|vacant|free) <piece>"),
    Property("space", is_bare, after="(with no|without a) piece [on it]"),
    Property(
        "space",
        is_unoccupied,
        before="unoccupied",
        after=[
            "[that] (nobody|no one|no player) (is|'s) [standing] on",
            "with (nobody|no one) [standing] on (it|them)",
        ],
    ),
    OCCUPIED,
    A_START,
    Property("space", is_on_the_board, after="(on the board|in the maze|anywhere [on the board])"),
    Property("space", is_on_the_edge, after="on the (edge|border) [of the board]", before="(edge|border|outer)"),
    Property("space", is_in_a_corner, after="in a corner [of the board]"),
    ADJACENT,
    NEXT_TO,
    WITHIN,
    AWAY,
    Property("space", is_diagonal, before="(diagonally adjacent|diagonal)"),
    Property("space", is_connected, after="connected to <yours>"),
    Property("space", is_in_line, after="(in|on) {line}"),
    Property(
        "space",
        has_level,
        before="level {level:plain} [or {other:plain}]",
        after="(of|at) level {level:plain} [or {other:plain}]",
    ),
    Property("space", has_color, before="{color:color_name} [and {other:color_name}]"),
    Property(
        "space",
        is_at_least,
        before="level {level:plain} (or (higher|more|above|greater)|+)",
        after="(of|at) level {level:plain} (or (higher|more|above|greater)|+)",
    ),
    Property(
        "space",
        is_at_most,
        before="level {level:plain} or (lower|less|below)",
        after="(of|at) level {level:plain} or (lower|less|below)",
    ),
    Property("space", is_lower, after="(lower than|of a lower level than) <yours>", before="lower [level]"),
    Property("space", is_higher, after="(higher than|of a higher level than) <yours>", before="higher [level]"),
    Property("space", is_near_in_level, after="within {levels} of <yours>"),
    Property(
        "space",
        is_level,
        after=["of the same level as <yours>", "(of|on|at|with) the same (level|color) [as <yours>]"],
        does="(share a|have the same) (level|color) (with|as) <yours>",
    ),
    Property("space", has_exits, after="with [exactly] {count:plain} exit~"),
    Amount(["the level of {space}"], level_of),
    Property("line", is_a_row, noun="row"),
    Property("line", is_a_column, noun="column"),
    Idiom("(that|the chosen) (row|column)", "that line", type="line"),
    Named("line", "{whose} [current] row", row_of),
    Named("line", "{whose} [current] column", column_of),
    Property("player", stands_on, after="[standing] on {space}"),
    Property("player", stands_near, after="within <steps> [of {whom}]"),
    Property("player", stands_next_to, after="(next to|adjacent to|beside) {whom}"),
]
