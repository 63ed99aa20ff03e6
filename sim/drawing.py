"""Marks for a game's `picture`, which the replay viewer draws in order. x runs right, and y down."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

# Okabe and Ito's palette, which people with any common color blindness can tell apart.
SEAT_COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b6b6b", "#000000")

Align = Literal["left", "center", "right"]


@dataclass(frozen=True)
class Mark:
    kind: str
    points: tuple[tuple[float, float], ...]
    fill: str = "none"
    stroke: str = "none"
    size: float = 0  # a line's width, a disc's radius or a text's height
    text: str = ""
    align: Align = "center"
    leads_in: bool = False


def polygon(points: Iterable[tuple[float, float]], fill: str, stroke: str = "none") -> Mark:
    return Mark("polygon", tuple(points), fill, stroke)


def box(x: float, y: float, width: float, height: float, fill: str, stroke: str = "none") -> Mark:
    return polygon([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], fill, stroke)


def disc(x: float, y: float, radius: float, fill: str, stroke: str = "none") -> Mark:
    return Mark("disc", ((x, y),), fill, stroke, radius)


def line(points: Iterable[tuple[float, float]], stroke: str, width: float) -> Mark:
    return Mark("line", tuple(points), stroke=stroke, size=width)


def label(x: float, y: float, text: str, size: float, fill: str = "#222222", align: Align = "center") -> Mark:
    """Text centred on a point, or with its left or right end there."""
    return Mark("label", ((x, y),), fill, size=size, text=text, align=align)


def lead_in(marks: Iterable[Mark]) -> list[Mark]:
    """Marks for what a seat decides on, such as the dice. A replay shows them with the action that follows."""
    return [replace(mark, leads_in=True) for mark in marks]


def token(x: float, y: float, radius: float, seat: int) -> list[Mark]:
    return [
        disc(x, y, radius, SEAT_COLORS[seat], "#ffffff"),
        label(x, y, str(seat + 1), 1.3 * radius, "#ffffff"),
    ]
