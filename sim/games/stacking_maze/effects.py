"""The items that the effect columns can express: what each can be used on, and what it does.

Such an item is bought or used together with its target, in one action. Its program is one verb, whose function is here.
"""

from ... import inline, lowest_bit, note, offer
from .grid import fits, turned, turnings
from .items import BLANK, COINS, DEVOLVE, INHERITANCE, JUMP, MOVE, PIECE, RESERVE, ROTATE, SLOT, STEAL_COINS
from .keys import arrive, tell
from .maze import alterable, cover, jumpable, lay, placeable, walkable
from .parameters import ONCE_PER_GAME, Design
from .shop import discard, earn, pay, purse_limit, receive, reservable, reserve
from .state import BUILDS, BUY_TO_USE, EMPTY, State, laid, source_of, unlaid, verb_of


@inline
def ways_to_lay(design: Design, exits: int) -> int:
    return turnings(exits) if design.rotate_on_place else 1


@inline
def may_inherit(state: State, design: Design, who: int) -> bool:
    if design.inheritance_limit == ONCE_PER_GAME:
        return state.inheritances[who] == 0
    return not state.inheritance_due[who]


@inline
def open_to_reserve(state: State, design: Design, action: int) -> int:
    """A Reserve that is being bought has left the shop, and any reservation on it has ended."""
    return reservable(state, design, state.seat, 1 << source_of(action) if verb_of(action) == BUY_TO_USE else 0)


def offer_uses(state: State, design: Design, action: int, item: int, exits: int, price: int) -> None:
    """Offer `action` with each target on which an item would change something."""
    effect, amount = design.items.effect[item], design.items.amount[item]
    if effect == PIECE:
        for _ in range(ways_to_lay(design, exits)):
            spaces = placeable(state, design, state.seat, amount, exits)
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
        return walkable(state, design, seat, amount)
    if effect == JUMP:
        return jumpable(state, design, seat, amount)
    if effect == DEVOLVE:
        return alterable(state) & ~state.at_level[1]
    if effect == RESERVE:
        return open_to_reserve(state, design, action)
    if effect == SLOT:
        return int(state.slots[seat] < design.most_slots)
    if effect == INHERITANCE:
        return int(may_inherit(state, design, seat))
    if effect == COINS:
        return int(state.purse[seat] - price < purse_limit(state, design, seat))
    return int(effect == BLANK or state.purse[1 - seat] > 0)


@inline
def use_directly(state: State, design: Design, item: int, target: int) -> None:
    """All that the item's program comes to, when its target is given and no other item could have a say."""
    seat, effect, amount = state.turn, design.items.effect[item], design.items.amount[item]
    if effect == PIECE:
        space, exits = unlaid(target)
        build(state, design, seat, amount, space, exits)
    elif effect <= JUMP:
        if effect == MOVE:
            note(state, "move", seat, state.position[seat], target)
        else:
            note(state, "jump", seat, state.position[seat], target)
        arrive(state, design, seat, target)
    else:
        use_ability(state, design, effect, amount, target)


def use_ability(state: State, design: Design, effect: int, amount: int, target: int) -> None:
    seat = state.turn
    if effect == ROTATE:
        space, exits = unlaid(target)
        rotate(state, design, seat, space, exits)
    elif effect == DEVOLVE:
        set_level(state, design, seat, target, 1)
    elif effect == SLOT:
        change_slots(state, design, seat, amount)
    elif effect == INHERITANCE:
        inherit(state, design, seat)
    elif effect == RESERVE:
        reserve(state, design, seat, target)
    elif effect == COINS:
        change_coins(state, design, seat, amount)
    elif effect == STEAL_COINS:
        transfer_coins(state, design, 1 - seat, seat, min(amount, state.purse[1 - seat]))


@inline
def build(state: State, design: Design, who: int, level: int, site: int, exits: int) -> None:
    cover(state, site, level, exits)
    state.built[site] += 1
    note(state, "build", who, level, exits, site)
    tell(state, BUILDS, who, site, 0)


def rotate(state: State, design: Design, who: int, space: int, exits: int) -> None:
    lay(state, space, state.level[space], exits)
    note(state, "rotate", who, space, exits)


def set_level(state: State, design: Design, who: int, space: int, level: int) -> None:
    lay(state, space, level, state.exits[space])
    if level == 1:
        note(state, "devolve", who, space)
    else:
        note(state, "level", who, space, level)


def change_slots(state: State, design: Design, who: int, by: int) -> None:
    """The last slots are lost first, with what they hold."""
    slots = min(state.slots[who] + by, design.most_slots)
    for slot in range(slots, state.slots[who]):
        if state.stored[who, slot] != EMPTY:
            discard(state, who, slot)
    state.slots[who] = slots
    note(state, "slot", who, slots)


def inherit(state: State, design: Design, who: int) -> None:
    state.inheritance_due[who] = 1
    state.inheritances[who] += 1
    note(state, "inheritance", who)


def change_coins(state: State, design: Design, who: int, by: int) -> None:
    if by > 0:
        lost = earn(state, design, who, by)
        note(state, "coins", who, by, lost, state.purse[who])
    elif by < 0:
        pay(state, who, -by)
        state.coins_lost -= by
        note(state, "lose_coins", who, -by, state.purse[who])


def transfer_coins(state: State, design: Design, who: int, whom: int, amount: int) -> None:
    pay(state, who, amount)
    lost = receive(state, design, whom, amount)
    note(state, "steal_coins", whom, amount, lost, state.purse[whom])
