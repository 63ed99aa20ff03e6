"""A problem says where it is, as data."""

import pickle
from pathlib import Path

import pytest
import sheet_samples
from sheet_samples import as_csv, saved, workbook

from tabletune.analysis import GameError, InputError, check, load_study, replay

HEADER = ["name", "count", "effect", "amount"]
FAULTY = Path(sheet_samples.__file__).parent / "toys" / "faulty.py"


def refused(study, changes=None):
    with pytest.raises(InputError) as error:
        load_study(study, changes)
    return error.value


@pytest.mark.parametrize(("file", "tab"), [("deck.csv", None), ("deck.xlsx", "Cards")])
def test_each_bad_cell_has_its_place_even_where_one_sentence_tells_of_several(tmp_path, file, tab):
    rows = [["My deck"], HEADER, ["Hop", "many", "move", "3"], ["Big Leap", "-1", "fly", "8"]]
    (tmp_path / file).write_bytes(saved(workbook(Cards=rows)) if tab else as_csv(rows))
    error = refused("shapes-and-colors", {"deck.file": tmp_path / file})
    assert [(found.file, found.tab, found.row, found.column, found.cell, found.key) for found in error.details] == [
        (file, tab, 3, "count", "B3", "cards.hop.count"),
        (file, tab, 4, "count", "B4", "cards.big_leap.count"),
        (file, tab, 4, "effect", "C4", "cards.big_leap.effect"),
    ]
    assert [type(problem) for problem in error.problems] == [str, str]
    assert pickle.loads(pickle.dumps(error)).details == error.details


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("name,count,efect\nHop,1,move\n", 1),
        ("name,count,effect\nHop,1,move\nSeek,1,go_to\n", 3),
        ("name,count,effect\nHop,1,move\nHop,1,skip\n", 3),
        ('name,count,effect\n"Hop,1,move\nNap,1,skip\n', 2),
    ],
)
def test_a_bad_row_has_its_file_and_number(tmp_path, text, row):
    (tmp_path / "deck.csv").write_text(text, encoding="utf-8")
    (found,) = refused("shapes-and-colors", {"deck.file": tmp_path / "deck.csv"}).details
    assert (found.file, found.row) == ("deck.csv", row)


def test_a_bad_key_is_named_with_the_file_that_sets_it(tmp_path):
    study = tmp_path / "mine.toml"
    study.write_text('game = "shapes-and-colors"\nplayers = 99\ncards.hop.count = -1\nplayrs = 2\n', encoding="utf-8")
    places = {(found.key, found.file) for found in refused(study, {"seed": "x"}).details}
    assert places == {("seed", None), *((key, "mine.toml") for key in ("players", "cards.hop.count", "playrs"))}
    study.write_text('game = "pig"\n\nplayers = two\n', encoding="utf-8")
    assert [(found.file, found.line) for found in refused(study).details] == [("mine.toml", 3)]


def test_a_crash_has_its_game_and_line():
    study = load_study(FAULTY, {"fault": "division"})
    with pytest.raises(GameError) as checked:
        check(study, games=200, jit=False)
    (found,) = checked.value.details
    assert f"Game {found.game} failed" in found.text
    assert "//=" in Path(found.file).read_text(encoding="utf-8").splitlines()[found.line - 1]
    with pytest.raises(GameError, match="What led to it") as replayed:
        replay(study, found.game, jit=False)
    assert [(again.game, again.line) for again in replayed.value.details] == [(found.game, found.line)]
