"""Referee for The Night Train; the length is the number of Turns begun."""

import random

CARDS = {  # name: (rank, count)
    "Inspector": (1, 5),
    "Gossip": (2, 2),
    "Card Sharp": (3, 2),
    "Commuter": (4, 2),
    "Porter": (5, 2),
    "Pickpocket": (6, 2),
    "Duchess": (7, 1),
    "Stowaway": (8, 1),
}
RANK = {name: rank for name, (rank, _) in CARDS.items()}


def do_text(rng: random.Random, card: str, me: int, held: dict[int, str], asleep: set[int]) -> None:
    # Gossip and Pickpocket only look, which changes nothing in random play.
    awake = [seat for seat in held if seat != me and seat not in asleep]
    if card == "Commuter":
        asleep.add(me)
    elif card == "Stowaway":
        del held[me]
    elif card == "Inspector" and awake:
        foe = rng.choice(awake)
        if held[foe] == rng.choice([name for name in CARDS if name != "Inspector"]):
            del held[foe]
    elif card == "Card Sharp" and awake:
        foe = rng.choice(awake)
        if RANK[held[foe]] < RANK[held[me]]:
            del held[foe]
    elif card == "Porter" and awake:
        foe = rng.choice(awake)
        held[me], held[foe] = held[foe], held[me]


def play(rng: random.Random, players: int) -> tuple[list[int], int]:
    points = [0] * players
    first = turns = 0
    while max(points) < 3:
        deck = [name for name, (_, count) in CARDS.items() for _ in range(count)]
        rng.shuffle(deck)
        deck.pop()  # to the siding
        held = {seat: deck.pop() for seat in range(players)}  # the card of each player still in
        asleep: set[int] = set()
        seat = first
        while deck and len(held) > 1:
            if seat in held:
                turns += 1
                asleep.discard(seat)
                hand = [held[seat], deck.pop()]
                card = rng.choice(sorted(set(hand)))
                hand.remove(card)
                held[seat] = hand[0]
                do_text(rng, card, seat, held, asleep)
            seat = (seat + 1) % players
        best = max(RANK[name] for name in held.values())
        for seat, name in held.items():
            if RANK[name] == best:
                points[seat] += 1
        first = (first + 1) % players
    return [seat for seat in range(players) if points[seat] == max(points)], turns
