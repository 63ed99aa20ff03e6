"""`sweep`: the figures of many designs."""

import hashlib
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Unpack

from ...sim.engine.schema.errors import GameError, InputError
from ..inputs.files import read_bytes
from ..inputs.toml import flatten, with_full_paths
from ..results.result import Timing, about_loops
from ..results.strength import yardstick_cards
from ..runner.loading import StudyLike, prepared
from ..runner.loops import causes
from ..runner.precision import check_precision, checkpoints, is_precise
from ..runner.progress import duration
from ..runner.request import Request
from ..runner.resuming import runner_and_folder
from ..runner.runner import Options, Runner
from ..runner.weighing import LABEL, designs_for, requests_for, stored_totals, totals_of, unless_bars_break_the_rules
from ..stats.tally import Totals
from ..storage.folder import Folder
from ..storage.ledger import Ledger
from ..storage.manifest import NOTHING_STORED, checksum, swept_copies
from ..storage.version import simulator_version
from ..storage.writing import default_folder
from ..study.axes import Axis, grid, read_axes, sobol
from ..study.probe import asked_cards, cards_in_keys, cards_to_weigh, worth_asking
from ..study.study import Study
from .points import Origin, Point, Sweep
from .recommending import yardstick_points

_LONG_SECONDS = 10
_MOST_POINTS_UNASKED = 200  # a larger sweep measures a card's worth only if it is asked to
_WEIGHED_AT_ONCE = 20
_FEWEST_FOR_A_YARDSTICK, _MOST_FOR_A_YARDSTICK = 2000, 20_000
_NOT_YET = "Not played yet. The same command resumes the sweep."
_PILOTS, _PILOT_SECONDS = 6, 0.004


def sweep(
    study: StudyLike,
    vary: Mapping[str, Any] | None = None,
    *,
    sample: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    worth: str | Sequence[str] | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    **options: Unpack[Options],
) -> Sweep:
    """Play each combination of the values in `vary`, or in the study's `[sweep]`, or a Sobol `sample` of them.

    Values are lists, or text such as "1..8". `games` and `precision` are for each point.
    `worth` names cards whose worth to measure, or "*" for all. By default it is those swept, if one or two are.
    """
    study = prepared(study, games, seed)
    check_precision(precision)
    axes = _axes(study, vary, fine=sample is not None)
    origin = Origin(study, asked=asked_cards([study], worth or ()))
    keys = [axis.key for axis in axes]
    points = [Point(one, origin) for one in (grid(axes) if sample is None else sobol(axes, sample, study.seed))]
    _require_a_valid_point(points, any(_request(point, study.games) for point in points))
    swept = cards_in_keys(study, keys) if len(points) <= _MOST_POINTS_UNASKED else []
    asked = worth_asking(study, swept) if worth is None else origin.asked

    sheets = _swept_sheets(study, axes) | _files_that_points_read(study, points)
    studies = {"study": study}
    with runner_and_folder(out, "sweep", studies, sorted(keys), overwrite, options, sheets) as (runner, folder):
        if options.get("progress"):
            # A share's interval is at its widest at one half, where it takes about this many games.
            most = study.games if precision is None else min(study.games if games else 10**12, int(precision**-2))
            _say_how_long(runner, points, most, 1 + designs_for(cards_to_weigh(study, asked)), precision is not None)
        pending: Sequence[Point] = points
        for goal in checkpoints(study.games, precision, None if games is None else study.games):
            if folder:
                folder.record([{"key": point.key, "set": point.set, "games": goal} for point in pending])
            pending = _play(runner, pending, goal, precision)
            if not pending:
                break
        else:
            runner.progress.say(f"{len(pending):,} designs stopped at --games {goal}, before reaching --precision.")
        _require_a_valid_point(points, any(point.games for point in points))
        if asked or study.targets.has_worths:
            cards = {point: cards_to_weigh(point.study, asked) for point in points if point.games}
            with unless_bars_break_the_rules(runner, bool(worth) or study.targets.has_worths):
                _weigh(runner, cards, origin.asked, folder)
                _weigh_typical_cards(runner, yardstick_points(study, keys, points), folder)
        done = Sweep(study, keys, points, runner.timing)
        if folder:
            stored = stored_sweep(study, folder.path, folder.manifest, folder.ledger, points)
            done._stored = None if stored.points == points else stored
            folder.write_frame("results", done.stored.table)
    return done


def _require_a_valid_point(points: Sequence[Point], found: bool) -> None:
    if not found:
        raise InputError("No design of the sweep is valid.", *list(dict.fromkeys(str(p.error) for p in points))[:10])


def _axes(study: Study, vary: Mapping[str, Any] | None, fine: bool) -> list[Axis]:
    asked = flatten(vary, "--vary") if vary else study.section("sweep")
    if not asked:
        raise InputError("There is nothing to sweep. Add --vary KEY=VALUES, or a [sweep] table to the study.")
    return read_axes(study, asked, "--vary" if vary else "[sweep]", fine=fine)


def _swept_sheets(study: Study, axes: Sequence[Axis]) -> dict[str, bytes]:
    """The contents of each sheet that a sweep names among its values, as its points will read them."""
    sheets, cached = {}, study.sheet_cache.bytes
    for axis in (axis for axis in axes if axis.key.endswith(".file")):
        for name in (name for value in axis.values for name in (value if isinstance(value, list) else [value])):
            # A point whose sheet is missing says so itself.
            with suppress(InputError):
                path = Path(str(with_full_paths({axis.key: name}, Path())[axis.key]))
                cached[path] = sheets[str(name)] = cached.get(path) or read_bytes(path, axis.key)
    return sheets


def _files_that_points_read(study: Study, points: Sequence[Point]) -> dict[str, bytes]:
    """A designer's `prepare` may read another file for each point. An edit to any makes it another sweep."""
    if not study.source.prepared_digest(study.inputs):
        return {}
    for point in points:
        _request(point, 0)
    return {f"prepare's {name}": data for name, data in study.source.files.items() if name != study.source.name}


def default_sweep_folder(study: Study, vary: Mapping[str, Any], seed: int | None) -> Path:
    """A folder of its own for each study and set of keys, so that the same command resumes and no other collides."""
    axes = _axes(study, vary, fine=True)
    sheets = sorted((name, checksum(data)) for name, data in _swept_sheets(study, axes).items())
    rules = [study.source.fingerprint, simulator_version()]
    work = [prepared(study, None, seed).identity, rules, sorted(axis.key for axis in axes), sheets]
    return default_folder([f"{study.name}.toml"], f"sweep-{hashlib.sha256(repr(work).encode()).hexdigest()[:8]}")


def _request(point: Point, games: int) -> Request | None:
    """None if the point is invalid, which its `error` then explains."""
    try:
        request = Request([point.study], games, point, name=point.key, totals=point.totals, if_endless="give up")
        request.simulators  # noqa: B018 - the game has its own say on whether the design is valid
    except GameError:
        raise
    except InputError as error:
        point.error = " ".join(error.problems)
        return None
    return request


def _play(runner: Runner, points: Sequence[Point], games: int, precision: float | None) -> list[Point]:
    """Bring each point to `games`, and return those that are not yet precise."""
    imprecise, unplayed = set(), []

    def keep(point: Point, request: Request) -> None:
        if request.refusal:
            point.give_up(request.refusal.text)
            return
        assert request.totals is not None
        result = point.keep(request.studies[0], request.totals)
        point.about_loops = about_loops(*causes(request.stops.get(0, ())))
        if precision is not None and not is_precise(result.as_trained.wins, precision):
            imprecise.add(point)

    # Stored points are taken here, one at a time: in the runner, thousands might wait in memory at once.
    for point in points:
        if runner.ledger and runner.ledger.games_stored(point.key, games) == games:
            stored = Request([point.study], games, totals=runner.ledger.best(point.key, games), if_endless="give up")
            runner.look_for_loops(stored, games * len(points))
            keep(point, stored)
        else:
            unplayed.append(point)

    if unplayed:
        requests = (request for point in unplayed if (request := _request(point, games)))
        for request in runner.play(requests, games * len(unplayed), f"Sweeping {len(unplayed):,} designs"):
            keep(request.tag, request)
    return [point for point in points if point in imprecise]


def _weigh(runner: Runner, cards: Mapping[Point, list[str]], named: Sequence[str], folder: Folder | None) -> None:
    """On as many games as each point had."""
    points = list(cards)
    if folder:
        folder.record(
            [{"key": p.key, "set": p.set, "games": p.games, "worth": cards[p], "named": named} for p in points]
        )
    for start in range(0, len(points), _WEIGHED_AT_ONCE):
        studies = {point: point.study for point in points[start : start + _WEIGHED_AT_ONCE]}
        requests = {p: requests_for(study, cards[p], p.games, p.key) for p, study in studies.items()}
        label = f"{LABEL}, from design {start + 1:,} of {len(points):,}"
        runner.all([request for its in requests.values() for request in its], label)
        for point, study in studies.items():
            point.keep_worths(study, cards[point], totals_of(requests[point]))


def _weigh_typical_cards(runner: Runner, points: Sequence[Point], folder: Folder | None) -> None:
    """Only their median counts, so fewer games will do."""
    for point in points:
        study, games = (
            point.study,
            min(point.games, max(point.games // 3, _FEWEST_FOR_A_YARDSTICK), _MOST_FOR_A_YARDSTICK),
        )
        cards = yardstick_cards(study)
        if folder:
            (listed,) = (design for design in folder.manifest["designs"] if design["key"] == point.key)
            folder.record([listed | {"yardstick": {"cards": cards, "games": games}}])
        requests = requests_for(study, cards, games, f"{point.key} yardstick")
        point.keep_yardstick(cards, totals_of(runner.all(requests, "Weighing the other cards")))


def _say_how_long(runner: Runner, points: Sequence[Point], games: int, designs: int, at_most: bool) -> None:
    """Time a few games at points all over the sweep. With worths to measure, each point plays several `designs`."""
    ledger = runner.ledger
    needs = {point: games - (ledger.games_stored(point.key, games) if ledger else 0) for point in points}
    unplayed = [point for point, needed in needs.items() if needed]
    # Stepping by the golden ratio keeps the pilots from falling into step with a grid.
    pilots = dict.fromkeys(unplayed[int(n * 0.618034 % 1 * len(unplayed))] for n in range(_PILOTS) if unplayed)
    runner.ledger, paces, setting_up = None, [], []
    for point in pilots:
        started = time.perf_counter()
        request = _request(point, 0)
        setting_up.append(time.perf_counter() - started)
        paces.append(_pace(runner, request, games) if request else 0)
    runner.ledger, left = ledger, designs * sum(needs.values())
    if not paces:
        return
    # Summing a point up costs about twice what setting it up does, and neither is shared between cores.
    seconds = sum(paces) / len(paces) * left / runner.workers + 3 * min(setting_up) * len(unplayed)
    if seconds > _LONG_SECONDS:
        size, takes = ("up to ", "at most") if at_most else ("", "about")
        runner.progress.say(
            f"{len(unplayed):,} designs and {size}{left:,} games to play: this should take {takes} {duration(seconds)}."
        )


def _pace(runner: Runner, request: Request, most: int) -> float:
    """Seconds a game, on one core."""
    while True:
        before, request.games = request.games, min(8 * request.games or 1, most)
        if runner.one(request, "Timing").refusal:
            return 0
        if (
            request.games == most
            or (before and request.seconds > _PILOT_SECONDS)
            or request.seconds > 25 * _PILOT_SECONDS
        ):
            return request.seconds / (request.games - before)


def stored_sweep(
    study: Study, folder: Path, manifest: dict[str, Any], ledger: Ledger, at_hand: Sequence[Point] = ()
) -> Sweep:
    """Every point in a result folder. Those `at_hand` are used as they are, unless the folder has more games."""
    named = {card for design in manifest["designs"] for card in design.get("named", ())}
    origin, known = Origin(study, swept_copies(folder, manifest), sorted(named)), {one.key: one for one in at_hand}
    points = []
    for design in manifest["designs"]:
        point = known.get(design["key"])
        if point is None or not (point.error or point.games >= design["games"]):
            point = Point(design["set"], origin)
            if totals := ledger.best(design["key"], design["games"]):
                _restore(point, totals, design, ledger)
            elif _request(point, 0):
                point.error = _NOT_YET
        points.append(point)
    if not any(point.games for point in points):
        raise InputError(NOTHING_STORED)
    return Sweep(study, list(points[0].set), points, Timing())


def _restore(point: Point, totals: Totals, design: Mapping[str, Any], ledger: Ledger) -> None:
    study, cards = point.study, design.get("worth", [])
    point.keep(study, totals)
    if barred := stored_totals(ledger, cards, totals.games, point.key):
        point.keep_worths(study, cards, barred)
    if typical := design.get("yardstick"):
        cards = typical["cards"]
        point.keep_yardstick(cards, stored_totals(ledger, cards, typical["games"], f"{point.key} yardstick"))
    # Without them, it would seem to meet targets that were never judged.
    if not set(cards_to_weigh(study)) <= set(point.weighed):
        point.forget("The worths that its targets name are not measured yet. Sweep these values again.")
