"""The figures of what a game is like to play, from games that are followed and replayed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...sim.engine.loop import watching as line
from ..results.result import Result
from ..runner.runner import Runner
from ..stats.estimates import Estimate
from ..stats.experience import mean_of, median_of, product, share_of
from .courses import Courses, Standings, choices_in, longest_wait, time_out, worst_setback
from .replaying import MOST_OPTIONS, REPLAYS, REPLAYS_FOR_HOPE, Replayer
from .unseen import Unseen, uncounted, unreached
from .watcher import Lines, Watcher, WatchFailed

NOVICES_SLIPS = 1 / 4
# The parts of all the work, which is counted in games.
_FOLLOWED, _WITH_SLIPS, _AT_RANDOM, _CHOICES, _HOPE, _KINGMAKERS = 0.04, 0.14, 0.03, 0.3, 0.18, 0.17
_WORK_FOR_A_KINGMAKER = 20
_FEWEST = 10  # games or moments, that a figure is made from
_PATIENCE = 2  # a game with slips is stopped at so many times the longest that was followed


@dataclass
class Experience:
    """`figures` has those of `ASPECTS` that the game has, and that there were enough games for."""

    headline: Result
    figures: dict[str, Estimate] = field(default_factory=dict)
    samples: dict[str, int] = field(default_factory=dict)  # the games or moments behind each
    setback: Estimate | None = None  # the typical worst, by the game's own counter or else in score
    unseen: list[Unseen] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, name: str, figure: Estimate, samples: int) -> None:
        self.figures[name], self.samples[name] = figure, samples

    def to_json(self) -> dict[str, Any]:
        figures = {name: one.to_json() | {"samples": self.samples[name]} for name, one in self.figures.items()}
        return {"figures": figures, "unseen": list(map(vars, self.unseen)), "notes": self.notes}


def measure_experience(runner: Runner, headline: Result, work: float) -> Experience:
    found = _watched(runner, headline, lambda found, watcher: _measure(found, watcher, work))
    if headline.study.game.rulebook and headline.value("unfinished") <= 0.5:
        found.unseen = unreached(runner.simulator(headline.study), runner.mode())
    return found


def follow_games(runner: Runner, headline: Result, games: int) -> Experience:
    """Only the figures that take no replays: waits, setbacks and time out of the game."""
    return _watched(runner, headline, lambda found, watcher: _follow(found, watcher, games))


def _watched(runner: Runner, headline: Result, measure: Callable[[Experience, Watcher], object]) -> Experience:
    found = Experience(headline)
    if headline.value("unfinished") > 0.5:
        found.notes.append("Most games do not finish, so what they are like to play is not measured.")
        return found
    watcher = Watcher(runner.simulator(headline.study), runner.mode())
    try:
        watcher.run(lambda: measure(found, watcher))
    except WatchFailed as error:
        found.notes.append(
            f"Some figures are missing: the game failed when it was redealt, or a bot's choice was changed ({error}). "
            "`tabletune check` may find the line."
        )
    return found


def _follow(found: Experience, watcher: Watcher, games: int) -> Courses:
    """Empty if too few of them end."""
    study, numbers = found.headline.study, range(min(found.headline.games, max(2 * _FEWEST, games)))
    courses, setbacks, counter = {}, [], watcher.columns.counters.get(study.game.setback)
    for game in numbers:
        if course := watcher.follow(game):
            courses[game] = course
            setbacks += [watcher.sums[counter.column]] if counter else []
    if len(courses) < _FEWEST:
        found.notes.append("Too few games were followed to their end to say what they are like to play.")
        return {}
    _add_courses(found, courses, Standings.of(study.game, courses))
    found.setback = median_of(setbacks) if setbacks else found.setback
    return courses


def _measure(found: Experience, watcher: Watcher, work: float) -> None:
    study, courses = found.headline.study, _follow(found, watcher, round(work * _FOLLOWED))
    if not courses:
        return
    watcher.stop_games_after(_PATIENCE * max(int(course[line.ROUND][-1]) for course in courses.values()) + _FEWEST)
    if not study.game.rulebook:
        games = len(watcher.with_slips(max(_FEWEST, round(work * _AT_RANDOM)), 1, one_seat=False))
        found.unseen = list(uncounted(found.headline, watcher.columns, watcher.sums, games))
    if found.figures["choices"].value and set(study.values["bots"]) != {"random"}:
        _add_skill(found, watcher, round(work * _WITH_SLIPS))
    together, standings = found.headline.sides == "together", Standings.of(study.game, courses)
    _add_replays(found, Replayer(watcher, courses, standings, together, study.seed), courses, work)


def _add_courses(found: Experience, courses: Courses, standings: Standings | None) -> None:
    study, games = found.headline.study, len(courses)
    choices = [len(choices_in(course)) / study.players for course in courses.values()]
    found.add("choices", mean_of(choices), games)
    if any(choices) and study.players > 1:
        waits = [longest_wait(course) for course in courses.values()]
        for unit in ("rounds", "minutes", "choices") if study.game.timed else ("rounds", "choices"):
            found.add(f"longest_wait.{unit}", median_of([getattr(wait, unit) for wait in waits]), games)
    shares, minutes = zip(*map(time_out, courses.values()), strict=True)
    if any(shares):
        found.add("time_out", share_of(shares), games)
        if study.game.timed:
            found.add("time_out.minutes", mean_of(minutes), games)
    # A game in words is seen only where it has a choice.
    if standings and (any(choices) or not study.game.rulebook):
        setback = median_of([worst_setback(course, standings) for course in courses.values()])
        found.add("worst_setback", setback, games)
        if standings.column == line.SCORE:
            found.setback = product(setback, Estimate(*[abs(standings.whole)] * 3))


def _wins(ends: Lines, sides: str) -> list[float]:
    """Of the seat that slips."""
    won = ends.won[np.arange(len(ends)), ends[line.SEAT]]
    return list(won / (np.maximum(ends.won.sum(axis=1), 1) if sides == "rivals" else 1))


def _add_skill(found: Experience, watcher: Watcher, games: int) -> None:
    """A table that wins as one is all novices, or none."""
    headline, sides = found.headline, found.headline.sides
    usual = float(np.mean([share.value for share in headline.wins]))
    if games < _FEWEST or not usual:
        return
    ends = (float(np.mean([getattr(share, end) for share in headline.wins])) for end in ("low", "high"))
    usual_wins = Estimate(usual, *ends)
    at_random = share_of(_wins(watcher.with_slips(games, 1, sides != "together"), sides))
    # Among rivals, what one seat gains another loses, so their mean is known far better than any one.
    least, most = (
        (usual, usual) if sides == "rivals" and headline.study.players > 1 else (usual_wins.low, usual_wins.high)
    )
    found.add(
        "skill", Estimate(1 - at_random.value / usual, 1 - at_random.high / least, 1 - at_random.low / most), games
    )
    novices = watcher.with_slips(games, NOVICES_SLIPS, sides != "together")
    erring = [won for won, slips in zip(_wins(novices, sides), novices[line.SLIPS], strict=True) if slips]
    if len(erring) >= _FEWEST:
        found.add("novice_wins", share_of(erring), len(erring))
        found.add("usual_wins", usual_wins, headline.games)


def _add_replays(found: Experience, replayer: Replayer, courses: Courses, work: float) -> None:
    """A replay is half a game, on average."""
    study = found.headline.study
    options = np.concatenate([course[line.OPTIONS][choices_in(course)] for course in courses.values()])
    turns = [len(choices_in(course)) / course[line.TURN][-1] for course in courses.values()]
    real, samples = Estimate(1, 0, 1), len(courses)  # with too few choices to draw from, any may be real
    if len(options):
        samples = round(work * _CHOICES / (REPLAYS * np.minimum(options, MOST_OPTIONS).mean() / 2))
        real = share_of(list(replayer.real_choices(samples))) if samples >= _FEWEST else real
    if samples >= _FEWEST:
        found.add("real_decisions", product(real, found.figures["choices"]), samples)
        found.add("real_decisions_a_turn", product(real, mean_of(turns)), samples)
    moments = round(work * _HOPE / (REPLAYS_FOR_HOPE / 2))
    if moments >= _FEWEST and (shares := list(replayer.hopeless(moments))):
        found.add("without_hope", share_of(shares), moments)
    games = round(work * _KINGMAKERS / _WORK_FOR_A_KINGMAKER)
    may_be_picked = study.players > 2 and found.headline.sides == "rivals" and len(options) > 0
    if may_be_picked and games >= _FEWEST and len(picked := list(replayer.kingmakers(games))) >= _FEWEST:
        found.add("kingmaking", share_of(picked), len(picked))
