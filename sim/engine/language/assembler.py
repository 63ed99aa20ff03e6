"""Write a card's program as instructions for the interpreter."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import instructions as do
from . import machine, tree
from .expressions import THIS, YOU
from .instructions import Instruction, Label, Operand, Register
from .machine import AT_END, AT_START, FIRST_DETAIL, MAX_EVENTS, NONE, UNLIMITED, WAITING
from .references import event_bindings
from .seats import WORD_CANCELLED, use_word
from .settling import Part, Settling, parts_of
from .tree import Node
from .words import Verb

if TYPE_CHECKING:
    from .vocabulary import Vocabulary


@dataclass(frozen=True)
class Code:
    """A card's three programs, one after another. The first is what it does."""

    table: tuple[Instruction, ...]
    frame: int
    usable: int
    answer: int
    answers: int  # as in `Programs`
    prompts: str = ""  # a line for each question, by the third operand of its ASK; tabs part the options


BLANK = Code(((do.END, *[0] * (machine.FIRST_OPERAND - 1 + machine.OPERANDS)),), machine.FIRST_REGISTER + 1, 0, 0, 0)


def assemble(program: Node, vocabulary: "Vocabulary") -> Code:
    writer = Assembler(vocabulary, program)
    events = program["answers"]
    if events:
        # What it answers is gone if the card is played some other way, and pronouns then mean nothing.
        writer.for_events(events, lambda event, fails: writer.witness(event), Label(), or_else=True)
    body = program["body"]
    for index, step in enumerate(body["steps"] if body.op == "steps" else [body]):
        writer.sentence = index
        writer.step(step)
    writer.emit(do.END)
    starts = []
    for answering in (False, True):
        starts.append(writer.place().index)
        with writer.block() as fails:
            if bool(events) == answering:
                writer.for_events(events, writer.matches, fails)
                for guard in program["guards"]:
                    writer.test(guard, fails)
                if not answering:
                    writer.feasible(program["body"], tree.YOU, fails)
                writer.emit(do.OPTION, THIS)
        writer.emit(do.END)
    answers = 0
    for event in events:
        answers |= 1 << event["word"].number + (0 if event["who"] == tree.YOU else MAX_EVENTS)
    return Code(writer.table(), writer.frame, starts[0], starts[1], answers, "\n".join(writer.prompts))


class Assembler(Settling):
    sentence = 0  # which of the card's own steps is being written

    def step(self, node: Node) -> None:
        with self.block() as done:
            getattr(self, f"_{node.op}")(node, done)

    def _prompt(self, *steps: Node) -> int:
        self.prompts.append("\t".join(map(self.vocabulary.wording.sentence, steps)))
        return len(self.prompts) - 1

    def _steps(self, node: Node, done: Label) -> None:
        for step in node["steps"]:
            self.step(step)

    def _if(self, node: Node, done: Label) -> None:
        with self.block() as otherwise:
            self.test(node["test"], otherwise)
            self.step(node["then"])
            self.jump(done)
        if node["otherwise"]:
            self.step(node["otherwise"])

    def _may(self, node: Node, done: Label) -> None:
        self.remember("did", None, 0)
        who = self.require(node["who"], self.value(node["who"]), done)
        self.feasible(node["body"], node["who"], done)
        self.emit(do.OPTION, 0)
        self.emit(do.OPTION, 1)
        self.emit(do.IF_EQUAL, self.compute(do.ASK, who, machine.WHETHER, self._prompt(node["body"])), 0, done)
        self.remember("did", None, 1)
        self.step(node["body"])
        if node["body"].op != "verb":
            self.remember("did", None, 1)

    def _choice(self, node: Node, done: Label) -> None:
        who = self.require(node["who"], self.value(node["who"]), done)
        if node["picks"]:
            self._several(node, who)
            return
        for index, option in enumerate(node["options"]):
            with self.block() as barred:
                self.feasible(option, node["who"], barred)
                self.emit(do.OPTION, index)
        picked = self.compute(do.ASK, who, machine.WHICH_OPTION, self._prompt(*node["options"]))
        for index, option in enumerate(node["options"]):
            with self.block() as other:
                self.emit(do.IF_UNEQUAL, picked, index, other)
                self.step(option)
                self.jump(done)

    def _several(self, node: Node, who: Operand) -> None:
        """Different options are picked, and then done in the order that they are written."""
        picked = self.compute(do.ADD, 0, 0)
        with self.counting(0, node["picks"]["value"]) as (_, following):
            for index, option in enumerate(node["options"]):
                with self.block() as barred:
                    self.emit(do.IF_BIT, picked, index, barred)
                    self.feasible(option, node["who"], barred)
                    self.emit(do.OPTION, index)
            answer = self.compute(do.ASK, who, machine.WHICH_OPTION, self._prompt(*node["options"]))
            self.emit(do.IF_EQUAL, answer, NONE, following)
            self.emit(do.WITH_BIT, picked, answer, to=picked)
        for index, option in enumerate(node["options"]):
            with self.block() as passed_over:
                self.negate(lambda holds, bit=index: self.emit(do.IF_BIT, picked, bit, holds), passed_over)  # type: ignore[misc]
                self.step(option)

    def _repeat(self, node: Node, done: Label) -> None:
        self._settle_inside(node["times"])
        with self.counting(0, self.value(node["times"])):
            self.emit(do.STEP)
            self.step(node["body"])

    def _for_each(self, node: Node, done: Label) -> None:
        self._settle_inside(node["things"])
        with self.each_in_turn(node["things"]) as (thing, _):
            self.remember("that", node["things"]["kind"], thing)
            self.step(node["body"])

    def _roll(self, node: Node, done: Label) -> None:
        self.remember("that", "amount", self.compute(do.ROLL, node["amount"]["sides"]))

    def _pick(self, node: Node, done: Label) -> None:
        parts = parts_of("it", node["thing"])
        with self._moving_pronouns(node, parts):
            for part in parts:
                self._take(part, self._settle(part.node, lambda value, fails: None), node)
                self._remember_part(part)
            self.remember("that", node["thing"]["kind"], parts[-1].value)

    def _word(self, node: Node, done: Label) -> None:
        """A designer's word is an event, and then its steps."""
        self.remember("did", None, 0)
        with self.block() as cancelled:
            who = self.require(node["who"], self.value(node["who"]), cancelled)
            if node["who"] != tree.YOU:
                self.emit(do.TARGET, who, self.sentence)
                self.emit(do.IF_BIT, Register(machine.SPARED), who, cancelled)
            amount = self.value(*node["args"].children()) if node["word"].details else 0
            self.call(use_word, {"who": who, "amount": amount, "which": node["word"].which})
            self.emit(do.IF_BIT, Register(machine.SPARED), WORD_CANCELLED, cancelled)
            self.step(node["body"])
            self.jump(done)
        for kind in node["moves"]:
            self.remember("that", kind, NONE)

    def _cancel(self, node: Node, done: Label) -> None:
        self.emit(do.CANCEL)

    def _discard_this(self, node: Node, done: Label) -> None:
        self.emit(do.DISCARD)

    def _verb(self, node: Node, done: Label) -> None:
        spoken, unspoken = self._parts(node)
        parts, word = spoken + unspoken, node["word"]
        self.remember("did", None, 0)
        with self._moving_pronouns(node, spoken), ExitStack() as loops:
            for index, part in enumerate(spoken):
                if part.node.op == "each":
                    value, done = loops.enter_context(self.each_in_turn(part.node["things"]))
                else:
                    value = self._settle(part.node, self._suits(node, parts, index))
                self._take(part, value, node)
                self._remember_part(part)
                if part.slot and part.node.op != "each":
                    self.require(part.node, value, done)
                if part.slot and part.node["kind"] == "player" and part.node.op != "you":
                    self.emit(do.TARGET, value, self.sentence)
                    self.emit(do.IF_BIT, Register(machine.SPARED), value, done)
            if isinstance(word, Verb):
                self._do(node, parts, len(spoken), done)
            else:
                self._make_lasting(node, self._values(spoken))
        self.subject = YOU

    def _do(self, node: Node, parts: Sequence[Part], spoken: int, done: Label) -> None:
        word = node["word"]
        with ExitStack() as loop:
            times = self._values(parts[:spoken]).get(word.repeats, 1)
            if times != 1:
                loop.enter_context(self.counting(0, times))
                self.emit(do.STEP)
                self.remember("did", None, 0)
            for index in range(spoken, len(parts)):
                value = self._settle(parts[index].node, self._suits(node, parts, index))
                self._take(parts[index], self.require(parts[index].node, value, done), node)
            if word.can:
                self.emit(do.IF_EQUAL, self.call(word.can, self._values(parts)), 0, done)
            # Who pays 1 of 3 coins has not done it. To `affords`, any number above 0 is yes.
            is_asked = word.affords and not word.can and ("did", None) in self.pronouns
            in_full = self.compute(do.LESSER, self.call(word.affords, self._values(parts)), 1) if is_asked else 1
            result = self.call(word.does, self._values(parts))
            self.remember("did", None, in_full)
            if word.gives:
                self.remember("that", word.gives, result)

    def _make_lasting(self, node: Node, values: dict[str, Operand]) -> None:
        word, who = node["word"], values["who"]
        if node.op == "modifier":
            self._last(node["duration"], 0, word.number, NONE if word.everyone else who, UNLIMITED, 0)
            self.emit(do.WITH_VALUES, *(values.get(name, NONE) for name in word.values))
        else:
            event = Node("event", word=word, args=node["args"])
            self._listen(node["duration"], [event], who, UNLIMITED, Node("cancel"))

    _modifier = _forbid = _verb

    def _trigger(self, node: Node, done: Label) -> None:
        self._listen(node["duration"], node["events"], NONE, 1 if node["once"] else UNLIMITED, node["body"])

    def _listen(self, duration: Node, events: Sequence[Node], seat: Operand, uses: int, body: Node) -> None:
        entry = Label()
        self._last(duration, sum({1 << event["word"].number for event in events}), NONE, seat, uses, entry)
        with self.block() as past:
            self.jump(past)
            self.place(entry)
            with self.block() as fails:
                self.for_events(events, self.matches, fails)
                self.emit(do.FIRE)
                self.step(body)
            self.emit(do.END)

    def _last(self, duration: Node, *operands: Operand) -> None:
        # In UNTIL, the clock is NONE for whoever's turn it is.
        clock = self.value(duration["whose"]) if duration["whose"] else YOU if duration.op == "rounds" else NONE
        turns = self.value(duration["turns"]) if duration["turns"] else int(duration.op == "until_start")
        self.emit(do.LAST, *operands)
        if duration.op != "for_good":
            ending = {"until_start": AT_START, "rounds": AT_START, "during": WAITING}.get(duration.op, AT_END)
            self.emit(do.UNTIL, clock, turns, ending)

    def for_events(
        self, events: Sequence[Node], write: Callable[[Node, Label], None], fails: Label, or_else: bool = False
    ) -> None:
        """Go on once `write` has gone through for one of the events, which is the one that is happening."""
        if not events or (or_else and not self.pronouns):
            return
        with self.block() as holds:
            happening = self.compute(do.DETAIL, machine.WHAT)
            for event in events:
                with self.block() as other:
                    self.emit(do.IF_UNEQUAL, happening, event["word"].number, other)
                    write(event, other)
                    self.jump(holds)
            if not or_else:
                self.jump(fails)

    def matches(self, event: Node, fails: Label) -> None:
        if event["word"].which is not None:
            with self.scope():
                self.emit(do.IF_UNEQUAL, self.compute(do.DETAIL, FIRST_DETAIL + 2), event["word"].which, fails)
        details = {name: FIRST_DETAIL + index for index, name in enumerate(event["word"].details)}
        patterns = {machine.YOU: event["who"]} | {details[name]: one for name, one in event["args"].parts.items()}
        if only := event["word"].only:
            with self.scope():
                values = {name: self.compute(do.DETAIL, place) for name, place in details.items()}
                self.emit(do.IF_EQUAL, self.call(only, values), 0, fails)
        for place, pattern in patterns.items():
            if pattern is not None:
                with self.scope():
                    value = self.compute(do.DETAIL, place)
                    if pattern.op == "some":
                        self.emit(do.IF_EQUAL, value, NONE, fails)
                        self._narrow(pattern["things"], value, fails)
                    else:
                        self.emit(do.IF_UNEQUAL, value, self.value(pattern), fails)
        self.witness(event)

    def witness(self, event: Node) -> None:
        for kind, (place, _) in event_bindings(event).items():
            if place is not None:
                with self.scope():
                    self.remember("that", kind, self.compute(do.DETAIL, place))
