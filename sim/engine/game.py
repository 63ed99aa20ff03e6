"""A game describes itself: all that the rest of tabletune knows of it is declared here."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..drawing import Mark
from . import hooks
from .chance import bot_pick
from .errors import GameError, did_you_mean, explaining
from .limits import MAX_CARDS, MAX_KINDS, MAX_ROLES, MAX_SEATS
from .params import Param, Value
from .piles import PileSpec
from .records import Counter, fields, layout, params_of
from .sheets import SheetSpec, Table
from .state import GameDesign, GameState, Mind, inline, list_actions

Function = Callable[..., Any]
Labels = Mapping[str, Sequence[str]]  # the names in each sheet and list of labels, by number
STEPS = ("setup", "legal", "apply", "progress", "redeal", "invariant")


def _require_arguments(function: Any, hook: Function, name: str) -> None:
    arguments = list(inspect.signature(hook).parameters)
    try:
        inspect.signature(function).bind(*arguments)
    except (TypeError, ValueError):
        raise GameError(f"{name} must be a function that takes ({', '.join(arguments)}).") from None


class Bot:
    """A function `choose(state, design, bot)` that returns an action, with its weights.

    Keyword arguments change the defaults of the weights that `mind` declares, to make a preset.
    """

    def __init__(self, choose: Function, mind: type[Mind] = Mind, /, about: str = "", **weights: Value):
        _require_arguments(choose, hooks.choose, f"The bot {getattr(choose, '__name__', choose)}")
        if not (isinstance(mind, type) and issubclass(mind, Mind)):
            raise GameError('Bot takes a function, then a subclass of Mind. Give a description as about="...".')
        self.choose, self.mind, self.about = choose, mind, about
        self.weights = params_of(mind)
        for name, value in weights.items():
            if name not in self.weights:
                raise GameError(f'{mind.__name__} has no weight "{name}".{did_you_mean(name, self.weights)}')
            self.weights[name] = replace(self.weights[name], default=self.weights[name].validate(value, name))


@inline
def choose_at_random(state: GameState, design: GameDesign, bot: Mind) -> int:
    """The `random` bot's choice: any legal action, all equally likely."""
    count = list_actions(state, design)
    assert count > 0, "legal() offered no action, but the game is not over"
    return state.actions[bot_pick(bot, count)]


@dataclass(frozen=True)
class Inputs:
    """What a study gives a game's `prepare`."""

    values: Mapping[str, Any]
    given: frozenset[str]  # the keys that the designer set
    tables: Mapping[str, Sequence[Table]]

    def names(self, sheet: str) -> list[str]:
        return [row["name"] for row in self.tables[sheet][0].rows]


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """A game's module holds one of these as `GAME`. `hooks.py` says what each function does."""

    title: str
    state: type[GameState]
    apply: Function
    design: type[GameDesign] = GameDesign
    setup: Function | None = None
    legal: Function | None = None
    progress: Function | None = None
    redeal: Function | None = None
    invariant: Function | None = None
    bots: Mapping[str, Bot] = field(default_factory=dict)  # the first is the default
    players: tuple[int, int] = (2, 2)
    usual_players: int = 0
    search: Mapping[str, Value] = field(default_factory=dict)  # other defaults for the `search` bot
    max_rounds: int = 300
    games: int = 1_000_000
    turn_pace: int = 0  # turns a second on one core, roughly, by which reports size their experiments
    scored: bool = False
    roles: Sequence[str] = ()
    shared_win: str = ""  # "tie" or "team"; left empty, it is read off the games played
    targets: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    # Plain Python, run once per design: fills the design's tables, and may return the variants' names.
    prepare: Callable[[Any, Inputs], Sequence[str] | None] | None = None
    variant: str = "variant"  # the word for one, such as "board"
    more_keys: Callable[[Mapping[str, Sequence[Table]]], Iterable[Param]] | None = None

    events: Mapping[str, str] = field(default_factory=dict)
    lead_ins: Sequence[str] = ()  # events, such as a roll, that a replay shows with the action that follows them
    labels: Labels = field(default_factory=dict)
    grids: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # labels laid out as rows, columns
    show: Callable[[Any, Any, Labels], str] | None = None
    picture: Callable[[Any, Any, Labels], Iterable[Mark]] | None = None
    setback: str = ""  # the counter that holds a game's worst setback, for the report's part on drama
    notes: Mapping[str, str] = field(default_factory=dict)  # for the report's "seats" and "assumptions"

    def __post_init__(self) -> None:
        fewest, most = self.players
        if not 1 <= fewest <= (self.usual_players or fewest) <= most <= MAX_SEATS:
            raise GameError(f"players must be (fewest, most), from 1 to {MAX_SEATS}, around usual_players.")
        if self.shared_win not in ("", "tie", "team"):
            raise GameError('shared_win must be "tie" or "team".')
        if len(self.roles) > MAX_ROLES:
            raise GameError(f"A game has at most {MAX_ROLES} roles.")
        for cls, base in ((self.state, GameState), (self.design, GameDesign)):
            if not (isinstance(cls, type) and issubclass(cls, base)):
                raise GameError(f"{getattr(cls, '__name__', cls)} must be a subclass of {base.__name__}.")
        for step in STEPS:
            if getattr(self, step) is not None:
                _require_arguments(getattr(self, step), getattr(hooks, step), step)
        for name in ("prepare", "more_keys"):
            object.__setattr__(self, name, explaining(getattr(self, name)))
        for name, bot in self.bots.items():
            if not isinstance(bot, Bot):
                raise GameError(f'The bot "{name}" must be given as Bot(function).')
        if "search" in self.bots or "random" in self.bots:
            raise GameError("Every game has the bots random and search. Give yours other names.")
        for spec in self.sheets.values():
            spec.layout()  # so that a mistake in its columns shows while the game's file loads
        for name, pile in self.piles.items():
            if pile.sheet not in self.sheets or not self.sheets[pile.sheet].counted:
                raise GameError(f'The pile {name} needs a Deck sheet named "{pile.sheet}" in the design.')
        for name, counter in self.counters.items():
            other = self.counters.get(counter.over)
            if counter.over and (other is None or other.shape != counter.shape):
                raise GameError(f'The counter {name} is over "{counter.over}", but no like counter is so named.')
        self._check_the_names_in_sheets()
        _ = self.state_type, self.design_type, self.mind_type

    def _check_the_names_in_sheets(self) -> None:
        for name, spec in self.sheets.items():
            if spec.used and (spec.used not in self.counters or self.counters[spec.used].shape != (name,)):
                raise GameError(f'used="{spec.used}" needs a counter of that name in the state, with per="{name}".')
            if spec.price and spec.price not in spec.columns:
                raise GameError(
                    f'price="{spec.price}" is not a column of {name}.{did_you_mean(spec.price, spec.columns)}'
                )

    @cached_property
    def all_bots(self) -> dict[str, Bot]:
        return {**self.bots, "random": Bot(choose_at_random, about="Any legal action, all equally likely.")}

    @cached_property
    def policies(self) -> list[Function]:
        return list(dict.fromkeys(bot.choose for bot in self.all_bots.values()))

    @cached_property
    def params(self) -> dict[str, Param]:
        return {declared.key: declared for declared in params_of(self.design).values()}

    @cached_property
    def sheets(self) -> dict[str, SheetSpec]:
        found = _declared(self.design, SheetSpec)
        return {name: replace(spec, group=spec.group or name) for name, spec in found.items()}

    @cached_property
    def piles(self) -> dict[str, PileSpec]:
        return _declared(self.state, PileSpec)

    @cached_property
    def counters(self) -> dict[str, Counter]:
        return _declared(self.state, Counter)

    @property
    def timed(self) -> bool:
        return any(key.startswith("clock.") for key in self.params)

    @cached_property
    def mind_fields(self) -> dict[str, Any]:
        """All bots share one record type, so that any may sit in any seat without a new compile."""
        merged: dict[str, Any] = {}
        for bot in self.all_bots.values():
            for name, declared in fields(bot.mind).items():
                first = merged.setdefault(name, declared)
                if layout({name: first}, self.capacities) != layout({name: declared}, self.capacities):
                    raise GameError(f"Two bots declare {name} with different types. Rename one.")
        return merged

    @cached_property
    def capacities(self) -> dict[str, int]:
        """The most that each named length can be."""
        lengths = {name: len(labels) for name, labels in self.labels.items()}
        for name in self.sheets:
            lengths |= {name: MAX_KINDS, f"{name}.count": MAX_CARDS}
        return lengths

    @cached_property
    def state_type(self) -> np.dtype[np.void]:
        return layout(fields(self.state), self.capacities)

    @cached_property
    def design_type(self) -> np.dtype[np.void]:
        # A record cannot be empty.
        return layout(fields(self.design) or {"_unused": Param(0, "")}, self.capacities)

    @cached_property
    def mind_type(self) -> np.dtype[np.void]:
        return layout(self.mind_fields, self.capacities)


def _declared(cls: type, kind: type) -> dict[str, Any]:
    return {name: spec for name, spec in fields(cls).items() if isinstance(spec, kind)}
