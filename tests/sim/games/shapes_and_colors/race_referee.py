"""A referee for Shapes and Colors, written from docs/shapes-and-colors.md without sight of the simulator.

It plays the game again beside a replay. Dice, shuffles and choices are read from the events and checked to
be legal; all else is worked out here, and must be the very next event. It must never import tabletune, or
the two could share a mistake.
"""

import math
from collections import Counter
from dataclasses import dataclass, field

from race_rules import COLORS, DICE_EFFECTS, GO, SHAPES, TIMED_EFFECTS

COUNTERS = (
    "rolls",
    "matches",
    "bumps",
    "tiles_lost",
    "worst_setback",
    "stays",
    "cards_drawn",
    "reshuffles",
    "forced_plays",
)


class Foul(AssertionError):
    """The event at `index` is not one that the rules allow there."""

    def __init__(self, reason, events, index):
        recent = [{k: v for k, v in e.items() if k != "text"} for e in events[: index + 1][-12:]]
        super().__init__("\n".join([f"event {index}: {reason}", *map(str, recent)]))
        self.index = index


class GameOver(Exception):
    """Unwinds whatever was being resolved: a game ends the moment that it is won."""


@dataclass
class Play:
    """What a card remembers from one of its effects to the next."""

    player: int
    changes_dice: bool
    opponent: int | None = None
    shielded: dict[int, bool] = field(default_factory=dict)


def referee(boards, deck, rules, events):
    """Raise Foul unless `events` is a whole, legal game. `boards` maps a name to (color, shape) tiles."""
    Referee(boards, deck, rules, events).game()


class Referee:
    def __init__(self, boards, deck, rules, events):
        self.boards, self.rules, self.events = boards, rules, events
        self.index = 0
        self.seats = range(1, rules.players + 1)
        self.tiles, self.end = {}, None
        self.position = dict.fromkeys(self.seats, GO)
        self.skips, self.extra_rolls = Counter(), Counter()
        self.cards = {card.name: card for card in deck}
        self.pile = Counter({card.name: card.count for card in deck})
        self.discards = Counter()
        self.hands = {seat: Counter() for seat in self.seats}
        self.dice = None
        self.turns, self.turn_began = 0, 0
        self.winners = []
        self.counters, self.drawn, self.played = Counter(), Counter(), Counter()

    # Reading events

    def require(self, allowed, reason):
        """Object to the event that was read last."""
        if not allowed:
            raise Foul(reason, self.events, self.index - 1)

    def comes(self, kind, **fields):
        if self.index == len(self.events):
            return False
        event = self.events[self.index]
        return event["event"] == kind and all(event.get(key) == value for key, value in fields.items())

    def expect(self, kind, **fields):
        endless = self.index - self.turn_began >= self.rules.endless_turn
        if endless and kind != "end" and self.comes("end"):
            raise GameOver
        if not self.comes(kind, **fields):
            raise Foul(f"expected {kind} {fields}", self.events, self.index)
        self.index += 1
        return self.events[self.index - 1]

    # The game and its turns

    def game(self):
        board = self.expect("start")["board"]
        self.require(board in self.boards, "no such board")
        self.tiles = dict(enumerate(self.boards[board], start=1))
        self.end = len(self.tiles) + 1
        try:
            for _ in range(self.rules.max_rounds):
                for seat in self.seats:
                    self.turn(seat)
        except GameOver:
            pass
        self.result()

    def turn_order(self, first):
        return [*self.seats[first - 1 :], *self.seats[: first - 1]]

    def turn(self, seat):
        self.turn_began = self.index
        self.expect("turn", seat=seat)
        self.turns += 1
        if self.turns == 1 and self.rules.head_start:
            for later in self.seats[1:]:
                self.position[later] = self.position[later - 1] + self.rules.head_start
                self.expect("head_start", seat=later, tile=self.position[later])
        if self.skips[seat]:
            self.expect("skipped", seat=seat)
            self.skips[seat] -= 1
            return
        self.roll_and_move(seat)
        while self.extra_rolls[seat]:
            self.extra_rolls[seat] -= 1
            self.roll_and_move(seat)

    def roll_and_move(self, seat):
        self.secret_cards_before_roll(seat)
        self.roll(seat)
        self.secret_cards_after_roll(seat)
        while self.comes("play", seat=seat):
            card = self.play_from_hand(seat)
            self.require(card.kinds & DICE_EFFECTS, "after the roll, a card must change the dice")
            self.resolve(seat, card, changes_dice=True)
            self.secret_cards_after_roll(seat)
        if self.comes("stay"):
            self.expect("stay", seat=seat)
            self.counters["stays"] += 1
            self.extra_rolls[seat] = 0
            return
        to = self.chosen_destination(seat)
        if self.move(seat, to) and self.tiles[to] == self.dice:
            self.expect("match", seat=seat)
            self.counters["matches"] += 1
            if self.rules.cards:
                self.draw(seat)
            if self.rules.go_again:
                self.extra_rolls[seat] += 1

    def may_play_secrets(self, roller):
        return self.turn_order(roller) if self.rules.secret_timing == "any_time" else [roller]

    def secret_cards_before_roll(self, roller):
        for seat in self.may_play_secrets(roller):
            while self.comes("play", seat=seat):
                card = self.play_from_hand(seat)
                self.require(not card.kinds & TIMED_EFFECTS, "this card must wait for its moment")
                self.resolve(seat, card)

    def secret_cards_after_roll(self, roller):
        if not self.rules.secrets_after_roll:
            return
        untimed = [name for name, card in self.cards.items() if not card.kinds & TIMED_EFFECTS]
        for seat in self.may_play_secrets(roller):
            while any(self.comes("play", seat=seat, card=name) for name in untimed):
                self.resolve(seat, self.play_from_hand(seat))

    def read_dice(self, kind, seat):
        event = self.expect(kind, seat=seat)
        self.require(event["color"] in COLORS and event["shape"] in SHAPES, "no such face")
        return event["color"], event["shape"]

    def roll(self, seat):
        self.dice = self.read_dice("roll", seat)
        self.counters["rolls"] += 1

    def set_die(self, seat):
        color, shape = self.read_dice("set_die", seat)
        self.require(color == self.dice[0] or shape == self.dice[1], "only one die may be turned")
        self.dice = color, shape

    # Moving

    def tiles_with(self, color, shape, among):
        return [t for t in among if color in (None, self.tiles[t][0]) and shape in (None, self.tiles[t][1])]

    def destinations(self, seat):
        color, shape = self.dice
        ahead = range(self.position[seat] + 1, self.end)
        of_color = self.tiles_with(color, None, ahead) or [self.end]
        of_shape = self.tiles_with(None, shape, ahead) or [self.end]
        if self.rules.movement == "any":
            return {*of_color, *of_shape}
        of_both = self.tiles_with(color, shape, ahead) if self.rules.movement == "next" else []
        return {of_color[0], of_shape[0], *of_both[:1]}

    def chosen_destination(self, seat):
        destinations = sorted(self.destinations(seat))
        for to in destinations:
            if self.comes("move", to=to) or self.comes("shield_bump", tile=to):
                return to
        self.expect(f"a stay, or a move to one of {destinations}", seat=seat)
        raise AssertionError("no event has that name")

    def occupant(self, tile):
        return next((seat for seat in self.seats if tile != GO and self.position[seat] == tile), None)

    def place(self, seat, to):
        lost = max(0, self.position[seat] - to)
        self.counters["worst_setback"] = max(self.counters["worst_setback"], lost)
        self.position[seat] = to
        return lost

    def move(self, seat, to):
        """Move a token, by a roll or a card, and say whether it got there."""
        start = self.position[seat]
        if to == start:
            return False
        victim = self.occupant(to) if self.rules.bump else None
        if victim and self.shields(victim, "shield_bump", mover=seat, tile=to):
            return False
        self.expect("move", seat=seat, start=start, to=to)
        self.place(seat, to)
        if to == self.end:
            self.winners = [seat]
            raise GameOver
        if victim:
            self.bump(victim, came_from=start)
        return True

    def bump(self, victim, came_from):
        start = self.position[victim]
        if self.rules.bump_to == "go":
            to = GO
        elif self.rules.bump_to == "swap":
            to = came_from
        else:
            to = max(GO, start - self.rules.bump_to)
            while self.occupant(to):
                to -= 1
        self.expect("bump", seat=victim, start=start, to=to)
        self.counters["bumps"] += 1
        self.counters["tiles_lost"] += self.place(victim, to)

    # The deck and the hands

    def take(self, cards, name, where):
        self.require(cards[name] > 0, f"{name} is not in {where}")
        cards[name] -= 1
        return self.cards[name]

    def draw(self, seat):
        if not self.pile.total():
            if not self.discards.total():
                return
            self.expect("reshuffle", cards=self.discards.total())
            self.counters["reshuffles"] += 1
            self.pile, self.discards = self.discards, Counter()
        card = self.take(self.pile, self.expect("draw", seat=seat)["card"], "the deck")
        self.counters["cards_drawn"] += 1
        self.drawn[card.name] += 1
        if card.secret:
            self.receive(seat, card)
        else:
            self.play_at_once(seat, card)

    def receive(self, seat, card):
        if self.hands[seat].total() < self.rules.hand_limit:
            self.expect("keep", seat=seat, card=card.name)
            self.hands[seat][card.name] += 1
            return
        self.counters["forced_plays"] += 1
        if card.kinds <= TIMED_EFFECTS:
            self.discard(card)
        else:
            self.play_at_once(seat, card)

    def discard(self, card):
        self.expect("discard", card=card.name)
        self.discards[card.name] += 1

    def play_at_once(self, seat, card):
        self.expect("play", seat=seat, card=card.name)
        self.resolve(seat, card)

    def play_from_hand(self, seat):
        return self.take(self.hands[seat], self.expect("play", seat=seat)["card"], "the hand")

    def shields(self, seat, kind, **threat):
        """Give `seat` its chance to answer a threat, and say whether it did."""
        if not self.comes(kind, seat=seat, **threat):
            return False
        self.expect(kind)
        held = [self.cards[name] for name in +self.hands[seat]]
        self.require(any("shield" in card.kinds for card in held), "no shield in the hand")
        card = self.play_from_hand(seat)
        self.require("shield" in card.kinds, "not a shield")
        self.resolve(seat, card)
        return True

    # Resolving a card

    def resolve(self, player, card, changes_dice=False):
        self.played[card.name] += 1
        play = Play(player, changes_dice)
        for effect in card.effects:
            for target in self.targets(play, effect):
                if target != player and target not in play.shielded:
                    play.shielded[target] = self.shields(target, "shield_card")
                if not play.shielded.get(target):
                    self.apply(play, effect, target)
        self.discard(card)

    def targets(self, play, effect):
        others = self.turn_order(play.player)[1:]
        if effect.kind == "none":
            return []  # It touches nobody, so there is no one to choose and nothing to shield.
        if effect.target == "self":
            return [play.player]
        if effect.target == "others":
            return others
        if effect.target == "opponent":
            if play.opponent is None:
                play.opponent = self.expect("aim", seat=play.player)["target"]
                self.require(play.opponent in others, "not an opponent")
            return [play.opponent]
        # max and min return the first of a tie, which the player therefore loses.
        pick = {"leader": max, "last": min}[effect.target]
        return [pick([*others, play.player], key=self.position.get)]

    def apply(self, play, effect, target):
        player, here = play.player, self.position[target]
        match effect.kind:
            case "move":
                farthest = self.end if self.rules.cards_can_win else self.end - 1
                self.move(target, max(GO, min(here + effect.amount, farthest)))
            case "go_to":
                way = range(here + 1, self.end) if effect.amount > 0 else range(here - 1, GO, -1)
                self.move(target, next(iter(self.tiles_with(effect.color, effect.shape, way)), here))
            case "to_go":
                self.move(target, GO)
            case "swap" if target != player:
                self.expect("swap", seat=player, target=target)
                self.place(target, self.position[player])
                self.place(player, here)
            case "skip":
                self.expect("skip", seat=target, turns=effect.amount)
                self.skips[target] += effect.amount
            case "steal" if target != player and self.hands[target].total():
                name = self.expect("steal", seat=player, target=target)["card"]
                self.receive(player, self.take(self.hands[target], name, "the target's hand"))
            case "extra_roll":
                self.expect("extra_roll", seat=player, rolls=effect.amount)
                self.extra_rolls[player] += effect.amount
            case "draw":
                for _ in range(effect.amount):
                    self.draw(player)
            case "reroll" if play.changes_dice:
                self.roll(player)
            case "set_die" if play.changes_dice:
                self.set_die(player)

    # The result

    def result(self):
        rules = self.rules
        rounds = math.ceil(self.turns / rules.players)
        end = self.expect("end", winners=self.winners, unfinished=not self.winners, turns=self.turns, rounds=rounds)
        seconds = self.counters["rolls"] * rules.seconds_per_roll
        seconds += self.counters["cards_drawn"] * rules.seconds_per_card
        self.require(math.isclose(end["minutes"], seconds / 60), f"the game took {seconds / 60} minutes")
        counters = {name: self.counters[name] for name in COUNTERS}
        held = sum(self.hands.values(), Counter())
        for prefix, tally in {"drawn": self.drawn, "played": self.played, "held": held}.items():
            for name in self.cards:
                counters[f"{prefix}.{name.lower().replace(' ', '_')}"] = tally[name]
        for name in sorted({*counters, *end["counters"]}):
            self.require(end["counters"].get(name) == counters.get(name), f"{name} is {counters.get(name)}")
        if self.index < len(self.events):
            raise Foul("the game is over", self.events, self.index)
