"""Which of its guide's actions a learner should put off.

To refuse one once gains next to nothing, since the guide urges it again at the next chance, so practice never finds
these. Each is tried as a habit for whole games, beside the same games without it.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from ..learning.records import FOLLOWS, MAX_HOLDS, NET
from ..learning.weights import Hold
from ..schema.views import view
from .tables import Room

Choice = tuple[int, list[int]]  # an action that was taken, and all that were on offer
# A seat's reward in each game, with these holds, from this game on, for this part of a training's games.
Rewards = Callable[[Sequence[Hold], int, float], Any]

_CHOICES_WATCHED, _MOST_GAMES_WATCHED, _MOST_ACTIONS, _FINALISTS = 50_000, 200, 16, 6
_RARER = 5  # an action is held for one that the guide takes so many times as often, such as to pass
_UNTIL = (0.6, 0.85)
_FOR_A_TRY, _FOR_A_FINALIST = 1 / 50, 1 / 10
_SURE = 3  # standard errors


def _choices_of(room: Room, net: int) -> Iterator[Choice]:
    """Its guide's. Only a net that learns, and that does not merely follow, leaves a trace of them."""
    table = room.tables[0]
    table.seat(room.places, net, learns=True)
    view(room.nets[net], NET).trust[:] = FOLLOWS - 1
    for number in range(room.played, room.played + _MOST_GAMES_WATCHED):
        table.play(number, 1)
        trace = table.trace
        for decision in range(trace.decisions):
            offered = trace.action[trace.first_option[decision] : trace.first_option[decision + 1]]
            yield int(trace.action[trace.chosen[decision]]), offered.tolist()


def _candidates(made: Sequence[Choice]) -> list[Hold]:
    times = Counter(action for action, _ in made)
    swaps = Counter((action, max(offered, key=times.__getitem__)) for action, offered in made)
    usual = [swap for swap, _ in swaps.most_common() if times[swap[1]] >= _RARER * times[swap[0]]]
    # An action that is mostly taken with no such option beside it is no card to hold.
    held = [swap for swap in usual if 2 * swaps[swap] > times[swap[0]]]
    return [Hold(*swap, until) for swap in held[:_MOST_ACTIONS] for until in _UNTIL]


def best_holds(room: Room, net: int, rewards: Rewards) -> tuple[Hold, ...]:
    """Those that surely gain, on other games than picked them out. The best is first."""

    def gains(holds: Sequence[Hold], part: float) -> dict[Hold, Any]:
        first = room.played
        usual = rewards((), first, part)
        found = {hold: rewards([hold], first, part) - usual for hold in holds}
        return dict(sorted(found.items(), key=lambda pair: -pair[1].mean()))

    if not (candidates := _candidates(list(islice(_choices_of(room, net), _CHOICES_WATCHED)))):
        return ()
    likely = [hold for hold, gain in gains(candidates, _FOR_A_TRY).items() if gain.mean() > 0]
    best: dict[int, Hold] = {}
    for hold, gain in gains(likely[:_FINALISTS], _FOR_A_FINALIST).items():
        if gain.mean() > _SURE * gain.std() / math.sqrt(len(gain)):
            best.setdefault(hold.action, hold)
    return tuple(best.values())[:MAX_HOLDS]
