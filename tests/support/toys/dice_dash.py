"""A game small enough to solve exactly: each turn a die is rolled, and a high face is a step towards the goal."""

from tabletune.sim import (
    Bot,
    Game,
    GameDesign,
    GameState,
    Mind,
    counter,
    end_turn,
    finish,
    offer,
    param,
    pick,
    roll,
    win,
)

WAIT, RUN = range(2)


class Design(GameDesign):
    goal: int = param(3, "Steps to the goal", low=1, high=1000)
    faces: int = param(3, "Faces of the die that give a step", low=0, high=6)
    edge: int = param(0, "More such faces, for seat 1", low=0, high=3)
    even_turns: bool = param(False, "The round is played out, and all who arrive share the win")
    washouts: int = param(1, "Games in ten that end with no winner", low=0, high=10)
    mirror: bool = param(False, "Reads each die upside down: the same game, on opposite luck")
    margin: int = param(0, "Does nothing, but has a metric's name", low=0, high=9)
    seconds: float = param(30, "A turn's table time", key="clock.seconds", low=0, high=10**6)


class State(GameState):
    rolls: int = counter("Dice rolled")
    pips: int = counter("Pips a roll", over="rolls")
    drift: int = counter("Sixes less ones")
    jackpots: int = counter("One game in fifty has one")


def setup(state: State, design: Design) -> None:
    state.jackpots = int(pick(state, 1, 50) == 0)


def legal(state: State, design: Design) -> None:
    offer(state, WAIT)
    offer(state, RUN)


def apply(state: State, design: Design, action: int) -> None:
    face = 7 - roll(state, 6) if design.mirror else roll(state, 6)
    state.rolls += 1
    state.pips += face
    state.drift += int(face == 6) - int(face == 1)
    state.seconds += design.seconds
    if action == RUN and face > 6 - design.faces - (design.edge if state.turn == 0 else 0):
        state.score[state.turn] += 1
    if not design.even_turns or state.turn == state.players - 1:
        look_for_winners(state, design)
    end_turn(state, design)


def look_for_winners(state: State, design: Design) -> None:
    arrived = False
    for seat in range(state.players):
        arrived |= state.score[seat] == design.goal
    if arrived and pick(state, 0, 10) < design.washouts:
        finish(state)
    elif arrived:
        for seat in range(state.players):
            if state.score[seat] == design.goal:
                win(state, seat)


def progress(state: State, design: Design, seat: int) -> float:
    return state.score[seat] / design.goal


class Runner(Mind):
    rests: int = param(0, "Rounds that it waits before it starts", low=0, high=100)


def run(state: State, design: Design, bot: Runner) -> int:
    return RUN if state.turns > bot.rests * state.players else WAIT


GAME = Game(
    title="Dice Dash",
    state=State,
    design=Design,
    setup=setup,
    legal=legal,
    apply=apply,
    progress=progress,
    scored=True,
    roles=("Hare", "Fox", "Toad", "Wren"),  # which make no difference
    players=(1, 4),
    usual_players=3,
    max_rounds=6,
    games=2000,
    bots={"runner": Bot(run, Runner), "sleeper": Bot(run, Runner, rests=2)},
)
