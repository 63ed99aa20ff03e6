"""What the commands say of cards in words."""

import json
import shlex
from pathlib import Path

import pytest
import sheet_samples
from cli_calls import as_json, tabletune

GAME = shlex.quote(str(Path(sheet_samples.__file__).parent / "toys" / "worded_bazaar.py"))


@pytest.fixture
def study(tmp_path):
    sheet = tmp_path / "deck.csv"
    sheet.write_text("name,count,text\nStroll,4,advance two tiles\nRiddle,1,Advance 2 furlongs.\n", encoding="utf-8")
    return f"{GAME} --set {shlex.quote(f'deck.file={sheet}')} --no-jit --games 2"


def test_check_gives_problems_and_cards_when_it_refuses(study):
    found = json.loads(tabletune(f"check {study} --json", code=2).stdout)
    (problem,) = found["problems"]
    assert (problem["file"], problem["row"], problem["column"]) == ("deck.csv", 3, "text")
    assert found["cards"] == [
        {"name": "Stroll", "reading": "You advance 2 spaces."},
        {"name": "Riddle", "reading": None},
    ]
    for wrong in ("check nowhere.toml", "check pig --set players"):
        found = json.loads(tabletune(f"{wrong} --json", code=2).stdout)
        assert (len(found["problems"]), found["cards"]) == (1, [])


def test_blanks_head_the_output_and_check_reads_the_rest_back(study):
    found = as_json(f"check {study} --set unreadable=blank")
    assert (found["problems"], found["cards"][1]["reading"]) == ([], None)
    assert any(line.endswith("You advance 2 spaces.") for line in found["understood"])
    shown = tabletune(f"run {study} --set unreadable=blank --quiet")
    assert "Riddle" in shown.stdout.splitlines()[0]
    assert shown.stderr.count("Riddle") == 1
