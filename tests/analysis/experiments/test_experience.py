"""Each verdict on what a game is like to play, on a game that is built to have that fault."""

import json
from functools import cache
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tabletune.analysis import load_study, run
from tabletune.analysis.experiments.experience import experience
from tabletune.analysis.watching.watcher import Watcher
from tabletune.cli.commands import app
from tabletune.reports import write_report
from tabletune.reports.findings.experience import experience_findings
from tabletune.sim.engine.kernel import Mode
from tabletune.sim.engine.loop import watching as line

TOYS = Path(__file__).parents[2] / "support" / "toys"
FLAWED = TOYS / "flawed.py"


@cache
def measured(game=FLAWED, games=2000, **settings):
    return experience(load_study(game, settings), effort="quick", games=games, jobs=1)


def faults(found):
    return {finding.subject: finding.text for finding in experience_findings(found) if finding.severity != "fine"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flaw", "verdicts"),
    [
        ("none", set()),
        ("forced", {"real_decisions"}),
        ("obvious", {"real_decisions"}),
        ("idle", {"real_decisions", "skill"}),
        ("sleep", {"longest_wait"}),
        ("long_turn", {"longest_wait"}),
        ("knockout", {"time_out", "without_hope"}),
        ("runaway", {"without_hope", "skill"}),
        ("chute", {"worst_setback"}),
        ("kingmaker", {"kingmaking"}),
        ("luck", {"skill"}),
        ("unforgiving", {"novice_wins", "real_decisions"}),
        ("dead_rule", {"never_come_up"}),
    ],
)
def test_each_planted_fault_gets_its_verdict_and_no_other(flaw, verdicts):
    assert faults(measured(flaw=flaw)).keys() == verdicts


@pytest.mark.slow
def test_the_figures_are_those_that_were_planted():
    assert measured(flaw="forced").figures["choices"].value == 0
    assert measured(flaw="sleep").figures["longest_wait.rounds"].value == 1 + 5
    assert measured(flaw="long_turn").figures["longest_wait.choices"].value == 60 + 2
    assert 24 - 8 <= 40 * measured(flaw="chute").figures["worst_setback"].value < 24
    assert measured(flaw="runaway").figures["without_hope"].value == 1
    assert measured(flaw="kingmaker").figures["kingmaking"].value == 1
    assert measured(flaw="unforgiving").figures["novice_wins"].value == 0
    assert [one.what for one in measured(flaw="dead_rule").unseen] == ["Jackpots"]
    luck = measured(flaw="luck").figures["skill"]
    assert abs(luck.value) < 1.5 * luck.half_width  # 3 standard errors
    out, turns = (
        measured(flaw="knockout").figures["time_out"],
        run(load_study(FLAWED, {"flaw": "knockout"}), games=2000),
    )
    assert out.value == pytest.approx(1 - 5 / turns.value("turns.p50"), abs=0.03)


@pytest.mark.trial
@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_sound_game_has_none_of_them_in_19_reports_of_20(players):
    assert sum(bool(faults(measured(players=players, seed=seed))) for seed in range(20)) <= 1


@pytest.mark.trial
@pytest.mark.parametrize(
    ("game", "bots"),
    [("pig", "hold"), ("auction", "thrifty"), ("draft", "gardener"), ("duel", "steady"), ("trick-taking", "counter")],
)
def test_nor_have_the_shipped_ones(game, bots):
    assert sum(bool(faults(measured(game, bots=bots, seed=seed))) for seed in range(20)) <= 1


@pytest.mark.slow
def test_the_race_has_a_great_setback_and_three_rules_that_do_not_come_up():
    found = measured("shapes-and-colors")
    assert faults(found).keys() == {"worst_setback", "never_come_up"}
    assert found.setback.value / 144 == pytest.approx(found.figures["worst_setback"].value, abs=0.03)
    assert [one.at_random for one in found.unseen] == [True, False, False]
    assert 'do come to "Rolls on which the player chose to stay"' in faults(found)["never_come_up"]


@pytest.mark.slow
def test_in_words_a_card_that_nobody_can_afford_is_named():
    found = measured("deck-builder", 100, bots="library", **{"cards.bazaar.cost": 99})
    assert len(found.unseen) == 1
    assert "(Bazaar)" in faults(found)["never_come_up"]


@pytest.mark.slow
@pytest.mark.parametrize("jit", [True, False])
def test_a_game_that_is_followed_is_the_one_that_a_run_plays_and_replays_differ_only_by_their_luck(jit):
    simulator = load_study(FLAWED).simulator()
    watcher = Watcher(simulator, Mode(jit))
    _, actions = simulator.record(5)
    course = watcher.follow(5)
    assert len(course) == len(actions) + 1
    assert course.by_seat(line.SCORE)[-1].tolist() == simulator.last_state(5).score[:3].tolist()
    assert watcher.keep(5, 4) == [0, 2, 1]
    first, again, other = (watcher.play_on(luck, 5, 1).by_seat(line.SCORE).tolist() for luck in (100, 100, 200))
    assert first == again != other
    assert (watcher.finish_the_turn(100, 5, 1)[line.TURN] == course[line.TURN][4] + 1).all()


@pytest.mark.slow
def test_the_command_and_a_report_give_the_verdict(tmp_path):
    words = ["experience", str(FLAWED), "--set", "flaw=chute", "--games", "500", "--effort", "quick"]
    assert "One setback can undo" in CliRunner().invoke(app, words, catch_exceptions=False).stdout
    fields = json.loads(CliRunner().invoke(app, [*words, "--json"], catch_exceptions=False).stdout)
    report = write_report(load_study(FLAWED, {"flaw": "chute"}), tmp_path, effort="quick", games=500)
    (ours,) = (finding for finding in report.findings if finding.subject == "worst_setback")
    assert [finding["text"] for finding in fields["findings"]] == [ours.text]
    assert "What a player goes through" in report.path.read_text(encoding="utf-8")
