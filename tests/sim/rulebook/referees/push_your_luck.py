"""Referee for One More Bucket; the length is the number of Turns begun."""

import random

CARDS = {"Shrimp": 12, "Mussel": 9, "Oyster": 5, "Wave": 8, "Sandbag": 2}  # name: count
WORTH = {"Shrimp": 1, "Mussel": 2, "Oyster": 4}


def score(row: list[str]) -> int:
    bonus = 3 if {"Shrimp", "Mussel", "Oyster"} <= set(row) else 0
    return sum(WORTH.get(name, 0) for name in row) + bonus


def turn(rng: random.Random, deck: list[str], discard: list[str]) -> int:
    row: list[str] = []
    while True:
        if not deck:
            deck.extend(discard)
            discard.clear()
            rng.shuffle(deck)
        card = deck.pop()
        if card == "Wave" and "Sandbag" in row:
            row.remove("Sandbag")
            discard.extend(["Wave", "Sandbag"])
        else:
            row.append(card)
        bust = row.count("Wave") >= 2
        if bust or rng.choice([True, False]):
            discard.extend(row)
            return 0 if bust else score(row)


def play(rng: random.Random, players: int) -> tuple[list[int], int]:
    deck = [name for name, count in CARDS.items() for _ in range(count)]
    rng.shuffle(deck)
    discard: list[str] = []
    points = [0] * players
    turns = 0
    while max(points) < 40:
        for seat in range(players):
            turns += 1
            points[seat] += turn(rng, deck, discard)
    return [seat for seat in range(players) if points[seat] == max(points)], turns
