"""What a worker sends back: plain data, with every figure already in words."""

from dataclasses import dataclass, field
from typing import Any

from ..analysis.stats.estimates import Estimate
from ..analysis.study.targets import Range
from ..sim.drawing import Mark
from ..sim.engine.rules.seat_view import ZoneView
from ..sim.engine.schema.errors import Problem
from ..sim.engine.schema.params import Param


@dataclass(frozen=True)
class Ready:
    """The worker can take a job. One that is `worn` has filled its caches, and is best replaced."""

    worn: float = 0  # from 1 on


@dataclass(frozen=True)
class Status:
    text: str
    done: float | None = None  # as a share of the whole, if that is known
    compiling: bool = False


@dataclass(frozen=True)
class Refusal:
    problems: tuple[Problem, ...]


@dataclass(frozen=True)
class Fault:
    """A problem with the very characters that it is about, and texts that could take the place of `whole`."""

    message: str
    start: int = 0
    end: int = 0
    suggestions: tuple[str, ...] = ()
    whole: tuple[int, int] = (0, 0)


@dataclass(frozen=True)
class Card:
    name: str
    reading: str = ""
    faults: tuple[Fault, ...] = ()


@dataclass(frozen=True)
class Sheet:
    """One table of the design, and how it was read."""

    name: str  # such as "cards"
    group: str  # of its keys, such as "deck"
    file: str  # empty for one that is shipped with the game
    tab: str = ""
    header: int = 0
    roles: tuple[str | None, ...] = ()  # what each column gives
    columns: dict[str, Param] = field(default_factory=dict)  # all that the game can take
    cards: dict[int, Card] = field(default_factory=dict)  # by row
    overrides: dict[tuple[int, int], str] = field(default_factory=dict)  # the study's key, by the cell that it replaces
    shipped: tuple[str, bytes] | None = None
    is_example: bool = False  # one that is shipped, but not played unless the study names it


@dataclass(frozen=True)
class Knob:
    key: str
    label: str
    group: str
    param: Param  # whose default is its value now


@dataclass(frozen=True)
class Outline:
    """What was understood of a design. One with problems has only those parts that could be read."""

    files: list[str]
    sheets: list[Sheet]
    title: str = ""
    is_whole: bool = False
    python: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    read_back: list[tuple[int, str]] = field(default_factory=list)
    knobs: list[Knob] = field(default_factory=list)
    cell_knobs: list[Knob] = field(default_factory=list)
    bots: dict[str, str] = field(default_factory=dict)  # what each does
    seated: list[str] = field(default_factory=list)
    targets: dict[str, Range] = field(default_factory=dict)
    metrics: dict[str, str] = field(default_factory=dict)  # the title of each
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def value(self, key: str) -> Any:
        return next((knob.param.default for knob in self.knobs if knob.key == key), None)


@dataclass(frozen=True)
class Figure:
    metric: str
    title: str
    estimate: Estimate | None
    text: str
    interval: str
    target: Range | None = None
    status: str = ""
    before: Estimate | None = None
    before_text: str = ""
    change: "Figure | None" = None
    is_real: bool = False  # whether the change is beyond noise


@dataclass(frozen=True)
class Remedy:
    title: str  # such as "Likely fix: "
    lead: str
    evidence: str
    caution: str
    reminders: tuple[str, ...]  # what its keys mean
    changes: dict[str, Any]  # none, if nothing that was tried mends it


@dataclass(frozen=True)
class Verdict:
    severity: str
    subject: str
    lead: str
    evidence: str
    reminder: str = ""
    remedy: Remedy | None = None


@dataclass(frozen=True)
class Figures:
    games: int
    of: int
    players: int
    bots: str
    headline: list[Figure]
    seats: list[Figure]
    unit: str
    lengths: list[tuple[float, float]]  # each length, and its share of the games
    lengths_before: list[tuple[float, float]]
    uses: dict[str, Figure]  # by card
    verdicts: list[Verdict]
    warnings: list[str]
    stand_in: str = ""  # why these are not yet the figures of the study's own bots
    is_paired: bool = False

    @property
    def is_final(self) -> bool:
        return self.games == self.of and not self.stand_in


@dataclass(frozen=True)
class Worths:
    cards: dict[str, Figure]
    games: dict[str, int]


@dataclass(frozen=True)
class Rewritten:
    files: dict[str, bytes]
    notes: list[str]


@dataclass(frozen=True)
class Findings:
    effort: str
    games: int
    verdicts: list[Verdict]
    how_to_read: str
    has_fixes: bool = False  # whether they have been looked for
    effort_for_cards: str = ""  # that which would judge each card, if this one does not


@dataclass(frozen=True)
class ReportPage:
    html: bytes
    is_whole: bool  # with all its fixes and fair prices


@dataclass(frozen=True)
class Point:
    changes: dict[str, Any]
    words: str
    figures: dict[str, Figure]
    status: str
    error: str = ""


@dataclass(frozen=True)
class Points:
    points: list[Point]
    games: int  # of each
    of: int
    notes: list[str]
    verdicts: list[Verdict] = field(default_factory=list)
    before: Point | None = None


@dataclass(frozen=True)
class Comparison:
    games: int
    of: int
    changes: list[str]
    figures: list[Figure]
    verdicts: list[Verdict]
    notes: list[str]


@dataclass(frozen=True)
class NotableGames:
    games: dict[str, int]
    among: int


@dataclass(frozen=True)
class Move:
    action: int
    parts: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """For a person in a seat, it holds only what that seat may see."""

    game: int
    seat: int | None
    seating: list[str]
    deciding: int | None
    zones: tuple[ZoneView, ...]
    picture: list[Mark]
    bounds: list[float]
    text: str
    events: list[tuple[str, str]]  # the kind of each, and its words
    cards: dict[str, tuple[str, str]]  # the cells of each kind of card, and what it does
    step: int = 0
    steps: int = 0
    question: str = ""
    moves: list[Move] = field(default_factory=list)
    ending: str = ""
    note: str = ""
    hint: int | None = None


@dataclass(frozen=True)
class Spread:
    """A histogram. Each bar has its middle, its percentage of the simulated games, and its number of real plays."""

    title: str
    about: str
    bars: list[tuple[float, float, int]]


@dataclass(frozen=True)
class Playtests:
    verdict: Verdict
    spreads: list[Spread]
    tables: list[tuple[str, list[list[str]]]]  # the title of each, and its rows, headings first
    fitting: list[str]
    fit: dict[str, Any]
    notes: list[str]
