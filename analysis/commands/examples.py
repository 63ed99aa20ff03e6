"""Examples beside a game in Python, which `check` runs: given this table, after these actions, expect that."""

import math
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ...sim.engine.rules.state import NOBODY
from ...sim.engine.rules.zones import FIRST_ZONE, OWNER, add_copies, card_at, size_of, take_all
from ...sim.engine.schema.errors import GameError, InputError, Problem, at_authors_line, did_you_mean
from ...sim.engine.schema.limits import MAX_CARDS
from ...sim.engine.schema.params import Param, key_of, show
from ...sim.engine.stepper import Stepper
from ..inputs.files import decode, read_bytes
from ..inputs.toml import flatten
from ..study.study import Study

_PARTS = {"name": str, "set": dict, "given": dict, "actions": list, "expect": dict}


class _Table:
    """A game just after its setup, whose fields and zones go by keys such as `score.1` and `hand.2`."""

    def __init__(self, study: Study) -> None:
        self._game, self._labels = study.game, study.labels
        self._stepper = Stepper(study.simulator(), 0)
        self._stepper.start()
        self._state = self._stepper.state
        self._fields = {name.lower(): name for name in study.game.state_fields if not name.startswith("_")}

    def _place(self, key: str) -> tuple[str, tuple[int, ...]]:
        first, *numbers = key.split(".")
        if first not in self._fields:
            raise InputError(f"{key} is no field of the state.{did_you_mean(first, self._fields)}")
        name = self._fields[first]
        shape = self._game.state_type[name].shape
        if name in self._game.zones and shape:
            shape = (self._state.players,)
        index = tuple(int(number) - 1 if number.isdecimal() and len(number) < 10 else -1 for number in numbers)
        if len(index) != len(shape) or not all(0 <= at < length for at, length in zip(index, shape, strict=True)):
            raise InputError(f"{key} must be written as {first}{'.1' * len(shape)}, with a seat or entry that exists.")
        return name, index

    def _encoded(self, key: str, name: str, value: Any) -> Any:
        """A value as the state holds it: a list of rows for a zone, and seats from 0."""
        if name in self._game.zones:
            cards = tuple(self._labels[self._game.zones[name].sheet])
            if not isinstance(value, list):
                raise InputError(f'{key} is {show(value)}, but must be a list of cards, as in ["{cards[0]}"].')
            return [cards.index(str(Param(None, "", choices=cards).validate(one, f"A card in {key}"))) for one in value]
        if name == "role":
            allowed = Param(None, "", choices=tuple(self._game.roles) or ("none",))
        elif name in ("turn", "seat"):
            return int(Param(None, "", 1, self._state.players).validate(value, key) or 0) - 1
        else:
            allowed = Param(None, "", kind=float if self._game.state_type[name].base.kind == "f" else int)
        return allowed.encode(allowed.validate(int(value) if isinstance(value, bool) else value, key))

    def _held(self, name: str, index: tuple[int, ...]) -> Any:
        return getattr(self._state, name)[index] if index else getattr(self._state, name)

    def give(self, key: str, value: Any) -> None:
        name, index = self._place(key)
        value = self._encoded(key, name, value)
        if name in self._game.zones:
            self._lay(self._held(name, index) - FIRST_ZONE, value)
        elif index:
            getattr(self._state, name)[index] = value
        else:
            setattr(self._state, name, value)
            if name == "turn":
                self._state.seat = value

    def _lay(self, zone: int, cards: list[int]) -> None:
        """The cards that were there leave the game, and new ones are made."""
        store = self._state._zones
        if store.made + len(cards) > MAX_CARDS:
            raise InputError(f"a game has at most {MAX_CARDS:,} cards.")
        for copy in store.loose[: take_all(store, zone)].tolist():
            store.totals[store.row[copy]] -= 1
            if (owner := store.facts[zone, OWNER]) != NOBODY:
                store.owned[owner, store.row[copy]] -= 1
        for card in reversed(cards):
            add_copies(store, zone, card, 1)

    def take(self, wording: object) -> None:
        if self._state.over:
            raise InputError(f"the game is over before {show(wording)}.")
        legal = {self._stepper.label(action): action for action in self._stepper.legal()}
        action = next((legal[label] for label in legal if key_of(label) == key_of(str(wording))), None)
        if action is None:
            raise InputError(
                f"{show(wording)} is not legal. Seat {self._state.seat + 1} may: {', '.join(legal)[:500]}."
            )
        self._stepper.step(action)

    def surprises(self, expected: Mapping[str, Any]) -> Iterator[str]:
        for key, value in expected.items():
            name, index = self._place(key)
            wanted, found = self._encoded(key, name, value), self._held(name, index)
            if zone := self._game.zones.get(name):
                rows = [card_at(self._state, found, depth) for depth in range(size_of(self._state, found))]
                agrees = rows == (wanted if zone.ordered else sorted(wanted))
                found = [self._labels[zone.sheet][row] for row in rows]
            else:
                agrees = math.isclose(found, wanted, rel_tol=1e-12)
                found = self._game.roles[found] if name == "role" else found + (name in ("turn", "seat"))
            if not agrees:
                yield f"{key} is {show(found)}, but {show(value)} is expected."


def _surprises(study: Study, example: Mapping[str, Any]) -> list[str]:
    for part, value in example.items():
        if not isinstance(value, _PARTS.get(part, ())):
            parts = "a name, a list of actions, and the tables set, given and expect"
            raise InputError(f"{part} is {show(value)}, but an example has {parts}.")
    if not example.get("expect"):
        raise InputError("it expects nothing. Add, for instance, expect.score.1 = 4.")
    table = _Table(study.set(example.get("set", {})))
    for key, value in flatten(example.get("given", {}), "given").items():
        table.give(key, value)
    for wording in example.get("actions", ()):
        table.take(wording)
    return list(table.surprises(flatten(example["expect"], "expect")))


def run_examples(study: Study) -> list[str]:
    """Raises GameError unless those of `<game>.examples.toml` all hold. Returns a sentence on any there are."""
    path = study.source.folder / f"{Path(study.source.name).stem}.examples.toml"
    if not study.source.is_python or not path.is_file():
        return []
    try:
        tree = tomllib.loads(decode(read_bytes(path, "The examples"), path.name))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(Problem(f"{path.name} is not valid TOML: {error}.", file=path.name)) from None
    examples = tree.pop("example", None)
    if tree or not isinstance(examples, list) or not all(isinstance(one, dict) for one in examples):
        raise InputError(Problem(f"{path.name} must hold only tables that start with [[example]].", file=path.name))
    problems = []
    for number, example in enumerate(examples, 1):
        try:
            faults = _surprises(study, example)
        except InputError as error:
            faults = list(error.problems)
        except Exception as error:  # in the designer's rules
            faults = [at_authors_line(error, str(study.source.folder / study.source.name)).text]
        name = f" ({example['name']})" if "name" in example else ""
        problems += [Problem(f"{path.name}, example {number}{name}: {fault}", file=path.name) for fault in faults]
    if problems:
        raise GameError(*problems)
    return [f"{'The example' if len(examples) == 1 else f'Each of the {len(examples)} examples'} in {path.name} holds."]
