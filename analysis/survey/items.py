"""What each card or item does, by experiment on paired games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...sim.engine.errors import GameError, InputError
from ...sim.engine.kernel import uses
from ...sim.engine.params import key_of
from ...sim.engine.sheets import Row, SheetSpec
from ...sim.engine.state import may_use
from ..estimates import Estimate
from ..paired import Difference
from ..result import Result
from ..study import Study
from ..work.lab import Lab, Order
from .budget import Budget

# The least that matters: a point of win share, and this share of a game's length.
MATTERS, MATTERS_TO_LENGTH = 0.01, 0.02
PROBE = "(probe)"
_ITEMS_AN_ORDER = 8
_PRICES = 8


@dataclass(frozen=True)
class Item:
    name: str
    key: str
    row: Row
    games: int
    removed: Difference | None  # the game without it, minus the game with it
    barred: Difference | None  # one player may not use it

    @property
    def worth(self) -> Estimate | None:
        """The win chance that a player loses by being barred from it."""
        change = self.barred[f"bots.{PROBE}"] if self.barred else None
        return Estimate(-change.value, -change.high, -change.low) if change else None


def item_sheet(study: Study) -> tuple[str, SheetSpec] | None:
    return next(((name, spec) for name, spec in study.game.sheets.items() if spec.named), None)


def try_set(study: Study, changes: dict[str, Any]) -> Study | None:
    """The changed study, or None if the game refuses that design."""
    try:
        changed = study.set(changes)
        changed.simulator()
    except GameError:
        raise
    except InputError:
        return None
    return changed


def with_probe(study: Study) -> Study:
    """The same table, but with one seat's bot under a name of its own, so that its wins are counted apart."""
    first, *rest = study.values["bots"]
    return study.set({f"bot.{PROBE}.base": first, "bots": [PROBE, *rest], "rotate_seats": True})


def rows_in_play(study: Study) -> list[Row]:
    found = item_sheet(study)
    return [row for row in study.tables[found[0]][0].rows if row.get(found[1].frequency, 1)] if found else []


def measure_items(lab: Lab, study: Study, budget: Budget, share: float) -> list[Item]:
    """Half of the games go to all items alike. The rest go, on fresh seeds, to those that are left unsettled."""
    rows = rows_in_play(study)
    games = budget.games(share / 2, 2 * len(rows) + 3)
    items = {item.key: item for item in _measure(lab, with_probe(study), rows, games)}
    unsettled = [item.row for item in items.values() if _is_unsettled(item, len(rows))]
    again = budget.games(share / 2, 2 * len(unsettled) + 2)
    if unsettled and again > games:
        fresh = with_probe(study).set({"seed": study.other_seed("items")})
        items |= {item.key: item for item in _measure(lab, fresh, unsettled, again)}
    return list(items.values())


def _is_unsettled(item: Item, tests: int) -> bool:
    worth = item.worth.widened(tests) if item.worth else None
    return worth is not None and (worth.low < MATTERS < worth.high or worth.low < -MATTERS < worth.high)


def _measure(lab: Lab, base: Study, rows: Sequence[Row], games: int) -> Iterator[Item]:
    found = item_sheet(base)
    assert found is not None
    (sheet, spec), can_bar = found, uses(base.game, may_use)

    def designs(row: Row) -> tuple[Study | None, Study | None]:
        removal = {f"{sheet}.{key_of(row['name'])}.{spec.frequency}": 0}
        removed = try_set(base, removal) if spec.frequency in row else None
        return removed, base.set({f"bot.{PROBE}.without": row["name"]}) if can_bar else None

    def orders() -> Iterator[Order]:
        for start in range(0, len(rows), _ITEMS_AN_ORDER):
            batch = [(row, designs(row)) for row in rows[start : start + _ITEMS_AN_ORDER]]
            yield Order([base, *(study for _, pair in batch for study in pair if study)], games, batch)

    for order in lab.play(orders(), games * (2 * len(rows) + -(-len(rows) // _ITEMS_AN_ORDER)), f"Testing {sheet}"):
        differences = iter(order.differences())
        for row, pair in order.tag:
            removed, barred = (next(differences) if study else None for study in pair)
            yield Item(row["name"], f"{sheet}.{key_of(row['name'])}", row, games, removed, barred)


def measure_prices(lab: Lab, study: Study, budget: Budget, share: float) -> dict[str, dict[float, Result]]:
    """For each item, the game at a ladder of its prices."""
    found = item_sheet(study)
    if found is None or not (found[1].price and found[1].used):
        return {}
    sheet, spec = found
    low, high = spec.columns[spec.price].bounds
    designs = {}
    for row in rows_in_play(study):
        top = min(high, max(20, 4 * row[spec.price]))
        # Closer together at the cheap end, where most of the change is.
        ladder = {round(max(low, 1) + (top - max(low, 1)) * (step / (_PRICES - 1)) ** 1.5) for step in range(_PRICES)}
        for price in sorted(ladder | {row[spec.price]}):
            if changed := try_set(study, {f"{sheet}.{key_of(row['name'])}.{spec.price}": price}):
                designs[row["name"], price] = changed
    curves: dict[str, dict[float, Result]] = {}
    results = lab.results(list(designs.values()), budget.games(share, len(designs)), "Trying prices")
    for (name, price), result in zip(designs, results, strict=True):
        curves.setdefault(name, {})[price] = result
    return curves
