"""How cards depend on one another: take out one that matters, let the players adapt, and weigh the rest again."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from ...sim.engine.schema.errors import InputError
from ..results.card_list import CardList
from ..results.result import Result
from ..runner.runner import Runner
from ..stats.estimates import Estimate
from ..study.practice import adapted
from .budget import Budget
from .items import Item, loss_if_barred, measure_worths, sure_worths

# A card must surely be worth so much, in win share, for others to be weighed without it or for it to count in a pair.
_KEY, COUNTS = 0.03, 0.02
# One depends on another if, without that, it surely keeps less than this part of its worth.
_KEEPS = 0.5
# One is overshadowed if, without another, it is used so many times as often. Less is only a stand-in for that.
_USED_MORE = 3
_PILOT = 40


@dataclass(frozen=True)
class Absence:
    """The game without one card, as players who have adapted to that play it."""

    name: str
    result: Result
    items: dict[str, Item]

    def worth(self, name: str, sure: bool = False) -> Estimate | None:
        return loss_if_barred(self.items[name], len(self.items) if sure else 1) if name in self.items else None


def key_cards(items: Sequence[Item]) -> list[str]:
    """Those that decide games, and that the game could do without. The most valuable is first."""
    worths = sure_worths(items)
    keys = [item.name for item in items if not item.basic and item.name in worths and worths[item.name].low > _KEY]
    return sorted(keys, key=lambda name: -worths[name].value)


def measure_absences(
    runner: Runner, headline: Result, card_list: CardList, items: Sequence[Item], budget: Budget
) -> dict[str, Absence]:
    keys, absences = key_cards(items)[: budget.key_cards], {}
    for key in keys:
        names = [item.name for item in items if not item.basic and item.name != key]
        games = budget.games("combinations", len(keys) * (len(names) + 2))
        with suppress(InputError):  # the rules need it
            study = adapted(headline.study, card_list.removal(key))
            if names and runner.results([study], _PILOT, "Sizing up")[0].value("unfinished") < 0.5:
                (result,) = runner.results([study], games, f"Playing without {key}")
                absences[key] = Absence(key, result, measure_worths(runner, result, card_list, names, games))
    return absences


def dependents(items: Sequence[Item], absences: Mapping[str, Absence]) -> Iterator[tuple[str, str]]:
    """Each card that matters, with one without which it loses most of its worth."""
    for name, worth in sure_worths(items).items():
        for absence in absences.values():
            then = absence.worth(name, sure=True)
            if then and worth.low > COUNTS and then.high < _KEEPS * worth.value:
                yield name, absence.name


def pairs(items: Sequence[Item], absences: Mapping[str, Absence]) -> list[tuple[str, str]]:
    """Those that depend on each other, in the order of the sheet."""
    found = set(dependents(items, absences))
    return [pair for pair in combinations([item.name for item in items], 2) if {pair, pair[::-1]} <= found]


def overshadowed(items: Sequence[Item], absences: Mapping[str, Absence]) -> dict[str, Absence]:
    """Each card that is worth next to nothing, but would matter if another were gone, with the game without that."""
    found: dict[str, Absence] = {}
    for item in items:
        now = loss_if_barred(item)
        for absence in absences.values():
            then = absence.worth(item.name, sure=True)
            matters_then = now and then and now.value < COUNTS and then.low > max(COUNTS, now.high)
            if matters_then and absence.items[item.name].outlay > _USED_MORE * item.outlay:
                found.setdefault(item.name, absence)
    return found
