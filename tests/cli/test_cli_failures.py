"""Bad input, designs that never end, Ctrl-C and awkward terminals."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from cli_calls import COMMAND, tabletune

pytestmark = pytest.mark.slow

RUN = "run shapes-and-colors"
FILES = {
    "typo.toml": 'game = "shapes-and-colors"\n[rules]\nmovment = "next"',
    "effect.csv": "name,count,effect\nHop,3,move\nZap,2,swop",
    "empty.csv": "color,shape\n",
    "loop.csv": "name,count,effect\nBack to GO,54,to_go",
    "dragon.csv": "name,count,effect\n龍,54,move",
}


@pytest.fixture(autouse=True)
def among_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("run typo.toml", ["typo.toml", '"rules.movment"', 'Did you mean "rules.movement"?']),
        (f"{RUN} --set rules.bmp=false", ["--set", '"rules.bmp"', 'Did you mean "rules.bump"?']),
        (f"{RUN} --set players=9", ["players is 9", "from 2 to 6"]),
        (f"{RUN} --set deck.file=efect.csv", ["deck.file", "no file", "efect.csv", 'Did you mean "effect.csv"?']),
        ("run tpyo.toml", ["no file", "tpyo.toml", 'Did you mean "typo.toml"?']),
        ("run shapes-and-colours", ['Did you mean "shapes-and-colors"?']),
        ("run effect.csv", ["a sheet, not a study"]),
        (f"{RUN} --set deck.file=effect.csv", ["effect.csv, row 3", '"swop"', "move, go_to", 'Did you mean "swap"?']),
        (f"{RUN} --set board.file=empty.csv", ["empty.csv is empty"]),
        (f"{RUN} --set board.tiles=0", ["board.tiles is 0", "from 1 to 2,000"]),
        (f"{RUN} --set players", ["KEY=VALUE"]),
        (f"{RUN} --games 1,5", ["--games", '"1,5"']),
        (f"{RUN} --jobs 0", ["--jobs is 0"]),
        (f"{RUN} --gmes 5", ["--gmes", "--games"]),
        (f"{RUN} --players 3", ["--set players=VALUE"]),
        (f"{RUN} --rules.bump=false", ["--set rules.bump=VALUE"]),
        ("sweep shapes-and-colors", ["--vary"]),
        ("compare shapes-and-colors", ["--vs"]),
        ("replay shapes-and-colors --game -1", ["--game is -1"]),
        ("report shapes-and-colors --effort huge", ["huge", "quick"]),
        ("tournament shapes-and-colors --bots bully,racr", ['Did you mean "racer"?']),
        ("init shapes new", ["shapes-and-colors"]),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_writes_nothing(line, said):
    result = tabletune(line, code=2)
    assert [words for words in said if words not in result.stderr] == [], result.stderr
    assert (result.stdout, {path.name for path in Path().iterdir()}) == ("", set(FILES))


def test_faults_in_keys_and_sheets_come_at_once():
    told = tabletune("run typo.toml --set players=9 --set deck.file=effect.csv --set board.file=empty.csv", code=2)
    assert [line[:7] for line in told.stderr.splitlines()] == ["Error: "] * 4


def test_a_turn_that_can_loop_for_ever_ends_as_an_unfinished_game_with_a_warning():
    settings = "--set bots=farthest --set rules.movement=next --set deck.file=loop.csv"
    result = tabletune(f"{RUN} {settings} --games 200 --json --quiet")
    found = json.loads(result.stdout)
    assert found["unfinished"]["value"] > 0.5
    assert found["draws"]["value"] == 0
    assert sum(share["value"] for share in found["win_share"]) == pytest.approx(1 - found["unfinished"]["value"])
    assert result.stderr.startswith("Warning: ")
    assert "unfinished" in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process alone")
@pytest.mark.parametrize(
    "line", [f"{RUN} --jobs 1", pytest.param(f"{RUN} --jobs 2 --out kept", marks=pytest.mark.slow)]
)
def test_ctrl_c_stops_a_run_that_would_take_months(line):
    with subprocess.Popen(
        [*COMMAND, *line.split(), "--games", "1e12"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # A test runner that was started in the background ignores Ctrl-C, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert any(" left" in progress for progress in process.stderr)
            process.send_signal(signal.SIGINT)
            printed, told = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, printed) == (130, "")
    assert told.startswith("Stopped.")


def test_a_console_that_cannot_show_a_name_does_not_end_the_run():
    line = "replay shapes-and-colors --set deck.file=dragon.csv"
    done = subprocess.run(
        [*COMMAND, *line.split()], env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert rb"draws \u9f8d" in done.stdout


def test_a_reader_that_stops_early_gets_no_traceback():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "params", "shapes-and-colors"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 1
