"""A shuffled draw pile with its discards.

Each card has a random key that depends on its name and copy, and the smallest key left is on top. Adding
a card therefore leaves the others in the same order, which an ordinary shuffle does not.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .chance import PILES
from .limits import MAX_CARDS, MAX_KINDS
from .native import note, scramble
from .records import Ints, array, fields, layout
from .state import GameState, inline

NO_CARD = -1

# A card in a pile is one word: its key, then which copy it is, then its row in the sheet.
_ROW_BITS, _COPY_BITS = 9, 13
_ROW = (1 << _ROW_BITS) - 1
_IDENTITY = (1 << _ROW_BITS + _COPY_BITS) - 1
_NONE = (1 << 63) - 1


class Pile:
    left: int
    discarded: int
    reshuffles: int
    _number: int
    _keyed_for: int
    _names: Ints = array(MAX_KINDS)
    _cards: Ints = array(MAX_CARDS)  # the draw pile in no order, then the discards


@dataclass(frozen=True)
class PileSpec:
    sheet: str

    def layout(self) -> np.dtype[np.void]:
        return layout(fields(Pile), {})

    def fill(self, record: Any, deck: Any, number: int) -> None:
        counts = deck.count[: deck.rows]
        rows = np.repeat(np.arange(deck.rows), counts)
        copies = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
        record._cards[: len(rows)] = copies << _ROW_BITS | rows
        record._names[: deck.rows] = deck.key[: deck.rows]
        record.left, record._number = len(rows), number


def pile(sheet: str) -> Any:
    """Declare a pile in a state. Each game starts with all that sheet's cards in it, shuffled."""
    return PileSpec(sheet)


def draw(state: GameState, pile: Pile) -> int:
    """Take the top card. An empty pile is remade from its discards; with none of those, it gives NO_CARD."""
    if pile.left == 0:
        if pile.discarded == 0:
            return NO_CARD
        _reshuffle(state, pile)
    _shuffle_if_due(state, pile)
    top = _NONE
    for index in range(pile.left):
        top = min(top, pile._cards[index])
    return _take(pile, top)


def draw_among(state: GameState, pile: Pile, wanted: Ints) -> int:
    """Take the topmost card that has a yes in the column `wanted`, or NO_CARD."""
    _shuffle_if_due(state, pile)
    top = _NONE
    for index in range(pile.left):
        if wanted[pile._cards[index] & _ROW]:
            top = min(top, pile._cards[index])
    return NO_CARD if top == _NONE else _take(pile, top)


@inline
def discard(pile: Pile, card: int) -> None:
    assert card >= 0, "discard() was given NO_CARD"
    pile._cards[pile.left + pile.discarded] = card
    pile.discarded += 1


def put_back(pile: Pile, card: int) -> None:
    """Shuffle a card into the draw pile."""
    assert card >= 0, "put_back() was given NO_CARD"
    pile._cards[pile.left + pile.discarded] = pile._cards[pile.left]
    _add(pile, card)
    # The cards left are known to have high keys, so the newcomer needs a whole new order.
    pile._number = scramble(pile._number, 1)


def _add(pile: Pile, card: int) -> None:
    copy = 0
    for index in range(pile.left):
        if pile._cards[index] & _ROW == card:
            copy = max(copy, ((pile._cards[index] & _IDENTITY) >> _ROW_BITS) + 1)
    if copy >> _COPY_BITS:
        copy = _renumber(pile, card)
    pile._cards[pile.left] = copy << _ROW_BITS | card
    pile.left += 1


def _renumber(pile: Pile, card: int) -> int:
    copies = 0
    for index in range(pile.left):
        if pile._cards[index] & _ROW == card:
            pile._cards[index] = copies << _ROW_BITS | card
            copies += 1
    return copies


def _reshuffle(state: GameState, pile: Pile) -> None:
    for index in range(pile.discarded):
        _add(pile, pile._cards[index])
    pile.discarded = 0
    pile.reshuffles += 1
    note(state, "reshuffle", pile.left)


@inline
def _shuffle_if_due(state: GameState, pile: Pile) -> None:
    # Keys follow the state's seed, so a reseeded copy of the state has a new order at no cost.
    seed = scramble(scramble(scramble(state._seed, PILES), pile._number), pile.reshuffles)
    if pile._keyed_for != seed:
        pile._keyed_for = seed
        for index in range(pile.left):
            identity = pile._cards[index] & _IDENTITY
            key = scramble(seed ^ pile._names[identity & _ROW], identity >> _ROW_BITS)
            pile._cards[index] = key & ~_IDENTITY | identity


@inline
def _take(pile: Pile, card: int) -> int:
    found = 0
    for index in range(pile.left):
        found += index if pile._cards[index] == card else 0
    pile.left -= 1
    pile._cards[found] = pile._cards[pile.left]
    pile._cards[pile.left] = pile._cards[pile.left + pile.discarded]
    return card & _ROW
