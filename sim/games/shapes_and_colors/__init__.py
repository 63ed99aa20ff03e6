"""Shapes and Colors: a race for small children, with secret cards."""

from ... import Game
from . import rules, view
from .bots import BOTS
from .constants import MAX_PLAYERS
from .deck import COLORS, SHAPES
from .hands import redeal
from .parameters import Design
from .prepare import prepare
from .state import State
from .trying import judge

GAME = Game(
    title="Shapes and Colors",
    players=(2, MAX_PLAYERS),
    usual_players=4,
    state=State,
    design=Design,
    prepare=prepare,
    variant="board",
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    progress=rules.progress,
    redeal=redeal,
    invariant=rules.invariant,
    bots=BOTS,
    judge=judge,
    learner={"guide": "first"},
    targets={"minutes.p50": (30, 60)},
    events=view.EVENTS,
    lead_ins=("roll",),
    labels={"colors": COLORS, "shapes": SHAPES, "decisions": ("declines", "accepts")},
    setback="worst_setback",
    show=view.show,
    picture=view.picture,
    view=view.seat_view,
    describe=view.describe,
    secrets=view.SECRETS,
    turn_pace=5_000_000,
    notes={
        "seats": "The rulebook lets the last winner choose who starts. A winner who chooses to start "
        "has seat 1's chance of winning again.",
        "assumptions": "The rulebook lacks its boards and its cards, and can be read in several ways. "
        "The generated boards and the default deck are our stand-ins, not the original game's.",
    },
)
