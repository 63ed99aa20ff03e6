"""One card or item in one design: what it is worth, how much it is used, and how that stands among the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from ..experiments.items import MATTERS, Item, negated
from ..experiments.variations import PROBE, PROBE_WINS, with_probe
from ..results.card_list import CardList, card_list_of
from ..results.paired import Difference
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
    most_worth: float  # whatever it costs

    @classmethod
    def of(cls, name: str, barred: Difference) -> "Weight | None":
        card_list, change = card_list_of(barred.a.study), barred[PROBE_WINS]
        if card_list is None or change is None:
            return None
        item = Item(name, barred.a.games, 1, 1, None, barred, basic=name in card_list.basic)
        return cls(barred.a, card_list, name, negated(change), item.most_worth)

    @classmethod
    def among(cls, items: Sequence[Item], name: str) -> "Weight | None":
        return next((cls.of(name, item.barred) for item in items if item.name == name and item.barred), None)

    @property
    def uses(self) -> Estimate | None:
        return self.card_list.uses(self.result, self.name)

    @property
    def outlay(self) -> float:
        spec, uses = self.card_list.spec, self.uses
        times = uses.value if uses else self.card_list.rows[self.name].get(spec.frequency, 1)
        return float(times * (max(self.card_list.paid(self.result, self.name), 1) if spec.price else 1))

    def too_strong_at(self, gain: float, part: float = 1) -> float:
        """That part of the worth beyond which it is too strong. `gain` is the most allowed for each use or coin."""
        return max(MATTERS, part * min(gain * self.outlay, self.most_worth)) if self.outlay else MATTERS


def most_gain(items: Sequence[Item], names: Sequence[str]) -> float:
    """What one of `names` may gain for each use or coin before it is too strong beside the other `items`."""
    others = [(worth, item.outlay) for item in items if item.name not in names and (worth := item.worth)]
    if not others:
        return float("inf")
    helpful = [worth.value / outlay for worth, outlay in others if worth.low > 0]
    return items[0].limit * median(helpful or [max(worth.high, -worth.low) / outlay for worth, outlay in others])


def weigh(bench: Bench, design: Study, name: str, games: int) -> Weight | None:
    table = with_probe(design)
    played = bench.play([table, table.set({f"bot.{PROBE}.without": name})], games)
    return Weight.of(name, played.differences()[0]) if played else None
