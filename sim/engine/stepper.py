"""Play one game step by step in plain Python, with the rules' events recorded.

A replay feeds it the actions that the compiled bots chose, so it shows the very game that was counted.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from .compiler.native import scramble
from .compiler.specialise import Specialiser
from .kernel import Mode, bindings
from .loop.audit import clone, determinise
from .loop.job import BEFORE, FRESH, LIVE
from .loop.playout import seat_players
from .loop.rows import write_row
from .rules import hooks
from .rules.game import Game
from .rules.seat_view import SeatView, ZoneView, view_of, zones_seen
from .rules.secrecy import fields_of, fill_in
from .rules.state import NEW_ROUND, list_actions
from .rules.turns import keep_going
from .schema.errors import GameError
from .schema.records import Words
from .simulator import Simulator

_ENGINE_EVENTS = {
    "turn": "{seat:seat} to play",
    "reshuffle": "{cards} discards are shuffled into a new pile",
    "knocked_out": "{seat:seat} is out",
}


@dataclass(frozen=True)
class Event:
    name: str
    fields: dict[str, Any]
    text: str
    starts_round: int = 0  # for the first turn of a round, that round's number


@cache
def _interpreter(game: Game) -> Specialiser:
    return Specialiser(bindings(game, Mode(jit=False)))


class Stepper:
    """`replacements` swaps functions that the rules call, which is how tests force dice and draws."""

    def __init__(
        self, simulator: Simulator, number: int, replacements: Mapping[Any, Any] | None = None, strict: bool = False
    ) -> None:
        self._simulator, self.number, game = simulator, number, simulator.game
        bind = _interpreter(game.compiled_as or game)
        if replacements:
            bind = Specialiser(bindings(game, Mode(jit=False)) | dict(replacements))
        self.bind = bind  # makes one of the game's functions fit to call on `state`
        self._apply, self._list, self._choose = bind(hooks.apply), bind(list_actions), bind(hooks.ask)
        self._determinise = bind(determinise)
        self._setup, self._progress, self._write_row = (
            bind(hooks.setup),
            bind(hooks.progress),
            bind(write_row),
        )
        (self.job,), (self.design,), self._states, self.bots = simulator.workspace(jit=False, strict=strict)
        self.state = self._states[LIVE]
        self._round, self._round_told = 1, 0
        seat_players(self.job, self.state, self._states[FRESH], self.bots, number)

    def start(self) -> list[Event]:
        self.state._log = []
        self._setup(self.state, self.design)
        if sum(name == "turn" for name, _ in self.state._log) < self.state.turns:
            self.state._log.insert(0, ("turn", (0 if self.state.turns > 1 else self.state.turn,)))
        return self._events()

    def step(self, action: int) -> list[Event]:
        self._apply(self.state, self.design, int(action))
        return self._events()

    def legal(self) -> list[int]:
        return [int(action) for action in self.state.actions[: self._list(self.state, self.design)]]

    def label(self, action: int) -> str:
        return self._simulator.game.label(int(action), self._simulator.labels)

    def view(self, seat: int) -> SeatView:
        return view_of(self._simulator.game, self._simulator.store, self.state, self._simulator.labels, seat)

    def zones(self) -> tuple[ZoneView, ...]:
        """As an onlooker sees them."""
        store, labels = self._simulator.store, self._simulator.labels
        return tuple(zones_seen(store, self.state, labels[store.sheet], None)) if store else ()

    def choice(self) -> int:
        """What the deciding seat's bot would do."""
        return int(self._choose(self.job, self._states, self.design, self.bots, None))

    def redeal_from(self, other: "Stepper", deal: int) -> None:
        """Become a copy of another's game, with all that its deciding seat cannot see dealt afresh."""
        source = self._states[BEFORE]
        clone(self.job, source, other.state)
        # How far each stream of chance has run may follow from hidden things, and would steer the deal.
        source._draws[:] = self._states[FRESH]._draws
        self.state._log = []
        self._determinise(self.job, self.state, source, self.design, scramble(deal, 1))
        self.state._log = []

    def progress(self) -> list[float]:
        return [float(self._progress(self.state, self.design, seat)) for seat in range(self.state.players)]

    def row(self) -> Words:
        row = np.zeros(self._simulator.columns.width, np.int64)
        self._write_row(self.job, self.state, self.design, row)
        return row

    def _events(self) -> list[Event]:
        keep_going(self.state)
        return self.untold()

    def untold(self) -> list[Event]:
        """The events since the last were given: after a crash, those of the step that failed."""
        noted, self.state._log = self.state._log, []
        events = []
        for name, values in noted:
            if name == NEW_ROUND:
                self._round += 1
            elif name == "turn" and self._round_told < self._round:
                self._round_told = self._round
                events.append(replace(self._event(name, values), starts_round=self._round))
            else:
                events.append(self._event(name, values))
        return events

    def _event(self, name: str, noted: tuple[Any, ...]) -> Event:
        values = [value.item() if isinstance(value, np.generic) else value for value in noted]
        template = self._simulator.game.events.get(name) or _ENGINE_EVENTS.get(name)
        if template is None:
            return Event(name, {"values": values}, " ".join([name, *map(str, values)]))
        kinds = fields_of(template)
        if len(kinds) != len(values):
            raise GameError(f'The event "{name}" has {len(kinds)} fields, but note() gave it {len(values)}.')
        fields = {f: self._label(kind, value) for (f, kind), value in zip(kinds.items(), values, strict=True)}
        if phrase := self._simulator.game.phrases.get(name):
            return Event(name, fields, phrase(fields))
        return Event(name, fields, fill_in(template, fields))

    def _label(self, kind: str, value: Any) -> Any:
        if kind == "seat":
            return value + 1
        if not kind:
            return round(value, 3) if isinstance(value, float) else value
        labels = self._simulator.labels.get(kind)
        if labels is None:
            raise GameError(f'An event refers to "{kind}", but no sheet or list of labels has that name.')
        return labels[value] if 0 <= value < len(labels) else None
