"""Which columns of one design's tally make each metric.

A column map is plain data and is stored with every tally, so stored results keep their meaning when the engine changes.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby

from ...sim.engine.loop import job as col
from ...sim.engine.schema.params import key_of
from ...sim.engine.simulator import Simulator
from .metrics import BY_PLAYER, METRICS, PERCENTILES, SOLE_WINS, SPREADS, TURNS_PLAYED, Metric, Subject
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


_COLUMN_MAPS: dict[object, ColumnMap] = {}


def column_map_of(simulator: Simulator) -> ColumnMap:
    """The points of a sweep nearly always share one, so it is made once."""
    variants, seated = tuple(simulator.variants), tuple(player.name for player in simulator.lineup)
    key = (simulator.game, seated, variants, tuple(simulator.columns.counters))
    column_map = _COLUMN_MAPS.get(key)
    if column_map is None:
        if len(_COLUMN_MAPS) >= _MOST_REMEMBERED:
            _COLUMN_MAPS.clear()
        column_map = ColumnMap(simulator.players, variants, dict(_ratios(simulator)), tuple(simulator.columns.pairs))
        _COLUMN_MAPS[key] = column_map
    return column_map


def _subjects(metric: Metric, simulator: Simulator) -> Iterator[tuple[int, str, Subject]]:
    """Each of a metric's figures: the seat, bot or role that it is listed under, its name, and what it is of."""
    blocks, roles = simulator.columns.blocks, list(map(key_of, simulator.game.roles))
    if metric.kind == "seat":
        for seat in range(simulator.players):
            yield seat, f"{metric.name}.{seat + 1}", Subject(blocks, seat, 1)
    elif metric.kind == "bot":
        for index, bot in enumerate(simulator.bots):
            seats = sum(player.name == bot for player in simulator.lineup)
            yield index, f"{metric.name}.{bot}", Subject(blocks, index, seats)
    elif metric.kind == "role":
        for index, role in enumerate(roles):
            yield index, f"{metric.name}.{role}", Subject(blocks, index, 1)
    elif metric.kind == "matchup":
        for index, role in enumerate(roles):
            for pair, other in enumerate(roles, index * len(roles)):
                if other != role:
                    yield index, f"{metric.name}.{role}.{other}", Subject(blocks, pair, 1)
    else:
        yield (
            0,
            f"{metric.name}.mean" if metric.kind == "spread" else metric.name,
            Subject(blocks, 0, simulator.players),
        )


def _ratios(simulator: Simulator) -> Iterator[tuple[str, Ratio]]:
    had = [m for m in METRICS.values() if m.needs(simulator.game) and (simulator.players > 1 or not m.contested)]
    # Neighbours in the table that are of one kind are listed seat by seat, or role by role.
    for _, neighbours in groupby(had, lambda metric: "role" if metric.kind == "matchup" else metric.kind):
        figures = [(*figure, metric) for metric in neighbours for figure in _subjects(metric, simulator)]
        for _, name, subject, metric in sorted(figures, key=lambda figure: figure[0]):
            if metric.columns:
                yield name, metric.columns(subject)
            if metric.for_teams:
                yield f"{FOR_TEAMS}.{name}", metric.for_teams(subject)
            if metric.name == "score":
                for seat in range(simulator.players):
                    yield f"score.{seat + 1}.mean", Ratio(col.SCORES + seat, col.FINISHED)
    for name, counter in simulator.columns.counters.items():
        yield f"counters.{name}", Ratio(counter.column, counter.over)
    if store := simulator.game.store:
        yield from _card_counts(simulator, simulator.labels[store.sheet])


def _card_counts(simulator: Simulator, cards: Sequence[str]) -> Iterator[tuple[str, Ratio]]:
    seats_of = {f"seat.{seat + 1}": 1 for seat in range(simulator.players)}
    seats_of |= {f"bot.{bot}": sum(player.name == bot for player in simulator.lineup) for bot in simulator.bots}
    for count, start in simulator.columns.card_counts.items():
        for block, (who, seats) in enumerate(seats_of.items(), 1):
            for column, card in enumerate(cards, start + block * len(cards)):
                yield f"counters.{count}.{key_of(card)}.{who}", Ratio(column, col.ONE, seats)
