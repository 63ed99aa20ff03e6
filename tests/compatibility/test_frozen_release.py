"""What users wrote and stored with the first release keeps working. Nothing in `frozen` is ever edited."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tabletune.analysis import InputError, compare, load_results, load_study, run
from tabletune.reports import write_report

FROZEN = Path(__file__).with_name("frozen")
FOLDERS = ["run", "sweep", "compare", "custom"]
PRINTED = json.loads((FROZEN / "printed.json").read_text(encoding="utf-8"))


@pytest.fixture
def frozen(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FROZEN, tmp_path / "frozen"))


def differences(then, now, same, path=""):
    """Where `now` lacks a field that `then` had, or has a value that is not the `same`. It may have more fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then.keys() - {"timing", "path"}:
            yield from differences(then[key], now[key], same, f"{path}.{key}") if key in now else [f"{path}.{key}"]
    elif isinstance(then, list) and isinstance(now, list) and then and now:
        for index, pair in enumerate(zip(then, now, strict=same is equal)):
            yield from differences(*pair, same, f"{path}[{index}]")
    elif not same(then, now):
        yield path


def equal(then, now):
    return now == (pytest.approx(then, rel=1e-9) if isinstance(then, float) else then)


def of_a_kind(then, now):
    return None in (then, now) or type(then) is type(now) or {type(then), type(now)} == {int, float}


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_result_folder_opens_with_the_figures_that_it_was_written_with(frozen, folder):
    (printed,) = (fields for command, fields in PRINTED.items() if command.endswith(f"--out results/{folder}"))
    assert list(differences(printed, load_results(f"results/{folder}").to_json(), equal)) == []


@pytest.mark.slow
@pytest.mark.parametrize("folder", FOLDERS)
def test_a_result_folder_is_drawn_again(frozen, folder):
    assert write_report(f"results/{folder}", "drawn").findings


def test_a_tuned_study_opens_with_its_changes(frozen):
    (printed,) = (fields for command, fields in PRINTED.items() if command.startswith("tune"))
    tuned, changes = load_study("results/tune/tuned"), printed["best"]["set"]
    assert changes and compare(tuned, load_study("race.toml", changes), games=20).changes == []


def test_a_result_folder_still_matches_its_study(frozen):
    assert compare("results/run", "race.toml", games=50).changes == []


@pytest.mark.parametrize("folder", ["run", "custom"])
def test_new_games_are_never_added_to_the_first_releases(frozen, folder):
    before = load_results(f"results/{folder}").to_json()
    with pytest.raises(InputError, match=r"another version of tabletune.*--overwrite"):
        run(f"results/{folder}", games=10**6, out=f"results/{folder}")
    assert load_results(f"results/{folder}").to_json() == before


def test_a_folder_from_a_newer_format_is_refused_and_left_alone(frozen):
    manifest = Path("results/run/manifest.json")
    manifest.write_text(newer := json.dumps(json.loads(manifest.read_bytes()) | {"format": 999}), encoding="utf-8")
    for attempt in (lambda: load_results("results/run"), lambda: run("race.toml", out="results/run", overwrite=True)):
        with pytest.raises(InputError, match=r"format 999.*Upgrade"):
            attempt()
    assert manifest.read_text(encoding="utf-8") == newer


def test_the_studies_and_their_sheets_mean_what_they_did(frozen):
    race, maze = load_study("race.toml"), load_study("maze.toml")
    cards = [(row["name"], row["count"], row["secret"], row["amount"]) for row in race.tables["cards"][0].rows]
    assert cards == [
        ("Hop", 7, False, 3),
        ("Red Star", 2, False, 1),
        ("Push", 4, True, -5),
        ("Shield", 4, True, 1),
        ("Nap", 3, False, 1),
    ]
    assert (len(race.tables["board"][0].rows), race.weights("mean")["bump"]) == (72, 2.0)
    assert race.targets.at(2)["minutes.p50"] == (5, 40)
    prices = {row["name"]: row["price"] for row in maze.tables["items"][0].rows}
    assert (len(prices), prices["Rotate"], prices["Leap"], maze.values["shop.shelves.movement"]) == (16, 3, 4, 3)


@pytest.mark.slow
@pytest.mark.parametrize("command", PRINTED)
def test_a_command_still_prints_every_field_that_it_did(frozen, command):
    shutil.rmtree("results")
    printed = subprocess.check_output([sys.executable, "-m", "tabletune.cli", *shlex.split(command), "--json"])
    assert list(differences(PRINTED[command], json.loads(printed), of_a_kind)) == []


@pytest.mark.slow
def test_the_custom_game_plays_as_it_did(frozen):
    then, now = load_results("results/custom"), run("harbor/study.toml", games=20_000)
    for metric in ("turns.mean", "roles.pirates", "score.mean", "counters.raids_stopped"):
        standard_error = (then[metric].half_width ** 2 + now[metric].half_width ** 2) ** 0.5 / 1.96
        assert abs(then.value(metric) - now.value(metric)) < 4 * standard_error


@pytest.mark.slow
def test_the_script_runs(frozen):
    assert "players is 99" in json.loads(subprocess.check_output([sys.executable, "script.py"]))["refused"]
