"""Figures that are out of their ranges, as faults to mend."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..experiments.items import too_strong
from ..experiments.survey import Survey
from ..results.card_list import CardList, card_list_of
from ..results.result import Result
from ..stats.estimates import Estimate
from ..stats.metrics import DECIDED_SHARE, can_be_negative
from ..study.study import Study
from ..study.targets import Range, Verdict
from .bench import BRIEFLY, Bench
from .faults import FAR, Reading, games_to_see
from .harm import RUINOUS
from .levers import Lever, card_levers, rule_levers

# A fix aims inside a range, by enough that another report's luck leaves it there: by these parts of the range's width.
_LEAST_MARGIN, _MOST_MARGIN = 0.05, 0.35
_A_PART = 0.3  # of the way, which a probe should see
_OF_SEATS = ("seat_gap", "first_player_advantage", "win_share", DECIDED_SHARE)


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

    @property
    def practice(self) -> float:
        return BRIEFLY if self.survey.study.learns else 0

    @property
    def is_blurred(self) -> bool:
        return self.survey.study.learns and self.goals[0].metric.startswith(_OF_SEATS)

    def figure(self, result: Result, metric: str) -> Estimate | None:
        return result[metric]

    def _aim(self, goal: Verdict) -> Range:
        low, high = goal.wanted
        noise = self._noise(goal) * math.sqrt(max(1, self._today.games / self.fresh_games))
        one_sided = self._is_at_most(goal)
        most = _MOST_MARGIN * (2 if one_sided else 1)
        margin = min(max(2.5 * noise, _LEAST_MARGIN * (high - low)), most * (high - low))
        return low if one_sided else low + margin, high - margin

    def _is_at_most(self, goal: Verdict) -> bool:
        return goal.wanted[0] == 0 and not can_be_negative(goal.metric)

    def _excess(self, result: Result, goal: Verdict, wanted: Range) -> float:
        """Above 0 if the figure is over a range, and below if under, in parts of the target's upper end."""
        figure = self.figure(result, goal.metric)
        if figure is None:  # too few games finish
            return FAR * (1 + 10 * result.value("unfinished"))
        return (figure.value - min(max(figure.value, wanted[0]), wanted[1])) / _scale(goal)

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
        return games_to_see(miss * _scale(self.goals[0]), self._noise(self.goals[0]), self._today.games)

    def _noise(self, goal: Verdict) -> float:
        today = self.figure(self._today, goal.metric)
        return today.half_width if today and math.isfinite(today.half_width) else 0

    def levers(self) -> Iterator[list[Lever]]:
        study, card_list = self.survey.study, card_list_of(self.survey.study)
        if self.goals[0].metric.startswith(_OF_SEATS):
            yield rule_levers(study, head_starts=True)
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
        return self.judge(result) if result and self.complete(bench, result) else None

    def complete(self, bench: Bench, result: Result) -> bool:
        """Play any games that the figure needs beyond a result's own. False if they cannot be played."""
        return True

    def is_sure(self, result: Result) -> bool:
        """Whether fresh games leave no doubt, beyond any that their verdict gives."""
        return True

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
