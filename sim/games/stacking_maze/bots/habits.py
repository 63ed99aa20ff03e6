"""What `greedy` and `planner` do alike: hiding keys, valuing coins, and meeting the duty to buy."""

from .... import bot_luck, bot_pick, choose_at_random, count_bits, inline, list_actions, lowest_bit, scramble
from ..grid import CENTRE, COLUMN_A, COLUMN_G, ROW_1, ROW_7
from ..items import JUMP, MOVE, SCRIPTED
from ..keys import waiting_keys
from ..parameters import FAR_HIDINGS, Design
from ..shop import purse_limit
from ..state import BUY_TO_STORE, BUY_TO_USE, EMPTY, END, HIDE, State, action_of, source_of, verb_of
from .minds import AT_RANDOM, FAR, Player

# To hide on the edges, a bot takes the best of a few hidings.
HIDINGS_TRIED = 8
# Coins that it would pay rather than use an item in words without trying it. The item may do it harm.
_UNTRIED = 5
_BORDER = ROW_1 | ROW_7 | COLUMN_A | COLUMN_G


@inline
def is_a_move(design: Design, item: int) -> bool:
    """One that bots can appraise. Its category is the designer's to choose."""
    return MOVE <= design.items.effect[item] <= JUMP


@inline
def liking(bot: Player, target: int) -> float:
    """A trifle to settle ties. Settled by reading order, they would favour one side of the board, and one seat."""
    return (scramble(bot.leaning, target) & 0xFFFF) * 1e-12


@inline
def any_of(bot: Player, spaces: int) -> int:
    best = lowest_bit(spaces)
    while spaces & spaces - 1:
        spaces &= spaces - 1
        best = lowest_bit(spaces) if liking(bot, lowest_bit(spaces)) > liking(bot, best) else best
    return best


def choose_hiding(state: State, design: Design, bot: Player) -> int:
    bot.leaning = bot_pick(bot, 1 << 30)
    if bot.hiding == FAR:
        rank, luck = 0, bot_luck(bot) - design.far_chance[0]
        while luck > 0 and rank + 1 < FAR_HIDINGS:
            rank += 1
            luck -= design.far_chance[rank]
        return action_of(HIDE, 0, design.far_hiding[1 - state.seat, rank])
    best, most = 0, -1
    for _ in range(1 if bot.hiding == AT_RANDOM else HIDINGS_TRIED):
        number = bot_pick(bot, design.hidings)
        if count_bits(design.hiding[number] & _BORDER) > most:
            best, most = number, count_bits(design.hiding[number] & _BORDER)
    return action_of(HIDE, 0, best)


@inline
def errand(state: State, seat: int) -> int:
    """Where a seat wants to end a move: D4, or a key that it has found. Nowhere, if it must search."""
    return waiting_keys(state, seat) if state.carrying[seat] == EMPTY else 1 << CENTRE


@inline
def coin_worth(state: State, design: Design, bot: Player) -> float:
    purse = state.purse[state.seat]
    worth = bot.thrift * state.income / (design.step_price * state.income + bot.ease * purse * (1 + bot.stuck / 4))
    # Coins that next turn's income would push out of the purse are nearly free.
    return worth / 4 if purse + state.income > purse_limit(state, design, state.seat) else worth


@inline
def take_stock(state: State, bot: Player, cost: int, saving_up: bool) -> None:
    """Begin a turn. Progress is news of the keys, or a new low in the `cost` to the goal: to and fro is none."""
    seat = state.seat
    news = state.searched[seat] + state.taken[seat] + state.delivered[seat]
    if news != bot.news or cost < bot.lowest:
        bot.news, bot.lowest, bot.stuck = news, cost, 0
    elif not saving_up:
        bot.stuck += 1
    bot.turn_seen = state.turns


def slip_up(state: State, design: Design, bot: Player) -> int:
    return choose_at_random(state, design, bot)


def cheapest_way_out(state: State, design: Design, bot: Player) -> int:
    """End the turn if that is legal, and otherwise make one of the cheapest purchases."""
    best, best_price, ties = END, 0, 0
    for index in range(list_actions(state, design)):
        action = state.actions[index]
        if action == END:
            return END
        if verb_of(action) == BUY_TO_USE or verb_of(action) == BUY_TO_STORE:
            price = state.price[source_of(action)]
            if verb_of(action) == BUY_TO_USE and design.items.effect[state.ware[source_of(action)]] == SCRIPTED:
                price += _UNTRIED
            if ties == 0 or price < best_price:
                best_price, ties = price, 0
            if price == best_price:
                ties += 1
                best = action if bot_pick(bot, ties) == 0 else best
    return best
