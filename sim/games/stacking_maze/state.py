"""A game in progress, and the actions that players take."""

from ... import GameState, Ints, array, counter, inline, scratch
from .grid import LEVELS, SPACES
from .parameters import MAX_PLACES, MAX_SLOTS

EMPTY = -1  # the item in an empty place or slot
ORDINALS = ("first", "second", "third")

# An action is a verb, a place or slot, and a target. Hiding has the hiding's number in place of those two.
END, HIDE, BUY_TO_USE, BUY_TO_STORE, USE, DISCARD = range(6)
NO_TARGET = -1
_TARGET_BITS, _VERB_SHIFT = 10, 16


@inline
def action_of(verb: int, source: int, target: int) -> int:
    return verb << _VERB_SHIFT | source << _TARGET_BITS | target


@inline
def verb_of(action: int) -> int:
    return action >> _VERB_SHIFT


@inline
def detail_of(action: int) -> int:
    return action & (1 << _VERB_SHIFT) - 1


@inline
def source_of(action: int) -> int:
    return detail_of(action) >> _TARGET_BITS


@inline
def target_of(action: int) -> int:
    return action & (1 << _TARGET_BITS) - 1


@inline
def laid(space: int, exits: int) -> int:
    """The target of a piece or a rotation. That of any other item is a space, a place, or 0."""
    return space << 4 | exits


@inline
def unlaid(target: int) -> tuple[int, int]:
    return target >> 4, target & 15


class State(GameState):
    level: Ints = array(SPACES)
    exits: Ints = array(SPACES)
    # The same, as sets of spaces.
    at_level: Ints = array(LEVELS + 1)
    with_exit: Ints = array(4)
    changes: int  # to the maze so far, by which bots know that a plan is stale
    position: Ints = array(2)

    # Each seat's own keys, which the other hid.
    hidings_made: int
    keys: Ints = array(2)
    searched: Ints = array(2)  # where a key would have been revealed
    revealed: Ints = array(2)
    taken: Ints = array(2)
    carrying: Ints = array(2, start=EMPTY)  # where the key in hand was hidden
    delivered: Ints = array(2)

    income: int
    purse: Ints = array(2)
    inheritance_due: Ints = array(2)
    inheritances: Ints = array(2)
    slots: Ints = array(2)
    stored: Ints = array(2, MAX_SLOTS, start=EMPTY)
    stored_exits: Ints = array(2, MAX_SLOTS)
    purchases: int  # in this turn
    acted: bool
    turns_without_buying: Ints = array(2)
    nets: Ints = array(2)

    # The shop, by place. `stock` writes all that is known of an item.
    vacant: int  # a bit for each place
    ware: Ints = scratch(MAX_PLACES)
    ware_exits: Ints = scratch(MAX_PLACES)
    price: Ints = scratch(MAX_PLACES)
    on_sale_since: Ints = scratch(MAX_PLACES)
    ticket: Ints = scratch(MAX_PLACES)  # names one stocking of one shelf, for chance
    reserved_for: Ints = scratch(MAX_PLACES)  # turns of the opponent's
    stockings: Ints = array(MAX_PLACES)  # so far, by shelf
    reservations: Ints = array(2)  # a bit for each place

    coins_earned: int = counter("Coins earned, before the purse limit")
    coins_spent: int = counter("Coins spent")
    coins_lost: int = counter("Coins lost to the purse limit")
    coins_held: int = counter("Coins held at the end")
    idle_turns: int = counter("Turns in which nothing was bought or used")
    forced_purchases: int = counter("Purchases that met a duty to buy")
    waived_purchases: int = counter("Duties to buy that were waived")
    nets_used: int = counter("Safety nets used")
    turns_lost: int = counter("Turns lost to the clock")
    deliveries: Ints = counter("Deliveries", per="keys")
    delivery_round: Ints = counter("Round of delivery", per="keys", over="deliveries")
    stocked: Ints = counter("Offered", per="items")
    bought: Ints = counter("Bought", per="items")
    price_paid: Ints = counter("Price paid", per="items", over="bought")
    rounds_on_shelf: Ints = counter("Rounds on the shelf before it was bought", per="items", over="bought")
    used: Ints = counter("Used", per="items")
    built: Ints = counter("Pieces built on each space", per="spaces")
    visited: Ints = counter("Moves that end on each space", per="spaces")
    keys_hidden: Ints = counter("Keys hidden on each space", per="spaces")
    keys_delivered: Ints = counter("Share of each space's keys that are delivered", per="spaces", over="keys_hidden")
    key_round: Ints = counter("Round in which a key from each space is delivered", per="spaces", over="keys_delivered")


@inline
def round_of(turns: int) -> int:
    return (turns + 1) >> 1
