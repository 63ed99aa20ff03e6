"""What each card or item does, by experiment on paired games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from ...sim.engine.kernel import uses
from ...sim.engine.state import may_use
from ..estimates import Estimate
from ..paired import Difference
from ..result import Result
from ..study import Study
from ..work.lab import Lab, Order
from .budget import Budget
from .stock import Stock
from .variations import LOOKS, PROBE, PROBE_WINS, other_tables, try_set, with_probe

# The least that matters: a point of win share, and this share of a game's length.
MATTERS, MATTERS_TO_LENGTH = 0.01, 0.02
# One is too strong when it gains so many times more than a typical helpful one. Cards are drawn by luck and meant to
# differ, use for use. Prices are there to even items out, so less is allowed coin for coin.
_STRONG_FOR_A_USE, _STRONG_FOR_A_COIN = 4, 2

_FIRST_LOOK, _SECOND_LOOK, _OTHER_BOTS = 0.55, 0.35, 0.1
_ITEMS_AN_ORDER = 8
_MOST_RETESTED = 3


@dataclass(frozen=True)
class Item:
    name: str
    games: int
    outlay: float  # what the table puts into it in a game: its uses, times the price paid if it has one
    limit: float  # the multiple of a typical one's gain at which it is too strong
    removed: Difference | None  # the game without it, minus the game with it
    barred: Difference | None  # the game in which one player may not use it, minus the usual game
    worth_to: dict[str, Estimate] = field(default_factory=dict)  # at tables of other bots, if it is too strong

    @property
    def worth(self) -> Estimate | None:
        """The win chance that a player loses by being barred from it."""
        return _loss(self.barred)


def negated(change: Estimate) -> Estimate:
    return Estimate(0 - change.value, -change.high, -change.low)


def _loss(barred: Difference | None, tests: int = 1) -> Estimate | None:
    change = barred.change(PROBE_WINS, tests) if barred else None
    return change and negated(change)


def sure_worths(items: Sequence[Item]) -> dict[str, Estimate]:
    """Each one's worth, in intervals that all hold together."""
    return {item.name: worth for item in items if (worth := _loss(item.barred, LOOKS * len(items)))}


def strengths(items: Sequence[Item]) -> dict[str, Estimate]:
    """For each one that surely matters: how many times a typical helpful one's gain it gives, for its outlay."""
    worths = {item.name: worth for item in items if (worth := item.worth)}
    outlays, found = {item.name: item.outlay for item in items}, {}
    for name, worth in sure_worths(items).items():
        others = {other: its for other, its in worths.items() if other != name}
        if worth.low <= MATTERS or not others:
            continue
        # Those that may do nothing are no yardstick: beside them, anything would look strong.
        helpful = [its.value / outlays[other] for other, its in others.items() if its.low > 0]
        # With none clearly helpful, the yardstick is the most that a middling one could be doing either way.
        typical = median(helpful or [max(its.high, -its.low) / outlays[other] for other, its in others.items()])
        found[name] = Estimate(*(end / outlays[name] / typical for end in (worth.value, worth.low, worth.high)))
    return found


def too_strong(items: Sequence[Item]) -> dict[str, float]:
    """Those that are surely too strong, strongest first, each with its multiple of a typical one."""
    found = {name: times.value for name, times in strengths(items).items() if times.low > items[0].limit}
    return dict(sorted(found.items(), key=lambda pair: -pair[1]))


def measure_items(lab: Lab, headline: Result, stock: Stock, budget: Budget) -> list[Item]:
    """All get the same games at first. Those left unsettled are then measured again, on more and fresh ones."""
    study, names = headline.study, list(stock.rows)
    games = budget.games("items", _designs_for(names), _FIRST_LOOK)
    items = {item.name: item for item in _measure(lab, with_probe(study), headline, stock, names, games)}

    unsettled = _unsettled(list(items.values()))
    again = budget.games("items", _designs_for(unsettled), _SECOND_LOOK)
    if unsettled and again > games:
        fresh = with_probe(study).set({"seed": study.other_seed("items")})
        items |= {item.name: item for item in _measure(lab, fresh, headline, stock, unsettled, again)}

    strong = list(too_strong(list(items.values())))[:_MOST_RETESTED]
    for name, worths in _worth_to_other_bots(lab, study, strong, budget).items():
        items[name] = replace(items[name], worth_to=worths)
    return list(items.values())


def _designs_for(names: Sequence[str]) -> int:
    """Two for each, and the unchanged game once for each batch."""
    return 2 * len(names) + -(-len(names) // _ITEMS_AN_ORDER)


def _unsettled(items: Sequence[Item]) -> list[str]:
    """Those that may or may not be too strong; or if there are none, those that may or may not matter."""
    worths = sure_worths(items)
    doubtful = [name for name, times in strengths(items).items() if times.low <= items[0].limit < times.high]
    return doubtful or [name for name, worth in worths.items() if worth.low <= MATTERS < worth.high]


def _outlay(headline: Result, stock: Stock, name: str) -> float:
    used = stock.uses(headline, name)
    times = max(used.value, 1 / headline.games) if used else stock.rows[name].get(stock.spec.frequency, 1)
    return float(times * (max(stock.paid(headline, name), 1) if stock.spec.price else 1))


def _barring(base: Study, name: str) -> Study:
    return base.set({f"bot.{PROBE}.without": name})


def _measure(lab: Lab, base: Study, headline: Result, stock: Stock, names: Sequence[str], games: int) -> Iterator[Item]:
    can_bar, limit = uses(base.game, may_use), _STRONG_FOR_A_COIN if stock.spec.price else _STRONG_FOR_A_USE

    def designs(name: str) -> tuple[Study | None, Study | None]:
        return try_set(base, stock.removal(name)), _barring(base, name) if can_bar else None

    def orders() -> Iterator[Order]:
        for start in range(0, len(names), _ITEMS_AN_ORDER):
            batch = {name: designs(name) for name in names[start : start + _ITEMS_AN_ORDER]}
            yield Order([base, *(design for pair in batch.values() for design in pair if design)], games, batch)

    for order in lab.play(orders(), games * _designs_for(names), f"Testing {stock.sheet}"):
        differences = iter(order.differences())
        for name, pair in order.tag.items():
            removed, barred = (next(differences) if design else None for design in pair)
            yield Item(name, games, _outlay(headline, stock, name), limit, removed, barred)


def _worth_to_other_bots(
    lab: Lab, study: Study, names: Sequence[str], budget: Budget
) -> dict[str, dict[str, Estimate]]:
    tables = {bot: with_probe(table) for bot, table in other_tables(study).items()} if names else {}
    designs = len(tables) * (len(names) + 1)
    games = budget.games("items", designs, _OTHER_BOTS)
    orders = [Order([base, *(_barring(base, name) for name in names)], games, bot) for bot, base in tables.items()]
    found: dict[str, dict[str, Estimate]] = {name: {} for name in names}
    for order in lab.play(orders, games * designs, "Asking other bots"):
        for name, barred in zip(names, order.differences(), strict=True):
            if worth := _loss(barred):
                found[name][order.tag] = worth
    return found
