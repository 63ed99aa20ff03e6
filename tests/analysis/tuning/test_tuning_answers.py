"""The tuner finds answers that are known by other means."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from tabletune.analysis import InputError, load_study, run, tune

pytestmark = pytest.mark.slow

LOCK = Path(__file__).with_name("tuning_lock.py")
GOAL, HOLD_AT = 100, 20


@cache
def banked(needed):
    """The chance of each score in a turn of Pig that stops at `needed` points."""
    at_stake = defaultdict(float, {0: 1.0})
    for points in range(needed):
        for face in range(2, 7):
            at_stake[points + face] += at_stake[points] / 6
    held = {points: chance for points, chance in at_stake.items() if points >= needed}
    return held, 1 - sum(held.values())


@cache
def mover_wins(mine, theirs):
    def by_scoring(a, b):
        held, bust = banked(min(HOLD_AT, GOAL - a))
        return sum(
            chance * (1 if a + gain >= GOAL else 1 - mover_wins(b, a + gain)) for gain, chance in held.items()
        ), bust

    (me, my_bust), (them, their_bust) = by_scoring(mine, theirs), by_scoring(theirs, mine)
    # If both bust, the position repeats.
    return (me + my_bust * (1 - them - their_bust)) / (1 - my_bust * their_bust)


def smallest_komi(gap):
    return next(komi for komi in range(GOAL) if abs(2 * mover_wins(0, komi) - 1) < gap)


def tuned_pig(gap, games, seed=1):
    return tune(load_study("pig", {"tune.komi": "0..40", "targets.seat_gap": [0, gap]}), games=games, seed=seed)


def test_the_smallest_of_several_komis_that_would_do():
    assert abs(2 * mover_wins(0, smallest_komi(0.035) + 3) - 1) < 0.035
    assert tuned_pig(0.035, 200_000).best.set == {"komi": smallest_komi(0.035)}


@pytest.mark.parametrize("seed", [1, pytest.param(2, marks=pytest.mark.trial)])
def test_the_smallest_komi_for_a_gap_under_one_point(seed):
    tuning = tuned_pig(0.01, 1_000_000, seed)
    assert tuning.met
    assert tuning.best.set == {"komi": smallest_komi(0.01)}


def test_a_planted_card_is_brought_back_with_one_change_among_seventeen_keys():
    moves = {"hop": "1..10", "leap": "2..70", "slip": "-10..-1", "tumble": "-20..-1", "sprint": "1..10"}
    counts = [
        "hop",
        "slip",
        "tumble",
        "nap",
        "headwind",
        "helping_hand",
        "sprint",
        "push",
        "shield",
        "reroll",
        "freeze",
        "switch",
    ]
    keys = {f"tune.cards.{card}.amount": values for card, values in moves.items()}
    keys |= {f"tune.cards.{card}.count": "0..8" for card in counts}
    targets = {"targets.minutes.mean": [20.3, 22], "targets.minutes.p5": [13.5, 20]}
    study = load_study("shapes-and-colors", {"players": 2, "cards.leap.amount": 70, **keys, **targets})
    tuning = tune(study, games=10_000, budget=150_000)
    assert tuning.before.missed
    assert tuning.met
    assert list(tuning.best.set) == ["cards.leap.amount"]
    assert tuning.best.words.startswith("Leap amount 70 → ")


def tuned_lock(turns, keys, own=None):
    settings = {f"tune.{key}": values for key, values in keys.items()}
    targets = {"targets.turns.mean": turns, "targets.unfinished": [0, 0.5]}
    return tune(load_study(LOCK, settings | targets | (own or {})), games=40, budget=5000, jit=False, jobs=1)


def test_a_key_moves_no_further_than_it_must_and_idle_keys_stay():
    assert tuned_lock([11.5, 20], {"laps": "1..20", "paint": "0..9"}).best.set == {"laps": 12}


def test_switches_that_only_work_together_are_found():
    tuning = tuned_lock([0.5, 1.5], {"left": [True, False], "right": [True, False], "paint": "0..9", "laps": "4..8"})
    assert tuning.best.set == {"left": True, "right": True}


def test_alternatives_use_other_keys():
    tuning = tuned_lock([7.5, 9.5], {"laps": "1..20", "detour": "0..4"})
    assert [design.set for design in (tuning.best, *tuning.alternatives)] == [{"laps": 8}, {"detour": 2}]
    assert tuning.alternatives[0].met


def test_a_design_that_meets_its_targets_is_left_alone():
    tuning = tuned_lock([5, 7], {"laps": "1..20"})
    assert (tuning.met, tuning.best.set, tuning.alternatives, tuning.effort.designs) == (True, {}, [], 1)


def test_designs_that_the_game_refuses_are_passed_over():
    tuning = tuned_lock([8.5, 30], {"detour": "0..9"})
    assert tuning.best.set == {"detour": 3}
    assert "The detour leaves the board." in tuning.notes[-1]


def test_a_range_with_no_valid_design_is_an_error():
    with pytest.raises(InputError, match="The detour leaves the board"):
        tuned_lock([8.5, 30], {"detour": "6..9"})


def test_a_value_outside_its_range_is_brought_into_it():
    tuning = tuned_lock([5, 7], {"paint": "6..9"})
    assert tuning.best.set == {"paint": 6}
    assert "paint is 3" in tuning.notes[0]


def test_a_target_out_of_reach_gives_the_nearest_design_with_no_idle_change():
    tuning = tuned_lock([30, 40], {"laps": "1..10", "detour": "0..4", "paint": "0..9"})
    assert not tuning.met
    assert tuning.best.set == {"laps": 10, "detour": 4}


def test_targets_at_odds_show_the_trade_off():
    tuning = tuned_lock([11.5, 13.5], {"laps": "1..20"}, {"targets.rounds.mean": [1.5, 3.5]})
    met = [{v.metric for v in d.result.verdicts if v.status == "met"} for d in (tuning.best, *tuning.alternatives)]
    assert not tuning.met
    assert {"turns.mean", "unfinished"} in met
    assert {"rounds.mean", "unfinished"} in met


def test_targets_hold_at_every_player_count():
    settings = {"tune.board.tiles": "30..144:6", "targets.for_players": [2, 3], "targets.minutes.mean": [5, 18]}
    tuning = tune(load_study("shapes-and-colors", settings), games=4000)
    assert {v.players for v in tuning.best.result.verdicts} == {2, 3}
    assert tuning.met
    # Three players take the longest, and one step more is too long for them.
    longer = tuning.best.study.set({"board.tiles": tuning.best.set["board.tiles"] + 6, "players": 3})
    assert run(longer, games=4000)["minutes.mean"].high > 17.8


@pytest.mark.parametrize(("half_widths", "warned"), [(1.3, True), (4, False)])
def test_a_target_that_is_met_with_little_room_is_noted(half_widths, warned):
    def tuned(most):
        return tune(load_study("pig", {"tune.goal": [100, 200], "targets.turns.mean": [1, most]}), games=2000)

    turns = tuned(100).best.result["turns.mean"]
    tuning = tuned(turns.value + half_widths * turns.half_width)
    assert tuning.met
    assert any("little room to spare on turns.mean" in note for note in tuning.notes) == warned


def test_a_weak_bot_is_fitted_to_what_is_known_to_be_strong(tmp_path):
    study = load_study("pig", {"bot.timid.base": "hold", "bot.timid.hold_at": 6})
    fit = tune(study, bot="timid", budget=200_000, out=tmp_path)
    assert fit.field == ["hold"]
    assert 16 <= fit.study.weights("timid_tuned")["hold_at"] <= 32
    assert fit.stronger
    assert fit.difference.a.value(fit.metric) < 0.3 < 0.47 < fit.difference.b.value(fit.metric)
    assert fit.effort.games <= 200_000

    mine = tmp_path / "mine.toml"
    mine.write_text(
        f'game = "pig"\n[bot.timid]\nbase = "hold"\n{(tmp_path / "tuned/bot.toml").read_text(encoding="utf-8")}',
        encoding="utf-8",
    )
    assert load_study(mine).weights("timid_tuned") == fit.study.weights("timid_tuned")
    assert load_study(fit.path).identity == fit.study.identity


def test_a_bot_is_not_called_stronger_for_a_weight_that_does_nothing():
    # Without cards, there is nothing to be patient with.
    settings = {"players": 2, "rules.cards": False, "tune.bot.balanced.patience": "0..8:1"}
    fit = tune(load_study("shapes-and-colors", settings), bot="balanced", budget=100_000)
    assert (fit.changes, fit.stronger) == ([], False)


@pytest.mark.parametrize(
    ("name", "seeds"),
    [
        ("tune-board", 1),
        # Several seeds where runs are quick, since a pick at the very edge of a target passes on most.
        pytest.param("tune-board", 10, marks=pytest.mark.trial),
        pytest.param("tune-deck", 10, marks=pytest.mark.trial),
        pytest.param("tune-shop", 1, marks=pytest.mark.trial),
    ],
)
def test_a_shipped_study_starts_off_target_and_its_output_meets_them_on_another_seed(name, seeds, tmp_path):
    tuning = tune(name, out=tmp_path)
    assert tuning.before.missed
    assert tuning.met
    for seed in range(100 - seeds, 100):
        assert run(tuning.path, seed=seed).met
