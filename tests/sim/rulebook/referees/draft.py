"""Referee for Allotments; the length is the number of rounds played."""

import random

CARDS = {  # name: (kind, count)
    "Potato": ("vegetable", 14),
    "Marrow": ("vegetable", 6),
    "Runner Bean": ("vegetable", 16),
    "Asparagus": ("vegetable", 14),
    "Strawberry": ("fruit", 16),
    "Marigold": ("flower", 16),
    "Sunflower": ("flower", 4),
    "Beehive": ("tool", 6),
    "Compost Heap": ("tool", 8),
}
HAND, ROUNDS = 6, 3


def of_kind(plot: list[str], kind: str) -> int:
    return sum(CARDS[name][0] == kind for name in plot)


def score(plot: list[str]) -> int:
    return (
        2 * plot.count("Potato")
        + 3 * plot.count("Marrow")
        + 5 * (plot.count("Runner Bean") // 2)
        + 10 * (plot.count("Asparagus") // 3)
        + (0, 1, 3, 6, 10)[min(4, plot.count("Strawberry"))]
        + plot.count("Marigold")
        + 2 * plot.count("Sunflower")
        + 2 * plot.count("Beehive") * of_kind(plot, "flower")
        + plot.count("Compost Heap") * of_kind(plot, "vegetable")
    )


def play(rng: random.Random, players: int) -> tuple[list[int], int]:
    deck = [name for name, (_, count) in CARDS.items() for _ in range(count)]
    rng.shuffle(deck)  # 100 cards, of which at most 90 are dealt: it never runs out
    points = [0] * players
    for _ in range(ROUNDS):
        hands = [[deck.pop() for _ in range(HAND)] for _ in range(players)]
        plots: list[list[str]] = [[] for _ in range(players)]
        for _ in range(HAND):
            for seat, hand in enumerate(hands):
                card = rng.choice(sorted(set(hand)))
                hand.remove(card)
                plots[seat].append(card)
            hands = hands[-1:] + hands[:-1]
        flowers = [of_kind(plot, "flower") for plot in plots]
        for seat, plot in enumerate(plots):
            points[seat] += score(plot)
            if flowers[seat] >= 1 and flowers[seat] == max(flowers):
                points[seat] += 4
    return [seat for seat in range(players) if points[seat] == max(points)], ROUNDS
