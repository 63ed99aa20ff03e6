"""The names by which targets and tables refer to metrics."""

import re
from collections.abc import Iterable

from ...sim.engine.rules.game import Game, Inputs
from ...sim.engine.schema.params import key_of

SPREAD = re.compile(r"(turns|rounds|minutes|score(?:\.\d)?)\.(?:p(\d+(?:\.\d+)?)|over_(-?\d+(?:\.\d+)?))")
_FRACTIONS = (
    "win_share", "win_rate", "draws", "ties", "unfinished", "comeback", "margin", "bots", "roles", "matchups",
    "first_player_advantage", "seat_gap",
)  # fmt: skip


def is_fraction(metric: str) -> bool:
    """Whether it is a share of 1, which reads best multiplied by 100."""
    match = SPREAD.fullmatch(metric)
    return match[3] is not None if match else metric.split(".")[0] in _FRACTIONS


def metric_meanings(game: Game) -> dict[str, str]:
    """Each family of metrics that a game has, with its definition."""
    spread = ".mean, .p50, .p95, .over_N"
    meanings = {
        "win_share.<seat>": "Wins over all games played; a shared win is split evenly",
        "win_rate.<seat>": "The same, with a shared win counted whole",
        "place.<seat>": "Mean finishing place",
        "draws": "Share of games that ended with no winner",
        "ties": "Share of games in which rivals shared the win; with teams, in which all of them did",
        "unfinished": "Share of games stopped at max_rounds, or in a turn that never ends",
        "first_player_advantage": "Seat 1's share of the games that someone won, minus the average seat's",
        "seat_gap": "The best seat's share of those games minus the worst's",
        f"turns{spread}": "Times play passed to a seat",
        f"rounds{spread}": "Turns over players, rounded up",
        "bots.<name>": "A bot's wins per seat played; a tie is split, and a team's win counted whole",
    }
    if game.timed:
        meanings[f"minutes{spread}"] = "Table time from the clock.* keys, an assumption"
    if game.scored:
        meanings[f"score{spread}"] = "Final score over all seats; score.<seat>.mean and so on for one seat"
    if game.progress:
        meanings["lead_changes"] = "Times the sole leader at a round's end differs from the last sole leader"
        meanings["comeback"] = "Share of won games whose winner was behind when a seat first got half way to winning"
        meanings["margin"] = "The winner's progress minus the runner-up's, at the end"
    if game.roles:
        meanings["roles.<role>"] = "A role's wins per seat played"
        meanings["matchups.<role>.<other>"] = "The same, in games where the other role is at the table"
    for name, counter in game.counters.items():
        meanings[f"counters.{name}" + ".<name>" * bool(counter.shape)] = counter.meaning
    return meanings


def metric_names(game: Game, inputs: Inputs, bots: Iterable[str]) -> list[str]:
    """Every metric of a study. A percentile or threshold stands for all others of its kind."""
    seats = [str(seat + 1) for seat in range(game.players[1])]
    roles = list(map(key_of, game.roles))
    names = []
    for family in metric_meanings(game):
        stem, _, rest = family.rpartition(".<") if "<" in family else family.partition(".mean")
        if rest == "seat>":
            names += [f"{stem}.{seat}" for seat in seats]
        elif stem in ("bots", "roles"):
            names += [f"{stem}.{name}" for name in (bots if stem == "bots" else roles)]
        elif rest == "other>":
            names += [f"matchups.{role}.{other}" for role in roles for other in roles if role != other]
        elif rest == "name>":
            per = str(game.counters[stem.removeprefix("counters.")].shape[0])
            names += [f"{stem}.{key_of(label)}" for label in game.labels.get(per) or inputs.names(per)]
        elif rest:
            stems = [stem, *(f"score.{seat}" for seat in seats if stem == "score")]
            names += [f"{stem}.{end}" for stem in stems for end in ("mean", "p50", "p95", "over_60")]
        else:
            names.append(stem)
    return names


def is_metric(name: str, names: Iterable[str]) -> bool:
    match = SPREAD.fullmatch(name)
    return name in names if not match else f"{match[1]}.mean" in names and 0 < float(match[2] or 50) < 100
