"""Standing changes that items make to the rules. While there are none, each look-up is one test."""

from ... import apart, inline
from ...language import NONE, is_modified, modifier_least, modifier_total, modifier_value, next_modifier, use_up
from .parameters import Design
from .state import State

# Of moving. The first three have a number of steps.
AT_MOST, FARTHER, SHORTER, CANNOT_MOVE, CANNOT_BE_MOVED = range(5)
# Each of these has a space.
CANNOT_ENTER, CANNOT_BUILD, LOCKED = range(5, 8)
# These have a category, or NONE for every item. Then come the coins of a change of price, and the least price.
CANNOT_BUY, CANNOT_USE, DEARER, CHEAPER, NEXT_CHEAPER = range(8, 13)
NO_INCOME = 13

_CATEGORY, _COINS, _LEAST = range(3)
_OF_PRICES = 1 << DEARER | 1 << CHEAPER | 1 << NEXT_CHEAPER
NO_LIMIT = 10**6


@inline
def steps_allowed(state: State, seat: int, steps: int) -> int:
    """What becomes of a move of so many steps that a seat makes of its own accord."""
    return _modified_steps(state, seat, steps) if state.script.modifiers else steps


@apart
def _modified_steps(state: State, seat: int, steps: int) -> int:
    if steps > 0:
        steps += modifier_total(state, FARTHER, seat) - modifier_total(state, SHORTER, seat)
    return max(0, min(steps, allowance(state, seat)))


def allowance(state: State, seat: int) -> int:
    """How many more spaces a seat may move in this turn."""
    if is_modified(state, CANNOT_MOVE, seat):
        return 0
    return max(0, modifier_least(state, AT_MOST, seat, NO_LIMIT) - state.moved[seat])


@inline
def barred_spaces(state: State, modifiers: int, seat: int) -> int:
    """The spaces that some of these modifiers name. `modifiers` has a bit for each."""
    return _named_spaces(state, modifiers, seat) if state.script.modifiers & modifiers else 0


@apart
def _named_spaces(state: State, modifiers: int, seat: int) -> int:
    spaces = 0
    for modifier in range(CANNOT_ENTER, LOCKED + 1):
        effect = next_modifier(state, modifier, seat, NONE) if modifiers >> modifier & 1 else NONE
        while effect != NONE:
            spaces |= 1 << modifier_value(state, effect, 0)
            effect = next_modifier(state, modifier, seat, effect)
    return spaces


@apart
def _next_about(state: State, modifier: int, seat: int, category: int, after: int) -> int:
    """As `next_modifier`, among the effects that bear on a category of item."""
    effect = next_modifier(state, modifier, seat, after)
    while effect != NONE and modifier_value(state, effect, _CATEGORY) not in (NONE, category):
        effect = next_modifier(state, modifier, seat, effect)
    return effect


@inline
def is_forbidden(state: State, design: Design, modifier: int, seat: int, item: int) -> bool:
    if not state.script.modifiers >> modifier & 1:
        return False
    return _next_about(state, modifier, seat, design.category[item], NONE) != NONE


def mark_up(state: State, design: Design) -> None:
    """Put on each item the price that the player whose turn it is would pay. Rises come before discounts."""
    if not state.script.modifiers & _OF_PRICES:
        return
    state.marked_up = True
    for place in range(design.places):
        if not state.vacant >> place & 1:
            price = _own_price(state, design.category[state.ware[place]], state.price[place])
            state.markup[place], state.price[place] = price - state.price[place], price


def _own_price(state: State, category: int, price: int) -> int:
    for modifier in range(DEARER, NEXT_CHEAPER + 1):
        effect = _next_about(state, modifier, state.turn, category, NONE)
        while effect != NONE:
            coins = modifier_value(state, effect, _COINS)
            if modifier == DEARER:
                price += coins
            else:
                # The rulebook lets nothing fall below 1.
                least = modifier_value(state, effect, _LEAST)
                price = max(price - coins, min(price, 1 if least == NONE else least))
            effect = _next_about(state, modifier, state.turn, category, effect)
    return price


def restore_prices(state: State, design: Design) -> None:
    for place in range(design.places if state.marked_up else 0):
        state.price[place] -= state.markup[place]
        state.markup[place] = 0
    state.marked_up = False


def use_up_discounts(state: State, category: int) -> None:
    effect = _next_about(state, NEXT_CHEAPER, state.turn, category, NONE)
    while effect != NONE:
        use_up(state, effect)
        effect = _next_about(state, NEXT_CHEAPER, state.turn, category, effect)
