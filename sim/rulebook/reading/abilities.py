"""Check what waits for an event, or changes a price or a blow: for a while, or for as long as a card lies somewhere."""

from ...engine.language.clauses import in_order
from ...engine.language.references import IN_EVENT
from ...engine.language.tree import YOU, Misparse, Node, Refusal
from ..playing.state import DID, GAINS_NUMBER, HEARD_VERBS, LOSES_NUMBER, RUNS_OUT
from .flow import Flow
from .lexicon import GAME_ENDS, HAPPENS, IS_DAMAGED, WOULD_HAPPEN

_LAST_AS_A_WHOLE = ("block", "group", "bonus", "floored")


def _is_for_a_while(trigger: Node) -> bool:
    return bool(trigger["next"] or trigger["once"] or trigger["how"] == "once")


class Abilities(Flow):
    def step(self, node: Node) -> Node:
        if node.op == "shield":
            node = self._as_a_trigger(node)
        if self.duration and node.op in _LAST_AS_A_WHOLE:
            step: Node = getattr(self, f"_{node.op}")(node)
            return step
        return super().step(node)

    def _as_a_trigger(self, shield: Node) -> Node:
        at = shield.at
        if self.actor != YOU:
            raise Refusal(at, 'This can be said only of "you".')
        opponent = Node("some", at, kind="player", things=Node("opponents", at))
        args = Node("args", who=opponent, card=Node("some", at, kind="card", things=shield["things"]))
        trigger = Node("trigger", at, how="whenever", events=Node("event", at, word=HAPPENS["play"], args=args))
        return Node("triggered", at, trigger=trigger, body=Node("spare", at))

    def _triggered(self, node: Node) -> Node:
        trigger, duration = node["trigger"], self.duration
        if trigger.op == "limited" and not duration:
            trigger, duration = trigger["trigger"], trigger["duration"]
        is_standing = duration is None or duration.op == "while_there"
        if is_standing and not _is_for_a_while(trigger):
            return self.ability(node, self.occasions(trigger), node["body"], duration["where"] if duration else None)
        with self.where(known=dict(self.known), in_loop=False):
            self.forget_groups()
            return super()._triggered(node)

    def ability(self, node: Node, events: tuple[Node, ...], body: Node, where: str | None) -> Node:
        with self.where(
            known={}, chosen=set(), duration=None, last_step="", in_loop=False, causes=events, in_trigger=True
        ):
            self.witness(events)
            guard = node["guard"] and self.condition(node["guard"])
            return Node("ability", node.at, events=events, guard=guard, body=self.step(body), where=where)

    def _forbid(self, node: Node) -> Node:
        if self.duration and self.duration.op != "while_there":
            return super()._forbid(node)
        events = self.events(Node("event", node.at, word=node["word"], args=node["args"]), self.actor)
        with self.where(actor=YOU):
            return self.ability(
                node, events, Node("cancel", node.at), self.duration["where"] if self.duration else None
            )

    def _lasts(self, node: Node, who: Node) -> Node:
        if self.duration and self.duration.op == "while_there":
            raise Refusal(node.at, 'Start this with "Whenever".')
        return super()._lasts(node, who)

    def occasions(self, trigger: Node) -> tuple[Node, ...]:
        if trigger.op == "game_trigger":
            return (Node("event", trigger.at, word=GAME_ENDS, who=YOU, args=Node("args")),)
        if trigger.op == "turn_trigger" and not trigger["whose"] and not trigger["once"]:
            message = 'These could be your turns or everyone\'s. Write "each of your turns" or "each player\'s turn".'
            raise Refusal(trigger.at, message)
        return super().occasions(trigger)

    def events(self, node: Node, subject: Node | None = None) -> tuple[Node, ...]:
        if node.op == "would":
            events = self.events(node["what"], subject)
            return tuple(one.but(word=WOULD_HAPPEN.get(one["word"], one["word"])) for one in events)
        events = super().events(node, subject)
        for event in events:
            zero, card = event["args"]["zero"], event["args"]["card"]
            if zero and zero["value"] != 0:
                raise Refusal(zero.at, 'Only 0 can be waited for like this. Write "As soon as ...".')
            if card and card["things"] and card["things"]["where"] and 0 <= event["word"].number - DID < HEARD_VERBS:
                raise Refusal(card.at, "By then the card has moved. Leave out where it was.")
        return tuple(event.but(args=event["args"].but(zero=None)) for event in events)

    def _is_about(self, *words: object) -> bool:
        return bool(self.causes) and all(event["word"] in words for event in self.causes)

    def _cancel(self, node: Node) -> Node:
        if node.at.word == "ignore" and self._is_about(HAPPENS["play"]):
            return self._spare(node)
        return super()._cancel(node)

    def _spare(self, node: Node) -> Node:
        if not self._is_about(HAPPENS["play"]) or self.actor != YOU:
            raise Refusal(node.at, 'Say first what you are spared, as in "When an opponent plays an attack".')
        return Node("spare", node.at)

    def _prevent(self, node: Node) -> Node:
        if not self._is_about(IS_DAMAGED):
            raise Refusal(node.at, 'Say first when, as in "Play when you are dealt damage".')
        return node.but(amount=self.amount(node["amount"]))

    def _instead(self, node: Node) -> Node:
        """In "you may A instead", nothing is replaced unless you do."""
        cancel, step = super()._cancel(node), self.step(node["body"])
        return step.but(body=in_order([step["body"], cancel])) if step.op == "may" else in_order([cancel, step])

    def _set_it(self, node: Node) -> Node:
        number = self.glossary.number(node["counter"].name)
        words = [event["word"] for event in self.causes]
        if not words or any(
            one.number not in (GAINS_NUMBER, LOSES_NUMBER, RUNS_OUT) or one.which != number for one in words
        ):
            raise Misparse(node.at, "It is not clear what is set. Name it.")
        if any(event["who"] != YOU for event in self.causes):
            raise Refusal(node.at, "It is not clear whose this is. Name it.")
        return self._verb(Node("verb", node.at, word=node["word"], args=Node("args", amount=node["amount"])))

    def _floored(self, node: Node) -> Node:
        if node["least"] and node["least"]["value"] != 0:
            raise Refusal(node["least"].at, "A price can only be kept from going below 0.")
        return self.step(node["bonus"])

    def _lasting_bonus(self, node: Node) -> Node:
        with self.where(duration=node["duration"]):
            return self._floored(node.but(bonus=node["body"]))

    def _bonus(self, node: Node) -> Node:
        at, which = node.at, node["which"]
        paid_for = "play" if self.parts.pays_to_play else "buy"
        verb = "play" if which == "damage" else paid_for
        if node["verb"] and node["verb"]["name"] != verb:
            raise Refusal(at, f"In this game, that goes with the cards that you {verb}.")
        if which == "damage" and not self.parts.damage:
            raise Refusal(at, "Players have no health for damage to take.")
        if which != "damage":
            self.field(Node("field", name="cost"), at)
        with self.where(subject=YOU, chooser=None):
            things = self.thing(Node("some", at, kind="card", things=node["things"]), IN_EVENT)["things"]
            amount = self.amount(node["amount"])
        if things["where"] or not all(map(is_fixed, things["filters"])):
            raise Refusal(at, "This can go only by what is printed on cards, such as their kind or their cost.")
        bonus = Node("bonus", at, which=which, amount=amount, things=things, first=verb if node["first"] else None)
        if self.duration and self.duration.op != "while_there":
            return bonus.but(duration=self._lasts(node, YOU))
        if amount.op not in ("number", "column"):
            raise Refusal(at, "This must be a plain number.")
        return bonus.but(where=self.duration["where"] if self.duration else None)


def is_fixed(node: Node) -> bool:
    """Whether a filter goes only by what is printed on a card."""
    if node.op in ("lacking", "either_filter"):
        return all(map(is_fixed, node.children()))
    if node.op == "cell":
        limits = node["bound"].children()
        return bool(node["printed"]) and all(one.op in ("number", "column") for one in limits)
    return node.op == "rows"


def is_standing(step: Node) -> bool:
    return step.op == "ability" or (step.op == "bonus" and not step["duration"])
