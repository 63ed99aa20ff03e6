"""The game interface: all that a game, shipped or a designer's own, is written with."""

from .engine.compiler.inlining import apart, inline
from .engine.compiler.native import count_bits, lowest_bit, note, rotate_bits, scramble
from .engine.loop.tries import is_imagining, shortlist
from .engine.rules.chance import bot_luck, bot_pick, luck, pick, roll
from .engine.rules.game import Bot, Game, Inputs, Labels, choose_at_random
from .engine.rules.knockouts import join_team, knock_out
from .engine.rules.piles import NO_CARD, Pile, discard, draw, draw_among, pile, put_back, reshuffle
from .engine.rules.secrecy import Secret
from .engine.rules.state import NOBODY, GameDesign, GameState, Mind, is_out, list_actions, may_use, offer, scratch
from .engine.rules.turns import end_turn, finish, highest_score_wins, keep_going, pass_turn, win
from .engine.schema.errors import GameError, InputError
from .engine.schema.fields import Flags, Floats, Ints, Text, array, counter
from .engine.schema.limits import MAX_SEATS
from .engine.schema.params import Param, column, key_of, param
from .engine.schema.sheets import Deck, Row, Sheet, Table, name_hash, sheet

__all__ = [
    "MAX_SEATS",
    "NOBODY",
    "NO_CARD",
    "Bot",
    "Deck",
    "Flags",
    "Floats",
    "Game",
    "GameDesign",
    "GameError",
    "GameState",
    "InputError",
    "Inputs",
    "Ints",
    "Labels",
    "Mind",
    "Param",
    "Pile",
    "Row",
    "Secret",
    "Sheet",
    "Table",
    "Text",
    "apart",
    "array",
    "bot_luck",
    "bot_pick",
    "choose_at_random",
    "column",
    "count_bits",
    "counter",
    "discard",
    "draw",
    "draw_among",
    "end_turn",
    "finish",
    "highest_score_wins",
    "inline",
    "is_imagining",
    "is_out",
    "join_team",
    "keep_going",
    "key_of",
    "knock_out",
    "list_actions",
    "lowest_bit",
    "luck",
    "may_use",
    "name_hash",
    "note",
    "offer",
    "param",
    "pass_turn",
    "pick",
    "pile",
    "put_back",
    "reshuffle",
    "roll",
    "rotate_bits",
    "scramble",
    "scratch",
    "sheet",
    "shortlist",
    "win",
]
