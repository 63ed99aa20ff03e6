"""Zones: the places where cards lie, how a state declares them, and the one record that holds them all.

To the rules a zone is a number, so one compiled function serves every zone. All that tells zones apart is data in
`facts`. Each physical card is a copy, with a number of its own, and copies lie in stacks: lists linked from the top.
An ordered zone is one stack. Any other has a stack for each row of the sheet, so that it keeps no trace of the order
in which its cards came.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..compiler.inlining import apart, inline
from ..compiler.native import BLOCK, lowest_bit, rotate_bits, scramble, without_lowest_bit
from ..schema.errors import InputError
from ..schema.fields import Field, Ints, Span
from ..schema.limits import MAX_CARDS, MAX_KINDS, MAX_SEATS
from ..schema.records import layout, offset_of
from ..schema.sheets import name_hash
from .state import NOBODY, GameState

Zone = int
Zones = Ints  # a zone for each seat

SEEN_BY = ("all", "owner", "others", "nobody")
MAX_ZONES = 200  # with every seat's: each is a stretch of the state that a job must list
NO_ZONE = NO_COPY = NO_FIELD = -1
# Zones are numbered from here, so that a card or a seat in a zone's place is noticed.
FIRST_ZONE = 10_000

# The columns of `facts`. POOL is the first of one for each seat. Two only spare work: OUTSIDERS has a bit for each
# seat that does not see the zone but may know a card in it, and MERGED is a zone that is in its pool for all of those
# who do not see it.
SIZE, ORDERED, VIEWERS, OWNER, OUTSIDERS, MERGED, REFILL, KEY, SHUFFLES, FIELD_AT, DEAL, DEAL_FROM, POOL = range(13)

COUNTS = ("bought", "drawn", "played")
BOUGHT, DRAWN, PLAYED = range(len(COUNTS))

_BY_COPY = ("row", "zone", "below", "seen")
_ROW_WORDS = (MAX_KINDS + 63) // 64


@dataclass(frozen=True)
class ZoneSpec:
    sheet: str
    seen_by: str
    each_seat: bool
    ordered: bool
    start: str
    refill: str
    deal: int | str = 0
    deal_from: str = ""
    shown: bool = True  # False for one that only the engine uses, and leaves empty

    def layout(self) -> np.dtype[Any]:
        return np.dtype((np.int64, (MAX_SEATS,))) if self.each_seat else np.dtype(np.int64)

    def spans(self, part: np.dtype[Any], used: Mapping[str, int]) -> Iterator[Span]:
        yield Span(0, MAX_SEATS if self.each_seat else 1)

    def viewers(self, owner: int, players: int) -> int:
        everyone, own = (1 << players) - 1, 0 if owner == NOBODY else 1 << owner
        return {"all": everyone, "owner": own, "others": everyone ^ own, "nobody": 0}[self.seen_by]


def zone(
    sheet: str,
    *,
    seen_by: str,
    each_seat: bool = False,
    ordered: bool = False,
    start: str = "",
    refill: str = "",
    deal: int | str = 0,
    deal_from: str = "",
) -> Any:
    """Declare a zone in a state: the table's, or one for each seat.

    `seen_by` is "all", "owner", "others" or "nobody". `start` names the column that says how many of each card it
    starts with, shuffled if it is `ordered`. `refill` names the zone that is shuffled in when a deal finds it empty.
    Before `setup` it gets `deal` cards, which may name a parameter, from the zone `deal_from`.
    """
    return ZoneSpec(sheet, seen_by, each_seat, ordered, start, refill, deal, deal_from)


class Store:
    """The record `state._zones`. `StoreSpec` sizes its arrays for the game. Here a zone goes by its index, from 0."""

    made: int  # how many copies there are
    zero: int  # for `Span.counted_at`
    zones: int
    per_seat: int  # how far apart two neighbours' zones of one name are
    kinds: int
    everyone: int  # a bit for each seat
    own_decks: int  # whether all cards start in the seats' zones. A game that makes its cards in setup says so there.
    counted: int  # a bit for each of COUNTS that results give
    facts: Ints
    # By copy.
    row: Ints
    zone: Ints
    below: Ints  # the next in its stack, or NO_COPY
    seen: Ints  # a bit for each seat that knows it to be where it is
    tops: Ints  # of the stacks, by `stack_of`
    # Kept only for zones that are not ordered.
    copies: Ints  # by zone and row
    present: Ints  # by zone: a bit for each row that it has, 64 to a word
    owned: Ints  # by seat and row: the copies in all of that seat's zones
    names: Ints
    totals: Ints  # the copies of each card in the game
    tally: Ints  # by card, one of COUNTS, and seat
    # Workspace.
    loose: Ints
    lined_up: Ints
    numbered: Ints  # by row, or by a shuffle's bucket


@dataclass(frozen=True)
class StoreSpec:
    """With `room` for so many zones, one layout serves any `specs`, and the state has no fields for them."""

    specs: Mapping[str, ZoneSpec]
    most_players: int
    counts: tuple[str, ...]
    sheet: str
    room: int = 0

    def places(self, players: int) -> list[tuple[str, int]]:
        """Each zone's name and owner, by its index: the table's, and then seat by seat."""
        table = [(name, NOBODY) for name, spec in self.specs.items() if not spec.each_seat]
        return table + [(name, seat) for seat in range(players) for name, spec in self.specs.items() if spec.each_seat]

    def layout(self) -> np.dtype[np.void]:
        zones = self.room or len(self.places(self.most_players))
        shapes = {
            "facts": (zones, POOL + self.most_players),
            "tops": (zones * MAX_KINDS,),
            "copies": (zones, MAX_KINDS),
            "present": (zones, _ROW_WORDS),
            "owned": (self.most_players, MAX_KINDS),
            "tally": (MAX_KINDS, len(COUNTS), self.most_players),
            "loose": (MAX_CARDS + BLOCK,),
            **dict.fromkeys((*_BY_COPY, "lined_up"), (MAX_CARDS,)),
            **dict.fromkeys(("names", "totals", "numbered"), (MAX_KINDS,)),
        }
        return layout({name: Field(shapes.get(name, ())) for name in Store.__annotations__}, {})

    def spans(self, part: np.dtype[Any], used: Mapping[str, int]) -> Iterator[Span]:
        kinds, players = used[self.sheet], used["zone seats"]
        places = self.places(players)
        yield Span(0, offset_of(part, "counted") + 1)
        for name, each in {"facts": POOL + self.most_players, "tops": kinds, "present": _ROW_WORDS}.items():
            yield Span(offset_of(part, name), len(places) * each)
        for name in _BY_COPY:
            yield Span(offset_of(part, name), used["zone copies"], counted_at=offset_of(part, "made"))
        for index, (name, _) in enumerate(places):
            if not self.specs[name].ordered:
                yield Span(offset_of(part, "copies") + index * MAX_KINDS, kinds)
        for seat in range(players):
            yield Span(offset_of(part, "owned") + seat * MAX_KINDS, kinds)
        yield Span(offset_of(part, "names"), kinds)
        yield Span(offset_of(part, "totals"), kinds)
        yield Span(offset_of(part, "tally"), kinds * len(COUNTS) * self.most_players, copied=False)

    def starting_sizes(self, fresh: Any) -> dict[str, int]:
        """What `spans` needs to know of a state that has been filled."""
        return {"zone seats": fresh.players, "zone copies": fresh._zones.made}

    def fill(self, state: Any, state_type: np.dtype[np.void], design: Any) -> None:
        store, deck, places = state._zones, getattr(design, self.sheet), self.places(state.players)
        if self.room and len(places) > self.room:
            raise InputError(f"The game has {len(places)} zones, counting each seat's, but the most is {self.room}.")
        # An empty cell is no copies.
        starting: dict[str, list[int]] = {
            name: np.maximum(getattr(deck, spec.start)[: deck.rows], 0).tolist() if spec.start else []
            for name, spec in self.specs.items()
        }
        total = sum(sum(starting[name]) for name, _ in places)
        if total > MAX_CARDS:
            raise InputError(f"The game starts with {total:,} cards in its zones, but the most is {MAX_CARDS:,}.")
        store.zones, store.kinds, store.everyone = len(places), deck.rows, (1 << state.players) - 1
        store.per_seat = sum(spec.each_seat for spec in self.specs.values())
        store.own_decks = all(spec.each_seat for spec in self.specs.values() if spec.start)
        store.counted = sum(1 << COUNTS.index(name) for name in self.counts)
        store.names[: deck.rows] = deck.key[: deck.rows]
        store.tops[: len(places) * deck.rows] = NO_COPY
        for index, (name, owner) in enumerate(places):
            spec, facts = self.specs[name], store.facts[index]
            facts[ORDERED], facts[OWNER], facts[VIEWERS] = spec.ordered, owner, spec.viewers(owner, state.players)
            facts[KEY], facts[MERGED], facts[POOL:] = scramble(name_hash(name), owner), index, index
            facts[REFILL], facts[FIELD_AT] = NO_ZONE, NO_FIELD
            if spec.refill:
                facts[REFILL] = self._nearest(places, spec.refill, owner)
            if spec.deal_from:
                facts[DEAL] = getattr(design, spec.deal) if isinstance(spec.deal, str) else spec.deal
                facts[DEAL_FROM] = self._nearest(places, spec.deal_from, owner)
            if not self.room:
                facts[FIELD_AT] = offset_of(state_type, name) + max(owner, 0)
                state._words[facts[FIELD_AT]] = FIRST_ZONE + index
            for row, count in reversed(list(enumerate(starting[name]))):
                add_copies(store, index, row, count)
        _refuse_a_short_deck(store, places)

    def _nearest(self, places: list[tuple[str, int]], name: str, owner: int) -> int:
        """The index of the owner's zone of that name, or of the table's."""
        return places.index((name, owner if self.specs[name].each_seat else NOBODY))


def _refuse_a_short_deck(store: Store, places: list[tuple[str, int]]) -> None:
    needs: Counter[int] = Counter()
    for index in range(store.zones):
        needs[store.facts[index, DEAL_FROM]] += max(store.facts[index, DEAL], 0)
    for index, needed in needs.items():
        name, size = places[index][0], store.facts[index, SIZE]
        if needed > size:
            raise InputError(f"The {name.replace('_', ' ')} needs at least {needed} cards to deal, but has {size}.")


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
def stack_of(store: Store, index: int, row: int = 0) -> int:
    """A stack's place in `tops`. An ordered zone has only that of row 0."""
    return index * store.kinds + row


@inline
def _link(store: Store, index: int, row: int, copy: int) -> None:
    stack = stack_of(store, index, row)
    store.below[copy], store.tops[stack] = store.tops[stack], copy
    store.zone[copy] = index


@inline
def lay(store: Store, index: int, row: int, copy: int) -> None:
    """As `put`, in a zone that is not ordered, whose size the caller sees to."""
    store.copies[index, row] += 1
    store.present[index, row >> 6] |= rotate_bits(1, row)
    _link(store, index, row, copy)


@inline
def put(store: Store, index: int, copy: int) -> None:
    """Lay a copy that is in no zone on top of its stack."""
    if store.facts[index, ORDERED]:
        _link(store, index, 0, copy)
    else:
        lay(store, index, store.row[copy], copy)
    store.facts[index, SIZE] += 1


@inline
def take(store: Store, index: int, copy: int) -> None:
    """Take a copy out of its stack."""
    row = 0
    if not store.facts[index, ORDERED]:
        row = store.row[copy]
        left = store.copies[index, row] - 1
        store.copies[index, row] = left
        store.present[index, row >> 6] ^= rotate_bits(int(left == 0), row)
    stack = stack_of(store, index, row)
    above = store.tops[stack]
    if above == copy:
        store.tops[stack] = store.below[copy]
    else:
        while store.below[above] != copy:
            above = store.below[above]
        store.below[above] = store.below[copy]
    store.facts[index, SIZE] -= 1


@inline
def take_stack(store: Store, index: int, row: int) -> int:
    """Take a whole stack from a zone that is being emptied, and return its top copy."""
    stack = stack_of(store, index, row)
    top, store.tops[stack], store.copies[index, row] = store.tops[stack], NO_COPY, 0
    return top


@apart
def take_all(store: Store, index: int) -> int:
    """Empty a zone into `loose`, in the order of a walk. Returns how many copies that is."""
    size = store.facts[index, SIZE]
    store.facts[index, SIZE] = store.facts[index, OUTSIDERS] = 0
    if store.facts[index, ORDERED]:
        _loosen(store, take_stack(store, index, 0), 0)
        return size
    # It goes by the stacks, and not by a walk: after a redeal, a copy's row is not that of its stack.
    count = word = 0
    while count < size:
        rows, store.present[index, word] = store.present[index, word], 0
        while rows:
            row = word << 6 | lowest_bit(rows)
            rows = without_lowest_bit(rows)
            count = _loosen(store, take_stack(store, index, row), count)
        word += 1
    return size


@inline
def _loosen(store: Store, copy: int, count: int) -> int:
    while copy != NO_COPY:
        store.loose[count] = copy
        copy, count = store.below[copy], count + 1
    return count


def add_copies(store: Store, index: int, row: int, count: int) -> None:
    """What a zone is given is in the sheet, so it is no secret until it is shuffled."""
    assert 0 <= count <= MAX_CARDS - store.made, "a game has at most 5,000 cards"
    if count == 0:
        return
    first, everyone = store.made, store.everyone
    for copy in range(first, first + count):
        store.row[copy], store.zone[copy], store.below[copy], store.seen[copy] = row, index, copy - 1, everyone
    stack = stack_of(store, index, 0 if store.facts[index, ORDERED] else row)
    store.below[first], store.tops[stack] = store.tops[stack], first + count - 1
    if not store.facts[index, ORDERED]:
        store.copies[index, row] += count
        store.present[index, row >> 6] |= rotate_bits(1, row)
    store.made += count
    store.totals[row] += count
    store.facts[index, SIZE] += count
    store.facts[index, OUTSIDERS] = everyone & ~store.facts[index, VIEWERS]
    if store.facts[index, OWNER] != NOBODY:
        store.owned[store.facts[index, OWNER], row] += count


@inline
def _first_from(store: Store, index: int, row: int) -> int:
    """In a zone that is not ordered: the top copy of the first row that it has, from this one on."""
    while row < store.kinds:
        later = store.present[index, row >> 6] >> (row & 63)
        if later:
            return store.tops[stack_of(store, index, row + lowest_bit(later))]
        row = (row | 63) + 1
    return NO_COPY


@inline
def first_copy(store: Store, index: int) -> int:
    """Start a walk through a zone: from the top if it is ordered, and otherwise in the sheet's order."""
    return store.tops[stack_of(store, index)] if store.facts[index, ORDERED] else _first_from(store, index, 0)


@inline
def next_copy(store: Store, copy: int) -> int:
    """The next of a walk, or NO_COPY at its end."""
    index, below = store.zone[copy], store.below[copy]
    return below if below != NO_COPY or store.facts[index, ORDERED] else _first_from(store, index, store.row[copy] + 1)


@inline
def next_kind(store: Store, copy: int) -> int:
    """As `next_copy`, for a walk that meets each different card once."""
    index = store.zone[copy]
    if not store.facts[index, ORDERED]:
        return _first_from(store, index, store.row[copy] + 1)
    copy = store.below[copy]
    while copy != NO_COPY and copy_of(store, index, store.row[copy]) != copy:
        copy = store.below[copy]
    return copy


@inline
def copy_of(store: Store, index: int, row: int) -> int:
    """A card's topmost copy in a zone, or NO_COPY."""
    if not store.facts[index, ORDERED]:
        return store.tops[stack_of(store, index, row)] if 0 <= row < store.kinds else NO_COPY
    copy = store.tops[stack_of(store, index)]
    while copy != NO_COPY and store.row[copy] != row:
        copy = store.below[copy]
    return copy


@inline
def size_of(state: GameState, zone: Zone) -> int:
    """How many cards a zone holds."""
    store = store_of(state)
    return store.facts[index_of(store, zone), SIZE]


def card_at(state: GameState, zone: Zone, depth: int) -> int:
    """The card so far from the top, which is 0. A zone that is not ordered has its cards in the sheet's order."""
    assert 0 <= depth < size_of(state, zone), "card_at() needs a place in the zone, from 0 to its size_of() less 1"
    store, index = store_of(state), zone - FIRST_ZONE
    copy = first_copy(store, index)
    if store.facts[index, ORDERED]:
        for _ in range(depth):
            copy = store.below[copy]
    else:
        while depth >= store.copies[index, store.row[copy]]:
            depth -= store.copies[index, store.row[copy]]
            copy = _first_from(store, index, store.row[copy] + 1)
    return store.row[copy]


def copies_in(state: GameState, zone: Zone, card: int) -> int:
    """How many copies of a card a zone holds."""
    store = store_of(state)
    index, copies = index_of(store, zone), 0
    if not store.facts[index, ORDERED]:
        return store.copies[index, card] if 0 <= card < store.kinds else 0
    copy = first_copy(store, index)
    while copy != NO_COPY:
        copies += int(store.row[copy] == card)
        copy = store.below[copy]
    return copies
