"""Words that name and describe spaces, colors and shapes."""

from ....language import Amount, Idiom, Kind, Modifier, Named, Order, Property, Unit
from .. import constants, effects, moves
from ..deck import COLORS, SHAPES

FRAGMENTS = {
    "space": "(space|tile|spot)",
    "rolled": "([that] you [just] (rolled|roll)|rolled|shown|on the die|that (come|came) up)",
}

NEXT = Order("space", "the [very] next|next|your next", effects.nth_ahead)
PREVIOUS = Order("space", "the previous|the last|previous", effects.nth_behind)
NEAREST = Order("space", "the nearest|the closest|nearest", effects.nth_nearest)
GO = Named("space", "GO|[the] start|the [very] beginning|the (starting|start|go) <space>", effects.go_space)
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
    after="(of|with|showing) ({shape}|a {shape:shape_name}) [on it]",
    noun="{shape:shape_name}",
)

WORDS = [
    Kind("space", "<space>", effects.spaces, question="Which tile?"),
    Kind("color", "color", names=COLORS),
    Kind("shape", "shape", names=SHAPES),
    Unit("steps", "(space|tile|spot|step|place|square)", bare=True, signed=True),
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
    Named("color", "the color (last rolled|<rolled>)", effects.color_rolled, by_chance=True),
    Named("shape", "the shape (last rolled|<rolled>)", effects.shape_rolled, by_chance=True),
    HAS_COLOR,
    HAS_SHAPE,
    Property("space", effects.is_empty, before="(empty|unoccupied|free|open|vacant)"),
    Property("space", effects.is_occupied, before="occupied"),
    Property("space", effects.is_near, after="within {steps} of {whom}"),
    Property("player", effects.stands_on, after="[standing|sitting] (on|at) {space}", does="(stand|sit) on {space}"),
    Property("player", effects.stands_near, after="within {steps} of {space}"),
    Idiom("within {steps} of {whom}", "within {steps} of the space that {whom} is on", type="player_after"),
    Idiom("the (last|most recent) {things:space_set} [that] (you|they) passed", "the previous {things}", type="space"),
    Idiom("[standing] on {color}", "on a space of {color}", type="player_after"),
    Idiom("[standing] on (that|the chosen) shape", "on a space of that shape", type="player_after"),
    Idiom(
        "the (next|previous|last|nearest|closest|first) {things:space_set} behind (you|them)",
        "the previous {things}",
        type="space",
    ),
    Idiom(
        "the (next|nearest|closest|first) {things:space_set} "
        "(ahead [of (you|them)]|in front of (you|them)|you (come to|see|reach))",
        "the next {things}",
        type="space",
    ),
    Idiom("the next {things:space_set} , whichever (come first|is (closer|nearer))", "the next {things}", type="space"),
    Idiom("the same <space> as {whom}", "the space that {whom} is on", type="space"),
    Idiom("the color [that] you is [standing] on", "the color of your space", type="color"),
    Idiom("the shape [that] you is [standing] on", "the shape of your space", type="shape"),
    Idiom("(matching|that match|in) {color}", "of {color}", type="space_after"),
    Idiom("(matching|that match|that have) {shape}", "of {shape}", type="space_after"),
    Idiom("(put|place|leave) <this> (on|beside|next to) {space}", "consider {space}"),
    Modifier(constants.WILD_TILE, "{space} (count~ as|is) (every|any|all) color", values=["space"], everyone=True),
]
