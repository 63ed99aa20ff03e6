"""A course is followed by an exam against its earlier selves. One that fails is taken again, from nothing."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..learning.briefing import new_nets
from ..learning.records import FOLLOWS, NET, NO_NET, REWARD, SCORE_LEAD
from ..learning.weights import Hold, Network, set_holds
from ..schema.views import view
from ..simulator import Simulator
from .course import FIRST_SNAPSHOT, NETS, PUPIL, Course
from .holding import best_holds
from .rewards import Rewards
from .tables import TABLES, PlayAll, Room, in_turn

ATTEMPTS = 3
# Of the training games, the parts played again for each match.
_FOR_A_RUNG, _FOR_SHARPNESS, _FOR_TRUST = 1 / 200, 1 / 20, 1 / 10
_TRUSTS = (FOLLOWS, 2.0, 0.0, -2.0)
_SHARP, _FAIRLY_SHARP = 4.0, 2.5  # over a long game, the mixing that it trained with adds up to many slips
# Leads in reward, which for two players are twice the lead over an even share.
_WORTH_SHARPENING, _FAR_BEHIND = 0.04, 0.1


class Rung(NamedTuple):
    """How the learner did after so many games, against itself at the end. They meet only in self-play among rivals."""

    games: int
    played: int  # in this match
    result: float  # a seat's share of wins or, if it plays for the margin, its lead in score
    result_error: float
    lead: float  # in reward, over the finished learner
    error: float


@dataclass(frozen=True)
class Training:
    network: Network
    curve: list[Rung]  # the first is random play
    attempts: int

    @property
    def beaten_by(self) -> Rung | None:
        """The earlier self that it surely falls furthest behind, if it does by much."""
        ahead = (rung for rung in self.curve if rung.lead - 3 * rung.error > _FAR_BEHIND)
        return max(ahead, key=lambda rung: rung.lead, default=None)


def train(
    simulator: Simulator,
    settings: Mapping[str, Any],
    tell: Callable[[int, int], None] = lambda attempt, games: None,
    play: PlayAll = in_turn,
    jit: bool = True,
    start: Network | None = None,
) -> Training:
    """The first of `simulator`'s bots is trained, from any `start`. `tell` hears of the games played so far."""
    room, games = Room(simulator, new_nets(NETS), play, jit), settings["games"]
    for attempt in range(1, ATTEMPTS + 1):
        rewards = Rewards(simulator.game.declared_shared_win, settings["aim"] == "score")
        course = Course(room, rewards, [settings["seed"], attempt], start)
        for played in course.take(games):
            tell(attempt, played)
        training = _Exam(room, rewards, games).sit(course, attempt)
        if not training.beaten_by:
            break
    return training


class _Exam:
    def __init__(self, room: Room, rewards: Rewards, games: int) -> None:
        self._room, self._games, self._face_to_face = room, games, rewards.has_rivals and room.is_self_play
        self._net, terms = view(room.nets[PUPIL], NET), rewards.terms()
        self._shown = SCORE_LEAD if terms["for_the_margin"] else REWARD
        for table in room.tables:
            table.set(terms | {"shaping": 0, "whim_chance": 0, "bar_chance": 0, "pull": 0})

    def sit(self, course: Course, attempt: int) -> Training:
        sharpness = self._sharpness(course.is_short)
        selves = [
            (PUPIL, 0.0),
            *((net, sharpness) for net in range(FIRST_SNAPSHOT, FIRST_SNAPSHOT + len(course.snapshots))),
        ]
        curve = [
            self._match(games, earlier, (PUPIL, sharpness), _FOR_A_RUNG)
            for games, earlier in zip([0, *course.snapshot_games], selves, strict=True)
        ]
        set_holds(self._net, holds := self._holds(sharpness))
        trust = self._trust(sharpness, course.trust)
        return Training(replace(course.pupil.network(), sharpness=sharpness, trust=trust, holds=holds), curve, attempt)

    def _trust(self, sharpness: float, trained_at: float) -> tuple[float, float]:
        """A guided learner overrules its guide only as far as that does best, which may be not at all."""
        if not self._room.is_guided:
            return 0.0, 0.0
        first, sampled = self._room.played, FOLLOWS

        def reward(trust: tuple[float, float]) -> float:
            self._net.trust[:] = trust
            return float(self._rewards(sharpness, first, _FOR_TRUST).mean())

        usual = trained_at
        if trained_at < FOLLOWS:
            usual = max((trained_at + more for more in _TRUSTS), key=lambda trust: reward((trust, sampled)))
        if self._room.has_sampled:
            sampled = max(_TRUSTS, key=lambda trust: reward((usual, trust)))
        return usual, sampled

    def _holds(self, sharpness: float) -> tuple[Hold, ...]:
        """They are tried on one that otherwise follows its guide, which is quick to play."""
        room = self._room
        if not (room.is_guided and room.tables[0].simulator.game.progress):
            return ()

        def rewards(holds: Sequence[Hold], first: int, part: float) -> Any:
            set_holds(self._net, holds)
            self._net.trust[:] = FOLLOWS
            return self._rewards(sharpness, first, part)

        return best_holds(room, PUPIL, rewards)

    def _rewards(self, sharpness: float, first: int, part: float) -> Any:
        """Against its guide or its rival, in each of the games from `first` on."""
        room = self._room
        room.played = first
        for index, table in enumerate(room.tables):
            table.seat(room.places, PUPIL, sharpness)
            if self._face_to_face:
                table.seat(room.sides(index)[1], NO_NET)
        played = room.play(max(int(self._games * part) // TABLES, 2))
        sides = (room.sides(index)[0] if self._face_to_face else room.places for index in range(TABLES))
        return np.concatenate([one[:, side, REWARD].mean(axis=1) for one, side in zip(played, sides, strict=True)])

    def _sharpness(self, is_short: bool) -> float:
        """Where it may need to bluff, it keeps mixing its choices, unless to favour the likeliest surely pays."""
        if self._room.is_guided or not (self._face_to_face and self._room.tables[0].simulator.game.hides):
            return _SHARP
        keener = self._match(self._games, (PUPIL, _SHARP), (PUPIL, 1), _FOR_SHARPNESS)
        if keener.lead - 2 * keener.error > _WORTH_SHARPENING:
            return _SHARP
        return 1.0 if is_short else _FAIRLY_SHARP

    def _match(self, games: int, one: tuple[int, float], other: tuple[int, float], part: float) -> Rung:
        """Each is a net and its sharpness."""
        room = self._room
        for index, table in enumerate(room.tables):
            table.seat(room.places, *(one if self._face_to_face or index % 2 else other))
            if self._face_to_face:
                table.seat(room.sides(index)[1], *other)
        played = room.play(max(int(self._games * part) // TABLES, 2))
        if self._face_to_face:
            sides = ([one[:, room.sides(index)[side]] for index, one in enumerate(played)] for side in (0, 1))
        else:
            sides = ([one[:, room.places] for one in played[start::2]] for start in (1, 0))
        ours, theirs = (np.concatenate([table.mean(axis=1) for table in side]) for side in sides)
        leads = ours[:, REWARD] - theirs[:, REWARD]
        return Rung(games, len(ours), *_mean_and_error(ours[:, self._shown]), *_mean_and_error(leads))


def _mean_and_error(values: Any) -> tuple[float, float]:
    return float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values))
