"""The race's bots play fair, and the default one plays well."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from race_designs import BOTS, default_deck, designs, seeded
from race_table import choices_without_the_summary, table_with_a_bot_that_reads

from tabletune.analysis import load_study, run
from tabletune.sim.engine.kernel import Mode


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("bot", BOTS)
def test_redealing_what_is_hidden_never_changes_a_choice(bot, players):
    # Check mode asks the bot again on a redealt copy at every decision, and raises if the answers differ.
    simulator = load_study("shapes-and-colors", {"players": players, "bots": [bot]}).simulator()
    checked = simulator.play(0, 300, Mode(check=True))
    assert (checked.rows == simulator.play(0, 300).rows).all()


def test_nor_does_it_between_a_roll_and_its_move():
    simulator = load_study("shapes-and-colors", {"rules.secrets_after_roll": True}).simulator()
    assert (simulator.play(0, 300, Mode(check=True)).rows == simulator.play(0, 300).rows).all()


@pytest.mark.parametrize("secret", ["another hand", "the deck", "the dice"])
def test_a_bot_that_peeks_is_caught(secret):
    with pytest.raises(AssertionError, match="a bot peeks"):
        table_with_a_bot_that_reads(secret).play(0, 10, Mode(jit=False, check=True))


def test_a_bot_that_reads_its_own_hand_is_not_accused():
    assert len(table_with_a_bot_that_reads("its own hand").play(0, 4, Mode(jit=False, check=True)).rows) == 4


@pytest.mark.parametrize("bot", ["balanced", "racer", "bully", "hoarder"])
def test_the_summary_of_a_hand_never_hides_a_card_worth_playing(bot):
    simulator = load_study("shapes-and-colors", {"bots": [bot]}).simulator()
    for game in range(40):
        assert simulator.record(game)[1].tolist() == choices_without_the_summary(simulator, game)


@pytest.mark.slow
def test_nor_does_it_under_other_rules(tmp_path):
    @seeded(60)
    @given(designs(), st.booleans())
    def same_choices(design, usual_deck):
        simulator = replace(design, deck=default_deck() if usual_deck else design.deck).study(tmp_path).simulator()
        for game in range(3):
            assert simulator.record(game)[1].tolist() == choices_without_the_summary(simulator, game)

    same_choices()


def one_against_the_rest(players, rival):
    lineup = ["balanced", *[rival] * (players - 1)]
    return run(load_study("shapes-and-colors", {"players": players, "bots": lineup}), games=20_000, jobs=1)


@pytest.mark.parametrize("players", [2, 4, 6])
def test_balanced_beats_random(players):
    assert one_against_the_rest(players, "random")["bots.balanced"].low > 0.9


@pytest.mark.parametrize("players", [2, 4, 6])
def test_balanced_is_no_worse_than_farthest(players):
    assert one_against_the_rest(players, "farthest")["bots.balanced"].low > 1 / players
