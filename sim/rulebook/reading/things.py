"""Work out which cards and zones a sentence speaks of, and the amounts and tests that are made of them.

A set of cards has `filters`, and a `where`: a zone, what a player owns, every player's zone of one name, what was done
this turn, or a group that an earlier step dealt with.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, Any

from ...engine.language.checker import Checker
from ...engine.language.references import AS_OBJECT, IN_EVENT, IN_TEST, INSIDE, UNCLEAR, negated
from ...engine.language.seats import LAST, LEADER
from ...engine.language.tree import SUBJECT, YOU, Misparse, Node, Refusal
from ...engine.schema.params import key_of
from ..parts import PLAYER, TABLE, ZonePart

if TYPE_CHECKING:
    from .vocabulary import RuleWords

FITTING = Node("fitting")  # the player of whom a description is being tested
MOVING = Node("moving", kind="card")
THIS = Node("this", kind="card")
_PLACES = ("in", "held", "owned", "anyones", "grouped", "done")


@dataclass(frozen=True, eq=False)
class Group:
    """The cards that a step dealt with, for "them", "the rest" and "each card discarded"."""

    verb: str
    where: Node | None
    is_one: bool = False


def cards_in(where: Node | None, *filters: Node) -> Node:
    return Node("things", kind="card", filters=filters, where=where)


def _raw_filters(node: Node) -> Iterator[Node]:
    if node.op == "narrowed":
        yield from _raw_filters(node["things"])
    if node["filter"]:
        yield node["filter"]


def require_cards(raw: Node) -> None:
    """ "2 points" are no cards, even in a game that has points cards."""
    if raw.op == "things" and raw["filter"] and raw["filter"]["counter"]:
        raise Misparse(raw.at, f'If these are cards, write "{raw["filter"]["name"]} cards".')


class Things(Checker):
    fitting = False  # whether a description of a player is being read
    aiming = False  # whether "it" is the card for which a place is being chosen
    acting = False  # whether "they" is the player who does a list of steps

    def __init__(self, vocabulary: "RuleWords", columns: Mapping[str, Any]) -> None:
        super().__init__(vocabulary, columns)
        self.glossary, self.parts, self.keys = vocabulary.glossary, vocabulary.glossary.parts, vocabulary.keys

    @property
    def owner(self) -> Node:
        """Whose a hand or a deck is, where nobody is named."""
        return FITTING if self.fitting else SUBJECT if self.subject != YOU else self.thing(YOU, INSIDE)

    def zone_of(self, part: ZonePart, whose: Node | None = None) -> Node:
        return Node("zone", kind="zone", part=part, whose=(whose or self.owner) if part.owner == PLAYER else None)

    def usual_zone(self, verb: str, at: Any, whose: Node | None = None) -> Node:
        if verb not in self.parts.sources:
            raise Refusal(at, 'Say where these cards are, as in "in your hand" or "from the market".')
        return self.zone_of(self.parts.sources[verb], whose)

    def that(self, kind: str, at: Any) -> Node:
        if kind == "card" and self.aiming:
            return MOVING
        return YOU if kind == "player" and self.acting and kind not in self.known else super().that(kind, at)

    def _whose(self, node: Node) -> Node | None:
        return self.thing(node["whose"], INSIDE) if node["whose"] else None

    def thing(self, node: Node, role: int) -> Node:
        if node["noun"] and node["noun"].at.inflected:
            raise Misparse(node["noun"].at, "It is not clear which cards these are.")
        match node.op:
            case "pronoun" if node["kind"] == "player" and self.fitting:
                return FITTING
            case "zone" | "pile":
                member = node["member"] and self.thing(node["member"], AS_OBJECT if self.chooser else INSIDE)
                if member and member.op == "each":
                    raise Refusal(node.at, f'Start with "For each {node["part"].name}".')
                part = node["part"] or self._supply(node.at)
                return self.zone_of(part, self._whose(node)).but(member=member)
            case "this":
                return THIS
            case "end":
                return Node("end", node.at, kind="card", zone=self._zone_said(node), bottom=node["bottom"])
            case "only":
                return Node("end", node.at, kind="card", zone=self._zone_said(node), only=True)
            case "best":
                things = self.placed(self.things(node["things"]), node.at, self._whose(node))
                field = self.field(node["field"], node.at)
                return Node("best", node.at, kind="card", things=things, field=field, lowest=node["lowest"])
            case "best_member":
                return node.but(things=self.things(node["things"]), field=self.field(None, node.at))
            case "player_of":
                return node.but(card=self.thing(node["card"], INSIDE))
            case "copy_of":
                like = Node("like", node.at, field=Node("field", name="name"), how="exactly", card=node["card"])
                return self.thing(Node("some", node.at, kind="card", filter=like), role)
        found = super().thing(node, role)
        if found["kind"] == "card" and found["things"] and role != IN_EVENT:
            self.placed(found["things"], node.at)
        return found

    def _zone_said(self, node: Node) -> Node:
        return self.thing(node["zone"], INSIDE) if node["zone"] else self.usual_zone("draw", node.at)

    def _supply(self, at: Any) -> ZonePart:
        supply = self.parts.sources.get("gain")
        if supply is None or supply.owner != TABLE:
            raise Refusal(at, 'Piles are in a supply. Under Parts, write "The table has a supply."')
        return supply

    def field(self, node: Node | None, at: Any) -> str:
        name = node["name"] if node else self.glossary.rank
        if name is None:
            raise Refusal(at, 'Say by which column, as in "the card with the highest cost".')
        if name in ("cost", "price") and "cost" not in self.glossary.columns:
            raise Refusal(at, 'The sheet has no column "cost".')
        return str(name)

    def placed(self, things: Node, at: Any, whose: Node | None = None) -> Node:
        """With `whose`, cards that are nowhere are in that player's hand, and "in play" is in their own area."""
        where = things["where"]
        if whose and where is None:
            return things.but(where=self._held_by(whose))
        if whose and where.op == "anyones":
            return things.but(where=self.zone_of(where["part"], whose))
        if where is None:
            raise Refusal(at, 'Say where these cards are, as in "in your hand", "you have in play" or "you own".')
        return things

    def _held_by(self, whose: Node) -> Node:
        hand = self.parts.zone("hand", owner=PLAYER)
        return self.zone_of(hand, whose) if hand else Node("owned", whose=whose)

    def in_zone(self, raw: Node, things: Node | None = None) -> Node:
        """The cards of a zone, or of a pile of the supply."""
        filters = [self.filter(raw["filter"])] if raw.op == "pile" else []
        if things and things["where"]:
            raise Misparse(raw.at, "This says twice where the cards are.")
        return cards_in(self.thing(raw, INSIDE), *filters, *(things["filters"] if things else ()))

    def things(self, node: Node) -> Node:
        head = node
        while head.op == "narrowed":
            head = head["things"]
        if head["kind"] != "card":
            return super().things(node)
        filters, where = set[Node](), None
        for raw in _raw_filters(node):
            if raw.op == "in" and any(one.op == "noun" and raw.at.start - one.at.end == 1 for one in node.walk()):
                raise Misparse(raw.at, 'This goes with "the card" before it.')
            if raw.op == "in" and raw["zone"].op == "pile":
                filters.add(self.filter(raw["zone"]["filter"]))
            if raw.op in _PLACES and where is None:
                where = self._where(raw)
            elif raw.op in _PLACES:
                raise Misparse(raw.at, "This says twice where the cards are.")
            else:
                filters.add(self.filter(raw))
        return Node("things", node.at, kind="card", filters=tuple(sorted(filters, key=self._rank)), where=where)

    def _where(self, raw: Node) -> Node:
        whose = self._whose(raw)
        match raw.op:
            case "in" if whose and not raw["zone"]["whose"] and raw["zone"]["part"]:
                return self.zone_of(raw["zone"]["part"], whose)
            case "in":
                return self.thing(raw["zone"], INSIDE)
            case "held":
                return self._held_by(whose or self.owner)
            case "anyones":
                return self.zone_of(raw["part"]) if raw["part"].owner == TABLE else Node("anyones", part=raw["part"])
            case "grouped":
                return self.group(raw.at, raw["verb"])
        return Node(raw.op, whose=whose or self.owner, verb=raw["verb"])

    def group(self, at: Any, verb: str | None = None, whole: bool = False, rest: bool = False) -> Node:
        """The pool is the last few cards that were picked out. Later steps may take some of them."""
        last, pool = self.known.get("last"), self.known.get("pool")
        if verb:
            for which, group in (("last", last), ("pool", pool)):
                if isinstance(group, Group) and group.verb == verb:
                    return Node("group", which=which, verb=verb)
            raise Refusal(at, f'No step just before this says to {verb} cards. If any will do, add "this turn".')
        if whole and isinstance(last, Group) and not last.is_one:
            return Node("group", which="last")
        is_unclear = isinstance(last, Group) and last is not pool and last.verb == "choose" and not last.is_one
        if whole or not isinstance(pool, Group) or (is_unclear and not rest):
            raise Refusal(at, "It is not clear which cards these are.")
        return Node("group", which="pool", rest=rest or None)

    def filter(self, node: Node) -> Node:
        at = node.at
        match node.op:
            case "rows":
                return node.but(counter=None)
            case op if op in _PLACES:
                return Node("in", at, where=self._where(node))
            case "not_that":
                card = self.thing(node["card"], INSIDE)
                return Node("not_this", at) if card == THIS else node.but(card=card)
            case "either_filter":
                *others, last = (self.filter(one) for one in _alternatives(node))
                return reduce(lambda rest, first: node.but(first=first, rest=rest), reversed(others), last)
            case "cell":
                bound = self.bound(node["bound"] or Node("bound", high=node["high"]))
                field = self.field(node["field"], at)
                return Node("cell", at, field=field, bound=bound, printed=field in self.glossary.columns or None)
            case "like":
                card = self.thing(node["card"], INSIDE) if node["card"] else self.that("card", at)
                shift = {name: self.amount(node[name]) for name in ("plus", "minus") if node[name]}
                return node.but(field=self.field(node["field"], at), card=card, **shift)
            case "holds":
                return self._holds(node)
            case "property" if (value := node["args"]["value"]) and value.op == "some" and value.at.word == "one":
                raise Misparse(at, "These cards are alike.")
            case "holds_alike":
                with self.where(fitting=True):
                    cards = self.in_zone(node["zone"]) if node["zone"] else cards_in(self._held_by(FITTING))
                field = node["alike"]["name"]
                if field not in self.glossary.cell_columns:
                    raise Refusal(at, "This must be a column of the sheet.")
                return Node("holds", at, things=cards, alike=field, bound=self.bound(node["bound"]))
            case "has_most" | "has_best":
                return Node("has_best", at, measure=self.measure(node), fewest=node["fewest"])
            case "member_holds":
                things = self.things(node["things"]) if node["things"] else cards_in(None)
                return node.but(things=things, bound=self.bound(node["bound"]))
            case "member_top":
                return node.but(filter=self.filter(node["filter"]))
        return super().filter(node)

    def _theirs(self, raw: Node, owns: bool, at: Any) -> Node:
        require_cards(raw)
        things = self.things(raw)
        has_a_deck = any(zone.is_deck for zone in self.glossary.seat_zones)
        if not things["where"] and not owns and has_a_deck and at.word in ("have", "with"):
            raise Refusal(at, 'These could be in the hand or anywhere. Add "in hand", or write "hold" or "own".')
        if owns and not things["where"]:
            return things.but(where=Node("owned", whose=FITTING))
        return self.placed(things, at, FITTING)

    def _holds(self, node: Node) -> Node:
        bound = self.bound(node["bound"] or Node("bound", low=node["low"]))
        with self.where(fitting=True):
            things = self._theirs(node["things"], node["owns"], node.at)
        if node["definite"] and not any(one.op == "that" for one in things.walk()):
            raise Misparse(node.at, 'It is not clear which card this is. Write "a" in place of "the".')
        return Node("holds", node.at, things=things, bound=bound)

    def measure(self, node: Node) -> Node:
        """What players are compared by, as an amount of the FITTING player's."""
        raw = node["measure"] or node
        with self.where(fitting=True):
            if raw["things"]:
                things = self._theirs(raw["things"], node.op == "order" or node.at.word == "own", node.at)
                return Node("count", node.at, things=things)
            if raw.op == "best":
                field = self.field(raw["field"], raw.at)
                card = Node(
                    "best", raw.at, kind="card", things=self.counted_cards(raw), field=field, lowest=node["fewest"]
                )
                return Node("cell_of", raw.at, field=field, card=card)
            if raw["word"]:
                return Node("quantity", node.at, word=raw["word"], whose=FITTING)
            return self.amount(raw)

    def bound(self, node: Node) -> Node:
        if node.op == "loosely" and node["exactly"]["value"] != 0:
            raise Refusal(node.at, 'Say "at least" or "exactly" before this number.')
        return super().bound(Node("bound", node.at, **node.parts) if node.op == "loosely" else node)

    def counted_cards(self, node: Node) -> Node:
        """The set that an amount is taken over."""
        if node["zone"]:
            return self.in_zone(node["zone"])
        if node["things"]:
            require_cards(node["things"])
            return self.placed(self.things(node["things"]), node.at)
        return self.all_of(node["cards"])

    def all_of(self, raw: Node) -> Node:
        """A selection that must be a whole set, with nothing to choose."""
        if raw["how"] == "one" and raw["card"].op == "each":
            raw = Node("selection", raw.at, how="all", things=raw["card"]["things"])
        if raw["how"] != "all":
            raise Misparse(raw.at, 'Name all the cards that are meant, as in "your hand".')
        if raw["grouped"]:
            return cards_in(self.group(raw.at, whole=not raw["rest"], rest=raw["rest"]))
        if raw["zone"]:
            return self.in_zone(raw["zone"])
        require_cards(raw["things"])
        things, whose = self.things(raw["things"]), self._whose(raw)
        if whose and not things["where"]:
            return things.but(where=Node("owned", whose=whose))
        return self.placed(things, raw.at, whose)

    def amount(self, node: Node) -> Node:
        at = node.at
        match node.op:
            case "column" if key_of(node["name"]) in self.keys and key_of(node["name"]) not in self.columns:
                return Node("column", at, name=key_of(node["name"]), is_key=True)
            case "column" if not self.columns:
                name = node["name"]
                raise Refusal(at, f"{{{name}}} has no number. Give it one, once, as in {{{name} = 3}}.")
            case "count" if (things := self.things(node["things"]))["kind"] == "card":
                require_cards(node["things"])
                return node.but(things=self.placed(things, at))
            case "size":
                return Node("count", at, things=self.counted_cards(node))
            case "total":
                return Node("total", at, field=self.field(node["field"], at), things=self.counted_cards(node))
            case "cell_of":
                return node.but(field=self.field(node["field"], at), card=self.thing(node["card"], INSIDE))
            case "alike":
                field = node["alike"]["name"] if node["alike"] else "name"
                if field not in self.glossary.cell_columns:
                    raise Refusal(at, "This must be a column of the sheet.")
                return Node("alike", at, how=node["how"], field=field, things=self.counted_cards(node))
            case "empty_piles":
                return node.but(zone=self.zone_of(self._supply(at)))
            case "sets_of":
                count = Node("count", at, things=self.counted_cards(node))
                return Node("divided", at, first=count, rest=Node("number", value=node["size"]))
            case "full_sets":
                return self._full_sets(node)
            case "turns_taken":
                return node.but(whose=self._whose(node) or self.owner)
            case "by_count":
                return self.by_count(node, Node("count", at, things=self.counted_cards(node)))
        return super().amount(node)

    def _full_sets(self, node: Node) -> Node:
        counts = []
        for head in _listed(node["parts"], "set_parts"):
            raw = Node("narrowed", node.at, things=head, filter=node["where"]) if node["where"] else head
            counts.append(Node("count", node.at, things=self.placed(self.things(raw), node.at)))
        return reduce(lambda first, rest: Node("lesser", node.at, first=first, rest=rest), counts)

    def by_count(self, node: Node, count: Node) -> Node:
        steps, counts = (tuple(map(self.amount, _listed(node[name], "series"))) for name in ("steps", "counts"))
        if len(steps) != len(counts):
            raise Refusal(node.at, f"This gives {len(steps)} amounts, but for {len(counts)} numbers of cards.")
        return Node("by_count", node.at, steps=steps, counts=counts, count=count)

    def test(self, node: Node) -> Node:
        at = node.at
        bound = node["bound"] or Node("bound", low=node["low"])
        match node.op:
            case "zone_holds" if (whose := node["zone"]["whose"]) and whose.op in ("some", "any", "each", "no", "bare"):
                # "A player's hand is empty" is said of a player.
                there = Node("in", at, zone=node["zone"].but(whose=None))
                things = Node("narrowed", at, things=node["things"] or Node("things", at, kind="card"), filter=there)
                return self.test(Node("fits", at, thing=whose, filter=Node("holds", at, things=things, bound=bound)))
            case "zone_holds":
                things = self.in_zone(node["zone"], node["things"] and self.things(node["things"]))
                return Node("compare", at, amount=Node("count", at, things=things), bound=self.bound(bound))
            case "piles_empty" | "rounds_played":
                amount = Node("empty_piles" if node.op == "piles_empty" else "round_number", at)
                return Node("compare", at, amount=self.amount(amount), bound=self.bound(bound))
            case "there_are":
                amount = self.amount(Node("count", at, things=node["things"]))
                return Node("compare", at, amount=amount, bound=self.bound(bound))
            case "same_player":
                if node["whom"]["word"] in (LEADER, LAST):
                    raise Misparse(at, "This is about who is ahead.")
                thing, whom = self.thing(node["thing"], IN_TEST), self.thing(node["whom"], IN_TEST)
                same = Node("fits", at, thing=thing, filter=Node("same", at, whom=whom))
                self.mention([] if thing.op in ("some", "each") else [thing], same)
                return negated(same) if node["negated"] else same
            case "fits" if node["filter"].op == "member_holds" and node["thing"].op not in (
                "some",
                "any",
                "each",
                "no",
            ):
                raise Misparse(at, "This is said of a zone.")
            case "title_held":
                held = node.but(negated=None)
                return negated(held) if node["negated"] else held
        test = super().test(node)
        holds = test["filter"] if test.op == "fits" and test["thing"] == YOU and test["filter"].op == "holds" else None
        if holds and (where := holds["things"]["where"])["whose"] == YOU:  # "in hand" and "in your hand" are one
            return test.but(filter=holds.but(things=holds["things"].but(where=where.but(whose=FITTING))))
        return test

    def forget_groups(self) -> None:
        """Their lists are gone after a loop, and by the time that a trigger is set off."""
        for name in {"last", "pool"} & self.known.keys():
            self.known[name] = UNCLEAR


def _alternatives(node: Node) -> list[Node]:
    return [one for part in node.children() for one in _alternatives(part)] if node.op == "either_filter" else [node]


def _listed(node: Node, joiner: str) -> list[Node]:
    return [node["first"], *_listed(node["rest"], joiner)] if node.op == joiner else [node]
