"""The files of real plays in a design: those that were brought in, and the sheet that typed ones go into."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from ...analysis.playtests.plays import Play
from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.limits import MAX_SEATS
from ...sim.engine.schema.params import as_typed
from .settings import with_keys
from .sheets import shown, tabs_of, with_cells
from .snapshot import Snapshot, name_within

KEY = "playtests.file"
TYPED = "typed-plays.csv"
_HEADERS = ["players", "minutes", "rounds", "winner", *(f"score{seat + 1}" for seat in range(MAX_SEATS))]


def play_files(design: Snapshot) -> list[str]:
    named = design.settings().get(KEY) or []
    return [str(name) for name in (named if isinstance(named, list) else [named])]


def _listing(design: Snapshot, names: Sequence[str]) -> dict[str, bytes]:
    changes = {KEY: list(dict.fromkeys(names)) or None}
    return with_keys(design, changes | ({} if names else {"playtests.sheet": None, "playtests.game": None}))


def with_file(design: Snapshot, name: str, data: bytes) -> dict[str, bytes]:
    """A newer export takes the place of the one by its name, lest each play count twice. Nothing else is replaced."""
    stem, suffix = Path(name).stem, Path(name).suffix
    names = (f"{stem}-{n}{suffix}" if n > 1 else name for n in count(1))
    listed = [one for one in play_files(design) if one != TYPED]
    free = next(one for one in names if one in listed or not (one in design.files or (design.folder / one).exists()))
    return {free: data} | _listing(design, [*play_files(design), free])


def without_file(design: Snapshot, name: str) -> dict[str, bytes]:
    return _listing(design, [other for other in play_files(design) if other != name])


def typed_plays(design: Snapshot) -> dict[int, list[str]]:
    """The cells of each, by its row."""
    if TYPED not in design.files or TYPED not in play_files(design):
        return {}
    return {n: list(map(shown, row)) for n, row in tabs_of(design.files[TYPED], TYPED)[0].cells.items() if n > 1}


def with_play(design: Snapshot, play: Play) -> dict[str, bytes]:
    path = design.folder / TYPED
    name_within(design.folder, path)
    data = design.files.get(TYPED) or (path.read_bytes() if path.is_file() else f"{','.join(_HEADERS)}\n".encode())
    cells = tabs_of(data, TYPED)[0].cells
    if cells.get(1, [])[: len(_HEADERS)] != _HEADERS:
        raise InputError(f"The columns of {TYPED} have been changed, so add this play to it in your spreadsheet.")
    winner = "" if play.winners is None else " and ".join(map(str, play.winners)) or "nobody"
    values = [play.players, play.minutes, play.rounds, winner, *play.scores]
    typed = {(max(cells) + 1, column): as_typed(value) for column, value in enumerate(values) if value is not None}
    return {TYPED: with_cells(data, TYPED, "", typed)[0]} | _listing(design, [*play_files(design), TYPED])


def without_play(design: Snapshot, row: int) -> Mapping[str, bytes]:
    plays = typed_plays(design)
    data = with_cells(design.files[TYPED], TYPED, "", {(row, at): "" for at in range(len(plays.get(row, ())))})[0]
    return {TYPED: data} | (without_file(design, TYPED) if plays.keys() <= {row} else {})
