"""Bots that judge an action by trying it.

A bot returns its usual choice, and shortlists others on the way. The engine plays each on redealt copies, on the
same luck, and takes the best. So a bot never holds a copy, sees no more than it did, and never calls itself.
"""

import math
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
# To copy, redeal and judge a table takes about as long as so many turns.
_TURNS_OF_OVERHEAD = 2
_ITSELF = -(2**62)  # no action


def shortlist(
    state: GameState,
    bot: Mind,
    action: int,
    cost: float = 0.0,
    turns: int = 1,
    deals: int = 4,
    slack: float = math.inf,
    tried_as: int = _ITSELF,
) -> None:
    """For bots: have a legal action tried against the one that the bot returns. The best is played.

    It is tried on `deals` redeals, until `turns` turns have ended, and dropped as soon as it is `slack` behind in all.
    `cost` is taken off what `judge` gives it. `tried_as` takes its place in the tries, and need not be legal.
    """
    assert 1 <= deals <= MAX_SHORTLIST, "shortlist() takes 1 to 1,024 deals"
    assert turns >= 0 and slack >= 0, "shortlist() takes no turns or slack below 0"
    bot._undecided = True
    entry = bot._shortlisted
    if bot._imagining == IGNORED or entry == MAX_SHORTLIST:
        return
    state._shortlist[entry], state._tried_as[entry] = action, action if tried_as == _ITSELF else tried_as
    state._shortlist_costs[entry], state._shortlist_slack[entry] = cost, slack
    state._shortlist_turns[entry], state._shortlist_deals[entry] = turns, deals
    bot._shortlisted += 1


@inline
def is_imagining(bot: Mind) -> bool:
    """For bots: whether this is a try or a search's playout, and not the game itself."""
    return bot._imagining != 0


def judge_by_progress(state: GameState, design: GameDesign, bot: Mind, seat: int) -> float:
    return reward_of(state, design, seat, 0)


# All tries share one compiled copy of the bots, and one of the rules.
@apart
def _choose(world: GameState, design: GameDesign, bot: Mind) -> int:
    bot._undecided = False
    return hooks.choose(world, design, bot)


@apart
def _step(world: GameState, design: GameDesign, action: int) -> None:
    hooks.apply(world, design, action)
    keep_going(world)


@apart
def _begin(
    job: Job, world: GameState, state: GameState, design: GameDesign, bots: Sequence[Mind], at: int, seed: int
) -> None:
    """The copies of the bots go at `at`. Those of a follow-up are made from the try's own."""
    determinise(job, world, state, design, seed)
    seat_rollout_bots(job, state, bots, at, bots[state.seat + (0 if at == SPARE else SPARE)], seed)


@apart
def _judged(job: Job, world: GameState, state: GameState, design: GameDesign, bot: Mind) -> float:
    job.turns_tried += world.turns - state.turns + _TURNS_OF_OVERHEAD
    return hooks.judge(world, design, bot, state.seat)


def _try_within(
    job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind], action: int, turns: int, seed: int
) -> float:
    state, world = states[TRY], states[FOLLOW_UP]
    _begin(job, world, state, design, bots, FOLLOW_UP_BOTS, seed)
    _step(world, design, action)
    for _ in range(_STEPS_A_TURN * max(turns, 1)):
        if world.over or world.turns >= state.turns + max(turns, 1):
            break
        bot = bots[FOLLOW_UP_BOTS + world.seat]
        action = _choose(world, design, bot)
        if turns == 0 and not bot._undecided:
            break
        _step(world, design, action)
    return _judged(job, world, state, design, bots[FOLLOW_UP_BOTS + state.seat])


def _follow_up(
    job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind], usual: int, turns_left: int
) -> int:
    """Inside a try, the best of a shortlist, on one deal. It is a new deal, so the try's own luck stays unknown."""
    state = states[TRY]
    bot = bots[SPARE + state.seat]
    count, bot._shortlisted = bot._shortlisted, 0
    seed, usual_cost = _new_seed(bot), _cost_of(state, count, usual)
    best, best_gain, usual_worth, usual_turns = usual, 0.0, 0.0, -1
    for entry in range(count):
        if state._tried_as[entry] == usual:
            continue
        turns = turns_left if state._shortlist_turns[entry] else 0
        if turns != usual_turns:
            usual_worth, usual_turns = _try_within(job, states, design, bots, usual, turns, seed) - usual_cost, turns
        worth = _try_within(job, states, design, bots, state._tried_as[entry], turns, seed)
        if worth - state._shortlist_costs[entry] - usual_worth > best_gain:
            best, best_gain = state._shortlist[entry], worth - state._shortlist_costs[entry] - usual_worth
    return best


@apart
def _try(
    job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind], action: int, turns: int, seed: int
) -> float:
    """What an action is worth on one deal."""
    state, world = states[LIVE], states[TRY]
    follow_ups, own = _FOLLOW_UPS, bots[SPARE + state.seat]
    _begin(job, world, state, design, bots, SPARE, seed)
    _step(world, design, action)
    for _ in range(_STEPS_A_TURN * max(turns, 1)):
        if world.over or world.turns >= state.turns + max(turns, 1):
            break
        # A card is worth what it does when its questions are answered well, so their answers are tried too.
        own._imagining = HEEDED if follow_ups > 0 and world.turns == state.turns else IGNORED
        bot = bots[SPARE + world.seat]
        action = _choose(world, design, bot)
        if turns == 0 and not bot._undecided:
            break
        if own._shortlisted:
            action = _follow_up(job, states, design, bots, action, turns)
            follow_ups -= 1
        _step(world, design, action)
    return _judged(job, world, state, design, own)


@apart
def _best_tried(job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind], usual: int) -> int:
    state = states[LIVE]
    bot = bots[state.seat]
    count, bot._shortlisted = bot._shortlisted, 0
    if count == 1 and state._tried_as[0] == usual:
        return usual
    verify_action(state, design, usual)
    deals, usual_cost = _new_seed(bot), _cost_of(state, count, usual)
    # What the usual choice is worth is known for the first `known` deals, over `usual_turns`.
    best, best_gain, usual_turns, known = usual, 0.0, -1, 0
    for entry in range(count):
        if state._tried_as[entry] == usual:
            continue
        action, turns = state._shortlist[entry], state._shortlist_turns[entry]
        verify_action(state, design, action)
        if turns != usual_turns:
            usual_turns, known = turns, 0
        total, deal = 0.0, 0
        while deal < state._shortlist_deals[entry] and total >= -state._shortlist_slack[entry]:
            seed = scramble(deals, deal)
            if deal == known:
                state._usual_worths[deal] = _try(job, states, design, bots, usual, turns, seed) - usual_cost
                known += 1
            worth = _try(job, states, design, bots, state._tried_as[entry], turns, seed)
            total += worth - state._shortlist_costs[entry] - state._usual_worths[deal]
            deal += 1
        hooks.remember(bot, state._tried_as[entry], total / deal)
        if total / deal > best_gain:
            best, best_gain = action, total / deal
    return best


@inline
def _new_seed(bot: Mind) -> int:
    return scramble(bot._seed, -1 - bot_pick(bot, 1 << 30))


def _cost_of(state: GameState, count: int, usual: int) -> float:
    for entry in range(count):
        if state._tried_as[entry] == usual:
            return float(state._shortlist_costs[entry])
    return 0.0


@inline
def best_of_shortlist(job: Job, states: Sequence[GameState], design: GameDesign, bots: Any, usual: int) -> int:
    """Takes the place of `hooks.reconsider`, in a game whose bots call `shortlist`."""
    if bots[states[LIVE].seat & MAX_SEATS - 1]._shortlisted:
        return _best_tried(job, states, design, bots, usual)
    return usual
