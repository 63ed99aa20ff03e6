"""A report as data, which HTML and Markdown are both made from. All its text is plain text."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd
from matplotlib.axes import Axes

from ...analysis.commands.replay import Replay
from ...analysis.stats.estimates import Estimate
from ...analysis.stats.metrics import scale_of
from .. import words
from ..findings.finding import Finding
from ..labels import unit_name


@dataclass(frozen=True)
class Cell:
    text: str
    order: float | None = None  # what it sorts by, if it is a figure
    aside: str = ""
    figures: tuple[float, ...] = ()  # for a spreadsheet: its value, and the ends of any interval
    unit: str = ""  # of those figures
    marked: bool = False  # as out of line
    is_prose: bool = False  # and so needs room

    @classmethod
    def of(cls, estimate: Estimate | None, metric: str, change: bool = False, unit: str = "") -> "Cell":
        if estimate is None:
            return cls(words.NONE, -math.inf)
        _, low, high = words.parts(estimate, metric, change, short=True)
        text = words.brief(estimate, metric, change, short=True)
        scale = scale_of(metric)
        figures = (scale * estimate.value, scale * estimate.low, scale * estimate.high)
        aside = f"{low} to {high}" if low != high else ""
        return cls(text, estimate.value, aside, figures, unit or unit_name(metric, change))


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
            return Cell(value) if isinstance(value, str) else Cell(f"{value:,.10g}", value, figures=(value,))

        return [list(map(cell, row)) for row in self.rows]


@dataclass(frozen=True)
class Chart:
    title: str
    alt: str
    data: pd.DataFrame
    draw: Callable[[Axes], object]
    height: float = 2.8  # in inches
    unit: str = field(kw_only=True)  # of the figures in `data`


@dataclass(frozen=True)
class Note:
    """Small print: the method, or the smallest effect that a section could have found."""

    text: str


@dataclass(frozen=True)
class Notice:
    """What a reader should know before trusting any figure."""

    title: str
    warnings: Sequence[str]  # these likely make the figures wrong
    lines: Sequence[str]


@dataclass(frozen=True)
class Viewer:
    replays: Mapping[str, Replay]


@dataclass(frozen=True)
class Link:
    text: str
    target: str


@dataclass(frozen=True)
class KeyFigures:
    """A few large figures, each with what it is."""

    figures: Mapping[str, str]


Block = str | Note | Notice | Table | Chart | Viewer | Link | KeyFigures | Finding


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    blocks: Sequence[Block]
    # For findings that stand here for another page's: where each one's details are, by its section there.
    links: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    findings: Sequence[Finding]
    sections: Sequence[Section]
    command: str = ""
    opening: Sequence[Block] = ()  # above the findings
    on_top: Sequence[Finding] = ()  # the findings that open the page, if not all
    reminders: Mapping[str, str] = field(default_factory=dict)  # what a card does, by the subject of its findings
    summary: Sequence[Section] = ()  # in place of the list of findings, which it holds

    @property
    def top_findings(self) -> Sequence[Finding]:
        return self.on_top or self.findings


def section(name: str, title: str, blocks: Iterable[Block]) -> list[Section]:
    """The section, or nothing if it has no content."""
    content = list(blocks)
    return [Section(name, title, content)] if content else []
