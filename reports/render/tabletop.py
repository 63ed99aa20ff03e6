"""A card game's table, drawn from its zones: the table's across the top, and then each seat's, two abreast."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len, set_cell_size

from ...sim.drawing import SEAT_COLORS, Mark, box, label, token
from ...sim.engine.rules.seat_view import ZoneView

_SEAT_WIDTH, _GAP = 13.0, 0.5
_TEXT, _LINE, _LETTER = 0.5, 0.9, 0.32
_LONGEST_NAME, _MOST_LINES = 18, 4
_CARD_COLORS = ("#fde9c4", "#d8ecd0", "#d5e6f7", "#f6dada", "#e6dcf3", "#d2efec", "#f5f1c6", "#ecdfd2")
_FACE_DOWN = "#dcdcdc"


def _short(name: str) -> str:
    return name if cell_len(name) <= _LONGEST_NAME else f"{set_cell_size(name, _LONGEST_NAME - 1)}…"


def _width(text: str) -> float:
    return _LETTER * cell_len(text) + 0.35


def _cards(zone: ZoneView) -> Iterator[tuple[str, str]]:
    """The words and the color of each run of like cards."""
    for name, run in groupby(zone.cards):
        copies = len(list(run))
        if name is None:
            yield f"{copies} face down", _FACE_DOWN
        else:
            color = _CARD_COLORS[zlib.crc32(name.encode()) % len(_CARD_COLORS)]
            yield _short(name) + (f" ×{copies}" if copies > 1 else ""), color


def _lines(zone: ZoneView, room: float) -> list[list[tuple[str, str]]]:
    lines: list[list[tuple[str, str]]] = [[]]
    for card in _cards(zone):
        if lines[-1] and sum(_width(text) + 0.1 for text, _ in [*lines[-1], card]) > room:
            lines.append([])
        lines[-1].append(card)
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [[*lines[_MOST_LINES - 1][:-1], ("and more", "none")]]
    return lines


class Tabletop:
    """Each zone keeps its place throughout `tables`. One that is always empty has none."""

    def __init__(self, tables: Iterable[Sequence[ZoneView]]) -> None:
        zones = list(dict.fromkeys(zone for table in tables for zone in table))
        used = {(zone.owner is None, zone.name) for zone in zones if zone.cards}
        self._indent = max((_width(_short(name)) for _, name in used), default=0)
        self._heights: dict[tuple[bool, str], int] = {}
        for zone in zones:
            if (kind := (zone.owner is None, zone.name)) in used:
                self._heights[kind] = max(self._heights.get(kind, 0), len(_lines(zone, self._room(zone))))

    def _room(self, zone: ZoneView) -> float:
        return (2 * _SEAT_WIDTH + _GAP if zone.owner is None else _SEAT_WIDTH) - self._indent - 0.2

    def _height(self, of_the_table: bool) -> float:
        return _LINE * sum(lines for (its, _), lines in self._heights.items() if its == of_the_table)

    def marks(self, zones: Sequence[ZoneView], progress: Sequence[float]) -> Iterator[Mark]:
        """`progress` is empty for a game that has none."""
        for owner, own in groupby(zones, lambda zone: zone.owner):
            x = y = 0.0
            if owner is not None:
                x = owner % 2 * (_SEAT_WIDTH + _GAP)
                y = self._height(True) + _GAP + owner // 2 * (self._height(False) + _LINE + _GAP)
                yield box(x + 0.9, y + 0.3, _SEAT_WIDTH - 0.9, 0.15, "#e4e4e4")
                if progress:
                    yield box(x + 0.9, y + 0.3, (_SEAT_WIDTH - 0.9) * progress[owner], 0.15, SEAT_COLORS[owner])
                yield from token(x + 0.4, y + 0.38, 0.36, owner)
                y += _LINE
            for zone in own:
                if lines := self._heights.get((owner is None, zone.name)):
                    yield from self._zone(zone, x, y)
                    y += _LINE * lines

    def _zone(self, zone: ZoneView, left: float, top: float) -> Iterator[Mark]:
        yield label(left, top + 0.39, _short(zone.name.replace("_", " ")), _TEXT, "#666666", "left")
        for number, line in enumerate(_lines(zone, self._room(zone))):
            x, y = left + self._indent, top + _LINE * number
            for text, color in line:
                yield box(x, y, _width(text), 0.78, color)
                yield label(x + _width(text) / 2, y + 0.39, text, _TEXT)
                x += _width(text) + 0.1
