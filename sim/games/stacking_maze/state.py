"""A game in progress, and the actions that players take."""

from ... import Flags, GameState, Ints, array, counter, inline, scratch
from ...language import FIRST_EVENT, NONE, Script, script
from .grid import LEVELS, LINES, SPACES
from .parameters import KEYS, MAX_MARKS, MAX_PLACES, MAX_SLOTS

EMPTY = -1  # the item in an empty place or slot
HINTS = len(LINES) + 1  # one for each line, and the latest about a distance
ORDINALS = ("first", "second", "third")

# An action is a verb, a place or slot, and a target. Hiding has the hiding's number in place of those two.
# So has the answer to an item's question: its option, plus one.
END, HIDE, BUY_TO_USE, BUY_TO_STORE, USE, DISCARD, ANSWER = range(7)
# Never legal: in a bot's try, to have the use of an item in the shop without buying it.
BORROW = ANSWER + 1
NO_TARGET = -1
_TARGET_BITS, _VERB_SHIFT = 10, 16

# What items can wait for, or answer.
BUYS, USES, BUILDS, MOVES, ENTERS_MARK, FINDS, PICKS_UP, DELIVERS = range(FIRST_EVENT, FIRST_EVENT + 8)
# What the turn goes on with, once every item has had its say.
ACTING, ENDING, CLOSING, PASSING, OPENING = range(5)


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
def answer_of(option: int) -> int:
    return action_of(ANSWER, 0, option + 1)


@inline
def option_of(action: int) -> int:
    return detail_of(action) - 1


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
    beneath: Ints = array(SPACES)  # the pieces under the top one: see `maze.cover`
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

    # All that follows, up to the counters, is the work of items in words.
    script: Script = script()
    phase: int
    aim: int = NO_TARGET  # the target that came with the action, for an item that the effect columns can express
    space_in_question: int  # the last that a player chose to change or build on
    shape_in_hand: Ints = array(2)
    used_once: Ints = array("items")  # a bit for each seat that has used one that is limited to once a game
    items_used: Ints = array(2)  # in this turn
    moved: Ints = array(2)  # spaces, in this turn
    extra_income: Ints = array(2)
    extra_purchases: Ints = array(2)
    extra_turns: Ints = array(2)
    turns_to_skip: Ints = array(2)
    marked_up: bool
    markup: Ints = array(MAX_PLACES)  # the part of each price that is only for the player whose turn it is

    dropped: Ints = array(2)  # the spaces on which a seat's keys were dropped
    dropped_on: Ints = array(2, KEYS, start=EMPTY)
    dropped_from: Ints = scratch(2, KEYS)  # where each was hidden
    hints: Ints = array(2, HINTS)  # sets of spaces, in each of which a seat has learnt that a key lies
    clues: Ints = array(2)  # how often an item has told a seat something of its keys

    marks: int
    mark: Ints = scratch(MAX_MARKS)
    secret_marks: Ints = array(2)  # a bit for each mark that only this seat knows
    # A walk is taken a step at a time while a mark may interrupt it.
    heading: Ints = array(2, start=NONE)
    through_walls: Flags = array(2)
    steps_taken: Ints = array(2)
    marks_passed: Ints = array(2)  # of those that may be on the walker's present space

    coins_earned: int = counter("Coins earned, before the purse limit")
    coins_spent: int = counter("Coins spent")
    coins_lost: int = counter("Coins lost to the purse limit, or to an item")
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
