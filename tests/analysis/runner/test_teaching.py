"""A learner is trained once for a design, and is the same however it comes to a table."""

import json
import pickle
import re
import shutil
import threading
import time

import numpy as np
import pytest
from engine_toys import TOYS, finish, start, toy
from sweep_helpers import untimed

from tabletune.analysis import InputError, compare, learn, load_study, replay, run, tournament
from tabletune.analysis.commands.play import Match
from tabletune.analysis.runner import lessons
from tabletune.analysis.runner.chunks import Plan
from tabletune.analysis.runner.progress import Progress
from tabletune.analysis.runner.runner import Runner
from tabletune.analysis.storage import learners
from tabletune.analysis.study.practice import Practice, adapted
from tabletune.reports import write_report
from tabletune.reports.terminal.learning import learning_lines
from tabletune.sim.engine.compiler.cache import KernelFile
from tabletune.sim.engine.kernel import Mode, kernel_for
from tabletune.sim.engine.training import exam

pytestmark = pytest.mark.slow

BRIEF = {"bots": ["learner", "hold"], "bot.learner.games": 800, "goal": 30}


@pytest.fixture
def trainings(monkeypatch, tmp_path):
    """The settings of each training so far, with a cache that starts empty."""
    found = []

    def train(simulator, settings, *arguments):
        found.append(settings)
        return exam.train(simulator, settings, *arguments)

    monkeypatch.setattr(lessons, "train", train)
    monkeypatch.setattr(learners, "cache_folder", lambda: tmp_path)
    return found


def cached(tmp_path):
    return list((tmp_path / "learners").iterdir())


def test_it_is_the_same_on_any_number_of_threads(trainings, tmp_path):
    weights = []
    for jobs in (1, 3):
        with Runner(jobs=jobs) as runner:
            weights.append(runner.teacher.training(Practice(load_study("pig", BRIEF), "learner")).network.weights)
        cached(tmp_path)[0].unlink()
    assert len(trainings) == 2 and weights[0].any() and np.array_equal(*weights)


def test_one_training_serves_every_table_of_a_design():
    study = load_study("pig", BRIEF)
    usual = Practice(study, "learner").identity
    for changes in ({"seed": 9}, {"games": 5}, {"bots": ["random"]}, {"bot.learner.skill": 0.5}):
        assert Practice(study.set(changes), "learner").identity == usual
    assert Practice(study.set({"bot.twin.base": "learner"}), "twin").identity == usual
    for changes in ({"goal": 31}, {"bot.learner.seed": 2}, {"bot.learner.games": 900}, {"bot.learner.guide": "hold"}):
        assert Practice(study.set(changes), "learner").identity != usual
        assert study.set(changes).identity != study.identity
    assert study.set({"bot.learner.skill": 0.5}).identity != study.identity


def test_the_cache_spares_a_training_unless_it_is_damaged(trainings, tmp_path):
    study = load_study("pig", BRIEF)
    first = run(study, games=300).table
    assert run(study, games=300).table.equals(first) and len(trainings) == 1
    (file,) = cached(tmp_path)
    file.write_bytes(file.read_bytes()[:-100])
    assert run(study, games=300).table.equals(first) and len(trainings) == 2


def test_a_result_folder_keeps_its_learner(trainings, tmp_path):
    study = load_study("pig", BRIEF)
    whole = run(study, games=400).table
    run(study, games=100, out=tmp_path / "out")
    cached(tmp_path)[0].unlink()
    assert run(study, games=400, out=tmp_path / "out").table.equals(whole) and len(trainings) == 1


def test_a_training_that_is_interrupted_stops_and_leaves_nothing(trainings, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = set(threading.enumerate())
    monkeypatch.setattr(Progress, "update", interrupt)
    with pytest.raises(KeyboardInterrupt):
        run(load_study("pig", BRIEF | {"bot.learner.games": 10**8}), games=1, jobs=2)
    deadline = time.monotonic() + 60
    while set(threading.enumerate()) - before and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not set(threading.enumerate()) - before and not (tmp_path / "learners").exists()


def test_trainings_side_by_side_are_those_made_one_by_one(trainings, tmp_path):
    study, tables = load_study("pig", BRIEF | {"bot.learner.trainings": 5, "bot.learner.skill": 0.5}), []
    for jobs in (1, 2, 7):
        tables.append(run(study, games=300, jobs=jobs).table)
        shutil.rmtree(tmp_path / "learners")
    assert len(trainings) == 15 and all(table.equals(tables[0]) for table in tables)


def test_a_run_that_is_killed_in_mid_training_resumes_to_the_same_figures(trainings, tmp_path):
    settings = {"bot.learner.games": 4000, "bot.learner.trainings": 4, "bot.learner.skill": 0.5, "goal": 30}
    study = load_study("pig", settings | {"bots": ["learner"]})
    whole, cache = untimed(run(study, games=400)), tmp_path / "another"
    cache.mkdir()
    shutil.copy(KernelFile(kernel_for(study.game, Mode(learner=True)).name).path, cache)
    words = ["run", "pig", "--games", 400, "--out", tmp_path / "out", "--json", "--set", "bots=learner"]
    words += [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    first = start(*words, "--jobs", 1, environment={"TABLETUNE_CACHE": cache})
    while first.poll() is None and not list(cache.glob("learners/*.npz")):
        time.sleep(0.01)
    first.kill()
    first.communicate()
    assert 0 < len(list(cache.glob("learners/*.npz"))) < 4
    code, printed, _ = finish(start(*words, environment={"TABLETUNE_CACHE": cache}))
    resumed = untimed(json.loads(printed))
    assert (code, {key: resumed[key] for key in whole}) == (0, whole)


def test_a_worker_is_sent_the_learner():
    cluster = pytest.importorskip("tabletune.analysis.runner.cluster")
    study = load_study("pig", BRIEF)
    with Runner() as runner:
        plan = Plan([runner.simulator(study)], runner.mode(), keep_rows=True)
    payload = cluster.Cluster.payload([study], plan)
    assert pickle.loads(payload)[0][0][2][0].networks[0].weights.any()
    remote = cluster.play_remotely(cluster.simulator_version(), payload, 0, 50)
    assert np.array_equal(remote.rows, plan.simulators[0].play(0, 50, whole_rows=True).rows)


def test_it_plays_the_same_in_plain_python_in_a_replay_and_against_a_person():
    study = load_study("pig", BRIEF)
    assert run(study, games=3, jit=False).table.equals(run(study, games=3).table)
    alone = study.set({"bots": ["learner"]})
    told = [event["text"] for event in replay(alone, 0).events]
    opening = [event.text for event in Match(alone, seat=2).events]
    assert len(opening) > 2 and opening == told[1 : 1 + len(opening)]


def test_no_figure_comes_from_one_that_keeps_failing_its_exam(trainings, monkeypatch):
    monkeypatch.setattr(exam, "_FAR_BEHIND", -9)
    with pytest.raises(InputError, match="did not learn this design: in 3 trainings"):
        run(load_study("pig", BRIEF), games=1)


def test_an_adapted_learner_starts_from_the_studys_own_and_trains_less(trainings):
    study = load_study("pig", BRIEF)
    for goal in (40, 50):
        run(adapted(adapted(study, {"komi": 5}), {"goal": goal}), games=10)
    run(study, games=10)
    assert [settings["games"] for settings in trainings] == [800, 100, 100]


def test_the_clock_has_no_part_in_a_training():
    study = load_study("deck-builder")
    assert Practice(study, "learner").identity == Practice(study.set({"clock.turn_seconds": 1}), "learner").identity


def test_trainings_take_turns_and_the_first_is_the_usual_one(trainings):
    study = load_study("pig", BRIEF | {"bot.learner.skill": 0.5})  # at their best, they might all play alike
    with Runner() as runner:
        tables = (runner.simulator(study.set({"bot.learner.trainings": count})) for count in (1, 3))
        alone, mixed = (table.play(0, 90, whole_rows=True).rows for table in tables)
    assert len(trainings) == 3 and np.array_equal(alone[::3], mixed[::3])
    assert not np.array_equal(alone[1::3], mixed[1::3])


def test_a_guided_learner_that_has_learned_nothing_plays_as_its_guide(monkeypatch, trainings):
    monkeypatch.setattr(exam, "_TRUSTS", exam._TRUSTS[:1])
    study = load_study("pig", BRIEF | {"bots": ["learner"], "bot.learner.guide": "hold", "goal": 100})
    assert run(study, games=200).value("turns.mean") == run(study.set({"bots": ["hold"]}), games=200).value(
        "turns.mean"
    )


def test_one_that_follows_its_guide_still_errs_with_less_skill(monkeypatch, trainings):
    monkeypatch.setattr(exam, "_TRUSTS", exam._TRUSTS[:1])
    study = load_study("pig", BRIEF | {"bot.learner.guide": "hold", "goal": 100, "bot.learner.skill": 0.4})
    assert run(study, games=2000)["bots.learner"].high < 0.45


def test_it_enters_a_tournament_only_when_asked(trainings):
    assert set(tournament("pig", games=10).bots) == {"hold", "random"} and not trainings


def test_a_bot_of_the_studys_own_keeps_the_name():
    study = load_study("pig", {"bot.learner": {"base": "hold", "hold_at": 5}, "bots": ["learner"]})
    assert not study.learns and study.weights("learner") == {"hold_at": 5}
    with pytest.raises(InputError, match='a bot of its own named "learner"'):
        learn(study)


def test_learn_says_what_it_does():
    done = learn(load_study("pig", BRIEF | {"bot.learner.games": 8000}), games=200)
    text = "\n".join(learning_lines(done))
    assert done.against["random"].low > 0.7 and done.curve[0].high < 0.5
    assert re.search(r"against hold +\d+", text) and re.search(r"hold, and bank N \(N is about [123]\d\)", text)
    assert 'In round 1, seats choose "roll" (' in text
    assert [point["games"] for point in done.to_json()["curve"]] == sorted(done.curve)


def test_learn_warns_when_another_bot_is_better():
    done = learn(load_study("pig", BRIEF | {"bot.learner.skill": 0}), games=200)
    assert any("learner plays worse than hold" in warning for warning in done.warnings)


def test_it_can_train_against_another_bot_and_says_how_it_differs():
    done = learn(toy("lessons", {"bot.learner.against": "rock", "bot.learner.games": 2000}), games=200)
    assert done.against["rock"].low > 0.9 and done.against["scissors"].high < 0.1
    assert '"action 1" in 100% (rock: 0%)' in "\n".join(learning_lines(done))


def test_it_can_train_against_a_learner(trainings):
    settings = {"bot.second": {"base": "learner", "against": "learner", "skill": 1}, "bot.learner.skill": 0}
    done = learn(toy("lessons", settings | {"lesson": "lowest", "bot.learner.games": 2000}), "second", games=600)
    assert len(trainings) == 2 and abs(done.against["learner"].value - 2 / 3) < 2 * done.against["learner"].half_width


def test_its_rivals_weights_are_part_of_what_it_is():
    study = load_study("pig", {"bots": ["learner"], "bot.learner.against": "hold"})
    other = study.set({"bot.hold.hold_at": 5})
    assert (
        study.identity != other.identity and Practice(study, "learner").identity != Practice(other, "learner").identity
    )
    for rival in ("learner", "search", "nobody"):
        with pytest.raises(InputError, match=r"bot\.learner\.against"):
            study.set({"bot.learner.against": rival})


def test_a_reports_exploiter_finds_a_weak_bot_and_says_how(tmp_path):
    settings = {"goal": 50, "bot.hold.hold_at": 2, "bot.learner.games": 8000, "games": 400, "bot.search.playouts": 1}
    findings = write_report(load_study("pig", settings), tmp_path, format="md").findings
    (text,) = (one.text for one in findings if (one.subject, one.severity) == ("bots", "problem"))
    assert re.search(r'practised with the hold bot wins.*"hold, and bank N" in \d+% \(hold: \d+%\).*bots=learner', text)


def test_a_comparison_of_two_trainings_says_what_its_intervals_leave_out():
    study = toy("lessons", {"bots": ["learner"]})
    assert any("noise of training" in note for note in compare(study, vs={"lesson": "lowest"}, games=50).notes)


def test_a_report_trains_once(trainings, tmp_path):
    study = load_study(TOYS / "lessons.py", {"bots": ["learner"], "games": 200})
    page = write_report(study, tmp_path / "report", effort="quick", format="md").path.read_text(encoding="utf-8")
    assert len(trainings) == 1 and "noise of training" in page
