"""One course of training: batches of games against itself and its earlier selves, each followed by a step."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..learning.records import FOLLOWS, MAX_GAMES_AT_ONCE, NET, REWARD
from ..learning.weights import Network
from ..schema.views import view
from .barring import Bars
from .pupil import Pupil
from .rewards import Rewards
from .tables import TABLES, Outcomes, Room

SNAPSHOTS = 10
PUPIL, MAGNET, FIRST_SNAPSHOT = range(3)  # among the nets. The last is for a rival that is a learner too.
NETS = FIRST_SNAPSHOT + SNAPSHOTS + 1


@dataclass(frozen=True)
class _Syllabus:
    """Pairs are the values at the start and at the end."""

    steps: int  # where there are games enough
    rate: tuple[float, float]
    entropy: tuple[float, float]  # over a seat's decisions in a game. Where those are few, each counts for much.
    whims: tuple[float, float]  # the share of seats that have some, which reaches none before the end
    shaping: tuple[float, float]  # the part of the reward that is for the lead, and not the win. So does this.
    horizon: float = 0.05  # the part of a game, on average, after which a decision is judged by the position


_FROM_NOTHING = _Syllabus(4000, (0.003, 0.0001), (0.5, 0.05), (0.3, -0.3), (1, -1.5))
_ADAPTING = _Syllabus(1000, (0.002, 0.0001), (0.3, 0.05), (0.4, -0.4), (0.3, -0.45))
# Among three or more, a win is rarer and owes more to what others do to each other. The lead teaches more, and so
# does how the game went on.
_CROWD = 3
_IN_A_CROWD = {
    _FROM_NOTHING: replace(_FROM_NOTHING, rate=(0.006, 0.0001), shaping=(1, 0.2), horizon=0.2),
    _ADAPTING: replace(_ADAPTING, shaping=(0.4, 0.2), horizon=0.2),
}
# Where it may bluff: the entropy's weight and the least of that; the pull of the magnet; and how fast that follows.
_BLUFFING, _LEAST_FOR_BLUFFS, _PULL, _FOLLOWING = (0.3, -0.7), 0.02, 0.2, 0.03
_ENTROPY_IF_GUIDED = 0.01
# With fewer games, a guided learner that has a sampled decision to learn, such as where to hide, learns only that.
# The rest would take most of the time, and straying in them drowns what it is to learn.
_ENOUGH_FOR_ALL = 100_000
_BARS = 0.25  # the share of seats that are barred from a card
_LEAGUE = 3  # tables at which it meets an earlier self
_RIVALS_SHARPNESS = 2
_FEWEST_DECISIONS, _FEW_DECISIONS, _USUAL_LENGTH = 2, 4, 12
# After this part of the course it meets only itself, and its weights are averaged.
_SETTLING = 0.7


class Course:
    def __init__(self, room: Room, rewards: Rewards, seed: Sequence[int], start: Network | None = None) -> None:
        """With a `start`, it adapts what was learned on another design."""
        self._syllabus, self._bars = _ADAPTING if start else _FROM_NOTHING, Bars(room.tables[0].brief.cards)
        if room.tables[0].simulator.players >= _CROWD and not room.is_guided:
            self._syllabus = _IN_A_CROWD[self._syllabus]
        self._room, self._rewards = room, rewards
        self._net = view(room.nets[PUPIL], NET)
        self.pupil = Pupil(self._net, [*seed, 0], start)
        self._magnet = view(room.nets[MAGNET], NET)
        self._magnet.weights[:] = 0
        self._random = np.random.default_rng([*seed, 1])
        self.snapshots: list[Network] = []
        self.snapshot_games: list[int] = []  # how many it had played at each
        self._leads: list[float] = []  # of the pupil over each snapshot, lately
        self._decisions = 10.0  # of a seat in a game, lately
        self._is_brief = False

    @property
    def _follows(self) -> bool:
        return self._is_brief and self._room.is_guided and self._room.has_sampled

    @property
    def is_short(self) -> bool:
        """Whether a seat decides so seldom in a game that each choice may be a bluff."""
        return self._decisions < _FEW_DECISIONS and not self._follows

    @property
    def _may_bluff(self) -> bool:
        return self.is_short and self._room.is_self_play and self._room.tables[0].simulator.game.hides

    def take(self, games: int) -> Iterator[int]:
        """Yields the games played so far, which in the end are `games` to within a batch."""
        each = min(max(games // self._syllabus.steps // TABLES, 2), MAX_GAMES_AT_ONCE)
        steps, self._is_brief = max(games // (each * TABLES), 1), games < _ENOUGH_FOR_ALL
        for step in range(steps):
            done = step / steps
            if int(done * (SNAPSHOTS + 1)) > len(self.snapshots):
                self._take_snapshot(step * each * TABLES)
            rivals = self._lay_tables(step, done)
            self._take_stock(step, self._room.play(each), rivals)
            rate = _between(self._syllabus.rate, done)
            self.pupil.step([table.trace for table in self._room.tables], rate, done < 0.5)
            self.pupil.lead(self._magnet, _FOLLOWING if self._may_bluff else 1)
            if done >= _SETTLING:
                self.pupil.remember()
            yield (step + 1) * each * TABLES
        self.pupil.settle()

    def _take_snapshot(self, games: int) -> None:
        self.snapshots.append(replace(self.pupil.network(), trust=(self.trust, 0.0)))
        self.snapshots[-1].load_into(view(self._room.nets[FIRST_SNAPSHOT + len(self.snapshots) - 1], NET))
        self.snapshot_games.append(games)
        self._leads.append(0.0)

    @property
    def trust(self) -> float:
        """In a long game it must seldom overrule a guide, or no game is played well enough to learn from."""
        return FOLLOWS if self._follows else math.log(max(self._decisions / _USUAL_LENGTH, 1))

    def _entropy(self, done: float) -> float:
        weight = _between(self._syllabus.entropy, done)
        if self._may_bluff:
            weight = max(_between(_BLUFFING, done), _LEAST_FOR_BLUFFS)
        # It would only wear the advice away.
        if self._follows or (self._room.is_guided and self._decisions > 2 * _USUAL_LENGTH):
            weight = _ENTROPY_IF_GUIDED
        return weight / max(self._decisions, _FEWEST_DECISIONS)

    def _lay_tables(self, step: int, done: float) -> list[int]:
        """Returns the snapshot that it meets at each of the first tables."""
        room, syllabus, rivals = self._room, self._syllabus, []
        terms = self._rewards.terms() | {
            "entropy": self._entropy(done),
            "pull": _PULL * self._may_bluff,
            "shaping": max(_between(syllabus.shaping, done), 0.0),
            "whim_chance": _between(syllabus.whims, done),
            "bar_chance": _BARS,
            "bar_odds": self._bars.odds(),
            # A bluff is only right for a rival who may hold any card.
            "keeps_bars_apart": self.is_short,
            "foresight": 1 - 1 / (1 + syllabus.horizon * self._decisions),
        }
        if self.snapshots and self._rewards.has_rivals and room.is_self_play and done < _SETTLING:
            # It meets most often those against which it does worst.
            chances = np.exp(-4 * np.array(self._leads))
            rivals = self._random.choice(len(chances), _LEAGUE, p=chances / chances.sum()).tolist()
        self._net.trust[0] = self.trust
        for index, table in enumerate(room.tables):
            table.set(terms)
            table.seat(room.places, PUPIL, learns=True)
            if index < len(rivals):
                table.seat(room.sides(step + index)[1], FIRST_SNAPSHOT + rivals[index], _RIVALS_SHARPNESS)
        return rivals

    def _take_stock(self, step: int, outcomes: Sequence[Outcomes], rivals: Sequence[int]) -> None:
        self._rewards.add(np.concatenate(outcomes))
        self._bars.add(np.concatenate(outcomes[len(rivals) :])[:, self._room.places])
        for index, rival in enumerate(rivals):
            ours, theirs = (outcomes[index][:, side, REWARD].mean() for side in self._room.sides(step + index))
            self._leads[rival] += 0.02 * (ours - theirs - self._leads[rival])
        trace = self._room.tables[-1].trace
        decisions, trace.taught = trace.taught / (len(outcomes[-1]) * len(self._room.places)), 0
        self._decisions += 0.05 * (decisions - self._decisions)


def _between(ends: tuple[float, float], done: float) -> float:
    return ends[0] + done * (ends[1] - ends[0])
