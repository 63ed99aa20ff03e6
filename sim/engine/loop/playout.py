"""The one loop that plays every game."""

from collections.abc import Sequence
from typing import Any

from ..compiler.inlining import apart, inline
from ..compiler.native import copy_words, observe, publish, scramble
from ..rules import chance, hooks
from ..rules.game import Function
from ..rules.state import NOBODY, GameDesign, GameState, Mind
from ..rules.turns import keep_going
from ..schema.fields import Ints
from ..schema.limits import MAX_SEATS
from ..schema.records import Words
from .audit import verify_action, verify_state
from .job import FRESH, GAME, LINEUP, LIVE, RESUMING, STEPS, STOP, Job
from .rows import add_row, write_row
from .watching import note_the_end, resume, steer, stops_here


def play_games(
    jobs: Sequence[Job],
    designs: Sequence[GameDesign],
    states: Sequence[GameState],
    bots: Sequence[Mind],
    tally: tuple[Words, Words, Words, Words],
    rows: Words,
    actions: Words,
    buffers: tuple[Words, Words],
    first: int,
) -> int:
    """Play a game for each of `rows`, numbered from `first`. Returns how many, fewer if told to stop."""
    job, design, state = jobs[0], designs[0], states[LIVE]
    row, pairs, totals, products = tally
    heartbeat = buffers[1]
    for index in range(len(rows)):
        publish(heartbeat, GAME, first + index)
        publish(heartbeat, STEPS, 0)
        seat_players(job, state, states[FRESH], bots, first + index)
        hooks.play(job, states, design, bots, buffers, actions, first + index < job.verified)
        if observe(heartbeat, STOP):  # a search may have cut its thinking short
            return index
        write_row(job, state, design, row)
        add_row(row, pairs, totals, products)
        for column in range(rows.shape[1]):
            rows[index, column] = row[column]
    return len(rows)


def loop_with(decide: Function) -> Function:
    """The loop, around one way of getting the next action."""

    @apart
    def play_out(
        job: Job,
        states: Sequence[GameState],
        design: GameDesign,
        bots: Sequence[Mind],
        buffers: tuple[Words, Words],
        actions: Words,
        verified: bool,
    ) -> None:
        """Play one game. If it is `verified`, `actions` gets its first actions, or the notes of one that is watched."""
        state, steps, handovers = states[LIVE], 0, 0
        if verified and job.watching >= RESUMING:
            resume(job, states, design, bots)
        else:
            hooks.setup(state, design)
        while keep_going(state):
            if verified:
                verify_state(state, design)
                if job.watching and stops_here(job, states, design, bots, actions, steps):
                    return
            action = decide(job, states, design, bots, buffers)
            if verified:
                verify_action(state, design, action)
                if job.watching:
                    action = steer(job, state, design, action, steps)
                elif steps < len(actions):
                    actions[steps] = action
                job.recorded = steps + 1
            turn = state.turn
            hooks.apply(state, design, action)
            if verified:
                handovers += state.turn != turn
            steps += 1
            publish(buffers[1], STEPS, steps)
        if verified:
            verify_state(state, design)
            if job.watching:
                note_the_end(job, state, design, actions)
            assert state.turns > 1 or handovers < 2, (
                "the rules pass play on by setting state.turn, so no turn is counted. Call end_turn() or pass_turn()"
            )

    return play_out


play_out = loop_with(hooks.decide)


def asking(choose: Function) -> Function:
    @inline
    def ask(job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind], buffers: object) -> Any:
        state = states[LIVE]
        # The mask changes no seat. It spares the test for an index that counts from the end.
        return choose(state, design, bots[state.seat & MAX_SEATS - 1])

    return ask


_ask_any_bot = asking(hooks.choose)


@inline
def ask_the_bot(
    job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind], buffers: object
) -> int:
    return hooks.reconsider(job, states, design, bots, _ask_any_bot(job, states, design, bots, buffers))


def with_own_loop(policy: int, choose: Function, otherwise: Function) -> Function:
    """A table that all play one way gets a loop with no other bot in it, where rules and bot compile as one."""
    own_loop = loop_with(asking(choose))

    @inline
    def play(job: Job, states: Any, design: Any, bots: Any, buffers: Any, actions: Words, verified: bool) -> None:
        if job.policy == policy and not verified:
            own_loop(job, states, design, bots, buffers, actions, False)
            if not hooks.start_again(job, states, bots, buffers):
                return
        otherwise(job, states, design, bots, buffers, actions, verified)

    return play


@apart
def start_again_if_shortlisted(
    job: Job, states: Sequence[GameState], bots: Sequence[Mind], buffers: tuple[Words, Words]
) -> bool:
    """A table's own loop tries nothing, since even to ask at each decision would slow it.

    So if a bot shortlisted an action there, that game and the rest of the batch are played in the general loop.
    """
    shortlisted = 0
    for seat in range(hooks.seats(states[LIVE])):
        shortlisted += bots[seat]._shortlisted
    if shortlisted:
        job.policy = NOBODY
        seat_players(job, states[LIVE], states[FRESH], bots, observe(buffers[1], GAME))
    return shortlisted > 0


@inline
def seat_players(job: Job, state: GameState, fresh: GameState, bots: Sequence[Mind], game: int) -> None:
    """Reset the state for game number `game`, and draw its variant, roles and seating."""
    for span in range(job.resets):
        copy_words(state, fresh, job.reset_spans[span, 0], job.reset_spans[span, 1])
    seed = scramble(job.seed, game)
    chance.reseed(state, seed)
    state.variant = chance.below(scramble(seed, chance.VARIANT), job.variants)
    if job.pooled:
        _order(job.order, job.pooled, job.rotate, scramble(seed, chance.ROLES))
        for seat in range(hooks.seats(state)):
            state.role[seat] = job.role_pool[job.order[seat]]
    _order(job.order, hooks.seats(state), job.rotate and job.mixed, scramble(seed, chance.SEATING))
    whims = scramble(seed, chance.BOTS)
    for seat in range(hooks.seats(state)):
        bot = bots[seat]
        copy_words(bot, bots[LINEUP + job.order[seat]], 0, job.mind_words)
        bot._seed = scramble(whims, seat)
        state._barred[seat] = bot._barred


@inline
def _order(order: Ints, count: int, shuffled: bool, seed: int) -> None:
    for index in range(count):
        other = chance.below(scramble(seed, index), index + 1) if shuffled else index
        order[index] = order[other]
        order[other] = index
