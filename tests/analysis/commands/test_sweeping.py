import gc
import json
import tracemalloc

import pytest
from sweep_helpers import CUSTOM_GAME, count_games, untimed

from tabletune.analysis import InputError, load_study, run, sweep
from tabletune.analysis.commands import points
from tabletune.analysis.commands.influence import influence
from tabletune.analysis.runner.pool import in_parallel
from tabletune.analysis.storage import spill as spill
from tabletune.reports.findings.sweep import sweep_findings
from tabletune.reports.terminal.results import sweep_lines
from tabletune.sim.engine.kernel import Kernel, kernel_for

RACE = "shapes-and-colors"


def texts(done):
    return {finding.subject: f"{finding.severity}: {finding.text}" for finding in sweep_findings(done)}


def test_a_point_equals_a_run_with_the_same_settings_and_seed():
    done = sweep(RACE, {"cards.shield.count": "0,6", "players": "2..3", "rules.bump_to": "go,5"}, games=300, seed=4)
    assert len(done.points) == 8
    for printed, (_, row) in zip(untimed(done)["points"], done.table.iterrows(), strict=True):
        alone = run(load_study(RACE, printed.pop("set")), games=300, seed=4)
        assert printed == untimed(alone)
        for metric in ("minutes.mean", "seat_gap", "turns.p95", "counters.played.shield"):
            assert [row[metric + end] for end in ("", ".low", ".high")] == list(vars(alone[metric]).values())


def test_a_sweep_is_identical_on_one_thread_and_two():
    one, two = (sweep("pig", {"goal": "10..60:10"}, games=5000, jobs=jobs) for jobs in (1, 2))
    assert untimed(one) == untimed(two)


def test_a_sweep_compiles_once(monkeypatch):
    run(RACE, games=1)
    kernels = kernel_for.cache_info().currsize
    monkeypatch.setattr(Kernel, "load", lambda kernel: pytest.fail("it compiled again"))
    vary = {"players": "2,6", "board.tiles": "20,300", "rules.movement": "nearest,any", "bots": "random,balanced"}
    assert sweep(RACE, vary | {"deck.size": "10,200"}, games=5).table["games"].eq(5).all()
    assert kernel_for.cache_info().currsize == kernels


def test_each_row_names_the_targets_that_its_point_misses():
    study = load_study("pig", {"targets.turns.mean": [0, 10], "targets.seat_gap": [0, 0.3]})
    done = sweep(study, {"goal": "40,200", "komi": "0,39"}, games=2000)
    rows = [line.split("  ")[-1] for line in sweep_lines(done) if line.split()[:1] in (["40"], ["200"])]
    assert rows == ["met", "missed: seat_gap", "missed: turns.mean", "missed: turns.mean, seat_gap"]


def test_an_invalid_point_is_listed_with_its_reason_and_the_rest_go_on():
    done = sweep("pig", {"goal": "0,20,many", "komi": [1]}, games=100)
    assert [point.games for point in done.points] == [0, 100, 0]
    assert [one["set"]["goal"] for one in done.to_json()["invalid"]] == [0, "many"]
    assert "goal is 0, but must be a whole number from 1" in done.points[0].error
    assert done.warnings == ["2 of 3 designs are invalid, and were not played."]
    assert "Not played: goal = many" in "\n".join(sweep_lines(done))


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"goal": "-1,0"}, "No design"),
        ({"gaol": "1..3"}, '"goal"'),
        ({}, "nothing to sweep"),
        ({"games": "1,2"}, "games"),
    ],
)
def test_a_sweep_that_cannot_be_played_is_refused_and_writes_nothing(tmp_path, vary, message):
    with pytest.raises(InputError, match=message):
        sweep("pig", vary, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_sobol_sample_is_even_and_a_larger_one_extends_it(tmp_path, monkeypatch):
    vary = {"goal": "1..64", "komi": "0..63", "bot.hold.hold_at": "1..64"}
    small = sweep("pig", vary, sample=16, games=20, out=tmp_path)
    assert sorted(point.set["komi"] // 4 for point in small.points) == list(range(16))
    played = count_games(monkeypatch)
    large = sweep("pig", vary, sample=24, games=20, out=tmp_path)
    assert untimed(large)["points"][:16] == untimed(small)["points"]
    assert sum(played) == 8 * 20


def test_precision_gives_each_point_the_games_that_a_run_would(monkeypatch):
    played = count_games(monkeypatch)
    done = sweep("pig", {"goal": [30], "komi": "0,29"}, precision=0.01)
    assert sum(played) == sum(point.games for point in done.points)
    assert done.points[0].games > done.points[1].games
    for point in done.points:
        assert untimed(point.result) == untimed(run(point.study, precision=0.01))


def test_a_long_sweep_says_how_long_it_will_take_before_it_starts(monkeypatch, capsys):
    count_games(monkeypatch, fail_after=200_000)
    with pytest.raises(KeyboardInterrupt):
        sweep("pig", {"goal": "91..100"}, games=10**9, progress=True)
    assert "10 designs and 10,000,000,000 games to play: this should take about" in capsys.readouterr().err


def test_json_in_pieces_is_the_whole():
    done = sweep("pig", {"goal": "0..2"}, games=10)
    assert json.loads("".join(done.json_pieces(path="here"))) == done.to_json() | {"path": "here"}


def test_a_key_may_have_a_metrics_name(tmp_path):
    done = sweep(CUSTOM_GAME, {"margin": "1..2"}, games=50, jit=False, out=tmp_path)
    assert list(done.table["set.margin"]) == [1, 2]
    assert done.table["margin"].between(0, 1).all()


def test_a_very_large_sweep_leaves_only_each_cards_counters_out_of_its_table(monkeypatch):
    monkeypatch.setattr(points, "MOST_POINTS_IN_FULL", 1)
    done = sweep(load_study(RACE, {"targets.counters.played.hop": [0, 9]}), {"players": "2,3"}, games=10)
    assert {"counters.bumps", "counters.played.hop", "win_share.3"} <= set(done.table)
    assert "counters.played.leap" not in done.table
    assert done.points[0].result["counters.played.leap"] is not None


def held_after(work):
    ours = gc.get_threshold()
    gc.set_threshold(700, 10, 10)  # Python's own, as in a notebook
    tracemalloc.start()
    try:
        kept = work()
        return kept, *tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.set_threshold(*ours)


def test_a_point_holds_under_two_kilobytes(monkeypatch):
    monkeypatch.setattr(spill, "_IN_MEMORY", 1)
    sweep("pig", {"goal": "1,2"}, games=100, jobs=1)
    done, held, _ = held_after(lambda: sweep("pig", {"goal": "101..250"}, games=100, jobs=1))
    assert held < 2000 * len(done.points)


def test_memory_does_not_grow_with_the_number_of_games():
    study = load_study("pig", {"goal": 5})
    run(study, games=10)
    (*_, few), (*_, many) = (held_after(lambda n=n: run(study, games=n, jobs=1)) for n in (500_000, 5_000_000))
    assert many < 1.2 * few + 2**20


def test_an_error_in_making_tasks_is_raised_after_the_results_before_it():
    def calls():
        yield from ((abs, (-n,)) for n in range(9))
        raise InputError("the tenth")

    results = []
    with pytest.raises(InputError, match="the tenth"):
        results.extend(in_parallel(calls(), n_jobs=2, backend="threading"))
    assert results == list(range(9))


def test_the_ranking_puts_the_keys_in_order_and_does_not_accuse_an_idle_one():
    # `seed` changes all the luck and nothing else, and `max_rounds` changes nothing at all.
    done = sweep("pig", {"goal": "20,40,60", "komi": "0,10", "seed": "1,2", "max_rounds": "900,999"}, games=3000)
    ranking = influence(done, "turns.mean").set_index("key")
    assert list(ranking.index[:2]) == ["goal", "komi"]
    assert list(ranking["clear"]) == [True, True, False, False]
    assert list(ranking.loc["goal", ["lowest_at", "highest_at"]]) == [20, 60]
    assert "goal (highest at 60, lowest at 20), then komi (highest at 0, lowest at 10)" in texts(done)["rounds.mean"]


def test_noise_among_many_points_is_not_reported_as_a_change():
    done = sweep(load_study("pig", {"goal": 20}), {"seed": "1..60"}, games=400)
    lengths = done.table[["rounds.mean.low", "rounds.mean.high"]]
    assert lengths["rounds.mean.low"].max() > lengths["rounds.mean.high"].min()  # two plain intervals do not overlap
    assert all("Nothing here" in text for subject, text in texts(done).items() if subject != "targets")


def test_a_target_met_only_by_luck_among_many_points_is_not_recommended():
    study = load_study("pig", {"goal": 20})
    edge = run(study, games=400_000).value("turns.mean")
    done = sweep(study.set({"targets.turns.mean": [1, edge]}), {"seed": "1..100"}, games=400)
    assert "met" in {point.status for point in done.points}
    assert texts(done)["targets"].startswith("unsettled: ")
    assert "another --seed" in texts(done)["targets"]


def test_the_findings_name_points_that_meet_the_targets_or_say_that_none_does():
    study = load_study("pig", {"targets.turns.mean": [8, 13]})
    assert (
        "met in 1 of 3 designs. With the most room to spare: goal = 60"
        in (texts(sweep(study, {"goal": "10,60,200"}, games=2000))["targets"])
    )
    hopeless = sweep(study, {"goal": "5,10"}, games=2000)
    assert hopeless.missed
    assert texts(hopeless)["targets"].startswith("problem: No design meets")


@pytest.mark.parametrize(("name", "size"), [("card-mix", 81), ("shop-prices", 48), ("decay-and-income", 30)])
def test_each_shipped_sweep_is_valid_and_says_what_it_found(name, size):
    done = sweep(name, games=300 if name == "card-mix" else 50)
    assert [point.error for point in done.points] == [None] * size
    assert "to run from" in texts(done)["minutes.mean"]
