"""The dice, cards and rules of Shapes and Colors, as the plain data that the referee is given."""

import math
from dataclasses import dataclass

COLORS = ("red", "orange", "yellow", "green", "blue", "purple")
SHAPES = ("square", "circle", "triangle", "diamond", "heart", "star")
GO = 0
DICE_EFFECTS = {"reroll", "set_die"}
TIMED_EFFECTS = DICE_EFFECTS | {"shield"}


@dataclass(frozen=True)
class Effect:
    kind: str
    amount: int = 1
    target: str = "self"
    color: str | None = None
    shape: str | None = None


@dataclass(frozen=True)
class Card:
    name: str
    count: int
    secret: bool
    effects: tuple[Effect, ...]

    @property
    def kinds(self):
        return {effect.kind for effect in self.effects}


@dataclass(frozen=True)
class Rules:
    players: int = 4
    movement: str = "nearest"
    go_again: bool = True
    bump: bool = True
    bump_to: str | int = "go"
    cards: bool = True
    hand_limit: int = 5
    secret_timing: str = "any_time"
    secrets_after_roll: bool = False
    cards_can_win: bool = True
    head_start: int = 0
    seconds_per_roll: float = 30
    seconds_per_card: float = 10
    max_rounds: int = 300
    # A game may be given up in mid-turn only once the turn has this many events.
    endless_turn: float = math.inf
