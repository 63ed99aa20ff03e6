"""A shuffled draw pile with its discards.

Each card has a random key that depends on its name and copy, and the smallest key left is on top. Adding
a card therefore leaves the others in the same order, which an ordinary shuffle does not.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..compiler.inlining import apart, in_bulk, inline
from ..compiler.native import note, scramble
from ..schema.fields import Ints, Span, array
from ..schema.limits import MAX_CARDS, MAX_KINDS
from ..schema.records import fields, layout, offset_of
from .chance import PILES
from .state import GameState

NO_CARD = -1

# A card in a pile is one word: its key, then which copy it is, then its row in the sheet.
_ROW_BITS, _COPY_BITS = 9, 13
_ROW = (1 << _ROW_BITS) - 1
_IDENTITY = (1 << _ROW_BITS + _COPY_BITS) - 1
_NONE = (1 << 63) - 1
_HALF = 1 << 61  # a key over 4 is within this of 0
_NEAR_CARDS = 20


class Pile:
    left: int
    discarded: int  # next to `left`, for `spans`
    reshuffles: int
    _number: int
    _keyed_for: int  # the seed that the keys were made from, or 0 once cards have been added
    # The first `_near` cards are all those with a key up to `_limit`, in falling order, so the last is the top card.
    _near: int
    _limit: int
    _names: Ints = array(MAX_KINDS)
    _cards: Ints = array(MAX_CARDS)  # the draw pile in no order, then the discards


@dataclass(frozen=True)
class PileSpec:
    sheet: str

    def layout(self) -> np.dtype[np.void]:
        return layout(fields(Pile), {})

    def spans(self, part: np.dtype[Any], used: Mapping[str, int]) -> Iterator[Span]:
        yield Span(0, offset_of(part, "_names") + used[self.sheet])
        # A game starts with the deck's own cards, but may add any number.
        yield Span(offset_of(part, "_cards"), used[f"{self.sheet}.count"], counted_at=offset_of(part, "left"))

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
        reshuffle(state, pile)
    _shuffle_if_due(state, pile)
    while pile._near == 0:
        _bring_near(pile)
    pile._near -= 1
    card = pile._cards[pile._near]
    _close_gap(pile, pile._near)
    return card & _ROW


def draw_among(state: GameState, pile: Pile, wanted: Ints) -> int:
    """Take the topmost card that has a yes in the column `wanted`, or NO_CARD. It never looks at the discards."""
    _shuffle_if_due(state, pile)
    top = _NONE
    for index in range(pile.left):
        if wanted[pile._cards[index] & _ROW]:
            top = min(top, pile._cards[index] & ~_IDENTITY | index)
    if top == _NONE:
        return NO_CARD
    gap = top & _IDENTITY
    card = pile._cards[gap]
    if gap < pile._near:
        pile._near -= 1
        for index in range(gap, pile._near):
            pile._cards[index] = pile._cards[index + 1]
        gap = pile._near
    _close_gap(pile, gap)
    return card & _ROW


@inline
def discard(pile: Pile, card: int) -> None:
    assert card >= 0, "discard() was given NO_CARD"
    assert card == int(card) and card < MAX_KINDS, "discard() takes a card: the number of its row in the sheet"
    assert pile.left + pile.discarded < MAX_CARDS, "a pile holds at most 5,000 cards, with its discards"
    pile._cards[pile.left + pile.discarded] = card
    pile.discarded += 1


def put_back(pile: Pile, card: int) -> None:
    """Shuffle a card into the draw pile."""
    assert card >= 0, "put_back() was given NO_CARD"
    assert card < MAX_KINDS, "put_back() takes a card: the number of its row in the sheet"
    assert pile.left + pile.discarded < MAX_CARDS, "a pile holds at most 5,000 cards, with its discards"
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
    pile._keyed_for = 0


def _renumber(pile: Pile, card: int) -> int:
    copies = 0
    for index in range(pile.left):
        if pile._cards[index] & _ROW == card:
            pile._cards[index] = copies << _ROW_BITS | card
            copies += 1
    return copies


def reshuffle(state: GameState, pile: Pile) -> None:
    """Shuffle the discards, if there are any, together with the cards that are left to draw."""
    if pile.discarded == 0:
        return
    for _ in range(pile.discarded):
        _add(pile, pile._cards[pile.left])
    pile.discarded = 0
    pile.reshuffles += 1
    note(state, "reshuffle", pile.left)


@inline
def _shuffle_if_due(state: GameState, pile: Pile) -> None:
    # Keys follow the state's seed, so a reseeded copy of the state has a new order at no cost.
    if pile._keyed_for != state._seed:
        pile._keyed_for, pile._near, pile._limit = state._seed, 0, -_HALF
        _give_keys(pile, scramble(scramble(scramble(state._seed, PILES), pile._number), pile.reshuffles))


@in_bulk
def _give_keys(pile: Pile, seed: int) -> None:
    for index in range(pile.left):
        identity = pile._cards[index] & _IDENTITY
        key = scramble(seed ^ pile._names[identity & _ROW], identity >> _ROW_BITS)
        pile._cards[index] = key & ~_IDENTITY | identity


@apart
def _bring_near(pile: Pile) -> None:
    """Move about the next `_NEAR_CARDS` to the front, so that a draw costs no more in a large pile than in a small."""
    share = (_HALF - pile._limit) // pile.left + 1
    pile._limit = min(pile._limit + share * min(_NEAR_CARDS, pile.left), _HALF)
    # Where many cards are near, to swap every card costs less than to guess wrongly which.
    near, bound = 0, _HALF if pile.left < 8 * _NEAR_CARDS else pile._limit
    for index in range(pile.left):
        card = pile._cards[index]
        if card >> 2 <= bound:
            pile._cards[index], pile._cards[near] = pile._cards[near], card
            near += int(card >> 2 <= pile._limit)
    pile._near = near
    _sort_near(pile)


@inline
def _sort_near(pile: Pile) -> None:
    """An insertion sort that shifts with `min` and `max`: a processor cannot predict where a card belongs."""
    for placed in range(1, pile._near):
        card = lower = pile._cards[placed]
        for index in range(placed):
            held = pile._cards[index]
            pile._cards[index], lower = max(held, lower), min(held, card)
        pile._cards[placed] = lower


@inline
def _close_gap(pile: Pile, index: int) -> None:
    pile.left -= 1
    pile._cards[index] = pile._cards[pile.left]
    pile._cards[pile.left] = pile._cards[pile.left + pile.discarded]
