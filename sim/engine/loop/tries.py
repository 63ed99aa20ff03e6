"""Bots that judge an action by trying it.

A bot returns its usual choice, and shortlists others on the way. The engine plays each on redealt copies, on the
same luck, and takes the best. So a bot never holds a copy, sees no more than it did, and never calls itself.
"""

from collections.abc import Sequence
from typing import Any

from ..compiler.inlining import apart, inline
from ..compiler.native import scramble
from ..rules import hooks
from ..rules.chance import bot_pick
from ..rules.state import HEEDED, IGNORED, GameDesign, GameState, Mind
from ..rules.turns import keep_going
from ..schema.limits import MAX_SEATS, MAX_SHORTLIST
from .audit import determinise, verify_action
from .job import FOLLOW_UP, FOLLOW_UP_BOTS, LIVE, SPARE, TRY, Job
from .search import reward_of, seat_rollout_bots

# These bound a try, even of a card that asks its questions for ever.
_FOLLOW_UPS = 4
_STEPS_A_TURN = 64


def shortlist(state: GameState, bot: Mind, action: int, cost: float = 0.0, turns: int = 1, deals: int = 4) -> None:
    """For bots: have a legal action tried against the one that the bot returns. The best is played.

    Each is tried on `deals` redeals, until `turns` turns have ended. `cost` is taken off what `judge` gives it.
    """
    assert turns >= 1 and deals >= 1, "shortlist() needs at least one turn and one deal"
    if bot._imagining == IGNORED or bot._shortlisted == MAX_SHORTLIST:
        return
    if bot._shortlisted == 0:
        bot._turns_to_try = bot._deals_to_try = 0
    state._shortlist[bot._shortlisted], state._shortlist_costs[bot._shortlisted] = action, cost
    bot._shortlisted += 1
    bot._turns_to_try, bot._deals_to_try = max(bot._turns_to_try, turns), max(bot._deals_to_try, deals)


@inline
def is_imagining(bot: Mind) -> bool:
    """For bots: whether this is a try or a search's playout, and not the game itself."""
    return bot._imagining != 0


def judge_by_progress(state: GameState, design: GameDesign, bot: Mind, seat: int) -> float:
    return reward_of(state, design, seat, 0)


# All tries share one compiled copy of the bots, and one of the rules.
@apart
def _choose(world: GameState, design: GameDesign, bot: Mind) -> int:
    return hooks.choose(world, design, bot)


@apart
def _step(world: GameState, design: GameDesign, action: int) -> None:
    hooks.apply(world, design, action)
    keep_going(world)


@inline
def _copy_for_a_try(
    job: Job,
    world: GameState,
    state: GameState,
    design: GameDesign,
    bots: Sequence[Mind],
    at: int,
    bot: Mind,
    seed: int,
) -> None:
    determinise(job, world, state, design, seed)
    seat_rollout_bots(job, state, bots, at, bot, seed)


def _follow_up(
    job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind], usual: int, last_turn: int
) -> int:
    """Inside a try, the best of a shortlist, on one deal. It is a new deal, so the try's own luck stays unknown."""
    state, world = states[TRY], states[FOLLOW_UP]
    seat, bot = state.seat, bots[SPARE + state.seat]
    count, bot._shortlisted = bot._shortlisted, 0
    seed = _new_seed(bot)
    best, best_worth = usual, 0.0
    for index in range(-1, count):
        action, cost = _entry(state, count, index, usual)
        if index >= 0 and action == usual:
            continue
        _copy_for_a_try(job, world, state, design, bots, FOLLOW_UP_BOTS, bot, seed)
        _step(world, design, action)
        for _ in range(_STEPS_A_TURN * (last_turn - state.turns)):
            if world.over or world.turns >= last_turn:
                break
            _step(world, design, _choose(world, design, bots[FOLLOW_UP_BOTS + world.seat]))
        worth = hooks.judge(world, design, bots[FOLLOW_UP_BOTS + seat], seat) - cost
        if index < 0 or worth > best_worth:
            best, best_worth = action, worth
    return best


def _try(
    job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind], action: int, seed: int
) -> float:
    """What an action is worth on one deal."""
    state, world = states[LIVE], states[TRY]
    seat, bot = state.seat, bots[state.seat]
    last_turn, follow_ups, own = state.turns + bot._turns_to_try, _FOLLOW_UPS, bots[SPARE + seat]
    _copy_for_a_try(job, world, state, design, bots, SPARE, bot, seed)
    _step(world, design, action)
    for _ in range(_STEPS_A_TURN * bot._turns_to_try):
        if world.over or world.turns >= last_turn:
            break
        # A card is worth what it does when its questions are answered well, so their answers are tried too.
        own._imagining = HEEDED if follow_ups > 0 and world.turns == state.turns else IGNORED
        action = _choose(world, design, bots[SPARE + world.seat])
        if own._shortlisted:
            action = _follow_up(job, states, design, bots, action, last_turn)
            follow_ups -= 1
        _step(world, design, action)
    return hooks.judge(world, design, own, seat)


@apart
def _best_tried(job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind], usual: int) -> int:
    state = states[LIVE]
    bot = bots[state.seat]
    count, bot._shortlisted = bot._shortlisted, 0
    if count == 1 and state._shortlist[0] == usual:
        return usual
    deals = _new_seed(bot)
    best, best_worth = usual, 0.0
    for index in range(-1, count):
        action, cost = _entry(state, count, index, usual)
        if index >= 0 and action == usual:
            continue
        verify_action(state, design, action)
        total = 0.0
        for deal in range(bot._deals_to_try):
            total += _try(job, states, design, bots, action, scramble(deals, deal))
        worth = total / bot._deals_to_try - cost
        if index < 0 or worth > best_worth:
            best, best_worth = action, worth
    return best


@inline
def _new_seed(bot: Mind) -> int:
    return scramble(bot._seed, -1 - bot_pick(bot, 1 << 30))


def _entry(state: GameState, count: int, index: int, usual: int) -> tuple[int, float]:
    """An action and its cost. Index -1 is the usual choice, which goes first, and so wins ties."""
    if index >= 0:
        return state._shortlist[index], state._shortlist_costs[index]
    for listed in range(count):
        if state._shortlist[listed] == usual:
            return usual, state._shortlist_costs[listed]
    return usual, 0.0


@inline
def best_of_shortlist(job: Job, states: Sequence[GameState], design: GameDesign, bots: Any, usual: int) -> int:
    """Takes the place of `hooks.reconsider`, in a game whose bots call `shortlist`."""
    if bots[states[LIVE].seat & MAX_SEATS - 1]._shortlisted:
        return _best_tried(job, states, design, bots, usual)
    return usual
