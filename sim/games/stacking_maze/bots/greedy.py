"""`greedy`: whatever brings it nearer to its goal right now, as the crow flies. It plans no route."""

from .... import apart, bot_luck, inline, list_actions
from ..grid import EVERYWHERE, SIDE, beside
from ..items import JUMP, MOVE, PIECE, ROTATE
from ..maze import one_step, ways_if
from ..parameters import Design
from ..shop import must_buy
from ..state import BUY_TO_USE, END, USE, State, source_of, target_of, unlaid, verb_of
from .answering import spaces_offered, try_answers
from .habits import cheapest_way_out, choose_hiding, coin_worth, errand, liking, slip_up, take_stock
from .minds import Planner, Player
from .trying import try_items

# It looks this many steps along the maze from where it stands.
_SIGHT = 5
# A piece that extends the maze a step toward the goal is worth this many steps: it is what allows the walk.
_BUILDING = 3.0


def greedy(state: State, design: Design, bot: Planner) -> int:
    """Its mind is a Player's. The rest of a Planner's is blank, and serves it for judging tries."""
    if state.hidings_made < 2:
        return choose_hiding(state, design, bot)
    if state.script.question:
        return answer(state, design, bot)
    action = best_now(state, design, bot)
    return try_items(state, design, bot, action) if design.has_scripted else action


@apart
def answer(state: State, design: Design, bot: Planner) -> int:
    here, spaces = 1 << state.position[state.seat], spaces_offered(state)
    goals = nearest_goals(state, here)
    for index in range(state.script.choices if spaces else 0):
        space = state.script.options[index]
        bot.promise[space] = 1 / (1 + gap(1 << space, goals)) + liking(bot, space)
    return try_answers(state, design, bot, spaces != 0)


@inline
def best_now(state: State, design: Design, bot: Player) -> int:
    here = 1 << state.position[state.seat]
    goals = nearest_goals(state, here)
    if bot.turn_seen != state.turns:
        take_stock(state, bot, gap(here, goals), False)
    # In a dead end it knows no better than to try something.
    if bot_luck(bot) < max(bot.slip, min(0.1 * (bot.stuck - 2), 0.4)) and state.purchases < 2:
        return slip_up(state, design, bot)
    coin, before = coin_worth(state, design, bot), outlook(state, goals, here, 0, 0)
    best, best_worth = END, 0.0
    for index in range(list_actions(state, design)):
        action = state.actions[index]
        verb, source = verb_of(action), source_of(action)
        if verb in (BUY_TO_USE, USE):
            item = state.stored[state.seat, source] if verb == USE else state.ware[source]
            worth = gain(state, design.items.effect[item], target_of(action), goals, before)
            worth -= 0.0 if verb == USE else coin * state.price[source]
            if worth > 0 and worth + liking(bot, action) > best_worth:
                best, best_worth = action, worth + liking(bot, action)
    return cheapest_way_out(state, design, bot) if best == END and must_buy(state, design) else best


def nearest_goals(state: State, here: int) -> int:
    """Its errand, or else the spaces from which it would see some that it has not searched."""
    goals = errand(state, state.seat)
    if goals:
        return beside(here) if goals & here else goals
    unseen, found = EVERYWHERE & ~state.searched[state.seat], state.revealed[state.seat]
    # No key is next to another.
    unseen &= ~beside(found | beside(found))
    return unseen | beside(unseen)


@inline
def gap(spaces: int, goals: int) -> int:
    steps = 0
    while not spaces & goals and steps < 2 * SIDE:
        goals |= beside(goals)
        steps += 1
    return steps


def outlook(state: State, goals: int, here: int, changed: int, exits: int) -> float:
    """How far from the goal the nearest space is that it can walk to, if the `changed` space had these exits."""
    north, east, south, west = ways_if(state, changed, exits)
    for _ in range(_SIGHT):
        here = one_step(here, east & west >> 1, south & north >> SIDE)
    open_ends = (here & north) >> SIDE | (here & south) << SIDE | (here & east) << 1 | (here & west) >> 1
    # An exit that points the right way is half of the next step.
    return min(float(gap(here, goals)), gap(open_ends, goals) + 0.5)


def gain(state: State, effect: int, target: int, goals: int, before: float) -> float:
    here = 1 << state.position[state.seat]
    if effect in (MOVE, JUMP):
        return float(gap(here, goals) - gap(1 << target, goals))
    if effect in (PIECE, ROTATE):
        space, exits = unlaid(target)
        return _BUILDING * (before - outlook(state, goals, here, 1 << space, exits))
    return 0.0
