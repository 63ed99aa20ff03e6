"""Every key that a study of a game may set, derived from what the game declares."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...sim.engine.game import Game
from ...sim.engine.limits import MAX_CARDS, MAX_GAMES
from ...sim.engine.params import Param, key_of
from ...sim.engine.sheets import Table

Tables = Mapping[str, Sequence[Table]]


def run_keys(game: Game) -> dict[str, Param]:
    fewest, most = game.players
    keys = {
        "players": Param(game.usual_players or fewest, "Seats at the table", fewest, most),
        "games": Param(game.games, "Games to play", 1, MAX_GAMES),
        "seed": Param(1, "The same seed plays the same games", 0, 2**63 - 1),
        "rotate_seats": Param(True, "Bots and roles are seated at random, game by game", kind=bool),
        "max_rounds": Param(
            game.max_rounds, "A game is stopped as unfinished after so many rounds", 1, 10**6
        ),
        "max_turn_steps": Param(2000, "And so is one whose turn takes more steps than this", 1, 10**7),
        "title": Param(None, "A heading for reports", kind=str),
    }
    return {key: replace(param, key=key) for key, param in keys.items()}


def sheet_keys(game: Game) -> dict[str, Param]:
    keys = {}
    for name, spec in game.sheets.items():
        columns = ", ".join(
            ["name"] * spec.named + [h for h, c in spec.columns.items() if not h[-1].isdigit()]
        )
        several = "" if spec.named else "; or a list of sheets, or a workbook with a tab for each"
        default = spec.file.name if spec.file else None
        meaning = f"A sheet with the columns {columns}{several}"
        keys[f"{spec.group}.file"] = Param(default, meaning, kind=str, assumed=spec.assumed)
        keys[f"{spec.group}.sheet"] = Param(None, "The tab to read, in a workbook", kind=str)
        if spec.counted:
            meaning = f"Scales the {name} whose count is not set, so that there are so many in all"
            keys[f"{spec.group}.size"] = Param(None, meaning, 0, MAX_CARDS)
    return {key: replace(param, key=key) for key, param in keys.items()}


def cell_keys(game: Game, tables: Tables) -> dict[str, tuple[str, int, str]]:
    """Each `<sheet>.<name>.<column>` key, with the sheet, row and column that it overrides."""
    keys = {}
    for name, spec in game.sheets.items():
        headers = list(spec.columns)
        for index, row in enumerate(tables[name][0].rows if spec.named else ()):
            prefix = f"{name}.{key_of(row['name'])}."
            keys |= {prefix + header: (name, index, header) for header in headers}
    return keys


def design_keys(game: Game, tables: Tables) -> dict[str, Param]:
    more = game.more_keys(tables) if game.more_keys else ()
    return game.params | {param.key: param for param in more}
