"""A sweep ends with the smallest change that will do, or with the nearest design and why none will."""

from pathlib import Path

import pytest

from tabletune.analysis import load_results, load_study, sweep
from tabletune.reports.findings.recommendation import recommendation_findings, recommendation_json
from tabletune.reports.pages.sweep import sweep_page
from tabletune.reports.terminal.worth import recommendation_lines

pytestmark = pytest.mark.slow

RAFFLE = Path(__file__).parents[2] / "reports" / "raffle_game.py"
GOALS = {"goal": "20..120:20"}  # a turn of Pig gains about 8 points, so each 20 add about 4.5 turns to a game


def pig(turns, vary=GOALS, **settings):
    return sweep(load_study("pig", {"targets.turns.mean": turns} | settings), vary, games=2000)


def test_the_smallest_change_that_meets_the_targets_is_recommended_everywhere():
    done = pig([1, 13])
    assert (done.recommendation.set, done.recommendation.met) == ({"goal": 60}, True)
    (finding,) = recommendation_findings(done)
    assert finding.lead == "We recommend goal = 60." and "also met at 20 and 40" in finding.text
    assert done.to_json()["recommendation"] | {"text": finding.text} == recommendation_json(done)
    assert finding.lead in next(recommendation_lines(done))
    assert finding in sweep_page(done).findings


def test_a_design_that_will_do_is_kept():
    assert recommendation_findings(pig([1, 40]))[0].lead == "Keep goal = 100."


def test_with_none_that_will_do_the_nearest_is_named_and_why():
    done = pig([40, 50])
    assert (done.recommendation.set, done.recommendation.status) == ({"goal": 120}, "missed")
    (finding,) = recommendation_findings(done)
    assert finding.severity == "problem" and "below the target of 40 to 50 turns" in finding.text


def test_noise_in_a_target_that_the_sweep_does_not_move_picks_no_design():
    study = load_study(RAFFLE, {"targets.win_share.1": [0.6, 0.7]})
    done = sweep(study, {"goal": "30..70:10"}, games=2000)
    assert (done.recommendation.is_today, done.recommendation.unmoved) == (True, ["win_share.1"])
    assert "needs another key" in recommendation_findings(done)[0].text


def test_it_holds_for_every_number_of_players_that_is_swept():
    # A turn of the raffle gains about 13 points, so a game takes a turn from each player for each 13 of its goal.
    study = load_study(RAFFLE, {"goal": 100, "targets.turns.mean": [1, 11]})
    done = sweep(study, {"goal": [30, 60, 100], "players": [2, 3]}, games=500)
    assert [point.status for point in done.points if point.set["goal"] == 60] == ["met", "missed"]
    assert done.recommendation.set == {"goal": 30}


def test_a_sweep_of_bots_recommends_nothing():
    assert pig([1, 40], {"bots": ["hold", "random"]}).to_json()["recommendation"] is None


def test_harm_to_a_figure_with_no_target_is_told():
    done = sweep(load_study("pig", {"targets.counters.busts": [20, 99]}), {"goal": [100, 300]}, games=2000)
    assert done.recommendation.set == {"goal": 300}
    assert "worsens the mean length in rounds" in recommendation_findings(done)[1].text


@pytest.mark.parametrize(("values", "chosen", "met"), [([2, 4, 40], 4, True), ([30, 40], 40, False)])
def test_a_swept_card_must_not_be_too_strong_although_no_target_says_so(values, chosen, met, tmp_path):
    rows = ["name,count,keep", "Prize,4,40", *(f"Perk {number},8,2" for number in range(3))]
    (tmp_path / "deck.csv").write_text("\n".join(rows), encoding="utf-8")
    study = load_study(RAFFLE, {"deck.file": str(tmp_path / "deck.csv"), "targets.rounds.mean": [1, 99]})
    done = sweep(study, {"cards.prize.keep": values}, games=10_000, out=tmp_path / "out")
    assert load_results(tmp_path / "out").recommendation.to_json() == done.recommendation.to_json()
    assert (done.recommendation.set, done.recommendation.met) == ({"cards.prize.keep": chosen}, met)
    assert f"too strong {'at 40' if met else 'in every design'}" in recommendation_findings(done)[0].text
