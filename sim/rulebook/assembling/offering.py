"""Write what a move needs first: who does it, which cards it may take, and the offer of them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...engine.language import instructions as do
from ...engine.language.instructions import Label, Operand, Register
from ...engine.language.machine import NONE
from ...engine.language.settling import Part
from ...engine.language.tree import Node
from ..parts import TABLE
from ..playing import finding, frames, questions
from .tables import Move
from .values import Values

OPEN = ("chosen", "random", "up_to", "die")


def chosen_place(move: Node) -> Node | None:
    """Which of several piles a card goes to is chosen after the card, since it may depend on it."""
    member = move["to"] and move["to"]["member"] if move.op == "move" else None
    return member if member and member.op == "chosen" else None


class Offering(Values):
    line_of: Callable[[Node], int]
    is_lenient = False  # whether the next step says what happens if this one cannot be done

    def ask(self, who: Operand, function: Callable[..., None] = questions.ask, *more: int) -> tuple[Register, Register]:
        """The move that is taken of those just offered, and its card, player or number."""
        move, value = self.register(), self.register()
        self.do(function, who, move.word, *more)
        return move, value

    def decline(self, verb: str) -> int:
        return self.tables.add_move(Move(f"do not {verb}" if verb else "do none of these", questions.PLAIN, ""))

    def stuck_if_none(self, step: Node, move: Operand, none: Label) -> None:
        """A card does what it can. The rules must say what a player does who cannot do as they say."""
        if not (self.is_a_card or self.is_lenient or step["if_able"]):
            with self.block() as offered:
                self.emit(do.IF_UNEQUAL, move, NONE, offered)
                self.do(questions.is_stuck, self.line_of(step))
        self.emit(do.IF_EQUAL, move, NONE, none)

    def card_move(self, node: Node) -> int:
        verb, things, to = node["verb"], node["cards"]["things"], node["to"]
        source = things and things["where"]["part"]
        bars = verb == "play" or bool(source and source.owner == TABLE and to and to["whose"])
        label = f"put in the {to['part'].name}:" if verb == "put" and to["part"] else verb
        return self.tables.add_move(Move("look at" if verb == "look" else label, questions.ON_A_CARD, verb, bars=bars))

    def _is_paid_for(self, node: Node) -> bool:
        return not node["free"] and (node["verb"] == "buy" or (node["verb"] == "play" and self.parts.pays_to_play))

    def _rows_for(self, node: Node) -> frozenset[int]:
        return {"buy": self.survey.filled("cost"), "play": self.survey.playable}.get(
            node["verb"], self.survey.every_row
        )

    def allows(self, node: Node, card: Operand, fails: Label) -> None:
        """Whether the subject can pay for a card, and its "play only if" holds."""
        with self.scope():
            if self._is_paid_for(node):
                self.unless(self.run(questions.can_pay, card, self.subject), fails)
            if place := chosen_place(node):
                with self.having(moving=card):
                    self.quantified({"place": Node("some", things=place["things"])}, lambda values, label: None, fails)
            for row, program in self.survey.guarded.items() if node["verb"] == "play" else ():
                with self.block() as other:
                    self.unless(self.run(finding.is_among, card, self.tables.set_of(frozenset([row]))), other)
                    holds = self.compute(do.ADD, 0, 0)
                    with (
                        self.as_on_a_card(Node("guards", tests=program["guards"]), self.subject, card),
                        self.block() as barred,
                    ):
                        for guard in program["guards"]:
                            self.test(guard, barred)
                        self.set(holds, 1)
                    self.unless(holds, fails)

    def candidates(self, node: Node) -> Register:
        is_limited = self._is_paid_for(node) or chosen_place(node) or (node["verb"] == "play" and self.survey.guarded)
        suits = (lambda card, fails: self.allows(node, card, fails)) if is_limited else None
        return self.fitting_list(node["cards"]["things"], self._rows_for(node), suits)

    def _stays_where_it_is(self, node: Node) -> bool:
        to, where = node["to"], node["cards"]["things"]["where"]
        return to is None or to.op == "origin" or to["part"] is where["part"] or where.op != "zone"

    def offer_cards(self, node: Node, move: int, chooser: Operand, chosen: Operand = NONE) -> None:
        things = node["cards"]["things"]
        (rows, others), where = self.survey.split(things), things["where"]
        part, is_own = (
            where["part"],
            where["whose"] and where["whose"].op in ("you", "subject") and chooser == self.subject,
        )
        is_open = (
            where.op == "zone"
            and part not in self.survey.ordered
            and (part.seen_by == "all" or (part.seen_by == "owner" and is_own))
        )
        is_plain = (
            not others
            and not chosen_place(node)
            and self.survey.marks < 2
            and not (node["verb"] == "play" and self.survey.guarded)
        )
        with self.block() as missing:
            if is_open and is_plain and (chosen == NONE or not self._stays_where_it_is(node)):
                zone, payer = self.zone(where, missing), self.subject if self._is_paid_for(node) else NONE
                for page in self.tables.pages_of(rows & self._rows_for(node)):
                    self.do(questions.offer_zone, move, zone, page, payer)
            else:
                cards = self.candidates(node)
                self.do(questions.offer_list, move, cards, chooser, chosen)
                self.do(frames.drop_list, cards)

    @contextmanager
    def done_by(self, node: Node, missing: Label) -> Iterator[Operand]:
        """With its subject, and all that it leaves open but its cards, settled."""
        inside = [Part(one) for one in node.walk() if one.op in OPEN and one is not chosen_place(node)]
        with self._moving_pronouns(node, [part for part in inside if part.node["kind"]]):
            who = self.require(node["who"], self.value(node["who"]), missing)
            self.unless_spared(node["who"], who, missing)
            with self.having(subject=who):
                for part in inside:
                    part.value = self.settled[id(part.node)] = self._settle(part.node, lambda value, fails: None)
                    if part.node["kind"]:
                        self._remember_part(part)
                others = (
                    one["whose"] for one in node.walk() if one.op == "zone" and one["whose"] and one["whose"]["kind"]
                )
                for whose in others if self.is_a_card else ():
                    if whose.op not in ("you", "subject"):
                        with self.scope():
                            self.unless_spared(whose, self.require(whose, self.value(whose), missing), missing)
                yield who
