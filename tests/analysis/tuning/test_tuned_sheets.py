"""A tuned sheet holds the changes, and all else that the designer's sheet had."""

import csv

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font

from tabletune.analysis import load_study
from tabletune.analysis.tuning.saving import study_files

ROWS = [
    ["My deck"],
    ["Art", "Name", "Qty", "Effect", "Amount", "Flavour"],
    ["hop.png", "Hop", 7, "move", 3, 'A small; "quick" one'],
    ["épée.png", "Leap", 4, "move", 6, "Two\nlines"],
    ["nap.png", "Nap", 2, "skip", 1, "Zzz"],
    [None, "Total", 13],
]
CHANGES = {"cards.leap.count": 9, "cards.hop.amount": 2, "cards.nap.secret": True}
TUNED = [
    ["My deck"],
    [*ROWS[1], "secret"],
    ["hop.png", "Hop", 7, "move", 2, 'A small; "quick" one', "no"],
    ["épée.png", "Leap", 9, "move", 6, "Two\nlines", "no"],
    [*ROWS[4], "yes"],
    [None, "Total", 18],
]


def tuned_copy(sheet, changes=CHANGES):
    study = load_study("shapes-and-colors", {"deck.file": str(sheet)} | changes)
    folder = sheet.parent / "tuned"
    folder.mkdir()
    for name, data in study_files(study, "").items():
        (folder / name).write_bytes(data)
    tuned = load_study(folder)
    assert tuned.identity == study.identity
    assert not tuned.section("cards")
    assert tuned.files("cards") == [folder / sheet.name]
    return folder / sheet.name


def as_text(rows):
    return [[str(cell) for cell in row if cell not in (None, "")] for row in rows]


@pytest.mark.parametrize(
    ("name", "delimiter", "encoding"), [("a.csv", ",", "utf-8"), ("a.csv", ";", "cp1252"), ("a.tsv", "\t", "utf-16")]
)
def test_a_text_sheet_keeps_its_title_columns_and_delimiter(name, delimiter, encoding, tmp_path):
    with (tmp_path / name).open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(ROWS)
    with tuned_copy(tmp_path / name).open(encoding=encoding, newline="") as file:
        assert as_text(csv.reader(file, delimiter=delimiter)) == as_text(TUNED)


def test_a_workbook_keeps_its_other_tabs_and_its_styles(tmp_path):
    book = Workbook()
    book.active.append(["Ideas for the box"])
    cards = book.create_sheet("Cards")
    for row in ROWS:
        cards.append(row)
    cards["C4"].font = Font(bold=True)
    book.save(tmp_path / "deck.xlsx")
    tuned = load_workbook(tuned_copy(tmp_path / "deck.xlsx"))
    assert as_text(tuned["Cards"].values) == as_text(TUNED)
    assert (tuned.worksheets[0]["A1"].value, tuned["Cards"]["C4"].font.bold) == ("Ideas for the box", True)


def test_a_change_under_a_merged_cell_reaches_only_its_card(tmp_path):
    book = Workbook()
    for row in ROWS[1:5]:
        book.active.append(row)
    book.active.merge_cells("C2:C3")
    book.save(tmp_path / "deck.xlsx")
    tuned = load_workbook(tuned_copy(tmp_path / "deck.xlsx", {"cards.hop.count": 1})).active
    assert [cell.value for cell in tuned["C"]] == ["Qty", 1, 7, 2]


def test_a_sheet_with_a_row_for_each_copy_gains_a_count(tmp_path):
    (tmp_path / "deck.csv").write_bytes(b"name,effect,art\nHop,move,a.png\nHop,move,a.png\nNap,skip,b.png\n")
    tuned = tuned_copy(tmp_path / "deck.csv", {"cards.hop.count": 5}).read_text("utf-8-sig")
    assert tuned == "name,effect,art,count\nHop,move,a.png,5\nHop,move,a.png,0\nNap,skip,b.png,1\n"
