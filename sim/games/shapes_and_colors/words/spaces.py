"""Words that name and describe spaces, colors and shapes."""

from ....language import Amount, Idiom, Kind, Modifier, Named, Order, Property, Unit
from .. import constants, effects, moves
from ..deck import COLORS, SHAPES

FRAGMENTS = {
    "space": "(space|tile|spot)",
}

NEXT = Order("space", "the next|next", effects.nth_ahead)
PREVIOUS = Order("space", "the previous|the last|previous", effects.nth_behind)
NEAREST = Order("space", "the nearest|the closest|nearest", effects.nth_nearest)
GO = Named("space", "GO|[the] start|the beginning|the (starting|start|go) <space>", effects.go_space)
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
    Idiom("(put|place|leave) <this> (on|beside|next to) {space}", "consider {space}"),
    Modifier(constants.WILD_TILE, "{space} (count~ as|is) (every|any|all) color", values=["space"], everyone=True),
]
