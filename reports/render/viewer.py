"""Replays packed for the viewer in a page. Steps mostly repeat each other, so each mark and line is stored once."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

from rich.cells import cell_len

from ...analysis.commands.replay import Replay
from ...sim.drawing import SEAT_COLORS, Mark, box, label, token
from .tabletop import Tabletop

_MOST_EVENTS = 40
_LANE = 10
_MARGIN = 0.3
# A letter's usual width, as a share of its height, and how much of a label lies left of its point.
_LETTER = 0.62
_LEFT_OF_POINT = {"left": 0, "center": 0.5, "right": 1}


def _lanes(progress: Sequence[float]) -> Iterator[Mark]:
    """For a game that draws no board: each seat's progress as a race."""
    for seat, done in enumerate(progress):
        yield box(0, seat - 0.1, _LANE, 0.2, "#e4e4e4")
        yield box(0, seat - 0.1, _LANE * done, 0.2, SEAT_COLORS[seat])
        yield from token(_LANE * done, seat, 0.35, seat)
    yield label(_LANE / 2, -0.7, "progress", 0.3)


def _corners(mark: Mark) -> Iterator[tuple[float, float]]:
    """Of the room that a mark takes."""
    for x, y in mark.points:
        if mark.kind == "label":
            width = _LETTER * mark.size * cell_len(str(mark.text))
            left = x - width * _LEFT_OF_POINT[mark.align]
            yield from ((left, y - mark.size / 2), (left + width, y + mark.size / 2))
        else:
            reach = mark.size if mark.kind == "disc" else mark.size / 2
            yield from ((x - reach, y - reach), (x + reach, y + reach))


def _frame(marks: Iterable[Mark]) -> list[float]:
    """The left, top, width and height that hold every step's picture."""
    xs, ys = zip(*([corner for mark in marks for corner in _corners(mark)] or [(0, 0)]), strict=True)
    left, top = min(xs) - _MARGIN, min(ys) - _MARGIN
    return [float(v) for v in (left, top, max(xs) + _MARGIN - left, max(ys) + _MARGIN - top)]


def _packed(mark: Mark) -> list[Any]:
    points = [round(float(v), 2) for point in mark.points for v in point]
    return [mark.kind, points, mark.fill, mark.stroke, round(mark.size, 2), mark.text, mark.align]


def pack(replays: Mapping[str, Replay]) -> dict[str, Any]:
    marks: dict[Mark, int] = {}
    lines: dict[str, int] = {}

    def numbers(pool: dict[Any, int], things: Iterable[Hashable]) -> list[int]:
        return [pool.setdefault(thing, len(pool)) for thing in things]

    games, tabletop = [], Tabletop(step.zones for replay in replays.values() for step in replay.steps)
    for name, replay in replays.items():
        steps, before = [], list[int]()
        for step in replay.steps:
            progress = step.progress if replay.study.game.progress else []
            plain = tabletop.marks(step.zones, progress) if step.zones else _lanes(progress) if progress else ()
            now = numbers(marks, step.picture or plain)
            kept = sum(takewhile(bool, (old == new for old, new in zip(before, now, strict=False))))
            events = [event.text for event in step.events]
            if len(events) > _MOST_EVENTS:
                events[_MOST_EVENTS // 2 : -_MOST_EVENTS // 2] = [f"… {len(events) - _MOST_EVENTS} more events …"]
            steps.append([kept, now[kept:], numbers(lines, events), numbers(lines, step.text.splitlines())])
            before = now
        games.append({"name": f"{name} (game {replay.number})" if name else f"Game {replay.number}", "steps": steps})

    return {"marks": list(map(_packed, marks)), "lines": list(lines), "games": games, "bounds": _frame(marks)}
