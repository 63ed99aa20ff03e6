"""Dice and piles: fair, independent, and the same compiled as in plain Python."""

from collections import Counter
from itertools import permutations

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import chdtrc

from tabletune.sim import (
    MAX_SEATS,
    NO_CARD,
    GameState,
    discard,
    draw,
    draw_among,
    luck,
    name_hash,
    pick,
    put_back,
    roll,
)
from tabletune.sim.engine.compiler.native import (
    branch_off,
    count_bits,
    lowest_bit,
    rotate_bits,
    scramble,
    without_lowest_bit,
)
from tabletune.sim.engine.rules.chance import reseed
from tabletune.sim.engine.rules.piles import PileSpec
from tabletune.sim.engine.schema.records import fields, layout
from tabletune.sim.engine.schema.views import blank

STATE = layout(fields(GameState), {})


def new_state(game):
    state = blank(STATE, fields(GameState))
    state.players = MAX_SEATS
    reseed(state, scramble(1, game))
    return state


class Cards:
    def __init__(self, counts):
        self.rows, self.count = len(counts), np.array(list(counts.values()))
        self.key = [name_hash(name) for name in counts]


def new_pile(**counts):
    spec = PileSpec("cards")
    pile = blank(spec.layout(), {})
    spec.fill(pile, Cards(counts), 0)
    return pile


def assert_uniform(outcomes, possible):
    counts, expected = Counter(outcomes), len(outcomes) / len(possible)
    assert counts.keys() == set(possible)
    assert chdtrc(len(possible) - 1, sum((count - expected) ** 2 / expected for count in counts.values())) > 1e-4


def test_scramble_is_splitmix64():
    # The first outputs of the reference generator from the seed 1234567.
    outputs = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [scramble(1234567, index) % 2**64 for index in (1, 2, 3)] == outputs


def test_each_native_operation_agrees_with_its_twin():
    twins = (scramble, count_bits, lowest_bit, rotate_bits, branch_off)
    mix, count, lowest, rotate, branch = (function.native for function in twins)
    machine = numba.njit(lambda a, b: (mix(a, b), count(a), lowest(a), rotate(a, b), branch(a, b)))
    words = [0, 1, -1, 2**63 - 1, -(2**63), 1 << 40, *(scramble(5, index) for index in range(20))]
    for a, b in permutations(words, 2):
        assert machine(a, b) == (scramble(a, b), count_bits(a), lowest_bit(a), rotate_bits(a, b), branch_off(a, b))


def test_the_lowest_bit_is_dropped_alike_in_both_twins():
    native = without_lowest_bit.native
    machine = numba.njit(lambda bits: native(bits))
    for bits, left in ((0, 0), (12, 8), (-1, -2), (-(2**63), 0), (1 - 2**63, -(2**63))):
        assert machine(bits) == without_lowest_bit(bits) == left


def test_successive_rolls_other_seats_and_other_streams_are_independent():
    outcomes = []
    for game in range(3000):
        state = new_state(game)
        first, second, state.turn = roll(state, 2), roll(state, 3), 1
        outcomes.append(
            (first, second, roll(state, 2), pick(state, 0, 2), pick(state, 1, 2), luck(state, 0, 0, 0) < 0.5)
        )
    assert len(set(outcomes)) == 96
    assert_uniform(outcomes, set(outcomes))


def test_using_one_stream_leaves_the_others_alone():
    quiet, busy = new_state(0), new_state(0)
    pick(busy, 3, 10)
    busy.turn = 1
    roll(busy, 6)
    busy.turn = 0
    first, second = ((roll(s, 10**6), pick(s, 4, 10**6), luck(s, 1, 2, 3)) for s in (quiet, busy))
    assert first == second


def dealt(state, pile):
    pass


def reshuffled(state, pile):
    for card in sorted(draw(state, pile) for _ in range(4)):
        discard(pile, card)


def with_the_top_card_put_back(state, pile):
    put_back(pile, draw(state, pile))


@pytest.mark.parametrize("before", [dealt, reshuffled, with_the_top_card_put_back])
def test_every_order_of_a_pile_is_equally_likely(before):
    orders = []
    for game in range(1200):
        state, pile = new_state(game), new_pile(a=2, b=1, c=1)
        before(state, pile)
        orders.append(tuple(draw(state, pile) for _ in range(4)))
    assert_uniform(orders, set(permutations([0, 0, 1, 2])))


def test_a_card_that_is_put_back_is_no_likelier_to_come_next():
    again = []
    for game in range(1000):
        state, pile = new_state(game), new_pile(a=1, b=1)
        put_back(pile, card := draw(state, pile))
        again.append(draw(state, pile) == card)
    assert_uniform(again, [False, True])


def test_adding_cards_leaves_the_others_in_their_order():
    def order(game, **counts):
        state, pile = new_state(game), new_pile(**counts)
        return [list(counts)[draw(state, pile)] for _ in range(pile.left)]

    for game in range(20):
        assert [name for name in order(game, new=2, a=3, b=4) if name != "new"] == order(game, a=3, b=4)


@pytest.mark.parametrize("kinds", [3, 30, 200])
def test_a_pile_keeps_one_order_however_its_cards_are_taken(kinds):
    counts, anything = {f"card {row}": 2 for row in range(kinds)}, [True] * kinds
    some = [row % 3 == 0 for row in range(kinds)]
    for game in range(3):
        state, searched, drawn = new_state(game), new_pile(**counts), new_pile(**counts)
        for turn in range(2 * kinds):
            if turn % 5 == 1:
                assert draw_among(state, drawn, some) == draw_among(state, searched, some)
            assert draw(state, drawn) == draw_among(state, searched, anything)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["draw", "draw", "among", "discard", "put back"]), max_size=60))
def test_a_pile_neither_loses_nor_invents_a_card(moves):
    state, pile = new_state(0), new_pile(a=3, b=0, c=2)
    left, discards, hand = [0, 0, 0, 2, 2], [], []
    for move in moves:
        if move in ("draw", "among"):
            if move == "draw" and not left:
                left, discards = discards, []
            card = draw(state, pile) if move == "draw" else draw_among(state, pile, [False, False, True])
            assert card in ([one for one in left if move == "draw" or one == 2] or [NO_CARD])
            if card != NO_CARD:
                left.remove(card)
                hand.append(card)
        elif hand:
            (discard if move == "discard" else put_back)(pile, hand[0])
            (discards if move == "discard" else left).append(hand.pop(0))
        assert (pile.left, pile.discarded) == (len(left), len(discards))
