"""Cards that set each other off for ever end each command soon, with their names."""

from pathlib import Path

import pytest
import sheet_samples
from sheet_samples import as_csv

from tabletune.analysis import GameError, InputError, check, compare, load_study, run, sweep, tournament, tune
from tabletune.analysis.experiments.survey import run_survey
from tabletune.analysis.runner.runner import Runner

BAZAAR = Path(sheet_samples.__file__).parent / "toys" / "worded_bazaar.py"
ECHO = "For the rest of the game, whenever you land on a space, go back 1 space, then advance 1 space."
NAMED = r"10 of the first \d+ games never end|None of the first 10 games ends"
NAMED = rf"({NAMED}), with \d players .* without end: Echo\."


def with_echoes(game, folder, echoes, others, **keys):
    rows = [["name", "count", "text"], ["Echo", str(echoes), ECHO], ["Stroll", str(others), "Advance 2 spaces."]]
    (folder / "deck.csv").write_bytes(as_csv(rows))
    return load_study(game, {"deck.file": folder / "deck.csv", **keys})


@pytest.fixture
def race(tmp_path):
    return with_echoes("shapes-and-colors", tmp_path, 1, 60, max_turn_steps=200)


COMMANDS = {
    "run": run,
    "run to a precision": lambda study: run(study, precision=0.001),
    "compare": lambda study: compare(study.set({"cards.echo.count": 0}), study),
    "tournament": tournament,
    "sweep": lambda study: sweep(study, {"cards.stroll.n1": "1..3"}),
    "tune": lambda study: tune(study.set({"tune": {"cards.stroll.n1": [1, 9]}})),
    "report": lambda study: run_survey(Runner(), study, "standard"),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_of_a_million_games_stops_and_names_the_card(race, command):
    assert race.games >= 1_000_000
    with pytest.raises(InputError, match=NAMED):
        COMMANDS[command](race)


def test_so_does_a_loop_that_asks_a_question_each_time_round(race):
    text = "Whenever anyone moves, an opponent moves to an empty space within 5 spaces of you."
    study = race.set({"cards.echo.text": text, "cards.echo.count": 30})
    assert study.simulator().turns_tried(1) < 10_000
    with pytest.raises(GameError, match=NAMED):
        run(study)


def test_so_does_check_in_another_game(tmp_path):
    with pytest.raises(GameError, match=NAMED):
        check(with_echoes(BAZAAR, tmp_path, 4, 1, max_turn_steps=30), games=3000, jit=False)


def test_the_message_is_the_same_on_any_threads_and_after_stored_games(race, tmp_path):
    def message(**options):
        with pytest.raises(GameError) as caught:
            run(race, **options)
        return str(caught.value)

    few = run(race, games=50, out=tmp_path / "out")
    assert 0 < few.value("unfinished") < 1 and few.looping == ["Echo"]
    assert run(race, games=50, out=tmp_path / "out").warnings == few.warnings
    assert message(jobs=1) == message(jobs=3) == message(out=tmp_path / "out")


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_sweep_leaves_out_only_the_designs_that_loop(race, jobs, tmp_path):
    done = sweep(race, {"cards.echo.count": [0, 20, 21]}, games=1500, jobs=jobs, out=tmp_path / "out")
    assert [point.games for point in done.points] == [1500, 0, 0]
    assert all("without end: Echo." in point.error for point in done.points[1:])
    assert any(text.startswith("At cards.echo.count = 20: ") and "Echo" in text for text in done.warnings)


def test_few_games_are_played_to_the_end_and_the_card_is_named(race):
    swept = sweep(race, {"cards.stroll.n1": [2, 3]}, games=60)
    assert [point.games for point in swept.points] == [60, 60]
    for warnings in (swept.warnings, tournament(race, "balanced,farthest", games=60).warnings):
        assert any("without end: Echo." in text for text in warnings)


def test_the_tuner_leaves_out_the_designs_that_loop(race):
    keys = {"cards.echo.count": 0, "tune": {"cards.echo.count": [0, 40]}, "targets": {"minutes.p50": [1, 2]}}
    tuning = tune(race.set(keys), games=20_000, budget=200_000)
    assert any("refused" in note and "without end: Echo." in note for note in tuning.notes)


def test_games_that_only_run_out_of_rounds_are_played(race):
    result = run(race.set({"cards.echo.count": 0, "max_rounds": 2}), games=5000)
    assert result.value("unfinished") > 0.9 and not result.looping


def test_a_card_that_keeps_most_games_from_ending_is_named(race):
    text = "For the rest of the game, at the start of your turn, everyone goes back to GO."
    with pytest.raises(GameError, match=r"to reach max_rounds had these still in force: Echo\."):
        run(race.set({"cards.echo.text": text, "cards.echo.count": 30}))
