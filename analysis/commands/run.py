"""`run`: the figures of one design."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Unpack

from ...sim.engine.schema.errors import InputError
from ..results.result import Result
from ..runner.loading import StudyLike, prepared
from ..runner.precision import check_precision, fill
from ..runner.request import Request
from ..runner.resuming import runner_and_folder
from ..runner.runner import Options
from ..runner.weighing import restore_worths, unless_bars_break_the_rules, weigh
from ..storage.ledger import Ledger
from ..storage.manifest import NOTHING_STORED
from ..storage.per_game import per_game_writer
from ..study.probe import asked_cards, cards_to_weigh
from ..study.study import Study, at_players


def run(
    study: StudyLike,
    *,
    games: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    worth: str | Sequence[str] = (),
    per_game: str | Path | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Play a study's games, and also at any other player counts that its targets name.

    With `precision`, it plays until each win share is known to within that, and `games` is the most.
    `worth` names cards whose worth to measure, beside those with a target for it. "*" is all of them.
    `per_game` is a Parquet or CSV file for a row a game, and `out` a result folder to write or extend.
    """
    study = prepared(study, games, seed)
    check_precision(precision)
    asked = asked_cards([study], worth)
    counts = [count for count in study.targets.counts(study.players) if count != study.players]
    requests = [Request([at_players(study, count)], study.games) for count in (study.players, *counts)]
    simulators = [request.simulators[0] for request in requests]  # an invalid design is refused before any is played
    with (
        per_game_writer(per_game, simulators[0]) if per_game is not None else nullcontext() as on_rows,
        runner_and_folder(out, "run", {"study": study}, None, overwrite, options) as (runner, folder),
    ):
        requests[0].on_rows = on_rows
        cap = None if games is None else study.games
        results = []
        for request in requests:
            design = request.studies[0]
            cards = cards_to_weigh(design, asked if design is study else ())
            described: dict[str, Any] = {"players": design.players} | ({"worth": cards} if cards else {})
            fill(
                runner,
                request,
                precision,
                cap,
                lambda request: request.results()[0].as_trained.wins,
                folder,
                **described,
            )
            results += request.results(runner.timing)
            with unless_bars_break_the_rules(runner, needed=True):
                weigh(runner, results[-1], cards, request.key)
        result, *others = results
        result.asked = asked
        result.other_counts = {other.study.players: other for other in others}
        if folder:
            stored = stored_run(study, folder.manifest, folder.ledger)
            folder.write_frame("results", stored.table.reset_index())
            folder.write_frame("lengths", stored.distribution("turns"))
    return result


def stored_run(study: Study, manifest: dict[str, Any], ledger: Ledger) -> Result:
    results = {}
    for design in manifest["designs"]:
        if totals := ledger.best(design["key"], design["games"]):
            results[design["players"]] = Result(at_players(study, design["players"]), totals.tallies[0])
            restore_worths(ledger, results[design["players"]], design.get("worth", []), design["key"])
    if study.players not in results:
        raise InputError(NOTHING_STORED)
    result = results.pop(study.players)
    result.other_counts, result.asked = results, list(result.worths)
    return result
