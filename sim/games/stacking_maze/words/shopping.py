"""Words for coins, income, slots, the shop and turns."""

from .... import may_use, note
from ....language import (
    NONE,
    Amount,
    Event,
    Kind,
    Modifier,
    Property,
    Quantity,
    Remark,
    Verb,
    start_card,
)
from ..aiming import use_as_aimed
from ..effects import change_coins, change_slots, inherit, may_inherit, transfer_coins
from ..items import BLANK
from ..modifiers import CANNOT_BUY, CANNOT_USE, NO_INCOME, is_forbidden
from ..parameters import MAX_PLACES, MAX_SLOTS, Design
from ..shop import (
    discard,
    free_slot,
    income_of,
    purchases_left,
    purse_limit,
    reservable,
    reserve,
    restock,
    sell,
    storable,
    store,
)
from ..state import ACTING, BUYS, EMPTY, ENDING, USES, State, round_of

# Items that feed on themselves, as by doubling, stop here.
MOST_GAINED = 1000


def coins_of(state: State, design: Design, who: int) -> int:
    return state.purse[who]


def swap_purses(state: State, design: Design, who: int, whom: int) -> None:
    richer = who if state.purse[who] > state.purse[whom] else whom
    transfer_coins(state, design, richer, who + whom - richer, abs(state.purse[who] - state.purse[whom]))


def slots_of(state: State, design: Design, who: int) -> int:
    return state.slots[who]


def change_income(state: State, design: Design, who: int, by: int) -> None:
    """A purse that is now over its limit spills."""
    state.extra_income[who] = min(state.extra_income[who] + by, MOST_GAINED)
    note(state, "new_income", who, income_of(state, design, who))
    change_coins(state, design, who, min(0, purse_limit(state, design, who) - state.purse[who]))


def change_purchases(state: State, design: Design, who: int, by: int) -> None:
    state.extra_purchases[who] = min(state.extra_purchases[who] + by, MOST_GAINED)
    note(state, "purchases", who, purchases_left(state, design, who))


def items_stored(state: State, design: Design, who: int) -> int:
    count = 0
    for slot in range(state.slots[who]):
        count += int(state.stored[who, slot] != EMPTY)
    return count


def has_a_free_slot(state: State, design: Design, player: int) -> bool:
    return free_slot(state, player) != EMPTY


def others_used(state: State, design: Design, who: int) -> int:
    return max(0, state.items_used[who] - 1)


def the_round(state: State, design: Design) -> int:
    return round_of(state.turns)


def is_of(design: Design, item: int, category: int) -> bool:
    return item != EMPTY and category in (NONE, design.category[item])


def holds(state: State, design: Design, whose: int, slot: int, category: int = NONE) -> bool:
    return slot < state.slots[whose] and is_of(design, state.stored[whose, slot], category)


def destroy_item(state: State, design: Design, whose: int, slot: int, category: int = NONE) -> None:
    discard(state, whose, slot)


def steal_item(state: State, design: Design, who: int, whom: int, slot: int, category: int = NONE) -> None:
    item, state.stored[whom, slot] = state.stored[whom, slot], EMPTY
    note(state, "steal_item", who, item)
    store(state, who, item, state.stored_exits[whom, slot])


def can_steal_item(state: State, design: Design, who: int, whom: int, slot: int, category: int = NONE) -> bool:
    return holds(state, design, whom, slot, category) and has_room_for(state, design, who, state.stored[whom, slot])


def has_room_for(state: State, design: Design, who: int, item: int) -> bool:
    return free_slot(state, who) != EMPTY and storable(design, item) and may_use(state, who, item)


def is_on_offer(state: State, design: Design, who: int, place: int, category: int = NONE) -> bool:
    closed = state.vacant | state.reservations[1 - who]
    return place < design.places and not closed >> place & 1 and is_of(design, state.ware[place], category)


def take_free(state: State, design: Design, who: int, place: int, category: int = NONE, price: int = NONE) -> None:
    note(state, "take", who, state.ware[place], place + 1)
    sell(state, who, place, 0)
    store(state, who, state.ware[place], state.ware_exits[place])


def can_take_free(state: State, design: Design, who: int, place: int, category: int = NONE, price: int = NONE) -> bool:
    if not is_on_offer(state, design, who, place, category):
        return False
    cheap_enough = price == NONE or state.price[place] - state.markup[place] <= price
    return cheap_enough and has_room_for(state, design, who, state.ware[place])


def can_reserve(state: State, design: Design, who: int, place: int) -> bool:
    return reservable(state, design, who, 0) >> place & 1 != 0


def clear_place(state: State, design: Design, who: int, place: int, category: int = NONE) -> None:
    state.vacant |= 1 << place
    state.reservations[who] &= ~(1 << place)
    note(state, "clear", who, state.ware[place], place + 1)


def clear_shop(state: State, design: Design, who: int) -> None:
    for place in range(design.places):
        if not (state.vacant | state.reservations[0] | state.reservations[1]) >> place & 1:
            clear_place(state, design, who, place, NONE)


def fill_shop(state: State, design: Design) -> None:
    restock(state, design, state.turns)


def refresh_shop(state: State, design: Design, who: int) -> None:
    clear_shop(state, design, who)
    fill_shop(state, design)


def take_extra_turn(state: State, design: Design, who: int) -> None:
    state.extra_turns[who] += 1
    note(state, "extra_turn", who)


def skip_turns(state: State, design: Design, who: int, turns: int = 1) -> None:
    state.turns_to_skip[who] += turns
    note(state, "to_skip", who, state.turns_to_skip[who])


def end_own_turn(state: State, design: Design) -> None:
    state.phase = ENDING


def is_acting(state: State, design: Design, who: int) -> bool:
    return state.turn == who and state.phase == ACTING


def may_be_used(state: State, design: Design, who: int, item: int) -> bool:
    return not state.used_once[item] >> who & 1 and not is_forbidden(state, design, CANNOT_USE, who, item)


def count_use(state: State, design: Design, who: int, item: int, exits: int) -> None:
    state.used[item] += 1
    state.items_used[who] += 1
    state.used_once[item] |= design.once_a_game[item] << who
    state.shape_in_hand[who] = exits


def start_item(state: State, design: Design, who: int, item: int) -> None:
    if design.items.effect[item] != BLANK and not use_as_aimed(state, design, who, item):
        start_card(state, design, who, item)


def note_cancelled(state: State, design: Design, who: int, item: int) -> None:
    note(state, "cancelled", who, item)


def next_held(state: State, design: Design, who: int, index: int) -> int:
    if index >= state.slots[who]:
        return NONE
    item = state.stored[who, index]
    return item if item != EMPTY and may_be_used(state, design, who, item) else NONE - 1


def play_answer(state: State, design: Design, who: int, card: int) -> None:
    slot = 0
    while state.stored[who, slot] != card:
        slot += 1
    state.stored[who, slot] = EMPTY
    note(state, "use", who, card, slot + 1)
    count_use(state, design, who, card, state.stored_exits[who, slot])
    start_card(state, design, who, card)


FRAGMENTS = {
    "cheap": "((that cost|costing|that is|priced|priced at) {price:plain} [<coin>] or (less|under|fewer))",
    "sort": "(item|{category:category_name})",
    "a_sort": "(an item|a {category:category_name})",
    "an_item": "((a|one|any|target) <sort>)",
    "slots": "([item] slot|inventory)",
    "shop": "(the (shop|store))",
    "for_good": "(from now on|for the rest of the game|permanently)",
    "trash": "(discard|destroy|remove|trash|throw (out|away)|toss [out])",
    "get": "(gain|get|earn|collect|receive|take)",
    "next_turn": "((at the start of your|on your) next turn|next turn)",
    "buy": "(buy|purchase)",
    "steal": "(steal|take|grab|swipe|snatch|pinch|nab|nick|snag)",
    "for_free": "([,] (for free|without paying [for it]|at no cost|free of charge|free|on the house))",
    "coin": "(coin|gold|buck|money|dollar)",
}

INHERIT = Verb(
    ["claim~ an inheritance , which triples your next income", "(claim|gain|receive|collect) an inheritance"],
    inherit,
    can=may_inherit,
)
RESERVE = Verb(
    ["reserve~ an item in the shop", "reserve (a|one|any) item [(in|from) <shop>]"], reserve, can=can_reserve
)
SKIP = Verb(
    [
        "skip~ {turns:plain} turn~ , income included",
        "(skip|miss|lose) (a|{turns:plain}|{who:whose} next [{turns:plain}]) turn",
    ],
    skip_turns,
)
USE = Event(
    USES,
    ["use~ <a_sort>", "<play> (<a_sort>|anything|something)"],
    details={"category": "category", "item": "item"},
    then=start_item,
    cancelled=note_cancelled,
    cancellable=True,
)
UNPAID = Modifier(
    NO_INCOME,
    [
        "collect~ no income",
        "[get|gain|receive|earn|have] no income",
        "cannot (collect|get|gain|receive) [any] income",
        "do not (collect|get|gain|receive|earn) [any] income",
    ],
)
ONCE_A_GAME = Remark(
    "once a game",
    [
        "each player may use this once per game",
        "[[use|usable] [<this>] only|only|limit] once (per|a) game",
        "limit one [use] per game",
        "you <may> (only <play> <it_or_this>|<play> <it_or_this> [only]) once (per|a) game",
        "[<this>] <may> only be used once (per|a) game",
        "\\( [only] once (per|a) game [only] \\)",
    ],
)
REACTION = Remark("reaction", ["this is a reaction", "reaction|interrupt|response"])

WORDS = [
    Quantity("coins", "<coin>", coins_of, change_coins, transfer=transfer_coins),
    Quantity("income", "income", income_of, change_income, permanent=True),
    Quantity("slots", "(item slot|slot)", slots_of, change_slots, permanent=True),
    Quantity("purchases", "(purchase|buy)", purchases_left, change_purchases),
    Quantity("stored", "stored item", items_stored),
    Kind(
        "category",
        "category of item",
        names=["piece", "(movement item|movement card|move card)", "(ability|ability item|ability card)"],
    ),
    Kind("place", count=MAX_PLACES, question="Which item in the shop?"),
    Kind("slot", count=MAX_SLOTS, question="Which stored item?"),
    Kind("item"),
    Property("player", has_a_free_slot, does="have~ (a free|an empty) <slots>"),
    Amount(
        "the number of items in {who:whose} slots",
        items_stored,
        each=["item in {who:whose} <slots>", "item [that] {who} have stored"],
    ),
    Amount("the number of other items used this turn", others_used, each="other item [that] you [have] used this turn"),
    Amount("the (round number|number of the round)", the_round),
    Verb("(swap~|switch|trade|exchange) [all] [your|their] (coins|money|purse) with {whom}", swap_purses),
    INHERIT,
    RESERVE,
    Verb(
        [
            "discard~ <a_sort> from {whose} slots",
            "<trash> <an_item> (from|in) [one of] {whose} <slots>",
        ],
        destroy_item,
        can=holds,
        affords=holds,
    ),
    Verb(
        [
            "steal~ <a_sort> from {whom} , into a free slot",
            "<steal> <an_item> (from|off) {whom}",
            "<steal> <an_item> (from|out of) [one of] {whom:whose} <slots>",
        ],
        steal_item,
        can=can_steal_item,
    ),
    Verb(
        [
            "take~ <a_sort> from the shop [that costs {price:plain} or less] for free , into a free slot",
            "(take|grab|get|gain|help yourself to|pick) (<an_item>|anything) (from|in) <shop> [<cheap>] <for_free>",
            "(take|grab|get|gain|help yourself to|pick) (<an_item>|anything) <cheap> (from|in) <shop> <for_free>",
        ],
        take_free,
        can=can_take_free,
    ),
    Verb(
        ["discard~ <a_sort> from the shop", "<trash> <an_item> (from|in) <shop>"],
        clear_place,
        can=is_on_offer,
    ),
    Verb(
        [
            "discard~ every unreserved item in the shop",
            "(discard|clear|clear out|empty|wipe) ([the] [whole|entire] (shop|store)|((every|all [the]) "
            "item|everything) in <shop>)",
        ],
        clear_shop,
    ),
    Verb(["restock~ the empty places in the shop", "(restock|refill) [[the] (shop|store)|it]"], fill_shop),
    Verb(
        [
            "replace~ every unreserved item in the shop",
            "(refresh|reroll|replace) ([the] [whole|entire] (shop|store)|((every|all [the]) item|everything) in "
            "<shop>)",
        ],
        refresh_shop,
    ),
    Verb(
        [
            "take~ an extra turn after this one",
            "(take|get|have) (an <extra>|another) turn [[right|straight|immediately] after this (one|turn)]",
        ],
        take_extra_turn,
    ),
    SKIP,
    Verb(["end~ your turn", "{who:whose} turn end"], end_own_turn, can=is_acting),
    Event(
        BUYS,
        ["buy~ <a_sort>", "<buy> (<a_sort>|anything|something) [from <shop>]"],
        details={"category": "category", "price": "amount"},
    ),
    USE,
    Modifier(
        CANNOT_BUY,
        ["cannot buy any <sort>", "cannot <buy> ([a|any] <sort>|anything) [from <shop>]", "cannot (shop|use <shop>)"],
        values=["category"],
    ),
    Modifier(CANNOT_USE, ["cannot use any <sort>", "cannot <play> [a|any] <sort>"], values=["category"]),
    UNPAID,
    ONCE_A_GAME,
    REACTION,
    Remark("no refund", ["there is no refund", "no refund"]),
]
