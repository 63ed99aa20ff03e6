"""Turn parsed sentences into a card's program, with every subject, duration and default explicit, or refuse them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from .agreement import check_join, check_predicate
from .clauses import NOTHING, Clauses, in_order
from .discourse import join, waits
from .references import AS_SUBJECT, OPPONENT, UNCLEAR, negated
from .seats import ENDS_TURN, STARTS_TURN
from .tree import YOU, Misparse, Node, Refusal

MAX_OPTIONS = 20  # where several are chosen


def _alternatives(node: Node) -> Iterator[Node]:
    if node.op == "or":
        check_join(node)
        yield from _alternatives(node["first"])
        yield from _alternatives(node["rest"])
    else:
        yield node


class Checker(Clauses):
    in_trigger = False

    def sentences(self, sentences: Sequence[Node]) -> Node:
        for earlier, later in pairwise(sentences):
            if waits(earlier) and not waits(later):
                message = 'This could happen now or with the sentence before. Put it first, or start it with "Then".'
                raise Refusal(later.at, message)
        steps = in_order([self.step(sentence) for sentence in sentences])
        for node in (node for sentence in sentences for node in sentence.walk()):
            if node.op == "reminder" and node.at not in self.reminded:
                raise Misparse(node.at, "It is not clear what this is a reminder of.")
        return steps

    def branches(self, nodes: Iterable[Node | None]) -> list[Node]:
        """Read steps of which just one happens. A pronoun is then unclear if it depends on which."""
        start, steps, ends = self.known, [], []
        for node in nodes:
            with self.where(known=dict(start), last_step=self.last_step):
                steps.append(self.step(node) if node else NOTHING)
                ends.append(self.known)
        self.known = {}
        for kind in {kind for end in ends for kind in end}:
            tokens = {end[kind] for end in ends if kind in end}
            self.known[kind] = tokens.pop() if len(tokens) == 1 else UNCLEAR
        return steps

    def _repeat(self, node: Node) -> Node:
        with self.where(subject=YOU, chooser=YOU):
            times = self.amount(node["times"])
        return Node("repeat", node.at, times=times, body=self._loop(node["body"]))

    def _loop(self, body: Node) -> Node:
        """A second time round, pronouns may have moved on. So the steps must read with them as they are then, too."""
        self.last_step = ""
        step = self.branches([body, None])[0]
        with self.where(known=dict(self.known), last_step=""):
            self.step(body)
        return step

    def _for_each(self, node: Node) -> Node:
        times, body = node["times"], node["body"]
        with self.where(subject=YOU, chooser=None):
            things = self.things(times["things"]) if times.op == "count" else None
        pronouns = [
            one for one in body.walk() if things and one["kind"] == things["kind"] and one.op in ("that", "pronoun")
        ]
        if things and pronouns:
            if things["kind"] in self.known and all(one.op == "pronoun" for one in pronouns):
                raise Refusal(pronouns[0].at, f"This could refer to more than one {things['kind']}. Say which.")
            self.known[things["kind"]], self.last_step = object(), ""
            step = Node("for_each", node.at, things=things, body=self.step(body))
            self.known[things["kind"]] = UNCLEAR
            return step
        if body.op == "by" and body["subject"] in (None, YOU) and body["predicate"].op == "verb":
            return self.step(body.but(predicate=Node("scaled", body.at, body=body["predicate"], times=times)))
        return self._repeat(node)

    def _decider(self, node: Node) -> Node:
        with self.where(subject=YOU, chooser=None):
            return self.thing(self.actor, AS_SUBJECT)

    def _may(self, node: Node) -> Node:
        check_predicate(node["body"], imperative=True)
        body = node["body"]
        if body.op == "to":
            return self._to(body)
        # "You can either ... or ..." leaves no third way, and "you may ... if you like" asks only once.
        is_a_fork = body.op == "or" and (node["chooses"] or (node.at.word, body.at.word) == ("can", "either"))
        if is_a_fork or body.op == "may":
            return self.step(body)
        who = self._decider(node)
        return Node("may", node.at, who=who, body=self.branches([node["body"], None])[0])

    def _to(self, node: Node) -> Node:
        """ "Pay 2 coins to move 3" is an offer."""
        cost = node["cost"]
        if cost.op != "discard_this" and not (cost.op == "verb" and cost["word"].affords):
            raise Misparse(node["body"].at, 'What comes before "to" is no price that a player could pay.')
        return self._may(Node("may", node.at, body=Node("and", node.at, first=cost, rest=node["body"])))

    def _or(self, node: Node) -> Node:
        who = self._decider(node)
        return Node("choice", node.at, who=who, options=tuple(self.branches(_alternatives(node))))

    def _choice(self, node: Node) -> Node:
        picks, options = node["picks"], list(_alternatives(node["options"]))
        if not picks or picks["value"] == 1:
            return self._or(node["options"])
        if not 1 < picks["value"] <= len(options) <= MAX_OPTIONS:
            raise Refusal(picks.at, f"Choose from 1 to as many as there are options, of at most {MAX_OPTIONS}.")
        who = self._decider(node)
        steps = tuple(self.branches([option, None])[0] for option in options)
        return Node("choice", node.at, who=who, options=steps, picks=picks)

    def _about_the_subject(self, clause: Node, later: Node, rebuild: Callable[[Node], Node]) -> Node | None:
        """In "the leader goes back if they hold a card", the end is read first, but speaks of the start."""
        if clause.at.start >= later.at.start:
            return None
        kinds = {one["kind"] for one in later.walk() if one.op in ("pronoun", "that")}
        subject = clause["subject"] if clause.op == "by" else None
        for one in (clause["predicate"] if subject else clause).walk():
            if one["kind"] in kinds and one.op not in ("you", "pronoun", "that", "pinned", "name"):
                raise Refusal(later.at, "This speaks of something that is settled only later. Put it first.")
        is_open = subject and subject != OPPONENT and subject.op not in ("you", "pronoun", "that", "pinned")
        if "player" in kinds and subject and is_open:
            return self.pin(subject, lambda them: self.step(rebuild(clause.but(subject=them))))
        return None

    def _if(self, node: Node) -> Node:
        then = node["then"]
        if pinned := self._about_the_subject(then, node["test"], lambda clause: node.but(then=clause)):
            return pinned
        while then.op == "then":
            if then["loosely"] and then["rest"].op in ("if", "case", "triggered"):
                raise Refusal(
                    then["rest"].at,
                    "It is not clear whether this depends on the first condition. Start a new sentence.",
                )
            then = then["rest"]
        if self.last_step == "given" and node["test"].op == "did" and not node["test"]["negated"]:
            return self.step(node["then"])
        test = self.condition(node["test"])
        self.last_step = ""
        then, otherwise = self.branches([node["then"], node["otherwise"]])
        if then == otherwise == NOTHING and node["test"].op == "did":
            return NOTHING
        test = negated(test) if node["negated"] else test
        return Node("if", node.at, test=test, then=then, otherwise=None if otherwise == NOTHING else otherwise)

    def _or_if(self, node: Node) -> Node:
        """ "Advance 3, or 6 if you are last" """
        usual, other = node["usual"], node["other_amount"]
        verb = usual["predicate"] if usual.op == "by" else usual
        slots = self.vocabulary.slots(verb["word"]) if verb.op == "verb" else {}
        amounts = [name for name in slots if verb["args"][name] and verb["args"][name].op == "number"]
        if len(amounts) != 1 or other["unit"] not in (None, slots[amounts[0]]):
            raise Refusal(other.at, "It is not clear what number this replaces.")
        then = usual.but(predicate=verb.but(args=verb["args"].but(**{amounts[0]: other["amount"]})))
        if usual["subject"] not in (None, YOU):
            raise Refusal(other.at, 'Write "If ..., ... Otherwise, ...".')
        return self._if(Node("if", node.at, test=node["test"], then=then, otherwise=usual))

    def _case(self, node: Node) -> Node:
        test = Node("came_up" if node["names"] else "compare", node.at, **node.parts).but(then=None, otherwise=None)
        return self._if(Node("if", node.at, test=test, then=node["then"], otherwise=node["otherwise"]))

    def _unless(self, node: Node) -> Node:
        if pinned := self._about_the_subject(
            node["then"], Node("cost", node["cost"].at, who=node["subject"]), lambda clause: node.but(then=clause)
        ):
            return pinned
        cost = node["cost"]
        if not (cost.op == "verb" and cost["word"].affords):
            raise Misparse(cost.at, "This is no price that a player could pay.")
        offer = self.pin(node["subject"], lambda them: self._offer(them, cost))
        if offer.op == "for_each":
            raise Refusal(node["subject"].at, "Only one player can pay this.")
        then = self.branches([node["then"], None])[0]
        return in_order([offer, Node("if", node.at, test=negated(Node("did")), then=then)])

    def _offer(self, actor: Node, cost: Node) -> Node:
        with self.where(actor=actor):
            return Node("may", cost.at, who=self._decider(cost), body=self.branches([cost, None])[0])

    def _instead(self, node: Node) -> Node:
        return in_order([self._cancel(node), self.step(node["body"])])

    def _cancel(self, node: Node) -> Node:
        if node["spares"] and not self.causes:
            return NOTHING
        if (node["spares"] or node["own"]) and (self.actor != YOU or any(one["who"] != YOU for one in self.causes)):
            raise Refusal(node.at, 'It is not clear what this spares whom. Write "Cancel it".')
        if not self.causes or not all(event["word"].cancellable for event in self.causes):
            raise Refusal(
                node.at, 'Nothing here can be cancelled or replaced. Start with "Play when ..." and an event that can.'
            )
        return Node("cancel", node.at)

    def _discard_this(self, node: Node) -> Node:
        if self.actor != YOU or (node["pronoun"] and ("card" in self.known or not self.in_trigger)):
            raise Misparse(node.at, "It is not clear what is discarded.")
        # A card that leaves nothing lasting is discarded anyway.
        return Node("discard_this", node.at) if self.in_trigger else NOTHING

    def _macro(self, node: Node) -> Node:
        def read(them: Node) -> Node:
            with self.where(speaker=them, actor=YOU):
                return self._used(node, YOU, lambda: self.sentences(join(node["sentences"])))

        if die := next((one for one in node["args"].walk() if one.op == "die"), None):
            # It is rolled once, however often the definition speaks of it.
            roll = self._roll(Node("roll", die.at, amount=die))
            rolled = Node("rolled", die.at, token=self.known["amount"])
            return in_order(
                [roll, self._macro(node.rebuilt(lambda one: rolled if one.at is die.at and one == die else one))]
            )
        try:
            return read(self.speaker) if self.actor == YOU else self.pin(self.actor, read)
        except Refusal as refusal:
            raise Refusal(node.at, f"In what this word stands for: {refusal.message}") from None

    def _word(self, node: Node) -> Node:
        """A designer's word as it is read back, with its meaning after it."""

        def read(them: Node) -> Node:
            with self.where(actor=YOU):
                return self._used(node, them, lambda: self.step(node["body"]))

        return read(YOU) if self.actor == YOU else self.pin(self.actor, read)

    def _used(self, node: Node, user: Node, meaning: Callable[[], Node]) -> Node:
        with self.where(subject=YOU, chooser=None):
            who = self.thing(user, AS_SUBJECT)
            args = Node("args", **{name: self.amount(part) for name, part in node["args"].parts.items()})
        before, body = dict(self.known), meaning()
        # If it is cancelled, the pronouns that it would have moved mean nothing.
        moves = tuple(sorted(kind for kind, token in self.known.items() if token is not before.get(kind)))
        return Node("word", node.at, word=node["word"], said=node["said"], who=who, args=args, body=body, moves=moves)

    def _triggered(self, node: Node) -> Node:
        trigger, duration = node["trigger"], self.duration
        if pinned := self._about_the_subject(node["body"], trigger, lambda clause: node.but(body=clause)):
            return pinned
        if trigger.op == "limited":
            trigger, duration = trigger["trigger"], trigger["duration"]
        if trigger["next"] or trigger["once"]:
            duration = (
                Node("during", whose=trigger["whose"], turns=trigger["turns"]) if trigger["next"] else Node("this_turn")
            )
        if trigger.op == "limited" or (self.duration and duration is not self.duration):
            raise Refusal(trigger.at, "This says twice how long it lasts.")
        ends_itself = any(one.op == "discard_this" for one in node["body"].walk())
        if trigger["how"] == "when" and not duration and not ends_itself:
            raise Refusal(trigger.at, 'This could happen once or each time. Start with "The next time" or "Whenever".')
        events = self.occasions(trigger)
        with self.where(duration=duration, subject=YOU):
            lasts = self._lasts(node, YOU)
        with self.where(known=dict(self.known), duration=None, causes=events, in_trigger=True, last_step=""):
            self.witness(events)
            body = self.step(node["body"])
        return Node("trigger", node.at, events=events, once=trigger["how"] == "once" or None, duration=lasts, body=body)

    def occasions(self, trigger: Node) -> tuple[Node, ...]:
        def turns(node: Node) -> Node:
            if node.op not in ("turn_trigger", "any_turn"):
                return node
            word = STARTS_TURN if node["edge"].op == "start" else ENDS_TURN
            return Node("event", node.at, word=word, args=Node("args", who=node["whose"]))

        return self.events((trigger["events"] or trigger).rebuilt(turns))
