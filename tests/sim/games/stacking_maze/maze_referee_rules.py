"""The Stacking Maze as written down: its settings, its shop items, and the geometry of its board."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations

COLUMNS = "ABCDEFG"
SPACES = tuple(f"{column}{row}" for row in range(1, 8) for column in COLUMNS)  # In reading order.
CENTRE = "D4"
HOMES = {1: "D1", 2: "D7"}
STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}
OPPOSITE = {"N": "S", "E": "W", "S": "N", "W": "E"}
CLOCKWISE = {"N": "E", "E": "S", "S": "W", "W": "N"}
FAMILIES = {
    "straight": ("NS", "EW"),
    "corner": ("NE", "ES", "SW", "NW"),
    "tee": ("NES", "ESW", "NSW", "NEW"),
    "cross": ("NESW",),
}
SHAPES = tuple(shape for family in FAMILIES.values() for shape in family)
PATTERNS = {
    "fixed_pattern": ((-1, -1), (0, -1), (1, -1), (-2, 0), (2, 0), (-1, 1), (0, 1), (1, 1)),
    "surrounding": ((-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)),
}
DEFAULT_PLACES = {"level_1": 3, "level_2": 3, "level_3": 2, "level_4": 1, "level_5": 1, "movement": 4, "abilities": 3}
HIGHEST_PRICE = 20


def setting(section, default):
    """A field whose key in a study is `<section>.<its name>`."""
    return field(default=default, metadata={"section": section})


def renamed(key, default):
    return field(default=default, metadata={"key": key})


@dataclass(frozen=True)
class Rules:
    board: str = renamed("board.start", "D1:ESW D7:NEW C4:NESW D4:NESW E4:NESW")
    income: int = renamed("income.start", 3)
    per_key: int = setting("income", 1)
    cap_multiple: int = setting("income", 10)
    second_player_bonus: int = setting("income", 0)
    decay_chance: float = setting("shop", 0.1)
    decay_step: int = setting("shop", 1)
    purchases_per_turn: int = setting("shop", 3)
    purchase_every: int = setting("shop", 2)
    pieces: float = setting("shop.price_scale", 1.0)
    movement: float = setting("shop.price_scale", 1.0)
    abilities: float = setting("shop.price_scale", 1.0)
    slots: int = renamed("slots.start", 1)
    max_slots: int = renamed("slots.max", 3)
    keys_to_win: int = setting("rules", 3)
    reserve_turns: int = setting("rules", 5)
    placement: str = setting("rules", "adjacent_pieces")
    rotate_on_place: bool = setting("rules", False)
    blocking: bool = setting("rules", False)
    discard: bool = setting("rules", True)
    store_moves: bool = setting("rules", True)
    exact_moves: bool = setting("rules", False)
    key_lines: str = setting("rules", "rows_and_columns")
    inheritance_limit: str = setting("rules", "once_per_game")
    turn_seconds: float = setting("clock", 90)
    nets: int = setting("clock", 3)
    net_seconds: float = setting("clock", 60)
    median_seconds: float = setting("clock", 45)
    spread: float = setting("clock", 0.35)
    max_rounds: int = renamed("max_rounds", 40)
    # Places on each shelf, where they are not the default: (shelf, places) pairs.
    shelves: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True)
class Item:
    """A row of the shop's sheet."""

    name: str
    shelf: str
    weight: float
    price: int
    price_spread: int
    price_per_exit: int
    effect: str
    amount: int = 1
    shape: str = ""

    @property
    def key(self):
        return self.name.lower().replace(" ", "_")

    @property
    def category(self):
        return {"piece": "pieces", "move": "movement", "jump": "movement"}.get(self.effect, "abilities")

    @property
    def shapes(self):
        return FAMILIES.get(self.shape, (spelled(self.shape),)) if self.shape else SHAPES

    def prices(self, exits, rules):
        """Every price at which the item may be stocked."""
        least = self.price + (self.price_per_exit * (len(exits) - 2) if self.effect == "piece" else 0)
        # The scale as the designer typed it: 0.7 × 5 is exactly a half, whatever floats make of it.
        scale = Fraction(str(getattr(rules, self.category)))
        return {
            min(HIGHEST_PRICE, max(1, math.floor(price * scale + Fraction(1, 2)))) if price else 0
            for price in range(least, least + self.price_spread + 1)
        }


def shelf_of_each_place(items, rules):
    sizes = DEFAULT_PLACES | dict(rules.shelves)
    shelves = dict.fromkeys(item.shelf for item in items)
    return dict(enumerate((shelf for shelf in shelves for _ in range(sizes.get(shelf, 1))), 1))


def spelled(exits):
    return "".join(side for side in STEPS if side in exits)


def turnings(exits):
    """Every shape that a piece can be turned into, its own included."""
    shapes = set()
    while exits not in shapes:
        shapes.add(exits)
        exits = spelled({CLOCKWISE[side] for side in exits})
    return shapes


def coordinates(space):
    return COLUMNS.index(space[0]) + 1, int(space[1])


def shifted(space, offset):
    """The space at an offset from another, or None off the board."""
    column, row = (a + b for a, b in zip(coordinates(space), offset, strict=True))
    return f"{COLUMNS[column - 1]}{row}" if 1 <= column <= 7 and 1 <= row <= 7 else None


NEIGHBOURS = {
    space: {side: shifted(space, step) for side, step in STEPS.items() if shifted(space, step)} for space in SPACES
}


def next_to(space):
    return set(NEIGHBOURS[space].values())


def stays_on_board(space, exits):
    return all(side in NEIGHBOURS[space] for side in exits)


def steps_apart(one, other):
    return sum(abs(a - b) for a, b in zip(coordinates(one), coordinates(other), strict=True))


def is_hiding(keys, key_lines):
    if not set(keys) <= set(SPACES):
        return False
    points = [coordinates(key) for key in keys]
    axes = list(zip(*points, strict=True))
    enough = all if key_lines == "rows_and_columns" else any
    in_lines_of_their_own = enough(len(set(axis)) == 3 for axis in axes)
    in_one_square = any(abs(a[0] - b[0]) < 3 and abs(a[1] - b[1]) < 3 for a, b in combinations(points, 2))
    in_one_half = any(max(axis) <= 4 or min(axis) >= 4 for axis in axes)
    return in_lines_of_their_own and not in_one_square and not in_one_half
