"""The figures of what a game is like to play. They come from a sample of watched games, and not from every row."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import estimates
from .estimates import Estimate


class Aspect(NamedTuple):
    label: str
    unit: str  # "%" is for a fraction of 1
    meaning: str


ASPECTS = {
    "choices": Aspect("Choices for each player", "", "The times in a game that a player has more than one option."),
    "real_decisions": Aspect(
        "Real decisions for each player",
        "",
        "Those choices in which no option is plainly the best, or as good as any, when each is played out.",
    ),
    "real_decisions_a_turn": Aspect(
        "Real decisions in a turn", "", "All the real decisions in a game, over its turns."
    ),
    "longest_wait.rounds": Aspect(
        "Longest wait, in rounds", "rounds", "In a typical game, the longest that a player who is in it has no choice."
    ),
    "longest_wait.minutes": Aspect("Longest wait, in minutes", "minutes", "That wait, by the assumed clock."),
    "longest_wait.choices": Aspect(
        "Longest wait, in choices", "", "The most choices that the others make during one wait."
    ),
    "time_out": Aspect("Time out of the game", "%", "The share of a game that the first player knocked out sits out."),
    "time_out.minutes": Aspect("Time out, in minutes", "minutes", "That time out, by the assumed clock."),
    "without_hope": Aspect(
        "Time without hope", "%", "The share of a game in which a loser is out, or wins none of 40 replays from there."
    ),
    "worst_setback": Aspect(
        "Worst setback", "%", "In a typical game, the most that a player loses at once, as a share of the way to a win."
    ),
    "kingmaking": Aspect(
        "A loser picks the winner",
        "%",
        "The share of games in which a choice by a player who cannot win moves another's chance by 50 points or more.",
    ),
    "skill": Aspect("How much skill counts", "%", "The share of their wins that a player loses by choosing at random."),
    "novice_wins": Aspect(
        "A novice's wins",
        "%",
        "The share of games won by a player who makes one choice in four at random, and so errs.",
    ),
    "usual_wins": Aspect("A usual player's wins", "%", "The share of games won by a seat that makes no such slips."),
}


def share_of(parts: Sequence[float]) -> Estimate:
    """The mean of values from 0 to 1."""
    return estimates.share(float(np.mean(parts)), float(np.var(parts)) / len(parts), len(parts))


def mean_of(values: Sequence[float]) -> Estimate:
    """Of values that are never below 0."""
    found = estimates.mean(float(np.mean(values)), float(np.var(values)) / len(values), len(values), 1)
    return Estimate(found.value, max(found.low, 0), found.high)


def median_of(values: Sequence[float]) -> Estimate:
    """Of values that are never below 0. Its interval runs between two of them, by rank."""
    ranked = [0, *sorted(values), math.inf]
    ranks = (math.ceil(len(values) / 2), *estimates.ranks(len(values), 0.5))
    return Estimate(*(float(ranked[min(max(rank, 0), len(values) + 1)]) for rank in ranks))


def product(a: Estimate, b: Estimate) -> Estimate:
    """Cautious: each end is the product of the ends."""
    return Estimate(a.value * b.value, a.low * b.low, a.high * b.high)
