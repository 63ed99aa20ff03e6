"""A classic game, played by hand with forced dice. Seats count from 1."""

from tabletune.analysis import load_study
from tabletune.sim import roll
from tabletune.sim.engine.stepper import Stepper


class ClassicTable:
    def __init__(self, game, at=(), **settings):
        self.dice = dice = _Dice()

        def forced(state, sides):
            return dice.next(sides)

        self._stepper = Stepper(load_study(game, settings).simulator(), 0, {roll: forced})
        self._stepper.start()
        self.state = self._stepper.state
        for seat, square in enumerate(at):
            self.state.square[seat] = square

    def play(self, *dice, action=0):
        """Take one action, which must use up exactly these dice."""
        assert not self.state.over
        assert action in self.legal
        self.dice.faces = list(dice)
        self._stepper.step(action)
        assert not self.dice.faces
        return self

    @property
    def legal(self):
        return self._stepper.legal()

    @property
    def choice(self):
        return self._stepper.choice()

    @property
    def squares(self):
        return self.state.square[: self.state.players].tolist()

    @property
    def winners(self):
        """None while the game goes on."""
        return [seat + 1 for seat in range(self.state.players) if self.state.won[seat]] if self.state.over else None


class _Dice:
    def next(self, sides):
        assert self.faces[0] <= sides
        return self.faces.pop(0)
