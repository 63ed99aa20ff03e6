"""What playing on from a moment many times shows: whether a choice is real, who has hope, and who picks the winner."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ...sim.engine.loop import watching as line
from .courses import Courses, Floats, Standings, choices_in
from .watcher import Lines, Watcher

REPLAYS, REPLAYS_FOR_HOPE = 24, 40  # of each option, and of a moment
MOST_OPTIONS = 8  # that are tried
_FIRST_LOOK = 6  # replays, after which most choices are seen to pick no winner
_CLEARLY = 3  # standard errors
_PICKS_THE_WINNER = 0.5  # of a seat's chance to win
_LAST_CHOICES = 2
_LUCK_APART = 1000  # game numbers, between the replays of two moments


class Replayer:
    """Moments are drawn from `courses`, by `seed` alone."""

    def __init__(self, watcher: Watcher, courses: Courses, standings: Standings | None, together: bool, seed: int):
        self._watcher, self._courses, self._standings, self._together = watcher, courses, standings, together
        self._random, self._lucks = np.random.default_rng(seed), count(10**9, _LUCK_APART)

    def _options(self, game: int, step: int) -> tuple[list[int], bool]:
        """Those to try at a step, which is kept, and whether they are all."""
        options = self._watcher.keep(game, step)
        return self._random.permutation(options)[:MOST_OPTIONS].tolist(), len(options) <= MOST_OPTIONS

    def _drawn(self, games: Sequence[int], weights: Sequence[int], moments: int) -> list[int]:
        return list(map(int, self._random.choice(games, moments, p=np.divide(weights, sum(weights)))))

    def real_choices(self, moments: int) -> Iterator[bool]:
        """For choices that are drawn from all that were made, whether each is real."""
        choices = {game: choices_in(course) for game, course in self._courses.items()}
        for game in self._drawn(list(choices), list(map(len, choices.values())), moments):
            step = int(self._random.choice(choices[game]))
            (options, are_all), luck = self._options(game, step), next(self._lucks)
            seat = int(self._courses[game][line.SEAT][step])
            results = np.array([self._result(self._watcher.play_on(luck, REPLAYS, one), seat) for one in options])
            if not are_all:  # the best of those tried may have a rival among the rest
                yield bool(np.ptp(results, axis=0).any())
                continue
            best = int(results.mean(axis=1).argmax())
            # Later luck can swamp a small gain, so what is gained by the end of the turn counts too.
            soon = np.array([self._result(self._watcher.finish_the_turn(luck, REPLAYS, one), seat) for one in options])
            gains_at_once = _are_plain(soon[best] - soon) & (soon[best] > soon).any(axis=1)
            yield not np.all(_are_plain(results[best] - results) | gains_at_once)

    def _result(self, ends: Lines, seat: int) -> Floats:
        """Winning, and then by how much, which shows a difference in far fewer replays."""
        won = ends.won[:, seat] / (1 if self._together else np.maximum(ends.won.sum(axis=1), 1))
        if self._standings is None:
            return np.asarray(won, float)
        standing = self._standings.at(ends)
        lead = standing.mean(axis=1) if self._together else standing[:, seat] - standing.mean(axis=1)
        return np.asarray(np.round(won + lead, 9))

    def hopeless(self, moments: int) -> Iterator[float]:
        """For turns that are drawn from games with losers, the share of those losers who are out or have no hope."""
        ends = {game: course.won[-1] for game, course in self._courses.items() if len(course) > 1}
        games = [game for game, won in ends.items() if not won.all() and (won.any() or self._together)]
        lengths = [self._courses[game][line.TURN][-1] for game in games]
        for game in self._drawn(games, lengths, moments) if games else ():
            course = self._courses[game]
            turns = course[line.TURN]
            # The first step of that turn or, if it had none, the last before it.
            turn = self._random.integers(turns[-1]) + 1
            step = min(np.searchsorted(turns[:-1], turn), max(np.searchsorted(turns[:-1], turn, "right") - 1, 0))
            self._watcher.keep(game, int(step))
            has_hope = self._not_lost(self._watcher.play_on(next(self._lucks), REPLAYS_FOR_HOPE)).sum(axis=0) > 0
            yield float((course.seats_in(line.OUT)[step] | ~has_hope)[~ends[game]].mean())

    def _not_lost(self, ends: Lines) -> NDArray[np.bool_]:
        is_open = ~ends.finished if self._together else ends.won.sum(axis=1) == 0
        return np.asarray(ends.won | is_open[:, None])

    def kingmakers(self, games: int) -> Iterator[bool]:
        """For each of the first games that someone won, whether a loser's choice picked the winner.

        To replay every choice would take too long, so it is each loser's last ones, and one other.
        """
        for game in [game for game, course in self._courses.items() if course.won[-1].any()][:games]:
            course = self._courses[game]
            choices, seats = choices_in(course), course[line.SEAT]
            choices = choices[~course.won[-1][seats[choices]]]
            steps = {
                int(step) for seat in set(seats[choices]) for step in choices[seats[choices] == seat][-_LAST_CHOICES:]
            }
            steps.update(self._random.permutation(choices)[:1].tolist())
            yield any(self._picks_the_winner(game, step, int(seats[step])) for step in sorted(steps, reverse=True))

    def _picks_the_winner(self, game: int, step: int, seat: int) -> bool:
        (options, _), luck = self._options(game, step), next(self._lucks)
        for replays, least in ((_FIRST_LOOK, _PICKS_THE_WINNER / 2), (REPLAYS, _PICKS_THE_WINNER)):
            chances = []
            for option in options:
                ends = self._watcher.play_on(luck, replays, option)
                if self._not_lost(ends)[:, seat].any():
                    return False
                chances.append((ends.won / ends.won.sum(axis=1, keepdims=True)).mean(axis=0))
            if np.ptp(chances, axis=0).max() < least:
                return False
        return True


def _are_plain(gains: Floats) -> NDArray[np.bool_]:
    """For each row of one option's gains over another, on like luck: whether it never loses, or clearly gains."""
    errors = gains.std(axis=1, ddof=1) / np.sqrt(gains.shape[1])
    return np.asarray((gains >= 0).all(axis=1) | (gains.mean(axis=1) > _CLEARLY * errors))
