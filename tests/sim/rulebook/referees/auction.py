"""Referee for Lost Property Office; the length is the number of times a player is called on to bid or drop out."""

import random

CARDS = {"Umbrella": 4, "Suitcase": 3, "Violin": 2, "Glove": 4, "Leaking Parcel": 2}  # name: count
WORTH = {"Umbrella": 2, "Suitcase": 4, "Violin": 7, "Leaking Parcel": -3}


def score(collection: list[str]) -> int:
    return sum(WORTH.get(name, 0) for name in collection) + 8 * (collection.count("Glove") // 2)


def play(rng: random.Random, players: int) -> tuple[list[int], int]:
    deck = [name for name, count in CARDS.items() for _ in range(count)]
    rng.shuffle(deck)
    coins = [15] * players
    collections: list[list[str]] = [[] for _ in range(players)]
    opener = calls = 0
    while deck:
        lot = deck.pop()
        high, bidder = 0, None
        still_in = set(range(players))
        seat = opener
        while still_in - {bidder}:
            if seat in still_in:
                calls += 1
                bid = rng.choice([*range(high + 1, coins[seat] + 1), None])
                if bid is None:
                    still_in.remove(seat)
                else:
                    high, bidder = bid, seat
            seat = (seat + 1) % players
        if bidder is None:
            bidder = opener
        coins[bidder] -= high
        collections[bidder].append(lot)
        opener = (opener + 1) % players
    results = [(score(collections[seat]) + coins[seat] // 3, coins[seat]) for seat in range(players)]
    return [seat for seat in range(players) if results[seat] == max(results)], calls
