"""What the programs of one design share, gathered as they are written: sets of cards, moves and counts."""

from dataclasses import dataclass
from itertools import groupby

from ...engine.language.seats import COIN
from ...engine.language.tree import Node
from ...engine.rules.actions import Action
from ..glossary import counts_of
from ..playing.rules import DECLINES
from ..reading.entries import LIST_VERBS
from ..reading.lexicon import family_kind, trait_kind
from .survey import Survey

THE_GAME, FINAL_SCORING, STANDINGS, ALWAYS, FIRST_PHASE = range(5)


@dataclass(frozen=True)
class Move:
    """A place in the rules or on a card that offers a player something."""

    label: str
    action: Action
    verb: str  # of a bot's lists, or none for declining
    first: int = 0
    bars: bool = False

    @property
    def verb_number(self) -> int:
        return LIST_VERBS.index(self.verb) if self.verb else DECLINES


class Tables:
    def __init__(self, survey: Survey, players: int, traces: bool) -> None:
        self.survey, self.players = survey, players
        self.sets = {survey.every_row: 0}
        self.pages: dict[frozenset[int], int] = {}
        self.moves: list[Move] = []
        self.counts: dict[tuple[int, ...], int] = {}
        self.stocked: set[int] = set()  # the rows that the supply starts with
        self.phases = {name: FIRST_PHASE + index for index, name in enumerate(survey.phases)}
        # While a check traces what is reached: each step, by its card's row and where it is written.
        self.traced: dict[tuple[int, int], Node] | None = {} if traces else None
        self.things, self.first_of = ["none"], dict[str, int]()
        for trait in survey.glossary.traits.values():
            self._name(trait_kind(trait.name), list(trait.values))
        for zone in (zone for zone in survey.parts.zones if zone.copies > 1):
            self._name(family_kind(zone), [survey.name_of(zone, nth) for nth in range(zone.copies)])
        self._name(COIN.name, list(COIN.names))

    def _name(self, kind: str, names: list[str]) -> None:
        self.first_of[kind] = len(self.things)
        self.things += names

    def set_of(self, rows: frozenset[int]) -> int:
        return self.sets.setdefault(rows, len(self.sets))

    def pages_of(self, rows: frozenset[int]) -> list[int]:
        """In the sheet's order. An empty set has one."""
        pages = [frozenset(page) for _, page in groupby(sorted(rows), lambda row: row // 64)] or [rows]
        return [self.pages.setdefault(page, len(self.pages)) for page in pages]

    def add_move(self, move: Move) -> int:
        self.moves.append(move)
        return len(self.moves) - 1

    def copies(self, column: str) -> list[int]:
        return counts_of(self.survey.table, column, self.players)

    def counts_in(self, column: str) -> int:
        return self.counts.setdefault(tuple(self.copies(column)), len(self.counts))
