"""One way to win that beats all the others, as a fault to mend. Its cards are made dearer or weaker."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import comb

from ..experiments.ways import DOMINANT, Way, Ways, play_ways
from ..results.card_list import card_list_of
from ..results.result import Result
from ..stats.estimates import Estimate
from ..study.study import Study
from ..study.targets import Range, Verdict
from .bench import Bench
from .faults import FAR, Reading
from .levers import Lever, card_levers
from .target_faults import OffTarget

_GAMES = 12_000  # for each design in the search, over all its matches. To confirm one takes three times that.


@dataclass(frozen=True)
class OneWay(OffTarget):
    """Its figure is the lead of whichever way is then the best. The ways are those that the report found."""

    _played: dict[Result, Ways] = field(default_factory=dict)

    @property
    def way(self) -> Way:
        assert self.survey.ways
        return self.survey.ways.best

    @property
    def games(self) -> int:
        return _GAMES

    @property
    def probe_games(self) -> int:
        return _GAMES // 2

    def ways_in(self, result: Result) -> Ways | None:
        return self.survey.ways if result is self.survey.headline else self._played.get(result)

    def figure(self, result: Result, metric: str) -> Estimate | None:
        ways = self.ways_in(result)
        return ways.lead if ways else None

    def _is_at_most(self, goal: Verdict) -> bool:
        return True

    def levers(self) -> Iterator[list[Lever]]:
        card_list = card_list_of(self.survey.study)
        assert card_list
        prices = [f"{card_list.key(name)}.{card_list.spec.price}" for name in self.way]
        levers = [one for name in self.way for one in card_levers(self.survey.study, card_list, [name], copies=False)]
        # Each trial takes training, and a learner follows a price best.
        yield [lever for lever in levers if lever.keys[0] in prices and lever.values[0] > lever.now]
        yield [lever for lever in levers if lever.keys[0] not in prices]

    def read(self, bench: Bench, design: Study, games: int) -> Reading | None:
        result = bench.result_at(design, design.players, games // 10)
        return self.judge(result) if result and self._play(bench, result, games) else None

    def complete(self, bench: Bench, result: Result) -> bool:
        return self._play(bench, result, min(result.games, 3 * _GAMES))

    def _play(self, bench: Bench, result: Result, games: int) -> bool:
        assert self.survey.ways
        ways = list(self.survey.ways.bots)
        bench.spent += games
        if played := play_ways(bench.runner, result.study, ways, max(1, games // comb(len(ways), 2))):
            self._played[result] = played
        return played is not None

    def _excess(self, result: Result, goal: Verdict, wanted: Range) -> float:
        """It has gone too far if that way's cards are passed over, or if another way has taken its place."""
        ways, card_list = self.ways_in(result), card_list_of(result.study)
        if ways is None or card_list is None:
            return FAR
        uses = {name: used.value for name in self.way if (used := card_list.uses(result, name))}
        if any(times < card_list.ignored_below(self._today, name) for name, times in uses.items()):
            return -FAR
        over = max(0, ways.lead.value - wanted[1]) / DOMINANT
        return over if ways.best == self.way else -over

    def is_sure(self, result: Result) -> bool:
        ways = self.ways_in(result)
        return ways is not None and ways.lead.high <= DOMINANT
