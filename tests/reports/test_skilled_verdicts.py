"""A standard report finds what the study's own bots are blind to, and invents nothing."""

import re

import numpy as np
import pytest
from engine_toys import TOYS
from fix_helpers import fixed
from report_helpers import MAZE, RACE, about, survey_of

from tabletune.analysis import learn, load_study
from tabletune.analysis.experiments.ways import equilibrium
from tabletune.analysis.results.card_list import card_list_of
from tabletune.reports.pages.balance import balance_page, findings_of
from tabletune.reports.render.document import Table

STRONG_CARD, PAIR = {"cards.goldfish.count": 4}, {"cards.bat.count": 6, "cards.ball.count": 4}


def fete(seed, settings):
    return survey_of(
        TOYS / "fete", "standard", **{"bot.learner.exploits": True, "seed": seed, "bot.learner.seed": seed, **settings}
    )


def faults_of_cards(survey):
    found = findings_of(survey)
    return [one.subject for one in found if one.subject.startswith("cards.") and one.severity == "problem"]


@pytest.fixture(scope="module")
def with_a_pair():
    return fete(1, PAIR | {"games": 2000, "bot.learner.games": 8000})


@pytest.mark.slow
def test_it_finds_a_pair_that_no_list_mentions(with_a_pair):
    found = findings_of(with_a_pair)
    assert faults_of_cards(with_a_pair) == ["cards.bat+cards.ball"]
    assert '"buy Bat" in' in about(found, "bots", "plays badly").text
    assert "Bat and Ball are too strong together" in about(found, "bots.learner").text


@pytest.mark.slow
def test_it_names_the_ways_to_win_by_their_cards(with_a_pair):
    assert about(findings_of(with_a_pair), "strategies").lead == "One way to win dominates: Bat with Ball."
    (section,) = (one for one in balance_page(with_a_pair).sections if one.name == "ways")
    (table,) = (block for block in section.blocks if isinstance(block, Table))
    assert [table.cells[0][0].text, table.cells[0][-1].text] == ["Bat with Ball", "100%"]


@pytest.mark.slow
def test_the_fix_for_a_way_that_dominates_makes_its_card_dearer(with_a_pair):
    fix = about(fixed(with_a_pair, "strategies"), "strategies").fix
    assert fix.set == {"cards.bat.cost": 5}
    assert "against the next best way" in fix.text


@pytest.mark.slow
def test_a_card_that_a_pair_crowds_out_is_not_called_dead(with_a_pair):
    assert "is overshadowed by" in about(findings_of(with_a_pair), "cards.whistle").lead


@pytest.mark.parametrize(
    ("margins", "mix"),
    [
        ([[0, 1, -2], [-1, 0, 1], [2, -1, 0]], [0.25, 0.5, 0.25]),
        ([[0, 0.2, 0.1], [-0.2, 0, 0.9], [-0.1, -0.9, 0]], [1, 0, 0]),
        ([[0, 0, 0.3], [0, 0, 0.1], [-0.3, -0.1, 0]], [0.5, 0.5, 0]),
    ],
)
def test_no_one_way_beats_the_mix(margins, mix):
    assert equilibrium(np.array(margins, float)) == pytest.approx(mix, abs=1e-6)


def test_the_cards_that_a_game_is_built_on_are_told_from_the_rest():
    cards = card_list_of(load_study("deck-builder"))
    assert cards.fixtures == {"Penny", "Hut", "Castle", "Debt"}
    assert cards.basic - cards.fixtures == {"Shilling", "Crown", "Manor"}


@pytest.mark.trial
@pytest.mark.parametrize(("planted", "subject"), [(STRONG_CARD, "cards.goldfish"), (PAIR, "cards.bat+cards.ball")])
def test_it_finds_a_planted_fault_on_nine_seeds_of_ten(planted, subject):
    assert sum(subject in faults_of_cards(fete(seed, planted)) for seed in range(1, 11)) >= 9


@pytest.mark.trial
def test_at_most_one_report_in_twenty_invents_a_fault():
    assert sum(bool(faults_of_cards(fete(seed, {"bots": ["learner"]}))) for seed in range(1, 21)) <= 1


@pytest.mark.trial
def test_it_sees_past_a_bot_that_never_takes_the_best_card():
    survey = survey_of(TOYS / "blind.py", "standard", games=20_000, **{"bot.learner.exploits": True})
    assert about(findings_of(survey), "cards.mill").lead == "Mill is too strong."


@pytest.mark.trial
def test_the_races_exploiter_finds_switch_played_too_early():
    survey = survey_of(RACE, "standard", **{"bot.learner.exploits": True, "bot.balanced.patience": 0})
    assert about(findings_of(survey), "bots.exploiter").lead == 'The balanced bot chooses "play Switch" too early.'


@pytest.mark.trial
def test_the_mazes_exploiter_finds_keys_hidden_at_random():
    weak = {"bot.planner.hiding": "random", "bot.planner.wariness": 0}
    survey = survey_of(MAZE, "standard", games=2000, **weak, **{"bot.learner.exploits": True})
    (finding,) = (one for one in findings_of(survey) if "practised with the planner bot" in one.text)
    assert finding.calls_for_action and re.search(r'it chooses "hide on [AG][17]"', finding.text)


@pytest.mark.trial
@pytest.mark.parametrize(("game", "bot", "games"), [(RACE, "balanced", 40_000), (MAZE, "planner", 10_000)])
def test_the_learner_is_no_worse_than_a_shipped_games_own_bot(game, bot, games):
    assert learn(game, bots=[bot], games=games).against[bot].low > 0.48
