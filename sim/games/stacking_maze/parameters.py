"""All that a designer can change. What the rulebook leaves open is marked as assumed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ... import Flags, Floats, GameDesign, Ints, Param, Table, array, key_of, param
from ...language import Programs, programs
from .grid import LEVELS, SPACES
from .items import MAX_PRICE, Items

KEYS = 3
MAX_PLACES = 60
MAX_SLOTS = 8
MAX_MARKS = 48
MAX_HIDINGS = 3602
FAR_HIDINGS = 384

ADJACENT_PIECES, FIXED_PATTERN, SURROUNDING = range(3)
ROWS_AND_COLUMNS, ROWS_OR_COLUMNS = range(2)
TO_STAND, TO_ALTER, TO_SEARCH, TO_HINDER = (1 << purpose for purpose in range(4))
ONCE_PER_GAME, ONE_AT_A_TIME = range(2)

_START = "D1:ESW D7:NEW C4:NESW D4:NESW E4:NESW"
USUAL_PLACES = {"level_1": 3, "level_2": 3, "level_3": 2, "level_4": 1, "level_5": 1, "movement": 4, "abilities": 3}


def _scale(category: str) -> float:
    meaning = f"Multiplies the prices of {category}"
    scale: float = param(1.0, meaning, key=f"shop.price_scale.{category}", low=0, high=MAX_PRICE, assumed=True)
    return scale


class Design(GameDesign):
    if TYPE_CHECKING:
        items: Items  # see `shop_sheet.py`: the sheet needs the game's words, and they need this class

    first_income: int = param(3, "Coins a turn at the start", key="income.start", low=1, high=100)
    income_per_key: int = param(1, "Added to both incomes by each delivery", key="income.per_key", low=0, high=100)
    cap_multiple: int = param(
        10, "A purse holds so many times the current income", key="income.cap_multiple", low=1, high=1000
    )
    bonus: int = param(0, "Coins that seat 2 starts with", key="income.second_player_bonus", low=0, high=1000)

    decay_chance: float = param(0.1, "Each item's chance to drop, each round", key="shop.decay_chance", low=0, high=1)
    decay_step: int = param(1, "How far its price drops", key="shop.decay_step", low=0, high=MAX_PRICE)
    purchases_per_turn: int = param(3, "The most purchases in a turn", key="shop.purchases_per_turn", low=1, high=20)
    purchase_every: int = param(
        2, "A player must buy once in so many turns; 0 lifts the duty", key="shop.purchase_every", low=0, high=100
    )
    pieces_scale: float = _scale("pieces")
    movement_scale: float = _scale("movement")
    abilities_scale: float = _scale("abilities")

    first_slots: int = param(1, "Slots that a player starts with", key="slots.start", low=0, high=MAX_SLOTS)
    most_slots: int = param(3, "The most slots that a player can have", key="slots.max", low=0, high=MAX_SLOTS)

    keys_to_win: int = param(3, "Deliveries that win", key="rules.keys_to_win", low=1, high=KEYS)
    reserve_turns: int = param(
        5, "The opponent's turns that a reservation lasts", key="rules.reserve_turns", low=1, high=1000
    )
    placement: int = param(
        "adjacent_pieces",
        "Where a player may build. adjacent_pieces: next to them, or to a piece next to them; "
        "fixed_pattern: the eight offsets of the rulebook's example; surrounding: the eight spaces around them",
        key="rules.placement",
        choices=("adjacent_pieces", "fixed_pattern", "surrounding"),
        assumed=True,
    )
    rotate_on_place: bool = param(False, "A piece may be turned first", key="rules.rotate_on_place", assumed=True)
    blocking: bool = param(False, "Players cannot share or cross a space, D4 aside", key="rules.blocking", assumed=True)
    may_discard: bool = param(True, "A stored item may be thrown away", key="rules.discard", assumed=True)
    store_moves: bool = param(True, "Movement may be stored", key="rules.store_moves", assumed=True)
    exact_moves: bool = param(
        False, "A move must use all its steps, and may double back to do so", key="rules.exact_moves", assumed=True
    )
    key_lines: int = param(
        "rows_and_columns",
        "What must differ between the three keys",
        key="rules.key_lines",
        choices=("rows_and_columns", "rows_or_columns"),
        assumed=True,
    )
    inheritance_limit: int = param(
        "once_per_game",
        "How often a player may use an inheritance",
        key="rules.inheritance_limit",
        choices=("once_per_game", "one_at_a_time"),
        assumed=True,
    )

    turn_seconds: float = param(90, "Time allowed for a turn", key="clock.turn_seconds", low=1, high=3600)
    nets: int = param(3, "Safety nets that each player has", key="clock.nets", low=0, high=100)
    net_seconds: float = param(60, "Time that a safety net adds", key="clock.net_seconds", low=1, high=3600)
    median_seconds: float = param(
        45, "The median time that a turn takes", key="clock.median_seconds", low=0, high=3600, assumed=True
    )
    time_spread: float = param(
        0.35, "The standard deviation of that time's logarithm", key="clock.spread", low=0, high=3, assumed=True
    )

    # Built once per design by `prepare`.
    start_level: Ints = array(SPACES)
    start_exits: Ints = array(SPACES)
    pattern: Ints = array(SPACES)  # the reach from each space, under the placements that ignore pieces

    hidings: int
    hiding: Ints = array(MAX_HIDINGS)
    third: Ints = array(SPACES, SPACES)  # where the last key can be, given two
    hidings_on: Ints = array(SPACES)
    far_hiding: Ints = array(2, FAR_HIDINGS)  # the numbers of those that bots draw from, for each seat to seek
    far_chance: Floats = array(FAR_HIDINGS)

    places: int
    shelf_at: Ints = array(MAX_PLACES)  # shelves are numbered by their first place
    shelf_key: Ints = array(MAX_PLACES)
    shelf_start: Ints = array(MAX_PLACES)  # each shelf's stretch of `shelved`
    shelf_kinds: Ints = array(MAX_PLACES)
    shelved: Ints = array("items")
    share: Floats = array("items")  # an item's weight over the highest on its shelf
    category: Ints = array("items")
    shapes: Ints = array("items")
    shape: Ints = array("items", 11)
    scaled: Ints = array(3, 4 * MAX_PRICE + 1)  # each category's price, for each price before scaling

    programs: Programs = programs()
    has_scripted: bool  # whether any item is more than the effect columns can express
    ignores_walls: Flags = array("items")
    once_a_game: Flags = array("items")
    lasts: Ints = array("items")  # the turns, of both players, over which an item's text plays out
    recurs: Flags = array("items")  # all that it does goes on for the rest of the game
    is_chancy: Flags = array("items")  # what it brings depends on luck, or on where the keys are
    purposes: Ints = array("items")  # what the spaces that it asks for may be for: a bit for each

    # What anyone can tell from the shop's list.
    step_price: float  # coins for a step of walking, typically
    dearness: float  # of a level of a piece, in steps
    cover: Ints = array(LEVELS + 1)  # the lowest level on sale that goes on each level, or 0
    longest_move: int
    effects_sold: int  # a bit for each
    displaces_moves: Flags = array("items")  # it takes up a place that a move could have, in a shop with scripted items


def more_keys(tables: Mapping[str, Sequence[Table]]) -> Iterator[Param]:
    meaning = "The pieces at the start, each as space:exits, or space:exits:level if its level is not 5"
    yield Param(_START, meaning, key="board.start", kind=str, assumed=True)
    for shelf in dict.fromkeys(key_of(row["shelf"]) for row in tables["items"][0].rows):
        places = USUAL_PLACES.get(shelf, 1)
        yield Param(places, "Places on that shelf", 0, 20, key=f"shop.shelves.{shelf}", assumed=True)
