"""Referee for Forge and Thorn (seat 0 is the Smith); the length is the number of Turns begun."""

import random
from dataclasses import dataclass, field

FACTIONS = ("Smith", "Ranger")
CARDS = {  # name: (faction, kind, cost, count)
    "Jab": (None, "attack", 1, 4),
    "Brace": (None, "skill", 1, 2),
    "Second Wind": (None, "skill", 1, 1),
    "Turn Aside": (None, "reaction", 0, 2),
    "Sledge": ("Smith", "attack", 3, 3),
    "Shield Shove": ("Smith", "attack", 2, 3),
    "Bellows": ("Smith", "gear", 2, 1),
    "Riveted Plate": ("Smith", "gear", 3, 1),
    "Quench": ("Smith", "skill", 1, 1),
    "Bodkin": ("Ranger", "attack", 2, 3),
    "Volley": ("Ranger", "attack", 1, 3),
    "Briar Snare": ("Ranger", "skill", 2, 1),
    "Whetted Tips": ("Ranger", "gear", 3, 1),
    "Cut the Straps": ("Ranger", "skill", 1, 1),
}


@dataclass
class Player:
    deck: list[str]
    hand: list[str] = field(default_factory=list)
    discard: list[str] = field(default_factory=list)
    area: list[str] = field(default_factory=list)
    gear: list[str] = field(default_factory=list)  # the cards that stay in play
    snares: list[int] = field(default_factory=list)  # turns left of each Briar Snare on this player
    health: int = 30
    armor: int = 0

    def draw(self, rng: random.Random, count: int) -> None:
        for _ in range(count):
            if not self.deck:
                self.deck, self.discard = self.discard, []
                rng.shuffle(self.deck)
            if self.deck:
                self.hand.append(self.deck.pop())

    def playable(self, energy: int) -> list[str]:
        return sorted({name for name in self.hand if CARDS[name][1] != "reaction" and CARDS[name][2] <= energy})


def attack(rng: random.Random, me: Player, foe: Player, damage: int, ignore_armor: bool = False) -> None:
    damage += me.gear.count("Whetted Tips")
    while damage > 0 and "Turn Aside" in foe.hand and rng.choice([True, False]):
        foe.hand.remove("Turn Aside")
        foe.area.append("Turn Aside")
        damage = max(0, damage - 2)
    absorbed = 0 if ignore_armor else min(foe.armor, damage)
    foe.armor -= absorbed
    foe.health -= damage - absorbed


def do_text(rng: random.Random, card: str, me: Player, foe: Player) -> None:
    if card == "Jab":
        attack(rng, me, foe, 2)
    elif card == "Brace":
        me.armor += 2
    elif card == "Second Wind":
        me.draw(rng, 2)
    elif card == "Sledge":
        attack(rng, me, foe, 7)
    elif card == "Shield Shove":
        attack(rng, me, foe, 3)
        me.armor += 1
    elif card == "Quench":
        me.health = min(30, me.health + 3)
    elif card == "Bodkin":
        attack(rng, me, foe, 4, ignore_armor=True)
    elif card == "Volley":
        attack(rng, me, foe, 1)
        me.draw(rng, 1)
    elif card == "Briar Snare":
        foe.snares.append(2)
    elif card == "Cut the Straps" and foe.gear:
        destroyed = rng.choice(sorted(set(foe.gear)))
        foe.gear.remove(destroyed)
        foe.discard.append(destroyed)


def play(rng: random.Random, players: int) -> tuple[list[int], int]:
    seats = []
    for faction in FACTIONS:
        deck = [name for name, (owner, _, _, count) in CARDS.items() if owner in (None, faction) for _ in range(count)]
        rng.shuffle(deck)
        seats.append(Player(deck))
        seats[-1].draw(rng, 3)
    seats[1].armor = 4
    turns = 0
    while True:
        seat = turns % 2
        me, foe = seats[seat], seats[1 - seat]
        turns += 1
        me.health -= 2 * len(me.snares)
        me.snares = [left - 1 for left in me.snares if left > 1]
        if me.health <= 0:
            return [1 - seat], turns
        me.armor += me.gear.count("Riveted Plate")
        energy = 3 + me.gear.count("Bellows")
        me.draw(rng, 2)
        while card := rng.choice([*me.playable(energy), None]):
            _, kind, cost, _ = CARDS[card]
            energy -= cost
            me.hand.remove(card)
            (me.gear if kind == "gear" else me.area).append(card)
            do_text(rng, card, me, foe)
            if foe.health <= 0:
                return [seat], turns
        lasting = ["Briar Snare"] * len(foe.snares)  # in play until they are over
        for card in lasting:
            me.area.remove(card)
        me.discard += me.area
        me.area = lasting
        while len(me.hand) > 6:
            card = rng.choice(sorted(set(me.hand)))
            me.hand.remove(card)
            me.discard.append(card)
