"""The changes that a fix may make, found without a `[tune]` table: keys, cells, and the numbers in cards' texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import Param
from ...sim.engine.schema.texts import APPROXIMATE
from ..results.card_list import CardList
from ..study.keys import design_keys
from ..study.knobs import is_number
from ..study.study import Study

Changes = dict[str, Any]

# A number may go up to so many times what it is, or by so much. Beyond its reach, a card would be another card.
_KEYS_REACH, _CARDS_REACH = (10, 20), (4, 10)
_STEP = 0.06  # as a part of the number
# Another choice is another rule, which is a larger change than nearly any other number.
_SIZE_OF_A_CHOICE = 0.8
_PROBE_SIZE = 0.3
_MOST_PRICES = 1000


@dataclass(frozen=True)
class Lever:
    """One way to move one key. Cards with the same effects move together, and then it has a key for each."""

    keys: tuple[str, ...]
    now: Any
    values: tuple[Any, ...]  # the nearest first

    def changes(self, step: int) -> Changes:
        return dict.fromkeys(self.keys, self.values[step])

    def size(self, step: int) -> float:
        """How large a change that is, from 0 to 1. Going from 0 to 1 is a small change, though it is no small part."""
        value = self.values[step]
        if not (is_number(value) and is_number(self.now)):
            return _SIZE_OF_A_CHOICE
        floor = 3 if isinstance(value, int) else 0.05
        return float(abs(value - self.now) / (max(abs(value), abs(self.now)) + floor))

    @property
    def probe(self) -> int:
        """A step that is large enough to show whether the lever helps."""
        return next((step for step in range(len(self.values)) if self.size(step) >= _PROBE_SIZE), len(self.values) - 1)


def _steps(now: float, end: float, whole: bool) -> Iterator[float]:
    """Round numbers from beside `now` to `end`."""
    sign, value = (1 if end > now else -1), now
    least = 1 if whole else max(abs(now) / 20, 0.01)
    while value != end:
        step = max(least, _STEP * abs(value))
        # Two digits make a number that a designer would write, but a step must not be rounded away.
        rounder = (float(f"{value + sign * step:.{digits}g}") for digits in count(2))
        value = next(one for one in rounder if sign * (one - value) >= step / 2)
        value = min(value, end) if sign > 0 else max(value, end)
        value = round(value) if whole else float(value)
        yield value


def _levers(keys: Sequence[str], param: Param, reach: tuple[int, int], least: float = 0) -> Iterator[Lever]:
    """`param` has today's value as its default. A number but 0 keeps its sign, and its size is at least `least`."""
    now = param.default
    others: list[Any] = [not now] if param.kind is bool else [choice for choice in param.choices if choice != now]
    yield from (Lever(tuple(keys), now, (other,)) for other in others)
    if not param.takes_numbers or now is None:
        return
    (low, high), whole, (times, by) = param.bounds, param.kind is int, reach
    if isinstance(now, str):  # a word in place of a number
        start = max(low, 1)
        yield Lever(tuple(keys), now, (param.kind(start), *_steps(start, min(high, start + by), whole)))
        return
    sign = -1 if now < 0 else 1
    nearest, furthest = min(least, abs(now)), max(times * abs(now), abs(now) + (by if whole else 1))
    for end in (nearest if now else -furthest, furthest):
        if values := tuple(_steps(now, min(max(sign * end, low), high), whole)):
            yield Lever(tuple(keys), now, values)


def _is_design(study: Study, key: str, param: Param) -> bool:
    """Another guess at the table's pace mends no game, and nor does a luckier set of generated boards."""
    boards = [f"{spec.group}.count" for spec in study.game.sheets.values() if not spec.named]
    return not (key.endswith("seed") or key in boards or (key.startswith("clock.") and param.assumed))


def rule_levers(study: Study, head_starts: bool = False) -> list[Lever]:
    """For the game's own keys, those that the study sets first. Head starts mend only uneven seats, and come apart."""
    keys = [key for key, param in design_keys(study.game, study.tables).items() if _is_design(study, key, param)]
    keys = [key for key in keys if ("head_start" in key) == head_starts]
    ranked = sorted(keys, key=lambda key: key not in study.given)
    return [lever for key in ranked for lever in _levers([key], study.param(key), _KEYS_REACH)]


def _numbers_of(study: Study, card_list: CardList, name: str) -> Iterator[str]:
    """The columns that hold its numbers or say yes or no, and then n1, n2 and so on for those in its text."""
    spec, row, key = card_list.spec, card_list.rows[name], card_list.key(name)
    in_words, written = spec.is_in_words(row), study.tables[card_list.sheet][0].headers
    for header, column in spec.columns.items():
        is_filled = isinstance(row[header], int | float) and (header in written or f"{key}.{header}" in study.given)
        is_filled &= column is not APPROXIMATE
        if is_filled and not column.choices and not (in_words and header in spec.replaced):
            yield header
    for place in count(1) if in_words else ():
        try:
            study.param(f"{key}.n{place}")
        except InputError:
            return
        yield f"n{place}"


def card_levers(study: Study, card_list: CardList, names: Sequence[str], copies: bool) -> list[Lever]:
    """For the first of `names`, with the rest moving as it does. Without `copies`, how many there are is left alone."""
    levers: list[Lever] = []
    for header in _numbers_of(study, card_list, names[0]):
        if copies or header not in card_list.spec.frequencies:
            keys = [f"{card_list.key(name)}.{header}" for name in names]
            param = study.param(keys[0])
            # A card that does 0 of something, or has no copies, is gone and not mended.
            levers += _levers(keys, param, _CARDS_REACH, least=1 if param.kind is int else 0.1)
    return levers


def price_ladder(study: Study, card_list: CardList, name: str) -> list[float]:
    """The prices that it may be given, from the cheapest. Today's is among them."""
    key = f"{card_list.key(name)}.{card_list.spec.price}"
    param = study.param(key)
    others = (value for lever in _levers([key], param, _CARDS_REACH, least=1) for value in lever.values)
    prices = sorted({card_list.rows[name][card_list.spec.price], *others})
    # The end of a range is given to the coin.
    return list(range(prices[0], prices[-1] + 1)) if param.kind is int and prices[-1] < _MOST_PRICES else prices
