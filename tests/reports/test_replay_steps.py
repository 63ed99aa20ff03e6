"""A replay's step is one action, with what led up to it."""

from tabletune.analysis import replay

DICE = """
from tabletune.sim import Game, GameState, end_turn, note, offer, roll, win
from tabletune.sim.drawing import label, lead_in

class State(GameState):
    die: int
    moved: int

def throw(state, design):
    state.die = roll(state, 6)
    note(state, "roll", state.die)

def legal(state, design):
    offer(state, 0)

def apply(state, design, action):
    state.moved += state.die
    note(state, "move", state.die, state.moved)
    if state.moved >= 60:
        win(state, state.seat)
        return
    if state.die < 5:
        end_turn(state, design)
    throw(state, design)

def picture(state, design, labels):
    return [*lead_in([label(0, 0, f"die {state.die}", 1)]), label(0, 1, f"at {state.moved}", 1)]

GAME = Game(
    title="Dice", state=State, setup=throw, legal=legal, apply=apply, picture=picture, lead_ins=("roll",),
    events={"roll": "rolls {die}", "move": "moves {by} to {to}"}, show=lambda state, *_: f"board {state.moved}",
)
"""


def test_a_roll_its_move_and_its_die_are_one_step(tmp_path):
    (tmp_path / "dice.py").write_text(DICE, encoding="utf-8")
    told = replay(tmp_path / "dice.py", 0, jit=False)
    first, *steps = told.steps
    assert [event.name for event in first.events] == ["start"]
    assert [mark.text for mark in first.picture] == ["at 0"]
    shapes = {tuple(event.name for event in step.events) for step in steps[:-1]}
    assert shapes == {("turn", "roll", "move"), ("roll", "move")}
    for step in steps:
        fields = {name: value for event in step.events for name, value in event.fields.items()}
        assert fields["die"] == fields["by"]
        assert {mark.text for mark in step.picture} == {f"die {fields['die']}", f"at {fields['to']}"}

    lines = [line.strip() for line in told.lines()]
    assert all(lines[at + 1].startswith("moves") for at, line in enumerate(lines) if line.startswith("rolls"))
    assert all(lines[at - 1].startswith("board") for at, line in enumerate(lines) if line.startswith("Round"))
