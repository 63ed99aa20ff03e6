"""Write the steps that bring cards in and move them."""

from collections.abc import Callable
from dataclasses import dataclass

from ...engine.language import instructions as do
from ...engine.language.expressions import YOU
from ...engine.language.instructions import Label, Operand, Register
from ...engine.language.machine import NONE
from ...engine.language.tree import Node
from ...engine.schema.params import key_of
from .. import meanings
from ..playing import finding, frames, moves, numbers, questions, standing
from ..playing.state import DID, THE_TABLE, UNLIMITED, VERBS, WOULD
from ..reading.moves import IN_PLACE, has_no_fixed_number, is_single
from .offering import Offering, chosen_place

_EVENTS = {"destroy": ("trash",), "buy": ("buy", "gain"), **{verb: (verb,) for verb in VERBS[:7] if verb != "buy"}}


@dataclass
class _Going:
    """A move as it is being written. Its last three are registers only if a later step asks."""

    node: Node
    who: Operand = NONE
    to: Operand = NONE
    card: Register | None = None
    moved: Register | None = None
    group: Register | None = None


class Moving(Offering):
    is_setup = False

    def _move(self, node: Node, done: Label, picked: Operand | None = None) -> None:
        cards, going, wanted = node["cards"], _Going(node), self.pronouns.keys()
        counts = ("did", None) in wanted or (("that_many", None) in wanted and has_no_fixed_number(cards))
        excludes = cards["things"] and not is_single(cards) and self._stays_where_it_is(node)
        going.card = (
            self.compute(do.ADD, NONE, 0) if is_single(cards) and any(kind == "card" for _, kind in wanted) else None
        )
        going.moved = self.compute(do.ADD, 0, 0) if counts else None
        needed = self.compute(do.ADD, 1, 0) if ("did", None) in wanted else None
        if excludes or ("group", "last") in wanted or (node["pools"] and ("group", "pool") in wanted):
            going.group = self.make_list(frames.new_list, 1 if is_single(cards) else UNLIMITED)
        with self.block() as over, self.done_by(node, over) as going.who:
            going.to = (
                self.zone(node["to"], over)
                if node["to"] and node["to"].op == "zone" and not chosen_place(node)
                else NONE
            )
            count = self._how_many(going)
            if needed and cards["how"] in ("chosen", "top", "bottom", "random") and not has_no_fixed_number(cards):
                self.set(needed, count)
            if picked is not None:
                self._deliver(going, picked)
            elif not self._quickly(going, count, over):
                getattr(self, f"_move_{cards['how']}")(going, count, over)
            if node["shuffled"]:
                self.do(moves.shuffle, going.to)
        self._remember_move(going, needed)

    def _how_many(self, going: _Going) -> Operand:
        cards = going.node["cards"]
        if cards["fill"]:
            return self.compute(do.SUBTRACT, self.value(cards["fill"]), self.run(finding.size_of_zone, going.to))
        if cards["how"] == "down_to":
            return self.compute(do.SUBTRACT, self.count(cards["things"]), self.value(cards["count"]))
        return self.value(cards["count"]) if cards["count"] else UNLIMITED

    def _remember_move(self, going: _Going, needed: Operand | None) -> None:
        node = going.node
        if going.card:
            self.remember("that", "card", going.card)
            if node["verb"] == "choose":
                self.remember("the_chosen", "card", going.card)
        if going.group:
            self.remember("group", "last", going.group)
            if node["pools"]:
                self.remember("group", "pool", going.group)
        if going.moved and has_no_fixed_number(node["cards"]):
            self.remember("that", "amount", going.moved)
        if going.moved and needed:
            self.remember("did", None, 0)
            with self.block() as too_few:
                self.emit(do.IF_LESS, going.moved, needed, too_few)
                self.remember("did", None, 1)

    def _events(self, node: Node, when: int) -> list[int]:
        events = (when + VERBS.index(verb) for verb in _EVENTS.get(node["verb"], ()))
        return [event for event in events if self.survey.is_heard(event)]

    def _is_a_clean_up(self, node: Node) -> bool:
        part = node["cards"]["things"]["where"]["part"]
        return (
            not self.is_a_card
            and self.survey.cards_stay
            and node["verb"] == "discard"
            and part is self.glossary.play_area
        )

    def _quickly(self, going: _Going, count: Operand, over: Label) -> bool:
        """The commonest moves take one instruction, where nothing watches them. False if there is more to do."""
        node, survey = going.node, self.survey
        things, how, verb = node["cards"]["things"], node["cards"]["how"], node["verb"]
        is_watched = chosen_place(node) or going.card or going.moved or going.group or survey.marks or survey.logs_deeds
        if (
            is_watched
            or self._events(node, WOULD)
            or not things
            or self._stays_where_it_is(node)
            or node["end"]
            or node["shuffled"]
        ):
            return False
        where, to = things["where"], node["to"]
        if verb == "play" and how == "all":
            return self._play_quickly(going, over)
        if self._events(node, DID) or things["filters"]:
            return False
        is_own = to["whose"] and to["whose"].op in ("you", "subject")
        if verb == "draw" and how == "top" and is_own:
            self.do(moves.draw_cards, self.zone(where, over), going.to, count, going.who)
        elif (
            verb == "discard" and how == "all" and not self._is_a_clean_up(node) and (where["whose"] or not to["whose"])
        ):
            to = to.but(whose=where["whose"]) if to["whose"] and to["whose"].op == "its_owner" else to
            self.do(moves.discard_zone, self.zone(where, over), self.zone(to, over), going.who)
        else:
            return False
        return True

    def _play_quickly(self, going: _Going, over: Label) -> bool:
        node, survey = going.node, self.survey
        things, to = node["cards"]["things"], node["to"]
        rows, others = survey.split(things)
        quick = rows & frozenset(survey.quick) - survey.heard.get(DID + VERBS.index("play"), frozenset())
        if (
            others
            or not quick
            or self._is_paid_for(node)
            or things["where"]["part"] in survey.ordered
            or self.tables.traced is not None
        ):
            return False
        source, target = self.zone(things["where"], over), self.zone(to, over)
        for page in self.tables.pages_of(quick):
            self.do(moves.play_quickly, source, target, page, going.who)
        return rows & survey.playable <= quick

    def _move_one(self, going: _Going, count: Operand, over: Label) -> None:
        card = self._card(going.node["cards"], over)
        self.allows(going.node, card, over)
        self._deliver(going, card)

    def _move_all(self, going: _Going, count: Operand, over: Label) -> None:
        node = going.node
        cards = self.fitting_list(node["cards"]["things"], self._rows_for(node))
        # Cards that are put on top keep their order.
        is_stacked = node["to"] and (node["to"].op == "origin" or node["to"]["ordered"]) and not node["end"]
        with self.each_listed(cards, backwards=bool(is_stacked)) as (card, following):
            if self._is_a_clean_up(node):
                self.emit(do.IF_UNEQUAL, self.run(standing.stays_in_play, card), 0, following)
            self.allows(node, card, following)
            self._deliver(going, card)
        self.do(frames.drop_list, cards)

    def _move_top(self, going: _Going, count: Operand, over: Label) -> None:
        node = going.node
        things, is_top = node["cards"]["things"], node["cards"]["how"] == "top"
        if things["filters"]:
            self._one_at_a_time(going, count, over, lambda: self._first_of(things))
        elif is_top and not self._stays_where_it_is(node):
            zone, taker = self.zone(things["where"], over), going.who if node["to"]["whose"] else THE_TABLE
            self._one_at_a_time(going, count, over, lambda: self.run(moves.next_card, zone, taker), moves.FROM_THE_TOP)
        else:
            cards = self.make_list(finding.list_end, self.zone(things["where"], over), count, int(not is_top), 1)
            with self.each_listed(cards) as (card, _):
                self._deliver(going, card)
            self.do(frames.drop_list, cards)

    _move_bottom = _move_top

    def _first_of(self, things: Node) -> Operand:
        first = self.compute(do.ADD, NONE, 0)
        with self.each(things) as (card, following):
            self.emit(do.IF_UNEQUAL, first, NONE, following)
            self.set(first, card)
        return first

    def _move_random(self, going: _Going, count: Operand, over: Label) -> None:
        def one() -> Operand:
            cards = self.candidates(going.node)
            with self.each_listed(cards) as (card, following):
                if going.group:
                    self.emit(do.IF_UNEQUAL, self.run(frames.is_listed, card, going.group), 0, following)
                self.emit(do.OPTION, card)
            self.do(frames.drop_list, cards)
            return self.compute(do.AT_RANDOM, YOU, 0)

        self._one_at_a_time(going, count, over, one)

    def _move_chosen(self, going: _Going, count: Operand, over: Label) -> None:
        node = going.node
        chooser = self.require(node["cards"]["chooser"], self.value(node["cards"]["chooser"]), over)
        move, is_optional = self.card_move(node), node["cards"]["how"] == "up_to"

        def one() -> Operand:
            self.offer_cards(node, move, chooser, going.group or NONE)
            if is_optional:
                self.do(questions.offer_thing, self.decline(node["verb"]), 0)
            taken, card = self.ask(chooser)
            if node["verb"] == "play":
                self.stuck_if_none(node, taken, over)
            self.emit(do.IF_UNEQUAL, taken, move, over)
            return card

        self._one_at_a_time(going, count, over, one)

    _move_up_to = _move_down_to = _move_chosen

    def _one_at_a_time(
        self, going: _Going, count: Operand, over: Label, find: Callable[[], Operand], flags: int = 0
    ) -> None:
        def once() -> None:
            card = find()
            self.emit(do.IF_EQUAL, card, NONE, over)
            if flags:
                self.allows(going.node, card, over)
            self._deliver(going, card, flags)

        if count == 1:
            once()
            return
        with self.counting(0, count):
            if self._events(going.node, WOULD) or self._events(going.node, DID) or going.node["verb"] == "play":
                self.emit(do.STEP)
            once()

    def _deliver(self, going: _Going, card: Operand, flags: int = 0) -> None:
        node, who, verb = going.node, going.who, going.node["verb"]
        with self.block() as cancelled:
            whose = self._whose_event(going, card)
            for event in self._events(node, WOULD):
                with self.block() as goes_on:
                    self.do(moves.announce_card, event, whose, card)
                    self.unless(self.run(moves.was_cancelled), goes_on)
                    if verb == "buy" and event != WOULD + VERBS.index(verb) and self.parts.currency:
                        meanings.lose(self, self.parts.currency, who, self.run(standing.price_of, who, card))
                    self.jump(cancelled)
            if verb in IN_PLACE:
                self._leave_in_place(going, card, cancelled)
            else:
                self._carry(going, card, flags, cancelled)
            if going.card:
                self.set(going.card, card)
            if going.moved:
                self.emit(do.ADD, going.moved, 1, to=going.moved)
            if going.group:
                self.do(frames.append, going.group, card)
            if verb == "play":
                self._resolve(node, card, who)
            for event in self._events(node, DID) if verb != "play" else ():
                self.do(moves.announce_card, event, whose, card)

    def _whose_event(self, going: _Going, card: Operand) -> Operand:
        """To lose a card happens to its owner, whoever does it."""
        node = going.node
        if node["verb"] not in ("discard", "trash", "destroy") or not (
            self._events(node, WOULD) or self._events(node, DID)
        ):
            return going.who
        owner = self.run(finding.owner_of, card)
        with self.block() as owned:
            self.emit(do.IF_UNEQUAL, owner, NONE, owned)
            self.set(owner, going.who)
        return owner

    def _leave_in_place(self, going: _Going, card: Operand, missing: Label) -> None:
        node = going.node
        if node["verb"] == "reveal":
            self.do(moves.reveal, card, going.who)
        elif node["verb"] == "look":
            self.do(
                moves.look,
                card,
                self.require(node["whom"], self.value(node["whom"]), missing) if node["whom"] else going.who,
            )
        elif node["cards"]["things"] and node["cards"]["things"]["where"]["which"] == "pool":
            self.do(frames.unlist, self.pronouns["group", "pool"], card)

    def _carry(self, going: _Going, card: Operand, flags: int, missing: Label) -> None:
        node = going.node
        flags |= moves.TO_THE_BOTTOM * bool(node["end"]) | moves.UNPAID * bool(node["free"])
        flags |= moves.UNCOUNTED * (self.is_setup and node["verb"] != "draw")
        to = self.run(finding.zone_now, card) if node["to"].op == "origin" else going.to
        if place := chosen_place(node):
            with self.having(moving=card):
                self.settled[id(place)] = self._settle(place, lambda value, fails: None)
            self.remember("that", place["kind"], self.settled[id(place)])
            to = self.zone(node["to"], missing)
        self.do(moves.carry, card, to, going.who, VERBS.index(node["verb"]) | flags)

    def _resolve(self, node: Node, card: Operand, who: Operand) -> None:
        if not node["plays"]:
            self.do(moves.resolve, card, who)
            return
        with self.counting(0, self.value(node["plays"])):
            self.emit(do.STEP)
            self.do(moves.resolve, card, who)

    def _bring_in(self, node: Node, done: Label) -> None:
        rows, counts = self.survey.split(node["things"])[0], self.tables.counts_in(node["column"])
        if node["to"]["part"] is self.parts.sources.get("gain"):
            copies = self.tables.copies(node["column"])
            self.tables.stocked |= {row for row in rows if copies[row]}
        with self.done_by(node, done) as who:
            to, shuffled = self.zone(node["to"], done), int(bool(node["shuffled"]))
            if not node["by_role"]:
                self.do(moves.bring_in, to, counts, self.tables.set_of(rows), shuffled)
            cells = [key_of(row.get(key_of(self.parts.role)) or "") for row in self.survey.table.rows]
            for number, role in enumerate(self.parts.roles if node["by_role"] else ()):
                theirs = frozenset(row for row in rows if cells[row] in ("", key_of(role)))
                with self.block() as other:
                    self.emit(do.IF_UNEQUAL, self.run(numbers.role_of, who), number, other)
                    self.do(moves.bring_in, to, counts, self.tables.set_of(theirs), shuffled)

    def _gather(self, node: Node, done: Label) -> None:
        self._settle_inside(node)
        zone = self.zone(node["zone"], done)
        self.do(moves.gather, zone, self.survey.index_of(self.parts.targets["remove"]))
        if node["shuffled"]:
            self.do(moves.shuffle, zone)

    def _pass_zones(self, node: Node, done: Label) -> None:
        self.do(moves.pass_zones, self.survey.index_of(node["part"]), node["step"], self.spare_zone)

    def _score(self, node: Node, done: Label) -> None:
        assert self.parts.points
        with self.done_by(node, done) as who:
            worth = (
                self.field(self._card(node, done), "worth")
                if node["card"]
                else self.total(node["things"], "worth", who)
            )
            meanings.gain(self, self.parts.points, who, worth)
