"""Work out what each player, thing, amount and test in a sentence stands for, and make its defaults explicit."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ..schema.errors import did_you_mean
from ..schema.params import key_of
from .machine import FIRST_DETAIL
from .machine import YOU as WHO
from .seats import OTHER, THE_OPPONENT
from .tokens import MAX_NUMBER
from .tree import SUBJECT, YOU, Misparse, Node, Refusal
from .words import Unit

if TYPE_CHECKING:
    from .vocabulary import Vocabulary

# Where a player or thing stands: as a verb's subject or in another of its slots; in a test or a description, where
# "a" means "there is one"; in an event, where it is a pattern; or inside a name or an amount.
AS_SUBJECT, AS_OBJECT, IN_TEST, IN_EVENT, INSIDE = range(5)
UNCLEAR = object()  # what a pronoun refers to when it could be several things
NO_ARGS = Node("args")
IS_OTHER = Node("property", word=OTHER, args=NO_ARGS)
OPPONENT = Node("named", word=THE_OPPONENT, args=NO_ARGS, kind="player")
_PLAIN = ("you", "subject", "that", "name")


def leaves_a_pronoun(node: Node) -> bool:
    """Whether "that player" or "that space" means this afterwards."""
    return node["kind"] is not None and node.op not in _PLAIN


def event_bindings(event: Node) -> dict[str, tuple[int | None, bool]]:
    """For each kind of pronoun: the word of the event's frame that it means, if just one, and if that was named."""
    places = [("player", WHO, event["who"])] if event["who"] else []
    for index, (name, kind) in enumerate(event["word"].details.items()):
        places.append((kind, FIRST_DETAIL + index, event["args"][name]))
    found = {}
    for kind in dict.fromkeys(kind for kind, _, _ in places):
        mine = [(place, pattern) for one, place, pattern in places if one == kind and pattern != YOU]
        named = [place for place, pattern in mine if pattern]
        if candidates := named or [place for place, _ in mine]:
            found[kind] = (candidates[0] if len(candidates) == 1 else None, bool(named))
    return found


class References:
    def __init__(self, vocabulary: "Vocabulary", columns: Mapping[str, Any]) -> None:
        self.vocabulary, self.columns = vocabulary, columns
        self.known: dict[str, object] = {}  # for each kind, a token of what "that ..." would mean
        self.chosen: set[str] = set()
        self.subject = YOU  # of the verb being read
        self.chooser: Node | None = None  # who makes its choices; in a test or an event there are none
        self.speaker: Node = YOU  # whom "you" stands for: somebody else, when they do what a designer's word says
        self.hiding: object = None  # the token of a sentence's subject, if another player was named before it
        self.reminded: set[Any] = set()  # where each reminder that has been checked was written
        self.last_step = ""  # "verb" or "may", if "if you do" can ask about it
        self.taking = False  # whether "all their coins" are another's than the subject's
        self.last_verb = Node("verb")
        self.drawn: dict[str, object] = {}  # for each kind, the token of the last that was picked at random

    @contextmanager
    def where(self, **changes: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in changes}
        vars(self).update(changes)
        yield
        vars(self).update(before)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """For a test that may never be made: no pronoun can rely on what it names."""
        before = dict(self.known)
        yield
        for kind, token in self.known.items():
            if token is not before.get(kind) and token is not OPPONENT:
                self.known[kind] = UNCLEAR

    def that(self, kind: str, at: Any) -> Node:
        what = "a number" if kind == "amount" else f"a {kind}"
        if kind == "player" and self.vocabulary.two_players and self.known.get(kind, OPPONENT) is OPPONENT:
            return OPPONENT
        if kind not in self.known:
            raise Refusal(at, f"Nothing before this names {what} for it to refer to.")
        if self.known[kind] is UNCLEAR:
            raise Refusal(at, f"This could refer to more than one {what[2:]}. Say which.")
        return Node("that", at, kind=kind)

    def check_person(self, own: Node | None) -> None:
        """In "discard their hand" and "the leader discards your hand", it is not the subject's hand."""
        is_yours = self.subject == YOU
        if own and (is_yours if own["third"] else not is_yours and self.speaker == YOU):
            message = 'This can only mean the player who acts. Make them the subject, as in "They discard a card".'
            raise Refusal(own.at, message)

    def thing(self, node: Node, role: int) -> Node:
        kind, at = node["kind"], node.at
        match node.op:
            case "own":
                return YOU if self.subject == YOU else SUBJECT
            case "you":
                return YOU if self.speaker == YOU else self.thing(self.speaker, role)
            case "pinned":
                if self.known.get("player") is not node["token"]:
                    raise Refusal(at, "Another player is named in between. Split this into sentences.")
                return Node("that", at, kind="player")
            case "pronoun" if kind == "player" and self.subject != YOU and role != AS_OBJECT:
                return SUBJECT
            case "pronoun" | "that":
                if self.hiding is self.known.get(kind, False) and (node.op == "that" or role == AS_OBJECT):
                    raise Refusal(at, 'This could refer to more than one player. Say which, as in "the chosen player".')
                return self.that(kind, at)
            case "the_chosen":
                if kind == "player" and self.vocabulary.two_players and kind not in self.chosen:
                    return OPPONENT
                if kind not in self.chosen:
                    raise Refusal(at, f"No {kind} has been chosen before this.")
                return node
            case "name":
                return node
            case "names":
                return self.described(Node("some", at, kind=kind, filter=Node("among", at, names=node)), role)
            case "named" if node["word"].by_chance and kind in self.drawn:
                if self.known.get(kind) is not self.drawn[kind]:
                    raise Refusal(at, f"This could refer to more than one {kind}. Say which.")
                return self.that(kind, at)
            case "named":
                return node.but(args=self.arguments(node, INSIDE))
            case "ordered":
                self.check_person(node["own"])
                things = self.things(node["things"])
                if any(one["word"] in node["word"].excludes for one in things["filters"]):
                    raise Misparse(at, "This looks both ways at once.")
                return node.but(things=things, own=None)
        return self.described(node, role)

    def described(self, node: Node, role: int) -> Node:
        kind, at, op = node["kind"], node.at, node.op
        raw = node["things"] or Node("things", at, kind=kind)
        if node["other"] and not node["yours"]:
            self._other_than_you(node)
        for narrowing in (IS_OTHER if node["other"] else None, node["filter"]):
            raw = Node("narrowed", at, things=raw, filter=narrowing) if narrowing else raw
        things = self.things(raw)
        if node["with_you"] and any(one in (YOU, IS_OTHER) for one in things.walk()):
            raise Refusal(at, 'These players are not you. Write "You and ...".')
        if self.vocabulary.two_players and things["filters"] == (IS_OTHER,) and op != "no":
            if self.subject == YOU or node["yours"]:
                return OPPONENT
        elif node["yours"] and self.subject != YOU:
            raise Refusal(at, "It is not clear which opponent this is.")
        if op == "bare":
            head = next(one for one in raw.walk() if one.op in ("things", "opponents"))
            op = "each" if head.at.inflected else "some"
        if op == "any":
            op = "each" if role == AS_SUBJECT else "some"
            if role == AS_SUBJECT and set(things["filters"]) <= {IS_OTHER}:
                raise Refusal(at, 'This could mean one or all. Write "a player of your choice" or "each player".')
        if op == "no":
            raise Refusal(at, 'This can stand only at the start of a condition, or before "may".')
        if role == IN_EVENT and op == "each":
            op = "some"
        if role in (IN_TEST, IN_EVENT) and op in ("some", "each"):
            return Node(op, at, kind=kind, things=things)
        if op == "each" and role != INSIDE:
            return Node(op, at, kind=kind, things=things)
        if op == "each" or self.chooser is None:
            raise Refusal(at, f"It is not clear which {kind} this is. Choose one in a sentence before.")
        if op == "random":
            return Node(op, at, kind=kind, things=things)
        return Node("chosen", at, kind=kind, things=things, chooser=self._chooser(node))

    def _chooser(self, node: Node) -> Node:
        usual = self.chooser
        if usual is None:
            raise Refusal(node.at, "There is no choice to be made here.")
        with self.where(chooser=None):
            return self.thing(node["chooser"], INSIDE) if node["chooser"] else usual

    def things(self, node: Node) -> Node:
        if node.op != "narrowed":
            kind = node["kind"] or "player"
            if node["relative"]:
                self._other_than_you(node)
            filters = [IS_OTHER] if node.op == "opponents" else [node["filter"]] if node["filter"] else []
            return Node("things", node.at, kind=kind, filters=tuple(map(self.filter, filters)))
        inner = self.things(node["things"])
        # In an order of their own, so that the read-back gives the same.
        return inner.but(filters=tuple(sorted({*inner["filters"], self.filter(node["filter"])}, key=self._rank)))

    def _other_than_you(self, node: Node) -> None:
        """After "the leader goes back", "all other players" may well include you."""
        if self.subject == YOU and "player" in self.known and not self.vocabulary.two_players:
            raise Refusal(node.at, 'This could mean other than you, or other than the player before. Write "opponent".')

    def _rank(self, node: Node) -> tuple[int, str]:
        return int(node != IS_OTHER), self.vocabulary.wording.filter(node)

    def filter(self, node: Node) -> Node:
        match node.op:
            case "property":
                return node.but(args=self.arguments(node, IN_TEST))
            case "lacking":
                inner = self.filter(node["filter"])
                return inner["filter"] if inner.op == "lacking" else node.but(filter=inner)
            case "among":
                names = [one for one in node["names"].walk() if one.op == "name"]
                return Node(
                    "among", node.at, of=names[0]["kind"], values=tuple(sorted({one["value"] for one in names}))
                )
            case "has":
                bound = node["bound"] or Node("bound", low=node["low"], high=node["high"])
                return Node("has", node.at, word=node["word"], bound=self.bound(bound))
            case "has_than":
                side = "above" if node["above"] else "below"
                return node.but(**{side: self.thing(node[side], IN_TEST)})
        return node

    def arguments(self, node: Node, role: int) -> Node:
        """A word's slots but {who}, with the defaults of those that its read-back has."""
        word, found = node["word"], {}
        taken = self.vocabulary.parameters(word)
        if self.speaker != YOU and ("you" in taken or ("who" in taken and self.subject == YOU)):
            raise Refusal(node.at, "Only the card's own player can do what this word says.")
        for name, kind in self.vocabulary.slots(word).items():
            value = node["args"][name]
            if value is None and isinstance(taken.get(name), int) and name in self.vocabulary.spoken(word):
                value = Node("number", node.at, value=taken[name])
            if value is None or (name == "who" and node.op in ("verb", "modifier", "forbid", "event")):
                continue
            if self.vocabulary.is_amount(kind):
                found[name] = self.amount(value)
                unit = self.vocabulary.units.get(kind)
                if value.op == "number" and value["value"] < 0 and not (isinstance(unit, Unit) and unit.signed):
                    raise Refusal(value.at, "This number cannot be below 0.")
            else:
                found[name] = self.thing(value, INSIDE if kind == "whose" and role == AS_OBJECT else role)
        return Node("args", **found)

    def amount(self, node: Node) -> Node:
        match node.op:
            case "number" | "die":
                if abs(node["value"] or node["sides"] or 0) > MAX_NUMBER:
                    raise Refusal(node.at, f"No number can be above {MAX_NUMBER:,}.")
                if node.op == "die" and (self.chooser is None or node["sides"] < 1):
                    raise Refusal(node.at, "Roll a die of 1 side or more, in a sentence before this.")
                return node
            case "column":
                return self._column(node)
            case "that_many":
                self.that("amount", node.at)
                return node
            case "rolled":
                if self.known.get("amount") is not node["token"]:
                    raise Refusal(node.at, "Another number is settled before this die is used. Give a plain number.")
                return Node("that_many", node.at)
            case "amount":
                return node.but(args=self.arguments(node, INSIDE))
            case "quantity" if not node["word"].shared:
                owner = self.thing(node["whose"], INSIDE) if node["whose"] else YOU if self.subject == YOU else SUBJECT
                if node["stock"] and (owner in (SUBJECT, self.subject)) == self.taking:
                    raise Refusal(
                        node.at, 'It is not clear whose these are. Say who loses them, or "take ... from" whom.'
                    )
                return node.but(whose=owner, stock=None)
            case "count":
                return node.but(things=self.things(node["things"]))
            case "up_to":
                return node.but(most=self.amount(node["most"]), chooser=self._chooser(node))
        return node.but(**{name: self.amount(part) for name, part in node.parts.items() if isinstance(part, Node)})

    def _column(self, node: Node) -> Node:
        columns = {key_of(name): value for name, value in self.columns.items()}
        name = key_of(node["name"])
        if name not in columns:
            raise Refusal(node.at, f'There is no column "{node["name"]}".{did_you_mean(name, columns)}')
        if not isinstance(columns[name], int) or not 0 <= columns[name] <= MAX_NUMBER:
            raise Refusal(
                node.at, f'The column "{name}" must hold a whole number from 0 to {MAX_NUMBER:,} in this row.'
            )
        return Node("column", node.at, name=name, value=int(columns[name]))

    def bound(self, node: Node) -> Node:
        if node.op == "bounds":
            before = self.bound(node["first"])
            values = (*(before["values"] or [before["exactly"]]), self.amount(node["exactly"]))
            return Node("bound", node.at, values=values)
        return self.amount(node)

    def condition(self, node: Node) -> Node:
        with self.where(subject=YOU, chooser=None):
            return self.test(node)

    def test(self, node: Node) -> Node:
        at = node.at
        if node["follows"]:
            if (
                self.last_step != "verb"
                or self.last_verb["word"] not in node["follows"]
                or self.last_verb["who"] != YOU
            ):
                raise Misparse(at, "It is not clear what this asks about. It must follow a single action.")
            node = node.but(follows=None)
        match node.op:
            case "both" | "either":
                first = self.test(node["first"])
                with self.aside():
                    return node.but(first=first, rest=self.test(node["rest"]))
            case "not":
                return negated(self.test(node["test"]))
            case "did":
                if not self.last_step or (node["unable"] and self.last_step == "may"):
                    raise Refusal(at, "It is not clear what this asks about. It must follow a single action.")
                if self.last_step == "verb" and _never_fails(self.last_verb, bool(node["unable"])):
                    raise Refusal(at, 'The action before does what it can, and never fails. Test first, with "If ...".')
                return negated(Node("did", at)) if node["negated"] else Node("did", at)
            case "compare":
                return node.but(amount=self.amount(node["amount"]), bound=self.bound(node["bound"]))
            case "there_are":
                count = Node("count", at, things=self.things(node["things"]))
                return Node("compare", at, amount=count, bound=self.bound(node["bound"]))
            case "came_up":
                return self.test(
                    Node(
                        "fits",
                        at,
                        thing=Node("pronoun", at, **node["thing"].parts),
                        filter=Node("among", at, names=node["names"]),
                    )
                )
            case "fits" if node["thing"].op == "no":
                return negated(self.test(node.but(thing=Node("some", at, **node["thing"].parts))))
            case "fits":
                thing = self.thing(node["thing"], IN_TEST)
                fits = node.but(thing=thing, filter=self.filter(node["filter"]))
                self.mention([] if thing.op in ("some", "each") else [thing], fits)
                return fits
        test = node.but(args=self.arguments(node, IN_TEST))
        self.mention([], test)
        return test

    def mention(self, direct: list[Node], whole: Node) -> None:
        """After a verb or test, each pronoun means the one new thing of its kind that was named, if there was one."""
        everything = [
            node for node in whole.walk() if node["kind"] and node.op not in ("things", "you", "subject", "name")
        ]
        for kind in {node["kind"] for node in everything}:
            named = {node for node in everything if node["kind"] == kind}
            kept = [node for node in named if node in direct or node.op in ("chosen", "random")]
            if any(node.op == "chosen" for node in named):
                self.chosen.add(kind)
            if kind != "player" and len(kept) == 1 and leaves_a_pronoun(kept[0]):
                named = set(kept)  # in "the space behind your space", "it" is the first
            if named == {OPPONENT}:
                self.known[kind] = OPPONENT
            elif any(map(leaves_a_pronoun, named)) and (kept or any(node.op != "some" for node in named)):
                clear = sum(node in named for node in everything) == len(kept) == 1 and kept[0].op != "each"
                self.known[kind] = object() if clear else UNCLEAR
            elif any(map(leaves_a_pronoun, named)) and kind in self.known:
                self.known[kind] = UNCLEAR

    def events(self, node: Node, subject: Node | None = None) -> tuple[Node, ...]:
        if node.op == "any_event":
            return (*self.events(node["first"], subject), *self.events(node["rest"], subject))
        if node.op == "happens_to":
            return self.events(node["what"], node["subject"])
        with self.where(subject=YOU, chooser=None):
            who = subject or node["args"]["who"]
            who = who and self.thing(who, IN_EVENT)
            return (Node("event", node.at, word=node["word"], who=who, args=self.arguments(node, IN_EVENT)),)

    def witness(self, events: tuple[Node, ...]) -> None:
        """In the steps that an event sets off, pronouns mean what it happened to."""
        each = [event_bindings(event) for event in events]
        for kind in {kind for bindings in each for kind in bindings}:
            places = [bindings.get(kind, (None, False)) for bindings in each]
            clear = all(place is not None and (named or kind not in self.known) for place, named in places)
            self.known[kind] = object() if clear else UNCLEAR


def _never_fails(step: Node, is_asked: bool) -> bool:
    """As going back from the start does not, nor stealing from an empty purse. A step may still lack a player."""
    word = step["word"]
    if word is None or word.can or word.affords:
        return False
    return word.takes or (is_asked and step["who"] == YOU and not any(part["kind"] for part in step["args"].walk()))


def negated(test: Node) -> Node:
    return test["test"] if test.op == "not" else Node("not", test.at, test=test)
