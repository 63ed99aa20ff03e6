"""Every command works on a game in words, and no edit compiles anything."""

import pytest
from rules_files import listed, rules_of

from tabletune.analysis import check, load_results, load_study, replay, run, sweep, tune
from tabletune.analysis.commands.init import init
from tabletune.configs import templates
from tabletune.sim.engine.kernel import Mode, kernel_for


def test_there_are_eight():
    assert len(templates()) == 8


def test_a_game_in_words_seats_the_learner_unless_told_otherwise(tmp_path):
    init("auction", tmp_path)
    (tmp_path / "study.toml").unlink()
    assert all(load_study(study).learns for study in (*templates(), tmp_path / "rules.md"))


@pytest.mark.trial
@pytest.mark.parametrize("template", templates())
def test_a_template_passes_check_with_the_learner(template):
    assert any("saw only what its seat may" in sentence for sentence in check(template, games=3, jobs=1).passed)


@pytest.mark.slow
@pytest.mark.parametrize("template", templates())
def test_a_template_passes_check(template):
    checked = check(listed(template), games=3 if template == "trick-taking" else 6, jobs=1)
    assert any("redealt" in sentence for sentence in checked.passed)
    assert [warning for warning in checked.warnings if "test games came to" not in warning] == []


@pytest.mark.slow
def test_check_lists_the_sentence_and_the_card_that_no_game_comes_to(tmp_path):
    init("push-your-luck", tmp_path)
    rules = rules_of("push-your-luck").replace(
        "Score the row.", "Score the row.\nIf your points is less than 0, gain 9 points."
    )
    (tmp_path / "rules.md").write_text(rules, encoding="utf-8")
    study = listed("push-your-luck", {"cards.wave.text": "Gain 1 point."}, tmp_path)  # none is ever played
    line, card = check(study, games=6, jobs=1).unreached[::-1]
    assert {(line.line, line.row), (card.line, card.row)} == {(25, None), (None, 5)}


@pytest.mark.parametrize("template", templates())
def test_a_replay_ends_as_the_game_that_was_counted(template):
    result, told = run(listed(template), games=1), replay(listed(template), 0)
    assert told.events[-1]["turns"] == result.turns_played == sum(event["event"] == "turn" for event in told.events)
    assert told.events[-1]["winners"] == [seat for seat, share in enumerate(result.win_share, 1) if share.value]
    assert not any("values" in event for event in told.events), "an event has no wording"
    assert told.steps[0].zones


def test_an_edit_to_the_rules_changes_the_figures_and_not_the_kernel(tmp_path):
    assert {path.name for path in init("draft", tmp_path)} == {"AGENTS.md", "cards.csv", "rules.md", "study.toml"}
    before = listed("draft", folder=tmp_path)
    (tmp_path / "rules.md").write_text(rules_of("draft").replace("{rounds = 3}", "2"), encoding="utf-8")
    after = listed("draft", folder=tmp_path)
    assert [run(study, games=20).value("turns.mean") for study in (before, after)] == [72, 48]
    assert len({id(kernel_for(study.game, Mode())) for study in (before, after, load_study("duel"))}) == 1


@pytest.mark.parametrize(
    ("key", "values"),
    [("rules.income", [0, 3]), ("rules.decay", [0, 3]), ("cards.cutlass.cost", [9, 1]), ("cards.cutlass.n1", [1, 6])],
)
def test_a_sweep_finds_that_richer_or_fiercer_crews_end_sooner(key, values):
    slow, quick = (point.result for point in sweep(listed("market-row"), {key: values}, games=400, jobs=1).points)
    gap = slow["turns.mean"].value - quick["turns.mean"].value
    assert gap > 2 * (slow["turns.mean"].half_width + quick["turns.mean"].half_width)


def test_a_result_folder_keeps_the_rules_that_were_played(tmp_path):
    init("auction", tmp_path / "game")
    played = run(listed("auction", folder=tmp_path / "game"), games=200, out=tmp_path / "kept")
    (tmp_path / "game" / "rules.md").unlink()
    again = load_results(tmp_path / "kept")
    assert again.value("turns.mean") == played.value("turns.mean") == run(again.study, games=200).value("turns.mean")


def test_the_tuner_finds_the_goal_that_gives_a_length():
    study = listed(
        "push-your-luck", {"targets.turns.mean": [30, 34], "targets.seat_gap": [0, 1], "tune.rules.goal": "20..120:5"}
    )
    tuned = tune(study, games=500, jobs=1)
    assert 30 <= run(tuned.best.study, games=2000).value("turns.mean") <= 34


def test_a_lasting_card_that_is_cleared_away_is_told_how_to_stay():
    study = listed("duel", {"cards.jab.text": "At the start of your turn, deal 1 damage.", "max_rounds": 3})
    unreached = study.game.rulebook.examine(study.simulator(), 2, Mode(jit=False)).unreached
    assert ["Jab" in problem.text for problem in unreached if "Stays in play" in problem.text] == [True]
