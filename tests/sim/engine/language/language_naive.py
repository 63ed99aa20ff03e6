"""The toy game played by walking each program's tree, with Python's own stack and lists. It is the slow twin of the
interpreter, and shares with it only the parser and the toy's verbs.
"""

import inspect
import itertools
from dataclasses import dataclass

from language_texts import bazaar

from tabletune.sim import language
from tabletune.sim.engine.compiler.specialise import Specialiser
from tabletune.sim.engine.kernel import Mode, bindings
from tabletune.sim.language import NONE, TARGETED, TURN_ENDS, TURN_STARTS, USES_WORD, Node

OPEN = ("chosen", "random", "up_to", "die")
SUMS = {
    "plus": lambda a, b: a + b,
    "minus": lambda a, b: a - b,
    "times": lambda a, b: a * b,
    "lesser": min,
    "greater": max,
}


class GameOver(Exception):
    pass


@dataclass(eq=False)
class Play:
    seat: int
    card: int
    running: int = 0


@dataclass(eq=False)
class Happening:
    number: int
    who: int
    details: tuple
    cancelled: bool = False
    word: object = None  # a designer's own

    def is_a(self, word):
        return word.number == self.number and self.word in (None, word)


@dataclass(eq=False)
class Lasting:
    node: Node
    scene: "Scene"
    seat: int | None
    value: int | None
    clock: int | None
    turns: int
    ends_at_start: bool
    asleep: bool
    over: bool = False


class Naive:
    def __init__(self, state, design, readings, choose, luck):
        self.state, self.design, self.choose, self.luck = state, design, choose, luck
        self.programs = [reading.program for reading in readings]
        self.lasting, self.set_off = [], []
        game = self

        def announce(state, event, who, first, second, third):
            game.set_off.append(lambda: game.happen(Happening(event, who, (first, second))))

        def start_card(state, design, seat, card):
            game.set_off.append(lambda: game.resolve(seat, card, game.answering))

        def least(state, modifier, seat, most):
            return game.least(seat, most)

        twins = {
            language.announce: announce,
            language.start_card: start_card,
            language.modifier_least: least,
            language.is_heard: lambda state, event, who: True,
            language.hold_answers: lambda state, seat, answers: None,
        }
        self.bind, self.answering = Specialiser(bindings(bazaar.GAME, Mode(jit=False)) | twins), None

    def least(self, seat, most):
        values = [one.value for one in self.in_force() if one.node.op == "modifier" and one.seat == seat]
        return min([most, *values])

    def in_force(self):
        return [one for one in self.lasting if not one.over and not one.asleep]

    def ask(self, seat, options):
        return self.choose(seat, options) if len(options) > 1 else options[0] if options else NONE

    def call(self, function, *first, **known):
        names = list(inspect.signature(function).parameters)[2 + len(first) :]
        return self.bind(function)(self.state, self.design, *first, **{n: known[n] for n in names if n in known})

    def settle(self):
        """What the rules have just set off happens last first."""
        pending, self.set_off = self.set_off, []
        for happen in reversed(pending):
            if self.state.over:
                raise GameOver
            happen()
        if self.state.over:
            raise GameOver

    def turn(self, seat):
        self.happen(Happening(TURN_STARTS, seat, ()))
        self.call(bazaar.draw_card, seat)
        self.call(bazaar.advance, seat, 1)
        self.answering = None
        self.settle()
        self.happen(Happening(TURN_ENDS, seat, ()))

    def resolve(self, seat, card, cause):
        self.answering, program, play = None, self.programs[card], Play(seat, card)
        scene = Scene(self, play, cause)
        for event in program["answers"] if cause else ():
            if cause.is_a(event["word"]):
                scene.witness(event)
                break
        self.run(scene, program["body"])
        if not any(one.scene.play is play for one in self.lasting) and not scene.lasted:
            self.call(bazaar.done, seat, card)

    def run(self, scene, body):
        scene.play.running += 1
        scene.step(body)
        scene.play.running -= 1
        if any(one.scene.play is scene.play for one in self.lasting):
            self.clear_away()

    def clear_away(self):
        for one in self.lasting[::-1]:
            if one.over and not one.scene.play.running:
                self.lasting.remove(one)
                if not any(other.scene.play is one.scene.play for other in self.lasting):
                    self.call(bazaar.done, one.scene.play.seat, one.scene.play.card)

    def happen(self, event):
        for one in self.lasting if event.number == TURN_STARTS else ():
            one.turns -= one.clock == event.who
            one.over |= one.clock == event.who and one.ends_at_start and one.turns <= 0
        for one in list(self.lasting):
            if one in self.in_force() and not event.cancelled:
                self.offer_to(one, event)
        for steps in range(self.state.players):
            self.poll((event.who + steps) % self.state.players, event)
        for one in self.lasting if event.number == TURN_ENDS else ():
            if one.clock == event.who and not one.ends_at_start:
                one.asleep, one.over = False, one.over or one.turns <= 0
        self.clear_away()
        if event.number == bazaar.ROBBED and not event.cancelled:
            self.call(bazaar.hand_over, event.who, *event.details)

    def offer_to(self, one, event):
        scene = Scene(self, one.scene.play, event, dict(one.scene.pronouns))
        if one.node.op == "forbid":
            event.cancelled = event.is_a(one.node["word"]) and one.seat == event.who
        elif one.node.op == "trigger" and scene.matches(one.node["events"]):
            one.over = bool(one.node["once"])
            self.run(scene, one.node["body"])

    def poll(self, seat, event):
        while not event.cancelled:
            cards = []
            for card in dict.fromkeys(int(card) for card in self.state.hand[seat] if card >= 0):
                scene, program = Scene(self, Play(seat, card), event), self.programs[card]
                if scene.matches(program["answers"]) and all(map(scene.test, program["guards"])):
                    cards.append(card)
            card = self.ask(seat, [*cards, NONE])
            if card == NONE:
                return
            self.call(bazaar.play_answer, seat, card)
            self.answering = event
            self.settle()


class Scene:
    """One run of a card's steps."""

    def __init__(self, game, play, cause, pronouns=None):
        self.game, self.play, self.cause, self.you = game, play, cause, play.seat
        self.pronouns, self.lasted = pronouns or {}, False
        self.asked, self.spared = {self.you}, set()
        self.subject, self.settled, self.before = self.you, {}, None

    def call(self, function, *first, **values):
        return self.game.call(function, *first, **{"who": self.subject, "you": self.you} | values)

    def everything(self, things):
        players = self.game.state.players
        every = {"player": [(self.you + step) % players for step in range(players)], "space": range(bazaar.SPACES)}
        return [one for one in every.get(things["kind"], range(3)) if self.fits_all(things, one)]

    def fits_all(self, things, thing):
        return all(self.fits(one, thing) for one in things["filters"])

    def value(self, node):
        op, pronouns = node.op, self.pronouns if self.before is None else self.before
        if id(node) in self.settled:
            return self.settled[id(node)]
        if op in ("you", "subject", "number", "name"):
            return {"you": self.you, "subject": self.subject}.get(op, node["value"])
        if op in ("that", "that_many"):
            return pronouns.get(node["kind"], NONE) if op == "that" else max(0, pronouns.get("amount", 0))
        if op in SUMS:
            return SUMS[op](self.value(node["first"]), self.value(node["rest"]))
        if op == "half":
            return (self.value(node["first"]) + bool(node["up"])) // 2
        if op == "count":
            return len(self.everything(node["things"]))
        if op == "quantity":
            return int(self.game.state.coins[self.value(node["whose"])])
        values = {name: self.value(part) for name, part in node["args"].parts.items()}
        return NONE if NONE in values.values() else self.call(node["word"].which, **values)

    def some(self, node, holds):
        if node.op in ("some", "each"):
            return (any if node.op == "some" else all)(map(holds, self.everything(node["things"])))
        value = self.value(node)
        return not (node["kind"] and value == NONE) and holds(value)

    def fits(self, node, thing):
        coins = self.game.state.coins
        if node.op == "property":
            slots = list(node["args"].parts.items())
            if not slots:
                return self.call(node["word"].holds, thing)
            return self.some(slots[0][1], lambda value: self.call(node["word"].holds, thing, **{slots[0][0]: value}))
        if node.op == "has_than":
            return self.some(node["above"], lambda other: coins[thing] > coins[other])
        return {
            "lacking": lambda: not self.fits(node["filter"], thing),
            "among": lambda: thing in node["values"],
            "has": lambda: self.within(coins[thing], node["bound"]),
            "has_most": lambda: coins[thing] == max(coins[: self.game.state.players]),
        }[node.op]()

    def within(self, amount, bound):
        if bound["values"]:
            return amount in map(self.value, bound["values"])
        ((name, limit),) = bound.parts.items()
        gap = amount - self.value(limit)
        return {"low": gap >= 0, "above": gap > 0, "below": gap < 0}[name]

    def test(self, node):
        if node.op == "fits":
            holds = self.some(node["thing"], lambda thing: self.fits(node["filter"], thing))
            if node["thing"].op == "named":
                self.pronouns[node["thing"]["kind"]] = self.value(node["thing"])
            return holds
        return {
            "both": lambda: self.test(node["first"]) and self.test(node["rest"]),
            "either": lambda: self.test(node["first"]) or self.test(node["rest"]),
            "not": lambda: not self.test(node["test"]),
            "did": lambda: self.pronouns["did"],
            "compare": lambda: self.within(self.value(node["amount"]), node["bound"]),
        }[node.op]()

    def matches(self, events):
        for event in events:
            if not self.cause.is_a(event["word"]):
                continue
            details = dict(zip(event["word"].details, self.cause.details, strict=False))
            pairs = [(event["who"], self.cause.who), *((p, details[name]) for name, p in event["args"].parts.items())]
            if all(self.some(pattern, lambda value, actual=actual: value == actual) for pattern, actual in pairs):
                self.witness(event)
                return True
        return False

    def witness(self, event):
        self.pronouns.update(zip(event["word"].details.values(), self.cause.details, strict=False))
        if event["who"].op != "you":
            self.pronouns["player"] = self.cause.who

    def step(self, node):
        game, op = self.game, node.op
        if op == "steps":
            for step in node["steps"]:
                self.step(step)
        elif op == "if":
            self.step(node["then"] if self.test(node["test"]) else node["otherwise"] or Node("steps", steps=()))
        elif op == "may":
            who = self.value(node["who"])
            self.pronouns["did"] = who != NONE and self.feasible(node["body"], node["who"]) and game.ask(who, [0, 1])
            if self.pronouns["did"]:
                self.step(node["body"])
                self.pronouns["did"] |= node["body"].op != "verb"
        elif op == "choice":
            who, options = self.value(node["who"]), node["options"]
            open_ones = [n for n, one in enumerate(options) if who != NONE and self.feasible(one, node["who"])]
            if open_ones:
                self.step(options[game.ask(who, open_ones)])
        elif op == "repeat":
            for _ in range(self.value(node["times"])):
                self.step(node["body"])
        elif op == "for_each":
            for player in self.everything(node["things"]):
                self.pronouns["player"] = player
                self.step(node["body"])
        elif op in ("pick", "roll"):
            one = node["thing"] or node["amount"]
            self.pronouns[one["kind"] or "amount"] = self.pick(one, self.candidates(one))
        elif op == "cancel" and self.cause:
            self.cause.cancelled = True
        elif op == "discard_this":
            for one in game.lasting:
                one.over |= one.scene.play is self.play
        elif op == "trigger":
            self.last(node, None, None)
        elif op == "word":
            self.word(node)
        elif op != "cancel":
            self.verb(node)

    def word(self, node):
        who, self.pronouns["did"] = self.value(node["who"]), False
        amounts = [self.value(one) for one in node["args"].children()]
        event = Happening(USES_WORD, who, (*amounts, 0)[:1], word=node["word"])
        event.cancelled = who == NONE or self.is_spared(who)
        if not event.cancelled:
            self.game.happen(event)
        if event.cancelled:
            self.pronouns.update(dict.fromkeys(node["moves"], NONE))
        else:
            self.step(node["body"])

    def last(self, node, seat, value):
        time, turn = node["duration"], self.game.state.turn
        clock = {"for_good": None, "this_turn": turn, "rounds": self.you}.get(time.op, NONE)
        clock = self.value(time["whose"]) if clock == NONE else clock
        turns = self.value(time["turns"]) if time["turns"] else int(time.op == "until_start")
        scene = Scene(self.game, self.play, None, dict(self.pronouns))
        at_start, asleep = time.op in ("until_start", "rounds"), time.op == "during" and clock == turn
        self.game.lasting.append(Lasting(node, scene, seat, value, clock, turns, at_start, asleep))
        self.lasted = True

    def candidates(self, node):
        if node.op == "ordered":
            start = self.game.state.at[self.subject]
            return [space for space in self.everything(node["things"]) if space > start]
        if node.op in ("up_to", "die"):
            return list(range(self.value(node["most"]) + 1) if node["most"] else range(1, node["sides"] + 1))
        return self.everything(node["things"]) if node["things"] and node["kind"] else [self.value(node)]

    def pick(self, node, options):
        if node.op in ("chosen", "up_to"):
            return self.game.ask(self.value(node["chooser"]), options)
        if node.op == "die" or (node.op == "random" and len(options) > 1):
            return options[int(len(options) * self.game.luck())]
        return options[0] if options else NONE

    def parts(self, node):
        slots = {"who": node["who"], **node["args"].parts}
        return [(name, slots[name]) for name in slots]

    def possible(self, parts, values, checks):
        if not parts:
            return all(self.call(check, **values) for check in checks)
        (name, part), subject = parts[0], self.subject
        for value in [1] if part.op == "die" else self.candidates(part):
            if part["kind"] and value == NONE:
                continue
            self.subject = value if name == "who" else subject
            found = self.possible(parts[1:], values | {name: value}, checks)
            self.subject = subject
            if found:
                return True
        return False

    def feasible(self, node, decider):
        if node.op == "steps":
            return not node["steps"] or self.feasible(node["steps"][0], decider)
        if node.op == "word":
            return self.feasible(node["body"], decider)
        if node.op == "choice":
            return any(self.feasible(option, decider) for option in node["options"])
        if node.op == "pick":
            return any(value != NONE for value in self.candidates(node["thing"]))
        if node.op == "if":
            if any(one.op == "did" or (one.op == "fits" and one["thing"].op == "named") for one in node["test"].walk()):
                return True
            branch = node["then"] if self.test(node["test"]) else node["otherwise"]
            return not branch or self.feasible(branch, decider)
        if node.op != "verb":
            return True
        checks = [node["word"].can, node["word"].affords if node["who"] == decider else None]
        return self.possible(self.parts(node), {}, list(filter(None, checks)))

    def verb(self, node):
        self.before, self.pronouns["did"] = dict(self.pronouns), False
        for _, part in self.parts(node):
            if part.op not in ("you", "subject", "that", "name") and (part["kind"] or part.op in OPEN):
                self.pronouns[part["kind"] or "amount"] = NONE
        if node.op == "verb" and node["word"].gives:
            self.pronouns["amount"] = NONE
        self.settle(node, self.parts(node), {})
        self.before, self.subject = None, self.you

    def settle(self, node, parts, values):
        if not parts:
            self.perform(node, values)
            return
        (name, part), word = parts[0], node["word"]
        options = self.candidates(part)
        checks = [getattr(word, "can", None), word.affords if part.op == "up_to" else None]
        if any(checks) and part["kind"] != "player" and part.op in (*OPEN[:3], "ordered"):
            checks = list(filter(None, checks))
            is_zero = part.op == "up_to"
            options = [
                o for o in options if (is_zero and not o) or self.possible(parts[1:], values | {name: o}, checks)
            ]
        for value in options if part.op == "each" else [self.pick(part, options)]:
            if part.op not in ("you", "subject", "that", "name") and (part["kind"] or part.op in OPEN):
                self.pronouns[part["kind"] or "amount"] = value
            if part["kind"] and value == NONE:
                continue
            if part["kind"] == "player" and self.is_spared(value):
                continue
            self.subject = value if name == "who" else self.subject
            self.settle(node, parts[1:], values | {name: value if part["kind"] or name == "steps" else max(value, 0)})

    def is_spared(self, player):
        if player not in self.asked:
            self.asked.add(player)
            event = Happening(TARGETED, player, (self.you,))
            self.game.happen(event)
            self.spared |= {player} if event.cancelled else set()
        return player in self.spared

    def perform(self, node, values):
        word = node["word"]
        if node.op != "verb":
            self.last(node, values["who"], values.get("steps"))
            return
        for _ in itertools.repeat(None, values.get(word.repeats, 1)):
            if word.can and not self.call(word.can, **values):
                return
            in_full = bool(word.can or not word.affords or self.call(word.affords, **values))
            result = self.call(word.does, **values)
            self.game.settle()
            self.pronouns["did"] = in_full
            if word.gives:
                self.pronouns["amount"] = result
