"""A card's worth, as a metric: in runs, comparisons, sweeps and the tuner."""

from pathlib import Path

import numpy as np
import pytest
from engine_toys import assert_agrees
from sweep_helpers import count_games, untimed

from tabletune.analysis import InputError, compare, load_results, load_study, run, sweep, tune
from tabletune.analysis.experiments.survey import run_survey
from tabletune.analysis.runner.runner import Runner
from tabletune.reports import write_report
from tabletune.reports.findings.differences import comparison_findings
from tabletune.reports.findings.tuning import about_passed_over, tuning_findings
from tabletune.reports.pages.balance import findings_of

pytestmark = pytest.mark.slow

TOYS = Path(__file__).parents[2] / "reports"
PICKER, RAFFLE = TOYS / "picker_game.py", TOYS / "raffle_game.py"
NO_EXPLOITER = {"bot.learner.exploits": False}


def lost_by_trailing(points):
    """In the picker, each of two players adds eight dice to their cards' points."""
    lead = np.ones(1)
    for _ in range(16):
        lead = np.convolve(lead, np.full(6, 1 / 6))
    level = len(lead) // 2 + points
    return 0.5 - lead[level + 1 :].sum() - lead[level] / 2


def raffle(tmp_path, **settings):
    """Only Jackpot does much for the player who draws it."""
    rows = ["name,count,gift,keep", "Jackpot,4,,12", "Perk,4,,1", "Fine,2,,-4", "Ticket,30,3,"]
    (tmp_path / "deck.csv").write_text("\n".join(rows), encoding="utf-8")
    return load_study(RAFFLE, {"deck.file": str(tmp_path / "deck.csv"), "games": 10_000} | settings)


def test_it_is_the_win_chance_that_a_barred_player_loses():
    result = run(PICKER, games=20_000, worth="Gem")
    # Barred from Gem, a player takes Coin, for a point less on each of eight turns.
    assert_agrees(result, {"worth.gem": lost_by_trailing(8), "worth_per_use.gem": lost_by_trailing(8) / 8})
    assert result["worth.gem"].half_width < 0.01
    assert result.to_json()["worth"] == {"gem": result["worth.gem"].to_json()}


def test_a_target_for_every_card_yields_to_a_named_one_and_lets_a_harmful_card_pass(tmp_path):
    every = {"targets.worth.*": [0, 0.03]}
    result = run(raffle(tmp_path, **every))
    statuses = {verdict.metric: verdict.status for verdict in result.verdicts}
    assert result["worth.fine"].high < 0
    assert (statuses["worth.jackpot"], statuses["worth.perk"], statuses["worth.fine"]) == ("missed", "met", "met")
    assert run(raffle(tmp_path, **{"targets.worth.jackpot": [0.03, 0.3]}, **every)).met


def test_a_card_that_the_bots_pass_over_has_no_worth():
    result = run(load_study(PICKER, {"targets.worth.*": [0, 0.5]}), games=500)
    assert [verdict.metric for verdict in result.verdicts] == ["worth.gem", "unfinished"]
    assert "hardly use: Coin, Pebble, Mill" in result.warnings[-1]
    assert not run(load_study(PICKER, {"targets.worth.mill": [0, 0.5]}), games=500).met


@pytest.mark.parametrize(
    ("game", "settings", "words"),
    [
        ("pig", {"targets.worth.*": [0, 0.03]}, "no sheet of cards"),
        (PICKER, {"targets.worth.gam": [0, 0.03]}, "worth.gem"),
        (PICKER, {"targets.worth.*": [0, 3]}, "Did you mean .0.0, 0.03"),
    ],
)
def test_a_target_that_cannot_be_meant_is_refused(game, settings, words):
    with pytest.raises(InputError, match=words):
        load_study(game, settings)


def test_a_bar_that_leaves_no_move_stops_only_a_command_that_asked_for_a_worth(tmp_path):
    (tmp_path / "one.csv").write_text("name,now\nGem,4\n", encoding="utf-8")
    study = load_study(PICKER, {"deck.file": str(tmp_path / "one.csv"), "games": 50})
    assert compare(study, vs={"cards.gem.now": 5}).difference["score.mean"].value == 8
    assert len(sweep(study, {"cards.gem.now": [4, 5]}, out=tmp_path / "out").table) == 2
    assert [point.games for point in load_results(tmp_path / "out").points] == [50, 50]
    with pytest.raises(InputError, match="when a player is barred"):
        run(study, worth="Gem")


def test_a_comparison_tells_fewer_copies_from_a_weaker_card(tmp_path):
    def said(change):
        done = compare(raffle(tmp_path), vs=change)
        assert done.difference["worth.jackpot"].high < 0
        return next(one.text for one in comparison_findings(done) if one.subject == "worth.jackpot")

    assert "used less often" in (rarer := said({"cards.jackpot.count": 1})) and "not clearly weaker" in rarer
    assert "It is weaker" in said({"cards.jackpot.keep": 3})


def test_a_sweep_and_a_comparison_give_the_worths_of_a_run_and_keep_them(tmp_path, monkeypatch):
    study, change = raffle(tmp_path, games=500, **{"targets.worth.perk": [0, 0.05]}), {"cards.jackpot.keep": 6}
    commands = {
        "run": lambda out: run(study.set(change), worth="jackpot", out=out),
        "compare": lambda out: compare(study, vs=change, worth="jackpot", out=out),
        "sweep": lambda out: sweep(study, {"cards.jackpot.keep": [6, 9]}, worth="jackpot", out=out),
    }
    done = {name: untimed(command(tmp_path / name)) for name, command in commands.items()}
    assert list(done["run"]["worth"]) == ["jackpot", "perk"]
    assert done["run"]["worth"] == done["compare"]["b"]["worth"] == done["sweep"]["points"][0]["worth"]
    played = count_games(monkeypatch)
    for name, command in commands.items():
        assert untimed(load_results(tmp_path / name)) == untimed(command(tmp_path / name)) == done[name]
    assert not played


def test_a_run_that_was_stopped_before_its_worths_does_not_meet_its_targets(tmp_path, monkeypatch):
    study = raffle(tmp_path, games=500, **{"targets.worth.perk": [0, 0.5]})
    count_games(monkeypatch, fail_after=500)
    with pytest.raises(KeyboardInterrupt):
        run(study, out=tmp_path / "out", jobs=1)
    stored = load_results(tmp_path / "out")
    assert (stored.games, stored.unweighed, stored.met) == (500, ["worth.perk"], False)


@pytest.mark.trial
def test_a_report_judges_the_target_by_the_worth_in_its_own_table(tmp_path):
    with Runner() as runner:
        survey = run_survey(
            runner, raffle(tmp_path, games=3000, **{"targets.worth.*": [0, 0.03]}).set(NO_EXPLOITER), "standard"
        )
    assert {item.name: item.worth for item in survey.items}["Jackpot"] == survey.headline["worth.jackpot"]
    (missed,) = [one for one in findings_of(survey) if one.subject.startswith("worth") and one.severity == "problem"]
    assert missed.text.startswith("The worth of Jackpot misses its target.")


@pytest.mark.trial
def test_a_report_mends_a_worth_by_the_cards_effect(tmp_path):
    study = raffle(tmp_path, **{"targets.worth.jackpot": [0, 0.06]})
    (missed,) = [
        one
        for one in write_report(study.set(NO_EXPLOITER), tmp_path / "out").findings
        if one.subject == "worth.jackpot"
    ]
    assert list(missed.fix.set) == ["cards.jackpot.keep"]
    assert run(study.set(missed.fix.set), seed=7).met


# Of the two, a cut in copies is the smaller change.
KEYS = {"targets.worth.*": [0, 0.04], "tune.cards.jackpot.count": "1..40"}


def test_the_tuner_weakens_a_card_where_it_could_have_cut_its_copies(tmp_path):
    tuning = tune(raffle(tmp_path, **KEYS, **{"tune.cards.jackpot.keep": "1..12"}), games=5000)
    assert (tuning.met, list(tuning.best.set), tuning.best.harms) == (True, ["cards.jackpot.keep"], [])
    assert "(Jackpot 4 → 1) seemed to meet the targets too, but it keeps Jackpot" in about_passed_over(tuning)[0]
    assert run(tuning.best.study, seed=7, games=20_000).met
    assert tuning.effort.games <= tuning.effort.budget


def test_the_tuner_says_so_if_it_only_made_a_card_rarer(tmp_path):
    tuning = tune(raffle(tmp_path, **KEYS), games=5000)
    assert (tuning.met, tuning.best.set) == (True, {"cards.jackpot.count": 1})
    assert [harm["kind"] for harm in tuning.to_json()["best"]["harms"]] == ["rarer"]
    assert "keeps Jackpot within its limit only by making it rarer" in tuning_findings(tuning)[1].text
