"""The Stacking Maze: a duel of building, searching and shopping."""

from ... import Game
from . import picture, rules, view, wording
from .bots import BOTS
from .bots.judging import judge
from .bots.trying import remember
from .grid import EXIT_NAMES, LINE_NAMES, SIDE, SPACE_NAMES
from .keys import redeal
from .parameters import more_keys
from .prepare import prepare
from .shop_sheet import DesignWithShop
from .state import ORDINALS, State

GAME = Game(
    title="The Stacking Maze",
    state=State,
    design=DesignWithShop,
    more_keys=more_keys,
    prepare=prepare,
    setup=rules.setup,
    legal=rules.legal,
    apply=rules.apply,
    progress=rules.progress,
    redeal=redeal,
    invariant=rules.invariant,
    bots=BOTS,
    judge=judge,
    remember=remember,
    search={"playouts": 100, "depth": 12},
    learner={"guide": "first", "games": 20_000},
    max_rounds=150,
    games=100_000,
    events=wording.EVENTS,
    phrases=wording.PHRASES,
    labels={"spaces": SPACE_NAMES, "exits": EXIT_NAMES, "keys": ORDINALS, "lines": LINE_NAMES},
    grids={"spaces": (SIDE, SIDE)},
    show=view.show,
    picture=picture.picture,
    view=view.seat_view,
    describe=view.describe,
    secrets=view.SECRETS,
    turn_pace=200_000,
    notes={
        "assumptions": "The rulebook lacks its pictures and most of its shop. The starting board, the shelves, "
        "the prices and the thinking times are our stand-ins, not the original game's.",
    },
)
