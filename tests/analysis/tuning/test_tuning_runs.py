"""Budgets, repeatability, fresh games, the files that come out, and the command."""

import json
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest
from typer.testing import CliRunner

from tabletune.analysis import InputError, load_study, run, tune
from tabletune.cli.commands import app
from tabletune.configs import SHEETS
from tabletune.sim.engine.simulator import Simulator

pytestmark = pytest.mark.slow

PIG = {"tune.komi": "0..30", "tune.goal": "30..100", "targets.seat_gap": [0, 0.08], "targets.turns.mean": [8, 12]}
STUDY = """
game = "shapes-and-colors"
players = 2
games = 3000
deck.file = "mine.csv"
deck.size = 54
targets.minutes.mean = [15, 20.2]
[tune]
"cards.leap.count" = "0..10"
"cards.tumble.count" = "0..6"
"cards.slip.count" = "0..6"
"""


def tuned_pig(**options):
    return tune(load_study("pig", PIG), **{"games": 5000, "jobs": 1} | options)


def figures(done):
    """All that was found, without times and paths."""

    def strip(value):
        if isinstance(value, dict):
            return {key: strip(part) for key, part in value.items() if key not in ("timing", "study", "path")}
        return list(map(strip, value)) if isinstance(value, list) else value

    return strip(done if isinstance(done, dict) else json.loads(json.dumps(done.to_json())))


@pytest.fixture(scope="module")
def pig():
    return tuned_pig()


@pytest.fixture
def played(monkeypatch):
    """The seed and the number of games of each batch that the engine plays."""
    batches, play = [], Simulator.play

    def counting(self, first, count, *args, **options):
        batches.append((int(self._job.seed), count))
        return play(self, first, count, *args, **options)

    monkeypatch.setattr(Simulator, "play", counting)
    return batches


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.csv").write_text(
        (SHEETS / "deck.csv").read_text(encoding="utf-8").replace("Nap", "=Nap 龍"), "utf-8"
    )
    (tmp_path / "study.toml").write_text(STUDY, encoding="utf-8")
    return tmp_path / "study.toml"


@pytest.mark.parametrize(("bot", "budget"), [(None, 300), (None, 4000), (None, 30_000), ("hold", 1000)])
def test_the_budget_caps_every_game_played(bot, budget, played):
    done = tuned_pig(bot=bot, budget=budget)
    assert sum(count for _, count in played) == done.effort.games <= budget


def test_poor_designs_get_few_games_and_close_ones_many(tmp_path):
    tuned_pig(out=tmp_path)
    with closing(sqlite3.connect(tmp_path / "totals.sqlite")) as ledger:
        games = sorted(most for (most,) in ledger.execute("SELECT MAX(games) FROM totals GROUP BY key"))
    assert games[len(games) // 4] * 10 <= games[-1]


def test_the_figures_shown_are_from_games_that_the_search_never_played(played):
    tuning = tuned_pig()
    seeds = list(dict.fromkeys(seed for seed, _ in played))
    shown = [tuning.before, tuning.best.result, *tuning.other_bots.values()]
    assert len(seeds) == 2
    assert {int(result.study.simulator()._job.seed) for result in shown} == {seeds[1]}
    again = run(load_study("pig", PIG | tuning.best.set), games=5000, seed=tuning.best.result.study.seed)
    assert again["seat_gap"] == tuning.best.result["seat_gap"]


def test_jobs_change_nothing_and_the_seed_does(pig):
    assert pig.met
    assert figures(tuned_pig(jobs=3)) == figures(pig) != figures(tuned_pig(seed=2))


def test_an_interrupted_search_resumes_to_the_same_answer(pig, played, monkeypatch, tmp_path):
    play = Simulator.play

    def interrupted(*args, **options):
        if sum(count for _, count in played) > pig.effort.games // 3:
            raise KeyboardInterrupt
        return play(*args, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Simulator, "play", interrupted)
        tuned_pig(out=tmp_path)
    played.clear()
    assert figures(tuned_pig(out=tmp_path)) == figures(pig)
    assert 0 < sum(count for _, count in played) < 0.8 * pig.effort.games


def flags(settings):
    return [word for key, value in settings.items() for word in ("--set", f"{key}={json.dumps(value)}")]


def test_a_killed_command_resumes_to_the_same_answer(tmp_path):
    settings = {"tune.komi": "0..30", "targets.seat_gap": [0, 0.015], "games": 400_000}
    command = [sys.executable, "-m", "tabletune.cli", "tune", "pig", *flags(settings), "--json", "--out", str(tmp_path)]

    def has_stored():
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(f"file:{tmp_path}/totals.sqlite?mode=ro", uri=True)) as db,
        ):
            return db.execute("SELECT COUNT(*) FROM totals").fetchone()[0] > 2

    with subprocess.Popen([*command, "--jobs", "1"], stdout=subprocess.PIPE) as first:
        while first.poll() is None and not has_stored():
            time.sleep(0.05)
        first.kill()
        assert not first.stdout.read()
    resumed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert figures(resumed) == figures(tune(load_study("pig", settings)))


def test_a_cluster_gives_the_same_answer(pig, played):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster:
        assert figures(tuned_pig(cluster=cluster.scheduler_address)) == figures(pig)
    assert not played


def test_the_tuned_study_has_the_changes_in_its_sheet_and_the_designers_files_are_untouched(mine):
    own = {path: path.read_bytes() for path in mine.parent.iterdir()}
    tuning = tune(mine, out=mine.parent / "out")
    assert tuning.met
    assert {path: path.read_bytes() for path in own} == own
    for path in own:
        path.unlink()
    tuned = load_study(tuning.path)
    assert tuned.identity == tuning.best.study.identity != tuning.study.identity
    assert not tuned.section("cards")
    sheet = tuned.files("cards")[0].read_text("utf-8-sig")
    assert "\n'=Nap 龍," in sheet
    assert sheet.startswith("name,count,secret,effect,amount,target,color,shape\n")
    for number, design in enumerate(tuning.alternatives, 1):
        assert load_study(tuning.path.parent / f"alternative-{number}").identity == design.study.identity


def test_a_sheet_with_art_loses_none_of_it(mine):
    sheet = mine.with_name("mine.csv")
    header, *rows = sheet.read_text("utf-8").splitlines()
    sheet.write_text("\n".join([f"{header},art", *(f"{row},picture.png" for row in rows)]), "utf-8")
    tuning = tune(mine, out=mine.parent / "out")
    tuned = load_study(tuning.path)
    assert tuned.files("cards")[0].read_text("utf-8").count(",picture.png") == len(rows)
    assert not tuned.section("cards")
    assert tuned.identity == tuning.best.study.identity


def test_work_on_a_tuned_study_is_not_lost(tmp_path):
    path = tuned_pig(out=tmp_path).path
    with pytest.raises(InputError, match="which tuning would replace"):
        tune(path, out=tmp_path, overwrite=True)
    path.write_text(edited := path.read_text("utf-8") + "# mine\n", "utf-8")
    for overwrite in (False, True):
        with pytest.raises(InputError, match="was edited"):
            tuned_pig(out=tmp_path, overwrite=overwrite)
    assert path.read_text("utf-8") == edited
    path.rename(path.with_name("mine.toml"))
    assert "# mine" not in tuned_pig(out=tmp_path, overwrite=True).path.read_text("utf-8")


def test_a_folder_of_the_designers_own_is_not_taken_over(tmp_path):
    (tmp_path / "tuned").mkdir()
    (tmp_path / "tuned/notes.txt").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match="not a result folder"):
        tuned_pig(out=tmp_path, overwrite=True)
    assert (tmp_path / "tuned/notes.txt").exists()


def command(folder, settings, *more):
    words = ["tune", "pig", *flags(PIG | settings), "--games", "5000", "--out", str(folder), "--quiet", *more]
    return CliRunner().invoke(app, words)


def test_the_command_says_the_changes_and_writes_a_report(pig, tmp_path):
    done = command(tmp_path, {}, "--strict")
    assert done.exit_code == 0
    page = (tmp_path / "index.html").read_text("utf-8")
    for change in pig.best.changes:
        assert re.search(rf"\n  {re.escape(str(change))}  +\(.+\)\n", done.stdout)
        assert str(change) in page
    assert "With random in every seat" in done.stdout


def test_an_impossible_target_is_missed_and_strict_exits_with_3(tmp_path):
    impossible = {"targets.turns.mean": [1, 2]}
    done = command(tmp_path, impossible, "--json")
    best = json.loads(done.stdout)["best"]
    assert (done.exit_code, best["met"]) == (0, False)
    assert best["set"]["goal"] < 35
    assert {"turns.mean": "missed"}.items() <= {one["metric"]: one["status"] for one in best["targets"]}.items()
    strict = command(tmp_path, impossible, "--strict")
    assert strict.exit_code == 3
    assert "No design was found that meets every target" in strict.stdout


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.trial) for seed in range(1, 8))])
def test_a_target_just_out_of_reach_is_never_met(seed):
    # The least gap in this range is 0.0371, at komi 3, and 3,000 games often measure it as under 0.035.
    study = load_study("pig", {"tune.komi": "0..3", "targets.seat_gap": [0, 0.035]})
    assert not tune(study, games=3000, seed=seed, jobs=1).met


def test_the_command_fits_a_bot(tmp_path):
    done = command(tmp_path, {"bot.hold.hold_at": 4}, "--bot", "hold", "--budget", "20_000")
    assert '[bot.hold_tuned]\nbase = "hold"\nhold_at = ' in done.stdout
    assert "hold_tuned wins" in (tmp_path / "index.html").read_text("utf-8")


def test_optuna_is_not_imported_until_it_is_needed():
    code = "import sys; from tabletune.analysis import tune; sys.exit('optuna' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
