"""One card or item in one design: what it is worth, how much it is used, and how that stands among the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from ..experiments.items import MATTERS, Item, negated
from ..experiments.variations import PROBE, PROBE_WINS, with_probe
from ..results.card_list import CardList, card_list_of
from ..results.result import Result
from ..stats.estimates import Estimate
from ..study.study import Study
from .bench import Bench


@dataclass(frozen=True)
class Weight:
    result: Result  # of the design, with nobody barred
    card_list: CardList
    name: str
    worth: Estimate

    @property
    def uses(self) -> Estimate | None:
        return self.card_list.uses(self.result, self.name)

    @property
    def outlay(self) -> float:
        spec, uses = self.card_list.spec, self.uses
        times = uses.value if uses else self.card_list.rows[self.name].get(spec.frequency, 1)
        return float(times * (max(self.card_list.paid(self.result, self.name), 1) if spec.price else 1))

    def too_strong_at(self, gain: float) -> float:
        """The worth beyond which it is too strong, where `gain` is the most allowed for each use or coin."""
        return max(MATTERS, gain * self.outlay) if self.outlay else MATTERS


def most_gain(items: Sequence[Item], names: Sequence[str]) -> float:
    """What one of `names` may gain for each use or coin before it is too strong beside the other `items`."""
    others = [(worth, item.outlay) for item in items if item.name not in names and (worth := item.worth)]
    if not others:
        return float("inf")
    helpful = [worth.value / outlay for worth, outlay in others if worth.low > 0]
    return items[0].limit * median(helpful or [max(worth.high, -worth.low) / outlay for worth, outlay in others])


def weigh(bench: Bench, design: Study, name: str, games: int) -> Weight | None:
    table, card_list = with_probe(design), card_list_of(design)
    played = bench.play([table, table.set({f"bot.{PROBE}.without": name})], games)
    if played is None or card_list is None:
        return None
    (barred,) = played.differences()
    change = barred[PROBE_WINS]
    return Weight(barred.a, card_list, name, negated(change)) if change else None
