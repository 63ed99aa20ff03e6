"""Replays packed for the viewer in a page. Steps mostly repeat each other, so each mark and line is stored once."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

from ..analysis.replaying import Replay, Step
from ..sim.drawing import SEAT_COLORS, Mark, box, label, token

_MOST_EVENTS = 40
_LANE = 10


def _lanes(progress: Sequence[float]) -> Iterator[Mark]:
    """For a game that draws no board: each seat's progress as a race."""
    for seat, done in enumerate(progress):
        yield box(0, seat - 0.1, _LANE, 0.2, "#e4e4e4")
        yield box(0, seat - 0.1, _LANE * done, 0.2, SEAT_COLORS[seat])
        yield from token(_LANE * done, seat, 0.35, seat)
    yield label(_LANE / 2, -0.7, "progress", 0.3)


def _marks(replay: Replay, step: Step) -> Sequence[Mark]:
    return step.picture or (list(_lanes(step.progress)) if replay.study.game.progress else [])


def pack(replays: Mapping[str, Replay]) -> dict[str, Any]:
    marks: dict[Mark, int] = {}
    lines: dict[str, int] = {}

    def numbers(pool: dict[Any, int], things: Sequence[Hashable]) -> list[int]:
        return [pool.setdefault(thing, len(pool)) for thing in things]

    games = []
    for name, replay in replays.items():
        steps, before = [], list[int]()
        for step in replay.steps:
            now = numbers(marks, _marks(replay, step))
            kept = sum(takewhile(bool, (old == new for old, new in zip(before, now, strict=False))))
            events = [event.text for event in step.events]
            if len(events) > _MOST_EVENTS:
                events[_MOST_EVENTS // 2 : -_MOST_EVENTS // 2] = [f"… {len(events) - _MOST_EVENTS} more events …"]
            steps.append([kept, now[kept:], numbers(lines, events), numbers(lines, step.text.splitlines())])
            before = now
        games.append({"name": f"{name} (game {replay.number})" if name else f"Game {replay.number}", "steps": steps})

    xs, ys = ([point[axis] for mark in marks for point in mark.points] or [0] for axis in (0, 1))
    drawn = [
        [m.kind, [round(float(v), 2) for point in m.points for v in point], m.fill, m.stroke, round(m.size, 2), m.text]
        for m in marks
    ]
    bounds = [float(v) for v in (min(xs) - 0.6, min(ys) - 0.6, max(xs) - min(xs) + 1.2, max(ys) - min(ys) + 1.2)]
    return {"marks": drawn, "lines": list(lines), "games": games, "bounds": bounds}
