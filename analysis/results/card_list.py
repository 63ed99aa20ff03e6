"""The cards or items of a design: the rows of its first sheet with names."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, median_high

from ...sim.engine.schema.params import key_of
from ...sim.engine.schema.sheets import Row, SheetSpec
from ..stats.estimates import Estimate
from ..study.study import Study
from ..study.texts import blanks
from .result import Result
from .worth import rare_below

# A price is far above the rest when it is over this many times the middling one.
_DEAR = 3
# One is ignored if it is taken so many times less than is usual. A learner takes anything now and then.
_SELDOM, _USUAL_AT_LEAST = 5, 1.25
_BASIC_KINDS = {"basic", "money", "treasure", "points", "victory"}
_PENALTY_KINDS = {"penalty", "curse", "wound", "junk"}
_PLAIN_TEXT = re.compile(r"((\+|gain |worth )\d+ [a-z ]+\.?)?", re.IGNORECASE)
_LOSES_POINTS = re.compile(r"worth [-−]\d", re.IGNORECASE)


def _kinds(row: Row) -> set[str]:
    return set(re.findall(r"\w+", f"{row.get('kind')} {row.get('type')}".lower()))


def _is_plain(row: Row) -> bool:
    text = str(row.get("text") or "").strip()
    is_plain = bool(_PLAIN_TEXT.fullmatch(text)) and len(text.split()) <= 4
    return "basic" in _kinds(row) or (is_plain and bool(_kinds(row) & _BASIC_KINDS))


@dataclass(frozen=True)
class CardList:
    sheet: str
    spec: SheetSpec
    rows: dict[str, Row]  # by name, without those that the design leaves out, or plays as blanks
    programs: dict[str, object] = field(default_factory=dict)  # of those in words
    named: frozenset[str] = frozenset()  # by rules that are written in words

    @property
    def priced(self) -> bool:
        return bool(self.spec.price and self.spec.used)

    @property
    def middling_price(self) -> float:
        return max(1, median_high(map(self.price, self.rows)))

    @property
    def dear(self) -> list[str]:
        dear = (name for name in self.rows if self.priced and self.price(name) > _DEAR * self.middling_price)
        return [name for name in dear if name not in self.basic]

    @property
    def is_chosen(self) -> bool:
        """Whether players pick their cards, as in a shop or a draft, and are not only dealt them."""
        return bool(self.spec.used) and not self.is_dealt

    @property
    def is_dealt(self) -> bool:
        return self.spec.used in ("played", "drawn")

    @cached_property
    def fixtures(self) -> set[str]:
        """Those that the game is built on: players start with them, its rules name them, or they are a penalty."""
        rows = self.rows.items()
        return {name for name, row in rows if row.get("start") or name in self.named or self._is_a_penalty(name)}

    @cached_property
    def basic(self) -> set[str]:
        """Those, and any that are plain money or plain points. None is meant to be as attractive as the rest."""
        return self.fixtures | {name for name, row in self.rows.items() if _is_plain(row)}

    def _is_a_penalty(self, name: str) -> bool:
        row = self.rows[name]
        if _kinds(row) & _PENALTY_KINDS:
            return True
        is_free = self.priced and not self.price(name)
        is_given = re.compile(rf"\b(gain|give)s?\b[^.]*(?<!\w){re.escape(name)}", re.IGNORECASE)
        texts = (str(other.get("text") or "") for other in self.rows.values() if other is not row)
        return is_free and (bool(_LOSES_POINTS.search(str(row.get("text")))) or any(map(is_given.search, texts)))

    @cached_property
    def twins(self) -> dict[str, tuple[str, ...]]:
        """For each one, those that differ from it only in name and copies, itself among them."""
        # The column that takes a row out of the game may be an effect too, so only `count` is left out.
        effects = [key for key, column in self.spec.columns.items() if key != "count" and column.kind is not str]
        if self.spec.text:
            effects = [key for key in effects if key != "approximate"] + list(self.spec.own_words)
        mentions = self.spec.text and self.spec.text.mentions
        alike: dict[object, list[str]] = {}
        for name, row in self.rows.items():
            cells = (self.programs.get(name), *(row.get(key) for key in effects))
            # With no effect in the sheet, the rules may tell rows apart by their numbers alone.
            is_one_of_a_kind = not (effects or name in self.programs) or (mentions and mentions(name))
            alike.setdefault(name if is_one_of_a_kind else cells, []).append(name)
        return {name: tuple(names) for names in alike.values() for name in names}

    @property
    def approximate(self) -> list[str]:
        return [name for name, row in self.rows.items() if self.spec.is_approximate(row)]

    def removal(self, name: str) -> dict[str, int]:
        """The setting that takes one out of the game. A sheet without that column refuses it."""
        return {f"{self.key(name)}.{column}": 0 for column in self.spec.frequencies}

    def key(self, name: str) -> str:
        return f"{self.sheet}.{key_of(name)}"

    def price(self, name: str) -> float:
        return float(self.rows[name][self.spec.price] or 0)

    def paid(self, result: Result, name: str) -> float:
        """The mean price paid, if a counter such as `price_paid` has it, or else the listed price."""
        counter = f"{self.spec.price}_paid"
        declared = result.study.game.counters.get(counter)
        paid = result[f"counters.{counter}.{key_of(name)}"] if declared and declared.over else None
        return paid.value if paid else self.price(name)

    def uses(self, result: Result, name: str, tests: int = 1) -> Estimate | None:
        """Plays or purchases in a game, by all players together, if the game counts them."""
        return result.estimate(f"counters.{self.spec.used}.{key_of(name)}", tests) if self.spec.used else None

    def outlay(self, result: Result, name: str) -> float:
        """What the table puts into it in a game: its uses, times the price paid if it has one."""
        used = self.uses(result, name)
        times = max(used.value, 1 / result.games) if used else self.rows[name].get(self.spec.frequency, 1)
        return float(times * (max(self.paid(result, name), 1) if self.spec.price else 1))

    def ignored_below(self, result: Result, name: str) -> float:
        """In a large deck every card is seldom taken, and so may a card with few copies be. Its price is not why."""
        uses = {one: used.value for one in self.rows if (used := self.uses(result, one)) and used.value}
        # The mean, since where one card rules the game, the median one is ignored too.
        usual = min(fmean(uses.values()), max(uses.get(name, 0), _USUAL_AT_LEAST)) if uses else _USUAL_AT_LEAST
        return usual / _SELDOM

    def rare_below(self, result: Result) -> float:
        return rare_below([used.value for name in self.rows if (used := self.uses(result, name))])

    def unused(self, result: Result, surely: bool = False) -> list[str]:
        """Those that this table's bots hardly ever use, so that its games say nothing of their worth."""
        rare, tests = self.rare_below(result), len(self.rows) if surely else 1
        uses = {name: used for name in self.rows if (used := self.uses(result, name, tests))}
        return [name for name, used in uses.items() if (used.high if surely else used.value) < rare]


def card_list_of(study: Study) -> CardList | None:
    for sheet, spec in study.game.sheets.items():
        if spec.named:
            table = study.tables[sheet][0]
            spec, unread = study.spec(sheet), blanks(spec, table)
            present = (row for row in table.rows if any(row.get(column, 1) for column in spec.frequencies))
            rows = {row["name"]: row for row in present if row["name"] not in unread}
            programs = {table.rows[index]["name"]: reading.program for index, reading in table.readings.items()}
            named = frozenset(filter(study.game.rulebook.names, rows) if study.game.rulebook else ())
            return CardList(sheet, spec, rows, programs, named) if rows else None
    return None
