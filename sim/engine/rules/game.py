"""A game describes itself: all that the rest of tabletune knows of it is declared here."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from ...drawing import Mark
from ..compiler.inlining import inline
from ..compiler.specialise import reached_from
from ..schema.errors import GameError, InputError, Problem, did_you_mean, explaining
from ..schema.fields import Counter
from ..schema.limits import MAX_CARDS, MAX_KINDS
from ..schema.params import Param, Value, key_of
from ..schema.records import fields, layout, params_of
from ..schema.sheets import SheetSpec, Table
from . import declarations, hooks, lists
from .actions import DECLINE, Action, label_of
from .chance import bot_pick
from .choices import Choice, QuestionsSpec
from .knockouts import join_team
from .moving import counts_made_by
from .piles import PileSpec
from .secrecy import Secret, check_secrets
from .state import NOBODY, GameDesign, GameState, Mind, list_actions
from .zones import COUNTS, MAX_ZONES, StoreSpec, ZoneSpec

Function = Callable[..., Any]
Labels = Mapping[str, Sequence[str]]  # the names in each sheet and list of labels, by number
STEPS = ("setup", "legal", "apply", "progress", "redeal", "invariant", "judge", "remember")
# What a game takes from the one that it is compiled as.
_OF_THE_KERNEL = (
    *("policies", "rules", "functions", "store", "capacities"),
    *("state_fields", "mind_fields", "state_type", "design_type", "mind_type"),
)


def _require_like(function: Any, hook: Function, name: str) -> None:
    declarations.require_arguments(function, inspect.signature(hook).parameters, name)
    if not inspect.isfunction(getattr(function, "py_func", function)):
        raise GameError(f"{name} must be a plain function, made with def.")


class Bot:
    """A function `choose(state, design, bot)` that returns an action, with its weights.

    Keyword arguments change the defaults of the weights that `mind` declares, to make a preset.
    """

    def __init__(
        self,
        choose: Function,
        mind: type[Mind] = Mind,
        /,
        about: str = "",
        follows_lists: bool = False,
        **weights: Value,
    ):
        _require_like(choose, hooks.choose, f"The bot {getattr(choose, '__name__', choose)}")
        if not (isinstance(mind, type) and issubclass(mind, Mind)):
            raise GameError('Bot takes a function, then a subclass of Mind. Give a description as about="...".')
        self.choose, self.mind, self.about = choose, mind, about
        self.follows_lists = follows_lists  # whether a study may give it a list of entries for each verb
        self.fields = {key_of(name): name for name in params_of(mind)}  # of the mind, by the weight's key
        self.weights = {key: params_of(mind)[name] for key, name in self.fields.items()}
        for name, value in weights.items():
            if (key := key_of(name)) not in self.weights:
                raise GameError(f'{mind.__name__} has no weight "{name}".{did_you_mean(name, self.weights)}')
            self.weights[key] = replace(self.weights[key], default=self.weights[key].validate(value, name))


@inline
def choose_at_random(state: GameState, design: GameDesign, bot: Mind) -> int:
    """The `random` bot's choice: any legal action, all equally likely."""
    count = list_actions(state, design)
    assert count > 0, "legal() offered no action, but the game is not over"
    return state.actions[bot_pick(bot, count)]


def best_by(worth: Function) -> Function:
    """For `Bot`: take the legal action of highest `worth(state, design, bot, action)`, and of equals the first."""
    declarations.require_arguments(worth, ("state", "design", "bot", "action"), "The function given to best_by")

    def choose(state: GameState, design: GameDesign, bot: Mind) -> int:
        count = list_actions(state, design)
        assert count > 0, "legal() offered no action, but the game is not over"
        best, most = state.actions[0], -np.inf
        for index in range(count):
            action = state.actions[index]
            value = worth(state, design, bot, action)
            if value > most:
                best, most = action, value
        return best

    # It passes for the designer's own, so that a kernel with it keeps its checks.
    choose.__module__, choose.__name__ = worth.__module__, worth.__name__
    return choose


@dataclass(frozen=True)
class Player:
    """A bot as a study seats it."""

    name: str
    base: str  # one of the game's own bots
    weights: Mapping[str, Value] = field(default_factory=dict)
    barred: int = NOBODY  # a row, or several as `bars.py` packs them
    search: Mapping[str, Any] | None = None  # if given, it searches, and the bot above plays its rollouts
    rollout: str = ""  # the name of that bot, or of a learner's guide
    lists: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by verb, the entries in order of preference
    learner: Mapping[str, Any] | None = None  # if given, it learns, and the bot above is its guide
    rival: "Player | None" = None  # the bot that a learner trains against, if not itself
    networks: Sequence[Any] = ()  # what it has learned in each training, once a runner has trained it

    @property
    def is_plain(self) -> bool:
        """Whether it plays by its function alone, and so costs neither search nor training."""
        return not (self.search or self.learner)


class OpenNumber(NamedTuple):
    """A number in the state that the learner may see: an entry of a field, counted as if that were flat."""

    field: str
    entry: int = 0
    stride: int = 0  # if each seat has one, how far on the next seat's is
    secret: bool = False  # whether each seat sees only its own
    names: Sequence[int] = ()  # if it holds a trait, as a trump suit does: by row, the value that names that card's
    less: int | None = None  # another entry of the field, if it is their difference that is seen
    is_points: bool = False  # a seat's, to which those on its cards are added


@dataclass(frozen=True)
class Inputs:
    """What a study gives a game's `prepare`."""

    values: Mapping[str, Any]
    given: frozenset[str]  # the keys that the designer set
    tables: Mapping[str, Sequence[Table]]
    bots: Mapping[str, Player] = field(default_factory=dict)  # those seated. A mind's `_lists` is its place here.

    def names(self, sheet: str) -> list[str]:
        return [row["name"] for row in self.tables[sheet][0].rows]


class Examination(Protocol):
    @property
    def passed(self) -> Sequence[str]: ...  # a sentence on each thing that was tested
    @property
    def problems(self) -> Sequence[Problem]: ...
    @property
    def unreached(self) -> Sequence[Problem]: ...  # the sentences and cards that no test game came to


class Rulebook(Protocol):
    """The rules of a game that is written in words."""

    def read_back(self, inputs: Inputs) -> Sequence[tuple[int, str]]:
        """The rules as they are played, each with its line."""

    def names(self, card: str) -> bool:
        """Whether the rules, without their examples, speak of a card."""

    def require_readable(self, table: Table) -> None:
        """Refuse any sentence that is not understood, whatever the cards' texts say."""

    def examine(self, simulator: Any, games: int, mode: Any) -> Examination:
        """Run the examples, and play so many test games."""

    def why_unfinished(self, state: Any, design: Any, labels: Labels) -> Problem | None:
        """The line that left a player with no move, looped, or never ended the game."""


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
    judge: Function | None = None
    remember: Function | None = None
    actions: Sequence[Action] = ()  # its named actions and choices
    bots: Mapping[str, Bot] = field(default_factory=dict)  # the first is the default
    players: tuple[int, int] = (2, 2)
    usual_players: int = 0
    search: Mapping[str, Value] = field(default_factory=dict)  # other defaults for the `search` bot
    learner: Mapping[str, Value] = field(default_factory=dict)  # and for the `learner`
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
    # For a game whose zones differ from design to design, in place of those that a state declares.
    zones_of: Callable[[Inputs], Mapping[str, ZoneSpec]] | None = None

    events: Mapping[str, str] = field(default_factory=dict)
    # For an event that its template words badly, as with plurals: a function from its fields to its text.
    phrases: Mapping[str, Callable[[Mapping[str, Any]], str]] = field(default_factory=dict)
    lead_ins: Sequence[str] = ()  # events, such as a roll, that a replay shows with the action that follows them
    labels: Labels = field(default_factory=dict)
    grids: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # labels laid out as rows, columns
    show: Callable[[Any, Any, Labels], str] | None = None
    picture: Callable[[Any, Any, Labels], Iterable[Mark]] | None = None
    # For a person who takes a seat: the table as that seat sees it, an action in words, and the events that are hidden.
    view: Callable[[Any, Any, Labels, int], str] | None = None
    describe: Callable[[Any, Any, Labels, int], str | Sequence[str]] | None = None
    secrets: Mapping[str, Secret] | None = None  # None does not say, and {} says that there are none
    setback: str = ""  # the counter that holds a game's worst setback, for the report's part on drama
    notes: Mapping[str, str] = field(default_factory=dict)  # for the report's "seats" and "assumptions"

    # The rest is for games that are made from a rules.md, and is not part of the public interface.
    compiled_as: "Game | None" = None  # the game whose kernel and records it shares
    rulebook: Rulebook | None = None
    more_labels: Callable[[Inputs], Labels] | None = None  # in place of those in `labels`, and no longer
    use_of: Callable[[Inputs], str] | None = None  # in place of its sheet's `used`
    open_numbers: Callable[[Inputs], Iterable[OpenNumber]] | None = None  # all that the learner sees, besides zones
    card_points: Callable[[Inputs], Sequence[int]] | None = None  # by row, from which it counts who leads
    collected_cards: Callable[[Inputs], Iterable[int]] | None = None  # the rows whose points depend on other cards
    unlearnt_parts: Sequence[str] = ()  # the names of actions' parts that would tell the learner nothing

    def __post_init__(self) -> None:
        declarations.check_arguments(self)
        if self.compiled_as:
            self._share_the_kernel(self.compiled_as)
            return
        for cls, base in ((self.state, GameState), (self.design, GameDesign)):
            if not (isinstance(cls, type) and issubclass(cls, base)):
                raise GameError(f"{getattr(cls, '__name__', cls)} must be a subclass of {base.__name__}.")
        for step in STEPS:
            if getattr(self, step) is not None or step == "apply":
                _require_like(getattr(self, step), getattr(hooks, step), step)
        for name in ("prepare", "more_keys"):
            object.__setattr__(self, name, explaining(getattr(self, name)))
        for name, bot in self.bots.items():
            if not isinstance(bot, Bot):
                raise GameError(f'The bot "{name}" must be given as Bot(function).')
        declarations.check_declarations(self)
        check_secrets(self.secrets, self.events)
        _ = self.state_type, self.design_type, self.mind_type

    def _share_the_kernel(self, base: "Game") -> None:
        vars(self).update({name: getattr(base, name) for name in _OF_THE_KERNEL})
        seats_fit = base.players[0] <= self.players[0] and self.players[1] <= base.players[1]
        if not seats_fit or layout(fields(self.design), self.capacities) != layout(
            fields(base.design), self.capacities
        ):
            raise GameError(f"{self.title} is compiled as {base.title}, so needs a like design, and no more seats.")

    def labels_of(self, inputs: Inputs) -> Labels:
        """The names of the roles, of each list of labels and of each sheet's rows, in one design."""
        more = self.more_labels(inputs) if self.more_labels else {}
        for name, labels in more.items():
            if len(labels) > (most := self.capacities[name]):
                raise InputError(f"{self.title} has {len(labels):,} {name}, but the most is {most:,}.")
        sheets = {name: inputs.names(name) for name, spec in self.sheets.items() if spec.named}
        return {"roles": self.roles, **self.labels, **more, **sheets}

    @cached_property
    def all_bots(self) -> dict[str, Bot]:
        return {**self._compiled_bots, **self._spare_bots}

    @cached_property
    def _compiled_bots(self) -> dict[str, Bot]:
        return {**self.bots, "random": Bot(choose_at_random, about="Any legal action, all equally likely.")}

    @cached_property
    def _spare_bots(self) -> dict[str, Bot]:
        """A game with named actions has `list` too, but it is compiled only for a table that seats it."""
        if not self.actions or any(key_of(name) == "list" or bot.follows_lists for name, bot in self.bots.items()):
            return {}
        follow = lists.follow_with_zones if self.zones else lists.follow_without_zones
        return {"list": Bot(follow, about=lists.ABOUT, follows_lists=True)}

    @cached_property
    def _with_lists(self) -> "Game":
        design = type(self.design.__name__, (self.design, lists.Lists), {})
        return replace(self, design=design, bots={**self.bots, **self._spare_bots})

    def seating(self, players: Iterable[Player]) -> "Game":
        """The game as it is compiled for a table of these bots."""
        return self._with_lists if any(player.base in self._spare_bots for player in players) else self

    @cached_property
    def policies(self) -> list[Function]:
        return list(dict.fromkeys(bot.choose for bot in self._compiled_bots.values()))

    @cached_property
    def params(self) -> dict[str, Param]:
        declared = params_of(self.design)
        return {key: replace(declared[name], key=key) for name, key in self.keys.items()}

    @cached_property
    def keys(self) -> dict[str, str]:
        """Each parameter's key, by its name in the design. Like every key of a study, it is in lower case."""
        return {name: key_of(declared.key) for name, declared in params_of(self.design).items()}

    @cached_property
    def sheets(self) -> dict[str, SheetSpec]:
        found = _declared(self.design, SheetSpec)
        return {name: replace(spec, group=spec.group or name) for name, spec in found.items()}

    @cached_property
    def piles(self) -> dict[str, PileSpec]:
        return _declared(self.state, PileSpec)

    @cached_property
    def zones(self) -> dict[str, ZoneSpec]:
        return _declared(self.state, ZoneSpec)

    @cached_property
    def choices(self) -> list[Choice]:
        return [action for action in self.actions if isinstance(action, Choice)]

    @cached_property
    def rules(self) -> list[Function]:
        """The functions that change a game."""
        resuming = [function for choice in self.choices for function in (choice.then, choice.otherwise)]
        return [function for function in (self.setup, self.apply, *resuming) if function]

    @cached_property
    def functions(self) -> list[Function]:
        """All of its own that a kernel is built from."""
        given = (*(getattr(self, step) for step in STEPS), *(choice.allows for choice in self.choices))
        return list(dict.fromkeys(function for function in (*given, *self.rules, *self.policies) if function))

    @cached_property
    def _reached(self) -> frozenset[Function]:
        return frozenset(reached_from(self.functions).copies)

    def calls(self, helper: Function) -> bool:
        """Whether its rules or its bots call a function of the interface, directly or not."""
        return helper in (self.compiled_as or self)._reached

    @property
    def declared_shared_win(self) -> str:
        """What a shared win is, as far as the game says: "tie", "team", or nothing."""
        return self.shared_win or ("team" if self.calls(join_team) else "")

    @cached_property
    def store(self) -> StoreSpec | None:
        """With `zones_of` it has no zones yet: a `Simulator` has its design's."""
        if not (self.zones or self.zones_of):
            return None
        made = COUNTS if self.zones_of else counts_made_by(self.rules)
        counts = tuple(name for name in made if name not in self.own_counters)
        sheet = next((name for name, spec in self.sheets.items() if spec.named), "")
        return StoreSpec(self.zones, self.players[1], counts, sheet, MAX_ZONES if self.zones_of else 0)

    def store_for(self, inputs: Inputs) -> StoreSpec | None:
        return replace(self.store, specs=self.zones_of(inputs)) if self.store and self.zones_of else self.store

    @property
    def hides(self) -> bool:
        """Whether it has a redeal, its own or derived."""
        return bool(self.redeal or self.store or any(choice.secret for choice in self.choices))

    def label(self, action: int, labels: Labels) -> str:
        return label_of(action, (*self.actions, DECLINE), labels)

    @cached_property
    def own_counters(self) -> dict[str, Counter]:
        return _declared(self.state, Counter)

    @cached_property
    def counters(self) -> dict[str, Counter]:
        """Its own, and then those of its zones whose names are free."""
        found = dict(self.own_counters)
        if self.store:
            found |= {name: Counter((self.store.sheet,), meaning=name.capitalize()) for name in self.store.counts}
        return found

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
    def state_fields(self) -> dict[str, Any]:
        """Those that it declares, and the records that its zones and choices need."""
        found = dict(fields(self.state))
        if self.store:
            found["_zones"] = self.store
        if self.choices:
            found["_questions"] = QuestionsSpec(self.choices)
        return found

    @cached_property
    def state_type(self) -> np.dtype[np.void]:
        return layout(self.state_fields, self.capacities)

    @cached_property
    def design_type(self) -> np.dtype[np.void]:
        # A record cannot be empty.
        return layout(fields(self.design) or {"_unused": Param(0, "")}, self.capacities)

    @cached_property
    def mind_type(self) -> np.dtype[np.void]:
        return layout(self.mind_fields, self.capacities)


def _declared(cls: type, kind: type) -> dict[str, Any]:
    return {name: spec for name, spec in fields(cls).items() if isinstance(spec, kind)}
