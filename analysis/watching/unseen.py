"""The rules and cards that never come up."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...sim.engine.kernel import Mode
from ...sim.engine.loop.columns import Columns
from ...sim.engine.schema.params import key_of
from ...sim.engine.schema.records import Words
from ...sim.engine.simulator import Simulator
from ..results.card_list import card_list_of
from ..results.result import Result

HARDLY_EVER = 1 / 100  # times a game
_FIRST_LOOK, _SECOND_LOOK = 300, 1500  # games, at each of two tables


@dataclass(frozen=True)
class Unseen:
    what: str  # a counter's meaning, a card's name, or a sentence on a line of the rules
    kind: str  # "counter", "card" or "sentence"
    at_random: bool = False  # whether it does come up among players who choose at random


def uncounted(headline: Result, columns: Columns, at_random: Words, games: int) -> Iterator[Unseen]:
    """In a game in Python, its counters are all that shows which rules come up. `at_random` are sums over `games`."""
    study = headline.study

    def is_rare(name: str) -> bool:
        found = headline[f"counters.{name}"]
        return found is not None and max(-found.low, found.high) < HARDLY_EVER

    for name, counter in study.game.own_counters.items():
        if not counter.shape and not counter.over and is_rare(name):
            times = abs(int(at_random[columns.counters[name].column]))
            yield Unseen(counter.meaning, "counter", times > HARDLY_EVER * games)
    if card_list := card_list_of(study):
        counts = [name for name, one in study.game.counters.items() if one.shape == (card_list.sheet,) and not one.over]
        for card in card_list.rows if counts else ():
            names = [f"{count}.{key_of(card)}" for count in counts]
            never = not any(
                headline.value(f"counters.{one}") or at_random[columns.counters[one].column] for one in names
            )
            if never and all(map(is_rare, names)):
                yield Unseen(card, "card")


def unreached(simulator: Simulator, mode: Mode) -> list[Unseen]:
    """In a game in words, the sentences that neither its bots nor random players come to."""
    rulebook = simulator.game.rulebook
    assert rulebook
    if not rulebook.examine(simulator, _FIRST_LOOK, mode).unreached:
        return []
    return [Unseen(problem.text, "sentence") for problem in rulebook.examine(simulator, _SECOND_LOOK, mode).unreached]
