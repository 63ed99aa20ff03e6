"""Piles that gain cards, and reshuffles that the rules ask for."""

from collections import Counter

import pytest

from tabletune.analysis import load_study
from tabletune.sim import NO_CARD, discard, draw, draw_among, reshuffle
from tabletune.sim.engine.loop.audit import clone
from tabletune.sim.engine.loop.job import FRESH, LIVE, SHADOW
from tabletune.sim.engine.loop.playout import seat_players

GAME = """\
from tabletune.sim import *
class Cards(Deck):
    gem: Flags = column("A gem", blank=False)
class Design(GameDesign):
    cards: Cards = sheet(Cards, "cards.csv")
class State(GameState):
    deck: Pile = pile("cards")
GAME = Game(title="Pile", state=State, design=Design, apply=lambda state, design, action: finish(state))
"""
ROCK, GEM = 0, 1


@pytest.fixture
def table(tmp_path):
    (tmp_path / "game.py").write_text(GAME, encoding="utf-8")
    (tmp_path / "cards.csv").write_text("name,count,gem\nRock,9,no\nGem,1,yes\n", encoding="utf-8")
    (job,), (design,), states, bots = load_study(tmp_path / "game.py").simulator().workspace(jit=False)
    seat_players(job, states[LIVE], states[FRESH], bots, 0)
    return job, design, states[LIVE], states[SHADOW]


def drawn_dry(state):
    return list(iter(lambda: draw(state, state.deck), NO_CARD))


@pytest.mark.parametrize("gained", [0, 100, 1000])
def test_a_copy_has_every_card(table, gained):
    job, _, state, copy = table
    for _ in range(gained):
        discard(state.deck, GEM)
    clone(job, copy, state)
    cards = drawn_dry(copy)
    assert Counter(cards) == {ROCK: 9, GEM: 1 + gained}
    assert cards == drawn_dry(state)


def test_draw_among_finds_a_discard_only_after_a_reshuffle(table):
    _, design, state, _ = table
    discard(state.deck, draw_among(state, state.deck, design.cards.gem))
    discard(state.deck, draw(state, state.deck))
    assert draw_among(state, state.deck, design.cards.gem) == NO_CARD
    reshuffle(state, state.deck)
    assert (state.deck.left, state.deck.discarded, state.deck.reshuffles) == (10, 0, 1)
    assert draw_among(state, state.deck, design.cards.gem) == GEM
    assert drawn_dry(state) == [ROCK] * 9


def test_a_pile_that_is_full_says_so(table):
    with pytest.raises(AssertionError, match="at most 5,000 cards"):
        for _ in range(5000):
            discard(table[2].deck, GEM)
