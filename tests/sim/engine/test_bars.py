"""A bot can be barred from several cards at once."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabletune.analysis import InputError, load_study, run
from tabletune.sim.engine.rules.bars import MAX_BARS, bars_of, is_barred_in, rows_in
from tabletune.sim.engine.schema.limits import MAX_KINDS

ROWS = st.integers(0, MAX_KINDS - 1)


@settings(derandomize=True, max_examples=200)
@given(st.sets(ROWS, max_size=MAX_BARS), ROWS)
def test_a_word_holds_just_the_rows_that_were_put_in(rows, other):
    bars = bars_of(rows)
    assert rows_in(bars) == sorted(rows) and bars < 2**63
    assert all(is_barred_in(bars, row) == (row in rows) for row in (*rows, other, 0))


@pytest.mark.parametrize(
    ("game", "bot", "counter", "barred", "free"),
    [
        ("deck-builder", "random", "bought", ["hag", "library", "wall"], "hamlet"),
        ("draft", "random", "played", ["sunflower", "marrow"], "potato"),
        ("shapes-and-colors", "balanced", "played", ["switch", "shield"], "hop"),
    ],
)
def test_no_barred_card_is_used(game, bot, counter, barred, free):
    study = load_study(game, {"bots": [bot], "max_rounds": 40})
    usual, result = (run(study.set({f"bot.{bot}.without": cards}), games=200) for cards in ([], barred))
    assert result.value(f"counters.{counter}.{free}") > 0
    assert all(usual.value(f"counters.{counter}.{card}") > 0 for card in barred)
    assert all(result.value(f"counters.{counter}.{card}") == 0 for card in barred)


def test_the_ways_of_writing_several_agree():
    ways = (["Hag", "Wall"], "wall+hag", "Hag, Wall", ["wall", "Hag", "hag"])
    studies = [load_study("deck-builder", {"bots": ["money"], "bot.money.without": way}) for way in ways]
    assert len({study.identity for study in studies}) == 1
    assert studies[0].resolved["bot.money.without"] == "Hag+Wall"


@pytest.mark.parametrize(
    ("cards", "message"),
    [(["Hag", "Wal"], "Wall"), (["Hag", "Wall", "Fair", "Study", "Hut", "Manor", "Crown"], "the most is 6")],
)
def test_a_wrong_list_is_refused(cards, message):
    with pytest.raises(InputError, match=message):
        load_study("deck-builder", {"bot.money.without": cards})
