"""What each command prints, writes and exits with."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
from cli_calls import as_json, tabletune

from tabletune.analysis import load_study, run
from tabletune.sim.games import shipped_games

RACE = "shapes-and-colors"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_estimates(*found):
    for estimate in found:
        assert list(estimate) == ["value", "low", "high"]
        assert estimate["low"] <= estimate["value"] <= estimate["high"]


def assert_has_the_figures_of_a_run(found):
    assert {"game", "games", "seed", "players"} <= set(found)
    assert len(found["win_share"]) == found["players"]
    assert_estimates(*found["win_share"], *found["bots"].values(), *found["counters"].values())
    assert_estimates(*(found[name] for name in ("draws", "unfinished", "first_player_advantage", "seat_gap")))
    assert sum(e["value"] for e in (*found["win_share"], found["draws"], found["unfinished"])) == pytest.approx(1)
    for measure in ("turns", "rounds", "minutes"):
        assert_estimates(found[measure]["mean"])
        assert found[measure]["p5"] <= found[measure]["p50"] <= found[measure]["p95"]
    assert set(found["timing"]) == {"compile_seconds", "simulate_seconds"}


def test_run_prints_the_same_figures_as_the_api():
    found = as_json(f"run {RACE} --games 2,000 --seed 5 --set players=3")
    assert_has_the_figures_of_a_run(found)
    assert (found["game"], found["games"], found["seed"], found["players"]) == (RACE, 2000, 5, 3)
    assert (list(found["bots"]), "rolls" in found["counters"]) == (["balanced"], True)
    same = run(load_study(RACE, {"players": 3}), games=2000, seed=5)
    assert found["turns"]["mean"]["value"] == same.value("turns.mean")


def test_run_prints_a_summary_and_writes_nothing():
    printed = tabletune(f"run {RACE} --games 1e3").stdout
    assert "1,000 games" in printed
    assert re.search(r"Seat 4's win share +\d+\.?\d*% \(.* to .*\)", printed)
    assert list(Path().iterdir()) == []


def test_a_figure_that_does_not_exist_is_null():
    found = as_json(f"run {RACE} --games 20 --set max_rounds=1 --set rules.cards=false --set rules.go_again=false")
    assert found["unfinished"]["value"] == 1
    assert [found["first_player_advantage"], found["seat_gap"], found["turns"]["mean"], found["turns"]["p50"]] == [
        None
    ] * 4


def test_the_figures_do_not_depend_on_jobs():
    one, two = (as_json(f"run {RACE} --games 20000 --jobs {jobs}") | {"timing": None} for jobs in (1, 2))
    assert one == two


def test_precision_plays_until_the_win_shares_are_that_close():
    found = as_json(f"run {RACE} --precision 0.02")
    assert found["games"] < 100_000
    assert all(e["high"] - e["low"] <= 0.04 for e in found["win_share"])


def test_an_override_of_a_sheet_is_noted_on_stderr_unless_quiet():
    line = f"run {RACE} --games 10 --set cards.shield.count=6"
    assert "cards.shield.count = 6 overrides 4 in deck.csv" in tabletune(line).stderr
    assert tabletune(f"{line} --quiet").stderr == ""


def test_strict_exits_3_only_when_a_target_is_missed():
    line = f"run {RACE} --games 500 --set targets.minutes.p50="
    tabletune(f"{line}[20,90] --strict")
    tabletune(f"{line}[1,2]")
    assert "missed" in tabletune(f"{line}[1,2] --strict", code=3).stdout


def test_replay_shows_the_game_in_that_row_of_per_game():
    tabletune(f"run {RACE} --games 40 --seed 3 --per-game games.csv")
    row = pd.read_csv("games.csv").iloc[37]
    events = list(map(json.loads, tabletune(f"replay {RACE} --seed 3 --game 37 --json").stdout.splitlines()))
    assert (events[0]["board"], events[-1]["winners"]) == (row["board"], [row["winner"]])
    assert sum(event["event"] == "turn" for event in events) == row["turns"]
    assert sum(event["event"] == "roll" for event in events) == row["counters.rolls"]
    assert (
        f"Seat {row['winner']} wins after {row['turns']} turns" in tabletune(f"replay {RACE} --seed 3 --game 37").stdout
    )


def test_replay_writes_a_page():
    assert tabletune(f"replay {RACE} --game 2 --html game.html").stdout.strip().endswith("game.html")
    assert "rolls" in Path("game.html").read_text(encoding="utf-8")


def test_sweep_gives_each_point_the_figures_of_its_run():
    points = as_json(f"sweep {RACE} --vary players=2..3 --vary rules.bump=true,false --games 300 --out grid")["points"]
    assert [tuple(point["set"].values()) for point in points] == [(2, True), (2, False), (3, True), (3, False)]
    assert_has_the_figures_of_a_run(points[-1])
    assert points[-1]["turns"] == as_json(f"run {RACE} --set players=3 --set rules.bump=false --games 300")["turns"]
    assert (len(pd.read_csv("grid/results.csv")), Path("grid/index.html").is_file()) == (4, True)


def test_compare_gives_b_minus_a():
    found = as_json(f"compare {RACE} --vs rules.go_again=false --games 1000")
    assert_has_the_figures_of_a_run(found["b"])
    assert_estimates(found["difference"]["first_player_advantage"], found["difference"]["turns"])
    a, b = (found[side]["turns"]["mean"]["value"] for side in "ab")
    assert found["difference"]["turns"]["value"] == pytest.approx(b - a)
    assert b > a


def test_compare_takes_a_result_folder():
    stored = as_json(f"run {RACE} --games 500 --set board.tiles=72 --out before")
    assert as_json(f"compare before {RACE} --games 500")["a"]["turns"] == stored["turns"]


def test_tune_finds_a_design_that_meets_the_targets():
    Path("short.toml").write_text(
        f'game = "{RACE}"\n[targets]\nminutes.p50 = [15, 25]\n[tune]\n"board.tiles" = "36..144:36"', encoding="utf-8"
    )
    found = as_json("tune short.toml --games 2000 --budget 50000 --out tuning")
    assert (found["best"]["set"], found["best"]["met"]) == ({"board.tiles": 72}, True)
    assert_has_the_figures_of_a_run(found["best"])
    assert isinstance(found["alternatives"], list)


@pytest.mark.slow
def test_report_gives_its_path_and_its_findings_worst_first():
    found = as_json(f"report {RACE} --effort quick --games 2000 --set rules.movement=next --out report")
    assert Path(found["path"]).samefile("report/index.html")
    ranks = [["problem", "watch", "unsettled", "fine"].index(finding["severity"]) for finding in found["findings"]]
    assert (ranks[0], ranks) == (0, sorted(ranks))
    assert all(finding["subject"] and finding["text"] for finding in found["findings"])


def test_tournament_ranks_the_bots():
    found = as_json(f"tournament {RACE} --bots random,balanced --games 300")
    assert found["bots"] == ["balanced", "random"]
    assert_estimates(found["matrix"]["balanced"]["random"])


@pytest.mark.slow
def test_check_says_back_each_card_override_and_ignored_column():
    Path("mine.csv").write_text("name,count,effect,amount,target,Art\nGust,3,move,-2,leader,wind.png", encoding="utf-8")
    printed = tabletune(f"check {RACE} --games 3 --set deck.file=mine.csv --set cards.gust.count=5").stdout
    for words in ("the leader moves 2 tiles back", "= 5 overrides 3", "Ignored columns: Art", "Checks passed"):
        assert words in printed


def test_params_says_what_is_assumed_and_what_can_be_a_target():
    printed = tabletune(f"params {RACE}").stdout
    for words in (
        "rules.movement = nearest  [assumed]",
        "rules.hand_limit = 5  [rulebook]",
        "from 0 to 20",
        "seat_gap",
    ):
        assert words in printed


@pytest.mark.parametrize("game", shipped_games())
def test_params_lists_every_key_with_the_default_that_a_study_has(game):
    study, listed = load_study(game), {entry["key"]: entry for entry in as_json(f"params {game}")["keys"]}
    assert set(study.values) <= set(listed)
    assert {key: listed[key]["default"] for key in study.game.params} == {k: study.values[k] for k in study.game.params}
    assert all(entry["meaning"] and entry["allowed"] for entry in listed.values())


@pytest.mark.parametrize("game", shipped_games())
def test_init_writes_the_default_study_and_its_commented_keys_are_valid(game):
    tabletune(f"init {game} 'my game'")
    path = Path("my game/study.toml")
    assert load_study(path).identity == load_study(game).identity
    path.write_text(re.sub(r"(?m)^# (?!file)(\S+ = )", r"\1", path.read_text(encoding="utf-8")), encoding="utf-8")
    assert load_study(path).resolved == load_study(game).resolved


def test_the_sheet_that_init_writes_is_the_one_that_is_read():
    tabletune(f"init {RACE} mine")
    Path("mine/deck.csv").write_text("name,count,effect\nSong,2,none", encoding="utf-8")
    assert list(load_study("mine").tables["cards"][0].index) == ["song"]


def test_init_custom_writes_a_game_that_runs():
    assert "game.py" in tabletune("init custom mine").stdout
    found = as_json("run mine --games 5 --no-jit")
    assert (found["game"], found["unfinished"]["value"]) == ("game.py", 0)


def test_init_overwrites_nothing():
    Path("deck.csv").write_text("my own", encoding="utf-8")
    assert "deck.csv" in tabletune(f"init {RACE} .", code=2).stderr
    assert {path.name: path.read_text(encoding="utf-8") for path in Path().iterdir()} == {"deck.csv": "my own"}


def test_version():
    assert re.fullmatch(r"tabletune \d+\.\d+.*\n", tabletune("--version").stdout)
