"""The distinct ways to win. Each is a learner that may use one way's cards, and is barred from those of the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from ...sim.engine.rules.bars import MAX_BARS, rows_in
from ...sim.engine.schema.errors import InputError
from ..commands.tournament import Tournament, play_matches
from ..results.card_list import CardList
from ..runner.runner import Runner
from ..stats.estimates import Estimate
from ..stats.metrics import card_sheet
from ..study.study import Study
from .budget import Budget
from .combinations import Absence, dependents, key_cards, overshadowed, pairs
from .items import Item

_MOST_WAYS = 4
DOMINANT = 0.1  # a lead in win share over each other way
Way = tuple[str, ...]  # its cards. One with none does without them all.


@dataclass(frozen=True)
class Ways:
    bots: dict[Way, str]  # the best first
    matches: Tournament

    def share(self, way: Way, other: Way) -> Estimate:
        return self.matches.matrix[self.bots[way]][self.bots[other]]

    def margin(self, way: Way, other: Way) -> float:
        return self.share(way, other).value - self.share(other, way).value if way != other else 0.0

    def beats(self, way: Way, other: Way) -> bool:
        """Surely, and by enough to matter."""
        ours, theirs = self.share(way, other), self.share(other, way)
        return ours.low > theirs.high and self.matches.beats(self.bots[way], self.bots[other])

    def closest_to(self, way: Way) -> Way:
        return min((other for other in self.bots if other != way), key=lambda other: self.margin(way, other))

    @property
    def best(self) -> Way:
        return max(self.bots, key=lambda way: self.margin(way, self.closest_to(way)))

    @property
    def lead(self) -> Estimate:
        """Of the best over the closest. Where they beat each other in a ring, it is 0."""
        ours, theirs = self.share(self.best, other := self.closest_to(self.best)), self.share(other, self.best)
        ends = ours.value - theirs.value, ours.low - theirs.high, ours.high - theirs.low
        return Estimate(*(max(end, 0) for end in ends))

    @property
    def mix(self) -> dict[Way, float]:
        """How often to take each, so that no one way beats that. Ways that are level share evenly."""
        ways = list(self.bots)
        told = [[a != b and (self.beats(a, b) or self.beats(b, a)) for b in ways] for a in ways]
        margins = np.array([[self.margin(a, b) for b in ways] for a in ways]) * told
        return dict(zip(ways, equilibrium(margins).tolist(), strict=True))


def equilibrium(margins: np.ndarray) -> np.ndarray:
    """Of a symmetric game in which a row gains so much on a column. Of several, the one whose largest part is least."""
    from scipy.optimize import linprog

    count = len(margins)
    limits = np.block([[margins, np.zeros((count, 1))], [np.eye(count), -np.ones((count, 1))]])
    solved = linprog([0] * count + [1], limits, np.zeros(2 * count), [[1] * count + [0]], [1])
    return np.asarray(solved.x)[:count].clip(0)


def _candidates(items: Sequence[Item], absences: Mapping[str, Absence]) -> list[Way]:
    """A pair is one way. A card that only answers or serves another is none."""
    together = pairs(items, absences)
    serving = {name for name, _ in dependents(items, absences)} - {name for pair in together for name in pair}
    ways: list[Way] = []
    for name in (*key_cards(items), *overshadowed(items, absences)):
        way = next((pair for pair in together if name in pair), (name,))
        taken = {card for other in ways for card in other}
        if name not in serving and not taken & set(way) and len(taken) + len(way) <= MAX_BARS:
            ways.append(way)
    return ways[:_MOST_WAYS]


def measure_ways(
    runner: Runner,
    study: Study,
    card_list: CardList,
    items: Sequence[Item],
    absences: Mapping[str, Absence],
    budget: Budget,
) -> Ways | None:
    ways = _candidates(items, absences)
    if not ways or not card_list.is_chosen:
        return None
    return play_ways(runner, study, [*ways, ()], budget.games("ways", comb(len(ways) + 1, 2)))


def play_ways(runner: Runner, study: Study, ways: Sequence[Way], games: int) -> Ways | None:
    """So many games between each two."""
    bots, settings = {way: f"(way_{number})" for number, way in enumerate(ways)}, dict[str, object]()
    rows = study.tables[card_sheet(study.game) or ""][0].rows
    own = [rows[row]["name"] for row in rows_in(study.lineup[0].barred)]
    for way, bot in bots.items():
        settings[f"bot.{bot}.base"] = study.values["bots"][0]
        settings[f"bot.{bot}.without"] = [*own, *(card for other in ways if other != way for card in other)]
    try:
        matches = play_matches(runner, study.set(settings), list(bots.values()), games)
    except InputError:  # so many bars leave a player with no move
        return None
    return Ways(dict(sorted(bots.items(), key=lambda pair: matches.bots.index(pair[1]))), matches)
