"""`prepare` must make the same design each time, and all that it reads belongs to the study."""

import pickle
import shutil
from dataclasses import replace

import pytest

from tabletune.analysis import GameError, InputError, load_results, load_study, run, sweep
from tabletune.sim.engine.simulator import Simulator

FRAME = """\
import datetime, os, random, time
from pathlib import Path
import numpy as np
from tabletune.sim import *
HERE = Path(__file__).parent
{top}
class Design(GameDesign):
    bonus: int = param(0, "A bonus")
    table: Ints = array(2)
class State(GameState):
    seen: int = counter("What the rule read")
def prepare(design, inputs):
    {prepare}
def apply(state, design, action):
    state.seen = {read}
    finish(state)
GAME = Game(title="T", state=State, design=Design, prepare=prepare, apply=apply)
"""
FROM_A_FILE = "design.table[0] = int((HERE / 'goal.txt').read_text())"


def write(folder, prepare="pass", top="", read="design.table[0]"):
    folder.mkdir(exist_ok=True)
    (folder / "goal.txt").write_text("100", encoding="utf-8")
    (folder / "game.py").write_text(FRAME.format(top=top, prepare=prepare, read=read), encoding="utf-8")
    return folder / "game.py"


def seen(study, **options):
    return run(study, games=1, jit=False, **options).value("counters.seen")


@pytest.mark.parametrize(
    ("top", "prepare", "read"),
    [
        ("STEP = np.zeros(2, int)", "STEP[0] = design.bonus", "STEP[0]"),
        ("STEP = [0]", "STEP[0] = design.bonus", "STEP[0]"),
        ("STEP = 0", "global STEP; STEP = design.bonus", "STEP"),
        ("STEP = [0]", "STEP.append(1)", "len(STEP)"),
        ("STEP = [0]\ndef step(): return STEP[0]", "STEP[0] = design.bonus", "step()"),
    ],
)
def test_a_global_that_differs_by_design_is_named(tmp_path, top, prepare, read):
    with pytest.raises(GameError, match=r"line \d+: prepare\(\) changes the global STEP"):
        sweep(write(tmp_path, prepare, top, read), {"bonus": [0, 10]}, games=1, jit=False)


def test_a_global_that_is_the_same_for_every_design_plays(tmp_path):
    path = write(tmp_path, "STEP[0] = 4; MEMO[design.bonus] = 1", "STEP, MEMO = [0], {}", "STEP[0] + design.bonus")
    assert [seen(load_study(path, {"bonus": bonus})) for bonus in (0, 10)] == [4, 14]


@pytest.mark.parametrize(
    ("top", "prepare", "words"),
    [
        ("", "design.table[0] = random.random() < 1e-9", "line 13: It draws on chance"),
        ("", "random.shuffle([1, 2, 3])", "line 13: It draws on chance"),
        ("", "random.Random().randint(0, 1)", "line 13: It draws on chance"),
        ("DICE = random.Random(1)", "DICE.randint(0, 1)", "line 13: It draws on chance"),
        ("", "np.random.default_rng().integers(1)", "line 13: It draws on chance"),
        ("", "np.random.randint(2)", "does not do the same each time"),
        ("DICE = np.random.default_rng(1)", "design.table[0] = DICE.integers(10**9)", "does not do the same"),
        ("", "design.table[0] = int(time.time()) % 2", "line 13: It reads the clock"),
        ("", "design.table[0] = datetime.date.today().day", "line 13: It reads the clock"),
        ("", "design.table[0] = datetime.datetime.now().hour", "line 13: It reads the clock"),
        ("BOARD = random.sample(range(9), 9)", "pass", "line 6: It draws on chance"),
        ("", "design.table[0] = 5 / 2", "line 13: TypeError: this array holds whole numbers"),
    ],
)
def test_what_would_not_repeat_or_would_be_lost_is_refused(tmp_path, top, prepare, words):
    with pytest.raises(GameError, match=words):
        load_study(write(tmp_path, prepare, top))


@pytest.mark.parametrize(
    "prepare",
    [
        "design.table[0] = random.Random(4).randint(1, 99)",
        "random.seed(4); design.table[0] = random.randint(1, 99)",
        "np.random.seed(4); design.table[0] = np.random.randint(1, 99)",
        "design.table[-2] = np.random.default_rng(4).integers(1, 99)",
    ],
)
def test_seeded_chance_is_welcome(tmp_path, prepare):
    path = write(tmp_path, prepare)
    assert seen(path) == seen(load_study(path, {"bonus": 1})) > 0


def test_a_file_that_prepare_reads_is_part_of_the_study(tmp_path):
    path, out = write(tmp_path / "game", FROM_A_FILE), tmp_path / "out"
    assert seen(path, out=out) == 100
    (path.parent / "goal.txt").write_text("50", encoding="utf-8")
    with pytest.raises(InputError, match="a different study"):
        seen(path, out=out)
    assert seen(path, out=out, overwrite=True) == 50
    shutil.rmtree(path.parent)
    assert seen(out) == load_results(out).value("counters.seen") == 50


def test_a_worker_gets_the_files_that_prepare_reads(tmp_path):
    study = load_study(write(tmp_path / "game", FROM_A_FILE))
    elsewhere = pickle.loads(pickle.dumps(replace(study.source, folder=tmp_path / "another machine")))
    shutil.rmtree(tmp_path / "game")
    assert Simulator(elsewhere.load(), study.inputs, study.lineup).design.table[0] == 100


@pytest.mark.parametrize("here", ["Path(__file__).parent", "Path(__file__).resolve().parent"])
@pytest.mark.parametrize("in_prepare", [False, True])
def test_a_game_in_a_linked_folder_is_stored_with_its_files(tmp_path, here, in_prepare):
    goal = f"int(({here} / 'goal.txt').read_text())"
    parts = (f"design.table[0] = {goal}", "") if in_prepare else ("design.table[0] = GOAL", f"GOAL = {goal}")
    write(tmp_path / "real", *parts)
    try:
        (tmp_path / "link").symlink_to(tmp_path / "real", target_is_directory=True)
    except OSError:
        pytest.skip("this account may not make links")
    seen(tmp_path / "link" / "game.py", out=tmp_path / "out")
    shutil.rmtree(tmp_path / "real")
    assert seen(tmp_path / "out") == 100


def test_a_file_that_only_one_point_of_a_sweep_reads(tmp_path):
    path = write(tmp_path, "design.table[0] = int((HERE / f'goal{design.bonus}.txt').read_text())")

    def swept(**options):
        done = sweep(path, {"bonus": [0, 1]}, games=1, jit=False, out=tmp_path / "out", **options)
        return [point.result.value("counters.seen") for point in done.points]

    (tmp_path / "goal0.txt").write_text("10", encoding="utf-8")
    (tmp_path / "goal1.txt").write_text("20", encoding="utf-8")
    assert swept() == swept() == [10, 20]
    (tmp_path / "goal1.txt").write_text("30", encoding="utf-8")
    with pytest.raises(InputError, match=r"goal1\.txt changed"):
        swept()
    assert swept(overwrite=True) == [10, 30]
    assert len(load_results(tmp_path / "out").points) == 2
