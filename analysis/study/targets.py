"""The range that each metric should fall in, and whether it does."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from ...sim.engine.kernel import uses
from ...sim.engine.rules.game import Game, Inputs
from ...sim.engine.rules.state import may_use
from ...sim.engine.schema.errors import InputError, did_you_mean
from ...sim.engine.schema.params import Param, show
from ..inputs.problems import Problems
from ..stats.estimates import Estimate
from ..stats.metrics import can_be_negative, card_sheet, is_fraction, is_metric, metric_names, weighed_card

Range = tuple[float, float]
Status = Literal["met", "missed", "too close to call"]
EVERY_CARD = "*"
_NO_FIGURE = 50  # the shortfall of a figure that does not exist


@lru_cache(maxsize=16)
def can_bar(game: Game) -> bool:
    """Whether a player can be barred from its cards, which is how their worth is measured."""
    return card_sheet(game) is not None and uses(game, may_use)


def require_barring(game: Game, key: str) -> None:
    if card_sheet(game) is None:
        raise InputError(f"{key}: {game.title} has no sheet of cards or items, so nothing in it has a worth.")
    if not can_bar(game):
        raise InputError(
            f"{key}: a card's worth is measured by barring a player from it, and the rules of {game.title} cannot do "
            "that. They must ask may_use(state, seat, card) before a card is used."
        )


@dataclass(frozen=True)
class Targets:
    ranges: Mapping[str, Range]
    for_players: tuple[int, ...] = ()  # empty: at the study's own count
    by_players: Mapping[int, Mapping[str, Range]] = field(default_factory=dict)
    implied: frozenset[str] = frozenset()  # those that only worth.* names. They hold for the cards that are used.

    def counts(self, players: int) -> list[int]:
        """The player counts at which a study of `players` is judged."""
        return sorted({*(self.for_players or [players]), *self.by_players})

    @property
    def has_worths(self) -> bool:
        return any(weighed_card(metric) for ranges in (self.ranges, *self.by_players.values()) for metric in ranges)

    def at(self, players: int) -> dict[str, Range]:
        ranges = {**self.ranges, **self.by_players.get(players, {})}
        seats = {metric: re.match(r"(?:win_share|win_rate|place|score)\.(\d)\b", metric) for metric in ranges}
        present = {
            metric: wanted for metric, wanted in ranges.items() if not (m := seats[metric]) or int(m[1]) <= players
        }
        if players == 1:
            present.pop("seat_gap", None)
        return present


@dataclass(frozen=True)
class Verdict:
    metric: str
    players: int
    wanted: Range
    estimate: Estimate | None
    needs_trainings: bool = False  # its interval is mostly the noise of training, which more games do not narrow

    @property
    def bounds(self) -> Range:
        """A worth "from 0" is one of at most so much: a card that sets its player back is not too strong."""
        low, high = self.wanted
        return -math.inf if low == 0 and weighed_card(self.metric) else low, high

    @property
    def status(self) -> Status:
        low, high = self.bounds
        # A figure that does not exist, because no game finished, cannot be in range.
        if self.estimate is None or self.estimate.high < low or self.estimate.low > high:
            return "missed"
        return "met" if low <= self.estimate.low and self.estimate.high <= high else "too close to call"

    @property
    def room(self) -> float:
        """How many times wider the interval could be, and the target still be met. It is 0 if it is not met."""
        if self.estimate is None or self.status != "met":
            return 0
        (lowest, highest), value = self.wanted, self.estimate.value
        sides = [(highest - value, self.estimate.high - value)]
        if lowest != 0 or can_be_negative(self.metric):
            sides.append((value - lowest, value - self.estimate.low))
        return min(distance / reach if reach else math.inf for distance, reach in sides)

    @property
    def shortfall(self) -> float:
        """How far outside its range the figure lies, in parts of the end that it is beyond."""
        if self.estimate is None:
            return _NO_FIGURE
        (low, high), value = self.bounds, self.estimate.value
        edge = min(max(value, low), high)
        return abs(value - edge) / (abs(edge) or max(map(abs, self.wanted)) or 1)

    def more_games(self, games: int) -> int | None:
        """About how many more games would settle it, if the estimate stays where it is."""
        if self.status != "too close to call" or self.estimate is None or self.needs_trainings:
            return None
        value, low, high = self.estimate.value, self.estimate.low, self.estimate.high
        crossed = [edge for edge in self.bounds if low <= edge <= high and not (edge == low == 0)]
        if not crossed or value in crossed or not math.isfinite(high - low):
            return None
        ratio = max((high - value if edge > value else value - low) / abs(edge - value) for edge in crossed)
        # Twice what would just reach the edge, which settles it only half the time.
        return int(float(f"{games * (2 * ratio**2 - 1):.0e}")) or 1


def read_targets(
    game: Game, given: Mapping[str, Any], inputs: Inputs, bots: Sequence[str], problems: Problems
) -> Targets:
    names = metric_names(game, inputs, bots) if given else []
    count = Param(None, "", *game.players)
    ranges: dict[str, Range] = {}
    for_players: tuple[int, ...] = ()
    by_players: dict[int, dict[str, Range]] = {}
    implied: list[tuple[dict[str, Range], str, Range]] = []
    for name, value in given.items():
        key = f"targets.{name}"
        with problems.about(key):
            if name == "for_players":
                listed = value if isinstance(value, list | tuple) else [value]
                for_players = tuple(int(count.validate(n, f"A count in {key}") or 0) for n in listed)
                continue
            into = ranges
            if match := re.fullmatch(r"(\d{1,9})_players?\.(.*)", name):
                count.validate(int(match[1]), f"The player count in {key}")
                into, name = by_players.setdefault(int(match[1]), {}), match[2]
            # A study's keys have lost their capitals, which a counter's name may have.
            name = next((known for known in names if known.lower() == name), name) if name not in names else name
            if weighed_card(name):
                require_barring(game, key)
            if weighed_card(name) == EVERY_CARD and name not in names:
                family = name.removesuffix(EVERY_CARD)
                implied += [(into, one, _range(key, name, value)) for one in names if one.startswith(family)]
            elif is_metric(name, names):
                into[name] = _range(key, name, value)
            else:
                hint = did_you_mean(
                    f"counters.{name}" if f"counters.{name}" in names else name, [*names, "for_players"]
                )
                raise InputError(f"{key}: {name} is not a metric.{hint} `tabletune params` lists them.")
    named = {*ranges, *(name for its in by_players.values() for name in its)}
    for into, name, wanted in implied:
        into.setdefault(name, wanted)
    if not ranges and not by_players:
        ranges = {**game.targets, "seat_gap": (0, 0.02)}
    ranges.setdefault("unfinished", (0, 0.01))
    return Targets(ranges, for_players, by_players, frozenset(name for _, name, _ in implied) - named)


def _range(key: str, metric: str, value: Any) -> Range:
    pair = isinstance(value, list | tuple) and len(value) == 2
    if not (pair and all(type(end) in (int, float) and abs(end) < 1e18 for end in value) and value[0] <= value[1]):
        raise InputError(f"{key} is {show(value)}, but must be a range of two numbers, low then high, as in [30, 60].")
    if is_fraction(metric) and max(map(abs, value)) > 1:
        meant = show([end / 100 for end in value])
        raise InputError(f"{key} is {show(value)}, but a share is a fraction of 1. Did you mean {meant}?")
    return float(value[0]), float(value[1])
