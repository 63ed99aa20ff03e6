"""The game interface: all that a game, shipped or a designer's own, is written with."""

from .engine.chance import bot_luck, bot_pick, luck, pick, roll
from .engine.errors import GameError, InputError
from .engine.game import Bot, Game, Inputs, Labels, choose_at_random
from .engine.limits import MAX_SEATS
from .engine.native import count_bits, lowest_bit, note, rotate_bits, scramble
from .engine.params import Param, column, key_of, param
from .engine.piles import NO_CARD, Pile, discard, draw, draw_among, pile, put_back
from .engine.records import Flags, Floats, Ints, Text, array, counter
from .engine.sheets import Deck, Row, Sheet, Table, name_hash, sheet
from .engine.state import (
    NOBODY,
    GameDesign,
    GameState,
    Mind,
    apart,
    end_turn,
    finish,
    highest_score_wins,
    inline,
    keep_going,
    list_actions,
    may_use,
    offer,
    pass_turn,
    scratch,
    win,
)

__all__ = [
    "MAX_SEATS", "NOBODY", "NO_CARD", "Bot", "Deck", "Flags", "Floats", "Game", "GameDesign", "GameError",
    "GameState", "InputError", "Inputs", "Ints", "Labels", "Mind", "Param", "Pile", "Row", "Sheet", "Table", "Text",
    "apart", "array", "bot_luck", "bot_pick", "choose_at_random", "column", "count_bits", "counter", "discard", "draw",
    "draw_among", "end_turn", "finish", "highest_score_wins", "inline", "keep_going", "key_of", "list_actions",
    "lowest_bit", "luck", "may_use", "name_hash", "note", "offer", "param", "pass_turn", "pick", "pile", "put_back",
    "roll", "rotate_bits", "scramble", "scratch", "sheet", "win",
]  # fmt: skip
