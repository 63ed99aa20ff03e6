"""Nearly every metric is one column's total over another's. This names them, and estimates them."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from ..sim.engine import job as col
from ..sim.engine.params import key_of
from ..sim.engine.simulator import Simulator
from . import estimates
from .estimates import Estimate
from .tally import Tally

# Not a metric: each seat's share of the games that someone won.
DECIDED_SHARE = "_decided"


@dataclass(frozen=True)
class Ratio:
    top: int
    bottom: int = col.ONE
    unit: int = 1  # how many of `top` make one
    is_share: bool = False
    offset: float = 0


@dataclass(frozen=True)
class Moments:
    """The totals of a ratio's top and bottom, their squares and their product."""

    ratio: Ratio
    top: int
    bottom: int
    top_squares: int
    bottom_squares: int
    products: int

    @property
    def value(self) -> float:
        return self.top / (self.bottom * self.ratio.unit)

    @property
    def count(self) -> int:
        """How many games the ratio rests on, where they count unequally."""
        return self.bottom**2 // self.bottom_squares

    @cached_property
    def variance(self) -> Fraction:
        """Of the ratio, by the delta method. Exact, since nearly equal large totals are subtracted."""
        x, n = self.top, self.bottom
        residuals = self.top_squares * n * n - 2 * x * n * self.products + x * x * self.bottom_squares
        return Fraction(residuals, n**4 * self.ratio.unit**2)

    @property
    def step(self) -> float:
        return 1 if self.ratio.is_share else 1 / self.ratio.unit

    def estimate(self) -> Estimate:
        if self.ratio.is_share:
            return estimates.share(self.value, float(self.variance), self.count).shifted(self.ratio.offset)
        return estimates.mean(self.value, float(self.variance), self.count, self.step)


class Schema:
    """What a design's rows mean. Unlike a simulator, it is small enough to keep with each result."""

    def __init__(self, simulator: Simulator) -> None:
        self.game, self.players, self.columns = simulator.game, simulator.players, simulator.columns
        self.variants, self.bots = simulator.variants, simulator.bots
        self._seats_of = [sum(player.name == bot for player in simulator.lineup) for bot in self.bots]
        self._pairs = {pair: index for index, pair in enumerate(self.columns.pairs)}

    @cached_property
    def ratios(self) -> dict[str, Ratio]:
        game, players, at = self.game, self.players, self.columns.blocks
        seats = list(enumerate(range(1, players + 1)))

        def wins(top: int, bottom: int = col.ONE, seats: int = 1, offset: float = 0) -> Ratio:
            return Ratio(top, bottom, col.WHOLE_WIN * seats, True, offset)

        ratios = {f"win_share.{seat}": wins(at["shares"] + index) for index, seat in seats}
        ratios |= {
            "draws": Ratio(col.DRAW, is_share=True),
            "unfinished": Ratio(col.UNFINISHED, is_share=True),
        }
        if players > 1:
            ratios["first_player_advantage"] = wins(at["shares"], col.DECIDED, offset=-1 / players)
        ratios |= {
            "turns.mean": Ratio(col.TURNS, col.FINISHED),
            "rounds.mean": Ratio(col.ROUNDS, col.FINISHED),
        }
        if game.timed:
            ratios["minutes.mean"] = Ratio(col.TIME, col.FINISHED, 60 * col.PER_SECOND)
        if game.scored:
            ratios["score.mean"] = Ratio(col.ALL_SCORES, col.FINISHED, players)
            ratios |= {f"score.{seat}.mean": Ratio(col.SCORES + index, col.FINISHED) for index, seat in seats}
        if game.progress and players > 1:
            ratios["lead_changes"] = Ratio(col.LEAD_CHANGES, col.FINISHED)
            ratios["comeback"] = Ratio(col.COMEBACK, col.DECIDED, is_share=True)
            ratios["margin"] = Ratio(col.MARGIN, col.DECIDED, col.WHOLE_MARGIN)
        for index, seat in seats:
            ratios[f"win_rate.{seat}"] = Ratio(at["wins"] + index, is_share=True)
            ratios[f"place.{seat}"] = Ratio(at["places"] + index, col.FINISHED)
            ratios[f"{DECIDED_SHARE}.{seat}"] = wins(at["shares"] + index, col.DECIDED)
        for index, bot in enumerate(self.bots):
            ratios[f"bots.{bot}"] = wins(at["bot_wins"] + index, seats=self._seats_of[index])
        roles = list(enumerate(map(key_of, game.roles)))
        for index, role in roles:
            ratios[f"roles.{role}"] = wins(at["role_wins"] + index, at["role_seats"] + index)
            for pair, other in ((index * len(roles) + n, other) for n, other in roles if n != index):
                ratios[f"matchups.{role}.{other}"] = wins(at["matchup_wins"] + pair, at["matchup_seats"] + pair)
        for name, counter in self.columns.counters.items():
            ratios[f"counters.{name}"] = Ratio(counter.column, counter.over)
        return ratios

    def moments(self, pooled: Tally, name: str) -> Moments | None:
        """None where the metric does not exist, or no game counts towards it."""
        ratio, sums, squares = self.ratios.get(name), pooled.sums[0], pooled.squares[0]
        if ratio is None or sums[ratio.bottom] <= 0:
            return None
        # Other than in the listed pairs, the bottom is 0 or 1, and the top is 0 whenever the bottom is.
        pair = self._pairs.get((ratio.top, ratio.bottom))
        products = sums[ratio.top] if pair is None else pooled.products[0, pair]
        return Moments(ratio, sums[ratio.top], sums[ratio.bottom], squares[ratio.top], squares[ratio.bottom], products)

    def cross_pairs(self, other: "Schema") -> list[tuple[int, int]]:
        """The products of a column of ours with one of `other`'s that paired intervals need."""
        shared = [(ours, other.ratios[name]) for name, ours in self.ratios.items() if name in other.ratios]
        pairs = {(x, y) for a, b in shared for x in (a.top, a.bottom) for y in (b.top, b.bottom)}
        return sorted(pair for pair in pairs if col.ONE not in pair)
