"""What each item can be used on, and what it does."""

from ... import inline, lowest_bit, note, offer
from .grid import fits, turned, turnings
from .items import COINS, DEVOLVE, INHERITANCE, JUMP, MOVE, PIECE, RESERVE, ROTATE, SLOT
from .keys import arrive
from .maze import alterable, jumpable, lay, placeable, walkable
from .parameters import ONCE_PER_GAME, Design
from .shop import earn, pay, purse_limit, receive, reservable, reserve
from .state import BUY_TO_USE, State, laid, source_of, unlaid, verb_of


@inline
def ways_to_lay(design: Design, exits: int) -> int:
    return turnings(exits) if design.rotate_on_place else 1


@inline
def may_inherit(state: State, design: Design) -> bool:
    if design.inheritance_limit == ONCE_PER_GAME:
        return state.inheritances[state.seat] == 0
    return not state.inheritance_due[state.seat]


@inline
def open_to_reserve(state: State, design: Design, action: int) -> int:
    """A Reserve that is being bought has left the shop, and any reservation on it has ended."""
    return reservable(state, design, 1 << source_of(action) if verb_of(action) == BUY_TO_USE else 0)


def offer_uses(state: State, design: Design, action: int, item: int, exits: int, price: int) -> None:
    """Offer `action` with each target on which an item would change something."""
    effect, amount = design.items.effect[item], design.items.amount[item]
    if effect == PIECE:
        for _ in range(ways_to_lay(design, exits)):
            spaces = placeable(state, design, amount, exits)
            while spaces:
                offer(state, action + laid(lowest_bit(spaces), exits))
                spaces &= spaces - 1
            exits = turned(exits)
    elif effect == ROTATE:
        offer_rotations(state, action)
    else:
        targets = plain_targets(state, design, action, effect, amount, price)
        while targets:
            offer(state, action + lowest_bit(targets))
            targets &= targets - 1


def offer_rotations(state: State, action: int) -> None:
    spaces = alterable(state)
    while spaces:
        space = lowest_bit(spaces)
        spaces &= spaces - 1
        exits = turned(state.exits[space])
        while exits != state.exits[space]:
            if fits(exits) >> space & 1:
                offer(state, action + laid(space, exits))
            exits = turned(exits)


def plain_targets(state: State, design: Design, action: int, effect: int, amount: int, price: int) -> int:
    """A bit for each space or place. An item that needs no target has bit 0, if it can be used."""
    seat = state.seat
    if effect == MOVE:
        return walkable(state, design, amount)
    if effect == JUMP:
        return jumpable(state, design, amount)
    if effect == DEVOLVE:
        return alterable(state) & ~state.at_level[1]
    if effect == RESERVE:
        return open_to_reserve(state, design, action)
    if effect == SLOT:
        return int(state.slots[seat] < design.most_slots)
    if effect == INHERITANCE:
        return int(may_inherit(state, design))
    if effect == COINS:
        return int(state.purse[seat] - price < purse_limit(state, design))
    return int(state.purse[1 - seat] > 0)


@inline
def use(state: State, design: Design, item: int, target: int) -> None:
    seat, effect, amount = state.turn, design.items.effect[item], design.items.amount[item]
    state.used[item] += 1
    if effect == PIECE:
        space, exits = unlaid(target)
        lay(state, space, amount, exits)
        state.built[space] += 1
        note(state, "build", seat, amount, exits, space)
    elif effect <= JUMP:
        if effect == MOVE:
            note(state, "move", seat, state.position[seat], target)
        else:
            note(state, "jump", seat, state.position[seat], target)
        arrive(state, design, target)
    else:
        use_ability(state, design, effect, amount, target)


def use_ability(state: State, design: Design, effect: int, amount: int, target: int) -> None:
    seat = state.turn
    if effect == ROTATE:
        space, exits = unlaid(target)
        lay(state, space, state.level[space], exits)
        note(state, "rotate", seat, space, exits)
    elif effect == DEVOLVE:
        lay(state, target, 1, state.exits[target])
        note(state, "devolve", seat, target)
    elif effect == SLOT:
        state.slots[seat] = min(state.slots[seat] + amount, design.most_slots)
        note(state, "slot", seat, state.slots[seat])
    elif effect == INHERITANCE:
        state.inheritance_due[seat] = 1
        state.inheritances[seat] += 1
        note(state, "inheritance", seat)
    elif effect == RESERVE:
        reserve(state, design, target)
    elif effect == COINS:
        lost = earn(state, design, seat, amount)
        note(state, "coins", seat, amount, lost, state.purse[seat])
    else:
        coins = min(amount, state.purse[1 - seat])
        pay(state, 1 - seat, coins)
        lost = receive(state, design, seat, coins)
        note(state, "steal_coins", seat, coins, lost, state.purse[seat])
