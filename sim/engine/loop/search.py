"""Monte Carlo tree search over information sets: a competent opponent for any game.

Each playout starts from a copy of the state with fresh dice, and with all that is hidden redealt. A node
is a sequence of actions, found in a hash table, so the same tree serves every deal.

A rollout bot other than `random` is also a guide. Playouts are noisy, and a search that took whichever
action looked best would play worse than a good bot does alone. So the guide's choice stands unless another
clearly beats it on the same luck, and the tree below leaves the guide's play only where visits are many.
"""

import math
from collections.abc import Sequence

from ..compiler.inlining import inline
from ..compiler.native import branch_off, copy_words, observe, publish, scramble
from ..rules import hooks
from ..rules.chance import bot_pick
from ..rules.state import FINISHED, IGNORED, GameDesign, GameState, Mind, list_actions
from ..rules.turns import keep_going
from ..schema.records import Words
from .audit import determinise
from .job import BEATS, LINEUP, LIVE, MAX_PATH, SHADOW, SPARE, STOP, Job

# SPREAD is 1/sqrt(VISITS), kept because it is read far more often than it changes.
COLUMNS = 5
KEY, VISITS, CHANCES, REWARD, SPREAD = range(COLUMNS)
_FINE = 1 << 40  # a spread of 1
_WHOLE = 1 << 20  # a reward of 1
# A later win is worth up to this part less, and half of that after so many turns. Otherwise a sure win has no hurry.
_HASTE, _SOON = 0.2, 200
_NO_NODE = -1
_SLOTS = 1 << 24  # more than any hash table has
_GUIDED_VISITS = 64  # that a node needs before anything but the guide's choice is tried there
_GUIDE_BONUS = 0.2  # to the reward of the guide's choice, below the root
# Two kinds of entry in the hash table are not nodes: the reward of each playout of the guide's choice, and for each
# rival action the sum of its gains over those, with the sum of their squares.
_BASELINE, _GAINS = -1, -2
SQUARES = CHANCES


def tree_size(playouts: int) -> int:
    """A power of two that leaves the hash table at most half full: a playout adds up to two entries."""
    return 1 << (4 * playouts + 1).bit_length()


def ask_or_search(
    job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind], buffers: tuple[Words, Words]
) -> int:
    # Even a searching bot asks its rollout bot: that choice is the one to beat.
    usual = hooks.ask(job, states, design, bots, buffers)
    state = states[LIVE]
    if bots[state.seat]._playouts == 0 or _list(state, design) == 1:
        return usual
    return _search(job, states, design, bots, buffers, usual)


def _search(
    job: Job,
    states: Sequence[GameState],
    design: GameDesign,
    bots: Sequence[Mind],
    buffers: tuple[Words, Words],
    usual: int,
) -> int:
    state, world = states[LIVE], states[SHADOW]
    (tree, heartbeat), bot = buffers, bots[state.seat]
    for slot in range(len(tree)):
        tree[slot, VISITS] = 0
    deals = scramble(bot._seed, -1 - bot_pick(bot, 1 << 30))
    for playout in range(bot._playouts):
        publish(heartbeat, BEATS, playout)
        if observe(heartbeat, STOP):
            break
        action, key = _select(tree, state, bot, 0, playout, usual, True)
        usual_key = _key(0, state.seat, usual)
        if bot._guided and tree[_find(tree, key), VISITS] >= tree[_find(tree, usual_key), VISITS]:
            action, key = usual, usual_key
        # Each action's nth playout has the same luck, so that luck cancels when they are compared.
        nth = tree[_find(tree, key), VISITS]
        seed = scramble(deals, nth)
        determinise(job, world, state, design, seed)
        seat_rollout_bots(job, state, bots, SPARE, bot, seed)
        steps = _descend(job, world, design, bots, bot, tree, action, key)
        last_turn = state.turns + bot._depth if bot._depth else world._max_turns + 1
        _roll_out(world, design, bots, last_turn)
        _learn(job, world, design, tree, steps, world.turns - state.turns)
        if bot._guided:
            _pair(tree, key, action == usual, nth, job.rewards[state.seat])
    return _clearly_best(tree, state, usual) if bot._guided else _most_visited(tree, state, usual)


@inline
def seat_rollout_bots(job: Job, state: GameState, bots: Sequence[Mind], at: int, bot: Mind, seed: int) -> None:
    """The searcher's own seat keeps its memory. It knows nothing of the others', so they start blank."""
    blank = LINEUP + job.order[state.seat]
    for seat in range(hooks.seats(state)):
        copy = bots[at + seat]
        copy_words(copy, bot if seat == state.seat else bots[blank], 0, job.mind_words)
        copy._seed, copy._draws, copy._imagining = scramble(~seed, seat), 0, IGNORED


def _descend(
    job: Job, world: GameState, design: GameDesign, bots: Sequence[Mind], bot: Mind, tree: Words, action: int, key: int
) -> int:
    """Follow the tree until it gains a node. Returns the length of the path, which is left in the job."""
    steps = 0
    while True:
        slot = _find(tree, key)
        visits = tree[slot, VISITS]
        tree[slot, VISITS], tree[slot, SPREAD] = visits + 1, int(_FINE / math.sqrt(visits + 1))
        if visits == 0:
            tree[slot, KEY], tree[slot, REWARD] = key, 0
            tree[slot, CHANCES] = tree[job.path[steps - 1, 0], VISITS] if steps else 1
        job.path[steps, 0], job.path[steps, 1] = slot, world.seat
        steps += 1
        if not _step(world, design, action) or visits == 0 or steps == MAX_PATH:
            return steps
        if bot._guided and visits < _GUIDED_VISITS:
            return steps
        usual = hooks.choose(world, design, bots[SPARE + world.seat]) if bot._guided else 0
        _list(world, design)
        action, key = _select(tree, world, bot, key, visits - 1, usual, False)


@inline
def _select(
    tree: Words, world: GameState, bot: Mind, parent: int, visits: int, usual: int, at_root: bool
) -> tuple[int, int]:
    """An untried action if one is due, and otherwise the best by UCB1. Returns it with its node's key."""
    led, fork = bot._guided and not at_root, _fork(parent, world.seat)
    if (at_root or led) and tree[_find(tree, branch_off(fork, usual)), VISITS] == 0:
        return usual, branch_off(fork, usual)
    best, best_bound, tried = 0, -1.0, 0
    untried, logged, boldness = _NO_NODE, 0, 0.0
    start = bot_pick(bot, world.offered)
    for step in range(world.offered):
        index = start + step - (world.offered if start + step >= world.offered else 0)
        slot = _find(tree, branch_off(fork, world.actions[index]))
        if tree[slot, VISITS] == 0:
            untried = index
            continue
        tried += 1
        # An action is judged against the times that it was on offer, which differ from deal to deal.
        tree[slot, CHANCES] = visits + 1 if at_root else tree[slot, CHANCES] + 1
        if tree[slot, CHANCES] != logged:
            logged = tree[slot, CHANCES]
            boldness = bot._exploration * math.sqrt(math.log(logged))
        spread = tree[slot, SPREAD] / _FINE
        bound = (tree[slot, REWARD] / _WHOLE * spread + boldness) * spread
        bound += _GUIDE_BONUS if led and world.actions[index] == usual else 0.0
        best = index if bound > best_bound else best
        best_bound = max(bound, best_bound)
    # With hundreds of actions, trying each once would use up every playout.
    due = tried * _GUIDED_VISITS < visits if led else tried < 12 or tried * tried < 2 * visits
    if untried != _NO_NODE and due:
        best = untried
    return world.actions[best], branch_off(fork, world.actions[best])


@inline
def _fork(parent: int, seat: int) -> int:
    return scramble(parent, seat + 1)


@inline
def _key(parent: int, seat: int, action: int) -> int:
    return branch_off(_fork(parent, seat), action)


@inline
def _find(tree: Words, key: int) -> int:
    """The key's slot, or the empty one where it belongs."""
    last = len(tree) - 1 & _SLOTS - 1  # which shows the compiler that no slot counts from the end
    slot = key >> 40 & last
    while tree[slot, VISITS] != 0 and tree[slot, KEY] != key:
        slot = slot + 1 & last
    return slot


@inline
def _list(world: GameState, design: GameDesign) -> int:
    count = list_actions(world, design)
    assert count > 0, "legal() offered no action, but the game is not over"
    return count


@inline
def _step(world: GameState, design: GameDesign, action: int) -> bool:
    hooks.apply(world, design, action)
    return keep_going(world)


def _roll_out(world: GameState, design: GameDesign, bots: Sequence[Mind], last_turn: int) -> None:
    while not world.over and world.turns < last_turn:
        _step(world, design, hooks.choose(world, design, bots[SPARE + world.seat]))


def _learn(job: Job, world: GameState, design: GameDesign, tree: Words, steps: int, turns: int) -> None:
    for seat in range(hooks.seats(world)):
        job.rewards[seat] = int(reward_of(world, design, seat, turns) * _WHOLE)
    for step in range(steps):
        tree[job.path[step, 0], REWARD] += job.rewards[job.path[step, 1]]


@inline
def reward_of(world: GameState, design: GameDesign, seat: int, turns: int) -> float:
    """For a playout of so many turns."""
    if world.over != FINISHED:
        rival = 0.0
        for other in range(hooks.seats(world)):
            rival = max(rival, hooks.progress(world, design, other) if other != seat else 0.0)
        return 0.5 + 0.45 * (hooks.progress(world, design, seat) - rival)
    winners = 0
    for other in range(hooks.seats(world)):
        winners += world.won[other] != 0
    if winners == 0:
        return 1 / max(world.players, 2)
    # A shared win is worth less than a sole one, but always more than a draw: a team may win no other way.
    won = (0.5 + 0.5 / winners) * (1 - _HASTE * turns / (turns + _SOON))
    return won if world.won[seat] else 0.0


def _most_visited(tree: Words, state: GameState, usual: int) -> int:
    best, node = usual, _find(tree, _key(0, state.seat, usual))
    for index in range(state.offered):
        slot = _find(tree, _key(0, state.seat, state.actions[index]))
        visits, most = tree[slot, VISITS], tree[node, VISITS]
        if visits > most or (visits == most > 0 and tree[slot, REWARD] > tree[node, REWARD]):
            best, node = state.actions[index], slot
    return best


def _pair(tree: Words, key: int, is_usual: bool, nth: int, reward: int) -> None:
    """Keep the reward of the guide's nth playout, or set another action's nth against it."""
    baseline = _entry(tree, _key(0, _BASELINE, nth))
    if is_usual:
        tree[baseline, REWARD] = reward
    else:
        gains, gain = _entry(tree, _key(key, _GAINS, 0)), reward - tree[baseline, REWARD]
        tree[gains, REWARD] += gain
        tree[gains, SQUARES] += gain * gain


def _entry(tree: Words, key: int) -> int:
    """The key's slot, made if it is new."""
    slot = _find(tree, key)
    if tree[slot, VISITS] == 0:
        tree[slot, KEY], tree[slot, VISITS], tree[slot, REWARD], tree[slot, SQUARES] = key, 1, 0, 0
    return slot


def _clearly_best(tree: Words, state: GameState, usual: int) -> int:
    """The action that gains most on the guide's, among those whose gain is beyond noise; else the guide's."""
    # Two standard errors, and more where many actions each have a chance to be lucky.
    least = math.sqrt(4 + 2 * math.log(state.offered - 1))
    best, best_gain = usual, 0.0
    for index in range(state.offered):
        key = _key(0, state.seat, state.actions[index])
        gains = _find(tree, _key(key, _GAINS, 0))
        if tree[gains, VISITS] and tree[gains, REWARD] > least * math.sqrt(tree[gains, SQUARES]):
            gain = tree[gains, REWARD] / tree[_find(tree, key), VISITS]
            if gain > best_gain:
                best, best_gain = state.actions[index], gain
    return best
