"""Referee for Bellringers; the length is the number of rounds played."""

import random

CARDS = [(suit, rank) for suit in ("Bells", "Ropes", "Candles") for rank in range(1, 10)]
HAND, ROUNDS = 8, 3


def play_trick(rng: random.Random, hands: list[list[tuple[str, int]]], leader: int, trump: str) -> int:
    trick = []
    led = None
    for step in range(len(hands)):
        seat = (leader + step) % len(hands)
        suit, rank = rng.choice([card for card in hands[seat] if card[0] == led] or hands[seat])
        hands[seat].remove((suit, rank))
        led = led or suit
        trick.append((suit == trump, suit == led, rank, seat))
    return max(trick)[-1]


def play(rng: random.Random, players: int) -> tuple[list[int], int]:
    points, bullseyes = [0] * players, [0] * players
    first = 0
    for _ in range(ROUNDS):
        deck = list(CARDS)
        rng.shuffle(deck)
        hands = [[deck.pop() for _ in range(HAND)] for _ in range(players)]
        trump, _ = deck.pop()
        predictions = [rng.randint(0, HAND) for _ in range(players)]
        wins = [0] * players
        leader = first
        for _ in range(HAND):
            leader = play_trick(rng, hands, leader, trump)
            wins[leader] += 1
        for seat in range(players):
            miss = abs(wins[seat] - predictions[seat])
            points[seat] += wins[seat] - 2 * miss
            if miss == 0:
                points[seat] += 5
                bullseyes[seat] += 1
        first = (first + 1) % players
    results = [(points[seat], bullseyes[seat]) for seat in range(players)]
    return [seat for seat in range(players) if results[seat] == max(results)], ROUNDS
