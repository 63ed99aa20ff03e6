"""Dice Dash solved exactly, by listing the round in which each seat would arrive."""

import math
from collections import Counter
from functools import cache
from itertools import product

from engine_toys import TOYS

from tabletune.analysis import load_study

DASH = TOYS / "dice_dash.py"


@cache
def _dash():
    return load_study(DASH)


def dash(**changes):
    return _dash().set(changes)


def _arrivals(goal, chance, rounds):
    """The chance of arriving in each round. One past the last stands for never."""
    chances = {
        n: math.comb(n - 1, goal - 1) * chance**goal * (1 - chance) ** (n - goal) for n in range(goal, rounds + 1)
    }
    return chances | {rounds + 1: 1 - sum(chances.values())}


def truth(study):
    values, players = study.values, study.players
    rounds, decisive = values["max_rounds"], 1 - values["washouts"] / 10
    chances = [(values["faces"] + (values["edge"] if seat == 0 else 0)) / 6 for seat in range(players)]
    lengths, shares, wins = Counter(), [0] * players, [0] * players
    for case in product(*(_arrivals(values["goal"], chance, rounds).items() for chance in chances)):
        arrivals, chance = [arrival for arrival, _ in case], math.prod(chance for _, chance in case)
        last = min(arrivals)
        if last <= rounds:
            winners = [seat for seat in range(players) if arrivals[seat] == last][: None if values["even_turns"] else 1]
            lengths[last * players if values["even_turns"] else (last - 1) * players + winners[0] + 1] += chance
            for seat in winners:
                shares[seat] += chance * decisive / len(winners)
                wins[seat] += chance * decisive
    finished, decided = sum(lengths.values()), sum(shares)
    turns = sum(length * chance for length, chance in lengths.items()) / finished

    def at_most(limit):
        return sum(chance for length, chance in lengths.items() if length <= limit)

    return {
        **{f"win_share.{seat + 1}": shares[seat] for seat in range(players)},
        "win_rate.1": wins[0],
        "draws": finished - decided,
        "unfinished": 1 - finished,
        "first_player_advantage": shares[0] / decided - 1 / players,
        "seat_gap": (max(shares) - min(shares)) / decided,
        "turns.mean": turns,
        "rounds.mean": sum(math.ceil(length / players) * chance for length, chance in lengths.items()) / finished,
        "minutes.mean": turns * values["clock.seconds"] / 60,
        "turns.over_13": 1 - at_most(13),
        "turns.p50": min(length for length in lengths if at_most(length) >= 0.5),
        "roles.hare": decided / players,
        "counters.rolls": turns * finished + rounds * players * (1 - finished),
        # By Wald's identity, when the game stops makes no difference to these two.
        "counters.pips": 3.5,
        "counters.drift": 0,
        "counters.jackpots": 1 / 50,
    }
