"""Write the instructions that find cards and zones, and count, value and test them. None of them changes a game."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...engine.language import instructions as do
from ...engine.language import tree
from ...engine.language.expressions import YOU
from ...engine.language.instructions import Label, Operand, Register
from ...engine.language.machine import NONE
from ...engine.language.seats import EXCEPT
from ...engine.language.tree import Node
from .. import meanings
from ..parts import TABLE, ZonePart
from ..playing import finding, frames, numbers, standing
from ..playing.state import OWNERS, ROUND, THE_TABLE, TURNS_TAKEN, VERBS, YOURS
from ..reading.abilities import is_fixed
from ..reading.things import cards_in
from .writing import Writing

_AMONG = ("has_best", "alone")  # these go by the others who fit
_LOWEST = -(10**12)
_USUAL_CARDS = 20


class Values(Writing):
    copies: Operand = 1  # of the card whose worth is being written
    moving: Operand = NONE  # the card for which a place is being chosen
    is_valuing = False

    def zone(self, node: Node, missing: Label) -> Operand:
        index, whose = self.survey.index_of(node["part"]), node["whose"]
        if node["member"]:
            return self.compute(do.ADD, self.require(node["member"], self.value(node["member"]), missing), index)
        if node["part"].owner == TABLE or whose.op == "its_owner":
            return index if whose is None else OWNERS - index
        seat = self.require(whose, self.value(whose), missing)
        return YOURS - index if seat == YOU else self.run(finding.zone_of, seat, index)

    def _player(self, where: Node, missing: Label) -> Operand:
        return self.require(where["whose"], self.value(where["whose"]), missing)

    def listed(self, things: Node, rows: frozenset[int], unmoved: bool = False) -> Register:
        """A new list of those of these rows that are in the set's place."""
        where, among, cards = things["where"], self.tables.set_of(rows), self.compute(do.ADD, NONE, 0)
        with self.block() as missing:
            match where.op:
                case "zone":
                    made = self.make_list(finding.list_zone, self.zone(where, missing), among)
                case "owned":
                    made = self.make_list(finding.list_owned, self._player(where, missing), among)
                case "anyones":
                    made = self.make_list(finding.list_place, self.survey.index_of(where["part"]), among)
                case "done":
                    made = self.make_list(
                        finding.list_deeds, self._player(where, missing), VERBS.index(where["verb"]), among
                    )
                case _:
                    is_left = where["which"] == "pool" and (unmoved or not where["verb"])
                    made = self.make_list(
                        finding.list_again, self.pronouns["group", where["which"]], among, int(is_left)
                    )
            self.set(cards, made)
        return cards

    @contextmanager
    def each_listed(self, cards: Operand, backwards: bool = False) -> Iterator[tuple[Register, Label]]:
        """Those that have not moved since they were listed."""
        with self.scope():
            length = self.run(frames.list_length, cards)
            last = self.compute(do.SUBTRACT, length, 1) if backwards else 0
            with self.counting(0, length, _USUAL_CARDS) as (index, following):
                card = self.run(
                    frames.still_listed, cards, self.compute(do.SUBTRACT, last, index) if backwards else index
                )
                self.emit(do.IF_EQUAL, card, NONE, following)
                yield card, following

    def fitting_list(
        self, things: Node, rows: frozenset[int] | None = None, suits: Callable[[Operand, Label], None] | None = None
    ) -> Register:
        printed, others = self.survey.split(things)
        cards = self.listed(things, printed if rows is None else printed & rows, unmoved=True)
        if others or suits:
            with self.each_listed(cards, backwards=True) as (card, following):
                with self.block() as fails:
                    for one in others:
                        self.fits(one, card, fails)
                    if suits:
                        suits(card, fails)
                    self.jump(following)
                self.do(frames.unlist, cards, card)
        return cards

    @contextmanager
    def each(self, things: Node) -> Iterator[tuple[Register, Label]]:
        if things["kind"] != "card":
            others = things.but(filters=tuple(one for one in things["filters"] if one.op not in _AMONG))
            filters = tuple(one.but(among=others) if one.op in _AMONG else one for one in things["filters"])
            with super().each(things.but(filters=filters)) as found:
                yield found
            return
        with self.scope():
            rows, dynamic = self.survey.split(things)
            cards = self.listed(things, rows)
            with self.each_listed(cards) as (card, following):
                for one in dynamic:
                    self.fits(one, card, following)
                yield card, following
            self.do(frames.drop_list, cards)

    def _narrow(self, things: Node, thing: Operand, fails: Label) -> None:
        if things["where"]:
            self.fits(Node("in", where=things["where"]), thing, fails)
        super()._narrow(things, thing, fails)

    def count(self, things: Node) -> Operand:
        (rows, others), where = self.survey.split(things), things["where"]
        is_sure = where["whose"] in (None, tree.YOU) or where["whose"].op in ("subject", "fitting")
        if not others and where.op in ("zone", "owned") and is_sure and not where["member"]:
            return self._count_at_once(where, rows, Label())
        result = self.compute(do.ADD, 0, 0)
        with self.block() as missing:
            if not others and where.op in ("zone", "owned"):
                self.set(result, self._count_at_once(where, rows, missing))
            else:
                with self.each(things):
                    self.emit(do.ADD, result, 1, to=result)
        return result

    def _count_at_once(self, where: Node, rows: frozenset[int], missing: Label) -> Operand:
        if where.op == "owned":
            return self._summed(finding.count_owned, self._player(where, missing), rows)
        if rows == self.survey.every_row:
            return self.run(finding.size_of_zone, self.zone(where, missing))
        if where["part"] in self.survey.ordered:
            return self.run(finding.count_in_order, self.zone(where, missing), self.tables.set_of(rows))
        return self._summed(finding.count_in, self.zone(where, missing), rows)

    def _summed(self, function: Callable[..., int], place: Operand, rows: frozenset[int]) -> Register:
        first, *others = self.tables.pages_of(rows)
        total = self.run(function, place, first)
        for page in others:
            with self.scope():
                self.emit(do.ADD, total, self.run(function, place, page), to=total)
        return total

    def _column(self, field: str) -> int:
        return [*self.glossary.cell_columns, "worth"].index(field)

    def field(self, card: Operand, field: str) -> Operand:
        if field == "price":
            return self.run(standing.price_of, YOU if self.subject == THE_TABLE else self.subject, card)
        if field in self.glossary.marks:
            return meanings.is_marked(self, field, card)
        value = self.run(finding.cell_of, card, self._column(field))
        for row, worth in self.survey.changing_worths.items() if field == "worth" and not self.is_valuing else ():
            with self.block() as other:
                self.unless(self.run(finding.is_among, card, self.tables.set_of(frozenset([row]))), other)
                self._add_worth(value, worth, self.subject, card, 1)
        return value

    def _add_worth(self, total: Register, worth: Node, who: Operand, this: Operand, copies: Operand) -> None:
        with (
            self.as_on_a_card(worth, YOU if who == THE_TABLE else who, this),
            self.having(copies=copies, is_valuing=True),
        ):
            self.emit(do.ADD, total, self.value(worth), to=total)

    def total(self, things: Node, field: str, who: Operand) -> Register:
        if (
            things["where"].op == "owned"
            and field == "worth"
            and not things["filters"]
            and things["where"]["whose"].op == "fitting"
        ):
            total = self._summed(finding.worth_owned, self.fitting, self.survey.worthy)
        else:
            total = self.compute(do.ADD, 0, 0)
            with self.each(things) as (card, _), self.having(is_valuing=True):
                self.emit(do.ADD, total, self.field(card, field), to=total)
        for row, worth in self.survey.changing_worths.items() if field == "worth" and not self.is_valuing else ():
            copies = things.but(filters=(*things["filters"], Node("rows", rows=frozenset([row]))))
            if any(node.op in ("this", "not_this") for node in worth.walk()):
                with self.each(copies) as (card, _):
                    self._add_worth(total, worth, who, card, 1)
                continue
            with self.block() as none:
                self.unless(count := self.count(copies), none)
                self._add_worth(total, worth, who, NONE, count)
        return total

    def with_worth(self, points: Operand, who: Operand) -> Operand:
        """Unless the rules say when cards are scored, a player's points count all the cards that they own."""
        survey = self.survey
        if survey.scores_by_hand or self.is_valuing or not (any(survey.worths) or survey.changing_worths):
            return points
        with self.having(fitting=who):
            total = self.total(cards_in(Node("owned", whose=Node("fitting"))), "worth", who)
        self.emit(do.ADD, total, points, to=total)
        return total

    def measured(self, measure: Node, player: Operand) -> Operand:
        with self.having(fitting=player):
            return self.value(measure)

    def value(self, node: Node) -> Operand:
        if id(node) in self.settled:
            return self.settled[id(node)]
        match node.op:
            case "this" | "fitting" | "copies" | "moving":
                known: Operand = getattr(self, node.op)
                return known
            case "table":
                return THE_TABLE
            case "count" if node["things"]["kind"] == "card":
                return self.count(node["things"])
            case "quantity" if not node["whose"] or node["whose"].op in ("you", "subject", "fitting"):
                value: Operand = self.call(node["word"].value, {}, self.value(node["whose"] or tree.YOU))
                return value
            case "total":
                whose = node["things"]["where"]["whose"]
                is_theirs = node["field"] == "worth" and whose and whose.op == "fitting"
                return self.total(node["things"], node["field"], self.fitting if is_theirs else self.subject)
            case "apiece" | "in_sets":
                return self.compute(
                    do.MULTIPLY, self.value(node["sets"]) if node["sets"] else self.copies, self.value(node["amount"])
                )
            case "round_number":
                return self.run(numbers.number_of, THE_TABLE, ROUND)
            case "empty_piles":
                return self._summed(finding.empty_piles, self.zone(node["zone"], Label()), self.survey.every_row)
        write = getattr(self, f"_value_of_{node.op}", None)
        if write is None:
            return super().value(node)
        result = self.compute(do.ADD, NONE if node["kind"] else 0, 0)
        with self.block() as done:
            self.set(result, write(node, result, done))
        return result

    def _card(self, node: Node, missing: Label) -> Operand:
        return self.require(node["card"], self.value(node["card"]), missing)

    def _value_of_zone(self, node: Node, result: Register, done: Label) -> Operand:
        return self.zone(node, done)

    def _value_of_end(self, node: Node, result: Register, done: Label) -> Operand:
        return self.run(finding.end_card, self.zone(node["zone"], done), int(bool(node["bottom"])))

    def _value_of_cell_of(self, node: Node, result: Register, done: Label) -> Operand:
        return self.field(self._card(node, done), node["field"])

    def _value_of_player_of(self, node: Node, result: Register, done: Label) -> Operand:
        card = self._card(node, done)
        self.set(result, self.run(finding.owner_of, card))
        self.emit(do.IF_UNEQUAL, result, NONE, done)
        return self.run(finding.played_by, card)

    def _value_of_turns_taken(self, node: Node, result: Register, done: Label) -> Operand:
        return self.run(numbers.number_of, self._player(node, done), TURNS_TAKEN)

    def _value_of_alike(self, node: Node, result: Register, done: Label) -> Operand:
        cards = self.fitting_list(node["things"], self.survey.filled(node["field"]))
        count = self.run(finding.count_alike, cards, self._column(node["field"]), node["how"])
        self.do(frames.drop_list, cards)
        return count

    def _value_of_difference(self, node: Node, result: Register, done: Label) -> Operand:
        first, rest = self.value(node["first"]), self.value(node["rest"])
        return self.compute(do.GREATER, self.compute(do.SUBTRACT, first, rest), self.compute(do.SUBTRACT, rest, first))

    def _value_of_remainder(self, node: Node, result: Register, done: Label) -> Operand:
        first, rest = self.value(node["first"]), self.value(node["rest"])
        return self.compute(do.SUBTRACT, first, self.compute(do.MULTIPLY, self.compute(do.DIVIDE, first, rest), rest))

    def _value_of_when(self, node: Node, result: Register, done: Label) -> Operand:
        with self.block() as otherwise:
            self.test(node["test"], otherwise)
            self.set(result, self.value(node["then"]))
            self.jump(done)
        return self.value(node["otherwise"])

    def _value_of_by_count(self, node: Node, result: Register, done: Label) -> Operand:
        """With more cards than it names, it is the last amount."""
        count = self.value(node["count"])
        for amount, needed in zip(node["steps"], node["counts"], strict=True):
            with self.block() as too_few:
                self.emit(do.IF_LESS, count, self.value(needed), too_few)
                self.set(result, self.value(amount))
        return result

    def keep_if_better(self, node: Node, card: Operand, record: Register, worse: Label) -> None:
        """Of cards that tie, the first is kept."""
        value = self.filled(card, node["field"], worse)
        value = self.compute(do.SUBTRACT, 0, value) if node["lowest"] else value
        self.emit(do.IF_LESS, value, self.compute(do.ADD, record, 1), worse)
        self.set(record, value)

    def no_record(self) -> Register:
        return self.compute(do.ADD, _LOWEST, 0)

    def _value_of_best(self, node: Node, result: Register, done: Label) -> Operand:
        record = self.no_record()
        with self.each(node["things"]) as (thing, following):
            card = thing if node.op == "best" else self._top_of(node["part"], thing, following)
            self.keep_if_better(node, card, record, following)
            self.set(result, thing)
        return result

    _value_of_best_member = _value_of_best

    def _top_of(self, part: ZonePart, member: Operand, empty: Label) -> Operand:
        card = self.run(finding.end_card, self.compute(do.ADD, member, self.survey.index_of(part)), 0)
        self.emit(do.IF_EQUAL, card, NONE, empty)
        return card

    def fits(self, node: Node, thing: Operand, fails: Label) -> None:
        with self.scope():
            if is_fixed(node):
                self.unless(self.run(finding.is_among, thing, self.tables.set_of(self.survey.rows_of(node))), fails)
            elif node["word"] == EXCEPT and not node["args"]["whom"]["things"]:
                # While nobody has a title, everyone is other than its holder.
                self.emit(do.IF_EQUAL, thing, self.value(node["args"]["whom"]), fails)
            else:
                getattr(self, f"_fits_{node.op}", super().fits)(node, thing, fails)

    def _fits_not_this(self, node: Node, card: Operand, fails: Label) -> None:
        self.emit(do.IF_EQUAL, card, self.value(node["card"]) if node["card"] else self.this, fails)

    _fits_not_that = _fits_not_this

    def _fits_either_filter(self, node: Node, card: Operand, fails: Label) -> None:
        with self.block() as holds:
            self.negate(lambda label: self.fits(node["first"], card, label), holds)
            self.fits(node["rest"], card, fails)

    def _fits_in(self, node: Node, card: Operand, fails: Label) -> None:
        where = node["where"]
        if where.op == "zone":
            self.unless(self.run(finding.is_in, card, self.zone(where, fails)), fails)
            return
        cards = self.listed(cards_in(where), self.survey.every_row)
        found = self.run(frames.is_listed, card, cards)
        self.do(frames.drop_list, cards)
        self.unless(found, fails)

    def filled(self, card: Operand, field: str, blank: Label) -> Operand:
        if (rows := self.survey.filled(field)) != self.survey.every_row:
            self.unless(self.run(finding.is_among, card, self.tables.set_of(rows)), blank)
        return self.field(card, field)

    def _fits_cell(self, node: Node, card: Operand, fails: Label) -> None:
        self.within(self.filled(card, node["field"], fails), node["bound"], fails)

    def _fits_like(self, node: Node, card: Operand, fails: Label) -> None:
        """Any card may go on an empty pile, where it must be higher or lower than the top one."""
        limit, is_an_order = Node("limit"), node["card"].op == "end" and node["how"] in ("above", "below")
        with self.block() as holds:
            theirs = self.filled(self._card(node, holds if is_an_order else fails), node["field"], fails)
            for name, operation in (("plus", do.ADD), ("minus", do.SUBTRACT)):
                theirs = self.compute(operation, theirs, self.value(node[name])) if node[name] else theirs
            self.settled[id(limit)] = theirs
            self.within(self.filled(card, node["field"], fails), Node("bound", **{node["how"]: limit}), fails)
        del self.settled[id(limit)]

    def _fits_holds(self, node: Node, player: Operand, fails: Label) -> None:
        amount = Node("alike", how=1, field=node["alike"]) if node["alike"] else Node("count")
        self.within(self.measured(amount.but(things=node["things"]), player), node["bound"], fails)

    def _fits_same(self, node: Node, player: Operand, fails: Label) -> None:
        self.quantified(
            {"whom": node["whom"]}, lambda its, label: self.emit(do.IF_UNEQUAL, player, its["whom"], label), fails
        )

    def _rivals(self, node: Node) -> Node:
        rivals: Node = node["among"] or Node("things", kind="player", filters=())
        return rivals

    def _compared(self, measure: Node, player: Operand, has_none: Label) -> Operand:
        """Who has no card has neither the highest nor the lowest."""
        with self.having(fitting=player):
            return (
                self.field(self._card(measure, has_none), measure["field"]) if measure["card"] else self.value(measure)
            )

    def _fits_has_best(self, node: Node, player: Operand, fails: Label) -> None:
        own = self._compared(node["measure"], player, fails)
        with self.each(self._rivals(node)) as (other, following):
            theirs = self._compared(node["measure"], other, following)
            self.emit(do.IF_LESS, *((theirs, own) if node["fewest"] else (own, theirs)), fails)

    def _fits_alone(self, node: Node, player: Operand, fails: Label) -> None:
        with self.each(self._rivals(node)) as (other, _):
            self.emit(do.IF_UNEQUAL, other, player, fails)

    def _fits_member_holds(self, node: Node, member: Operand, fails: Label) -> None:
        which = Node("member")
        self.settled[id(which)] = member
        self.within(
            self.count(node["things"].but(where=Node("zone", part=node["part"], member=which))), node["bound"], fails
        )
        del self.settled[id(which)]

    def _fits_member_top(self, node: Node, member: Operand, fails: Label) -> None:
        self.fits(node["filter"], self._top_of(node["part"], member, fails), fails)

    def test(self, node: Node, fails: Label) -> None:
        if node.op == "did":  # a meaning gives any number above 0 for yes
            self.emit(do.IF_LESS, self.pronouns["did", None], 1, fails)
        elif node.op == "title_held":
            with self.scope():
                self.emit(do.IF_EQUAL, meanings.holder(self, node["name"]), NONE, fails)
        else:
            super().test(node, fails)
