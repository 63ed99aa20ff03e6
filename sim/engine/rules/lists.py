"""The `list` bot of a game in Python: it takes the first of its entries that is legal, and whose condition holds."""

from collections.abc import Callable
from typing import Any

from ..schema.fields import Ints, array
from ..schema.limits import MAX_SEATS
from .actions import DECLINE
from .chance import bot_pick
from .state import GameDesign, GameState, Mind, list_actions
from .zones import copies_in, size_of

MAX_ENTRIES = MAX_TESTS = 1_000  # of all the bots at a table
ABOUT = "Takes the first entry of its lists that is legal and whose condition holds."

# An entry fits each action that equals ACTION in the bits of MASK. NEEDED of its tests must pass.
MASK, ACTION, FIRST_TEST, TESTS, NEEDED = range(5)
# A test counts a card in ZONES zones from ZONE, which is STRIDE further on for each seat. With none, it is the score.
ZONE, ZONES, STRIDE, CARD, LOW, HIGH = range(6)
ANY_CARD = -1


class Lists(GameDesign):
    """What a design gains while a bot from a list is seated."""

    _first_entry: Ints = array(MAX_SEATS + 1)  # by bot
    _entries: Ints = array(MAX_ENTRIES, NEEDED + 1)
    _tests: Ints = array(MAX_TESTS, HIGH + 1)


def _score(state: GameState, design: Lists, test: int) -> int:
    return state.score[state.seat]


def _score_or_cards(state: GameState, design: Lists, test: int) -> int:
    if design._tests[test, ZONES] == 0:
        return state.score[state.seat]
    first, card = design._tests[test, ZONE] + state.seat * design._tests[test, STRIDE], design._tests[test, CARD]
    count = 0
    for zone in range(first, first + design._tests[test, ZONES]):
        count += size_of(state, zone) if card == ANY_CARD else copies_in(state, zone, card)
    return count


def _fitting(state: GameState, mask: int, action: int) -> int:
    count = 0
    for index in range(state.offered):
        count += int(state.actions[index] & mask == action)
    return count


def _one_that_fits(state: GameState, bot: Mind, mask: int, action: int) -> int:
    skipped = bot_pick(bot, _fitting(state, mask, action))
    for index in range(state.offered):
        skipped -= int(state.actions[index] & mask == action)
        if skipped < 0:
            return state.actions[index]
    return action


def _follower(measure: Callable[[GameState, Lists, int], int]) -> Callable[[Any, Any, Any], int]:
    def follow_lists(state: GameState, design: Lists, bot: Mind) -> int:
        offered = list_actions(state, design)
        assert offered > 0, "legal() offered no action, but the game is not over"
        for entry in range(design._first_entry[bot._lists], design._first_entry[bot._lists + 1]):
            mask, action = design._entries[entry, MASK], design._entries[entry, ACTION]
            if not _fitting(state, mask, action):
                continue
            first, passed = design._entries[entry, FIRST_TEST], 0
            for test in range(first, first + design._entries[entry, TESTS]):
                passed += int(design._tests[test, LOW] <= measure(state, design, test) <= design._tests[test, HIGH])
            if passed >= design._entries[entry, NEEDED]:
                return _one_that_fits(state, bot, mask, action)
        if _fitting(state, -1, DECLINE):
            return DECLINE
        return state.actions[bot_pick(bot, offered)]

    return follow_lists


# Code that counts cards cannot be compiled for a game without zones.
follow_with_zones, follow_without_zones = _follower(_score_or_cards), _follower(_score)
