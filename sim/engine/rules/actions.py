"""Named actions: a wording, such as "play {card:cards} at {target:seat}", and the whole number that stands for it.

From the top, its bits are a mark that small numbers lack, a hash of the wording, the number of parts, and the parts.
"""

import string
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from ..compiler.inlining import inline
from ..schema.errors import GameError
from .state import NOBODY, GameState, may_use, offer
from .zones import NO_COPY, OWNER, Zone, first_copy, index_of, next_kind, store_of

MAX_PARTS = 4
_NAMED = 1 << 62
_PART_BITS, _COUNT_BITS, _HASH_BITS = 42, 3, 17
_BITS_EACH = tuple(_PART_BITS // max(count, 1) for count in range(1 << _COUNT_BITS))  # by the number of parts
_NOT_GIVEN = -(1 << 62)


class Action(int):
    """A kind of action, to be listed in the game's `actions`. To the rules it is a whole number.

    A part is `{name}` for a number, or `{name:kind}`, where the kind is `seat`, a sheet or a list of labels.
    """

    wording: str
    parts: dict[str, str]  # each one's kind, by its name

    def __new__(cls, wording: str) -> Self:
        if not isinstance(wording, str) or not wording.strip():
            raise GameError('An action needs its wording, such as "play {card:cards}".')
        try:
            fields = [(name, kind or "") for _, name, kind, _ in string.Formatter().parse(wording) if name is not None]
        except ValueError as error:
            raise GameError(f'The action "{wording}" has a brace without its partner: {error}.') from None
        parts = dict(fields)
        if len(parts) < len(fields) or "" in parts or len(parts) > MAX_PARTS:
            raise GameError(f'The action "{wording}" may have up to {MAX_PARTS} parts, each with a name of its own.')
        mark = zlib.crc32(wording.encode()) % (1 << _HASH_BITS)
        action = super().__new__(cls, _NAMED | (mark << _COUNT_BITS | len(parts)) << _PART_BITS)
        action.wording, action.parts = wording, parts
        return action

    def worded(self, shown: Mapping[str, str]) -> str:
        pieces = string.Formatter().parse(self.wording)
        return "".join(words + (shown[name] if name else "") for words, name, _, _ in pieces)


DECLINE = Action("decline")


@inline
def is_named(action: int) -> bool:
    return action >= _NAMED


@inline
def count_parts(action: int) -> int:
    return action >> _PART_BITS & (1 << _COUNT_BITS) - 1 if action >= _NAMED else 0


@inline
def _packed(value: int, index: int, count: int) -> int:
    assert (value != _NOT_GIVEN) == (index < count), "pack() takes an Action, then a value for each part of its wording"
    if index >= count:
        return 0
    bits = _BITS_EACH[count]
    assert value == int(value) and abs(value) < 1 << bits - 1, "a part of an action is too large, or is no whole number"
    # It is stored above 0, which is left for a part that was never filled in.
    return int(value) + (1 << bits - 1) << bits * index


@inline
def pack(
    verb: int, first: int = _NOT_GIVEN, second: int = _NOT_GIVEN, third: int = _NOT_GIVEN, fourth: int = _NOT_GIVEN
) -> int:
    """An Action with its parts filled in, in the order of its wording."""
    count = count_parts(verb)
    parts = _packed(first, 0, count) | _packed(second, 1, count) | _packed(third, 2, count) | _packed(fourth, 3, count)
    return verb | parts


@inline
def verb_of(action: int) -> int:
    """The Action that this one was packed from. A bare number is its own verb."""
    return action >> _PART_BITS << _PART_BITS if action >= _NAMED else action


@inline
def as_verb(action: int, verb: int) -> int:
    """A packed action's parts, with another Action that has as many."""
    return verb | action & (1 << _PART_BITS) - 1


@inline
def part_of(action: int, index: int) -> int:
    """A part of a packed action, counted from 0."""
    count = count_parts(action)
    assert 0 <= index < count, "part_of() was asked for a part that this action lacks. Test its verb_of() first"
    bits = _BITS_EACH[count]
    stored = action >> bits * index & (1 << bits) - 1
    assert stored != 0, "an action was offered or chosen without its parts. Fill them in with pack()"
    return stored - (1 << bits - 1)


def part_mask(action: int, index: int) -> int:
    """The bits that hold one of an action's parts."""
    bits = _BITS_EACH[count_parts(action)]
    return (1 << bits) - 1 << bits * index


@inline
def is_withheld(state: GameState, index: int, card: int) -> bool:
    """Whether the card is the table's, and the deciding seat is barred from it."""
    return store_of(state).facts[index, OWNER] == NOBODY and not may_use(state, state.seat, card)


def offer_cards(state: GameState, verb: int, zone: Zone) -> None:
    """In `legal`: offer an Action of one part, once for each different card in a zone."""
    store = store_of(state)
    index = index_of(store, zone)
    copy = first_copy(store, index)
    while copy != NO_COPY:
        if not is_withheld(state, index, store.row[copy]):
            offer(state, pack(verb, store.row[copy]))
        copy = next_kind(store, copy)


def label_of(action: int, declared: Iterable[Action], labels: Mapping[str, Sequence[str]]) -> str:
    """An action in its own words. A bare number has none but itself."""
    verb = next((one for one in declared if isinstance(action, int) and one == verb_of(action)), None)
    if verb is None:
        return str(action)
    parts = enumerate(verb.parts.items())
    return verb.worded({name: _shown(part_of(action, index), kind, labels) for index, (name, kind) in parts})


def _shown(value: int, kind: str, labels: Mapping[str, Sequence[str]]) -> str:
    if not kind:
        return str(value)
    if kind == "seat":
        return "nobody" if value == NOBODY else f"Seat {value + 1}"
    return str(labels[kind][value]) if 0 <= value < len(labels[kind]) else "nothing"
