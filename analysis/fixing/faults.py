"""What is wrong, as something to measure: how near a changed design comes to mending it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import Protocol

from ..experiments.items import MATTERS, Item, too_strong
from ..experiments.survey import Survey
from ..results.card_list import CardList, card_list_of
from ..results.result import Result
from ..stats.metrics import DECIDED_SHARE, can_be_negative
from ..study.study import Study
from ..study.targets import Range, Verdict
from .bench import Bench
from .harm import MISSED_TARGET, RUINOUS
from .levers import Lever, card_levers, rule_levers
from .weighing import Weight, most_gain, weigh

# A fix aims inside a range, by enough that another report's luck leaves it there: by these parts of the range's width.
_LEAST_MARGIN, _MOST_MARGIN = 0.05, 0.35
# And at this part of the limit for a card that is too strong, since that limit is itself measured.
_STRENGTH_AIM = 0.7
# A card is in use at so many times the rate at which it counts as passed over.
_IN_USE = 5
# One that was far too dear comes down to this many times the middling price, and not just out of the verdict's reach.
_DEAREST = 2
_FEWEST_GAMES = 200
_A_PART = 0.3  # of the way, which a probe should see


@dataclass(frozen=True)
class Reading:
    """`miss` is how far a design is from the aim, where 0 is there. Its scale is the fault's own."""

    result: Result
    miss: float
    past: bool  # the change has gone too far
    passes: bool  # it is within the limit, if not by the margin that is aimed at


class Fault(Protocol):
    @property
    def miss(self) -> float:
        """Today's."""

    @property
    def games(self) -> int:
        """Enough to tell a design that is mended from one that is not."""

    @property
    def probe_games(self) -> int:
        """Enough to see a change that goes a part of the way, which for a large fault is fewer."""

    @property
    def metrics(self) -> Sequence[str]:
        """Those that a fix is meant to move."""

    def levers(self) -> Iterator[list[Lever]]:
        """In groups, the likeliest first."""

    def most_harm(self, lever: Lever) -> float:
        """That a fix may do, as `harm_of` measures it."""

    def read(self, bench: Bench, design: Study, games: int) -> Reading | None: ...


def _games_to_see(change: float, half_width: float, games: int) -> int:
    """How many make an interval half as wide as `change`, if `games` gave `half_width`."""
    needed = games * (2 * half_width / change) ** 2 if change > 0 else math.inf
    return int(max(_FEWEST_GAMES, min(needed, games)))


def _scale(goal: Verdict) -> float:
    return max(map(abs, goal.wanted)) or 1


@dataclass(frozen=True)
class OffTarget:
    """Figures that must lie in ranges. `fresh_games` is how many will confirm a fix."""

    survey: Survey
    goals: Sequence[Verdict]
    fresh_games: int

    @property
    def _today(self) -> Result:
        return self.survey.headline.by_count[self.goals[0].players]

    @property
    def metrics(self) -> list[str]:
        return [goal.metric for goal in self.goals]

    def _aim(self, goal: Verdict) -> Range:
        low, high = goal.wanted
        noise = self._noise(goal) * math.sqrt(max(1, self._today.games / self.fresh_games))
        one_sided = low == 0 and not can_be_negative(goal.metric)
        most = _MOST_MARGIN * (2 if one_sided else 1)
        margin = min(max(2.5 * noise, _LEAST_MARGIN * (high - low)), most * (high - low))
        return low if one_sided else low + margin, high - margin

    def _excess(self, result: Result, goal: Verdict, wanted: Range) -> float:
        """Above 0 if the figure is over a range, and below if under, in parts of the target's upper end."""
        value = result.value(goal.metric)
        if math.isnan(value):  # too few games finish
            return 10 + 100 * result.value("unfinished")
        return (value - min(max(value, wanted[0]), wanted[1])) / _scale(goal)

    def _excesses(self, result: Result) -> list[float]:
        return [self._excess(result, goal, self._aim(goal)) for goal in self.goals]

    @cached_property
    def miss(self) -> float:
        return max(map(abs, self._excesses(self._today)))

    @property
    def games(self) -> int:
        low, high = self.goals[0].wanted
        return self._games_for(min(self.miss, (high - low) / _scale(self.goals[0]) or math.inf))

    @property
    def probe_games(self) -> int:
        return min(self.games, self._games_for(_A_PART * self.miss))

    def _games_for(self, miss: float) -> int:
        return _games_to_see(miss * _scale(self.goals[0]), self._noise(self.goals[0]), self._today.games)

    def _noise(self, goal: Verdict) -> float:
        today = self._today[goal.metric]
        return today.half_width if today and math.isfinite(today.half_width) else 0

    def levers(self) -> Iterator[list[Lever]]:
        study, card_list = self.survey.study, card_list_of(self.survey.study)
        if card_list is None:
            yield rule_levers(study)
            return
        suspects = [name for name in card_list.rows if self._is_suspect(card_list, name)]
        uses = {name: used.value for name in card_list.rows if (used := card_list.uses(self._today, name))}
        rest = sorted((name for name in card_list.rows if name not in suspects), key=lambda name: -uses.get(name, 0))
        yield [*self._of_cards(card_list, suspects), *rule_levers(study)]
        yield list(self._of_cards(card_list, rest))

    def _of_cards(self, card_list: CardList, names: Sequence[str]) -> Iterator[Lever]:
        """One that is too strong already may only get dearer, smaller or rarer."""
        strong = too_strong(self.survey.items)
        for name in names:
            price = f"{card_list.key(name)}.{card_list.spec.price}"
            for lever in card_levers(self.survey.study, card_list, [name], copies=True):
                if name not in strong or (abs(lever.values[0]) > abs(lever.now)) == (lever.keys[0] == price):
                    yield lever

    def most_harm(self, lever: Lever) -> float:
        return RUINOUS

    def _is_suspect(self, card_list: CardList, name: str) -> bool:
        """The study changes it, or its price is far above the rest, or the figure is much better without it."""
        if name in card_list.dear or any(key.startswith(f"{card_list.key(name)}.") for key in self.survey.study.given):
            return True
        removed = next((item.removed for item in self.survey.items if item.name == name), None)
        if removed is None or removed.a.study.players != self._today.study.players:
            return False
        before, after = (max(map(abs, self._excesses(side))) for side in (removed.a, removed.b))
        return after < 0.7 * before and removed.is_real(self.goals[0].metric, len(self.survey.items))

    def read(self, bench: Bench, design: Study, games: int) -> Reading | None:
        result = bench.result_at(design, self.goals[0].players, games)
        return self.judge(result) if result else None

    def judge(self, result: Result) -> Reading:
        excesses, today = self._excesses(result), max(self._excesses(self._today), key=abs)
        past = any(excess * today < 0 for excess in excesses) or self._is_overdone(result)
        passes = not any(self._excess(result, goal, goal.wanted) for goal in self.goals)
        return Reading(result, max(map(abs, excesses)), past, passes)

    def _is_overdone(self, result: Result) -> bool:
        """A gap has no sign, but it has been overdone once the worst seat beats the best."""
        if self.goals[0].metric != "seat_gap":
            return False
        seats = [f"{DECIDED_SHARE}.{seat + 1}" for seat in range(result.study.players)]
        return _have_swapped(seats, self._today, result)


def _have_swapped(metrics: Sequence[str], before: Result, after: Result) -> bool:
    return after.value(max(metrics, key=before.value)) < after.value(min(metrics, key=before.value))


@dataclass(frozen=True)
class UnevenRoles(OffTarget):
    """Each goal is a role's share of wins, and its range is the one allowed for the gap between best and worst."""

    def _excess(self, result: Result, goal: Verdict, wanted: Range) -> float:
        shares = [result.value(metric) for metric in self.metrics]
        return max(0, max(shares) - min(shares) - wanted[1]) / goal.wanted[1]

    def _noise(self, goal: Verdict) -> float:
        return 2 * super()._noise(goal)  # a gap is twice as noisy as a share

    def _is_overdone(self, result: Result) -> bool:
        return _have_swapped(self.metrics, self._today, result)


@dataclass(frozen=True)
class OutOfLine:
    """A card or item that is too strong, or else too weak or too dear."""

    survey: Survey
    card_list: CardList
    name: str
    metrics: Sequence[str] = ()

    @cached_property
    def is_strong(self) -> bool:
        return self.name in too_strong(self.survey.items)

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
        return most_gain(self.survey.items, self.names)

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
            return worth / max(MATTERS, _STRENGTH_AIM * self._gain * item.outlay) - 1
        return self._weakness(self.card_list, uses.value if uses else math.inf, worth)

    def _weakness(self, card_list: CardList, uses: float, worth: float) -> float:
        unused = max(0, 1 - uses / self.least_use) if self.least_use else 0
        dear = 0.0
        if not self.is_strong and self.name in self.card_list.dear:
            dear = math.log(max(1, card_list.price(self.name) / card_list.middling_price / _DEAREST))
        poor_buy = max(0, -worth / MATTERS - 0.5) if card_list.spec.price else 0
        return unused + dear + poor_buy

    @property
    def games(self) -> int:
        item = self._item
        if item is None or item.worth is None:
            return _games_to_see(1, 1, min(self.survey.headline.games, int(100 / max(self.least_use, 0.02))))
        aim = max(MATTERS, _STRENGTH_AIM * self._gain * item.outlay) if self.is_strong else MATTERS
        return _games_to_see(aim / 2 if self.is_strong else 2 * aim, item.worth.half_width, item.games)

    @property
    def probe_games(self) -> int:
        return max(_FEWEST_GAMES, int(self.games / max(1, self.miss) ** 2))

    def levers(self) -> Iterator[list[Lever]]:
        yield card_levers(self.survey.study, self.card_list, self.names, copies=False)
        # What it protects from, or feeds on, may be a rule.
        if self.is_strong:
            yield rule_levers(self.survey.study)

    def most_harm(self, lever: Lever) -> float:
        """One card is no reason to make the game another."""
        return RUINOUS if lever.keys[0].startswith(f"{self.card_list.key(self.name)}.") else MISSED_TARGET / 2

    def read(self, bench: Bench, design: Study, games: int) -> Reading | None:
        weight = weigh(bench, design, self.name, games)
        return self.judge(weight) if weight else None

    def is_surely_in_line(self, weight: Weight, items: Sequence[Item]) -> bool:
        """Beside `items`, which may have been measured in the changed design."""
        most = weight.too_strong_at(most_gain(items, self.names))
        return self.judge(weight).passes and (weight.worth.high if self.is_strong else weight.worth.low) <= most

    def judge(self, weight: Weight) -> Reading:
        worth, uses = weight.worth, weight.uses.value if weight.uses else math.inf
        # Noise must not pass for the opposite fault, so only the fault in hand is judged by its bare figure.
        strong = worth.value if self.is_strong else worth.low
        strength = max(0, strong / weight.too_strong_at(_STRENGTH_AIM * self._gain) - 1)
        weakness = self._weakness(weight.card_list, uses, worth.high if self.is_strong else worth.value)
        passes = not weakness and strong <= weight.too_strong_at(self._gain)
        return Reading(weight.result, strength + weakness, bool(weakness if self.is_strong else strength), passes)
