"""A card or item that is out of line, as a fault to mend."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

from ...sim.engine.schema.errors import InputError
from ..experiments.budget import Budget
from ..experiments.combinations import COUNTS, overshadowed
from ..experiments.items import MATTERS, Item, measure_worths, too_strong
from ..experiments.survey import Survey
from ..results.card_list import CardList, card_list_of
from ..study.study import Study
from .bench import AFRESH, BRIEFLY, Bench
from .faults import FEWEST_GAMES, Reading, games_to_see
from .harm import MISSED_TARGET, RUINOUS
from .levers import Lever, card_levers, rule_levers
from .weighing import Weight, gain_of_others, weigh

# A fix aims at this part of the limit for a card that is too strong, since that limit is itself measured.
_STRENGTH_AIM = 0.7
# A card is in use at so many times the rate at which it counts as passed over.
_IN_USE = 5
# One that was far too dear comes down to this many times the middling price, and not just out of the verdict's reach.
_DEAREST = 2
_OVERWHELMING = 3  # times the limit


@dataclass(frozen=True)
class OutOfLine:
    """A card or item that is too strong, or else too weak or too dear."""

    survey: Survey
    card_list: CardList
    name: str
    metrics: Sequence[str] = ()
    beside: Sequence[Item] = ()  # the others to measure it against, if not the report's own
    is_blurred: bool = False

    @cached_property
    def is_strong(self) -> bool:
        return self.name in too_strong(self.survey.items)

    @cached_property
    def _is_overshadowed(self) -> bool:
        return self.name in overshadowed(self.survey.items, self.survey.absences)

    @cached_property
    def names(self) -> list[str]:
        """It, and any with the same effects that share its verdict."""
        strong = too_strong(self.survey.items) if self.is_strong else {}
        return [self.name, *(twin for twin in self.card_list.twins[self.name] if twin != self.name and twin in strong)]

    @property
    def _item(self) -> Item | None:
        return next((item for item in self.survey.items if item.name == self.name), None)

    @cached_property
    def _gain(self) -> float:
        gain = gain_of_others(self.survey.items, self.names)
        return max(gain, gain_of_others(self.beside, self.names)) if any(item.worth for item in self.beside) else gain

    def with_yardstick(self, bench: Bench, budget: Budget) -> "OutOfLine":
        """One that decides games alone makes all the rest look weak, and beside those it would be weakened too far."""
        item = self._item
        if item is None or too_strong(self.survey.items).get(self.name, 0) < _OVERWHELMING * item.limit:
            return self
        design = bench.design({key: 0 for name in self.names for key in self.card_list.removal(name)}, "yardstick", 0)
        result = bench.result_at(design, design.players, min(budget.headline, self.games)) if design else None
        if result is None or (card_list := card_list_of(result.study)) is None:
            return self
        names, games = list(card_list.rows), budget.games("items", 2 * len(card_list.rows))
        try:
            return replace(self, beside=list(measure_worths(bench.runner, result, card_list, names, games).values()))
        except InputError:
            return self

    @cached_property
    def least_use(self) -> float:
        """A card that is mended is still used. One that was too dear must sell at least a fair part of the usual."""
        headline, rows = self.survey.headline, self.card_list.rows
        uses = {name: used.value for name in rows if (used := self.card_list.uses(headline, name))}
        least = _IN_USE * self.card_list.rare_below(headline)
        if self.is_strong:
            return min(least, uses.get(self.name, 0) / 2)
        return max(least, median(uses.values()) / _IN_USE) if uses else 0

    @property
    def miss(self) -> float:
        item, uses = self._item, self.card_list.uses(self.survey.headline, self.name)
        worth = item.worth.value if item and item.worth else 0
        if self.is_strong and item:
            return worth / self._aim(item) - 1
        return self._weakness(self.card_list, uses.value if uses else math.inf, worth)

    def _aim(self, item: Item) -> float:
        return max(MATTERS, _STRENGTH_AIM * item.limits.worth(self._gain, item.outlay))

    @property
    def practice(self) -> float:
        """A learner that passes a card over goes on doing so with practice, however good it gets."""
        uses = self.card_list.uses(self.survey.headline, self.name)
        if not self.survey.study.learns:
            return 0
        return AFRESH if uses and uses.value < self.least_use else BRIEFLY

    def _weakness(self, card_list: CardList, uses: float, worth: float) -> float:
        unused = max(0, 1 - uses / self.least_use) if self.least_use else 0
        dear = 0.0
        if not self.is_strong and self.name in self.card_list.dear:
            dear = math.log(max(1, card_list.price(self.name) / card_list.middling_price / _DEAREST))
        poor_buy = max(0, -worth / MATTERS - 0.5) if card_list.spec.price else 0
        in_the_shade = max(0, 1 - worth / (2 * COUNTS)) if self._is_overshadowed else 0
        return unused + dear + poor_buy + in_the_shade

    @property
    def games(self) -> int:
        item = self._item
        if item is None or item.worth is None:
            return games_to_see(1, 1, min(self.survey.headline.games, int(100 / max(self.least_use, 0.02))))
        aim = self._aim(item) if self.is_strong else MATTERS
        return games_to_see(aim / 2 if self.is_strong else 2 * aim, item.worth.half_width, item.games)

    @property
    def probe_games(self) -> int:
        return max(FEWEST_GAMES, int(self.games / max(1, self.miss) ** 2))

    def levers(self) -> Iterator[list[Lever]]:
        levers = card_levers(self.survey.study, self.card_list, self.names, copies=False)
        if self.practice:
            # Each trial takes training, so the price comes first: a learner follows a price best.
            price = f"{self.card_list.key(self.name)}.{self.card_list.spec.price}"
            prices = [lever for lever in levers if lever.keys[0] == price]
            yield [lever for lever in prices if (lever.values[0] > lever.now) == self.is_strong]
            levers = [lever for lever in levers if lever not in prices]
        if self.practice == AFRESH:
            levers = [lever for lever in levers if lever.values[0] > lever.now]
        yield levers
        # What it protects from, or feeds on, may be a rule.
        if self.is_strong:
            yield rule_levers(self.survey.study)

    def most_harm(self, lever: Lever) -> float:
        """One card is no reason to make the game another."""
        return RUINOUS if lever.keys[0].startswith(f"{self.card_list.key(self.name)}.") else MISSED_TARGET / 2

    def read(self, bench: Bench, design: Study, games: int) -> Reading | None:
        weight = weigh(bench, design, self.name, games)
        return self.judge(weight) if weight else None

    def is_surely_in_line(self, weight: Weight, items: Sequence[Item] | None = None) -> bool:
        """Beside `items`, where those have been measured in the changed design."""
        most = weight.too_strong_at(self._gain if items is None else gain_of_others(items, self.names))
        if self._is_overshadowed and weight.worth.low <= 0:
            return False
        return self.judge(weight).passes and (weight.worth.high if self.is_strong else weight.worth.low) <= most

    def judge(self, weight: Weight) -> Reading:
        worth, uses = weight.worth, weight.uses.value if weight.uses else math.inf
        # Noise must not make a weak one look too strong.
        strong = worth.value if self.is_strong else worth.low
        strength = max(0, strong / weight.too_strong_at(self._gain, _STRENGTH_AIM) - 1)
        weakness = self._weakness(weight.card_list, uses, worth.value)
        passes = not weakness and strong <= weight.too_strong_at(self._gain)
        return Reading(weight.result, strength + weakness, bool(weakness if self.is_strong else strength), passes)
