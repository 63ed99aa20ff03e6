"""The shape of games: who leads when, and which games are worth replaying."""

from dataclasses import dataclass

import numpy as np

from ...sim.engine import job as col
from ...sim.engine.records import Words
from .. import estimates
from ..estimates import Estimate
from ..study import Study
from ..work.lab import Lab, Order

_KEPT = [col.FINISHED, col.TURNS_PLAYED, col.DEFICIT, col.STORY]


@dataclass(frozen=True)
class Story:
    games: int
    leader_wins: dict[float, Estimate]  # by how far through the game the sole leader was found
    greatest_deficit: float  # in progress, that any winner made up
    notable: dict[str, int]  # the number of each game worth a replay


def tell_story(lab: Lab, study: Study, games: int) -> Story:
    chunks: list[Words] = []
    lab.one(Order([study], games, on_rows=lambda _, rows: chunks.append(rows[:, _KEPT])), "Following the lead")
    finished, turns, deficit, story = np.concatenate(chunks).T
    ended = np.flatnonzero(finished)
    contested = study.game.progress is not None and study.players > 1
    notable, leader_wins = {}, {}
    if len(ended):
        by_length = ended[np.argsort(turns[ended], kind="stable")]
        notable = {
            "A typical game": by_length[len(ended) // 2],
            "The shortest": by_length[0],
            "The longest": by_length[-1],
        }
    if contested and deficit.max() > 0:
        notable["The greatest comeback"] = deficit.argmax()
    if len(ended) < games:
        notable["An unfinished game"] = finished.argmin()
    for tenth in range(1, 10) if contested else ():
        marks = story >> 2 * (tenth - 1) & 3
        if led := int(np.count_nonzero(marks)):
            won = np.count_nonzero(marks == 3) / led
            leader_wins[tenth / 10] = estimates.share(float(won), float(won * (1 - won) / led), led)
    return Story(
        games, leader_wins, float(deficit.max()) / col.WHOLE_MARGIN, {name: int(game) for name, game in notable.items()}
    )
