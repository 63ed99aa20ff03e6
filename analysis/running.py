"""`run`: the figures of one design."""

from pathlib import Path
from typing import Any, Unpack

from ..sim.engine.errors import InputError
from .loading import StudyLike, load_study
from .precision import fill
from .ratios import Schema
from .result import Result
from .storage.folder import Folder, result_folder
from .storage.per_game import per_game_writer
from .study import Study
from .work.lab import Lab, Options, Order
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
    counts = [count for count in study.targets.counts(study.players) if count != study.players]
    with (
        result_folder(out, "run", {"study": study}, None, overwrite, options.get("progress", False)) as folder,
        Lab(folder.ledger if folder else None, **options) as lab,
        per_game_writer(per_game, Schema(study.simulator())) as on_rows,
    ):
        orders = [Order([at_players(study, count)], study.games) for count in (study.players, *counts)]
        orders[0].on_rows = on_rows

        def record(order: Order) -> None:
            if folder:
                folder.record([{"key": order.key, "games": order.games, "players": order.studies[0].players}])

        for order in orders:
            fill(lab, order, precision, games, lambda order: order.results()[0].win_share, record)
        result, *others = (order.results(lab.timing)[0] for order in orders)
        result.other_counts = {other.study.players: other for other in others}
        if folder:
            _write_tables(folder, stored_run(study, folder.manifest, folder.ledger))
    return result


def stored_run(study: Study, manifest: dict[str, Any], ledger: Ledger) -> Result:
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


def _write_tables(folder: Folder, result: Result) -> None:
    folder.write_table("results", result.table.reset_index())
    folder.write_table("lengths", result.distribution("turns"))
