"""Zones: the places where cards lie, how a state declares them, and the one record that holds them all.

To the rules a zone is a number, so one compiled function serves every zone. All that tells zones apart is data in
`facts`. A card in a zone is one word: its row in the sheet, then a bit for each seat that knows it to be there.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..compiler.inlining import inline
from ..compiler.native import scramble, word_of
from ..schema.errors import InputError
from ..schema.fields import Field, Ints, Span
from ..schema.limits import MAX_CARDS, MAX_KINDS, MAX_SEATS
from ..schema.records import layout, offset_of
from ..schema.sheets import name_hash
from .state import NOBODY, GameState

Zone = int
Zones = Ints  # a zone for each seat

SEEN_BY = ("all", "owner", "nobody")
MAX_ZONES = 200  # with every seat's: each is a stretch of the state that a job must list
NO_ZONE = NOWHERE = -1
# Zones are numbered from here, so that a card or a seat in a zone's place is noticed.
FIRST_ZONE = 10_000

SEEN_BITS = MAX_SEATS
SEEN = (1 << SEEN_BITS) - 1

# The columns of `facts`. The one after SIZE stays 0, for `Span.counted_at`. POOL is the first of one for each seat.
SIZE, _, VIEWERS, ORDERED, OWNER, REFILL, KEY, SHUFFLES, FIELD_AT, POOL = range(10)

COUNTS = ("bought", "drawn", "played")
BOUGHT, DRAWN, PLAYED = range(len(COUNTS))


@dataclass(frozen=True)
class ZoneSpec:
    sheet: str
    seen_by: str
    each_seat: bool
    ordered: bool
    start: str
    refill: str

    def layout(self) -> np.dtype[Any]:
        return np.dtype((np.int64, (MAX_SEATS,))) if self.each_seat else np.dtype(np.int64)

    def spans(self, part: np.dtype[Any], used: Mapping[str, int]) -> Iterator[Span]:
        yield Span(0, MAX_SEATS if self.each_seat else 1)

    def viewers(self, owner: int, players: int) -> int:
        if self.seen_by == "all":
            return (1 << players) - 1
        return 1 << owner if self.seen_by == "owner" else 0


def zone(
    sheet: str, *, seen_by: str, each_seat: bool = False, ordered: bool = False, start: str = "", refill: str = ""
) -> Any:
    """Declare a zone in a state: the table's, or one for each seat.

    `seen_by` is "all", "owner" or "nobody". `start` names the column that says how many of each card it starts with,
    shuffled if it is `ordered`. `refill` names the zone that is shuffled into it when a deal finds it empty.
    """
    return ZoneSpec(sheet, seen_by, each_seat, ordered, start, refill)


class Store:
    """The record `state._zones`. `StoreSpec` sizes its arrays for the game."""

    zones: int
    per_seat: int  # how far apart two neighbours' zones of one name are
    kinds: int
    everyone: int  # a bit for each seat
    own_decks: int  # whether all cards start in the seats' zones
    counted: int  # a bit for each of COUNTS that results give
    facts: Ints
    cards: Ints  # by zone. The last is on top. One that is not ordered is kept sorted, with the first row on top.
    names: Ints
    totals: Ints  # the copies of each card in the game
    tally: Ints  # by card, one of COUNTS, and seat
    copies: Ints  # these two are workspace
    loose: Ints


@dataclass(frozen=True)
class StoreSpec:
    specs: Mapping[str, ZoneSpec]
    most_players: int
    counts: tuple[str, ...]

    @property
    def sheet(self) -> str:
        return next(iter(self.specs.values())).sheet

    def places(self, players: int) -> list[tuple[str, int]]:
        """Each zone's name and owner, by its index: the table's, and then seat by seat."""
        table = [(name, NOBODY) for name, spec in self.specs.items() if not spec.each_seat]
        return table + [(name, seat) for seat in range(players) for name, spec in self.specs.items() if spec.each_seat]

    def layout(self) -> np.dtype[np.void]:
        zones = len(self.places(self.most_players))
        shapes = {
            "facts": (zones, POOL + self.most_players),
            "cards": (zones, MAX_CARDS),
            "tally": (MAX_KINDS, len(COUNTS), self.most_players),
            "loose": (MAX_CARDS,),
            **dict.fromkeys(("names", "totals", "copies"), (MAX_KINDS,)),
        }
        return layout({name: Field(shapes.get(name, ())) for name in Store.__annotations__}, {})

    def spans(self, part: np.dtype[Any], used: Mapping[str, int]) -> Iterator[Span]:
        kinds, width = used[self.sheet], POOL + self.most_players
        facts, zones = offset_of(part, "facts"), len(self.places(self.most_players))
        yield Span(0, offset_of(part, "counted") + 1)
        yield Span(facts, zones * width)
        yield Span(offset_of(part, "names"), kinds)
        yield Span(offset_of(part, "totals"), kinds)
        yield Span(offset_of(part, "tally"), kinds * len(COUNTS) * self.most_players, copied=False)
        for index, (name, _) in enumerate(self.places(self.most_players)):
            start = offset_of(part, "cards") + index * MAX_CARDS
            yield Span(start, used[f"zone {name}"], counted_at=facts + index * width + SIZE)

    def starting_counts(self, design: Any) -> dict[str, Any]:
        """For each zone, its copies of each card. An empty cell is none."""
        deck = getattr(design, self.sheet)
        return {
            name: np.maximum(getattr(deck, spec.start)[: deck.rows], 0) if spec.start else np.zeros(deck.rows, int)
            for name, spec in self.specs.items()
        }

    def starting_sizes(self, design: Any) -> dict[str, int]:
        """What `spans` needs to know of a design."""
        return {f"zone {name}": int(counts.sum()) for name, counts in self.starting_counts(design).items()}

    def fill(self, state: Any, state_type: np.dtype[np.void], design: Any) -> None:
        store, deck, places = state._zones, getattr(design, self.sheet), self.places(state.players)
        starting = self.starting_counts(design)
        total = sum(sum(starting[name].tolist()) for name, _ in places)
        if total > MAX_CARDS:
            raise InputError(f"The game starts with {total:,} cards in its zones, but the most is {MAX_CARDS:,}.")
        store.zones, store.kinds, store.everyone = len(places), deck.rows, (1 << state.players) - 1
        store.per_seat = sum(spec.each_seat for spec in self.specs.values())
        store.own_decks = all(spec.each_seat for spec in self.specs.values() if spec.start)
        store.counted = sum(1 << COUNTS.index(name) for name in self.counts)
        store.names[: deck.rows] = deck.key[: deck.rows]
        for index, (name, owner) in enumerate(places):
            spec, facts = self.specs[name], store.facts[index]
            rows = np.repeat(np.arange(deck.rows), starting[name])[::-1]
            facts[SIZE], facts[ORDERED], facts[OWNER] = len(rows), spec.ordered, owner
            facts[VIEWERS], facts[KEY] = spec.viewers(owner, state.players), scramble(name_hash(name), owner)
            facts[REFILL] = places.index((spec.refill, owner)) if spec.refill else NO_ZONE
            facts[FIELD_AT], facts[POOL:] = offset_of(state_type, name) + max(owner, 0), index
            state._words[facts[FIELD_AT]] = FIRST_ZONE + index
            # What a zone starts with is in the sheet, so it is no secret until it is shuffled.
            store.cards[index, : len(rows)] = rows << SEEN_BITS | store.everyone
            store.totals[: deck.rows] += starting[name]


@inline
def store_of(state: Any) -> Store:
    store: Store = state._zones
    return store


@inline
def index_of(store: Store, zone: Zone) -> int:
    assert FIRST_ZONE <= zone < FIRST_ZONE + store.zones, (
        "a zone is needed here, such as state.deck, or state.hand[seat] for a seat at the table"
    )
    return zone - FIRST_ZONE


@inline
def size_of(state: GameState, zone: Zone) -> int:
    """How many cards a zone holds."""
    store = store_of(state)
    return store.facts[index_of(store, zone), SIZE]


@inline
def card_at(state: GameState, zone: Zone, depth: int) -> int:
    """The card so far from the top, which is 0. A zone that is not ordered has its cards in the sheet's order."""
    store, size = store_of(state), size_of(state, zone)
    assert 0 <= depth < size, "card_at() needs a place in the zone, from 0 to its size_of() less 1"
    return store.cards[zone - FIRST_ZONE, size - 1 - depth] >> SEEN_BITS


def _cards_from(store: Store, index: int, card: int) -> int:
    """In a sorted zone: how many cards are of that row or a later one. A supply is too long to go through."""
    low, high = 0, store.facts[index, SIZE]
    while low < high:
        middle = low + high >> 1
        if store.cards[index, middle] >> SEEN_BITS >= card:
            low = middle + 1
        else:
            high = middle
    return low


def find(store: Store, index: int, card: int) -> int:
    """The place of a card's topmost copy, or NOWHERE."""
    if not store.facts[index, ORDERED]:
        place = _cards_from(store, index, card) - 1
        return place if place >= 0 and store.cards[index, place] >> SEEN_BITS == card else NOWHERE
    for place in range(store.facts[index, SIZE] - 1, -1, -1):
        if store.cards[index, place] >> SEEN_BITS == card:
            return place
    return NOWHERE


def copies_in(state: GameState, zone: Zone, card: int) -> int:
    """How many copies of a card a zone holds."""
    store = store_of(state)
    index, copies = index_of(store, zone), 0
    if not store.facts[index, ORDERED]:
        return _cards_from(store, index, card) - _cards_from(store, index, card + 1)
    for place in range(store.facts[index, SIZE]):
        copies += int(store.cards[index, place] >> SEEN_BITS == card)
    return copies


def verify_cards(state: GameState) -> None:
    store = store_of(state)
    for card in range(store.kinds):
        store.copies[card] = 0
    for index in range(store.zones):
        assert word_of(state, store.facts[index, FIELD_AT]) == FIRST_ZONE + index, (
            "a zone's field is not the rules' to change. Move its cards, with move_card() or move_all()"
        )
        for place in range(store.facts[index, SIZE]):
            store.copies[store.cards[index, place] >> SEEN_BITS] += 1
    for card in range(store.kinds):
        assert store.copies[card] == store.totals[card], "a card was made or lost"
