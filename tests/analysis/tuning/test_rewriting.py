"""A copy of the designer's sheet differs from it only in the cells that were asked for."""

import io
import zipfile

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font
from sheet_samples import edited, saved, through_libreoffice

from tabletune.analysis import InputError, apply, load_study, rewrite_sheets
from tabletune.analysis.commands.init import init
from tabletune.analysis.inputs.sheets.workbooks import read_workbook

CHANGES = {"cards.hop.n1": 12, "cards.leap.count": 9}


def study_of(path, data=None):
    if data is not None:
        path.write_bytes(data)
    return load_study("shapes-and-colors", {"deck.file": str(path)})


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), ("\ufeff", "utf-8"), ("", "cp1252"), ("\ufeff", "utf-16-be")]
)
def test_a_text_file_differs_only_in_the_characters_that_were_asked_for(mark, encoding, tmp_path):
    text = (
        f'{mark}Art;Name;Qty;Text\r\n"é; ""a""\nb.png";Hop; 7;"Move  forward 3 tiles."\r\n\r\n'
        '5" wide;"Leap";"4";Move forward 6 tiles.\r\n;Total;11;'
    )
    done = rewrite_sheets(study_of(tmp_path / "a.csv", text.encode(encoding)), CHANGES | {"board.tiles": 90})
    wanted = text.replace("3 tiles", "12 tiles").replace('"4"', '"9"').replace("11", "16")
    assert done.files == {tmp_path / "a.csv": wanted.encode(encoding)}
    assert (done.left, done.notes) == ({"board.tiles": 90}, [])
    assert [(cell.cell, cell.after) for cell in done.cells] == [
        ("D2", "Move forward 12 tiles."),
        ("C4", "9"),
        ("C5", "16"),
    ]


def test_a_tick_is_spelt_as_the_others_are(tmp_path):
    text = "name,count,effect,secret\nHop,2,move,TRUE\nNap,2,skip,FALSE\n"
    done = rewrite_sheets(study_of(tmp_path / "a.csv", text.encode()), {"cards.nap.secret": True})
    assert done.files[tmp_path / "a.csv"].decode() == text.replace("FALSE", "TRUE")


def designers_workbook():
    book = Workbook()
    cards = book.active
    bold = CellRichText("Move forward ", TextBlock(InlineFont(b=True), "3"), " tiles.")
    for row in (
        ["Name", "Qty", "Text", "Sleeves"],
        ["Hop", 7, bold, "=B2*2"],
        ["Leap", "=2+2", "Move forward 6 tiles.", "=B3*2"],
        ["Skip", 2, "Move forward 6 tiles."],
        ["Jump", None, "Move forward 4 tiles."],
        ["Total", "=SUM(B2:B5)+2"],
    ):
        cards.append(row)
    cards.merge_cells("B4:B5")
    cards["B3"].font, cards["B3"].comment = Font(italic=True), Comment("Too few?", "me")
    book.create_sheet("Box").append(["Cards to print", "=Sheet!B6"])
    return book


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_a_spreadsheet_opens_the_copy_with_its_formulas_fonts_and_comments(kind, tmp_path):
    designers_workbook().save(tmp_path / "deck.xlsx")
    (own,) = through_libreoffice([tmp_path / "deck.xlsx"], kind, tmp_path / "own")
    before = own.read_bytes()
    done = apply(study_of(own), CHANGES | {"cards.skip.count": 1, "cards.jump.secret": True}, tmp_path / "copy")
    copy = tmp_path / "copy" / own.name
    assert own.read_bytes() == before
    assert load_study(done.folder).identity == done.rewriting.study.identity
    assert not load_study(done.folder).section("cards")
    touched = {name for name, part in parts(before).items() if parts(copy.read_bytes())[name] != part}
    assert touched <= {"content.xml", "xl/worksheets/sheet1.xml", "xl/workbook.xml"}
    formula, merge, recalculation = done.rewriting.notes
    assert "B3: the new value takes the place of a formula" in formula
    assert "B4: a merged cell is split" in merge
    assert "recalculates" in recalculation

    (opened,) = through_libreoffice([copy], "xlsx", tmp_path / "opened")
    book = load_workbook(opened, rich_text=True)
    cards = book["Sheet"]
    assert [cell.value for cell in cards["B"]] == ["Qty", 7, 9, 1, 2, "=SUM(B2:B5)+2"]
    assert [cell.value for cell in cards["E"]][:5] == ["secret", "no", "no", "no", "yes"]
    assert [str(run) for run in cards["C2"].value if run.font.b] == ["12"]
    assert (cards["D3"].value, book["Box"]["B1"].value) == ("=B3*2", "=Sheet!B6")
    assert (cards["B3"].font.i, cards["B3"].comment.text) == (True, "Too few?")


def with_counts(first, second):
    """A workbook with formulas that only Excel writes, in the counts of two cards."""
    book = Workbook()
    for row in (["Name", "Qty", "Text", "Pairs"], ["Hop", 11, "Move forward 3 tiles.", 2]):
        book.active.append(row)
    book.active.append(["Leap", 22, "Move forward 6 tiles.", 3])
    return edited(edited(saved(book), b"<v>11</v>", first + b"<v>4</v>"), b"<v>22</v>", second + b"<v>6</v>")


def test_a_formula_that_was_filled_down_outlives_its_first_cell(tmp_path):
    data = with_counts(b'<f t="shared" ref="B2:B3" si="0">D2*2</f>', b'<f t="shared" si="0"/>')
    done = rewrite_sheets(study_of(tmp_path / "a.xlsx", data), {"cards.hop.count": 5})
    (copy,) = done.files.values()
    assert [cell.value for cell in load_workbook(io.BytesIO(copy)).active["B"]] == ["Qty", 5, "=D3*2"]
    assert read_workbook(copy, "")[0].cells[3][1] == 6
    assert any("B3: the game reads these formulas" in note for note in done.notes)


def test_a_change_that_no_cell_can_hold_stays_in_the_study(tmp_path):
    data = with_counts(b'<f t="array" ref="B2:B3">D2:D3*2</f>', b"")
    done = apply(study_of(tmp_path / "a.xlsx", data), {"cards.leap.count": 5}, tmp_path / "copy")
    assert (tmp_path / "copy" / "a.xlsx").read_bytes() == data
    assert load_study(done.folder).section("cards") == {"leap.count": 5}
    assert "cell B3 is filled by one formula" in done.rewriting.notes[0]


def test_the_designers_own_folder_is_refused(tmp_path):
    text = b"name,count,effect\nHop,2,move\n"
    with pytest.raises(InputError, match="which this would replace"):
        apply(study_of(tmp_path / "a.csv", text), {"cards.hop.count": 3}, tmp_path)
    assert (tmp_path / "a.csv").read_bytes() == text


@pytest.mark.parametrize(("encoding", "left"), [("utf-8", {}), ("cp1252", {}), ("utf-16", {"rules.hand": 6})])
def test_a_number_of_the_rules_changes_in_their_copy(encoding, left, tmp_path):
    init("deck-builder", tmp_path / "mine")
    rules = tmp_path / "mine" / "rules.md"
    text = rules.read_text(encoding="utf-8").replace("Market Town", "Marché").replace("\n", "\r\n")
    rules.write_bytes(text.encode(encoding))
    done = apply(tmp_path / "mine", {"rules.hand": 6}, tmp_path / "copy")
    assert done.to_json()["set"] == left
    copied = (tmp_path / "copy" / "rules.md").read_bytes().decode(encoding)
    assert copied == (text if left else text.replace("{hand = 5}", "{hand = 6}"))
    assert load_study(tmp_path / "copy").values["rules.hand"] == 6
