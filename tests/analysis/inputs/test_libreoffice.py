"""Workbooks as LibreOffice really saves them: merged titles, formulas, comments and several tabs."""

import datetime

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from sheet_samples import BOARD, SAMPLES, as_csv, read, refusal, through_libreoffice, workbook

from tabletune.analysis.inputs.sheets.reading import read_sheet

pytestmark = pytest.mark.slow
FORMATS = ["xlsx", "ods"]


def lived_in(rows):
    """A merged title and heading, a formula for each number, a sum, a comment, and a hidden older copy."""
    laid_out = [["My game"], [], rows[0], ["First part"], *rows[1:], ["Total", f"=SUM(B5:B{len(rows) + 3})"]]
    book = workbook(Notes=[["Ask about the art"]], Table=laid_out, Old=rows[:2])
    tab = book["Table"]
    for row in (1, 4):
        tab.merge_cells(start_row=row, end_row=row, start_column=1, end_column=len(rows[0]))
    for cell in (cell for row in tab.iter_rows(min_row=5, max_row=len(rows) + 3) for cell in row):
        if isinstance(cell.value, float):
            cell.value = f"={cell.value * 2}/2"
        elif cell.value is None:
            cell.value = '=""'
    tab["A5"].comment = Comment("Too strong?", "Sam")
    book["Old"].sheet_state = "hidden"
    return book


def special_cases():
    header = ["name", "count", "effect", "amount"]
    book = workbook(
        Date=[header, ["Hop", datetime.date(2026, 3, 4), "move"]],
        Error=[header, ["Hop", "=1/0", "move"]],
        Merged=[header, ["Hop  along", "2", "move", "3"], ["Leap\nfar", "2", "", ""]],
        Footnote=[header, ["Hop", "2", "move"]],
        Block=[["color", "shape"], ["red", "star"], [], [], ["blue", "heart"]],
    )
    book["Footnote"]["D2"] = CellRichText("3", TextBlock(InlineFont(vertAlign="superscript"), "1"))
    book["Block"].merge_cells("A2:A4")
    book["Block"].merge_cells("B2:B4")
    book["Merged"].merge_cells("C2:C3")
    book["Merged"].merge_cells("D2:D3")
    return book


@pytest.fixture(scope="module")
def resaved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libreoffice")
    same_tiles = [["color", "shape"], *[["red", "star"]] * 40]
    books = {kind: lived_in(rows) for kind, (_, rows) in SAMPLES.items()}
    books |= {"special": special_cases(), "boards": workbook(A=same_tiles, B=SAMPLES["board"][1])}
    paths = [folder / f"{name}.xlsx" for name in books]
    for path, book in zip(paths, books.values(), strict=True):
        book.save(path)
    return {path.name: path.read_bytes() for to in FORMATS for path in through_libreoffice(paths, to, folder / to)}


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("kind", SAMPLES)
def test_a_lived_in_workbook_gives_the_clean_files_rows(resaved, kind, suffix):
    spec, rows = SAMPLES[kind]
    assert read(resaved[f"{kind}.{suffix}"], spec) == read(as_csv(rows), spec)


@pytest.mark.parametrize("suffix", FORMATS)
def test_dates_and_errors_are_named(resaved, suffix):
    assert "(cell B2) is 2026-03-04, which looks like a date" in refusal(resaved[f"special.{suffix}"], tab="Date")
    assert "(cell B2) is the spreadsheet error #DIV/0!" in refusal(resaved[f"special.{suffix}"], tab="Error")


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_cell_merged_down_holds_for_each_of_its_rows(resaved, suffix):
    rows = read(resaved[f"special.{suffix}"], tab="Merged")
    assert [(row["name"], row["count"], row["effect"], row["amount"]) for row in rows] == [
        ("Hop along", 2, "move", 3),
        ("Leap far", 2, "move", 3),
    ]


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_tab_is_a_board_and_equal_rows_all_count(resaved, suffix):
    assert [len(table.rows) for table in read_sheet(resaved[f"boards.{suffix}"], "boards", BOARD)] == [40, 144]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_raised_digit_is_a_footnote(resaved, suffix):
    assert '(cell D2) is "3¹"' in refusal(resaved[f"special.{suffix}"], tab="Footnote")


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_row_of_a_merged_block_is_a_tile(resaved, suffix):
    assert [row["color"] for row in read(resaved[f"special.{suffix}"], BOARD, "Block")] == ["red"] * 3 + ["blue"]
