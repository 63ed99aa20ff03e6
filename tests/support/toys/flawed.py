"""A sound race to 40, in which a player rolls one die or gambles on a larger one. `flaw` plants one fault in it."""

from tabletune.sim import (
    Bot,
    Game,
    GameDesign,
    GameState,
    Ints,
    array,
    counter,
    end_turn,
    highest_score_wins,
    knock_out,
    offer,
    param,
    roll,
    win,
)

FLAWS = (
    *("none", "forced", "obvious", "idle", "sleep", "long_turn", "knockout", "runaway"),
    *("chute", "kingmaker", "luck", "unforgiving", "dead_rule"),
)
(NONE, FORCED, OBVIOUS, IDLE, SLEEP, LONG_TURN, KNOCKOUT, RUNAWAY) = range(8)
(CHUTE, KINGMAKER, LUCK, UNFORGIVING, DEAD_RULE) = range(8, 13)
STEADY, GAMBLE, STUMBLE = range(3)
GOAL, ROUNDS_ASLEEP, STEPS_IN_A_LONG_TURN = 40, 5, 60


class Design(GameDesign):
    flaw: int = param("none", "The fault that is planted", choices=FLAWS)


class State(GameState):
    asleep: Ints = array(4)
    has_erred: Ints = array(4)
    steps_taken: int
    crowning: bool
    jackpots: int = counter("Jackpots")


def legal(state, design):
    if state.crowning:
        for seat in range(state.players):
            if seat != state.seat:
                offer(state, seat)
        return
    offer(state, STEADY)
    if design.flaw != FORCED and not state.asleep[state.seat]:
        offer(state, STUMBLE)
        if design.flaw not in (OBVIOUS, UNFORGIVING):
            offer(state, GAMBLE)


def _gain(state, design, action):
    steady, gamble = roll(state, 6), 8 * (roll(state, 2) - 1)
    state.jackpots += gamble > (8 if design.flaw == DEAD_RULE else 0)
    if design.flaw == IDLE:
        return steady
    if design.flaw == LUCK:  # each option is another fair die
        return 1 + (steady + 2 * action) % 6
    return steady if action == STEADY else gamble if action == GAMBLE else steady // 3


def apply(state, design, action):
    seat, flaw = state.seat, design.flaw
    if state.crowning:
        win(state, action)
        return
    if flaw == LONG_TURN and state.turns == 2 and state.steps_taken < STEPS_IN_A_LONG_TURN:
        state.steps_taken += 1
        return
    state.has_erred[seat] |= flaw == UNFORGIVING and action == STUMBLE
    if state.asleep[seat]:
        state.asleep[seat] -= 1
    elif not state.has_erred[seat]:
        state.score[seat] += _gain(state, design, action)
    if flaw == RUNAWAY and seat:  # nobody may draw level with the first seat
        state.score[seat] = min(state.score[seat], max(state.score[0] - 1, 0))
    if flaw == SLEEP and state.turns == 1:
        state.asleep[seat] = ROUNDS_ASLEEP
    if flaw == CHUTE and state.score[seat] >= 24 and state.steps_taken == 0:
        state.steps_taken, state.score[seat] = 1, 0
    if flaw == KNOCKOUT and state.turns == state.players + 1:
        knock_out(state, state.players - 1)
    if state.score[seat] < GOAL:
        end_turn(state, design)
    elif flaw == KINGMAKER:
        state.crowning, state.seat = True, (seat + 1) % state.players
    else:
        highest_score_wins(state)


def progress(state, design, seat):
    return min(state.score[seat] / GOAL, 1.0)


def sensible(state, design, bot):
    if state.crowning:
        return state.turn
    may_gamble = design.flaw not in (FORCED, OBVIOUS, UNFORGIVING) and not state.asleep[state.seat]
    return GAMBLE if may_gamble and state.score[state.seat] < GOAL - 4 else STEADY


GAME = Game(
    title="Flawed",
    state=State,
    design=Design,
    legal=legal,
    apply=apply,
    progress=progress,
    players=(2, 4),
    usual_players=3,
    bots={"sensible": Bot(sensible)},
)
