"""The four ways in which Numba gives wrong results without an error, and a cache that never goes stale."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from engine_toys import finish, start

from tabletune.analysis import GameError, load_study, run
from tabletune.sim.engine.compiler import cache
from tabletune.sim.engine.kernel import Kernel, Mode

GAME = """
import enum
from typing import NamedTuple
import numba
import numpy as np
import helper
from helper import bonus
from tabletune.sim import Game, GameDesign, GameState, Ints, array, counter, param, win

class Prize(NamedTuple):
    small: int
    large: int = 1

class Suit(enum.IntEnum):
    CUPS = 1

PRIZE = Prize(0)
FLAT = 1
LISTED = [0, 1]
TABLE = np.ones(5000, np.int64)

class Design(GameDesign):
    slot: int = param(0, "Where to write")

class State(GameState):
    total: int = counter("What the rules add up")
    spare: int = counter("Nothing")
    slots: Ints = array(2)

@numba.njit
def compiled():
    return 1

def worth(prize):
    return prize.large

def defaulted(value=1):
    return value

def apply(state, design, action):
    own = FLAT + LISTED[1] + TABLE[2500] + worth(PRIZE) + Suit.CUPS.value + compiled() + defaulted()
    helper.add(state, design.slot, own + bonus() + helper.EXTRA)
    win(state, 0)

GAME = Game(title="Sums", state=State, design=Design, apply=apply)
"""
HELPER = """
from deeper import BASE

EXTRA = 1

def bonus():
    return BASE + 1

def add(state, slot, amount):
    state.slots[slot] = amount
    state.total += amount
"""
TOTAL = 10


def write_game(folder):
    folder.mkdir()
    for name, text in {"game.py": GAME, "helper.py": HELPER, "deeper.py": "BASE = 1\n"}.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def edit(path, old, new):
    assert path.read_text(encoding="utf-8").count(old) == 1
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


@pytest.fixture
def folder(tmp_path):
    return write_game(tmp_path / "sums")


def kernel_name(folder, **mode):
    return Kernel(load_study(folder / "game.py").game, Mode(**mode)).name


def total_here(folder, **options):
    return run(folder / "game.py", games=1, **options).value("counters.total")


def start_run(folder, store, **environment):
    return start(
        "run", folder / "game.py", "--games", 1, "--json", environment={"TABLETUNE_CACHE": store} | environment
    )


def outcome(process):
    """The game's total, and whether the command said that it was compiling."""
    code, printed, told = finish(process)
    assert code == 0, told
    return json.loads(printed)["counters"]["total"]["value"], "Compiling" in told


# Each keeps its file's size, as a quick edit within one second would, which fools a .pyc.
EDITS = {
    "a constant": ("game.py", "FLAT = 1", "FLAT = 2"),
    "a list": ("game.py", "[0, 1]", "[0, 2]"),
    "the middle of a long array": ("game.py", "np.int64)\n", "np.int64)\nTABLE[2500] = 2\n"),
    "a named tuple's default": ("game.py", "large: int = 1", "large: int = 2"),
    "an enum": ("game.py", "CUPS = 1", "CUPS = 2"),
    "a function that its author compiled": ("game.py", "return 1", "return 2"),
    "a default argument": ("game.py", "value=1", "value=2"),
    "a helper's function": ("helper.py", "BASE + 1", "BASE + 2"),
    "a helper's constant": ("helper.py", "EXTRA = 1", "EXTRA = 2"),
    "a helper's helper": ("deeper.py", "1", "2"),
}


@pytest.mark.parametrize(("file", "old", "new"), EDITS.values(), ids=EDITS)
def test_an_edit_gives_the_game_a_new_kernel(folder, file, old, new):
    before = kernel_name(folder)
    assert total_here(folder, jit=False) == TOTAL
    edit(folder / file, old, new)
    assert kernel_name(folder) != before
    assert total_here(folder, jit=False) == TOTAL + 1


def test_comments_parameters_and_a_move_keep_the_kernel(folder):
    before = kernel_name(folder)
    edit(folder / "game.py", "def apply", "# A remark.\ndef apply")
    edit(folder / "game.py", "param(0,", "param(1,")
    assert kernel_name(folder.rename(folder.with_name("moved"))) == before


def test_each_mode_and_each_of_numbas_flags_has_its_own_kernel(folder, monkeypatch):
    names = {kernel_name(folder), kernel_name(folder, check=True), kernel_name(folder, search=True)}
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "0")
    monkeypatch.setattr(cache, "_toolchain", cache._toolchain.__wrapped__)
    assert len({*names, kernel_name(folder)}) == 4


@pytest.fixture(scope="module")
def two_games(tmp_path_factory):
    """Two games that were compiled at the same time, by two processes, into one cache.

    They are as alike as can be: their files, classes, named tuples, fields and functions have the same names.
    But the field that their helper adds to is at another place in the state, and a Prize has another default.
    """
    root = tmp_path_factory.mktemp("two")
    first, second, store = write_game(root / "a"), write_game(root / "b"), root / "cache"
    edit(second / "game.py", "    total: int", "    padding: int\n    total: int")
    edit(second / "game.py", "large: int = 1", "large: int = 2")
    processes = [start_run(folder, store) for folder in (first, second)]
    assert list(map(outcome, processes)) == [(TOTAL, True), (TOTAL + 1, True)]
    return first, second, store


@pytest.mark.slow
def test_games_that_were_cached_at_the_same_time_each_load_their_own_code_without_compiling(two_games):
    first, second, store = two_games
    assert [outcome(start_run(folder, store)) for folder in (first, second)] == [(TOTAL, False), (TOTAL + 1, False)]


@pytest.mark.slow
@pytest.mark.parametrize("order", [1, -1])
def test_games_cached_apart_and_loaded_together_keep_their_own_helpers(two_games, order, monkeypatch):
    *folders, store = two_games
    monkeypatch.setenv("TABLETUNE_CACHE", str(store))
    script = (
        "import sys; from tabletune.analysis import run\n"
        "print([run(f'{f}/game.py', games=1, progress=True).value('counters.total') for f in sys.argv[1:] * 2])"
    )
    done = subprocess.run([sys.executable, "-c", script, *folders[::order]], capture_output=True, encoding="utf-8")
    assert json.loads(done.stdout) == [TOTAL, TOTAL + 1][::order] * 2
    assert "Compiling" not in done.stderr


@pytest.mark.slow
def test_classes_of_the_same_name_and_fields_are_not_confused_in_one_process(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("TABLETUNE_CACHE", str(tmp_path / "cache"))
    assert total_here(folder) == TOTAL
    edit(folder / "game.py", "large: int = 1", "large: int = 2")
    assert total_here(folder) == TOTAL + 1


@pytest.mark.slow
def test_an_edit_to_a_helper_in_another_file_is_not_answered_from_the_cache(two_games, folder):
    store = two_games[-1]
    assert outcome(start_run(folder, store)) == (TOTAL, False)
    edit(folder / "helper.py", "BASE + 1", "BASE + 5")
    assert outcome(start_run(folder, store)) == (TOTAL + 4, True)


@pytest.mark.slow
def test_code_compiled_without_bounds_checks_is_never_loaded_in_place_of_checked_code(two_games, tmp_path):
    folder, store = two_games[0], tmp_path / "cache"
    assert outcome(start_run(folder, store, NUMBA_BOUNDSCHECK=0)) == (TOTAL, True)
    code, _, told = finish(start("run", folder / "game.py", "--set", "slot=2", environment={"TABLETUNE_CACHE": store}))
    assert code == 2
    assert "IndexError" in told
    assert "helper.py, line 10, in add" in told


@pytest.mark.slow
def test_a_kernel_that_is_damaged_or_under_anothers_name_is_compiled_again(two_games, tmp_path):
    first, second, store = two_games
    store = shutil.copytree(store, tmp_path / "cache")
    ours, theirs = (store / f"{kernel_name(folder)}.kernel" for folder in (first, second))
    shutil.copy(theirs, ours)
    theirs.write_bytes(theirs.read_bytes()[:-1])
    assert [outcome(start_run(folder, store)) for folder in (first, second)] == [(TOTAL, True), (TOTAL + 1, True)]


@pytest.mark.slow
def test_with_nowhere_to_write_a_game_runs_uncached(folder, tmp_path):
    (tmp_path / "file").touch()
    assert outcome(start_run(folder, tmp_path / "file" / "cache")) == (TOTAL, True)


@pytest.mark.slow
def test_functions_that_call_each_other_run_again_in_a_new_process(folder, tmp_path):
    edit(folder / "helper.py", "    return BASE + 1", "    return even(4)")
    with (folder / "helper.py").open("a") as helper:
        helper.write("def even(n):\n    if n == 0:\n        return 2\n    return odd(n - 1)\n")
        helper.write("def odd(n):\n    return even(n - 1)\n")
    assert [outcome(start_run(folder, tmp_path / "cache"))[0] for _ in range(2)] == [TOTAL, TOTAL]


def test_the_kernels_used_longest_ago_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setenv("TABLETUNE_CACHE", str(tmp_path))
    for age in range(cache.KEPT + 3):
        for suffix in ("kernel", "lock"):
            (tmp_path / f"{age}.{suffix}").touch()
        os.utime(tmp_path / f"{age}.kernel", (0, 10_000 - age))
    (tmp_path / "other.txt").touch()
    cache.prune()
    assert {path.stem for path in tmp_path.iterdir()} == {*map(str, range(cache.KEPT)), "other"}


def test_a_function_that_numba_compiles_apart_is_refused(folder):
    edit(folder / "game.py", "@numba.njit", "@numba.vectorize")
    with pytest.raises(GameError, match="an edit to it could go unnoticed"):
        load_study(folder / "game.py")
