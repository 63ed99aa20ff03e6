"""Plays that are drawn from the simulator, as they are or changed in a known way."""

import json
import math
import re
from functools import cache

import numpy as np
import pytest
from typer.testing import CliRunner

from tabletune.analysis import InputError, load_study, run
from tabletune.analysis.playtests.agreement import agreement_of
from tabletune.analysis.playtests.comparing import playtest
from tabletune.analysis.playtests.plays import Play
from tabletune.analysis.playtests.samples import sample_of
from tabletune.analysis.runner.runner import Runner
from tabletune.cli.commands import app
from tabletune.reports import write_report
from tabletune.reports.findings.playtests import about_the_clock, verdict

RACE, MAZE = "shapes-and-colors", "stacking-maze"


@cache
def simulated(game, games=5000, **settings):
    with Runner(jobs=1) as runner:
        return sample_of(runner, load_study(game, settings), games)


def written_down(sample, numbers, longer=1, whole=True):
    """As a person would: to the minute."""
    plays = []
    for n in numbers:
        minutes = max(1, round(longer * sample.minutes[n])) if sample.study.game.timed else None
        winners = tuple(int(seat) + 1 for seat in np.flatnonzero(sample.wins[n]))
        scores = (sample.scores[n],) * sample.study.players if sample.study.game.scored else ()
        plays.append(Play(sample.study.players, minutes, *((sample.rounds[n], winners, scores) if whole else ())))
    return plays


def disagreeing(game, dozens, longer=1, whole=True, **settings):
    ours, theirs = simulated(game, **settings), simulated(game, 12 * dozens + 100, seed=2, **settings)
    dozen = (written_down(theirs, range(12 * n, 12 * n + 12), longer, whole) for n in range(dozens))
    return np.mean([not agreement_of(plays, {ours.study.players: ours}).agrees for plays in dozen])


def is_about(share, wanted, count):
    return abs(share - wanted) <= 3 * math.sqrt(wanted * (1 - wanted) / count)


@pytest.mark.slow
def test_a_dozen_plays_from_the_simulator_disagree_about_1_time_in_20():
    assert is_about(disagreeing(RACE, 300), 0.05, 300)


@pytest.mark.trial
@pytest.mark.parametrize("whole", [True, False], ids=["every column", "minutes alone"])
@pytest.mark.parametrize(("game", "bots"), [(RACE, "random"), (MAZE, "greedy"), ("duel", "steady")])
def test_and_so_they_do_in_other_games(game, bots, whole):
    assert is_about(disagreeing(game, 600, whole=whole, bots=bots), 0.05, 600)


def test_plays_that_are_twice_as_long_are_caught_by_their_minutes_alone():
    assert disagreeing(RACE, 100, longer=2, whole=False) >= 0.97


@pytest.mark.parametrize("whole", [True, False], ids=["every column", "minutes alone"])
def test_the_fitted_clock_is_twice_as_slow_and_then_they_agree(whole):
    plays = written_down(simulated(RACE, seed=2), range(12), 2, whole)
    done = playtest(RACE, plays, games=1000, jobs=1)
    factor = done.clock.factor
    assert done.agrees is False
    assert factor.low < 2 < factor.high < (2.2 if whole else 3)
    assert done.fit == {
        "clock.seconds_per_roll": pytest.approx(30 * factor.value, rel=0.01),
        "clock.seconds_per_card": pytest.approx(10 * factor.value, rel=0.01),
    }
    assert playtest(load_study(RACE, done.fit), plays, games=1000, jobs=1).agrees


@pytest.mark.trial
def test_a_clock_with_a_time_limit_keeps_its_rules_and_is_fitted_by_playing():
    slower = {"clock.median_seconds": 80}
    plays = written_down(simulated(MAZE, 60, seed=2, bots="greedy", **slower), range(40), whole=False)
    done = playtest(load_study(MAZE, {"bots": "greedy"}), plays, games=300, jobs=1)
    # Turns that are lost to the clock make the length grow faster than the key.
    assert done.fit == {"clock.median_seconds": pytest.approx(80, rel=0.1)}
    fitted = simulated(MAZE, 300, bots="greedy", **done.fit)
    assert np.log(fitted.minutes).mean() == pytest.approx(math.log(done.figures["minutes"].real.value), abs=0.02)


def test_plays_by_weaker_players_are_fitted_with_the_bots_that_play_like_them():
    study = load_study("pig", {"bot.timid.base": "hold", "bot.timid.hold_at": 6})
    timid = simulated("pig", 100, seed=2, **{"bot.hold.hold_at": 6})
    done = playtest(study, written_down(timid, range(12)), games=1000, jobs=1)
    assert (done.agrees, done.fit) == (False, {"bots": ["timid"]})


@pytest.mark.trial
def test_a_learners_skill_is_found_again():
    settings = {"bots": "learner", "bot.learner.games": 20_000, "goal": 50}
    novices = simulated("pig", 100, seed=2, **settings, **{"bot.learner.skill": 0.4})
    done = playtest(load_study("pig", settings), written_down(novices, range(60)), games=1000, jobs=1)
    assert done.fit == {"bot.learner.skill": pytest.approx(0.4, abs=0.11)}


def test_a_seat_that_always_wins_is_caught_but_not_where_the_seats_are_unknown():
    assert playtest(RACE, [Play(4, winners=(3,))] * 12, games=1000).figures["wins.3"].differs
    assert playtest(RACE, [Play(4, winners=(3,), seats_known=0)] * 12, games=1000).agrees is None


def test_plays_that_vary_more_are_not_called_longer_and_the_verdict_says_so():
    done = playtest(RACE, [Play(4, minutes) for minutes in [9, 201] * 6], games=1000)
    assert done.agrees
    assert "12 of 12 lie outside" in verdict(done).text


def test_what_cannot_be_compared_is_counted_in_the_notes():
    done = playtest("pig", [Play(2, 10), Play(None, 12), Play(5, 30)], games=100)
    assert (len(done.plays), done.agrees, done.fit) == (2, None, {})
    assert done.notes[0] == "1 play with 5 players left out: the game is for 2."
    assert "no clock" in done.notes[1]
    assert "there is none" in about_the_clock(done)
    with pytest.raises(InputError, match=r"playtests\.file"):
        playtest("pig")


@pytest.mark.slow
def test_the_command_a_report_and_a_result_folder_have_the_plays_and_no_name(tmp_path):
    sheet = tmp_path / "our-log.csv"
    sheet.write_text("players,rounds,winner,Philippa\n2,30,Philippa,1\n2,35,2,Philippa\n2,41,1,\n")
    (tmp_path / "study.toml").write_text('game = "pig"\ngames = 500\nplaytests.file = "our-log.csv"\n')
    printed = CliRunner().invoke(app, ["playtests", str(tmp_path), "--json"], catch_exceptions=False)
    fields = json.loads(printed.stdout)
    assert (fields["plays"], fields["agrees"]) == (3, False)
    assert fields["fit"]["set"].keys() <= {"bots"}

    report = write_report(tmp_path, tmp_path / "out" / "report", effort="quick")
    run(tmp_path, out=tmp_path / "out" / "run")
    assert [one.severity for one in report.findings if one.subject == "playtests"] == ["watch"]
    assert "Rounds, in real and simulated games" in report.path.read_text(encoding="utf-8")
    written = [path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert not [data for data in (printed.output.encode(), *written) if re.search(rb"Philippa|our-log", data)]
