"""A report as data, which HTML and Markdown are both made from. All its text is plain text."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..analysis.estimates import Estimate
from ..analysis.replaying import Replay
from . import words
from .findings import Finding

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Cell:
    text: str
    order: float | None = None  # what it sorts by, if it is a figure
    aside: str = ""

    @classmethod
    def of(cls, estimate: Estimate | None, metric: str, change: bool = False) -> "Cell":
        if estimate is None:
            return cls(words.NONE, -math.inf)
        _, low, high = words.parts(estimate, metric, change, short=True)
        text = words.brief(estimate, metric, change, short=True)
        return cls(text, estimate.value, f"{low} to {high}" if low != high else "")

    def without(self, unit: str) -> "Cell":
        return Cell(self.text.removesuffix(unit).removesuffix(unit.removesuffix("s")), self.order, self.aside)


Rows = list[list[Cell | str | float]]


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell | str | float]]
    folded: bool = False

    @property
    def cells(self) -> list[list[Cell]]:
        def cell(value: Cell | str | float) -> Cell:
            if isinstance(value, Cell):
                return value
            return Cell(value) if isinstance(value, str) else Cell(f"{value:,.10g}", value)

        return [list(map(cell, row)) for row in self.rows]


@dataclass(frozen=True)
class Chart:
    title: str
    alt: str
    data: "pd.DataFrame"
    draw: "Callable[[Axes], object]"
    height: float = 2.8  # in inches


@dataclass(frozen=True)
class Note:
    """Small print: the method, or the smallest effect that a section could have found."""

    text: str


@dataclass(frozen=True)
class Viewer:
    replays: Mapping[str, Replay]


@dataclass(frozen=True)
class Link:
    text: str
    target: str


@dataclass(frozen=True)
class Glance:
    """A few large figures, each with what it is."""

    figures: Mapping[str, str]


Block = str | Note | Table | Chart | Viewer | Link | Glance | Finding


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    findings: Sequence[Finding]
    sections: Sequence[Section]
    command: str = ""
    opening: Sequence[Block] = ()  # above the findings


def section(name: str, title: str, blocks: Iterable[Block]) -> list[Section]:
    """The section, or nothing if it has no content."""
    content = list(blocks)
    return [Section(name, title, content)] if content else []
