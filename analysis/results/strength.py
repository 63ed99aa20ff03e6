"""Whether a card is too strong beside the others, from the worths that a result has."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from ...sim.engine.schema.params import key_of
from ..stats.estimates import Estimate
from ..study.probe import PROBE_WINS, card_names, cards_in_keys
from ..study.study import Study
from .card_list import CardList, card_list_of
from .result import Result
from .worth import Worth, copies_of

MATTERS = 0.01  # a point of win share
# One is too strong when it gains so many times more than a typical helpful one. Cards are drawn by luck and meant to
# differ, use for use. Prices are there to even items out, so less is allowed coin for coin.
STRONG_FOR_A_USE, STRONG_FOR_A_COIN = 4, 2
# Or when a learner that is barred from it loses this part of all its wins.
INDISPENSABLE = 0.7
# A learner weighs a shop so finely that the best of several even buys stands out. It must lose this part of its wins.
_MISSED = 0.2
# Plain money and points are what all the rest is bought with, or for. They are allowed so many times more.
_FOR_THE_BASIC = 1.5
_MOST_IN_A_YARDSTICK = 14


def usual_limit(card_list: CardList) -> float:
    return STRONG_FOR_A_COIN if card_list.spec.price else STRONG_FOR_A_USE


@dataclass(frozen=True)
class Limits:
    """When one card is too strong. `least` and `most` are worths."""

    times: float  # what a typical helpful one gains, for its outlay
    least: float = MATTERS  # however little it costs
    most: float = math.inf  # however much

    @classmethod
    def of(cls, usual: Result, card_list: CardList, name: str) -> "Limits":
        """`usual` has the probe's wins, with nobody barred."""
        times = usual_limit(card_list)
        if name in card_list.basic:
            times = math.inf if name in card_list.fixtures else times * _FOR_THE_BASIC
        # Only a learner has tried all the rest.
        if not usual.study.learns or usual.sides == "together":
            return cls(times)
        wins = usual.value(PROBE_WINS)
        least = max(MATTERS, _MISSED * wins * card_list.is_chosen)
        return cls(times, least, math.inf if name in card_list.basic else max(least, INDISPENSABLE * wins))

    def worth(self, typical: float, outlay: float) -> float:
        """The most that it may have, where a typical one gains so much for each use or coin."""
        if math.isinf(self.times):
            return math.inf
        return max(self.least, min(self.times * typical * outlay, self.most)) if outlay else self.least


def typical_gain(others: Sequence[tuple[Estimate, float]]) -> float:
    """From each one's worth and outlay.

    Those that may do nothing are no yardstick: beside them, anything would look strong. With none clearly helpful, it
    is the most that a middling one could be doing either way.
    """
    helpful = [worth.value / outlay for worth, outlay in others if worth.low > 0]
    return median(helpful or [max(worth.high, -worth.low) / outlay for worth, outlay in others] or [math.inf])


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


def strength(worth: Worth, others: Mapping[str, Worth], tests: int = 1) -> Estimate | None:
    """Its worth, as a multiple of the most that it may have. None if the games cannot tell."""
    own, usual = worth.in_all(tests), worth.barred.a
    card_list = card_list_of(usual.study)
    if own is None or card_list is None or worth.name not in card_list.rows:
        return None
    measured = (its for its in others.values() if its.name != worth.name and its.name in card_list.rows)
    rest = [(found, card_list.outlay(its.barred.a, its.name)) for its in measured if (found := its.in_all())]
    most = Limits.of(usual, card_list, worth.name).worth(typical_gain(rest), card_list.outlay(usual, worth.name))
    return None if math.isinf(most) else Estimate(*(end / most for end in (own.value, own.low, own.high)))
