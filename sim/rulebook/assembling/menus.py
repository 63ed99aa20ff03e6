"""Write the questions that are put to a player.

An option that starts by picking a card or a number is offered once for each, so that "you may buy a card" is one
decision: which card, or none.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile, zip_longest

from ...engine.language import instructions as do
from ...engine.language.instructions import Label, Operand, Register
from ...engine.language.machine import MAX_OPTIONS, NONE
from ...engine.language.tree import YOU, Node
from ...engine.language.wording import is_one
from ..playing import finding, frames, questions
from ..playing.state import UNLIMITED
from ..reading.cards import steps_of
from ..reading.lexicon import IS_IN
from .moving import Moving
from .offering import OPEN
from .tables import Move

_STILL_IN = Node("property", word=IS_IN, args=Node("args"))
_LONGEST_LABEL = 120


@dataclass(frozen=True)
class Entry:
    move: int
    offer: Callable[[Label], None]  # given where to jump if there is nothing to offer
    take: Callable[[Operand], None]  # given the card or the number


def _leaves_something_open(node: Node | None) -> bool:
    return node is not None and any(one.op in OPEN for one in node.walk())


def _is_a_cost(step: Node, decider: Node) -> bool:
    return (
        step.op == "verb" and bool(step["word"].affords) and step["who"] == decider and not _leaves_something_open(step)
    )


def aims_a_play(pick: Node | None = None, play: Node | None = None) -> bool:
    if not (pick and play and pick.op == "pick" and play.op == "move" and play["verb"] == "play"):
        return False
    thing = pick["thing"]
    return thing.op == "chosen" and any(
        one.op == "that" and one["kind"] == thing["kind"] for one in play["cards"].walk()
    )


def _picks_first(step: Node, decider: Node) -> bool:
    if step.op not in ("move", "number_chosen") or step["who"] != decider:
        return False
    cards = step["cards"]
    if cards is None or _leaves_something_open(cards):
        return cards is None
    if cards["how"] == "one":
        return bool(cards["card"].op == "this")
    return cards["how"] == "chosen" and is_one(cards["count"]) and cards["chooser"].op in (decider.op, "subject")


class Menus(Moving):
    def after(self, step: Node) -> None:
        """Called when a step that may change the game has been written."""

    def entries(self, option: Node, decider: Node, name: str = "") -> list[Entry]:
        steps = steps_of(option)
        if option.op == "choice" and option["who"] == decider and not option["picks"]:
            named = zip_longest(option["options"], option["names"] or ())
            return [entry for one, its in named for entry in self.entries(one, decider, its or "")]
        costs = list(takewhile(lambda step: _is_a_cost(step, decider), steps[:-1]))
        if not steps or not _picks_first(head := steps[len(costs)], decider):
            return [self._plain(option, decider, costs, name)]
        move = self.card_move(head) if head.op == "move" else self._number_move(head)

        def offer(barred: Label) -> None:
            for cost in costs:
                self.feasible(cost, decider, barred)
            with self.having(subject=self.value(decider)):
                self._offer(head, move, barred)

        def take(value: Operand) -> None:
            for cost in costs:
                self.step(cost)
            self.reached(head)
            with self.block() as done:
                if head.op == "move":
                    self._move(head, done, picked=value)
                else:
                    self._take_number(self.value(decider), move, value)
            self.after(head)
            self.step(Node("steps", steps=steps[len(costs) + 1 :]))

        return [Entry(move, offer, take)]

    def _plain(self, option: Node, decider: Node, costs: Sequence[Node], name: str = "") -> Entry:
        # It is said to whoever decides, so its verbs are orders.
        to_them = option.rebuilt(lambda node: node.but(who=YOU) if node["who"] == decider else node)
        label = self.vocabulary.wording.sentence(to_them).removeprefix("you ").replace(", then you ", ", then ")
        label = label if len(label) <= _LONGEST_LABEL else f"{label[:_LONGEST_LABEL]}..."
        move = self.tables.add_move(Move(name or label, questions.PLAIN, "do"))

        def offer(barred: Label) -> None:
            for step in (*costs, Node("steps", steps=steps_of(option)[len(costs) :])):
                self.feasible(step, decider, barred)
            self.do(questions.offer_thing, move, 0)

        def take(value: Operand) -> None:
            if name:
                self.do(questions.tell_choice, self.value(decider), move, 0)
            self.step(option)

        return Entry(move, offer, take)

    def _offer(self, step: Node, move: int, barred: Label) -> None:
        if step.op == "number_chosen":
            low, high = self.value(step["low"]), self.value(step["high"])
            count = self.compute(do.LESSER, self.compute(do.SUBTRACT, self.compute(do.ADD, high, 1), low), MAX_OPTIONS)
            with self.counting(0, count) as (index, _):
                self.do(questions.offer_thing, move, self.compute(do.ADD, low, index))
        elif step["cards"]["how"] == "one":
            self.allows(step, self.this, barred)
            cards = self.make_list(frames.new_list, 1)
            self.do(frames.append, cards, self.this)
            self.do(questions.offer_list, move, cards, self.subject, NONE)
            self.do(frames.drop_list, cards)
        else:
            self.offer_cards(step, move, self.subject)

    def offer(self, entries: Sequence[Entry], decline: int | None = None) -> None:
        for entry in entries:
            with self.block() as barred:
                entry.offer(barred)
        if decline is not None:
            self.do(questions.offer_thing, decline, 0)

    def take(self, entries: Sequence[Entry], answer: tuple[Register, Register], none: Label) -> None:
        with self.block() as done:
            for entry in entries:
                with self.block() as other:
                    self.emit(do.IF_UNEQUAL, answer[0], entry.move, none if entry is entries[-1] else other)
                    entry.take(answer[1])
                    self.jump(done)

    def decline_of(self, entries: Sequence[Entry]) -> int:
        moves = [self.tables.moves[entry.move] for entry in entries]
        said = {move.label if move.verb == "do" else move.verb for move in moves}
        return self.decline(said.pop() if len(said) == 1 else "")

    def decider(self, node: Node, missing: Label) -> Operand:
        who = self.require(node["who"], self.value(node["who"]), missing)
        self.unless_spared(node["who"], who, missing)
        return who

    def may(self, node: Node, declined: Label) -> None:
        with self.scope():
            who, entries = self.decider(node, declined), self.entries(node["body"], node["who"])
            decline = self.decline_of(entries)
            if len(entries) == 1:
                entries[0].offer(declined)  # where it is barred, there is nothing to ask
            else:
                self.offer(entries)
            self.take(entries, self.ask(who, questions.ask_or_decline, decline), declined)

    def _may(self, node: Node, done: Label) -> None:
        self.remember("did", None, 0)
        self.may(node, done)
        if node["body"].op not in ("verb", "move"):
            self.remember("did", None, 1)

    def _choice(self, node: Node, done: Label) -> None:
        self.remember("did", None, 0)
        who = self.decider(node, done)
        if node["picks"]:
            self._several(node, who)
            self.remember("did", None, 1)
            return
        entries = self.entries(node, node["who"])
        self.offer(entries)
        answer = self.ask(who)
        self.stuck_if_none(node, answer[0], done)
        self.take(entries, answer, done)
        self.remember("did", None, 1)

    def _several(self, node: Node, who: Operand) -> None:
        """Different options are picked, and then done in the order that they are written."""
        entries, picked = (
            [self._plain(option, node["who"], ()) for option in node["options"]],
            self.compute(do.ADD, 0, 0),
        )
        with self.counting(0, node["picks"]["value"]) as (_, following):
            for index, entry in enumerate(entries):
                with self.block() as barred:
                    self.emit(do.IF_BIT, picked, index, barred)
                    entry.offer(barred)
            move, _ = self.ask(who)
            self.emit(do.IF_EQUAL, move, NONE, following)
            self.emit(do.WITH_BIT, picked, self.compute(do.SUBTRACT, move, entries[0].move), to=picked)
        for index, entry in enumerate(entries):
            with self.block() as passed_over:
                self.unless_bit(picked, index, passed_over)
                entry.take(NONE)

    def unless_bit(self, bits: Operand, index: Operand, fails: Label) -> None:
        self.negate(lambda holds: self.emit(do.IF_BIT, bits, index, holds), fails)

    def _number_move(self, node: Node) -> int:
        verb = node["verb"]
        return self.tables.add_move(Move(verb, questions.ON_A_NUMBER, "number" if verb == "choose" else verb))

    def _take_number(self, who: Operand, move: int, value: Operand) -> None:
        self.do(questions.tell_choice, who, move, value)
        self.remember("that", "amount", value)
        self.remember("did", None, 1)

    def _number_chosen(self, node: Node, done: Label) -> None:
        self.remember("did", None, 0)
        who, move = self.decider(node, done), self._number_move(node)
        with self.having(subject=who):
            self._offer(node, move, done)
        taken, value = self.ask(who)
        self.stuck_if_none(node, taken, done)
        self._take_number(who, move, value)

    @contextmanager
    def _candidates(self, node: Node) -> Iterator[tuple[Register, Label]]:
        """A player who is out of the round cannot be chosen."""
        if node["kind"] == "player" and node.op != "each" and self.survey.drops_out:
            filters = node["things"]["filters"]
            names_them = any(one.op == "property" and "round" in self.vocabulary.wording.filter(one) for one in filters)
            node = node if names_them else node.but(things=node["things"].but(filters=(*filters, _STILL_IN)))
        with super()._candidates(node) as found:
            yield found

    def _settle(self, node: Node, suits: Callable[[Operand, Label], None]) -> Operand:
        if node.op not in ("chosen", "up_to"):
            return super()._settle(node, suits)
        kind, result = node["kind"], self.compute(do.ADD, NONE, 0)
        move = self.tables.add_move(
            Move("choose", questions.ON_A_NUMBER, "number")
            if kind is None
            else Move("choose", questions.ON_A_CARD, "choose")
            if kind == "card"
            else Move("choose", questions.ON_A_PLAYER, "target")
            if kind == "player"
            else Move("name", questions.ON_A_THING, "name", self.tables.first_of[kind])
        )
        with self.block() as done:
            chooser = self.require(node["chooser"], self.value(node["chooser"]), done)
            if kind == "card":
                cards = self.fitting_list(node["things"], suits=suits)
                self.do(questions.offer_list, move, cards, chooser, NONE)
                self.do(frames.drop_list, cards)
            else:
                with self._candidates(node) as (option, following):
                    suits(option, following)
                    self.do(questions.offer_thing, move, option)
            taken, value = self.ask(chooser)
            self.do(questions.tell_choice, chooser, taken, value)
            self.set(result, value)
        return result

    def feasible(self, node: Node, decider: Node, fails: Label) -> None:
        if node.op == "steps" and aims_a_play(*node["steps"][:2]):
            pick, play = node["steps"][:2]
            self.quantified(
                {"it": Node("some", things=pick["thing"]["things"])},
                lambda values, label: self._could_play(pick, play, values["it"], label),
                fails,
            )
        elif node.op == "if" and not node["otherwise"] and not any(one.op == "did" for one in node["test"].walk()):
            # An option that is all under a condition is there only while that holds.
            with (
                self.scope(),
                self.having(earlier=dict(self.pronouns), pronouns={key: self.register() for key in self.pronouns}),
            ):
                self.test(node["test"], fails)
            if not any(one.op == "that" for one in node["then"].walk()):
                self.feasible(node["then"], decider, fails)
        elif node.op == "number_chosen" and node["who"] == decider:
            with self.scope(), self.having(subject=self.value(decider)):
                self.emit(do.IF_LESS, self.value(node["high"]), self.value(node["low"]), fails)
        elif node.op == "move" and not _leaves_something_open(node["cards"]):
            with self.scope(), self.having(subject=self.require(node["who"], self.value(node["who"]), fails)):
                self._has_the_cards(node, decider, fails)
        else:
            super().feasible(node, decider, fails)

    def _could_play(self, pick: Node, play: Node, thing: Operand, fails: Label) -> None:
        key = ("that", pick["thing"]["kind"])
        with self.scope(), self.having(earlier={key: self.compute(do.ADD, thing, 0)}):
            self.feasible(play, play["who"], fails)

    def pick_for(self, pick: Node, play: Node) -> None:
        """In "Choose a pile. Play a card higher than its top card", only a pile that allows a play is offered."""
        with self.scope():
            thing = self._settle(pick["thing"], lambda value, fails: self._could_play(pick, play, value, fails))
            for pronoun in ("that", "the_chosen"):
                self.remember(pronoun, pick["thing"]["kind"], thing)

    def _has_the_cards(self, node: Node, decider: Node, fails: Label) -> None:
        cards = node["cards"]
        if cards["how"] == "one":
            self.allows(node, self._card(cards, fails), fails)
            return
        listed = self.candidates(node)
        there = self.run(frames.list_length, listed)
        self.do(frames.drop_list, listed)
        where = cards["things"]["where"]
        if cards["how"] == "top" and (discards := self.parts.discards_of(where["part"])):
            pile = where.but(part=discards, whose=where["whose"] if discards.owner == where["part"].owner else None)
            self.emit(do.ADD, there, self.run(finding.size_of_zone, self.zone(pile, fails)), to=there)
        is_a_price = (
            cards["how"] in ("chosen", "random") and node["who"] == decider and node["verb"] not in ("gain", "take")
        )
        needed = self.compute(do.LESSER, self.value(cards["count"]), UNLIMITED) if is_a_price else 1
        self.emit(do.IF_LESS, there, needed, fails)
