"""Names stay text in the terminal, in exported sheets and in file names."""

import csv
import json
from pathlib import Path

import pytest
from cli_calls import as_json, tabletune
from openpyxl import load_workbook
from sheet_samples import through_libreoffice

from tabletune.analysis import load_study

pytestmark = pytest.mark.slow

NAMES = ["<b>", "=SUM(A1)", "Pay $5 or $10", "_joker", "龍", "[red]", "../x", "{seat}", "+2", "@home", 'a, "b"']
STUDY = "shapes-and-colors --set deck.file=names.csv"


@pytest.fixture(autouse=True)
def with_a_deck_of_such_names(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    with Path("names.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["name", "count", "effect", "amount"], *([name, 1, "move", 2] for name in NAMES)])


def test_check_and_replay_print_names_as_typed():
    checked, replayed = tabletune(f"check {STUDY} --games 2").stdout, tabletune(f"replay {STUDY}").stdout
    assert [name for name in NAMES if f"  {name} " not in checked or f" draws {name}\n" not in replayed] == []


def test_json_has_names_as_typed():
    events = map(json.loads, tabletune(f"replay {STUDY} --json").stdout.splitlines())
    assert {event["card"] for event in events if event["event"] == "draw"} == set(NAMES)


def test_notes_and_errors_print_names_as_typed():
    assert "cards.[red].count = 2" in tabletune(f"run {STUDY} --games 5 --set cards.[red].count=2").stderr
    assert "([red]): swap needs" in tabletune(f"run {STUDY} --set cards.[red].effect=swap", code=2).stderr


def test_a_name_cannot_drive_the_terminal():
    Path("names.csv").write_text("name,count,effect\n\x1b[2JHop,9,move\n", encoding="utf-8")
    printed = tabletune(f"replay {STUDY}").stdout
    assert ("[2JHop" in printed, "\x1b" in printed) == (True, False)


def test_a_name_never_becomes_a_path(tmp_path):
    path = Path(as_json(f"sweep {STUDY} --vary cards.../x.count=0,1 --set title=../../x --games 20")["path"])
    assert path.parent.parent == Path("out").absolute()
    written = [file for file in tmp_path.rglob("*") if file.is_file() and file.name != "names.csv"]
    assert [file for file in written if not file.is_relative_to(path.parent)] == []


def test_exported_sheets_hold_no_formula_when_reopened_and_give_the_names_back(tmp_path):
    Path("=1+1.csv").write_text("color,shape\nred,star\n", encoding="utf-8")
    tabletune(f"run {STUDY} --set board.file==1+1.csv --games 5 --per-game games.csv")
    tabletune(f"sweep {STUDY} --vary 'cards.=SUM(A1).count=0,1' --games 20 --out sweep")
    wanted = "--set tune.cards._joker.amount=2,200 --set targets.minutes.p50=[0,25]"
    tabletune(f"tune {STUDY} {wanted} --games 1000 --budget 30000 --out tuning")
    exported = [Path("games.csv"), Path("sweep/results.csv"), Path("tuning/tuned/deck.csv")]

    # The designer's own file shows that LibreOffice would run such a name.
    as_utf8 = "--infilter=CSV:44,34,76"
    *reopened, unguarded = through_libreoffice([*exported, Path("names.csv")], "xlsx", tmp_path / "reopened", as_utf8)

    def formulas(path):
        return [cell.value for row in load_workbook(path).active for cell in row if cell.data_type == "f"]

    assert formulas(unguarded) == ["=SUM(A1)"]
    assert [formula for path in reopened for formula in formulas(path)] == []
    assert load_study("shapes-and-colors", {"deck.file": reopened[-1]}).inputs.names("cards") == NAMES
