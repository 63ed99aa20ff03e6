"""Write the instructions that find players and things, work out amounts and make tests. None of them changes a game."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from . import instructions as do
from . import machine
from .instructions import Label, Operand, Register, Writer
from .machine import NONE
from .references import IS_OTHER, leaves_a_pronoun
from .tree import Node, Refusal
from .words import Function, parameters

if TYPE_CHECKING:
    from .vocabulary import Vocabulary

YOU = Register(machine.YOU)
THIS = Register(machine.CARD)
_ARITHMETIC = {
    "plus": do.ADD,
    "minus": do.SUBTRACT,
    "times": do.MULTIPLY,
    "divided": do.DIVIDE,
    "lesser": do.LESSER,
    "greater": do.GREATER,
}
# Searches inside searches multiply. A kind whose count depends on the design is taken to have this many things.
_USUAL_COUNT, _MOST_SEARCHED = 200, 2_000_000


def pronoun_key(op: str, kind: str | None) -> tuple[str, str | None]:
    return ("that_many", None) if kind == "amount" else (op, kind)


class Expressions(Writer):
    def __init__(self, vocabulary: "Vocabulary", program: Node) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.subject: Operand = YOU
        self.settled: dict[int, Operand] = {}  # what has been chosen or rolled for the step being written, by node
        self.prompts: list[str] = []
        self._searched = 1
        # Only the pronouns that the program uses are kept track of.
        used = [
            (node.op, node["kind"]) for node in program.walk() if node.op in ("that", "the_chosen", "that_many", "did")
        ]
        self.pronouns = {key: self.register() for key in dict.fromkeys(used)}
        self.earlier: dict[tuple[str, str | None], Register] = {}  # those that the step being written moves on

    def pronoun(self, node: Node) -> Register:
        key = (node.op, node["kind"])
        return self.earlier.get(key, self.pronouns[key])

    def remember(self, op: str, kind: str | None, value: Operand) -> None:
        key = pronoun_key(op, kind)
        if key in self.pronouns:
            self.set(self.pronouns[key], value)

    def call(self, function: Function, values: Mapping[str, Operand], *first: Operand) -> Register:
        known = {"who": self.subject, "you": YOU, "this": THIS, **values}
        taken = list(parameters(function).items())[len(first) :]
        operands = [known.get(name, NONE if default is None else default) for name, default in taken]
        return self.compute(do.CALL + self.vocabulary.functions[function], *first, *operands)

    def require(self, node: Node, value: Operand, otherwise: Label) -> Operand:
        """Nothing is asked of the rules about a thing that is not there."""
        if node["kind"] and node.op not in ("you", "name", "subject"):
            self.emit(do.IF_EQUAL, value, NONE, otherwise)
        return value

    def value(self, node: Node) -> Operand:
        if id(node) in self.settled:
            return self.settled[id(node)]
        match node.op:
            case "you" | "subject":
                return YOU if node.op == "you" else self.subject
            case "number" | "column" | "name":
                return int(node["value"])
            case "that" | "the_chosen":
                return self.pronoun(node)
            case "that_many":
                return self.compute(do.GREATER, self.pronoun(node), 0)
            case "half":
                return self.compute(
                    do.DIVIDE, self.compute(do.ADD, self.value(node["first"]), int(bool(node["up"]))), 2
                )
            case op if op in _ARITHMETIC:
                return self.compute(_ARITHMETIC[op], self.value(node["first"]), self.value(node["rest"]))
            case "named" if not node["args"].parts:
                return self.call(node["word"].which, {})
        result = self.register()
        self.set(result, NONE if node["kind"] else 0)
        with self.block() as done:
            if node.op == "count":
                with self.each(node["things"]):
                    self.emit(do.ADD, result, 1, to=result)
            elif node.op == "ordered":
                self.first_in_order(node, result, lambda found, fails: None)
            elif node.op == "quantity":
                whose = self.require(node["whose"], self.value(node["whose"]), done) if node["whose"] else YOU
                self.set(result, self.call(node["word"].value, {}, whose))
            else:
                values = {name: self.require(part, self.value(part), done) for name, part in node["args"].parts.items()}
                self.set(result, self.call(node["word"].which if node.op == "named" else node["word"].value, values))
        return result

    @contextmanager
    def counting(self, start: int, stop: Operand, size: int = 1) -> Iterator[tuple[Register, Label]]:
        """A `loop` of about `size` rounds."""
        self._searched *= size
        if self._searched > _MOST_SEARCHED:
            raise Refusal(None, "This has too many searches inside one another to be played in reasonable time.")
        with self.loop(start, stop) as found:
            yield found
        self._searched //= size

    def count_of(self, kind: str) -> tuple[Operand, int]:
        """How many things there are of a kind, and about how many."""
        declared = self.vocabulary.kinds[kind]
        if callable(declared.count):
            return self.call(declared.count, {}), 8 if kind == "player" else _USUAL_COUNT
        count = len(declared.names) or declared.count
        return count, max(count, 1)

    @contextmanager
    def each(self, things: Node) -> Iterator[tuple[Register, Label]]:
        """A loop over the things that fit a description. Players come in turn order, from the card's own."""
        kind, filters = things["kind"], things["filters"]
        others = IS_OTHER in filters and self.subject == YOU
        with self.scope():
            count, size = self.count_of(kind)
            with self.counting(int(others), count, size) as (thing, following):
                if kind == "player":
                    thing = self.compute(do.SEAT_AFTER, thing, 0, following)
                self._narrow(things.but(filters=filters[others:]), thing, following)
                yield thing, following

    def _narrow(self, things: Node, thing: Operand, fails: Label) -> None:
        with self.scope():
            if exists := self.vocabulary.kinds[things["kind"]].exists:
                self.emit(do.IF_EQUAL, self.call(exists, {}, thing), 0, fails)
            for one in things["filters"]:
                self.fits(one, thing, fails)

    def first_in_order(self, node: Node, result: Register, suits: Callable[[Operand, Label], None]) -> None:
        with self.block() as done:
            count, size = self.count_of(node["kind"])
            # An order that goes both ways from a place may take twice the steps.
            with self.counting(0, self.compute(do.ADD, count, count), size) as (step, following):
                thing = self.call(node["word"].nth, {"step": step})
                self.emit(do.IF_EQUAL, thing, NONE, following)
                self._narrow(node["things"], thing, following)
                suits(thing, following)
                self.set(result, thing)
                self.jump(done)

    def negate(self, write: Callable[[Label], None], fails: Label) -> None:
        with self.block() as holds:
            write(holds)
            self.jump(fails)

    def quantified(
        self, nodes: Mapping[str, Node], write: Callable[[dict[str, Operand], Label], None], fails: Label
    ) -> None:
        """Test something of these: of at least one thing, for "a ...", and of them all, for "each ..."."""
        if not nodes:
            write({}, fails)
            return
        (name, node), *rest = nodes.items()

        def go_on(value: Operand, otherwise: Label) -> None:
            self.quantified(dict(rest), lambda values, label: write({name: value, **values}, label), otherwise)

        with self.block() as holds:
            if node.op == "some":
                with self.each(node["things"]) as (thing, following):
                    go_on(thing, following)
                    self.jump(holds)
                self.jump(fails)
            elif node.op == "each":
                with self.each(node["things"]) as (thing, _):
                    go_on(thing, fails)
            else:
                go_on(self.require(node, self.value(node), fails), fails)

    def _holds(self, function: Function, args: Node, fails: Label, *first: Operand) -> None:
        self.quantified(
            args.parts,
            lambda values, label: self.emit(do.IF_EQUAL, self.call(function, values, *first), 0, label),
            fails,
        )

    def fits(self, node: Node, thing: Operand, fails: Label) -> None:
        with self.scope():
            match node.op:
                case "property":
                    self._holds(node["word"].holds, node["args"], fails, thing)
                case "lacking":
                    self.negate(lambda label: self.fits(node["filter"], thing, label), fails)
                case "among":
                    self._among(thing, node["values"], fails)
                case "has":
                    self.within(self.call(node["word"].value, {}, thing), node["bound"], fails)
                case _:
                    self._compare_holdings(node, thing, fails)

    def _compare_holdings(self, node: Node, player: Operand, fails: Label) -> None:
        own = self.call(node["word"].value, {}, player)

        def compare(values: dict[str, Operand], label: Label) -> None:
            theirs = self.call(node["word"].value, {}, values["other"])
            low, high = (theirs, own) if node["above"] or node["fewest"] else (own, theirs)
            if node.op == "has_most":
                self.emit(do.IF_LESS, low, high, label)
            else:
                self.negate(lambda holds: self.emit(do.IF_LESS, low, high, holds), label)

        everyone = Node("each", kind="player", things=Node("things", kind="player", filters=()))
        self.quantified({"other": node["above"] or node["below"] or everyone}, compare, fails)

    def _among(self, value: Operand, options: list[Operand], fails: Label) -> None:
        with self.block() as holds:
            for option in options:
                self.emit(do.IF_EQUAL, value, option, holds)
            self.jump(fails)

    def within(self, amount: Operand, bound: Node, fails: Label) -> None:
        if bound["values"] or bound["exactly"]:
            self._among(amount, [self.value(one) for one in bound["values"] or [bound["exactly"]]], fails)
            return
        for name, part in bound.parts.items():
            limit = self.value(part)
            self.emit(do.IF_LESS, *((amount, limit) if name in ("low", "above") else (limit, amount)), fails)
            if name in ("above", "below"):
                self.emit(do.IF_EQUAL, amount, limit, fails)

    def test(self, node: Node, fails: Label) -> None:
        """Go on if it holds, and otherwise jump."""
        with self.block() as holds:
            match node.op:
                case "both":
                    self.test(node["first"], fails)
                    self.test(node["rest"], fails)
                case "either":
                    self.negate(lambda label: self.test(node["first"], label), holds)
                    self.test(node["rest"], fails)
                case "not":
                    self.negate(lambda label: self.test(node["test"], label), fails)
                case "did":
                    self.emit(do.IF_UNEQUAL, self.pronouns["did", None], 1, fails)
                case "compare":
                    self.within(self.value(node["amount"]), node["bound"], fails)
                case "fits" if node["thing"].op in ("some", "each"):
                    self.quantified(
                        {"it": node["thing"]},
                        lambda values, label: self.fits(node["filter"], values["it"], label),
                        fails,
                    )
                case "fits":
                    self._fits_one(node, fails)
                case _:
                    self._holds(node["word"].holds, node["args"], fails)

    def _fits_one(self, node: Node, fails: Label) -> None:
        """The pronoun moves on only after the test, which may use it, and whatever its result."""
        thing = node["thing"]
        value = self.value(thing)
        if not leaves_a_pronoun(thing):
            self.fits(node["filter"], self.require(thing, value, fails), fails)
            return
        with self.block() as holds:
            with self.block() as missed:
                self.fits(node["filter"], self.require(thing, value, missed), missed)
                self.remember("that", thing["kind"], value)
                self.jump(holds)
            self.remember("that", thing["kind"], value)
            self.jump(fails)
