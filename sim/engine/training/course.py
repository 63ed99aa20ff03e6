"""One course of training: batches of games against itself and its earlier selves, each followed by a step."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..learning.records import MAX_GAMES_AT_ONCE, NET, REWARD
from ..learning.weights import Network
from ..schema.views import view
from .pupil import Pupil
from .rewards import Rewards
from .tables import TABLES, Outcomes, Room

SNAPSHOTS = 10
PUPIL = 0  # among the nets. The snapshots follow it, and the last is for a rival that is a learner too.
NETS = 2 + SNAPSHOTS

_STEPS = 4000  # where there are games enough
# Pairs are the values at the start and at the end.
_RATE = (0.003, 0.0001)
# Its weight is this over a seat's decisions in a game. Where those are few, each counts for much.
_ENTROPY = (0.3, 0.02)
_WHIMS = (0.4, -0.2)  # the share of seats that have some, which reaches none before the end
_BARS = 0.25  # the share of seats that are barred from a card
_SHAPED = 0.4  # the part of the course over which the reward passes from the lead to the win
_HORIZON = 0.03  # the part of a game, on average, after which a decision is judged by the position
_LEAGUE = 3  # tables at which it meets an earlier self
_RIVALS_SHARPNESS = 2
_FEWEST_DECISIONS = 2
# After this part of the course it meets only itself, and its weights are averaged.
_SETTLING = 0.7


class Course:
    def __init__(self, room: Room, rewards: Rewards, seed: Sequence[int]) -> None:
        self._room, self._rewards = room, rewards
        self.pupil = Pupil(view(room.nets[PUPIL], NET), [*seed, 0])
        self._random = np.random.default_rng([*seed, 1])
        self.snapshots: list[Network] = []
        self.snapshot_games: list[int] = []  # how many it had played at each
        self._leads: list[float] = []  # of the pupil over each snapshot, lately
        self._decisions = 10.0  # of a seat in a game, lately

    def take(self, games: int) -> Iterator[int]:
        """Yields the games played so far, which in the end are `games` to within a batch."""
        each = min(max(games // _STEPS // TABLES, 2), MAX_GAMES_AT_ONCE)
        steps = max(games // (each * TABLES), 1)
        for step in range(steps):
            done = step / steps
            if int(done * (SNAPSHOTS + 1)) > len(self.snapshots):
                self._take_snapshot(step * each * TABLES)
            rivals = self._lay_tables(step, done)
            self._take_stock(step, self._room.play(each), rivals)
            self.pupil.step([table.trace for table in self._room.tables], _between(_RATE, done), done < 0.5)
            if done >= _SETTLING:
                self.pupil.remember()
            yield (step + 1) * each * TABLES
        self.pupil.settle()

    def _take_snapshot(self, games: int) -> None:
        self.snapshots.append(self.pupil.network())
        self.snapshots[-1].load_into(view(self._room.nets[len(self.snapshots)], NET))
        self.snapshot_games.append(games)
        self._leads.append(0.0)

    def _lay_tables(self, step: int, done: float) -> list[int]:
        """Returns the snapshot that it meets at each of the first tables."""
        room, rivals = self._room, []
        terms = self._rewards.terms() | {
            "entropy": _between(_ENTROPY, done) / max(self._decisions, _FEWEST_DECISIONS),
            "shaping": max(1 - done / _SHAPED, 0.0),
            "whim_chance": _between(_WHIMS, done),
            "bar_chance": _BARS,
            "foresight": 1 - 1 / (1 + _HORIZON * self._decisions),
        }
        if self.snapshots and self._rewards.has_rivals and room.is_self_play and done < _SETTLING:
            # It meets most often those against which it does worst.
            chances = np.exp(-4 * np.array(self._leads))
            rivals = self._random.choice(len(chances), _LEAGUE, p=chances / chances.sum()).tolist()
        for index, table in enumerate(room.tables):
            table.set(terms)
            table.seat(room.places, PUPIL, learns=True)
            if index < len(rivals):
                table.seat(room.sides(step + index)[1], 1 + rivals[index], _RIVALS_SHARPNESS)
        return rivals

    def _take_stock(self, step: int, outcomes: Sequence[Outcomes], rivals: Sequence[int]) -> None:
        self._rewards.add(np.concatenate(outcomes))
        for index, rival in enumerate(rivals):
            ours, theirs = (outcomes[index][:, side, REWARD].mean() for side in self._room.sides(step + index))
            self._leads[rival] += 0.02 * (ours - theirs - self._leads[rival])
        trace = self._room.tables[-1].trace
        decisions, trace.taught = trace.taught / (len(outcomes[-1]) * len(self._room.places)), 0
        self._decisions += 0.05 * (decisions - self._decisions)


def _between(ends: tuple[float, float], done: float) -> float:
    return ends[0] + done * (ends[1] - ends[0])
