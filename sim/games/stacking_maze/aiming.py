"""A shortcut for the commonest items, a piece and a move, while other items are in force."""

from ... import apart
from .effects import build
from .items import MOVE, PIECE
from .maze import placeable, walkable
from .parameters import Design
from .state import NO_TARGET, State, unlaid
from .walks import walk_to


@apart
def use_as_aimed(state: State, design: Design, who: int, item: int) -> bool:
    """Do what the item's program would, if its target still stands. The program would first list every other target."""
    effect, amount = design.items.effect[item], design.items.amount[item]
    if state.aim == NO_TARGET:
        return False
    space, exits = unlaid(state.aim)
    if effect == PIECE and placeable(state, design, who, amount, exits) >> space & 1:
        build(state, design, who, amount, space, exits)
    elif effect == MOVE and walkable(state, design, who, amount) >> state.aim & 1:
        walk_to(state, design, who, who, state.aim, False)
    else:
        return False
    return True
