"""The shape of games: who leads when, how far anyone falls, and which games are worth replaying."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...sim.engine.loop import job as col
from ...sim.engine.schema.records import Words
from ..runner.request import Request
from ..runner.runner import Runner
from ..stats import estimates
from ..stats.estimates import Estimate
from ..study.study import Study

# The STORY column has two bits for each tenth of a game: whether there was a sole leader, and whether they won.
_LED_AND_WON = 3


@dataclass(frozen=True)
class Story:
    games: int
    leader_wins: dict[int, Estimate]  # by the percentage of the game played when the sole leader was found
    margins: NDArray[np.float64]  # in each game that someone won, in progress
    deficits: NDArray[np.float64]  # the furthest that its winner was behind
    setbacks: Words  # the worst of each game, if the game counts that
    notable: dict[str, int]  # the number of each game worth a replay


def tell_story(runner: Runner, study: Study, games: int) -> Story:
    setback = study.simulator().columns.counters.get(study.game.setback)
    kept = [col.FINISHED, col.DECIDED, col.TURNS_PLAYED, col.TIME_PLAYED, col.MARGIN, col.DEFICIT, col.STORY]
    kept.append(setback.column if setback else col.ONE)
    chunks: list[Words] = []
    runner.one(Request([study], games, on_rows=lambda _, rows: chunks.append(rows[:, kept])), "Following the lead")
    finished, decided, turns, time, margin, deficit, story, setbacks = np.concatenate(chunks).T

    contested = study.game.progress is not None and study.players > 1
    won = np.flatnonzero(decided * contested)
    notable = _by_length(finished, time if study.game.timed else turns)
    if contested and deficit.max() > 0:
        notable["The greatest comeback"] = int(deficit.argmax())
    if not finished.all():
        notable["An unfinished game"] = int(finished.argmin())
    return Story(
        games,
        _leader_wins(story[won]),
        margin[won] / col.WHOLE_MARGIN,
        deficit[won] / col.WHOLE_MARGIN,
        setbacks if setback else setbacks[:0],
        notable,
    )


def _by_length(finished: Words, lengths: Words) -> dict[str, int]:
    ended = np.flatnonzero(finished)
    ranked = ended[np.argsort(lengths[ended], kind="stable")].tolist()
    if not ranked:
        return {}
    return {"A typical game": ranked[len(ranked) // 2], "The shortest": ranked[0], "The longest": ranked[-1]}


def _leader_wins(stories: Words) -> dict[int, Estimate]:
    found = {}
    for tenth in range(1, 10):
        marks = stories >> 2 * (tenth - 1) & _LED_AND_WON
        if led := int(np.count_nonzero(marks)):
            won = int(np.count_nonzero(marks == _LED_AND_WON)) / led
            found[10 * tenth] = estimates.share(won, won * (1 - won) / led, led)
    return found
