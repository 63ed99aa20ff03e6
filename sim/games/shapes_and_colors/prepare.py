"""Build the boards, and the tables that spare the rules any searching."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import InputError, Inputs, Row, Table, scramble
from ...language import load
from .appraisal import IN_EVERY_LANE
from .constants import ANY, ANY_TIME, BUMP_SWAPS, BUMP_TO_GO, MAX_BOARDS, MAX_TILES, NEXT
from .deck import BEFORE_ROLL, COLORS, FACES, LAST_MOMENT, SHAPES, Cards, alarms, best_moment, parts, timing
from .shorthand import card_as_columns, card_as_text
from .texts import timing_of
from .words import VOCABULARY

_SET = FACES * FACES
Board = tuple[int, ...]
Words = NDArray[np.int64]


def prepare(design: Any, inputs: Inputs) -> list[str]:
    boards = _from_sheets(inputs) if inputs.tables["board"] else _generated(design)
    _check_head_start(design.head_start, inputs.values["players"], min(map(len, boards.values())))
    go = 0
    for number, board in enumerate(boards.values()):
        end = len(board) + 1
        tiles = slice(go, go + end + 1)
        design.go_of[number], design.end_of[number] = go, end
        design.looks[tiles], ahead, reach = _tables(board)
        design.ahead[tiles] = ahead.astype("<u2").view("<i8")
        design.reach[tiles] = 0 if design.movement == ANY else reach * IN_EVERY_LANE
        design.roll_tiles[number], design.match_chance[number] = _average_roll(board, design.movement)
        go += end + 1
    tiles_back = {BUMP_TO_GO: MAX_TILES + 1, BUMP_SWAPS: FACES}.get(design.bump_to, design.bump_to)
    design.worst_bump = tiles_back if design.bump else 0
    _prepare_cards(design, inputs.tables["cards"][0])
    return list(boards)


def _check_head_start(head_start: int, players: int, tiles: int) -> None:
    if (last := head_start * (players - 1)) > tiles:
        raise InputError(
            f"rules.head_start is {head_start}, so seat {players} would start on tile {last}, but a board has only "
            f"{tiles}. With {players} players, the most is {tiles // (players - 1)}."
        )


def _prepare_cards(design: Any, table: Table) -> None:
    readings = []
    for row, card in enumerate(table.rows):
        if row in table.readings:
            reading = table.readings[row]
            columns = card_as_columns(card, reading)
        else:
            # A card whose text was not understood is played as a blank.
            columns = card if card["effect"] else card_as_columns(card, VOCABULARY.read("Nothing happens."))
            reading = VOCABULARY.read(card_as_text(columns or card)["text"], held=card["secret"])
            assert not reading.problems, reading.problems
        readings.append(reading)
        if columns:
            _pack_effects(design, row, {**card, **columns})
        else:
            design.timing[row], design.lasts[row] = timing_of(card, reading), reading.lasts
            design.has_other_cards |= card["count"] > 0
    load(design.programs, readings, design.cards.key)


def _pack_effects(design: Any, row: int, card: Row) -> None:
    """For the bots: close the gaps that blank effect columns leave, and say when the card is best played."""
    for index, part in enumerate(parts(card)):
        design.effects[row] = index + 1
        design.aimed[row] |= part["target"] == "opponent"
        for name in ("effect", "amount", "target", "color", "shape"):
            getattr(design.cards, name)[row, index] = vars(Cards)[name].encode(part[name])
    design.timing[row] = timing(card)
    design.best_moment[row] = best_moment(card, design.cards_can_win and design.secret_timing == ANY_TIME)
    if design.timing[row] & BEFORE_ROLL:
        design.alarms[row] = alarms(card, design.best_moment[row])
    can_be_held = card["secret"] and card["count"] and design.timing[row] & BEFORE_ROLL
    if can_be_held and design.best_moment[row] == LAST_MOMENT:
        design.has_last_moment_card = True


def _generated(design: Any) -> dict[str, Board]:
    return {f"Board {n + 1}": _generate(design.board_seed, n, design.tiles) for n in range(design.boards)}


@lru_cache(maxsize=2 * MAX_BOARDS)
def _generate(seed: int, number: int, tiles: int) -> Board:
    """Shuffled sets of all 36 tiles, end to end. A longer board begins as the shorter one does."""
    key = scramble(scramble(seed, 1), number)
    laid = sorted(range(-(-tiles // _SET) * _SET), key=lambda tile: (tile // _SET, scramble(key, tile)))
    return tuple(tile % _SET for tile in laid[:tiles])


def _from_sheets(inputs: Inputs) -> dict[str, Board]:
    tables = inputs.tables["board"]
    idle = sorted(inputs.given & {"board.count", "board.seed"})
    problems = [f"{key} is for generated boards, but board.file is set. Remove one of them." for key in idle]
    if len(tables) > MAX_BOARDS:
        problems.append(f"board.file gives {len(tables)} boards, but the most is {MAX_BOARDS}.")
    keep = inputs.values["board.tiles"] if "board.tiles" in inputs.given else None
    boards: dict[str, Board] = {}
    for table in tables:
        if keep and keep > len(table.rows):
            problems.append(f"board.tiles is {keep}, but {table.source} has only {len(table.rows)} tiles.")
        name = table.source if table.source not in boards else f"{table.source} ({len(boards) + 1})"
        boards[name] = tuple(COLORS.index(t["color"]) * FACES + SHAPES.index(t["shape"]) for t in table.rows[:keep])
    if problems:
        raise InputError(*problems)
    return boards


def _next_with(marks: Any) -> Words:
    """For each tile and each column of `marks`, the next marked tile, or END."""
    end = len(marks) - 1
    tiles = np.where(marks, np.arange(end + 1)[:, None], end)
    following = np.vstack([tiles[1:], tiles[-1:]])
    return np.minimum.accumulate(following[::-1])[::-1]


@lru_cache(maxsize=2 * MAX_BOARDS)
def _tables(board: Board) -> Sequence[Words]:
    looks = np.array([-1, *board, -1])
    faces = np.stack([looks // FACES, FACES + looks % FACES], axis=1)
    marks = (faces[:, :, None] == np.arange(2 * FACES)).any(axis=1) & (looks >= 0)[:, None]
    latest = np.maximum.accumulate(np.where(marks, np.arange(len(looks))[:, None], 0))
    reach = np.take_along_axis(np.vstack([latest[:1], latest[:-1]]), np.maximum(faces, 0), axis=1)
    return looks, _next_with(marks), reach


@lru_cache(maxsize=2 * MAX_BOARDS)
def _average_roll(board: Board, movement: int) -> tuple[float, float]:
    """How far the farthest destination is, and how often it is a match, over all tiles and rolls."""
    looks, ahead, _ = _tables(board)
    end, rolls = len(looks) - 1, np.arange(_SET)
    farthest = np.maximum(ahead[:end, rolls // FACES], ahead[:end, FACES + rolls % FACES])
    if movement == NEXT:
        both = _next_with(looks[:, None] == rolls)[:end]
        farthest = np.where(both < end, np.maximum(both, farthest), farthest)
    if movement == ANY:
        farthest = np.maximum(farthest, end - FACES)
    return float((farthest - np.arange(end)[:, None]).mean()), float((looks[farthest] == rolls).mean())
