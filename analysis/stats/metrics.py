"""The table of metrics: what each is called, what it means, and which columns of a game's row make it.

To add one, add an entry here. If it needs a new column, name that in the engine's `job.py` and fill it in `rows.py`.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal, NamedTuple, Self

from ...sim.engine.loop import job as col
from ...sim.engine.rules.game import Game, Inputs
from ...sim.engine.schema.params import key_of
from .ratios import Ratio

# Names that start with "_" are not metrics, but metrics are made from them.
DECIDED_SHARE, TURNS_PLAYED, SOLE_WINS, SOLE_WINS_AS = "_decided", "_turns_played", "_sole", "_sole_as"
PERCENTILES = ("p5", "p25", "p50", "p75", "p95")

# Whether there is one figure, one for each seat, bot and so on, or a spread with a mean and percentiles.
Kind = Literal["one", "seat", "bot", "role", "matchup", "spread", "counter", "card"]
_ENDINGS: dict[Kind, str] = {
    "one": "",
    "seat": ".<seat>",
    "bot": ".<name>",
    "role": ".<role>",
    "matchup": ".<role>.<other>",
    "spread": ".mean, .p50, .p95, .over_N",
    "card": ".<name>",
}


class Subject(NamedTuple):
    """The seat, bot, role or matchup that a figure is of. For a figure of the whole table, `number` is 0."""

    blocks: Mapping[str, int]
    number: int
    players: int
    bot_seats: Sequence[int]  # how many each bot fills

    def column(self, block: str) -> int:
        return self.blocks[block] + self.number


@dataclass(frozen=True)
class Metric:
    name: str
    kind: Kind
    unit: str  # "%" and "points" are for fractions of 1, which read best multiplied by 100
    label: str
    meaning: str = ""
    columns: Callable[[Subject], Ratio] | None = None  # None for one that `Result` works out from others
    for_teams: Callable[[Subject], Ratio] | None = None  # other columns, where a shared win is no tie
    needs: Callable[[Game], object] = lambda game: True
    contested: bool = False  # it takes two players
    signed: bool = False  # it can fall below 0
    drama: tuple[str, ...] = ()  # the kinds of sides for which it is listed with a game's drama

    def means(self, meaning: str, columns: Callable[[Subject], Ratio] | None = None, **more: Any) -> Self:
        """So that an entry of the table has what it is called on its first line, and what it is below."""
        return replace(self, meaning=meaning, columns=columns, **more)


def card_sheet(game: Game) -> str | None:
    """The sheet whose rows a bot can be barred from: the first with names."""
    return next((name for name, spec in game.sheets.items() if spec.named), None)


def _rate(top: int, bottom: int = col.ONE, seats: int = 1) -> Ratio:
    return Ratio(top, bottom, seats, is_share=True)


def _split(top: int, bottom: int = col.ONE, seats: int = 1, offset: float = 0) -> Ratio:
    """Of wins that are split among their winners."""
    return Ratio(top, bottom, col.WHOLE_WIN * seats, True, offset)


_TABLE = (
    Metric("win_share", "seat", "%", "seat {}'s win share").means(
        "Wins over all games played; a shared win is split evenly",
        lambda of: _split(of.column("shares")),
    ),
    Metric("draws", "one", "%", "games that nobody wins").means(
        "Share of games that ended with no winner",
        lambda _: _rate(col.DRAW),
    ),
    Metric("unfinished", "one", "%", "unfinished games").means(
        "Share of games stopped at max_rounds, or in a turn that never ends",
        lambda _: _rate(col.UNFINISHED),
    ),
    Metric("first_player_advantage", "one", "points", "first-player advantage").means(
        "Seat 1's share of the games that someone won, minus the average seat's",
        lambda of: _split(of.column("shares"), col.DECIDED, offset=-1 / of.players),
        for_teams=lambda of: Ratio(col.FIRST_SEAT_EDGE, col.DECIDED, of.players),
        contested=True,
        signed=True,
    ),
    Metric("seat_gap", "one", "points", "gap between the best and worst seat").means(
        "The best seat's share of those games minus the worst's",
    ),
    Metric("ties", "one", "%", "ties").means(
        "Share of games in which rivals shared the win; with teams, in which all of them did",
        lambda _: _rate(col.SHARED),
        for_teams=lambda _: _rate(col.ALL_WON),
        contested=True,
    ),
    Metric(TURNS_PLAYED, "one", "", "").means(
        "In all games, unfinished ones too",
        lambda _: Ratio(col.TURNS_PLAYED, col.ONE),
    ),
    Metric("turns", "spread", "turns", "length in turns").means(
        "Times play passed to a seat",
        lambda _: Ratio(col.TURNS, col.FINISHED),
    ),
    Metric("rounds", "spread", "rounds", "length in rounds").means(
        "Times round the table: turns over the players still in, rounded up",
        lambda _: Ratio(col.ROUNDS, col.FINISHED),
    ),
    Metric("minutes", "spread", "minutes", "length in minutes").means(
        "Table time from the clock.* keys, an assumption",
        lambda _: Ratio(col.TIME, col.FINISHED, 60 * col.PER_SECOND),
        needs=lambda game: game.timed,
    ),
    Metric("score", "spread", "score", "score").means(
        "Final score over all seats; score.<seat>.mean and so on for one seat",
        lambda of: Ratio(col.ALL_SCORES, col.FINISHED, of.players),
        needs=lambda game: game.scored,
        signed=True,
    ),
    # A lead is one seat's, so partners have none.
    Metric("lead_changes", "one", "times a game", "lead changes a game").means(
        "Times the sole leader at a round's end differs from the last sole leader",
        lambda _: Ratio(col.LEAD_CHANGES, col.FINISHED),
        needs=lambda game: game.progress,
        contested=True,
        drama=("rivals",),
    ),
    Metric("comeback", "one", "%", "wins from behind at half the way to a win").means(
        "Share of won games whose winner was behind when a seat first got half way to winning",
        lambda _: _rate(col.COMEBACK, col.DECIDED),
        needs=lambda game: game.progress,
        contested=True,
        drama=("rivals", "teams"),
    ),
    Metric("margin", "one", "%", "winning margin").means(
        "The winner's progress minus the runner-up's, at the end",
        lambda _: Ratio(col.MARGIN, col.DECIDED, col.WHOLE_MARGIN),
        needs=lambda game: game.progress,
        contested=True,
        signed=True,
        drama=("rivals", "teams"),
    ),
    Metric("win_rate", "seat", "%", "seat {}'s win rate").means(
        "Wins over all games played; a shared win is counted whole",
        lambda of: _rate(of.column("wins")),
    ),
    Metric("place", "seat", "place", "seat {}'s mean place").means(
        "Mean finishing place",
        lambda of: Ratio(of.column("places"), col.FINISHED),
    ),
    Metric(SOLE_WINS, "seat", "%", "").means("Games won alone", lambda of: _rate(of.column("sole_wins"))),
    Metric(DECIDED_SHARE, "seat", "%", "").means(
        "Its share of the games that someone won",
        lambda of: _split(of.column("shares"), col.DECIDED),
        for_teams=lambda of: _rate(of.column("wins"), col.DECIDED),
    ),
    Metric("bots", "bot", "%", "win share of the bot {}").means(
        "A bot's wins per seat played; a tie is split, and a team's win counted whole",
        lambda of: _split(of.column("bot_shares"), seats=of.bot_seats[of.number]),
        for_teams=lambda of: _rate(of.column("bot_wins"), seats=of.bot_seats[of.number]),
    ),
    Metric("roles", "role", "%", "win share as {}").means(
        "A role's wins per seat played",
        lambda of: _split(of.column("role_shares"), of.column("role_seats")),
        for_teams=lambda of: _rate(of.column("role_wins"), of.column("role_seats")),
        needs=lambda game: game.roles,
    ),
    Metric(SOLE_WINS_AS, "role", "%", "").means("Games won alone", lambda of: _rate(of.column("role_sole_wins"))),
    Metric("matchups", "matchup", "%", "win share as {} against {}").means(
        "The same, in games where the other role is at the table",
        lambda of: _split(of.column("matchup_shares"), of.column("matchup_seats")),
        for_teams=lambda of: _rate(of.column("matchup_wins"), of.column("matchup_seats")),
        needs=lambda game: game.roles,
    ),
    # These take games of their own. See `results/worth.py`.
    Metric("worth", "card", "points", "worth of {}").means(
        "The win chance that one player loses when barred from a card; in targets, worth.* is every card",
        needs=card_sheet,
    ),
    Metric("worth_per_use", "card", "points", "worth of each use of {}").means(
        "That worth over a player's uses of it in a game: its strength, whatever its count",
        needs=card_sheet,
    ),
    Metric("counters", "counter", "average", "").means("Each game declares its own", signed=True),
)
METRICS = {metric.name: metric for metric in _TABLE}
# The public metrics that are a single figure.
SINGLE = tuple(metric.name for metric in _TABLE if metric.kind == "one" and not metric.name.startswith("_"))
DRAMA = tuple(metric.name for metric in _TABLE if metric.drama)
SPREADS = tuple(metric.name for metric in _TABLE if metric.kind == "spread")
SPREAD = re.compile(rf"({'|'.join(SPREADS)}|score\.\d)\.(?:p(\d+(?:\.\d+)?)|over_(-?\d+(?:\.\d+)?))")
# What zones count, for one seat or bot. These are metrics, but too many to be among the standard figures.
BY_PLAYER = re.compile(r"(counters\.[^.]+\..+)\.(seat|bot)\.(.+)")


def metric_of(name: str) -> Metric:
    """The entry of the table for a name such as "win_share.2" or "minutes.p95"."""
    return METRICS[name.partition(".")[0]]


def weighed_card(name: str) -> str | None:
    """The card's key, in a metric such as "worth.hop"."""
    family, _, card = name.partition(".")
    return card if family in METRICS and METRICS[family].kind == "card" else None


def is_fraction(name: str) -> bool:
    """Whether it is a share of 1, which reads best multiplied by 100."""
    match = SPREAD.fullmatch(name)
    return match[3] is not None if match else metric_of(name).unit in ("%", "points")


def can_be_negative(name: str) -> bool:
    """For targets, which take a range from 0 to mean "at most". Counters seldom count down."""
    return metric_of(name).signed and metric_of(name).kind != "counter"


def scale_of(name: str) -> int:
    """What a figure is multiplied by, to be read."""
    return 100 if is_fraction(name) else 1


def _public(game: Game) -> list[Metric]:
    return [m for m in _TABLE if m.kind != "counter" and not m.name.startswith("_") and m.needs(game)]


def metric_meanings(game: Game) -> dict[str, str]:
    """Each family of metrics that a game has, with its definition."""
    meanings = {metric.name + _ENDINGS[metric.kind]: metric.meaning for metric in _public(game)}
    for name, counter in game.counters.items():
        meanings[f"counters.{name}.<name>" if counter.shape else f"counters.{name}"] = counter.meaning
    for name in game.store.counts if game.store else ():
        meanings[f"counters.{name}.<name>.seat.<seat>"] = f"{name.capitalize()} by one seat"
        meanings[f"counters.{name}.<name>.bot.<bot>"] = f"{name.capitalize()} by one bot, per seat played"
    return meanings


def endings_of(game: Game, players: int, bots: Iterable[str]) -> dict[Kind, dict[int, str]]:
    """For each kind of metric, how the name of each of its figures ends, by the number of its `Subject`."""
    roles = list(map(key_of, game.roles))
    return {
        "one": {0: ""},
        "seat": {seat: f".{seat + 1}" for seat in range(players)},
        "bot": {number: f".{bot}" for number, bot in enumerate(bots)},
        "role": {number: f".{role}" for number, role in enumerate(roles)},
        "matchup": {number: f".{a}.{b}" for number, (a, b) in enumerate(product(roles, roles)) if a != b},
        "spread": {0: ".mean"},
        "counter": {},
        "card": {},
    }


def metric_names(game: Game, inputs: Inputs, bots: Iterable[str]) -> list[str]:
    """Every metric of a study. A percentile or threshold stands for all others of its kind."""
    by_kind = endings_of(game, game.players[1], bots)
    endings: dict[str, list[str]] = {kind: list(numbered.values()) for kind, numbered in by_kind.items()}
    endings["spread"] += [".p50", ".p95", ".over_60"]
    if sheet := card_sheet(game):
        endings["card"] = [f".{key_of(card)}" for card in inputs.names(sheet)]
    names = [metric.name + ending for metric in _public(game) for ending in endings[metric.kind]]
    if game.scored:
        names += [f"score{seat}{ending}" for seat in endings["seat"] for ending in endings["spread"]]
    labels = game.labels_of(inputs)
    for name, counter in game.counters.items():
        if counter.shape:
            names += [f"counters.{name}.{key_of(label)}" for label in labels[str(counter.shape[0])]]
        else:
            names.append(f"counters.{name}")
    if game.store:
        cards = [
            f"counters.{name}.{key_of(card)}" for name in game.store.counts for card in inputs.names(game.store.sheet)
        ]
        names += [f"{card}.{by}{ending}" for card in cards for by in ("seat", "bot") for ending in endings[by]]
    return names


def is_metric(name: str, names: Iterable[str]) -> bool:
    match = SPREAD.fullmatch(name)
    return name in names if not match else f"{match[1]}.mean" in names and 0 < float(match[2] or 50) < 100
