"""Faults in what a game declares, found as its file loads rather than in the middle of a report."""

import inspect
import math
import string
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ..schema.errors import FieldError, GameError, InputError, did_you_mean
from ..schema.fields import Counter, Field
from ..schema.limits import MAX_GAMES, MAX_ROLES, MAX_SEATS, WORD
from ..schema.params import Param, key_of, show
from ..schema.records import fields
from ..schema.sheets import SheetSpec
from .card_declarations import check_actions, check_zones
from .piles import PileSpec
from .zones import ZoneSpec

if TYPE_CHECKING:
    from .game import Game

STUDY_KEYS = (
    "game",
    "players",
    "games",
    "seed",
    "rotate_seats",
    "max_rounds",
    "max_turn_steps",
    "title",
    "bots",
)
SEARCH_WEIGHTS = {
    "playouts": Param(1000, "Playouts for each decision", 1, 1_000_000),
    "depth": Param(0, "Turns after which a playout is judged by progress; 0 plays to the end", 0, 10_000),
    "exploration": Param(0.5, "How much it tries actions that look worse", 0, 10, kind=float),
}
LEARNER_WEIGHTS = {
    "games": Param(200_000, "The games that it trains on", 100, 1_000_000_000),
    "seed": Param(1, "The same seed trains the same learner", 0, 2**63 - 1),
    "aim": Param("win", "What it plays for: the win, or the margin in score", choices=("win", "score")),
    "skill": Param(1.0, "0 plays at random, and 1 its best", 0, 1, kind=float),
}
_STUDY_TABLES = ("bot.", "targets.", "sweep.", "tune.")
_MOST_ENTRIES = 2**27  # a gigabyte
_PLAIN_FUNCTIONS = {
    "prepare": ("design", "inputs"),
    "more_keys": ("tables",),
    "zones_of": ("inputs",),
    "show": ("state", "design", "labels"),
    "picture": ("state", "design", "labels"),
    "view": ("state", "design", "labels", "seat"),
    "describe": ("state", "design", "labels", "action"),
}
# What each kind of class may hold, besides numbers and arrays, and where the others belong.
_HOLDS = {"state": (Counter, PileSpec, ZoneSpec), "design": (Param, SheetSpec), "bot": (Param,)}
_BELONGS = {
    Param: "param() belongs in the design. Declare it there, and copy it into the state in setup().",
    Counter: "counter() belongs in the state, where each game has its own.",
    PileSpec: "pile() belongs in the state, where each game has its own.",
    ZoneSpec: "zone() belongs in the state, where each game has its own.",
    SheetSpec: "sheet() belongs in the design.",
}


_checking = ContextVar("checking", default=True)


@contextmanager
def taken_as_played() -> Iterator[None]:
    """For a result folder's copy of a game. An earlier release may have played what this one would refuse."""
    before = _checking.set(False)
    try:
        yield
    finally:
        _checking.reset(before)


def check_declarations(game: "Game") -> None:
    if _checking.get():
        for bot in game.bots.values():
            check_class(bot.mind, "bot", game.capacities)
        check_class(game.design, "design", game.capacities)
        check_class(game.state, "state", game.capacities)
        check_keys(game)
        check_zones(game)
        check_actions(game)
        _check_choices(game)
        check_references(game)


def repeated(names: Iterable[str], spell: Callable[[str], str] = key_of) -> str | None:
    """The first name that is spelt like an earlier one."""
    seen = set()
    for name in names:
        if spell(name) in seen:
            return name or " "
        seen.add(spell(name))
    return None


def require_arguments(function: Any, arguments: Collection[str], name: str) -> None:
    try:
        inspect.signature(function).bind(*arguments)
    except (TypeError, ValueError):
        raise GameError(f"{name} must be a function that takes ({', '.join(arguments)}).") from None


def _is_number(value: object) -> bool:
    return isinstance(value, Real | np.bool_) and not math.isnan(value)


def _is_whole(value: Any) -> bool:
    return _is_number(value) and abs(value) < 2**63 and value == int(value)


def _is_list(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | set | frozenset)


def _is_pair(value: Any, of: Callable[[Any], bool]) -> bool:
    return _is_list(value) and len(value) == 2 and all(map(of, value))


def _are_names(value: Any) -> bool:
    return _is_list(value) and all(isinstance(name, str) for name in value)


def _fault_of_param(declared: Param) -> str:
    default = declared.default
    if not isinstance(declared.meaning, str):
        return 'needs its meaning in words, as in param(3, "Cards in a hand") or column("Its cost").'
    if not _are_names(declared.choices):
        return 'has choices that are not words. Give them as ("near", "far"), or for numbers use low and high.'
    if twice := repeated(declared.choices):
        return f'has the choice "{twice}" twice.'
    if not all(end is None or _is_number(end) for end in (declared.low, declared.high)):
        return "needs numbers for low and high."
    if declared.low is not None and declared.high is not None and declared.low > declared.high:
        return f"has low={declared.low}, which is above high={declared.high}."
    if default is None or declared.kind is str:
        return ""
    if isinstance(default, str):
        if default in declared.choices:
            return ""
        return f"is {show(default)}, but its choices=(...) lack that.{did_you_mean(default, declared.choices)}"
    if not _is_number(default):
        return f"is {show(default)}, but must be one number, True or False, or one of its choices."
    if declared.kind is not float and not _is_whole(default):
        return f"is {show(default)}, but is declared to hold whole numbers. For a fraction, make its type float."
    return ""


def _fault_of_array(declared: Field) -> str:
    if not all(isinstance(n, str) or (isinstance(n, int | np.integer) and n >= 0) for n in declared.shape):
        return "needs whole numbers for its size, as in array(8, 8). A size cannot be a parameter: give its most."
    if math.prod(int(n) for n in declared.shape if not isinstance(n, str)) > _MOST_ENTRIES:
        return f"is too large: an array has at most {_MOST_ENTRIES:,} entries, of {WORD} bytes each."
    starts = np.array(declared.start, object)
    if not all(map(_is_number, starts.flat)):
        return f"starts at {show(declared.start)}, but fields hold numbers."
    if declared.kind is not float and not all(map(_is_whole, starts.flat)):
        return f"starts at {show(declared.start)}, but holds whole numbers. For fractions, use float or Floats."
    if isinstance(declared, Counter) and not isinstance(declared.meaning, str):
        return 'needs its meaning in words, as in counter("Cards drawn"). A counter starts at 0.'
    return ""


def _fault_of_field(declared: Any, role: str, lengths: Mapping[str, int]) -> str:
    if type(declared) in _BELONGS and not isinstance(declared, _HOLDS[role]):
        return f"is in the wrong class: {_BELONGS[type(declared)]}"
    if getattr(declared, "kind", None) is str:
        return "is Text, which only a column of a sheet can be. For a word, use an int with choices=(...)."
    if isinstance(declared, Param):
        if declared.required or declared.repeats != 1:
            return "is a column(), which belongs in a Sheet or a Deck. Use param()."
        return _fault_of_param(declared)
    if not isinstance(declared, Field):
        return ""
    if fault := _fault_of_array(declared):
        return fault
    shape = tuple(lengths.get(n, 1) if isinstance(n, str) else n for n in declared.shape)
    try:
        np.broadcast_to(declared.start, shape)
    except ValueError:
        return f"has {np.size(declared.start)} starting values, but needs one for all its entries, or one for each."
    return ""


def check_class(cls: type, role: str, lengths: Mapping[str, int]) -> None:
    for name, declared in fields(cls).items():
        if fault := _fault_of_field(declared, role, lengths):
            raise FieldError(cls, name, fault)


def check_arguments(game: "Game") -> None:
    """Those of `Game` that need nothing else to be right first."""
    if not _checking.get():
        return
    if not isinstance(game.title, str) or not isinstance(game.variant, str):
        raise GameError("title and variant must be text, in quotes.")
    if not _is_pair(game.players, lambda count: isinstance(count, int | np.integer)):
        raise GameError("players must be (fewest, most), such as (2, 4), or (2, 2) for two players only.")
    fewest, most = game.players
    if not _is_whole(game.usual_players) or not 1 <= fewest <= (game.usual_players or fewest) <= most <= MAX_SEATS:
        raise GameError(f"players must be (fewest, most), from 1 to {MAX_SEATS}, around usual_players.")
    for name, least in (("max_rounds", 1), ("games", 1), ("turn_pace", 0)):
        if not _is_whole(getattr(game, name)) or not least <= getattr(game, name) <= MAX_GAMES:
            raise GameError(f"{name} must be a whole number, from {least} to {MAX_GAMES:,}.")
    if game.shared_win not in ("", "tie", "team"):
        raise GameError('shared_win must be "tie" or "team".')
    for name in ("bots", "search", "learner", "targets", "events", "phrases", "labels", "grids", "notes"):
        given = getattr(game, name)
        if not isinstance(given, Mapping) or not _are_names(given):
            raise GameError(f'{name} must be a dict with names for its keys, as in {name}={{"name": ...}}.')
    for name in ("roles", "lead_ins"):
        if not _are_names(getattr(game, name)):
            raise GameError(f'{name} must be a list of names, as in {name}=["one", "another"].')
    if len(game.roles) > MAX_ROLES:
        raise GameError(f"A game has at most {MAX_ROLES} roles.")
    if twice := repeated(game.roles):
        raise GameError(f'roles has "{twice}" twice. Name each once: a study can seat it twice, with its key roles.')
    if twice := repeated(game.bots):
        raise GameError(f'Two bots are named "{twice}". Capitals do not tell names apart.')
    if {"search", "random"} & set(map(key_of, game.bots)):
        raise GameError("Every game has the bots random and search. Give yours other names.")
    for name, labels in game.labels.items():
        if not _is_list(labels):
            raise GameError(f'The labels "{name}" must be a list of names.')
    if not _are_names(game.notes.values()):
        raise GameError("Each of the notes must be text.")
    for name, arguments in _PLAIN_FUNCTIONS.items():
        if getattr(game, name) is not None:
            require_arguments(getattr(game, name), arguments, name)
    for name, phrase in game.phrases.items():
        require_arguments(phrase, ("fields",), f'The phrase "{name}"')
    own_bot = Param(None, "", choices=(*game.bots, "random"))
    _check_defaults("search", game.search, SEARCH_WEIGHTS | {"rollout": own_bot})
    _check_defaults(
        "learner", game.learner, LEARNER_WEIGHTS | {"guide": Param(None, "", choices=(*own_bot.choices, "first"))}
    )


def _check_defaults(bot: str, defaults: Mapping[str, Any], known: Mapping[str, Param]) -> None:
    for name, value in defaults.items():
        if name not in known:
            raise GameError(f'{bot} has no "{name}", but only {", ".join(known)}.{did_you_mean(name, known)}')
        try:
            known[name].validate(value, f"The {bot}'s {name}")
        except InputError as error:
            raise GameError(str(error)) from None


def _check_choices(game: "Game") -> None:
    for choice in game.choices:
        for name, last in (("then", ("answer",)), ("allows", ("option",)), ("otherwise", ())):
            if (function := getattr(choice, name)) is None and name != "then":
                continue
            what = f'In the choice "{choice.wording}", {name}'
            require_arguments(function, ("state", "design", "seat", *last), what)
            if not inspect.isfunction(getattr(function, "py_func", function)):
                raise GameError(f"{what} must be a plain function, made with def.")


def check_keys(game: "Game") -> None:
    taken = {*STUDY_KEYS, "roles"} if game.roles else {*STUDY_KEYS}
    for spec in game.sheets.values():
        taken |= {f"{spec.group}.file", f"{spec.group}.sheet"}
        if spec.counted:
            taken.add(f"{spec.group}.size")
    first: dict[str, str] = {}
    declared = fields(game.design)
    for name, key in game.keys.items():
        if key in taken or key.startswith(_STUDY_TABLES):
            fault = f'has the key "{key}", which clashes with the study\'s own key of that name.'
            raise FieldError(game.design, name, f'{fault} Rename it, or give it key="rules.{key_of(name)}".')
        other = first.setdefault(key, name)
        if declared[other].default != declared[name].default:
            raise FieldError(game.design, name, f'has the key "{key}", and so has {other}. Give each its own.')


def check_references(game: "Game") -> None:
    """Each name by which one declaration refers to another."""
    for name, spec in game.sheets.items():
        for header, column in spec.columns.items():
            if fault := _fault_of_param(column):
                raise FieldError(spec.cls, header, fault)
        if name in game.labels and spec.named:
            raise GameError(f'"{name}" names both a sheet and a list of labels. Rename one.')
        if spec.used and (spec.used not in game.counters or game.counters[spec.used].shape != (name,)):
            raise GameError(f'used="{spec.used}" needs a counter of that name in the state, with per="{name}".')
        if spec.price and spec.price not in spec.columns and not spec.is_open:
            raise GameError(f'price="{spec.price}" is not a column of {name}.{did_you_mean(spec.price, spec.columns)}')
    for name, pile in game.piles.items():
        if not isinstance(pile.sheet, str) or pile.sheet not in game.sheets or not game.sheets[pile.sheet].counted:
            raise GameError(f'The pile {name} needs a Deck sheet named "{pile.sheet}" in the design.')
    _check_counters(game)
    lists = [*game.labels, *(name for name, spec in game.sheets.items() if spec.named)]
    for name, shape in game.grids.items():
        if name not in lists:
            raise GameError(f'grids has "{name}", but no list of labels has that name.{did_you_mean(name, lists)}')
        if not _is_pair(shape, lambda length: isinstance(length, int | np.integer) and int(length) > 0):
            raise GameError(f'The grid "{name}" must be (rows, columns).')
        if name in game.labels and math.prod(shape) != len(game.labels[name]):
            raise GameError(f'The grid "{name}" is {shape[0]} by {shape[1]}, but has {len(game.labels[name])} labels.')
    for name, template in game.events.items():
        _check_event(name, template, ["seat", "roles", *lists])


def _check_counters(game: "Game") -> None:
    for name, counter in game.counters.items():
        other = game.counters.get(counter.over)
        if counter.over and (other is None or other.shape != counter.shape):
            raise GameError(f'The counter {name} is over "{counter.over}", but no like counter is so named.')
        for per in counter.shape:
            if not isinstance(per, str) or (per in game.sheets and not game.sheets[per].named):
                raise FieldError(game.state, name, "needs the name of a Sheet, or of a list of labels, for per.")
            if not _are_names(game.labels.get(per, ())):
                raise GameError(f'The labels "{per}" must be text, since they name the results of {name}.')
            if twice := repeated(game.labels.get(per, ())):
                raise GameError(
                    f'The labels "{per}" have "{twice}" twice, but the counter {name} gives a result for each by its '
                    f'name. Tell them apart, as in "{twice} 1" and "{twice} 2".'
                )
    if game.setback and (game.setback not in game.counters or game.counters[game.setback].shape):
        raise GameError(
            f'setback="{game.setback}" must name a counter that has no per.{did_you_mean(game.setback, game.counters)}'
        )


def _check_event(name: str, template: object, kinds: list[str]) -> None:
    if not isinstance(template, str):
        raise GameError(f'The event "{name}" must be text, such as "{{who:seat}} gains {{coins}} coins".')
    try:
        parts = list(string.Formatter().parse(template))
    except ValueError as error:
        raise GameError(f'The event "{name}" has a brace without its partner: {error}.') from None
    for _, field, kind, _ in parts:
        if field and kind and kind not in kinds:
            raise GameError(
                f'The event "{name}" refers to "{kind}", but no sheet or list of labels has that name.'
                f"{did_you_mean(kind, kinds)}"
            )
