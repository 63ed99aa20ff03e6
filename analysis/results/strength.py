"""Whether a card is too strong beside the others, from the worths that a result has."""

from collections.abc import Iterable, Mapping
from statistics import median

from ..stats.estimates import Estimate
from ..stats.metrics import card_sheet
from ..study.probe import card_names, cards_in_keys
from ..study.study import Study
from .worth import Worth, copies_of

MATTERS = 0.01  # a point of win share
# One is too strong when it gains so many times more than a typical helpful one. Cards are drawn by luck and meant to
# differ, use for use. Prices are there to even items out, so less is allowed coin for coin.
STRONG_FOR_A_USE, STRONG_FOR_A_COIN = 4, 2
_MOST_IN_A_YARDSTICK = 14


def price_column(study: Study) -> str:
    sheet = card_sheet(study.game)
    return study.spec(sheet).price if sheet else ""


def cards_to_judge(study: Study, keys: Iterable[str]) -> list[str]:
    """Those that `keys` may make stronger, which more copies do not. A target for its worth settles a card instead."""
    targeted = study.targets.at(study.players)
    cards = cards_in_keys(study, [key for key in keys if not key.endswith(".count")])
    return [card for card in cards if not {f"worth.{card}", f"worth_per_use.{card}"} & targeted.keys()]


def yardstick_cards(study: Study) -> list[str]:
    """Enough of the design's cards, from all over its sheet, to tell what a typical one gives."""
    cards = [card for card in card_names(study) if copies_of(study, card)]
    count = min(len(cards), _MOST_IN_A_YARDSTICK)
    return [cards[place * len(cards) // count] for place in range(count)]


def _outlay(card: str, worth: Worth) -> float:
    """What a player puts into it in a game: its uses, times the price paid if it has one."""
    usual, price = worth.barred.a, 1.0
    study, sheet = usual.study, card_sheet(usual.study.game)
    if sheet and (column := price_column(study)):
        table, counter = study.tables[sheet][0], study.game.counters.get(f"{column}_paid")
        paid = usual[f"counters.{column}_paid.{card}"] if counter and counter.over else None
        price = max(1, paid.value if paid else table.rows[table.index[card]][column] or 0)
    return max(worth.uses().value, 1 / usual.games) * price


def strength(card: str, worth: Worth, others: Mapping[str, Worth], tests: int = 1) -> Estimate | None:
    """Its worth, as a multiple of the most that it may have. None if it, or every other card, has none to tell."""
    own = worth.in_all(tests)
    rest = [(found, _outlay(key, its)) for key, its in others.items() if key != card and (found := its.in_all())]
    if own is None or not rest:
        return None
    # Those that may do nothing are no yardstick. With none clearly helpful, it is the most that they could be doing.
    helpful = [found.value / outlay for found, outlay in rest if found.low > 0]
    typical = median(helpful or [max(found.high, -found.low) / outlay for found, outlay in rest])
    times = STRONG_FOR_A_COIN if price_column(worth.barred.a.study) else STRONG_FOR_A_USE
    most = max(MATTERS, times * typical * _outlay(card, worth))
    return Estimate(own.value / most, own.low / most, own.high / most)
