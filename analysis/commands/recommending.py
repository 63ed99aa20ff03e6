"""The design that a sweep recommends: the smallest change that will do, or else the nearest to doing."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from ...sim.engine.schema.errors import InputError
from ..results.card_list import card_list_of
from ..results.harm import Harm, harms_between
from ..results.result import Result, as_json
from ..results.strength import MATTERS, cards_to_judge, strength
from ..results.worth import Worth
from ..study.study import Study
from ..study.targets import Status, Verdict

if TYPE_CHECKING:
    from .points import Point, Sweep

CardStanding = Literal["fine", "unsettled", "too strong", "poor buy", "unused"]
_CARD_STANDINGS: tuple[CardStanding, ...] = ("fine", "unsettled", "unused", "poor buy", "too strong")
_CIRCUMSTANCES = ("players", "bots", "roles", "seed", "games", "rotate_seats", "bot", "targets")
_MOST_CANDIDATES = 30  # to judge again more strictly
_MOST_YARDSTICKS = 6
_BLURRED = 5 * MATTERS  # with an interval wider than this, a card could be far too strong and not show it


def design_keys(keys: Sequence[str], study: Study) -> list[str]:
    """Those that a designer chooses. A design must do under every value of the others, such as players or bots."""
    chosen = [key for key in keys if key in study.game.params or key.partition(".")[0] not in _CIRCUMSTANCES]
    return chosen or [key for key in keys if key == "players"]


@dataclass(eq=False)
class Choice:
    """One value for each design key, with a point for each of the circumstances that it was played in."""

    set: dict[str, Any]
    points: list["Point"]
    size: float  # of its change from the study: 1 for each key that differs, and the part of its range that it crosses
    cards: dict[str, CardStanding]

    def with_status(self, status: Status) -> frozenset[str]:
        return frozenset(metric for point in self.points for metric, its in point.statuses if its == status)

    @property
    def room(self) -> float:
        return min(point.room for point in self.points)

    @property
    def will_do(self) -> bool:
        return all(point.status == "met" for point in self.points) and all(its == "fine" for its in self.cards.values())

    @property
    def results(self) -> list[Result]:
        return [result for point in self.points if (result := point.result)]


def choices_among(study: Study, keys: Sequence[str], points: Iterable["Point"]) -> list[Choice]:
    """Those that were played in every circumstance, the smallest change first."""
    chosen, groups = design_keys(keys, study), dict[str, list["Point"]]()
    for point in points:
        groups.setdefault(repr([point.set[key] for key in chosen]), []).append(point)
    whole = [its for its in groups.values() if all(point.games for point in its)]
    whole = whole or [played for its in groups.values() if (played := [point for point in its if point.games])]
    sizes = [_sizes(study, key, [its[0].set[key] for its in whole]) for key in chosen]
    choices = [
        Choice({key: its[0].set[key] for key in chosen}, its, sum(size[place] for size in sizes), {})
        for place, its in enumerate(whole)
    ]
    return sorted(choices, key=lambda choice: choice.size)


def _sizes(study: Study, key: str, values: Sequence[Any]) -> list[float]:
    own = None
    with suppress(InputError):  # a key of another sheet than the study's own
        own = study.param(key).default
    if not all(type(value) in (int, float) for value in (own, *values)):
        return [2.0 * (value != own) for value in values]
    span = max(own, *values) - min(own, *values)  # type: ignore[operator, type-var]
    return [0 if value == own else 1 + abs(value - own) / span for value in values]


@dataclass(frozen=True)
class Recommendation:
    """If `status` is not "met", no design is shown to do, and `best` is the nearest."""

    best: Choice
    status: Status
    unmet: list[tuple["Point", Verdict]]  # its targets that are not met
    unmoved: list[str]  # the metrics that no design brings on target, and that the sweep does not clearly move
    harms: list[Harm]  # against the study's own design, if the sweep played that
    choices: list[Choice]

    @property
    def set(self) -> dict[str, Any]:
        return self.best.set

    @property
    def met(self) -> bool:
        return self.status == "met"

    @property
    def is_today(self) -> bool:
        return self.best.size == 0

    def to_json(self) -> dict[str, Any]:
        unmet = [
            {"metric": v.metric, "players": v.players, "range": list(v.wanted), "status": v.status}
            | {"estimate": as_json(v.estimate)}
            for _, v in self.unmet
        ]
        fields = {"set": self.set, "met": self.met, "status": self.status, "unchanged": self.is_today, "unmet": unmet}
        harms = [harm.to_json() for harm in self.harms]
        return fields | {"unmoved": self.unmoved, "cards": self.best.cards, "harms": harms}


def recommend(sweep: "Sweep") -> Recommendation | None:
    """None where the sweep varies no part of the design, but only its bots or seed."""
    if not design_keys(sweep.keys, sweep.study):
        return None
    choices = choices_among(sweep.study, sweep.keys, sweep.points)
    _judge_cards(sweep, choices)
    today = choices[0].results if choices[0].size == 0 else []

    def harms(choice: Choice) -> list[Harm]:
        pairs = zip(today, choice.results, strict=False) if today and choice.size else ()
        return [harm for before, after in pairs for harm in harms_between([before], [after])]

    if passing := [choice for choice in choices if choice.will_do]:
        roomiest = sorted(passing, key=lambda choice: -choice.room)[:_MOST_CANDIDATES]
        # Among many, one can meet its targets by luck. Today's design was not picked out, so it needs no allowance.
        candidates = sorted(dict.fromkeys([*passing[:_MOST_CANDIDATES], *roomiest]), key=lambda choice: choice.size)
        sure = (one for one in candidates if _is_sure(one, len(choices) if one.size else 1))
        first = None
        for choice in sure:
            found = Recommendation(choice, "met", [], [], harms(choice), choices)
            if not found.harms:
                return found
            first = first or found
        return first or Recommendation(roomiest[0], "too close to call", [], [], harms(roomiest[0]), choices)

    unmoved = [metric for metric, found in sweep.standings.items() if not found["met"] and _is_flat(sweep, metric)]
    best = min(choices, key=lambda choice: _distance(choice, unmoved))
    unmet = [(p, v) for p in best.points if (result := p.result) for v in result.verdicts if v.status != "met"]
    missed = best.with_status("missed") or {"too strong", "poor buy"} & set(best.cards.values())
    return Recommendation(best, "missed" if missed else "too close to call", unmet, unmoved, harms(best), choices)


def _is_sure(choice: Choice, tests: int) -> bool:
    return all(verdict.status == "met" for result in choice.results for verdict in result.verdicts_among(tests))


def _is_flat(sweep: "Sweep", metric: str) -> bool:
    table = sweep.table[sweep.table["games"] > 0]
    return bool(table[metric].notna().all() and table[f"{metric}.low"].max() <= table[f"{metric}.high"].min())


def _distance(choice: Choice, unmoved: Sequence[str]) -> tuple[float, ...]:
    """Noise in a figure that the sweep does not move must not pick the design."""
    missed, close = (len(choice.with_status(status).difference(unmoved)) for status in ("missed", "too close to call"))
    faults = sum(standing not in ("fine", "unsettled") for standing in choice.cards.values())
    far = sum(
        math.log1p(shortfall)
        for point in choice.points
        for (metric, _), shortfall in zip(point.statuses, point.shortfalls, strict=True)
        if metric not in unmoved
    )
    doubts = close + sum(standing == "unsettled" for standing in choice.cards.values())
    return missed + faults, missed, far, doubts, choice.size


def _cards_judged(study: Study, keys: Sequence[str], choices: Sequence[Choice]) -> list[str]:
    """Those whose price or effect is swept, and that are weighed in every design but have no target for that."""
    weighed = {point.weighed for choice in choices for point in choice.points}
    return [card for card in cards_to_judge(study, keys) if all(card in cards for cards in weighed)]


def _weight(results: Iterable[Result], cards: Sequence[str]) -> float:
    return sum(abs(found.value) for result in results for card in cards if (found := result[f"worth.{card}"]))


def yardstick_points(study: Study, keys: Sequence[str], points: Sequence["Point"]) -> list["Point"]:
    """Where to weigh the other cards. What those are worth falls as a swept one's worth rises, so they span that."""
    choices = choices_among(study, keys, points)
    if not (cards := _cards_judged(study, keys, choices)):
        return []
    choices.sort(key=lambda choice: _weight(choice.results, cards))
    places = {round(step * (len(choices) - 1) / (_MOST_YARDSTICKS - 1)) for step in range(_MOST_YARDSTICKS)}
    return [point for place in sorted(places) for point in choices[place].points]


def _judge_cards(sweep: "Sweep", choices: Sequence[Choice]) -> None:
    """As a report would. A design with no yardstick of its own borrows that of the one most like it."""
    cards = _cards_judged(sweep.study, sweep.keys, choices)
    circumstances = [key for key in sweep.keys if key not in choices[0].set]
    played = [
        (choice, point, result, repr([point.set[key] for key in circumstances]), _weight([result], cards))
        for choice in (choices if cards else ())
        for point, result in zip(choice.points, choice.results, strict=True)
    ]
    yardsticks = [(where, weight, found) for _, point, _, where, weight in played if (found := point.yardstick)]
    for choice, point, result, where, weight in played:
        near = {abs(its - weight): found for there, its, found in yardsticks if there == where}
        others = point.yardstick or (near[min(near)] if near else {})
        for card in cards:
            standings = choice.cards.get(card, "fine"), _standing(result.worths[card], others, len(cards))
            choice.cards[card] = max(standings, key=_CARD_STANDINGS.index)


def _standing(worth: Worth, others: Mapping[str, Worth], tests: int) -> CardStanding:
    own, times = worth.in_all(tests), strength(worth, others, tests)
    if own is None:
        return "unused" if worth.copies else "fine"
    usual, card_list = worth.barred.a, card_list_of(worth.barred.a.study)
    if card_list and card_list.spec.price:
        used = card_list.uses(usual, worth.name)
        if used and used.value < card_list.ignored_below(usual, worth.name):
            return "unused"
        if own.high < -MATTERS:
            return "poor buy"
    if times and times.low > 1:
        return "too strong"
    return "unsettled" if times is None or times.value > 1 or (times.high > 1 and own.half_width > _BLURRED) else "fine"
