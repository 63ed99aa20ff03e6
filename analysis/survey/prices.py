"""What prices do: each item's demand at other prices, and a closer look at those priced far above the rest."""

from dataclasses import dataclass

from ..paired import Difference
from ..result import Result
from ..study import Study
from ..work.lab import Lab, Order
from .budget import Budget
from .stock import Stock
from .variations import try_set

_RUNGS = 8


@dataclass(frozen=True)
class DearItem:
    name: str
    repriced: Difference  # the game with it at the middling price, minus the game as it is
    removed: Difference | None


def _priced_at(study: Study, stock: Stock, name: str, price: float) -> Study | None:
    return try_set(study, {f"{stock.key(name)}.{stock.spec.price}": price})


def measure_dear_items(lab: Lab, study: Study, stock: Stock, budget: Budget) -> list[DearItem]:
    games, orders = budget.games("dear_items", 3 * len(stock.dear)), []
    for name in stock.dear:
        if repriced := _priced_at(study, stock, name, stock.middling_price):
            removed = try_set(study, stock.removal(name))
            orders.append(Order([study, repriced, *([removed] if removed else [])], games, name))
    found = []
    for order in lab.play(orders, games * sum(len(order.studies) for order in orders), "Trying lower prices"):
        cheaper, *without = order.differences()
        found.append(DearItem(order.tag, cheaper, without[0] if without else None))
    return found


def _ladder(stock: Stock, name: str) -> list[float]:
    low, high = stock.spec.columns[stock.spec.price].bounds
    cheapest, dearest = max(low, 1), min(high, max(20, 4 * stock.price(name)))
    # Closer together at the cheap end, where most of the change is.
    rungs = {round(cheapest + (dearest - cheapest) * (step / (_RUNGS - 1)) ** 1.5) for step in range(_RUNGS)}
    return sorted({*rungs, stock.price(name)})


def measure_prices(lab: Lab, study: Study, stock: Stock, budget: Budget) -> dict[str, dict[float, Result]]:
    """For each item, the game at each of a ladder of its prices."""
    designs = {
        (name, price): changed
        for name in stock.rows
        for price in _ladder(stock, name)
        if (changed := _priced_at(study, stock, name, price))
    }
    results = lab.results(list(designs.values()), budget.games("prices", len(designs)), "Trying prices")
    curves: dict[str, dict[float, Result]] = {}
    for (name, price), result in zip(designs, results, strict=True):
        curves.setdefault(name, {})[price] = result
    return curves
