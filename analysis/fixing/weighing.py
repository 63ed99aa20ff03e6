"""One card or item in one design: what it is worth, how much it is used, and how that stands among the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..experiments.items import MATTERS, Item, negated
from ..experiments.variations import PROBE, PROBE_WINS, with_probe
from ..results.card_list import CardList, card_list_of
from ..results.paired import Difference
from ..results.result import Result
from ..results.strength import Limits, typical_gain
from ..stats.estimates import Estimate
from ..study.study import Study
from .bench import Bench


@dataclass(frozen=True)
class Weight:
    result: Result  # of the design, with nobody barred
    card_list: CardList
    name: str
    worth: Estimate
    limits: Limits

    @classmethod
    def of(cls, name: str, barred: Difference) -> "Weight | None":
        card_list, change = card_list_of(barred.a.study), barred[PROBE_WINS]
        if card_list is None or change is None:
            return None
        return cls(barred.a, card_list, name, negated(change), Limits.of(barred.a, card_list, name))

    @classmethod
    def among(cls, items: Sequence[Item], name: str) -> "Weight | None":
        return next((cls.of(name, item.barred) for item in items if item.name == name and item.barred), None)

    @property
    def uses(self) -> Estimate | None:
        return self.card_list.uses(self.result, self.name)

    def too_strong_at(self, gain: float, part: float = 1) -> float:
        """That part of the worth beyond which it is too strong. `gain` is a typical one's, for each use or coin."""
        return max(MATTERS, part * self.limits.worth(gain, self.card_list.outlay(self.result, self.name)))


def gain_of_others(items: Sequence[Item], names: Sequence[str]) -> float:
    """What a typical one that is not among `names` gains for each use or coin."""
    return typical_gain([(worth, item.outlay) for item in items if item.name not in names and (worth := item.worth)])


def weigh(bench: Bench, design: Study, name: str, games: int) -> Weight | None:
    table = with_probe(design)
    played = bench.play([table, table.set({f"bot.{PROBE}.without": name})], games)
    return Weight.of(name, played.differences()[0]) if played else None
