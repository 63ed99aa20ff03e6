"""Between an item's text and its columns: the same item in the other form, and what a text may not say."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from ... import Row
from ...language import Modifier, Reading
from .grid import LEVELS, PROTECTED
from .items import CATEGORIES, MAX_AMOUNT, category_of, shape_problems
from .words import VOCABULARY, building, moving, shopping, spaces

# For each effect, the text that it is short for. The noun is plural unless the amount is 1.
_SENTENCES = {
    "piece": "Place a level {amount} piece.",
    "move": "Move {amount} space{s}.",
    "jump": "Jump up to {amount} space{s}.",
    "rotate": "Rotate a piece.",
    "devolve": "Turn a piece into a level 1 piece.",
    "slot": "Gain {amount} item slot{s}.",
    "inheritance": "Claim an inheritance.",
    "reserve": "Reserve an item in the shop.",
    "coins": "Gain {amount} coin{s}.",
    "steal_coins": "Steal {amount} coin{s} from your opponent.",
}
_BINDING = {moving.IGNORES_WALLS.name, shopping.ONCE_A_GAME.name}


def _sentence(form: str, amount: int) -> str:
    return form.format(amount=amount, s="" if amount == 1 else "s")


def _read(form: str, amount: int) -> Reading:
    return VOCABULARY.read(_sentence(form, amount), held=True)


@cache
def reading_of(effect: str, amount: int) -> Reading:
    return _read(_SENTENCES[effect], amount)


def item_as_text(item: Row) -> Row:
    category = item.get("category") or CATEGORIES[category_of(item["effect"])]
    return {"text": _sentence(_SENTENCES[item["effect"]], item["amount"]), "category": category}


def item_as_columns(item: Row, reading: Reading) -> Row | None:
    plain = plain_effect(reading)
    return {"effect": plain[0], "amount": plain[1]} if plain else None


def plain_effect(reading: Reading, exact_moves: bool | None = None) -> tuple[str, int] | None:
    """The effect and amount that play as a text does, if any do. Which moves those are depends on the rule."""
    program: Any = reading.spelt_out
    body = program["body"]
    if body.op != "verb" or program["answers"] or program["guards"] or reading.remarks & _BINDING:
        return None
    numbers = [node["value"] for node in body.walk() if node.op in ("number", "column")]
    amount = numbers[0] if numbers else 1
    body = body.rebuilt(lambda node: type(node)("number", value=node["value"]) if node.op == "column" else node)
    forms = list(_SENTENCES.items())
    if exact_moves is not None:
        forms.append(("move", f"Move {'exactly' if exact_moves else 'up to'} {{amount}} spaces."))
    for effect, form in forms:
        # Only a form with the same verb is worth reading with this amount.
        if _read(form, 1).verbs == reading.verbs and 1 <= amount <= (LEVELS if effect == "piece" else MAX_AMOUNT):
            other: Any = _read(form, amount).program
            if other["body"] == body:
                return effect, amount
    return None


def has_a_shape(reading: Reading) -> bool:
    return building.BUILD in reading.verbs


def text_problems(item: Row, reading: Reading) -> Iterator[str]:
    """What the grammar lets through, but the maze would play otherwise than it reads."""
    yield from shape_problems(item, has_a_shape(reading))
    yield from reading_problems(reading)


def reading_problems(reading: Reading) -> Iterator[str]:
    program: Any = reading.program
    steps = [node for node in program.walk() if node.op in ("verb", "modifier")]
    for step in steps:
        yield from _step_problems(step)
    if any(step["word"] == building.BUILD for node in program.walk() if node.op == "trigger" for step in node.walk()):
        yield "a piece is placed as the item is used, and cannot wait for a later moment."
    if any(map(_sets_itself_off, program.walk())) and re.search(
        r"\b(extra|more|additional|further) (space|step)", reading.text
    ):
        yield 'each extra space would be a move, and earn another. Write "Your moves go 1 space farther this turn".'
    if reading.goes_on_after(shopping.SKIP):
        yield 'the rest would happen before the skipped turn. Put it first, or write "At the start of your next turn".'
    on_a_space = [step["word"] for step in steps if step["args"]["space"]]
    if building.SPARES.name in reading.remarks and not (on_a_space and set(on_a_space) <= set(building.ALTERATIONS)):
        yield 'name the spaces that it cannot be used on straight after the choice, as in "Jump to a piece. Not D4."'
    if shopping.REACTION.name in reading.remarks and not reading.answers:
        yield 'it is a reaction, but does not say to what. Write "When your opponent ..., you may discard this to ...".'
    if moving.IGNORES_WALLS.name in reading.remarks and not set(reading.verbs) & set(moving.OWN_MOVES):
        yield "it ignores walls, but makes no move of your own."


def _sets_itself_off(node: Any) -> bool:
    events = node["events"] if node.op == "trigger" and not node["once"] else ()
    return any(one["word"] == moving.ENDS_A_MOVE and one["who"].op == "you" and not one["args"].parts for one in events)


def _step_problems(step: Any) -> Iterator[str]:
    word, args = step["word"], step["args"]
    space, level, degrees = args["space"], args["level"], args["degrees"]
    if degrees and (degrees.op not in ("number", "column") or degrees["value"] not in (90, 180, 270)):
        yield "a piece can be turned by 90, 180 or 270 degrees."
    if args["pair"] and args["pair"]["value"] != 2:
        yield "only 2 pieces can be swapped at a time."
    if level and level.op in ("number", "column") and not 1 <= level["value"] <= LEVELS:
        yield f"a piece's level must be from 1 to {LEVELS}."
    if not space:
        return
    filters = space["things"]["filters"] if space["things"] else ()
    properties = {one["word"] for one in filters}
    if isinstance(word, Modifier) and space.op == "chosen":
        yield 'it could mean one space or all. Choose one in a sentence before, or write "each".'
    if word == moving.GO_TO and properties & {spaces.ADJACENT, spaces.NEXT_TO, spaces.WITHIN, spaces.AWAY}:
        yield 'it does not say whether walls are in the way. Write "Move up to 2 spaces", or add "ignoring walls".'
    is_spared = space["word"] in spaces.PROTECTED_NAMES or (space.op == "name" and PROTECTED >> space["value"] & 1)
    if word in building.ALTERATIONS and (is_spared or properties & {spaces.OCCUPIED, spaces.A_START}):
        yield "no item can change D4, a starting space or a piece that a player stands on."
