"""Cards that are collected in sets. The third of a kind may be worth ten points and the fourth none.

An input that only grows with the count is slow to show that, so here each count is a feature of its own.
"""

from ..compiler.inlining import apart
from ..compiler.native import branch_off, scramble
from ..rules.state import NOBODY, GameState
from ..rules.zones import ORDERED, OWNER, SIZE, VIEWERS, store_of
from .network import add_term
from .records import Brief, Net, Trace
from .seeing import tell, zone_from

_HELD, _ROOM, _LAID = range(301, 304)
_LARGEST_SET, _LARGEST_HAND = 6, 12


@apart
def see_sets(trace: Trace, net: Net, brief: Brief, state: GameState) -> None:
    """Each seat's sets, where they can be seen, and the sizes of its own zones, which tell what time is left."""
    store, seat = store_of(state), state.seat
    for index in range(store.zones):
        owner, size = store.facts[index, OWNER], store.facts[index, SIZE]
        if owner == NOBODY or size == 0:
            continue
        name = zone_from(state, seat, index)
        if owner == seat:
            tell(trace, net, branch_off(scramble(_ROOM, name), min(size, _LARGEST_HAND)), 1)
        if store.facts[index, VIEWERS] >> seat & 1 and not store.facts[index, ORDERED]:
            for row in range(store.kinds):
                if brief.is_collected[row] and store.copies[index, row] > 1:
                    key = scramble(scramble(_HELD, name), row)
                    tell(trace, net, branch_off(key, min(store.copies[index, row], _LARGEST_SET)), 1)


@apart
def describe_set(trace: Trace, net: Net, state: GameState, move: int, row: int) -> None:
    """A feature of the option to make a move with a card: how many like it the seat has laid out already."""
    store, laid = store_of(state), 0
    for index in range(store.zones):
        is_laid_out = store.facts[index, OWNER] == state.seat and store.facts[index, VIEWERS] == store.everyone
        if is_laid_out and not store.facts[index, ORDERED]:
            laid += store.copies[index, row]
    add_term(trace, net, branch_off(scramble(move, _LAID), min(laid, _LARGEST_SET)), 1.0, False)
