"""The designs tried so far, and the budget of games that pays for them."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...sim.engine.schema.errors import GameError, InputError
from ..results.result import Result
from ..runner.request import Request
from ..runner.runner import Runner
from ..stats.tally import Totals
from ..study.study import Study, at_players
from .space import Point, Space

_WORD_EVERY = 10


class OutOfGames(Exception):
    """The budget cannot pay for what was asked."""


@dataclass(eq=False)
class Trial:
    """A design, by player count. If the game refuses it, it has an `error` instead."""

    point: Point
    size: float
    studies: dict[int, Study] = field(default_factory=dict)
    error: str = ""
    results: dict[int, Result] = field(default_factory=dict)
    totals: dict[int, Totals] = field(default_factory=dict)

    def games(self, players: int) -> int:
        return self.results[players].games if players in self.results else 0


class Trials:
    """Every design plays the same games, from game 0 on, so that luck is shared between them.

    Games read back from a ledger are charged like new ones. A resumed search then takes the same steps.
    """

    def __init__(self, runner: Runner, space: Space, counts: Sequence[int], budget: int) -> None:
        self.runner, self.space, self.counts, self.budget = runner, space, counts, budget
        self.spent, self.limit = 0, budget  # a stage may lower the limit, to keep games for later ones
        self.all: dict[Point, Trial] = {}
        self._fresh: dict[str, Totals | None] = {}
        self._seed = space.study.other_seed("tune: search")
        self._stage, self._last_word = "Measuring the design as it is", time.monotonic()

    def __getitem__(self, point: Point) -> Trial:
        if point not in self.all:
            trial = self.all[point] = Trial(point, self.space.size(point))
            try:
                study = self.space.study_at(point).set({"seed": self._seed})
                trial.studies = {count: at_players(study, count) for count in self.counts}
                for one in trial.studies.values():
                    one.simulator()
            except GameError:
                raise
            except InputError as error:
                trial.studies, trial.error = {}, " ".join(error.problems)
        return self.all[point]

    @property
    def played(self) -> list[Trial]:
        return [trial for trial in self.all.values() if trial.results]

    def play(self, points: Iterable[Point], games: int) -> list[Trial]:
        """Bring the valid ones of these designs up to `games` games at every player count."""
        trials = [trial for point in dict.fromkeys(points) if not (trial := self[point]).error]
        self.extend([(trial, count, games) for trial in trials for count in self.counts])
        return [trial for trial in trials if not trial.error]

    def extend(self, wanted: Iterable[tuple[Trial, int, int]]) -> None:
        """Play each design, at a player count, up to so many games. It is all of them or none."""
        short = [(trial, count, games) for trial, count, games in wanted if games > trial.games(count)]
        cost = sum(games - trial.games(count) for trial, count, games in short)
        if self.spent + cost > self.limit:
            raise OutOfGames
        requests = [self._request(trial, count, games) for trial, count, games in short]
        for request in (
            self.runner.play(iter(requests), sum(games for _, _, games in short), self._stage) if short else ()
        ):
            trial, count = request.tag
            if request.refusal and not trial.error:
                trial.error, trial.totals, trial.results = request.refusal.text, {}, {}
            if request.totals and not trial.error:
                trial.totals[count], (trial.results[count],) = request.totals, request.results()
        self.spent += cost
        if time.monotonic() - self._last_word > _WORD_EVERY:
            self.announce(self._stage)

    def _request(self, trial: Trial, count: int, games: int) -> Request:
        request = Request([trial.studies[count]], games, (trial, count), totals=trial.totals.get(count))
        # A design that got through its first games is left to its targets, since the search has built on it.
        if trial.point != self.space.start:
            request.if_endless = "play on" if trial.results else "give up"
        return request

    def announce(self, stage: str) -> None:
        self._stage, self._last_word = stage, time.monotonic()
        self.runner.progress.say(
            f"{stage}: {len(self.played):,} tried, {self.spent:,} of at most {self.budget:,} games"
        )

    def afresh(self, study: Study, games: int) -> Result:
        """A design at every player count, on games that the search never saw."""
        requests = [Request([at_players(self.with_fresh_seed(study), count)], games) for count in self.counts]
        for request in requests:
            request.totals, request.if_endless = self._fresh.get(request.key), "play on"
            request.games = max(games, request.done)
            self.spent += request.games - request.done
        results = [request.results(self.runner.timing)[0] for request in self.runner.all(requests, self._stage)]
        self._fresh |= {request.key: request.totals for request in requests}
        by_count = dict(zip(self.counts, results, strict=True))
        headline = by_count.pop(study.players if study.players in by_count else self.counts[0])
        headline.other_counts = by_count
        return headline

    def with_fresh_seed(self, study: Study) -> Study:
        return study.set({"seed": self.space.study.other_seed("tune: check")})
