"""What a change must not make worse, although the study sets no target for it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ..stats.estimates import Estimate
from ..stats.metrics import is_fraction, metric_of, weighed_card
from ..study.study import Study
from ..study.targets import Range
from .result import Result, as_json
from .strength import MATTERS
from .worth import copies_of, rare_below, use_metric, uses_in

# A figure leaves its range; a card falls out of use; one meets its limit only by being rarer; one becomes too strong;
# a figure of what the game is like to play passes its limit.
Kind = Literal["figure", "unused", "rarer", "too strong", "experience"]

# For each figure, the range outside which a report remarks on it, and the least change that counts.
_LIMITS: dict[str, tuple[Range, float]] = {
    "seat_gap": ((0, 0.02), MATTERS),
    "ties": ((0, 0.1), 2 * MATTERS),
    "draws": ((0, 0.1), 2 * MATTERS),
    "comeback": ((0.1, 1), 2 * MATTERS),
}
_LENGTHS = ("minutes", "rounds", "turns")
_MUCH_LONGER, _MUCH_HARSHER = 1.25, 1.2
_NOTICEABLY = 0.1  # the part by which a figure that is already off the game's own target must move
_IN_USE = 3  # times the rate at which a card counts as unused


@dataclass(frozen=True)
class Guard:
    """A change does no harm while the figure stays in `wanted`."""

    metric: str
    players: int
    wanted: Range
    kind: Kind = "figure"
    card: str = ""
    copies: float = 0  # of that card, before the change

    def applies_to(self, study: Study) -> bool:
        if self.kind == "rarer":
            return copies_of(study, self.card) < self.copies
        # To take a card out altogether is plain to see, and the designer's own choice.
        return self.kind != "unused" or copies_of(study, self.card) > 0

    def is_passed(self, result: Result) -> bool:
        """Whether the figure is out of range, if only by luck."""
        if not self.applies_to(result.study):
            return False
        value = result.value(self.metric)
        if self.kind == "rarer":
            return not value <= self.wanted[1]
        return value < self.wanted[0] or value > self.wanted[1]


@dataclass(frozen=True)
class Harm:
    guard: Guard
    before: Estimate | None
    after: Estimate | None

    def to_json(self) -> dict[str, Any]:
        fields = {"metric": self.guard.metric, "players": self.guard.players, "kind": self.guard.kind}
        return fields | {"before": as_json(self.before), "after": as_json(self.after)}


def guards_for(before: Result) -> list[Guard]:
    """At its own number of players. A figure that has a target is left to that."""
    players, targeted = before.study.players, before.study.targets.at(before.study.players)
    figures = [Guard(metric, players, wanted) for metric, wanted in _figures(before) if metric not in targeted]
    return [*figures, *_cards(before)]


def _figures(before: Result) -> Iterator[tuple[str, Range]]:
    study = before.study
    families = {metric_of(metric).name for metric in study.targets.at(study.players)}
    if families.intersection(_LENGTHS):
        families.update(_LENGTHS)
    else:
        length = "minutes.mean" if study.game.timed else "rounds.mean"
        if found := before[length]:
            yield length, (0, _MUCH_LONGER * found.value)
    for metric, (low, high) in study.game.targets.items():
        if metric_of(metric).name not in families and metric in before.metrics and (found := before[metric]):
            slack = _NOTICEABLY * abs(found.value)
            yield (
                metric,
                (
                    low if found.value >= low else found.value - slack,
                    high if found.value <= high else found.value + slack,
                ),
            )
    if study.game.setback and (found := before[setback := f"counters.{study.game.setback}"]) and found.value:
        yield setback, (0, _MUCH_HARSHER * _lengthening(before) * found.value)
    if before.sides == "together":  # there are no rivals to be fair to, and a loss is no draw
        return
    for metric, ((low, high), least) in _LIMITS.items():
        if metric in before.metrics and (found := before[metric]):
            yield metric, (max(0, min(low, found.value - least)), min(1, max(high, found.value + least)))
    roles = {name: found.value for name in before.metrics if name.startswith("roles.") and (found := before[name])}
    for metric in roles if "roles" not in families else ():
        yield metric, (max(0, min(roles.values()) - 2 * MATTERS), min(1, max(roles.values()) + 2 * MATTERS))


def _lengthening(before: Result) -> float:
    """How many times longer the targets ask the game to be. A longer game's worst moment is worse of itself."""
    lengths = (v for v in before.verdicts if metric_of(v.metric).name in _LENGTHS and not is_fraction(v.metric))
    return max([1, *(v.wanted[0] / v.estimate.value for v in lengths if v.estimate and v.estimate.value)])


def _cards(before: Result) -> Iterator[Guard]:
    study, uses = before.study, uses_in(before)
    rare = rare_below(list(uses.values()))
    for card, times in uses.items():
        if times >= _IN_USE * rare and (metric := use_metric(study, card)):
            yield Guard(metric, study.players, (rare, 100 * times), "unused", card)
    for metric, (_, most) in study.targets.at(study.players).items():
        card = weighed_card(metric) or ""
        if (
            metric.startswith("worth.")
            and before.value(metric) > most > 0
            and (used := before.worths[card].uses().value)
        ):
            # A card is weakened if it would keep to its limit when used as often as before.
            yield Guard(f"worth_per_use.{card}", study.players, (0, most / used), "rarer", card, copies_of(study, card))


def harms_among(guards: Sequence[Guard], before: Result, after: Result) -> Iterator[Harm]:
    """Those that are passed beyond noise, allowing for how many there are. Both have one number of players."""
    told_length = False
    for guard in (guard for guard in guards if guard.is_passed(after)):
        is_length = metric_of(guard.metric).name in _LENGTHS
        was, now = (result.estimate(guard.metric, len(guards)) for result in (before, after))
        if guard.kind == "rarer" or (was and now and _differ(was, now) and not (is_length and told_length)):
            told_length |= is_length
            yield Harm(guard, before[guard.metric], after[guard.metric])


def _differ(one: Estimate, other: Estimate) -> bool:
    lower, higher = sorted((one, other), key=lambda estimate: estimate.value)
    return higher.value - lower.value > math.hypot(lower.high - lower.value, higher.value - higher.low)


def harms_between(before: Iterable[Result], after: Iterable[Result]) -> list[Harm]:
    """At each number of players that both were played with."""
    changed = {result.study.players: result for result in after}
    pairs = [(result, changed[result.study.players]) for result in before if result.study.players in changed]
    return [harm for was, now in pairs for harm in harms_among(guards_for(was), was, now)]
