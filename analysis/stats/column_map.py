"""Which columns of one design's tally make each metric.

A column map is plain data and is stored with every tally, so stored results keep their meaning when the engine changes.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby

from ...sim.engine.loop import job as col
from ...sim.engine.loop.columns import Columns
from ...sim.engine.rules.game import Game
from ...sim.engine.simulator import Simulator
from .metrics import BY_PLAYER, METRICS, PERCENTILES, SOLE_WINS, SPREADS, TURNS_PLAYED, Metric, Subject, endings_of
from .ratios import Ratio

# With a metric's name: what that metric is where a shared win is a team's, and not a tie.
FOR_TEAMS = "_teams"

_MOST_REMEMBERED = 256

Pairs = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class ColumnMap:
    players: int
    variants: tuple[str, ...]
    ratios: Mapping[str, Ratio]
    pairs: Pairs  # the two columns of each of a tally's products

    @property
    def games_column(self) -> int:
        """It is 1 in every game."""
        return self.ratios[TURNS_PLAYED].bottom

    @cached_property
    def product_of(self) -> dict[tuple[int, int], int]:
        return {pair: index for index, pair in enumerate(self.pairs)}

    @cached_property
    def metrics(self) -> tuple[str, ...]:
        """The standard figures, in the order of a table."""
        names = []
        for name in (name for name in self.ratios if not name.startswith("_") and not self._is_by_player(name)):
            names.append(name)
            if name == "first_player_advantage":
                names.append("seat_gap")
            elif name.partition(".")[0] in SPREADS:
                names += [name.removesuffix("mean") + percentile for percentile in PERCENTILES]
        return tuple(names)

    def _is_by_player(self, name: str) -> bool:
        match = BY_PLAYER.fullmatch(name)
        return match is not None and match[1] in self.ratios

    @cached_property
    def for_teams(self) -> "ColumnMap":
        """The same, with a shared win counted whole for each member."""
        ratios = {name: self.ratios.get(f"{FOR_TEAMS}.{name}", ratio) for name, ratio in self.ratios.items()}
        return replace(self, ratios=ratios)

    def cross_pairs(self, other: "ColumnMap") -> Pairs:
        """The products of a column of ours with one of `other`'s that paired intervals need."""
        shared = {
            (ours.ratios[name], theirs.ratios[name])
            for ours in (self, self.for_teams)
            for theirs in (other, other.for_teams)
            for name in self.ratios.keys() & other.ratios.keys()
            if not name.startswith((SOLE_WINS, FOR_TEAMS))
        }
        pairs = {(x, y) for a, b in shared for x in (a.top, a.bottom) for y in (b.top, b.bottom)}
        return tuple(sorted((x, y) for x, y in pairs if x != self.games_column and y != other.games_column))

    @cached_property
    def text(self) -> str:
        fields = {"players": self.players, "variants": self.variants, "ratios": self.ratios, "pairs": self.pairs}
        return json.dumps(fields, separators=(",", ":"))


@lru_cache(maxsize=_MOST_REMEMBERED)
def read_column_map(text: str) -> ColumnMap:
    fields = json.loads(text)
    ratios = {name: Ratio(*ratio) for name, ratio in fields["ratios"].items()}
    return ColumnMap(fields["players"], tuple(fields["variants"]), ratios, tuple(map(tuple, fields["pairs"])))


def column_map_of(simulator: Simulator) -> ColumnMap:
    game, seated = simulator.game, tuple(player.name for player in simulator.lineup)
    counted_per = [str(per) for counter in game.counters.values() for per in counter.shape]
    labels = tuple((per, tuple(simulator.labels[per])) for per in counted_per)
    return _column_map(game, seated, tuple(simulator.variants), labels)


@lru_cache(maxsize=_MOST_REMEMBERED)
def _column_map(
    game: Game, seated: tuple[str, ...], variants: tuple[str, ...], labels: tuple[tuple[str, tuple[str, ...]], ...]
) -> ColumnMap:
    """The points of a sweep nearly always share one, so it is made once."""
    players, bots = len(seated), Counter(seated)
    columns = Columns(game, players, len(bots), dict(labels))
    ratios = dict(_from_the_table(game, columns, players, bots)) | dict(_counters(columns, players, bots))
    return ColumnMap(players, variants, ratios, tuple(columns.pairs))


def _from_the_table(game: Game, columns: Columns, players: int, bots: Counter[str]) -> Iterator[tuple[str, Ratio]]:
    endings = endings_of(game, players, bots)
    had = [metric for metric in METRICS.values() if metric.needs(game) and (players > 1 or not metric.contested)]

    def listed_under(figure: tuple[Metric, int]) -> int:
        metric, number = figure
        return number // len(game.roles) if metric.kind == "matchup" else number

    # Neighbours in the table that are of one kind are listed seat by seat, or role by role.
    for _, neighbours in groupby(had, lambda metric: "role" if metric.kind == "matchup" else metric.kind):
        figures = [(metric, number) for metric in neighbours for number in endings[metric.kind]]
        for metric, number in sorted(figures, key=listed_under):
            name = metric.name + endings[metric.kind][number]
            subject = Subject(columns.blocks, number, players, list(bots.values()))
            if metric.columns:
                yield name, metric.columns(subject)
            if metric.for_teams:
                yield f"{FOR_TEAMS}.{name}", metric.for_teams(subject)
            if metric.name == "score":
                for seat in range(players):
                    yield f"score.{seat + 1}.mean", Ratio(col.SCORES + seat, col.FINISHED)


def _counters(columns: Columns, players: int, bots: Counter[str]) -> Iterator[tuple[str, Ratio]]:
    """Each counter, and then what zones count by seat and by bot."""
    for name, counter in columns.counters.items():
        yield f"counters.{name}", Ratio(counter.column, counter.over)
    seats_of = {f"seat.{seat + 1}": 1 for seat in range(players)} | {f"bot.{bot}": seats for bot, seats in bots.items()}
    for count, start in columns.card_counts.items():
        cards = [name for name, counter in columns.counters.items() if counter.counter == count]
        for block, (who, seats) in enumerate(seats_of.items(), 1):
            for column, card in enumerate(cards, start + block * len(cards)):
                yield f"counters.{card}.{who}", Ratio(column, col.ONE, seats)
