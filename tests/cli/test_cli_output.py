"""What reaches a pipe, and what a result folder's name stands for."""

import io
import os
import subprocess
import sys

from cli_calls import COMMAND, as_json, tabletune

from tabletune import cli

SIGNS = "−5 ───"


def test_windows_pipes_get_utf_8_in_place_of_their_code_page(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    with monkeypatch.context() as patch:
        patch.delenv("PYTHONIOENCODING", raising=False)
        patch.setattr(sys, "platform", "win32")
        for name in ("stdout", "stderr"):
            patch.setattr(sys, name, pipe)
        cli._set_up_streams()
    print(SIGNS, end="", file=pipe, flush=True)
    assert pipe.buffer.getvalue() == SIGNS.encode()


def test_a_piped_title_keeps_its_signs(tmp_path):
    (tmp_path / "study.toml").write_text(f'game = "pig"\ntitle = "{SIGNS}"', encoding="utf-8")
    command = [*COMMAND, "run", tmp_path, "--games", "2", "--no-jit"]
    assert SIGNS.encode() in subprocess.check_output(command, env=os.environ | {"LC_ALL": "C.UTF-8"})


def test_an_edited_study_is_played_and_not_the_copy_stored_beside_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tabletune("init pig g")
    stored = as_json("run g --out g --games 5 --no-jit")
    (tmp_path / "g/study.toml").write_text('game = "pig"\nseed = 3', encoding="utf-8")
    edited = as_json("run g --games 5 --no-jit")
    assert (stored["seed"], edited["seed"]) == (1, 3)
    assert "manifest.json" in edited["notes"][0]
    assert as_json("run g/manifest.json --no-jit")["seed"] == 1
