"""A bot that shortlists actions has them tried: fairly, within bounds, and alike in every way of playing."""

from dataclasses import replace

import pytest
from engine_toys import assert_agrees, toy

from tabletune.analysis import replay, run
from tabletune.sim import GameError
from tabletune.sim.engine.kernel import Mode, uses
from tabletune.sim.engine.loop.tries import best_of_shortlist
from tabletune.sim.engine.simulator import SPOT_CHECKS
from tabletune.sim.engine.stepper import Stepper

pytestmark = pytest.mark.slow

WALK, WISH, TRIP, GAMBLE, DOOR = range(5)
GOOD_DOOR = DOOR + 3
AUDITED = Mode(jit=False, check=True)


def conjurer(weights=None, **settings):
    mine = {f"bot.trier.{name}": value for name, value in (weights or {}).items()}
    return toy("conjurer", {"bots": ["trier", "walker"], "rotate_seats": False, **mine, **settings})


def started(study, number=0):
    stepper = Stepper(study.simulator(), number)
    stepper.start()
    return stepper


def first_choices(study):
    return {started(study, number).choice() for number in range(12)}


def test_the_usual_choice_stands_when_nothing_beats_it():
    assert first_choices(conjurer()) == {WALK}


def test_a_trick_is_judged_with_its_own_question_well_answered():
    study = conjurer(wish=7)
    assert first_choices(study) == {WISH}
    stepper = started(study)
    stepper.step(WISH)
    assert stepper.choice() == GOOD_DOOR


def test_a_cost_counts_against_an_action():
    assert first_choices(conjurer({"cost": 7}, wish=7)) == {WALK}


def test_lost_turns_show_only_to_a_try_that_plays_on():
    assert first_choices(conjurer({"turns": 1}, trip=4)) == {WALK}
    assert first_choices(conjurer({"turns": 8}, trip=4)) == {TRIP}


def test_every_action_is_tried_on_the_same_luck():
    # A wish gains at least a step more than a walk. The rival's roll would swamp that, unless it cancels.
    assert first_choices(conjurer({"turns": 2, "deals": 1}, wish=7)) == {WISH}


def test_a_try_of_no_turns_goes_on_only_while_there_are_questions():
    assert first_choices(conjurer({"turns": 0}, wish=7)) == {WISH}
    assert first_choices(conjurer({"turns": 0}, trip=5)) == {WALK}


def test_an_action_is_played_on_the_merits_of_what_it_is_tried_as():
    assert first_choices(conjurer({"wishful": True}, wish=7)) == {TRIP}


def test_an_action_that_falls_behind_gets_no_more_deals():
    # A gamble is worth 15 on average, but on half of all first deals it loses to a walk.
    assert first_choices(conjurer({"deals": 30}, stake=30)) == {GAMBLE}
    assert first_choices(conjurer({"deals": 30, "slack": 0}, stake=30)) == {GAMBLE, WALK}


def test_a_bot_is_told_what_each_action_gained():
    stepper = started(conjurer({"cost": 2}, wish=7))
    stepper.choice()
    gains = stepper.bots[0].gains
    assert gains[WISH] - gains[TRIP] == 7
    assert -8 <= gains[TRIP] <= -3


def test_the_work_of_tries_is_counted():
    short, long = (conjurer({"turns": turns}).simulator().turns_tried(3, Mode(jit=False)) for turns in (1, 6))
    assert 0 < 2 * short < long
    assert conjurer(bots=["walker"]).simulator().turns_tried(3, Mode(jit=False)) == 0


def test_a_try_cannot_see_what_is_hidden():
    result = run(conjurer({"deals": 1}, stake=7), games=150, jit=False)
    assert result.value("counters.gambles") > 1
    assert_agrees(result, {"counters.gambles_won": 0.5})


def test_trying_leaves_the_game_as_it_was():
    stepper = started(conjurer({"turns": 3}, wish=7, trip=2, stake=9))
    before = (stepper.state.heads, stepper.state.turns, list(stepper.state.score), list(stepper.state._draws))
    stepper.choice()
    assert before == (stepper.state.heads, stepper.state.turns, list(stepper.state.score), list(stepper.state._draws))
    assert stepper.untold() == []


def test_the_audit_passes_a_bot_that_tries_and_changes_none_of_its_games():
    simulator = conjurer({"deals": 2}, wish=4, stake=8).simulator()
    audited, plain = (simulator.play(0, 5, mode, whole_rows=True) for mode in (AUDITED, Mode(jit=False)))
    assert (audited.rows == plain.rows).all()


@pytest.mark.parametrize(("weight", "told"), [("peeks", "its shortlist changed"), ("cheats", "does not offer")])
def test_the_audit_finds_a_faulty_shortlist(weight, told):
    with pytest.raises(AssertionError, match=told):
        conjurer({weight: True}).simulator().play(0, 5, AUDITED)


def test_a_question_that_never_ends_does_not_hang_a_try():
    assert started(conjurer({"deals": 1}, wish=7, endless=True)).choice() == WALK


def test_a_search_can_be_guided_by_a_bot_that_tries():
    searcher = {"base": "search", "playouts": 6, "rollout": "trier"}
    study = conjurer({"deals": 1}, wish=15, bots=["deep", "walker"], **{"bot.deep": searcher})
    assert run(study, games=3, jit=False).value("win_share.1") == 1


def test_without_a_judge_the_lead_in_progress_decides():
    simulator = conjurer(wish=7).simulator()
    simulator.game = replace(simulator.game, judge=None)
    stepper = Stepper(simulator, 0)
    stepper.start()
    assert stepper.choice() == WISH


def test_compiled_and_plain_games_agree_and_replay():
    study = conjurer({"turns": 3, "deals": 2}, wish=4, trip=1, stake=8)
    compiled, plain = (study.simulator().play(0, 4, Mode(jit=jit), whole_rows=True) for jit in (True, False))
    assert (compiled.rows == plain.rows).all()
    assert replay(study, 0).events[-1]["turns"] == run(study, games=1).value("turns.mean")
    stepper = started(study)
    for action in study.simulator().record(0)[1]:
        assert stepper.choice() == action
        stepper.step(action)


def test_a_table_with_a_loop_of_its_own_still_has_its_actions_tried():
    simulator = conjurer({"deals": 1}, wish=7, bots=["trier"]).simulator()
    compiled, plain = (simulator.play(SPOT_CHECKS, 4, Mode(jit=jit), whole_rows=True) for jit in (True, False))
    assert (compiled.rows == plain.rows).all()


def test_a_game_whose_bots_shortlist_nothing_compiles_no_tries():
    assert uses(conjurer().game, best_of_shortlist)
    assert not uses(toy("roshambo").game, best_of_shortlist)


def test_a_judge_with_other_arguments_is_refused():
    with pytest.raises(GameError, match=r"judge must be a function that takes \(state, design, bot, seat\)"):
        replace(conjurer().game, judge=lambda state: 0.0)
