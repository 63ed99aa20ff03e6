"""Write the instructions that settle what a step leaves open, and that look ahead to whether it could be done."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import instructions as do
from . import machine, tree
from .expressions import YOU, Expressions, pronoun_key
from .instructions import Label, Operand, Register
from .machine import NONE
from .references import IS_OTHER, OPPONENT, leaves_a_pronoun
from .tree import Node
from .words import Function, Verb, parameters

if TYPE_CHECKING:
    pass

_OPEN = ("chosen", "random", "up_to", "die")


@dataclass(eq=False)
class Part:
    """Something that must be settled before a verb is done: one of its slots, or a choice inside one."""

    node: Node
    slot: str = ""
    value: Operand = NONE


def _pronouns_of(part: Part) -> list[tuple[str, str | None]]:
    node = part.node
    if node.op in ("up_to", "die"):
        return [pronoun_key("that", "amount")]
    chosen = [("the_chosen", node["kind"])] if node.op == "chosen" else []
    return [("that", node["kind"]), *chosen] if leaves_a_pronoun(node) and node != OPPONENT else []


def parts_of(slot: str, node: Node) -> list[Part]:
    inside = [Part(one) for one in node.walk() if one.op in _OPEN and one is not node]
    return [*inside, Part(node, slot)]


class Settling(Expressions):
    @contextmanager
    def each_in_turn(self, things: Node) -> Iterator[tuple[Operand, Label]]:
        """As `each`, for steps. The players are those who fit before anything happens to any of them."""
        if things["kind"] != "player" or set(things["filters"]) <= {IS_OTHER}:
            with self.each(things) as (thing, following):
                self.emit(do.STEP)
                yield thing, following
            return
        seats = self.compute(do.ADD, 0, 0)
        with self.each(things) as (seat, _):
            self.emit(do.WITH_BIT, seats, seat, to=seats)
        with self.each(things.but(filters=())) as (seat, following):
            self.negate(lambda holds: self.emit(do.IF_BIT, seats, seat, holds), following)
            self.emit(do.STEP)
            yield seat, following

    @contextmanager
    def _moving_pronouns(self, node: Node, parts: Sequence[Part]) -> Iterator[None]:
        """Pronouns move on as a step's parts are settled, but inside it they mean what they did before."""
        moved = [key for part in parts for key in _pronouns_of(part)]
        if node.op == "verb" and node["word"].gives:
            moved.append(pronoun_key("that", node["word"].gives))
        read = {(one.op, one["kind"]) for one in node.walk()}
        for key in dict.fromkeys(moved):
            if key in read:
                self.earlier[key] = self.compute(do.ADD, self.pronouns[key], 0)
            self.remember(*key, NONE)
        yield
        self.earlier.clear()

    def _remember_part(self, part: Part) -> None:
        for key in _pronouns_of(part):
            self.remember(*key, part.value)

    def _settle_inside(self, node: Node) -> None:
        for inner in node.walk():
            if inner.op in _OPEN:
                self.settled[id(inner)] = self._settle(inner, lambda value, fails: None)

    def _settle(self, node: Node, suits: Callable[[Operand, Label], None]) -> Operand:
        """Ask, draw or look for one thing or number, among those that suit."""
        if node.op == "die":
            return self.compute(do.ROLL, node["sides"])
        if node.op == "ordered":
            result = self.compute(do.ADD, NONE, 0)
            self.first_in_order(node, result, suits)
            return result
        if node.op not in _OPEN:
            return self.value(node)
        result = self.compute(do.ADD, NONE, 0) if node["chooser"] not in (None, tree.YOU) else self.register()
        with self.block() as done:
            chooser = self.require(node["chooser"], self.value(node["chooser"]), done) if node["chooser"] else YOU
            with self._candidates(node) as (option, following):
                suits(option, following)
                self.emit(do.OPTION, option)
            question = machine.HOW_MANY if node.op == "up_to" else self.vocabulary.question(node["kind"])
            self.emit(do.AT_RANDOM if node.op == "random" else do.ASK, chooser, question, to=result)
        return result

    @contextmanager
    def _candidates(self, node: Node) -> Iterator[tuple[Register, Label]]:
        if node.op == "up_to":
            most = self.compute(
                do.LESSER, self.compute(do.GREATER, self.value(node["most"]), 0), machine.MAX_OPTIONS - 1
            )
            with self.counting(0, self.compute(do.ADD, most, 1), 20) as found:
                yield found
        else:
            with self.each(node["things"]) as found:
                yield found

    def _parts(self, node: Node) -> tuple[list[Part], list[Part]]:
        """What the text says, in order, and what the verb leaves its subject to choose."""
        spoken = [
            part for name, one in {"who": node["who"], **node["args"].parts}.items() for part in parts_of(name, one)
        ]
        unspoken = []
        for name in parameters(node["word"].does) if node.op == "verb" else ():
            if name in self.vocabulary.kinds and name not in self.vocabulary.slots(node["word"]):
                things = Node("things", kind=name, filters=())
                unspoken.append(Part(Node("chosen", kind=name, things=things, chooser=tree.SUBJECT), name))
        return spoken, unspoken

    def _values(self, parts: Sequence[Part]) -> dict[str, Operand]:
        return {part.slot: part.value for part in parts if part.slot}

    def _take(self, part: Part, value: Operand, node: Node) -> None:
        if part.slot and not part.node["kind"] and isinstance(value, Register):
            unit = self.vocabulary.units.get(self.vocabulary.slots(node["word"])[part.slot])
            value = value if unit and unit.signed else self.compute(do.GREATER, value, 0)
        part.value = value
        if part.node.op in _OPEN:
            self.settled[id(part.node)] = value
        if part.slot == "who":
            self.subject = value

    def _possible(
        self, node: Node, parts: Sequence[Part], index: int, checks: Sequence[Function], fails: Label
    ) -> None:
        """Whether the parts from `index` on could be settled so that the checks pass. Nothing is asked or rolled."""
        if index == len(parts):
            for check in checks:
                self.emit(do.IF_EQUAL, self.call(check, self._values(parts)), 0, fails)
            return
        part, subject = parts[index], self.subject
        with self.block() as holds:
            if part.node.op in ("chosen", "random", "each", "up_to", "ordered"):
                loop = part.node.op != "ordered"

                def go_on(value: Operand, following: Label) -> None:
                    self._take(part, value, node)
                    self._possible(node, parts, index + 1, checks, following)
                    self.jump(holds)

                if loop:
                    with self._candidates(part.node) as (value, following):
                        go_on(value, following)
                else:
                    self.first_in_order(part.node, self.register(), go_on)
                self.jump(fails)
            else:
                self._take(
                    part, 1 if part.node.op == "die" else self.require(part.node, self.value(part.node), fails), node
                )
                self._possible(node, parts, index + 1, checks, fails)
        self.subject = subject

    def feasible(self, node: Node, decider: Node, fails: Label) -> None:
        """Whether a step can be begun, so that it is worth offering. The decider must afford their own part in full."""
        with self.block() as holds:
            if node.op == "steps" and node["steps"]:
                self.feasible(node["steps"][0], decider, fails)
            elif node.op == "word":
                self.feasible(node["body"], decider, fails)
            elif node.op == "choice":
                for option in node["options"]:
                    self.negate(lambda label, option=option: self.feasible(option, decider, label), holds)  # type: ignore[misc]
                self.jump(fails)
            elif node.op == "if" and not any(one.op == "did" for one in node["test"].walk()):
                self._feasible_branch(node, decider, holds, fails)
            elif node.op == "verb":
                spoken, unspoken = self._parts(node)
                checks = (node["word"].can, node["word"].affords if node["who"] == decider else None)
                self._possible(node, spoken + unspoken, 0, [check for check in checks if check], fails)
            elif node.op == "pick":
                self._possible(node, parts_of("", node["thing"]), 0, [], fails)

    def _feasible_branch(self, node: Node, decider: Node, holds: Label, fails: Label) -> None:
        # A test that names something moves a pronoun, and looking ahead must not.
        if any(one.op == "fits" and leaves_a_pronoun(one["thing"]) for one in node["test"].walk()):
            return
        with self.block() as otherwise:
            self.test(node["test"], otherwise)
            self.feasible(node["then"], decider, fails)
            self.jump(holds)
        if node["otherwise"]:
            self.feasible(node["otherwise"], decider, fails)

    def _suits(self, node: Node, parts: Sequence[Part], index: int) -> Callable[[Operand, Label], None]:
        """A thing or number suits if the verb could then be done. A player always does."""
        word, part = node["word"], parts[index]
        checks = [word.can, word.affords if part.node.op == "up_to" else None] if isinstance(word, Verb) else []

        def suits(value: Operand, fails: Label) -> None:
            if any(checks) and part.node["kind"] != "player":
                with self.block() as holds:
                    if part.node.op == "up_to":
                        self.emit(do.IF_EQUAL, value, 0, holds)
                    self._take(part, value, node)
                    self._possible(node, parts, index + 1, [check for check in checks if check], fails)

        return suits
