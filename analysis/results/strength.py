"""Whether a card is too strong beside the others, from the worths that a result has."""

from collections.abc import Iterable, Mapping
from statistics import median

from ...sim.engine.schema.params import key_of
from ..stats.estimates import Estimate
from ..stats.metrics import card_sheet
from ..study.probe import PROBE_WINS, card_names, cards_in_keys
from ..study.study import Study
from .card_list import CardList, card_list_of
from .worth import Worth, copies_of

MATTERS = 0.01  # a point of win share
# One is too strong when it gains so many times more than a typical helpful one. Cards are drawn by luck and meant to
# differ, use for use. Prices are there to even items out, so less is allowed coin for coin.
STRONG_FOR_A_USE, STRONG_FOR_A_COIN = 4, 2
# Or when a learner that is barred from it loses this part of all its wins.
INDISPENSABLE = 0.7
_MOST_IN_A_YARDSTICK = 14


def price_column(study: Study) -> str:
    sheet = card_sheet(study.game)
    return study.spec(sheet).price if sheet else ""


def cards_to_judge(study: Study, keys: Iterable[str]) -> list[str]:
    """Those that `keys` may make stronger, which more copies do not.

    A target for its worth settles a card instead, and those that the game is built on get no such verdict.
    """
    targeted, card_list = study.targets.at(study.players), card_list_of(study)
    fixtures = set(map(key_of, card_list.fixtures)) if card_list else set()
    cards = cards_in_keys(study, [key for key in keys if not key.endswith(".count")])
    untargeted = (card for card in cards if not {f"worth.{card}", f"worth_per_use.{card}"} & targeted.keys())
    return [card for card in untargeted if card not in fixtures]


def yardstick_cards(study: Study) -> list[str]:
    """Enough of the design's cards, from all over its sheet, to tell what a typical one gives."""
    cards = [card for card in card_names(study) if copies_of(study, card)]
    count = min(len(cards), _MOST_IN_A_YARDSTICK)
    return [cards[place * len(cards) // count] for place in range(count)]


def _outlay(card_list: CardList, worth: Worth) -> float:
    """What a player puts into it in a game: its uses, times the price paid if it has one."""
    usual = worth.barred.a
    price = card_list.paid(usual, worth.name) if card_list.spec.price else 1
    return max(worth.uses().value, 1 / usual.games) * max(price, 1)


def strength(worth: Worth, others: Mapping[str, Worth], tests: int = 1) -> Estimate | None:
    """Its worth, as a multiple of the most that it may have. None if it, or every other card, has none to tell."""
    own, usual = worth.in_all(tests), worth.barred.a
    card_list = card_list_of(usual.study)
    if own is None or card_list is None or worth.name not in card_list.rows:
        return None
    measured = (its for its in others.values() if its.name != worth.name and its.name in card_list.rows)
    rest = [(found, _outlay(card_list, its)) for its in measured if (found := its.in_all())]
    if not rest:
        return None
    # Those that may do nothing are no yardstick. With none clearly helpful, it is the most that they could be doing.
    helpful = [found.value / outlay for found, outlay in rest if found.low > 0]
    typical = median(helpful or [max(found.high, -found.low) / outlay for found, outlay in rest])
    most = (STRONG_FOR_A_COIN if card_list.spec.price else STRONG_FOR_A_USE) * typical * _outlay(card_list, worth)
    if usual.study.learns and worth.name not in card_list.basic and usual.sides != "together":
        most = min(most, INDISPENSABLE * usual.value(PROBE_WINS))
    return Estimate(*(end / max(most, MATTERS) for end in (own.value, own.low, own.high)))
