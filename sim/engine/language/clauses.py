"""Check a clause: who does what, by how much, and for how long. `checker.py` has what is built of clauses."""

from collections.abc import Callable, Iterable

from .agreement import check_join, check_predicate
from .english import ONE
from .references import AS_OBJECT, AS_SUBJECT, IN_EVENT, INSIDE, OPPONENT, UNCLEAR, References
from .tree import SUBJECT, YOU, Misparse, Node, Refusal

MAX_STEPS = 1000
NOTHING = Node("steps", steps=())
FOR_GOOD = Node("for_good")
_SIMPLE = ("verb", "modifier", "forbid", "pick")
_MAY_LAST = ("modifier", "forbid", "triggered", "by", "and", "cannot", "must", "nobody_may", "scaled", "capped")
_FIXED = ("number", "column")
_WRAPPERS = ("lasting", "scaled", "capped", "cannot")


def in_order(steps: Iterable[Node]) -> Node:
    flat = [one for step in steps for one in (step["steps"] if step.op == "steps" else [step])]
    return flat[0] if len(flat) == 1 else Node("steps", steps=tuple(flat))


def _is_simple(predicate: Node) -> bool:
    return _is_simple(predicate["body"]) if predicate.op in _WRAPPERS else predicate.op in _SIMPLE


def _is_any_one(players: Node) -> bool:
    """As "any other player" is. "Anyone on a star" may be several."""
    return not any(one.op in ("narrowed", "property") or one.at.inflected for one in players.walk())


def _has_a_loop(step: Node) -> bool:
    return step.op == "verb" and any(part.op == "each" for part in (step["who"], *step["args"].children()))


class Clauses(References):
    actor: Node = YOU  # who does what is written as an order
    duration: Node | None = None  # as parsed, for the effects being read
    causes: tuple[Node, ...] = ()  # the events that set off the steps being read
    steps_read = 0

    def step(self, node: Node) -> Node:
        self.steps_read += 1
        if self.steps_read > MAX_STEPS:
            raise Refusal(node.at, f"With its words spelt out, this text has over {MAX_STEPS:,} parts.")
        if node["follows"]:
            if not self.causes or any(event["word"] not in node["follows"] for event in self.causes):
                raise Misparse(node.at, "On a card that waits in a hand, it is not clear what this means.")
            node = node.but(follows=None)
        stays = node.op == "verb" and node["word"].permanent and self.duration == FOR_GOOD
        if self.duration and node.op not in _MAY_LAST and not stays:
            raise Refusal(node.at, "This happens once, so it cannot last for a time.")
        read = getattr(self, f"_{node.op}", None)
        if read is None:
            raise Refusal(node.at, "This must be a sentence of its own.")
        step: Node = read(node.but(reminders=None) if node["reminders"] else node)
        for one in node["reminders"].walk() if node["reminders"] else ():
            if one.op == "reminder" and not one["word"].true_of(step):
                raise Refusal(
                    one.at, "This is not how the words before it are played. If it is a rule, put it in them."
                )
            self.reminded.add(one.at)
        if step.op not in ("steps", "word"):
            self.last_step = step.op if step.op in ("verb", "may") and not _has_a_loop(step) else ""
            self.last_verb = step
        return step

    def _then(self, node: Node) -> Node:
        check_join(node)
        return in_order([self.step(node["first"]), self.step(node["rest"])])

    _and = _then

    def _group(self, node: Node) -> Node:
        return self.step(node["body"])

    _cannot = _group

    def _must(self, node: Node) -> Node:
        check_predicate(node["body"], imperative=True)
        return self.step(node["body"])

    def _nothing(self, node: Node) -> Node:
        self.last_step = ""
        return NOTHING

    def _by(self, node: Node) -> Node:
        subject, predicate = node["subject"], node["predicate"]
        check_predicate(predicate, imperative=subject is None)
        if subject is None:
            return self.step(predicate)
        if node["made"] and subject.op == "any" and _is_any_one(subject):
            subject = Node("some", subject.at, **subject.parts)  # "make any player ..." is one of your choice
        if subject.op == "you_and":
            if not _is_simple(predicate):
                raise Refusal(subject.at, "Two players can share only one action. Write a sentence for each.")
            both = Node("and", node.at, first=node.but(subject=YOU))
            return self.pin(subject["other"], lambda them: self._then(both.but(rest=node.but(subject=them))))
        if _is_simple(predicate):
            with self.where(actor=subject):
                return self.step(predicate)
        return self.pin(subject, lambda them: self._as(them, predicate))

    def _as(self, actor: Node, node: Node) -> Node:
        with self.where(actor=actor):
            return self.step(node)

    def pin(self, subject: Node, read: Callable[[Node], Node]) -> Node:
        """Settle who a subject is, and read steps that speak of them more than once."""
        with self.where(subject=YOU, chooser=self.thing(YOU, INSIDE)):
            who = self.thing(subject, AS_SUBJECT)
        if who in (YOU, OPPONENT):
            return read(who)
        hides_another = who.op != "that" and "player" in self.known
        if who.op != "that":
            self.mention([who], who)
            self.known["player"] = object()
        with self.where(hiding=self.known["player"] if hides_another else self.hiding):
            body = read(Node("pinned", subject.at, kind="player", token=self.known["player"]))
        if who.op == "each":
            self.known["player"], self.last_step = UNCLEAR, ""
            return Node("for_each", subject.at, things=who["things"], body=body)
        return body if who.op == "that" else in_order([Node("pick", subject.at, thing=who), body])

    def _nobody_may(self, node: Node) -> Node:
        everyone = Node("each", node.at, **node["subject"].parts)
        with self.where(duration=node["duration"] or self.duration):
            return self._by(Node("by", node.at, subject=everyone, predicate=node["predicate"]))

    def _who(self, node: Node) -> tuple[Node, Node]:
        """A verb's subject, and who makes its choices."""
        named = node["args"] and node["args"]["who"]
        with self.where(subject=YOU, chooser=self.thing(YOU, INSIDE)):
            actor = self.thing(self.actor, AS_SUBJECT)
            if not named or (named.op == "pronoun" and actor != YOU):
                return actor, YOU if actor == YOU else SUBJECT
            if self.actor != YOU and not (named == YOU and self.actor == self.speaker):
                raise Misparse(node.at, "It is not clear whom this happens to.")
            if named.op == "any":
                named = Node("some", named.at, **named.parts)
            return self.thing(named, AS_SUBJECT), actor

    def _verb(self, node: Node) -> Node:
        who, chooser = self._who(node)
        with self.where(subject=who, chooser=chooser, taking=node.op == "verb" and node["word"].takes):
            self.check_person(node["own"])
            args = self._scale(node, self.arguments(node, AS_OBJECT))
            duration = self._lasts(node, who) if node.op != "verb" else None
        if node.op == "modifier" and node["word"].everyone and who != YOU:
            raise Misparse(node.at, "This is about the whole table, not one player.")
        if node.op == "verb" and node["word"].on_another and args["whom"] in (who, SUBJECT):
            raise Misparse(node.at, "This can be done only to another player.")
        for part in args.children() if node.op == "verb" else ():
            if part["word"] in node["word"].excludes:
                raise Misparse(part.at, "This does not go with the verb before it.")
        step = Node(node.op, node.at, word=node["word"], who=who, args=args, duration=duration)
        self.mention([who, *args.children()], step)
        if any(part.op in ("up_to", "die") for part in args.walk()):
            lone = sum(part.op in ("up_to", "die") for part in args.walk()) == 1 and who.op != "each"
            self.known["amount"] = object() if lone else UNCLEAR
        if gives := node.op == "verb" and node["word"].gives:
            self.known[gives] = UNCLEAR if _has_a_loop(step) else object()
        return step

    _modifier = _verb

    def _forbid(self, node: Node) -> Node:
        who, _ = self._who(node)
        with self.where(subject=who, chooser=None):
            step = node.but(who=who, args=self.arguments(node, IN_EVENT), duration=self._lasts(node, who))
        self.mention([who], who)
        return step

    def _scale(self, node: Node, args: Node) -> Node:
        """Work "for each" and "(max 5)" into the amount that they qualify."""
        if not (node["times"] or node["most"] or node["least"]):
            return args
        slots = self.vocabulary.slots(node["word"])
        amounts = [name for name in args.parts if self.vocabulary.is_amount(slots[name])]
        limits = {name: node[name] for name in ("most", "least") if node[name]}
        if not node["times"] and limits.keys() <= slots.keys() and all(args[name].op in _FIXED for name in amounts):
            return args.but(**{name: self.amount(limit) for name, limit in limits.items()})
        if len(amounts) != 1:
            raise Refusal(node.at, "It is not clear what number this changes.")
        amount = args[amounts[0]]
        if node["times"]:
            if amount.op == "up_to":
                raise Refusal(node.at, "Choose the number in a sentence of its own.")
            times = self.amount(node["times"])
            amount = times if amount == ONE else Node("times", node.at, first=amount, rest=times)
        for name, op in (("most", "lesser"), ("least", "greater")):
            if node[name] and amount.op in (*_FIXED, "up_to"):
                raise Refusal(node[name].at, "It is not clear what this limits.")
            if node[name]:
                amount = Node(op, node.at, first=amount, rest=self.amount(node[name]))
        return args.but(**{amounts[0]: amount})

    def _qualified(self, node: Node, **changes: Node | None) -> Node:
        """The verb inside `node`, with a qualifier added."""
        if node.op in _WRAPPERS:
            return node.but(body=self._qualified(node["body"], **changes))
        if node.op not in ("verb", "modifier") or any(node[name] for name, part in changes.items() if part):
            raise Refusal(node.at, "It is not clear what number this changes.")
        return node.but(**{name: part for name, part in changes.items() if part})

    def _scaled(self, node: Node) -> Node:
        return self.step(self._qualified(node["body"], times=node["times"]))

    def _capped(self, node: Node) -> Node:
        return self.step(self._qualified(node["body"], most=node["most"], least=node["least"]))

    def _pick(self, node: Node) -> Node:
        who, _ = self._who(node)
        if who.op not in ("you", "that") and who != OPPONENT:
            return self.pin(self.actor, lambda them: self._as(them, node))
        with self.where(subject=YOU, chooser=who):
            thing = self.thing(node["thing"], AS_OBJECT)
        if thing.op == "each":
            raise Refusal(node["thing"].at, "Only one can be chosen.")
        self.mention([thing], thing)
        self.known[thing["kind"]] = OPPONENT if thing == OPPONENT else object()
        if thing.op == "random":
            self.drawn[thing["kind"]] = self.known[thing["kind"]]
        return Node("pick", node.at, thing=thing)

    def _roll(self, node: Node) -> Node:
        with self.where(chooser=YOU):
            step = node.but(amount=self.amount(node["amount"]))
        self.known["amount"] = object()
        return step

    def _lasting(self, node: Node) -> Node:
        with self.where(duration=node["duration"]):
            return self.step(node["body"])

    def _lasts(self, node: Node, who: Node) -> Node:
        """How long the effect being read lasts. Unless it says otherwise, the turns that count are its subject's."""
        duration = self.duration
        if duration is None:
            if node.op == "triggered" or getattr(node["word"], "once", False):
                return FOR_GOOD
            raise Refusal(node.at, 'Say how long this lasts, as in "this turn" or "until your next turn".')
        if duration.op in ("this_turn", "for_good"):
            return duration
        with self.where(chooser=None):
            turns = self.amount(duration["turns"] or ONE)
            whose = self.thing(duration["whose"], INSIDE) if duration["whose"] else YOU if who == YOU else SUBJECT
        if turns.op == "number" and turns["value"] < 1:
            raise Refusal(turns.at, "An effect must last at least 1 turn.")
        if duration.op == "rounds":
            return Node("until_start", whose=YOU) if turns == ONE else Node("rounds", turns=turns)
        return Node(duration.op, whose=whose, turns=None if duration.op == "until_start" else turns)
