"""Sweeps in processes of their own, which are killed, run out of disk, or meet in one folder."""

import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pandas as pd
import pytest
from sweep_helpers import count_games, untimed

from tabletune.analysis import load_results, sweep

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs signals and limits")]

VARY, POINTS, GAMES = {"goal": "81..100"}, 20, 150_000


def start(out, vary="goal=81..100", games=GAMES, before=""):
    command = ["sweep", "pig", "--vary", vary, "--games", str(games), "--out", str(out), "--jobs", "1"]
    script = f"{before}\nfrom tabletune.cli import main\nmain()"
    return subprocess.Popen(
        [sys.executable, "-c", script, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8"
    )


def committing_every(seconds):
    return f"from tabletune.analysis.storage import ledger; ledger._COMMIT_EVERY = {seconds}"


def games_stored(out):
    if not (out / "totals.sqlite").exists():
        return 0
    with closing(sqlite3.connect(out / "totals.sqlite", timeout=60)) as db:
        if not db.execute("SELECT * FROM sqlite_master").fetchall():
            return 0
        return sum(games for (games,) in db.execute("SELECT MAX(games) FROM totals GROUP BY key"))


def wait_until(happened, process):
    while not happened() and process.poll() is None:
        time.sleep(0.02)


@pytest.fixture(scope="module")
def unbroken():
    return sweep("pig", VARY, games=GAMES)


def assert_resumes(out, unbroken, monkeypatch):
    kept, played = games_stored(out), count_games(monkeypatch)
    assert untimed(sweep("pig", VARY, games=GAMES, out=out)) == untimed(unbroken)
    assert sum(played) == POINTS * GAMES - kept
    pd.testing.assert_frame_equal(pd.read_parquet(out / "results.parquet"), unbroken.table)
    assert not list(out.glob(".*.tmp"))


def test_a_sweep_killed_at_random_moments_resumes_to_the_very_same_result(tmp_path, unbroken, monkeypatch):
    chance, kept = random.Random(4), []
    for attempt in range(5):
        # Commits come ten times as often as usual, so that a kill is likelier to fall in one.
        with start(tmp_path, before=committing_every(0.1)) as process:
            if attempt:
                wait_until(lambda: games_stored(tmp_path) > kept[-1], process)
                time.sleep(chance.uniform(0, 0.15))
            else:
                wait_until((tmp_path / "manifest.json").exists, process)
            process.kill()
        kept.append(games_stored(tmp_path))
    assert kept == sorted(kept)
    assert len({games for games in kept if 0 < games < POINTS * GAMES}) >= 2
    assert any(point.games for point in load_results(tmp_path).points)
    assert_resumes(tmp_path, unbroken, monkeypatch)


def test_a_long_point_is_stored_while_it_is_still_being_played(tmp_path):
    with start(tmp_path, "goal=100", games=10**11) as process:
        wait_until(lambda: games_stored(tmp_path), process)
        process.kill()
    assert 0 < load_results(tmp_path).points[0].games == games_stored(tmp_path)


def test_a_sweep_stopped_by_a_full_disk_resumes_to_the_very_same_result(tmp_path, unbroken, monkeypatch):
    # A limit on the size of files stands in for the disk: first the manifest does not fit, and then the totals.
    # Each chunk is committed, so that the machine's speed does not decide whether any was stored.
    for limit in (300, 25_000):
        limiting = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))"
        # Under that limit, Python 3.11 would leave half a .pyc for every later process to trip over.
        limiting += "; import sys; sys.dont_write_bytecode = True"
        with start(tmp_path, before=f"{limiting}\n{committing_every(0)}") as process:
            errors = process.stderr.read()
        assert (process.returncode, "Error: " in errors, "Traceback" in errors) == (1, True, False), errors
    assert "totals.sqlite" in errors
    assert 0 < games_stored(tmp_path) < POINTS * GAMES
    assert_resumes(tmp_path, unbroken, monkeypatch)


def test_two_commands_writing_to_one_folder_leave_the_work_of_both(tmp_path, unbroken, monkeypatch):
    with start(tmp_path, "goal=81..92") as one, start(tmp_path, "goal=89..100") as other:
        errors = one.stderr.read() + other.stderr.read()
    assert (one.returncode, other.returncode) == (0, 0), errors
    assert "Waiting for another tabletune command" in errors
    table = pd.read_parquet(tmp_path / "results.parquet").sort_values("goal", ignore_index=True)
    pd.testing.assert_frame_equal(table, unbroken.table)
    assert untimed(sweep("pig", VARY, games=GAMES, out=tmp_path)) == untimed(unbroken)
