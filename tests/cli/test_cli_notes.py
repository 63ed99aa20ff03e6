"""Every command says how a sheet was read, on the terminal and in its JSON."""

import json

import pytest
from cli_calls import tabletune

pytestmark = pytest.mark.slow

STUDY = """
game = "shapes-and-colors"
board.tiles = 36
deck.file = "deck.csv"
[targets]
minutes.p50 = [0, 600]
[tune]
"cards.hop.count" = [6, 7]
"""
SAID = 'Missing columns: secret (false in every row), amount (1 in every row), target ("self" in every row)'


@pytest.mark.parametrize(
    "command",
    [
        "run . --games 5",
        "check . --games 5",
        "compare . --vs cards.hop.count=3 --games 5",
        "sweep . --vary players=2,3 --games 5",
        "tune . --games 50 --budget 2000",
        "tournament . --bots random,balanced --games 6",
        "replay .",
        "report . --effort quick --games 20",
    ],
)
def test_missing_and_ignored_columns_are_told(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study.toml").write_text(STUDY, encoding="utf-8")
    (tmp_path / "deck.csv").write_text("name,count,effect,Steps\nHop,7,move,3", encoding="utf-8")
    done = tabletune(f"{command} --json --quiet")
    (note,) = (note for note in json.loads(done.stdout.splitlines()[0])["notes"] if SAID in note)
    assert 'Ignored columns: "Steps"' in note
    assert f"Warning: {note}" in done.stderr
