"""The draft, its history, and edits to the designer's own files."""

import io
import shutil
import subprocess
import tomllib

import openpyxl
import pytest
from workbench_driver import new_design

from tabletune.analysis import InputError, load_study
from tabletune.analysis.inputs.sheets.grid import UnsavedFormula
from tabletune.analysis.playtests.plays import Play
from tabletune.analysis.playtests.reading import plays_of
from tabletune.analysis.tuning.cell_edits import Edits
from tabletune.analysis.tuning.edit_xlsx import edit_xlsx
from tabletune.workbench.files import plays
from tabletune.workbench.files.bringing import Starter, checked_upload, likely_columns, titles_of
from tabletune.workbench.files.changes import described, merged
from tabletune.workbench.files.draft import Draft
from tabletune.workbench.files.library import Library, all_templates
from tabletune.workbench.files.settings import with_keys, with_settings
from tabletune.workbench.files.sheets import tab_of, tabs_of, text_at, with_cells

CSV = b"name,count,text\nJab,4,Deal 2.\nBrace,2,Gain 2.\n"


def typed(data, cells, name="cards.csv", tab=""):
    return with_cells(data, name, tab, cells)[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_sheet_keeps_every_byte_that_was_not_edited(encoding):
    data = 'name;count;text\r\n"Épée";4;"Deal 2; draw."\r\nBrace ;2;x'.encode(encoding)
    changed = typed(data, {(2, 1): "5", (4, 0): "Né", (4, 2): "One.\nTwo."})
    assert changed == 'name;count;text\r\n"Épée";5;"Deal 2; draw."\r\nBrace ;2;x\r\nNé;;"One.\nTwo."\r\n'.encode(
        encoding
    )


def test_a_line_break_alone_is_an_edit():
    once = typed(CSV, {(2, 2): "Deal\n2."})
    assert text_at(tabs_of(once, "cards.csv")[0], (2, 2)) == "Deal\n2."
    assert text_at(tabs_of(typed(once, {(2, 2): "Deal 2."}), "cards.csv")[0], (2, 2)) == "Deal 2."


def workbook_with_formulas():
    book = openpyxl.Workbook()
    cards, sums = book.active, book.create_sheet("My sums")
    cards.title = "Cards"
    for row in (["name", "power", "cost", "kind"], ["Jab", 2, "=B2+1", "attack"], ["Brace", 5, "=B3+1"]):
        cards.append(row)
    cards.merge_cells("D2:D3")
    sums.append(["=SUM(Cards!C2:C3)", "=Cards!B3*2", "=A1+1"])
    book.calculation.fullCalcOnLoad = False
    book.save(file := io.BytesIO())
    data = file.getvalue()
    for tab, values in {"Cards": {(2, 2): 3, (3, 2): 6}, "My sums": {(1, 0): 9, (1, 1): 10, (1, 2): 10}}.items():
        data = edit_xlsx(data, "cards.xlsx", tab_of(data, "cards.xlsx", tab), Edits(totals=values)).data
    return data


def converted(data, source, target, folder):
    """As LibreOffice opens and saves it."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not on PATH.")
    (folder / f"in.{source}").write_bytes(data)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    words = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        target,
        "--outdir",
        folder / "out",
        folder / f"in.{source}",
    ]
    subprocess.run(words, check=True, capture_output=True)
    return (folder / "out" / f"in.{target}").read_bytes()


@pytest.mark.parametrize("kind", ["xlsx", pytest.param("ods", marks=pytest.mark.slow)])
def test_a_formula_that_depends_on_an_edit_loses_its_value_and_no_other_does(kind, tmp_path):
    data = workbook_with_formulas() if kind == "xlsx" else converted(workbook_with_formulas(), "xlsx", "ods", tmp_path)
    data = typed(data, {(2, 1): "7", (3, 3): "skill", (4, 0): "=1+1", (4, 1): "007"}, f"cards.{kind}", "Cards")
    cards, sums = (tab.cells for tab in tabs_of(data, f"cards.{kind}"))
    is_unsaved = [isinstance(cell, UnsavedFormula) for cell in (cards[2][2], cards[3][2], *sums[1], cards[4][0])]
    assert is_unsaved == [True, False, True, False, True, False]
    assert (cards[2][3], cards[3][3], cards[4][:2]) == ("attack", "skill", ["=1+1", "007"])
    if kind == "ods":
        cards, sums = (tab.cells for tab in tabs_of(converted(data, "ods", "xlsx", tmp_path), "cards.xlsx"))
        assert (cards[2][2], sums[1], cards[4][0]) == (8, [14, 10, 15], "=1+1")


def test_typing_over_a_formula_is_told():
    assert "C2 had a formula" in with_cells(workbook_with_formulas(), "cards.xlsx", "Cards", {(2, 2): "4"})[1][0]


def test_edits_follow_their_rows_and_columns_into_a_file_that_has_changed():
    mine = typed(CSV, {(3, 1): "9", (4, 0): "Mine", (4, 1): "1"})
    theirs = b"name,art,count,text\nBrace,b.png,2,Gain 3.\nTheirs,,1,\nJab,j.png,4,Deal 2.\n"
    assert merged("cards.csv", CSV, mine, theirs) == theirs.replace(b"b.png,2", b"b.png,9") + b"Mine,,1,\n"
    assert described("cards.csv", CSV, mine) == ["Mine is added", "Brace, count: 2 → 9"]


@pytest.mark.parametrize("theirs", [CSV.replace(b"Brace,2", b"Brace,3"), CSV.replace(b"Brace", b"Block")])
def test_edits_that_clash_are_not_joined(theirs):
    with pytest.raises(InputError, match="Brace, count"):
        merged("cards.csv", CSV, typed(CSV, {(3, 1): "9"}), theirs)


def test_lines_are_joined_unless_both_changed_one():
    assert merged("rules.md", b"a\nb\nc\n", b"A\nb\nc\n", b"a\r\nb\r\nC\r\n") == b"A\r\nb\r\nC\r\n"
    with pytest.raises(InputError, match="Line 1"):
        merged("rules.md", b"a\nb\n", b"A\nb\n", b"x\nb\n")


def test_settings_keep_a_studys_comments_wherever_their_keys_are():
    text = '# mine\ngame = "x"\nclock.turn = 3 # slow\n\n[targets]\nminutes.p50 = [1, 2]\n\n[bot.a]\nbase = "list"\n'
    changes = {
        "players": 3,
        "clock.turn": 4,
        "targets.minutes.p50": None,
        "bot.b.play": ["X"],
        "tune.cards.a.n1": "1..2",
    }
    changed = with_settings(text, "study.toml", changes)
    assert "# mine\n" in changed and "clock.turn = 4 # slow" in changed and "minutes" not in changed
    study = tomllib.loads(changed)
    assert (study["players"], study["bot"]["b"], study["tune"]) == (3, {"play": ["X"]}, {"cards.a.n1": "1..2"})


def edit(draft, old, new, name="cards.csv"):
    draft.edit({name: draft.snapshot.files[name].replace(old, new)})


def test_save_writes_the_draft_and_the_history_keeps_what_was_there(duel):
    draft, cards = Draft(duel), duel.with_name("cards.csv")
    original, untouched = cards.read_bytes(), duel.stat().st_mtime_ns
    edit(draft, b"Jab,,attack,1", b"Jab,,attack,2")
    assert cards.read_bytes() == original
    Draft(duel).save("dearer")  # as after a restart
    draft = Draft(duel)
    assert b"Jab,,attack,2" in cards.read_bytes() and not draft.edited and duel.stat().st_mtime_ns == untouched
    assert [draft.history.snapshot(one).files["cards.csv"] for one in draft.history.versions] == [
        original,
        cards.read_bytes(),
    ]


@pytest.mark.parametrize("keep_mine", [True, False])
def test_a_change_made_just_before_save_is_never_written_over_unasked(duel, keep_mine):
    draft, cards = Draft(duel), duel.with_name("cards.csv")
    edit(draft, b"Jab,,attack,1", b"Jab,,attack,2")
    mine, theirs = draft.snapshot.files["cards.csv"], cards.read_bytes().replace(b"Jab,,attack,1", b"Jab,,attack,30")
    cards.write_bytes(theirs)
    with pytest.raises(InputError, match="has changed meanwhile"):
        draft.save("")
    draft = Draft(duel)  # the clash outlasts a restart
    assert cards.read_bytes() == theirs and list(draft.conflicts) == ["cards.csv"]
    draft.settle("cards.csv", keep_mine)
    draft.save("")
    assert cards.read_bytes() == (mine if keep_mine else theirs)
    assert {mine, theirs} <= {draft.history.snapshot(one).files["cards.csv"] for one in draft.history.versions}


def test_undo_does_not_take_back_what_was_saved_outside(duel):
    draft, cards = Draft(duel), duel.with_name("cards.csv")
    edit(draft, b"Jab,,attack,1", b"Jab,,attack,2")
    cards.write_bytes(cards.read_bytes().replace(b"Brace,,skill,1", b"Brace,,skill,11"))
    assert draft.look() == [] and draft.look() == ["cards.csv"]
    draft.undo()
    assert b"Brace,,skill,11" in draft.snapshot.files["cards.csv"]


def test_a_locked_file_keeps_its_draft(duel, monkeypatch):
    def refuse(path, *_):
        raise PermissionError

    draft = Draft(duel)
    edit(draft, b"Jab,,attack,1", b"Jab,,attack,2")
    monkeypatch.setattr("tabletune.workbench.files.draft.patiently", refuse)
    with pytest.raises(InputError, match="close it there"):
        draft.save("")
    assert b"Jab,,attack,2" in Draft(duel).edited["cards.csv"]


def test_a_deleted_file_is_written_again_by_save(duel):
    draft, cards = Draft(duel), duel.with_name("cards.csv")
    original = cards.read_bytes()
    cards.unlink()
    draft.save("")
    assert cards.read_bytes() == original


def test_no_file_outside_the_folder_is_read_or_written(tmp_path):
    (tmp_path / "private.csv").write_bytes(CSV)
    draft = Draft(new_design(tmp_path / "game", "duel", deck__file="../private.csv"))
    assert CSV not in draft.snapshot.files.values()
    with pytest.raises(InputError, match="outside the design's folder"):
        draft.edit({"../private.csv": b""})
    assert checked_upload("..\\../up/my cards.CSV", CSV) == "my cards.csv"


def test_a_number_of_the_rules_changes_in_the_rules_and_stops_being_overridden(tmp_path):
    draft = Draft(new_design(tmp_path, "duel", rules__head_start=1))
    draft.edit(with_keys(draft.snapshot, {"rules.head_start": 6}))
    draft.save("")
    study = load_study(tmp_path)
    assert study.values["rules.head_start"] == 6 and "rules.head_start" not in study.given


def test_typed_plays_are_read_back_as_they_were_typed(duel):
    draft, wanted = Draft(duel), [Play(2, 31.5, 8, (1, 2), (3, -4)), Play(2, 20), Play(2, None, 9, (2,))]
    for play in wanted:
        draft.edit(plays.with_play(draft.snapshot, play))
    draft.edit(plays.without_play(draft.snapshot, 3))
    draft.save("")
    found = [(p.minutes, p.rounds, p.winners, tuple(filter(None, p.scores))) for p in plays_of(load_study(duel)).plays]
    assert found == [(31.5, 8, (1, 2), (3, -4)), (None, 9, (2,), ())]


@pytest.mark.slow
@pytest.mark.parametrize("template", [one.name for one in all_templates() if one.takes_cards])
def test_a_templates_own_cards_under_other_headers_are_the_same_game(template, tmp_path):
    starter = Starter.of(template)
    header, _, body = starter.files[starter.sheet].partition(b"\n")
    data = header.replace(b"name", b"Card").replace(b"text", b"Effect").replace(b"count", b"Qty") + b"\n" + body
    tab = tabs_of(data, "mine.csv")[0]
    chosen = likely_columns(starter.roles, titles_of(tab, 1))
    library = Library(tmp_path)
    brought = load_study(library.create("mine", starter.with_sheet("Mine", "mine.csv", data, tab, chosen)))
    own = load_study(library.create("own", starter.files))
    assert [table.rows for (table,) in filter(None, brought.tables.values())] == [
        table.rows for (table,) in filter(None, own.tables.values())
    ]
    assert (brought.title, brought.values["bots"]) == ("Mine", own.values["bots"])


def test_a_newcomer_is_told_what_a_templates_rules_need():
    starter, tab = Starter.of("deck-builder"), tabs_of(CSV, "mine.csv")[0]
    files = starter.with_sheet("Mine", "mine.csv", CSV, tab, likely_columns(starter.roles, titles_of(tab, 1)))
    assert b'the card Castle, a column "start", which your sheet lacks' in files["rules.md"]
    assert tomllib.loads(files["study.toml"].decode())["bots"] == ["learner"]


def test_a_long_title_is_known_by_any_of_its_words():
    titles = ["Card name", "How many in the box", "Each player starts with", "My notes"]
    assert list(likely_columns(["name", "count", "start", "text"], titles).values()) == [*titles[:3], ""]


def test_a_long_title_is_known_by_its_last_word():
    titles = ["Card Title", "How many", "What it does", "Grog Cost", "Notes"]
    assert list(likely_columns(["name", "count", "text", "cost", "kind"], titles).values()) == [*titles[:4], ""]
