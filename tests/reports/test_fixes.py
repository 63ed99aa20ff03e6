"""A report's fixes, in a small game whose right numbers are known."""

import shlex

import pytest
from engine_toys import TOYS
from fix_helpers import STALL, fixed, short_survey
from report_helpers import NO_EXPLOITER, RACE, about
from rules_files import study_in

from tabletune.analysis import experience, load_study, run
from tabletune.analysis.experiments.items import Item
from tabletune.analysis.fixing.levers import card_levers, rule_levers
from tabletune.analysis.inputs.toml import parse_settings
from tabletune.analysis.results.card_list import card_list_of
from tabletune.reports import write_report
from tabletune.reports.pages.balance import findings_of
from tabletune.reports.terminal.results import finding_lines

pytestmark = pytest.mark.slow

GAMES = {"games": 40_000, "bots": ["sensible"]}


def fix_for(subject, settings, **allowed):
    return about(fixed(short_survey(STALL, GAMES | settings), subject, **allowed), subject).fix


def troubles(settings):
    fresh = findings_of(short_survey(STALL, GAMES | settings | {"seed": 77}))
    return {finding.subject for finding in fresh if finding.severity != "fine"}


@pytest.mark.parametrize(
    ("subject", "planted", "right"),
    [
        ("wares.apple", {"wares.apple.price": 4}, [{"wares.apple.price": 8}, {"wares.apple.value": 5}]),
        # At 10 it would be bought, but would change nothing.
        ("wares.apple", {"wares.apple.price": 70}, [{"wares.apple.price": 9}]),
        ("seat_gap", {"bonus": 6}, [{"bonus": 0}]),
        ("minutes.p50", {"visits": 40}, [{"visits": 19}]),
        ("minutes.p50", {"visits": 3}, [{"visits": 9}]),
    ],
)
def test_the_fix_is_the_smallest_change_and_clears_its_verdict_on_a_fresh_seed(subject, planted, right):
    fix = fix_for(subject, planted)
    assert fix.set in right
    assert fix.confirmed
    assert subject not in troubles(planted | fix.set)
    assert parse_settings(shlex.split(fix.flags)[1::2]) == fix.set


def test_a_fix_that_misses_another_target_says_so():
    settings = {"visits": 40, "targets.minutes.p50": [8, 20], "targets.counters.bought.apple": [15, 30]}
    fix = fix_for("minutes.p50", settings)
    assert [(one.severity, one.subject) for one in fix.worsens] == [("problem", "counters.bought.apple")]
    assert fix.worsens[0].lead in fix.caution
    assert fix.text.endswith(fix.caution)


def test_a_fix_that_takes_a_missed_target_further_off_says_so():
    settings = {"visits": 40, "targets.minutes.p50": [8, 20], "targets.counters.bought.apple": [22, 30], "games": 2000}
    (worse,) = fix_for("minutes.p50", settings).worsens
    assert worse.subject == "counters.bought.apple"
    assert worse.lead.endswith("more than now.")


def test_a_target_for_worth_is_met_by_a_price_or_an_effect():
    """Drum gains 5 and is worth 10 points, so a gain of 3 is the most that 7.5 points allow."""
    fix = fix_for("worth.drum", {"targets.worth.drum": [0, 0.075]})
    assert fix.set in ({"wares.drum.price": 22}, {"wares.drum.value": 23})


def test_a_fix_that_does_no_harm_is_preferred():
    """More visits would sell more apples too, but would make the game too long."""
    settings = {"wares.apple.price": 11, "targets.minutes.p50": [8, 13], "targets.counters.bought.apple": [5, 9]}
    fix = fix_for("counters.bought.apple", settings)
    assert fix.set in ({"wares.apple.price": 10}, {"wares.apple.value": 11})
    assert not fix.worsens


def test_where_no_number_mends_it_the_finding_says_what_was_tried():
    """Only a guess at the table's pace could make so short a game, and that is no change to the game."""
    fix = fix_for("minutes.p50", {"targets.minutes.p50": [0.1, 0.2], "games": 500})
    assert (fix.set, fix.confirmed) == ({}, False)
    assert fix.lead == "No number that we tried mends it."
    assert "visits (1 to " in fix.text
    assert "The nearest was visits at 1" in fix.text
    assert "clock" not in fix.text


def test_too_few_games_never_confirm_a_fix():
    fix = fix_for("seat_gap", {"bonus": 30, "games": 3000})
    assert not fix.confirmed
    assert "Too few games" in fix.caution or not fix.set


def test_effort_sets_how_many_findings_get_a_fix():
    planted = {"visits": 40, "bonus": 40, "wares.apple.price": 4, "wares.drum.price": 90, "games": 2000}
    for effort, count in (("quick", 1), ("standard", 3), ("deep", 4)):
        found = fixed(short_survey(STALL, GAMES | planted, effort))
        assert [finding.fix is not None for finding in found] == [place < count for place in range(len(found))]
        assert sum(finding.calls_for_action for finding in found) == 4
    assert found[0].to_json()["fix"]["set"] == found[0].fix.set
    assert found[-1].to_json()["fix"] is None
    assert found[0].fix.flags in " ".join(finding_lines(found))


def test_levers_are_the_design_and_the_numbers_in_texts_but_no_seed_or_guess_at_the_clock():
    keys = {lever.keys[0] for lever in rule_levers(load_study(RACE))}
    assert {"board.tiles", "rules.bump_to"} <= keys
    assert [lever.keys for lever in rule_levers(load_study(RACE), head_starts=True)] == [("rules.head_start",)]
    assert not keys & {"board.seed", "board.count", "clock.seconds_per_roll", "max_rounds"}

    study = load_study("deck-builder", {"bots": ["library"]})
    levers = card_levers(study, card_list_of(study), ["Bandit"], copies=False)
    assert {lever.keys[0]: lever.now for lever in levers} == {
        "cards.bandit.cost": 4,
        "cards.bandit.n1": 2,
        "cards.bandit.n2": 3,
    }
    assert min(value for lever in levers for value in lever.values) == 1


@pytest.mark.trial
def test_a_card_that_the_learner_passes_over_is_mended_only_with_fresh_trainings():
    """Practice alone would have it bought only at a third of its value, where it is far too strong."""
    survey = short_survey(
        STALL, {"bots": ["learner"], "bot.learner.games": 10_000, "games": 6000, "wares.drum.price": 60}
    )
    assert 17 <= about(fixed(survey, "wares.drum"), "wares.drum").fix.set["wares.drum.price"] <= 26
    assert about(fixed(survey, "wares.drum", prices=0), "wares.drum").fix.lead == "No fix was tried."


@pytest.mark.trial
def test_a_card_that_only_a_table_of_learners_shows_too_strong_is_mended_there(tmp_path):
    planted = {"wares.apple.price": 3, "wares.drum.price": 60}
    study = load_study(STALL, planted | {"bots": ["eager"], "bot.learner.games": 10_000, "bot.search.playouts": 1})
    finding = about(write_report(study.set(NO_EXPLOITER), tmp_path, games=6000).findings, "wares.apple", "too strong")
    assert "table of learners" in finding.text
    assert finding.fix.set in ({"wares.apple.price": 8}, {"wares.apple.value": 4})


@pytest.mark.trial
def test_a_harsh_setback_is_mended_by_the_rule_that_causes_it():
    survey = short_survey(RACE, {"games": 4000}, "quick")
    survey.experience = experience(survey.study, effort="quick")
    fix = about(fixed(survey, "worst_setback"), "worst_setback").fix
    assert fix.confirmed
    assert experience(survey.study.set(fix.set), effort="quick", seed=9).figures["worst_setback"].high < 1 / 3


def test_uneven_seats_in_a_rules_file_get_a_head_start_that_it_does_not_mention(tmp_path):
    rules = (TOYS / "fete" / "rules.md").read_text(encoding="utf-8")
    rules = rules.replace("## Turn", "The first player gains 3 points.\n\n## Turn")
    study_in(tmp_path, rules, (TOYS / "fete" / "cards.csv").read_text(encoding="utf-8"))
    settings = {"games": 30_000, "targets.seat_gap": [0, 0.05]}
    fix = about(fixed(short_survey(tmp_path / "study.toml", settings, "quick"), "seat_gap"), "seat_gap").fix
    assert (fix.set, fix.confirmed) == ({"head_start.points": 3}, True)
    assert fix.lead == "Start each seat with 3 more points than the seat before it."


def test_where_one_value_falls_short_and_the_next_goes_over_the_nearer_is_a_partial_fix():
    today = short_survey(STALL, GAMES).headline.value("rounds.mean")
    fix = fix_for("rounds.mean", {"targets.rounds.mean": [today + 6.2, today + 6.3]})
    assert (fix.set, fix.nearest, fix.confirmed, fix.title) == ({}, {"visits": today + 6}, False, "Partial fix: ")
    assert "fresh games" in fix.text and "no number that we tried mends it altogether" in fix.caution


def test_a_ware_whose_worth_is_lost_once_all_are_judged_together_still_lets_the_rest_be_judged(monkeypatch):
    survey, usual = short_survey(STALL, GAMES | {"wares.apple.price": 4, "games": 4000}), Item.worth_among

    def worth_among(item, tests):
        return None if item.name == "Drum" and tests > 1 else usual(item, tests)

    monkeypatch.setattr(Item, "worth_among", worth_among)
    assert about(findings_of(survey), "wares.apple").severity == "problem"


def test_a_miss_at_a_number_of_players_that_no_target_names_says_how_to_get_a_fix():
    survey = short_survey(RACE, {"games": 2000, "targets.minutes.p50": [30, 60]}, "quick")
    survey.headline.other_counts = {2: run(survey.study.set({"players": 2}))}
    fix = about(fixed(survey, "players"), "players").fix
    assert not fix.set and "targets.for_players" in fix.text
