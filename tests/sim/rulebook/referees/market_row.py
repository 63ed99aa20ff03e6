"""Referee for Wreckers' Quay; the length is the number of Turns begun."""

import random
from dataclasses import dataclass, field

CARDS = {  # name: (kind, cost, count, start)
    "Copper Nail": ("goods", 0, 0, 7),
    "Boathook": ("weapon", 0, 0, 3),
    "Salt Cod": ("goods", 3, 12, 0),
    "Brandy Keg": ("goods", 6, 6, 0),
    "Cutlass": ("weapon", 3, 12, 0),
    "Swivel Gun": ("weapon", 5, 8, 0),
    "Fire Ship": ("weapon", 8, 4, 0),
    "Deckhand": ("crew", 2, 10, 0),
    "Pilot": ("crew", 5, 6, 0),
    "Bosun": ("crew", 4, 6, 0),
    "Sailmaker": ("crew", 3, 6, 0),
    "Press Gang": ("crew", 4, 4, 0),
    "Breaker's Yard": ("place", 3, 4, 0),
    "Tide Table": ("place", 2, 4, 0),
}
COINS = {"Copper Nail": 1, "Salt Cod": 2, "Brandy Keg": 3, "Bosun": 1, "Sailmaker": 1, "Breaker's Yard": 1}
DRAWS = {"Deckhand": 1, "Pilot": 2, "Tide Table": 1}
DAMAGE = {"Boathook": 1, "Cutlass": 2, "Swivel Gun": 4, "Deckhand": 1, "Bosun": 2}
Offer = tuple[str, int]  # a card in the market, and its rust tokens


@dataclass
class Player:
    deck: list[str]
    hand: list[str] = field(default_factory=list)
    discard: list[str] = field(default_factory=list)
    area: list[str] = field(default_factory=list)
    health: int = 30
    coins: int = 0

    def draw(self, rng: random.Random, count: int) -> None:
        for _ in range(count):
            if not self.deck:
                self.deck, self.discard = self.discard, []
                rng.shuffle(self.deck)
            if self.deck:
                self.hand.append(self.deck.pop())


def price(offer: Offer) -> int:
    name, rust = offer
    return max(0, CARDS[name][1] - rust)


def affordable(market: list[Offer], coins: int) -> list[Offer]:
    return sorted({offer for offer in market if price(offer) <= coins})


def add_rust(market: list[Offer]) -> None:
    market[:] = [(name, rust + 1) for name, rust in market]


def refill(market: list[Offer], stock: list[str]) -> None:
    while len(market) < 5 and stock:
        market.append((stock.pop(), 0))


def do_text(rng: random.Random, card: str, me: Player, opponents: list[Player], market: list[Offer]) -> None:
    me.coins += COINS.get(card, 0)
    me.draw(rng, DRAWS.get(card, 0))
    if card in DAMAGE:
        rng.choice(opponents).health -= DAMAGE[card]
    elif card == "Press Gang":
        rng.choice(opponents).health -= sum(CARDS[name][0] == "crew" for name in me.area)
    elif card == "Fire Ship":
        for opponent in opponents:
            opponent.health -= 6
    elif card == "Sailmaker":
        me.health += 2
    elif card == "Breaker's Yard":
        if trashed := rng.choice([*sorted(set(me.discard)), None]):
            me.discard.remove(trashed)
    elif card == "Tide Table":
        add_rust(market)


def play(rng: random.Random, players: int) -> tuple[list[int], int]:
    stock = [name for name, (_, _, count, _) in CARDS.items() for _ in range(count)]
    rng.shuffle(stock)
    starters = [name for name, (_, _, _, start) in CARDS.items() for _ in range(start)]
    seats = [Player(list(starters)) for _ in range(players)]
    for player in seats:
        rng.shuffle(player.deck)
        player.draw(rng, 5)
    market: list[Offer] = []
    refill(market, stock)
    turns = 0
    while True:
        for seat, me in enumerate(seats):
            if me.health <= 0:
                continue
            turns += 1
            me.coins = 1
            opponents = [player for player in seats if player is not me and player.health > 0]
            while me.hand:
                card = rng.choice(sorted(set(me.hand)))
                me.hand.remove(card)
                me.area.append(card)
                do_text(rng, card, me, opponents, market)
                opponents = [player for player in opponents if player.health > 0]
                if not opponents:
                    return [seat], turns
            while offer := rng.choice([*affordable(market, me.coins), None]):
                market.remove(offer)
                me.coins -= price(offer)
                me.discard.append(offer[0])
            add_rust(market)
            market = [(name, rust) for name, rust in market if rust < 4]
            refill(market, stock)
            me.discard += me.area
            me.area = []
            me.draw(rng, 5)
