"""What one seat may see of a game in progress, as data and as text. Plain Python."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from ..schema.errors import InputError
from .choices import choice_asked
from .game import Game, Labels
from .state import NOBODY
from .zones import NO_COPY, StoreSpec, first_copy, next_copy, store_of


@dataclass(frozen=True)
class ZoneView:
    name: str
    owner: int | None  # None for the table's
    # From the top if it is ordered, and otherwise the known ones first. None is a card that the seat does not know.
    cards: tuple[str | None, ...]

    @property
    def size(self) -> int:
        return len(self.cards)

    @property
    def text(self) -> str:
        runs = [(name, len(list(copies))) for name, copies in groupby(self.cards)]
        listed = ", ".join(_copies(name, count) for name, count in runs)
        return f"{self.name.replace('_', ' ')}: {listed or 'empty'}"


def _copies(name: str | None, count: int) -> str:
    if name is None:
        return f"{count} unseen"
    return name if count == 1 else f"{name} x{count}"


@dataclass(frozen=True)
class SeatView:
    """Seats count from 0 in its fields, and from 1 in its text."""

    seat: int
    turn: int
    deciding: int
    zones: tuple[ZoneView, ...]
    question: str  # the choice that this seat is to answer, if any
    scores: tuple[int, ...]  # none unless they are sure to be open

    @property
    def text(self) -> str:
        return "\n".join(self._lines())

    def __str__(self) -> str:
        return self.text

    def _lines(self) -> Iterator[str]:
        for owner, zones in groupby(self.zones, lambda zone: zone.owner):
            yield "The table" if owner is None else f"Seat {owner + 1}{' (you)' if owner == self.seat else ''}"
            yield from (f"  {zone.text}" for zone in zones)
        if self.scores:
            yield "Scores: " + ", ".join(f"Seat {seat} has {score}" for seat, score in enumerate(self.scores, 1))
        if self.question:
            yield f"Your choice: {self.question}"


def view_of(game: Game, store: StoreSpec | None, state: Any, labels: Labels, seat: int) -> SeatView:
    if not 0 <= seat < state.players:
        raise InputError(f"There is no seat {seat + 1} at a table of {state.players}.")
    question = ""
    if game.choices and seat == state.seat and (asked := choice_asked(state)):
        choice = next(choice for choice in game.choices if choice == asked)
        question = choice.worded({name: f"<{name}>" for name in choice.parts})
    # A redeal of the game's own may hide the scores.
    scores = tuple(state.score[: state.players].tolist()) if game.scored and not game.redeal else ()
    zones = tuple(zones_seen(store, state, labels[store.sheet], seat)) if store else ()
    return SeatView(seat, state.turn, state.seat, zones, question, scores)


def zones_seen(spec: StoreSpec, state: Any, names: Sequence[str], seat: int | None) -> Iterator[ZoneView]:
    """With no seat, as an onlooker who may see any zone that some player does."""
    store = store_of(state)
    for index, (name, owner) in enumerate(spec.places(state.players)):
        if not spec.specs[name].shown:
            continue
        cards, copy = [], first_copy(store, index)
        while copy != NO_COPY:
            is_seen = spec.specs[name].seen_by != "nobody" if seat is None else store.seen[copy] >> seat & 1
            cards.append(names[store.row[copy]] if is_seen else None)
            copy = next_copy(store, copy)
        if not spec.specs[name].ordered:
            cards.sort(key=lambda card: card is None)
        yield ZoneView(name, None if owner == NOBODY else owner, tuple(cards))
