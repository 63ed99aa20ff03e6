"""Check a design as a whole, and build the tables that spare the rules any searching."""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, lru_cache
from statistics import median
from typing import Any

from ... import InputError, Inputs, Row, Table, key_of, name_hash
from ...language import load
from .grid import LEVELS, SIDE, SPACE_NAMES, fits
from .hidings import far_hidings, hiding_tables
from .items import BLANK, CATEGORIES, EFFECTS, JUMP, MAX_PRICE, MOVE, PIECE, SCRIPTED, category_of, shapes_named
from .parameters import FIXED_PATTERN, MAX_PLACES, TO_STAND, USUAL_PLACES
from .texts import has_a_shape, plain_effect, reading_of
from .traits import is_chancy, purposes_of, recurs, span_of
from .words.moving import IGNORES_WALLS
from .words.shopping import ONCE_A_GAME

_ABOVE_AND_BELOW = [(row, column) for row in (-1, 1) for column in (-1, 0, 1)]


def prepare(design: Any, inputs: Inputs) -> None:
    items = inputs.tables["items"][0].rows
    shelves: dict[str, list[int]] = {}
    for row, item in enumerate(items):
        shelves.setdefault(key_of(item["shelf"]), []).append(row)
    places = {shelf: inputs.values[f"shop.shelves.{shelf}"] for shelf in shelves}

    problems = list(_lay_out_start(design, inputs.values["board.start"]))
    problems += _misspelt_shelves(shelves, inputs)
    if design.first_slots > design.most_slots:
        problems.append(f"slots.start is {design.first_slots}, but cannot be above slots.max, {design.most_slots}.")
    if sum(places.values()) > MAX_PLACES:
        problems.append(f"shop.shelves add up to {sum(places.values())} places, but the most is {MAX_PLACES}.")
    if problems:
        raise InputError(*problems)

    design.pattern[:] = _pattern(2 if design.placement == FIXED_PATTERN else 1)
    hidings, design.third[:], design.hidings_on[:] = hiding_tables(design.key_lines)
    design.hidings, design.hiding[: len(hidings)] = len(hidings), hidings
    design.far_hiding[:], design.far_chance[:] = far_hidings(design.key_lines)
    for category, name in enumerate(CATEGORIES):
        design.scaled[category] = _scaled_prices(inputs.values[f"shop.price_scale.{name}"])
    _fill_shelves(design, items, shelves, places)
    _load_items(design, inputs.tables["items"][0])
    sold = [[row for row in rows if items[row]["weight"]] for shelf, rows in shelves.items() if places[shelf]]
    _size_up_shop(design, [row for rows in sold for row in rows])
    for rows in sold if design.has_scripted else ():
        moves = (design.items.effect[row] in (MOVE, JUMP) or design.purposes[row] & TO_STAND for row in rows)
        design.displaces_moves[rows] = any(moves)


def _misspelt_shelves(shelves: dict[str, list[int]], inputs: Inputs) -> Iterator[str]:
    """A slip of the pen would quietly add a shelf. One whose places are set is meant."""
    table = inputs.tables["items"][0]
    for shelf, rows in shelves.items():
        if shelf not in USUAL_PLACES and f"shop.shelves.{shelf}" not in inputs.given:
            others = [other for other in (*shelves, *USUAL_PLACES) if other != shelf]
            plain = unicodedata.normalize("NFKC", shelf)  # full-width letters are a slip too
            alike = [other for other in others if re.findall(r"\d+", other) == re.findall(r"\d+", plain)]
            for meant in difflib.get_close_matches(plain, alike, n=1, cutoff=0.85):
                yield (
                    f'{table.source}, row {table.lines[rows[0]]}: the shelf is "{table.rows[rows[0]]["shelf"]}". '
                    f'Did you mean "{meant}"? If it is a shelf of its own, set shop.shelves.{shelf}.'
                )


def _lay_out_start(design: Any, start: str) -> Iterator[str]:
    for word in start.upper().replace(",", " ").split():
        match = re.fullmatch(rf"([A-G][1-7]):([NESW]+)(?::([1-{LEVELS}]))?", word)
        if not match or not shapes_named(match[2]):
            yield f'board.start has "{word}", but a piece is a space and two or more exits, as in D1:ESW or D2:NS:1.'
            continue
        space, (exits,) = SPACE_NAMES.index(match[1]), shapes_named(match[2])
        if design.start_level[space]:
            yield f"board.start has two pieces on {match[1]}."
        if not fits(exits) >> space & 1:
            yield f'board.start has "{word}", which has an exit off the board.'
        design.start_level[space], design.start_exits[space] = int(match[3] or LEVELS), exits
    for name in ("D1", "D4", "D7"):
        if not design.start_level[SPACE_NAMES.index(name)]:
            yield f"board.start has no piece on {name}, but needs one on D1, D4 and D7."


@cache
def _pattern(sideways: int) -> list[int]:
    offsets = [*_ABOVE_AND_BELOW, (0, -sideways), (0, sideways)]
    return [
        sum(
            1 << SIDE * (row + down) + column + across
            for down, across in offsets
            if 0 <= row + down < SIDE and 0 <= column + across < SIDE
        )
        for row in range(SIDE)
        for column in range(SIDE)
    ]


@lru_cache(maxsize=64)
def _scaled_prices(scale: float) -> list[int]:
    # In decimals, as the designer typed it: 5 × 0.7 is 3.5 and rounds up, but in binary can fall just short.
    prices = [int((price * Decimal(str(scale))).to_integral(ROUND_HALF_UP)) for price in range(4 * MAX_PRICE + 1)]
    return [0, *(max(1, min(price, MAX_PRICE)) for price in prices[1:])]


def _fill_shelves(design: Any, items: Sequence[Row], shelves: dict[str, list[int]], places: dict[str, int]) -> None:
    start = 0
    for shelf, rows in shelves.items():
        first, heaviest = design.places, max(items[row]["weight"] for row in rows)
        design.places += places[shelf]
        design.shelf_at[first : design.places] = first
        if places[shelf] and heaviest:
            design.shelf_key[first], design.shelf_start[first] = name_hash(shelf), start
            design.shelf_kinds[first] = len(rows)
            design.shelved[start : start + len(rows)] = rows
            design.share[rows] = [items[row]["weight"] / heaviest for row in rows]
            start += len(rows)


def _load_items(design: Any, table: Table) -> None:
    """Give each row its program, and the effect and amount that say the same, by which bots appraise it."""
    heard = {event for reading in table.readings.values() for event in reading.events}
    for row, item in enumerate(table.rows):
        reading, effect = table.readings.get(row), item["effect"]
        if reading and heard.isdisjoint(reading.uses) and (plain := plain_effect(reading, bool(design.exact_moves))):
            design.items.effect[row], design.items.amount[row] = EFFECTS.index(plain[0]), plain[1]
        elif reading:
            design.items.effect[row], design.items.amount[row], design.has_scripted = SCRIPTED, 0, True
            design.ignores_walls[row] = IGNORES_WALLS.name in reading.remarks
            design.once_a_game[row] = ONCE_A_GAME.name in reading.remarks
        elif effect is None:
            design.items.effect[row], design.items.amount[row] = BLANK, 0
        design.lasts[row] = 1
        if reading and design.items.effect[row] == SCRIPTED:
            design.lasts[row], design.recurs[row] = span_of(reading), recurs(reading)
            design.is_chancy[row], design.purposes[row] = is_chancy(reading), purposes_of(reading)
        category = item.get("category")
        design.category[row] = CATEGORIES.index(category) if category else category_of(effect)
        shapes = shapes_named(item["shape"]) if effect == "piece" or (reading and has_a_shape(reading)) else (0,)
        design.shapes[row] = len(shapes)
        design.shape[row, : len(shapes)] = shapes
    # Without a scripted item every use is direct, and reading the columns' sentences would be time wasted.
    if design.has_scripted:
        readings = [
            reading_of(item["effect"], item["amount"]) if item["effect"] else table.readings.get(row)
            for row, item in enumerate(table.rows)
        ]
        load(design.programs, readings, design.items.key)


def _size_up_shop(design: Any, sold: Sequence[int]) -> None:
    effects, amounts = design.items.effect, design.items.amount

    def typical(*wanted: int) -> float:
        # A median, so that one item's price does not change how bots value all the others.
        prices = [
            design.scaled[design.category[row], design.items.price[row]] / amounts[row]
            for row in sold
            if effects[row] in wanted
        ]
        return max(0.5, float(median(prices or [1])))

    design.step_price = typical(MOVE, JUMP)
    design.dearness = typical(PIECE) / design.step_price
    levels = {int(amounts[row]) for row in sold if effects[row] == PIECE}
    design.cover[:] = [min(levels & {level + 1, level + 2}, default=0) for level in range(LEVELS + 1)]
    design.longest_move = max((amounts[row] for row in sold if effects[row] == MOVE), default=0)
    design.effects_sold = sum({1 << int(effects[row]) for row in sold})
