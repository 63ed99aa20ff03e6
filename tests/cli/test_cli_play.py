"""`play`, as a person or a pipe drives it."""

import re
import shlex

import pytest
from engine_toys import TOYS
from typer.testing import CliRunner

from tabletune.analysis.commands.perspective import Option
from tabletune.cli.commands import app
from tabletune.reports.terminal.menus import entries


def play(line, typed, code=0):
    result = CliRunner().invoke(app, ["play", *shlex.split(line)], input=typed, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


@pytest.mark.parametrize(
    "line",
    [
        "shapes-and-colors --seat 4",
        "stacking-maze --seat 2 --set bots=greedy --set max_rounds=4",
        "pig",
        "goose --seed 5",
        "chutes-and-ladders --game 2",
        "connect-four",
        *(shlex.quote(str(TOYS / f"{name}.py")) for name in ("knockout", "roshambo", "high_roll", "conjurer", "masks")),
    ],
)
def test_any_game_plays_to_an_end_that_says_who_won(line):
    last = play(line, "1\n" * 2000).splitlines()[-1]
    assert re.fullmatch(r"(Seats? .* wins?|Nobody wins.*) after \d+ turns?\.", last)


def test_the_end_says_that_the_winner_is_you():
    assert re.search(
        r"Seat 1 \(you\) wins after \d+ turns.\n$", play("chutes-and-ladders --set players=1", "\n" * 2000)
    )


@pytest.mark.parametrize(
    ("typed", "last"),
    [
        ("", "The input ended before the game did."),
        ("1", "The input ended before the game did."),
        ("1\nQuit\n1\n", "You left before the game ended."),
    ],
)
def test_leaving_early_is_no_error(typed, last):
    assert play("connect-four", typed).splitlines()[-1] == last


def test_slips_take_no_action():
    printed = play("connect-four", b"0\n8\n-1\n\n\xff\xfe\n\xc2\xb2\nzebra\nundo\n" + b"9" * 5000 + b"\n")
    assert "drops" not in printed
    assert printed.count("Type a number from 1 to 7") == 6
    assert printed.count("No action has those words") == 2
    assert "There is nothing to undo." in printed


def test_windows_pipes_are_read():
    assert "Seat 1 drops a disc in column 4" in play("connect-four", "\ufeff4\r\n".encode())


def test_undo_shows_the_screen_before():
    opening, _, undone, *_ = play("connect-four", "4\nundo\n").split("> ")
    assert opening.endswith(undone.removeprefix("undo\nYour last action is taken back.\n"))


def test_words_narrow_thousands_of_actions_to_one():
    printed = play("stacking-maze", "g7 a1 d2\n\nhelp\ncards\n")
    assert "Seat 1 hides the other's keys on A1, D2 and G7" in printed
    assert "Extra Slot  " in printed
    assert len(printed.partition("> ")[0].splitlines()) < 40


@pytest.mark.parametrize("count", [1, 20, 21, 61, 1000, 16_384])
@pytest.mark.parametrize("label", ["action {n}", "move {tens} to {units}", "the same"])
def test_every_action_is_reached_through_a_few_short_menus(count, label):
    def reached(options, depth):
        menu = entries(options)
        assert len(menu) <= 60 and depth <= 4
        for entry in menu:
            yield from entry.options if len(entry.options) == 1 else reached(entry.options, depth + 1)

    options = [Option(n, tuple(label.format(n=n, tens=n // 10, units=n % 10).split())) for n in range(count)]
    assert list(reached(options, 1)) == options


@pytest.mark.parametrize(
    ("flags", "told"), [("--seat 3", "--seat is 3"), ("--seat 0", "--seat is 0"), ("--game -1", "--game is -1")]
)
def test_a_seat_or_a_game_that_is_not_there_is_refused(flags, told):
    assert told in play(f"pig {flags}", "", code=2)
