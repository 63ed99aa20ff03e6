"""The shop's sheet: its columns, what makes an item valid, and each item in words."""

from collections.abc import Iterator

from ... import Floats, Ints, Row, Sheet, Text, column
from .grid import EXIT_NAMES, LEVELS, SHAPES, turnings

EFFECTS = ("piece", "move", "jump", "rotate", "devolve", "slot", "inheritance", "reserve", "coins", "steal_coins")
PIECE, MOVE, JUMP, ROTATE, DEVOLVE, SLOT, INHERITANCE, RESERVE, COINS, STEAL_COINS = range(len(EFFECTS))
# What stands for the effect of an item whose text no effect can express, and of one that is played as a blank.
SCRIPTED, BLANK = len(EFFECTS), len(EFFECTS) + 1
CATEGORIES = ("pieces", "movement", "abilities")
PIECES, MOVEMENT, ABILITIES = range(len(CATEGORIES))
MAX_PRICE = 20
MAX_AMOUNT = 100

_FAMILIES = {
    "any": SHAPES,
    "straight": tuple(exits for exits in SHAPES if turnings(exits) == 2),
    "corner": tuple(exits for exits in SHAPES if turnings(exits) == 4 and exits.bit_count() == 2),
    "tee": tuple(exits for exits in SHAPES if exits.bit_count() == 3),
    "cross": tuple(exits for exits in SHAPES if exits.bit_count() == 4),
}


class Items(Sheet):
    shelf: Text = column("The shelf that stocks it", required=True)
    weight: Floats = column("How often its shelf stocks it; 0 removes it", required=True, low=0, high=1e6)
    price: Ints = column("Its price when stocked", required=True, low=0, high=MAX_PRICE)
    price_spread: Ints = column("Up to this much is added at random", blank=0, low=0, high=MAX_PRICE)
    price_per_exit: Ints = column("Added for each exit of a piece beyond two", blank=0, low=0, high=MAX_PRICE)
    effect: Ints = column("What the item does", required=True, choices=EFFECTS)
    amount: Ints = column("A piece's level, or steps, slots or coins", blank=1, low=0, high=MAX_AMOUNT)
    shape: Text = column("A piece's shape: blank for any, straight, corner, tee, cross, or exits such as NE")
    category: Ints = column("For an item in words: its category, by default abilities", choices=CATEGORIES)


def category_of(effect: str) -> int:
    return PIECES if effect == "piece" else MOVEMENT if effect in ("move", "jump") else ABILITIES


def shapes_named(text: str | None) -> tuple[int, ...]:
    """The shapes that a word or some exits stand for. There are none if it means nothing."""
    word = (text or "any").strip().lower()
    return _FAMILIES.get(word) or tuple(exits for exits in SHAPES if sorted(EXIT_NAMES[exits].lower()) == sorted(word))


def item_problems(item: Row) -> Iterator[str]:
    effect, amount = item["effect"], item["amount"]
    if effect in ("rotate", "devolve", "inheritance", "reserve"):
        if amount > 1:
            yield f"amount is {amount}, but {effect} takes no amount."
    elif effect == "piece" and not 1 <= amount <= LEVELS:
        yield f"amount is {amount}, but a piece's level must be from 1 to {LEVELS}."
    elif amount < 1:
        yield f"amount is {amount}, but for {effect} it must be 1 or more."
    yield from shape_problems(item, effect == "piece")


def shape_problems(item: Row, is_a_piece: bool) -> Iterator[str]:
    if not is_a_piece and item["price_per_exit"]:
        yield f"price_per_exit is {item['price_per_exit']}, but only a piece has exits."
    if not is_a_piece and item["shape"]:
        yield f'shape is "{item["shape"]}", but only a piece has a shape.'
    elif not shapes_named(item["shape"]):
        yield (
            f'shape is "{item["shape"]}", but must be blank, straight, corner, tee, cross, '
            "or two or more of the exits N, E, S and W, as in NE."
        )


def describe_item(item: Row) -> str:
    amount = item["amount"]

    def some(noun: str) -> str:
        return f"{amount} {noun}{'' if amount == 1 else 's'}"

    does = {
        "piece": f"a level-{amount} piece, {item['shape'] or 'any shape'}",
        "move": f"walk up to {some('step')}" + (" (all of them with rules.exact_moves)" if amount > 1 else ""),
        "jump": f"jump to a piece up to {some('step')} away",
        "rotate": "turn a piece",
        "devolve": "make a piece level 1",
        "slot": f"gain {some('slot')}",
        "inheritance": "collect three times the income next turn",
        "reserve": "reserve an item in the shop",
        "coins": f"gain {some('coin')}",
        "steal_coins": f"take up to {some('coin')} from the opponent",
    }[item["effect"]]
    return f"{does}; {terms_of_sale(item)}"


def terms_of_sale(item: Row) -> str:
    price = str(item["price"]) + (f" to {item['price'] + item['price_spread']}" if item["price_spread"] else "")
    if item["price_per_exit"]:
        price += f", plus {item['price_per_exit']} for each exit beyond two"
    return f"costs {price}; weight {item['weight']:g} on the shelf {item['shelf']}"
