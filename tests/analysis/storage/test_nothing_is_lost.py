"""Every writing command, over folders with the designer's own and edited files, and with failures between steps."""

import os
import random
import shutil
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import pytest

from tabletune.analysis import InputError, apply, compare, load_results, load_study, replay, run, sweep, tune
from tabletune.analysis.commands.init import init
from tabletune.analysis.storage import ownership, writing
from tabletune.reports import write_replay, write_report
from tabletune.reports.render import rendering

pytestmark = pytest.mark.slow

FIRST_RELEASE = Path(__file__).parents[2] / "compatibility/frozen/results"
PLAY = {"games": 2, "jit": False}
# Names that we use ourselves, or once deleted.
NAMES = [
    "study.toml",
    "results.csv",
    "lengths.csv",
    "differences.parquet",
    "trials.csv",
    "index.html",
    "index.md",
    "sheets/art.xlsx",
    "b/notes.txt",
    "study/notes.txt",
    "tuned/notes.txt",
    "tuned/study.toml",
    "games.csv",
    "game.html",
    "index-charts/01-mine.png",
    "replaced/results.csv",
    ".results.old.tmp",
    "totals.sqlite-journal",
]


def pig(goal):
    return load_study("pig", {"goal": goal, "tune.komi": "0..1", "targets.turns.mean": [0, 99]})


@cache
def result(goal):
    return run(pig(goal), **PLAY)


COMMANDS = {
    "init": lambda out, goal, overwrite: init("pig", out),
    "run": lambda out, goal, overwrite: run(pig(goal), out=out, overwrite=overwrite, **PLAY),
    "per-game": lambda out, goal, overwrite: run(pig(goal), per_game=out / "games.csv", **PLAY),
    "sweep": lambda out, goal, overwrite: sweep(pig(goal), {"komi": "0,1"}, out=out, overwrite=overwrite, **PLAY),
    "compare": lambda out, goal, overwrite: compare(pig(goal), vs={"komi": 1}, out=out, overwrite=overwrite, **PLAY),
    "tune": lambda out, goal, overwrite: tune(pig(goal), out=out, overwrite=overwrite, budget=300, **PLAY),
    "apply": lambda out, goal, overwrite: apply(pig(goal), {"komi": 1}, out),
    "report": lambda out, goal, overwrite: write_report(result(goal), out),
    "markdown": lambda out, goal, overwrite: write_report(result(goal), out, format="md"),
    "replay": lambda out, goal, overwrite: write_replay(replay(pig(goal), 0, jit=False), out / "game.html"),
}


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    monkeypatch.setattr(rendering, "image", lambda chart, kind: chart.data.to_csv().encode())
    monkeypatch.setattr(writing, "_PAUSE", 0)
    monkeypatch.setattr(os, "fsync", lambda file: None)


class Killed(BaseException):
    pass


@contextmanager
def failing(at_step, error):
    """A full disk fails one change to the folder. After a kill there are no more at all, not even to tidy up."""
    steps = 0

    def counted(change):
        def step(*arguments, **options):
            nonlocal steps
            steps += 1
            if steps == at_step or (steps > at_step and error is Killed):
                raise error("planted")
            return change(*arguments, **options)

        return step

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "rename", "unlink", "rmdir"):
            patch.setattr(Path, name, counted(getattr(Path, name)))
        yield


def files_in(folder):
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path: path.read_bytes() for path in paths if ".tabletune" not in path.parts and path.name != ".lock"}


def work_in(folder, chance, theirs):
    """Add a file, or edit one of ours. `theirs` has the contents of each, by its first path."""
    editable = [path for path in files_in(folder) if path.suffix not in (".sqlite", ".tmp")]
    path = chance.choice(editable) if editable and chance.random() < 0.6 else folder / chance.choice(NAMES)
    if path.parent != folder and chance.random() < 0.5:
        path = path.with_name("notes.txt")  # in a folder of ours
    before = path.read_bytes() if path.exists() else b""
    if before in theirs:
        theirs.remove(before)
    path.parent.mkdir(exist_ok=True)
    # White space leaves a manifest or a study valid.
    path.write_bytes(before + b"\n" + bytes(chance.choices(b" \t", k=40)))
    theirs.append(path.read_bytes())


def live_through(folder, seed):
    """Returns the commands that succeeded."""
    chance, theirs, succeeded = random.Random(seed), [], []
    if seed % 3 == 0:
        shutil.copytree(FIRST_RELEASE / ["run", "tune", "compare", "sweep"][seed // 3 % 4], folder)
    folder.mkdir(exist_ok=True)
    for _ in range(8):
        if chance.random() < 0.5:
            work_in(folder, chance, theirs)
        name, goal, overwrite = chance.choice(list(COMMANDS)), chance.choice([4, 6]), chance.random() < 0.7
        at_step = chance.randint(1, 25) if chance.random() < 0.4 else 10**9
        with suppress(InputError, OSError, Killed), failing(at_step, chance.choice([OSError, Killed])):
            COMMANDS[name](folder, goal, overwrite)
            succeeded.append(name)
        kept = files_in(folder).values()
        assert all(work in kept for work in theirs), f"seed {seed}: {name} lost the designer's work"
    return succeeded


def test_no_command_ever_loses_a_byte_of_the_designers(tmp_path):
    succeeded = [name for seed in range(24) for name in live_through(tmp_path / str(seed), seed)]
    assert set(succeeded) == set(COMMANDS)  # refusing everything would lose nothing either


def deleting_whole_folders(files, name):
    top = files.folder / name.partition("/")[0]
    shutil.rmtree(top) if top.is_dir() else top.unlink(missing_ok=True)


@pytest.mark.parametrize(
    ("method", "fault"),
    [
        ("_is_certain", lambda files, record, name: True),
        ("_set_aside", lambda files, names: None),
        ("_delete", deleting_whole_folders),
    ],
)
def test_a_planted_fault_is_caught(method, fault, tmp_path, monkeypatch):
    monkeypatch.setattr(ownership.OwnFiles, method, fault)
    with pytest.raises(AssertionError, match="lost the designer's work"):
        for seed in range(24):
            live_through(tmp_path / str(seed), seed)


def test_a_kill_at_any_step_of_an_overwrite_mixes_no_games_and_the_command_then_succeeds(tmp_path):
    COMMANDS["compare"](tmp_path / "before", 4, False)
    for step in range(1, 100):
        out = shutil.copytree(tmp_path / "before", tmp_path / str(step))
        with suppress(Killed), failing(step, Killed):
            COMMANDS["run"](out, 6, True)
            break
        COMMANDS["run"](out, 6, True)
        assert load_results(out)["turns.mean"] == result(6)["turns.mean"]
        assert not (out / "b/study.toml").exists()
    assert 10 < step < 99


def test_a_folder_with_the_designers_study_stands_for_that_study(tmp_path):
    init("pig", tmp_path)
    run(tmp_path, out=tmp_path, **PLAY)
    (tmp_path / "study.toml").write_bytes(b'game = "pig"\ngoal = 7')
    study = load_study(tmp_path)
    assert (study.values["goal"], "manifest.json" in study.notes[-1]) == (7, True)
    assert load_study(tmp_path / "manifest.json").values["goal"] == load_results(tmp_path).study.values["goal"] == 100


def test_overwrite_leaves_added_files_where_they_are_and_a_tuned_study_that_is_being_played(tmp_path):
    tuned = COMMANDS["tune"](tmp_path, 4, False).path
    added = [tmp_path / name for name in ("sheets/art.xlsx", "b/notes.txt", "trials.csv", "study/notes.txt")]
    for path in added:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"mine")
    run(tuned, out=tmp_path, overwrite=True, **PLAY)
    assert [path.read_bytes() for path in added] == [b"mine"] * 4
    assert tuned.exists()


@pytest.mark.parametrize("trouble", ["edited", "open"])
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("run", "study/study.toml"),
        ("run", "lengths.csv"),
        ("run", "totals.sqlite"),
        ("sweep", "results.csv"),
        ("tune", "tuned/study.toml"),
        ("markdown", "index.md"),
        ("replay", "game.html"),
        ("per-game", "games.csv"),
    ],
)
def test_nothing_is_touched_if_one_file_is_edited_or_open(command, name, trouble, tmp_path, monkeypatch):
    COMMANDS[command](tmp_path, 4, False)
    path, rename = tmp_path / name, Path.rename

    def as_on_windows(source, target):
        if source == path:
            raise PermissionError
        return rename(source, target)

    with path.open("ab") as file:
        if trouble == "edited":
            file.write(b"# mine")
            file.flush()
        elif os.name != "nt":
            monkeypatch.setattr(Path, "rename", as_on_windows)
        before = files_in(tmp_path)
        with pytest.raises((InputError, PermissionError), match="was edited" if trouble == "edited" else "close it"):
            COMMANDS[command](tmp_path, 6, True)
    assert files_in(tmp_path) == before


def test_a_rename_waits_for_a_reader(tmp_path, monkeypatch):
    refusals, replace = [PermissionError] * 3, Path.replace

    def busy(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", busy)
    assert COMMANDS["replay"](tmp_path, 4, False).exists()
    assert not refusals


@pytest.mark.parametrize("kind", ["run", "tune"])
def test_a_folder_of_the_first_release_is_overwritten_and_what_may_be_edited_is_set_aside(kind, tmp_path, caplog):
    out = shutil.copytree(FIRST_RELEASE / kind, tmp_path / kind)
    table = (out / "results.csv").read_bytes()
    with pytest.raises(InputError, match="--overwrite"):
        COMMANDS["run"](out, 4, False)
    COMMANDS["run"](out, 4, True)
    assert (out / "replaced/results.csv").read_bytes() == table != (out / "results.csv").read_bytes()
    assert not (out / "study/deck.xlsx").exists() and not (out / "tuned").exists()
    assert str(out / "replaced") in caplog.text


def test_without_pyarrow_tables_are_csv_and_no_older_parquet_is_left(tmp_path, monkeypatch, capsys):
    run(pig(4), out=tmp_path, **PLAY)
    monkeypatch.setattr(writing, "find_spec", lambda name: None)
    run(pig(4), out=tmp_path, games=3, jit=False, progress=True)
    assert "CSV alone" in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.glob("results.*")) == ["results.csv"]
    with pytest.raises(InputError, match=r"End it in \.csv"):
        run(pig(4), per_game=tmp_path / "games.parquet", **PLAY)
