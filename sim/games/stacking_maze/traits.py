"""What a bot can tell from an item's text before trying it: for how long, how often, and on which spaces."""

from typing import Any

from ...language import Modifier, Reading
from .parameters import TO_ALTER, TO_HINDER, TO_SEARCH, TO_STAND
from .words import building, moving, seeking

# Over so many turns, a bot tries an effect that waits for something, and one that lasts longer than it can try.
_USUAL_SPAN, _LONGEST_SPAN = 5, 9


def span_of(reading: Reading) -> int:
    """Over how many turns, of both players, a text plays out."""
    program: Any = reading.program
    span = _LONGEST_SPAN if recurs(reading) else _USUAL_SPAN if reading.answers else 1
    for duration in (node["duration"] for node in program.walk() if node["duration"]):
        turns = duration["turns"]
        if duration.op == "for_good" or (turns and turns.op not in ("number", "column")):
            span = max(span, _USUAL_SPAN)
        elif duration.op != "this_turn":
            span = max(span, 1 + 2 * (turns["value"] if turns else 1))
    return min(span, _LONGEST_SPAN)


def recurs(reading: Reading) -> bool:
    """Whether all that a text does goes on for the rest of the game, so that a few turns are a fair sample."""

    def is_for_good(node: Any) -> bool:
        once = node["once"] or (node.op == "modifier" and node["word"].once)
        return bool(node["duration"]) and node["duration"].op == "for_good" and not once

    def acts_now(node: Any) -> bool:
        if is_for_good(node):
            return False
        return node.op == "verb" or bool(node["duration"]) or any(map(acts_now, node.children()))

    program: Any = reading.program
    return any(map(is_for_good, program.walk())) and not acts_now(program) and not reading.answers


def is_chancy(reading: Reading) -> bool:
    program: Any = reading.program
    return any(node.op in ("die", "random") for node in program.walk()) or bool(purposes_of(reading) & TO_SEARCH)


def purposes_of(reading: Reading) -> int:
    program: Any = reading.program
    verbs, purposes = set(reading.verbs), 0
    for purpose, words in (
        (TO_STAND, moving.OWN_MOVES),
        (TO_ALTER, [building.BUILD, *building.ALTERATIONS]),
        (TO_SEARCH, seeking.WORDS),
        (TO_HINDER, [moving.MARK, moving.PUSH]),
    ):
        purposes |= purpose if verbs.intersection(words) else 0
    binds = any(isinstance(node["word"], Modifier) and node["args"]["space"] for node in program.walk())
    return purposes | (TO_HINDER if binds else 0)
