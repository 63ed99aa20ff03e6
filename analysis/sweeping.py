"""`sweep`: the figures of many designs."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from ..sim.engine.errors import GameError, InputError
from .axes import grid, read_axes, sobol, with_paths
from .inputs.toml import flatten
from .loading import StudyLike
from .precision import checkpoints, is_precise
from .result import MANY_UNFINISHED, Result, Timing
from .running import NOTHING_STORED, at_players, prepared
from .storage.folder import Folder, result_folder
from .storage.writing import default_folder
from .study import Study
from .tally import Totals
from .targets import Verdict
from .work.chunks import simulator_version
from .work.lab import Lab, Options, Order
from .work.ledger import Ledger
from .work.progress import duration

if TYPE_CHECKING:
    import pandas as pd

_LONG_SECONDS = 10


@dataclass(eq=False)
class Point:
    """One design of a sweep. If it is invalid, it has an `error` and no result."""

    set: dict[str, Any]
    _base: Study = field(repr=False)
    error: str | None = None
    # Packed, so that 100,000 points fit in memory.
    _totals: bytes = field(default=b"", repr=False)

    @property
    def study(self) -> Study:
        base, players = self._base, self.set.get("players")
        if type(players) is int and base.game.players[0] <= players <= base.game.players[1]:
            base = at_players(base, players)
        return base.set(self.set)

    @property
    def _key(self) -> str:
        return json.dumps(self.set, sort_keys=True)

    @property
    def result(self) -> Result | None:
        if not self._totals:
            return None
        return Order([self.study], 0, totals=Totals.unpack(self._totals)).results()[0]


class Sweep:
    def __init__(self, study: Study, keys: Sequence[str], points: Sequence[Point], timing: Timing) -> None:
        self.study, self.keys, self.points, self.timing = study, list(keys), list(points), timing
        # With a result folder: all the points in it, those of earlier commands too.
        self.stored = self

    @property
    def missed(self) -> bool:
        """Whether every point clearly misses a target."""
        return bool(self.table["targets"].dropna().eq("missed").all())

    @property
    def notes(self) -> list[str]:
        cells = [key for key in self.keys if key.split(".")[0] in self.study.tables and key not in self.study.values]
        return [f"The sweep overrides the sheet's own {', '.join(cells)}."] if cells else []

    @property
    def warnings(self) -> list[str]:
        invalid, stalled = (
            sum(bool(point.error) for point in self.points),
            (self.table["unfinished"] > MANY_UNFINISHED).sum(),
        )
        warnings = [f"{invalid:,} of {len(self.points):,} points are invalid, and were not played."] * bool(invalid)
        return warnings + [f"At {stalled:,} of {len(self.points):,} points, over 1% of games are unfinished."] * bool(
            stalled
        )

    def __repr__(self) -> str:
        return f"<Sweep of {', '.join(self.keys)}: {len(self.points):,} points>"

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row a point: its keys, `games`, `targets`, `error`, and each metric with `.low` and `.high`."""
        import pandas as pd

        columns: dict[str, int] = {}
        heads, figures = [], []
        for point in self.points:
            result, found = point.result, {}
            status = _status(result.verdicts) if result else None
            heads.append({**point.set, "games": result.games if result else 0, "targets": status, "error": point.error})
            for name in result.metrics if result else ():
                estimate = result[name] if result else None
                found[columns.setdefault(name, len(columns))] = (
                    list(vars(estimate).values()) if estimate else [np.nan] * 3
                )
            figures.append((np.array(list(found), int), np.array(list(found.values())).reshape(-1, 3)))
        cells = np.full((len(heads), len(columns), 3), np.nan)
        for row, (places, values) in zip(cells, figures, strict=True):
            row[places] = values
        head = pd.DataFrame(heads)
        for key in self.keys:  # Parquet wants one type a column
            if head[key].dtype == object:
                head[key] = [value if isinstance(value, str) else json.dumps(value) for value in head[key]]
        names = [name + end for name in columns for end in ("", ".low", ".high")]
        return pd.concat([head, pd.DataFrame(cells.reshape(len(heads), -1), columns=names)], axis=1)

    def to_json(self) -> dict[str, Any]:
        """Invalid points are listed apart, so that every entry of `points` has figures."""
        points = [{"set": point.set, **result.to_json()} for point in self.points if (result := point.result)]
        invalid = [{"set": point.set, "error": point.error} for point in self.points if point.error]
        return {"points": points, "invalid": invalid, "timing": asdict(self.timing)}


def _status(verdicts: Sequence[Verdict]) -> str:
    statuses = {verdict.status for verdict in verdicts}
    return next(status for status in ("missed", "too close to call", "met") if status in statuses)


def sweep(
    study: StudyLike,
    vary: Mapping[str, Any] | None = None,
    *,
    sample: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    **options: Unpack[Options],
) -> Sweep:
    """Play each combination of the values in `vary`, or in the study's `[sweep]`, or a Sobol `sample` of them.

    Values are lists, or text such as "1..8". `games` and `precision` are for each point.
    """
    study = prepared(study, games, seed)
    asked = flatten(vary, "--vary") if vary else study.section("sweep")
    if not asked:
        raise InputError("There is nothing to sweep. Add --vary KEY=VALUES, or a [sweep] table to the study.")
    axes = read_axes(study, asked, "--vary" if vary else "[sweep]", fine=sample is not None)
    keys = [axis.key for axis in axes]
    axes = [with_paths(axis, Path() if vary else study.folder) for axis in axes]
    points = [Point(one, study) for one in (grid(axes) if sample is None else sobol(axes, sample, study.seed))]
    if not any(_order(point, study.games) for point in points):
        raise InputError("No point of the sweep is valid.", *list(dict.fromkeys(str(p.error) for p in points))[:10])

    # Sheets that a sweep varies are part of what it asks, so an edit to one makes it other work.
    sheets = [point.study.identity for point in points if any(k.endswith(".file") for k in keys) and _order(point, 0)]
    with (
        result_folder(
            out, "sweep", {"study": study}, sorted(keys) + sheets, overwrite, options.get("progress", False)
        ) as folder,
        Lab(folder.ledger if folder else Ledger(), **options) as lab,
    ):
        if options.get("progress"):
            _say_how_long(lab, points, study.games if precision is None else int(1 / max(precision, 1e-6) ** 2))
        pending = points
        for goal in checkpoints(study.games, precision, games):
            pending = _play(lab, pending, goal, precision, folder)
            if not pending:
                break
        done = Sweep(study, keys, points, lab.timing)
        if folder:
            same = [(d["set"], d["games"]) for d in folder.manifest["designs"]] == [
                (p.set, study.games) for p in points
            ]
            done.stored = done if same else stored_sweep(study, folder.manifest, folder.ledger)
            folder.write_table("results", done.stored.table)
    return done


def default_sweep_folder(study: Study, vary: Mapping[str, Any], seed: int | None) -> Path:
    """A folder of its own for each study and set of keys, so that the same command resumes and no other collides."""
    asked = vary or study.section("sweep")
    sheets = {key: values for key, values in asked.items() if key.endswith(".file")}
    work = [prepared(study, None, seed).identity, study.source.fingerprint, simulator_version(), sorted(asked), sheets]
    return default_folder([f"{study.name}.toml"], f"sweep-{hashlib.sha256(repr(work).encode()).hexdigest()[:8]}")


def _order(point: Point, games: int) -> Order | None:
    try:
        order = Order([point.study], games, point, name=point._key)
        order.simulators  # noqa: B018 - the game has its own say on whether the design is valid
    except GameError:
        raise
    except InputError as error:
        point.error = " ".join(error.problems)
        return None
    return order


def _play(lab: Lab, points: Sequence[Point], games: int, precision: float | None, folder: Folder | None) -> list[Point]:
    """Bring each point to `games`, and return those that are not yet precise."""
    if folder:
        folder.record([{"key": point._key, "set": point.set, "games": games} for point in points])

    def orders() -> Iterator[Order]:
        for point in points:
            if order := _order(point, games):
                yield order

    imprecise = []
    for order in lab.play(orders(), games * len(points), f"Sweeping {len(points):,} points"):
        order.tag._totals = order.packed
        if precision is not None and not is_precise(order.results()[0].win_share, precision):
            imprecise.append(order.tag)
    return imprecise


def _say_how_long(lab: Lab, points: Sequence[Point], games: int) -> None:
    """Time a few games at points all over the sweep."""
    assert lab.ledger is not None
    left = games * len(points) - lab.ledger.games_stored()
    pilots = [order for point in points[:: len(points) // 8 + 1] if (order := _order(point, 0))]
    ledger, lab.ledger, each = lab.ledger, None, 0.0
    for order in pilots:
        while order.seconds < 0.02 and order.games < games // 4:
            order.games, before = min(4 * order.games or 2, games), order.games
            lab.one(order, "Timing")
            pace = order.seconds / (order.games - before)
        each += pace / len(pilots) if order.games else 0
    lab.ledger, seconds = ledger, each * left / lab.workers + 0.005 * len(points)
    if seconds > _LONG_SECONDS:
        lab.progress.say(f"{len(points):,} points, {left:,} games to play: this should take about {duration(seconds)}.")


def stored_sweep(study: Study, manifest: dict[str, Any], ledger: Ledger) -> Sweep:
    points = []
    for design in manifest["designs"]:
        points.append(point := Point(design["set"], study))
        totals = ledger.best(design["key"], design["games"])
        if totals:
            point._totals = totals.packed
        elif _order(point, 0):
            point.error = "Not played yet. The same command resumes the sweep."
    if not any(point._totals for point in points):
        raise InputError(NOTHING_STORED)
    return Sweep(study, list(points[0].set), points, Timing())
