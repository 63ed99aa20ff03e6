"""The values in [sweep] and [tune], and result folders that hold several designs."""

import shutil
from pathlib import Path

import pytest
from cli_calls import as_json, tabletune

from tabletune.analysis import load_study
from tabletune.analysis.study.knobs import read_knobs
from tabletune.configs import SHEETS

RACE = "shapes-and-colors"
RAFFLE = Path(__file__).parents[1] / "reports" / "raffle_game.py"


@pytest.fixture(autouse=True)
def among_two_decks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SHEETS / "deck.csv", "old.csv")
    Path("new.csv").write_text("name,count,effect,amount\nRocket,54,move,60\n", encoding="utf-8")


@pytest.mark.parametrize("table", ["sweep", "tune"])
def test_check_names_every_mistyped_value_at_once(table):
    lines = [
        '"rules.movement" = "nearest,neerest"',
        '"deck.file" = ["old.csv", "nwe.csv"]',
        "cards.hop.count = [1, -3]",
    ]
    Path("study.toml").write_text("\n".join([f'game = "{RACE}"', f"[{table}]", *lines]), encoding="utf-8")
    said = tabletune("check study.toml", 2).stderr
    assert said.count(f"[{table}]: ") == 3
    assert all(words in said for words in ('Did you mean "nearest"', 'Did you mean "new.csv"', "is -3"))


def test_check_names_a_mistyped_bot_or_role():
    assert "blanced" in tabletune(f"check {RACE} --set sweep.bots=racer,blanced", 2).stderr
    assert 'Did you mean "Otter"' in tabletune(f"check '{RAFFLE}' --set tune.roles=Heron,Ottr", 2).stderr


def test_sheets_listed_on_the_command_line_are_all_found_in_the_working_folder():
    wanted = "--set deck.file=old.csv --set targets.minutes.mean=[1,25] --games 500"
    best = as_json(f"tune {RACE} --set tune.deck.file=old.csv,new.csv {wanted} --out tuning")["best"]
    assert best["met"] and best["set"] == {"deck.file": str(Path("new.csv").absolute())}
    points = as_json(f"sweep {RACE} --set sweep.deck.file=old.csv,new.csv --games 50 --out swept")["points"]
    assert [point["games"] for point in points] == [50, 50]


def test_the_designers_own_roles_are_no_change_however_they_are_written():
    study = load_study(RAFFLE, {"roles": "Otter", "tune.roles": ["Heron", "otter"]})
    (knob,) = read_knobs(study, study.section("tune"))
    assert list(knob.costs) == [2, 0]


def test_a_folder_of_several_designs_says_which_one_it_stands_for():
    tabletune(f"compare {RACE} --vs board.tiles=36 --games 20 --out compared")
    assert "design A" in tabletune("run compared").stderr
    assert as_json("compare compared compared/b")["changes"] == ["board.tiles: 144 → 36"]
    tabletune(f"tune {RACE} --set tune.board.tiles=36,144 --games 100 --out tuning")
    assert "before tuning" in tabletune(f"compare {RACE} tuning --games 20").stderr
