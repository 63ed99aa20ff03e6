"""Each form in which people save a sheet gives the same rows as the clean file."""

import re

import pytest
from sheet_samples import BOARD, DECK, LOOT, SAMPLES, as_csv, read, saved, workbook

from tabletune.analysis import load_study
from tabletune.analysis.inputs.sheets.reading import read_sheet
from tabletune.sim import Ints, Sheet, column, sheet

FLAVOUR = 'Say "hi",\nthen count: 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12'
NUMBER = re.compile(r"-?\d+(\.\d+)?")


def cells(rows, change, which=NUMBER):
    return [rows[0], *([change(cell) if re.fullmatch(which, cell) else cell for cell in row] for row in rows[1:])]


def headed(rows, **renamed):
    return [[renamed.get(title, title) for title in rows[0]], *rows[1:]]


def flags(rows, yes, no):
    return cells(rows, {"yes": yes, "no": no}.get, "yes|no")


def totals(rows, label="Total"):
    """A row that sums the first column of whole numbers."""
    summed = next((n for n in range(len(rows[0])) if all(row[n].isdigit() for row in rows[1:])), None)
    return [label, *(sum(int(row[n]) for row in rows[1:]) if n == summed else "" for n in range(1, len(rows[0])))]


FORMS = {
    "a byte-order mark": lambda rows: as_csv(rows, "utf-8-sig"),
    "UTF-16 with tabs": lambda rows: as_csv(rows, "utf-16", delimiter="\t"),
    "UTF-16 without a mark": lambda rows: as_csv(rows, "utf-16-be"),
    "Windows-1252": lambda rows: as_csv(rows, "cp1252"),
    "CRLF": lambda rows: as_csv(rows, lineterminator="\r\n"),
    "CR": lambda rows: as_csv(rows, lineterminator="\r"),
    "no last line break": lambda rows: as_csv(rows).rstrip(),
    "decimal commas": lambda rows: as_csv(cells(rows, lambda cell: cell.replace(".", ",")), delimiter=";"),
    "quoted decimal commas": lambda rows: as_csv(cells(rows, lambda cell: cell.replace(".", ","))),
    "a sep line": lambda rows: b"sep=;\r\n" + as_csv(rows, delimiter=";"),
    "all quoted": lambda rows: as_csv(rows, quoting=1),
    "title rows": lambda rows: as_csv([["My game, draft 3"], ["Name", "Sam"], [], *rows]),
    "blank rows": lambda rows: as_csv([line for row in rows for line in (row, [], [""] * len(row))]),
    "an empty first column": lambda rows: as_csv([["", *row, "", ""] for row in rows]),
    "a totals row": lambda rows: as_csv([*rows, [], totals(rows)]),
    "totals in German": lambda rows: as_csv([*rows, totals(rows, "Summe:")]),
    "subtotals": lambda rows: as_csv([*rows[:3], totals(rows[:3], "Subtotal"), *rows[3:], totals(rows, "Grand total")]),
    "a footnote": lambda rows: as_csv([*rows, [], ["Last changed after the playtest"]]),
    "comments": lambda rows: as_csv([*rows[:2], ["# the rest"], ["-----"], *rows[2:]]),
    "the header again": lambda rows: as_csv([*rows[:3], rows[0], *rows[3:]]),
    "stray spaces": lambda rows: as_csv([[f" {cell}\xa0 " for cell in row] for row in rows]),
    "capital headers": lambda rows: as_csv([[title.upper().replace("_", " ") for title in rows[0]], *rows[1:]]),
    "colour": lambda rows: as_csv(headed(rows, color="Colour")),
    "qty": lambda rows: as_csv(headed(rows, count="Qty.")),
    "quantity": lambda rows: as_csv(headed(rows, count="Quantity")),
    "copies": lambda rows: as_csv(headed(rows, count="copies")),
    "#count": lambda rows: as_csv(headed(rows, count="#count")),
    "card for name": lambda rows: as_csv(headed(rows, name="Card")),
    "units in the header": lambda rows: as_csv(headed(rows, amount="Amount (tiles)", gold="Gold [coins]")),
    "x flags": lambda rows: as_csv(flags(rows, "x", "")),
    "TRUE flags": lambda rows: as_csv(flags(rows, "TRUE", "FALSE")),
    "ticks": lambda rows: as_csv(flags(rows, "✔️", "–")),
    "dashes for blanks": lambda rows: as_csv(cells(rows, lambda _: "-", "")),
    "3.0 for 3": lambda rows: as_csv(cells(rows, lambda cell: str(float(cell)))),
    "typeset minus signs": lambda rows: as_csv(cells(rows, lambda cell: cell.replace("-", "−"))),
    "columns in another order": lambda rows: as_csv([row[::-1] for row in rows]),
    "extra columns": lambda rows: as_csv(
        [[*rows[0], "Art", "Flavour"], *([*row, "a.png", FLAVOUR] for row in rows[1:])]
    ),
    "XLSX": lambda rows: saved(workbook(Table=rows)),
    "XLSX with a page of notes": lambda rows: saved(workbook(Notes=[["To do"], ["Print"]], Table=[["Title"], *rows])),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", SAMPLES)
def test_a_form_gives_the_clean_files_rows(kind, form):
    spec, rows = SAMPLES[kind]
    clean = read(as_csv(rows), spec)
    assert len(clean) == len(rows) - 1
    assert read(FORMS[form](rows), spec) == clean


@pytest.mark.parametrize(("game", "group"), [("shapes-and-colors", "deck"), ("stacking-maze", "shop")])
def test_capital_letters_give_the_same_design(tmp_path, game, group):
    # Free text, such as a shelf, is kept as typed, so it is the game's own records that must be equal.
    (tmp_path / "loud.csv").write_bytes(as_csv(SAMPLES[group][1]).upper())
    loud, clean = (load_study(game, changes) for changes in ({f"{group}.file": tmp_path / "loud.csv"}, {}))
    assert (loud.simulator().design._words == clean.simulator().design._words).all()


def test_the_clean_file_gives_its_values():
    assert read(as_csv(SAMPLES["loot"][1]), LOOT)[1] == {
        "name": "Idol, cracked",
        "count": 2,
        "gold": -3,
        "chance": 1.125,
        "cursed": True,
    }


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("+3", 3),
        ("$3", 3),
        ("3 €", 3),
        ("2,5", 2.5),
        (".5", 0.5),
        ("0,125", 0.125),
        ("7%", 0.07),
        ("1e3", 1000),
        ("1 200", 1200),
        ("1'200", 1200),
        ("1,200.5", 1200.5),
        ("1.200,5", 1200.5),
        ("12,500", 12.5),
        ("\uff13", 3),
    ],
)
def test_numbers_as_people_type_them(typed, value):
    assert read(f"name;count;chance\nA;1;{typed}", LOOT)[0]["chance"] == value


@pytest.mark.parametrize(("other", "value"), [("0,5", 1200), ("0.5", 1.2)])
def test_the_other_numbers_settle_what_a_point_means(other, value):
    assert read(f"name;count;chance\nA;1;1.200\nB;1;{other}", LOOT)[0]["chance"] == value


def test_a_totals_row_needs_no_label():
    assert len(read("name,count,gold\nA,1,4\nB,2,5\n,3,9", LOOT)) == 2


@pytest.mark.parametrize("name", ["Total War", "Sum of All Fears"])
def test_a_card_is_not_taken_for_totals_by_its_name(name):
    assert read(f"name,count,gold\nA,1,4\nB,2,5\n{name},3,1", LOOT)[-1]["name"] == name


def test_a_card_with_an_effect_may_be_named_total():
    assert read("name,count,effect\nA,1,move\nB,2,move\nTotal,3,move")[-1]["name"] == "Total"


def test_choices_that_differ_only_in_punctuation_are_told_apart():
    class Grades(Sheet):
        grade: Ints = column("Its grade", required=True, choices=("+", "-", "A+", "A", "A-"))

    rows = read("name,grade\na,-\nb,+\nc,a-\nd,a\ne,A+", sheet(Grades, "grades.csv"))
    assert [row["grade"] for row in rows] == ["-", "+", "A-", "A", "A+"]


def test_a_board_may_have_rows_for_go_and_end():
    numbered = "tile,color,shape\nGO,,\n1,red,star\n2,blue,heart\nEND,,"
    assert read(numbered, BOARD) == read("color,shape\nGo,\nred,star\nblue,heart\nend,end", BOARD)
    assert [row["color"] for row in read(numbered, BOARD)] == ["red", "blue"]


def test_each_visible_tab_is_a_board():
    one, two = ([["color", "shape"], [color, "star"]] for color in ("red", "blue"))
    book = workbook(Easy=one, Notes=[["Print on card"]], Hard=two, Old=one)
    book["Old"].sheet_state = "hidden"
    tables = read_sheet(saved(book), "boards.xlsx", BOARD)
    assert [(table.source, table.rows[0]["color"]) for table in tables] == [
        ("boards.xlsx [Easy]", "red"),
        ("boards.xlsx [Hard]", "blue"),
    ]


def test_the_key_sheet_picks_a_tab():
    rows = SAMPLES["deck"][1]
    assert len(read(saved(workbook(Old=rows, New=rows[:4])), DECK, "new")) == 3


def test_a_column_that_may_be_meant_for_an_unused_one_gets_a_note(tmp_path):
    (tmp_path / "deck.csv").write_text(
        "name,count,effect,Move amount,Effect text\nHop,3,move,5,Go on", encoding="utf-8"
    )
    study = load_study("shapes-and-colors", {"deck.file": tmp_path / "deck.csv"})
    (note,) = study.notes
    assert 'Ignored columns: "Move amount", "Effect text".' in note
    assert 'deck.columns.amount = "Move amount"' in note
