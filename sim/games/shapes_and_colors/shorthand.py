"""The effect columns are shorthand for texts. This turns each form into the other."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from ... import Row
from ...language import Node, Reading
from .deck import COLORS, MAX_AMOUNT, MAX_EFFECTS, SHAPES, SUFFIXES, card_problems, parts
from .words import VOCABULARY, holding, moving, spaces, turns

_SHIELD = "Play when you would be bumped or targeted by a card."
_TARGETS = {
    "self": "you",
    "opponent": "an opponent of your choice",
    "leader": "the leader",
    "last": "the player in last place",
    "others": "each opponent",
}
_COUNTED = {
    moving.FORWARD: "move",
    moving.BACK: "move",
    turns.MISS: "skip",
    turns.EXTRA_ROLL: "extra_roll",
    holding.DRAW: "draw",
}
_PLAIN = {moving.SWAP: "swap", holding.STEAL: "steal", turns.REROLL: "reroll", turns.TURN_A_DIE: "set_die"}
# The way that each verb and order go together: forward, back, or neither.
_DIRECTIONS = {
    (moving.TO, spaces.NEXT): 1,
    (moving.FORWARD_TO, spaces.NEXT): 1,
    (moving.FORWARD_TO, spaces.NEAREST): 1,
    (moving.TO, spaces.PREVIOUS): -1,
    (moving.BACK_TO, spaces.PREVIOUS): -1,
    (moving.BACK_TO, spaces.NEAREST): -1,
}
_BLANK = {"effect": None, "amount": 1, "target": "self", "color": None, "shape": None}


def card_as_text(card: Row) -> Row:
    effects, aimed = list(parts(card)), False
    sentences = [_SHIELD] if any(part["effect"] == "shield" for part in effects) else []
    for part in effects:
        target = "self" if part["effect"] == "none" else part["target"]
        sentence = _sentence(part, "the chosen player" if aimed and target == "opponent" else _TARGETS[target])
        sentences.append(f"{sentence[0].upper()}{sentence[1:]}.")
        aimed |= target == "opponent"
    return {"text": " ".join(sentences)}


def _sentence(part: Row, who: str) -> str:
    amount = part["amount"]

    def some(noun: str) -> str:
        return f"{abs(amount)} {noun}{'' if abs(amount) == 1 else 's'}"

    moves, misses = ("move", "miss") if who == "you" else (f"{who} moves", f"{who} misses")
    way = "back" if amount < 0 else "forward"
    tile = f"{part['color'] or ''} {part['shape'] or 'space'}".strip()
    return {
        "move": f"{moves} {way} {some('space')}",
        "go_to": f"{moves} {way} to the {'previous' if amount < 0 else 'next'} {tile}",
        "to_go": f"{moves} back to GO",
        "swap": f"swap places with {who}",
        "skip": f"{misses} {some('turn')}",
        "steal": f"take a random secret card from {who}",
        "extra_roll": f"get {some('extra roll')}",
        "draw": f"draw {some('card')}",
        "reroll": "reroll both dice",
        "set_die": "turn one die to any face",
        "shield": "cancel it",
        "none": "nothing happens",
    }[part["effect"]]


@cache
def _targets() -> dict[Node, str]:
    programs = {name: VOCABULARY.read(f"Swap places with {who}.").program for name, who in _TARGETS.items()}
    return {program["body"]["args"]["whom"]: name for name, program in programs.items() if program}


@cache
def _shield() -> set[Node]:
    program = VOCABULARY.read(f"{_SHIELD} Cancel it.", held=True).program
    return set(program["answers"] if program else ())


class _NotInColumns(Exception):
    pass


def card_as_columns(card: Row, reading: Reading) -> Row | None:
    """The cells that play the same games as a text, if there are any."""
    program = reading.spelt_out
    if program is None or program["guards"] or program["remarks"]:
        return None
    try:
        effects = list(_parts_of(program["body"])) or [{"effect": "none"}]
    except _NotInColumns:
        return None
    shields = any(part["effect"] == "shield" for part in effects)
    if len(effects) > MAX_EFFECTS or set(program["answers"]) != (_shield() if shields else set()):
        return None
    effects += [{}] * (MAX_EFFECTS - len(effects))
    cells = {
        name + suffix: value
        for suffix, part in zip(SUFFIXES, effects, strict=True)
        for name, value in (_BLANK | part).items()
    }
    return None if any(card_problems({**card, **cells})) else cells


def _parts_of(body: Node) -> Iterator[dict[str, Any]]:
    """A card in columns has one opponent, chosen by the first effect that needs one."""
    aimed, last_named, picked = False, "", False
    for step in body["steps"] if body.op == "steps" else [body]:
        if step.op == "pick" and _targets().get(step["thing"]) == "opponent" and not aimed:
            aimed, last_named, picked = True, "opponent", True
            continue
        part, player = _part_of(step)
        target = _targets().get(player)
        if aimed and target == "opponent":
            raise _NotInColumns
        if aimed and (player.op == "the_chosen" or (player.op == "that" and last_named == "opponent")):
            target = "opponent"
        if target is None or (picked and target != "opponent"):
            raise _NotInColumns
        aimed, picked = aimed or target == "opponent", False
        last_named = last_named if target == "self" else target
        yield part | {"target": target}
    if picked:
        raise _NotInColumns


def _part_of(step: Node) -> tuple[dict[str, Any], Node]:
    """An effect's cells, and the player whom it affects."""
    you = next(player for player, name in _targets().items() if name == "self")
    if step.op == "cancel":
        return {"effect": "shield"}, you
    if step.op != "verb":
        raise _NotInColumns
    verb, args = step["word"], step["args"]
    amounts = [part for name, part in args.parts.items() if name not in ("whom", "space")]
    if any(amount.op != "number" or abs(amount["value"]) > MAX_AMOUNT for amount in amounts):
        raise _NotInColumns
    amount = amounts[0]["value"] if amounts else 1
    if verb in _COUNTED:
        return {"effect": _COUNTED[verb], "amount": -amount if verb == moving.BACK else amount}, step["who"]
    if verb in _PLAIN and step["who"] == you and amount == 1:
        return {"effect": _PLAIN[verb]}, args["whom"] or you
    space = args["space"]
    if verb in (moving.TO, moving.BACK_TO) and space["word"] == spaces.GO:
        return {"effect": "to_go"}, step["who"]
    if space is None or (verb, space["word"]) not in _DIRECTIONS:
        raise _NotInColumns
    return {"effect": "go_to", "amount": _DIRECTIONS[verb, space["word"]], **_looks(space["things"])}, step["who"]


def _looks(things: Node) -> dict[str, str]:
    cells = {}
    for one in things["filters"]:
        name, names = ("color", COLORS) if one["word"] == spaces.HAS_COLOR else ("shape", SHAPES)
        if one["word"] not in (spaces.HAS_COLOR, spaces.HAS_SHAPE) or one["args"][name].op != "name" or name in cells:
            raise _NotInColumns
        cells[name] = names[one["args"][name]["value"]]
    return cells
