"""A table whose bots all play by one `inline` function runs a loop of its own, which must play the same games."""

from dataclasses import replace

import pytest

from tabletune.analysis import load_study
from tabletune.sim import Bot, inline
from tabletune.sim.engine.kernel import Mode
from tabletune.sim.engine.simulator import SPOT_CHECKS, Player, Simulator
from tabletune.sim.games import pig

pytestmark = pytest.mark.slow


@inline
def timid(state, design, bot):
    return pig.HOLD if state.at_stake >= 8 else pig.ROLL


@inline
def bold(state, design, bot):
    return pig.HOLD if state.at_stake >= 30 else pig.ROLL


GAME = replace(pig.GAME, bots={"timid": Bot(timid), "bold": Bot(bold)})


@pytest.mark.parametrize("names", [("timid", "timid"), ("bold", "bold"), ("timid", "bold"), ("bold", "random")])
def test_each_seat_is_played_by_its_own_bot(names):
    simulator = Simulator(GAME, load_study("pig").inputs, [Player(name, name) for name in names])
    # The games that are checked, and then some that are not.
    first, games = SPOT_CHECKS - 10, 40
    compiled, plain = (simulator.play(first, games, mode, whole_rows=True) for mode in (Mode(), Mode(jit=False)))
    assert (compiled.rows == plain.rows).all()
