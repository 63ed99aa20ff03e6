"""With the learner seated, designs get equal training, and intervals include the noise of it."""

from statistics import stdev

import pytest
from sweep_helpers import untimed

from tabletune.analysis import compare, load_results, load_study, run, sweep, tournament, tune
from tabletune.analysis.runner import lessons
from tabletune.analysis.stats.estimates import t_for
from tabletune.analysis.storage import learners
from tabletune.sim.engine.training import exam

pytestmark = pytest.mark.slow

# So short a training leaves learners that differ.
BRIEF = {"bots": ["learner"], "bot.learner.games": 800, "goal": 30, "games": 6000}


@pytest.fixture
def trainings(monkeypatch, tmp_path):
    """The goal and the length of each training so far, with a cache that starts empty."""
    found = []

    def train(simulator, settings, *arguments):
        found.append((simulator.inputs.values["goal"], settings["games"]))
        return exam.train(simulator, settings, *arguments)

    monkeypatch.setattr(lessons, "train", train)
    monkeypatch.setattr(learners, "cache_folder", lambda: tmp_path)
    return found


def test_an_interval_spans_what_trainings_differ_by(tmp_path):
    study = load_study(
        "pig", BRIEF | {"goal": 50, "bot.learner.games": 2000, "bot.learner.trainings": 5, "games": 50_000}
    )
    result = run(study, out=tmp_path, jobs=1)
    means = [part.value("turns.mean") for part in result.by_training]
    assert [part.games for part in result.by_training] == [10_000] * 5
    assert sum(means) / 5 == pytest.approx(result.value("turns.mean"))
    first = run(study.set({"bot.learner.trainings": 1}))
    assert abs(means[0] - first.value("turns.mean")) < 2 * result.by_training[0]["turns.mean"].half_width
    assert result["turns.mean"].half_width == pytest.approx(t_for(4) * stdev(means) / 5**0.5)
    assert result["turns.mean"].half_width > 2 * result.as_trained["turns.mean"].half_width
    assert result.needs_trainings("turns.mean") and not first.needs_trainings("turns.mean")
    assert untimed(load_results(tmp_path)) == untimed(run(study, jobs=3)) == untimed(result)


def test_precision_is_reached_although_the_noise_of_training_stays():
    result = run(load_study("pig", BRIEF | {"bot.learner.trainings": 2}), precision=0.01, games=10**6)
    assert result.games < 20_000


def test_luck_in_training_is_not_taken_for_a_difference():
    study, other = load_study("pig", BRIEF), {"bot.learner.seed": 2}
    assert compare(study.set({"bot.learner.trainings": 1}), vs=other).different
    assert not compare(study, vs=other).different


def test_compared_designs_get_equal_training(trainings):
    study = load_study("pig", BRIEF | {"bot.learner.trainings": 2, "games": 100})
    done = compare(study, study.set({"goal": 40, "bot.learner.games": 1600, "bot.learner.trainings": 3}))
    assert sorted(trainings) == [(30, 800)] * 2 + [(40, 800)] * 2
    assert done.changes == ["goal: 30 → 40"] and "their training is equal" in done.notes[-1]


def test_every_design_of_a_sweep_is_trained_afresh(trainings):
    sweep(load_study("pig", BRIEF | {"bot.learner.trainings": 2}), {"goal": [20, 30]}, games=100)
    assert sorted(trainings) == [(20, 800)] * 2 + [(30, 800)] * 2


def test_if_asked_every_design_of_a_sweep_is_practised_alike_the_studys_own_too(trainings):
    settings = {"bot.learner.trainings": 2, "bot.learner.adapts_for": 1}
    sweep(load_study("pig", BRIEF | settings), {"goal": [20, 30]}, games=100)
    assert sorted(trainings) == [(20, 100)] * 2 + [(30, 100)] * 2 + [(30, 800)] * 2


def test_the_tuners_answer_is_confirmed_by_learners_trained_afresh_on_it(trainings):
    keys = {"tune.goal": [10, 30, 60], "targets.turns.mean": [1, 4]}
    tuning = tune(load_study("pig", BRIEF | keys), games=1000)
    assert (tuning.met, tuning.best.set) == (True, {"goal": 10})
    assert [games for goal, games in trainings if goal == 10] == [100, *[800] * 5]
    assert len(tuning.best.result.by_training) == 5
    assert tuning.best.study.section("bot") == {"learner.games": 800}


def test_a_match_allows_for_how_its_learners_differ():
    study = load_study("pig", BRIEF | {"goal": 100, "bot.learner.games": 200, "bot.learner.trainings": 3})
    share = tournament(study, ["learner", "hold"], games=6000).matrix["learner"]["hold"]
    assert share.half_width > 2 * 1.96 * (0.25 / 6000) ** 0.5
