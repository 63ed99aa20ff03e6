"""What the race makes of a card in words: when it can be played, and whether it makes sense."""

import re
from collections.abc import Iterator

from ... import Row
from ...language import Node, Reading
from .deck import AFTER_ROLL, AT_ONCE, BEFORE_ROLL, CONDITIONAL, IN_REACTION, IN_WORDS, ON_OWN_TURN, timing
from .shorthand import card_as_columns
from .words import VOCABULARY
from .words.moving import LANDS
from .words.turns import DICE_VERBS, MISS, OWN_TURN, ROLLS

# "Move 1 extra space" would come before a roll's own move, and after any move it would set itself off again.
_LONGER_MOVE = r"\b(extra|more|additional|further|bonus) (space|tile|step|spot)"


def _comes_with_any_move(node: Node) -> bool:
    events = (node["events"] or node["answers"] or ()) if node.op in ("trigger", "card") else ()
    repeats = node.op == "trigger" and not node["once"]
    return any(one["word"] == ROLLS or (repeats and one["word"] == LANDS and not one["args"].parts) for one in events)


def _dice_steps(node: Node, on_a_roll: bool) -> Iterator[Node]:
    """The steps that change the dice, but for those that a roll sets off."""
    if node.op in ("card", "trigger"):
        events = node["answers"] or node["events"] or ()
        on_a_roll = bool(events) and all(event["word"] == ROLLS for event in events)
    if node.op == "verb" and node["word"] in DICE_VERBS and not on_a_roll:
        yield node
    for child in node.children():
        yield from _dice_steps(child, on_a_roll)


def timing_of(card: Row, reading: Reading) -> int:
    if columns := card_as_columns(card, reading):
        return timing(columns)
    assert reading.program
    if reading.answers:
        return IN_WORDS | IN_REACTION
    bits = IN_WORDS | (AFTER_ROLL if any(_dice_steps(reading.program, False)) else BEFORE_ROLL)
    if reading.program["guards"]:
        bits |= CONDITIONAL
    if OWN_TURN.name in reading.remarks:
        bits |= ON_OWN_TURN
    # Over the hand limit, a card that has to wait for its moment is discarded.
    return bits | AT_ONCE if bits == IN_WORDS | BEFORE_ROLL else bits


def text_problems(card: Row, reading: Reading) -> Iterator[str]:
    assert reading.program
    if reading.remarks and not card["secret"]:
        yield "The text says when to play the card, so it must be secret."
    if reading.remarks and reading.answers:
        yield "The text says twice when to play the card."
    if any(map(_comes_with_any_move, reading.program.walk())) and re.search(_LONGER_MOVE, reading.text, re.IGNORECASE):
        yield 'A card cannot make a move longer. Write "The next time you move, advance 2".'
    if reading.goes_on_after(MISS):
        yield 'The rest would happen before the missed turn. Put it first, or write "At the start of your next turn".'
    steps = list(_dice_steps(reading.program, False))
    if not steps or card_as_columns(card, reading):
        return
    if not card["secret"]:
        yield 'There are no dice to change when an open card is drawn. Make it secret, or write "Take an extra roll".'
    elif reading.answers or reading.lasts or reading.remarks or any(step["who"].op != "you" for step in steps):
        yield 'Dice can be changed only after a roll. Start with "Play after you roll" or "Play after anyone rolls".'


def describe_text(card: Row, read_back: str) -> str:
    if not card["secret"]:
        return f"open: {read_back}"
    reading = VOCABULARY.read(read_back, held=True, columns=card)
    after_roll = reading.program and not reading.answers and timing_of(card, reading) & AFTER_ROLL
    return f"secret, played after your own roll: {read_back}" if after_roll else f"secret: {read_back}"
