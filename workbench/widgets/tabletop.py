"""A game's table: its own picture if it draws one, its zones of cards, and whatever it says in words."""

import re
import zlib
from collections.abc import Sequence
from itertools import groupby

from nicegui import ui

from ...reports.words import sentence
from ...sim.drawing import SEAT_COLORS
from ...sim.engine.rules.seat_view import ZoneView
from ..answers import Table
from .basics import box, small
from .components import Board
from .figures import chip

_MOST_FACES = 18  # kinds of card in a zone, above which they are only named
_MOST_NAMED = 200
_OUT_OF_PLAY = re.compile("discard|trash|deck")
_ABOUT_A_SEAT = re.compile(r"Seat (\d)(?: \(you\))?: (.*)")


def tabletop(table: Table) -> None:
    if table.picture:
        Board(table.picture, table.bounds)
    zones = {owner: list(its) for owner, its in groupby(table.zones, lambda zone: zone.owner)}
    seats, facts, rest = range(len(table.seating) if zones else 0), dict[int, list[str]](), []
    for line in table.text.splitlines():
        if (about := _ABOUT_A_SEAT.fullmatch(line)) and int(about[1]) - 1 in seats:
            facts.setdefault(int(about[1]) - 1, []).append(about[2])
        else:
            rest.append(line)

    def place(seat: int) -> None:
        with box("tt-place tt-mine" if seat == table.seat else "tt-place").style(f"--seat: {SEAT_COLORS[seat]}"):
            with box("tt-row"):
                who = "you" if seat == table.seat else table.seating[seat]
                ui.label(f"Seat {seat + 1} · {who}").classes("tt-eyebrow tt-seat")
                if seat == table.deciding:
                    chip("To move", "fine")
            if seat in facts:
                ui.label(sentence(", ".join(facts[seat]))).classes("tt-strong")
            _zones(table, zones.get(seat, []), has_room=seat == table.seat or (table.seat is None and len(seats) < 3))

    if table.seat is not None and table.seat in seats:
        place(table.seat)
    if None in zones:
        with box("tt-place"):
            ui.label("The table").classes("tt-eyebrow")
            _zones(table, zones[None], has_room=True)
    with box("tt-places"):
        for seat in (seat for seat in seats if seat != table.seat):
            place(seat)
    if text := "\n".join(rest).strip("\n"):
        ui.label(text).classes("tt-table-text")


def _zones(table: Table, zones: Sequence[ZoneView], has_room: bool) -> None:
    with box("tt-zones"):
        for zone in zones:
            runs = [(name, len(list(copies))) for name, copies in groupby(zone.cards)]
            small(f"{sentence(zone.name.replace('_', ' '))} ({zone.size})")
            has_faces = has_room and len(runs) <= _MOST_FACES and not _OUT_OF_PLAY.search(zone.name)
            with box("tt-cards tt-large" if has_faces else "tt-cards"):
                for name, copies in runs[:_MOST_NAMED]:
                    _card(table, name, copies, has_faces)
                if runs[_MOST_NAMED:]:
                    small(f"and {sum(copies for _, copies in runs[_MOST_NAMED:]):,} more")


def _card(table: Table, name: str | None, copies: int, has_face: bool) -> None:
    if name is None:
        ui.label(f"{copies} face down").classes("tt-card tt-back")
        return
    cells, text = table.cards.get(name, ("", ""))
    with box("tt-card").style(f"--hue: {zlib.crc32(name.encode()) % 360}") as card:
        card.props["title"] = "\n".join(filter(None, [cells, text]))
        ui.label(name + (f" ×{copies}" if copies > 1 else "")).classes("tt-strong")
        if has_face:
            small(cells)
            small(text).classes("tt-card-text")
