"""A game with a mistake in it fails `check` with a message that leads its author there."""

import os
import re
import signal

import pytest
from engine_toys import TOYS, finish, start, toy

from tabletune.analysis import GameError, check, replay, run

pytestmark = pytest.mark.slow

FAULTY = TOYS / "faulty.py"
LINES = FAULTY.read_text(encoding="utf-8").splitlines()


def line_of(code):
    (number,) = [number for number, line in enumerate(LINES, 1) if code in line]
    return f"faulty.py, line {number}"


def message(settings, command=check, **options):
    with pytest.raises(GameError) as raised:
        command(toy("faulty", settings), jobs=1, **options)
    return str(raised.value)


def test_without_a_fault_it_passes():
    assert check(toy("faulty")).warnings == []


RULE_FAULTS = {
    "beyond": ["IndexError", line_of("state.secret[seat] = 0") + ", in spoil"],
    "negative": ["must not be negative", line_of("state.secret[seat] = 0")],
    "division": ["ZeroDivisionError", line_of("guess //=")],
    "recursion": ["RecursionError", line_of("descend(depth - 1)")],
    "no_end": ["No game ends"],
    "no_action": ["legal() offers nothing"],
    "no_seat": ["must be seats at the table"],
    "no_winner": ["win() needs a seat at the table", line_of("win(state, 2")],
    "invariant": ["the books do not balance", line_of("the books")],
    "progress": ["progress() must be from 0 to 1"],
    "design": ["changed design.calls"],
    "leftover": ["depends on the games played before it"],
    "overflow": ["plays differently in plain Python"],
    "redeal": ["redeal() changed the deciding seat's legal actions"],
}


@pytest.mark.parametrize(("fault", "words"), RULE_FAULTS.items(), ids=RULE_FAULTS)
def test_a_fault_in_the_rules(fault, words):
    said = message({"fault": fault})
    assert all(part in said for part in words), said


BOT_FAULTS = {
    "hand": "a bot peeks",
    "luck": "a bot peeks",
    "roll": "not roll or draw",
    "meddle": "changed the state",
    "illegal": "It chose 7, and legal() offers 1, 2, 3, 4, 5, 6.",
}


@pytest.mark.parametrize(("trick", "words"), BOT_FAULTS.items(), ids=BOT_FAULTS)
def test_a_bot_that_cheats_is_named_even_if_the_study_does_not_seat_it(trick, words):
    said = message({"bot.cheat.base": "guess", "bot.cheat.trick": trick})
    assert words in said
    assert "played by cheat" in said
    assert line_of("def guess") in said


@pytest.mark.parametrize("fault", ["beyond", "negative", "recursion"])
def test_a_plain_run_names_the_first_game_that_fails(fault):
    number = int(re.match(r"Game (\d+) failed", message({"fault": fault}, run, games=1000))[1])
    assert run(toy("faulty", {"fault": fault}), games=number).games == number > 0
    with pytest.raises(GameError, match=f"Game {number} failed"):
        replay(toy("faulty", {"fault": fault}), number)


def test_a_plain_run_refuses_an_illegal_action():
    assert "legal() does not offer" in message({"bot.guess.trick": "illegal"}, run, games=10)


# A compiled loop cannot be stopped, so these games run in processes of their own.
@pytest.mark.parametrize("command", ["check", "run"])
def test_an_endless_loop_is_named(command):
    number = re.search(r"Game \d+", message({"fault": "invariant"}))[0]
    words = [command, FAULTY, "--set", "fault=loop", "--jobs", 1]
    code, _, told = finish(start(*words, environment={"TABLETUNE_HANG_SECONDS": 2}))
    assert code == 2
    assert f"{number} hangs" in told
    assert line_of("the endless loop") in told or line_of("        pass") in told


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process alone")
@pytest.mark.parametrize("flags", [[], ["--no-jit"]])
def test_ctrl_c_ends_an_endless_loop(flags, tmp_path):
    game = tmp_path / "stuck.py"
    game.write_text(
        FAULTY.read_text(encoding="utf-8").replace(
            "    while state.fault == LOOP:", '    print("in")\n    while True:'
        ),
        encoding="utf-8",
    )
    process = start(
        "run",
        game,
        "--jobs",
        1,
        *flags,
        environment={"TABLETUNE_HANG_SECONDS": 1000, "PYTHONUNBUFFERED": 1},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a runner in the background ignores it
    )
    looping = process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert (looping, finish(process)[0]) == ("in\n", 130)
