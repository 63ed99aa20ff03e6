"""One rules file, read with each sheet and assembled for each design that a study plays."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ..engine.language.clauses import in_order
from ..engine.language.tree import Node
from ..engine.language.wording import Wording
from ..engine.rules.game import Inputs, Labels, Player
from ..engine.schema.errors import InputError
from ..engine.schema.params import Param, key_of
from ..engine.schema.sheets import Row, Table
from .assembling.linking import Linked
from .assembling.survey import Survey
from .document import Document, all_lines
from .glossary import KIND_COLUMNS, Glossary, SheetWords, spoken
from .head_starts import head_start_keys, head_starts
from .parts import read_parts
from .playing.questions import MAX_COPIES
from .reading.cards import fixed_worth
from .reading.entries import read_lists
from .reading.sections import phases_of, read_rules, with_words
from .reading.vocabulary import RuleWords

# Keys of a design that only `check` sets: which example is laid out, and whether steps are traced.
EXAMPLE, TRACES = "_example", "_traces"
_DESIGNS_KEPT = 8
_IS_SCORED = re.compile(r"\b(points?|vp|score)\b|\b(most|highest|fewest|lowest)\b[^.]*\bwins?\b")


class Book:
    def __init__(self, text: str, file: str) -> None:
        self.document = Document(text, file)
        self.parts = read_parts(self.document)
        lines = (line.text for section in self.document.sections for line in all_lines(section.lines))
        self.played_text = " ".join(" ".join(lines).lower().split())
        self.is_scored = bool(_IS_SCORED.search(self.played_text))
        self._words = lru_cache(maxsize=_DESIGNS_KEPT)(self._words_of)
        self._rules = lru_cache(maxsize=_DESIGNS_KEPT)(lambda words: read_rules(self.document, words))
        self._entries = lru_cache(maxsize=64)(self._entries_of)
        self._linked: dict[object, Linked] = {}

    def mentions(self, header: str) -> bool:
        """Whether a column is played. Any other is the designer's own business."""
        name = spoken(header).lower()
        if name in (*KIND_COLUMNS, "points") or re.fullmatch(r"count\D*\d+\D*", name):
            return True
        said = (
            "cost|buy|purchase|price|dearest|cheapest|expensive"
            if name == "cost"
            else re.escape(name.removesuffix("s"))
        )
        return bool(name and re.search(rf"(?<![\w{{])({said})s?(?![\w}}])", self.played_text))

    def words_for(self, table: Table) -> RuleWords:
        return self._words(SheetWords.of(table))

    def _words_of(self, sheet: SheetWords) -> RuleWords:
        glossary = Glossary(self.parts, sheet, phases_of(self.document))
        return with_words(self.document, RuleWords(glossary, frozenset(self.document.keys)))

    def problems_of_a_card(self, row: Row, reading: Any) -> Iterator[str]:
        worth, cell = reading.program["worth"], row.get("points")
        if worth and cell and fixed_worth(reading.program) != cell:
            yield f"its text says what it is worth, and its points column says {cell}. Empty one of them."

    def keys(self, tables: Mapping[str, Sequence[Table]]) -> Iterator[Param]:
        yield from self.document.keys.values()
        for table in tables.get("cards", ())[:1]:
            rules = None
            with suppress(InputError):  # which is reported when the design is put together
                rules = self._rules(self.words_for(table))
            yield from head_start_keys(Glossary(self.parts, SheetWords.of(table), ()), rules, self.is_scored)

    def keys_in(self, inputs: Inputs) -> dict[str, int]:
        return {name: inputs.values[key.key] for name, key in self.document.keys.items()}

    def rules(self, inputs: Inputs) -> Node:
        """With the study's numbers in place of their keys."""
        return _with_keys(self._rules(self.words_for(inputs.tables["cards"][0])), self.keys_in(inputs))

    def require_readable(self, table: Table) -> None:
        """This needs the sheet's names and columns, but not its texts."""
        self._rules(self.words_for(table))

    def _entries_of(self, words: RuleWords, name: str, lists: tuple[Any, ...]) -> list[tuple[str, Node]]:
        return list(read_lists(words, Player(name, "list", lists=dict(lists))))

    def linked(self, inputs: Inputs) -> Linked:
        table, values = inputs.tables["cards"][0], inputs.values
        lists = tuple((name, tuple(bot.lists.items())) for name, bot in inputs.bots.items())
        settings = (values["players"], values.get(EXAMPLE), values.get(TRACES), *self.keys_in(inputs).values())
        key = (table.digest, table.own, tuple(table.readings), tuple(values.get("words", ())), lists, settings)
        linked = self._linked.get(key) or self._link(inputs, lists)
        others = [(other, its) for other, its in self._linked.items() if other != key]
        self._linked = dict([*others[-_DESIGNS_KEPT:], (key, linked)])
        return linked

    def _link(self, inputs: Inputs, lists: tuple[tuple[str, tuple[Any, ...]], ...]) -> Linked:
        table, keys, rules = inputs.tables["cards"][0], self.keys_in(inputs), self.rules(inputs)
        words, number = self.words_for(table), inputs.values.get(EXAMPLE)
        example = None if number is None else rules["examples"][number]
        cards = {row: _with_keys(reading.program, keys) for row, reading in table.readings.items()}
        entries = [[(key, _with_keys(one, keys)) for key, one in self._entries(words, *bot)] for bot in lists]
        rules = rules.but(examples=(example,) if example else None)
        heard = {
            node["word"] for one in (rules, *cards.values()) for node in one.walk() if node.op in ("event", "forbid")
        }
        rules, cards = (
            _spelt_out(rules, heard, words.wording),
            {row: _spelt_out(card, heard, words.wording) for row, card in cards.items()},
        )
        example = rules["examples"][0] if example else None
        survey = Survey(words, rules, cards, table, [entry for its in entries for _, entry in its])
        return Linked(self.document, survey, keys, inputs.values["players"], entries, example, TRACES in inputs.values)

    def labels(self, inputs: Inputs) -> Labels:
        linked = self.linked(inputs)
        survey, tables = linked.survey, linked.tables
        names = [survey.name_of(zone, nth) for zone, nth in survey.table_zones]
        zones = [f"the {name}" if not name[-1].isdigit() else name for name in names]
        zones += [
            f"Seat {seat + 1}'s {zone.name}" for seat in range(tables.players) for zone in survey.glossary.seat_zones
        ]
        return {
            "moves": [move.label for move in tables.moves],
            "things": tables.things,
            "numbers": survey.glossary.numbers,
            "marks": survey.glossary.marks,
            "zones": zones,
            "sentences": [""] * len(tables.traced or ()),
            "copies": ["", *(f" (copy {nth + 1})" for nth in range(1, MAX_COPIES))],
        }

    def prepare(self, design: Any, inputs: Inputs) -> None:
        linked = self.linked(inputs)
        linked.fill(design)
        for counter, amount in head_starts(linked.survey.glossary, inputs.values).items():
            design.head_starts[linked.survey.glossary.number(counter.name)] = amount


def _spelt_out(program: Node, heard: Collection[object], wording: Wording) -> Node:
    """A designer's word that nothing waits for is only its steps."""

    def plain(node: Node) -> Node:
        if node.op == "word" and node["word"] not in heard:
            body: Node = node["body"]
            return body
        return in_order(node["steps"]) if node.op == "steps" else node

    def named(node: Node) -> Node:
        """An option that is one such word is offered by it."""
        if node.op != "choice":
            return node
        return node.but(
            names=tuple(wording.phrase(one["said"], one["args"]) if one.op == "word" else "" for one in node["options"])
        )

    return program.rebuilt(named).rebuilt(plain) if any(node.op == "word" for node in program.walk()) else program


def _with_keys(program: Node, keys: Mapping[str, int]) -> Node:
    def numbered(node: Node) -> Node:
        if node.op != "column":
            return node
        return Node("number", node.at, value=keys[key_of(node["name"])] if node["is_key"] else node["value"])

    return program.rebuilt(numbered) if any(node.op == "column" for node in program.walk()) else program
