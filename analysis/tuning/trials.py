"""The designs tried so far, and the budget of games that pays for them."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...sim.engine.schema.errors import GameError, InputError
from ..results.result import Result
from ..runner.request import Request
from ..runner.retraining import retrained
from ..runner.runner import Runner
from ..runner.weighing import designs_for, requests_for, totals_of, worths_in
from ..stats.tally import Totals
from ..study.practice import adapted, learners_of
from ..study.probe import cards_to_weigh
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


def load_of(study: Study) -> int:
    """How many games one of a design takes, with those that measure the worths in its targets."""
    counts = study.targets.counts(study.players) if study.targets.has_worths else []
    return 1 + max((designs_for(cards_to_weigh(at_players(study, count))) for count in counts), default=0)


class Trials:
    """Every design plays the same games, from game 0 on, so that luck is shared between them.

    Games read back from a ledger are charged like new ones. A resumed search then takes the same steps.
    Trials `of_designs`, unlike those of bots, have learners that adapt to each, and measure the worths that have
    targets. Each game that is charged here then stands for `load` of them.
    """

    def __init__(
        self, runner: Runner, space: Space, counts: Sequence[int], budget: int, of_designs: bool = False
    ) -> None:
        self.runner, self.space, self.counts, self.budget = runner, space, counts, budget
        self.spent, self.limit = 0, budget  # a stage may lower the limit, to keep games for later ones
        self.kept = 0  # of the games beyond the limit, those that the final checks must leave for weighing cards
        self._of_designs, self.load = of_designs, load_of(space.study) if of_designs else 1
        self._barred: dict[str, Totals | None] = {}
        self.all: dict[Point, Trial] = {}
        self._fresh: dict[str, Totals | None] = {}
        self._seed = space.study.other_seed("tune: search")
        self._stage, self._last_word = "Measuring the design as it is", time.monotonic()

    def __getitem__(self, point: Point) -> Trial:
        if point not in self.all:
            trial = self.all[point] = Trial(point, self.space.size(point))
            try:
                study = self.space.study_at(point)
                if self._of_designs and learners_of(study):
                    study = adapted(self.space.study, self.space.settings(point))
                study = study.set({"seed": self._seed})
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
        self._weigh([trial.results[count] for trial, count, _ in short if not trial.error])
        self.spent += cost
        if time.monotonic() - self._last_word > _WORD_EVERY:
            self.announce(self._stage)

    def _weigh(self, results: Sequence[Result]) -> None:
        cards = [cards_to_weigh(result.study) if self._of_designs else [] for result in results]
        requests = [requests_for(result.study, its, result.games) for result, its in zip(results, cards, strict=True)]
        if every := [request for its in requests for request in its]:
            for request in every:
                request.totals = self._barred.get(request.key)
                request.games = max(request.games, request.done)
            self._barred |= {request.key: request.totals for request in self.runner.all(every, self._stage)}
            for result, its, played in zip(results, cards, requests, strict=True):
                result.worths = worths_in(result.study, its, totals_of(played))

    def _request(self, trial: Trial, count: int, games: int) -> Request:
        request = Request([trial.studies[count]], games, (trial, count), totals=trial.totals.get(count))
        # A design that got through its first games is left to its targets, since the search has built on it.
        if trial.point != self.space.start:
            request.if_endless = "play on" if trial.results else "give up"
        return request

    def announce(self, stage: str) -> None:
        self._stage, self._last_word = stage, time.monotonic()
        spent, most = self.load * self.spent, self.load * self.budget
        self.runner.progress.say(f"{stage}: {len(self.played):,} tried, {spent:,} of at most {most:,} games")

    def afresh(self, study: Study, games: int) -> Result:
        """A design at every player count, on games that the search never saw, and with learners trained on it alone."""
        requests = [
            Request([at_players(self.with_fresh_seed(retrained(study)), count)], games) for count in self.counts
        ]
        for request in requests:
            request.totals, request.if_endless = self._fresh.get(request.key), "play on"
            request.games = max(games, request.done)
            self.spent += request.games - request.done
        results = [request.results(self.runner.timing)[0] for request in self.runner.all(requests, self._stage)]
        self._fresh |= {request.key: request.totals for request in requests}
        self._weigh(results)
        by_count = dict(zip(self.counts, results, strict=True))
        headline = by_count.pop(study.players if study.players in by_count else self.counts[0])
        headline.other_counts = by_count
        return headline

    def with_fresh_seed(self, study: Study) -> Study:
        return study.set({"seed": self.space.study.other_seed("tune: check")})
