"""What one seat may be shown of a game: its table, its events, and its actions in words.

A game may word these itself. Where it does not, they are read off several redealt copies, and never off the game
itself. What differs between the copies is unknown to the seat, and is shown as a question mark.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import reduce
from typing import Any

import numpy as np

from ...sim.engine.rules.secrecy import fill_in
from ...sim.engine.rules.state import GameState
from ...sim.engine.schema.fields import Field
from ...sim.engine.schema.limits import MAX_SEATS
from ...sim.engine.schema.records import fields
from ...sim.engine.simulator import Simulator
from ...sim.engine.stepper import Event, Stepper

UNKNOWN = "?"
# A toss of a coin looks settled in so many copies once in 2,000 times. Even then, what is shown is a copy's.
_COPIES = 12
_MOST_TRIED = 200  # actions that are labelled by trying them
_MOST_ENTRIES = 200  # of an array that is shown
_ENGINE_EVENTS = ("turn", "knocked_out")


@dataclass(frozen=True)
class Option:
    action: int
    parts: tuple[str, ...]  # of its label, from the general to the particular

    @property
    def label(self) -> str:
        return " ".join(self.parts)


class Perspective:
    def __init__(self, simulator: Simulator, number: int, seat: int) -> None:
        self._game, self._labels, self._seat = simulator.game, simulator.labels, seat
        self._copy = Stepper(simulator, number)
        self._hides = self._game.hides
        self.withholds_events = self._hides and self._game.secrets is None
        self.shows_every_field = not (self._hides or self._game.view or self._game.show)

    def told(self, events: Sequence[Event]) -> list[Event]:
        if self.withholds_events:
            return [event for event in events if event.name in _ENGINE_EVENTS and event.name not in self._game.events]
        told = []
        for event in events:
            secret = (self._game.secrets or {}).get(event.name)
            if secret is None or secret.is_seen_by(self._seat, event.fields):
                told.append(event)
            elif secret.wording:
                told.append(replace(event, fields={}, text=fill_in(secret.wording, event.fields)))
        return told

    def table(self, stepper: Stepper) -> str:
        game, state = self._game, stepper.state
        if game.view:
            return str(game.view(state, stepper.design, self._labels, self._seat))
        known = stepper.view(self._seat)
        zones = replace(known, scores=(), question="").text
        if state.over and self._hides:
            return zones  # a game's redeal need not work on a game that has ended
        parts = [_common_text([self._roles_and_scores(copy.state) for copy in self._copies(stepper)]), zones]
        if game.show:
            shown = [game.show(copy.state, copy.design, self._labels) for copy in self._copies(stepper)]
            parts.append(_common_text(shown))
        else:
            parts += self._fields(stepper)
        if known.question:
            parts.append(f"Your choice: {known.question}")
        return "\n".join(part for part in parts if part)

    def options(self, stepper: Stepper, actions: Sequence[int]) -> list[Option]:
        if describe := self._game.describe:
            state, design = stepper.state, stepper.design
            return [Option(action, _parts(describe(state, design, self._labels, action))) for action in actions]
        tried = len(actions) <= _MOST_TRIED
        labels = [self._label(stepper, action, tried) for action in actions]
        uses = Counter(labels)
        return [
            Option(action, _parts(label if label and uses[label] == 1 else _numbered(label, action, len(actions))))
            for action, label in zip(actions, labels, strict=True)
        ]

    def _copies(self, stepper: Stepper) -> Iterator[Stepper]:
        """One after another, in the same place."""
        for deal in range(_COPIES):
            self._copy.redeal_from(stepper, deal)
            yield self._copy

    def _roles_and_scores(self, state: Any) -> str:
        lines = []
        for seat in range(state.players):
            facts = [self._game.roles[state.role[seat]]] if self._game.roles else []
            if self._game.scored:
                facts.append(f"score {state.score[seat]}")
            if facts:
                lines.append(f"Seat {seat + 1}: {', '.join(facts)}")
        return "\n".join(lines)

    def _own_fields(self) -> list[str]:
        """The game's own numbers and arrays: no counters, piles or scratch."""
        own = fields(self._game.state).items()
        names = [name for name, field in own if type(field) is Field and field.reset]
        return [name for name in names if name not in fields(GameState) and not name.startswith("_")]

    def _values(self, state: Any) -> dict[str, Any]:
        """Each field as far as it is in use: an array by seat has no entries for the empty chairs."""
        values = {}
        for name in self._own_fields():
            value, shape = np.array(getattr(state, name)), fields(self._game.state)[name].shape
            if shape and isinstance(shape[0], str):
                value = value[: len(self._labels.get(shape[0], value))]
            elif self._is_by_seat(name) and not value[state.players :].any():
                value = value[: state.players]
            values[name] = value
        return values

    def _is_by_seat(self, name: str) -> bool:
        shape = fields(self._game.state)[name].shape
        return bool(shape) and shape[0] in (self._game.players[1], MAX_SEATS)

    def _fields(self, stepper: Stepper) -> Iterator[str]:
        """The state's own fields, for a game with no words for its table.

        If it has a redeal of its own, only the seat's own entries are shown. A redeal need not clear what no bot reads,
        such as the last card drawn, or a slot beyond the end of a rival's hand.
        """
        copies = [self._values(copy.state) for copy in self._copies(stepper)]
        for name, value in copies[0].items():
            values, title = [copy[name] for copy in copies], name.replace("_", " ")
            if self._game.redeal:
                if not self._is_by_seat(name):
                    continue
                values, title = [value[self._seat] for value in values], f"your {title}"
            if value.size <= _MOST_ENTRIES and all(np.array_equal(values[0], other) for other in values):
                yield f"{title}: {_numbers(values[0])}"

    def _label(self, stepper: Stepper, action: int, tried: bool) -> str:
        named = stepper.label(action)
        if named != str(action):
            return named
        return self._tried_label(stepper, action) if tried else ""

    def _tried_label(self, stepper: Stepper, action: int) -> str:
        """What the action's first event tells, or with no event, which fields it changes."""
        texts = []
        for copy in self._copies(stepper):
            before = {} if self._hides else self._values(copy.state)
            events = [event for event in copy.step(action) if event.name not in (*_ENGINE_EVENTS, "reshuffle")]
            if events:
                texts.append(events[0].text.removeprefix(f"Seat {self._seat + 1} "))
            else:
                texts.append("" if self._hides else _changes(before, self._values(copy.state)))
        label = _common_text(texts)
        return label if re.search(r"[^\W\d]", label) else ""


def _parts(label: str | Sequence[str]) -> tuple[str, ...]:
    return tuple(map(str, label)) if isinstance(label, tuple | list) else tuple(str(label).split(" "))


def _numbered(label: str, action: int, among: int) -> str:
    if label:
        return f"{label} (action {action})"
    return "go on" if among == 1 else f"action {action}"


def _numbers(value: Any) -> str:
    if value.ndim > 1:
        return "".join(f"\n  {_numbers(row)}" for row in value)
    return " ".join(f"{number:g}" if isinstance(number, float) else str(number) for number in value.ravel().tolist())


def _changes(before: dict[str, Any], after: dict[str, Any]) -> str:
    changes = []
    for name, old in before.items():
        if old.shape == after[name].shape:
            for index in map(tuple, np.argwhere(old != after[name]).tolist()):
                place = str(list(index)) if index else ""
                changes.append(f"{name.replace('_', ' ')}{place} becomes {_numbers(after[name][index])}")
    return ", ".join(changes[:2])


def _common_text(texts: Sequence[str]) -> str:
    """What all the texts share, with a question mark wherever they differ."""
    split = [re.findall(r"-?\w+(?:\.\d+)?|\W", text) for text in dict.fromkeys(texts)]
    common = "".join(reduce(_common_words, split))
    return re.sub(r"\?(?:[ ,]*\?)+", UNKNOWN, common) if len(set(map(len, split))) > 1 else common


def _common_words(first: list[str], second: list[str]) -> list[str]:
    if len(first) == len(second):
        return [word if word == other else UNKNOWN for word, other in zip(first, second, strict=True)]
    common = []
    for change, start, end, _, _ in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        common += first[start:end] if change == "equal" else [UNKNOWN]
    return common
