"""The points of a sweep, and the table of their figures."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...sim.engine.schema.params import show
from ..results.result import MANY_UNFINISHED, Result, Timing
from ..results.worth import Worth, untested
from ..runner.fair_training import about_trainings, for_a_point, learners_adapt
from ..runner.weighing import worths_in
from ..stats.tally import Totals
from ..storage.packing import pack, unpack
from ..storage.spill import SpillFile, Ticket
from ..study.practice import learners_of
from ..study.study import Study, at_players
from ..study.targets import Status
from .recommending import Recommendation, recommend

# Beyond this, a table has no columns for the counters of each card, item or space.
MOST_POINTS_IN_FULL = 10_000
_NO_FIGURE = (math.nan,) * 3
_ENDS = ("", ".low", ".high")


@dataclass(frozen=True)
class Origin:
    """What the points of one sweep have in common."""

    study: Study
    copies: Mapping[str, Path] = field(default_factory=dict)  # a result folder's own, of sheets that are swept
    asked: Sequence[str] = ()  # the cards whose worth was asked for by name
    spill: SpillFile = field(default_factory=SpillFile)


@dataclass(eq=False, slots=True)
class Point:
    """One design of a sweep. If it is invalid, it has an `error` and no result."""

    set: dict[str, Any]
    _origin: Origin = field(repr=False)
    error: str | None = None
    games: int = 0
    status: Status | None = None  # of its targets, taken together
    room: float = field(default=0, repr=False)  # the least of its verdicts'
    statuses: tuple[tuple[str, Status], ...] = field(default=(), repr=False)  # of each target, by its metric
    shortfalls: tuple[float, ...] = field(default=(), repr=False)  # of those targets
    about_loops: str = field(default="", repr=False)  # why games were stopped, if that is known
    # Totals and figures are set aside, so that 100,000 points fit in memory.
    _totals: Ticket | None = field(default=None, repr=False)
    _figures: Ticket | None = field(default=None, repr=False)
    _metrics: tuple[str, ...] = field(default=(), repr=False)
    weighed: Sequence[str] = field(default=(), repr=False)  # the cards whose worth was measured
    untested: Sequence[str] = field(default=(), repr=False)  # by name, those of them that the bots pass over
    _yardstick: tuple[Sequence[str], Sequence[Ticket]] = field(default=((), ()), repr=False)
    _barred: Sequence[Ticket] = field(default=(), repr=False)  # the totals of the games that measured them

    @property
    def study(self) -> Study:
        base, players = self._origin.study, self.set.get("players")
        if type(players) is int and base.game.players[0] <= players <= base.game.players[1]:
            base = at_players(base, players)
        return for_a_point(base, {key: self._copied(v) if key.endswith(".file") else v for key, v in self.set.items()})

    @property
    def result(self) -> Result | None:
        totals = self.totals
        return self._result(self.study, totals) if totals else None

    def _result(self, study: Study, totals: Totals) -> Result:
        result = Result(study, totals.tallies[0])
        barred = [unpack(self._origin.spill.get(*ticket)) for ticket in self._barred]
        result.worths, result.asked = worths_in(study, self.weighed, barred), self._origin.asked
        return result

    @property
    def totals(self) -> Totals | None:
        return unpack(self._origin.spill.get(*self._totals)) if self._totals else None

    @property
    def key(self) -> str:
        """Its name in a result folder."""
        return json.dumps(self.set, sort_keys=True)

    def keep(self, study: Study, totals: Totals) -> Result:
        """Take in what was played. `study` is this point's own, which the caller has at hand."""
        result = self._result(study, totals)
        self._metrics = _shared(tuple(result.metrics))
        figures = [(e.value, e.low, e.high) if (e := result[name]) else _NO_FIGURE for name in self._metrics]
        self._figures = self._origin.spill.put(np.array(figures, float).tobytes())
        self._totals = self._origin.spill.put(pack(totals))
        verdicts = result.verdicts
        statuses = {verdict.status for verdict in verdicts}
        self.status = "missed" if "missed" in statuses else "met" if statuses == {"met"} else "too close to call"
        self.statuses = _shared(tuple((verdict.metric, verdict.status) for verdict in verdicts))
        self.shortfalls = tuple(verdict.shortfall for verdict in verdicts)
        self.untested = untested(result.worths)
        self.games, self.room = result.games, min(verdict.room for verdict in verdicts)
        return result

    def keep_worths(self, study: Study, cards: Sequence[str], barred: Sequence[Totals]) -> None:
        totals = self.totals
        assert totals is not None
        self.weighed, self._barred = _shared(tuple(cards)), [self._origin.spill.put(pack(one)) for one in barred]
        self.keep(study, totals)

    def keep_yardstick(self, cards: Sequence[str], barred: Sequence[Totals]) -> None:
        self._yardstick = cards, [self._origin.spill.put(pack(one)) for one in barred]

    @property
    def yardstick(self) -> dict[str, Worth]:
        """At some points, the rough worths of typical cards, by which a swept one is called too strong."""
        cards, tickets = self._yardstick
        barred = [unpack(self._origin.spill.get(*ticket)) for ticket in tickets]
        return worths_in(self.study, cards, barred) if barred else {}

    def give_up(self, why: str) -> None:
        """Its games loop for ever too often to be worth playing."""
        self.forget(why)
        self.about_loops = why

    def forget(self, why: str) -> None:
        self.error, self.weighed, self.untested, self._barred = why, (), (), ()
        self.games, self.status, self.statuses, self._totals, self._figures = 0, None, (), None, None

    def _copied(self, paths: Any) -> Any:
        return list(map(self._copied, paths)) if isinstance(paths, list) else self._origin.copies.get(paths, paths)


@lru_cache(maxsize=256)
def _shared(things: tuple[Any, ...]) -> tuple[Any, ...]:
    """One copy for all the points that have the same."""
    return things


class Sweep:
    def __init__(self, study: Study, keys: Sequence[str], points: Sequence[Point], timing: Timing) -> None:
        self.study, self.keys, self.points, self.timing = study, list(keys), list(points), timing
        self._stored: Sweep | None = None

    def __repr__(self) -> str:
        return f"<Sweep of {', '.join(self.keys)}: {len(self.points):,} points>"

    @property
    def stored(self) -> "Sweep":
        """With a result folder: all the points in it, those of earlier commands too."""
        return self._stored or self

    @property
    def missed(self) -> bool:
        """Whether every point clearly misses a target."""
        return all(point.status == "missed" for point in self.points if point.games)

    @cached_property
    def standings(self) -> dict[str, Counter[Status]]:
        """For each metric with a target, at how many points it has each status."""
        found: dict[str, Counter[Status]] = {}
        for statuses, points in Counter(point.statuses for point in self.points).items():
            for metric, status in statuses:
                found.setdefault(metric, Counter())[status] += points
        return found

    @cached_property
    def by_sheet(self) -> list[Study]:
        """The study; or where the sweep chooses among sheets or texts, one of the studies that played each."""
        groups = [spec.group for spec in self.study.game.sheets.values()]
        choosing = tuple(f"{group}.{ending}" for group in groups for ending in ("file", "sheet", "columns."))
        keys = [
            key
            for key in self.keys
            if key.startswith(choosing) or key in ("words", "unreadable") or key.endswith(".text")
        ]
        if not keys:
            return [self.study]
        each = {repr([point.set[key] for key in keys]): point for point in self.points if point.games}
        return [point.study for point in each.values()]

    @property
    def notes(self) -> list[str]:
        study = self.study
        notes = list(dict.fromkeys(note for one in self.by_sheet for note in one.notes if note not in study.notes))
        if cells := [key for key in self.keys if key.split(".")[0] in study.tables and key not in study.values]:
            notes.append(f"The sweep overrides the sheet's own {', '.join(cells)}.")
        if "players" not in self.keys and study.targets.counts(study.players) != [study.players]:
            notes.append(f"Targets are judged at {study.players} players alone. Vary players to judge other counts.")
        last = next((point.study for point in reversed(self.points) if point.games), study)
        if learners_of(last) and learners_adapt(study, self.keys):
            notes.append(
                "Each design's learners start from the study's own, and practise that design for an equal, short "
                f"time. {about_trainings(last)} They may miss a card that has become good, so confirm your choice "
                "with `compare`, which trains them afresh."
            )
        elif learners_of(last):
            notes.append(f"Each design's learners are trained afresh on it. {about_trainings(last)}")
        return notes

    @property
    def stalled(self) -> int:
        """At how many points over 1% of the games are unfinished."""
        return int((self.table["unfinished"] > MANY_UNFINISHED).sum())

    @property
    def warnings(self) -> list[str]:
        warnings, points = [], len(self.points)
        if invalid := sum(bool(point.error) for point in self.points):
            warnings.append(f"{invalid:,} of {points:,} designs are invalid, and were not played.")
        if self.stalled:
            warnings.append(f"At {self.stalled:,} of {points:,} designs, over 1% of games are unfinished.")
        if unused := Counter(name for point in self.points for name in point.untested):
            said = ", ".join(f"{name} in {count:,}" for name, count in unused.items())
            warnings.append(
                f"There is no telling the worth of what these bots hardly use: {said} of {points:,} designs."
            )
        if looping := [point for point in self.points if point.about_loops]:
            where = ", ".join(f"{key} = {show(value)}" for key, value in looping[0].set.items())
            others = f" Games are stopped at {len(looping) - 1:,} more of the designs." if looping[1:] else ""
            warnings.append(f"At {where}: {looping[0].about_loops}{others}")
        return warnings

    @cached_property
    def weighed(self) -> list[str]:
        """The cards whose worth was measured in every design that was played."""
        first, *rest = {point.weighed for point in self.points if point.games} or [()]
        return [card for card in first if all(card in others for others in rest)]

    @cached_property
    def recommendation(self) -> Recommendation | None:
        """The smallest change that will do, or else the nearest design. None if only bots or seeds are swept."""
        return recommend(self)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a point: its keys, `games`, `targets`, `error`, and each metric with `.low` and `.high`.

        A key that has a metric's name, or one of those three, is in the column `set.<key>`.
        """

        metrics = self._tabled_metrics()
        places = {name: index for index, name in enumerate(metrics)}

        @lru_cache(maxsize=256)
        def moves(names: tuple[str, ...]) -> tuple[Any, Any]:
            kept = [index for index, name in enumerate(names) if name in places]
            return np.array(kept), np.array([places[names[index]] for index in kept])

        cells = np.full((len(self.points), len(metrics), 3), np.nan)
        for row, point in zip(cells, self.points, strict=True):
            if point._figures:
                source, target = moves(point._metrics)
                row[target] = np.frombuffer(point._origin.spill.get(*point._figures)).reshape(-1, 3)[source]
        head = {self.columns[key]: _one_type([point.set[key] for point in self.points]) for key in self.keys}
        head["games"] = [point.games for point in self.points]
        head["targets"] = [point.status for point in self.points]
        head["error"] = [point.error for point in self.points]
        names = [name + end for name in metrics for end in _ENDS]
        frame = pd.DataFrame(cells.reshape(len(cells), -1), columns=names, copy=False)
        for place, (name, column) in enumerate(head.items()):
            frame.insert(place, name, column)
        return frame

    @cached_property
    def columns(self) -> dict[str, str]:
        """Each key's column in the table."""
        taken = {"games", "targets", "error", *(name + end for name in self._tabled_metrics() for end in _ENDS)}
        return {key: f"set.{key}" if key in taken else key for key in self.keys}

    def _tabled_metrics(self) -> list[str]:
        lists = {id(point._metrics): point._metrics for point in self.points}
        metrics = list(dict.fromkeys(name for names in lists.values() for name in names))
        if len(self.points) <= MOST_POINTS_IN_FULL:
            return metrics
        wanted = self.standings
        return [
            name for name in metrics if name in wanted or not (name.startswith("counters.") and name.count(".") > 1)
        ]

    def to_json(self) -> dict[str, Any]:
        """Invalid points are listed apart, so that every entry of `points` has figures."""
        return dict(json.loads("".join(self.json_pieces())))

    def json_pieces(self, **more: Any) -> Iterator[str]:
        """The text of `to_json`, with `more` fields, a point at a time: the whole may not fit in memory."""
        yield '{"points": ['
        played = ({"set": point.set, **result.to_json()} for point in self.points if (result := point.result))
        for index, fields in enumerate(played):
            yield (", " if index else "") + json.dumps(fields, allow_nan=False)
        invalid = [{"set": point.set, "error": point.error} for point in self.points if point.error]
        advice = self.recommendation and self.recommendation.to_json()
        rest = {"invalid": invalid, "recommendation": advice, "timing": asdict(self.timing)}
        yield "], " + json.dumps(rest | more, allow_nan=False)[1:]


def _one_type(values: list[Any]) -> list[Any]:
    """Parquet wants one type a column, so a mix of words, numbers and lists becomes text."""
    kinds = set(map(type, values))
    if kinds <= {int, float} or kinds in ({bool}, {str}):
        return values
    return [value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) for value in values]
