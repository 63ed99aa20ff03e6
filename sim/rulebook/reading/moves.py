"""Check the steps that move cards: which cards, from where, to where, and who chooses them."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...engine.language.clauses import in_order
from ...engine.language.english import ONE, ZERO
from ...engine.language.references import AS_OBJECT, AS_SUBJECT, INSIDE, UNCLEAR
from ...engine.language.tree import SUBJECT, YOU, Misparse, Node, Refusal
from ...engine.language.wording import is_one
from ...engine.schema.params import key_of
from ..parts import PLAYER, TABLE
from .lexicon import SHUFFLE, singular
from .things import Group, Things, cards_in, require_cards

IN_PLACE = ("look", "reveal", "choose")  # these leave cards where they are
ORIGIN = Node("origin")  # as a target: the zone that the card is in
ITS_OWNER = Node("its_owner")
_ANY = Node("things", kind="card")
_TO_A_PILE = ("discard", "trash", "destroy")


def is_single(cards: Node) -> bool:
    return bool(cards["how"] == "one" or (is_one(cards["count"]) and cards["how"] != "down_to"))


def has_no_fixed_number(cards: Node) -> bool:
    """Whether "that many" then means how many there were."""
    return bool(cards["how"] in ("all", "up_to", "down_to") or (cards["count"] and cards["count"].op == "up_to"))


_PAID_WITH = {"buy": "buy", "play": "action"}  # by verb, the counter that usually limits it in a turn


def _cards_from(zone: Node | None, count: Node, at: object) -> Node:
    things = Node("narrowed", at, things=_ANY, filter=Node("in", at, zone=zone)) if zone else _ANY
    return Node("selection", at, how="chosen", count=count, things=things)


def _ends_on_a_zone(cards: Node) -> bool:
    last = cards["things"] and cards["things"]["filter"]
    return bool(last and last.op == "in" and last.at.word == "on")


class Moves(Things):
    last_zone: Node | None = None  # for "shuffle it"

    @contextmanager
    def _doing(self) -> Iterator[Node]:
        with self.where(subject=YOU, chooser=None):
            who = self.thing(self.actor, AS_SUBJECT)
        with self.where(subject=who, chooser=YOU if who == YOU else SUBJECT):
            yield who

    def _draws(self, node: Node) -> Node:
        cards = _cards_from(None, node["count"], node.at)
        return self._move(Node("move", node.at, **node.but(count=None).parts, verb="draw", cards=cards))

    def _move(self, node: Node) -> Node:
        raw = node["cards"]
        if raw and raw.op == "several":
            steps = in_order([self._move(node.but(cards=raw[part])) for part in ("first", "rest")])
            self.forget_groups()
            self.known["card"] = UNCLEAR
            return steps
        with self._doing() as who:
            step = self._filling(node) if node["fill"] else self._moving(node)
        step = step.but(who=who)
        self._require_a_price(step)
        self.mention([], step)
        return self._remembered(step)

    def _moving(self, node: Node) -> Node:
        verb, whom = node["verb"], node["whom"] and self.thing(node["whom"], AS_OBJECT)
        if whom and whom.op == "each":
            raise Refusal(node["whom"].at, 'Start with "For each opponent", and name one player here.')
        cards = self._scaled_cards(node, self._selection(node, node["cards"]))
        to, end = (None, None) if verb in IN_PLACE else self._target(node, cards, whom)
        if verb == "draw" and to and to["part"] and to["part"].owner == TABLE:
            verb = "put"
        if node["ordered"] and cards["how"] == "all":
            cards = cards.but(how="chosen", count=Node("count", things=cards["things"]), chooser=self.chooser)
        if to and to["member"] and to["member"].op == "chosen" and not is_single(cards):
            raise Refusal(node.at, 'Choose the place in a sentence before, and say here "that ...".')
        flags = {name: node[name] for name in ("shuffled", "free", "plays")}
        whom = whom if verb == "look" else None
        return Node("move", node.at, verb=verb, cards=cards, to=to, end=end, whom=whom, **flags)

    def _filling(self, node: Node) -> Node:
        """ "Refill the market to 5 cards" draws what it lacks."""
        if "draw" not in self.parts.targets and not node["zone"]:
            raise Refusal(node.at, "Players have no hand to draw to.")
        to = self.thing(node["zone"], INSIDE) if node["zone"] else self.zone_of(self.parts.targets["draw"])
        decks = [zone for zone in self.parts.zones if zone.is_deck and zone.owner == to["part"].owner]
        if node["source"] or len(decks) != 1:
            source = self.thing(node["source"], INSIDE) if node["source"] else self.usual_zone("draw", node.at)
        else:
            source = self.zone_of(decks[0], to["whose"])
        if to["member"] and to["member"].op == "chosen":
            raise Refusal(node.at, 'Choose the place in a sentence before, and say here "that ...".')
        cards = Node("selection", how="top", things=cards_in(source), fill=self.amount(node["fill"]))
        self.last_zone = to
        return Node("move", node.at, verb="put" if to["part"].owner == TABLE else "draw", cards=cards, to=to)

    def _scaled_cards(self, node: Node, cards: Node) -> Node:
        """Work "for each" and "(max 5)" into the number of cards."""
        if not (node["times"] or node["most"] or node["least"]):
            return cards
        count = cards["count"]
        if count is None or cards["how"] == "down_to":
            raise Refusal(node.at, "It is not clear what number this changes.")
        if node["times"]:
            times = self.amount(node["times"])
            count = times if count == ONE else Node("times", node.at, first=count, rest=times)
        for name, op in (("most", "lesser"), ("least", "greater")):
            count = Node(op, node.at, first=count, rest=self.amount(node[name])) if node[name] else count
        return cards.but(count=count)

    def _qualified(self, node: Node, **changes: Node | None) -> Node:
        if node.op in ("move", "draws") and not any(node[name] for name, part in changes.items() if part):
            return node.but(**{name: part for name, part in changes.items() if part})
        return super()._qualified(node, **changes)

    def _as_a_selection(self, card: Node) -> Node:
        """One card of the grammar may be a choice, or all of a set."""
        at = card.at
        if card.op == "end":
            return Node("selection", at, how="bottom" if card["bottom"] else "top", count=ONE, zone=card["zone"])
        if card.op == "copy_of":
            like = Node("like", at, field=Node("field", name="name"), how="exactly", card=card["card"])
            card = Node("some", at, filter=like)
        how = {"some": "chosen", "any": "chosen", "chosen": "chosen", "random": "random", "each": "all"}.get(card.op)
        if how is None:
            return Node("selection", at, how="one", card=card)
        if card["filter"] and card["filter"].op == "not_this":
            raise Misparse(at, "This is one more card.")
        things = Node("narrowed", at, things=_ANY, filter=card["filter"]) if card["filter"] else card["things"]
        return Node("selection", at, how=how, count=None if how == "all" else ONE, things=things, by=card["chooser"])

    def _selection(self, move: Node, raw: Node) -> Node:
        if raw["how"] == "one":
            raw = self._as_a_selection(raw["card"])
        how, at = raw["how"], raw.at
        if move["verb"] == "play" and _ends_on_a_zone(raw) and not move["to"]:
            raise Misparse(at, "This says where the card goes.")
        if move["shuffled"] and how == "all" and raw["things"] == _ANY and not raw["whose"]:
            raise Misparse(at, "These are all the cards of the game.")
        if move["verb"] == "choose" and how == "all":
            raise Misparse(at, "Say how many cards are chosen.")
        if how == "one":
            return raw.but(card=self._one_card(move, raw["card"]))
        if raw["things"] and move["verb"] in ("gain", "take", "give", "put", "choose"):
            require_cards(raw["things"])
        if raw["definite"] and not any(one.op == "things" and one.at.inflected for one in raw["things"].walk()):
            raise Misparse(at, 'It is not clear which card this is. Write "a" in place of "the", or "that card".')
        if (raw["more"] or raw["extra"]) and (counter := self.parts.counter(_PAID_WITH.get(move["verb"], ""))):
            one, verb = singular(counter.name), move["verb"].capitalize()
            advice = f'"+1 {one}" for later in the turn, or "{verb} a card" for now'
            raise Refusal(at, f"This may be now, or may give more {counter.name}. Write {advice}.")
        if move["verb"] == "draw" and how == "up_to" and raw["count"] and move.at.word == "draw":
            advice = '"Draw until you have 5 cards", or "Take up to 5 cards from the deck" to let the player choose'
            raise Refusal(at, f"Rulebooks mean two things by this. Write {advice}.")
        things, count = self._source(move, raw), raw["count"] and self.amount(raw["count"])
        chooser = (
            self._chooser(Node("chosen", at, chooser=raw["by"])) if how in ("chosen", "up_to", "down_to") else None
        )
        if chooser and move.at.word != "search" and not things["filters"] and not self._sees(chooser, things["where"]):
            if how == "down_to" or count is None:
                raise Refusal(at, "These cards cannot be seen, and so cannot be chosen. Say how many, at random.")
            count = Node("up_to", at, most=count, chooser=chooser) if how == "up_to" else count
            how, chooser = "top" if things["where"]["part"].is_deck else "random", None
        if move["verb"] == "draw" and things["filters"] and not self._sees(self.owner, things["where"]):
            raise Refusal(at, 'A draw takes the top card, whatever it is. Write "Search your deck for ...".')
        return Node("selection", at, how=how, count=count, things=things, chooser=chooser)

    def _one_card(self, move: Node, raw: Node) -> Node:
        if raw.op == "best" and not raw["whose"] and not self.things(raw["things"])["where"]:
            zone = Node("zone", raw.at, kind="zone", part=self.usual_zone(move["verb"], raw.at)["part"])
            raw = raw.but(things=Node("narrowed", raw.at, things=raw["things"], filter=Node("in", raw.at, zone=zone)))
        return self.thing(raw, INSIDE)

    def _sees(self, player: Node, where: Node) -> bool:
        if where.op != "zone" or where["part"].seen_by == "all":
            return True
        is_theirs = (self.subject if where["whose"] == SUBJECT else where["whose"]) == (
            self.subject if player == SUBJECT else player
        )
        return bool(where["part"].seen_by == ("owner" if is_theirs else "others"))

    def _source(self, move: Node, raw: Node) -> Node:
        """The set that a selection is made from."""
        verb, at = move["verb"], raw.at
        things = self.things(raw["things"]) if raw["things"] else cards_in(None)
        if raw["grouped"]:
            whole = raw["how"] == "all" and not raw["rest"]
            return things.but(where=self.group(at, whole=whole, rest=raw["rest"]))
        if raw["but_the_top"]:
            top = self.thing(Node("end", at, kind="card", zone=raw["zone"]), INSIDE)
            things = cards_in(None, Node("not_that", at, card=top))
        if zone := raw["zone"] or move["zone"]:
            return self.in_zone(zone, things)
        whose = (raw["whose"] or move["victim"]) and self.thing(raw["whose"] or move["victim"], INSIDE)
        if things["where"]:
            if move["victim"]:
                raise Misparse(at, "This says twice where the cards are.")
            return self.placed(things, at, whose)
        if move["victim"]:
            return self.placed(things, at, whose)
        is_dealt = raw["how"] in ("top", "bottom") or move["dealt"]
        pool = self.known.get("pool")
        is_shown = isinstance(pool, Group) and pool.verb in IN_PLACE and not is_dealt and not whose
        if is_shown and verb not in ("draw", "gain", "buy") and (verb in ("choose", "take") or not raw["things"]):
            return things.but(where=self.group(at))
        usual = self.usual_zone("draw" if is_dealt else verb, at, whose)
        if whose and usual["part"].owner == TABLE:
            raise Refusal(at, 'Say where these cards are, as in "in your hand".')
        if is_shown and isinstance(pool, Group) and usual["part"].seen_by == "owner" and pool.where != usual:
            raise Refusal(at, 'This could be one of the cards before, or not. Add "of them" or "from your hand".')
        return things.but(where=usual)

    def _target(self, move: Node, cards: Node, whom: Node | None) -> tuple[Node, str | None]:
        verb, place = move["verb"], move["to"]
        end = "bottom" if place and place["end"] == "bottom" else None
        if place and place["zone"]:
            with self.where(
                aiming=bool(place["zone"]["member"]) and place["zone"]["member"].op in ("some", "any", "chosen")
            ):
                to = self.thing(place["zone"], INSIDE)
        elif place:
            last = self.known.get("pool" if cards["things"] else "last")
            was_left = isinstance(last, Group) and last.verb in IN_PLACE and last.where and last.where["part"]
            is_of_them = not cards["things"] or cards["things"]["where"].op == "group"
            is_back = was_left and isinstance(last, Group) and last.where and last.where["part"].is_deck and is_of_them
            to = ORIGIN if is_back else self.usual_zone("draw", move.at)
        elif verb in self.parts.targets:
            to = self.zone_of(self.parts.targets[verb], ITS_OWNER if verb in _TO_A_PILE else whom)
        else:
            raise Refusal(move.at, f'The parts do not say where cards go when you {verb} them. Add "to ...".')
        self.last_zone = to if to["whose"] != ITS_OWNER else None
        return to.but(ordered=True) if place and place["end"] and to != ORIGIN else to, end

    def _require_a_price(self, step: Node) -> None:
        is_paid_for = step["verb"] == "buy" or (step["verb"] == "play" and self.parts.pays_to_play)
        if is_paid_for and not step["free"]:
            self.field(Node("field", name="cost"), step.at)
            if self.parts.currency is None:
                raise Refusal(step.at, 'Say under Parts what pays for cards, as in "Costs are paid in gold."')

    def _remembered(self, step: Node) -> Node:
        cards = step["cards"]
        where = cards["things"]["where"] if cards["things"] else None
        single = is_single(cards)
        group = self.known["last"] = Group(step["verb"], where, single)
        if single:
            self.known["card"] = object()
            self.chosen |= {"card"} if step["verb"] == "choose" else set()
        elif "card" in self.known and step["verb"] != "draw":
            self.known["card"] = UNCLEAR
        if has_no_fixed_number(cards):
            self.known["amount"] = object()
        if single or (where and where.op == "group"):
            return step
        self.known["pool"] = group
        return step.but(pools=True)

    def _deal(self, node: Node) -> Node:
        """A card at a time, so that a deck that runs short is shared fairly."""
        raw = node["cards"]
        raw = self._as_a_selection(raw["card"]) if raw["how"] == "one" else raw
        if raw.op == "several" or raw["how"] not in ("chosen", "top", "all"):
            raise Refusal(raw.at, 'Say how many cards are dealt, as in "Deal 5 cards to each player".')
        if not raw["things"] and not raw["zone"] and self.parts.damage:
            raise Misparse(raw.at, "This is damage.")
        with self.where(subject=YOU, chooser=None):
            things = self._source(Node("move", node.at, verb="draw"), raw)
            count = raw["count"] and self.amount(raw["count"])
        if things["filters"] or things["where"].op != "zone" or things["where"]["part"].owner != TABLE:
            raise Refusal(raw.at, "Cards are dealt from the top of one of the table's zones.")
        one = Node("selection", node.at, how="top", count=ONE, zone=things["where"])
        step = self._by(
            Node("by", node.at, subject=node["subject"], predicate=Node("move", node.at, verb="draw", cards=one))
        )
        self.known["card"] = self.known["last"] = UNCLEAR
        if count is None:
            left = Node("compare", amount=Node("count", things=things), bound=Node("bound", above=ZERO))
            return Node("while", node.at, test=left, body=step)
        return step if is_one(count) else Node("repeat", node.at, times=count, body=step)

    def _bring_in(self, node: Node) -> Node:
        with self._doing() as who:
            to = self.thing(node["to"]["zone"], INSIDE) if node["to"]["zone"] else self.usual_zone("draw", node.at)
            things = self.things(node["things"]) if node["things"] else cards_in(None)
        column = node["field"]["name"] if node["field"] else "count"
        if things["where"] or column not in self.glossary.columns:
            raise Misparse(node.at, "New cards come from the box, as many as a column of the sheet says.")
        if node["by_role"] and key_of(self.parts.role) not in self.glossary.traits:
            raise Refusal(node.at, f'The sheet needs a column "{self.parts.role}" that says whose each card is.')
        self.last_zone = to
        shuffled = node.at.word == "shuffle" or None
        return Node(
            "bring_in",
            node.at,
            who=who,
            things=things,
            column=column,
            to=to,
            shuffled=shuffled,
            by_role=node["by_role"],
        )

    def _gather(self, node: Node) -> Node:
        with self._doing():
            self.last_zone = self.thing(node["zone"], INSIDE)
        return node.but(zone=self.last_zone)

    def _shuffle_it(self, node: Node) -> Node:
        zone = self.last_zone
        if zone is None or zone == ORIGIN or any(one.op in ("chosen", "random") for one in zone.walk()):
            raise Refusal(node.at, 'It is not clear what is shuffled. Name it, as in "shuffle your deck".')
        with self._doing() as who:
            if zone["whose"] == SUBJECT and who == YOU:
                raise Refusal(node.at, "It is not clear whose this is. Name it.")
            return Node("verb", node.at, word=SHUFFLE, who=who, args=Node("args", zone=zone))

    def _pass_zones(self, node: Node) -> Node:
        return node

    def _score(self, node: Node) -> Node:
        if self.parts.points is None or self.parts.points.owner != PLAYER:
            raise Refusal(node.at, "Players have no points.")
        raw = node["cards"]
        with self._doing() as who:
            if raw["how"] == "one" and raw["card"].op != "each":
                return Node("score", node.at, who=who, card=self.thing(raw["card"], INSIDE))
            return Node("score", node.at, who=who, things=self.all_of(raw))
