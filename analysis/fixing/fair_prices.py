"""For each priced card or item, the prices at which it is neither a must-buy nor ignored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal

from ..experiments.items import MATTERS, too_strong
from ..experiments.survey import Survey
from ..results.card_list import CardList, card_list_of
from ..runner.runner import Runner
from ..stats.estimates import Estimate
from .allowance import plan_allowance
from .bench import AFRESH, BRIEFLY, Bench
from .levers import price_ladder
from .weighing import Weight, gain_of_others, weigh

Standing = Literal["must-buy", "fair", "ignored", "a poor buy"]

_FIRST_GAMES, _GROWTH = 400, 4
_PRICES_TRIED = 6  # for a typical one
_OVERRUN = 1.5  # past this many times the games planned, no further card is begun


@dataclass(frozen=True)
class PriceTrial:
    standing: Standing
    sure: bool  # whether the intervals leave no doubt of that
    use: Estimate
    worth: Estimate | None


@dataclass(frozen=True)
class FairPrice:
    """`low` and `high` are None if no price that was tried is fair. Each price was changed alone."""

    today: float
    low: float | None
    high: float | None
    tried: dict[float, PriceTrial]  # from the cheapest
    is_rough: bool  # a learner was trained only once at each other price

    @property
    def standing(self) -> Standing:
        return self.tried[self.today].standing

    @property
    def is_searched(self) -> bool:
        """If not, only today's price is judged."""
        return len(self.tried) > 1

    @property
    def is_open(self) -> bool:
        """Whether it was still fair at the dearest price that can be tried."""
        return self.is_searched and self.high == max(self.tried)

    @property
    def sure(self) -> bool:
        """Of the prices on both sides of each end."""
        prices = list(self.tried)
        pairs = pairwise(prices)
        ends = [price for a, b in pairs if self.tried[a].standing != self.tried[b].standing for price in (a, b)]
        return not self.is_rough and all(self.tried[price].sure for price in ends or prices)

    def to_json(self) -> dict[str, Any]:
        tried = [
            {"price": price, "standing": one.standing, "sure": one.sure, "use": one.use.to_json()}
            | {"worth": one.worth.to_json() if one.worth else None}
            for price, one in self.tried.items()
        ]
        ends = {"low": self.low, "high": self.high, "or_more": self.is_open, "searched": self.is_searched}
        return ends | {"today": self.standing, "sure": self.sure, "tried": tried}


def _judged(use: Estimate, worth: Estimate | None, least_use: float, most_worth: float) -> PriceTrial:
    if use.value < least_use or worth is None:
        return PriceTrial("ignored", use.high < least_use, use, worth)
    used = use.low >= least_use
    # As in the verdicts, luck alone must not make it matter.
    if worth.value > most_worth and worth.low > MATTERS:
        return PriceTrial("must-buy", worth.low > most_worth, use, worth)
    if worth.value < -MATTERS and worth.high < 0:
        return PriceTrial("a poor buy", worth.high < -MATTERS, use, worth)
    return PriceTrial("fair", used and worth.high <= most_worth and worth.low >= -MATTERS, use, worth)


def _last_that_holds(holds: Callable[[int], bool], start: int, end: int) -> int:
    """From `start`, where it does, towards `end`: in steps that double, and then by halves."""
    sign, good, bad = (1 if end >= start else -1), 0, abs(end - start) + 1
    while bad - good > 1:
        unbounded = bad == abs(end - start) + 1
        step = min(max(2 * good, 1), bad - 1) if unbounded else (good + bad) // 2
        good, bad = (step, bad) if holds(start + sign * step) else (good, step)
    return start + sign * good


@dataclass
class _Pricing:
    bench: Bench
    survey: Survey
    card_list: CardList
    name: str
    most_games: int
    practice: float
    ignored: int  # the cards that would need fresh trainings too
    tried: dict[float, PriceTrial] = field(default_factory=dict)

    def find(self, prices: Sequence[float]) -> FairPrice:
        today = self.card_list.rows[self.name][self.card_list.spec.price]
        here, last = prices.index(today), len(prices) - 1
        standing = (self.tried.setdefault(today, self._today())).standing

        def is_as(wanted: Standing) -> Callable[[int], bool]:
            return lambda index: self._standing(prices[index]) == wanted

        def is_too_dear(index: int) -> bool:
            return self._standing(prices[index]) in ("ignored", "a poor buy")

        # A little practice follows a price well, but does not find the new way to play that a lower one may open up.
        if standing == "ignored" and self.survey.study.learns:
            if not self.bench.affords_trainings(self.bench.allowance / _OVERRUN / self.ignored):
                return FairPrice(today, None, None, self.tried, is_rough=True)
            self.practice = AFRESH
        if standing == "fair":
            ends = [_last_that_holds(is_as("fair"), here, end) for end in (0, last)]
        else:
            sign, end = (1, last) if standing == "must-buy" else (-1, 0)
            first = sign + _last_that_holds(is_as("must-buy") if sign > 0 else is_too_dear, here, end)
            is_fair = 0 <= first <= last and is_as("fair")(first)
            ends = sorted([first, _last_that_holds(is_as("fair"), first, end)]) if is_fair else []
        low, high = [prices[index] for index in ends] or (None, None)
        return FairPrice(today, low, high, dict(sorted(self.tried.items())), self.survey.study.learns)

    def _today(self) -> PriceTrial:
        """From the report's own games, so that it agrees with the verdicts."""
        item = next(item for item in self.survey.items if item.name == self.name)
        use = self.card_list.uses(self.survey.headline, self.name)
        assert use is not None
        if self.name in too_strong(self.survey.items):
            return PriceTrial("must-buy", True, use, item.worth)
        return _judged(use, item.worth, self._least_use, item.limits.worth(self._gain, item.outlay))

    @property
    def _least_use(self) -> float:
        return self.card_list.ignored_below(self.survey.headline, self.name)

    @property
    def _gain(self) -> float:
        """Others that are too strong are about to change, and so are no yardstick."""
        return gain_of_others(self.survey.items, [self.name, *too_strong(self.survey.items)])

    def _standing(self, price: float) -> Standing | None:
        """None at a price that the game refuses. Games are added while it is in doubt."""
        if price in self.tried:
            return self.tried[price].standing
        key = f"{self.card_list.key(self.name)}.{self.card_list.spec.price}"
        design, games = self.bench.design({key: price}, "prices", self.practice, alone=True, sketch=True), _FIRST_GAMES
        while design and (weight := weigh(self.bench, design, self.name, min(games, self.most_games))):
            self.tried[price] = self._judge(weight)
            if self.tried[price].sure or games >= self.most_games:
                break
            games *= _GROWTH
        return self.tried[price].standing if price in self.tried else None

    def _judge(self, weight: Weight) -> PriceTrial:
        assert weight.uses is not None
        return _judged(weight.uses, weight.worth, self._least_use, weight.too_strong_at(self._gain))


def priced_cards(survey: Survey) -> list[str]:
    """Those whose fair price can be measured. A basic one is not meant to be as attractive as the rest."""
    card_list = card_list_of(survey.study)
    if card_list is None or not card_list.priced:
        return []
    measured = [item.name for item in survey.items if item.barred and not item.basic]
    return [name for name in measured if card_list.rows[name][card_list.spec.price] is not None]


def fair_prices(runner: Runner, survey: Survey) -> dict[str, FairPrice]:
    """Those that are worth most come first, in case the games run out."""
    card_list, names = card_list_of(survey.study), priced_cards(survey)
    if card_list is None or not names or not (games := plan_allowance(runner, survey).prices):
        return {}
    bench = Bench(runner, survey.headline, _OVERRUN * games, "Finding fair prices")
    # Each price has two designs. With a learner, most of the games are its practice.
    for_a_design = games / len(names) / _PRICES_TRIED / (8 if survey.study.learns else 2)
    most_games = min(survey.headline.games, max(_FIRST_GAMES, int(for_a_design)))
    worths = {item.name: abs(item.worth.value) for item in survey.items if item.worth}
    practice, found = AFRESH if len(names) * _PRICES_TRIED * bench.cost_of(AFRESH) < games else BRIEFLY, {}
    ranked, today = sorted(names, key=lambda name: -worths.get(name, 0)), survey.headline
    uses = {name: used.value for name in names if (used := card_list.uses(today, name))}
    ignored = {name for name, times in uses.items() if times < card_list.ignored_below(today, name)}
    for name in ranked:
        if bench.left > 0:
            pricing = _Pricing(bench, survey, card_list, name, most_games, practice, len(ignored) or 1)
            found[name] = pricing.find(price_ladder(survey.study, card_list, name))
    return found
