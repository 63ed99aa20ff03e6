"""Every key that a study of a game may set, derived from what the game declares."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...sim.engine.rules.game import Game
from ...sim.engine.schema.errors import did_you_mean
from ...sim.engine.schema.limits import MAX_CARDS, MAX_GAMES
from ...sim.engine.schema.params import Param, key_of, show
from ...sim.engine.schema.records import params_of
from ...sim.engine.schema.sheets import Table
from ..inputs.problems import Problems
from ..inputs.sheets.headers import column_key, columns_of

Tables = Mapping[str, Sequence[Table]]

COLUMN = Param(None, "The header of this column in the sheet, or false if it has none", kind=str)


def run_keys(game: Game) -> dict[str, Param]:
    fewest, most = game.players
    keys = {
        "players": Param(game.usual_players or fewest, "Seats at the table", fewest, most),
        "games": Param(game.games, "Games to play", 1, MAX_GAMES),
        "seed": Param(1, "The same seed plays the same games", 0, 2**63 - 1),
        "rotate_seats": Param(True, "Bots and roles are seated at random, game by game", kind=bool),
        "max_rounds": Param(game.max_rounds, "A game is stopped as unfinished after so many rounds", 1, 10**6),
        "max_turn_steps": Param(2000, "And so is one whose turn takes more steps than this", 1, 10**7),
        "title": Param(None, "A heading for reports", kind=str),
    }
    return {key: replace(param, key=key) for key, param in keys.items()}


def sheet_keys(game: Game) -> dict[str, Param]:
    keys = {}
    for name, spec in game.sheets.items():
        columns = ", ".join(header for header in columns_of(spec) if not header[-1].isdigit())
        several = "" if spec.named else "; or a list of sheets, or a workbook with a tab for each"
        default = spec.file.name if spec.file else None
        meaning = f"A sheet with the columns {columns}{several}"
        meaning += f'. If yours has another header for one, set {spec.group}.columns.COLUMN = "Your header"'
        keys[f"{spec.group}.file"] = Param(default, meaning, kind=str, assumed=spec.assumed)
        keys[f"{spec.group}.sheet"] = Param(None, "The tab to read, in a workbook", kind=str)
        if spec.counted:
            meaning = f"Scales the {name} whose count is not set, so that there are so many in all"
            keys[f"{spec.group}.size"] = Param(None, meaning, 0, MAX_CARDS)
    return {key: replace(param, key=key) for key, param in keys.items()} | playtest_keys(game)


def playtest_keys(game: Game) -> dict[str, Param]:
    """They change no game. A game that has such names for things of its own keeps them."""
    meanings = {
        "playtests.file": "Real plays: a sheet, a BG Stats export or BoardGameGeek's plays XML; or a list of them",
        "playtests.sheet": "The tab to read, in a workbook",
        "playtests.game": "The game whose plays to read, if the file has several",
    }
    if any(spec.group == "playtests" for spec in game.sheets.values()):
        return {}
    return {key: Param(None, meaning, kind=str, key=key) for key, meaning in meanings.items() if key not in game.params}


def text_keys(game: Game) -> dict[str, Param]:
    """The keys of a game whose cards may be in words, unless it has parameters of its own by those names."""
    keys = [
        Param(None, 'Words of your own for texts: a list, as in ["To rest N: gain N coins."]', kind=str, key="words"),
        Param("refuse", "What to do with a text that cannot be read", choices=("refuse", "blank"), key="unreadable"),
    ]
    has_texts = any(spec.text for spec in game.sheets.values())
    return {param.key: param for param in keys if has_texts and param.key not in game.params}


def column_keys(game: Game) -> dict[str, Param]:
    """Each `<group>.columns.<column>`, unless the game has a parameter of its own by that key."""
    keys = (column_key(spec, header) for spec in game.sheets.values() for header in columns_of(spec))
    return {key: replace(COLUMN, key=key) for key in keys if key not in game.params}


class CellKeys(Mapping[str, tuple[str, int, str]]):
    """Each `<sheet>.<name>.<column>` key, with the sheet, row and column that it overrides.

    In a sheet with texts, n1, n2 and so on stand in place of a column. They are not listed.
    """

    def __init__(self, game: Game, tables: Tables) -> None:
        named = [name for name, spec in game.sheets.items() if spec.named and name in tables]
        self._sheets = {
            key_of(name): (
                name,
                tables[name][0].index,
                {key_of(header): header for header in game.sheets[name].of(tables[name][0]).columns},
            )
            for name in named
        }
        self._with_texts = {name for name in named if game.sheets[name].text}

    def __getitem__(self, key: str) -> tuple[str, int, str]:
        start, _, rest = key.partition(".")
        name, _, header = rest.rpartition(".")
        sheet, rows, columns = self._sheets[key_of(start)]
        if sheet in self._with_texts and header not in columns and re.fullmatch(r"n[1-9]\d{0,3}", header):
            return sheet, rows[name], header
        return sheet, rows[name], columns[key_of(header)]

    def __iter__(self) -> Iterator[str]:
        for sheet, (_, rows, columns) in self._sheets.items():
            yield from (f"{sheet}.{name}.{header}" for name in rows for header in columns)

    def __len__(self) -> int:
        return sum(len(rows) * len(columns) for _, rows, columns in self._sheets.values())


def design_keys(game: Game, tables: Tables) -> dict[str, Param]:
    more = game.more_keys(tables) if game.more_keys else ()
    return game.params | {param.key: param for param in more}


def section(given: Mapping[str, Any], name: str) -> dict[str, Any]:
    return {key.partition(".")[2]: value for key, value in given.items() if key.startswith(f"{name}.")}


def validated(declared: Mapping[str, Param], given: Mapping[str, Any], problems: Problems) -> dict[str, Any]:
    """The value of each declared key: the study's if that is valid, and else the default."""
    values: dict[str, Any] = {key: param.default for key, param in declared.items()}
    for key in (key for key in declared if key in given):
        value = given[key]
        with problems.about(key):
            if key.endswith(".file") and isinstance(value, list) and value:
                values[key] = [declared[key].validate(path, key) for path in value]
            else:
                is_name = key.endswith(".sheet") or key == "title"  # which may look like a number
                is_name |= key == "playtests.game" and declared[key].kind is str
                values[key] = declared[key].validate(str(value) if is_name else value, key)
    return values


def unknown_key(game: Game, key: str, known: Sequence[str]) -> str:
    """The message for a key that does not exist, with the likeliest that was meant."""
    group, _, last = key.rpartition(".")
    for spec in game.sheets.values():
        if group == f"{spec.group}.columns":
            columns = ["name", *params_of(spec.cls)] if spec.named else list(params_of(spec.cls))
            columns += ["text", "approximate"] if spec.text else []
            hint = did_you_mean(last, columns)
            return (
                f"{show(key)} names no column of {game.title}, which has {', '.join(columns)}.{hint} "
                "The game's name for a column goes in the key, and the sheet's header after the = sign."
            )
    misspelt = difflib.get_close_matches(key[:200], known, n=1, cutoff=0.85)
    # A key typed under the wrong table, or without its table, is nearer than its spelling suggests.
    misplaced = [other for other in known if other.rpartition(".")[2] == last and other.count(".") < 2]
    weights = [f"bot.{name}.{last}" for name, bot in game.all_bots.items() if last in bot.weights]
    likely = misspelt or (misplaced if len(misplaced) == 1 and key.count(".") < 2 else weights)
    hint = f' Did you mean "{likely[0]}"?' if likely else did_you_mean(key, known)
    return f"{show(key)} is not a key of {game.title}.{hint} `tabletune params` lists the keys."
