"""Pack a study's values and sheets into a design, and run the game's `prepare` on it."""

import inspect
import pickle
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from .compiler.specialise import digest_of, is_ours, reached_from
from .compiler.strict import WholeArray
from .entries import fill_lists
from .repeatable import CHANCE, refusing_chance
from .rules.declarations import repeated
from .rules.game import Game, Inputs
from .rules.lists import Lists
from .schema.errors import GameError
from .schema.records import fields, params_of
from .schema.views import blank, view

MAX_VARIANTS = 2**16  # as many as a histogram's keys have room for

_TRIED_TWICE: set[Game] = set()


@dataclass(frozen=True)
class Prepared:
    design: Any
    variants: list[str]

    @property
    def digest(self) -> str:
        return digest_of((self.design._words, self.variants))


def pack_design(game: Game, inputs: Inputs) -> Prepared:
    """The design as it is before `prepare`."""
    design = blank(game.design_type, fields(game.design))
    for name, key in game.keys.items():
        setattr(design, name, game.params[key].encode(inputs.values[key]))
    for name, spec in game.sheets.items():
        if spec.named:
            spec.fill(getattr(design, name), inputs.tables[name][0])
    return Prepared(design, [])


def prepare_design(game: Game, inputs: Inputs) -> Prepared:
    game = game.seating(inputs.bots.values())
    prepared = _prepare(game, inputs)
    if issubclass(game.design, Lists):
        fill_lists(game, prepared.design, inputs)
    return prepared


def _prepare(game: Game, inputs: Inputs) -> Prepared:
    if game.prepare is None:
        return pack_design(game, inputs)
    if game.compiled_as or is_ours(game.prepare):
        design = pack_design(game, inputs).design
        return Prepared(design, list(game.prepare(design, inputs) or []))

    before = _numpys_chance()
    prepared = _run_prepare(game, inputs)
    after = _numpys_chance()
    # Chance inside a library cannot be watched, but shows in a second go. One that is seeded ends as the first did.
    if game not in _TRIED_TWICE or after != before:
        again = _run_prepare(game, inputs)
        if again.digest != prepared.digest or _numpys_chance() != after:
            raise GameError(f"{_place(game)} does not do the same each time. {CHANCE}")
        _TRIED_TWICE.add(game)
    return prepared


def _numpys_chance() -> bytes:
    return pickle.dumps(np.random.get_state())


def _place(game: Game) -> str:
    assert game.prepare is not None
    code = getattr(inspect.unwrap(game.prepare), "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}: prepare()" if code else "prepare()"


def _run_prepare(game: Game, inputs: Inputs) -> Prepared:
    assert game.prepare is not None
    design = pack_design(game, inputs).design
    with refusing_chance(and_the_clock=True):
        returned = game.prepare(view(design._words, game.design_type, WholeArray), _as_declared(game, inputs))
    _require_the_same_globals(game)
    return Prepared(design, _variants(game, returned))


def _as_declared(game: Game, inputs: Inputs) -> Inputs:
    """Keys are in lower case, but `prepare` may spell one as its declaration does."""
    spelt = {declared.key: game.keys[name] for name, declared in params_of(game.design).items()}
    values = {**inputs.values, **{own: inputs.values[key] for own, key in spelt.items()}}
    return replace(inputs, values=values, given=inputs.given | {own for own in spelt if spelt[own] in inputs.given})


def _variants(game: Game, returned: Any) -> list[str]:
    if not returned:
        return []
    if isinstance(returned, str) or not isinstance(returned, Iterable):
        raise GameError(f"{_place(game)} must return nothing, or a list with a name for each {game.variant}.")
    names = [str(name) for name in returned]
    if len(names) > MAX_VARIANTS:
        raise GameError(f"{_place(game)} returns {len(names):,} names, but the most is {MAX_VARIANTS:,}.")
    if twice := repeated(names, str):
        raise GameError(f'{_place(game)} returns the name "{twice}" twice. Results go by name, so each must differ.')
    return names


@cache
def _globals_at_first(game: Game) -> list[tuple[str, Callable[[], Any], str]]:
    """Each global that the rules use: its name, how to read it, and a hash of it as the first design left it."""
    return [(name, read, digest_of(read())) for name, read in reached_from(game.functions).globals_read]


def _require_the_same_globals(game: Game) -> None:
    """Globals are compiled into the rules, once for all designs."""
    for name, read, digest in _globals_at_first(game):
        if digest_of(read()) != digest:
            raise GameError(
                f"{_place(game)} changes the global {name}, which the rules read. They are compiled once, and would "
                f"keep its first value for every design. Declare it as a field of {game.design.__name__}, and fill "
                "that in prepare()."
            )
