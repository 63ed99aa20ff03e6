"""What a card is worth: the win chance that one player loses when barred from it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import TYPE_CHECKING

from ...sim.engine.schema.params import key_of
from ..stats.estimates import Estimate
from ..stats.metrics import card_sheet
from ..study.probe import PROBE_WINS, card_names
from ..study.study import Study

if TYPE_CHECKING:
    from .paired import Difference
    from .result import Result

# One goes unused when it is used in fewer than one game in this many.
RARE = 50
FEW_CARDS = 3  # where no more are weighed, each one's worth is among the main figures


def rare_below(uses: Sequence[float]) -> float:
    """From every card's uses in a game. In a large deck every card is rare, and that is no fault of any one."""
    used = [times for times in uses if times]
    return min(1 / RARE, median(used) / 10) if used else 1 / RARE


def use_metric(study: Study, card: str) -> str | None:
    """The metric that counts a card's plays or purchases, if the game has one."""
    sheet = card_sheet(study.game)
    counter = study.spec(sheet).used if sheet else ""
    return f"counters.{counter}.{card}" if counter else None


def uses_in(result: "Result") -> dict[str, float]:
    """By all players together in a game, for each card's key. It is empty if the game does not count them."""
    start = use_metric(result.study, "")
    return {card: result.value(start + card) for card in card_names(result.study)} if start else {}


def copies_of(study: Study, card: str) -> float:
    """0 for a card that the design leaves out."""
    sheet = card_sheet(study.game)
    assert sheet
    table = study.tables[sheet][0]
    if card not in table.index:
        return 0
    return float(max(table.rows[table.index[card]].get(column, 1) or 0 for column in study.spec(sheet).frequencies))


@dataclass(frozen=True)
class Worth:
    name: str
    barred: "Difference"  # the game in which one player may not use it, minus the usual game
    unused: bool  # by the bots that played

    @property
    def copies(self) -> float:
        return copies_of(self.barred.a.study, key_of(self.name))

    def in_all(self, tests: int = 1) -> Estimate | None:
        """Of all its copies together. None where the games cannot tell."""
        change = self.barred.change(PROBE_WINS, tests)
        # Bots lose nothing by being barred from what they pass over, however good it is. But it may count while held.
        if change is None or (self.unused and change.low <= 0 <= change.high):
            return None
        return Estimate(0 - change.value, -change.high, -change.low)

    def uses(self, tests: int = 1) -> Estimate:
        """By one player in a game. Where the game does not count uses, each copy stands for one."""
        usual, players = self.barred.a, self.barred.a.study.players
        metric = use_metric(usual.study, key_of(self.name))
        counted = usual.estimate(metric, tests) if metric else None
        if counted is None:
            return Estimate(self.copies, self.copies, self.copies)
        return Estimate(counted.value / players, counted.low / players, counted.high / players)

    def per_use(self, tests: int = 1) -> Estimate | None:
        """Its strength: fewer copies lower a card's worth, but not this."""
        worth, uses = self.in_all(tests), self.uses(tests)
        if worth is None or self.unused or not uses.value:
            return None
        value = worth.value / uses.value
        half = math.hypot(worth.half_width, value * uses.half_width) / uses.value
        return Estimate(value, value - half, value + half)


def worths_from(barred: Mapping[str, "Difference"]) -> dict[str, Worth]:
    """By each card's key, from what barring it did."""
    if not barred:
        return {}
    usual = next(iter(barred.values())).a
    names, uses = card_names(usual.study), uses_in(usual)
    rare = rare_below(list(uses.values()))
    return {
        card: Worth(names[card], change, uses[card] < rare if uses else not copies_of(usual.study, card))
        for card, change in barred.items()
    }


def change_in(before: Estimate, after: Estimate) -> Estimate:
    """Between two designs' worths, as if their games were unrelated. Shared luck only makes that too wide."""
    value, half = after.value - before.value, math.hypot(before.half_width, after.half_width)
    return Estimate(value, value - half, value + half)


def untested(worths: Mapping[str, Worth]) -> tuple[str, ...]:
    """The names of those that are in the game, but that the bots pass over."""
    return tuple(worth.name for worth in worths.values() if worth.unused and worth.copies and not worth.in_all())


def about_untested(worths: Mapping[str, Worth]) -> Iterator[str]:
    if names := untested(worths):
        yield f"There is no telling the worth of what these bots hardly use: {', '.join(names)}."
