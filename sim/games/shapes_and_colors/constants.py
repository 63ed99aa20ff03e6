"""The race's limits, the choices of its parameters, and what cards can answer or change."""

from ...language import FIRST_EVENT

MAX_PLAYERS = 6
MAX_TILES = 2_000
MAX_BOARDS = 100
MAX_HAND = 20

NEAREST, NEXT, ANY = range(3)
BUMP_TO_GO, BUMP_SWAPS = -1, -2
ANY_TIME, OWN_TURN = range(2)

BUMPED, LANDS, ROLLS, MATCHES, PLAYS, DRAWS, SET_BACK, LOSES_TURNS = range(FIRST_EVENT, FIRST_EVENT + 8)
ONE_DIE, AT_MOST, BARRED_COLOR, BARRED_SHAPE, WILD_TILE = range(5)
COLOR_DIE, SHAPE_DIE = range(2)
