"""Faults planted in the shipped games: each fix must clear its verdict on a fresh seed, and hide no new problem."""

import pytest
from fix_helpers import fixed, short_survey
from report_helpers import MAZE, RACE

from tabletune.analysis.results.card_list import card_list_of
from tabletune.reports.pages.balance import findings_of

DUEL, MARKET, BUILDER = {"bots": ["steady"]}, {"bots": ["spender"]}, {"bots": ["library"]}
PLANTED = {
    "race, too long": (RACE, "minutes.p50", "quick", {"board.tiles": 400, "games": 4000}),
    "race, a strong card": (RACE, "cards.leap", "quick", {"cards.leap.amount": 70, "games": 30_000}),
    "race, unfair seats": (RACE, "seat_gap", "quick", {"rules.head_start": 15, "games": 200_000}),
    "maze, a dear item": (MAZE, "items.move_2", "quick", {"items.move_2.price": 20, "games": 2000}),
    "maze, unfair seats": (
        MAZE,
        "seat_gap",
        "quick",
        {"income.second_player_bonus": 25, "targets.seat_gap": [0, 0.08], "games": 4000},
    ),
    "duel, unfair seats": ("duel", "seat_gap", "quick", DUEL | {"rules.head_start": 12, "games": 120_000}),
    "duel, a strong card": ("duel", "cards.volley", "standard", DUEL | {"cards.volley.n1": 8, "games": 4000}),
    "market row, a strong card": (
        "market-row",
        "cards.swivel_gun",
        "standard",
        MARKET | {"cards.swivel_gun.n1": 14, "games": 3000},
    ),
    "market row, too long": (
        "market-row",
        "minutes.p50",
        "quick",
        MARKET | {"rules.health": 200, "targets.minutes.p50": [8, 16], "games": 2000},
    ),
    "deck-builder, too long": (
        "deck-builder",
        "rounds.p50",
        "quick",
        BUILDER | {"cards.castle.count": 24, "targets.rounds.p50": [14, 21], "games": 2000},
    ),
}


def problems(findings):
    return {finding.subject for finding in findings if finding.severity == "problem"}


@pytest.mark.trial
@pytest.mark.parametrize("fault", PLANTED)
def test_the_fix_clears_the_verdict_on_a_fresh_seed(fault):
    game, subject, effort, settings = PLANTED[fault]
    before = fixed(short_survey(game, settings, effort), subject)
    print(before[0].text, before[0].fix and before[0].fix.text, sep="\n")
    assert (before[0].subject, before[0].severity) == (subject, "problem")
    fix = before[0].fix
    assert fix.set

    fresh = short_survey(game, {**settings, **fix.set, "seed": 1234}, effort)
    after, cards = findings_of(fresh), card_list_of(fresh.study)
    assert [finding.text for finding in after if finding.subject == subject and finding.severity != "fine"] == []
    assert subject not in map(cards.key, cards.unused(fresh.headline))
    assert problems(after) - problems(before) <= {finding.subject for finding in fix.worsens}
