"""What is wrong or ambiguous in a sheet gets a message that names the place and the cause."""

import datetime

import pytest
from sheet_samples import BOARD, DECK, LOOT, SAMPLES, edited, read, refusal, saved, workbook

HEADER = "name,count,effect,amount\n"


@pytest.mark.parametrize(
    ("text", "spec", "said"),
    [
        (HEADER + "Hop,,move,3", DECK, ["row 2", "cell B2", "blank", "as 0 and others as 1"]),
        (HEADER + "Hop,-,move,3", DECK, ["cell B2", "whole number"]),
        (HEADER + "Hop,2.5,move,3", DECK, ["cell B2", "2.5", "whole number from 0 to 5,000"]),
        (HEADER + "Hop,1 2,move,3", DECK, ["cell B2", '"1 2"']),
        (HEADER + "Hop,3-Apr,move,3", DECK, ["cell B2", "looks like a date"]),
        (HEADER + "Hop,3/4/2026,move,3", DECK, ["cell B2", "looks like a date"]),
        (HEADER + "Hop,#REF!,move,3", DECK, ["cell B2", "spreadsheet error #REF!"]),
        (HEADER + "Hop,3,mvoe,3", DECK, ["cell C2", '"mvoe"', "go_to, to_go", 'Did you mean "move"?']),
        (HEADER + "Hop,3,swap,", DECK, ["row 2 (Hop)", "swap needs target"]),
        (HEADER + "Big Hop,3,move,3\nbig  hop,1,move,2", DECK, ["cell A3", "cell A2", "same key"]),
        (HEADER + "Hop, skip,3,move,3", DECK, ["row 2", "more cells than the header"]),
        (HEADER + '"Hop,3,move,3\nLeap,1,move,8', DECK, ["row 2", "quote is left open"]),
        ('color,shape,note\nred,star,"big\nblue,star,\n', BOARD, ["row 2", "quote is left open"]),
        (HEADER + "Open cards\nHop,3,move,3", DECK, ["row 2", 'only "Open cards"', "start it with #"]),
        (HEADER + "A,1,move,\nB,1,move,\nTotal War,3,,", DECK, ["cell C4", "blank"]),
        ("name,count,effect,amuont\nHop,3,move,3", DECK, ['"amuont"', 'Did you mean "amount"?']),
        ("name,count,qty,effect\nHop,3,3,move", DECK, ["count and qty both give count"]),
        ("name,count,effect,effect9\nHop,3,move,move", DECK, ['"effect9"', "at most 8"]),
        ("name,count\nHop,2", DECK, ['"effect" is missing', "The header has: name, count", "deck.columns.effect"]),
        ("name,count,effect,secret\nHop,3,move,maybe", DECK, ["cell D2", "yes or no"]),
        ("name;count;gold\nA;1;1.200", LOOT, ["cell C2", "could mean 1200 or 1.2"]),
        ("name,count\nA,1\nB,2\nTotal,4", LOOT, ["row 4", "does not add up"]),
        ("name,count\nA,1\nB,2\nTotal War,3", LOOT, ["row 4", "could be a row of totals"]),
        ("tile,color,shape\n1,red,star\n2,,\n3,red,star", BOARD, ["cell B3", "blank"]),
        ("color,shape\nred,star\nGO,\nred,star", BOARD, ["cell A3", '"GO"']),
        ("color,shape\n", BOARD, ["sheet is empty"]),
        ("color,shape\nGO\nEND", BOARD, ["sheet is empty"]),
        ("", BOARD, ["sheet is empty", "color, shape"]),
        ("red,star\nblue,heart", BOARD, ["no header row"]),
        (b"\xd0\xcf\x11\xe0 and so on", DECK, ["old XLS"]),
        (b"PK\x03\x04 cut short", DECK, ["not a workbook"]),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(1, 250)), DECK, ["not text"]),
    ],
)
def test_a_fault_is_named(text, spec, said):
    message = refusal(text, spec)
    assert [words for words in said if words not in message] == [], message


def test_all_the_faults_of_a_file_come_at_once():
    message = refusal(HEADER + "A,x,move,1\nB,1,fly,y\nC,1,move,1\nc,1,move,2")
    assert [cell for cell in ("B2", "C3", "D3", "A5") if f"cell {cell}" not in message] == []


def deck_with_count(count):
    book = workbook(Deck=[["name", "count", "effect"], ["Hop", "1", "move"]])
    book["Deck"]["B2"] = count
    return saved(book)


def test_a_count_that_became_a_date_is_named():
    assert "(cell B2) is 2026-03-04, which looks like a date" in refusal(deck_with_count(datetime.date(2026, 3, 4)))


def test_a_formula_with_no_saved_value_is_named():
    assert "(cell B2) is the formula =2+1, with no saved value" in refusal(deck_with_count("=2+1"))


def test_the_zero_that_a_script_saves_for_a_formula_is_not_a_count():
    scripted = edited(deck_with_count("=2+1"), b"<v />", b"<v>0</v>")  # as XlsxWriter does
    assert "(cell B2) is the formula =2+1, with no saved value" in refusal(scripted)
    assert read(edited(scripted, b'fullCalcOnLoad="1"', b""))[0]["count"] == 0


def test_a_workbook_that_declares_too_few_rows_is_read_whole():
    rows = SAMPLES["deck"][1]
    assert len(read(edited(saved(workbook(Deck=rows)), b'ref="A1:H18"', b'ref="A1:B2"'))) == 17


def test_a_choice_of_tabs_is_left_to_the_designer():
    rows = SAMPLES["deck"][1]
    book = saved(workbook(Old=rows, New=rows))
    assert "several tabs that fit: Old, New. Choose one with deck.sheet" in refusal(book)
    assert 'no tab "Nwe". Its tabs are: Old, New' in refusal(book, DECK, "Nwe")


def test_a_board_tab_with_a_misspelt_header_is_not_passed_over():
    book = workbook(A=[["color", "shape"], ["red", "star"]], B=[["color", "shpe"], ["red", "star"]])
    assert 'sheet [B], row 1: the column "shpe"' in refusal(saved(book), BOARD)
