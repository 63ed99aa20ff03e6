"""A real scheduler and workers, each a process of its own on loopback."""

import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from sweep_helpers import CUSTOM_GAME, count_games, edit, race_folder, untimed

from tabletune.analysis import GameError, InputError, compare, load_study, run, sweep
from tabletune.analysis.runner import lessons
from tabletune.analysis.runner.progress import Progress
from tabletune.analysis.runner.runner import Runner
from tabletune.analysis.storage import learners

cluster_module = pytest.importorskip("tabletune.analysis.runner.cluster")
pytestmark = pytest.mark.slow


class Nodes:
    def __init__(self, folder):
        self._folder, self.processes = folder, []

    def start(self, *arguments):
        command = [sys.executable, Path(__file__).with_name("loopback_node.py"), *arguments]
        self.processes.append(
            subprocess.Popen(
                command, cwd=self._folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8"
            )
        )
        address = self.processes[-1].stdout.readline().strip()
        assert address.startswith("tcp://127.0.0.1:")
        return address


@contextmanager
def cluster_of(workers, folder):
    nodes = Nodes(folder)
    try:
        nodes.address = nodes.start()
        for _ in range(workers):
            nodes.start(nodes.address)
        yield nodes
    finally:
        for process in nodes.processes:
            process.kill()
            process.communicate()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with cluster_of(2, tmp_path_factory.mktemp("cluster")) as nodes:
        yield nodes.address


def at_chunk(monkeypatch, number, action):
    """Do something when that many chunks have come back. Returns the list of all that do."""
    take, taken = Runner._take, []

    def taking(runner, step, chunk, total):
        taken.append(chunk.totals.games)
        if len(taken) == number:
            action()
        return take(runner, step, chunk, total)

    monkeypatch.setattr(Runner, "_take", taking)
    return taken


def test_a_cluster_gives_the_figures_of_one_thread_and_sheets_travel(address, tmp_path, monkeypatch):
    path = race_folder(tmp_path / "mine")
    edit(path.with_name("deck.csv"), "Hop,7", "Hop,17")
    study = load_study(path)
    shutil.rmtree(path.parent)
    commands = [
        lambda **options: sweep(study, {"players": "2..4", "cards.leap.count": "0,9,-1"}, games=3000, **options),
        lambda **options: compare(study, vs={"cards.leap.count": 9, "players": 3}, games=2000, **options),
        lambda **options: run(study, precision=0.015, **options),
    ]
    at_home = [untimed(command(jobs=1)) for command in commands]
    played_here = count_games(monkeypatch)
    assert [untimed(command(cluster=address)) for command in commands] == at_home
    assert played_here == []


def test_rows_come_back_from_a_cluster_in_order(address, tmp_path):
    run("pig", games=30_000, per_game=tmp_path / "here.parquet")
    run("pig", games=30_000, per_game=tmp_path / "there.parquet", cluster=address)
    pd.testing.assert_frame_equal(
        pd.read_parquet(tmp_path / "there.parquet"), pd.read_parquet(tmp_path / "here.parquet")
    )


def custom_study(folder, first_line_of_setup):
    folder.mkdir()
    game = Path(shutil.copy(CUSTOM_GAME, folder / "game.py"))
    (folder / "house_rules.py").write_text("BONUS = 2\n", encoding="utf-8")
    edit(game, "WAIT, RUN =", "import os\nfrom house_rules import BONUS\n\nWAIT, RUN =")
    edit(game, "    state.jackpots =", f"    {first_line_of_setup}\n    state.jackpots =")
    study = load_study(game)
    shutil.rmtree(folder)
    return study


def test_a_custom_games_source_and_its_helpers_travel(address, tmp_path):
    study = custom_study(tmp_path / "mine", "state.score[1] = BONUS")
    there = run(study, games=200, jit=False, cluster=address)
    assert untimed(there) == untimed(run(study, games=200, jit=False))
    assert there.value("win_share.2") > 0.5


def test_rules_in_words_and_their_bots_travel(address):
    study = load_study("push-your-luck", {"rules.goal": 10, "bots": ["careful"]})
    assert untimed(run(study, games=6, jit=False, cluster=address)) == untimed(run(study, games=6, jit=False))


def test_a_game_that_fails_on_a_worker_is_named(address, tmp_path):
    with pytest.raises(GameError, match="Game 0 failed: ZeroDivisionError"):
        run(custom_study(tmp_path / "mine", "state.drift = 1 // state.rolls"), games=5, jit=False, cluster=address)


def test_a_worker_of_another_version_is_refused(address, monkeypatch):
    monkeypatch.setattr(cluster_module, "simulator_version", lambda: "another")
    with pytest.raises(InputError, match="another version"):
        run("pig", games=100, cluster=address)


def test_a_killed_worker_changes_nothing_and_a_lost_scheduler_loses_nothing(tmp_path, monkeypatch):
    def sweeping(**options):
        return untimed(sweep("pig", {"goal": "61..100"}, games=20_000, **options))

    # Each chunk is committed, so that the machine's speed does not decide whether any was stored.
    monkeypatch.setattr("tabletune.analysis.storage.ledger._COMMIT_EVERY", 0)
    at_home, played_here = sweeping(), count_games(monkeypatch)
    with cluster_of(2, tmp_path) as nodes:
        with monkeypatch.context() as patch:
            taken = at_chunk(patch, 15, nodes.processes[1].kill)
            assert sweeping(cluster=nodes.address) == at_home
        assert len(taken) > 30
        # One worker with one thread is left, and it must still be the one that plays.
        with monkeypatch.context() as patch, pytest.raises(OSError, match="scheduler was lost"):
            at_chunk(patch, 15, nodes.processes[0].kill)
            sweeping(cluster=nodes.address, out=tmp_path / "out")
    assert played_here == []
    assert sweeping(out=tmp_path / "out") == at_home
    assert 0 < sum(played_here) < 40 * 20_000


def test_the_death_of_the_last_worker_is_told_and_the_work_resumes(tmp_path, monkeypatch):
    def sweeping(**options):
        return untimed(sweep("pig", {"goal": "81..100"}, games=2000, **options))

    # Each chunk is committed, so that the machine's speed does not decide whether any was stored.
    monkeypatch.setattr("tabletune.analysis.storage.ledger._COMMIT_EVERY", 0)
    monkeypatch.setattr(cluster_module, "_SECONDS_WITHOUT_WORKERS", 1)
    with cluster_of(1, tmp_path) as nodes, monkeypatch.context() as patch:
        at_chunk(patch, 10, nodes.processes[1].kill)
        with pytest.raises(OSError, match="no worker left"):
            sweeping(cluster=nodes.address, out=tmp_path / "out")
    at_home, played_here = sweeping(), count_games(monkeypatch)
    assert sweeping(out=tmp_path / "out") == at_home
    assert 0 < sum(played_here) < 20 * 2000


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_last_worker_that_falls_silent_is_told(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "_SECONDS_WITHOUT_HEARTBEAT", 2)
    with cluster_of(1, tmp_path) as nodes:
        worker, frozen = nodes.processes[1], []

        def say(progress, text):
            if frozen and "No worker has answered" in text:
                raise KeyboardInterrupt

        monkeypatch.setattr(Progress, "say", say)
        at_chunk(monkeypatch, 1, lambda: frozen.append(worker.send_signal(signal.SIGSTOP)))
        with pytest.raises(KeyboardInterrupt):
            run("pig", games=10**9, jit=False, cluster=nodes.address)


@pytest.mark.parametrize("lacking", ["worker", "scheduler"])
def test_a_node_without_tabletune_is_named_before_anything_is_written(lacking, tmp_path):
    with cluster_of(0, tmp_path) as nodes:
        address = nodes.start("--without-tabletune") if lacking == "scheduler" else nodes.address
        if lacking == "worker":
            nodes.start(address, "--without-tabletune")
        with pytest.raises(InputError, match=f"The {lacking} at tcp://127.0.0.1:.* cannot import tabletune"):
            run("pig", games=10, out=tmp_path / "out", cluster=address)
    assert not (tmp_path / "out").exists()


def test_games_that_kill_every_worker_end_in_an_error_and_not_a_wait(tmp_path):
    study = custom_study(tmp_path / "mine", "os._exit(1)")
    with cluster_of(2, tmp_path) as nodes, pytest.raises(OSError, match="workers in a row died"):
        run(study, games=1, jit=False, cluster=nodes.address)


def test_an_address_where_no_scheduler_answers_is_bad_input(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 1)
    with socket.socket() as ours, pytest.raises(InputError, match="No Dask scheduler answers"):
        ours.bind(("127.0.0.1", 0))
        run("pig", games=10, out=tmp_path / "out", cluster=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert not (tmp_path / "out").exists()


def test_a_sweep_trains_its_learners_on_the_cluster_and_gets_the_figures_of_one_thread(address, tmp_path, monkeypatch):
    study = load_study("pig", {"bots": ["learner", "hold"], "bot.learner.games": 800, "bot.learner.skill": 0.5})
    monkeypatch.setattr(learners, "cache_folder", lambda: tmp_path / "here")
    at_home = untimed(sweep(study, {"goal": "20,30"}, games=500, jobs=1))
    monkeypatch.setattr(learners, "cache_folder", lambda: tmp_path / "there")
    monkeypatch.setattr(lessons, "train", None)
    assert untimed(sweep(study, {"goal": "20,30"}, games=500, cluster=address)) == at_home
    assert len(list((tmp_path / "there" / "learners").iterdir())) == 10
