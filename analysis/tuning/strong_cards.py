"""Whether a tuned design has made one of the cards that it changes too strong."""

import math
from collections.abc import Iterator, Sequence
from functools import cache

from ..results.harm import Guard, Harm
from ..results.result import Result
from ..results.strength import cards_to_judge, strength, yardstick_cards
from ..results.worth import Worth
from ..runner.weighing import LABEL, designs_for, requests_for, totals_of, unless_bars_break_the_rules, worths_in
from ..study.study import Study
from ..study.targets import can_bar
from .outcomes import Design
from .space import Space
from .trials import Trials

RUNS_TO_WEIGH = 2
_FEWEST_GAMES = 100


def may_strengthen(space: Space) -> bool:
    return bool(cards_to_judge(space.study, [knob.key for knob in space.knobs])) and can_bar(space.study.game)


def _worths(trials: Trials, study: Study, cards: Sequence[str], games: int) -> dict[str, Worth]:
    """Of these cards and of typical others, since one card that decides the game leaves the rest worth little."""
    cards = list(dict.fromkeys([*cards, *yardstick_cards(study)]))
    each = min(games // designs_for(cards), study.games)
    if each < _FEWEST_GAMES:
        return {}
    trials.spent += each * designs_for(cards) // trials.load
    with unless_bars_break_the_rules(trials.runner):
        return worths_in(study, cards, totals_of(trials.runner.all(requests_for(study, cards, each), LABEL)))
    return {}


def made_too_strong(trials: Trials, before: Result, designs: Sequence[Design]) -> list[list[Harm]]:
    """For each design. It spends the games that `trials` has kept."""
    changed = [cards_to_judge(before.study, [change.key for change in design.changes]) for design in designs]
    games = trials.kept * trials.load // (1 + sum(map(bool, changed)))
    every = list(dict.fromkeys(card for cards in changed for card in cards))
    as_it_was = cache(lambda: _worths(trials, before.study, every, games))

    def harms(study: Study, cards: list[str]) -> Iterator[Harm]:
        now = _worths(trials, study, cards, games) if cards else {}
        for card in cards if now else ():
            after = strength(now[card], now, len(cards))
            if after and after.low > 1 and (was := as_it_was()):
                earlier = strength(was[card], was)
                if earlier is None or after.low > earlier.high:
                    guard = Guard(f"worth.{card}", study.players, (0, math.inf), "too strong", card)
                    yield Harm(guard, was[card].in_all(), now[card].in_all())

    return [list(harms(design.result.study, cards)) for design, cards in zip(designs, changed, strict=True)]
