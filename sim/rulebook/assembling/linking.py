"""Assemble all of one design's programs, and write them and their tables into the design."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...engine.language import instructions as do
from ...engine.language.clauses import NOTHING
from ...engine.language.instructions import Instruction
from ...engine.language.machine import MAX_INSTRUCTIONS, NONE
from ...engine.language.tree import Node, Refusal
from ...engine.schema.errors import InputError, Problem
from ...engine.schema.limits import MAX_CARDS, MAX_KINDS
from ...engine.schema.params import show
from ..document import Document
from ..parts import CARD, PLAYER, TABLE, Amount
from ..playing import state as limits
from ..playing.state import COUNTER, IN_HAND, IN_PLAY, IN_RULES, ITSELF, OWNED, STATUS, THE_RULES, TITLE, UNLIMITED
from .programs import Programs
from .survey import Survey
from .tables import FINAL_SCORING, STANDINGS, Tables

_WHERE = {"hand": IN_HAND, "play": IN_PLAY, "owned": OWNED, "itself": ITSELF, None: IN_RULES}


@dataclass(frozen=True)
class _Program:
    row: int
    code: tuple[Instruction, ...]
    frame: int
    exit: int


class Linked:
    def __init__(
        self,
        document: Document,
        survey: Survey,
        keys: Mapping[str, int],
        players: int,
        lists: Sequence[Sequence[tuple[str, Node]]],
        example: Node | None = None,
        traces: bool = False,
    ) -> None:
        self.document, self.survey, self.keys = document, survey, keys
        self.tables = Tables(survey, players, traces)
        self._programs: list[_Program] = []
        self._abilities: list[tuple[int, int, int, int]] = []
        self._bonuses: list[tuple[Any, ...]] = []
        general = Node("steps", steps=survey.rules["general"])
        self._write(example or NOTHING, lambda out: out.the_game(example))
        self._write(general, Programs.final_scoring)
        self._write(general, Programs.standings)
        self._write(general, Programs.always)
        for section in survey.phases.values():
            self._write(section, lambda out, its=section: out.phase(its))  # type: ignore[misc]
        self._plays = {
            row: self._step(card["body"], row) for row, card in survey.cards.items() if card["body"] != NOTHING
        }
        for row, card in survey.cards.items():
            self._add_standing(card["standing"], row)
        self._add_standing([*survey.general("ability"), *survey.general("bonus")], THE_RULES)
        self._expected = example and self._write(example, lambda out: out.expectations(example["expect"]))
        self._lists = [self._bots_lists(entries) for entries in lists]
        self._require_room()

    def _line_of(self, node: Node) -> int:
        at = node.at or next((one.at for one in node.walk() if one.at), None)
        return self.document.line_of(at.start) if at else 1

    def _write(self, program: Node, write: Callable[[Programs], None], row: int = THE_RULES) -> int:
        out = Programs(self.tables, program, row)
        out.line_of = self._line_of
        try:
            write(out)
        except Refusal as refusal:
            if program.op == "entries":
                raise
            if row != THE_RULES:
                name = self.survey.table.rows[row]["name"]
                raise InputError(f"{self.survey.table.source} ({name}): {refusal.message}") from None
            at = refusal.at or program.at
            raise InputError(self.document.problem(at.start if at else 0, refusal.message)) from None
        out.emit(do.END)
        code = out.table()
        self._programs.append(_Program(row, code, out.frame, out.exit.index))
        return len(self._programs) - 1

    def _step(self, step: Node, row: int) -> int:
        return self._write(step, lambda out: out.step(step), row)

    def _add_standing(self, steps: Iterable[Node], row: int) -> None:
        for step in steps:
            where = _WHERE[step["where"]]
            if step.op == "ability":
                program = self._step(step, row)
                events = dict.fromkeys(event["word"].number for event in step["events"])
                self._abilities += [(event, row, where, program) for event in events]
            else:
                which, *values = Programs(self.tables, NOTHING).bonus_values(step, step["amount"]["value"])
                self._bonuses.append((which, row, where, *values))

    def _bots_lists(self, entries: Sequence[tuple[str, Node]]) -> int:
        for key, entry in entries:
            try:
                if entry["words"]:
                    Programs(self.tables, entry).lists([entry])
            except Refusal as refusal:
                raise InputError(Problem(f"{key}: {show(entry['text'])}: {refusal.message}", key)) from None
        nodes = tuple(entry for _, entry in entries)
        try:
            return self._write(Node("entries", entries=nodes), lambda out: out.lists(nodes))
        except Refusal as refusal:
            raise InputError(Problem(f"{entries[0][0]}: {refusal.message}", entries[0][0])) from None

    def _require_room(self) -> None:
        tables, glossary = self.tables, self.survey.glossary
        sizes = (
            (sum(len(program.code) for program in self._programs), MAX_INSTRUCTIONS),
            (max(len(self._programs), len(self._abilities)), limits.MAX_PROGRAMS),
            (len(self._bonuses), 2 * MAX_KINDS),
            (len(tables.sets), limits.MAX_SETS),
            (len(tables.pages), limits.MAX_PAGES),
            (len(tables.moves), limits.MAX_MOVES),
            (len(tables.counts), limits.MAX_COLUMNS),
            (len(tables.traced or ()), limits.MAX_SENTENCES),
        )
        if any(size > most for size, most in sizes):
            raise InputError("The rules and the cards' texts are too long, taken together. Use fewer kinds of card.")
        if len(glossary.cell_columns) >= limits.MAX_COLUMNS:
            raise InputError(f"The rules and cards can mention at most {limits.MAX_COLUMNS - 3} columns.")
        brought = (node for node in self.survey.phases["setup"].walk() if node.op == "bring_in")
        copies = sum(
            sum(tables.copies(node["column"])) * (tables.players if node["to"]["whose"] else 1) for node in brought
        )
        if copies > MAX_CARDS:
            raise InputError(f"The game starts with up to {copies:,} cards, but the most is {MAX_CARDS:,}.")

    def _amount(self, amount: Amount) -> int:
        return self.keys[amount] if isinstance(amount, str) else amount

    def fill(self, design: Any) -> None:
        self._fill_programs(design)
        self._fill_cards(design)
        self._fill_parts(design)

    def _fill_programs(self, design: Any) -> None:
        start = 0
        for number, program in enumerate(self._programs):
            design.programs.code[start : start + len(program.code)] = program.code
            design.starts[number], design.lengths[number] = start, program.frame
            design.exits[number] = start + program.exit
            design.programs.frame[program.row] = max(design.programs.frame[program.row], program.frame)
            start += len(program.code)
        design.final_scoring, design.standings, design.expected = FINAL_SCORING, STANDINGS, self._expected or 0
        endings = [*self.survey.general("ending"), *self.survey.general("last_standing")]
        design.ending_line = self._line_of(endings[0]) if endings else 0
        design.lists[: len(self._lists)] = self._lists
        design.ability_count, design.bonus_count = len(self._abilities), len(self._bonuses)
        for array, entries in ((design.abilities, self._abilities), (design.bonuses, self._bonuses)):
            for index, entry in enumerate(entries):
                array[index] = entry
        design.standing_events = sum({1 << event for event, *_ in self._abilities})
        for number, move in enumerate(self.tables.moves):
            design.move_action[number], design.move_first[number] = move.action, move.first
            design.move_verb[number], design.move_bars[number] = move.verb_number, move.bars

    def _fill_cards(self, design: Any) -> None:
        survey, rows = self.survey, self.survey.table.rows
        design.programs.key[: len(rows)] = design.cards.key[: len(rows)]
        for cards, number in self.tables.sets.items():
            design.sets[number] = _bits(cards)
            design.folded[number] = _bits({row % 64 for row in cards})[0]
        for cards, number in self.tables.pages.items():
            word = min(cards, default=0) // 64
            design.pages[number] = word, _bits(cards)[word]
        for event, cards in survey.heard.items():
            design.heeded[event] = _bits(cards)
        design.stocked[:] = _bits(self.tables.stocked)
        columns = [[row[column] or 0 for row in rows] for column in survey.glossary.columns]
        columns[survey.glossary.columns.index("count")] = self.tables.copies("count")
        for index, cells in enumerate(
            [*columns, *(one.cells for one in survey.glossary.traits.values()), survey.worths]
        ):
            design.cells[index, : len(rows)] = cells
        for counts, number in self.tables.counts.items():
            design.counts[number, : len(rows)] = counts
        design.price[: len(rows)] = prices = [row.get("cost") or 0 for row in rows]
        design.affordable[:] = _bits(survey.every_row)
        for purse in range(min(max(prices, default=0), limits.RICH + 1)):
            design.affordable[purse] = _bits(row for row, price in enumerate(prices) if price <= purse)
        design.worth[: len(rows)] = survey.worths
        for row, card in survey.cards.items():
            design.plays[row], design.stays[row] = self._plays.get(row, 0), bool(card["stays"])
        for row, addition in survey.quick.items():
            design.quick[row] = addition

    def _fill_parts(self, design: Any) -> None:
        survey, glossary, parts = self.survey, self.survey.glossary, self.survey.parts
        design.numbers, design.marks, design.logs_deeds = len(glossary.numbers), survey.marks, survey.logs_deeds
        design.most[:] = UNLIMITED
        design.sorts[: limits.FIRST_DECLARED] = STATUS
        for counter in (one for one in parts.counters if one.owner != CARD):
            number, trait = glossary.number(counter.name), glossary.trait_held(counter)
            design.first_values[number], design.is_tables[number] = self._amount(counter.start), counter.owner == TABLE
            design.least[number] = -UNLIMITED if counter.signed else 0
            design.most[number] = UNLIMITED if counter.most is None else self._amount(counter.most)
            if (start := design.first_values[number]) > design.most[number]:
                raise InputError(f"The rules start {counter.name} at {start}, above its most of {design.most[number]}.")
            design.sorts[number] = trait.first if trait else COUNTER
        for name in (name for name, owner in parts.statuses if owner == PLAYER):
            design.sorts[glossary.number(name)] = STATUS
        for title in parts.titles:
            design.sorts[glossary.number(title)] = TITLE
        design.teams, design.own_decks, design.pays_to_play = parts.teams, survey.own_decks, parts.pays_to_play
        design.currency = glossary.number(parts.currency.name) if parts.currency else 0
        if parts.discount:
            design.discount_mark = glossary.marks.index(parts.discount[0].name)
            design.discount = self._amount(parts.discount[1])
        *armor, design.health = [glossary.number(one.name) for one in parts.damage] or [0]
        design.armor = armor[0] if armor else NONE
        design.table_zones = len(survey.table_zones)
        design.hand = survey.index_of(parts.zone("hand", owner=PLAYER))
        design.play_area = survey.index_of(glossary.play_area)


def _bits(rows: Iterable[int]) -> list[int]:
    words = sum(1 << row for row in rows).to_bytes(8 * limits.SET_WORDS, "little")
    return [int.from_bytes(words[at : at + 8], "little", signed=True) for at in range(0, len(words), 8)]
