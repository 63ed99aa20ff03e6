"""What prices do: each item's demand at other prices, and a closer look at those priced far above the rest."""

from dataclasses import dataclass

from ..results.card_list import CardList
from ..results.paired import Difference
from ..results.result import Result
from ..runner.runner import Runner
from ..study.study import Study
from .budget import Budget
from .variations import against, try_set

_RUNGS = 8


@dataclass(frozen=True)
class DearItem:
    name: str
    repriced: Difference  # the game with it at the middling price, minus the game as it is
    removed: Difference | None


def _priced_at(study: Study, card_list: CardList, name: str, price: float) -> Study | None:
    return try_set(study, {f"{card_list.key(name)}.{card_list.spec.price}": price})


def measure_dear_items(runner: Runner, study: Study, card_list: CardList, budget: Budget) -> list[DearItem]:
    games, designs = budget.games("dear_items", 3 * len(card_list.dear)), {}
    for name in card_list.dear:
        designs["repriced", name] = _priced_at(study, card_list, name, card_list.middling_price)
        designs["removed", name] = try_set(study, card_list.removal(name))
    found = against(runner, study, designs, games, "Trying lower prices")
    return [DearItem(name, found[how, name], found.get(("removed", name))) for how, name in found if how == "repriced"]


def _ladder(card_list: CardList, name: str) -> list[float]:
    low, high = card_list.spec.columns[card_list.spec.price].bounds
    cheapest, dearest = max(low, 1), min(high, max(20, 4 * card_list.price(name)))
    # Closer together at the cheap end, where most of the change is.
    rungs = {round(cheapest + (dearest - cheapest) * (step / (_RUNGS - 1)) ** 1.5) for step in range(_RUNGS)}
    return sorted({*rungs, card_list.price(name)})


def measure_prices(runner: Runner, study: Study, card_list: CardList, budget: Budget) -> dict[str, dict[float, Result]]:
    """For each item, the game at each of a ladder of its prices."""
    designs = {
        (name, price): changed
        for name in card_list.rows
        for price in _ladder(card_list, name)
        if (changed := _priced_at(study, card_list, name, price))
    }
    results = runner.results(list(designs.values()), budget.games("prices", len(designs)), "Trying prices")
    curves: dict[str, dict[float, Result]] = {}
    for (name, price), result in zip(designs, results, strict=True):
        curves.setdefault(name, {})[price] = result
    return curves
