"""Pig: roll for points as long as you dare. A 1 loses the turn's points, and holding banks them."""

from .. import Bot, Game, GameDesign, GameState, Labels, Mind, counter, end_turn, note, offer, param, roll, win

ROLL, HOLD = range(2)


class Design(GameDesign):
    goal: int = param(100, "The first to bank this many points wins", low=1, high=10_000)
    komi: int = param(0, "Points that seat 2 starts with", low=0, high=10_000)


class State(GameState):
    at_stake: int
    busts: int = counter("Turns that ended on a 1")


def setup(state: State, design: Design) -> None:
    state.score[1] = design.komi


def legal(state: State, design: Design) -> None:
    offer(state, ROLL)
    offer(state, HOLD)


def apply(state: State, design: Design, action: int) -> None:
    if action == HOLD:
        state.score[state.turn] += state.at_stake
        note(state, "hold", state.turn, state.score[state.turn])
        if state.score[state.turn] >= design.goal:
            win(state, state.turn)
    else:
        face = roll(state, 6)
        note(state, "roll", state.turn, face)
        if face > 1:
            state.at_stake += face
            return
        state.busts += 1
    state.at_stake = 0
    end_turn(state, design)


def progress(state: State, design: Design, seat: int) -> float:
    return min(state.score[seat] / design.goal, 1.0)


def view(state: State, design: Design, labels: Labels, seat: int) -> str:
    return f"Banked: {state.score[seat]} to {state.score[1 - seat]}, of {design.goal}. At stake: {state.at_stake}."


def describe(state: State, design: Design, labels: Labels, action: int) -> str:
    return "roll" if action == ROLL else f"hold, and bank {state.at_stake}"


class Holder(Mind):
    hold_at: int = param(20, "Banks once this many points are at stake", low=1, high=10_000)


def hold(state: State, design: Design, bot: Holder) -> int:
    return HOLD if state.at_stake >= min(bot.hold_at, design.goal - state.score[state.seat]) else ROLL


GAME = Game(
    title="Pig",
    state=State,
    design=Design,
    setup=setup,
    legal=legal,
    apply=apply,
    progress=progress,
    scored=True,
    bots={"hold": Bot(hold, Holder, about="Banks at hold_at, or as soon as banking wins.")},
    turn_pace=20_000_000,
    events={"roll": "{seat:seat} rolls {face}", "hold": "{seat:seat} holds, and has {score}"},
    max_rounds=10_000,
    view=view,
    describe=describe,
)
