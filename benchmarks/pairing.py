"""How many times fewer games a paired comparison needs than two independent runs, to measure a change in length.

That is the variance of the difference between independent runs over its variance on paired games. It depends on
the games alone, not on the machine. Run it with: python benchmarks/pairing.py
"""

import sys

from tabletune.analysis import compare, load_study

# The commonest card, and an item that is often bought: one that seldom is would flatter pairing. `--all` tries each.
CASES = {
    "one added card": ("shapes-and-colors", "cards", "hop", "count", 200_000),
    "one item's price": ("stacking-maze", "items", "move_2", "price", 30_000),
}
GOALS = {"one added card": 4, "one item's price": 2}


def saving(game: str, sheet: str, name: str, column: str, games: int) -> float:
    """For one more of something: a copy of a card, or a coin on a price."""
    study, key = load_study(game), f"{sheet}.{name}.{column}"
    return compare(study, vs={key: study.param(key).default + 1}, games=games).difference.saving("turns.mean")


def pairing_ratios() -> dict[str, float]:
    return {case: saving(*arguments) for case, arguments in CASES.items()}


def ratios_for_each(case: str) -> dict[str, float]:
    """The same for every card or item, on fewer games."""
    game, sheet, _, column, games = CASES[case]
    return {name: saving(game, sheet, name, column, games // 8) for name in load_study(game).tables[sheet][0].index}


if __name__ == "__main__":
    for case, ratio in pairing_ratios().items():
        print(f"{case}: {ratio:.1f} times fewer games (goal: {GOALS[case]})")
        if "--all" in sys.argv:
            print("  " + ", ".join(f"{name} {ratio:.1f}" for name, ratio in ratios_for_each(case).items()))
