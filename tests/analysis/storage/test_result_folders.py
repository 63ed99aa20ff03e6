import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from sweep_helpers import CUSTOM_GAME, count_games, edit, race_folder, untimed

from tabletune.analysis import InputError, compare, load_results, load_study, run, sweep
from tabletune.analysis.commands import compare as comparing
from tabletune.analysis.commands.sweep import default_sweep_folder
from tabletune.analysis.stats.tally import Totals
from tabletune.analysis.storage import folder as folders
from tabletune.analysis.storage import ledger
from tabletune.analysis.storage.packing import pack, unpack
from tabletune.analysis.storage.writing import write_file
from tabletune.reports import write_report

FROZEN = Path(__file__).parents[2] / "compatibility" / "format_1"
COMMANDS = {
    "run": lambda study="pig", **options: run(study, **options),
    "sweep": lambda study="pig", **options: sweep(study, {"komi": "0..2"}, **options),
    "compare": lambda study="pig", **options: compare(study, vs={"komi": 5, "bot.hold.hold_at": 9}, **options),
}
each_command = pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


@each_command
@pytest.mark.parametrize("size", [{"games": 900}, {"precision": 0.02}], ids=["games", "precision"])
def test_the_same_command_again_plays_nothing_and_nor_does_opening_the_folder(command, size, tmp_path, monkeypatch):
    first = untimed(command(out=tmp_path, **size))
    played = count_games(monkeypatch)
    assert untimed(command(out=tmp_path, **size)) == untimed(load_results(tmp_path)) == first
    assert played == []


@each_command
def test_more_games_extend_a_folder_and_fewer_lose_nothing(command, tmp_path, monkeypatch):
    few, many = untimed(command(games=300)), untimed(command(games=1000))
    command(games=700, out=tmp_path)
    played = count_games(monkeypatch)
    assert untimed(command(games=1000, out=tmp_path)) == many
    assert sum(played) == 300 * len(many.get("points", [1]))
    assert untimed(command(games=300, out=tmp_path)) == few
    assert untimed(load_results(tmp_path)) == many


def test_more_points_extend_a_sweep_and_its_tables_hold_them_all(tmp_path, monkeypatch):
    sweep("pig", {"goal": "10,20"}, games=100, out=tmp_path)
    played = count_games(monkeypatch)
    assert len(sweep("pig", {"goal": "20,30,0"}, games=100, out=tmp_path).points) == 3
    assert sum(played) == 100
    whole = sweep("pig", {"goal": "10,20,30,0"}, games=100).table
    for table in (load_results(tmp_path).table, pd.read_parquet(tmp_path / "results.parquet")):
        pd.testing.assert_frame_equal(table, whole)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "results.csv"), whole, check_dtype=False)


def test_new_targets_judge_the_stored_games_again(tmp_path, monkeypatch):
    sweep("pig", {"goal": "10,100"}, games=100, out=tmp_path)
    played = count_games(monkeypatch)
    sweep(
        load_study("pig", {"targets.turns.mean": [1, 9], "targets.unfinished": [0, 1]}),
        {"goal": "10,100"},
        games=100,
        out=tmp_path,
    )
    assert [point.status for point in load_results(tmp_path).points] == ["met", "missed"]
    assert played == []


def test_a_large_table_is_written_in_slices_that_make_one_table(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "_CELLS_AT_ONCE", 1)
    done = sweep("shapes-and-colors", {"rules.bump_to": "go,3,=1+1"}, games=20, out=tmp_path / "a #1 ü%20")
    with (tmp_path / "a #1 ü%20/results.parquet").open("rb") as file:
        pd.testing.assert_frame_equal(pd.read_parquet(file), done.table)
    assert list(pd.read_csv(tmp_path / "a #1 ü%20/results.csv")["rules.bump_to"]) == ["go", "3", "'=1+1"]


@each_command
def test_an_interrupted_command_keeps_every_chunk_and_resumes_to_the_same_result(command, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        whole = count_games(patch)
        unbroken = untimed(command(games=3000, jobs=1))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ledger, "_COMMIT_EVERY", 0)
        patch.setattr("tabletune.analysis.runner.chunks.Plan.most_games", 100)
        before = count_games(patch, fail_after=1500)
        command(games=3000, jobs=1, out=tmp_path)
    after = count_games(monkeypatch)
    assert untimed(command(games=3000, out=tmp_path)) == unbroken
    assert sum(before) + sum(after) == sum(whole)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (lambda **options: sweep(load_study("pig", {"goal": 50}), {"komi": "0..2"}, **options), "goal changed"),
        (lambda **options: sweep("pig", {"komi": "0..2"}, seed=2, **options), "seed changed"),
        (lambda **options: sweep("pig", {"goal": "1,2"}, **options), "other keys"),
        (COMMANDS["run"], "results of `sweep`"),
    ],
)
def test_other_work_is_never_mixed_in_and_replaces_a_folder_only_when_asked(other, message, tmp_path):
    COMMANDS["sweep"](games=50, out=tmp_path)
    (tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{message}.*--overwrite"):
        other(games=50, out=tmp_path)
    for mistake in ({"jobs": 0}, {"precision": 5}):
        with pytest.raises(InputError):
            other(games=50, out=tmp_path, overwrite=True, **mistake)
    assert contents(tmp_path) == before
    replaced = other(games=50, out=tmp_path, overwrite=True)
    assert untimed(replaced) == untimed(load_results(tmp_path)) == untimed(other(games=50))
    assert (tmp_path / "notes.txt").read_text(encoding="utf-8") == "mine"


def test_a_folder_of_the_designers_own_is_left_alone_even_with_overwrite(tmp_path):
    (tmp_path / "results.csv").write_text("from the playtest", encoding="utf-8")
    with pytest.raises(InputError, match="not a result folder"):
        run("pig", games=10, out=tmp_path, overwrite=True)
    assert [path.name for path in tmp_path.iterdir()] == ["results.csv"]


def test_per_game_replaces_only_a_table_of_games(tmp_path):
    for name in ("games.csv", "games.parquet"):
        for games in (20, 10):
            run("pig", games=games, per_game=tmp_path / name)
    assert len(pd.read_csv(tmp_path / "games.csv")) == len(pd.read_parquet(tmp_path / "games.parquet")) == 10
    playtests = pd.DataFrame({"game": [1], "fun": [9]})
    playtests.to_csv(tmp_path / "mine.csv", index=False)
    playtests.to_parquet(tmp_path / "mine.parquet")
    for name in ("mine.csv", "mine.parquet"):
        with pytest.raises(InputError, match="not a per-game table"):
            run("pig", games=10, per_game=tmp_path / name)


def test_games_of_other_rules_are_opened_but_not_extended(tmp_path, monkeypatch):
    first = run("pig", games=100, out=tmp_path)
    monkeypatch.setattr(folders, "simulator_version", lambda: "a later one")
    assert untimed(load_results(tmp_path)) == untimed(first)
    with pytest.raises(InputError, match="another version"):
        run("pig", games=200, out=tmp_path)


def test_a_folder_stands_alone_once_the_originals_are_gone(tmp_path):
    study = race_folder(tmp_path / "mine", "cards.hop.count = 2")
    first = untimed(run(study, seed=7, out=tmp_path / "out"))
    edit(study.with_name("deck.csv"), "Leap,4", "Leap,5")
    with pytest.raises(InputError, match="different study"):
        run(study, seed=7, out=tmp_path / "out")
    shutil.rmtree(study.parent)
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    assert untimed(run(moved)) == untimed(load_results(moved)) == first
    manifest = json.loads((moved / "manifest.json").read_text(encoding="utf-8"))
    assert (manifest["format"], manifest["seed"]) == (1, 7)
    assert manifest["studies"]["study"]["resolved"]["rules.movement"] == "nearest"
    assert {"tabletune", "numba", "numpy", "python"} <= set(manifest["versions"])


def test_a_custom_game_is_kept_in_the_folder(tmp_path):
    game = Path(shutil.copy(CUSTOM_GAME, tmp_path / "game.py"))
    first = untimed(run(game, games=30, jit=False, out=tmp_path / "out"))
    game.unlink()
    assert untimed(run(tmp_path / "out", jit=False)) == first


def test_swept_sheets_are_copied_and_an_edit_to_one_is_other_work(tmp_path, monkeypatch):
    study = load_study(race_folder(tmp_path / "mine"))
    monkeypatch.chdir(tmp_path / "mine")
    for name in ("short.csv", "third.csv"):
        edit(Path(shutil.copy("deck.csv", name)), "Leap,4", "Leap,40")
    vary, out = {"deck.file": "deck.csv,short.csv,missing.csv"}, tmp_path / "out"
    sweep(study, vary, out=out)
    first = untimed(sweep(study, {"deck.file": "deck.csv,third.csv"}, out=out).stored)
    assert (len(first["points"]), len(first["invalid"])) == (3, 1)
    default = default_sweep_folder(study, vary, None)

    edit(Path("short.csv"), "Leap,40", "Leap,41")
    study = load_study("study.toml")
    assert default_sweep_folder(study, vary, None) != default
    with pytest.raises(InputError, match=r"short\.csv changed"):
        sweep(study, vary, out=out)
    stored = load_results(out)
    assert untimed(stored) == first
    assert untimed(run(stored.points[1].study)) == untimed(stored.points[1].result)


@each_command
def test_a_report_is_drawn_again_without_playing(command, tmp_path, monkeypatch):
    first = write_report(command(games=200, out=tmp_path / "out"), tmp_path / "first")
    played = count_games(monkeypatch)
    again = write_report(tmp_path / "out", tmp_path / "out")
    assert again.findings == first.findings != []
    assert played == []
    assert re.search(r"\bhold\b", again.path.read_text(encoding="utf-8"))  # the bot that the figures hold for


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda out: edit(out / "manifest.json", '"format": 1', '"format": 2'), "newer tabletune"),
        (lambda out: edit(out / "manifest.json", '"kind"', '"kind'), "damaged"),
        (lambda out: edit(out / "study/study.toml", "game", "goal = 5\ngame"), "was edited"),
        (lambda out: (out / "totals.sqlite").write_bytes(b"rubbish" * 999), "damaged"),
        (lambda out: (out / "totals.sqlite").unlink(), "no games yet"),
    ],
)
def test_a_folder_that_cannot_be_trusted_is_refused_with_the_cause(damage, message, tmp_path):
    run("pig", games=10, out=tmp_path)
    damage(tmp_path)
    with pytest.raises(InputError, match=message):
        load_results(tmp_path)


def test_a_file_that_fails_half_way_leaves_the_old_one(tmp_path, monkeypatch):
    def fail(file):
        raise OSError("the disk is full")

    monkeypatch.setattr("os.fsync", fail)
    (tmp_path / "table").write_text("old", encoding="utf-8")
    with pytest.raises(OSError, match="full"):
        write_file(tmp_path / "table", b"new")
    assert contents(tmp_path) == {tmp_path / "table": b"old"}


def with_columns_reversed(totals):
    """The same games, as an engine with another order of columns would have tallied them."""
    last = totals.tallies[0].sums.shape[1] - 1

    def pairs(old):
        return tuple((last - x, last - y) for x, y in old)

    def tally(old):
        ratios = {n: r._replace(top=last - r.top, bottom=last - r.bottom) for n, r in old.column_map.ratios.items()}
        column_map = replace(old.column_map, ratios=ratios, pairs=pairs(old.column_map.pairs))
        return replace(old, column_map=column_map, sums=old.sums[:, ::-1], squares=old.squares[:, ::-1])

    return Totals(tuple(map(tally, totals.tallies)), tuple(replace(c, pairs=pairs(c.pairs)) for c in totals.crosses))


@each_command
def test_stored_totals_do_not_depend_on_the_engines_order_of_columns(command, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(ledger, "pack", lambda totals: pack(with_columns_reversed(totals)))
        first = untimed(command(games=200, out=tmp_path))
    assert untimed(load_results(tmp_path)) == first
    # They cannot be added to, so their games are played again.
    assert untimed(command(games=300, out=tmp_path)) == untimed(command(games=300))


def test_a_stored_comparison_does_not_depend_on_the_order_in_which_edits_are_found(tmp_path, monkeypatch):
    first = untimed(compare("pig", load_study("pig", {"goal": 30, "komi": 9}), games=200, out=tmp_path))
    find = comparing.find_edits
    monkeypatch.setattr(comparing, "find_edits", lambda a, b: [replace(e, text="?") for e in find(a, b)][::-1])
    assert untimed(load_results(tmp_path)) == first


def test_totals_beyond_64_bits_are_stored_exactly():
    totals = sweep("pig", {"goal": [20]}, games=100).points[0].totals
    for _ in range(50):
        totals += totals
    (stored,), (tally,) = unpack(pack(totals)).tallies, totals.tallies
    assert tally.squares.max() > 2**64
    assert stored.squares.tolist() == tally.squares.tolist()
    assert stored.histograms["turns"].counts.tolist() == tally.histograms["turns"].counts.tolist()


@pytest.mark.parametrize("kind", COMMANDS)
def test_a_folder_written_in_format_1_still_opens_with_its_figures(kind, tmp_path):
    """These folders are frozen. If this fails, mend the reader: never write them again."""
    opened = load_results(shutil.copytree(FROZEN / kind, tmp_path / kind)).table
    then = pd.read_csv(FROZEN / kind / ("differences.csv" if kind == "compare" else "results.csv"))
    figures = [name for name in then.select_dtypes("number") if not name.endswith(("low", "high")) and name != "error"]
    now = opened if kind == "sweep" else opened.loc[then["metric"]].reset_index()
    pd.testing.assert_frame_equal(now[figures], then[figures], check_dtype=False)
