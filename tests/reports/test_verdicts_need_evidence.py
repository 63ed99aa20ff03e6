"""A verdict says no more than the games show, and nothing of a game that is only true of its bots."""

from pathlib import Path

import pytest
from report_helpers import MAZE, RACE, RAFFLE, about, findings, quoted, survey_of, write_deck

from tabletune.analysis import compare, load_study, run
from tabletune.analysis.experiments.items import strengths
from tabletune.reports.findings.differences import comparison_findings
from tabletune.reports.pages.balance import findings_of
from tabletune.reports.terminal.results import result_lines

pytestmark = pytest.mark.slow

PICKER = Path(__file__).with_name("picker_game.py")
PATIENT = {"bot.patient": {"base": "hasty", "patience": 4}}


def with_rows(folder, *rows):
    path = folder / "picker.csv"
    path.write_text("\n".join([PICKER.with_name("picker.csv").read_text(encoding="utf-8"), *rows]), encoding="utf-8")
    return {"deck.file": str(path), "games": 3000}


def test_a_bot_that_random_play_beats_puts_every_verdict_in_doubt():
    found = findings(PICKER, games=3000)
    assert (found[0].severity, found[0].subject) == ("problem", "bots")
    assert "every verdict in this report is in doubt" in found[0].lead
    assert about(found, "cards.mill", "may be good").severity == "unsettled"
    assert not [one for one in found if "dead" in one.text or "effects are the same" in one.text]
    assert not [one for one in found if one.severity == "fine" and one.subject in ("bots", "cards")]


def test_a_good_card_that_a_fair_bot_overlooks_is_not_dead_and_a_bad_one_is(tmp_path):
    found = findings(PICKER, **with_rows(tmp_path, "Pit,1,,9", "Snare,1,,12"))
    assert about(found, "bots", "Choices matter").severity == "fine"
    assert about(found, "cards.mill", "may be good")
    assert about(found, "cards.pit", "is dead")


def test_a_card_that_the_bots_pass_over_has_no_measured_worth():
    worths = {item.name: item.worth for item in survey_of(PICKER, games=3000).items}
    assert worths["Gem"].low > 0
    assert worths["Mill"] is None


def test_a_bot_that_another_far_outplays_puts_every_verdict_in_doubt(tmp_path):
    first = findings(PICKER, **with_rows(tmp_path, "Pit,1,,9", "Snare,1,,12"), **PATIENT)[0]
    assert "every verdict" in first.lead
    assert "--set bots=patient" in first.text


def test_a_card_passed_over_for_its_twin_is_not_dead_and_nor_is_the_twin(tmp_path):
    found = findings(PICKER, **with_rows(tmp_path, "Ruby,4,,"), **{"cards.mill.later": 0})
    assert about(found, "cards.ruby", "They use Gem").severity == "fine"
    assert not [one for one in found if one.subject == "cards.gem"]


def test_bots_that_never_use_a_strong_card_are_no_evidence_on_it(tmp_path):
    deck = write_deck(tmp_path / "deck.csv", {"Rocket": 60, "A": 4, "B": 5, "C": 6})
    without = {"bot.abstainer": {"base": "balanced", "without": "Rocket"}}
    text = about(findings(RACE, games=3000, **without, **{"deck.file": deck}), "cards.rocket").text
    assert "unused by the bot abstainer, which is no evidence either way" in text
    assert "not clearly worth" not in text


def test_level_bots_dominate_as_a_group(tmp_path):
    twins = PATIENT | {"bot.twin.base": "patient", "bots": ["patient"]}
    finding = about(findings(PICKER, games=3000, **twins), "bots.patient", "dominate together")
    assert finding.severity == "watch"
    assert "twin are level" in finding.text


def test_cards_with_the_same_effects_get_the_same_verdict(tmp_path):
    deck = write_deck(tmp_path / "deck.csv", {"Rocket": 45, "Comet": 45, "A": 6, "B": 7, "C": 8})
    survey = survey_of(RACE, games=1500, **{"deck.file": deck, "cards.comet.count": 1})
    worths, times = {item.name: item.worth for item in survey.items}, strengths(survey.items)
    assert worths["Rocket"] != worths["Comet"]
    assert times["Rocket"] == times["Comet"]


@pytest.mark.parametrize(
    ("game", "settings"),
    [(RACE, {}), (MAZE, {}), ("pig", {}), (RAFFLE, {"deck.size": 5, "together": True, "goal": 130})],
)
@pytest.mark.parametrize("games", [1, 3])
def test_a_game_or_three_show_nothing_to_be_fine(game, settings, games):
    assert [one.text for one in findings(game, games=games, **settings) if one.severity == "fine"] == []


def test_a_few_paired_games_do_not_show_two_designs_alike():
    assert "fine" not in {one.severity for one in comparison_findings(compare("pig", vs={"goal": 90}, games=3))}


def test_a_fair_gap_stays_met_among_other_bots():
    settings = {"komi": 7, "targets.seat_gap": [0, 0.05], "bot.twin.base": "hold", "games": 20_000}
    found = findings("pig", **settings)
    assert about(found, "seat_gap").severity == "fine"
    assert not [one for one in found if "too close to call" in one.text]


def test_an_assumption_that_makes_a_missed_target_far_worse_is_a_finding():
    survey = survey_of(PICKER, games=3000, **{"targets.seat_gap": [0.9, 1]})
    finding = about(findings_of(survey), "assumptions", "How often seat 1 wins depends")
    moved, usual = quoted(finding.text)
    assert "head_start = true" in finding.text
    assert moved[0] == pytest.approx(100 * survey.rulings["head_start = true"].value("win_share.1"), abs=0.5)
    assert moved[0] > usual[0] + 15


def test_a_key_that_the_study_sets_is_settled():
    survey = survey_of(PICKER, games=3000, head_start=False)
    assert list(survey.rulings) == ["turns_each = 6", "turns_each = 11"]
    assert not [one for one in findings_of(survey) if "head_start" in one.text]


@pytest.mark.parametrize(("settings", "said"), [({}, True), ({"turns_each": 8}, False)])
def test_a_target_met_by_a_stand_in_chosen_for_it_is_called_calibration(settings, said):
    assert ("calibration" in about(findings(PICKER, games=300, **settings), "rounds.p50").text) == said
    assert ("calibration" in "".join(result_lines(run(load_study(PICKER, settings), games=300)))) == said


@pytest.mark.parametrize(
    ("bots", "rotate", "warns"), [("hold,random", False, 1), ("hold,random", True, 0), ("hold", False, 0)]
)
def test_a_run_warns_when_a_seat_cannot_be_told_from_its_bot(bots, rotate, warns):
    result = run(load_study("pig", {"bots": bots.split(","), "rotate_seats": rotate}), games=100)
    assert sum("rotate_seats" in warning for warning in result.warnings) == warns
