"""`run`: the figures of one design."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ..sim.engine.errors import InputError
from .loading import StudyLike, load_study
from .precision import check_precision, fill
from .result import Result
from .storage.per_game import per_game_writer
from .study import Study
from .work.lab import Lab, Options, Order

if TYPE_CHECKING:
    from .storage.folder import Folder
    from .work.ledger import Ledger

NOTHING_STORED = "That result folder holds no games yet. Run its command again."


def prepared(study: StudyLike, games: int | None, seed: int | None) -> Study:
    loaded = study if isinstance(study, Study) else load_study(study)
    for key, value in (("games", games), ("seed", seed)):
        loaded = loaded if value is None else loaded.set({key: value}, f"--{key}")
    return loaded


def at_players(study: Study, players: int) -> Study:
    """The study at another player count. Bots and roles listed seat by seat are repeated round the table."""
    changes: dict[str, Any] = {"players": players}
    for key in ("bots", "roles"):
        names = study.values.get(key, [])
        if key in study.given and (len(names) == study.players or len(names) < players):
            changes[key] = [names[seat % len(names)] for seat in range(players)]
    return study if players == study.players else study.set(changes)


@contextmanager
def workplace(
    out: str | Path | None,
    kind: str,
    studies: Mapping[str, Study],
    asks: Any,
    overwrite: bool,
    options: Options,
    sheets: Mapping[str, bytes] | None = None,
) -> Iterator[tuple[Lab, "Folder | None"]]:
    """A lab, and the result folder that it resumes from. A wrong option is refused before the folder is touched."""
    with Lab(**options) as lab:
        if out is None:
            yield lab, None
            return
        from .storage.folder import result_folder

        with result_folder(out, kind, studies, asks, overwrite, options.get("progress", False), sheets) as folder:
            lab.ledger = folder.ledger if folder else None
            yield lab, folder


def run(
    study: StudyLike,
    *,
    games: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    per_game: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Play a study's games, and also at any other player counts that its targets name.

    With `precision`, it plays until each win share is known to within that, and `games` is the most.
    `per_game` is a Parquet or CSV file for a row a game, and `out` a result folder to write or extend.
    """
    study = prepared(study, games, seed)
    check_precision(precision)
    counts = [count for count in study.targets.counts(study.players) if count != study.players]
    orders = [Order([at_players(study, count)], study.games) for count in (study.players, *counts)]
    simulators = [order.simulators[0] for order in orders]  # an invalid design is refused before any is played
    with (
        per_game_writer(per_game, simulators[0]) if per_game is not None else nullcontext() as on_rows,
        workplace(out, "run", {"study": study}, None, overwrite, options) as (lab, folder),
    ):
        orders[0].on_rows = on_rows

        def record(order: Order) -> None:
            if folder:
                folder.record([{"key": order.key, "games": order.games, "players": order.studies[0].players}])

        cap = None if games is None else study.games
        for order in orders:
            fill(lab, order, precision, cap, lambda order: order.results()[0].wins, record)
        result, *others = (order.results(lab.timing)[0] for order in orders)
        result.other_counts = {other.study.players: other for other in others}
        if folder:
            _write_tables(folder, stored_run(study, folder.manifest, folder.ledger))
    return result


def stored_run(study: Study, manifest: dict[str, Any], ledger: "Ledger") -> Result:
    results = {}
    for design in manifest["designs"]:
        order = Order([at_players(study, design["players"])], design["games"])
        order.totals = ledger.best(design["key"], design["games"])
        if order.totals:
            results[design["players"]] = order.results()[0]
    if study.players not in results:
        raise InputError(NOTHING_STORED)
    result = results.pop(study.players)
    result.other_counts = results
    return result


def _write_tables(folder: "Folder", result: Result) -> None:
    folder.write_table("results", result.table.reset_index())
    folder.write_table("lengths", result.distribution("turns"))
