"""An answer that makes something else worse says so, and one that does not is preferred."""

from pathlib import Path

import pytest
from engine_toys import TOYS

from tabletune.analysis import load_study, tune
from tabletune.reports.findings.tuning import tuning_findings
from tabletune.reports.terminal.tuning import tuning_lines

RAFFLE = Path(__file__).parents[2] / "reports" / "raffle_game.py"
DECK = """name,count,text
Hop,7,Move forward 3 tiles.
Leap,4,Move forward 8 tiles.
Slip,5,Move back 3 tiles.
Topple,0,The leader goes back to GO.
"""


def fair_seats(tmp_path, **keys):
    """Four copies of Topple even the seats out, and make the race far longer. So they are the smallest change."""
    (tmp_path / "deck.csv").write_text(DECK, encoding="utf-8")
    settings = {"deck.file": str(tmp_path / "deck.csv"), "targets.seat_gap": [0, 0.06], "board.tiles": 72}
    return tune(load_study("shapes-and-colors", settings | {"tune.cards.topple.count": "0..80:4"} | keys), games=12_000)


@pytest.mark.slow
def test_an_answer_that_does_harm_says_so(tmp_path):
    tuning = fair_seats(tmp_path)
    assert (tuning.met, tuning.best.set) == (True, {"cards.topple.count": 4})
    harms = {harm["metric"]: harm for harm in tuning.to_json()["best"]["harms"]}
    assert harms["minutes.mean"]["after"]["low"] > 1.25 * harms["minutes.mean"]["before"]["high"]
    assert harms["counters.worst_setback"]["after"]["low"] > harms["counters.worst_setback"]["before"]["high"]
    answer, harm, *_ = tuning_findings(tuning)
    assert (answer.severity, "At a cost" in answer.text) == ("watch", True)
    assert f"  {harm.text}" in tuning_lines(tuning)


@pytest.mark.slow
def test_a_larger_change_that_does_no_harm_is_preferred(tmp_path):
    tuning = fair_seats(tmp_path, **{"tune.rules.head_start": "0..5"})
    assert (tuning.met, list(tuning.best.set), tuning.best.harms) == (True, ["rules.head_start"], [])


@pytest.mark.parametrize(("column", "harms"), [("keep", [("worth.prize", "too strong")]), ("gift", [])])
def test_a_card_that_the_answer_makes_too_strong_is_named(column, harms, tmp_path):
    rows = ["name,count,gift,keep", "Prize,4,0,0", *(f"Perk {number},8,,2" for number in range(3))]
    (tmp_path / "deck.csv").write_text("\n".join(rows), encoding="utf-8")
    # Points for the player who draws it shorten the game just as points for anyone do.
    settings = {"deck.file": str(tmp_path / "deck.csv"), f"tune.cards.prize.{column}": [0, 40]}
    tuning = tune(load_study(RAFFLE, settings | {"targets.rounds.mean": [1, 3.8]}), games=20_000)
    assert tuning.met and tuning.best.changes
    assert [(harm.guard.metric, harm.guard.kind) for harm in tuning.best.harms] == harms


@pytest.mark.slow
def test_an_answer_that_spoils_what_the_game_is_like_says_so():
    """Only the chute makes the game as long as is asked."""
    settings = {"tune.flaw": ["none", "chute"], "targets.rounds.mean": [11.5, 99]}
    tuning = tune(load_study(TOYS / "flawed.py", settings), games=2000)
    assert [harm.guard.metric for harm in tuning.best.harms if harm.guard.kind == "experience"] == ["worst_setback"]
    assert any("worsens the figure for “Worst setback”" in finding.lead for finding in tuning_findings(tuning))
