"""The learner finds good play in games that it is told nothing of, and sees only what its seat may."""

from dataclasses import replace

import pytest
from engine_toys import toy

from tabletune.analysis import GameError, learn, load_study, run
from tabletune.sim.engine.kernel import Mode, bindings
from tabletune.sim.engine.learning.briefing import new_nets
from tabletune.sim.engine.learning.records import NET
from tabletune.sim.engine.loop.playout import play_out
from tabletune.sim.engine.rules import hooks
from tabletune.sim.engine.schema.views import view
from tabletune.sim.engine.training.pupil import Pupil
from tabletune.sim.engine.training.tables import Table

IN_PYTHON_WITH_CHECKS = Mode(jit=False, check=True)


def choices(lesson, **settings):
    """How often a seat shows each sign."""
    study = toy("lessons", {"lesson": lesson} | {f"bot.learner.{key}": value for key, value in settings.items()})
    habits = {habit.action: habit.times for habit in learn(study, bots=["learner"], games=200, jobs=1).habits.actions}
    return [habits[f"action {sign}"] for sign in range(3)]


def test_it_mixes_where_any_habit_would_be_beaten():
    done = learn(toy("lessons", {"bot.learner.games": 32_000}), games=2000, jobs=1)
    # An even mix wins a third against each. 4 standard errors are 0.04, and the rest allows for an uneven one.
    assert all(abs(done.against[bot].value - 1 / 3) < 0.08 for bot in ("rock", "paper", "scissors"))


def test_it_finds_out_that_the_lowest_score_wins():
    assert choices("lowest")[0] > 0.95


def test_partners_learn_to_win_together():
    assert run(toy("lessons", {"lesson": "together", "bots": ["learner"]}), games=500).wins[0].low > 0.9


def test_its_aim_decides_between_the_likelier_win_and_the_greater_score():
    assert choices("gamble", aim="win")[2] > 0.9
    # The gamble gains little beside its spread, and signs are hidden, so it keeps mixing in the others a little.
    assert choices("gamble", aim="score", games=64_000)[0] > 0.9


def test_skill_runs_from_random_to_its_best():
    def share(skill):
        settings = {"lesson": "lowest", "bots": ["learner", "paper"], "bot.learner.skill": skill}
        return run(toy("lessons", settings), games=3000, jobs=1)["bots.learner"]

    none, some, best = map(share, (0, 0.4, 1))
    assert abs(none.value - 1 / 3) < 2 * none.half_width
    assert none.high < some.low and some.high < best.low


def test_it_starts_by_trusting_its_guide():
    assert choices("mix", games=100, guide="scissors")[2] > 0.5  # unguided, a third, with a standard error of 0.024


def test_a_crash_in_training_names_the_line():
    with pytest.raises(GameError, match=r"(?s)While learner was training.*third sign.*lessons\.py, line"):
        run(toy("lessons", {"lesson": "crash", "bots": ["learner"]}), games=1)


def acquainted(study, games):
    """A simulator whose learner has met the game's inputs, in plain Python, and has random weights for them."""
    simulator, nets = study.set({"bots": ["learner"]}).simulator(), new_nets(1)
    table, pupil = Table(simulator, nets, jit=False), Pupil(view(nets[0], NET), [1])
    table.seat(range(study.players), 0)
    table.play(0, games)
    pupil.step([table.trace], 0, False)
    assert len(pupil.network().tags) > 8
    simulator.teach({"learner": [pupil.network()]})
    return simulator


@pytest.mark.parametrize(("name", "settings", "games"), [("masks", {}, 6), ("market", {"max_rounds": 4}, 1)])
def test_a_redeal_changes_nothing_that_it_sees_of_zones(name, settings, games):
    played = acquainted(toy(name, settings), games).play(0, games, IN_PYTHON_WITH_CHECKS)
    assert len(played.rows) == games


@pytest.mark.parametrize("template", ["deduction", "draft", "trick-taking"])
def test_a_redeal_changes_nothing_that_it_sees_of_a_game_in_words(template):
    played = acquainted(load_study(template, {"max_rounds": 3}), 1).play(0, 1, IN_PYTHON_WITH_CHECKS)
    assert len(played.rows) == 1


def test_the_check_would_catch_it_reading_a_hidden_choice():
    simulator = acquainted(toy("lessons"), 20)
    simulator.play(0, 20, IN_PYTHON_WITH_CHECKS)
    simulator.learners.brief.redeals = False
    with pytest.raises(AssertionError, match="the learner peeks"):
        simulator.play(0, 20, IN_PYTHON_WITH_CHECKS)


def test_only_a_table_that_seats_it_compiles_it():
    study = load_study("pig", {"bot.learner.games": 500})
    assert study.simulator().mode(Mode()) == Mode()
    assert study.set({"bots": ["learner", "hold"]}).simulator().mode(Mode()) == Mode(learner=True)
    assert bindings(study.game, replace(Mode(), check=True))[hooks.play] is play_out


@pytest.mark.trial
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_it_comes_near_to_optimal_play_in_pig(seed):
    """Optimal play wins 53.99%."""
    study = load_study("pig", {"bots": ["learner", "hold"], "bot.learner.seed": seed})
    assert run(study, games=200_000)["bots.learner"].high >= 0.53
