"""The deck's sheet: its columns, what makes a card valid, and each card in words."""

from collections.abc import Iterator, Mapping
from typing import Any

from ... import Deck, Flags, Ints, column, rotate_bits
from .constants import MAX_TILES

COLORS = ("red", "orange", "yellow", "green", "blue", "purple")
SHAPES = ("square", "circle", "triangle", "diamond", "heart", "star")
FACES = 6

# The effects up to STEAL happen to a target; the rest are the player's own.
EFFECTS = (
    "move",
    "go_to",
    "to_go",
    "swap",
    "skip",
    "steal",
    "extra_roll",
    "draw",
    "reroll",
    "set_die",
    "shield",
    "none",
)
MOVE, GO_TO, TO_GO, SWAP, SKIP, STEAL, EXTRA_ROLL, DRAW, REROLL, SET_DIE, SHIELD, NONE = range(len(EFFECTS))
TARGETS = ("self", "opponent", "leader", "last", "others")
SELF, OPPONENT, LEADER, LAST, OTHERS = range(len(TARGETS))
MAX_EFFECTS = 8
MAX_AMOUNT = 2000

# When a secret card can be played, as bits. AT_ONCE: it can do something when forced over the hand limit.
BEFORE_ROLL, AFTER_ROLL, IN_REACTION, AT_ONCE = 1, 2, 4, 8
# For a text that no columns can express. It may be only for its holder's turn, or have a "play only if".
IN_WORDS, ON_OWN_TURN, CONDITIONAL = 16, 32, 64
_TIMED = {"reroll": AFTER_ROLL, "set_die": AFTER_ROLL, "shield": IN_REACTION}
# When a secret card is best played. A card that takes a rival's whole lead gains more the longer it waits.
EARLY, LATE, TO_WIN, LAST_MOMENT = range(4)
# What a bot that holds a card must watch for, in the order that `alarms` gives.
ALARMS = 6
OWN_MOVE, OWN_TILES, AIMED_MOVE, RANGE, STEALS, WAITS = range(ALARMS)
SUFFIXES = ("", *map(str, range(2, MAX_EFFECTS + 1)))

Card = Mapping[str, Any]


class Cards(Deck):
    secret: Flags = column("Kept in the hand until played", blank=False)
    effect: Ints = column("What the card does", required=True, choices=EFFECTS, repeats=MAX_EFFECTS)
    amount: Ints = column(
        "Tiles, turns, rolls or cards", blank=1, low=-MAX_AMOUNT, high=MAX_AMOUNT, repeats=MAX_EFFECTS
    )
    target: Ints = column("Whom it affects", blank="self", choices=TARGETS, repeats=MAX_EFFECTS)
    color: Ints = column("The color that go_to seeks", choices=COLORS, repeats=MAX_EFFECTS)
    shape: Ints = column("The shape that go_to seeks", choices=SHAPES, repeats=MAX_EFFECTS)


def parts(card: Card) -> Iterator[dict[str, Any]]:
    """A card's effects, in order. A later go_to with no color or shape of its own takes the card's."""
    for suffix in SUFFIXES:
        if card[f"effect{suffix}"] is not None:
            part = {name: card[name + suffix] for name in ("effect", "amount", "target", "color", "shape")}
            if part["color"] is None and part["shape"] is None:
                part |= {"color": card["color"], "shape": card["shape"]}
            yield part | {"suffix": suffix}


def timing(card: Card) -> int:
    bits = 0
    for part in parts(card):
        bits |= _TIMED.get(part["effect"], AT_ONCE)
    return bits | BEFORE_ROLL if bits == AT_ONCE else bits


def best_moment(card: Card, can_win_at_any_time: bool) -> int:
    effects = list(parts(card))
    if any(part["effect"] in ("swap", "to_go") and part["target"] != "self" for part in effects):
        return LAST_MOMENT
    if all(part["effect"] in ("steal", "draw", "none") for part in effects):
        return EARLY
    first = effects[0]
    runs_ahead = len(effects) == 1 and (first["effect"], first["target"]) == ("move", "self") and first["amount"] > 0
    return TO_WIN if runs_ahead and can_win_at_any_time else LATE


def alarms(card: Card, moment: int) -> tuple[int, ...]:
    """The ways in which a card that is played before a roll could fall due, or meet a windfall.

    OWN_MOVE is a bit in a ring of 64 tiles. RANGE is how far from END a token starts to matter.
    """
    first, *more = parts(card)
    effect, amount, target = first["effect"], first["amount"], first["target"]
    moves = effect == "move" and not more
    own, aimed = moves and target == "self", moves and target == "opponent"
    always = bool(more) or effect in ("go_to", "draw", "none") or (moves and not own and not (aimed and amount))
    step, tiles = rotate_bits(1, amount), max(amount, 0) * own
    reach = MAX_TILES if always else amount * aimed
    return step * own, tiles, amount * aimed, reach, effect == "steal" and not more, moment in (LATE, LAST_MOMENT)


def card_problems(card: Card) -> Iterator[str]:
    for suffix in SUFFIXES:
        if card[f"effect{suffix}"] is None and (card[f"amount{suffix}"], card[f"target{suffix}"]) != (
            1,
            "self",
        ):
            yield f"amount{suffix} or target{suffix} is filled in, but effect{suffix} is blank."
    for part in parts(card):
        effect, amount, target, suffix = (part[name] for name in ("effect", "amount", "target", "suffix"))
        if effect == "go_to" and part["color"] is None and part["shape"] is None:
            yield "go_to needs a color, a shape or both."
        if effect == "go_to" and amount not in (1, -1):
            yield f"amount{suffix} is {amount}, but for go_to it must be 1 (the next) or -1 (the previous)."
        if effect in ("skip", "extra_roll", "draw") and amount < 0:
            yield f"amount{suffix} is {amount}, but for {effect} it must be 0 or more."
        if effect in ("to_go", "swap", "steal", *_TIMED) and amount not in (0, 1):
            yield f"amount{suffix} is {amount}, but {effect} takes no amount. Repeat the effect to do it twice."
        if effect in ("swap", "steal") and target == "self":
            yield f"{effect} needs target{suffix} to be opponent, leader, last or others."
        if effect in ("extra_roll", "draw", *_TIMED) and target != "self":
            yield f'target{suffix} is "{target}", but {effect} is for the player alone: use self.'
        if effect in _TIMED and not card["secret"]:
            hint = " For another roll after a match, use extra_roll." if effect == "reroll" else ""
            yield f"{effect} has nothing to act on when drawn, so the card must be secret.{hint}"


_WHO = {
    "self": "the player",
    "opponent": "a chosen opponent",
    "leader": "the leader",
    "last": "whoever is last",
    "others": "each other player",
}


def describe_card(card: Card) -> str:
    return ("secret" if card["secret"] else "open") + ": " + ", then ".join(map(_in_words, parts(card)))


def _in_words(part: Card) -> str:
    who, amount = _WHO[part["target"]], part["amount"]

    def some(noun: str) -> str:
        return f"{abs(amount)} {noun}{'' if abs(amount) == 1 else 's'}"

    tile = f"{part['color'] or ''} {part['shape'] or 'tile'}".strip()
    return {
        "move": f"{who} moves {some('tile')} {'back' if amount < 0 else 'forward'}",
        "go_to": f"{who} moves to the {'previous' if amount < 0 else 'next'} {tile}",
        "to_go": f"{who} returns to GO",
        "swap": f"the player changes places with {who}",
        "skip": f"{who} loses {some('turn')}",
        "steal": f"the player takes a secret card from {who}",
        "extra_roll": f"the player gets {some('extra roll')}",
        "draw": f"the player draws {some('card')}",
        "reroll": "the player rolls both dice again",
        "set_die": "the player turns one die to any face",
        "shield": "cancels a bump, or another player's card, for its holder",
        "none": "nothing happens on the board",
    }[part["effect"]]
