"""The sheet of a game in words has whichever columns its rules and cards mention."""

import pytest

from tabletune.analysis.inputs.sheets.reading import Reading, read_sheet
from tabletune.sim import Deck, InputError, sheet
from tabletune.sim.engine.schema.texts import TextColumn

RULES = "each card's count, cost, kind, suit and rank"


def read(text, **columns):
    def mentions(header):
        return header.lower().split()[0] in RULES

    spec = sheet(Deck, "cards.csv", group="deck", text=TextColumn(mentions=mentions, blank_is_nothing=True))
    return read_sheet(text.encode(), "cards.csv", spec, reading=Reading(columns=tuple(columns.items())))[0]


def test_a_column_is_read_if_the_rules_or_a_card_mention_it():
    table = read("name,count,Suit,Rank,Hit points,Artist,text\nA,1,Red,-2,3,Jo,\nB,1,,,4,Al,Gain its hit points.")
    assert (table.own, table.own_words, table.ignored) == (("suit", "rank", "hit_points"), ("suit",), ("Artist",))
    assert [[row[header] for header in table.own] for row in table.rows] == [["Red", -2, 3], [None, None, 4]]


@pytest.mark.parametrize("rows", ["rank\nA,1,2\nB,1,3x\nC,1,4", "cost\nA,1,\nB,1,3x"])
def test_a_stray_word_among_numbers_is_an_error_at_its_cell(rows):
    with pytest.raises(InputError) as refused:
        read(f"name,count,{rows}")
    assert [problem.cell for problem in refused.value.details] == ["C3"]


def test_a_kind_is_a_word_even_if_it_looks_like_a_number():
    assert read("name,count,kind\nA,1,2").rows[0]["kind"] == "2"


def test_a_count_for_so_many_players_is_a_column_of_its_own():
    (row,) = read("name,Count (2 players),Count (3 players)\nA,8,12").rows
    assert (row["count_(2_players)"], row["count_(3_players)"]) == (8, 12)


def test_a_study_may_give_a_column_another_header_but_only_one_that_is_mentioned():
    assert read("name,count,Price\nA,1,5", cost="Price").rows[0]["cost"] == 5
    with pytest.raises(InputError, match=r'deck\.columns\.txet is set, but .* Did you mean "text"'):
        read("name,count,Effect\nA,1,Draw a card.", txet="Effect")


def test_cards_need_no_texts_but_sentences_under_another_header_are_warned_of():
    assert not read("name,count,suit\nA,1,Red").notes
    assert "deck.columns.text" in read("name,count,Kind of effect\nA,1,Draw a card.").warnings[0]
