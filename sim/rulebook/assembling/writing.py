"""The writer of one program of a game in words: its frame, its calls and its lists of cards."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ...engine.language import instructions as do
from ...engine.language import machine
from ...engine.language.assembler import Assembler
from ...engine.language.binding import can_test, fixed_operands
from ...engine.language.clauses import NOTHING
from ...engine.language.expressions import YOU
from ...engine.language.instructions import Instruction, Label, Operand, Register
from ...engine.language.machine import NONE
from ...engine.language.tree import Node
from ...engine.language.words import Function, parameters
from ..meanings import Meaning, Out
from ..playing import frames, turns
from ..playing.rules import FUNCTIONS, QUIET, RESULT
from ..playing.state import THE_RULES, THIS
from .survey import SPARE
from .tables import Tables

_NOTHING_YET = -1  # in place of an operation
_FIXED = {do.CALL + number: fixed_operands(function) for function, number in FUNCTIONS.items()}
_PRONOUNS = ("that", "the_chosen", "that_many", "did", "group")


class Writing(Assembler, Out):
    testers = frozenset(do.CALL + FUNCTIONS[function] for function in QUIET if can_test(function))
    fitting: Operand = NONE  # the player of whom a description is being tested

    def __init__(self, tables: Tables, program: Node, row: int = THE_RULES) -> None:
        super().__init__(tables.survey.vocabulary, NOTHING)
        self.tables, self.survey, self.row = tables, tables.survey, row
        self.glossary, self.parts = self.survey.glossary, self.survey.parts
        self.numbers_heard, self.spare_zone = self.survey.numbers_heard, self.survey.index_of(SPARE)
        self.is_a_card = row != THE_RULES
        this, self.result = self.register(), self.register()
        assert (this.word, self.result.word) == (THIS, RESULT)
        self.this = this if self.is_a_card else NONE
        self._labels: list[Label] = []
        self._lists_made = 0
        self.pronouns = self._pronouns_for(program)

    def _pronouns_for(self, program: Node) -> dict[tuple[str, str | None], Register]:
        used = ((node.op, node["which"] or node["kind"]) for node in program.walk() if node.op in _PRONOUNS)
        return {key: self.compute(do.ADD, NONE, 0) for key in dict.fromkeys(used)}

    @contextmanager
    def having(self, **changes: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in changes}
        vars(self).update(changes)
        yield
        vars(self).update(before)

    @contextmanager
    def as_you(self, seat: Operand) -> Iterator[Register | None]:
        """Nothing inside may jump out, unless it first puts back the seat that this gives."""
        with self.scope():
            before = None if seat == YOU else self.compute(do.ADD, YOU, 0)
            if before:
                self.set(YOU, seat)
            with self.having(subject=YOU):
                yield before
            if before:
                self.set(YOU, before)

    @contextmanager
    def as_on_a_card(self, text: Node, who: Operand, this: Operand) -> Iterator[None]:
        """For a card's worth or its "play only if", which are written out wherever they are needed."""
        with self.as_you(who), self.having(this=this, pronouns=self._pronouns_for(text), earlier={}):
            yield

    def run(self, function: Callable[..., int], *operands: Operand) -> Register:
        return self.compute(do.CALL + FUNCTIONS[function], *operands)

    def do(self, function: Callable[..., None], *operands: Operand) -> int:
        self.emit(do.CALL + FUNCTIONS[function], *operands)
        return 0

    def call(self, function: Function, values: Mapping[str, Operand], *first: Operand) -> Any:
        if not isinstance(function, Meaning):
            return super().call(function, values, *first)
        known = {"who": self.subject, "you": YOU, **values}
        taken = list(parameters(function).items())[len(first) :]
        operands = [known.get(name, NONE if default is None else default) for name, default in taken]
        return function(self, function.about, *first, *operands)

    def emit(self, operation: int, *operands: Operand, to: Register | None = None) -> None:
        """The rules target nobody, and so nobody is spared by them."""
        assert all(isinstance(operands[index], int) for index in _FIXED.get(operation, ()))
        if operation == do.TARGET and not (self.is_a_card and self.survey.is_heard(machine.TARGETED)):
            return
        if (
            operation == do.IF_EQUAL
            and all(isinstance(one, int) for one in operands[:2])
            and operands[0] != operands[1]
        ):
            return
        super().emit(operation, *operands, to=to)

    def unless(self, truth: Operand, fails: Label) -> None:
        self.emit(do.IF_EQUAL, truth, 0, fails)

    def unless_spared(self, player: Node | None, seat: Operand, spared: Label) -> None:
        if self.is_a_card and player and player["kind"] and player.op not in ("you", "subject"):
            self.emit(do.TARGET, seat, self.sentence)
            self.emit(do.IF_BIT, Register(machine.SPARED), seat, spared)

    def make_list(self, function: Callable[..., Any], *operands: Operand) -> Register:
        self._lists_made += 1
        return self.run(function, *operands)

    @contextmanager
    def tidily(self) -> Iterator[None]:
        """Once round a loop, which gives back the room of any lists that it makes."""
        with self.scope():
            mark, line, before = self.register(), len(self._lines), self._lists_made
            self.emit(_NOTHING_YET)
            yield
            if self._lists_made > before:
                self._lines[line] = (do.CALL + FUNCTIONS[frames.next_list], mark, ())
                self.do(frames.drop_list, mark)

    def reached(self, step: Node) -> None:
        traced = self.tables.traced
        if traced is not None and step.at:
            traced.setdefault(key := (self.row, step.at.start), step)
            self.do(turns.reach, list(traced).index(key))

    def place(self, label: Label | None = None) -> Label:
        self._labels.append(label := super().place(label))
        return label

    def table(self) -> tuple[Instruction, ...]:
        """Without the lines that were left empty, and the jumps that go nowhere."""
        kept: list[int] = []
        for index, (operation, _, operands) in reversed(list(enumerate(self._lines))):
            target = operands[2] if do.IF_EQUAL <= operation <= do.IF_BIT else None
            is_idle = isinstance(target, Label) and index < target.index <= (kept[-1] if kept else index)
            if operation != _NOTHING_YET and not is_idle:
                kept.append(index)
        kept.reverse()
        for label in set(self._labels):
            label.index = bisect_left(kept, label.index)
        self._lines, self._labels = [self._lines[index] for index in kept], []
        return super().table()
