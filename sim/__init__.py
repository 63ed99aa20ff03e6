"""The game interface: all that a game, shipped or a designer's own, is written with."""

from .engine.compiler.inlining import apart, in_bulk, inline
from .engine.compiler.native import count_bits, lowest_bit, note, rotate_bits, scramble
from .engine.loop.tries import is_imagining, shortlist
from .engine.rules.actions import DECLINE, Action, offer_cards, pack, part_of, verb_of
from .engine.rules.chance import bot_luck, bot_pick, luck, pick, roll
from .engine.rules.choices import EACH_PLAYER, EACH_RIVAL, Choice, afterwards, ask, ask_card, ask_number, choice_asked
from .engine.rules.game import Bot, Game, Inputs, Labels, best_by, choose_at_random
from .engine.rules.knockouts import join_team, knock_out
from .engine.rules.knowledge import known_card, look_at, reveal_card
from .engine.rules.moving import buy_card, deal_card, may_buy, move_all, move_card, play_card
from .engine.rules.piles import NO_CARD, Pile, discard, draw, draw_among, pile, put_back, reshuffle
from .engine.rules.secrecy import Secret
from .engine.rules.shuffling import shuffle_zone
from .engine.rules.state import NOBODY, GameDesign, GameState, Mind, is_out, list_actions, may_use, offer, scratch
from .engine.rules.turns import end_turn, finish, highest_score_wins, keep_going, pass_turn, win
from .engine.rules.zones import Zone, Zones, card_at, copies_in, size_of, zone
from .engine.schema.errors import GameError, InputError
from .engine.schema.fields import Flags, Floats, Ints, Text, array, counter
from .engine.schema.limits import MAX_SEATS
from .engine.schema.params import Param, column, key_of, param
from .engine.schema.sheets import Deck, Row, Sheet, Table, name_hash, sheet
from .engine.schema.texts import TextColumn

__all__ = [
    "DECLINE",
    "EACH_PLAYER",
    "EACH_RIVAL",
    "MAX_SEATS",
    "NOBODY",
    "NO_CARD",
    "Action",
    "Bot",
    "Choice",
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
    "TextColumn",
    "Zone",
    "Zones",
    "afterwards",
    "apart",
    "array",
    "ask",
    "ask_card",
    "ask_number",
    "best_by",
    "bot_luck",
    "bot_pick",
    "buy_card",
    "card_at",
    "choice_asked",
    "choose_at_random",
    "column",
    "copies_in",
    "count_bits",
    "counter",
    "deal_card",
    "discard",
    "draw",
    "draw_among",
    "end_turn",
    "finish",
    "highest_score_wins",
    "in_bulk",
    "inline",
    "is_imagining",
    "is_out",
    "join_team",
    "keep_going",
    "key_of",
    "knock_out",
    "known_card",
    "list_actions",
    "look_at",
    "lowest_bit",
    "luck",
    "may_buy",
    "may_use",
    "move_all",
    "move_card",
    "name_hash",
    "note",
    "offer",
    "offer_cards",
    "pack",
    "param",
    "part_of",
    "pass_turn",
    "pick",
    "pile",
    "play_card",
    "put_back",
    "reshuffle",
    "reveal_card",
    "roll",
    "rotate_bits",
    "scramble",
    "scratch",
    "sheet",
    "shortlist",
    "shuffle_zone",
    "size_of",
    "verb_of",
    "win",
    "zone",
]
