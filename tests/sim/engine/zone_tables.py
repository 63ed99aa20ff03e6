"""Tables on which tests call the functions of zones and choices directly."""

from tabletune.analysis import load_study
from tabletune.sim.engine.compiler.specialise import Specialiser
from tabletune.sim.engine.kernel import Mode, bindings
from tabletune.sim.engine.rules import hooks
from tabletune.sim.engine.schema.views import view
from tabletune.sim.engine.stepper import Stepper

HEAD = """
from tabletune.sim import *

class Cards(Deck):
    start: Ints = column("In each seat's deck", low=0, high=5000)

class Design(GameDesign):
    cards: Cards = sheet(Cards, "cards.csv")

def apply(state, design, action):
    finish(state)
"""
SHEET = "name,count,start\nAce,2,\nKing,2,\nQueen,1,\n"
ACE, KING, QUEEN = range(3)


def study_of(folder, rules, arguments="", sheet=SHEET, settings=None):
    """A game for three, from a State and whatever else `rules` defines."""
    game = f'GAME = Game(title="Toy", players=(3, 3), state=State, design=Design, apply=apply, {arguments})'
    (folder / "cards.csv").write_text(sheet, encoding="utf-8")
    (folder / "game.py").write_text(f"{HEAD}\n{rules}\n{game}\n", encoding="utf-8")
    return load_study(folder / "game.py", settings)


def started(study, number=0):
    stepper = Stepper(study.simulator(), number)
    stepper.start()
    return stepper


def redealer(study):
    """A function that gives a seat's redealt copy of a stepper's state."""
    redeal = Specialiser(bindings(study.game, Mode(jit=False)))(hooks.redeal)

    def redealt(stepper, seat, seed):
        copy = view(stepper.state._words.copy(), study.game.state_type)
        copy._seed = seed
        redeal(copy, stepper.design, seat)
        return copy

    return redealt


def zone_seen(stepper, seat, name, owner=None):
    return next(zone.cards for zone in stepper.view(seat).zones if (zone.name, zone.owner) == (name, owner))


def options(stepper):
    return [stepper.label(action) for action in stepper.legal()]


def take(stepper, *labels):
    for label in labels:
        stepper.step(stepper.legal()[options(stepper).index(label)])
