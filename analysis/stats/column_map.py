"""Which columns of a tally make each metric.

This is the one place where metrics meet the engine's column order. A column map is plain data and is stored with
every tally, so stored results keep their meaning when the engine changes.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ...sim.engine.loop import job as col
from ...sim.engine.schema.params import key_of
from ...sim.engine.simulator import Simulator
from .ratios import Ratio

# Names that start with "_" are not metrics, but metrics are made from them.
DECIDED_SHARE = "_decided"  # with a seat: its share of the games that someone won
TURNS_PLAYED = "_turns_played"  # in all games, unfinished ones too
SOLE_WINS = "_sole"  # with a seat, or "roles" and a role: how often it won alone
# With a metric's name: what that metric is where a shared win is a team's, and not a tie.
FOR_TEAMS = "_teams"

PERCENTILES = ("p5", "p25", "p50", "p75", "p95")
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
        for name in (name for name in self.ratios if not name.startswith("_")):
            names.append(name)
            if name == "first_player_advantage":
                names.append("seat_gap")
            elif name.startswith(("turns.", "rounds.", "minutes.", "score.")):
                names += [name.removesuffix("mean") + percentile for percentile in PERCENTILES]
        return tuple(names)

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


def _share(top: int, bottom: int = col.ONE, seats: int = 1, offset: float = 0) -> Ratio:
    return Ratio(top, bottom, col.WHOLE_WIN * seats, True, offset)


def _wins(name: str, shares: int, wins: int, bottom: int = col.ONE, seats: int = 1) -> Iterator[tuple[str, Ratio]]:
    """A metric that splits a tie, but counts a team's win whole."""
    yield name, _share(shares, bottom, seats)
    yield f"{FOR_TEAMS}.{name}", Ratio(wins, bottom, seats, is_share=True)


def _ratios(simulator: Simulator) -> Iterator[tuple[str, Ratio]]:
    game, players, at = simulator.game, simulator.players, simulator.columns.blocks
    for seat in range(players):
        yield f"win_share.{seat + 1}", _share(at["shares"] + seat)
    yield "draws", Ratio(col.DRAW, col.ONE, is_share=True)
    yield "unfinished", Ratio(col.UNFINISHED, col.ONE, is_share=True)
    if players > 1:
        yield "first_player_advantage", _share(at["shares"], col.DECIDED, offset=-1 / players)
        yield f"{FOR_TEAMS}.first_player_advantage", Ratio(col.FIRST_SEAT_EDGE, col.DECIDED, players)
        yield "ties", Ratio(col.SHARED, col.ONE, is_share=True)
        yield f"{FOR_TEAMS}.ties", Ratio(col.ALL_WON, col.ONE, is_share=True)

    yield TURNS_PLAYED, Ratio(col.TURNS_PLAYED, col.ONE)
    yield "turns.mean", Ratio(col.TURNS, col.FINISHED)
    yield "rounds.mean", Ratio(col.ROUNDS, col.FINISHED)
    if game.timed:
        yield "minutes.mean", Ratio(col.TIME, col.FINISHED, 60 * col.PER_SECOND)
    if game.scored:
        yield "score.mean", Ratio(col.ALL_SCORES, col.FINISHED, players)
        for seat in range(players):
            yield f"score.{seat + 1}.mean", Ratio(col.SCORES + seat, col.FINISHED)
    if game.progress and players > 1:
        yield "lead_changes", Ratio(col.LEAD_CHANGES, col.FINISHED)
        yield "comeback", Ratio(col.COMEBACK, col.DECIDED, is_share=True)
        yield "margin", Ratio(col.MARGIN, col.DECIDED, col.WHOLE_MARGIN)

    for seat in range(players):
        yield f"win_rate.{seat + 1}", Ratio(at["wins"] + seat, col.ONE, is_share=True)
        yield f"place.{seat + 1}", Ratio(at["places"] + seat, col.FINISHED)
        yield f"{SOLE_WINS}.{seat + 1}", Ratio(at["sole_wins"] + seat, col.ONE, is_share=True)
        yield from _wins(f"{DECIDED_SHARE}.{seat + 1}", at["shares"] + seat, at["wins"] + seat, col.DECIDED)
    for index, bot in enumerate(simulator.bots):
        seats = sum(player.name == bot for player in simulator.lineup)
        yield from _wins(f"bots.{bot}", at["bot_shares"] + index, at["bot_wins"] + index, seats=seats)
    roles = list(map(key_of, game.roles))
    for index, role in enumerate(roles):
        yield from _wins(f"roles.{role}", *(at[f"role_{block}"] + index for block in ("shares", "wins", "seats")))
        yield f"{SOLE_WINS}.roles.{role}", Ratio(at["role_sole_wins"] + index, col.ONE, is_share=True)
        for pair, other in enumerate(roles, index * len(roles)):
            if other != role:
                columns = (at[f"matchup_{block}"] + pair for block in ("shares", "wins", "seats"))
                yield from _wins(f"matchups.{role}.{other}", *columns)
    for name, counter in simulator.columns.counters.items():
        yield f"counters.{name}", Ratio(counter.column, counter.over)
